// Sliced searches, and the mesh that changes under them.
#include <ovenbird/nav_live.h>
#include <ovenbird/nav_planner.h>

#include <numbers>

#include "bakers/nav/asset/tile_files.h"
#include "runtime/src/nav/data.h"
#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using nav::PathStatus;
using nav::PlacedObstacle;

nav::AssemblyInput with_radius(const Plan& plan, float radius) {
    nav::AssemblyInput input = to_input(plan);
    input.profiles[0].settings.radius = radius;
    return input;
}

struct LiveWorld : World {
    explicit LiveWorld(const nav::AssemblyInput& input)
        : World(input),
          live(*nav::LiveMesh::create(asset)),
          now(live.mesh()),
          live_query(*nav::Query::create(now)) {}

    void put(std::uint64_t id, const PlacedObstacle& obstacle) {
        ASSERT_EQ(live.set_obstacle(id, obstacle), Status::ok);
        ASSERT_EQ(live.commit(), Status::ok);
    }
    Path live_path(Vec3 from, Vec3 to) {
        return ask(live_query, now.nearest(from), now.nearest(to), {.overlay = &overlay, .exact = true});
    }

    nav::LiveMesh live;
    nav::Mesh now;
    nav::Query live_query;
};

/// From the obstacle's true outline, seen from above. Negative inside its rounding.
float gap_to(const PlacedObstacle& obstacle, Vec3 point) {
    const float angle = obstacle.facing * std::numbers::pi_v<float> / 180;
    const Vec3 away = point - obstacle.position;
    const float across = std::abs(away.x * std::cos(angle) - away.z * std::sin(angle));
    const float deep = std::abs(away.x * std::sin(angle) + away.z * std::cos(angle));
    return std::hypot(std::max(across - obstacle.half_width, 0.0F),
                      std::max(deep - obstacle.half_depth, 0.0F)) -
           obstacle.radius;
}

PlacedObstacle random_obstacle(Random& random, float size) {
    PlacedObstacle obstacle{{random.uniform(0, size), 0, random.uniform(0, size)}};
    if (random.below(3) == 0)
        obstacle.position = {std::floor(obstacle.position.x), 0, std::floor(obstacle.position.z)};
    if (random.below(3) == 0) {
        obstacle.radius = random.uniform(0.1F, 1.2F);
    } else {
        obstacle.half_width = static_cast<float>(1 + random.below(6)) / 4;
        obstacle.half_depth = random.uniform(0.05F, 1);
        obstacle.facing =
            random.below(2) == 0 ? random.uniform(-400, 400) : 45.0F * static_cast<float>(random.below(4));
    }
    return obstacle;
}

/// Every polygon is convex by exact tests, and every edge is the same from both sides.
bool is_sound(nav::Mesh mesh) {
    bool sound = true;
    for (const nav::TileView& tile : mesh.data().tiles) {
        for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
            const nav::Face face(tile, index);
            for (std::uint32_t edge = 0; edge < face.count; ++edge) {
                const nav::Point a = face.point(edge);
                const nav::Point b = face.point(face.next(edge));
                sound &= a != b && cross(b - a, face.point(face.next(face.next(edge))) - b) >= 0;
                const nav::Side side = mesh.data().across(tile, face.corners[edge]);
                if (!side) continue;
                const nav::Face other = side.face();
                sound &= other.point(side.edge) == b && other.point(other.next(side.edge)) == a &&
                         mesh.data().across(*side.tile, other.corners[side.edge]) == face.side(edge);
            }
        }
    }
    return sound;
}

TEST(NavObstacles, TakeTheirOwnGroundAndNoOther) {
    int covered = 0;
    int walked = 0;
    for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto rows = random_rows(random, "##A1");
        Plan plan = draw_plan(rows, 4 << (seed % 4));
        scramble(plan, random, seed % 2 == 0);
        const float radius = seed % 3 == 0 ? 0 : 0.25F;
        LiveWorld world(with_radius(plan, radius));
        // Some are moved and some removed, each in a commit of its own.
        for (int change = 0; change < 14; ++change)
            world.put(random.below(10), random_obstacle(random, static_cast<float>(rows.size())));
        world.live.remove_obstacle(random.below(10));
        ASSERT_EQ(world.live.commit(), Status::ok);
        ASSERT_TRUE(is_sound(world.now));

        std::vector<PlacedObstacle> obstacles;
        for (std::uint32_t index = 0; index < world.live.obstacle_count(); ++index)
            obstacles.push_back(world.live.obstacle(index));
        const auto room_at = [&](Vec3 point, float share, float slack) {
            return std::ranges::all_of(obstacles, [&](const PlacedObstacle& it) {
                return gap_to(it, point) + it.radius >= (it.radius + radius) * share + slack;
            });
        };
        for (const nav::Location& point : scatter(world.mesh, 150, random)) {
            const nav::Location found = world.now.nearest(point.position, {.sideways = 0});
            if (!room_at(point.position, 1, 1e-6F)) {
                EXPECT_FALSE(found);
                ++covered;
            }
            const Vec3 step{random.uniform(-1.5F, 1.5F), 0, random.uniform(-1.5F, 1.5F)};
            bool clear = true;
            for (int part = 0; part <= 20 && clear; ++part)
                clear = room_at(point.position + step * (static_cast<float>(part) / 20), 1.04F, 0.1F);
            if (!clear) continue;
            ASSERT_TRUE(found);
            const float before =
                length(world.mesh.raycast(point, point.position + step).end.position - point.position);
            EXPECT_NEAR(length(world.now.raycast(found, point.position + step).end.position - point.position),
                        before, 0.02);
            ++walked;
        }
    }
    EXPECT_GT(covered, 2000);
    EXPECT_GT(walked, 5000);
}

TEST(NavObstacles, LeaveAMeshOnWhichPathsMatchAVisibilityGraph) {
    int cut_off = 0;
    for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto rows = random_rows(random, "###A1");
        Plan plan = draw_plan(rows, 4 << (seed % 4));
        scramble(plan, random, seed % 2 == 0);
        nav::AssemblyInput input = with_radius(plan, 0.2F);
        input.links.push_back({.from = {1.5F, 0, 1.5F}, .to = {5.5F, 0, 4.5F}});
        LiveWorld world(input);
        for (std::uint64_t id = 0; id < 6; ++id)
            world.put(id, random_obstacle(random, static_cast<float>(rows.size())));
        VisibilityOracle oracle(world.asset, world.now, world.overlay);
        const std::vector<nav::Location> points = scatter(world.now, 20, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const double shortest = oracle.shortest(points[index - 1], points[index]);
            const World::Path path = ask(world.live_query, points[index - 1], points[index], {.exact = true});
            ASSERT_EQ(path.status, std::isinf(shortest) ? PathStatus::partial : PathStatus::complete);
            EXPECT_EQ(world.live_query.reachable(points[index - 1], points[index]), !std::isinf(shortest));
            EXPECT_NEAR(std::isinf(shortest) ? 0 : path.cost - shortest, 0, 1e-3);
            cut_off += std::isinf(shortest) ? 1 : 0;
        }
    }
    EXPECT_GT(cut_off, 30);
}

TEST(NavObstacles, KeepTheAgentsRadius) {
    // A corridor 5 m wide for an agent 1.2 m wide, whose mesh is the middle of it.
    LiveWorld world(with_radius(draw_plan(std::vector<std::string>(4, std::string(20, '.'))), 0.6F));
    for (const auto& [gap, status] : {std::pair(0.8F, PathStatus::partial),
                                      {1.19F, PathStatus::partial},
                                      {1.25F, PathStatus::complete}}) {
        world.put(1, {.position = {8, 0, 1 - gap / 2}, .half_width = 1, .half_depth = 1});
        world.put(2, {.position = {8, 0, 3 + gap / 2}, .half_width = 1, .half_depth = 1});
        EXPECT_EQ(world.live_path({1, 0, 2}, {19, 0, 2}).status, status) << gap;
    }
}

TEST(NavObstacles, CutTheirOwnFloorOnlyAndLeaveNoTrace) {
    Plan plan = draw_plan({"........"});
    for (const float y : {3.0F, 6.0F})
        std::ranges::copy(draw_plan({"........"}, 8, y).polygons, std::back_inserter(plan.polygons));
    LiveWorld world(with_radius(plan, 0.2F));
    const nav::Location held = world.now.nearest({7.5F, 6, 0.5F});
    world.put(7, {.position = {4, 3, 0.5F}, .radius = 1});
    for (const float y : {0.0F, 3.0F, 6.0F})
        EXPECT_EQ(world.live_path({1, y, 0.5F}, {7, y, 0.5F}).status,
                  y == 3 ? PathStatus::partial : PathStatus::complete);
    EXPECT_EQ(world.now.slide(held, {7, 0, 0.5F}).position, (Vec3{7, 6, 0.5F}));

    const std::uint32_t revision = world.now.revision();
    world.put(7, world.live.obstacle(0));
    EXPECT_EQ(world.now.revision(), revision);
    EXPECT_EQ(world.live.remove_obstacle(7), Status::ok);
    EXPECT_EQ(world.live.remove_obstacle(7), Status::invalid_argument);
    EXPECT_EQ(world.live.set_obstacle(1, {}), Status::invalid_argument);
    ASSERT_EQ(world.live.commit(), Status::ok);
    EXPECT_NE(world.now.revision(), revision);
    EXPECT_EQ(world.now.polygon_count(0), world.mesh.polygon_count(0));
}

TEST(NavObstacles, PushAnAgentOutOnItsOwnSideOfAWall) {
    Plan plan = draw_plan({"......#.", "......#."});
    LiveWorld world(with_radius(plan, 0.2F));
    const nav::Location agent = world.now.nearest({5.9F, 0, 1});
    world.put(1, {.position = {5.9F, 0, 1}, .half_width = 0.6F, .half_depth = 3});
    EXPECT_NEAR(world.now.relocate(agent).position.x, 5.1, 0.01);
}

TEST(NavStreaming, PathsSayWhenTilesAreMissing) {
    // Three tiles in a row. The two ends of the first are joined only through the second.
    nav::AssemblyInput input = to_input(
        draw_plan({"........A...", "####........", "........#...", "########....", "..##........"}, 8));
    input.nodes = {{.id = "far", .position = {11.5F, 0, 0.5F}}};
    LiveWorld world(input);
    const float whole = world.live_path({0.5F, 0, 0.5F}, {4.5F, 0, 4.5F}).length;
    ASSERT_EQ(world.live.focus(std::array{Vec3{1, 0, 1}}, 2, 4, {}), 0);
    ASSERT_EQ(world.live.commit(), Status::ok);
    EXPECT_FALSE(world.live.tile(1).loaded);
    EXPECT_EQ(world.now.node_location(0).polygon, nav::kUnloaded);

    for (const Vec3 goal : {Vec3{4.5F, 0, 4.5F}, Vec3{11.5F, 0, 0.5F}}) {
        const World::Path path = world.live_path({0.5F, 0, 0.5F}, goal);
        EXPECT_EQ(path.status, PathStatus::missing_tiles);
        EXPECT_EQ(path.missing_tile, 1);
        EXPECT_NEAR(path.points.back().position.x, 8, 1e-3);
    }
    EXPECT_EQ(world.live_path({0.5F, 0, 0.5F}, {0.5F, 0, 4.5F}).status, PathStatus::partial);
    EXPECT_EQ(world.live_path({0.5F, 0, 0.5F}, {0.5F, 0, 2.5F}).status, PathStatus::complete);
    EXPECT_EQ(world.live_path({11.5F, 0, 0.5F}, {0.5F, 0, 2.5F}).status, PathStatus::missing_tiles);

    std::array<std::uint32_t, 4> wanted{};
    ASSERT_EQ(world.live.focus(std::array{Vec3{7, 0, 1}}, 2, 4, wanted), 1);
    ASSERT_EQ(world.live.load_tile(wanted[0]), Status::ok);
    ASSERT_EQ(world.live.commit(), Status::ok);
    EXPECT_EQ(world.live_path({0.5F, 0, 0.5F}, {4.5F, 0, 4.5F}).length, whole);
}

/// Counts what a game's allocator holds, and can refuse.
struct Ledger {
    std::size_t held = 0;
    int allowed = -1;
    Allocator allocator{.allocate = [](void* user, std::size_t size, std::size_t alignment) -> void* {
                            Ledger& ledger = *static_cast<Ledger*>(user);
                            if (ledger.allowed-- == 0) return nullptr;
                            ledger.held += size;
                            return default_allocator().allocate(nullptr, size, alignment);
                        },
                        .release =
                            [](void* user, void* block, std::size_t size, std::size_t alignment) {
                                static_cast<Ledger*>(user)->held -= size;
                                default_allocator().release(nullptr, block, size, alignment);
                            },
                        .user = this};
};

/// Reads an .obtiles file as a game would: each part into memory of its own.
struct Streamed {
    Streamed(Bytes whole, const Allocator& allocator)
        : file(std::move(whole)),
          resident(part(0, *nav::resident_size(std::span(file).first(32)))),
          asset(*nav::Asset::open(resident)),
          live(*nav::LiveMesh::create(asset, 0, allocator)) {}

    Bytes part(std::uint64_t offset, std::size_t size) const {
        const auto bytes = std::span(file).subspan(offset, size);
        return {bytes.begin(), bytes.end()};
    }
    Status load(std::uint32_t tile) {
        return live.load_tile(tile, part(live.tile(tile).offset, live.tile(tile).size));
    }

    Bytes file;
    Bytes resident;
    nav::Asset asset;
    nav::LiveMesh live;
};

TEST(NavStreaming, TilesLoadedInAnyOrderGiveTheWholeLevel) {
    int missing = 0;
    for (std::uint64_t seed = 0; seed < 25 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const auto rows = random_rows(random, "###A1");
        nav::AssemblyInput input = with_radius(draw_plan(rows, 4), 0.2F);
        input.links.push_back({.from = {1.5F, 0, 1.5F}, .to = {5.5F, 0, 5.5F}});
        input.nodes.push_back({.position = {2.5F, 0, 2.5F}});
        input.flow_fields.push_back({.goals = {0}});
        LiveWorld whole(input);
        Streamed streamed(nav::write_tile_files(whole.assembly.bytes, whole.asset), default_allocator());
        const nav::Mesh mesh = streamed.live.mesh();
        nav::Query query = *nav::Query::create(mesh);
        for (std::uint64_t id = 0; id < 4; ++id) {
            whole.put(id, random_obstacle(random, static_cast<float>(rows.size())));
            streamed.live.set_obstacle(id, whole.live.obstacle(static_cast<std::uint32_t>(id)));
        }
        const std::vector<nav::Location> points = scatter(whole.now, 12, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const Vec3 from = points[index - 1].position;
            const Vec3 to = points[index].position;
            const World::Path expected = whole.live_path(from, to);
            for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile)
                ASSERT_EQ(random.below(2) == 0 ? streamed.load(tile) : streamed.live.unload_tile(tile),
                          Status::ok);
            // Loading what each path asks for must end in the truth about whether there is one.
            World::Path path;
            do {
                ASSERT_EQ(path.missing_tile == nav::kNone ? Status::ok : streamed.load(path.missing_tile),
                          Status::ok);
                ASSERT_EQ(streamed.live.commit(), Status::ok);
                ASSERT_TRUE(is_sound(mesh));
                path = ask(query, mesh.nearest(from), mesh.nearest(to), {.exact = true});
                missing += path.status == PathStatus::missing_tiles ? 1 : 0;
            } while (path.status == PathStatus::missing_tiles &&
                     !streamed.live.tile(path.missing_tile).loaded);
            EXPECT_EQ(path.status, expected.status);

            for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) streamed.load(tile);
            streamed.live.commit();
            EXPECT_EQ(ask(query, mesh.nearest(from), mesh.nearest(to), {.exact = true}).length,
                      expected.length);
            EXPECT_EQ(mesh.flow(0, mesh.nearest(from)).time,
                      whole.mesh.flow(0, whole.mesh.nearest(from)).time);
        }
    }
    EXPECT_GT(missing, 300);
}

TEST(NavStreaming, HoldsOnlyWhatIsLoadedAndRefusesOtherBytes) {
    World world(to_input(draw_plan(std::vector<std::string>(32, std::string(32, '.')))));
    Ledger ledger;
    Streamed streamed(nav::write_tile_files(world.assembly.bytes, world.asset), ledger.allocator);
    EXPECT_LT(streamed.resident.size() * 50, streamed.file.size());
    const nav::TileInfo first = streamed.live.tile(0);
    EXPECT_EQ(first.bounds, (Box{{0, 0, 0}, {8, 0, 8}}));
    EXPECT_EQ(streamed.live.load_tile(5, streamed.part(first.offset, streamed.live.tile(5).size)),
              Status::bad_checksum);
    EXPECT_EQ(streamed.live.load_tile(0), Status::truncated);
    Bytes damaged = streamed.part(first.offset, first.size);
    damaged.back() ^= std::byte{1};
    EXPECT_EQ(streamed.live.load_tile(0, damaged), Status::bad_checksum);
    for (std::uint32_t tile = 0; tile < 16; ++tile) ASSERT_EQ(streamed.load(tile), Status::ok);
    streamed.live.commit();
    const std::size_t loaded = ledger.held;
    streamed.live.focus({}, 0, 0, {});
    streamed.live.commit();
    EXPECT_EQ(loaded - ledger.held, streamed.file.size() - streamed.resident.size());
}

TEST(NavObstacles, SurviveAnyRefusalOfMemory) {
    World world(with_radius(draw_plan({"................", "...1.....A......", "................"}), 0.2F));
    for (int allowed = 0;; ++allowed) {
        Ledger ledger{.allowed = allowed};
        if (Result<nav::LiveMesh> live = nav::LiveMesh::create(world.asset, 0, ledger.allocator)) {
            nav::Query query = *nav::Query::create(live->mesh());
            const auto across = [&] {
                return ask(query, live->mesh().nearest({1, 0, 1}), live->mesh().nearest({15, 0, 1})).status;
            };
            while (live->set_obstacle(1, {.position = {8, 0, 1.5F}, .radius = 2}) != Status::ok) continue;
            while (live->commit() != Status::ok) EXPECT_NE(across(), PathStatus::complete);
            EXPECT_EQ(across(), PathStatus::partial);
            EXPECT_TRUE(is_sound(live->mesh()));
        }
        ASSERT_EQ(ledger.held, 0);
        if (ledger.allowed >= 0) break;
    }
}

TEST(NavSlices, GiveTheSamePathAsOneCall) {
    int slices = 0;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        Random random(seed);
        World world(to_input(draw_plan(random_rows(random, "###A1"))));
        world.overlay.set_area_cost(1, seed % 2 == 0 ? 3 : 1);
        const std::vector<nav::Location> points = scatter(world.mesh, 10, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            world.overlay.set_gate_open(0, index % 2 == 0);
            const World::Path whole = world.path(points[index - 1], points[index]);
            world.query.begin_path(points[index - 1], points[index], {.overlay = &world.overlay});
            world.overlay.set_gate_open(0, index % 2 != 0);
            nav::PathResult result;
            while ((result = world.query.continue_path(3, {})).status == PathStatus::searching) ++slices;
            EXPECT_THAT(result, testing::FieldsAre(whole.status, whole.point_count, whole.length, whole.cost,
                                                   whole.expanded, nav::kNone));
        }
    }
    EXPECT_GT(slices, 1000);
}

TEST(NavPlanner, KeepsToItsBudgetAndSearchesAgainAfterAChange) {
    LiveWorld world(
        with_radius(draw_plan({"....A....", ".#######.", "....1....", ".#######.", "........."}), 0.1F));
    nav::Planner planner = *nav::Planner::create(world.now, {.slots = 40});
    const nav::Location from = world.now.nearest({0.5F, 0, 0.5F});
    const nav::Location to = world.now.nearest({8.5F, 0, 0.5F});
    for (std::uint32_t slot = 0; slot < 40; ++slot)
        planner.request(slot, from, to, {.overlay = &world.overlay});
    EXPECT_EQ(planner.request(40, from, to), Status::invalid_argument);
    planner.cancel(5);
    EXPECT_EQ(planner.path(0).result.status, PathStatus::searching);
    const auto settle = [&] {
        int frames = 0;
        do {
            EXPECT_LE(planner.update(30), 30 + 20);
            ++frames;
        } while (planner.waiting() > 0);
        EXPECT_GT(frames, 8);
        EXPECT_FALSE(planner.path(39).stale);
        return std::ranges::max(planner.path(39).points, {},
                                [](const auto& point) { return point.position.z; })
            .position.z;
    };
    EXPECT_EQ(settle(), 0.5);
    world.overlay.set_gate_open(0, true);
    EXPECT_EQ(planner.update(30), 0);
    world.overlay.set_gate_open(0, false);
    EXPECT_TRUE(planner.path(39).stale);
    EXPECT_NEAR(settle(), 2.5, 0.501);
    world.overlay.set_area_cost(1, 50);
    EXPECT_NEAR(settle(), 4.5, 0.501);
    world.put(1, {.position = {4, 0, 4.5F}, .radius = 0.6F});
    EXPECT_NEAR(settle(), 2.5, 0.501);
    EXPECT_EQ(planner.path(39).version, 4);
    EXPECT_EQ(planner.path(5).version, 0);

    // A mesh that changes every frame starves nobody.
    planner.request(5, from, to);
    for (int frame = 0; frame < 400 && planner.path(5).version == 0; ++frame) {
        world.put(1, {.position = {4 + 0.1F * static_cast<float>(frame % 2), 0, 4.5F}, .radius = 0.6F});
        planner.update(1);
    }
    EXPECT_EQ(planner.path(5).result.status, PathStatus::complete);
}

TEST(NavPlanner, CanPlanThroughClosedGates) {
    World world(to_input(draw_plan({"..A.."})));
    world.overlay.set_gate_open(0, false);
    EXPECT_EQ(world.path(Vec3{0.5F, 0, 0.5F}, {4.5F, 0, 0.5F}).status, PathStatus::partial);
    EXPECT_EQ(world.path({0.5F, 0, 0.5F}, {4.5F, 0, 0.5F}, {.through_gates = true}).status,
              PathStatus::complete);
}

}  // namespace
}  // namespace ovenbird::test
