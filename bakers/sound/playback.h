// Plays a whole scene through the runtime's mixer: for renders, the clipping check and the editor.
#pragma once

#include <ovenbird/sound_mixer.h>

#include "bakers/common/progress.h"
#include "formats/exchange/audio_file.h"

namespace ovenbird::sound {

inline constexpr double kMaxRenderSeconds = 1'800;

/// Views of an asset, or of several. The caller may change any of it before playing.
struct Scene {
    Head head;
    std::vector<Source> sources;
    Listener listener;
    float speed_of_sound;
    double length;
};

Scene scene_of(const Asset& asset, const Head& head);

struct Playback {
    Mixer mixer;
    std::vector<Voice> voices;  ///< One for each source.
};

Playback start_playback(const Scene& scene, double time);

/// Stereo. Clips that still play at the end fade out, and the filters' ringing follows. Nothing when
/// cancelled.
std::optional<audio::Audio> render(const Scene& scene, Progress& progress);

struct Peak {
    float level = 0;
    double time = 0;
};

Peak peak_of(const audio::Audio& audio);

/// For a peak past full scale.
Diagnostic clipping_warning(const Peak& peak, const std::filesystem::path& file);

}  // namespace ovenbird::sound
