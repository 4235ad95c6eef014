// The output of the surface baker: the walkable surface in square tiles, each in its own integer coordinates.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include "bakers/nav/surface/scene.h"

namespace ovenbird::nav {

/// A tile's coordinates run from 0 to this, both included.
inline constexpr std::int32_t kTileUnits = 32768;

struct TileKey {
    std::int32_t x = 0;
    std::int32_t z = 0;

    friend auto operator<=>(TileKey, TileKey) = default;
};

/// World x = origin + (tile.x * kTileUnits + vertex.x) * unit, and likewise z. It depends only on the
/// settings.
struct TileGrid {
    double origin = 0;
    double unit = 0;  ///< Metres.
};

/// One tile, covered twice. Convex polygons with as few corners as the outline allows serve searches, and
/// well-shaped triangles that follow the ground give heights. Their outlines agree to within a unit.
///
/// Both are wound so that (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x) is positive. That is
/// clockwise seen from above (+Y): reverse them to face up.
///
/// Neither has T-junctions. Along a seam the two tiles have the same vertices, heights included.
struct TileMesh {
    struct Vertex {
        std::uint16_t x;
        std::uint16_t z;
        float y;  ///< World height.

        friend bool operator==(Vertex, Vertex) = default;
    };

    static constexpr std::uint16_t kWall = 0xFFFF;
    /// The neighbouring tile has this same edge, reversed, and marks it so too.
    static constexpr std::uint16_t kSeam = 0xFFFE;
    static constexpr std::size_t kMaxCorners = 32;

    /// A polygon's corner, and its edge from there to the next corner.
    struct Corner {
        std::uint16_t vertex;
        std::uint16_t neighbour;  ///< A polygon of this tile, kWall or kSeam.

        friend bool operator==(Corner, Corner) = default;
    };

    /// Convex, though a corner may be straight. Two polygons share at most one edge.
    struct Polygon {
        std::uint32_t first_corner;
        std::uint32_t first_cover;
        std::uint16_t cover_count;
        std::uint16_t gate;
        std::uint8_t corner_count;
        std::uint8_t area;

        friend bool operator==(Polygon, Polygon) = default;
    };

    TileKey key;
    std::vector<Vertex> vertices;
    std::vector<Polygon> polygons;
    std::vector<Corner> corners;
    std::vector<std::array<std::uint16_t, 3>> triangles;
    /// For each polygon, the triangles of its own floor that overlap it: at least one. Every triangle is in
    /// some polygon's cover, and has that polygon's island.
    std::vector<std::uint16_t> covers;

    friend bool operator==(const TileMesh&, const TileMesh&) = default;
};

struct Surface {
    TileGrid grid;
    /// Sorted by key, and none is empty. A tile that a rebake did not change is the same object as before.
    std::vector<std::shared_ptr<const TileMesh>> tiles;
};

}  // namespace ovenbird::nav
