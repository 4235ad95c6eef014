// The arena's mechanics on fights small enough to work out by hand, and the sample as a whole.
#include <tbb/global_control.h>

#include <set>

#include "bakers/rules/runs.h"
#include "tests/bakers/rules/support.h"

namespace ovenbird::test {
namespace {

using namespace rules;
using ::testing::HasSubstr;

/// One hero a side, 10 m apart, who never miss and never resist.
constexpr std::string_view kDuel = R"({"version": 1, "rounds": 6,
  "statuses": [{"id": "held", "turns": 2, "disables": true}, {"id": "charmed", "turns": 2, "charms": true},
    {"id": "free", "turns": 9, "frees": true}, {"id": "weak", "turns": 9, "damage_factor": 0.5},
    {"id": "mirrored", "turns": 9, "images": 2}, {"id": "cool", "turns": 9, "fire_factor": 0.25}],
  "creatures": [{"id": "hero", "health": 100, "speed": 3, "melee": [25, 25], "ranged": [10, 10], "range": 20,
      "spells": 1, "potions": 1},
    {"id": "imp", "health": 1, "speed": 9, "melee": [1, 1], "script": [{"do": "attack", "with": {"weapon": "melee", "target": "nearest-enemy"}}]}],
  "spells": [{"id": "bolt", "kind": "damage", "range": 20, "damage": [40, 40], "fire": true},
    {"id": "spark", "kind": "damage", "range": 5, "damage": [40, 40]},
    {"id": "blast", "kind": "area", "range": 20, "radius": 2, "damage": [30, 30]},
    {"id": "nova", "kind": "area", "range": 20, "radius": 15, "damage": [30, 30]},
    {"id": "hold", "kind": "disabling", "range": 20, "status": "held"},
    {"id": "charm", "kind": "charm", "range": 20, "status": "charmed"},
    {"id": "weaken", "kind": "curse", "range": 20, "status": "weak"},
    {"id": "mirror", "kind": "blessing", "status": "mirrored"},
    {"id": "call", "kind": "summoning", "range": 20, "summons": "imp"}],
  "potions": [{"id": "heal", "healing": 15}, {"id": "free", "status": "free"}, {"id": "cool", "status": "cool"}],
  "party": [{"creature": "hero", "position": [5, 0]}],
  "tactics": [{"id": "only", "scripts": {"hero": [PLAYER]}}]})";

std::string cast(std::string_view spell, std::string_view target = "nearest-enemy") {
    return fmt::format(R"("do": "cast", "with": {{"spell": "{}", "target": "{}"}})", spell, target);
}

std::string attack(std::string_view weapon) {
    return fmt::format(R"("do": "attack", "with": {{"weapon": "{}", "target": "nearest-enemy"}})", weapon);
}

std::string drink(std::string_view potion) {
    return fmt::format(R"("do": "drink", "with": {{"potion": "{}"}})", potion);
}

/// Whoever goes first in a round, the other has had a turn by then.
std::string from_round_two(const std::string& rule) {
    return R"("when": [{"variable": "round", "above": 1}], )" + rule;
}

const std::string kPass = R"("do": "pass")";

class Arena : public RulesTest {
protected:
    /// Gives the health left to the opponent and to the player.
    std::pair<int, int> fight(const std::vector<std::string>& opponent,
                              const std::vector<std::string>& player) {
        folder.write("arena.json", replaced(std::string(kDuel), "PLAYER",
                                            fmt::format("{{{}}}", fmt::join(player, "}, {"))));
        std::vector<std::string> rules;
        for (const std::string& rule : opponent)
            rules.push_back(fmt::format(R"({{"id": "r{}", {}}})", rules.size(), rule));
        const auto file =
            folder.write("duel.rules.json", fmt::format(R"({{"version": 1, "game": {{"arena": "arena.json"}},
            "rulebases": [{{"id": "hero", "script_size": 0, "defaults": [{}]}}]}})",
                                                        fmt::join(rules, ", ")));
        const auto setup = load_setup(file, {}, files, diagnostics);
        if (!setup) throw std::runtime_error(printed(diagnostics));
        replay = {};
        encounter = {.replay = &replay};
        for_each_run(*setup, {}, progress, diagnostics, [&](rules::Run& run) { run.play(encounter); });
        const std::vector<Replay::Unit>& units = replay.steps.back().units;
        return {std::lround(100 * units[0].health), std::lround(100 * units[1].health)};
    }

    Replay replay;
    Encounter encounter;
};

using Health = std::pair<int, int>;

TEST_F(Arena, MovementRangeAndThePapersFitness) {
    // Two turns to close in, a third that arrives and strikes, and three more blows.
    EXPECT_EQ(fight({attack("melee")}, {attack("ranged")}).second, 0);
    const double left = replay.steps.back().units[0].health;
    EXPECT_TRUE(encounter.won);
    EXPECT_EQ(std::ranges::count(replay.steps, "closes in", &Replay::Step::effect), 2);
    EXPECT_NEAR(encounter.fitness, 0.5 + 0.5 * left, 1e-6);
    EXPECT_EQ(encounter.enemy_fitness, 0);
    EXPECT_NEAR(encounter.opponents[0].fitness,
                0.3 * encounter.fitness + (0.2 + 0.1 * left) + 0.2 * (0.5 + 0.5 * left) + 0.2, 1e-6);

    EXPECT_EQ(fight({cast("bolt")}, {attack("melee")}), Health(0, 60));
    EXPECT_FALSE(encounter.won);
    EXPECT_NEAR(encounter.enemy_fitness, 0.8, 1e-6);
    EXPECT_NEAR(encounter.opponents[0].fitness,
                static_cast<double>(replay.steps.size()) / 1000 + 0.2 * (0.5 - 0.5 * 0.6), 1e-6);

    EXPECT_EQ(fight({cast("spark")}, {kPass}), Health(100, 100));
    EXPECT_EQ(encounter.fitness + encounter.enemy_fitness, 0);
    fight({R"("do": "move", "with": {"direction": "away-from", "target": "nearest-enemy"})"}, {kPass});
    EXPECT_EQ(replay.steps.back().units[0].x, 20);
}

TEST_F(Arena, EachKindOfSpellAndPotion) {
    const std::string shoot = from_round_two(attack("ranged"));
    EXPECT_EQ(fight({kPass}, {shoot}), Health(50, 100));
    EXPECT_EQ(fight({cast("bolt"), cast("bolt")}, {kPass}), Health(100, 60)) << "one slot";
    EXPECT_EQ(fight({from_round_two(cast("bolt"))}, {drink("cool")}), Health(100, 90));
    EXPECT_EQ(fight({cast("blast")}, {kPass}), Health(100, 70));
    EXPECT_EQ(fight({cast("nova")}, {kPass}), Health(100, 100)) << "it would hurt as many friends as foes";
    EXPECT_EQ(fight({cast("mirror", "myself")}, {shoot}), Health(70, 100));
    EXPECT_EQ(fight({cast("weaken")}, {shoot}), Health(75, 100));
    EXPECT_EQ(fight({from_round_two(cast("hold"))}, {shoot}), Health(70, 100));
    EXPECT_EQ(fight({from_round_two(cast("hold"))}, {drink("free"), shoot}), Health(50, 100));
    EXPECT_EQ(fight({from_round_two(cast("charm"))}, {shoot}), Health(70, 100));
    EXPECT_EQ(fight({cast("call")}, {kPass}), Health(100, 95));
    EXPECT_EQ(fight({R"("when": [{"variable": "health", "below": 75}], )" + drink("heal")}, {shoot}),
              Health(65, 100));
    EXPECT_EQ(fight({R"("do": "cast-any", "with": {"kind": "summoning", "target": "myself"})"}, {kPass}),
              Health(100, 95));
}

TEST_F(Arena, FaultsInItsContentAreNamed) {
    const std::string good = replaced(std::string(kDuel), "PLAYER", "{" + kPass + "}");
    for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
             {R"("status": "held")", R"("status": "hold")",
              R"(there is no status "hold"; did you mean "held"?)"},
             {"[25, 25]", "[25, 2]", "the least and then the most"},
             {R"({"hero": [)", R"({"imp": [)", R"(has no script for "hero")"},
             {kPass, R"("do": "dance")", R"(unknown action "dance")"}}) {
        diagnostics = {};
        EXPECT_FALSE(
            arena::load_stage(folder.write("arena.json", replaced(good, from, to)), files, diagnostics));
        EXPECT_THAT(printed(diagnostics), ::testing::AllOf(HasSubstr("arena.json:"), HasSubstr(message)));
    }
}

TEST_F(Arena, TheSampleHasThePapersShapeAndSavesUnchanged) {
    const auto setup = load_setup(party_file(), {}, files, diagnostics);
    ASSERT_TRUE(setup) << printed(diagnostics);
    EXPECT_EQ(source::write_rules_file(setup->source), read_text(party_file()));
    std::set<source::SpellKind> kinds;
    for (const source::ArenaPower& spell : setup->stage->content.spells) kinds.insert(spell.kind);
    EXPECT_EQ(
        std::tuple(setup->stage->content.spells.size(), kinds.size(), setup->stage->content.potions.size()),
        std::tuple(21, 7, 3));
    const auto& rulebases = setup->source.rulebases;
    EXPECT_EQ(std::pair(rulebases[0].script_size, rulebases[0].rules.size()), std::pair(5U, std::size_t{20}));
    EXPECT_EQ(std::pair(rulebases[1].script_size, rulebases[1].rules.size()),
              std::pair(10U, std::size_t{50}));
    source::for_each_rule(setup->source, [](const source::ScriptRule& rule) { EXPECT_EQ(rule.weight, 100); });
    EXPECT_THAT(setup->tactics(), ::testing::ElementsAre("offensive", "disabling", "cursing", "defensive",
                                                         "random-party", "random-character", "consecutive"));
}

TEST_F(Arena, CompositeTacticsMixAsThePaperSays) {
    const auto setup = load_setup(party_file(), {}, files, diagnostics);
    // The first thing that a player's wizard does shows its tactic.
    const auto openings = [&](std::uint32_t tactic,
                              const std::function<void(const std::set<int>&, bool)>& check) {
        for_each_run(*setup, {}, progress, diagnostics, [&](rules::Run& run) {
            for (int number = 0; number < 40; ++number) {
                Replay fight;
                Encounter next{.tactic = tactic, .replay = &fight};
                run.play(next);
                std::set<int> seen;
                for (const Replay::Step& step : fight.steps) {
                    int index = 0;
                    for (const char* words :
                         {"Cast magic missile", "Cast hold person", "Cast deafness", "Cast mirror image"}) {
                        if (step.rule.empty() && step.sentence.starts_with(words)) seen.insert(index);
                        ++index;
                    }
                }
                check(seen, next.enemy_fitness == 0);
            }
        });
    };
    std::set<int> all;
    openings(4, [&](const std::set<int>& seen, bool) {
        EXPECT_LE(seen.size(), 1);
        all.insert(seen.begin(), seen.end());
    });
    EXPECT_EQ(all.size(), 4);
    int mixed = 0;
    openings(5, [&](const std::set<int>& seen, bool) { mixed += seen.size() == 2 ? 1 : 0; });
    EXPECT_GT(mixed, 10);
    int defeats = 0;
    openings(6, [&](const std::set<int>& seen, bool player_lost) {
        EXPECT_THAT(seen, ::testing::Each(defeats % 4));
        defeats += player_lost ? 1 : 0;
    });
    EXPECT_GT(defeats, 4);
}

TEST_F(Arena, TacticsAreWorthyAndDefaultLearningBeatsThemWithVariedScripts) {
    std::array<double, 2> turning_points{};
    std::array<double, 2> variety{};
    for (std::uint32_t tactic = 0; tactic < 7; ++tactic) {
        EXPECT_LT(simulate(party_file(), {tactic, 1, 600}, {{"learning", "off"}})->win_rate.mean, 0.45);
        for (const std::size_t method : {0, 1}) {
            const auto result =
                simulate(party_file(), {tactic, 4, 500}, {{"learning", method == 0 ? "classic" : "default"}});
            turning_points[method] += result->mean_turning_point();
            variety[method] += result->variety;
        }
    }
    EXPECT_LT(turning_points[1], turning_points[0]);
    EXPECT_GT(variety[1], variety[0]);
}

TEST_F(Arena, ResultsDependOnTheSeedAndNotOnTheThreads) {
    const SimulationPlan plan{.tactic = 6, .runs = 6, .encounters = 60, .replay = 30};
    const auto figures = [&](const SimulationPlan& used) {
        const Simulation result = *simulate(party_file(), used);
        return std::tuple(result.turning_points, result.learned, result.win_rate.mean,
                          result.course[7].fitness.margin, result.replay);
    };
    const auto parallel = figures(plan);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(figures(plan) == parallel);
    EXPECT_FALSE(figures({6, 6, 60, 2, 30}) == parallel);
}

TEST_F(Arena, TheConfidenceBandIsABinomialOneWithoutLearning) {
    const Simulation result = *simulate(party_file(), {0, 200, 20}, {{"learning", "off"}});
    const double rate = result.win_rate.mean;
    EXPECT_NEAR(result.win_rate.margin, 1.96 * std::sqrt(rate * (1 - rate) / (200 * 10)), 0.003);
}

TEST(TurningPoint, IsTheFirstOfTenEncountersAheadOnTheLastTen) {
    const auto after = [](std::string_view results) {
        TurningPoint point;
        for (const char result : results) point.add(result == 'W' ? 1 : 0, result == 'W' ? 0 : 1);
        return point.found();
    };
    EXPECT_EQ(after(std::string(19, 'W')), 10);
    EXPECT_EQ(after(std::string(18, 'W')), std::nullopt);
    // Six wins in the last ten first come at encounter 26.
    EXPECT_EQ(after(std::string(20, 'L') + std::string(15, 'W')), 26);
    // A lead that lasts from 10 to 14 does not count.
    EXPECT_EQ(after(std::string(10, 'W') + std::string(10, 'L') + std::string(30, 'W')), 26);
}

}  // namespace
}  // namespace ovenbird::test
