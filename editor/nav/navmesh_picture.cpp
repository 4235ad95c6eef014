#include "editor/nav/navmesh_picture.h"

#include <fmt/core.h>

#include <set>

#include "editor/nav/figures.h"

namespace ovenbird::editor {
namespace {

constexpr std::uint8_t kAlpha = 125;
constexpr Vec3 kLift{0, 0.02F, 0};

struct Grade {
    float below_degrees;
    const char* name;
    Colour colour;
};
constexpr std::array<Grade, 3> kGrades{{{10, "an angle under 10°", Colour::of(0xf0403a)},
                                        {20, "under 20°", Colour::of(0xf5c53a)},
                                        {61, "20° or more", Colour::of(0x3fc66b)}}};

struct Face {
    std::array<Vec3, 3> corners;
    Colour colour;
};
static_assert(sizeof(Face) == 40, "faces are hashed as bytes, so they must have no padding");

Colour quality_colour(const std::array<Vec3, 3>& corners) {
    float greatest_cosine = -1;
    for (std::size_t i = 0; i < 3; ++i) {
        greatest_cosine = std::max(greatest_cosine, dot(normalised(corners[(i + 1) % 3] - corners[i]),
                                                        normalised(corners[(i + 2) % 3] - corners[i])));
    }
    for (const Grade& grade : kGrades) {
        if (greatest_cosine > std::cos(grade.below_degrees * kRadiansPerDegree)) return grade.colour;
    }
    return kGrades.back().colour;
}

/// The faces, and a line along each edge that has a face on one side only and is not on the tile's seam.
std::shared_ptr<const Drawing> draw_tile(std::span<const Face> faces, const nav::TileGrid& grid) {
    const auto on_seam = [&](float from, float to) {
        return from == to && std::abs(std::remainder(from - grid.origin, grid.unit * nav::kTileUnits)) < 2e-3;
    };
    using Edge = std::array<float, 6>;
    const auto edge = [](Vec3 a, Vec3 b) { return Edge{a.x, a.y, a.z, b.x, b.y, b.z}; };
    std::vector<Edge> edges;
    for (const Face& face : faces) {
        for (std::size_t i = 0; i < 3; ++i) edges.push_back(edge(face.corners[i], face.corners[(i + 1) % 3]));
    }
    std::ranges::sort(edges);
    auto drawing = std::make_shared<Drawing>();
    for (const Face& face : faces) {
        drawing->add_triangle(face.corners, face.colour.with_alpha(kAlpha));
        const auto dark = [](std::uint8_t channel) { return static_cast<std::uint8_t>(channel * 2 / 5); };
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3 from = face.corners[i];
            const Vec3 to = face.corners[(i + 1) % 3];
            if (std::ranges::binary_search(edges, edge(to, from)) || on_seam(from.x, to.x) ||
                on_seam(from.z, to.z))
                continue;
            drawing->add_line(from, to,
                              {dark(face.colour.red), dark(face.colour.green), dark(face.colour.blue), 220},
                              1.3F);
        }
    }
    return drawing;
}

std::vector<std::pair<std::string, Colour>> legend_of(const nav::Asset& asset, const nav::Mesh& mesh,
                                                      Colouring colouring) {
    std::vector<std::pair<std::string, Colour>> legend;
    if (colouring == Colouring::quality) {
        for (const Grade& grade : kGrades) legend.emplace_back(grade.name, grade.colour);
    }
    if (colouring != Colouring::area) return legend;
    std::set<std::uint32_t> areas;
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region)
        areas.insert(mesh.region(region).area);
    for (const std::uint32_t index : areas) {
        const nav::AreaInfo area = asset.area(index);
        legend.emplace_back(
            area.cost == 1 ? std::string(area.name) : fmt::format("{} ×{}", area.name, area.cost),
            area_colour(area.name));
    }
    if (asset.gate_count() > 0) legend.emplace_back("gate", kGateColour);
    return legend;
}

/// The index of the baker's tile that holds a face.
std::size_t place_of(const Face& face, const nav::Surface& surface) {
    const std::array<Vec3, 3>& corners = face.corners;
    const auto index = [&](float Vec3::* axis) {
        const double middle = (double{corners[0].*axis} + corners[1].*axis + corners[2].*axis) / 3;
        return static_cast<std::int32_t>(
            std::floor((middle - surface.grid.origin) / (surface.grid.unit * nav::kTileUnits)));
    };
    const nav::TileKey key{index(&Vec3::x), index(&Vec3::z)};
    const auto found =
        std::ranges::lower_bound(surface.tiles, key, {}, [](const auto& each) { return each->key; });
    return static_cast<std::size_t>(found - surface.tiles.begin());
}

/// All that decides how a tile looks, beside the baker's tile itself.
std::string key_of(const nav::LevelBake& bake, std::size_t profile, Colouring colouring) {
    std::string key(1, static_cast<char>(colouring));
    for (const std::string& area : bake.areas) key += area + '\0';
    for (const auto& island : bake.profiles[profile].report.pruned)
        key.append(reinterpret_cast<const char*>(&island.position), sizeof(Vec3));
    return key;
}

}  // namespace

NavmeshPicture NavmeshPainter::paint(const nav::LevelBake& bake, std::size_t profile, Colouring colouring) {
    if (!bake.opened || profile >= bake.profiles.size()) return {};
    const nav::Mesh mesh = bake.opened->mesh(static_cast<std::uint32_t>(profile));
    NavmeshPicture picture{.legend = legend_of(*bake.opened, mesh, colouring),
                           .islands = mesh.island_count()};
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region)
        picture.area += mesh.region(region).size;

    Drawing joins;
    for (const auto& [from, to] : bake.profiles[profile].report.automatic_joins) {
        joins.add_line(bake.nodes[from].position, bake.nodes[to].position, kWhite.with_alpha(130), 1.1F);
    }
    picture.automatic_joins = std::make_shared<const Drawing>(std::move(joins));

    std::vector<Colour> area_colours;
    for (const std::string& name : bake.areas) area_colours.push_back(area_colour(name));
    const auto colour_of = [&](const nav::TriangleInfo& triangle) {
        constexpr double kGoldenShare = 0.618034;  // Spreads any run of islands evenly round the wheel.
        if (colouring == Colouring::quality) return quality_colour(triangle.corners);
        const nav::PolygonInfo polygon = mesh.polygon(triangle.polygon);
        if (colouring == Colouring::island)
            return colour_of_hue(static_cast<float>(std::fmod(0.55 + polygon.island * kGoldenShare, 1)));
        return polygon.gate != nav::kNone ? kGateColour : area_colours[polygon.area];
    };
    if (colouring == Colouring::hidden) return picture;
    const std::string key = key_of(bake, profile, colouring);
    // Island numbers may change all over the level when one tile does.
    const bool may_skip = std::exchange(key_, key) == key && colouring != Colouring::island &&
                          tiles_.size() == mesh.tile_count();
    const nav::Surface& surface = bake.profiles[profile].surface;
    tiles_.resize(mesh.tile_count());
    picture.tiles.reserve(tiles_.size());
    std::vector<Face> faces;
    for (std::uint32_t number = 0; number < tiles_.size(); ++number) {
        Tile& tile = tiles_[number];
        if (!may_skip || tile.place >= surface.tiles.size() || surface.tiles[tile.place] != tile.source) {
            faces.resize(mesh.triangle_count(number));
            for (std::uint32_t index = 0; index < faces.size(); ++index) {
                const nav::TriangleInfo triangle = mesh.triangle(number, index);
                faces[index] = {triangle.corners, colour_of(triangle)};
            }
            const std::size_t content = std::hash<std::string_view>{}(
                {reinterpret_cast<const char*>(faces.data()), faces.size() * sizeof(Face)});
            if (std::exchange(tile.content, content) != content)
                tile.drawing = draw_tile(faces, surface.grid);
            tile.place = faces.empty() ? surface.tiles.size() : place_of(faces.front(), surface);
            tile.source = tile.place < surface.tiles.size() ? surface.tiles[tile.place] : nullptr;
        }
        picture.tiles.push_back({tile.drawing, Layer::Style::decal, kLift});
    }
    return picture;
}

}  // namespace ovenbird::editor
