#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/trace.h"

namespace ovenbird::nav {
namespace {

template <class T>
const T* array_at(const std::uint32_t* block, std::uint64_t offset) {
    return reinterpret_cast<const T*>(block + offset / sizeof *block);
}

std::uint32_t gate_index(std::uint16_t gate) {
    return gate == stored::kNoGate ? kNone : gate;
}

Vec3 world_vertex(const MeshData& mesh, const TileView& tile, std::uint32_t vertex) {
    return mesh.to_world(tile.point(vertex), tile.vertices[vertex].y);
}

const TileView& as_baked(const TileView& tile) {
    return tile.origins != nullptr ? *tile.baked : tile;
}

}  // namespace

TileView::TileView(std::int32_t tile_x, std::int32_t tile_z, const std::uint32_t* block)
    : offset{double{stored::kTileUnits} * tile_x, double{stored::kTileUnits} * tile_z},
      lattice_x(std::int64_t{tile_x} * stored::kTileUnits * kLatticeSteps),
      lattice_z(std::int64_t{tile_z} * stored::kTileUnits * kLatticeSteps),
      x(tile_x),
      z(tile_z),
      header(array_at<stored::BlockHeader>(block, 0)) {
    const stored::BlockLayout layout(*header);
    vertices = array_at<stored::Vertex>(block, layout.vertices);
    polygons = array_at<stored::Polygon>(block, layout.polygons);
    corners = array_at<stored::Corner>(block, layout.corners);
    pieces = array_at<stored::Piece>(block, layout.pieces);
    slots = array_at<stored::Slot>(block, layout.slots);
    triangles = array_at<stored::Triangle>(block, layout.triangles);
    covers = array_at<std::uint16_t>(block, layout.covers);
}

TileView TileView::absent(std::int32_t tile_x, std::int32_t tile_z) {
    static constexpr std::array<std::uint32_t, (sizeof(stored::BlockHeader) + sizeof(stored::Polygon)) / 4>
        kEmpty{};
    TileView view(tile_x, tile_z, kEmpty.data());
    view.missing = true;
    return view;
}

std::string_view Mesh::name() const {
    return data_->name;
}

AgentInfo Mesh::agent() const {
    const stored::Profile& profile = data_->profile;
    return {profile.radius, profile.height, profile.climb, profile.slope, profile.cell_size};
}

Box Mesh::bounds() const {
    std::optional<Box> box;
    for (const TileView& tile : data_->tiles) {
        for (std::uint32_t vertex = 0; vertex < tile.header->vertex_count; ++vertex) {
            const Vec3 at = world_vertex(*data_, tile, vertex);
            const Box old = box.value_or(Box{at, at});
            box = {{std::min(old.min.x, at.x), std::min(old.min.y, at.y), std::min(old.min.z, at.z)},
                   {std::max(old.max.x, at.x), std::max(old.max.y, at.y), std::max(old.max.z, at.z)}};
        }
    }
    return box.value_or(Box{});
}

Location Mesh::nearest(Vec3 point, Snap snap, const Overlay* overlay) const {
    if (data_->baked != nullptr || !data_->tile_files.empty()) {
        const TileView* tile = tile_under(*data_, point);
        if (tile != nullptr && tile->missing) return {point, kUnloaded};
    }
    return find_nearest(*data_, point, snap, {.rules = &data_->rules(overlay)});
}

Location Mesh::relocate(const Location& location, Snap snap) const {
    return find_again(*data_, location, snap);
}

std::uint32_t Mesh::revision() const {
    return data_->revision;
}

std::optional<float> Mesh::ground_height(Vec3 point, float vertical) const {
    const Location found = find_nearest(*data_, point, {.sideways = 0, .vertical = vertical});
    return found ? std::optional(found.position.y) : std::nullopt;
}

RayHit Mesh::raycast(const Location& from, Vec3 to, const Overlay* overlay) const {
    return cast_ray(*data_, data_->rules(overlay), up_to_date(*data_, from), to);
}

Location Mesh::slide(const Location& from, Vec3 to, const Overlay* overlay) const {
    return slide_along(*data_, data_->rules(overlay), up_to_date(*data_, from), to);
}

bool Mesh::connected(PolygonRef a, PolygonRef b) const {
    const auto group = [&](PolygonRef ref) { return data_->regions[data_->face(ref).region()].group; };
    return data_->has(a) && data_->has(b) && group(a) == group(b);
}

Location Mesh::node_location(std::uint32_t node) const {
    return node < data_->node_anchors.size() ? anchored(*data_, data_->node_anchors[node]) : Location();
}

std::span<const std::uint32_t> Mesh::node_joins(std::uint32_t node) const {
    if (node >= data_->join_ranges.size()) return {};
    return data_->joins.subspan(data_->join_ranges[node].first, data_->join_ranges[node].count);
}

std::array<Location, 2> Mesh::link_ends(std::uint32_t link) const {
    if (link >= data_->links.size()) return {};
    const auto ends = data_->link_ends.subspan(std::size_t{link} * 2);
    return {anchored(*data_, ends[0]), anchored(*data_, ends[1])};
}

bool Mesh::has_route(std::uint32_t route) const {
    return route < data_->route_uses.size() && data_->route_uses[route] != 0;
}

std::uint32_t Mesh::island_count() const {
    return data_->profile.island_count;
}

std::uint32_t Mesh::region_count() const {
    return static_cast<std::uint32_t>(data_->regions.size());
}

RegionInfo Mesh::region(std::uint32_t index) const {
    static_assert(sizeof(RegionExit) == sizeof(stored::Exit));
    if (index >= region_count()) return {};
    const stored::Region& region = data_->regions[index];
    const auto* exits = reinterpret_cast<const RegionExit*>(data_->exits.data());
    return {.area = region.area,
            .gate = gate_index(region.gate),
            .island = region.island,
            .size = region.size,
            .exits = {exits + region.exits.first, region.exits.count}};
}

std::uint32_t Mesh::tile_count() const {
    return static_cast<std::uint32_t>(data_->tiles.size());
}

std::uint32_t Mesh::polygon_count(std::uint32_t tile) const {
    return tile < tile_count() ? data_->tiles[tile].header->polygon_count : 0;
}

PolygonInfo Mesh::polygon(PolygonRef polygon) const {
    if (!data_->has(polygon)) return {};
    const Face face = data_->face(polygon);
    return {.area = face.piece().area,
            .gate = gate_index(face.piece().gate),
            .region = face.region(),
            .island = data_->regions[face.region()].island,
            .corner_count = face.count};
}

CornerInfo Mesh::corner(PolygonRef polygon, std::uint32_t index) const {
    if (!data_->has(polygon)) return {};
    const Face face = data_->face(polygon);
    if (index >= face.count) return {};
    const Side side = data_->across(*face.tile, face.corners[index]);
    return {world_vertex(*data_, *face.tile, face.corners[index].vertex),
            side ? data_->ref(side.face()) : PolygonRef()};
}

std::uint32_t Mesh::triangle_count(std::uint32_t tile) const {
    return tile < tile_count() ? as_baked(data_->tiles[tile]).header->triangle_count : 0;
}

TriangleInfo Mesh::triangle(std::uint32_t tile, std::uint32_t index) const {
    if (index >= triangle_count(tile)) return {};
    const TileView& live = data_->tiles[tile];
    const TileView& view = as_baked(live);
    const stored::Triangle& triangle = view.triangles[index];
    const stored::Polygon* after =
        std::ranges::upper_bound(view.polygons, view.polygons + view.header->polygon_count, index, {},
                                 &stored::Polygon::first_triangle);
    PolygonRef owner{tile, static_cast<std::uint32_t>(after - view.polygons - 1)};
    if (live.origins != nullptr) {
        const std::span origins(live.origins, live.header->polygon_count);
        owner.index = static_cast<std::uint32_t>(std::ranges::find(origins, owner.index) - origins.begin());
        if (owner.index == origins.size()) owner = {};
    }
    return {{world_vertex(*data_, view, triangle[0]), world_vertex(*data_, view, triangle[2]),
             world_vertex(*data_, view, triangle[1])},
            owner};
}

}  // namespace ovenbird::nav
