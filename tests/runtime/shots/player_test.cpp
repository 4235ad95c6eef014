// Aiming, choosing and commentary, on the stored asset of format version 1.
#include <ovenbird/shots.h>

#include "runtime/src/shots/maths.h"
#include "tests/support/support.h"

namespace ovenbird::shots {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

Layout balls_at(std::initializer_list<Point> balls) {
    Layout layout;
    for (const Point ball : balls) layout.add(ball);
    return layout;
}

class ShotPlayer : public ::testing::Test {
protected:
    std::vector<std::string> remarks(const Layout& layout, const Choice& choice, const Cue& cue) const {
        const Remarks found = review(table, {layout}, choice, table.simulate(layout, cue));
        std::vector<std::string> names;
        for (std::uint8_t at = 0; at < kRemarkCount; ++at) {
            if (found.has(Remark{at})) names.emplace_back(describe(Remark{at}));
        }
        return names;
    }

    const Bytes bytes =
        to_bytes(test::read_text(test::source_folder() / "tests/runtime/shots/fixtures/version1.obshots"));
    const Asset asset = *Asset::open(bytes);
    const Table& table = asset.table();
    Planner planner = *Planner::create(asset);
    const Traits strong = asset.find_profile("strong")->traits;
    const Request easy{balls_at({{0.6, 0.9}, {0.3, 0.4}}), 1, 0, {0.5, 1.2}};
};

TEST_F(ShotPlayer, TheStoredAssetStillGivesItsAnswer) {
    EXPECT_EQ(table.spec(), TableSpec());
    EXPECT_EQ(asset.profile(1).id, "weak");
    const Cue cue = asset.propose(easy)->front();
    EXPECT_NEAR(cue.aim, 239.62032, 1e-4);
    EXPECT_NEAR(cue.speed, 3.03338, 1e-4);
    EXPECT_EQ(asset.aim(easy, {.simulations = 0}).cue, cue);
}

TEST_F(ShotPlayer, AnAimDoesWhatItSaysInEveryPocket) {
    for (std::uint32_t pocket = 0; pocket < kPocketCount; ++pocket) {
        const Pocket target = table.pocket(pocket);
        const Point ball = target.mouth - target.axis * 0.3;
        const Request request{
            balls_at({ball - turned(target.axis, direction(20)) * 0.3, ball}), 1, pocket, {0.5, 0.8}};
        const Aim aim = asset.aim(request);
        const Outcome outcome = table.simulate(request.layout, aim.cue);
        EXPECT_TRUE(aim.in_domain);
        EXPECT_EQ(outcome.layout.balls[1].pocket, pocket);
        EXPECT_EQ(outcome.layout.balls[0], Ball{aim.finish});
        EXPECT_EQ(aim.error, length(aim.finish - request.finish));
        EXPECT_EQ(aim.status, aim.error < 0.15 ? AimStatus::reached : AimStatus::pot_only);
    }
    EXPECT_LT(asset.aim(easy).error, 0.02);
}

TEST_F(ShotPlayer, AimKeepsToItsBudgetWithTheGamesOwnPhysics) {
    struct Game {
        Table table = *Table::create({.rolling_friction = 0.014});
        std::uint32_t calls = 0;
    };
    for (const std::uint32_t budget : {1, 2, 5, 9, 32}) {
        Game game;
        const auto simulate = [](void* user, const Layout& layout, const Cue& cue) {
            ++static_cast<Game*>(user)->calls;
            return static_cast<Game*>(user)->table.simulate(layout, cue);
        };
        const Aim aim =
            asset.aim(easy, {.simulations = budget, .precision = 0, .simulate = simulate, .user = &game});
        EXPECT_EQ(game.calls, budget);
        EXPECT_EQ(aim.simulations, budget);
        if (budget == 32) {
            EXPECT_LT(
                length(game.table.simulate(easy.layout, aim.cue).layout.balls[0].position - easy.finish),
                0.02);
        }
    }
}

TEST_F(ShotPlayer, AimSaysWhatItCannotDo) {
    // A dead straight pot cannot send the cue ball far sideways.
    const Request straight{balls_at({{0.75, 0.9906}, {0.45, 0.9906}}), 1, 1, {0.1, 1.9}};
    const Aim plain = asset.aim(straight);
    EXPECT_EQ(plain.status, AimStatus::pot_only);
    EXPECT_EQ(table.simulate(straight.layout, plain.cue).potted, 2);

    const Aim thin = asset.aim({balls_at({{0.55, 0.2}, {0.3, 0.3}}), 1, 0, {0.5, 1}});
    EXPECT_FALSE(thin.in_domain);
    const Aim backwards = asset.aim({balls_at({{0.2, 0.3}, {0.5, 0.9}}), 1, 0, {0.5, 1}});
    EXPECT_FALSE(backwards.in_domain);

    Request blocked = easy;
    blocked.layout.add({0.46, 0.67});
    EXPECT_EQ(asset.aim(blocked).status, AimStatus::no_pot);
    for (const Request& bad :
         {Request{easy.layout, 2}, {easy.layout, 0}, {easy.layout, 1, 6}, {easy.layout, 1, 0, {5, 5}}})
        EXPECT_EQ(asset.aim(bad).status, AimStatus::invalid);
}

TEST_F(ShotPlayer, ChoosesRoundBlockingBallsAndKeepsToTheRules) {
    // Ball 1 hangs over a pocket, but ball 2 hides it.
    const Layout layout = balls_at({{0.5, 0.5}, {0.1, 0.1}, {0.3, 0.3}, {0.7, 0.3}});
    const std::span<const Choice> choices = planner.choose({layout}, strong);
    ASSERT_FALSE(choices.empty());
    EXPECT_EQ(choices[0].ball, 3);
    EXPECT_GT(choices[0].chance, 0.9);
    for (const Choice& choice : choices)
        EXPECT_EQ(table.simulate(layout, choice.cue).layout.balls[choice.ball].pocket, choice.pocket);

    const Choice kick = planner.choose({.layout = layout, .lowest_first = true}, strong).front();
    EXPECT_TRUE(kick.is_safety());
    EXPECT_EQ(table.simulate(layout, kick.cue).first_hit, 1);
    EXPECT_TRUE(planner.choose({.layout = layout, .targets = 1U << 9}, strong).empty());
    EXPECT_EQ(planner.start({balls_at({{5, 5}})}, strong).fault, Fault::ball_off_table);
}

TEST_F(ShotPlayer, CautionTurnsDownAHardPot) {
    const Layout hard = balls_at({{0.45, 0.1}, {0.5, 1.3}});
    EXPECT_FALSE(planner.choose({hard}, {.accuracy = 0.5, .caution = 0}).front().is_safety());
    EXPECT_TRUE(planner.choose({hard}, {.accuracy = 0.5, .caution = 1}).front().is_safety());
}

TEST_F(ShotPlayer, ThinkingInSlicesChangesNothing) {
    Random random(5);
    const Turn turn{table.scatter(9, random)};
    const Choice whole = planner.choose(turn, strong, 7).front();
    planner.start(turn, strong, 7);
    for (std::uint32_t slices = 1; !planner.think(7); ++slices) {
        ASSERT_EQ(planner.simulations(), 7 * slices);
        ASSERT_TRUE(planner.choices().empty());
    }
    EXPECT_EQ(planner.choices().front().cue, whole.cue);
}

TEST_F(ShotPlayer, TraitsShowInPlay) {
    const auto pots_in_a_visit = [&](const Traits& traits) {
        int pots = 0;
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            Random random(seed);
            Turn turn{table.scatter(5, random)};
            while (!planner.choose(turn, traits, seed).empty()) {
                const Choice choice = planner.choices().front();
                EXPECT_LE(std::hypot(choice.cue.side, choice.cue.top), 0.5 * traits.spin + 1e-6);
                EXPECT_TRUE(choice.is_safety() || choice.cue.speed < (traits.power < 1 ? 2.3 : 4.001));
                const Outcome outcome =
                    table.simulate(turn.layout, perform(table, choice.cue, traits, random));
                if (!review(table, turn, choice, outcome).has(Remark::pot)) break;
                turn.layout = outcome.layout;
                ++pots;
            }
        }
        return pots;
    };
    EXPECT_GE(pots_in_a_visit(strong), 54);
    EXPECT_LE(pots_in_a_visit(asset.profile(1).traits), 36);
}

TEST_F(ShotPlayer, AStrokeHasTheStatedError) {
    Random random(1);
    double sum = 0;
    for (int stroke = 0; stroke < 4000; ++stroke) {
        const Cue cue = perform(table, {10, 2, 0, 0.57}, {.accuracy = 0.55F}, random);
        ASSERT_EQ(table.check(cue), Fault::none);
        sum += square(cue.aim - 10);
    }
    EXPECT_NEAR(std::sqrt(sum / 4000), 0.25, 0.01);
}

TEST_F(ShotPlayer, TheCommentatorSeesWhatHappened) {
    const Layout straight = balls_at({{0.5, 0.5}, {0.2, 0.2}});
    EXPECT_THAT(remarks(straight, {1, 0}, {225, 2, 0, -0.3}), ElementsAre("pot", "cleared"));
    EXPECT_THAT(remarks(straight, {1, 3}, {225, 2, 0, -0.3}), ElementsAre("fluke", "miss", "cleared"));
    EXPECT_THAT(remarks(straight, {1, 0}, {225, 2, 0, 0.4}), ElementsAre("scratch", "foul"));
    EXPECT_THAT(remarks(straight, {1, 0}, {90, 0.2}), ElementsAre("miss", "foul"));
    EXPECT_THAT(remarks(straight, {1}, {229, 0.5}), Contains("safety"));

    const Request far{balls_at({{0.8, 1.7}, {0.4, 0.8}}), 1, 0, {0.4, 0.8}};
    EXPECT_THAT(remarks(far.layout, {1, 0}, asset.aim(far).cue), Contains("long_pot"));
    // Meant to draw back for a ball on the far rail, but only stopped.
    const Layout two = balls_at({{0.5, 0.5}, {0.2, 0.2}, {0.5, 1.95}});
    EXPECT_THAT(remarks(two, {1, 0, {}, {0.9, 1.9}}, {225, 2, 0, -0.25}),
                ElementsAre("pot", "lost_position"));
}

TEST_F(ShotPlayer, ADamagedAssetIsRefused) {
    Bytes damaged = bytes;
    damaged[damaged.size() / 2] ^= std::byte{1};
    EXPECT_EQ(Asset::open(damaged).status(), Status::bad_checksum);
    EXPECT_EQ(Asset::open(std::span(bytes).first(800)).status(), Status::truncated);
}

}  // namespace
}  // namespace ovenbird::shots
