#include "bakers/nav/asset/tile_block.h"

#include <algorithm>
#include <cstring>

#include "bakers/nav/disjoint_sets.h"

namespace ovenbird::nav {
namespace {

using stored::Edge;

static_assert(kTileUnits == stored::kTileUnits && TileMesh::kMaxCorners == stored::kMaxCorners &&
              kNoGate == stored::kNoGate);

constexpr std::size_t kMaxIndices = 0x10000;

class Packer {
public:
    /// `kept` lists polygons of the mesh in rising order, and no neighbour of theirs is missing.
    Packer(const TileMesh& mesh, std::vector<std::uint32_t> kept) : mesh_(mesh), kept_(std::move(kept)) {
        block_.key = mesh.key;
    }

    std::optional<TileBlock> pack() && {
        copy_polygons();
        find_pieces();
        split_vertices();
        mark_dead_ends();
        number_slots();
        copy_triangles();
        if (vertices_.size() > kMaxIndices || slots_.size() > kMaxIndices) return std::nullopt;
        measure();
        write();
        return std::move(block_);
    }

private:
    std::span<stored::Corner> corners_of(std::size_t polygon) {
        return std::span(corners_).subspan(polygons_[polygon].first_corner, polygons_[polygon].corner_count);
    }

    Point point(std::uint16_t vertex) const { return {1.0 * vertices_[vertex].x, 1.0 * vertices_[vertex].z}; }

    std::uint16_t add_vertex(std::uint16_t original) {
        const TileMesh::Vertex& vertex = mesh_.vertices[original];
        if (first_copy_[original] == kNone)
            first_copy_[original] = static_cast<std::uint32_t>(vertices_.size());
        vertices_.push_back({vertex.x, vertex.z, vertex.y});
        return static_cast<std::uint16_t>(vertices_.size() - 1);
    }

    void copy_polygons() {
        std::vector<std::uint16_t> renumbered(mesh_.polygons.size());
        for (std::size_t index = 0; index < kept_.size(); ++index) {
            renumbered[kept_[index]] = static_cast<std::uint16_t>(index);
        }
        const auto outline = [&](std::size_t polygon) {
            const TileMesh::Polygon& it = mesh_.polygons[polygon];
            return std::span(mesh_.corners).subspan(it.first_corner, it.corner_count);
        };
        corners_.reserve(mesh_.corners.size());
        for (const std::uint32_t original : kept_) {
            const TileMesh::Polygon& polygon = mesh_.polygons[original];
            polygons_.push_back({.first_corner = static_cast<std::uint32_t>(corners_.size()),
                                 .corner_count = polygon.corner_count,
                                 .area = polygon.area});
            for (const TileMesh::Corner& corner : outline(original)) {
                if (corner.neighbour >= TileMesh::kSeam) {
                    corners_.push_back(
                        {.vertex = corner.vertex,
                         .edge = corner.neighbour == TileMesh::kSeam ? Edge::seam : Edge::wall});
                    continue;
                }
                const TileMesh::Polygon& other = mesh_.polygons[corner.neighbour];
                // The same edge, walked the other way, ends at this corner.
                const auto theirs = outline(corner.neighbour);
                const auto end = static_cast<std::size_t>(
                    std::ranges::find(theirs, corner.vertex, &TileMesh::Corner::vertex) - theirs.begin());
                const bool alike = other.area == polygon.area && other.gate == polygon.gate;
                corners_.push_back({corner.vertex, renumbered[corner.neighbour],
                                    static_cast<std::uint8_t>((end == 0 ? theirs.size() : end) - 1),
                                    alike ? Edge::inner : Edge::border});
            }
        }
    }

    void find_pieces() {
        SetJoiner joiner(polygons_.size());
        for (std::uint32_t index = 0; index < polygons_.size(); ++index) {
            for (const stored::Corner& corner : corners_of(index)) {
                if (corner.edge == Edge::inner && corner.neighbour < index)
                    joiner.join(index, corner.neighbour);
            }
        }
        const Partition pieces = std::move(joiner).finish();
        pieces_.resize(pieces.count);
        for (std::uint32_t index = 0; index < polygons_.size(); ++index) {
            const auto piece = polygons_[index].piece = static_cast<std::uint16_t>(pieces.of[index]);
            pieces_[piece] = {.gate = mesh_.polygons[kept_[index]].gate, .area = polygons_[index].area};
            for (const stored::Corner& corner : corners_of(index)) {
                if (corner.edge != Edge::border || pieces.of[corner.neighbour] > piece) continue;
                block_.borders.push_back({static_cast<std::uint16_t>(pieces.of[corner.neighbour]), piece});
            }
        }
    }

    /// A search keeps one cost for each vertex. That is sound only if no wall, and nothing that the game can
    /// close, parts the polygons that use it. So each fan gets a copy of its own.
    void split_vertices() {
        SetJoiner joiner(corners_.size());
        for (const stored::Polygon& polygon : polygons_) {
            for (std::uint32_t at = polygon.first_corner; at < polygon.first_corner + polygon.corner_count;
                 ++at) {
                const stored::Corner& corner = corners_[at];
                if (corner.edge != Edge::inner) continue;
                const stored::Polygon& other = polygons_[corner.neighbour];
                const std::uint32_t end = corner.neighbour_edge + 1U;
                joiner.join(at, other.first_corner + (end == other.corner_count ? 0 : end));
            }
        }
        const Partition fans = std::move(joiner).finish();
        first_copy_.assign(mesh_.vertices.size(), kNone);
        for (std::size_t at = 0; at < corners_.size(); ++at) {
            if (fans.of[at] == vertices_.size()) add_vertex(corners_[at].vertex);
            corners_[at].vertex = static_cast<std::uint16_t>(fans.of[at]);
            corners_[at].x = vertices_[fans.of[at]].x;
            corners_[at].z = vertices_[fans.of[at]].z;
        }
        outline_vertices_ = fans.count;
    }

    /// Peels off polygons with one way out, until only loops and the ways between seams and borders are left.
    void mark_dead_ends() {
        std::vector<std::uint8_t> ways(polygons_.size());
        for (std::size_t index = 0; index < polygons_.size(); ++index) {
            for (const stored::Corner& corner : corners_of(index))
                ways[index] += corner.edge != Edge::wall ? 1 : 0;
        }
        for (std::size_t first = 0; first < polygons_.size(); ++first) {
            for (std::size_t leaf = first; ways[leaf] == 1;) {
                const auto corners = corners_of(leaf);
                const auto out = std::ranges::find(corners, Edge::inner, &stored::Corner::edge);
                if (out == corners.end()) break;
                ways[leaf] = 0;
                leaf = out->neighbour;
                corners_of(leaf)[out->neighbour_edge].edge = Edge::dead_end;
                --ways[leaf];
            }
        }
        for (std::size_t index = 0; index < polygons_.size(); ++index) {
            const auto corners = corners_of(index);
            for (std::size_t edge = 0; edge < corners.size(); ++edge) {
                const bool leads_on =
                    corners[edge].edge != Edge::wall && corners[edge].edge != Edge::dead_end;
                polygons_[index].ways |= (leads_on ? 1U : 0U) << edge;
            }
        }
    }

    void number_slots() {
        struct Found {
            TileBlock::TileSide side;
            TileBlock::SeamKey key;
            stored::Slot slot;
        };
        std::vector<Found> found;
        for (std::size_t index = 0; index < polygons_.size(); ++index) {
            const auto corners = corners_of(index);
            for (std::size_t edge = 0; edge < corners.size(); ++edge) {
                if (corners[edge].edge != Edge::seam) continue;
                stored::Vertex a = vertices_[corners[edge].vertex];
                stored::Vertex b = vertices_[corners[(edge + 1) % corners.size()].vertex];
                if (a.x + a.z > b.x + b.z) std::swap(a, b);
                const stored::Slot slot{static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(edge)};
                if (a.x == b.x) {
                    found.push_back(
                        {a.x == 0 ? TileBlock::kLowX : TileBlock::kHighX, {a.z, b.z, a.y, b.y}, slot});
                } else {
                    found.push_back(
                        {a.z == 0 ? TileBlock::kLowZ : TileBlock::kHighZ, {a.x, b.x, a.y, b.y}, slot});
                }
            }
        }
        std::ranges::sort(found, {},
                          [](const Found& it) { return std::tuple(it.side, it.key, it.slot.polygon); });
        for (const Found& it : found) {
            corners_of(it.slot.polygon)[it.slot.edge].neighbour = static_cast<std::uint16_t>(slots_.size());
            slots_.push_back(it.slot);
            block_.seam_keys.push_back(it.key);
            for (std::size_t later = it.side + 1U; later < block_.side_starts.size(); ++later) {
                ++block_.side_starts[later];
            }
        }
    }

    bool holds_middle(std::size_t polygon, const stored::Triangle& triangle) {
        Point thrice;
        for (const std::uint16_t vertex : triangle) {
            thrice = thrice + Point{1.0 * mesh_.vertices[vertex].x, 1.0 * mesh_.vertices[vertex].z};
        }
        const auto corners = corners_of(polygon);
        Point a = point(corners.back().vertex) * 3 - thrice;
        return std::ranges::all_of(corners, [&](const stored::Corner& corner) {
            const Point b = point(corner.vertex) * 3 - thrice;
            return cross(std::exchange(a, b), b) >= 0;
        });
    }

    std::span<const std::uint16_t> cover_of(std::size_t index) const {
        const TileMesh::Polygon& polygon = mesh_.polygons[kept_[index]];
        return std::span(mesh_.covers).subspan(polygon.first_cover, polygon.cover_count);
    }

    void copy_triangles() {
        std::vector<std::uint32_t> owners(mesh_.triangles.size(), kNone);
        for (std::uint32_t index = 0; index < polygons_.size(); ++index) {
            for (const std::uint16_t triangle : cover_of(index)) {
                if (owners[triangle] == kNone || holds_middle(index, mesh_.triangles[triangle]))
                    owners[triangle] = index;
            }
        }
        std::vector<std::uint16_t> renumbered(mesh_.triangles.size());
        triangles_.reserve(mesh_.triangles.size());
        for (std::uint32_t index = 0; index < polygons_.size(); ++index) {
            polygons_[index].first_triangle = static_cast<std::uint32_t>(triangles_.size());
            polygons_[index].first_cover = static_cast<std::uint32_t>(covers_.size());
            for (const std::uint16_t triangle : cover_of(index)) {
                if (owners[triangle] != index) {
                    covers_.push_back(triangle);
                    continue;
                }
                renumbered[triangle] = static_cast<std::uint16_t>(triangles_.size());
                for (std::uint16_t& vertex : triangles_.emplace_back(mesh_.triangles[triangle])) {
                    vertex = first_copy_[vertex] == kNone ? add_vertex(vertex)
                                                          : static_cast<std::uint16_t>(first_copy_[vertex]);
                }
            }
        }
        for (std::uint16_t& triangle : covers_) triangle = renumbered[triangle];
    }

    void measure() {
        std::vector<double> sizes(pieces_.size());
        for (std::size_t index = 0; index < polygons_.size(); ++index) {
            auto& box = polygons_[index].box = {255, 255, 0, 0};
            const auto corners = corners_of(index);
            Point before = point(corners.back().vertex);
            for (const stored::Corner& corner : corners) {
                const auto x = static_cast<std::uint8_t>(vertices_[corner.vertex].x >> stored::kBoxShift);
                const auto z = static_cast<std::uint8_t>(vertices_[corner.vertex].z >> stored::kBoxShift);
                box = {std::min(box[0], x), std::min(box[1], z), std::max(box[2], x), std::max(box[3], z)};
                sizes[polygons_[index].piece] += cross(before, point(corner.vertex)) / 2;
                before = point(corner.vertex);
            }
        }
        for (std::size_t piece = 0; piece < sizes.size(); ++piece)
            pieces_[piece].size = static_cast<float>(sizes[piece]);
    }

    void write() {
        const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
        const auto [lowest, highest] = std::ranges::minmax(vertices_, {}, &stored::Vertex::y);
        const stored::BlockHeader header{
            count(vertices_), outline_vertices_, count(polygons_), count(corners_), count(pieces_),
            count(slots_),    count(triangles_), count(covers_),   lowest.y,        highest.y};
        polygons_.push_back({.first_corner = count(corners_),
                             .first_triangle = count(triangles_),
                             .first_cover = count(covers_)});
        const stored::BlockLayout layout(header);
        block_.words.resize(layout.end / 4);
        const auto put = [&](std::uint64_t offset, const auto& items) {
            const auto bytes = std::as_bytes(std::span(items));
            if (!bytes.empty()) std::memcpy(&block_.words[offset / 4], bytes.data(), bytes.size());
        };
        put(0, std::array{header});
        put(layout.vertices, vertices_);
        put(layout.polygons, polygons_);
        put(layout.corners, corners_);
        put(layout.pieces, pieces_);
        put(layout.slots, slots_);
        put(layout.triangles, triangles_);
        put(layout.covers, covers_);
    }

    const TileMesh& mesh_;
    std::vector<std::uint32_t> kept_;
    std::vector<std::uint32_t> first_copy_;  ///< For each of the mesh's vertices.
    std::uint32_t outline_vertices_ = 0;
    std::vector<stored::Vertex> vertices_;
    std::vector<stored::Polygon> polygons_;
    std::vector<stored::Corner> corners_;
    std::vector<stored::Piece> pieces_;
    std::vector<stored::Slot> slots_;
    std::vector<stored::Triangle> triangles_;
    std::vector<std::uint16_t> covers_;
    TileBlock block_;
};

}  // namespace

std::optional<TileBlock> pack_tile(const TileMesh& mesh) {
    std::vector<std::uint32_t> all(mesh.polygons.size());
    std::iota(all.begin(), all.end(), 0U);
    return Packer(mesh, std::move(all)).pack();
}

TileBlock pack_pieces(const TileMesh& mesh, const TileBlock& whole, const std::vector<bool>& keep) {
    const TileView view(0, 0, whole.words.data());
    std::vector<std::uint32_t> kept;
    for (std::uint32_t index = 0; index < mesh.polygons.size(); ++index) {
        if (keep[view.polygons[index].piece]) kept.push_back(index);
    }
    return Packer(mesh, std::move(kept)).pack().value();
}

}  // namespace ovenbird::nav
