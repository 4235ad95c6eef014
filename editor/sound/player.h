// The playhead, and the sound that goes with it. Without an audio device it runs all the same.
#pragma once

#include <QElapsedTimer>

#include "editor/sound/sound_document.h"
#include "editor/sound/speaker.h"

namespace ovenbird::editor {

class Player {
public:
    explicit Player(SoundDocument& document);
    ~Player();

    double time() const;
    bool playing() const { return clock_.isValid(); }
    /// Starts again from the beginning at the scene's end.
    void play();
    void pause();
    /// When paused, an `audible` seek plays a moment from there.
    void seek(double time, bool audible = false);

    /// Plays on past the end, with one source steered by hand, until `pause`.
    void perform(std::size_t source, const sound::Motion& start);
    void steer(const sound::Motion& motion);
    /// Where a source is now, in the world.
    Vec3 position_of(std::size_t source) const;

    /// Call it after every edit and preview, so that they are heard.
    void scene_changed();

    const Speaker& speaker() const { return *speaker_; }
    void set_speaker(std::unique_ptr<Speaker> speaker);

    /// When the time, the state or the speaker's problem has changed.
    std::function<void()> on_change = [] {};

private:
    std::shared_ptr<const LiveScene> audible_scene();
    void tick();

    SoundDocument& document_;
    Deck deck_;
    std::unique_ptr<Speaker> speaker_;
    double start_ = 0;     ///< The time when the clock started, or at which it is paused.
    QElapsedTimer clock_;  ///< Valid while playing.
    bool had_head_ = false;
    std::optional<std::size_t> steered_;
    Vec3 steered_position_;
    QTimer ticker_;
    QTimer hush_;  ///< Ends a scrub's moment.
    QTimer idle_;  ///< Lets the device go.
};

}  // namespace ovenbird::editor
