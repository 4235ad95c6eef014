// Cuts a tile's polygons down to what Detour can hold: six corners, and 255 triangles of height detail.
#pragma once

#include <vector>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

inline constexpr std::size_t kDetourCorners = 6;

struct DetourPolygon {
    /// In Detour's terms: 0 at a wall, a polygon's index plus 1, or 0x8000 with a side of the tile.
    using Neighbour = std::uint16_t;

    std::vector<std::uint32_t> corners;  ///< Anticlockwise from above.
    std::vector<Neighbour> neighbours;
    std::vector<Vec3> detail_vertices;
    /// Three indices, into the corners and then the detail vertices, and which edges lie on the outline.
    std::vector<std::array<std::uint8_t, 4>> detail_triangles;
    stored::Piece piece{};
};

struct DetourTileMesh {
    std::vector<Vec3> vertices;
    std::vector<DetourPolygon> polygons;
};

DetourTileMesh cut_for_detour(const MeshData& mesh, const TileView& tile);

}  // namespace ovenbird::nav
