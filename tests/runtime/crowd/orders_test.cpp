// Following, patrols, formations, flocks and flow fields.
#include "tests/runtime/crowd/playground.h"

namespace ovenbird::test {
namespace {

using crowd::AgentId;
using crowd::Formation;
using crowd::Reason;

/// Two rooms of 24 m by 20 m, with a door of 2 m.
std::vector<std::string> two_rooms() {
    std::vector<std::string> rows = open_floor(50, 20);
    for (std::size_t z = 0; z < 20; ++z) rows[z][24] = rows[z][25] = z == 14 || z == 15 ? '.' : '#';
    return rows;
}

TEST(CrowdOrders, FollowsAtItsStandOffUntilTheTargetIsGone) {
    Playground ground(two_rooms());
    const AgentId target = ground.send({8, 0, 3}, {40, 0, 3});
    const AgentId follower = *ground.crowd.add({2, 0, 3});
    ground.crowd.follow(follower, target, {.stand_off = 2});
    ground.run(18);
    EXPECT_EQ(ground.report(follower), "waiting stand_off");
    EXPECT_NEAR(length(ground.at(follower) - ground.at(target)), 2 + 1.2, 0.15);
    ground.crowd.move_to(target, {48, 0, 3});
    ground.run(6);
    EXPECT_NEAR(length(ground.at(follower) - ground.at(target)), 2 + 1.2, 0.15);
    ground.crowd.remove(target);
    ground.run(0.1F);
    EXPECT_EQ(ground.report(follower), "blocked target_gone");
}

TEST(CrowdOrders, PatrolsInALoopOrBackAndForth) {
    for (const bool loop : {true, false}) {
        nav::AssemblyInput input = to_input(draw_plan(open_floor(12, 12)));
        input.nodes = {{.id = "a", .position = {2, 0, 2}},
                       {.id = "b", .position = {10, 0, 2}, .facing = 90},
                       {.id = "c", .position = {10, 0, 10}}};
        input.routes = {{.id = "round", .loop = loop, .stops = {{0, 0}, {1, 2}, {2, 0}}}};
        Playground ground(input);
        const AgentId id = *ground.crowd.add({9, 0, 9});
        ASSERT_EQ(ground.crowd.patrol(id, 0), Status::ok);
        std::string visited;
        float waited = 0;
        Vec3 looked;
        ground.run(60, [&] {
            const crowd::AgentInfo agent = ground.crowd.agent(id);
            for (const auto& node : input.nodes) {
                if (length(node.position - ground.at(id)) < 1 && !visited.ends_with(node.id))
                    visited += node.id;
            }
            if (agent.reason == Reason::patrol_stop && agent.node == 1) {
                waited += Playground::kStep;
                looked = agent.forward;
            }
            return visited.size() == 7;
        });
        EXPECT_EQ(visited, loop ? "cabcabc" : "cbabcba");
        EXPECT_NEAR(waited, loop ? 4 : 6, 0.25);
        EXPECT_THAT(looked, IsWithin(0.01F, Vec3(-1, 0, 0)));
    }
}

TEST(CrowdOrders, NoTwoPlacesOfAFormationAreNearerThanItsSpacing) {
    for (const Formation shape :
         {Formation::column, Formation::line, Formation::wedge, Formation::box, Formation::ring}) {
        for (const std::uint32_t count : {1, 2, 5, 6, 7, 20}) {
            std::vector<Vec3> places{{}};
            for (std::uint32_t slot = 0; slot < count; ++slot)
                places.push_back(formation_offset(shape, slot, count, 2));
            EXPECT_LT(crowd::measure_overlap(places, 1, 1).deepest, 1e-4);
            EXPECT_GT(crowd::measure_overlap(places, 1.15F, 1).deepest, 0);
        }
    }
}

TEST(CrowdOrders, AFormationSqueezesThroughADoorAndFormsAgain) {
    for (const Formation shape :
         {Formation::column, Formation::line, Formation::wedge, Formation::box, Formation::ring}) {
        Playground ground(two_rooms());
        const AgentId leader = ground.send({10, 0, 10}, {44, 0, 10});
        std::vector<AgentId> followers;
        for (const float z : {4, 7, 10, 13, 16}) followers.push_back(*ground.crowd.add({6, 0, z}));
        ASSERT_EQ(ground.crowd.form_up(leader, followers, shape, 2), Status::ok);
        ground.run(30);
        EXPECT_EQ(ground.report(leader), "arrived at_target");
        const Vec3 forward = ground.crowd.agent(leader).forward;
        for (std::uint32_t slot = 0; slot < 5; ++slot) {
            const Vec3 offset = formation_offset(shape, slot, 5, 2);
            const Vec3 place = ground.at(leader) + cross(forward, {0, 1, 0}) * offset.x - forward * offset.z;
            EXPECT_TRUE(std::ranges::any_of(followers,
                                            [&](AgentId id) { return length(ground.at(id) - place) < 0.2F; }))
                << static_cast<int>(shape) << " " << slot;
            EXPECT_EQ(ground.report(followers[slot]), "waiting in_formation");
        }
        EXPECT_LT(ground.deepest_overlap, 0.3F);
    }
}

TEST(CrowdOrders, AFormationHoldsOnTheMarch) {
    Playground ground(open_floor(60, 12));
    const AgentId leader = ground.send({5, 0, 6}, {58, 0, 6});
    const AgentId follower = *ground.crowd.add({1, 0, 6});
    ground.crowd.keep_formation(follower, leader, {3, 0, 1});
    ground.run(12);
    EXPECT_GT(length(ground.crowd.agent(leader).velocity), 2.5F);
    EXPECT_THAT(ground.at(follower) - ground.at(leader), IsWithin(0.7F, Vec3(-1, 0, 3)));
}

std::vector<AgentId> add_flock(Playground& ground, Vec3 corner, const crowd::FlockSettings& settings) {
    std::vector<AgentId> ids;
    Random random(3);
    for (float x = 0; x < 10; x += 2) {
        for (float z = 0; z < 8; z += 2) {
            ids.push_back(*ground.crowd.add(corner + Vec3{x, 0, z}));
            ground.crowd.teleport(ids.back(), ground.at(ids.back()),
                                  {random.uniform(-1, 1), 0, random.uniform(-1, 1)});
            ground.crowd.flock(ids.back(), settings);
        }
    }
    return ids;
}

TEST(CrowdOrders, AFlockLinesUpAndKeepsTogether) {
    // The length of the mean heading, and the mean distance from the middle.
    const auto order_of = [](const crowd::FlockSettings& settings) {
        Playground ground(open_floor(64, 64));
        const std::vector<AgentId> ids = add_flock(ground, {28, 0, 28}, settings);
        ground.run(10);
        std::pair<float, float> order;
        for (int sample = 0; sample < 10; ++sample) {
            ground.run(3);
            Vec3 heading;
            Vec3 middle;
            for (const AgentId id : ids) {
                heading = heading + ground.crowd.agent(id).forward * 0.05F;
                middle = middle + ground.at(id) * 0.05F;
            }
            order.first += length(heading) / 10;
            for (const AgentId id : ids) order.second += length(ground.at(id) - middle) / 200;
        }
        EXPECT_LT(ground.deepest_overlap, 0.3F);
        return order;
    };
    const auto [alignment, spread] = order_of({});
    EXPECT_GT(alignment, 0.75F);
    EXPECT_LT(spread, 6);
    EXPECT_GT(order_of({.alignment = 0, .cohesion = 0}).second, 12);
}

TEST(CrowdOrders, AFlockFollowsItsLeaderThroughADoor) {
    Playground ground(two_rooms());
    const AgentId leader = ground.send({16, 0, 5}, {42, 0, 8});
    const std::vector<AgentId> ids = add_flock(ground, {2, 0, 2}, {.leader = leader});
    ground.run(35);
    for (const AgentId id : ids) EXPECT_THAT(ground.at(id), IsWithin(8.0F, ground.at(leader)));
}

/// The two rooms with a second door, which is a gate, and a field that leads east through it.
nav::AssemblyInput rooms_with_field() {
    std::vector<std::string> rows = two_rooms();
    rows[4][24] = rows[4][25] = rows[5][24] = rows[5][25] = 'A';
    nav::AssemblyInput input = to_input(draw_plan(rows));
    input.nodes = {{.id = "exit", .position = {40, 0, 8}}};
    input.flow_fields = {{.id = "out", .goals = {0}}};
    return input;
}

std::vector<AgentId> send_by_field(Playground& ground, const crowd::AgentSettings& settings = {}) {
    std::vector<AgentId> ids;
    for (float x = 1; x < 9; x += 2) {
        for (float z = 1; z < 9; z += 2) {
            ids.push_back(*ground.crowd.add({x, 0, z}, settings));
            EXPECT_EQ(ground.crowd.follow_field(ids.back(), 0), Status::ok);
        }
    }
    return ids;
}

void expect_gathered(const Playground& ground, const std::vector<AgentId>& ids, Vec3 goal) {
    for (const AgentId id : ids) {
        EXPECT_THAT(ground.report(id), testing::StartsWith("arrived"));
        EXPECT_THAT(ground.at(id), IsWithin(6.0F, goal));
    }
    EXPECT_LT(ground.deepest_overlap, 0.3F);
}

TEST(CrowdOrders, FollowsAFieldWithoutSearching) {
    Playground ground(rooms_with_field());
    const std::vector<AgentId> ids = send_by_field(ground);
    std::uint32_t searched = 0;
    ground.run(25, [&] {
        searched += ground.crowd.searched();
        return false;
    });
    expect_gathered(ground, ids, {40, 0, 8});
    EXPECT_EQ(searched, 0U);
}

TEST(CrowdOrders, LeavesAFieldThatAGateOrAnObstacleCuts) {
    for (const bool by_gate : {true, false}) {
        Playground ground(rooms_with_field());
        const std::vector<AgentId> ids = send_by_field(ground);
        ground.overlay.set_gate_open(0, !by_gate);
        if (!by_gate) ground.live.set_obstacle(1, {.position = {25, 0, 5}, .radius = 1.5F});
        ground.live.commit();
        ground.run(45);
        expect_gathered(ground, ids, {40, 0, 8});
    }
}

TEST(CrowdOrders, TakesTheLinksOfAField) {
    nav::AssemblyInput input =
        to_input(draw_plan(std::vector<std::string>(12, "............    ................")));
    input.links = {{.id = "leap", .from = {16.5F, 0, 6}, .to = {11.5F, 0, 6}, .two_way = true}};
    input.nodes = {{.id = "exit", .position = {27, 0, 6}}};
    input.flow_fields = {{.id = "out", .goals = {0}}};
    Playground ground(input);
    const std::vector<AgentId> ids = send_by_field(ground, {.link_speed = 3});
    ground.run(50);
    expect_gathered(ground, ids, {27, 0, 6});
}

TEST(CrowdOrders, SteersWithinItsLimitsAndStops) {
    Playground ground(open_floor(20, 4));
    const AgentId id = *ground.crowd.add({1, 0, 2}, {.max_speed = 2, .max_acceleration = 2});
    ground.crowd.steer(id, {50, 0, 0});
    ground.run(2.99F);
    EXPECT_NEAR(ground.at(id).x, 1 + 1 + 4, 0.1);
    ground.crowd.stop(id);
    ground.run(2);
    EXPECT_NEAR(ground.at(id).x, 7, 0.1);
    EXPECT_EQ(ground.report(id), "idle none");
}

}  // namespace
}  // namespace ovenbird::test
