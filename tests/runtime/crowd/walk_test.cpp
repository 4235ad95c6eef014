// One agent and its level: limits, gates, links, knowledge, obstacles and the budget.
#include "tests/runtime/crowd/playground.h"

namespace ovenbird::test {
namespace {

using crowd::AgentId;
using crowd::Reason;
using crowd::State;

const std::vector<std::string> kTwoDoors{
    "..........#..........", "..........A..........", "..........A..........", "..........#..........",
    "..........#..........", "..........#..........", "..........#..........", "..........#..........",
    "..........#..........", "..........B..........", "..........B..........", "..........#.........."};
constexpr Vec3 kWest{1, 0, 2};
constexpr Vec3 kEast{20, 0, 2};

/// Runs until the agent arrives, and tells whether it came by the far door.
bool goes_round(Playground& ground, AgentId id) {
    bool far = false;
    ground.run(30, [&] {
        far |= ground.at(id).z > 8;
        return ground.crowd.agent(id).state == State::arrived;
    });
    EXPECT_EQ(ground.report(id), "arrived at_target");
    return far;
}

TEST(CrowdWalk, KeepsToItsLimitsAndBrakesBeforeTheTarget) {
    for (const float acceleration : {1.0F, 8.0F}) {
        Playground ground(open_floor(40, 3));
        const Vec3 goal{31, 0, 1.5F};
        const AgentId id =
            ground.send({1, 0, 1.5F}, goal, {.max_speed = 4, .max_acceleration = acceleration});
        Vec3 position = ground.at(id);
        Vec3 velocity;
        const float time = ground.run(30, [&] {
            const Vec3 moved = (ground.at(id) - std::exchange(position, ground.at(id))) * 30;
            EXPECT_LE(length(moved), 4.001F);
            EXPECT_LE(length(moved - std::exchange(velocity, moved)) * 30, acceleration * 1.01F);
            EXPECT_LE(position.x, goal.x + 0.01F);
            return ground.crowd.agent(id).state == State::arrived;
        });
        EXPECT_NEAR(time, 30 / 4.0F + 4 / acceleration, 0.1F + 0.5F / acceleration);
        ground.run(1);
        EXPECT_THAT(ground.at(id), IsWithin(0.04F, goal));
        EXPECT_EQ(ground.crowd.agent(id).velocity, Vec3());
    }
}

TEST(CrowdWalk, ArrivesThroughRandomMazesByNearlyTheShortestWay) {
    for (std::uint64_t seed = 1; seed <= 25; ++seed) {
        Random random(seed);
        std::vector<std::string> rows = open_floor(28, 28);
        for (int wall = 0; wall < 210; ++wall) rows[random.below(28)][random.below(28)] = '#';
        Plan plan = draw_plan(rows);
        scramble(plan, random, seed % 2 == 0);
        Playground ground(to_input(plan));
        const nav::Location start = ground.mesh.nearest({2, 0, 2}, {9, 1});
        const AgentId id = *ground.crowd.add(start.position);
        for (int trip = 0; trip < 3; ++trip) {
            const Vec3 goal = ground.query.random_point(start, random).position;
            const float shortest =
                ground.path(ground.crowd.agent(id).location, ground.mesh.nearest(goal), true).length;
            ground.crowd.move_to(id, goal);
            float walked = 0;
            ground.run(60, [&] {
                walked += length(ground.crowd.agent(id).velocity) * Playground::kStep;
                return ground.crowd.agent(id).state == State::arrived;
            });
            ASSERT_THAT(ground.at(id), IsWithin(0.1F, goal)) << "seed " << seed << ": " << ground.report(id);
            EXPECT_LE(walked, shortest * 1.25F + 1) << "seed " << seed;
        }
    }
}

TEST(CrowdWalk, GoesRoundAClosedGateAndWaitsWhenThereIsNoOtherWay) {
    Playground ground(kTwoDoors);
    const AgentId id = ground.send(kWest, kEast, {.gate_stand_off = 1});
    ground.run(0.5F);
    ground.overlay.set_gate_open(0, false);
    EXPECT_TRUE(goes_round(ground, id));

    ground.overlay.set_gate_open(1, false);
    ground.crowd.move_to(id, kWest);
    ground.run(6);
    EXPECT_EQ(ground.report(id), "waiting closed_gate");
    EXPECT_EQ(ground.crowd.agent(id).gate, 0U);
    EXPECT_THAT(ground.at(id), IsWithin(0.05F, Vec3(11 + 1 + 0.6F, 0, 2)));
    ground.overlay.set_gate_open(0, true);
    EXPECT_FALSE(goes_round(ground, id));
}

TEST(CrowdWalk, OneWhoOpensDoorsWaitsAtTheNearestAndSoDoThoseBehind) {
    Playground ground(kTwoDoors);
    ground.overlay.set_gate_open(0, false);
    std::vector<AgentId> ids;
    for (const float x : {1.0F, 2.5F, 4.0F, 5.5F}) {
        ids.push_back(ground.send({x, 0, 2}, {13 + x, 0, 2}, {.gate_rule = crowd::GateRule::wait}));
    }
    ground.run(10);
    for (const AgentId id : ids) EXPECT_EQ(ground.report(id), "waiting closed_gate");
    ground.overlay.set_gate_open(0, true);
    ground.run(15);
    for (const AgentId id : ids) EXPECT_EQ(ground.report(id), "arrived at_target");
}

TEST(CrowdWalk, AGateThatIsCalledSafeNeverClosesOnAnyone) {
    int safe = 0;
    for (int updates = 60; updates < 125; updates += 2) {
        Playground ground(kTwoDoors);
        ground.overlay.set_gate_open(1, false);
        const AgentId id = ground.send(kWest, kEast);
        ground.run(static_cast<float>(updates) * Playground::kStep);
        const auto gap = [&] { return std::abs(ground.at(id).x - 10.5F) - 0.5F - 0.6F; };
        EXPECT_TRUE(ground.crowd.safe_to_close(1));
        if (!ground.crowd.safe_to_close(0)) {
            EXPECT_LT(gap(), 1.3F);
            continue;
        }
        ++safe;
        ground.overlay.set_gate_open(0, false);
        ground.run(2, [&] {
            EXPECT_GE(gap(), 0) << "closed after " << updates;
            return gap() < 0;
        });
    }
    EXPECT_GT(safe, 5);
    EXPECT_LT(safe, 25);
}

TEST(CrowdWalk, SaysWhyItCannotGetThere) {
    Playground ground({"......  ....", "......  ...."});
    const AgentId id = ground.send({1, 0, 1}, {10, 0, 1});
    ground.run(4);
    EXPECT_EQ(ground.report(id), "blocked no_path");
    EXPECT_THAT(ground.at(id), IsWithin(0.05F, Vec3(6, 0, 1)));
    ground.crowd.move_to(id, {50, 0, 50});
    ground.run(0.1F);
    EXPECT_EQ(ground.report(id), "blocked off_mesh");
    ground.crowd.move_to(id, {1, 0, 1}, {.stand_off = 2});
    ground.run(4);
    EXPECT_EQ(ground.report(id), "waiting stand_off");
    EXPECT_THAT(ground.at(id), IsWithin(0.05F, Vec3(3, 0, 1)));
}

nav::AssemblyInput two_banks() {
    nav::AssemblyInput input = to_input(draw_plan(std::vector<std::string>(10, "..........    ..........")));
    input.links = {{.id = "leap", .from = {9.5F, 0, 5}, .to = {14.5F, 0, 5}, .two_way = true}};
    return input;
}

TEST(CrowdWalk, HandsLinksToTheGameOneAgentAtATime) {
    Playground ground(two_banks());
    const AgentId first = ground.send({4, 0, 5}, {22, 0, 2});
    const AgentId second = ground.send({1, 0, 5}, {22, 0, 8});
    ground.run(5);
    EXPECT_EQ(ground.report(first), "waiting link");
    EXPECT_EQ(ground.report(second), "waiting link_busy");
    EXPECT_THAT(ground.at(first), IsWithin(0.1F, Vec3(9.5F, 0, 5)));
    EXPECT_EQ(ground.crowd.agent(first).link, 0U);
    EXPECT_THAT(ground.crowd.agent(first).link_exit, IsWithin(0.01F, Vec3(14.5F, 0, 5)));
    EXPECT_EQ(ground.crowd.finish_link(second), Status::invalid_argument);
    EXPECT_EQ(ground.crowd.finish_link(first), Status::ok);
    ground.run(5);
    EXPECT_EQ(ground.report(first), "arrived at_target");
    EXPECT_EQ(ground.report(second), "waiting link");

    ground.overlay.set_link_enabled(0, false);
    ground.crowd.finish_link(second, false);
    ground.run(3);
    EXPECT_EQ(ground.report(second), "blocked no_path");
}

TEST(CrowdWalk, CarriesTwoGroupsOverOneLink) {
    Playground ground(two_banks());
    std::vector<AgentId> ids;
    for (int index = 0; index < 6; ++index) {
        const Vec3 west{2, 0, 1 + 1.5F * static_cast<float>(index)};
        const Vec3 east = west + Vec3{20, 0, 0};
        ids.push_back(ground.send(west, east, {.link_speed = 3}));
        ids.push_back(ground.send(east, west, {.link_speed = 3}));
    }
    ground.run(45);
    for (const AgentId id : ids) EXPECT_EQ(ground.report(id), "arrived at_target");
    EXPECT_LT(ground.deepest_overlap, 0.3F);
}

TEST(CrowdWalk, WaitsForTheTileThatALinkLandsOn) {
    Playground ground(two_banks());
    const AgentId id = ground.send({8, 0, 5}, {22, 0, 5}, {.link_speed = 3});
    ground.run(5, [&] { return ground.crowd.agent(id).reason == Reason::link; });
    const std::uint32_t far_bank = ground.mesh.link_ends(0)[1].polygon.tile;
    ground.live.unload_tile(far_bank);
    ground.live.commit();
    for (int second = 0; second < 3; ++second) ground.crowd.update(1);
    EXPECT_EQ(ground.report(id), "blocked missing_tiles");
    ground.live.load_tile(far_bank);
    ground.live.commit();
    ground.run(5);
    EXPECT_EQ(ground.report(id), "arrived at_target");
}

TEST(CrowdWalk, ReplansWhenACostChangesAndKeepsItsOwnCosts) {
    std::vector<std::string> rows = kTwoDoors;
    rows[1][10] = rows[2][10] = '1';
    Playground ground(to_input(draw_plan(rows)));
    const AgentId id = ground.send(kWest, kEast);
    ground.run(0.5F);
    ground.overlay.set_area_cost(1, 100);
    EXPECT_TRUE(goes_round(ground, id));
    const nav::Overlay own = *nav::Overlay::create(ground.asset);
    ground.crowd.configure(id, {.overlay = &own});
    ground.crowd.move_to(id, kWest);
    EXPECT_FALSE(goes_round(ground, id));
}

TEST(CrowdWalk, NoPathThatItKnowsDiffersFromNoPath) {
    Playground ground({"....1111111111....", "....1111111111...."});
    nav::Knowledge knowledge = *nav::Knowledge::create(ground.asset);
    knowledge.set_area_known(1, false);
    const AgentId id = ground.send({1, 0, 1}, {17, 0, 1}, {.knowledge = &knowledge});
    ground.run(4);
    EXPECT_EQ(ground.report(id), "blocked no_known_path");
    EXPECT_LT(ground.at(id).x, 4.01F);
    ground.crowd.configure(id, {.knowledge = &knowledge, .discovery_radius = 3});
    ground.run(12);
    EXPECT_EQ(ground.report(id), "arrived at_target");
}

TEST(CrowdWalk, TheNextOfASquadTakesTheOtherDoor) {
    Playground ground(kTwoDoors);
    nav::Claims claims = *nav::Claims::create(ground.asset);
    const AgentId first = ground.send(kWest, kEast, {.claims = &claims});
    const AgentId second = ground.send({1, 0, 3.5F}, {20, 0, 3.5F}, {.claims = &claims});
    EXPECT_TRUE(goes_round(ground, second));
    EXPECT_EQ(ground.report(first), "arrived at_target");
}

TEST(CrowdWalk, FollowsALiveMesh) {
    Playground ground(kTwoDoors);
    const AgentId id = ground.send(kWest, kEast);
    ground.run(0.5F);
    ground.live.set_obstacle(1, {.position = {10.5F, 0, 2}, .half_width = 1, .half_depth = 1});
    ground.live.set_obstacle(2, {.position = ground.at(id), .radius = 0.3F});
    ASSERT_EQ(ground.live.commit(), Status::ok);
    EXPECT_TRUE(goes_round(ground, id));

    const std::uint32_t west_tile = ground.mesh.nearest(kWest).polygon.tile;
    const std::uint32_t own_tile = ground.mesh.nearest(kEast).polygon.tile;
    ground.crowd.move_to(id, {5, 0, 6});
    for (const std::uint32_t tile : {own_tile, west_tile}) {
        ground.live.unload_tile(tile);
        ground.live.commit();
        ground.run(10);
        EXPECT_EQ(ground.report(id), "blocked missing_tiles");
        ground.live.load_tile(tile);
    }
    ground.live.commit();
    ground.run(10);
    EXPECT_EQ(ground.report(id), "arrived at_target");
}

TEST(CrowdWalk, SpreadsItsSearchesOverUpdates) {
    std::vector<std::string> rows = open_floor(40, 40);
    for (std::size_t z = 0; z < 38; ++z) rows[z][13] = rows[z + 2][26] = '#';
    Playground ground(to_input(draw_plan(rows)), {.search_budget = 200});
    std::vector<AgentId> ids;
    for (float z = 1; z < 30; z += 3) ids.push_back(ground.send({2, 0, z}, {38, 0, z}));
    ground.run(0.01F);
    EXPECT_EQ(ground.report(ids.back()), "waiting planning");
    ground.run(60, [&] {
        EXPECT_LT(ground.crowd.searched(), 300U);
        return false;
    });
    for (const AgentId id : ids) EXPECT_EQ(ground.report(id), "arrived at_target");
}

TEST(CrowdWalk, TellsOfEachChangeOnce) {
    Playground ground(open_floor(10, 2));
    const AgentId id = ground.send({1, 0, 1}, {9, 0, 1});
    std::vector<State> states;
    ground.run(5, [&] {
        ground.crowd.move_to(id, {9, 0, 1});
        for (const crowd::Event& event : ground.crowd.events()) states.push_back(event.state);
        return false;
    });
    EXPECT_THAT(states, testing::ElementsAre(State::running, State::arrived));
}

TEST(CrowdWalk, ARefusedUpdateRepeatsNoEvent) {
    Playground ground(to_input(draw_plan(open_floor(4, 4))), {.capacity = 1});
    ground.crowd.move_to(*ground.crowd.add({1, 0, 1}), {3, 0, 3});
    ground.crowd.update(0.1F);
    ASSERT_EQ(ground.crowd.events().size(), 1);
    EXPECT_EQ(ground.crowd.update(-1), Status::invalid_argument);
    EXPECT_TRUE(ground.crowd.events().empty());
}

TEST(CrowdWalk, RefusesWhatMakesNoSense) {
    Playground ground(to_input(draw_plan(open_floor(4, 4))), {.capacity = 1});
    const float nan = std::nanf("");
    EXPECT_EQ(ground.crowd.add({9, 0, 9}).status(), Status::invalid_argument);
    EXPECT_EQ(ground.crowd.add({1, 0, 1}, {.max_speed = nan}).status(), Status::invalid_argument);
    const AgentId id = *ground.crowd.add({1, 0, 1});
    EXPECT_EQ(ground.crowd.add({2, 0, 2}).status(), Status::out_of_memory);
    for (const Status status :
         {ground.crowd.move_to(id, {nan, 0, 0}), ground.crowd.follow(id, id), ground.crowd.patrol(id, 0),
          ground.crowd.follow_field(id, 0), ground.crowd.drive_to(id, {}, 0), ground.crowd.update(-1)}) {
        EXPECT_EQ(status, Status::invalid_argument);
    }
    ground.crowd.remove(id);
    EXPECT_EQ(ground.crowd.add({2, 0, 2})->index, id.index);
    EXPECT_EQ(ground.crowd.stop(id), Status::invalid_argument);
    EXPECT_FALSE(ground.crowd.agent(id).location);
}

}  // namespace
}  // namespace ovenbird::test
