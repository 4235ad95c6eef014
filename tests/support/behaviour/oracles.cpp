#include "tests/support/behaviour/oracles.h"

#include <fmt/core.h>
#include <ovenbird/random.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "tests/support/behaviour/object_tree.h"
#include "tests/support/behaviour/sources.h"

namespace ovenbird::test {
namespace {

using namespace behaviour;
using source::BehaviourFile;
using source::BehaviourNode;
using source::Condition;

constexpr AgentIndex kFirst{0};
constexpr std::uint32_t kValues = 3;

std::string key_name(std::uint32_t index) {
    return fmt::format("k{}", index);
}

BehaviourFile with_keys(std::uint32_t count) {
    BehaviourFile file{.behaviours = {{.id = "main", .root = "n0"}}};
    for (std::uint32_t index = 0; index < count; ++index) file.blackboard.push_back({.id = key_name(index)});
    return file;
}

/// Adds a node under another, and gives its position.
std::size_t add(source::Behaviour& behaviour, std::optional<std::size_t> parent, BehaviourNode node) {
    node.id = fmt::format("{}{}", behaviour.root[0], behaviour.nodes.size());
    if (parent) behaviour.nodes[*parent].children.push_back(node.id);
    behaviour.nodes.push_back(std::move(node));
    return behaviour.nodes.size() - 1;
}

source::Conditions random_conditions(Random& random, std::uint32_t keys, std::uint32_t count) {
    source::Conditions all;
    for (std::uint32_t at = 0; at < count; ++at) {
        Condition& each = all.emplace_back(Condition{.negated = random.below(6) == 0});
        if (random.below(8) == 0) {
            each.kind = Condition::Kind::any;
            each.parts = random_conditions(random, keys, 2);
            continue;
        }
        each.variable = key_name(random.below(keys));
        each.comparison = source::Comparison(random.below(6));
        each.value = double(random.below(kValues));
        if (random.below(10) == 0) each.other = key_name(random.below(keys));
    }
    return all;
}

Population saved_and_loaded(const BakedBehaviour& baked, const Population& population, const Limits& limits) {
    Bytes save(population.save_size());
    Population other = baked.populate(3, limits);
    if (!population.save(save) || other.load(save) != Status::ok)
        throw std::runtime_error("a save does not load");
    return other;
}

constexpr std::uint32_t kTreeKeys = 4;

void grow(BehaviourFile& file, Random& random, std::optional<std::size_t> parent, int depth) {
    using enum NodeType;
    constexpr std::array kLeaves{action, action, action, condition, condition, set, wait};
    constexpr std::array kInner{sequence, sequence, selector, selector, selector,      parallel,
                                if_else,  guard,    guard,    invert,   force_success, force_failure,
                                repeat,   retry,    timeout,  cooldown};
    source::Behaviour& tree = file.behaviours.front();
    BehaviourNode node{.type = depth > 1 && int(random.below(5)) < depth - 1
                                   ? kLeaves[random.below(kLeaves.size())]
                                   : kInner[random.below(depth == 0 ? 5 : kInner.size())]};
    if (parent && tree.nodes[*parent].type == selector && depth < 5 && random.below(2) == 0)
        node.type = guard;
    const ChildRange range = child_range(node.type);
    const std::uint32_t children =
        range.most <= 1 ? range.most : 2 + random.below(std::min(range.most, 4U) - 1);
    node.when = random_conditions(random, kTreeKeys, 1 + random.below(2));
    node.abort = Abort(random.below(4));
    node.reactive = random.below(3) == 0;
    node.remember = node.type == sequence && !node.reactive && random.below(4) == 0;
    node.count = random.below(node.type == parallel ? children + 1 : 4);
    node.failures = random.below(children + 1);
    node.seconds = float(random.below(4)) / 8;
    node.set = {{key_name(random.below(kTreeKeys)), double(random.below(kValues))}};
    if (node.type == action)
        node.action =
            file.actions.emplace_back(source::BehaviourAction{fmt::format("a{}", file.actions.size())}).id;
    const std::size_t added = add(tree, parent, node);
    for (std::uint32_t child = 0; child < children; ++child) grow(file, random, added, depth + 1);
}

/// Answers by chance, but the same to both trees.
struct Player {
    std::uint64_t tick = 0;
    std::vector<std::pair<std::uint32_t, Phase>> calls;
    std::set<NodeIndex> entered;

    Outcome answer(std::uint32_t action, Phase phase) {
        calls.emplace_back(action, phase);
        return Outcome(std::min(Random(tick, action).below(4), 2U));
    }
};

using Tuple = std::array<float, 3>;  // A relation and two fields.
using Match = std::vector<Tuple>;
using Bindings = std::map<std::string, float>;
using Firing = std::tuple<std::uint32_t, std::string, float>;

struct NaiveAgent {
    const source::Behaviour* rules = nullptr;
    std::set<Tuple> facts;
    std::set<std::pair<std::size_t, Match>> fired;
};

float value_of(const source::BehaviourValue& value, const Bindings& bindings) {
    const auto* name = std::get_if<std::string>(&value);
    return name != nullptr ? bindings.at(*name) : float(std::get<double>(value));
}

bool unify(const source::BehaviourFact& pattern, const Tuple& fact, Bindings& bindings) {
    if (float(pattern.relation[1] - '0') != fact[0]) return false;
    for (const source::BehaviourBinding& field : pattern.fields) {
        const float value = fact[field.id == "a" ? 1 : 2];
        if (const auto* name = std::get_if<std::string>(&field.value)) bindings.emplace(*name, value);
        if (value_of(field.value, bindings) != value) return false;
    }
    return std::ranges::all_of(pattern.where, [&](const Condition& test) {
        return bindings.at(test.variable) <= bindings.at(test.other);
    });
}

void match_all(const BehaviourNode& rule, const std::set<Tuple>& facts, Match match, const Bindings& bindings,
               std::map<Match, Bindings>& found) {
    if (match.size() == rule.match.size()) return void(found.emplace(match, bindings));
    const source::BehaviourFact& pattern = rule.match[match.size()];
    match.emplace_back();
    for (const Tuple& fact : facts) {
        if (float(pattern.relation[1] - '0') != fact[0]) continue;
        Bindings more = bindings;
        if (!unify(pattern, fact, more)) continue;
        if (pattern.absent) return;
        match.back() = fact;
        match_all(rule, facts, match, more, found);
    }
    if (pattern.absent) match_all(rule, facts, match, bindings, found);
}

constexpr std::uint32_t kTeams = 3;
constexpr std::uint32_t kFirings = 3;

class NaiveMatcher {
public:
    std::vector<NaiveAgent> agents;

    void change(std::uint32_t agent, const Tuple& fact, Audience audience, bool asserts) {
        for (std::uint32_t other = 0; other < agents.size(); ++other) {
            if (audience == Audience::self ? other != agent
                                           : audience == Audience::team && other % kTeams != agent % kTeams)
                continue;
            NaiveAgent& mind = agents[other];
            if (!(asserts ? mind.facts.insert(fact).second : mind.facts.erase(fact) > 0)) continue;
            // A match that has gone may fire again when it comes back.
            for (std::size_t rule = 1; rule < mind.rules->nodes.size(); ++rule) {
                const std::map<Match, Bindings> found = matches(mind, rule);
                std::erase_if(mind.fired, [&](const auto& fired) {
                    return fired.first == rule && !found.contains(fired.second);
                });
            }
        }
    }

    bool fire_one(std::uint32_t agent, std::vector<Firing>& log) {
        NaiveAgent& mind = agents[agent];
        for (std::size_t index = 1; index < mind.rules->nodes.size(); ++index) {
            const BehaviourNode& rule = mind.rules->nodes[index];
            for (const auto& [match, bindings] : matches(mind, index)) {
                if (!mind.fired.emplace(index, match).second) continue;
                log.emplace_back(agent, rule.id, value_of(rule.set.front().value, bindings));
                for (const bool asserts : {false, true}) {
                    for (const source::BehaviourFact& deed : asserts ? rule.asserts : rule.retracts) {
                        change(agent,
                               {float(deed.relation[1] - '0'), value_of(deed.fields[0].value, bindings),
                                value_of(deed.fields[1].value, bindings)},
                               deed.audience, asserts);
                    }
                }
                return true;
            }
        }
        return false;
    }

private:
    static std::map<Match, Bindings> matches(const NaiveAgent& mind, std::size_t rule) {
        std::map<Match, Bindings> found;
        match_all(mind.rules->nodes[rule], mind.facts, {}, {}, found);
        return found;
    }
};

BehaviourNode random_rule(Random& random) {
    BehaviourNode rule{.type = NodeType::rule};
    std::vector<std::string> bound;
    const auto relation = [&] { return fmt::format("r{}", random.below(3)); };
    for (std::uint32_t count = 1 + random.below(3); count > 0; --count) {
        source::BehaviourFact& pattern = rule.match.emplace_back(
            source::BehaviourFact{.relation = relation(), .absent = random.below(4) == 0});
        std::vector<std::string> known = bound;
        for (const char* field : {"a", "b"}) {
            const std::uint32_t pick = random.below(5);
            if (pick == 3) pattern.fields.push_back({field, double(random.below(kValues))});
            if (pick < 3) pattern.fields.push_back({field, known.emplace_back(fmt::format("?v{}", pick))});
        }
        if (known.size() > 1 && random.below(3) == 0)
            pattern.where = {{.variable = known.back(),
                              .comparison = source::Comparison::at_most,
                              .other = known.front()}};
        if (!pattern.absent) bound = known;
    }
    const auto value = [&]() -> source::BehaviourValue {
        if (bound.empty() || random.below(4) == 0) return double(random.below(kValues));
        return bound[random.below(std::uint32_t(bound.size()))];
    };
    rule.set = {{key_name(0), value()}};
    for (std::vector<source::BehaviourFact>* deeds : {&rule.asserts, &rule.retracts}) {
        if (random.below(3) == 0)
            deeds->push_back({.relation = relation(),
                              .fields = {{"a", value()}, {"b", value()}},
                              .audience = Audience(random.below(8) / 7)});
    }
    return rule;
}

}  // namespace

Agreement compare_random_tree(std::uint64_t seed) {
    Random random(seed);
    BehaviourFile file = with_keys(kTreeKeys);
    for (std::uint32_t key = 1; key < kTreeKeys; ++key) file.blackboard[key].input = true;
    grow(file, random, {}, 0);
    const BakedBehaviour baked(file);
    Population population = baked.populate(1);
    const std::unique_ptr<TreeNode> tree = make_object_tree(file);
    std::array<float, kTreeKeys> values{};
    Player ours;
    Player theirs;
    const Game game{.user = &ours,
                    .act =
                        [](void* user, const Call& call) {
                            return static_cast<Player*>(user)->answer(std::uint32_t(call.action), call.phase);
                        },
                    .visit = [](void* user, AgentIndex, NodeIndex node,
                                Outcome) { static_cast<Player*>(user)->entered.insert(node); }};
    TreeContext context{0, values.data(), 0, &theirs,
                        [](void* user, std::uint32_t, std::uint32_t action, Phase phase) {
                            return static_cast<Player*>(user)->answer(action, phase);
                        }};
    for (int tick = 0; tick < 300; ++tick) {
        const std::uint32_t key = 1 + random.below(kTreeKeys - 1);
        if (random.below(2) == 0)
            population.set(kFirst, KeyIndex{key}, values[key] = float(random.below(kValues)));
        if (tick == 150) population = saved_and_loaded(baked, population, {});
        ours.tick = theirs.tick = random.next();
        context.now += 125;
        if (population.tick_agent(kFirst, 0.125F, tick % 3 == 0 ? Game{game.user, game.act} : game) !=
                tree->tick(context) ||
            ours.calls != theirs.calls)
            return {fmt::format("tick {} of\n{}", tick, source::write_behaviour_file(file))};
    }
    Agreement result{.events = ours.calls.size()};
    for (const Diagnostic& warning : baked.diagnostics.all()) {
        if (warning.code != "behaviour.never-runs") continue;
        // A guard that never passes is still ticked.
        const NodeIndex node = baked.node(warning.element);
        const bool is_shut = warning.message.find("its condition") != std::string::npos;
        if (ours.entered.contains(NodeIndex{std::uint32_t(node) + (is_shut ? 1 : 0)}))
            return {
                fmt::format("{}, but it ran in\n{}", warning.message, source::write_behaviour_file(file))};
        ++result.proofs;
    }
    return result;
}

Agreement compare_random_plan(std::uint64_t seed, std::uint32_t budget) {
    constexpr std::uint32_t kKeys = 6;
    using State = std::array<float, kKeys>;
    Random random(seed);
    BehaviourFile file = with_keys(kKeys);
    source::Behaviour& planner = file.behaviours.front();
    add(planner, {}, {.type = NodeType::planner});
    BehaviourNode goal{.type = NodeType::goal, .wants = random_conditions(random, kKeys, random.below(2))};
    for (std::uint32_t key = 0; key < 3; ++key)
        goal.wants.push_back({.variable = key_name(key), .value = double(1 + random.below(kValues - 1))});
    add(planner, 0, goal);
    for (std::uint32_t count = 12 + random.below(20); count > 0; --count) {
        BehaviourNode step{.type = NodeType::step,
                           .when = random_conditions(random, kKeys, random.below(4)),
                           .cost = float(random.below(10))};
        const std::uint32_t key = random.below(kKeys);
        step.set = {{key_name(key), double(random.below(kValues))}};
        const std::string other = key_name((key + 1 + random.below(kKeys - 1)) % kKeys);
        const std::uint32_t more = random.below(4);
        if (more == 0) step.set.push_back({other, source::BlackboardRef{key_name(random.below(kKeys))}});
        if (more == 1) step.add = {{other, 1.0}};
        if (more == 1)
            step.when.push_back(
                {.variable = other, .comparison = source::Comparison::below, .value = double(kValues - 1)});
        add(planner, 0, step);
    }
    const std::span<const BehaviourNode> steps = std::span(planner.nodes).subspan(2);
    const auto after = [&](const BehaviourNode& step, State state) {
        for (const source::BehaviourBinding& change : step.set) {
            const auto* copied = std::get_if<source::BlackboardRef>(&change.value);
            state[key_position(file, change.id)] = copied != nullptr ? state[key_position(file, copied->key)]
                                                                     : float(std::get<double>(change.value));
        }
        for (const source::BehaviourBinding& change : step.add) state[key_position(file, change.id)] += 1;
        return state;
    };
    std::vector<PlainCondition> allowed;
    for (const BehaviourNode& step : steps) allowed.emplace_back(file, step.when);
    const PlainCondition wants(file, goal.wants);
    std::map<State, float> cheapest{{State{}, 0}};
    for (bool improved = true; std::exchange(improved, false);) {
        for (const auto& [state, cost] : cheapest) {
            for (std::size_t at = 0; at < steps.size(); ++at) {
                if (!allowed[at].holds(state.data())) continue;
                float& known = cheapest.emplace(after(steps[at], state), INFINITY).first->second;
                improved |= cost + steps[at].cost < known;
                known = std::min(known, cost + steps[at].cost);
            }
        }
    }
    float best = INFINITY;
    for (const auto& [state, cost] : cheapest) best = wants.holds(state.data()) ? std::min(best, cost) : best;

    const BakedBehaviour baked(file);
    Population population = baked.populate(1, {.plan_budget = budget});
    std::vector<NodeIndex> visited;
    const Game game{.user = &visited, .visit = [](void* user, AgentIndex, NodeIndex node, Outcome) {
                        if (std::uint32_t(node) >= 2)
                            static_cast<std::vector<NodeIndex>*>(user)->push_back(node);
                    }};
    Outcome outcome = Outcome::running;
    for (int tick = 0; tick < 10'000 && outcome == Outcome::running; ++tick) {
        population.begin_frame();
        outcome = population.tick_agent(kFirst, 0.01F, game);
    }
    State state{};
    float paid = outcome == Outcome::success ? 0 : INFINITY;
    for (const NodeIndex node : visited) {
        const std::size_t at = std::size_t(node) - 2;
        paid += allowed[at].holds(state.data()) ? steps[at].cost : NAN;
        state = after(steps[at], state);
    }
    const auto refusals = std::size_t(
        std::ranges::count(baked.diagnostics.all(), "behaviour.unachievable-goal", &Diagnostic::code));
    const bool possible = best < INFINITY;
    if (paid == best && wants.holds(state.data()) == possible && (refusals == 0) == possible)
        return {"", visited.size(), refusals};
    return {fmt::format("paid {} for {}, with {} warnings, in\n{}", paid, best, refusals,
                        source::write_behaviour_file(file))};
}

Agreement compare_random_rules(std::uint64_t seed, std::uint32_t agents) {
    Random random(seed);
    BehaviourFile file = with_keys(1);
    file.behaviours.push_back({.id = "other", .root = "m0"});
    for (const char* id : {"r0", "r1", "r2"}) file.relations.push_back({id, {{.id = "a"}, {.id = "b"}}});
    const BehaviourNode shared = random_rule(random);
    for (source::Behaviour& behaviour : file.behaviours) {
        add(behaviour, {}, {.type = NodeType::rules, .count = kFirings});
        for (int rule = 0; rule < 4; ++rule) add(behaviour, 0, rule == 2 ? shared : random_rule(random));
    }
    const BakedBehaviour baked(file);
    const Limits limits{.agents = std::max(agents, 3U)};
    struct Watcher {
        const Asset& asset;
        Population population;
        std::vector<Firing> log;
    } ours{baked.asset, baked.populate(0, limits)};
    const Game game{.user = &ours, .visit = [](void* user, AgentIndex agent, NodeIndex node, Outcome) {
                        auto& watcher = *static_cast<Watcher*>(user);
                        if (watcher.asset.node(node).type == NodeType::rule)
                            watcher.log.emplace_back(std::uint32_t(agent), watcher.asset.node(node).id,
                                                     watcher.population.get(agent, KeyIndex{0}));
                    }};
    NaiveMatcher naive{std::vector<NaiveAgent>(agents)};
    const auto enrol = [&](std::uint32_t agent) {
        const std::uint32_t behaviour = random.below(2);
        ours.population.add(BehaviourIndex{behaviour}, agent % kTeams);
        naive.agents[agent] = {&file.behaviours[behaviour]};
    };
    for (std::uint32_t agent = 0; agent < agents; ++agent) enrol(agent);
    std::vector<Firing> theirs;
    for (int tick = 0; tick < 24; ++tick) {
        for (int count = 0; count < 4; ++count) {
            const std::uint32_t agent = random.below(agents);
            const Tuple fact{float(random.below(3)), float(random.below(kValues)),
                             float(random.below(kValues))};
            const auto audience = Audience(random.below(3));
            const bool asserts = random.below(2) == 0;
            naive.change(agent, fact, audience, asserts);
            const auto change = asserts ? &Population::assert_fact : &Population::retract_fact;
            (ours.population.*change)(AgentIndex{agent}, RelationIndex(fact[0]), std::span(fact).subspan(1),
                                      audience);
        }
        const std::uint32_t replaced = random.below(agents);
        ours.population.remove(AgentIndex{replaced});
        enrol(replaced);
        if (tick == 12) ours.population = saved_and_loaded(baked, ours.population, limits);
        ours.population.tick(0.1F, game);
        for (std::uint32_t agent = 0; agent < agents; ++agent) {
            for (std::uint32_t count = 0; count < kFirings && naive.fire_one(agent, theirs);) ++count;
        }
        if (ours.log != theirs)
            return {fmt::format("tick {} of\n{}", tick, source::write_behaviour_file(file))};
    }
    for (std::uint32_t agent = 0; agent < agents; ++agent) ours.population.remove(AgentIndex{agent});
    const Usage left = ours.population.usage();
    return {left.facts + left.matches > 0 ? "facts or matches outlive their agents" : "", theirs.size()};
}

}  // namespace ovenbird::test
