#include "runtime/src/nav/verify.h"

#include <algorithm>

namespace ovenbird::nav {
namespace {

using stored::Edge;

/// Reads arrays, and remembers whether any was not a whole number of elements.
class Arrays {
public:
    Arrays(const AssetView& view, std::uint32_t index) : view_(view), index_(index) {}

    template <class T>
    std::span<const T> get(baked::Tag tag) {
        const auto array = view_.array<T>(tag, index_);
        whole_ = whole_ && array && array->size() < kNone;
        return array.value_or(std::span<const T>());
    }

    bool whole() const { return whole_; }

private:
    const AssetView& view_;
    std::uint32_t index_;
    bool whole_ = true;
};

/// Hands out the successive parts of an array that runs through the tiles.
template <class T>
bool take(std::span<const T>& rest, std::size_t count, const T*& part) {
    if (count > rest.size()) return false;
    part = rest.data();
    rest = rest.subspan(count);
    return true;
}

bool fits(stored::Range range, std::size_t size) {
    return std::uint64_t{range.first} + range.count <= size;
}

bool is_text(const AssetData& asset, baked::StringRef ref) {
    const std::uint64_t end = std::uint64_t{ref.offset} + ref.size;
    return end < asset.text.size() && asset.text[end] == '\0';
}

bool is_cost(float cost) {
    return cost >= kMinCost && cost <= kMaxCost;
}

bool is_ground(const AssetData& asset, std::uint16_t area, std::uint16_t gate) {
    return area < asset.areas.size() && (gate == stored::kNoGate || gate < asset.gates.size());
}

bool verify_shared(const AssetData& asset) {
    using std::ranges::all_of;
    const auto text = [&](baked::StringRef ref) { return is_text(asset, ref); };
    const auto area = [&](const stored::Area& it) { return text(it.name) && is_cost(it.cost); };
    const auto link = [&](const stored::Link& it) {
        return text(it.id) && text(it.type) && is_cost(it.cost) &&
               (it.gate == kNone || it.gate < asset.gates.size());
    };
    const auto node = [&](const stored::Node& it) {
        return text(it.id) && text(it.type) && fits(it.tags, asset.node_tags.size()) &&
               fits(it.properties, asset.properties.size());
    };
    const auto property = [&](const stored::Property& it) {
        return text(it.key) && text(it.text) && it.type <= 2;
    };
    const auto route = [&](const stored::Route& it) {
        return text(it.id) && fits(it.stops, asset.stops.size());
    };
    const auto field = [&](const stored::FlowField& it) {
        return text(it.id) && it.cell_size >= 1e-3F && it.cell_size <= 1e3F &&
               fits(it.goals, asset.flow_goals.size());
    };
    const std::uint64_t pairs = std::uint64_t{asset.nodes.size()} * asset.nodes.size();
    return (asset.visibility.empty() || asset.visibility.size() == (pairs + 3) / 4) &&
           all_of(asset.flow_fields, field) &&
           all_of(asset.flow_goals, [&](std::uint32_t goal) { return goal < asset.nodes.size(); }) &&
           !asset.areas.empty() && asset.areas.size() <= stored::kMaxAreas &&
           asset.gates.size() <= stored::kNoGate && all_of(asset.areas, area) &&
           all_of(asset.gates, text, &stored::Gate::id) && all_of(asset.links, link) &&
           all_of(asset.nodes, node) && all_of(asset.node_tags, text) && all_of(asset.properties, property) &&
           all_of(asset.routes, route) &&
           all_of(asset.stops, [&](const stored::Stop& it) { return it.node < asset.nodes.size(); });
}

/// Polygons follow each other in every array, so the work is linear in the block's size.
bool verify_polygons(const TileView& tile) {
    const stored::BlockHeader& header = *tile.header;
    std::uint64_t corners = 0;
    for (std::uint32_t index = 0; index < header.polygon_count; ++index) {
        const stored::Polygon& polygon = tile.polygons[index];
        if (polygon.first_corner != corners || polygon.corner_count < 3 ||
            polygon.corner_count > stored::kMaxCorners || polygon.piece >= header.piece_count ||
            polygon.area != tile.pieces[polygon.piece].area ||
            (std::uint64_t{polygon.ways} >> polygon.corner_count) != 0 ||
            polygon.first_triangle > tile.polygons[index + 1].first_triangle ||
            polygon.first_cover > tile.polygons[index + 1].first_cover) {
            return false;
        }
        corners += polygon.corner_count;
    }
    const stored::Polygon& end = tile.polygons[header.polygon_count];
    return corners == header.corner_count && tile.polygons[0].first_triangle == 0 &&
           end.first_triangle == header.triangle_count && end.first_cover == header.cover_count;
}

bool verify_edge(const Face& face, std::uint32_t edge) {
    const TileView& tile = *face.tile;
    const stored::Corner& corner = face.corners[edge];
    if (corner.vertex >= tile.header->outline_vertex_count || corner.edge > Edge::seam) return false;
    if (corner.x != tile.vertices[corner.vertex].x || corner.z != tile.vertices[corner.vertex].z)
        return false;
    if (corner.edge == Edge::wall) return true;
    if (corner.edge == Edge::seam) {
        return corner.neighbour < tile.header->slot_count &&
               tile.slots[corner.neighbour].polygon == face.index &&
               tile.slots[corner.neighbour].edge == edge;
    }
    if (corner.neighbour >= tile.header->polygon_count) return false;
    const Face other(tile, corner.neighbour);
    if (corner.neighbour_edge >= other.count) return false;
    const stored::Corner& back = other.corners[corner.neighbour_edge];
    return back.edge != Edge::wall && back.edge != Edge::seam && back.neighbour == face.index &&
           back.neighbour_edge == edge &&
           (corner.edge == Edge::border) == (other.polygon().piece != face.polygon().piece);
}

bool verify_block(const AssetData& asset, const TileView& tile) {
    const stored::BlockHeader& header = *tile.header;
    if (header.outline_vertex_count > header.vertex_count || header.polygon_count > 0xFFFF ||
        !std::isfinite(header.min_y) || !std::isfinite(header.max_y) || !verify_polygons(tile)) {
        return false;
    }
    bool good = true;
    for (const stored::Vertex& vertex : std::span(tile.vertices, header.vertex_count)) {
        good &= vertex.x <= stored::kTileUnits && vertex.z <= stored::kTileUnits &&
                vertex.y >= header.min_y && vertex.y <= header.max_y;
    }
    for (std::uint32_t index = 0; index < header.polygon_count; ++index) {
        const Face face(tile, index);
        for (std::uint32_t edge = 0; edge < face.count; ++edge) good &= verify_edge(face, edge);
    }
    for (const stored::Piece& piece : std::span(tile.pieces, header.piece_count)) {
        good &= is_ground(asset, piece.area, piece.gate) && std::isfinite(piece.size) && piece.size >= 0;
    }
    for (const stored::Triangle& triangle : std::span(tile.triangles, header.triangle_count)) {
        good &= std::ranges::max(triangle) < header.vertex_count;
    }
    for (const std::uint16_t triangle : std::span(tile.covers, header.cover_count)) {
        good &= triangle < header.triangle_count;
    }
    return good;
}

/// Each seam leads to an edge whose own seam leads back.
bool verify_seams(const MeshData& mesh, const TileView& tile) {
    for (std::uint32_t index = 0; index < tile.header->slot_count; ++index) {
        const stored::Slot slot = tile.slots[index];
        const stored::Seam seam = tile.seams[index];
        if (!is_seam(tile, slot)) return false;
        if (seam.tile == kNone) continue;
        if (seam.tile >= mesh.tiles.size() || !is_seam(mesh.tiles[seam.tile], seam.slot)) return false;
        const TileView& other = mesh.tiles[seam.tile];
        const stored::Seam back =
            other.seams[Face(other, seam.slot.polygon).corners[seam.slot.edge].neighbour];
        if (back.tile != &tile - mesh.tiles.data() || back.slot.polygon != slot.polygon ||
            back.slot.edge != slot.edge) {
            return false;
        }
    }
    return true;
}

/// What is left of the arrays that run through the tiles.
struct TileArrays {
    explicit TileArrays(Arrays& arrays)
        : blocks(arrays.get<std::uint32_t>(stored::kBlocks)),
          seams(arrays.get<stored::Seam>(stored::kSeams)),
          regions(arrays.get<std::uint32_t>(stored::kPieceRegions)),
          landmarks(arrays.get<stored::Distances>(stored::kLandmarks)),
          flow(arrays.get<std::uint32_t>(stored::kFlowWords)) {}

    std::span<const std::uint32_t> blocks;
    std::span<const stored::Seam> seams;
    std::span<const std::uint32_t> regions;
    std::span<const stored::Distances> landmarks;
    std::span<const std::uint32_t> flow;
};

bool take_tile(TileArrays& rest, const MeshData& mesh, const stored::Tile& tile, TileView& view) {
    const std::uint64_t bytes = std::uint64_t{tile.words} * 4;
    const std::uint32_t* block = nullptr;
    if (bytes < sizeof(stored::BlockHeader) || !take(rest.blocks, tile.words, block) ||
        stored::BlockLayout(*reinterpret_cast<const stored::BlockHeader*>(block)).end > bytes) {
        return false;
    }
    view = TileView(tile.x, tile.z, block);
    const stored::BlockHeader& header = *view.header;
    return verify_block(*mesh.defaults->asset, view) && take(rest.seams, header.slot_count, view.seams) &&
           take(rest.regions, header.piece_count, view.regions) &&
           std::all_of(view.regions, view.regions + header.piece_count,
                       [&](std::uint32_t region) { return region < mesh.regions.size(); }) &&
           (mesh.landmark_steps.empty() || take(rest.landmarks, header.outline_vertex_count, view.landmarks));
}

bool read_tiles(Arrays& arrays, const AssetData& asset, std::span<TileView> views, MeshData& mesh) {
    const auto tiles = arrays.get<stored::Tile>(stored::kTiles);
    const auto flows = arrays.get<stored::Range>(stored::kFlowRanges);
    const bool streamed = asset.resident_size != 0;
    TileArrays rest(arrays);
    if (streamed) mesh.tile_files = arrays.get<stored::TileFile>(stored::kTileFiles);
    const bool has_landmarks = streamed ? !mesh.landmark_steps.empty() : !rest.landmarks.empty();
    if (mesh.landmark_steps.size() != (has_landmarks ? mesh.profile.island_count : 0) ||
        (streamed && mesh.tile_files.size() != tiles.size()) ||
        (!flows.empty() && flows.size() != tiles.size())) {
        return false;
    }
    const auto in_range = [](std::int32_t at) {
        return at >= -stored::kMaxTileCoordinate && at <= stored::kMaxTileCoordinate;
    };
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        const stored::Tile& tile = tiles[index];
        const bool in_order =
            index == 0 || std::pair(tiles[index - 1].x, tiles[index - 1].z) < std::pair(tile.x, tile.z);
        if (!in_order || !in_range(tile.x) || !in_range(tile.z)) return false;
        TileView& view = views[index];
        if (streamed) {
            if (mesh.tile_files[index].size >= kNone) return false;
            view = TileView::absent(tile.x, tile.z);
            continue;
        }
        const stored::Range flow = flows.empty() ? stored::Range{} : flows[index];
        if (!take_tile(rest, mesh, tile, view) || !fits(flow, rest.flow.size())) return false;
        view.flow = rest.flow.subspan(flow.first, flow.count);
        append_tile(mesh, view);
    }
    mesh.tiles = views.first(tiles.size());
    return is_within_span(tiles) &&
           std::ranges::all_of(mesh.tiles, [&](const TileView& tile) { return verify_seams(mesh, tile); });
}

bool verify_attachments(const AssetData& asset, const MeshData& mesh) {
    using std::ranges::all_of;
    const auto anchor = [&](const stored::Anchor& it) {
        const bool exists =
            asset.resident_size != 0 ? it.tile < mesh.tiles.size() : mesh.has({it.tile, it.polygon});
        return it.tile == kNone || (exists && is_finite(to_vec(it.position)));
    };
    std::uint64_t exits = 0;
    const auto region = [&](const stored::Region& it) {
        const bool follows = it.exits.first == exits;
        exits += it.exits.count;
        return follows && fits(it.exits, mesh.exits.size()) && it.island < mesh.profile.island_count &&
               it.group < mesh.profile.island_count && is_ground(asset, it.area, it.gate) &&
               std::isfinite(it.size) && it.size >= 0;
    };
    const auto exit = [&](const stored::Exit& it) {
        return it.region < mesh.regions.size() && (it.link == kNone || it.link < asset.links.size());
    };
    if (mesh.link_ends.size() != 2 * asset.links.size()) return false;
    for (std::size_t end = 0; end < mesh.link_ends.size(); end += 2) {
        if ((mesh.link_ends[end].tile == kNone) != (mesh.link_ends[end + 1].tile == kNone)) return false;
    }
    return mesh.node_anchors.size() == asset.nodes.size() && mesh.join_ranges.size() == asset.nodes.size() &&
           mesh.route_uses.size() == asset.routes.size() && all_of(mesh.link_ends, anchor) &&
           all_of(mesh.node_anchors, anchor) && all_of(mesh.regions, region) && all_of(mesh.exits, exit) &&
           all_of(mesh.join_ranges, [&](stored::Range it) { return fits(it, mesh.joins.size()); }) &&
           all_of(mesh.joins, [&](std::uint32_t node) { return node < asset.nodes.size(); }) &&
           all_of(mesh.landmark_steps, [](float step) { return std::isfinite(step) && step > 0; });
}

bool read_mesh(Arrays arrays, const AssetData& asset, std::span<TileView> views, MeshData& mesh) {
    const stored::Profile& profile = mesh.profile;
    mesh.defaults = &asset.defaults;
    mesh.links = asset.links;
    mesh.regions = arrays.get<stored::Region>(stored::kRegions);
    mesh.exits = arrays.get<stored::Exit>(stored::kExits);
    mesh.link_ends = arrays.get<stored::Anchor>(stored::kLinkEnds);
    mesh.node_anchors = arrays.get<stored::Anchor>(stored::kNodeAnchors);
    mesh.join_ranges = arrays.get<stored::Range>(stored::kJoinRanges);
    mesh.joins = arrays.get<std::uint32_t>(stored::kJoins);
    mesh.route_uses = arrays.get<std::uint8_t>(stored::kRouteUses);
    mesh.landmark_steps = arrays.get<float>(stored::kLandmarkSteps);
    const bool sane = is_text(asset, profile.name) && std::abs(profile.origin) <= 1e9 &&
                      profile.unit >= 1e-9 && profile.unit <= 1e3 &&
                      profile.island_count <= mesh.regions.size() &&
                      is_finite({profile.radius, profile.height, profile.climb}) &&
                      std::isfinite(profile.slope) && std::isfinite(profile.cell_size);
    if (!sane) return false;
    mesh.name = asset.string(profile.name);
    return read_tiles(arrays, asset, views, mesh) && arrays.whole() && verify_attachments(asset, mesh);
}

}  // namespace

bool is_seam(const TileView& tile, stored::Slot slot) {
    return slot.polygon < tile.header->polygon_count &&
           slot.edge < tile.polygons[slot.polygon].corner_count &&
           Face(tile, slot.polygon).corners[slot.edge].edge == Edge::seam;
}

Status read_tile_file(std::span<const std::byte> bytes, const MeshData& mesh, TileView& view) {
    const Result<AssetView> file = AssetView::open(bytes, stored::kTileKind, stored::kVersion);
    if (!file) return file.status();
    Arrays arrays(*file, 0);
    TileArrays rest(arrays);
    TileView read;
    if (!arrays.whole() || !take_tile(rest, mesh, {view.x, view.z, size32(rest.blocks)}, read))
        return Status::malformed;
    for (std::uint32_t slot = 0; slot < read.header->slot_count; ++slot) {
        const std::uint32_t beyond = read.seams[slot].tile;
        if (!is_seam(read, read.slots[slot]) || (beyond != kNone && beyond >= mesh.tiles.size()))
            return Status::malformed;
    }
    read.flow = rest.flow;
    view = read;
    return Status::ok;
}

Status read_verified(const AssetView& view, AssetData& asset) {
    Arrays shared(view, 0);
    const auto profiles = shared.get<stored::Profile>(stored::kProfiles);
    asset.text = shared.get<char>(stored::kText);
    asset.areas = shared.get<stored::Area>(stored::kAreas);
    asset.gates = shared.get<stored::Gate>(stored::kGates);
    asset.links = shared.get<stored::Link>(stored::kLinks);
    asset.nodes = shared.get<stored::Node>(stored::kNodes);
    asset.node_tags = shared.get<baked::StringRef>(stored::kNodeTags);
    asset.properties = shared.get<stored::Property>(stored::kProperties);
    asset.routes = shared.get<stored::Route>(stored::kRoutes);
    asset.stops = shared.get<stored::Stop>(stored::kStops);
    asset.visibility = shared.get<std::uint8_t>(stored::kVisibility);
    asset.flow_fields = shared.get<stored::FlowField>(stored::kFlowFields);
    asset.flow_goals = shared.get<std::uint32_t>(stored::kFlowGoals);
    if (!shared.whole() || profiles.empty() || profiles.size() > stored::kMaxProfiles ||
        !verify_shared(asset)) {
        return Status::malformed;
    }

    std::size_t tile_count = 0;
    for (std::uint32_t index = 0; index < profiles.size(); ++index) {
        tile_count += Arrays(view, index).get<stored::Tile>(stored::kTiles).size();
    }
    if (!asset.meshes.allocate(asset.allocator, profiles.size()) ||
        !asset.tiles.allocate(asset.allocator, tile_count) ||
        !reset_overlay(asset.defaults, asset, asset.allocator)) {
        return Status::out_of_memory;
    }
    asset.no_mesh.defaults = &asset.defaults;
    std::span<TileView> views(asset.tiles.begin(), tile_count);
    for (std::uint32_t index = 0; index < profiles.size(); ++index) {
        MeshData& mesh = asset.meshes[index];
        mesh.profile = profiles[index];
        if (!read_mesh(Arrays(view, index), asset, views, mesh)) return Status::malformed;
        views = views.subspan(mesh.tiles.size());
    }
    return Status::ok;
}

}  // namespace ovenbird::nav
