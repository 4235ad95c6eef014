#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

constexpr float kFrame = 1.0F / 60;

Owned<ob_race> stored_track(ob_engine engine) {
    return opened(ob_race_open, ob_race_close, stored("race/fixtures/v1.obrace"), engine);
}

TEST(CRace, ReadsTheStoredTrackInAnEnginesAxes) {
    const Owned<ob_race> race = stored_track(OB_ENGINE_UNREAL);
    EXPECT_EQ(ob_race_find(race.get(), OB_RACE_CARS, "winged"), 0);
    ob_race_line_info road{};
    ASSERT_EQ(ob_race_line(race.get(), 0, OB_RACE_CENTRE, &road), OB_OK);
    EXPECT_TRUE(road.closed);
    // Half a lap on, the source has (0, 28) at a height of 1, heading west.
    ob_race_point point{};
    ASSERT_EQ(ob_race_sample(race.get(), 0, OB_RACE_CENTRE, road.length / 2, &point), OB_OK);
    EXPECT_THAT(point.position, IsAt(2800, 0, point.position.z));
    EXPECT_NEAR(point.position.z, 100, 10) << "heights are smoothed";
    EXPECT_THAT(point.direction, IsAt(0, -1, 0));
    EXPECT_NEAR(point.room_left, 400, 1);
    Canvas canvas;
    EXPECT_EQ(ob_race_draw(race.get(), 0, &canvas.draw), OB_OK);
    EXPECT_GT(canvas.shapes.size(), 100);
}

TEST(CRace, RacesAlikeInEveryEngineAndKeepsLapsOverAReload) {
    std::vector<double> metres;
    for (const ob_engine engine : {OB_ENGINE_GODOT, OB_ENGINE_UNITY, OB_ENGINE_UNREAL}) {
        const Owned<ob_race> race = stored_track(engine);
        const auto traffic = created(ob_race_traffic_create, ob_race_traffic_destroy, race.get(), 2U);
        const auto tracker = created(ob_race_tracker_create, ob_race_tracker_destroy, race.get(), 0.0);
        std::array<ob_race_state, 2> states{};
        std::vector<Owned<ob_race_driver>> drivers;
        for (std::uint32_t car = 0; car < 2; ++car) {
            ASSERT_EQ(ob_race_grid_start(race.get(), 0, car, 2, &states[car]), OB_OK);
            drivers.push_back(created(ob_race_driver_create, ob_race_driver_destroy, race.get(), 0U,
                                      &states[car], 1.0F, nullptr));
        }
        ASSERT_EQ(ob_race_driver_request_pit(drivers[1].get(), 2, 0.5F), OB_OK);
        ob_race_progress followed{};
        bool stopped = false;
        for (int frame = 0; frame < 1800; ++frame) {
            std::array<ob_race_rival, 2> rivals{};
            for (std::uint32_t car = 0; car < 2; ++car)
                ob_race_driver_rival(drivers[car].get(), &states[car], &rivals[car]);
            ASSERT_EQ(ob_race_traffic_update(traffic.get(), rivals.data(), 2), OB_OK);
            ob_race_controls controls{};
            ob_race_driver_update(drivers[0].get(), &states[0], kFrame, traffic.get(), 0, &controls);
            ob_race_tracker_update(tracker.get(), &states[0], false, &followed);
            ASSERT_GT(followed.clearance, 0);
            ob_race_driver_step_car(drivers[0].get(), &controls, kFrame, &states[0]);
            ob_race_driver_glide(drivers[1].get(), kFrame, traffic.get(), 1, &states[1]);
            stopped = stopped || ob_race_driver_activity(drivers[1].get()) == OB_RACE_STOPPED;
        }
        EXPECT_TRUE(stopped);
        ASSERT_EQ(ob_race_driver_reload(drivers[0].get(), stored_track(engine).get(), &states[0]), OB_OK);
        ob_race_progress progress{};
        ob_race_driver_progress(drivers[0].get(), &progress);
        EXPECT_GE(progress.laps, 2);
        EXPECT_EQ(progress.laps, followed.laps);
        metres.push_back(progress.travelled / options_for(engine).axes.units_per_metre);
    }
    EXPECT_THAT(metres, testing::Each(testing::DoubleNear(metres[0], 1)));
}

}  // namespace
}  // namespace ovenbird::test
