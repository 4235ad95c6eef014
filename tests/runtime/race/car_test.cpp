// The reference car against closed forms.
#include <ovenbird/race_driver.h>

#include "tests/support/support.h"

namespace ovenbird::race {
namespace {

constexpr float kFrame = 1.0F / 60;

void hold(ReferenceCar& car, const Controls& controls, float seconds, const Surface& surface = {}) {
    for (long frame = std::lround(seconds / kFrame); frame > 0; --frame) car.step(controls, surface, kFrame);
}

/// The most sideways acceleration while the lock is slowly wound on at a steady speed.
float skid_pad(const Car& figures, float speed, const Surface& surface = {}) {
    ReferenceCar car(figures, {.velocity = {speed, 0, 0}});
    float most = 0;
    for (float steer = 0; steer < 0.4F; steer += 0.0002F) {
        const Vec3 before = car.state.velocity;
        car.step({.steer = steer}, surface, kFrame);
        most = std::max(most, cross(before, car.state.velocity).y / speed / kFrame);
        car.state.velocity = car.state.velocity * (speed / plan_length(car.state.velocity));
    }
    return most;
}

TEST(ReferenceCar, ReachesTheSpeedWherePowerMeetsDrag) {
    for (const Drive drive : {Drive::all, Drive::front, Drive::rear}) {
        ReferenceCar car({.drive = drive});
        hold(car, {.throttle = 1}, 1);
        EXPECT_NEAR(car.state.velocity.x, 12, 0.05);
        hold(car, {.throttle = 1}, 120);
        EXPECT_NEAR(car.state.velocity.x, std::cbrt(230e3 / 0.75), 0.05);
    }
}

TEST(ReferenceCar, StopsInTheDistanceThatGripAndDragGiveAndStaysStopped) {
    ReferenceCar car({}, {.velocity = {50, 0, 0}});
    hold(car, {.brake = 1}, 10);
    const double drag = 0.75 / 1200;
    EXPECT_NEAR(car.state.position.x, std::log(1 + drag * 50 * 50 / 12) / (2 * drag), 0.2);
    EXPECT_NEAR(length(car.state.velocity), 0, 1e-4);
}

TEST(ReferenceCar, CornersAtItsGripWithDownforceAndOnIce) {
    EXPECT_NEAR(skid_pad({}, 30), 11.85, 0.15);
    EXPECT_NEAR(skid_pad({}, 20, {.grip = 0.25F}), 2.95, 0.05);
    const std::array<Grip, 2> wings{{{0, 12, 12, 12}, {80, 36, 36, 12}}};
    EXPECT_NEAR(skid_pad({.grip = wings}, 40), 23.6, 0.4);
}

TEST(ReferenceCar, NeverLeavesItsFrictionCircle) {
    Random random(3);
    ReferenceCar car({.drag = 0}, {.velocity = {40, 0, 0}});
    for (int change = 0; change < 300; ++change) {
        const Controls controls{random.uniform(-0.4F, 0.4F), random.uniform(),
                                random.below(3) == 0 ? random.uniform() : 0};
        for (int frame = 0; frame < 30; ++frame) {
            const Vec3 before = car.state.velocity;
            car.step(controls, {}, kFrame);
            ASSERT_LE(length(car.state.velocity - before) / kFrame, 12.01);
        }
    }
}

TEST(ReferenceCar, TurnsByItsWheelbaseAtAWalkAndRollsDownASlope) {
    ReferenceCar car({}, {.velocity = {2, 0, 0}});
    hold(car, {.steer = 0.25F}, 1);
    EXPECT_NEAR(car.state.yaw_rate / length(car.state.velocity), std::tan(0.15) / 2.6, 0.001);
    ReferenceCar parked({.drag = 0});
    hold(parked, {}, 2, {.normal = {std::sin(0.1F), std::cos(0.1F), 0}});
    EXPECT_NEAR(parked.state.velocity.x, 2 * 9.81 * std::sin(0.1), 0.02);
}

TEST(ReferenceCar, BrakingMovesLoadForwardAndTightensATurn) {
    const auto yaw_under_braking = [](float mass_height) {
        ReferenceCar car({.mass_height = mass_height}, {.velocity = {40, 0, 0}});
        hold(car, {.steer = 0.015F, .brake = 0.5F}, 1);
        return car.state.yaw_rate;
    };
    EXPECT_GT(yaw_under_braking(0.4F), 1.3F * yaw_under_braking(0));
}

}  // namespace
}  // namespace ovenbird::race
