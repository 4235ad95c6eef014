#include "editor/sound/waveform.h"

#include <algorithm>

namespace ovenbird::editor {

Waveform::Waveform(const audio::Audio& clip)
    : seconds_(clip.seconds()), peaks_(std::clamp<std::size_t>(clip.samples.size() / 64, 1, 65'536)) {
    float loudest = 1e-9F;
    for (std::size_t at = 0; at < clip.samples.size(); ++at) {
        float& peak = peaks_[std::uint64_t{at} * peaks_.size() / clip.samples.size()];
        peak = std::max(peak, std::abs(clip.samples[at]));
        loudest = std::max(loudest, peak);
    }
    for (float& peak : peaks_) peak /= loudest;
}

float Waveform::peak(double from, double to, bool loop) const {
    if (to < 0 || (!loop && from >= seconds_)) return 0;
    if (loop && to - std::max(from, 0.0) >= seconds_) return 1;
    const auto part = [&](double time) {
        return static_cast<std::uint64_t>(std::max(time, 0.0) / seconds_ * double(peaks_.size()));
    };
    float most = 0;
    for (std::uint64_t at = part(from); at <= part(to) && (loop || at < peaks_.size()); ++at)
        most = std::max(most, peaks_[at % peaks_.size()]);
    return most;
}

}  // namespace ovenbird::editor
