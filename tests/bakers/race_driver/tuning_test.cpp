#include "bakers/race/driver/tuning.h"

#include <tbb/task_arena.h>

#include "bakers/race/driver/trial.h"
#include "tests/runtime/race/tracks.h"
#include "tests/support/support.h"

namespace ovenbird::race::test {
namespace {

using ovenbird::test::printed;

BakedTrack tuned(BakedTrack track, const TuningOptions& options) {
    Progress progress;
    Diagnostics diagnostics;
    const std::optional<TuningResult> result = tune_driver(track, 0, options, progress, diagnostics);
    EXPECT_EQ(printed(diagnostics), "");
    EXPECT_LE(result.value().laps, options.laps);
    track.classes[0].driver = result->tuning;
    return track;
}

/// Lines here run down the middle, so this leaves them the usual margin.
BakedTrack narrowed(BakedTrack track) {
    for (BakedRoadPoint& point : track.road) point.left = point.right = point.left / 8;
    return track;
}

SimulatorCommand command(std::vector<std::string> words) {
    return {.words = std::move(words), .source = ovenbird::test::source_folder() / "a.track.json"};
}

TEST(DriverTuning, LapsNearTheLinesTimeWithoutLeavingTheRoad) {
    const BakedClass wings{.grip = {{0, 12, 12, 12}, {70, 30, 30, 14}}};
    const BakedClass rear_drive{.car = {.drive = Drive::rear}, .grip = {{0, 12, 12, 7}}};
    int number = 0;
    for (const BakedTrack& baked : {circuit(), circuit(0.1F), circuit(1, wings), circuit(1, rear_drive)}) {
        SCOPED_TRACE(number++);
        const Opened track(tuned(narrowed(baked), {.laps = 250}));
        Solo car(track.car_class, flying_start(track.car_class));
        car.step = frame_seconds(track.car_class.car());
        const double lap = car.time_to_cover(10 * track.asset.road().length()) / 10;
        EXPECT_GT(car.least_clearance, 0);
        EXPECT_NEAR(lap / track.car_class.lap_time(), 1.025, 0.03);
        EXPECT_NEAR(lap / track.car_class.driven_lap_time(), 1, 0.002);
        EXPECT_LT(lap, 0.96 * track.car_class.untuned_lap_time());
    }
}

TEST(DriverTuning, SurvivesErrorsThatItWasNotTunedOn) {
    const BakedTrack baked = tuned(narrowed(circuit()), {.laps = 250});
    const Opened track(baked);
    Diagnostics diagnostics;
    for (std::uint64_t seed = 100; seed < 120; ++seed) {
        const auto rig = reference_rig(track.car_class.car());
        EXPECT_TRUE(drive_trial(track.car_class, baked.classes[0].driver.efforts, seed, *rig, diagnostics)
                        ->stayed_on_road);
    }
}

TEST(DriverTuning, GivesTheSameBytesOnAnyNumberOfThreads) {
    const auto bytes = [](int threads, std::uint64_t seed) {
        return tbb::task_arena(threads).execute(
            [&] { return write_track(tuned(circuit(), {.laps = 61, .seed = seed})); });
    };
    EXPECT_TRUE(bytes(1, 1) == bytes(2, 1));
    EXPECT_FALSE(bytes(1, 1) == bytes(1, 2));
}

TEST(DriverTuning, HonoursTinyBudgetsAndCancelling) {
    for (const std::uint32_t laps : {0, 1, 2, 3, 11, 19}) Opened(tuned(ring(), {.laps = laps}));
    Progress progress([](std::string_view, double done) { return done < 0.1; });
    Diagnostics diagnostics;
    EXPECT_FALSE(tune_driver(ring(), 0, {}, progress, diagnostics));
    EXPECT_EQ(printed(diagnostics), "");
}

TEST(DriverTuning, LearnsAStudiosOwnCar) {
    BakedTrack baked = circuit();
    for (BakedRoadPoint& point : baked.road) point.left = point.right = 1.5F;
    const auto lap_in_van = [](const BakedTrack& track) {
        const Opened opened(track);
        Progress progress;
        Diagnostics diagnostics;
        const auto van = simulator_rig(command({OVENBIRD_VAN}), opened.asset, progress, diagnostics);
        return drive_trial(opened.car_class, track.classes[0].driver.efforts, std::nullopt, *van, diagnostics)
            .value();
    };
    EXPECT_FALSE(lap_in_van(tuned(baked, {.laps = 100})).stayed_on_road);
    const TrialLap lap = lap_in_van(tuned(baked, {.laps = 30, .simulator = command({OVENBIRD_VAN})}));
    EXPECT_TRUE(lap.stayed_on_road);
    // A point mass with the van's grip and power.
    const BakedClass van{.car = {.mass = 1700, .power = 170'000, .drag = 1.1F}, .grip = {{0, 9, 8.5F, 4.5F}}};
    EXPECT_LT(lap.time, 1.2 * circuit(1, van).classes[0].racing.lap_time);
}

TEST(DriverTuning, SaysWhatASimulatorDidWrong) {
    const std::string greeting = R"(read line; echo '{"type": "hello", "protocol": 1}'; read line; )";
    for (const auto& [reply, cause] :
         {std::pair{R"(echo '{"type": "state", "x": 1}'; read line)", "\"y\" is missing"},
          {R"(echo '{"type": "error", "message": "no such car"}')", "no such car"}}) {
        Progress progress;
        Diagnostics diagnostics;
        EXPECT_FALSE(tune_driver(ring(), 0, {.simulator = command({"sh", "-c", greeting + reply})}, progress,
                                 diagnostics));
        EXPECT_THAT(printed(diagnostics), testing::HasSubstr(cause));
    }
}

}  // namespace
}  // namespace ovenbird::race::test
