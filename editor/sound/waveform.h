// A clip's outline, for the timeline.
#pragma once

#include "formats/exchange/audio_file.h"

namespace ovenbird::editor {

class Waveform {
public:
    explicit Waveform(const audio::Audio& clip);

    double seconds() const { return seconds_; }
    /// The largest swing between two times of the clip, as a share of its largest anywhere.
    float peak(double from, double to, bool loop) const;

private:
    double seconds_;
    std::vector<float> peaks_;  ///< Of even parts of the clip.
};

}  // namespace ovenbird::editor
