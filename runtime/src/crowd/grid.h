// Finds the bodies near a point. The grid wraps around, so its size follows the crowd and not the level.
#pragma once

#include <algorithm>

#include "runtime/src/core/buffer.h"
#include "runtime/src/crowd/body.h"

namespace ovenbird::crowd {

class BodyGrid {
public:
    struct Entry {
        Flat at;
        std::uint32_t index = 0;
    };

    [[nodiscard]] bool allocate(const Allocator& allocator, std::uint32_t capacity);
    void rebuild(std::span<const Body> bodies);

    /// Neighbours are near each other in this order.
    std::span<const Entry> entries() const { return {entries_.begin(), count_}; }
    std::uint32_t cell_count() const { return side_ * side_; }
    std::uint32_t cell_of(Flat at) const { return wrapped(line_of(at.z)) * side_ + wrapped(line_of(at.x)); }

    /// Visits every body that reaches into a circle, and a few beside it. In a heap of bodies that only a
    /// game can pile up, it gives up after a few hundred.
    template <class Visit>
    void each_near(Flat centre, float radius, Visit visit) const {
        constexpr std::uint32_t kMostInARow = 192;
        const float reach = radius + small_radius_;
        const auto scan = [&](std::uint32_t first_cell, std::uint32_t cells) {
            const std::uint32_t first = starts_[first_cell];
            const std::uint32_t last = std::min(starts_[first_cell + cells], first + kMostInARow * cells);
            for (std::uint32_t at = first; at < last; ++at) {
                const Flat apart = entries_[at].at - centre;
                if (dot(apart, apart) < reach * reach) visit(entries_[at].index);
            }
        };
        const std::uint32_t x = line_of(centre.x - reach);
        const std::uint32_t z = line_of(centre.z - reach);
        const std::uint32_t columns = std::min(line_of(centre.x + reach) - x + 1, side_);
        const std::uint32_t rows = std::min(line_of(centre.z + reach) - z + 1, side_);
        const std::uint32_t before_wrap = std::min(columns, side_ - wrapped(x));
        for (std::uint32_t row = 0; row < rows; ++row) {
            const std::uint32_t first = wrapped(z + row) * side_;
            scan(first + wrapped(x), before_wrap);
            if (before_wrap < columns) scan(first, columns - before_wrap);
        }
        for (std::uint32_t at = starts_[cell_count()]; at < count_; ++at) visit(entries_[at].index);
    }

private:
    std::uint32_t line_of(float at) const {
        constexpr float kLimit = 1 << 29;
        const float line = std::clamp(at * cells_a_metre_, -kLimit, kLimit);
        return static_cast<std::uint32_t>(double{line} + kLimit);
    }
    std::uint32_t wrapped(std::uint32_t line) const { return line & (side_ - 1); }

    Buffer<Entry> entries_;
    /// Where each cell's entries start. After the last cell come the bodies that are too large for the grid.
    Buffer<std::uint32_t> starts_;
    Buffer<std::uint32_t> cells_;  ///< For each body.
    std::uint32_t count_ = 0;
    std::uint32_t side_ = 1;
    float cells_a_metre_ = 1;
    float small_radius_ = 0;  ///< The greatest in the cells.
};

/// The most cells that a grid for so many bodies has.
std::uint32_t most_cells(std::uint32_t bodies);

}  // namespace ovenbird::crowd
