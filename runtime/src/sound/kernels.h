// The mixer's inner loops. Each lane is one frame and nothing is fused, so every width gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ovenbird::sound {

/// The mixer works in steps of this many frames, whatever size of block it is asked for.
inline constexpr std::size_t kStep = 128;

/// Adds a step to a bus, with a gain that runs from one value to the other.
struct Send {
    float* bus;
    float from;
    float to;
};

/// `input` is the step's first frame, and has `count` - 1 frames of history before it.
struct Kernels {
    void (*filter)(const float* input, const float* taps, std::size_t count, std::span<const Send> sends);
    /// Fades out one filter from `Send::from`, while it fades in another up to `Send::to`.
    void (*cross_fade)(const float* input, const float* old_taps, const float* new_taps, std::size_t count,
                       std::span<const Send> sends);
    std::uint32_t lanes;
};

/// Those that this processor runs, narrowest first.
std::span<const Kernels> available_kernels();

}  // namespace ovenbird::sound
