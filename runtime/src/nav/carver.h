// Cuts obstacles out of one tile's polygons.
//
// Each side of an obstacle splits the polygons that it crosses, and what lies within all sides is dropped.
// The new corners must be whole numbers, so they are a fraction of a unit off their edges. Polygons that this
// has dented are split again, until exact tests find each of them convex. If one is too thin for that, the
// obstacle is grown by a hair and cut afresh.
#pragma once

#include <ovenbird/nav_live.h>

#include "runtime/src/nav/data.h"
#include "runtime/src/nav/list.h"

namespace ovenbird::nav {

/// The ground that an obstacle takes from an agent, in tile units.
struct Footprint {
    static constexpr std::size_t kSides = 12;

    Footprint() = default;
    Footprint(const MeshData& mesh, const PlacedObstacle& obstacle);

    bool reaches(const TileView& tile) const;

    Point centre;
    std::array<Point, kSides> normals;      ///< Anticlockwise, like a polygon's edges.
    std::array<double, kSides> reaches_to;  ///< Each side's distance from the centre.
    std::array<Point, kSides> corners;      ///< From the centre.
    Point extent;                           ///< Half of the box around it.
    float low = 0;
    float high = 0;
};

/// A corner that carving has put on a seam. The tile across needs one there too.
struct SeamCut {
    stored::Seam across;  ///< As baked.
    std::uint16_t x;
    std::uint16_t z;
};

/// A tile with its obstacles cut out.
struct CarvedTile {
    std::span<std::uint32_t> memory;  ///< Holds all the rest.
    const std::uint16_t* origins = nullptr;
    const std::uint16_t* slot_origins = nullptr;  ///< For each slot, the baked one that it is part of.
    std::span<const SeamCut> cuts;
};

/// Its memory is kept from tile to tile. A call that gives false found none, or the tile too intricate.
class Carver {
public:
    void begin(const Allocator& allocator, const TileView& baked);
    [[nodiscard]] bool carve(const Footprint& footprint);
    /// After the last `carve`: puts a corner where the neighbour has one.
    [[nodiscard]] bool match(std::uint32_t slot, Point at);
    /// Leaves `out` empty if nothing was cut.
    [[nodiscard]] bool pack(CarvedTile& out);

private:
    /// A corner of a cell, and the edge from there to the next.
    struct HalfEdge {
        Point at;
        float y = 0;
        std::uint32_t next = kNone;
        std::uint32_t twin = kNone;
        std::uint32_t cell = 0;
        std::uint32_t slot = kNone;  ///< The baked one, on a seam.
        bool is_cut = false;         ///< An obstacle of this tile put the corner on a seam.
        // For packing.
        std::uint32_t vertex = kNone;
        std::uint32_t number = 0;
    };
    struct Cell {
        std::uint32_t edge = 0;
        std::uint16_t origin = 0;
        bool dropped = false;
        bool inside = false;  ///< Of the sides that have cut so far.
        bool dented = false;  ///< Perhaps.
        // For packing.
        std::uint32_t number = 0;
        std::uint32_t piece = kNone;
    };
    struct Ring;

    bool unpack();
    bool make_room();
    Ring ring_of(std::uint32_t cell) const;
    bool overlaps(std::uint32_t cell, const Footprint& footprint) const;
    std::uint32_t split_edge(std::uint32_t edge, Point at);
    std::uint32_t split_cell(std::uint32_t from, std::uint32_t to);
    bool cut(std::uint32_t cell, Point normal, double offset);
    bool repair(std::uint32_t cell);
    bool repair_all();
    bool try_carve(const Footprint& footprint, double margin);

    // In carver_pack.cpp.
    stored::Edge kind_of(const HalfEdge& edge) const;
    std::uint32_t number_pieces();
    std::uint32_t number_vertices();
    void write_polygon(const Cell& cell, const TileView& view, std::uint32_t& corners, std::uint32_t& slots,
                       std::uint16_t* slot_origins) const;

    Allocator allocator_;
    const TileView* baked_ = nullptr;
    bool changed_ = false;
    bool has_memory_ = true;
    List<HalfEdge> edges_;
    List<Cell> cells_;
    // To go back to.
    List<HalfEdge> old_edges_;
    List<Cell> old_cells_;
    List<std::uint32_t> stack_;
};

}  // namespace ovenbird::nav
