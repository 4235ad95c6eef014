#include "runtime/src/sound/clip_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/src/sound/kernels.h"
#include "runtime/src/sound/lanes.h"

namespace ovenbird::sound {
namespace {

/// How alike a signal is to itself this many samples on, for the spectrum that the filters are fitted to: up
/// to 0.38 of the sample rate, and with the low notes far ahead, since a gliding delay roughens those
/// audibly.
double likeness(double samples) {
    constexpr int kNotes = 24;
    double sum = 0;
    for (int note = 0; note < kNotes; ++note) {
        const double frequency = (note + 0.5) / kNotes * 0.38;
        const double square = (frequency + 0.01) * (frequency + 0.01);
        sum += std::cos(2 * std::numbers::pi * frequency * samples) / (square * square);
    }
    return sum;
}

}  // namespace

FractionalDelays::FractionalDelays() {
    // The normal equations of every phase, solved together by Gauss-Jordan elimination.
    std::array<std::array<double, kTaps + kPhases + 2>, kTaps> rows;
    for (std::size_t tap = 0; tap < kTaps; ++tap) {
        for (std::size_t column = 0; column < rows[tap].size(); ++column) {
            const double peak = column < kTaps ? double(column) : kCentre + double(column - kTaps) / kPhases;
            rows[tap][column] = likeness(double(tap) - peak);
        }
    }
    for (std::size_t pivot = 0; pivot < kTaps; ++pivot) {
        for (std::size_t tap = 0; tap < kTaps; ++tap) {
            const double factor = tap == pivot ? 0 : rows[tap][pivot] / rows[pivot][pivot];
            for (std::size_t column = 0; column < rows[tap].size(); ++column)
                rows[tap][column] -= factor * rows[pivot][column];
        }
    }
    for (std::size_t phase = 0; phase < table_.size(); ++phase) {
        for (std::size_t tap = 0; tap < kTaps; ++tap)
            table_[phase][tap] = static_cast<float>(rows[tap][kTaps + phase] / rows[tap][tap]);
    }
}

FractionalDelays::Taps FractionalDelays::at(float fraction) const {
    const float place = fraction * kPhases;
    const auto phase = static_cast<std::uint32_t>(place);
    const float share = place - static_cast<float>(phase);
    Taps taps;
    for (std::size_t tap = 0; tap < kTaps; ++tap)
        taps[tap] = table_[phase][tap] + (table_[phase + 1][tap] - table_[phase][tap]) * share;
    return taps;
}

ClipReader::ClipReader(std::span<const float> clip, bool loop, double first_frame)
    : clip_(clip), loop_(loop && !clip.empty()), frame_(std::llround(std::clamp(first_frame, -1e15, 1e15))) {}

void ClipReader::copy(std::int64_t first, std::span<float> out) const {
    while (!out.empty()) {
        const std::int64_t at = loop_ && first >= size() ? first % size() : first;
        auto count = static_cast<std::int64_t>(out.size());
        if (at >= 0 && at < size()) {
            count = std::min(count, size() - at);
            std::copy_n(clip_.data() + at, count, out.data());
        } else {
            if (at < 0) count = std::min(count, -at);
            std::fill_n(out.data(), count, 0.0F);
        }
        first += count;
        out = out.subspan(static_cast<std::size_t>(count));
    }
}

void ClipReader::read(float* out) {
    copy(frame_, {out, kStep});
    frame_ += kStep;
}

void ClipReader::read(float* out, float from_speed, float to_speed, const FractionalDelays& delays) {
    constexpr std::size_t kMargin = FractionalDelays::kTaps + 2;
    std::array<float, static_cast<std::size_t>(kFastest) * kStep + kMargin> window;
    copy(frame_ - std::int64_t{FractionalDelays::kCentre},
         {window.data(), static_cast<std::size_t>(std::max(from_speed, to_speed) * kStep) + kMargin});
    const float change = (to_speed - from_speed) / (2 * kStep);
    const auto place_of = [&](float frame) { return fraction_ + (from_speed + change * frame) * frame; };
    for (std::uint32_t frame = 0; frame < kStep; ++frame) {
        const float place = place_of(static_cast<float>(frame));
        const auto whole = static_cast<std::uint32_t>(place);
        const FractionalDelays::Taps taps = delays.at(place - static_cast<float>(whole));
        Lanes<4> sum{};
        for (std::size_t tap = 0; tap < taps.size(); tap += 4) {
            Lanes<4> samples;
            Lanes<4> weights;
            samples.load(window.data() + whole + tap);
            weights.load(taps.data() + tap);
            sum.add_product(samples, weights);
        }
        out[frame] = (sum.values[0] + sum.values[2]) + (sum.values[1] + sum.values[3]);
    }
    const float end = place_of(kStep);
    frame_ += static_cast<std::int64_t>(end);
    fraction_ = end - std::floor(end);
}

}  // namespace ovenbird::sound
