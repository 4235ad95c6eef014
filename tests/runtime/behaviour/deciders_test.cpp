#include "tests/runtime/behaviour/support.h"
#include "tests/support/behaviour/oracles.h"

namespace ovenbird::behaviour {
namespace {

using enum Outcome;

template <class Compare>
test::Agreement over_seeds(std::uint64_t count, const Compare& compare) {
    test::Agreement total;
    for (std::uint64_t seed = 0; seed < count && total.difference.empty(); ++seed) {
        const test::Agreement one = compare(seed);
        total = {one.difference, total.events + one.events, total.proofs + one.proofs};
    }
    return total;
}

TEST(BehaviourOracles, TreesDoWhatObjectsDo) {
    const test::Agreement total = over_seeds(120, test::compare_random_tree);
    EXPECT_EQ(total.difference, "");
    EXPECT_GT(total.events, 10'000U);
    EXPECT_GT(total.proofs, 50U);
}

TEST(BehaviourOracles, PlansAreTheCheapestWhateverTheBudget) {
    const test::Agreement total = over_seeds(
        80, [](std::uint64_t seed) { return test::compare_random_plan(seed, seed % 2 == 0 ? 1 : 512); });
    EXPECT_EQ(total.difference, "");
    EXPECT_GT(total.events, 50U);
    EXPECT_GT(total.proofs, 5U);
}

TEST(BehaviourOracles, TheNetworkFiresWhatANaiveMatcherDoes) {
    const test::Agreement total = over_seeds(
        40, [](std::uint64_t seed) { return test::compare_random_rules(seed, seed % 20 == 0 ? 70 : 5); });
    EXPECT_EQ(total.difference, "");
    EXPECT_GT(total.events, 5000U);
}

TEST(BehaviourTrees, EachUseOfASubtreeHasItsOwnStateAndMayAbortLowerBranches) {
    Rig rig(R"("blackboard": [{"id": "hurt", "type": "flag", "input": true}], "behaviours": [
        {"type": "selector", "of": [{"type": "subtree", "behaviour": "heal"},
            {"type": "parallel", "of": [{"type": "subtree", "behaviour": "job"}, {"type": "subtree", "behaviour": "job"}]}]},
        {"name": "job", "id": "work"},
        {"name": "heal", "type": "guard", "abort": "both", "when": [{"variable": "hurt", "is": true}], "of": ["drink"]}])");
    EXPECT_EQ(rig.tick(), "+work +work");
    rig.set("hurt", 1);
    EXPECT_EQ(rig.tick(), "-work -work +drink");
    rig.set("hurt", 0);
    EXPECT_EQ(rig.tick(), "-drink +work +work");
}

TEST(BehaviourTrees, AWideParallelWaitsForItsLastChild) {
    std::string children;
    for (int child = 0; child < 31; ++child) children += R"({"type": "set", "add": {"runs": 1}},)";
    Rig rig(R"("blackboard": [{"id": "runs"}], "behaviours": [{"type": "parallel", "of": [)" + children +
            R"("last"]}])");
    rig.tick();
    rig.answers["last"] = success;
    EXPECT_EQ(rig.tick(), "last");
    EXPECT_EQ(rig.outcome, success);
    EXPECT_EQ(rig.get("runs"), 31);
}

constexpr std::string_view kErrand = R"(
    "blackboard": [{"id": "threat", "type": "number", "input": true}],
    "behaviours": [{"type": "machine",
        "transitions": [{"to": "hiding", "mode": "push", "when": [{"variable": "threat", "is": 2}]}], "of": [
        {"id": "errand", "type": "state", "of": [{"type": "sequence", "of": ["fetch", "carry"]}], "transitions": [
            {"to": "dodging", "mode": "push", "when": [{"variable": "threat", "is": 1}]}, {"mode": "succeed", "on": "success"}]},
        {"id": "dodging", "type": "state", "of": ["dodge"], "transitions": [{"mode": "pop", "on": "done"}]},
        {"id": "hiding", "type": "state", "of": ["hide"], "transitions": [
            {"mode": "pop", "after": 1}, {"to": "errand", "when": [{"variable": "threat", "is": -1}]}]}]}])";

TEST(BehaviourMachines, AReactionInterruptsAPlanAndThePlanResumes) {
    Rig rig(kErrand);
    rig.answers["fetch"] = success;
    EXPECT_EQ(rig.tick(), "+fetch +carry");
    rig.set("threat", 1);
    EXPECT_EQ(rig.tick(), "-carry +dodge");
    rig.set("threat", 2);
    EXPECT_EQ(rig.tick(), "-dodge +hide");
    EXPECT_TRUE(rig.population.suspended(kFirst, rig.baked.node("errand")));
    EXPECT_EQ(rig.tick(0.9F), "hide");
    rig.set("threat", 0);
    rig.answers["dodge"] = failure;
    EXPECT_EQ(rig.tick(), "-hide +dodge");
    rig.answers["carry"] = success;
    EXPECT_EQ(rig.tick(), "+carry");
    EXPECT_EQ(rig.tick(), "");
    EXPECT_EQ(rig.outcome, success);
}

TEST(BehaviourMachines, GoingToAStateOnTheStackUnwindsIt) {
    Rig rig(kErrand);
    rig.answers["fetch"] = success;
    for (const float threat : {0, 1, 2}) {
        rig.set("threat", threat);
        rig.tick();
    }
    rig.set("threat", -1);
    EXPECT_EQ(rig.tick(), "-hide +carry");
    EXPECT_FALSE(rig.population.suspended(kFirst, rig.baked.node("dodging")));
}

TEST(BehaviourMachines, TheStrongestFuzzyTransitionWinsAndAnOuterOneLeavesAnyInnerState) {
    Rig rig(R"("blackboard": [{"id": "fear", "input": true}, {"id": "anger", "input": true}], "behaviours": [
        {"type": "machine", "of": [
            {"id": "awake", "type": "state", "transitions": [{"to": "asleep", "after": 5}], "of": [{"type": "machine", "of": [
                {"id": "calm", "type": "state", "transitions": [
                    {"to": "scared", "fuzzy": [{"key": "fear", "curve": [[0, 0], [10, 1]]}]},
                    {"to": "angry", "fuzzy": [{"key": "anger"}, {"key": "fear", "curve": [[8, 1], [10, 0]]}]}]},
                {"id": "scared", "type": "state", "of": ["flee"]}, {"id": "angry", "type": "state", "of": ["fight"]}]}]},
            {"id": "asleep", "type": "state", "final": true, "of": ["snore"]}]}])",
            2);
    rig.set("fear", 4);
    EXPECT_EQ(rig.tick(), "");
    EXPECT_FLOAT_EQ(rig.population.score(kFirst, rig.baked.node("calm")), 0.4F);
    for (const auto& [agent, fear] : {std::pair(kFirst, 6.0F), {AgentIndex{1}, 8.5F}}) {
        rig.set("fear", fear, agent);
        rig.set("anger", 0.9F, agent);
    }
    EXPECT_EQ(rig.tick(), "+fight +flee");
    EXPECT_EQ(rig.tick(5), "-fight +snore -flee +snore");
    EXPECT_THAT(test::codes(rig.baked.diagnostics), testing::IsEmpty());
}

TEST(BehaviourMachines, ATransitionByChanceDoesNotDependOnTheTickRate) {
    for (const int ticks : {5, 50}) {
        Rig rig(
            R"("blackboard": [{"id": "bored", "input": true, "initial": 0.5}, {"id": "left", "team": true}], "behaviours": [
            {"type": "machine", "of": [{"type": "state", "transitions": [{"to": "gone", "rate": 2, "fuzzy": [{"key": "bored"}]}]},
                {"id": "gone", "type": "state", "of": [{"type": "set", "add": {"left": 1}}]}]}])",
            2000);
        for (int tick = 0; tick < ticks; ++tick) rig.tick(1 / float(ticks));
        EXPECT_NEAR(rig.get("left") / 2000, 1 - std::exp(-1), 0.04);
    }
}

TEST(BehaviourUtility, InertiaHoldsAnOptionAndAFailureFallsToTheNextBest) {
    Rig rig(
        R"("blackboard": [{"id": "food", "initial": 1}], "motives": [{"id": "food", "decay": 0.1}], "behaviours": [
        {"type": "utility", "inertia": 0.5, "of": [{"type": "option", "weight": 0.4, "of": ["work"]},
            {"id": "eating", "type": "option", "considerations": [{"key": "food", "curve": [[0, 1], [1, 0]]}], "of": ["eat"]}]}])");
    EXPECT_EQ(rig.tick(1), "+work");
    EXPECT_EQ(rig.tick(4.5F), "work");
    EXPECT_FLOAT_EQ(rig.population.score(kFirst, rig.baked.node("eating")), 0.55F);
    EXPECT_EQ(rig.tick(1), "-work +eat");
    rig.answers["eat"] = failure;
    EXPECT_EQ(rig.tick(100), "eat +work");
    EXPECT_EQ(rig.get("food"), 0);
}

TEST(BehaviourUtility, ASmartObjectIsWorthWhatItDoesForUrgentMotivesOverItsDistance) {
    Rig rig(R"("blackboard": [{"id": "food", "initial": 0.2}, {"id": "fun", "initial": 0.9}, {"id": "thing"}],
        "motives": [{"id": "food"}, {"id": "fun", "urgency": [[0, 2]]}], "actions": [{"id": "use", "parameters": [{"id": "what"}]}],
        "behaviours": [{"type": "utility", "of": [
            {"id": "any", "type": "option", "key": "thing", "falloff": 0.1, "of": [{"id": "use", "with": {"what": {"key": "thing"}}}]}]}])");
    EXPECT_EQ(rig.tick(), "");
    EXPECT_EQ(rig.outcome, failure);
    rig.offers = {{7, KeyIndex{0}, 0.8F, 30},
                  {8, KeyIndex{1}, 1, 0},
                  {9, KeyIndex{0}, 0.5F, 10},
                  {9, KeyIndex{1}, 0.5F, 10}};
    EXPECT_EQ(rig.tick(), "+use");
    EXPECT_THAT(rig.arguments, testing::ElementsAre(9));
    EXPECT_NEAR(rig.population.score(kFirst, rig.baked.node("any")), (0.8 * 0.5 + 2 * 0.1) / 2, 1e-6);
    rig.offers.clear();
    EXPECT_EQ(rig.tick(), "use");
}

constexpr std::string_view kDoor = R"(
    "blackboard": [{"id": "has-key", "type": "flag"}, {"id": "open", "type": "flag"}, {"id": "safe", "type": "flag", "input": true, "initial": true}],
    "behaviours": [{"id": "plans", "type": "planner", "seconds": 10, "of": [
        {"type": "goal", "wants": [{"variable": "safe", "is": true}]},
        {"type": "goal", "wants": [{"variable": "open", "is": true}]},
        {"type": "step", "set": {"safe": true}, "of": ["duck"]},
        {"type": "step", "set": {"has-key": true}, "of": ["find-key"]},
        {"type": "step", "when": [{"variable": "has-key", "is": true}], "set": {"open": true}, "of": ["unlock"]},
        {"type": "step", "cost": 5, "set": {"open": true}, "of": ["kick"]}]}])";

TEST(BehaviourPlanning, AFailedStepIsPlannedAround) {
    Rig rig(kDoor);
    rig.answers = {{"find-key", success}, {"unlock", failure}, {"kick", failure}};
    EXPECT_EQ(rig.tick(), "+find-key");
    EXPECT_EQ(rig.population.plan(kFirst, rig.baked.node("plans")).cost, 2);
    EXPECT_EQ(rig.tick(), "+unlock");
    EXPECT_EQ(rig.tick(), "+kick");
    EXPECT_EQ(rig.tick(), "");
    EXPECT_EQ(rig.tick(), "");
    EXPECT_EQ(rig.outcome, failure);
    rig.answers["unlock"] = success;
    EXPECT_EQ(rig.tick(11), "+unlock");
    EXPECT_EQ(rig.outcome, success);
}

TEST(BehaviourPlanning, AnEarlierGoalInterruptsAndAnInputIsLeftToTheGame) {
    Rig rig(kDoor);
    EXPECT_EQ(rig.tick(), "+find-key");
    rig.set("safe", 0);
    rig.answers["duck"] = success;
    EXPECT_EQ(rig.tick(), "-find-key +duck");
    EXPECT_EQ(rig.get("safe"), 0);
    rig.set("safe", 1);
    EXPECT_EQ(rig.tick(), "+find-key");
}

TEST(BehaviourPlanning, AgentsShareTheBudgetInTurn) {
    Rig rig(kDoor, 20, {.plan_budget = 4});
    rig.answers = {{"find-key", success}, {"unlock", success}};
    // Each search expands three states, so twenty take fifteen frames.
    for (int frame = 0; frame < 16; ++frame) {
        EXPECT_EQ(rig.get("open", AgentIndex{19}) * rig.get("open", AgentIndex{1}), 0);
        rig.tick();
    }
    for (std::uint32_t agent = 0; agent < 20; ++agent)
        EXPECT_EQ(rig.get("open", AgentIndex{agent}), 1) << agent;
}

TEST(BehaviourPlanning, ALongPlanIsFollowedToItsEndAndAnEndlessSearchIsGivenUp) {
    Rig rig(
        R"("blackboard": [{"id": "wood"}, {"id": "wanted", "input": true, "initial": 40}], "behaviours": [{"type": "planner", "of": [
        {"type": "goal", "wants": [{"variable": "wood", "is": {"variable": "wanted"}}]}, {"type": "step", "add": {"wood": 1}}]}])",
        1, {.plan_states = 100});
    for (int tick = 0; tick < 40; ++tick) rig.tick();
    EXPECT_EQ(rig.outcome, success);
    rig.set("wanted", 0);
    rig.tick();
    rig.tick();
    EXPECT_EQ(rig.outcome, failure);
    EXPECT_EQ(rig.population.usage().dropped_searches, 1U);
}

TEST(BehaviourPlanning, ATeamGoalGoesToTheBestBiddersAndAVacancyIsFilled) {
    Rig rig(
        R"("blackboard": [{"id": "aim", "input": true}, {"id": "fit", "type": "flag", "input": true, "initial": true},
            {"id": "covered", "type": "flag"}, {"id": "inside", "type": "flag"}],
        "behaviours": [{"type": "planner", "of": [{"type": "team_goal", "of": [
            {"type": "goal", "count": 1, "when": [{"variable": "fit", "is": true}], "considerations": [{"key": "aim"}], "wants": [{"variable": "covered", "is": true}]},
            {"type": "goal", "wants": [{"variable": "inside", "is": true}]}]},
            {"type": "step", "set": {"covered": true}, "of": ["cover"]}, {"type": "step", "set": {"inside": true}, "of": ["storm"]}]}])",
        3);
    rig.population.add(BehaviourIndex{0}, 1);
    rig.set("aim", 0.9F, AgentIndex{1});
    rig.set("aim", 0.5F, AgentIndex{2});
    EXPECT_EQ(rig.tick(), "+storm +cover +storm +cover");
    rig.set("aim", 1, AgentIndex{2});
    EXPECT_EQ(rig.tick(), "storm cover storm cover");
    rig.set("fit", 0, AgentIndex{1});
    EXPECT_EQ(rig.tick(), "storm -cover +storm -storm +cover cover");
}

TEST(BehaviourRules, AnEarlierRuleInterruptsALaterOnesChildAndALaterOneWaits) {
    Rig rig(
        R"("blackboard": [{"id": "fire", "type": "flag", "input": true}, {"id": "guest"}], "relations": [{"id": "knocks", "fields": [{"id": "who"}]}],
        "behaviours": [{"type": "rules", "of": [{"type": "rule", "when": [{"variable": "fire", "is": true}], "of": ["douse"]},
            {"type": "rule", "match": [{"fact": "knocks", "with": {"who": "?who"}}], "set": {"guest": "?who"}, "of": ["greet"]}]}])");
    for (const float who : {5, 3}) rig.population.assert_fact(kFirst, RelationIndex{0}, std::array{who});
    EXPECT_EQ(rig.tick(), "+greet");
    EXPECT_EQ(rig.get("guest"), 3);
    rig.set("fire", 1);
    rig.answers["douse"] = success;
    EXPECT_EQ(rig.tick(), "-greet +douse");
    EXPECT_EQ(rig.tick(), "+greet");
    EXPECT_EQ(rig.get("guest"), 5);
}

TEST(BehaviourRules, AFullNetworkSaysSoAndRecovers) {
    Rig rig(R"("relations": [{"id": "r", "fields": [{"id": "x"}]}], "behaviours": [{"type": "rules", "of": [
        {"type": "rule", "match": [{"fact": "r"}, {"fact": "r"}]}]}])",
            1, {.facts = 8, .matches = 30});
    int refused = 0;
    for (float x = 0; x < 10; ++x)
        refused +=
            rig.population.assert_fact(kFirst, RelationIndex{0}, std::array{x}) == Status::out_of_memory;
    EXPECT_EQ(refused, 7);
    for (float x = 0; x < 10; ++x) rig.population.retract_fact(kFirst, RelationIndex{0}, std::array{x});
    EXPECT_EQ(rig.population.usage().matches, 1U);
    EXPECT_EQ(rig.population.assert_fact(kFirst, RelationIndex{0}, std::array{1.0F}), Status::ok);
}

TEST(BehaviourVehicles, ThresholdUnitsRememberAndAHaltStopsTheMotors) {
    Rig rig(
        R"("blackboard": [{"id": "light", "input": true}, {"id": "drive"}], "behaviours": [{"type": "vehicle", "of": [
        {"type": "sensor", "key": "light", "wires": [{"to": "latch"}, {"to": "wheel", "weight": -1, "curve": [[0, 0], [0.2, 0.5], [0.4, 0]]}]},
        {"id": "latch", "type": "unit", "wires": [{"to": "latch"}, {"to": "wheel", "weight": 2}]},
        {"id": "wheel", "type": "motor", "key": "drive", "bias": 0.1}]}])");
    for (const auto& [light, drive] : {std::pair(0.0F, 0.1F), {0.3F, -0.15F}, {0.5F, 1.0F}, {0.0F, 1.0F}}) {
        rig.set("light", light);
        rig.tick();
        EXPECT_NEAR(rig.get("drive"), drive, 1e-6) << light;
    }
    rig.population.restart(kFirst);
    EXPECT_EQ(rig.get("drive"), 0);
}

TEST(BehaviourVehicles, UnequalWheelsDriveACircle) {
    Chassis chassis{.width = 1, .speed = 1};
    for (int step = 0; step < 314; ++step) chassis.drive(0, 1, 0.01F);
    EXPECT_NEAR(chassis.position.x, -1, 0.01);
    EXPECT_NEAR(chassis.position.z, 0, 0.01);
    const auto [left, right] = Chassis().sense({-3, 0, -3}, std::sqrt(18.0F));
    EXPECT_NEAR(left, 0.5, 1e-5);
    EXPECT_NEAR(right, 0.25, 1e-5);
}

}  // namespace
}  // namespace ovenbird::behaviour
