#include "bakers/behaviour/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bakers/behaviour/compiler.h"
#include "bakers/behaviour/proofs.h"
#include "formats/common/text.h"

namespace ovenbird::behaviour {
namespace {

using format::kNone;
using format::Node;
using source::BehaviourNode;

std::uint32_t milliseconds(float seconds) {
    return static_cast<std::uint32_t>(std::llround(seconds * 1000.0));
}

std::vector<source::BehaviourKey> team_keys_last(std::vector<source::BehaviourKey> keys) {
    std::ranges::stable_partition(keys, [](const source::BehaviourKey& key) { return !key.team; });
    return keys;
}

bool uses(NodeType type, std::string_view field) {
    return std::ranges::count(source::fields_of(type), field) > 0;
}

}  // namespace

std::vector<baked::Test> tests_of(std::span<const baked::Test> tests, baked::ConditionRef condition) {
    std::vector<baked::Test> found;
    // Tests lead to lower ones, so taking the highest first meets each once.
    for (std::set<baked::ConditionRef> open{condition}; !open.empty();) {
        const baked::ConditionRef next = open.extract(std::prev(open.end())).value();
        if (next >= baked::kNever) continue;
        found.push_back(tests[next]);
        open.insert({tests[next].if_true, tests[next].if_false});
    }
    return found;
}

std::set<std::uint32_t> keys_read(std::span<const baked::Test> tests, baked::ConditionRef condition) {
    std::set<std::uint32_t> keys;
    for (const baked::Test& test : tests_of(tests, condition)) keys.insert({test.left, test.right});
    keys.erase(baked::Test::kConstant);
    return keys;
}

Compiler::Compiler(const source::BehaviourFile& file, std::filesystem::path path, Diagnostics& diagnostics)
    : file_(file),
      path_(std::move(path)),
      diagnostics_(diagnostics),
      errors_before_(diagnostics.error_count()),
      blackboard_(team_keys_last(file.blackboard)),
      variables_(source::variables_of(blackboard_)),
      conditions_(variables_) {}

void Compiler::focus(const std::string& element, source::Origin origin, std::string_view sort) {
    element_ = element;
    sort_ = sort;
    place_ = origin.place;
}

void Compiler::complain(std::string code, std::string message, Place place, Severity severity) {
    std::string element = sort_.empty() ? element_ : fmt::format("{}:{}", sort_, element_);
    if (sort_.empty()) message = fmt::format("\"{}\": {}", element, message);
    if (!said_.insert(element + message).second) return;
    diagnostics_.add({severity, std::move(code), std::move(message), path_, place.line != 0 ? place : place_,
                      std::move(element)});
}

void Compiler::unknown(std::string_view what, std::string_view id, std::span<const std::string> known) {
    complain(fmt::format("behaviour.unknown-{}", what),
             id.empty() ? fmt::format("names no {}", what)
                        : fmt::format("unknown {} \"{}\"{}", what, id, suggestion(id, known)));
}

Complain Compiler::complainer() {
    return [this](std::string code, std::string message, Place place) {
        complain(std::move(code), std::move(message), place);
    };
}

void Compiler::add_behaviour(const source::Behaviour& behaviour, std::uint32_t parent, std::uint32_t depth) {
    if (std::ranges::count(open_behaviours_, &behaviour) > 0)
        return complain("behaviour.recursion", fmt::format("\"{}\" would contain itself", behaviour.id));
    open_behaviours_.push_back(&behaviour);
    Copy copy{behaviour};
    for (const BehaviourNode& node : behaviour.nodes) copy.nodes.emplace(node.id, &node);
    focus(behaviour.id, behaviour.origin);
    add_node(copy, behaviour.root, parent, depth);
    open_behaviours_.pop_back();
    if (parent != kNone || too_large_ || copy.placed.empty()) return;

    std::set<std::string_view> held;
    for (const BehaviourNode& node : behaviour.nodes) held.insert(node.children.begin(), node.children.end());
    for (const BehaviourNode& node : behaviour.nodes) {
        if (copy.placed.contains(node.id) || held.contains(node.id)) continue;
        focus(node.id, node.origin);
        complain("behaviour.unused-node", "nothing leads to it, so it is not baked", {}, Severity::warning);
    }
}

void Compiler::check_family(const BehaviourNode& from, std::uint32_t parent) {
    const bool is_top = parent == kNone || type_of(nodes_[parent]) == NodeType::subtree;
    const NodeType above = is_top ? NodeType::sequence : type_of(nodes_[parent]);
    if (!may_hold(above, from.type)) {
        complain("behaviour.misplaced",
                 owner_of(from.type) != from.type && above != NodeType::team_goal
                     ? fmt::format("a node of type {} belongs in one of type {}", name_of(from.type),
                                   name_of(owner_of(from.type)))
                     : fmt::format("a node of type {} cannot hold one of type {} directly", name_of(above),
                                   name_of(from.type)));
    }
    const auto [least, most] = child_range(from.type);
    if (from.children.size() >= least && from.children.size() <= most) return;
    const bool too_few = from.children.size() < least;
    const std::uint32_t bound = too_few ? least : most;
    complain("behaviour.wrong-children",
             fmt::format("a node of type {} takes {}{} {}, and this has {}", name_of(from.type),
                         least == most ? ""
                         : too_few     ? "at least "
                                       : "at most ",
                         bound, bound == 1 ? "child" : "children", from.children.size()));
}

void Compiler::add_node(Copy& copy, const std::string& id, std::uint32_t parent, std::uint32_t depth) {
    if (too_large_) return;
    const auto found = copy.nodes.find(id);
    if (found == copy.nodes.end())
        return unknown(depth == 1 || id.empty() ? "root" : "node", id, source::ids_of(copy.behaviour.nodes));
    const BehaviourNode& from = *found->second;
    const std::uint32_t index = size_of(nodes_);
    focus(from.id, from.origin);
    if (depth > kMaxDepth || index >= kMaxNodes) {
        too_large_ = true;
        return complain(
            "behaviour.too-large",
            fmt::format("with subtrees copied in, nodes nest at most {} deep and number at most {}",
                        kMaxDepth, kMaxNodes));
    }
    if (!copy.placed.emplace(from.id, index).second)
        return complain("behaviour.two-parents",
                        "it is used in two places; make it a behaviour, and use that as a subtree");
    check_family(from, parent);
    Node node{.type = static_cast<std::uint16_t>(from.type), .state = words_, .condition = baked::kAlways};
    fill(from, node);
    words_ += words_of(node).all;
    nodes_.push_back(node);
    labels_.push_back(
        {text_.add(from.id), text_.add(from.title), text_.add(source::summary_of(from, variables_)), parent});

    if (from.type == NodeType::subtree) {
        if (const source::Behaviour* used = source::find_by_id(file_.behaviours, from.behaviour)) {
            add_behaviour(*used, index, depth + 1);
        } else {
            unknown("behaviour", from.behaviour, source::ids_of(file_.behaviours));
        }
    }
    for (const std::string& child : from.children) {
        focus(from.id, from.origin);
        add_node(copy, child, index, depth + 1);
    }
    nodes_[index].end = size_of(nodes_);
    focus(from.id, from.origin);
    if (!too_large_) finish(copy, from, index);
}

/// What does not depend on other nodes.
void Compiler::fill(const BehaviourNode& from, Node& node) {
    using enum NodeType;
    const NodeType type = from.type;
    if (uses(type, "when")) node.condition = conditions_.add(from.when, complainer());
    if (uses(type, "seconds"))
        node.number = milliseconds(type == planner && from.seconds == 0 ? 1 : from.seconds);
    if (uses(type, "count")) node.number = from.count;
    if (uses(type, "considerations")) node.items = add_considerations(from.considerations);
    if (uses(type, "reactive") && from.reactive) node.flags |= Node::kReactive;
    if (type == sequence && from.remember) node.flags |= Node::kRemembers;
    if (type == sequence && from.remember && from.reactive)
        complain("behaviour.contradiction",
                 "a sequence cannot both start afresh on each tick and remember its place");
    if (type == state && from.final) node.flags |= Node::kFinal;
    if (type == guard) node.flags |= static_cast<std::uint16_t>(from.abort);
    if (type == action) add_call(from, node);
    if (type == set || type == step) node.items = add_changes(from);
    if (type == rule) add_rule(from, node);
    if (type == sensor || type == motor) node.number = number_key(from.key, type == sensor);
    if (type == utility) node.value = from.inertia;
    if (type == step) node.value = from.cost;
    if (type == unit) node.value = from.threshold;
    if (type == motor) node.value = from.bias;
    if (type == option) {
        node.value = from.weight;
        node.number = from.key.empty() ? kNone : size_of(reaches_);
        if (!from.key.empty()) reaches_.push_back({number_key(from.key), from.falloff});
    }
    if (type == parallel) {
        const std::uint32_t children = size_of(from.children);
        if (std::max(from.count, from.failures) > children)
            complain("behaviour.wrong-children",
                     fmt::format("it waits for more than its {} children", children));
        if (node.number == 0) node.number = children;
        if (children <= 16) node.flags |= Node::kNarrow;
        const std::uint32_t hopeless = children - std::min(node.number, children) + 1;
        node.value = static_cast<float>(from.failures == 0 ? hopeless : std::min(from.failures, hopeless));
    }
}

/// What needs the node's children in place.
void Compiler::finish(const Copy& copy, const BehaviourNode& from, std::uint32_t index) {
    if (from.type == NodeType::guard && (nodes_[index].flags & Node::kAbortsLower) != 0) {
        std::uint32_t above = labels_[index].parent;
        while (above != kNone && type_of(nodes_[above]) == NodeType::subtree) above = labels_[above].parent;
        if (above != kNone && type_of(nodes_[above]) == NodeType::selector) {
            nodes_[above].flags |= Node::kWatches;
        } else if (above != kNone) {
            complain("behaviour.idle-abort", "only a selector's own children can abort lower branches", {},
                     Severity::warning);
        }
    }
    if (from.type == NodeType::vehicle) add_wires(copy, from);
    if (from.type == NodeType::machine) add_transitions(copy, from, from);
    const auto each_child = [&](const BehaviourNode& owner, NodeType type, const auto& visit) {
        for (const std::string& id : owner.children) {
            if (copy.placed.contains(id) && copy.nodes.at(id)->type == type) visit(*copy.nodes.at(id));
        }
    };
    if (from.type == NodeType::machine)
        each_child(from, NodeType::state,
                   [&](const BehaviourNode& state) { add_transitions(copy, from, state); });
    if (from.type != NodeType::planner) return;
    const auto add = [&](const BehaviourNode& goal) { add_goal(goal, copy.placed.at(goal.id), index); };
    each_child(from, NodeType::goal, add);
    each_child(from, NodeType::team_goal,
               [&](const BehaviourNode& shared) { each_child(shared, NodeType::goal, add); });
}

std::uint32_t Compiler::find_part(const Copy& copy, const BehaviourNode& owner, const std::string& id,
                                  std::string_view what) {
    if (std::ranges::count(owner.children, id) > 0 && copy.placed.contains(id)) return copy.placed.at(id);
    if (copy.nodes.contains(id)) {
        complain("behaviour.misplaced", fmt::format("\"{}\" is not in \"{}\"", id, owner.id));
    } else {
        unknown(what, id, owner.children);
    }
    return kNone;
}

void Compiler::add_transitions(const Copy& copy, const BehaviourNode& machine, const BehaviourNode& from) {
    const std::uint32_t first = size_of(transitions_);
    for (const source::BehaviourTransition& each : from.transitions) {
        focus(from.id, each.origin);
        const bool has_target = each.mode <= TransitionMode::push;
        if (!has_target && !each.to.empty())
            complain("behaviour.contradiction",
                     fmt::format("a transition that is to {} takes no \"to\"",
                                 source::kTransitionModeNames[index_of(each.mode)]));
        transitions_.push_back({has_target ? find_part(copy, machine, each.to, "state") : kNone,
                                index_of(each.mode), index_of(each.on),
                                conditions_.add(each.when, complainer()), milliseconds(each.after),
                                add_considerations(each.fuzzy), each.threshold, each.rate,
                                text_.add(source::summary_of(each, variables_))});
    }
    nodes_[copy.placed.at(from.id)].items = since(first, transitions_);
}

void Compiler::add_wires(const Copy& copy, const BehaviourNode& vehicle) {
    std::map<std::uint32_t, std::vector<format::Wire>> into;
    for (const std::string& id : vehicle.children) {
        if (!copy.placed.contains(id) || !uses(copy.nodes.at(id)->type, "wires")) continue;
        const BehaviourNode& from = *copy.nodes.at(id);
        focus(from.id, from.origin);
        for (const source::BehaviourWire& wire : from.wires) {
            const std::uint32_t target = find_part(copy, vehicle, wire.to, "node");
            if (target == kNone) continue;
            if (type_of(nodes_[target]) == NodeType::sensor)
                complain("behaviour.misplaced", "a wire cannot end at a sensor");
            into[target].push_back({copy.placed.at(id), wire.weight, add_curve(wire.curve)});
        }
    }
    for (const auto& [target, wires] : into) {
        nodes_[target].items = {size_of(wires_), size_of(wires)};
        wires_.insert(wires_.end(), wires.begin(), wires.end());
    }
}

/// Works backward from what the goal wants, so that a search meets only the steps and keys that can matter.
void Compiler::add_goal(const BehaviourNode& from, std::uint32_t index, std::uint32_t planner) {
    focus(from.id, from.origin);
    format::Goal goal{conditions_.add(from.wants, complainer()), from.count};
    const auto changes_of = [&](std::uint32_t step) {
        return part<format::Change>(changes_, nodes_[step].items);
    };
    const auto changes_any = [&](std::uint32_t step, const std::set<std::uint32_t>& keys) {
        return std::ranges::any_of(changes_of(step),
                                   [&](const format::Change& change) { return keys.contains(change.key); });
    };
    std::set<std::uint32_t> needed = keys_read(conditions_.tests(), goal.wants);
    std::set<std::uint32_t> steps;
    for (bool grew = true; std::exchange(grew, false);) {
        for (std::uint32_t step = planner + 1; step < nodes_[planner].end; step = nodes_[step].end) {
            if (type_of(nodes_[step]) != NodeType::step || steps.contains(step) || !changes_any(step, needed))
                continue;
            grew = steps.insert(step).second;
            needed.merge(keys_read(conditions_.tests(), nodes_[step].condition));
            for (const format::Change& change : changes_of(step)) {
                if (change.operand.source == format::Operand::kKey) needed.insert(change.operand.index);
            }
        }
    }
    goal.steps = {size_of(indices_), size_of(steps)};
    indices_.insert(indices_.end(), steps.begin(), steps.end());
    const std::uint32_t first_key = size_of(indices_);
    for (const std::uint32_t key : needed) {
        if (std::ranges::any_of(steps, [&](std::uint32_t step) { return changes_any(step, {key}); }))
            indices_.push_back(key);
    }
    goal.keys = since(first_key, indices_);
    const std::uint32_t first_hint = size_of(hints_);
    for (const source::Condition& want : from.wants) {
        format::Hint hint{conditions_.add({want}, complainer()),
                          static_cast<float>(source::kNumberRange.high)};
        const std::set<std::uint32_t> keys = keys_read(conditions_.tests(), hint.condition);
        for (const std::uint32_t step : steps) {
            if (changes_any(step, keys)) hint.cost = std::min(hint.cost, nodes_[step].value);
        }
        hints_.push_back(hint);
    }
    goal.hints = since(first_hint, hints_);
    nodes_[index].number = size_of(goals_);
    goals_.push_back(goal);
}

/// All but what needs the level.
void Compiler::check_scenario() {
    const source::BehaviourScenario& scenario = file_.scenario;
    const auto check_values = [&](const source::BehaviourBindings& values) {
        for (const source::BehaviourBinding& value : values) {
            if (const Slot* slot = find_key(value.id)) operands(value.value, slot->key);
        }
    };
    for (const source::ScenarioAgent& agent : scenario.agents) {
        focus(agent.id, agent.origin, "agent");
        if (source::find_by_id(file_.behaviours, agent.behaviour) == nullptr)
            unknown("behaviour", agent.behaviour, source::ids_of(file_.behaviours));
        check_values(agent.set);
    }
    for (const source::ScenarioEvent& event : scenario.events) {
        focus(event.id, event.origin, "event");
        if (!event.agent.empty() && source::find_by_id(scenario.agents, event.agent) == nullptr)
            unknown("agent", event.agent, source::ids_of(scenario.agents));
        check_values(event.set);
    }
    for (const source::ScenarioStandIn& stand_in : scenario.stand_ins) {
        focus(stand_in.id, stand_in.origin, "stand-in");
        if (source::find_by_id(file_.actions, stand_in.id) == nullptr)
            unknown("action", stand_in.id, source::ids_of(file_.actions));
    }
}

Bytes Compiler::write() const {
    AssetWriter writer(format::kKind, format::kVersion);
    writer.add(format::kSettings, std::array{settings_});
    writer.add(format::kText, text_.text());
    writer.add(format::kKeys, keys_);
    writer.add(format::kChoices, choices_);
    writer.add(format::kActions, actions_);
    writer.add(format::kRelations, relations_);
    writer.add(format::kBehaviours, behaviours_);
    writer.add(format::kNodes, nodes_);
    writer.add(format::kLabels, labels_);
    writer.add(format::kTests, conditions_.tests());
    writer.add(format::kArguments, arguments_);
    writer.add(format::kArgumentKeys, argument_keys_);
    writer.add(format::kChanges, changes_);
    writer.add(format::kPoints, points_);
    writer.add(format::kConsiderations, considerations_);
    writer.add(format::kMotives, motives_);
    writer.add(format::kReaches, reaches_);
    writer.add(format::kTransitions, transitions_);
    writer.add(format::kGoals, goals_);
    writer.add(format::kHints, hints_);
    writer.add(format::kIndices, indices_);
    writer.add(format::kWires, wires_);
    writer.add(format::kRules, rules_);
    writer.add(format::kDeeds, deeds_);
    writer.add(format::kAlphas, alphas_);
    writer.add(format::kJunctions, junctions_);
    writer.add(format::kMatchTests, match_tests_);
    return writer.finish();
}

std::optional<Bytes> Compiler::run() {
    add_vocabulary();
    for (const source::Behaviour& behaviour : file_.behaviours) {
        behaviours_.push_back({text_.add(behaviour.id), size_of(nodes_)});
        words_ = 0;
        add_behaviour(behaviour, kNone, 1);
    }
    check_scenario();
    if (diagnostics_.error_count() > errors_before_) return std::nullopt;
    Bytes bytes = write();
    Tables tables;
    if (open_tables(bytes, tables) != Status::ok) {
        // The reader keeps to the ranges, so this takes a source that was made in memory.
        diagnostics_.error("behaviour.out-of-range",
                           "a cost, weight, time or other number is out of its range", path_);
        return std::nullopt;
    }
    std::map<std::string_view, Place> places;
    for (const source::Behaviour& behaviour : file_.behaviours) {
        for (const BehaviourNode& node : behaviour.nodes) places.emplace(node.id, node.origin.place);
    }
    for (Finding& finding : prove(tables, written_by_actions_)) {
        const bool is_key = finding.code == kNeverWritten;
        focus(finding.element,
              is_key ? slots_.at(finding.element).key.origin : source::Origin{places.at(finding.element)},
              is_key ? "key" : "");
        complain(std::string(finding.code), std::move(finding.message), {}, Severity::warning);
    }
    return bytes;
}

std::optional<Bytes> compile(const source::BehaviourFile& file, const std::filesystem::path& path,
                             Diagnostics& diagnostics) {
    return Compiler(file, path, diagnostics).run();
}

}  // namespace ovenbird::behaviour
