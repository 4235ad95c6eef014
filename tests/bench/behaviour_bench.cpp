// What a tick of many trees costs beside trees of objects, what sharing a Rete network saves, and whether
// plans and rules agree with brute force.
#include <fmt/format.h>
#include <ovenbird/random.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "runtime/src/behaviour/network.h"
#include "tests/bench/allocations.h"
#include "tests/support/behaviour/object_tree.h"
#include "tests/support/behaviour/oracles.h"
#include "tests/support/behaviour/sources.h"

namespace ovenbird::behaviour {
namespace {

constexpr std::uint32_t kAgents = 10'000;
constexpr std::uint32_t kKeys = 12;
constexpr int kFrames = 300;

std::string when(std::uint32_t key, double below) {
    return fmt::format(R"("when": [{{"variable": "k{}", "below": {}}}])", key % kKeys, below);
}

std::string condition(std::uint32_t key, double below) {
    return fmt::format(R"({{"type": "condition", {}}})", when(key, below));
}

source::BehaviourFile tree_of(std::string_view root, const std::vector<std::string>& branches) {
    std::vector<std::string> keys;
    for (std::uint32_t key = 0; key < kKeys; ++key)
        keys.push_back(fmt::format(R"({{"id": "k{}", "input": true}})", key));
    return test::nested_source(fmt::format(R"("blackboard": [{}], "behaviours": [{{{}, "of": [{}]}}])",
                                           fmt::join(keys, ","), root, fmt::join(branches, ",")));
}

/// Seven branches of seven nodes by priority, as a guard's would be. Each is wanted a fifth of the time.
source::BehaviourFile priorities(bool reactive) {
    std::vector<std::string> branches;
    for (std::uint32_t at = 0; at < 7; ++at) {
        const double wanted = at == 6 ? 2 : 0.2;
        const std::string choice =
            fmt::format(R"({{"type": "selector", "of": [{{"type": "guard", {}, "of": ["a{}"]}}, "b{}"]}})",
                        when(7 + at % 5, 0.5), at, at);
        branches.push_back(
            reactive
                ? fmt::format(
                      R"({{"type": "sequence", "reactive": true, "of": [{}, {{"type": "retry", "count": 2, "of": [{}]}}]}})",
                      condition(at, wanted), choice)
                : fmt::format(
                      R"({{"type": "guard", "abort": "both", {}, "of": [{{"type": "sequence", "of": [{}, "c{}"]}}]}})",
                      when(at, wanted), choice, at));
    }
    return tree_of(reactive ? R"("type": "selector", "reactive": true)" : R"("type": "selector")", branches);
}

/// No branch is ever passed over: 41 conditions hold, and then one action runs.
source::BehaviourFile every_node() {
    std::vector<std::string> branches;
    for (std::uint32_t at = 0; at < 7; ++at) {
        std::vector<std::string> leaves;
        for (std::uint32_t leaf = 0; leaf < 6; ++leaf)
            leaves.push_back(at == 6 && leaf == 5 ? "\"act\"" : condition(at + leaf, 2));
        branches.push_back(
            fmt::format(R"({{"type": "sequence", "reactive": true, "of": [{}]}})", fmt::join(leaves, ",")));
    }
    return tree_of(R"("type": "sequence", "reactive": true)", branches);
}

/// Actions last up to 64 ticks, and a quarter of them fail.
struct World {
    std::vector<std::uint32_t> progress = std::vector<std::uint32_t>(kAgents);
    std::uint64_t digest = 0;

    Outcome act(std::uint32_t agent, std::uint32_t action, Phase phase) {
        digest = digest * 31 + action * 3 + std::uint32_t(phase);
        const std::uint32_t state = progress[agent] += agent * 2 + 1;
        if (phase == Phase::abort || (state & 63) != 1) return Outcome::running;
        return (state & 192) == 0 ? Outcome::failure : Outcome::success;
    }
};

double cpu_milliseconds() {
    return 1000.0 * double(std::clock()) / CLOCKS_PER_SEC;
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Each side has a run of frames to itself, so that neither is timed in a cache that the other has just
/// filled.
bool time_tree(std::string_view name, const source::BehaviourFile& file) {
    const test::BakedBehaviour baked(file);
    Population population = baked.populate(kAgents);
    std::vector<float> values(std::size_t{kAgents} * kKeys);
    std::vector<std::unique_ptr<test::TreeNode>> trees;
    for (std::uint32_t agent = 0; agent < kAgents; ++agent) trees.push_back(test::make_object_tree(file));
    std::array<World, 2> worlds;
    std::array<std::vector<double>, 2> times;
    std::size_t ticking_allocations = 0;
    for (const std::size_t side : {0, 1}) {
        Random random(1);
        const auto change = [&](std::uint32_t agent, std::uint32_t key) {
            population.set(AgentIndex{agent}, KeyIndex{key}, values[agent * kKeys + key] = random.uniform());
        };
        for (std::uint32_t at = 0; at < values.size(); ++at) change(at / kKeys, at % kKeys);
        const Game game{.user = &worlds[0], .act = [](void* user, const Call& call) {
                            return static_cast<World*>(user)->act(std::uint32_t(call.agent),
                                                                  std::uint32_t(call.action), call.phase);
                        }};
        test::TreeContext context{
            .user = &worlds[1],
            .act = [](void* user, std::uint32_t agent, std::uint32_t action, Phase phase) {
                return static_cast<World*>(user)->act(agent, action, phase);
            }};
        for (int frame = 0; frame < kFrames; ++frame) {
            for (std::uint32_t agent = frame % 10; agent < kAgents; agent += 10)
                change(agent, random.below(kKeys));
            const std::size_t before = bench::allocations();
            const double start = cpu_milliseconds();
            if (side == 0) population.tick(1 / 60.0F, game);
            for (context.agent = 0; side == 1 && context.agent < kAgents; ++context.agent) {
                context.values = &values[std::size_t{context.agent} * kKeys];
                trees[context.agent]->tick(context);
            }
            ticking_allocations += side == 0 ? bench::allocations() - before : 0;
            times[side].push_back(cpu_milliseconds() - start);
        }
    }
    const bool same = worlds[0].digest == worlds[1].digest;
    fmt::print("{:<24}{:>6}{:>10.2f}{:>12.2f}{:>8.1f}x{:>13}{:>13}  {}\n", name, baked.asset.node_count(),
               median(times[0]), median(times[1]), median(times[1]) / median(times[0]),
               baked.asset.state_bytes(), ticking_allocations, same ? "yes" : "NO");
    return same;
}

constexpr std::uint32_t kSquad = 32;
constexpr std::uint32_t kThings = 24;

/// Twelve rules of two to four patterns, on enemies, pickups and the agent's own orders.
source::BehaviourFile squad_rules() {
    std::vector<std::string> rules;
    for (int kind = 0; kind < 3; ++kind) {
        const std::string enemy =
            fmt::format(R"({{"fact": "enemy", "with": {{"id": "?e", "kind": {}, "room": "?r"}}}})", kind);
        for (
            const char* rest :
            {R"({"fact": "wounded", "with": {"id": "?e"}})",
             R"({"fact": "pickup", "with": {"room": "?r"}}, {"fact": "wounded", "with": {"id": "?e"}, "absent": true})",
             R"({"fact": "enemy", "with": {"id": "?f", "room": "?r"}, "where": [{"variable": "?f", "above": {"variable": "?e"}}]})",
             R"({"fact": "order", "with": {"room": "?r"}}, {"fact": "pickup", "with": {"room": "?r", "kind": 0}}, {"fact": "wounded", "with": {"id": "?e"}, "absent": true})"})
            rules.push_back(fmt::format(R"({{"type": "rule", "match": [{}, {}]}})", enemy, rest));
    }
    return test::nested_source(fmt::format(
        R"("relations": [{{"id": "enemy", "fields": [{{"id": "id"}}, {{"id": "kind"}}, {{"id": "room"}}]}},
        {{"id": "pickup", "fields": [{{"id": "id"}}, {{"id": "kind"}}, {{"id": "room"}}]}}, {{"id": "wounded", "fields": [{{"id": "id"}}]}},
        {{"id": "order", "fields": [{{"id": "id"}}, {{"id": "room"}}]}}], "behaviours": [{{"type": "rules", "of": [{}]}}])",
        fmt::join(rules, ",")));
}

/// Each agent knows of each thing by chance, and has two orders of its own. Apart, no two know the same
/// things.
void measure_network(std::string_view name, float known, bool apart) {
    const test::BakedBehaviour baked(squad_rules());
    Population shared = baked.populate(kSquad, {.facts = 1 << 14, .matches = 1 << 17});
    std::size_t separate = 0;
    Tables tables;
    open_tables(baked.bytes, tables);
    for (std::uint32_t agent = 0; agent < kSquad; ++agent) {
        Population alone = baked.populate(1);
        Random luck(7, agent);
        const auto tell = [&](std::uint32_t relation, std::vector<float> fields) {
            shared.assert_fact(AgentIndex{agent}, RelationIndex{relation}, fields);
            alone.assert_fact(AgentIndex{0}, RelationIndex{relation}, fields);
        };
        Random world(3);
        for (std::uint32_t thing = 0; thing < 2 * kThings; ++thing) {
            const auto id = float(thing + (apart ? 100 * agent : 0));
            const std::vector fields{id, float(world.below(3)), float(world.below(6))};
            const bool wounded = world.below(3) == 0 && thing < kThings;
            if (luck.uniform() >= known) continue;
            tell(thing / kThings, fields);
            if (wounded) tell(2, {id});
        }
        for (int order = 0; order < 2; ++order) tell(3, {float(agent), float(luck.below(6))});
        // A network for one agent would need no masks.
        const Usage usage = alone.usage();
        separate += usage.rule_bytes - sizeof(Mask) * (usage.facts + usage.matches + tables.junctions.size() +
                                                       tables.alphas.size());
    }
    const std::size_t nodes =
        tables.junctions.size_bytes() + tables.alphas.size_bytes() + tables.match_tests.size_bytes();
    const std::size_t ours = shared.usage().rule_bytes;
    fmt::print("{:<34}{:>9}{:>11}{:>8.3f}{:>22.3f}\n", name, ours + nodes, separate + kSquad * nodes,
               double(ours + nodes) / double(separate + kSquad * nodes), double(ours) / double(separate));
}

template <class Compare>
bool agree(std::string_view what, std::string_view events, std::uint64_t count, const Compare& compare) {
    std::uint64_t same = 0;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
        const test::Agreement result = compare(1'000'000 + seed);
        same += result.difference.empty() ? 1 : 0;
        total += result.events;
        if (!result.difference.empty()) fmt::print(stderr, "{}\n", result.difference);
    }
    fmt::print("{}: {} of {} agree, over {} {} (target: all)\n", what, same, count, total, events);
    return same == count;
}

}  // namespace
}  // namespace ovenbird::behaviour

int main(int count, char** arguments) {
    using namespace ovenbird;
    using namespace behaviour;
    fmt::print("{} agents, median CPU time of a frame. Targets: 1.67 ms, 256 bytes, no allocation.\n",
               kAgents);
    fmt::print("{:<24}{:>6}{:>10}{:>12}{:>9}{:>13}{:>13}  same calls\n", "tree", "nodes", "ms", "objects ms",
               "ratio", "state bytes", "allocations");
    bool right = time_tree("guards that abort", priorities(false));
    right &= time_tree("reactive composites", priorities(true));
    right &= time_tree("every node, every tick", every_node());
    if (count > 1 && std::string_view(arguments[1]) == "trees") return right ? 0 : 1;

    fmt::print("\nBytes of one network for {} agents, and of one each. Target: under 0.25.\n", kSquad);
    fmt::print("{:<34}{:>9}{:>11}{:>8}{:>22}\n", "each agent knows", "shared", "separate", "ratio",
               "memories alone");
    measure_network("all of 48 things", 1, false);
    measure_network("a random half of them", 0.5F, false);
    measure_network("a random quarter of them", 0.25F, false);
    measure_network("24 things that no other does", 0.5F, true);

    fmt::print("\n");
    right &= agree("Plans and brute force", "steps", 1000,
                   [](std::uint64_t seed) { return test::compare_random_plan(seed, 64); });
    right &= agree("Rete for 32 agents and a naive matcher", "firings", 100,
                   [](std::uint64_t seed) { return test::compare_random_rules(seed, kSquad); });
    right &= agree("Random trees and trees of objects", "calls", 1000, test::compare_random_tree);
    return right ? 0 : 1;
}
