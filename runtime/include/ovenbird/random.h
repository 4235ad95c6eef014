// Random numbers that are the same on every platform.
#pragma once

#include <cstdint>

namespace ovenbird {

/// SplitMix64 (Steele, Lea and Flood, 2014). Copy the object to save its state.
class Random {
public:
    /// Streams of one seed are unrelated: give each work item its own.
    explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0)
        : state_(seed ^ scramble(stream)) {}

    constexpr std::uint64_t next() { return scramble(state_ += 0x9E3779B97F4A7C15ULL); }

    /// In [0, 1).
    constexpr float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }
    constexpr float uniform(float low, float high) { return low + (high - low) * uniform(); }

    /// In [0, count), or 0 when count is 0.
    constexpr std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>(((next() >> 32) * count) >> 32);
    }

private:
    static constexpr std::uint64_t scramble(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
        return bits ^ (bits >> 31);
    }

    std::uint64_t state_;
};

}  // namespace ovenbird
