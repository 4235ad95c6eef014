// Reads a clip at its own speed or, for Doppler, at a gliding one.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace ovenbird::sound {

/// Short filters that shift a signal by part of a sample, fitted by weighted least squares.
class FractionalDelays {
public:
    static constexpr std::size_t kTaps = 8;
    static constexpr std::size_t kCentre = kTaps / 2 - 1;
    using Taps = std::array<float, kTaps>;

    FractionalDelays();

    /// Peaks `fraction` (from 0 to 1) past tap kCentre.
    Taps at(float fraction) const;

private:
    static constexpr std::size_t kPhases = 32;
    std::array<Taps, kPhases + 2> table_;
};

class ClipReader {
public:
    ClipReader() = default;
    /// Silence comes before frame 0.
    ClipReader(std::span<const float> clip, bool loop, double first_frame);

    /// Each fills one step. The speed of the second runs from one value to the other.
    void read(float* out);
    void read(float* out, float from_speed, float to_speed, const FractionalDelays& delays);

    /// The frames just before the next.
    void recall(std::span<float> out) const { copy(frame_ - std::ssize(out), out); }

    /// Whether the clip ended at least this many frames ago.
    bool ended(std::size_t frames) const { return !loop_ && frame_ >= size() + std::int64_t(frames); }
    bool begun() const { return frame_ > 0; }

private:
    std::int64_t size() const { return static_cast<std::int64_t>(clip_.size()); }
    void copy(std::int64_t first, std::span<float> out) const;

    std::span<const float> clip_;
    bool loop_ = false;
    std::int64_t frame_ = 0;  ///< Counts on through a loop.
    float fraction_ = 0;
};

/// The range of speeds.
inline constexpr float kSlowest = 0.25F;
inline constexpr float kFastest = 4;

}  // namespace ovenbird::sound
