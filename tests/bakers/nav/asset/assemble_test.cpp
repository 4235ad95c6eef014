#include <tbb/global_control.h>

#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Three rooms of 9 m² and a speck of 1 m², some sharing tiles.
nav::AssemblyInput islands() {
    return to_input(draw_plan({"... ... ... .", "... ... ...", "... ... ..."}));
}

Bytes assemble(nav::Assembler& assembler, const nav::AssemblyInput& input, nav::AssemblyMode mode) {
    Progress progress;
    Diagnostics diagnostics;
    return assembler.assemble(input, mode, progress, diagnostics).value().bytes;
}

TEST(NavAssembly, PrunesSpecksUnlessSomethingLandsOnThem) {
    nav::AssemblyInput input = islands();
    input.min_island_area = 2;
    const World world(input);
    EXPECT_EQ(world.mesh.island_count(), 3U);
    ASSERT_EQ(world.assembly.reports[0].pruned.size(), 1U);
    const auto& speck = world.assembly.reports[0].pruned[0];
    EXPECT_TRUE(speck.too_small);
    EXPECT_EQ(speck.area, 1);
    EXPECT_EQ(speck.position, (Vec3{12.5F, 0, 0.5F}));

    input.links = {{.from = {1, 0, 1}, .to = {12.5F, 0, 0.5F}}};
    EXPECT_EQ(World(input).mesh.island_count(), 4U);
    input.links.clear();
    input.min_island_area = 100;
    EXPECT_EQ(World(input).mesh.island_count(), 4U);
}

TEST(NavAssembly, KeepsWhatSeedsReachAndReportsWhatCameLoose) {
    nav::AssemblyInput input = islands();
    input.profiles[0].snap.sideways = 0.2F;
    input.seeds = {{50, 0, 0}, {5, 0, 1}};
    input.links = {{.from = {5, 0, 1}, .to = {9, 0, 1}}, {.from = {1, 0, 1}, .to = {5, 0, 1}}};
    input.nodes = {{.position = {9, 0.5F, 2}}, {.position = {1, 0, 2}}};
    World world(input);
    const nav::ProfileReport& report = world.assembly.reports[0];
    EXPECT_EQ(world.mesh.island_count(), 2U);
    EXPECT_THAT(report.loose_seeds, ElementsAre(0));
    EXPECT_THAT(report.loose_nodes, ElementsAre(1));
    EXPECT_THAT(report.loose_links, ElementsAre(testing::FieldsAre(1, true, false)));
    EXPECT_EQ(world.mesh.node_location(0).position, (Vec3{9, 0, 2}));
    EXPECT_FALSE(world.mesh.link_ends(1)[1]);
    EXPECT_EQ(world.path(Vec3{4.5F, 0, 2}, Vec3{10, 0, 2}).status, nav::PathStatus::complete);

    input.links[1].two_way = true;
    EXPECT_EQ(World(input).mesh.island_count(), 3U);
    input.seeds.pop_back();
    EXPECT_EQ(World(input).mesh.island_count(), 4U);
}

TEST(NavAssembly, RegionsSayWhatLiesBehindAGate) {
    const World world(to_input(draw_plan({"......#....", "......AA...", "......#...."})));
    const auto region_at = [&](float x) {
        return world.mesh.polygon(world.mesh.nearest({x, 0, 1.5F}).polygon).region;
    };
    ASSERT_EQ(world.mesh.region_count(), 3U);
    const nav::RegionInfo gate = world.mesh.region(region_at(6.5F));
    EXPECT_EQ(gate.gate, 0U);
    EXPECT_EQ(gate.size, 2);
    EXPECT_THAT(gate.exits, testing::UnorderedElementsAre(testing::FieldsAre(region_at(1), nav::kNone),
                                                          testing::FieldsAre(region_at(10), nav::kNone)));
    EXPECT_EQ(world.mesh.region(region_at(1)).exits.size(), 1U);
    EXPECT_EQ(world.mesh.island_count(), 1U);
}

TEST(NavAssembly, JoinsNodesWithAClearWalkOnOneFloor) {
    Plan plan = draw_plan({"............", "..#.........", "............"});
    for (const Plan::Polygon& polygon : draw_plan({"..", ".."}, 8, 2.5F).polygons)
        plan.polygons.push_back(polygon);
    nav::AssemblyInput input = to_input(plan);
    for (const Vec3 at : {Vec3{0.5F, 0, 1.5F}, {4.5F, 0, 1.5F}, {2.5F, 0, 0.2F}, {11, 0, 1}, {1, 2.5F, 1}}) {
        input.nodes.push_back({.position = at});
    }
    input.join_within = 5;
    input.joins = {{.from = 3, .to = 0, .two_way = false}};
    const World world(input);
    EXPECT_THAT(world.assembly.reports[0].automatic_joins, ElementsAre(ElementsAre(0, 2), ElementsAre(1, 2)));
    EXPECT_THAT(world.mesh.node_joins(0), ElementsAre(2));
    EXPECT_THAT(world.mesh.node_joins(2), ElementsAre(0, 1));
    EXPECT_THAT(world.mesh.node_joins(3), ElementsAre(0));
    EXPECT_THAT(world.mesh.node_joins(4), IsEmpty());
}

TEST(NavAssembly, EachProfileHasItsOwnMeshAndElements) {
    nav::AssemblyInput input = islands();
    input.profiles.push_back({.name = "cart", .surface = to_surface(draw_plan({"......."}, 16))});
    input.profiles.push_back({.name = "giant"});
    input.links = {{.from = {1, 0, 0.5F}, .to = {5, 0, 0.5F}, .profiles = {0}}};
    input.nodes = {{.position = {1, 0, 0.5F}, .profiles = {1}}};
    input.routes = {{.stops = {{0, 0}}, .profiles = {1}}};
    const World world(input);
    const nav::Mesh cart = world.asset.mesh(world.asset.find_profile("cart"));
    EXPECT_EQ(cart.bounds(), (Box{{0, 0, 0}, {7, 0, 1}}));
    EXPECT_TRUE(world.mesh.link_ends(0)[0] && !cart.link_ends(0)[0]);
    EXPECT_TRUE(!world.mesh.node_location(0) && cart.node_location(0));
    EXPECT_TRUE(!world.mesh.has_route(0) && cart.has_route(0));
    EXPECT_EQ(world.asset.mesh(2).tile_count(), 0U);
    for (const nav::ProfileReport& report : world.assembly.reports) {
        EXPECT_TRUE(report.loose_links.empty() && report.loose_nodes.empty());
    }
}

TEST(NavAssembly, BytesDependOnNeitherEarlierWorkNorThreads) {
    nav::Assembler kept;
    Random random(6);
    std::vector<std::string> rows(24, std::string(24, '.'));
    nav::Surface earlier;
    for (int edit = 0; edit < 40; ++edit) {
        const std::uint32_t line = random.below(24);
        for (std::uint32_t at = random.below(12), end = at + 12; at < end; ++at) {
            (edit % 2 == 0 ? rows[line][at] : rows[at][line]) = "##1A"[edit % 7 % 4];
        }
        nav::AssemblyInput input = to_input(draw_plan(rows));
        for (auto& tile : input.profiles[0].surface.tiles) {
            for (const auto& old : earlier.tiles) tile = *old == *tile ? old : tile;
        }
        earlier = input.profiles[0].surface;
        if (edit % 3 != 0) input.seeds = {{random.uniform(0, 24), 0, random.uniform(0, 24)}};
        const auto mode = edit % 4 == 0 ? nav::AssemblyMode::preview : nav::AssemblyMode::full;
        const Bytes again = assemble(kept, input, mode);
        const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
        ASSERT_TRUE(again == World(input, mode).assembly.bytes) << edit;
    }
}

TEST(NavAssembly, RefusesAMeshTooWideAndStopsWhenCancelled) {
    Progress progress;
    Diagnostics diagnostics;
    const nav::AssemblyInput wide = to_input(draw_plan({"." + std::string(1022, ' ') + "."}, 1));
    EXPECT_FALSE(nav::Assembler().assemble(wide, nav::AssemblyMode::full, progress, diagnostics));
    progress.cancel();
    EXPECT_FALSE(nav::Assembler().assemble(islands(), nav::AssemblyMode::full, progress, diagnostics));
    EXPECT_THAT(codes(diagnostics), ElementsAre("nav.too-wide"));
}

TEST(NavAssembly, TheWidestMeshStillGivesExactPaths) {
    const std::string row(1023, '.');
    World world(to_input(draw_plan({row, std::string(1022, '#') + ".", row}, 1)));
    EXPECT_NEAR(world.path(Vec3{0, 0, 0}, Vec3{0, 0, 3}, true).length, 2 * std::hypot(1022, 1) + 1, 1e-3);
}

}  // namespace
}  // namespace ovenbird::test
