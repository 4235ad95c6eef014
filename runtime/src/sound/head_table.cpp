#include "runtime/src/sound/head_table.h"

#include <algorithm>
#include <numbers>

#include "runtime/src/sound/lanes.h"

namespace ovenbird::sound {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

/// Within this many metres a source loses its direction, so that it passes smoothly through the head.
constexpr float kHeadRadius = 0.25F;

/// As atan2, to 0.0007°, and the same on every platform (Abramowitz and Stegun, 4.4.49).
float angle_of(float y, float x) {
    const float larger = std::max(std::abs(x), std::abs(y));
    if (larger == 0) return 0;
    const float t = std::min(std::abs(x), std::abs(y)) / larger;
    const float s = t * t;
    float angle =
        t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
    if (std::abs(y) > std::abs(x)) angle = kPi / 2 - angle;
    if (x < 0) angle = kPi - angle;
    return y < 0 ? -angle : angle;
}

}  // namespace

HeadTable::HeadTable(const Head& head) : head_(head) {
    for (const format::Ear& ear : std::span(head.ears_, std::size_t{2} * head.rows_ * head.columns_)) {
        longest_delay_ =
            std::max(longest_delay_, static_cast<std::uint32_t>(std::max(ear.delay, ear.band_delay)) + 1);
    }
}

std::span<const float> HeadTable::band_filter(std::size_t band) const {
    const std::size_t count = head_.band_filters_.size() / format::kBands;
    return head_.band_filters_.subspan(band * count, count);
}

HeadTable::Corners HeadTable::corners_of(Vec3 offset) const {
    float turn = angle_of(-offset.x, -offset.z) / (2 * kPi);
    if (turn < 0) turn += 1;
    const float across = turn * static_cast<float>(head_.columns_);
    const float up = angle_of(plan_length(offset), -offset.y) / kPi * static_cast<float>(head_.rows_ - 1);
    const std::uint32_t column = std::min(static_cast<std::uint32_t>(across), head_.columns_ - 1);
    const std::uint32_t next = column + 1 == head_.columns_ ? 0 : column + 1;
    const std::uint32_t row = std::min(static_cast<std::uint32_t>(up), head_.rows_ - 2);
    const float u = across - static_cast<float>(column);
    const float v = up - static_cast<float>(row);
    const std::size_t below = std::size_t{row} * head_.columns_;
    const std::size_t above = below + head_.columns_;
    return {{{2 * (below + column), (1 - u) * (1 - v)},
             {2 * (below + next), u * (1 - v)},
             {2 * (above + column), (1 - u) * v},
             {2 * (above + next), u * v}}};
}

void HeadTable::blend_filter(const Corners& corners, std::size_t ear, float outside,
                             const FractionalDelays::Taps& shift, float* out) const {
    constexpr std::size_t kMargin = FractionalDelays::kTaps;
    const std::size_t count = head_.taps_;
    alignas(16) std::array<float, format::kMaxTaps + 2 * kMargin> padded;
    float* const blend = padded.data() + kMargin;
    std::fill_n(padded.data(), kMargin, 0.0F);
    std::fill_n(blend + count, kMargin, 0.0F);
    Lanes<4> taps;
    for (std::size_t at = 0; at < count; at += 4) {
        Lanes<4> sum{};
        OVENBIRD_UNROLL
        for (const Corner& corner : corners) {
            taps.load(head_.filters_ + (corner.first_ear + ear) * count + at);
            sum.add_product(taps, corner.weight * outside);
        }
        sum.store(blend + at);
    }
    blend[0] += 1 - outside;
    for (std::size_t at = 0; at < count + kMargin; at += 4) {
        Lanes<4> sum{};
        OVENBIRD_UNROLL
        for (std::size_t tap = 0; tap < kMargin; ++tap) {
            taps.load(blend + at - tap);
            sum.add_product(taps, shift[tap]);
        }
        sum.store(out + at);
    }
}

void HeadTable::look_up(Vec3 offset, Mode mode, Response& response) const {
    const Corners corners = corners_of(offset);
    // The middle of the head hears the shared equaliser alone.
    const float depth = std::min(length(offset) / kHeadRadius, 1.0F);
    const float outside = depth * depth * (3 - 2 * depth);

    std::array<float, 2> delays{};
    for (const Corner& corner : corners) {
        for (std::size_t ear = 0; ear < 2; ++ear) {
            const format::Ear& stored = head_.ears_[corner.first_ear + ear];
            delays[ear] += corner.weight * (mode == Mode::full ? stored.delay : stored.band_delay);
        }
    }
    const float middle = (delays[0] + delays[1]) / 2;
    for (std::size_t ear = 0; ear < 2; ++ear) {
        EarResponse& out = response[ear];
        const float delay =
            std::clamp(middle + (delays[ear] - middle) * outside, 0.0F, static_cast<float>(longest_delay_));
        out.delay = static_cast<std::uint32_t>(delay);
        const FractionalDelays::Taps shift = delays_.at(delay - static_cast<float>(out.delay));
        if (mode == Mode::full) {
            blend_filter(corners, ear, outside, shift, out.taps);
            continue;
        }
        std::ranges::copy(shift, out.taps);
        for (std::size_t band = 0; band < format::kBands; ++band) {
            float gain = 0;
            for (const Corner& corner : corners)
                gain += corner.weight * head_.ears_[corner.first_ear + ear].band_gains[band];
            out.band_gains[band] = 1 + (gain - 1) * outside;
        }
    }
}

}  // namespace ovenbird::sound
