// RecastDemo's saved navmesh ("MSET", version 1) around Detour's tile data (version 7).
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "formats/exchange/nav/detour_polygons.h"
#include "formats/exchange/nav/writers.h"

namespace ovenbird::nav {
namespace {

// RecastDemo's polygon flags.
constexpr std::uint16_t kWalk = 1;
constexpr std::uint16_t kDoor = 4;
constexpr std::uint16_t kJump = 8;
constexpr std::uint16_t kDisabled = 16;

constexpr std::uint8_t kLastArea = 63;
constexpr std::uint8_t kOffMeshType = 1 << 6;
constexpr std::size_t kMostPolygons = 0x7FFF;
constexpr std::size_t kMostVertices = 0xFFFE;

struct SetHeader {
    std::int32_t magic = 0x4D534554;
    std::int32_t version = 1;
    std::uint32_t tile_count;
    Vec3 origin;
    float tile_width;
    float tile_depth;
    std::uint32_t max_tiles;
    std::uint32_t max_polygons;
};

struct TileHeader {
    std::int32_t magic = 0x444E4156;
    std::int32_t version = 7;
    std::int32_t x;
    std::int32_t z;
    std::int32_t layer;
    std::uint32_t user_id;
    std::uint32_t polygons, vertices, links, detail_meshes, detail_vertices, detail_triangles, tree_nodes;
    std::uint32_t connections, first_connection;
    float height, radius, climb;
    Box bounds;
    float tree_scale;
};

struct Polygon {
    std::uint32_t first_link;
    std::array<std::uint16_t, kDetourCorners> corners;
    std::array<std::uint16_t, kDetourCorners> neighbours;
    std::uint16_t flags;
    std::uint8_t corner_count;
    std::uint8_t area_and_type;
};

struct DetailMesh {
    std::uint32_t first_vertex;
    std::uint32_t first_triangle;
    std::uint8_t vertex_count;
    std::uint8_t triangle_count;
    std::uint16_t padding;
};

struct TreeNode {
    std::array<std::uint16_t, 3> min;
    std::array<std::uint16_t, 3> max;
    std::int32_t index;  ///< A polygon, or minus the number of nodes to skip.
};

struct Connection {
    Vec3 from;
    Vec3 to;
    float radius;
    std::uint16_t polygon;
    std::uint8_t two_way;
    std::uint8_t side;
    std::uint32_t user_id;
};

static_assert(sizeof(SetHeader) == 40 && sizeof(TileHeader) == 100 && sizeof(Polygon) == 32 &&
              sizeof(DetailMesh) == 12 && sizeof(TreeNode) == 16 && sizeof(Connection) == 36);

template <class Items>
void append(Bytes& bytes, const Items& items) {
    const auto added = std::as_bytes(std::span(items));
    bytes.resize(bytes.size() + added.size());
    std::ranges::copy(added, std::span(bytes).last(added.size()).begin());
}

template <class Items>
std::uint32_t count_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

void build_tree(std::span<TreeNode> leaves, std::vector<TreeNode>& tree) {
    const std::size_t at = tree.size();
    TreeNode node = tree.emplace_back(leaves.front());
    if (leaves.size() == 1) return;
    std::size_t longest = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const TreeNode& leaf : leaves) {
            node.min[axis] = std::min(node.min[axis], leaf.min[axis]);
            node.max[axis] = std::max(node.max[axis], leaf.max[axis]);
        }
        if (node.max[axis] - node.min[axis] > node.max[longest] - node.min[longest]) longest = axis;
    }
    std::ranges::sort(leaves, {},
                      [&](const TreeNode& leaf) { return std::pair(leaf.min[longest], leaf.index); });
    build_tree(leaves.first(leaves.size() / 2), tree);
    build_tree(leaves.subspan(leaves.size() / 2), tree);
    node.index = -static_cast<std::int32_t>(tree.size() - at);
    tree[at] = node;
}

TreeNode leaf_around(std::span<const Vec3> points, const TileHeader& header, std::uint32_t polygon) {
    TreeNode leaf{{0xFFFF, 0xFFFF, 0xFFFF}, {}, static_cast<std::int32_t>(polygon)};
    for (const Vec3 point : points) {
        const Vec3 scaled = (point - header.bounds.min) * header.tree_scale;
        const std::array at{scaled.x, scaled.y, scaled.z};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto step = static_cast<std::uint16_t>(at[axis] > 0 ? std::min(at[axis], 65534.0F) : 0);
            leaf.min[axis] = std::min(leaf.min[axis], step);
            leaf.max[axis] = std::max<std::uint16_t>(leaf.max[axis], step + 1);
        }
    }
    return leaf;
}

class TileSet {
public:
    TileSet(const Asset& asset, Mesh mesh, DetourRefs refs, Diagnostics& diagnostics)
        : asset_(asset),
          mesh_(mesh.data()),
          wide_(refs == DetourRefs::bits64),
          diagnostics_(diagnostics),
          connections_(mesh_.tiles.size()),
          landings_(mesh_.tiles.size()),
          first_x_(mesh_.tiles.front().x),
          first_z_(std::ranges::min(mesh_.tiles, {}, &TileView::z).z) {}

    std::optional<Bytes> write() {
        place_links();
        if (asset_.area_count() > kLastArea + 1U) {
            warn("export.detour-areas", "Detour has 64 areas, so all later ones are exported as area 63");
        }
        std::vector<Bytes> tiles;
        for (std::size_t index = 0; index < mesh_.tiles.size(); ++index) tiles.push_back(write_tile(index));
        if (most_polygons_ > kMostPolygons || most_vertices_ > kMostVertices) {
            diagnostics_.error(
                "export.detour-limit",
                "a tile has more polygons than Detour can number; a smaller cell size makes smaller tiles");
            return std::nullopt;
        }
        const std::uint32_t max_tiles = std::bit_ceil(count_of(tiles));
        const std::uint32_t max_polygons = std::bit_ceil(most_polygons_);
        const int polygon_bits = wide_ ? 20 : std::countr_zero(max_polygons);
        const int tile_bits = wide_ ? 28 : std::countr_zero(max_tiles);
        if (!wide_ && polygon_bits + tile_bits > 22) {
            diagnostics_.error(
                "export.detour-limit",
                fmt::format("{} tiles of up to {} polygons do not fit Detour's 32-bit references; build "
                            "Detour with DT_POLYREF64 and export with --set refs=64",
                            tiles.size(), most_polygons_));
            return std::nullopt;
        }
        const auto width = static_cast<float>(stored::kTileUnits * mesh_.profile.unit);
        const Point corner = Point{1.0 * first_x_, 1.0 * first_z_} * stored::kTileUnits;
        Bytes file;
        append(file, std::array{SetHeader{.tile_count = count_of(tiles),
                                          .origin = mesh_.to_world(corner, 0),
                                          .tile_width = width,
                                          .tile_depth = width,
                                          .max_tiles = max_tiles,
                                          .max_polygons = max_polygons}});
        for (std::uint64_t slot = 0; slot < tiles.size(); ++slot) {
            const std::uint64_t reference = (std::uint64_t{1} << tile_bits | slot)
                                            << polygon_bits;  // Salt 1.
            if (wide_) {
                append(file, std::array<std::uint64_t, 2>{reference, tiles[slot].size()});
            } else {
                append(file, std::array{static_cast<std::uint32_t>(reference), count_of(tiles[slot])});
            }
            append(file, tiles[slot]);
        }
        return file;
    }

private:
    void warn(std::string code, std::string message, std::string_view element = {}) {
        diagnostics_.add({.severity = Severity::warning,
                          .code = std::move(code),
                          .message = std::move(message),
                          .element = std::string(element)});
    }

    std::uint16_t flags_for(std::uint16_t kind, std::uint32_t gate) const {
        if (gate >= asset_.gate_count()) return kind;
        return kind | kDoor | (asset_.gate(gate).open ? 0 : kDisabled);
    }

    void place_links() {
        // Detour's number for each neighbouring tile, by the step in z and then in x.
        constexpr std::uint8_t kSides[3][3] = {{5, 6, 7}, {4, 0xFF, 0}, {3, 2, 1}};
        for (std::uint32_t index = 0; index < asset_.link_count(); ++index) {
            const auto [from, to] = Mesh(mesh_).link_ends(index);
            if (!from) continue;
            const LinkInfo link = asset_.link(index);
            const std::int32_t step_x = mesh_.tiles[to.polygon.tile].x - mesh_.tiles[from.polygon.tile].x;
            const std::int32_t step_z = mesh_.tiles[to.polygon.tile].z - mesh_.tiles[from.polygon.tile].z;
            if (std::abs(step_x) > 1 || std::abs(step_z) > 1) {
                warn("export.detour-link",
                     fmt::format(
                         "the link \"{}\" is left out: Detour's links reach no farther than the next tile",
                         link.id),
                     link.id);
                continue;
            }
            connections_[from.polygon.tile].push_back({from.position, to.position,
                                                       std::max(mesh_.profile.radius, 0.1F), 0, link.two_way,
                                                       kSides[step_z + 1][step_x + 1], index});
            ++landings_[to.polygon.tile];
        }
    }

    TileHeader start_header(const TileView& tile) const {
        const stored::Profile& agent = mesh_.profile;
        const Point size{stored::kTileUnits, stored::kTileUnits};
        const Box bounds{mesh_.to_world(tile.offset, tile.header->min_y - agent.climb),
                         mesh_.to_world(tile.offset + size, tile.header->max_y + agent.climb)};
        const Vec3 extent = bounds.max - bounds.min;
        return {.x = tile.x - first_x_,
                .z = tile.z - first_z_,
                .height = agent.height,
                .radius = agent.radius,
                .climb = agent.climb,
                .bounds = bounds,
                .tree_scale = std::min(1024 / extent.x, 65000 / std::max(extent.y, 1.0F))};
    }

    Bytes write_tile(std::size_t index) {
        DetourTileMesh cut = cut_for_detour(mesh_, mesh_.tiles[index]);
        TileHeader header = start_header(mesh_.tiles[index]);
        std::vector<Polygon> polygons;
        std::vector<DetailMesh> details;
        std::vector<Vec3> detail_vertices;
        std::vector<std::array<std::uint8_t, 4>> detail_triangles;
        std::vector<TreeNode> leaves;
        for (const DetourPolygon& from : cut.polygons) {
            Polygon polygon{.flags = flags_for(kWalk, from.piece.gate),
                            .corner_count = static_cast<std::uint8_t>(from.corners.size()),
                            .area_and_type = static_cast<std::uint8_t>(
                                std::min<std::uint16_t>(from.piece.area, kLastArea))};
            std::vector<Vec3> points = from.detail_vertices;
            for (std::size_t corner = 0; corner < from.corners.size(); ++corner) {
                polygon.corners[corner] = static_cast<std::uint16_t>(from.corners[corner]);
                polygon.neighbours[corner] = from.neighbours[corner];
                header.links += (from.neighbours[corner] & 0x8000) != 0 ? 3 : 1;
                points.push_back(cut.vertices[from.corners[corner]]);
            }
            leaves.push_back(leaf_around(points, header, count_of(polygons)));
            polygons.push_back(polygon);
            details.push_back({count_of(detail_vertices), count_of(detail_triangles),
                               static_cast<std::uint8_t>(from.detail_vertices.size()),
                               static_cast<std::uint8_t>(from.detail_triangles.size())});
            detail_vertices.insert(detail_vertices.end(), from.detail_vertices.begin(),
                                   from.detail_vertices.end());
            detail_triangles.insert(detail_triangles.end(), from.detail_triangles.begin(),
                                    from.detail_triangles.end());
        }
        std::vector<TreeNode> tree;
        if (!leaves.empty()) build_tree(leaves, tree);

        header.first_connection = count_of(polygons);
        for (Connection& connection : connections_[index]) {
            connection.polygon = static_cast<std::uint16_t>(polygons.size());
            const auto first = static_cast<std::uint16_t>(cut.vertices.size());
            cut.vertices.insert(cut.vertices.end(), {connection.from, connection.to});
            polygons.push_back({.corners = {first, static_cast<std::uint16_t>(first + 1)},
                                .flags = flags_for(kJump, asset_.link(connection.user_id).gate),
                                .corner_count = 2,
                                .area_and_type = kOffMeshType});
        }
        header.links += 3 * count_of(connections_[index]) + landings_[index];
        header.polygons = count_of(polygons);
        header.vertices = count_of(cut.vertices);
        header.detail_meshes = count_of(details);
        header.detail_vertices = count_of(detail_vertices);
        header.detail_triangles = count_of(detail_triangles);
        header.tree_nodes = count_of(tree);
        header.connections = count_of(connections_[index]);
        most_polygons_ = std::max(most_polygons_, header.polygons);
        most_vertices_ = std::max(most_vertices_, header.vertices);

        Bytes bytes;
        append(bytes, std::array{header});
        append(bytes, cut.vertices);
        append(bytes, polygons);
        append(bytes,
               Bytes(std::size_t{header.links} * (wide_ ? 16 : 12)));  // Detour fills these as it loads.
        append(bytes, details);
        append(bytes, detail_vertices);
        append(bytes, detail_triangles);
        append(bytes, tree);
        append(bytes, connections_[index]);
        return bytes;
    }

    const Asset& asset_;
    const MeshData& mesh_;
    bool wide_;
    Diagnostics& diagnostics_;
    std::vector<std::vector<Connection>> connections_;  ///< For each tile, the links that start in it.
    std::vector<std::uint32_t> landings_;               ///< And how many end in it.
    std::int32_t first_x_;
    std::int32_t first_z_;
    std::uint32_t most_polygons_ = 1;
    std::uint32_t most_vertices_ = 0;
};

}  // namespace

std::optional<Bytes> write_detour(const Asset& asset, Mesh mesh, DetourRefs refs, Diagnostics& diagnostics) {
    if (mesh.tile_count() == 0) {
        diagnostics.error("export.empty", "this profile has no navmesh, and a Detour tile set needs a tile");
        return std::nullopt;
    }
    return TileSet(asset, mesh, refs, diagnostics).write();
}

}  // namespace ovenbird::nav
