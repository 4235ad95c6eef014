// Plays the sample game by its script, with no window, and checks from outside that each thing happens.
#include "samples/game/game.h"

#include <numeric>
#include <set>

#include "tests/support/support.h"

namespace orchard {
namespace {

constexpr int kRounds = 5;
constexpr double kMostSeconds = 900;

void build_samples(const std::filesystem::path& folder, const std::vector<std::string>& options) {
    std::vector<std::string> arguments{"build",   (test::source_folder() / "samples/ovenbird.json").string(),
                                       "-o",      (folder / "assets").string(),
                                       "--cache", (folder / "cache").string()};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const test::Outcome outcome = test::run_ovenbird(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
}

struct Witness {
    std::map<std::uint32_t, std::set<std::uint32_t>> stops_reached;  ///< By each guard, while patrolling.
    int frames_hidden = 0;
    int frames_exposed_in_cover = 0;
    std::optional<double> key_taken;
    std::optional<double> garden_reachable;
    std::set<rules::RuleIndex> rules_used;
    int hits_on_player = 0;
    std::array<double, 2> ears_with_gull_left{};  ///< Energy.
    std::array<double, 2> ears_with_gull_right{};
    float nearest_gull = 100;
    float least_clearance = 100;
    int player_health = kPlayerHealth;

    void watch_guards(const Game& game) {
        const Yard& yard = game.yard;
        for (const Guard& guard : game.guards.all()) {
            const nav::Location at = yard.crowd.agent(guard.body).location;
            const auto stands_on = [&](std::uint32_t node) {
                return length(yard.level.node(node).position - at.position) < 0.7F;
            };
            for (const nav::RouteStop& stop : yard.level.route(guard.route).stops) {
                if (guard.duty == Duty::patrol && stands_on(stop.node))
                    stops_reached[guard.route].insert(stop.node);
            }
            if (guard.duty == Duty::crouch && yard.level.node(guard.cover).type == "cover" &&
                stands_on(guard.cover))
                ++(yard.mesh.raycast(at, yard.position(yard.player)).blocked ? frames_hidden
                                                                             : frames_exposed_in_cover);
            if (guard.rule != rules::RuleIndex::none) rules_used.insert(guard.rule);
        }
        if (yard.player_health < std::exchange(player_health, yard.player_health)) ++hits_on_player;
    }

    void watch(const Game& game, nav::Query& query) {
        watch_guards(game);
        const Yard& yard = game.yard;
        if (!key_taken && game.story.count(game.assets.story.find_element("key")) > 0)
            key_taken = game.seconds;
        if (!garden_reachable && query.reachable(yard.mesh.nearest(yard.place("start")),
                                                 yard.mesh.nearest(yard.place("golden-tree")), &yard.gates))
            garden_reachable = game.seconds;
        for (const Circuit::Entrant& entrant : game.circuit.entrants()) {
            if (entrant.driver.options().skill == 1)
                least_clearance = std::min(least_clearance, entrant.driver.tracker().clearance());
        }
        if (game.armed()) return;  // Apples make a noise too.
        const Vec3 gull = game.soundscape.gull() - yard.position(yard.player);
        nearest_gull = std::min(nearest_gull, length(gull));
        if (std::abs(gull.x) < 2) return;
        const std::span<const float> stereo = game.soundscape.stereo();
        for (std::size_t index = 0; index < stereo.size(); ++index)
            (gull.x < 0 ? ears_with_gull_left : ears_with_gull_right)[index % 2] +=
                stereo[index] * stereo[index];
    }
};

TEST(SampleGame, TheScriptFinishesTheQuestAndEverythingHappens) {
    const test::TempFolder folder;
    ASSERT_NO_FATAL_FAILURE(build_samples(folder.path(), {"--only", "game", "--only", "harbour"}));
    ASSERT_NO_FATAL_FAILURE(build_samples(
        folder.path(), {"--only", "circuit", "--set", "evaluations=500", "--set", "driver_laps=30"}));
    ASSERT_NO_FATAL_FAILURE(build_samples(
        folder.path(), {"--only", "billiards", "--set", "training.shots=5000", "--set", "training.epochs=3",
                        "--set", "quality.pot_rate=0", "--set", "quality.finish_error=2"}));
    const Assets assets(folder / "assets");
    Game game(assets);
    nav::Query query = must(nav::Query::create(game.yard.mesh), "query");
    const std::span<const std::uint32_t> weights = game.guards.learner().weights();
    const std::vector<std::uint32_t> first_weights(weights.begin(), weights.end());
    Witness seen;
    for (int round = 0; round < kRounds; ++round) {
        if (round > 0) game.play_again();
        while (!game.finished() && game.seconds < kMostSeconds) {
            game.update(scripted_input(game));
            seen.watch(game, query);
        }
        ASSERT_TRUE(game.finished()) << "round " << round;
    }

    ASSERT_TRUE(seen.key_taken && seen.garden_reachable);
    EXPECT_GT(*seen.garden_reachable, *seen.key_taken + 5)
        << "the gate is shut until the key is brought to it";

    for (const Guard& guard : game.guards.all())
        EXPECT_EQ(seen.stops_reached[guard.route].size(), assets.level.route(guard.route).stops.size());
    EXPECT_GT(seen.frames_hidden, 60);
    EXPECT_GT(seen.frames_hidden, seen.frames_exposed_in_cover);

    EXPECT_GE(game.guards.fights(), 2 * kRounds);
    EXPECT_GE(seen.rules_used.size(), 4);
    EXPECT_GT(seen.hits_on_player, 0);
    const auto weight = [&](std::string_view rule) {
        return weights[static_cast<std::size_t>(assets.tactics.find_rule(rule))];
    };
    EXPECT_LT(weight("shout-threats") + weight("flinch"), 100) << "these start with 200, and do nothing";
    EXPECT_EQ(std::accumulate(weights.begin(), weights.end(), 0U),
              std::accumulate(first_weights.begin(), first_weights.end(), 0U));

    EXPECT_LT(seen.nearest_gull, 7);
    EXPECT_GT(seen.ears_with_gull_left[0], 1.5 * seen.ears_with_gull_left[1]);
    EXPECT_GT(seen.ears_with_gull_right[1], 1.5 * seen.ears_with_gull_right[0]);

    for (const Circuit::Entrant& entrant : game.circuit.entrants()) {
        EXPECT_GE(entrant.driver.tracker().laps(), 2);
        EXPECT_NEAR(entrant.last_lap / assets.track.car_class().lap_time(), 1.25, 0.25);
    }
    EXPECT_GT(seen.least_clearance, 0);
    EXPECT_GE(game.pool.pots(), 3);

#ifdef OVENBIRD_GAME
    const test::Outcome program =
        test::run_program(OVENBIRD_GAME, {(folder / "assets").string(), "--headless"});
    EXPECT_EQ(program.status, 0) << program.err;
    EXPECT_THAT(program.out, testing::HasSubstr("The quest is finished"));
#endif
}

}  // namespace
}  // namespace orchard
