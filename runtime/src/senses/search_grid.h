// What a SearchGrid holds. A cell is connected ground of one gate within one square of a grid, so cells are
// joined exactly where the mesh is, however narrow the door.
#pragma once

#include <ovenbird/senses.h>

#include "runtime/src/core/buffer.h"

namespace ovenbird::senses {

struct SearchCell {
    nav::Location location;
    std::uint32_t gate = kNone;
    std::uint32_t first_way = 0;
    std::uint32_t way_count = 0;
};

struct SearchWay {
    std::uint32_t cell = 0;
    std::uint32_t link = kNone;
    std::uint32_t link_gate = kNone;
};

/// The squares of a polygon's bounding box, and where its entries start in SearchGridData::fragments.
struct SquareBox {
    std::int32_t x = 0;
    std::int32_t z = 0;
    std::int32_t width = 0;
    std::int32_t depth = 0;
    std::uint32_t first = 0;
};

struct SearchGridData {
    Allocator allocator;
    nav::Mesh mesh;
    float spacing = 1;
    Vec3 origin;
    Buffer<SearchCell> cells;
    Buffer<SearchWay> ways;
    Buffer<std::uint32_t> first_polygon;  ///< For each tile.
    Buffer<SquareBox> boxes;              ///< For each polygon.
    Buffer<std::uint32_t> fragments;      ///< For each square of each box, its cell or kNone.
    Buffer<bool> closed_gates;            ///< As baked.
};

std::uint32_t find_cell(const SearchGridData& grid, const nav::Location& location);

}  // namespace ovenbird::senses
