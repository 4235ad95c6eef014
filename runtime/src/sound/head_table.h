// Looks up how a place sounds to each ear, in constant time.
#pragma once

#include "runtime/src/sound/clip_reader.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {

/// One ear's filter, with the fraction of its delay folded in.
struct EarResponse {
    float* taps = nullptr;    ///< Room for HeadTable::taps(Mode::full).
    std::uint32_t delay = 0;  ///< Whole samples.
    std::array<float, format::kBands> band_gains{};
};

using Response = std::array<EarResponse, 2>;

class HeadTable {
public:
    explicit HeadTable(const Head& head);

    /// `offset` is finite, and in the listener's own axes.
    void look_up(Vec3 offset, Mode mode, Response& response) const;

    std::size_t taps(Mode mode) const {
        return (mode == Mode::full ? head_.taps_ : 0) + FractionalDelays::kTaps;
    }
    /// How far back any response reaches.
    std::size_t reach() const { return longest_delay_ + taps(Mode::full); }
    std::uint32_t rate() const { return head_.rate_; }
    const FractionalDelays& delays() const { return delays_; }
    std::span<const float> equaliser() const { return head_.equaliser_; }
    std::span<const float> band_filter(std::size_t band) const;

private:
    struct Corner {
        std::size_t first_ear;
        float weight;
    };
    using Corners = std::array<Corner, 4>;

    Corners corners_of(Vec3 offset) const;
    void blend_filter(const Corners& corners, std::size_t ear, float outside,
                      const FractionalDelays::Taps& shift, float* out) const;

    Head head_;
    FractionalDelays delays_;
    std::uint32_t longest_delay_ = 0;
};

}  // namespace ovenbird::sound
