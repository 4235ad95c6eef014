#include "editor/behaviour/elements.h"

#include <fmt/core.h>

#include <charconv>
#include <unordered_map>

#include "editor/shell/text.h"

namespace ovenbird::editor::behaviours {
namespace {

constexpr std::array<std::string_view, 3> kLinkPrefixes{"child:", "transition:", "wire:"};

constexpr std::array<TypeWords, behaviour::kNodeTypeCount> kTypeWords{{
    {"Action", "Asks the game to do something, and waits for the outcome."},
    {"Condition", "Succeeds when its conditions hold, and otherwise fails."},
    {"Set", "Writes blackboard keys."},
    {"Wait", "Runs for a time, and then succeeds."},
    {"Succeed", "Succeeds at once."},
    {"Fail", "Fails at once."},
    {"Subtree", "Runs another behaviour of this file."},
    {"Sequence", "Runs its children from the top down, until one fails."},
    {"Selector", "Tries its children from the top down, until one succeeds."},
    {"Parallel", "Runs all its children at once."},
    {"If Else", "Runs its second child if the first succeeds, and otherwise its third."},
    {"Guard", "Runs its child only when its conditions hold, and can abort when they change."},
    {"Invert", "Swaps its child's success and failure."},
    {"Force Success", "Succeeds however its child ends."},
    {"Force Failure", "Fails however its child ends."},
    {"Repeat", "Runs its child again after each success."},
    {"Retry", "Runs its child again after each failure."},
    {"Timeout", "Fails when its child takes too long."},
    {"Cooldown", "Fails for a time after its child has ended."},
    {"State Machine", "Is in one state at a time, and moves between them by transitions."},
    {"State", "One state of a machine. It may run a child, even another machine."},
    {"Utility", "Runs the option with the best score."},
    {"Option", "One thing that a utility may choose, scored through response curves."},
    {"Planner", "Finds the cheapest run of steps that reaches a goal."},
    {"Plan Step", "Something that a plan may do: what it needs, what it changes and what it costs."},
    {"Goal", "What a planner tries to make true."},
    {"Team Goal", "Hands its goals out among the members of a team."},
    {"Production Rules", "Fires the rules that match what the agent knows."},
    {"Rule", "Matches facts, and then changes facts and keys."},
    {"Braitenberg Vehicle", "Steers by sensors that are wired to two motors."},
    {"Sensor", "Reads a key as a signal."},
    {"Threshold Unit", "Fires when the sum of its signals reaches a threshold."},
    {"Motor", "Writes the sum of its signals to a key."},
}};

using Visit = std::function<void(const std::string&, std::string&)>;

class References {
public:
    explicit References(const Visit& visit) : visit_(visit) {}

    void name(const char* prefix, std::string& name) const {
        if (!name.empty()) visit_(prefix, name);
    }

    /// Also one coordinate of a point, as in "enemy.x".
    void key(std::string& name) const {
        const std::string before = name;
        this->name(kKeyPrefix, name);
        if (name != before || !(name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z"))) return;
        std::string point = name.substr(0, name.size() - 2);
        this->name(kKeyPrefix, point);
        name = point + name.substr(name.size() - 2);
    }

    void conditions(source::Conditions& all) const {
        source::for_each_comparison(all, [this](source::Condition& condition) {
            key(condition.variable);
            key(condition.other);
        });
    }

    void bindings(source::BehaviourBindings& all, bool of_keys) const {
        for (source::BehaviourBinding& binding : all) {
            if (of_keys) key(binding.id);
            if (auto* reference = std::get_if<source::BlackboardRef>(&binding.value)) key(reference->key);
        }
    }

    void node(Node& node) const {
        for (Id& child : node.children) name("", child);
        name(kActionPrefix, node.action);
        name("", node.behaviour);
        key(node.key);
        bindings(node.with, false);
        bindings(node.set, true);
        bindings(node.add, true);
        conditions(node.when);
        conditions(node.wants);
        for (source::BehaviourConsideration& each : node.considerations) key(each.key);
        for (source::BehaviourWire& wire : node.wires) name("", wire.to);
        for (source::BehaviourTransition& transition : node.transitions) {
            name("", transition.to);
            conditions(transition.when);
            for (source::BehaviourConsideration& each : transition.fuzzy) key(each.key);
        }
        for (auto* facts : {&node.match, &node.asserts, &node.retracts}) {
            for (source::BehaviourFact& fact : *facts) {
                name(kRelationPrefix, fact.relation);
                bindings(fact.fields, false);
                conditions(fact.where);
            }
        }
    }

private:
    const Visit& visit_;
};

}  // namespace

Id Link::id() const {
    return fmt::format("{}{}:{}", kLinkPrefixes[static_cast<std::size_t>(kind)], index, node);
}

std::optional<Link> Link::parse(const Id& id) {
    for (std::size_t kind = 0; kind < kLinkPrefixes.size(); ++kind) {
        if (!id.starts_with(kLinkPrefixes[kind])) continue;
        Link link{static_cast<Kind>(kind), {}, 0};
        const auto [end, error] =
            std::from_chars(id.data() + kLinkPrefixes[kind].size(), id.data() + id.size(), link.index);
        if (error != std::errc() || *end != ':') break;
        link.node = end + 1;
        return link;
    }
    return std::nullopt;
}

Node* find_node(File& file, const Id& id) {
    for (source::Behaviour& canvas : file.behaviours) {
        if (Node* node = source::find_by_id(canvas.nodes, id)) return node;
    }
    return nullptr;
}

const Node* find_node(const File& file, const Id& id) {
    return find_node(const_cast<File&>(file), id);
}

Subject find_subject(File& file, const Id& id) {
    if (Node* node = find_node(file, id)) return node;
    for (source::Behaviour& canvas : file.behaviours) {
        if (canvas.id == id) return &canvas;
        if (source::CanvasComment* comment = source::find_by_id(canvas.comments, id)) return comment;
    }
    const std::optional<Link> link = Link::parse(id);
    if (Node* node = link ? find_node(file, link->node) : nullptr) {
        if (link->kind == Link::Kind::child && link->index < node->children.size()) return *link;
        if (link->kind == Link::Kind::wire && link->index < node->wires.size())
            return &node->wires[link->index];
        if (link->kind == Link::Kind::transition && link->index < node->transitions.size())
            return &node->transitions[link->index];
    }
    Subject found;
    for_each_list(file, file, [&](std::string_view prefix, auto& list, auto&) {
        if (auto* element =
                id.starts_with(prefix) ? source::find_by_id(list, id.substr(prefix.size())) : nullptr)
            found = element;
    });
    return found;
}

bool has_element(const File& file, const Id& id) {
    return find_subject(const_cast<File&>(file), id).index() != 0;
}

const source::Behaviour* canvas_of(const File& file, const Id& id) {
    const std::optional<Link> link = Link::parse(id);
    for (const source::Behaviour& canvas : file.behaviours) {
        if (canvas.id == id || source::find_by_id(canvas.nodes, id) != nullptr ||
            source::find_by_id(canvas.comments, id) != nullptr ||
            (link && source::find_by_id(canvas.nodes, link->node) != nullptr))
            return &canvas;
    }
    return nullptr;
}

const Node* parent_of(const source::Behaviour& canvas, const Id& node) {
    const auto found = std::ranges::find_if(
        canvas.nodes, [&](const Node& each) { return std::ranges::count(each.children, node) > 0; });
    return found == canvas.nodes.end() ? nullptr : &*found;
}

Ids with_descendants(const source::Behaviour& canvas, const Ids& nodes) {
    std::unordered_map<Id, const Node*> unseen;
    for (const Node& node : canvas.nodes) unseen.emplace(node.id, &node);
    Ids found;
    Ids waiting(nodes.rbegin(), nodes.rend());
    while (!waiting.empty()) {
        const auto entry = unseen.extract(waiting.back());
        waiting.pop_back();
        if (!entry) continue;
        found.push_back(entry.key());
        waiting.insert(waiting.end(), entry.mapped()->children.rbegin(), entry.mapped()->children.rend());
    }
    return found;
}

void for_each_reference(File& file, const Visit& visit) {
    const References references(visit);
    for (source::Behaviour& canvas : file.behaviours) {
        references.name("", canvas.root);
        for (Node& node : canvas.nodes) references.node(node);
    }
    for (source::BehaviourMotive& motive : file.motives) references.key(motive.id);
    for (source::BehaviourAction& action : file.actions) {
        for (std::string& key : action.writes) references.key(key);
        for (source::BehaviourKey& parameter : action.parameters) {
            if (auto* reference =
                    parameter.initial ? std::get_if<source::BlackboardRef>(&*parameter.initial) : nullptr)
                references.key(reference->key);
        }
    }
    for (source::ScenarioAgent& agent : file.scenario.agents) {
        references.name("", agent.behaviour);
        references.bindings(agent.set, true);
    }
    for (source::ScenarioEvent& event : file.scenario.events) {
        references.name(kAgentPrefix, event.agent);
        references.bindings(event.set, true);
    }
    for (source::ScenarioStandIn& stand_in : file.scenario.stand_ins)
        references.name(kActionPrefix, stand_in.id);
}

std::string numbered(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken) {
    // Without the number that it has, so that copies of copies do not grow.
    const std::size_t last = wanted.find_last_not_of("0123456789");
    const bool has_number =
        last != std::string::npos && last > 0 && last + 1 < wanted.size() && wanted[last] == '-';
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number)
        name = fmt::format("{}-{}", has_number ? wanted.substr(0, last) : wanted, number);
    return name;
}

std::string free_id(const File& file, const std::string& prefix, const std::string& wanted) {
    return numbered(wanted, [&](const std::string& name) { return has_element(file, prefix + name); });
}

const TypeWords& words_of(NodeType type) {
    return kTypeWords[static_cast<std::size_t>(type)];
}

QString icon_of(NodeType type) {
    const NodeType owner = behaviour::owner_of(type);
    if (owner >= NodeType::machine)
        return "behaviour-" + to_qt(source::kBehaviourNodeNames[static_cast<std::size_t>(owner)]);
    return type >= NodeType::guard     ? "behaviour-decorator"
           : type >= NodeType::subtree ? "behaviour"
                                       : "behaviour-leaf";
}

bool is_part(NodeType type) {
    return behaviour::owner_of(type) != type;
}

QString title_of(const Node& node) {
    if (!node.title.empty()) return to_qt(node.title);
    const std::string& name = is_part(node.type)               ? node.id
                              : node.type == NodeType::action  ? node.action
                              : node.type == NodeType::subtree ? node.behaviour
                                                               : std::string();
    return name.empty() ? words_of(node.type).name : to_qt(source::as_words(name));
}

}  // namespace ovenbird::editor::behaviours
