#include <ovenbird/nav_knowledge.h>
#include <ovenbird/nav_live.h>

#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using nav::PathStatus;

Vec3 middle(std::size_t x, std::size_t z) {
    return {static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F};
}

TEST(NavKnowledge, PathsMatchALevelThatHasOnlyTheKnownGround) {
    std::map<PathStatus, int> seen;
    for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto rows = random_rows(random, "##1");
        World world(to_input(draw_plan(rows)));
        nav::Knowledge knowledge = *nav::Knowledge::create(world.asset, {.discoveries = 300});
        knowledge.set_area_known(0, false);
        // Small discoveries give many cells that touch at a corner only.
        auto known = rows;
        std::vector<Vec3> points;
        for (std::size_t z = 0; z < rows.size(); ++z) {
            for (std::size_t x = 0; x < rows.size(); ++x) {
                if (rows[z][x] != '.') continue;
                known[z][x] = random.below(4) == 0 ? '#' : '.';
                if (known[z][x] == '#' || knowledge.discovery_count() == 300) known[z][x] = '#';
                if (known[z][x] == '.') knowledge.discover({points.emplace_back(middle(x, z)), 0.3F});
            }
        }
        World smaller(to_input(draw_plan(known)));
        for (int query = 0; query < 20; ++query) {
            const auto draw = [&] { return points[random.below(static_cast<std::uint32_t>(points.size()))]; };
            const Vec3 from = draw();
            const Vec3 to = draw();
            const World::Path expected = smaller.path(from, to, true);
            const World::Path path = world.path(from, to, {.exact = true, .knowledge = &knowledge});
            const bool exists = world.path(from, to).status == PathStatus::complete;
            ASSERT_EQ(path.status, expected.status == PathStatus::partial && exists
                                       ? PathStatus::no_known_path
                                       : expected.status);
            EXPECT_NEAR(length(path.points.back().position - to),
                        length(expected.points.back().position - to), 2e-3);
            EXPECT_NEAR(path.status == PathStatus::complete ? path.length - expected.length : 0, 0, 1e-3);
            ++seen[path.status];
        }
    }
    EXPECT_GT(seen[PathStatus::complete], 500);
    EXPECT_GT(seen[PathStatus::no_known_path], 200);
    EXPECT_GT(seen[PathStatus::partial], 10);
}

TEST(NavKnowledge, IsDiscoveredAndForgotten) {
    World world(to_input(draw_plan({"............"})));
    nav::Knowledge knowledge = *nav::Knowledge::create(world.asset, {.discoveries = 3});
    const auto reach = [&] {
        return world.path(middle(0, 0), middle(11, 0), {.knowledge = &knowledge}).points.back().position.x;
    };
    EXPECT_EQ(reach(), 11.5);
    knowledge.set_all_areas_known(false);
    EXPECT_NEAR(reach(), 1, 1e-3);
    knowledge.discover({middle(2, 0), 2}, 10);
    knowledge.discover({middle(7, 0), 2}, 5);
    knowledge.discover({middle(11, 0) + Vec3{0, 4, 0}, 2});
    EXPECT_NEAR(reach(), 10, 1e-3);
    EXPECT_TRUE(knowledge.knows(world.mesh, world.mesh.nearest(middle(9, 0))));
    EXPECT_FALSE(knowledge.knows(world.mesh, world.mesh.nearest(middle(10, 0))));

    knowledge.advance(4);
    const std::uint32_t revision = knowledge.revision();
    knowledge.discover({middle(7, 0) + Vec3{0.2F, 0, 0}, 2}, 5);
    knowledge.advance(4);
    EXPECT_EQ(knowledge.revision(), revision);
    knowledge.advance(1);
    EXPECT_NE(knowledge.revision(), revision);
    EXPECT_NEAR(reach(), 5, 1e-3);
    knowledge.forget({middle(2, 0)});
    EXPECT_NEAR(reach(), 1, 1e-3);

    for (const std::size_t x : {2U, 5U, 8U, 11U}) knowledge.discover({middle(x, 0), 1});
    EXPECT_EQ(knowledge.discovery(0).centre, middle(5, 0));
    EXPECT_THAT(
        world.path(middle(0, 0), middle(11, 0), {.allow_partial = false, .knowledge = &knowledge}).points,
        testing::IsEmpty());
}

TEST(NavKnowledge, PlacesToAvoidCostAsMuchAsObstaclesOfTheirSize) {
    int detours = 0;
    for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto rows = random_rows(random, "##1");
        Plan plan = draw_plan(rows, 4 << (seed % 3));
        scramble(plan, random, seed % 2 == 0);
        nav::AssemblyInput input = to_input(plan);
        input.profiles[0].settings.radius = 0;
        World world(input);
        if (seed % 3 == 0) world.overlay.set_area_cost(1, 3);
        nav::Knowledge knowledge = *nav::Knowledge::create(world.asset);
        // One mesh has a little less cut out than the places cover, and the other a little more.
        std::array live{*nav::LiveMesh::create(world.asset), *nav::LiveMesh::create(world.asset)};
        for (std::uint32_t id = 0; id < 4; ++id) {
            const nav::Place place{scatter(world.mesh, 1, random)[0].position, random.uniform(0.4F, 1.8F)};
            ASSERT_EQ(knowledge.avoid(id, place), Status::ok);
            live[0].set_obstacle(id, {.position = place.centre, .radius = place.radius * 0.92F});
            live[1].set_obstacle(id, {.position = place.centre, .radius = place.radius * 1.1F});
        }
        for (nav::LiveMesh& mesh : live) mesh.commit();
        std::array queries{*nav::Query::create(live[0].mesh()), *nav::Query::create(live[1].mesh())};
        const std::vector<nav::Location> points = scatter(live[1].mesh(), 16, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const Vec3 from = points[index - 1].position;
            const Vec3 to = points[index].position;
            const auto length_of = [](const World::Path& path) {
                return path.status == PathStatus::complete ? path.length : 1e9F;
            };
            const auto on = [&](std::size_t side) {
                return length_of(ask(queries[side], live[side].mesh().nearest(from),
                                     live[side].mesh().nearest(to), {.exact = true}));
            };
            const float found = length_of(world.path(from, to, {.exact = true, .knowledge = &knowledge}));
            const float quick = length_of(world.path(from, to, {.knowledge = &knowledge}));
            EXPECT_GE(found, on(0) - 1e-3);
            EXPECT_LE(found, on(1) + 1e-3);
            EXPECT_GE(quick, found - 1e-3);
            EXPECT_EQ(quick == 1e9F && on(1) != 1e9F, false);
            detours += found > length_of(world.path(from, to, true)) + 0.1 ? 1 : 0;
        }
    }
    EXPECT_GT(detours, 200);
}

TEST(NavKnowledge, WeighsAPlaceAgainstTheWayRoundOnItsOwnFloor) {
    const std::vector<std::string> rows(8, std::string(16, '.'));
    Plan plan = draw_plan(rows);
    std::ranges::copy(draw_plan(rows, 8, 3).polygons, std::back_inserter(plan.polygons));
    World world(to_input(plan));
    nav::Knowledge knowledge = *nav::Knowledge::create(world.asset, {.avoided = 1});
    const auto across = [&](float y) { return world.path({1, y, 4}, {15, y, 4}, {.knowledge = &knowledge}); };
    knowledge.avoid(9, {{8, 0, 4}, 2}, 0.05F);
    EXPECT_NEAR(across(0).cost, 14 + 4 * 0.05, 1e-3);
    knowledge.avoid(9, {{8, 0, 4}, 2}, 5, 3);
    const double side = 2 * (std::sqrt(2.0) - 1);
    EXPECT_NEAR(across(0).cost, 2 * (std::hypot(7 - side, 2) + side), 0.01);
    EXPECT_NEAR(across(3).cost, 14, 1e-3);
    EXPECT_EQ(knowledge.avoid(10, {}), Status::out_of_memory);
    knowledge.advance(3);
    EXPECT_NEAR(across(0).cost, 14, 1e-3);

    knowledge.avoid(9, {{8, 0, 4}, 2});
    EXPECT_EQ(world.path({8, 0, 3}, {15, 0, 4}, {.knowledge = &knowledge}).status, PathStatus::complete);
    const World::Path into = world.path({15, 0, 4}, {8, 0, 4}, {.knowledge = &knowledge});
    EXPECT_EQ(into.status, PathStatus::no_known_path);
    EXPECT_NEAR(length(into.points.back().position - Vec3{8, 0, 4}), 2.1, 0.1);
}

TEST(NavKnowledge, HasItsOwnCostsButCannotOpenWhatIsForbidden) {
    World world(to_input(draw_plan({"..1..", ".###.", "....."})));
    nav::Knowledge knowledge = *nav::Knowledge::create(world.asset);
    const auto corners = [&] {
        return world.path(middle(0, 0), middle(4, 0), {.knowledge = &knowledge}).point_count;
    };
    EXPECT_EQ(corners(), 2);
    knowledge.set_area_cost(1, 20);
    EXPECT_EQ(corners(), 4);
    world.overlay.set_area_cost(1, 20);
    knowledge.set_area_cost(1, 1);
    EXPECT_EQ(corners(), 2);
    world.overlay.set_area_cost(1, nav::kForbidden);
    EXPECT_EQ(corners(), 4);
    EXPECT_EQ(knowledge.set_area_cost(1, -1), Status::invalid_argument);
}

/// Which cells can be reached when no step to the left may touch a '1'.
std::vector<std::string> flood_rightward(std::vector<std::string> rows, std::size_t x, std::size_t z) {
    const auto original = rows;
    for (std::vector<std::array<std::size_t, 2>> stack{{x, z}}; !stack.empty();) {
        const auto [i, j] = stack.back();
        stack.pop_back();
        if (i >= rows.size() || j >= rows.size() || rows[j][i] == '#' || rows[j][i] == '*') continue;
        rows[j][i] = '*';
        stack.insert(stack.end(), {{i + 1, j}, {i, j + 1}, {i, j - 1}});
        if (i > 0 && original[j][i] != '1' && original[j][i - 1] != '1') stack.push_back({i - 1, j});
    }
    return rows;
}

TEST(NavKnowledge, OneWayAreasLetEveryLawfulWalkThroughAndNoOther) {
    int refused = 0;
    for (std::uint64_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        auto rows = random_rows(random, "#111");
        for (std::size_t z = 0; z < rows.size() - seed % 2; ++z) rows[z][3] = '1';
        World world(to_input(draw_plan(rows)));
        nav::Knowledge knowledge = *nav::Knowledge::create(world.asset);
        knowledge.set_one_way(1, {2, 0, 0});
        for (int query = 0; query < 25; ++query) {
            const auto draw = [&] { return random.below(static_cast<std::uint32_t>(rows.size())); };
            const std::array at{draw(), draw(), draw(), draw()};
            if (rows[at[1]][at[0]] != '.' || rows[at[3]][at[2]] != '.') continue;
            const World::Path path =
                world.path(middle(at[0], at[1]), middle(at[2], at[3]), {.knowledge = &knowledge});
            // A path may do more than the flood, by walking along the very edge of a cell.
            const bool flooded = flood_rightward(rows, at[0], at[1])[at[3]][at[2]] == '*';
            EXPECT_TRUE(!flooded || path.status == PathStatus::complete);
            refused += path.status == PathStatus::no_known_path ? 1 : 0;
            for (std::size_t leg = 1; leg < path.points.size(); ++leg) {
                const Vec3 start = path.points[leg - 1].position;
                const Vec3 step = path.points[leg].position - start;
                for (int part = 1; part < 16 && step.x < -0.01; ++part) {
                    const Vec3 point = start + step * (static_cast<float>(part) / 16);
                    const bool well_inside = std::max(std::abs(point.x - std::floor(point.x) - 0.5),
                                                      std::abs(point.z - std::floor(point.z) - 0.5)) < 0.49;
                    EXPECT_FALSE(well_inside &&
                                 rows[static_cast<std::size_t>(point.z)][static_cast<std::size_t>(point.x)] ==
                                     '1');
                }
            }
        }
    }
    EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace ovenbird::test
