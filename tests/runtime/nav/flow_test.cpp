#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

TEST(NavFlow, GivesTheFirstOrderTimesOnAUnitGrid) {
    // Four tiles of one polygon each, so that the front crosses seams.
    Plan plan{.grid = {.origin = -10, .unit = 64.0 / nav::kTileUnits}};
    for (const std::int32_t x : {0, nav::kTileUnits}) {
        for (const std::int32_t z : {0, nav::kTileUnits})
            plan.polygons.push_back({{{x, z},
                                      {x + nav::kTileUnits, z},
                                      {x + nav::kTileUnits, z + nav::kTileUnits},
                                      {x, z + nav::kTileUnits}}});
    }
    nav::AssemblyInput input = to_input(plan);
    input.nodes = {{.id = "origin"}};
    input.flow_fields = {{.id = "home", .goals = {0}, .cell_size = 1}};
    const World world(input);
    const auto at = [&](float x, float z) {
        return world.mesh.flow(world.asset.find_flow_field("home"), world.mesh.nearest({x, 0, z}));
    };
    EXPECT_NEAR(at(1, 1).time, 1.7071, 5e-5);
    EXPECT_NEAR(at(2, 1).time, 2.5453, 5e-5);
    EXPECT_NEAR(at(2, 2).time, 3.2524, 5e-5);
    EXPECT_NEAR(at(100, 100).time, 142.9664, 5e-5);
    EXPECT_EQ(at(100, 0).time, 100);
    EXPECT_LT(length(at(80, 60).direction - Vec3{-0.8F, 0, -0.6F}), 0.02);
    EXPECT_THAT(at(0.25F, 0), testing::FieldsAre(Vec3{-1, 0, 0}, 0, nav::kNone, false, 0));
    EXPECT_FALSE(world.mesh.flow(1, world.mesh.nearest({})));
}

/// What following field 0 costs, in strides of 1 to 9 cm. Infinite if it does not arrive.
double follow(const World& world, nav::Location at) {
    Random frames(1);
    double cost = 0;
    for (int step = 0; step < 4000; ++step) {
        const nav::FlowSample sample = world.mesh.flow(0, at);
        if (!sample) break;
        const double price = world.overlay.area_cost(world.mesh.polygon(at.polygon).area);
        if (sample.goal != nav::kNone)
            return cost + price * length(world.mesh.node_location(sample.goal).position - at.position);
        nav::Location next = world.mesh.slide(
            at, at.position + sample.direction * frames.uniform(0.01F, 0.09F), &world.overlay);
        if (sample.link != nav::kNone) next = world.mesh.link_ends(sample.link)[sample.link_reversed ? 0 : 1];
        cost += length(next.position - at.position) * (sample.link != nav::kNone ? 1 : price);
        at = next;
    }
    return nav::kForbidden;
}

TEST(NavFlow, LeadsToTheNearestGoalFromWhereverThereIsAPath) {
    double walked = 0;
    double cheapest = 0;
    for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        // Two floors, with a one-way link up and a two-way one.
        Plan plan = draw_plan(random_rows(random, "###A1"), 4 << (seed % 3));
        std::ranges::copy(draw_plan(random_rows(random, "#"), 4 << (seed % 3), 3).polygons,
                          std::back_inserter(plan.polygons));
        scramble(plan, random, seed % 2 == 0);
        nav::AssemblyInput input = to_input(plan);
        if (input.areas.size() > 1) input.areas[1].cost = 3;
        input.links = {{.from = {1.5F, 0, 1.5F}, .to = {2.5F, 3, 1.5F}},
                       {.from = {5.5F, 0, 4.5F}, .to = {5.5F, 3, 5.5F}, .two_way = true}};
        for (const nav::Location& at : scatter(World(input).mesh, 2, random))
            input.nodes.push_back({.position = at.position});
        // Some cells are wider than the walls and the passages.
        const float cell = std::array{0.25F, 0.4F, 1.7F}[seed / 2 % 3];
        input.flow_fields = {
            {.goals = {0, 1}, .cell_size = cell, .closed = std::vector<std::uint32_t>(input.gates.size())}};
        World world(input);
        world.overlay.set_gate_open(0, false);
        for (const nav::Location& from : scatter(world.mesh, 25, random)) {
            if (world.mesh.polygon(from.polygon).gate != nav::kNone) continue;
            const nav::NodeResult nearest =
                world.query.nearest_node(from, {.by_cost = true}, {.overlay = &world.overlay});
            const double cost = follow(world, from);
            ASSERT_EQ(static_cast<bool>(world.mesh.flow(0, from)), static_cast<bool>(nearest));
            ASSERT_EQ(std::isinf(cost), !nearest) << from.position.x << ", " << from.position.z;
            if (!nearest || cell > 1) continue;
            EXPECT_NEAR(world.mesh.flow(0, from).time, nearest.distance, nearest.distance * 0.15 + 3 * cell);
            EXPECT_LE(cost, nearest.distance * 1.25 + 6 * cell);
            walked += cost;
            cheapest += nearest.distance;
        }
    }
    EXPECT_GT(cheapest, 3000);
    EXPECT_NEAR(walked / cheapest, 1, 0.05);
}

}  // namespace
}  // namespace ovenbird::test
