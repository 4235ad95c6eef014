// Faults that users reported in other navmesh libraries, each named by its report on GitHub.
#include "bakers/nav/import/model.h"
#include "tests/bakers/nav/asset/scenes.h"
#include "tests/runtime/nav/oracle.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using nav::PathStatus;

// recastnavigation/recastnavigation#239 and ikpil/DotRecast#64
TEST(BakedLevel, PathsOverOpenGroundAreStraightAtAnyTileSize) {
    nav::Scene scene;
    add_box(scene, {0, -1, 0}, {60, 0, 60});
    for (const Vec3 at : {Vec3{20, 0, 20}, {40, 0, 25}, {30, 0, 42}})
        add_box(scene, at - Vec3{0.5F, 0, 0.5F}, at + Vec3{0.5F, 4, 0.5F});
    for (const float tile : {8.0F, 16.0F, 32.0F, 38.4F}) {
        World world(bake_surface(scene, {.cell_size = tile / 128}));
        const World::Path path = world.path(Vec3{38, 0, 39}, Vec3{29, 0, 49});
        EXPECT_EQ(path.points.size(), 2U) << tile;
        EXPECT_NEAR(path.length, 13.454, 1e-3);
    }
}

// recastnavigation/recastnavigation#735
TEST(BakedLevel, TilesAgreeFarFromTheOrigin) {
    nav::Scene scene;
    add_box(scene, {5000, -1, 5000}, {5100, 0, 5100});
    World world(bake_surface(scene));
    for (const bool exact : {false, true}) {
        const World::Path path = world.path(Vec3{5002, 0, 5002}, Vec3{5098, 0, 5098}, exact);
        EXPECT_EQ(path.points.size(), 2U);
        EXPECT_NEAR(path.length, 96 * std::sqrt(2), 1e-3);
    }
    EXPECT_FALSE(world.mesh.raycast(world.mesh.nearest({5002, 0, 5002}), {5098, 0, 5098}).blocked);
    int seams = 0;
    for (std::uint32_t tile = 0; tile < world.mesh.tile_count(); ++tile) {
        for (nav::PolygonRef ref{tile, 0}; ref.index < world.mesh.polygon_count(tile); ++ref.index) {
            for (std::uint32_t index = 0; index < world.mesh.polygon(ref).corner_count; ++index) {
                const nav::CornerInfo corner = world.mesh.corner(ref, index);
                if (corner.neighbour.tile == tile || corner.neighbour.tile == nav::kNone) continue;
                std::vector<Vec3> theirs(world.mesh.polygon(corner.neighbour).corner_count);
                for (std::uint32_t at = 0; at < theirs.size(); ++at)
                    theirs[at] = world.mesh.corner(corner.neighbour, at).position;
                EXPECT_THAT(theirs, testing::Contains(corner.position));
                ++seams;
            }
        }
    }
    EXPECT_GE(seams, 24);
}

// recastnavigation/recastnavigation#477
TEST(BakedLevel, ALinkReachesManyTilesAway) {
    nav::Scene scene;
    add_box(scene, {0, -1, 0}, {5, 0, 5});
    add_box(scene, {105, -1, 0}, {110, 0, 5});
    nav::AssemblyInput input = bake_surface(scene, {.cell_size = 10.0F / 128});
    input.links = {{.from = {4, 0, 2}, .to = {106, 0, 2}, .two_way = true}};
    World world(input);
    EXPECT_NEAR(world.path(Vec3{1, 0, 2}, Vec3{109, 0, 2}).length, 108, 1e-3);
    EXPECT_NEAR(world.path(Vec3{109, 0, 2}, Vec3{1, 0, 2}).length, 108, 1e-3);
}

// isaac-mason/recast-navigation-js#453
TEST(BakedLevel, StackedLinksAllWork) {
    nav::Scene scene;
    for (const float y : {0.0F, 4.0F, 8.0F}) add_box(scene, {0, y - 0.2F, 0}, {10, y, 10});
    nav::AssemblyInput input = bake_surface(scene);
    input.links = {{.from = {5, 0, 5}, .to = {5, 4, 5}, .two_way = true},
                   {.from = {5, 4, 5}, .to = {5, 8, 5}, .two_way = true}};
    World world(input);
    for (const float from : {0.0F, 4.0F, 8.0F}) {
        for (const float to : {0.0F, 4.0F, 8.0F}) {
            const World::Path path = world.path(Vec3{2, from, 5}, Vec3{8, to, 5});
            EXPECT_EQ(path.status, PathStatus::complete);
            EXPECT_NEAR(path.cost, 6 + std::abs(to - from), 0.05);
        }
    }
}

// vleue/polyanya#142
TEST(BakedLevel, ExactSearchEndsBetweenPlateaus) {
    nav::Scene scene;
    add_box(scene, {0, -1, 0}, {30, 0, 12});
    for (const float side : {-1.0F, 1.0F}) {
        const auto span = [&](float near, float far, float z0, float z1, float y) {
            add_box(scene, {std::min(15 + side * near, 15 + side * far), 0, z0},
                    {std::max(15 + side * near, 15 + side * far), y, z1});
        };
        span(8, 15, 0, 12, 3);
        for (int step = 1; step < 10; ++step)
            span(3 + 0.5F * static_cast<float>(step), 8, 0, 3, 0.3F * static_cast<float>(step));
    }
    World world(bake_surface(scene));
    const Vec3 left{3, 3, 10};
    const Vec3 middle{15, 0, 6};
    const Vec3 right{27, 3, 10};
    const World::Path path = world.path(left, right, true);
    ASSERT_EQ(path.status, PathStatus::complete);
    EXPECT_LE(path.length, world.path(left, middle, true).length + world.path(middle, right, true).length);
    EXPECT_NEAR(path.length,
                VisibilityOracle(world.asset, world.mesh, world.overlay)
                    .shortest(world.mesh.nearest(left), world.mesh.nearest(right)),
                1e-3);
}

// andriyDev/landmass#34
TEST(BakedLevel, AnotherIslandIsUnreachableWithoutASearch) {
    nav::Scene scene;
    add_box(scene, {0, -1, 0}, {90, 0, 60});
    for (int wall = 1; wall < 30; ++wall) {
        const Vec3 start{3.0F * static_cast<float>(wall), 0, wall % 2 == 0 ? 0.0F : 3.0F};
        add_box(scene, start, start + Vec3{0.2F, 3, 57});
    }
    add_box(scene, {100, -1, 0}, {105, 0, 5});
    World world(bake_surface(scene));
    const nav::Location from = world.mesh.nearest({1, 0, 30});
    EXPECT_GT(world.path(from, world.mesh.nearest({89, 0, 30})).length, 1500);
    const nav::PathResult result =
        world.query.find_path(from, world.mesh.nearest({102, 0, 2}), {}, {.allow_partial = false});
    EXPECT_EQ(result.status, PathStatus::unreachable);
    EXPECT_EQ(result.expanded, 0U);
}

TEST(BakedLevel, ExactPathsMatchAVisibilityGraphWhereFloorsStack) {
    OVENBIRD_NEEDS_CORPUS();
    for (const char* name : {"nav_test.obj", "dungeon.obj", "parking_garage.dae"}) {
        Diagnostics diagnostics;
        World world(bake_surface(nav::import_scene(corpus_folder() / "levels" / name, diagnostics).value()));
        VisibilityOracle oracle(world.asset, world.mesh, world.overlay);
        Random random(1);
        const std::vector<nav::Location> points = scatter(world.mesh, 300, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const double shortest = oracle.shortest(points[index - 1], points[index]);
            const World::Path path = world.path(points[index - 1], points[index], true);
            ASSERT_EQ(path.status, std::isinf(shortest) ? PathStatus::partial : PathStatus::complete) << name;
            if (std::isinf(shortest)) continue;
            ASSERT_NEAR(path.length, shortest, 1e-3) << name;
        }
    }
}

}  // namespace
}  // namespace ovenbird::test
