#include "bakers/sound/clip.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace ovenbird::sound {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kMaxClipSeconds = 1'800;

/// One side of a sinc in a Blackman-Harris window, whose side lobes lie over 90 dB down.
class SincTable {
public:
    static constexpr int kCrossings = 48;

    SincTable() : values_(kCrossings * kPhases + 2) {
        values_[0] = 1;
        for (std::size_t index = 1; index < kCrossings * kPhases; ++index) {
            const double angle = kPi * double(index) / kPhases;
            const double across = angle / kCrossings;
            values_[index] = float(std::sin(angle) / angle *
                                   (0.35875 + 0.48829 * std::cos(across) + 0.14128 * std::cos(2 * across) +
                                    0.01168 * std::cos(3 * across)));
        }
    }

    float at(double crossings) const {
        const double place = std::min<double>(std::abs(crossings), kCrossings) * kPhases;
        const auto index = static_cast<std::uint32_t>(place);
        return values_[index] + (values_[index + 1] - values_[index]) * float(place - index);
    }

private:
    static constexpr std::size_t kPhases = 512;
    std::vector<float> values_;
};

}  // namespace

std::optional<audio::Audio> read_clip(const std::filesystem::path& file, FileProvider& files,
                                      Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = files.read(file, diagnostics);
    std::optional<audio::Audio> clip = bytes ? audio::read(*bytes, file, diagnostics) : std::nullopt;
    if (!clip) return std::nullopt;
    if (clip->rate < 1'000 || clip->rate > 768'000) {
        diagnostics.error(
            "clip.bad-rate",
            fmt::format("the clip's sample rate of {} Hz is not between 1 and 768 kHz", clip->rate), file);
        return std::nullopt;
    }
    if (clip->seconds() > kMaxClipSeconds) {
        diagnostics.error("clip.too-long",
                          fmt::format("the clip is longer than {} minutes", kMaxClipSeconds / 60), file);
        return std::nullopt;
    }
    if (clip->channels == 1) return clip;
    diagnostics.add(
        {Severity::note, "clip.mixed-down",
         fmt::format("the clip {}, and was mixed down to mono",
                     clip->channels == 2 ? "is stereo" : fmt::format("has {} channels", clip->channels)),
         file});
    audio::Audio mono{.rate = clip->rate};
    for (auto frame = clip->samples.begin(); frame != clip->samples.end(); frame += clip->channels)
        mono.samples.push_back(std::accumulate(frame, frame + clip->channels, 0.0F) / float(clip->channels));
    return mono;
}

audio::Audio resample(const audio::Audio& audio, std::uint32_t rate, bool loop) {
    if (audio.rate == rate || audio.samples.empty()) return {rate, audio.channels, audio.samples};
    const auto length = static_cast<std::int64_t>(audio.frames());
    const auto frames = static_cast<std::size_t>(std::max(1.0, std::round(audio.seconds() * rate)));
    // A loop is stretched by under a sample, to a whole number of them.
    const double stride = loop ? double(length) / double(frames) : double(audio.rate) / rate;
    const double width = 0.96 * std::min(1.0, 1 / stride);
    const double reach = SincTable::kCrossings / width;
    const SincTable sinc;
    audio::Audio out{rate, audio.channels, std::vector<float>(frames * audio.channels)};
    tbb::parallel_for(std::size_t{0}, out.samples.size(), [&](std::size_t index) {
        const std::size_t frame = index / audio.channels;
        const float* channel = audio.samples.data() + index % audio.channels;
        const double centre = double(frame) * stride;
        float sum = 0;
        for (auto at = static_cast<std::int64_t>(std::ceil(centre - reach)); double(at) <= centre + reach;
             ++at) {
            const bool inside = at >= 0 && at < length;
            if (!inside && !loop) continue;
            sum += channel[(inside ? at : (at % length + length) % length) * audio.channels] *
                   sinc.at((double(at) - centre) * width);
        }
        out.samples[index] = sum * float(width);
    });
    return out;
}

bool mend_seam(audio::Audio& clip) {
    std::vector<float>& samples = clip.samples;
    const std::size_t span = clip.rate / 200;
    if (samples.size() < 4 * span) return false;
    // The seam clicks when it bends the wave more sharply than anything near it does.
    const std::size_t size = samples.size();
    const auto bend = [&](std::size_t at) {
        return samples[(at + size - 1) % size] - 2 * samples[at] + samples[(at + 1) % size];
    };
    float usual = 1e-4F;
    for (std::size_t at = 1; at < span; ++at)
        usual = std::max({usual, std::abs(bend(at)), std::abs(bend(size - 1 - at))});
    const float step = (bend(size - 1) - bend(0)) / 2;
    if (std::abs(step) <= 2 * usual) return false;
    for (std::size_t at = 0; at < span; ++at)
        samples[size - 1 - at] += step * float(1 + std::cos(kPi * double(at) / double(span))) / 2;
    return true;
}

}  // namespace ovenbird::sound
