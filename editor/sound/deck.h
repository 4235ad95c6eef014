// Feeds the audio device from the runtime's mixer, while the scene is edited under it.
#pragma once

#include <deque>
#include <mutex>

#include "bakers/sound/playback.h"

namespace ovenbird::editor {

/// A scene with all that it points into.
struct LiveScene {
    sound::Scene scene;
    std::shared_ptr<const Bytes> head;
    std::vector<std::shared_ptr<const audio::Audio>> clips;
    Bytes paths;
    std::optional<std::size_t> steered;  ///< The source that is being performed, and so has no path.
};

/// The audio thread calls `render`, and the UI thread the rest.
class Deck {
public:
    /// Fades across from whatever plays. With no scene, to silence.
    void play(std::shared_ptr<const LiveScene> scene, double time);
    /// Carries on from the same moment.
    void change(std::shared_ptr<const LiveScene> scene);
    void steer(Vec3 position, Vec3 velocity);

    void render(std::span<float> stereo);

private:
    struct Wishes {
        std::shared_ptr<const LiveScene> scene;
        std::optional<double> time;
        sound::Motion steering;
    };
    struct Track {
        std::shared_ptr<const LiveScene> live;
        sound::Playback playback;
        std::size_t frames = 0;  ///< Since it started, or since it was stopped.
    };

    void follow(const Wishes& wishes);
    void mix_step();

    std::mutex mutex_;  ///< Held only to copy `wishes_`.
    Wishes wishes_;

    std::optional<Track> playing_;
    std::deque<Track> fading_;
    double time_ = 0;
    std::vector<float> step_;
    std::size_t handed_out_ = 0;
};

}  // namespace ovenbird::editor
