// The weight updates, difficulty scaling and saves.
#include <cmath>
#include <numeric>

#include "tests/runtime/rules/support.h"

namespace ovenbird::test {
namespace {

using namespace rules;
using ::testing::Each;
using ::testing::ElementsAre;
using Weights = std::vector<std::uint32_t>;

/// The script must hold every rule.
void execute(Opponents& opponents, const std::vector<std::uint32_t>& executed, float fitness) {
    Script script = opponents.draw();
    for (std::uint32_t position = 0; position < script.size(); ++position) {
        if (std::ranges::count(executed, rules_of(script)[position]) > 0) script.mark_executed(position);
    }
    opponents.learner.update(script, fitness);
}

Weights after_classic(const std::vector<std::int32_t>& weights, const Weights& executed, float fitness) {
    Opponents opponents(plain_rules(weights, static_cast<std::uint32_t>(weights.size())));
    execute(opponents, executed, fitness);
    return opponents.weights();
}

TEST(ClassicLearning, FollowsThePapersFormula) {
    const std::vector<std::int32_t> flat(6, 100);
    EXPECT_THAT(after_classic(flat, {0}, 1), ElementsAre(200, 80, 80, 80, 80, 80));
    EXPECT_THAT(after_classic(flat, {0, 1}, 0.65F), ElementsAre(150, 150, 75, 75, 75, 75));
    EXPECT_THAT(after_classic(flat, {0}, 0.3F), Each(100));
    EXPECT_THAT(after_classic(flat, {0}, 0.15F), ElementsAre(85, 103, 103, 103, 103, 103));
    EXPECT_THAT(after_classic(flat, {0}, 0), ElementsAre(70, 106, 106, 106, 106, 106));
    EXPECT_THAT(after_classic(flat, {}, 1), Each(100));
    // At the bounds, and with nobody left to pay.
    EXPECT_THAT(after_classic({1960, 10, 100}, {0}, 1), ElementsAre(2000, 0, 70));
    EXPECT_THAT(after_classic({10, 100, 100}, {0}, 0), ElementsAre(0, 105, 105));
    EXPECT_THAT(after_classic({100, 100, 20}, {0, 1}, 1), ElementsAre(110, 110, 0));
    EXPECT_THAT(after_classic({100, 100}, {0, 1}, 0), Each(100));
}

source::RulesFile random_rules(Random& random) {
    const std::array<std::int32_t, 7> weights{0, 0, 1, 100, 100, 1999, 2000};
    std::vector<std::int32_t> chosen(1 + random.below(random.below(4) == 0 ? 60 : 7));
    for (std::int32_t& weight : chosen) weight = weights[random.below(7)];
    chosen[0] = std::max(chosen[0], 1);
    source::RulesFile file = plain_rules(chosen, 1 + random.below(static_cast<std::uint32_t>(chosen.size())));
    for (source::ScriptRule& rule : file.rulebases[0].rules) {
        rule.locked = random.below(5) == 0;
        if (random.below(2) == 0) rule.action = "r0";
    }
    return file;
}

Bytes save_of(const Learner& learner) {
    Bytes bytes(learner.save_size());
    EXPECT_TRUE(learner.save(bytes));
    return bytes;
}

TEST(Learning, AnySequenceOfUpdatesKeepsTheTotalTheBoundsAndTheLocks) {
    Random random(11);
    const std::array fitnesses{0.0F, 1.0F, 0.3F, -5.0F, 1e30F, INFINITY, NAN};
    Bytes other_save;
    for (int round = 0; round < 200; ++round) {
        const source::RulesFile file = random_rules(random);
        const std::vector<source::ScriptRule>& rules = file.rulebases[0].rules;
        Opponents opponents(file);
        const Weights start = opponents.weights();
        const std::uint32_t mood = random.below(4);
        opponents.learner.set_learning(round % 2 == 0 ? Learning::classic : Learning::standard);
        for (int step = 0; step < 300; ++step) {
            if (random.below(100) == 0)
                opponents.learner.set_learning(static_cast<Learning>(random.below(3)));
            if (random.below(100) == 0) opponents.learner.set_target_win_rate(random.uniform(-1, 2));
            if (random.below(100) == 0 && round > 0) {
                ASSERT_TRUE(opponents.learner.load(other_save));
            }
            Script script = opponents.draw();
            for (std::uint32_t position = 0; position < script.size(); ++position) {
                const source::ScriptRule& rule = rules[rules_of(script)[position]];
                ASSERT_FALSE(rule.locked && rule.weight == 0);
                if (random.below(3) > 0) script.mark_executed(position);
            }
            const float fitness = mood < 2    ? fitnesses[mood]
                                  : mood == 2 ? random.uniform()
                                              : fitnesses[random.below(7)];
            opponents.learner.update(script, fitness);
            opponents.learner.record_result(fitness > 0.5F);
            const Weights now = opponents.weights();
            ASSERT_EQ(std::reduce(now.begin(), now.end()), std::reduce(start.begin(), start.end())) << round;
            ASSERT_LE(std::ranges::max(now), kMaxWeight) << round;
            for (std::size_t rule = 0; rule < rules.size(); ++rule)
                ASSERT_TRUE(!rules[rule].locked || now[rule] == start[rule]);
        }
        other_save = save_of(opponents.learner);
    }
}

TEST(Learning, OffAndStrangersChangeNothing) {
    Opponents off(plain_rules({100, 100}, 2, Learning::off));
    execute(off, {0}, 1);
    EXPECT_THAT(off.weights(), Each(100));
    Opponents classic(plain_rules({100, 100}, 2));
    Script stranger = off.draw();
    stranger.mark_executed(0);
    classic.learner.update(stranger, 1);
    classic.learner.update(Script(), 1);
    EXPECT_THAT(classic.weights(), Each(100));
}

/// A game that has nothing of the arena: each of the four rules from `first_good` on adds 20% to the chance
/// of winning. Gives the win rate.
double play(Opponents& opponents, std::uint32_t first_good, int encounters, float fitness_of_a_win = 0.8F) {
    double wins = 0;
    for (int encounter = 0; encounter < encounters; ++encounter) {
        Script script = opponents.draw();
        float chance = 0.05F;
        for (std::uint32_t position = 0; position < script.size(); ++position) {
            script.mark_executed(position);
            chance += static_cast<std::uint32_t>(script.option(position).rule) - first_good < 4 ? 0.2F : 0;
        }
        const bool won = opponents.random.uniform() < chance;
        opponents.learner.update(script, won ? fitness_of_a_win : 0.1F);
        opponents.learner.record_result(won);
        wins += won ? 1 : 0;
    }
    return wins / encounters;
}

source::RulesFile twenty_rules(Learning learning) {
    return plain_rules(std::vector<std::int32_t>(20, 100), 5, learning);
}

double mean_of_runs(Learning learning, const std::function<double(Opponents&)>& run) {
    constexpr int kRuns = 40;
    Opponents opponents(twenty_rules(learning));
    double sum = 0;
    for (int number = 0; number < kRuns; ++number) {
        opponents.learner.restart();
        sum += run(opponents);
    }
    return sum / kRuns;
}

TEST(DefaultLearning, LearnsInAnotherGameWhateverItsScaleOfFitness) {
    // Flat weights win 25%. The classic method needs fitness on both sides of its break-even point.
    const auto generous = [](Opponents& opponents) { return play(opponents, 0, 200); };
    const auto stingy = [](Opponents& opponents) { return play(opponents, 0, 200, 0.25F); };
    EXPECT_GT(mean_of_runs(Learning::standard, generous), 0.5);
    EXPECT_GT(mean_of_runs(Learning::standard, stingy), 0.5);
    EXPECT_LT(mean_of_runs(Learning::classic, stingy), 0.4);
}

TEST(DefaultLearning, RecoversFromAMisleadingStartBetterThanClassic) {
    const auto run = [](Opponents& opponents) {
        play(opponents, 10, 100);
        play(opponents, 0, 150);
        return play(opponents, 0, 100);
    };
    const double standard = mean_of_runs(Learning::standard, run);
    EXPECT_GT(standard, 0.5);
    EXPECT_GT(standard, mean_of_runs(Learning::classic, run));
}

TEST(DefaultLearning, KeepsToTheDesignersWeightsWhileFitnessSaysNothing) {
    Opponents opponents(plain_rules({400, 200, 100, 100, 50, 50}, 2, Learning::standard));
    for (int encounter = 0; encounter < 3000; ++encounter) {
        Script script = opponents.draw();
        script.mark_executed(0);
        script.mark_executed(1);
        opponents.learner.update(script, 0.4F);
    }
    EXPECT_NEAR(opponents.weights()[0], 400, 20);
    EXPECT_NEAR(opponents.weights()[5], 50, 5);
}

TEST(Difficulty, TheWinRateEndsAtItsTarget) {
    for (const Learning learning : {Learning::classic, Learning::standard}) {
        for (const float target : {0.15F, 0.3F, 0.5F, 0.7F}) {
            Opponents opponents(twenty_rules(learning));
            if (learning == Learning::classic && target > 0.3F) continue;  // It may never get that good.
            opponents.learner.set_target_win_rate(target);
            play(opponents, 0, 1000);
            EXPECT_NEAR(play(opponents, 0, 2000), target, 0.05);
            opponents.learner.set_target_win_rate(std::nullopt);
            EXPECT_EQ(opponents.learner.effort(), 1);
        }
    }
}

TEST(RuleSaves, ARestoredLearnerGoesOnExactlyAsTheOriginal) {
    for (const Learning learning : {Learning::classic, Learning::standard}) {
        source::RulesFile file = twenty_rules(learning);
        file.target_win_rate = 0.4;
        Opponents original(file);
        Opponents restored(file);
        play(original, 0, 80);
        Bytes unaligned(original.learner.save_size() + 1);
        EXPECT_FALSE(original.learner.save(std::span(unaligned).subspan(2)));
        ASSERT_TRUE(original.learner.save(std::span(unaligned).subspan(1)));
        ASSERT_TRUE(restored.learner.load(std::span(unaligned).subspan(1)));
        restored.random = original.random;
        EXPECT_EQ(play(restored, 0, 80), play(original, 0, 80));
        EXPECT_EQ(save_of(restored.learner), save_of(original.learner));
    }
}

TEST(RuleSaves, FollowIdsWhenRulesAreAddedRemovedAndReordered) {
    Opponents old_game(plain_rules({100, 100, 100, 100, 100}, 5));
    execute(old_game, {0, 1}, 0.72F);
    ASSERT_THAT(old_game.weights(), ElementsAre(160, 160, 60, 60, 60));

    source::RulesFile patched = plain_rules({100, 100, 100, 100, 70}, 2);
    std::vector<source::ScriptRule>& rules = patched.rulebases[0].rules;
    rules[0].id = "new";
    rules[4].locked = true;
    std::ranges::reverse(rules);
    Opponents new_game(patched);
    const LoadReport report = new_game.learner.load(save_of(old_game.learner));
    EXPECT_EQ(std::tuple(report.status, report.restored, report.added, report.dropped),
              std::tuple(Status::ok, 4, 1, 1));
    // r4 is locked; r3, r2, r1 and the new rule have 60, 60, 160 and 100, scaled to a total of 400.
    EXPECT_THAT(new_game.weights(), ElementsAre(70, 63, 63, 169, 105));
}

TEST(RuleSaves, ADamagedSaveIsRefusedAndChangesNothing) {
    Opponents opponents(twenty_rules(Learning::standard));
    const Bytes fresh = save_of(opponents.learner);
    play(opponents, 0, 20);
    const Bytes learned = save_of(opponents.learner);
    for (std::size_t at = 0; at < fresh.size(); ++at) {
        Bytes flipped = fresh;
        flipped[at] ^= std::byte{4};
        ASSERT_FALSE(opponents.learner.load(flipped)) << at;
        ASSERT_FALSE(opponents.learner.load(std::span(fresh).first(at))) << at;
    }
    EXPECT_EQ(opponents.learner.load(opponents.baked.bytes).status, Status::wrong_kind);
    EXPECT_EQ(save_of(opponents.learner), learned);
}

}  // namespace
}  // namespace ovenbird::test
