#include "runtime/src/sound/kernels.h"

#include <array>

#include "runtime/src/sound/lanes.h"

namespace ovenbird::sound {
namespace {

constexpr std::array<float, kStep> ramp(float from, float to) {
    std::array<float, kStep> values{};
    for (std::size_t frame = 0; frame < kStep; ++frame)
        values[frame] = from + (to - from) * static_cast<float>(frame + 1) / kStep;
    return values;
}

alignas(64) constexpr std::array<float, kStep> kRising = ramp(0, 1);
alignas(64) constexpr std::array<float, kStep> kFalling = ramp(1, 0);

/// Adds `leaving` as it falls and `arriving` as it rises to each bus, from `frame` on.
template <std::size_t N, std::size_t Count>
OVENBIRD_INLINE void send_all(Lanes<N> (&leaving)[Count], Lanes<N> (&arriving)[Count], std::size_t frame,
                              std::span<const Send> sends) {
    OVENBIRD_UNROLL
    for (std::size_t at = 0; at < Count; ++at) {
        Lanes<N> weight;
        weight.load(kFalling.data() + frame + at * N);
        leaving[at].scale(weight);
        weight.load(kRising.data() + frame + at * N);
        arriving[at].scale(weight);
    }
    for (const Send send : sends) {
        OVENBIRD_UNROLL
        for (std::size_t at = 0; at < Count; ++at) {
            Lanes<N> sum;
            sum.load(send.bus + frame + at * N);
            sum.add_product(leaving[at], send.from);
            sum.add_product(arriving[at], send.to);
            sum.store(send.bus + frame + at * N);
        }
    }
}

// Both keep eight sums in registers, which hides the latency of an addition.

template <std::size_t N>
OVENBIRD_INLINE void filter(const float* input, const float* taps, std::size_t count,
                            std::span<const Send> sends) {
    for (std::size_t frame = 0; frame < kStep; frame += 8 * N) {
        Lanes<N> sums[8]{};
        for (std::size_t tap = 0; tap < count; ++tap) {
            OVENBIRD_UNROLL
            for (std::size_t at = 0; at < 8; ++at) {
                Lanes<N> samples;
                samples.load(input + frame + at * N - tap);
                sums[at].add_product(samples, taps[tap]);
            }
        }
        OVENBIRD_UNROLL
        for (std::size_t at = 0; at < 8; at += 4) {
            Lanes<N> leaving[4]{sums[at], sums[at + 1], sums[at + 2], sums[at + 3]};
            Lanes<N> arriving[4]{sums[at], sums[at + 1], sums[at + 2], sums[at + 3]};
            send_all(leaving, arriving, frame + at * N, sends);
        }
    }
}

template <std::size_t N>
OVENBIRD_INLINE void cross_fade(const float* input, const float* old_taps, const float* new_taps,
                                std::size_t count, std::span<const Send> sends) {
    for (std::size_t frame = 0; frame < kStep; frame += 4 * N) {
        Lanes<N> leaving[4]{};
        Lanes<N> arriving[4]{};
        for (std::size_t tap = 0; tap < count; ++tap) {
            OVENBIRD_UNROLL
            for (std::size_t at = 0; at < 4; ++at) {
                Lanes<N> samples;
                samples.load(input + frame + at * N - tap);
                samples.keep_in_register();
                leaving[at].add_product(samples, old_taps[tap]);
                arriving[at].add_product(samples, new_taps[tap]);
            }
        }
        send_all(leaving, arriving, frame, sends);
    }
}

#define OVENBIRD_KERNELS(lanes, attributes)                                                              \
    attributes void filter_##lanes(const float* input, const float* taps, std::size_t count,             \
                                   std::span<const Send> sends) {                                        \
        filter<lanes>(input, taps, count, sends);                                                        \
    }                                                                                                    \
    attributes void cross_fade_##lanes(const float* input, const float* old_taps, const float* new_taps, \
                                       std::size_t count, std::span<const Send> sends) {                 \
        cross_fade<lanes>(input, old_taps, new_taps, count, sends);                                      \
    }

OVENBIRD_KERNELS(4, )

// MinGW does not align the stack for wide vectors (GCC bug 54412).
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
OVENBIRD_KERNELS(8, [[gnu::target("avx")]])
OVENBIRD_KERNELS(16, [[gnu::target("avx512f")]])

constexpr std::array<Kernels, 3> kKernels{
    {{filter_4, cross_fade_4, 4}, {filter_8, cross_fade_8, 8}, {filter_16, cross_fade_16, 16}}};

std::size_t usable_count() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f")) return 3;
    return __builtin_cpu_supports("avx") ? 2 : 1;
}
#else
constexpr std::array<Kernels, 1> kKernels{{{filter_4, cross_fade_4, 4}}};

std::size_t usable_count() {
    return 1;
}
#endif

}  // namespace

std::span<const Kernels> available_kernels() {
    return {kKernels.data(), usable_count()};
}

}  // namespace ovenbird::sound
