#include <sstream>

#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using nav::PathStatus;

/// What docs/nav-runtime.md promises of a path that is not exact.
constexpr double kLongestShare = 1.05;

void expect_walkable(World& world, const World::Path& path) {
    double sum = 0;
    for (std::size_t index = 1; index < path.points.size(); ++index) {
        const nav::PathPoint& from = path.points[index - 1];
        const Vec3 to = path.points[index].position;
        sum += plan_length(to - from.position);
        if (from.link != nav::kNone) continue;
        EXPECT_FALSE(world.mesh.raycast({from.position, from.polygon}, to, &world.overlay).blocked)
            << "leg " << index;
    }
    EXPECT_NEAR(sum, path.length, 1e-3);
}

/// Half of the points are on the lattice of half cells, where they line up with corners and edges.
std::vector<nav::Location> open_points(World& world, Random& random, std::size_t count) {
    std::vector<nav::Location> points;
    for (const nav::Location& drawn : scatter(world.mesh, count, random)) {
        const Vec3 lined_up{std::round(drawn.position.x * 2) / 2, 0, std::round(drawn.position.z * 2) / 2};
        const nav::Location point =
            world.mesh.nearest(random.below(2) == 0 ? lined_up : drawn.position, {}, &world.overlay);
        if (point) points.push_back(point);
    }
    return points;
}

TEST(NavPath, MatchesAVisibilityGraphOnRandomLevels) {
    int complete = 0;
    for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Plan plan = draw_plan(random_rows(random, seed % 3 == 0 ? "###AB1" : "#"), 4 << (seed % 4));
        scramble(plan, random, seed % 5 == 0);
        nav::AssemblyInput input = to_input(plan);
        for (std::uint32_t links = seed % 7 < 2 ? 4 : 0; links > 0; --links) {
            const auto end = [&] { return Vec3{random.uniform(0, 14), 0, random.uniform(0, 14)}; };
            input.links.push_back({.from = end(), .to = end(), .two_way = random.below(2) == 0});
        }
        World world(input, seed % 11 == 0 ? nav::AssemblyMode::preview : nav::AssemblyMode::full);
        world.overlay.set_gate_open(0, false);
        if (seed % 2 == 0) world.overlay.set_area_cost(1, nav::kForbidden);
        VisibilityOracle oracle(world.asset, world.mesh, world.overlay);
        const std::vector<nav::Location> points = open_points(world, random, 30);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const double shortest = oracle.shortest(points[index - 1], points[index]);
            const World::Path exact = world.path(points[index - 1], points[index], true);
            const World::Path quick = world.path(points[index - 1], points[index]);
            ASSERT_EQ(exact.status, std::isinf(shortest) ? PathStatus::partial : PathStatus::complete)
                << index;
            ASSERT_EQ(quick.status, exact.status);
            EXPECT_EQ(world.query.reachable(points[index - 1], points[index], &world.overlay),
                      !std::isinf(shortest));
            if (std::isinf(shortest)) continue;
            ++complete;
            EXPECT_NEAR(exact.length, shortest, 5e-4) << index;
            EXPECT_GE(quick.length, shortest - 5e-4);
            EXPECT_LE(quick.length, shortest * kLongestShare + 5e-4);
            expect_walkable(world, exact);
            expect_walkable(world, quick);
        }
    }
    EXPECT_GT(complete, 4000);
}

/// A mesh in the Polyanya authors' text format, moved to start at the origin.
Plan read_polyanya(const std::filesystem::path& file, double unit, Vec3& shift) {
    std::istringstream text(read_text(file));
    std::string word;
    std::size_t vertex_count = 0;
    std::size_t polygon_count = 0;
    text >> word >> word >> vertex_count >> polygon_count;
    std::vector<std::array<double, 2>> vertices(vertex_count);
    std::array<double, 2> least{1e9, 1e9};
    std::size_t count = 0;
    for (auto& vertex : vertices) {
        text >> vertex[0] >> vertex[1] >> count;
        while (count-- > 0) text >> word;
        least = {std::min(least[0], vertex[0]), std::min(least[1], vertex[1])};
    }
    shift = {static_cast<float>(least[0]), 0, static_cast<float>(least[1])};
    Plan plan{.grid = {.unit = unit}, .polygons = std::vector<Plan::Polygon>(polygon_count)};
    for (Plan::Polygon& polygon : plan.polygons) {
        text >> count;
        for (std::size_t corner = 0, index = 0; corner < count && text >> index; ++corner) {
            polygon.corners.push_back(
                {static_cast<std::int32_t>(std::lround((vertices[index][0] - least[0]) / unit)),
                 static_cast<std::int32_t>(std::lround((vertices[index][1] - least[1]) / unit))});
        }
        while (count-- > 0) text >> word;
    }
    return plan;
}

TEST(NavPath, GivesThePublishedLengths) {
    OVENBIRD_NEEDS_CORPUS();
    struct Case {
        std::string name;
        double unit;  ///< One that the vertices are whole multiples of.
        double tolerance;
    };
    for (const Case& item : {Case{"undulating", 0.005, 2e-3},
                             {"pillars", 0.005, 1e-4},
                             {"bad-ambig", 0.005, 0.02},
                             {"bad-collinear", 0.005, 0.02},
                             {"bad-collinear2-rot45", std::sqrt(0.5) / 128, 0.02}}) {
        const std::filesystem::path folder = corpus_folder() / "paths";
        Vec3 shift;
        World world(to_input(read_polyanya(folder / (item.name + ".mesh"), item.unit, shift)));
        std::istringstream text(read_text(folder / (item.name + ".scen")));
        std::string word;
        text >> word >> word;
        int checked = 0;
        Vec3 from;
        Vec3 to;
        for (double known = 0;
             text >> word >> word >> word >> word >> from.x >> from.z >> to.x >> to.z >> known;) {
            const World::Path path = world.path(from - shift, to - shift, true);
            EXPECT_EQ(path.status, PathStatus::complete);
            // The authors refuse an end where two parts of the mesh touch. We put it on one of them.
            if (known < 0) continue;
            EXPECT_NEAR(path.length, known, item.tolerance) << item.name << " " << checked;
            ++checked;
        }
        EXPECT_GT(checked, 0) << item.name;
    }
}

TEST(NavPath, CrossesDearGroundAsLightCrossesGlass) {
    std::vector<std::string> rows(10, std::string(30, '.'));
    rows.resize(20, std::string(30, '1'));
    for (const float cost : {0.5F, 1.5F, 3.0F, 20.0F}) {
        Plan plan = draw_plan(rows, 16);
        Random random(1);
        scramble(plan, random, false);
        World world(to_input(plan));
        ASSERT_EQ(world.overlay.set_area_cost(1, cost), Status::ok);
        double least = 1e9;
        for (int step = 0; step <= 30000; ++step) {
            const double x = step * 1e-3;
            least = std::min(least, std::hypot(x - 2, 8) + cost * std::hypot(27 - x, 7));
        }
        const World::Path path = world.path(Vec3{2, 0, 2}, Vec3{27, 0, 17});
        EXPECT_NEAR(path.cost, least, least * 1e-3) << cost;
        EXPECT_EQ(path.points.size(), 3U);
        EXPECT_NEAR(world.path(Vec3{2, 0, 2}, Vec3{27, 0, 17}, true).length, std::hypot(25, 15), 1e-4);
        EXPECT_EQ(world.path(Vec3{5.2F, 0, 2}, Vec3{5.2F, 0, 17}).points.size(), 2U);
    }
}

TEST(NavPath, GoesAroundMudOnlyWhenThatIsCheaper) {
    World world(to_input(draw_plan({".......", "..111..", "..111..", "..111..", "......."})));
    const Vec3 from{0.5F, 0, 2.5F};
    const Vec3 to{6.5F, 0, 2.5F};
    world.overlay.set_area_cost(1, 1.2F);
    EXPECT_NEAR(world.path(from, to).cost, 3 + 3 * 1.2, 1e-3);
    world.overlay.set_area_cost(1, 10);
    EXPECT_NEAR(world.path(from, to).cost, 3 + 2 * std::hypot(1.5, 1.5), 1e-3);
}

/// The cost of a path's legs on a grid of cells, by small steps. A leg along a border may be on either side,
/// so this gives the least and the most.
std::pair<double, double> sampled_cost(const std::vector<std::string>& rows, const World& world,
                                       const World::Path& path) {
    const auto cost_at = [&](float x, float z) {
        const auto size = static_cast<float>(rows.size());
        if (x < 0 || z < 0 || x >= size || z >= size) return nav::kForbidden;
        const char letter = rows[static_cast<std::size_t>(z)][static_cast<std::size_t>(x)];
        return letter == '#' ? nav::kForbidden : world.overlay.area_cost(letter == '.' ? 0U : letter - '0');
    };
    std::pair<double, double> sums;
    for (std::size_t index = 1; index < path.points.size(); ++index) {
        const Vec3 from = path.points[index - 1].position;
        const Vec3 along = path.points[index].position - from;
        for (int step = 0; step < 200; ++step) {
            const Vec3 at = from + along * ((static_cast<float>(step) + 0.5F) / 200);
            float least = nav::kForbidden;
            float most = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const float cost =
                    cost_at(at.x + (corner < 2 ? -1e-4F : 1e-4F), at.z + (corner % 2 == 0 ? -1e-4F : 1e-4F));
                least = std::min(least, cost);
                if (cost != nav::kForbidden) most = std::max(most, cost);
            }
            sums.first += plan_length(along) / 200 * least;
            sums.second += plan_length(along) / 200 * most;
        }
    }
    return sums;
}

TEST(NavPath, WithCostsIsWalkableAndCheaperThanTheShortest) {
    double priced_total = 0;
    double shortest_total = 0;
    for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const std::vector<std::string> rows = random_rows(random, "#1122");
        Plan plan = draw_plan(rows);
        scramble(plan, random, false);
        World world(to_input(plan));
        world.overlay.set_area_cost(1, 4);
        world.overlay.set_area_cost(2, seed % 2 == 0 ? 0.5F : 2);
        const std::vector<nav::Location> points = scatter(world.mesh, 16, random);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const World::Path path = world.path(points[index - 1], points[index]);
            const World::Path shortest = world.path(points[index - 1], points[index], true);
            ASSERT_EQ(path.status, shortest.status);
            const auto [least, most] = sampled_cost(rows, world, path);
            const double plain = sampled_cost(rows, world, shortest).first;
            EXPECT_GE(path.cost, least * 0.97);
            EXPECT_LE(path.cost, most * 1.03);
            // Borders are crossed at fixed points first, here half a metre from the best at most.
            EXPECT_LE(path.cost, plain * kLongestShare + 2);
            priced_total += path.cost;
            shortest_total += plain;
        }
    }
    EXPECT_LT(priced_total, shortest_total * 0.85);
}

TEST(NavPath, CrossesABorderThatIsInLineWithACorner) {
    World world(to_input(draw_plan({".....", "#1##.", "#.##."})));
    world.overlay.set_area_cost(1, 2);
    const World::Path path = world.path(Vec3{4.5F, 0, 2.5F}, Vec3{1.5F, 0, 2.5F});
    EXPECT_EQ(path.status, PathStatus::complete);
    EXPECT_NEAR(path.cost, std::hypot(0.5, 1.5) + 2 + 2 + std::hypot(0.5, 0.5), 0.3);
}

TEST(NavPath, StopsAtAClosedGateAndSaysSo) {
    World world(to_input(draw_plan({"...#...", "...A...", "...#..."})));
    const Vec3 from{0.5F, 0, 1.5F};
    const Vec3 to{6.5F, 0, 1.5F};
    const nav::Location in_gate = world.mesh.nearest({3.5F, 0, 1.5F});
    EXPECT_EQ(world.path(from, to).status, PathStatus::complete);
    ASSERT_EQ(world.overlay.set_gate_open(world.asset.find_gate("A"), false), Status::ok);
    const World::Path path = world.path(from, to);
    EXPECT_EQ(path.status, PathStatus::partial);
    EXPECT_EQ(path.points.back().position, (Vec3{3, 0, 1.5F}));
    EXPECT_EQ(world.path(in_gate, world.mesh.nearest(to)).status, PathStatus::complete);
    EXPECT_EQ(world.path(world.mesh.nearest(to), in_gate).status, PathStatus::partial);
    EXPECT_EQ(world.path(from, Vec3{50, 0, 0}).status, PathStatus::off_mesh);
}

TEST(NavPath, KnowsAnUnreachableGoalWithoutSearching) {
    std::vector<std::string> rows;
    for (int row = 0; row < 41; ++row) {
        rows.push_back(row % 2 == 0 ? std::string(40, '.') : row % 4 == 1 ? std::string(39, '#') + "." : ".");
    }
    rows[0] += "  ..";
    World world(to_input(draw_plan(rows)));
    const nav::Location from = world.mesh.nearest({0.5F, 0, 40.5F});
    const nav::Location to = world.mesh.nearest({43, 0, 0.5F});
    EXPECT_FALSE(world.mesh.connected(from.polygon, to.polygon));
    const nav::PathResult result = world.query.find_path(from, to, {}, {.allow_partial = false});
    EXPECT_EQ(result.status, PathStatus::unreachable);
    EXPECT_EQ(result.expanded, 0U);
    EXPECT_EQ(world.path(from, to).points.back().position, (Vec3{40, 0, 0.5F}));
}

TEST(NavPath, TakesALinkOfAnyLengthOnlyItsOwnWay) {
    nav::AssemblyInput input = to_input(draw_plan({"...." + std::string(100, ' ') + "...."}));
    input.gates = {{"hatch"}};
    input.links = {{.id = "zip", .from = {3, 0, 0.5F}, .to = {105, 0, 0.5F}, .cost = 2, .gate = 0}};
    World world(input);
    const Vec3 near{1, 0, 0.5F};
    const Vec3 far{107, 0, 0.5F};
    const World::Path path = world.path(near, far);
    ASSERT_EQ(path.points.size(), 4U);
    EXPECT_EQ(path.points[1].link, 0U);
    EXPECT_FLOAT_EQ(path.length, 106);
    EXPECT_FLOAT_EQ(path.cost, 4 + 2 * 102);
    EXPECT_EQ(world.path(far, near).status, PathStatus::partial);
    world.overlay.set_link_enabled(0, false);
    EXPECT_EQ(world.path(near, far).status, PathStatus::partial);
    world.overlay.set_link_enabled(0, true);
    world.overlay.set_gate_open(0, false);
    EXPECT_EQ(world.path(near, far).status, PathStatus::partial);
}

TEST(NavPath, PrefersACheapLinkThatStartsTheWrongWay) {
    nav::AssemblyInput input = to_input(draw_plan({std::string(60, '.')}));
    input.links = {{.from = {1, 0, 0.5F}, .to = {59, 0, 0.5F}, .cost = 0.01F}};
    EXPECT_NEAR(World(input).path(Vec3{10, 0, 0.5F}, Vec3{55, 0, 0.5F}).cost, 9 + 0.58 + 4, 1e-3);
}

TEST(NavPath, ReportsSmallBuffersAndSmallScratch) {
    World world(to_input(draw_plan({".#...", ".#.#.", "...#."})));
    const nav::Location from = world.mesh.nearest({0.5F, 0, 0.5F});
    const nav::Location to = world.mesh.nearest({4.5F, 0, 2.5F});
    std::array<nav::PathPoint, 2> two;
    const nav::PathResult result = world.query.find_path(from, to, two);
    EXPECT_EQ(result.point_count, 6U);
    EXPECT_EQ(two[1].position, (Vec3{1, 0, 2}));

    World open(to_input(draw_plan(std::vector<std::string>(9, "........."))));
    auto tiny = nav::Query::create(open.mesh, {.open_nodes = 1});
    EXPECT_EQ(tiny->find_path(open.mesh.nearest({4.5F, 0, 4.5F}), open.mesh.nearest({0, 0, 0}), two).status,
              PathStatus::out_of_scratch);
}

}  // namespace
}  // namespace ovenbird::test
