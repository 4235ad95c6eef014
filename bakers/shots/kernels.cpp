#include "bakers/shots/kernels.h"

#include <algorithm>
#include <bit>

#include "runtime/src/sound/lanes.h"

namespace ovenbird::shots {
namespace {

using sound::Lanes;

constexpr std::size_t kModes = kProposalCount;

/// Four rows by `Count` vectors, whose sums all stay in registers.
template <std::size_t N, std::size_t Count>
OVENBIRD_INLINE void multiply_tile(Strided a, const float* b, float* out, std::size_t inner,
                                   std::size_t columns) {
    Lanes<N> sums[4][Count]{};
    for (std::size_t at = 0; at < inner; ++at, a.values += a.column_step, b += columns) {
        Lanes<N> across[Count];
        OVENBIRD_UNROLL
        for (std::size_t part = 0; part < Count; ++part) across[part].load(b + part * N);
        OVENBIRD_UNROLL
        for (std::size_t row = 0; row < 4; ++row) {
            OVENBIRD_UNROLL
            for (std::size_t part = 0; part < Count; ++part)
                sums[row][part].add_product(across[part], a.values[row * a.row_step]);
        }
    }
    OVENBIRD_UNROLL
    for (std::size_t row = 0; row < 4; ++row) {
        OVENBIRD_UNROLL
        for (std::size_t part = 0; part < Count; ++part)
            sums[row][part].store(out + row * columns + part * N);
    }
}

template <std::size_t N, std::size_t Count>
OVENBIRD_INLINE void multiply_all(Strided a, const float* b, float* out, std::size_t rows, std::size_t inner,
                                  std::size_t columns) {
    for (std::size_t column = 0; column < columns;) {
        const bool whole = column + Count * N <= columns;
        for (std::size_t row = 0; row < rows; row += 4) {
            const Strided four{a.values + row * a.row_step, a.row_step, a.column_step};
            if (whole) {
                multiply_tile<N, Count>(four, b + column, out + row * columns + column, inner, columns);
            } else {
                multiply_tile<N, 1>(four, b + column, out + row * columns + column, inner, columns);
            }
        }
        column += whole ? Count * N : N;
    }
}

OVENBIRD_INLINE void activate_all(float* __restrict values, float* __restrict slopes, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) {
        const float sum = values[at];
        const float gate = std::min(std::max(sum * 0.25F + 0.5F, 0.0F), 1.0F);
        const float share = gate * gate * (3 - 2 * gate);
        values[at] = sum * share;
        slopes[at] = share + 1.5F * sum * gate * (1 - gate);
    }
}

OVENBIRD_INLINE void scale_all(float* __restrict values, const float* __restrict by, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) values[at] *= by[at];
}

/// Good to about one part in a million, with no branch.
OVENBIRD_INLINE float quick_exp(float power) {
    constexpr float kRounder = 0x1.8p23F;
    power = std::min(std::max(power, -40.0F), 40.0F);
    const float shifted = power * std::numbers::log2e_v<float> + kRounder;
    const float rest = power - (shifted - kRounder) * std::numbers::ln2_v<float>;
    const float series =
        1 +
        rest * (1 + rest * (0.5F + rest * (1.F / 6 + rest * (1.F / 24 + rest * (1.F / 120 + rest / 720)))));
    return series * std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23);
}

/// Gives the likelihood of one stroke.
OVENBIRD_INLINE double mixture_row(float* __restrict head, const float* __restrict stroke) {
    constexpr std::size_t kMeans = 1;
    constexpr std::size_t kDiagonal = 6;
    constexpr std::size_t kBelow = 10;
    const float highest = *std::max_element(head, head + kModes);
    std::array<float, kModes> priors;
    std::array<float, kModes> joints;
#pragma GCC unroll 1
    for (std::size_t mode = 0; mode < kModes; ++mode) {
        const auto at = [&](std::size_t group) -> float& { return head[group * kModes + mode]; };
        float error[4];
        float precision[4];
        float whitened[4];
        float distance = 0;
        float density = 1;
        OVENBIRD_UNROLL
        for (std::size_t part = 0, below = kBelow; part < 4; ++part) {
            float sum = error[part] = stroke[part] - at(kMeans + part);
            OVENBIRD_UNROLL
            for (std::size_t earlier = 0; earlier < part; ++earlier) sum += at(below++) * error[earlier];
            precision[part] = quick_exp(std::min(at(kDiagonal + part), kMaxLogPrecision));
            whitened[part] = precision[part] * sum;
            distance += whitened[part] * whitened[part];
            density *= precision[part];
        }
        const float tail = 1 / (1 + distance / 4);
        priors[mode] = quick_exp(at(0) - highest);
        joints[mode] = priors[mode] * density * (tail * tail) * (tail * tail);
        // The gradient of this mode's own loss. Its share of the blame comes in below.
        float pull[4];
        OVENBIRD_UNROLL
        for (std::size_t part = 0, below = kBelow; part < 4; ++part) {
            pull[part] = 2 * tail * whitened[part] * precision[part];
            OVENBIRD_UNROLL
            for (std::size_t earlier = 0; earlier < part; ++earlier, ++below) {
                at(kMeans + earlier) -= at(below) * pull[part];
                at(below) = pull[part] * error[earlier];
            }
            at(kMeans + part) = -pull[part];
            const float slope = 2 * tail * whitened[part] * whitened[part] - 1;
            at(kDiagonal + part) = at(kDiagonal + part) < kMaxLogPrecision ? slope : 0;
        }
    }
    float prior_sum = 0;
    float joint_sum = 1e-35F;
    for (std::size_t mode = 0; mode < kModes; ++mode) {
        prior_sum += priors[mode];
        joint_sum += joints[mode];
    }
#pragma GCC unroll 1
    for (std::size_t mode = 0; mode < kModes; ++mode) {
        // A share too small to matter would only make slow denormal numbers.
        const float share = joints[mode] > 1e-9F * joint_sum ? joints[mode] / joint_sum : 0;
        head[mode] = priors[mode] / prior_sum - share;
#pragma GCC unroll 16
        for (std::size_t group = 1; group < kHeadCount / kModes; ++group)
            head[group * kModes + mode] *= group * kModes == kFirstRisk ? 0 : share;
    }
    return static_cast<double>(joint_sum) / prior_sum;
}

OVENBIRD_INLINE double mixture_all(float* head, const float* strokes, std::size_t rows) {
    double loss = 0;
    for (std::size_t row = 0; row < rows; row += 4) {
        double product = 1;
        for (std::size_t at = row; at < row + 4; ++at)
            product *= mixture_row(head + at * kHeadCount, strokes + at * kStrokeSize);
        loss -= std::isfinite(product) ? logarithm(product) : product;
    }
    return loss;
}

OVENBIRD_INLINE void adam_all(float* __restrict gradient, float* __restrict momentum,
                              float* __restrict variance, std::size_t count, AdamStep step) {
    for (std::size_t at = 0; at < count; ++at) {
        const float slope = gradient[at];
        momentum[at] += (1 - step.momentum_decay) * (slope - momentum[at]);
        variance[at] += (1 - step.variance_decay) * (slope * slope + 1e-20F - variance[at]);
        gradient[at] = step.rate * momentum[at] / (std::sqrt(variance[at]) + 1e-8F);
    }
}

// A function's instruction set is an attribute, which no template can choose.
#define OVENBIRD_KERNELS(name, attribute, lanes, count)                                             \
    attribute void multiply_##name(Strided a, const float* b, float* out, std::size_t rows,         \
                                   std::size_t inner, std::size_t columns) {                        \
        multiply_all<lanes, count>(a, b, out, rows, inner, columns);                                \
    }                                                                                               \
    attribute void activate_##name(float* values, float* slopes, std::size_t size) {                \
        activate_all(values, slopes, size);                                                         \
    }                                                                                               \
    attribute void scale_##name(float* values, const float* by, std::size_t size) {                 \
        scale_all(values, by, size);                                                                \
    }                                                                                               \
    attribute double mixture_##name(float* head, const float* strokes, std::size_t rows) {          \
        return mixture_all(head, strokes, rows);                                                    \
    }                                                                                               \
    attribute void adam_##name(float* gradient, float* momentum, float* variance, std::size_t size, \
                               AdamStep step) {                                                     \
        adam_all(gradient, momentum, variance, size, step);                                         \
    }                                                                                               \
    constexpr TrainingKernels k##name{#name,        multiply_##name, activate_##name,               \
                                      scale_##name, mixture_##name,  adam_##name};

OVENBIRD_KERNELS(Baseline, , 4, 2)
#if defined(__GNUC__) && defined(__x86_64__)
OVENBIRD_KERNELS(AVX2, [[gnu::target("avx2,fma")]], 8, 3)
#endif

}  // namespace

std::span<const TrainingKernels> training_kernels() {
#if defined(__GNUC__) && defined(__x86_64__)
    static constexpr std::array kAll{kBaseline, kAVX2};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return kAll;
#endif
    return {&kBaseline, 1};
}

}  // namespace ovenbird::shots
