// Arrival times by the first-order fast marching method: Sethian, "A fast marching level set method for
// monotonically advancing fronts" (PNAS 1996). The grid is given as a graph, so floors may stack, and a cell
// may have several neighbours on one side.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ovenbird::nav {

/// Opposite sides differ in the lowest bit.
enum CellSide : std::uint8_t { kLessX, kMoreX, kLessZ, kMoreZ };

struct MarchGrid {
    struct Neighbour {
        std::uint32_t cell;
        CellSide side;
    };
    /// A way from one cell to another that is not over the grid.
    struct Jump {
        std::uint32_t from;
        std::uint32_t to;
        double time;
    };

    std::span<const Neighbour> neighbours_of(std::uint32_t cell) const {
        return std::span(neighbours).subspan(starts[cell], starts[cell + 1] - starts[cell]);
    }

    std::vector<float> crossing_times;  ///< For each cell.
    std::vector<std::uint32_t> starts;  ///< Of each cell's neighbours, and one more.
    std::vector<Neighbour> neighbours;  ///< Both ways.
    std::vector<Jump> jumps;
};

inline constexpr std::uint32_t kNoJump = 0xFFFFFFFF;

struct Arrivals {
    std::vector<double> times;  ///< From each cell to the nearest goal. Infinite where there is no way.
    std::vector<std::uint32_t> jumps;  ///< The jump that the way from each cell starts with, or kNoJump.
};

Arrivals march(const MarchGrid& grid, std::span<const std::uint32_t> goals);

}  // namespace ovenbird::nav
