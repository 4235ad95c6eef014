#include <ovenbird/nav_live.h>
#include <ovenbird/senses.h>

#include <numbers>
#include <numeric>

#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using namespace senses;
using Rows = std::vector<std::string>;

struct Scene : World {
    explicit Scene(const nav::AssemblyInput& input)
        : World(input), senses(*Senses::create(asset, mesh, {.overlay = &overlay})) {}
    explicit Scene(const Rows& rows) : Scene(to_input(draw_plan(rows))) {}

    Observer observer(Vec3 at, Vec3 forward, Sight sight = {}) const {
        return {mesh.nearest(at), forward, sight};
    }

    Senses senses;
};

Rows maze(Random& random, int walls) {
    Rows rows(20, std::string(20, '.'));
    for (; walls > 0; --walls) rows[random.below(20)][random.below(20)] = '#';
    return rows;
}

/// Clips the segment to each wall's square.
bool crosses_a_wall(const Rows& rows, Vec3 a, Vec3 b) {
    for (std::size_t z = 0; z < rows.size(); ++z) {
        for (std::size_t x = 0; x < rows[z].size(); ++x) {
            if (rows[z][x] != '#') continue;
            const auto slab = [](double low, double from, double to) {
                return std::minmax({(low - from) / (to - from), (low + 1 - from) / (to - from)});
            };
            const auto along_x = slab(static_cast<double>(x), a.x, b.x);
            const auto along_z = slab(static_cast<double>(z), a.z, b.z);
            if (std::max({along_x.first, along_z.first, 0.0}) <
                std::min({along_x.second, along_z.second, 1.0}))
                return true;
        }
    }
    return false;
}

float total(const OccupancyMap& map) {
    return std::accumulate(map.chances().begin(), map.chances().end(), 0.0F);
}

TEST(Sight, MatchesPlainGeometry) {
    Random random(1);
    const Rows rows = maze(random, 30);
    Scene scene(rows);
    const std::vector<nav::Location> spots = scatter(scene.mesh, 60, random);
    int seen = 0;
    for (const nav::Location& from : spots) {
        const float angle = random.uniform(0, 6.28F);
        const Vec3 forward{std::cos(angle), 0, std::sin(angle)};
        const Sight sight{.range = 12, .angle = random.uniform(20, 340), .all_round = 2};
        for (const nav::Location& to : spots) {
            const Vec3 way = to.position - from.position;
            const bool in_cone =
                dot(way, forward) >= length(way) * std::cos(sight.angle * std::numbers::pi / 360);
            const bool expected = length(way) <= 12 && (in_cone || length(way) <= 2) &&
                                  !crosses_a_wall(rows, from.position, to.position);
            EXPECT_EQ(scene.senses.see({from, forward * 3, sight}, to.position) > 0, expected);
            seen += expected ? 1 : 0;
        }
    }
    EXPECT_GT(seen, 300);
}

TEST(Sight, FadesWithDistanceAndAngleAndStopsAtGatesButNotAtWater) {
    Scene scene(Rows(12, "....11....A...."));
    scene.overlay.set_area_cost(1, nav::kForbidden);
    const Observer guard = scene.observer({1, 0, 1}, {1, 0, 0}, {.range = 20, .angle = 180});
    EXPECT_NEAR(scene.senses.see(guard, {13, 0, 1}), 0.7, 1e-5);
    EXPECT_NEAR(scene.senses.see(guard, {1.0001F, 0, 11}), 0.375, 1e-3);
    EXPECT_EQ(scene.senses.see(guard, {6, 3, 1}), 0);
    EXPECT_GT(scene.senses.see(guard, {6, 0, -0.3F}), 0) << "in the margin of a wall";
    scene.overlay.set_gate_open(0, false);
    EXPECT_EQ(scene.senses.see(guard, {13, 0, 1}), 0);
    EXPECT_EQ(scene.senses.see(guard, {10.3F, 0, 1}), 0);
    EXPECT_EQ(scene.senses.see(guard, {std::nanf(""), 0, 1}), 0);
}

TEST(Sight, IsStoppedByAHill) {
    for (const float height : {1.0F, 2.5F}) {
        Plan plan = draw_plan(Rows(2, std::string(16, '.')), 16);
        for (Plan::Polygon& polygon : plan.polygons) {
            for (Plan::Corner& corner : polygon.corners) {
                corner.y = height * (1 - std::abs(static_cast<float>(corner.x) * 2 / nav::kTileUnits - 1));
            }
        }
        Scene scene(to_input(plan));
        EXPECT_EQ(scene.senses.see(scene.observer({0, 0, 1}, {1, 0, 0}), {16, 0, 1}) > 0, height < 1.6F);
    }
}

TEST(Sight, AsksTheGameWhenItCan) {
    const Scene scene({"...#..."});
    Vec3 asked;
    const auto clear = [](void* user, Vec3 eye, Vec3 target) {
        *static_cast<Vec3*>(user) = eye;
        return target.x < 6;
    };
    Senses senses = *Senses::create(scene.asset, scene.mesh, {.line_of_sight = clear, .user = &asked});
    const Observer guard = scene.observer({1, 0, 0.5F}, {1, 0, 0});
    EXPECT_GT(senses.see(guard, {5, 0, 0.5F}), 0);
    EXPECT_EQ(senses.see(guard, {6.5F, 0, 0.5F}), 0);
    EXPECT_EQ(asked, Vec3(1, 1.6F, 0.5F));
}

TEST(Hearing, GoesByTheShortestPath) {
    Random random(2);
    Scene scene(maze(random, 110));
    VisibilityOracle oracle(scene.asset, scene.mesh, scene.overlay);
    const std::vector<nav::Location> spots = scatter(scene.mesh, 120, random);
    int walled_off = 0;
    for (std::size_t index = 1; index < spots.size(); ++index) {
        const double distance = oracle.shortest(spots[index - 1], spots[index]);
        const Heard heard = scene.senses.hear(spots[index - 1], {spots[index].position, 7}, 2);
        EXPECT_NEAR(heard.loudness, std::max(1 - distance / 14, 0.0), 1e-3);
        walled_off += distance > 14 && length(spots[index].position - spots[index - 1].position) < 14 ? 1 : 0;
    }
    EXPECT_GT(walled_off, 3);
}

TEST(Hearing, ComesRoundCornersAndIsMuffledByGates) {
    nav::AssemblyInput input = to_input(draw_plan({"...A....  ..", "...#....", "........"}));
    input.links = {{.id = "leap", .from = {7.5F, 0, 0.5F}, .to = {10.5F, 0, 0.5F}}};
    Scene scene(input);
    const nav::Location listener = scene.mesh.nearest({1, 0, 0.5F});
    const Noise noise{{6, 0, 0.5F}, 20};
    EXPECT_NEAR(scene.senses.hear(listener, noise).distance, 5, 1e-3);
    EXPECT_EQ(scene.senses.hear(listener, noise).from, noise.position);
    EXPECT_EQ(scene.senses.hear(listener, {{11.5F, 0, 0.5F}, 50}).loudness, 0);
    scene.overlay.set_gate_open(0, false);
    EXPECT_NEAR(scene.senses.hear(listener, noise).distance, 2.5 + 1 + 2.5, 1e-3);
    EXPECT_EQ(scene.senses.hear(listener, noise).from, Vec3(3, 0, 2));
    EXPECT_NEAR(scene.senses.hear(listener, {{3.5F, 0, 0.5F}, 20}).distance, 2.5, 1e-3);

    Scene cell({"...A...."});
    cell.overlay.set_gate_open(0, false);
    EXPECT_NEAR(cell.senses.hear(cell.mesh.nearest({1, 0, 0.5F}), noise).distance, 5 + 8, 1e-3);
}

TEST(Memory, FadesAndMakesRoom) {
    Memory memory(10);
    memory.notice(1, {1, 0, 0}, {2, 0, 0});
    memory.update(4);
    memory.notice(2, {5, 0, 0}, {}, 0.7F, Sense::hearing);
    EXPECT_EQ(memory.all()[0].target, 2U);
    EXPECT_FLOAT_EQ(memory.recall(1)->confidence, 0.6F);
    EXPECT_EQ(memory.recall(1)->age, 4);
    memory.notice(2, {6, 0, 0}, {}, 0.1F, Sense::hearing);
    memory.update(6.5F);
    EXPECT_EQ(memory.recall(1), nullptr);
    EXPECT_EQ(memory.recall(2)->position.x, 6);

    for (std::uint32_t target = 10; target < 18; ++target) EXPECT_TRUE(memory.notice(target, {}, {}, 0.5F));
    EXPECT_EQ(memory.recall(2), nullptr);
    EXPECT_FALSE(memory.notice(3, {}, {}, 0.4F));
    memory.forget(12);
    EXPECT_EQ(memory.all().size(), 7U);
    EXPECT_FALSE(memory.notice(3, {std::nanf(""), 0, 0}));
}

TEST(Memory, ReckonsAlongWalls) {
    const World world(to_input(draw_plan(Rows(4, std::string(20, '.')))));
    const auto at = [&](float age) {
        return reckon(world.mesh, {.position = {1, 0, 1}, .velocity = {3, 0, 2}, .age = age}, 4).position;
    };
    EXPECT_LT(length(at(1) - Vec3(4, 0, 3)), 1e-3);
    EXPECT_LT(length(at(3) - Vec3(10, 0, 4)), 1e-2);
    EXPECT_LT(length(at(60) - Vec3(13, 0, 4)), 1e-2);
}

TEST(Occupancy, DiffusesAsARandomWalk) {
    const World world(to_input(draw_plan({std::string(100, '.')})));
    const SearchGrid grid = *SearchGrid::create(world.asset, world.mesh, 2);
    OccupancyMap map = *OccupancyMap::create(grid);
    const Vec3 start{51, 0, 0.5F};
    const auto moment = [&](int power) {
        double sum = 0;
        for (std::uint32_t cell = 0; cell < grid.cell_count(); ++cell) {
            const double steps = std::round((grid.cell(cell).position.x - start.x) / 2);
            EXPECT_TRUE(std::abs(steps) <= 12 || map.chances()[cell] == 0);
            sum += std::pow(steps, power) * map.chances()[cell];
        }
        return sum;
    };
    // Twelve steps, each of -1, 0 or 1 cells.
    map.place(start);
    for (int frame = 0; frame < 49; ++frame) map.spread(0.125F, 4);
    EXPECT_NEAR(moment(0), 1, 1e-5);
    EXPECT_NEAR(moment(1), 0, 1e-5);
    EXPECT_NEAR(moment(2), 12 * 2.0 / 3, 1e-3);
    map.place(start, {-4, 0, 0});
    map.spread(6, 4);
    EXPECT_LT(moment(1), -3);
    EXPECT_LT(map.where_to_search().position.x, 46);
}

TEST(Occupancy, ReachesExactlyWhatCanBeWalkedTo) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        Random random(seed);
        Rows rows = maze(random, 130);
        for (std::size_t z = 0; z < 20; ++z) rows[z][15] = 'A';
        Plan plan = draw_plan(rows);
        scramble(plan, random, true);
        for (const Plan::Polygon& polygon : draw_plan(Rows(5, "....."), 8, 4).polygons)
            plan.polygons.push_back(polygon);
        nav::AssemblyInput input = to_input(plan);
        if (seed % 2 == 0) input.links = {{.id = "ladder", .from = {6, 0, 6}, .to = {4, 4, 4}}};
        World world(input);
        world.overlay.set_gate_open(0, seed > 3);
        const SearchGrid grid =
            *SearchGrid::create(world.asset, world.mesh, 0.9F + 0.5F * static_cast<float>(seed));
        OccupancyMap map = *OccupancyMap::create(grid);
        const nav::Location start = grid.cell(grid.cell_at(world.mesh.nearest({8, 0, 10}, {3, 1}).position));
        ASSERT_EQ(map.place(start.position), Status::ok);
        map.spread(100, 4, &world.overlay);
        EXPECT_NEAR(total(map), 1, 1e-3);
        for (std::uint32_t cell = 0; cell < grid.cell_count(); ++cell) {
            EXPECT_EQ(map.chances()[cell] > 0, world.query.reachable(start, grid.cell(cell), &world.overlay))
                << seed << " " << cell;
        }
    }
}

TEST(Occupancy, LeadsAGuardToWhoeverHides) {
    Random random(4);
    Scene scene(maze(random, 70));
    const SearchGrid grid = *SearchGrid::create(scene.asset, scene.mesh, 1);
    OccupancyMap map = *OccupancyMap::create(grid);
    const nav::Location lost = scene.mesh.nearest({10, 0, 10}, {3, 1});
    Observer guard{lost, {1, 0, 0}, {.range = 6, .angle = 360}};
    const Vec3 hider = grid.cell(grid.cell_at(scene.query.random_point(lost, random).position)).position;
    map.place(lost.position);
    map.spread(30, 3);
    bool found = false;
    int looks = 0;
    for (; guard.location && looks < 200; ++looks) {
        found |= scene.senses.see(guard, hider) > 0;
        map.look(scene.senses, guard);
        const nav::Location next = map.where_to_search();
        if (next) {
            EXPECT_EQ(scene.senses.see(guard, next.position), 0);
            EXPECT_NEAR(total(map), 1, 1e-4);
        }
        guard.location = next;
    }
    EXPECT_TRUE(found);
    EXPECT_LT(looks, 60);
    EXPECT_EQ(total(map), 0);
}

TEST(Occupancy, SomeoneWhoSlipsRoundACornerIsBehindIt) {
    Scene scene({"..........", "########..", "########..", "########..", "########.."});
    const SearchGrid grid = *SearchGrid::create(scene.asset, scene.mesh, 1);
    OccupancyMap map = *OccupancyMap::create(grid);
    map.place({8.5F, 0, 0.5F}, {0, 0, 3});
    map.look(scene.senses, scene.observer({0.5F, 0, 0.5F}, {1, 0, 0}));
    ASSERT_TRUE(map.where_to_search());
    EXPECT_GT(map.where_to_search().position.z, 1);
}

TEST(Occupancy, NobodyHidesInsideACrate) {
    const World world(to_input(draw_plan(Rows(12, std::string(12, '.')))));
    nav::LiveMesh live = *nav::LiveMesh::create(world.asset);
    live.set_obstacle(1, {.position = {6, 0, 6}, .half_width = 2, .half_depth = 2});
    ASSERT_EQ(live.commit(), Status::ok);
    Senses senses = *Senses::create(world.asset, live.mesh());
    const SearchGrid grid = *SearchGrid::create(world.asset, live.mesh());
    OccupancyMap map = *OccupancyMap::create(grid);
    map.place({1, 0, 6});
    map.spread(20, 3);
    const Observer guard{live.mesh().nearest({1, 0, 6}), {1, 0, 0}, {.angle = 360}};
    EXPECT_EQ(senses.see(guard, {11, 0, 6}), 0);
    map.look(senses, guard);
    EXPECT_EQ(map.chances()[grid.cell_at({6, 0, 6})], 0);
    EXPECT_GT(map.chances()[grid.cell_at({11, 0, 6})], 0);
}

}  // namespace
}  // namespace ovenbird::test
