// What an opened asset and an overlay hold. The bakers build the same views over tiles that are not saved
// yet.
#pragma once

#include <ovenbird/nav_query.h>

#include <algorithm>
#include <new>

#include "formats/baked/nav.h"
#include "runtime/src/core/buffer.h"

namespace ovenbird::nav {

namespace stored = baked::nav;

/// Query points are rounded to this many steps a unit.
inline constexpr std::int32_t kLatticeSteps = 64;

/// A position or direction seen from above, in tile units from the grid's origin. Vertices are whole numbers
/// and query points are rounded to a binary fraction, so differences are exact and `cross` never has the
/// wrong sign. "Left" and "right" in this folder take x as pointing right and z as pointing up.
struct Point {
    double x = 0;
    double z = 0;

    friend bool operator==(Point, Point) = default;
    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.z + b.z}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.z - b.z}; }
    friend Point operator*(Point a, double factor) { return {a.x * factor, a.z * factor}; }
    /// Positive when `b` points to the left of `a`.
    friend double cross(Point a, Point b) { return a.x * b.z - a.z * b.x; }
    friend double dot(Point a, Point b) { return a.x * b.x + a.z * b.z; }
    friend double length(Point a) { return std::sqrt(dot(a, a)); }
};

struct TileView {
    TileView() = default;
    /// `block` must hold what its header says.
    TileView(std::int32_t tile_x, std::int32_t tile_z, const std::uint32_t* block);
    /// Stands in for a tile that is not loaded.
    static TileView absent(std::int32_t tile_x, std::int32_t tile_z);

    Point point(std::uint32_t vertex) const {
        return {offset.x + vertices[vertex].x, offset.z + vertices[vertex].z};
    }

    Point offset;
    std::int64_t lattice_x = 0;  ///< The offset again, in steps of the lattice.
    std::int64_t lattice_z = 0;
    const stored::Vertex* vertices = nullptr;
    const stored::Polygon* polygons = nullptr;
    const stored::Corner* corners = nullptr;
    const stored::Seam* seams = nullptr;
    const stored::Distances* landmarks = nullptr;  ///< Null when the asset has none.
    // Where the tile starts in arrays that cover the whole mesh.
    std::uint32_t first_vertex = 0;
    std::uint32_t first_polygon = 0;
    std::uint32_t first_corner = 0;
    std::int32_t x = 0;
    std::int32_t z = 0;
    const stored::BlockHeader* header = nullptr;
    const stored::Piece* pieces = nullptr;
    const std::uint32_t* regions = nullptr;  ///< For each piece.
    const stored::Slot* slots = nullptr;
    const stored::Triangle* triangles = nullptr;
    const std::uint16_t* covers = nullptr;
    std::span<const std::uint32_t> flow;

    // In a live mesh.
    const TileView* baked = nullptr;
    /// Where obstacles have cut the tile: for each polygon, the one of `baked` that it is part of. Such a
    /// tile has no triangles or landmarks of its own.
    const std::uint16_t* origins = nullptr;
    bool missing = false;
    bool renumbered = false;  ///< At some time, so that a reference may name another polygon than it did.
};

struct Face;

/// A polygon with one of its edges, or the corner where that edge starts.
struct Side {
    const TileView* tile = nullptr;  ///< Null beyond a wall.
    std::uint16_t polygon = 0;
    std::uint16_t edge = 0;

    friend bool operator==(Side, Side) = default;
    explicit operator bool() const { return tile != nullptr; }
    Face face() const;
};

/// One polygon, resolved.
struct Face {
    Face() = default;
    Face(const TileView& owner, std::uint32_t polygon)
        : tile(&owner),
          corners(owner.corners + owner.polygons[polygon].first_corner),
          index(polygon),
          count(owner.polygons[polygon].corner_count),
          lattice_x(owner.lattice_x),
          lattice_z(owner.lattice_z) {}

    std::uint32_t next(std::uint32_t corner) const { return (corner + 1) * (corner + 1 != count); }
    std::uint32_t previous(std::uint32_t corner) const { return corner + count * (corner == 0) - 1; }
    Point point(std::uint32_t corner) const {
        return tile->offset + Point{1.0 * corners[corner].x, 1.0 * corners[corner].z};
    }
    const stored::Polygon& polygon() const { return tile->polygons[index]; }
    const stored::Piece& piece() const { return tile->pieces[polygon().piece]; }
    std::uint32_t region() const { return tile->regions[polygon().piece]; }
    Side side(std::uint32_t edge) const {
        return {tile, static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(edge)};
    }
    /// A bit for each edge.
    std::uint32_t all_edges() const { return 0xFFFFFFFF >> (32 - count); }
    /// The triangles that give its heights.
    std::uint32_t triangle_count() const {
        const stored::Polygon& after = tile->polygons[index + 1];
        return after.first_triangle - polygon().first_triangle + after.first_cover - polygon().first_cover;
    }
    const stored::Triangle& triangle(std::uint32_t number) const {
        const std::uint32_t own = tile->polygons[index + 1].first_triangle - polygon().first_triangle;
        return tile->triangles[number < own ? polygon().first_triangle + number
                                            : tile->covers[polygon().first_cover + number - own]];
    }
    /// The polygon as it was baked.
    Face whole() const { return tile->origins == nullptr ? *this : Face(*tile->baked, tile->origins[index]); }
    /// Its number in the whole mesh.
    std::uint32_t id() const { return tile->first_polygon + index; }
    std::uint32_t corner_id(std::uint32_t corner) const {
        return tile->first_corner + polygon().first_corner + corner;
    }

    const TileView* tile = nullptr;
    const stored::Corner* corners = nullptr;
    std::uint32_t index = 0;
    std::uint32_t count = 0;
    std::int64_t lattice_x = 0;
    std::int64_t lattice_z = 0;
};

inline Face Side::face() const {
    return {*tile, polygon};
}

struct OverlayData {
    OverlayData() { area_costs.fill(1); }

    bool closed(std::uint32_t gate) const { return gate < gate_closed.size() && gate_closed[gate]; }
    float cost(const stored::Piece& piece) const {
        return closed(piece.gate) ? kForbidden : area_costs[piece.area];
    }

    Allocator allocator;
    const AssetData* asset = nullptr;
    std::array<float, stored::kMaxAreas> area_costs;
    Buffer<bool> gate_closed;
    Buffer<bool> link_disabled;
    std::uint32_t closed_gates = 0;
    bool forbids_areas = false;
    bool costs_differ = false;  ///< Among the areas that are not forbidden.
    float least_area_cost = 1;  ///< Likewise.
    float least_cost = 1;       ///< Of those areas and of every link.
    std::uint32_t revision = 0;
};

/// Where a live mesh leads on into a tile that is not loaded: an edge, or the end of a link.
struct Frontier {
    PolygonRef polygon;
    Point a;
    Point b;
    std::uint32_t missing_tile = 0;
    bool leads_out = true;  ///< False at the far end of a one-way link.
};

struct MeshData {
    bool has(PolygonRef ref) const {
        return ref.tile < tiles.size() && ref.index < tiles[ref.tile].header->polygon_count;
    }
    Face face(PolygonRef ref) const { return {tiles[ref.tile], ref.index}; }
    PolygonRef ref(const Face& face) const {
        return {static_cast<std::uint32_t>(face.tile - tiles.data()), face.index};
    }

    Side across(const TileView& tile, const stored::Corner& corner) const {
        if (corner.edge == stored::Edge::wall) return {};
        if (corner.edge != stored::Edge::seam) return {&tile, corner.neighbour, corner.neighbour_edge};
        const stored::Seam& seam = tile.seams[corner.neighbour];
        if (seam.tile == kNone) return {};
        return {&tiles[seam.tile], seam.slot.polygon, seam.slot.edge};
    }

    Point to_point(Vec3 world) const {
        return {(world.x - profile.origin) / profile.unit, (world.z - profile.origin) / profile.unit};
    }
    Vec3 to_world(Point point, float y) const {
        return {static_cast<float>(profile.origin + point.x * profile.unit), y,
                static_cast<float>(profile.origin + point.z * profile.unit)};
    }

    const OverlayData& rules(const Overlay* overlay) const {
        return overlay != nullptr && overlay->data().asset == defaults->asset ? overlay->data() : *defaults;
    }

    stored::Profile profile{.unit = 1};
    std::string_view name;
    const OverlayData* defaults = nullptr;
    std::span<const TileView> tiles;
    std::uint32_t vertex_count = 0;  ///< Of outlines.
    std::uint32_t polygon_count = 0;
    std::uint32_t corner_count = 0;
    std::span<const stored::Region> regions;
    std::span<const stored::Exit> exits;
    std::span<const stored::Link> links;
    std::span<const stored::Anchor> link_ends;
    std::span<const stored::Anchor> node_anchors;
    std::span<const stored::Range> join_ranges;
    std::span<const std::uint32_t> joins;
    std::span<const std::uint8_t> route_uses;
    std::span<const float> landmark_steps;
    std::span<const stored::TileFile> tile_files;

    // In a live mesh.
    const MeshData* baked = nullptr;
    std::span<const std::uint32_t>
        baked_regions;  ///< For each region, the one of `baked` that it is part of.
    std::span<const Frontier> frontiers;
    float widest_obstacle = 0;
    std::uint32_t revision = 0;
};

struct AssetData {
    std::string_view string(baked::StringRef ref) const { return {text.data() + ref.offset, ref.size}; }

    Allocator allocator;
    std::span<const char> text;
    std::span<const stored::Area> areas;
    std::span<const stored::Gate> gates;
    std::span<const stored::Link> links;
    std::span<const stored::Node> nodes;
    std::span<const baked::StringRef> node_tags;
    std::span<const stored::Property> properties;
    std::span<const stored::Route> routes;
    std::span<const stored::Stop> stops;
    std::span<const std::uint8_t> visibility;
    std::span<const stored::FlowField> flow_fields;
    std::span<const std::uint32_t> flow_goals;
    std::uint64_t resident_size = 0;  ///< 0 unless its tiles are streamed.
    Buffer<MeshData> meshes;
    Buffer<TileView> tiles;
    MeshData no_mesh;
    OverlayData defaults;
};

inline Visibility visibility_between(const AssetData& asset, std::uint32_t from, std::uint32_t to) {
    if (asset.visibility.empty() || std::max(from, to) >= asset.nodes.size()) return Visibility::unknown;
    const std::size_t entry = from * asset.nodes.size() + to;
    return static_cast<Visibility>(asset.visibility[entry / 4] >> (entry % 4 * 2) & 3);
}

/// Numbers a tile's vertices, polygons and corners after those that the mesh has so far.
inline void append_tile(MeshData& mesh, TileView& tile) {
    tile.first_vertex =
        std::exchange(mesh.vertex_count, mesh.vertex_count + tile.header->outline_vertex_count);
    tile.first_polygon = std::exchange(mesh.polygon_count, mesh.polygon_count + tile.header->polygon_count);
    tile.first_corner = std::exchange(mesh.corner_count, mesh.corner_count + tile.header->corner_count);
}

/// Whether things with tile coordinates `x` and `z` lie close enough together for one mesh.
template <class Tiles>
bool is_within_span(const Tiles& tiles) {
    using Tile = std::ranges::range_value_t<Tiles>;
    const auto fits = [&](std::int32_t Tile::* axis) {
        const auto [least, most] = std::ranges::minmax(tiles, {}, axis);
        return std::int64_t{most.*axis} - least.*axis < stored::kMaxTileSpan;
    };
    return tiles.empty() || (fits(&Tile::x) && fits(&Tile::z));
}

/// Sets an overlay to the state that was baked. False when there is no memory.
[[nodiscard]] bool reset_overlay(OverlayData& overlay, const AssetData& asset, const Allocator& allocator);

/// Brings the fields that are derived from the areas' costs up to date.
void summarise_costs(OverlayData& overlay);

/// Both are of one asset.
void copy_overlay(const OverlayData& from, OverlayData& to);

inline bool is_cost_or_forbidden(float cost) {
    return cost == kForbidden || (cost >= kMinCost && cost <= kMaxCost);
}

template <class Items>
std::uint32_t size32(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

inline Vec3 to_vec(const std::array<float, 3>& xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

inline Location to_location(const stored::Anchor& anchor) {
    return {to_vec(anchor.position), {anchor.tile, anchor.polygon}};
}

/// As the game is told of it: the anchors of a streamed asset may name tiles that are not there.
inline Location anchored(const MeshData& mesh, const stored::Anchor& anchor) {
    const Location location = to_location(anchor);
    return location && !mesh.has(location.polygon) ? Location{location.position, kUnloaded} : location;
}

inline bool is_finite(Vec3 point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

/// The state behind a public object, in the game's memory. Null when there is none.
template <class Data>
Data* create_data(const Allocator& allocator) {
    void* memory = allocator.allocate(allocator.user, sizeof(Data), alignof(Data));
    if (memory == nullptr) return nullptr;
    Data* data = new (memory) Data();
    data->allocator = allocator;
    return data;
}

template <class Data>
void destroy_data(Data* data) {
    if (data == nullptr) return;
    const Allocator allocator = data->allocator;
    data->~Data();
    allocator.release(allocator.user, data, sizeof(Data), alignof(Data));
}

}  // namespace ovenbird::nav
