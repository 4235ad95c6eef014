// The driver in closed loop, with the cautious targets that an untuned track has.
#include <numbers>
#include <set>

#include "bakers/race/driver/simulation.h"
#include "tests/runtime/race/tracks.h"
#include "tests/support/support.h"

namespace ovenbird::race::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

Solo flying(const Opened& track, const DriverOptions& options = {}, double distance = 0) {
    return {track.car_class, flying_start(track.car_class, distance), options};
}

RaceSimulation raced(const Asset& asset, const RacePlan& plan) {
    RaceSimulation race(asset, plan);
    while (!race.over()) race.step();
    return race;
}

TEST(RaceDriver, KeepsToTheLineAtAnyFrameRateAndScale) {
    for (const auto& [scale, rate] : {std::pair{1.0F, 30}, {1.0F, 60}, {1.0F, 240}, {0.1F, 60}}) {
        const Opened track(circuit(scale));
        Solo car = flying(track);
        car.step = 1.0F / static_cast<float>(rate);
        const double time = car.time_to_cover(2 * track.asset.road().length());
        EXPECT_GT(car.least_clearance, 5.2F * scale) << scale << " at " << rate;
        EXPECT_NEAR(time / 2 / track.car_class.lap_time(), 1.1, 0.04) << scale << " at " << rate;
    }
}

TEST(RaceDriver, CatchesASlide) {
    const Opened track(ring(50, 8));
    Solo car = flying(track);
    car.body.state.heading += 0.3F;
    car.body.state.yaw_rate += 0.8F;
    const Controls first = Driver(car.driver).update(car.body.state, car.step);
    EXPECT_LT(first.steer, -0.2F) << "opposite lock";
    // Hands off, the same car spins.
    ReferenceCar abandoned = car.body;
    abandoned.step({.steer = 0.12F}, {}, 1);
    const auto slip = [](const CarState& state) {
        return std::abs(
            std::remainder(std::atan2(-state.velocity.z, state.velocity.x) - state.heading, 2 * kPi));
    };
    EXPECT_GT(slip(abandoned.state), 0.7F);
    car.run(8, [&] { ASSERT_LT(slip(car.body.state), 0.6F); });
    EXPECT_GT(car.least_clearance, 0);
    EXPECT_NEAR(car.driver.tracker().offset(), 0, 0.5);
}

TEST(RaceDriver, RejoinsFromAnyPlaceHeadingAndSpeed) {
    const Opened track(circuit());
    Random random(5);
    for (int trial = 0; trial < 60; ++trial) {
        CarState start = flying_start(track.car_class, random.uniform(0, 600));
        start.position = start.position + Vec3{random.uniform(-15, 15), 0, random.uniform(-15, 15)};
        start.velocity = Vec3{random.uniform(-20, 20), 0, random.uniform(-20, 20)} * (trial % 3 == 0 ? 0 : 1);
        start.heading = random.uniform(-kPi, kPi);
        Solo car(track.car_class, start);
        ASSERT_LT(car.time_to_cover(400), 45) << trial;
        car.least_clearance = 100;
        car.run(5);
        ASSERT_GT(car.least_clearance, 4.5F) << trial;
    }
}

TEST(RaceDriver, BacksAwayFromAWall) {
    const Opened track(circuit());
    Solo car(track.car_class, {.position = {60, 0, -7}, .heading = kPi / 2});
    std::set<Activity> seen;
    car.run(12, [&] {
        seen.insert(car.driver.activity());
        CarState& state = car.body.state;
        if (state.position.z < -7 && state.position.x < 150)
            state = {{state.position.x, 0, -7}, {}, state.heading};
    });
    EXPECT_TRUE(seen.contains(Activity::reversing));
    EXPECT_GT(car.driver.tracker().travelled(), 110);
}

TEST(RaceDriver, GoesRoundAStoppedCarAnywhere) {
    const Opened track(circuit());
    for (float distance = 120; distance < 620; distance += 23) {
        for (const Route route : {Route::racing, Route::left}) {
            const Line& line = track.car_class.line(route);
            const Sample at = line.sample(line.distance_abreast(distance));
            Solo car = flying(track, {}, distance - 120);
            car.rivals = {{.position = at.position, .road_distance = at.road_distance}};
            float nearest = 100;
            car.run(20, [&] { nearest = std::min(nearest, length(car.body.state.position - at.position)); });
            EXPECT_GT(nearest, 1.5F) << distance;
            EXPECT_GT(car.least_clearance, 0) << distance;
            EXPECT_GT(
                std::remainder(car.driver.tracker().distance() - distance - 300, track.asset.road().length()),
                -250)
                << distance;
        }
    }
}

TEST(RaceDriver, WaitsWhereThereIsNoWayPast) {
    const Opened track(track_on(road_of({{400}}, 1.5F), false));
    Solo car = flying(track);
    car.rivals = {{.position = {200, 0, 0}, .road_distance = 200}};
    car.run(40, [&] { ASSERT_LT(car.body.state.position.x, 196); });
    EXPECT_GT(car.body.state.position.x, 170);
    car.rivals.clear();
    EXPECT_LT(car.time_to_cover(100), 10);
}

TEST(RaceDriver, LessSkillIsSlowerAndMakesEveryKindOfMistake) {
    const Opened track(circuit());
    double before = 0;
    for (const float skill : {1.0F, 0.8F, 0.6F, 0.4F, 0.2F, 0.0F}) {
        Solo car = flying(track, {.skill = skill, .seed = 4});
        const double time = car.time_to_cover(4 * track.asset.road().length());
        EXPECT_GT(time, 1.015 * before) << skill;
        before = time;
        if (skill > 0 && skill < 1) continue;
        std::set<Mistake> made;
        car.run(600, [&] { made.insert(car.driver.mistake()); });
        EXPECT_EQ(made.size(), skill == 1 ? 1 : 5);
    }
}

TEST(RaceDriver, CatchUpIsBoundedAndNeverBeatsFullSkill) {
    const Opened track(ring());
    const auto speed = [&](float skill, float gap) {
        Solo car = flying(track, {.skill = skill, .mistakes = false, .catch_up = 0.05F});
        car.driver.set_gap(gap);
        car.run(15);
        return car.speed();
    };
    EXPECT_NEAR(speed(0.5F, 1e6F) / speed(0.5F, 0), 1.05, 0.004);
    EXPECT_NEAR(speed(0.5F, -1e6F) / speed(0.5F, 0), 0.95, 0.004);
    EXPECT_EQ(speed(1, 1e6F), speed(1, 0));
}

TEST(RaceDriver, SwitchesToSlotModeAndBackWithNoJump) {
    const Opened track(circuit());
    Solo car(track.car_class, grid_start(track.car_class, 1, 4));
    CarState before = car.body.state;
    const auto expect_smooth = [&] {
        const CarState& now = car.body.state;
        ASSERT_LT(length(now.position - before.position - (now.velocity + before.velocity) * (car.step / 2)),
                  0.01F);
        ASSERT_LT(length(now.velocity - before.velocity), 20 * car.step);
        ASSERT_LT(std::abs(std::remainder(now.heading - before.heading, 2 * kPi)), 2 * car.step);
        before = now;
    };
    Random random(2);
    for (int spell = 0; spell < 40; ++spell) {
        for (std::uint32_t frame = random.below(150); frame > 0; --frame) {
            car.body.state = car.driver.glide(car.body.state, car.step);
            ASSERT_NO_FATAL_FAILURE(expect_smooth());
        }
        ASSERT_NO_FATAL_FAILURE(car.run(random.uniform(0, 2), expect_smooth));
    }
    EXPECT_GE(car.driver.tracker().laps(), 2);
}

TEST(RaceDriver, SlotModeKeepsThePhysicalCarsPaceInLongSteps) {
    const Opened track(circuit());
    Solo physical = flying(track, {.skill = 0.5F, .mistakes = false});
    Solo slot = physical;
    physical.run(120);
    for (int second = 0; second < 120; ++second) slot.body.state = slot.driver.glide(slot.body.state, 1);
    EXPECT_NEAR(slot.driver.tracker().travelled() / physical.driver.tracker().travelled(), 1, 0.015);
}

TEST(RaceDriver, StopsInThePitsWithinTheLimitAndCountsTheLap) {
    BakedTrack baked = circuit();
    baked.pit_lane = circuit_pit_lane();
    baked.pit_speed_limit = 12;
    const Opened track(baked);
    Solo car = flying(track, {}, 300);
    ASSERT_TRUE(car.driver.request_pit(4));
    float stopped = 0;
    car.run(48, [&] {
        const Tracker& tracker = car.driver.tracker();
        if (tracker.in_pit_lane()) {
            ASSERT_LT(car.speed(), 12.5F);
        }
        if (car.driver.activity() != Activity::stopped) return;
        stopped += car.step;
        ASSERT_NEAR(car.body.state.position.x, 95, 1.5);
    });
    EXPECT_NEAR(stopped, 4, 0.1);
    EXPECT_GT(car.least_clearance, 1);
    EXPECT_GT(car.driver.tracker().travelled(), track.asset.road().length() + 250);
    EXPECT_FALSE(flying(Opened(ring())).driver.request_pit());

    const RaceSimulation race = raced(track.asset, {.cars = 6, .laps = 3, .pit_lap = 2});
    for (const Racer& racer : race.racers()) EXPECT_TRUE(racer.finish_time);
    EXPECT_EQ(race.counts().off_track, 0);
}

TEST(RaceDriver, DrivesAHillyStageFromRestAndStopsAfterIt) {
    std::vector<BakedRoadPoint> road = road_of({{150}, {80, 40}, {100}, {90, -60}, {100}}, 5);
    for (std::size_t index = 0; index < road.size(); ++index) {
        road[index].z = 4 * std::sin(static_cast<float>(index) / 40);
        road[index].grip = index > 320 && index < 430 ? 0.5F : 1;
    }
    const Opened track(track_on(road, false));
    Solo car = flying(track);
    EXPECT_EQ(car.speed(), 0);
    car.run(40, [&] {
        if (car.driver.tracker().laps() > 0) return;
        ASSERT_NEAR(car.body.state.position.y, 4 * std::sin(car.driver.tracker().distance() / 40), 0.1);
    });
    EXPECT_GT(car.least_clearance, 3.5F);
    EXPECT_EQ(car.driver.activity(), Activity::stopped);
    EXPECT_LT(car.speed(), 0.01F);
    const RaceSimulation race = raced(track.asset, {.cars = 5});
    for (const Racer& racer : race.racers()) EXPECT_EQ(racer.lap_times.size(), 1);
}

TEST(RaceDriver, UsesTheBanking) {
    BakedTrack banked = ring();
    for (BakedRoadPoint& point : banked.road) point.bank = 0.3F;
    const Opened track(track_on(banked.road));
    const double friction = 12 / 9.81;
    const double limit = std::sqrt(50 * 9.81 * (friction + std::tan(0.3)) / (1 - friction * std::tan(0.3)));
    EXPECT_NEAR(track.car_class.line().sample(0).speed, limit, 0.05);
    Solo car = flying(track);
    car.run(20);
    EXPECT_GT(car.speed(), 1.25 * std::sqrt(50 * 12));
    EXPECT_GT(car.least_clearance, 4);
}

TEST(RaceDriver, BrakesOnAStateThatIsNotFiniteAndCarriesOn) {
    const Opened track(ring());
    Solo car = flying(track);
    EXPECT_EQ(car.driver.update({.position = {NAN, 0, 0}}, car.step).brake, 1);
    car.rivals = {{.position = {1, 0, 0}, .velocity = {INFINITY, 0, 0}}};
    car.driver.update(car.body.state, NAN);
    EXPECT_LT(car.time_to_cover(300), 15);
}

TEST(RaceField, FinishesWithOvertakesAndNobodyStuck) {
    for (const float scale : {1.0F, 0.1F}) {
        const Opened track(circuit(scale));
        const RaceSimulation race = raced(track.asset, {.cars = 12, .laps = 5, .spread = 1});
        for (const Racer& racer : race.racers()) {
            EXPECT_EQ(racer.lap_times.size(), 5);
            EXPECT_LT(racer.longest_halt, 4);
        }
        EXPECT_GE(race.counts().overtakes, 10);
        EXPECT_LE(race.counts().contacts, 3);
        EXPECT_NE(race.standings().back(), 0) << "the best driver started last";
    }
}

TEST(RaceField, AFastClassLapsASlowOne) {
    BakedTrack baked = circuit();
    baked.classes.push_back(
        circuit(1,
                {.id = "truck", .car = {.power = 50'000, .width = 2.2F, .length = 6}, .grip = {{0, 5, 6, 3}}})
            .classes[0]);
    const Opened track(baked);
    const RaceSimulation race = raced(track.asset, {.cars = 4, .laps = 6, .spread = 0, .classes = {0, 1}});
    EXPECT_LT(*race.racers()[0].finish_time, 0.8 * *race.racers()[1].finish_time);
    EXPECT_EQ(race.counts().contacts, 0);
}

}  // namespace
}  // namespace ovenbird::race::test
