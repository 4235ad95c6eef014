#include <ovenbird/vehicle.h>

#include <numbers>

#include "tests/runtime/crowd/playground.h"

namespace ovenbird::test {
namespace {

using crowd::plan_turns;
using crowd::Pose;

constexpr double kPi = std::numbers::pi;

/// On a map, with degrees anticlockwise from +x.
Pose on_map(float x, float y, float degrees) {
    return {{x, 0, -y}, degrees - 90};
}

/// The shortest way to the origin, heading along +x, with a radius of 1. It knows nothing of tangents: it
/// turns through every angle to each side, and looks for those after which a line leads into a last arc.
double brute_force(double x, double y, double degrees) {
    constexpr int kSteps = 3000;
    const double start = degrees * kPi / 180;
    double best = HUGE_VAL;
    for (const double first : {1, -1}) {
        for (const double last : {1, -1}) {
            // How far the line misses to its left, and the whole length.
            const auto attempt = [&](double turn) {
                const double heading = start + first * turn;
                const double rest = std::fmod(-last * heading + 8 * kPi, 2 * kPi);
                const double dx =
                    last * std::sin(heading) - (x + first * (std::sin(heading) - std::sin(start)));
                const double dy =
                    last * (1 - std::cos(heading)) - (y - first * (std::cos(heading) - std::cos(start)));
                const double line = dx * std::cos(heading) + dy * std::sin(heading);
                return std::pair(dy * std::cos(heading) - dx * std::sin(heading),
                                 line < 0 ? HUGE_VAL : turn + line + rest);
            };
            for (int step = 0; step < kSteps; ++step) {
                double low = 2 * kPi * step / kSteps;
                double high = low + 2 * kPi / kSteps;
                if (attempt(low).first * attempt(high).first > 0) continue;
                for (int halving = 0; halving < 30; ++halving) {
                    const double middle = (low + high) / 2;
                    (attempt(low).first * attempt(middle).first <= 0 ? high : low) = middle;
                }
                best = std::min(best, attempt(low).second);
            }
        }
    }
    return best;
}

TEST(Vehicle, GivesThePublishedLengths) {
    for (const auto [x, y, degrees, length] :
         {std::array{-10.0F, 5.0F, 0.0F, 11.2154F}, {0, 10, 180, 11.1416F}, {10, 4, 90, 14.1992F}}) {
        EXPECT_NEAR(plan_turns(on_map(x, y, degrees), on_map(0, 0, 0), 1)->length(), length, 1e-4);
        EXPECT_NEAR(brute_force(x, y, degrees), length, 1e-4);
    }
}

TEST(Vehicle, MatchesABruteForceSearchAndEndsOnItsTarget) {
    Random random(5);
    for (int count = 0; count < 200; ++count) {
        const float reach = count % 2 == 0 ? 3 : 12;
        const float x = random.uniform(-reach, reach);
        const float y = random.uniform(-reach, reach);
        const float degrees = random.uniform(0, 360);
        const float radius = random.uniform(0.5F, 9);
        const crowd::TurnPath path =
            *plan_turns(on_map(x * radius, y * radius, degrees), on_map(0, 0, 0), radius);
        EXPECT_NEAR(path.length() / radius, brute_force(x, y, degrees), 1e-3)
            << x << " " << y << " " << degrees;
        EXPECT_THAT(path.at(path.length()).position, IsWithin(2e-3F, Vec3()));
        EXPECT_NEAR(path.at(path.length()).facing, -90, 0.01);
    }
}

TEST(Vehicle, NeedsNoCircleToGoStraightOrStay) {
    for (float facing = -360; facing <= 360; facing += 15) {
        const float angle = facing * std::numbers::pi_v<float> / 180;
        const Pose from{{3, 0, 4}, facing};
        EXPECT_NEAR(plan_turns(from, from, 2)->length(), 0, 1e-4);
        EXPECT_NEAR(
            plan_turns(from, {from.position - Vec3{std::sin(angle), 0, std::cos(angle)} * 7, facing}, 2)
                ->length(),
            7, 1e-3);
    }
    EXPECT_FALSE(plan_turns({}, {{1, 0, 0}}, 0));
    EXPECT_FALSE(plan_turns({}, {{std::nanf(""), 0, 0}}, 1));
}

TEST(Vehicle, TakesALongerWayWhenTheShortestLeavesTheMesh) {
    std::vector<std::string> rows = open_floor(30, 30);
    const Pose from{{10, 0, 15}, -90};
    const Pose to{{6, 0, 14}, 90};
    const crowd::TurnPath shortest = *plan_turns(from, to, 3);
    const Vec3 middle = shortest.at(7).position;
    rows[static_cast<std::size_t>(middle.z)][static_cast<std::size_t>(middle.x)] = '#';
    const World world(to_input(draw_plan(rows)));
    const auto fitted = plan_turns(world.mesh, from, to, 3);
    ASSERT_TRUE(fitted);
    EXPECT_GT(fitted->length(), shortest.length());
    for (float along = 0; along < fitted->length(); along += 0.1F)
        EXPECT_TRUE(world.mesh.ground_height(fitted->at(along).position));
    EXPECT_FALSE(plan_turns(world.mesh, from, to, 20));
}

TEST(Vehicle, DrivesRoundWallsWithinItsTurningRadius) {
    std::vector<std::string> rows = open_floor(60, 40);
    for (std::size_t z = 0; z < 26; ++z) rows[z][20] = rows[z + 14][40] = '#';
    Playground ground(rows);
    const crowd::AgentId bystander = *ground.crowd.add({52, 0, 31});
    const crowd::AgentId id =
        *ground.crowd.add({8, 0, 10}, {.max_speed = 6, .max_acceleration = 4, .turning_radius = 3});
    ground.crowd.drive_to(id, {52, 0, 31}, 0);
    crowd::AgentInfo last = ground.crowd.agent(id);
    ground.run(60, [&] {
        const crowd::AgentInfo now = ground.crowd.agent(id);
        const Vec3 moved = now.location.position - last.location.position;
        EXPECT_LE(length(now.forward - last.forward), length(moved) / 3 + 2e-3F);
        EXPECT_GE(dot(moved, now.forward), 0.99F * length(moved) - 1e-4F);
        EXPECT_LE(length(now.velocity - last.velocity) * 30, 4 * 1.2F);
        last = now;
        return now.state == crowd::State::arrived || HasFailure();
    });
    EXPECT_EQ(ground.report(id), "arrived at_target");
    EXPECT_THAT(ground.at(id), IsWithin(0.02F, Vec3(52, 0, 31)));
    EXPECT_THAT(last.forward, IsWithin(0.01F, Vec3(0, 0, -1)));
    EXPECT_GT(length(ground.at(bystander) - ground.at(id)), 1.1F);
}

TEST(Vehicle, SaysWhenItHasNoRoomToTurn) {
    Playground ground(open_floor(30, 4));
    const crowd::AgentId id = *ground.crowd.add({10, 0, 2}, {.turning_radius = 3});
    ground.crowd.teleport(id, ground.at(id), {1, 0, 0});
    ground.crowd.drive_to(id, {20, 0, 2}, 90);
    ground.run(1);
    EXPECT_EQ(ground.report(id), "blocked no_room");
    ground.crowd.drive_to(id, {20, 0, 2}, -90);
    ground.run(6);
    EXPECT_EQ(ground.report(id), "arrived at_target");
}

}  // namespace
}  // namespace ovenbird::test
