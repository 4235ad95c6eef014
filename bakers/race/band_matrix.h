// Solves a symmetric positive definite system whose entries lie near the diagonal, in linear time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace ovenbird::track {

/// Holds the diagonal and the `Width` entries to its left.
template <std::size_t Width>
class BandMatrix {
public:
    // Rows of zeros come first, so that no loop needs a special start.
    explicit BandMatrix(std::size_t size) : rows_(size + Width), pivots_(size + Width), work_(size + Width) {}

    void clear() { std::ranges::fill(rows_, Row{}); }

    /// Adds to an entry and to its mirror image.
    void add(std::size_t a, std::size_t b, double value) {
        const auto [column, row] = std::minmax(a, b);
        rows_[row + Width][Width - (row - column)] += value;
    }

    /// Replaces `values` by the solution, and the matrix by its LDL' factors.
    void solve(std::span<double> values) {
        for (std::size_t i = Width; i < rows_.size(); ++i) {
            Row& row = rows_[i];
            Row scaled;
            double pivot = row[Width];
            double sum = values[i - Width];
#pragma GCC unroll 16
            for (std::size_t j = 0; j < Width; ++j) {
                const Row& above = rows_[i - Width + j];
                double entry = row[j];
#pragma GCC unroll 16
                for (std::size_t k = 0; k < j; ++k) entry -= scaled[k] * above[Width - j + k];
                // The coupling of far ends fades, and denormal numbers are a hundred times slower.
                scaled[j] = std::abs(entry) < 1e-100 ? 0 : entry;
            }
            for (std::size_t j = 0; j < Width; ++j) {
                const double factor = scaled[j] * pivots_[i - Width + j];
                pivot -= scaled[j] * factor;
                sum -= factor * work_[i - Width + j];
                row[j] = factor;
            }
            // Rounding can eat a pivot. That unknown then stays as it is.
            pivots_[i] = pivot > row[Width] * 1e-15 ? 1 / pivot : 0;
            work_[i] = sum;
        }
        for (std::size_t i = Width; i < rows_.size(); ++i) work_[i] *= pivots_[i];
        for (std::size_t i = rows_.size(); i-- > Width;) {
            const double value = values[i - Width] = work_[i];
            for (std::size_t j = 0; j < Width; ++j) work_[i - Width + j] -= rows_[i][j] * value;
        }
    }

private:
    using Row = std::array<double, Width + 1>;

    std::vector<Row> rows_;
    std::vector<double> pivots_;  ///< Inverted.
    std::vector<double> work_;
};

}  // namespace ovenbird::track
