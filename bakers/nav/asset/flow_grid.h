// Lays a square grid over a mesh without changing what is connected to what.
//
// A *part* is what one polygon has of one square. Parts that touch within a square make one *cell*. So a wall
// of any thinness parts two cells, a passage of any narrowness has cells, and floors never meet.
#pragma once

#include "bakers/nav/asset/fast_marching.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Items in the order of the cells that they belong to.
template <class T>
struct ByCell {
    std::span<const T> of(std::uint32_t cell) const {
        return std::span(items).subspan(starts[cell], starts[cell + 1] - starts[cell]);
    }

    std::vector<std::uint32_t> starts;
    std::vector<T> items;
};

/// Positions count in squares: square (x, z) reaches half a unit each way from the point (x, z).
struct FlowGrid {
    /// From one part into another.
    struct Step {
        std::uint32_t from;
        std::uint32_t to;
        Point aim;       ///< A point just in `to` that all of `from` sees.
        float room = 0;  ///< The least of the parts' sizes and the width between them. A stride overshoots a
                         ///< thin part.
    };
    struct Wall {
        std::uint32_t from;  ///< The part.
        Point inward;
        Point middle;
    };

    /// kNone if the polygon has no part there.
    std::uint32_t part_at(std::uint32_t polygon, std::int64_t x, std::int64_t z) const;
    /// The part that a point of the polygon is in, or next to.
    std::uint32_t part_near(std::uint32_t polygon, Point point) const;

    std::vector<stored::FlowPatch> patches;  ///< For each polygon. `first_word` counts in `squares`.
    std::vector<std::uint32_t> squares;      ///< A part, or kNone.
    std::vector<std::uint32_t> cells;        ///< For each part.
    ByCell<Step> inner_steps;                ///< Within a cell, the roomiest first.
    std::vector<Step> outer_steps;           ///< For each of `march.neighbours`.
    ByCell<Wall> walls;
    MarchGrid march;
};

inline constexpr std::size_t kMaxFlowSquares = std::size_t{1} << 22;

/// Leaves out what `rules` close. Nothing if the polygons' boxes hold over kMaxFlowSquares in all.
std::optional<FlowGrid> lay_grid(const MeshData& mesh, const OverlayData& rules, double cell_size);

}  // namespace ovenbird::nav
