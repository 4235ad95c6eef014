// Lookup by distance, progress and laps. The tests named for a project are faults that its users reported.
#include <numbers>

#include "tests/runtime/race/tracks.h"
#include "tests/support/support.h"

namespace ovenbird::race::test {
namespace {

constexpr double kPi = std::numbers::pi;

Vec3 beside(const Line& line, double distance, float offset) {
    const Sample at = line.sample(distance);
    return at.position + Vec3{-std::sin(at.heading), 0, -std::cos(at.heading)} * offset;
}

TEST(RaceLookup, FollowsACircleBetweenItsPoints) {
    const Opened track(ring());
    const Line& line = track.car_class.line(Route::left);
    EXPECT_NEAR(line.length(), 2 * kPi * 47.5, 0.01);
    for (double distance = 0.37; distance < 600; distance += 7.3) {
        const double angle = 2 * kPi * distance / line.length();
        const Sample at = line.sample(distance);
        EXPECT_NEAR(at.position.x, 47.5 * std::sin(angle), 2e-4);
        EXPECT_NEAR(-at.position.z, 50 - 47.5 * std::cos(angle), 2e-4);
        EXPECT_NEAR(std::remainder(at.heading - angle, 2 * kPi), 0, 1e-4);
        EXPECT_NEAR(at.curvature, 1 / 47.5, 1e-5);
        EXPECT_NEAR(at.room_left, 2.5, 1e-3);
        EXPECT_NEAR(at.room_right, 7.5, 1e-3);
        EXPECT_NEAR(line.distance_abreast(at.road_distance), at.distance, 0.01);
    }
}

TEST(RaceLookup, TopSpeed137IsContinuousAtTheLineAfter500Laps) {
    const Opened track(ring());
    const Line& line = track.car_class.line();
    const Sample before = line.sample(500.0 * line.length() - 0.001);
    const Sample after = line.sample(500.0 * line.length() + 0.001);
    EXPECT_NEAR(length(after.position - before.position), 0.002, 1e-4);
    EXPECT_NEAR(after.speed, before.speed, 1e-3);
}

TEST(RaceLookup, KeepsItsPrecisionFarFromTheMapsOrigin) {
    BakedTrack far = ring();
    for (BakedRoadPoint& point : far.road) point.y += 5'400'000;
    const Opened track(track_on(far.road));
    EXPECT_EQ(track.asset.origin()[1], 5'400'000);
    EXPECT_NEAR(track.car_class.line().map_point(7)[1], far.road[7].y, 1e-8);
    EXPECT_NEAR(track.car_class.line().point(7).position.z, 5'400'000 - far.road[7].y, 1e-5);
}

TEST(RaceProgress, AgOpenGps391IsContinuousAtACrossover) {
    const Opened track(figure_of_eight());
    const Line& road = track.asset.road();
    Tracker tracker(track.car_class);
    for (double distance = 0; distance < 3.1 * road.length(); distance += 0.7) {
        tracker.update(beside(road, distance, 3));
        ASSERT_NEAR(tracker.travelled(), distance, 0.02);
        ASSERT_NEAR(tracker.offset(), 3, 0.01);
    }
    EXPECT_EQ(tracker.laps(), 3);
}

TEST(RaceProgress, SuperTuxKart1423StaysPutFarOffTheRoad) {
    const Opened track(figure_of_eight());
    const Line& road = track.asset.road();
    // At the crossover, 20 m to the side is on the other road.
    const double crossover = road.length() / 2;
    for (const float side : {-20.0F, 20.0F}) {
        Tracker tracker(track.car_class, crossover);
        for (int frame = 0; frame < 100; ++frame) tracker.update(beside(road, crossover, side));
        EXPECT_NEAR(tracker.travelled(), crossover, 1);
        EXPECT_FALSE(tracker.on_road());
    }
}

TEST(RaceProgress, Sagemaker676KeepsToItsOwnStraight) {
    const Opened track(track_on(road_of({{200}, {15 * kPi, 15}, {200}, {15 * kPi, 15}}, 5)));
    Tracker tracker(track.car_class, 100);
    for (float y = 0; y < 26; y += 0.5F) tracker.update({100, 0, -y});
    EXPECT_NEAR(tracker.travelled(), 100, 0.01);
    tracker.relocate({100, 0, -29}, static_cast<float>(kPi));
    EXPECT_NEAR(tracker.distance(), 300 + 15 * kPi, 0.1);
}

TEST(RaceProgress, Pixelwheels21CountsNoLapForCrossingTwice) {
    const Opened track(ring());
    const Line& road = track.asset.road();
    Tracker tracker(track.car_class, -8);
    double at = -8;
    const auto drive_to = [&](double end) {
        for (; std::abs(end - at) > 0.5; at += end > at ? 0.5 : -0.5)
            tracker.update(road.sample(at).position);
        return tracker.laps();
    };
    for (const unsigned lap : {0U, 1U}) {
        for (const double past : {3.0, -5.0, 3.0}) EXPECT_EQ(drive_to(lap * road.length() + past), lap);
    }
    EXPECT_EQ(drive_to(-400), 1);
    EXPECT_EQ(drive_to(road.length() + 3), 1);
    EXPECT_EQ(Tracker(track.car_class, 7.5 * road.length()).laps(), 7);
}

TEST(RaceProgress, GoesRoundACornerWhoseInnerEdgeFolds) {
    const Stretch corner{3 * kPi / 2, 3};
    BakedTrack square = ring();
    square.road = road_of({{94}, corner, {94}, corner, {94}, corner, {94}, corner}, 6, 0.5);
    const Opened track(square);
    // Five metres inside, where the nearest point of the first side stops moving.
    Tracker tracker(track.car_class, 50);
    for (float x = 50; x < 92; x += 0.5F) tracker.update({x, 0, -5});
    for (float y = 5; y <= 50; y += 0.5F) {
        tracker.update({92, 0, -y});
        ASSERT_TRUE(tracker.on_road()) << y;
    }
    EXPECT_NEAR(tracker.travelled(), 94 + corner.length + 47, 0.1);
}

TEST(RaceProgress, GivesTheHeightAndTiltOfABankedRoad) {
    BakedTrack banked = ring();
    for (BakedRoadPoint& point : banked.road) point.bank = 0.2F;
    const Opened track(banked);
    Tracker tracker(track.car_class);
    tracker.update({0, 0, 4});
    EXPECT_NEAR(tracker.surface().height, 4 * std::tan(0.2), 1e-4);
    EXPECT_NEAR(tracker.surface().normal.z, -std::sin(0.2), 1e-4);
    tracker.update({NAN, 0, 0});
    EXPECT_NEAR(tracker.offset(), -4, 1e-3);
}

TEST(RaceAsset, RefusesNumbersThatNoCallCouldUse) {
    const std::vector<std::function<void(BakedTrack&)>> faults{
        [](BakedTrack& track) { track.road[9].left = NAN; },
        [](BakedTrack& track) { track.road[9].grip = 0; },
        [](BakedTrack& track) { track.classes[0].racing.points[9].speed = -1; },
        [](BakedTrack& track) { track.classes[0].car.wheelbase = 0; },
        [](BakedTrack& track) { track.classes[0].grip = {{.speed = 5}, {.speed = 5}}; },
        [](BakedTrack& track) { track.classes[0].driver.gains = {.yaw = INFINITY}; }};
    for (const auto& fault : faults) {
        BakedTrack track = ring();
        fault(track);
        EXPECT_EQ(Asset::open(write_track(track)).status(), Status::malformed);
    }
}

TEST(RaceAsset, HoldsSeveralClasses) {
    BakedTrack both = ring();
    both.classes.push_back(track_on(both.road, true, {.id = "slow", .grip = {{0, 3, 3, 3}}}).classes[0]);
    const Opened track(both);
    EXPECT_NEAR(track.asset.find_class("slow")->lap_time(), 2 * track.car_class.lap_time(), 0.01);
    EXPECT_FALSE(track.asset.find_class("fast"));
}

TEST(RaceTraffic, FindsTheNeighboursRoundTheLap) {
    Result<Traffic> traffic = Traffic::create(50);
    std::vector<Rival> cars(50);
    Traffic::Nearby room;
    for (const unsigned stride : {7U, 13U}) {
        for (unsigned car = 0; car < 50; ++car)
            cars[car].road_distance = static_cast<float>(car * stride % 50);
        traffic->update(cars);
        for (unsigned car = 0; car < 50; ++car) {
            std::vector<int> gaps;
            for (const Rival& rival : traffic->nearby(car, room))
                gaps.push_back(
                    static_cast<int>(std::remainder(rival.road_distance - cars[car].road_distance, 50)));
            ASSERT_THAT(gaps, testing::ElementsAre(1, 2, 3, 4, -1, -2));
        }
    }
    traffic->update(std::span(cars).first(2));
    EXPECT_EQ(traffic->nearby(0, room).size(), 1);
}

}  // namespace
}  // namespace ovenbird::race::test
