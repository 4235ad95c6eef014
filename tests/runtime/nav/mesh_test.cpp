#include <cstring>

#include "formats/baked/nav.h"
#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

MATCHER_P(IsNear, point, "") {
    return length(arg - point) < 1e-3F;
}

const std::vector<std::string> kRoom{"..........", "....##....", "....##..11",
                                     "........11", "#####A####", ".........."};

TEST(NavMesh, NearestPicksTheFloorAndHonoursTheSnap) {
    Plan plan = draw_plan(kRoom);
    for (const Plan::Polygon& polygon : draw_plan({"...", "..."}, 8, 3).polygons)
        plan.polygons.push_back(polygon);
    World world(to_input(plan));
    EXPECT_EQ(world.mesh.nearest({1, 1.2F, 1}).position, (Vec3{1, 0, 1}));
    EXPECT_EQ(world.mesh.nearest({1, 1.8F, 1}).position, (Vec3{1, 3, 1}));
    EXPECT_EQ(world.mesh.nearest({4.3F, 0, 2}).position, (Vec3{4, 0, 2}));
    EXPECT_FALSE(world.mesh.nearest({4.3F, 0, 2}, {.sideways = 0.2F}));
    EXPECT_FALSE(world.mesh.nearest({7, 2.1F, 1}));
    EXPECT_FALSE(world.mesh.nearest({-0.8F, 0, -0.8F}));
    EXPECT_FALSE(world.mesh.nearest({std::nanf(""), 0, 0}));
    EXPECT_EQ(world.mesh.nearest({500, 0, -900}, {nav::kForbidden, 1}).position, (Vec3{10, 0, 0}));
    world.overlay.set_gate_open(0, false);
    EXPECT_EQ(world.mesh.nearest({5.5F, 0, 4.2F}, {}, &world.overlay).position, (Vec3{5.5F, 0, 4}));
}

TEST(NavMesh, GroundHeightFollowsASlope) {
    Plan plan = draw_plan(kRoom);
    for (Plan::Polygon& polygon : plan.polygons) {
        for (Plan::Corner& corner : polygon.corners)
            corner.y = static_cast<float>((0.3 * corner.x - 0.1 * corner.z) * plan.grid.unit);
    }
    Random random(3);
    scramble(plan, random, false);
    World world(to_input(plan));
    for (const nav::Location& point : scatter(world.mesh, 200, random)) {
        const Vec3 at = point.position;
        EXPECT_NEAR(world.mesh.ground_height(at + Vec3{0, 1, 0}).value(), 0.3 * at.x - 0.1 * at.z, 1e-3);
    }
    EXPECT_FALSE(world.mesh.ground_height({4.5F, 1, 2}));
}

TEST(NavMesh, RaycastStopsAtWallsAndClosedGates) {
    World world(to_input(draw_plan(kRoom)));
    const nav::RayHit hit = world.mesh.raycast(world.mesh.nearest({1, 0, 1.5F}), {7, 0, 2.5F});
    EXPECT_TRUE(hit.blocked);
    EXPECT_THAT(hit.end.position, IsNear(Vec3{4, 0, 2}));
    EXPECT_EQ(hit.normal, (Vec3{-1, 0, 0}));
    EXPECT_FALSE(world.mesh.raycast(world.mesh.nearest({0, 0, 1}), {10, 0, 1}).blocked);
    const nav::Location door = world.mesh.nearest({5.5F, 0, 3.5F});
    EXPECT_FALSE(world.mesh.raycast(door, {5.5F, 0, 5.5F}).blocked);
    world.overlay.set_gate_open(0, false);
    EXPECT_THAT(world.mesh.raycast(door, {5.5F, 0, 5.5F}, &world.overlay).end.position,
                IsNear(Vec3{5.5F, 0, 4}));
    EXPECT_TRUE(world.mesh.raycast({}, {1, 0, 1}).blocked);
}

TEST(NavMesh, RaycastIsClearExactlyWhenTheShortestPathIsStraight) {
    Random random(8);
    Plan plan = draw_plan(kRoom, 4);
    scramble(plan, random, true);
    World world(to_input(plan));
    VisibilityOracle oracle(world.asset, world.mesh, world.overlay);
    const std::vector<nav::Location> points = scatter(world.mesh, 500, random);
    for (std::size_t index = 1; index < points.size(); ++index) {
        const double detour = oracle.shortest(points[index - 1], points[index]) -
                              plan_length(points[index].position - points[index - 1].position);
        if (detour > 2e-6 && detour < 1e-4) continue;
        EXPECT_EQ(world.mesh.raycast(points[index - 1], points[index].position).blocked, detour >= 1e-4)
            << index;
    }
}

TEST(NavMesh, SlideFollowsWallsAndStopsInCorners) {
    World world(to_input(draw_plan(kRoom)));
    const auto slide = [&](Vec3 from, Vec3 to) {
        return world.mesh.slide(world.mesh.nearest(from), to).position;
    };
    EXPECT_THAT(slide({1, 0, 1}, {2, 0, 2}), IsNear(Vec3{2, 0, 2}));
    EXPECT_THAT(slide({1.5F, 0, 0.2F}, {9.3F, 0, -3}), IsNear(Vec3{9.3F, 0, 0}));
    EXPECT_THAT(slide({2, 0, 0.5F}, {-2, 0, -3}), IsNear(Vec3{0, 0, 0}));
    EXPECT_THAT(slide({3.5F, 0, 1.5F}, {6.5F, 0, 2}), IsNear(Vec3{4, 0, 2}));
    EXPECT_THAT(slide({3.9F, 0, 2.5F}, {4.5F, 0, 3.5F}), IsNear(Vec3{4.5F, 0, 3.5F}));
}

TEST(NavMesh, SlideNeverLeavesTheMeshOrPassesAWall) {
    Random random(5);
    Plan plan = draw_plan(kRoom, 4);
    scramble(plan, random, true);
    World world(to_input(plan));
    world.overlay.set_gate_open(0, false);
    nav::Location at = world.mesh.nearest({1, 0, 1});
    for (int step = 0; step < 5000; ++step) {
        const Vec3 target = at.position + Vec3{random.uniform(-1.5F, 1.5F), 0, random.uniform(-1.5F, 1.5F)};
        const nav::Location next = world.mesh.slide(at, target, &world.overlay);
        ASSERT_THAT(world.mesh.nearest(next.position).position, IsNear(next.position));
        ASSERT_LE(length(next.position - target), length(at.position - target) + 1e-4F);
        ASSERT_LT(next.position.z, 4.25F);
        at = next;
    }
}

TEST(NavMesh, RandomPointsAreReachableAndUniform) {
    Random random(2);
    Plan plan = draw_plan(kRoom, 4);
    scramble(plan, random, false);
    World world(to_input(plan));
    world.overlay.set_gate_open(0, false);
    std::map<std::pair<int, int>, int> counts;
    for (int draw = 0; draw < 36 * 400; ++draw) {
        const Vec3 at =
            world.query.random_point(world.mesh.nearest({1, 0, 1}), random, &world.overlay).position;
        ++counts[{static_cast<int>(at.x), static_cast<int>(at.z)}];
    }
    EXPECT_EQ(counts.size(), 36U);
    for (const auto& [cell, count] : counts) EXPECT_NEAR(count, 400, 80);
}

TEST(NavOverlay, RefusesWhatIsOutOfRange) {
    World world(to_input(draw_plan(kRoom)));
    EXPECT_EQ(world.overlay.set_gate_open(world.asset.find_gate("none"), false), Status::invalid_argument);
    EXPECT_EQ(world.overlay.set_link_enabled(0, false), Status::invalid_argument);
    for (const float cost : {0.0F, -1.0F, std::nanf("")}) {
        EXPECT_EQ(world.overlay.set_area_cost(1, cost), Status::invalid_argument);
    }
    EXPECT_EQ(world.overlay.area_cost(1), 1);
    EXPECT_EQ(world.asset.mesh(7).tile_count(), 0U);
    EXPECT_FALSE(world.asset.mesh(7).nearest({1, 0, 1}));
}

nav::AssemblyInput furnished_room() {
    Random random(4);
    Plan plan = draw_plan(kRoom, 4);
    scramble(plan, random, true);
    nav::AssemblyInput input = to_input(plan);
    input.areas[1].cost = 3;
    input.links = {{.id = "jump", .from = {1, 0, 3.5F}, .to = {1, 0, 5.5F}, .gate = 0}};
    input.nodes = {{.id = "a", .position = {1, 0, 1}, .tags = {"t"}, .properties = {{"key", 2.0}}},
                   {.id = "b", .position = {9, 0, 3}}};
    input.joins = {{0, 1}};
    input.routes = {{.id = "round", .stops = {{0, 1}, {1, 0}}}};
    return input;
}

struct CountingAllocator {
    Allocator hooks() {
        return {[](void* user, std::size_t size, std::size_t alignment) -> void* {
                    auto& self = *static_cast<CountingAllocator*>(user);
                    if (self.calls++ == self.failing_call) return nullptr;
                    self.live += size;
                    return default_allocator().allocate(nullptr, size, alignment);
                },
                [](void* user, void* block, std::size_t size, std::size_t alignment) {
                    static_cast<CountingAllocator*>(user)->live -= size;
                    default_allocator().release(nullptr, block, size, alignment);
                },
                this};
    }

    std::size_t failing_call = SIZE_MAX;
    std::size_t calls = 0;
    std::size_t live = 0;
};

/// Calls everything that reads the asset.
void exercise(const nav::Asset& asset, nav::Query& query, const nav::Overlay& overlay, Random& random) {
    const nav::Mesh mesh = asset.mesh();
    const Box bounds = mesh.bounds();
    const auto anywhere = [&] {
        return Vec3{random.uniform(bounds.min.x, bounds.max.x), 0,
                    random.uniform(bounds.min.z, bounds.max.z)};
    };
    std::array<nav::PathPoint, 8> points;
    for (int round = 0; round < 6; ++round) {
        const nav::Location from = round == 0 ? mesh.node_location(0) : mesh.nearest(anywhere());
        const nav::Location to = mesh.nearest(anywhere());
        query.find_path(from, to, points, {.overlay = &overlay, .exact = round % 2 == 1});
        query.random_point(from, random, &overlay);
        mesh.raycast(from, anywhere(), &overlay);
        mesh.slide(from, anywhere(), &overlay);
        mesh.corner(from.polygon, 0);
        mesh.region(mesh.polygon(from.polygon).region);
    }
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile)
        mesh.triangle(tile, mesh.triangle_count(tile) - 1);
    asset.find_node(asset.node_tag(0, 0));
    asset.find_link(asset.node_property(0, 0).key);
    for (const nav::RouteStop stop : asset.route(0).stops) mesh.node_joins(stop.node);
}

TEST(NavAsset, AllocatesOnlyToCreateAndSurvivesAnyRefusal) {
    const Bytes bytes = World(furnished_room()).assembly.bytes;
    for (std::size_t failing = 0;; ++failing) {
        CountingAllocator memory{.failing_call = failing};
        const Status status = [&] {
            const auto asset = nav::Asset::open(bytes, memory.hooks());
            if (!asset) return asset.status();
            const auto overlay = nav::Overlay::create(*asset, memory.hooks());
            if (!overlay) return overlay.status();
            auto query = nav::Query::create(asset->mesh(), {}, memory.hooks());
            if (!query) return query.status();
            const std::size_t calls = memory.calls;
            Random random(1);
            exercise(*asset, *query, *overlay, random);
            EXPECT_EQ(memory.calls, calls);
            return Status::ok;
        }();
        EXPECT_EQ(memory.live, 0U);
        ASSERT_EQ(status, memory.calls > failing ? Status::out_of_memory : Status::ok);
        if (status == Status::ok) break;
    }
}

TEST(NavAsset, DamageBehindARepairedChecksumIsRefusedOrHarmless) {
    const Bytes sound = World(furnished_room()).assembly.bytes;
    int refused = 0;
    int opened = 0;
    for (std::uint64_t seed = 0; seed < 20000; ++seed) {
        Random random(seed);
        Bytes bytes = sound;
        for (std::uint32_t count = 1 + random.below(3); count > 0; --count) {
            const std::size_t at = 32 + random.below(static_cast<std::uint32_t>(bytes.size() - 36));
            constexpr std::array<std::uint32_t, 6> kWords{0,          1,          0xFFFFFFFF,
                                                          0x7FC00000, 0x7F7FFFFF, 0x80000000};
            if (random.below(4) == 0) {
                std::memcpy(&bytes[at / 4 * 4], &kWords[random.below(kWords.size())], 4);
            } else {
                bytes[at] ^= std::byte{1} << random.below(random.below(2) == 0 ? 2 : 8);
            }
        }
        const std::uint64_t checksum = baked::checksum(bytes);
        std::memcpy(&bytes[offsetof(baked::Header, checksum)], &checksum, sizeof checksum);
        const auto asset = nav::Asset::open(bytes);
        if (!asset) {
            ASSERT_EQ(asset.status(), Status::malformed);
            ++refused;
            continue;
        }
        ++opened;
        auto overlay = nav::Overlay::create(*asset);
        overlay->set_gate_open(0, seed % 2 == 0);
        auto query = nav::Query::create(asset->mesh(), {.open_nodes = 256});
        exercise(*asset, *query, *overlay, random);
    }
    EXPECT_GT(refused, 5000);
    EXPECT_GT(opened, 2000);
}

}  // namespace
}  // namespace ovenbird::test
