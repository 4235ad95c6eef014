#include <DetourAlloc.h>
#include <DetourNavMeshQuery.h>

#include <cstring>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "bakers/nav/import/model.h"
#include "formats/exchange/nav/writers.h"
#include "tests/bakers/nav/asset/scenes.h"
#include "tests/runtime/nav/oracle.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::HasSubstr;

nav::AssemblyInput yard() {
    Plan plan =
        draw_plan({"..........   ..", "..##..11..   ..", "..##..11..", "#####A####", ".........."}, 4);
    Random random(1);
    scramble(plan, random, false);
    nav::AssemblyInput input = to_input(plan);
    input.links = {{.id = "leap", .from = {9.5F, 0, 1}, .to = {13.5F, 0, 1}}};
    return input;
}

TEST(NavExport, ObjIsWeldedAndFacesUp) {
    nav::AssemblyInput input = yard();
    input.areas[1].name = "deep mud\nf 1 1 1";
    const World world(input);
    std::istringstream text(nav::write_obj(world.asset, world.mesh));
    std::vector<Vec3> vertices;
    std::set<std::pair<std::size_t, std::size_t>> edges;
    double area = 0;
    for (std::string kind, rest; text >> kind; std::getline(text, rest)) {
        if (Vec3 at; kind == "v" && text >> at.x >> at.y >> at.z) {
            EXPECT_THAT(vertices, testing::Not(testing::Contains(at)));
            vertices.push_back(at);
        } else if (std::size_t a = 0, b = 0, c = 0; kind == "f" && text >> a >> b >> c) {
            const float up =
                cross(vertices.at(b - 1) - vertices.at(a - 1), vertices.at(c - 1) - vertices.at(a - 1)).y;
            EXPECT_GT(up, 0);
            area += up / 2;
            EXPECT_TRUE(edges.emplace(a, b).second && edges.emplace(b, c).second &&
                        edges.emplace(c, a).second);
        }
    }
    EXPECT_EQ(area, 41);
}

TEST(NavExport, SvgKeepsNamesAsText) {
    nav::AssemblyInput input = yard();
    input.areas[1].name = "<script>&";
    input.nodes = {{.id = "</text>\"x\"\x01", .type = "]]><b>", .position = {4.5F, 0, 0.5F}}};
    const World world(input);
    const std::string svg = nav::write_svg(world.asset, world.mesh);
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(svg.c_str()));
    EXPECT_TRUE(document.select_nodes("//script | //b").empty());
    EXPECT_EQ(svg.find('\x01'), std::string::npos);
    std::string texts;
    for (const pugi::xpath_node& text : document.select_nodes("//text")) texts += text.node().child_value();
    for (const char* name : {"<script>&", "</text>\"x\"", "]]><b>", "leap", "41 m²"})
        EXPECT_THAT(texts, HasSubstr(name));
    EXPECT_TRUE(document.load_string(nav::write_svg(world.asset, world.asset.mesh(9)).c_str()));
}

/// Reads a tile set the way RecastDemo does.
class Detour {
public:
    explicit Detour(const World& world) {
        const Bytes file =
            nav::write_detour(world.asset, world.mesh, nav::DetourRefs::bits32, diagnostics).value();
        const std::byte* at = file.data();
        const auto read = [&](void* into, std::size_t size) {
            std::memcpy(into, std::exchange(at, at + size), size);
        };
        std::array<int, 3> header{};
        dtNavMeshParams params{};
        read(&header, sizeof header);
        read(&params, sizeof params);
        EXPECT_EQ(header[0], 'M' << 24 | 'S' << 16 | 'E' << 8 | 'T');
        EXPECT_EQ(mesh.init(&params), DT_SUCCESS);
        for (int tile = 0; tile < header[2]; ++tile) {
            dtTileRef ref = 0;
            int size = 0;
            read(&ref, sizeof ref);
            read(&size, sizeof size);
            auto* data = static_cast<unsigned char*>(dtAlloc(static_cast<std::size_t>(size), DT_ALLOC_PERM));
            read(data, static_cast<std::size_t>(size));
            EXPECT_EQ(mesh.addTile(data, size, DT_TILE_FREE_DATA, ref, nullptr), DT_SUCCESS);
        }
        EXPECT_EQ(at, file.data() + file.size());
        query.init(&mesh, 16384);
    }

    dtPolyRef locate(Vec3& point) const {
        constexpr Vec3 kReach{0.1F, 0.5F, 0.1F};
        dtPolyRef ref = 0;
        const Vec3 wanted = point;
        query.findNearestPoly(&wanted.x, &kReach.x, &filter, &ref, &point.x);
        return ref;
    }

    /// Nothing when the path is not complete.
    std::optional<float> path_length(Vec3 from, Vec3 to) const {
        const dtPolyRef start = locate(from);
        const dtPolyRef goal = locate(to);
        std::array<dtPolyRef, 1024> corridor{};
        std::array<Vec3, 1024> points;
        int count = 0;
        query.findPath(start, goal, &from.x, &to.x, &filter, corridor.data(), &count, 1024);
        if (count == 0 || corridor[static_cast<std::size_t>(count - 1)] != goal) return std::nullopt;
        query.findStraightPath(&from.x, &to.x, corridor.data(), count, &points[0].x, nullptr, nullptr, &count,
                               1024);
        float sum = 0;
        for (std::size_t index = 1; index < static_cast<std::size_t>(count); ++index)
            sum += plan_length(points[index] - points[index - 1]);
        return sum;
    }

    Diagnostics diagnostics;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
};

void expect_same_answers(World& world) {
    const Detour detour(world);
    Random random(3);
    const std::vector<nav::Location> points = scatter(world.mesh, 400, random);
    double ours = 0;
    double theirs = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const nav::Location from = world.mesh.slide(points[index - 1], points[index - 1].position);
        const nav::Location to = world.mesh.slide(points[index], points[index].position);
        Vec3 located = from.position;
        ASSERT_NE(detour.locate(located), 0U);
        ASSERT_LT(length(located - from.position), 0.03F) << index;
        const World::Path path = world.path(from, to, true);
        const std::optional<float> found = detour.path_length(from.position, to.position);
        ASSERT_EQ(found.has_value(), path.status == nav::PathStatus::complete) << index;
        if (!found) continue;
        EXPECT_GE(*found, path.length - 0.02F);
        ours += path.length;
        theirs += *found;
    }
    EXPECT_LT(theirs, ours * 1.1);
}

TEST(NavExport, DetourFindsOurPathsAcrossTilesAndLinks) {
    World world(yard());
    expect_same_answers(world);
}

TEST(NavExport, DetourGetsTheHeightsOfRollingGround) {
    nav::Scene scene;
    const auto ground = [](int x, int z) {
        return Vec3{static_cast<float>(x), static_cast<float>(std::sin(x * 0.5) * std::cos(z * 0.6)),
                    static_cast<float>(z)};
    };
    for (int x = -5; x < 45; ++x) {
        for (int z = -5; z < 45; ++z)
            add_quad(scene, {ground(x, z), ground(x, z + 1), ground(x + 1, z + 1), ground(x + 1, z)});
    }
    World world(bake_surface(scene, {.cell_height = 0.05F}));
    expect_same_answers(world);
}

TEST(NavExport, DetourAnswersAsWeDoOnPublicLevels) {
    OVENBIRD_NEEDS_CORPUS();
    for (const char* name :
         {"nav_test.obj", "dungeon.obj", "undulating.obj", "zdm2.glb", "parking_garage.dae"}) {
        SCOPED_TRACE(name);
        Diagnostics diagnostics;
        World world(bake_surface(nav::import_scene(corpus_folder() / "levels" / name, diagnostics).value()));
        expect_same_answers(world);
    }
}

TEST(NavExport, DetourMarksGatesAndWarnsOfALinkItCannotHold) {
    nav::AssemblyInput input = yard();
    input.gates[0].open = false;
    input.links[0].from = {0.5F, 0, 0.5F};
    Detour detour((World(input)));
    EXPECT_THAT(codes(detour.diagnostics), testing::ElementsAre("export.detour-link"));
    EXPECT_TRUE(detour.path_length({1, 0, 1}, {1, 0, 4.5F}));
    detour.filter.setExcludeFlags(16);
    EXPECT_FALSE(detour.path_length({1, 0, 1}, {1, 0, 4.5F}));
}

TEST(NavExport, WideDetourReferencesChangeOnlyThePrefixesAndLinks) {
    const World world(yard());
    Diagnostics diagnostics;
    const Bytes narrow =
        nav::write_detour(world.asset, world.mesh, nav::DetourRefs::bits32, diagnostics).value();
    const Bytes wide =
        nav::write_detour(world.asset, world.mesh, nav::DetourRefs::bits64, diagnostics).value();
    std::size_t at_narrow = 40;
    std::size_t at_wide = 40;
    for (std::uint64_t slot = 0; slot < world.mesh.tile_count(); ++slot) {
        std::array<std::uint32_t, 2> small{};
        std::array<std::uint64_t, 2> large{};
        dtMeshHeader header{};
        std::memcpy(&small, &narrow.at(at_narrow), sizeof small);
        std::memcpy(&large, &wide.at(at_wide), sizeof large);
        std::memcpy(&header, &wide.at(at_wide + sizeof large), sizeof header);
        EXPECT_EQ(large[0], std::uint64_t{1} << 48 | slot << 20);
        EXPECT_EQ(header.magic, DT_NAVMESH_MAGIC);
        EXPECT_EQ(large[1], small[1] + 4U * static_cast<unsigned>(header.maxLinkCount));
        at_narrow += sizeof small + small[1];
        at_wide += sizeof large + large[1];
    }
    EXPECT_EQ(at_wide, wide.size());
}

}  // namespace
}  // namespace ovenbird::test
