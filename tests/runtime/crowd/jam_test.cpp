// Many agents in each other's way.
#include "tests/runtime/crowd/playground.h"
#include "tests/runtime/crowd/stages.h"

namespace ovenbird::test {
namespace {

constexpr float kQuarterWidth = 0.3F;

crowd::Rehearsal expect_all_arrive(const Stage& stage, float seconds) {
    const World world(bake_stage(stage.scene));
    crowd::Rehearsal rehearsal = *crowd::rehearse(world.asset, world.mesh, stage.trips, {.seconds = seconds});
    EXPECT_EQ(rehearsal.arrived(), stage.trips.size());
    EXPECT_LT(rehearsal.max_overlap, kQuarterWidth);
    return rehearsal;
}

TEST(CrowdJam, TheJudgeOfOverlapKnowsFloorsApart) {
    const crowd::Overlap overlap =
        crowd::measure_overlap({{0, 0, 0}, {9, 0, 0}, {0.6F, 0, 0.8F}, {0, 3, 0}, {9, 0, 0.7F}}, 0.6F, 2);
    EXPECT_NEAR(overlap.deepest, 0.5, 1e-6);
    EXPECT_NEAR(overlap.total, 0.7, 1e-6);
}

TEST(CrowdJam, FiftyPassFiftyInACorridor) {
    for (const std::uint64_t seed : {0, 1}) {
        expect_all_arrive(corridor_stage(10, 50, seed), 60);
        expect_all_arrive(corridor_stage(5, 50, seed), 120);
    }
}

TEST(CrowdJam, AHundredLeaveThroughOneDoor) {
    for (const float width : {1.5F, 2.0F, 3.0F})
        expect_all_arrive(door_stage(width, 100, DoorGoals::spread), 120);
}

TEST(CrowdJam, TwoGroupsTakeTurnsAtADoorForOne) {
    expect_all_arrive(door_stage(1.5F, 60, DoorGoals::both_ways), 120);
}

TEST(CrowdJam, ThoseWithOneTargetGatherRoundIt) {
    const Stage stage = door_stage(3, 100, DoorGoals::one_point);
    // With the room that they leave each other they fill a disc of 7.5 m, which leans toward the door.
    for (const auto& outcome : expect_all_arrive(stage, 90).outcomes) {
        EXPECT_THAT(outcome.last.location.position, IsWithin(12.0F, stage.trips[0].to));
    }
}

TEST(CrowdJam, TheSameCallsGiveTheSamePositions) {
    const auto positions = [] {
        std::vector<Vec3> all;
        for (const auto& outcome : expect_all_arrive(ring_stage(60), 40).outcomes)
            all.push_back(outcome.last.location.position);
        return all;
    };
    EXPECT_EQ(positions(), positions());
}

TEST(CrowdJam, TwoWhoMeetHeadOnPassWithoutTouching) {
    Playground ground(open_floor(24, 6));
    const crowd::AgentId east = ground.send({2, 0, 3}, {22, 0, 3});
    const crowd::AgentId west = ground.send({22, 0, 3}, {2, 0, 3});
    ground.run(7.5F);
    EXPECT_EQ(ground.report(east), "arrived at_target");
    EXPECT_EQ(ground.report(west), "arrived at_target");
    EXPECT_LT(ground.deepest_overlap, 0.01F);
}

TEST(CrowdJam, AgentsOnOtherFloorsDoNotMeet) {
    Plan plan = draw_plan(open_floor(12, 2));
    for (const Plan::Polygon& polygon : draw_plan(open_floor(12, 2), 8, 3).polygons)
        plan.polygons.push_back(polygon);
    Playground ground(to_input(plan));
    const crowd::AgentId low = ground.send({1, 0, 1}, {11, 0, 1});
    ground.send({11, 3, 1}, {1, 3, 1});
    ground.run(4, [&] {
        EXPECT_NEAR(ground.at(low).z, 1, 1e-3);
        return false;
    });
}

TEST(CrowdJam, AHeapComesApart) {
    Playground ground(open_floor(20, 20));
    for (int count = 0; count < 40; ++count) ASSERT_TRUE(ground.crowd.add({10, 0, 10}));
    ground.run(4);
    ground.deepest_overlap = 0;
    ground.run(0.1F);
    EXPECT_LT(ground.deepest_overlap, 0.02F);
}

TEST(CrowdJam, AgentsKeepClearOfAMovingObstacle) {
    Playground ground(open_floor(40, 12));
    const std::array ids{*ground.crowd.add({15, 0, 6}), ground.send({38, 0, 6.2F}, {2, 0, 6}),
                         ground.send({20, 0, 0.5F}, {20, 0, 11})};
    Vec3 cart{2, 0, 6};
    const crowd::AgentId obstacle = *ground.crowd.add_obstacle(cart, 1.5F);
    ground.run(14, [&] {
        for (const crowd::AgentId id : ids) EXPECT_GT(length(ground.at(id) - cart), 2.0F) << id.index;
        cart.x += 5 * Playground::kStep;
        ground.crowd.move_obstacle(obstacle, cart, {5, 0, 0});
        return HasFailure();
    });
    EXPECT_EQ(ground.report(ids[1]), "arrived at_target");
    EXPECT_EQ(ground.report(ids[2]), "arrived at_target");
}

TEST(CrowdJam, GoesRoundWhatStandsOnItsPathOrItsCorner) {
    std::vector<std::string> rows = open_floor(30, 20);
    for (std::size_t z = 0; z < 8; ++z) rows[z][15] = '#';
    for (const Vec3 foot : {Vec3{8.5F, 0, 5}, {15, 0, 8}, {16, 0, 8.5F}, {15.5F, 0, 9.5F}}) {
        for (const float radius : {0.4F, 2.0F}) {
            Playground ground(rows);
            ASSERT_TRUE(ground.crowd.add_obstacle(foot, radius));
            const crowd::AgentId id = ground.send({2, 0, 2}, {28, 0, 2});
            ground.run(18);
            EXPECT_EQ(ground.report(id), "arrived at_target") << foot.x << " " << radius;
        }
    }
}

TEST(CrowdJam, ComesToRestAtAnyFrameRate) {
    for (const int rate : {7, 144}) {
        const Stage stage = door_stage(2, 24, DoorGoals::both_ways);
        Playground ground(bake_stage(stage.scene));
        for (const nav::PathEnds& trip : stage.trips) ground.send(trip.from, trip.to);
        for (int frame = 0; frame < 50 * rate; ++frame) ground.crowd.update(1 / static_cast<float>(rate));
        for (std::uint32_t index = 0; index < stage.trips.size(); ++index) {
            EXPECT_THAT(ground.at(ground.crowd.at(index)), IsWithin(0.1F, stage.trips[index].to)) << rate;
            EXPECT_EQ(ground.crowd.agent(ground.crowd.at(index)).velocity, Vec3()) << rate;
        }
    }
}

TEST(CrowdJam, SaysWhoBlocksIt) {
    Playground ground(open_floor(20, 1));
    const crowd::AgentId id = ground.send({1, 0, 0.5F}, {19, 0, 0.5F});
    const crowd::AgentId guard = *ground.crowd.add({6, 0, 0.5F}, {.firm = true});
    const crowd::AgentId cart = *ground.crowd.add_obstacle({12, 0, 0.5F}, 1);
    ground.run(8);
    EXPECT_EQ(ground.report(id), "blocked agents");
    EXPECT_EQ(ground.crowd.agent(id).other, guard);
    EXPECT_THAT(ground.at(guard), IsWithin(1e-3F, Vec3(6, 0, 0.5F)));
    ground.crowd.remove(guard);
    ground.run(8);
    EXPECT_EQ(ground.report(id), "blocked obstacle");
    EXPECT_EQ(ground.crowd.agent(id).other, cart);
    ground.crowd.remove(cart);
    ground.run(5);
    EXPECT_EQ(ground.report(id), "arrived at_target");
}

}  // namespace
}  // namespace ovenbird::test
