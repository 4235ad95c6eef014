// Writes a carver's cells as a block that searches can read.
#include <cstring>

#include "runtime/src/nav/carver.h"
#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

using stored::Edge;

/// A view is for reading, but this one's memory is being filled.
template <class T>
T& writable(const T& item) {
    return const_cast<T&>(item);
}

std::uint16_t narrow(std::uint32_t number) {
    return static_cast<std::uint16_t>(number);
}

}  // namespace

Edge Carver::kind_of(const HalfEdge& edge) const {
    if (edge.slot != kNone) return Edge::seam;
    if (edge.twin == kNone) return Edge::wall;
    const Cell& other = cells_[edges_[edge.twin].cell];
    if (other.dropped) return Edge::wall;
    const bool alike =
        baked_->polygons[other.origin].piece == baked_->polygons[cells_[edge.cell].origin].piece;
    return alike ? Edge::inner : Edge::border;
}

std::uint32_t Carver::number_pieces() {
    std::uint32_t count = 0;
    for (std::uint32_t first = 0; first < cells_.size(); ++first) {
        if (cells_[first].dropped || cells_[first].piece != kNone) continue;
        cells_[first].piece = count;
        for (stack_.add(first); stack_.size() > 0;) {
            const std::uint32_t start = cells_[stack_[stack_.size() - 1]].edge;
            stack_.truncate(stack_.size() - 1);
            std::uint32_t at = start;
            do {
                if (kind_of(edges_[at]) != Edge::inner) continue;
                const std::uint32_t other = edges_[edges_[at].twin].cell;
                if (std::exchange(cells_[other].piece, count) == kNone) stack_.add(other);
            } while ((at = edges_[at].next) != start);
        }
        ++count;
    }
    return count;
}

/// One for each fan of a piece's polygons around a corner, as in a baked tile.
std::uint32_t Carver::number_vertices() {
    std::uint32_t count = 0;
    // Open fans are numbered from the edge that they start at. What is left then are full circles.
    for (const bool open : {true, false}) {
        for (const HalfEdge& before : edges_) {
            std::uint32_t at = before.next;
            if (cells_[before.cell].dropped || edges_[at].vertex != kNone ||
                (open && kind_of(before) == Edge::inner))
                continue;
            while (edges_[at].vertex == kNone) {
                edges_[at].vertex = count;
                if (kind_of(edges_[at]) == Edge::inner) at = edges_[edges_[at].twin].next;
            }
            ++count;
        }
    }
    return count;
}

void Carver::write_polygon(const Cell& cell, const TileView& view, std::uint32_t& corners,
                           std::uint32_t& slots, std::uint16_t* slot_origins) const {
    const Face whole(*baked_, cell.origin);
    stored::Polygon& polygon = writable(view.polygons[cell.number]);
    polygon = {.first_corner = corners,
               .piece = narrow(cell.piece),
               .area = whole.polygon().area,
               .box = {255, 255, 0, 0}};
    std::uint32_t at = cell.edge;
    do {
        const HalfEdge& edge = edges_[at];
        const Point local = edge.at - view.offset;
        stored::Corner corner{narrow(edge.vertex),
                              0,
                              0,
                              kind_of(edge),
                              static_cast<std::uint16_t>(local.x),
                              static_cast<std::uint16_t>(local.z)};
        if (corner.edge == Edge::seam) {
            writable(view.slots[slots]) = {narrow(cell.number), narrow(edge.number)};
            slot_origins[slots] = narrow(edge.slot);
            corner.neighbour = narrow(slots++);
        } else if (corner.edge != Edge::wall) {
            corner.neighbour = narrow(cells_[edges_[edge.twin].cell].number);
            corner.neighbour_edge = static_cast<std::uint8_t>(edges_[edge.twin].number);
        }
        writable(view.corners[corners++]) = corner;
        writable(view.vertices[edge.vertex]) = {corner.x, corner.z, edge.y};
        polygon.ways |= (corner.edge != Edge::wall ? 1U : 0U) << polygon.corner_count++;
        const auto x = static_cast<std::uint8_t>(corner.x >> stored::kBoxShift);
        const auto z = static_cast<std::uint8_t>(corner.z >> stored::kBoxShift);
        const auto& box = polygon.box;
        polygon.box = {std::min(box[0], x), std::min(box[1], z), std::max(box[2], x), std::max(box[3], z)};
    } while ((at = edges_[at].next) != cell.edge);
    stored::Piece& piece = writable(view.pieces[cell.piece]);
    piece = {piece.size + static_cast<float>(std::max(size_of(Face(view, cell.number)), 0.0)),
             whole.piece().gate, whole.piece().area};
}

bool Carver::pack(CarvedTile& out) {
    if (!changed_) return true;
    stack_.truncate(0);
    if (!stack_.reserve(allocator_, cells_.size())) return false;
    stored::BlockHeader header{
        .piece_count = number_pieces(), .min_y = baked_->header->min_y, .max_y = baked_->header->max_y};
    header.vertex_count = header.outline_vertex_count = number_vertices();
    for (Cell& cell : cells_) {
        if (cell.dropped) continue;
        cell.number = header.polygon_count++;
        std::uint32_t at = cell.edge;
        const std::uint32_t first = header.corner_count;
        do {
            edges_[at].number = header.corner_count++ - first;
            header.slot_count += edges_[at].slot != kNone ? 1 : 0;
        } while ((at = edges_[at].next) != cell.edge);
    }
    if (std::max({header.vertex_count, header.polygon_count, header.slot_count}) > 0xFFFF) return false;

    const auto cut_count = static_cast<std::size_t>(std::ranges::count(edges_, true, &HalfEdge::is_cut));
    const auto block_words = static_cast<std::size_t>(stored::BlockLayout(header).end / 4);
    const std::size_t cut_words = cut_count * sizeof(SeamCut) / 4;
    const std::size_t words = block_words + cut_words + (header.polygon_count + header.slot_count + 1) / 2;
    void* memory = allocator_.allocate(allocator_.user, words * 4, alignof(std::uint32_t));
    if (memory == nullptr) return false;
    std::memset(memory, 0, words * 4);
    std::memcpy(memory, &header, sizeof header);
    auto* block = static_cast<std::uint32_t*>(memory);
    auto* cuts = reinterpret_cast<SeamCut*>(block + block_words);
    auto* origins = reinterpret_cast<std::uint16_t*>(block + block_words + cut_words);
    out = {{block, words}, origins, origins + header.polygon_count, {cuts, cut_count}};

    const TileView view(baked_->x, baked_->z, block);
    std::uint32_t corners = 0;
    std::uint32_t slots = 0;
    for (const Cell& cell : cells_) {
        if (cell.dropped) continue;
        origins[cell.number] = cell.origin;
        write_polygon(cell, view, corners, slots, origins + header.polygon_count);
    }
    for (const HalfEdge& edge : edges_) {
        if (!edge.is_cut) continue;
        const Point local = edge.at - view.offset;
        *cuts++ = {baked_->seams[edge.slot], static_cast<std::uint16_t>(local.x),
                   static_cast<std::uint16_t>(local.z)};
    }
    return true;
}

}  // namespace ovenbird::nav
