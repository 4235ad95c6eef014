// The trainer's inner loops, compiled once for each kind of vector unit and chosen when the program runs.
#pragma once

#include <span>
#include <string_view>

#include "runtime/src/shots/encoding.h"

namespace ovenbird::shots {

/// In training each proposal also has a spread: a Student's t distribution with four degrees of freedom over
/// the stroke. After the runtime's outputs come the logarithms of the diagonal of its precision's Cholesky
/// factor, and then the factor's entries below the diagonal, by row and relative to the diagonal.
inline constexpr std::size_t kHeadCount = kOutputCount + kProposalCount * (4 + 6);
/// No spread gets narrower than e to the minus this, even for a part of the stroke that never varies.
inline constexpr float kMaxLogPrecision = 5;

/// A matrix with any strides, so that it may be another's transpose.
struct Strided {
    const float* values;
    std::size_t row_step;
    std::size_t column_step;
};

struct AdamStep {
    float momentum_decay;
    float variance_decay;
    float rate;  ///< With both corrections for bias.
};

struct TrainingKernels {
    std::string_view name;
    /// out = a × b, where a is rows × inner. Rows come in fours, and columns in eights.
    void (*multiply)(Strided a, const float* b, float* out, std::size_t rows, std::size_t inner,
                     std::size_t columns);
    /// Activates the sums in place, and keeps each slope.
    void (*activate)(float* values, float* slopes, std::size_t count);
    void (*scale)(float* values, const float* by, std::size_t count);
    /// Gives the summed negative log-likelihood of the strokes, but for a constant, and replaces each row of
    /// the head by its gradient.
    double (*mixture)(float* head, const float* strokes, std::size_t rows);
    /// Updates the two averages, and replaces the gradient by the step.
    void (*adam)(float* gradient, float* momentum, float* variance, std::size_t count, AdamStep step);
};

/// Those that this processor can run, with the fastest last.
std::span<const TrainingKernels> training_kernels();

}  // namespace ovenbird::shots
