// Mixes moving sources for headphones.
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/sound.h>

namespace ovenbird::sound {

/// Calls with `none`, or with a voice that has ended, do nothing.
enum class Voice : std::uint64_t { none = 0 };

struct MixerOptions {
    std::uint32_t voices = 64;   ///< At once, from 1 to 65,536.
    float speed_of_sound = 343;  ///< For Doppler, in metres a second.
};

struct PlayOptions {
    double time = 0;  ///< Where on the source's timeline to begin, in seconds.
    Vec3 position;    ///< Of the path's origin. Without a path, of the source itself.
    Vec3 velocity;
};

/// One thread may call `render` while one other makes all the other calls. None of them locks, waits or
/// allocates. A change is heard within 128 frames. One that holds a NaN or an infinity is ignored.
class Mixer {
public:
    /// The head's bytes must outlive the mixer.
    static Result<Mixer> create(const Head& head, const MixerOptions& options = {},
                                const Allocator& allocator = default_allocator());
    Mixer(Mixer&& other) noexcept;
    Mixer& operator=(Mixer&& other) noexcept;
    ~Mixer();

    /// `none` when every voice is busy. The source is copied, but its clip and path must live on for as long
    /// as the voice is `playing`.
    Voice play(const Source& source, const PlayOptions& options = {});
    /// Fades out over about 10 ms.
    void stop(Voice voice);
    bool playing(Voice voice) const;
    void set_gain(Voice voice, float gain);

    /// Call these at any rate: the mixer carries on at the velocity, and glides to each correction. Doppler
    /// comes from the velocities alone. A step of over 3 m, or a turn of over 90°, is a teleport, which fades
    /// across.
    void move(Voice voice, Vec3 position, Vec3 velocity = {});
    void set_listener(const Listener& listener);

    /// Fills any number of frames with left and right samples, interleaved. How the frames are split between
    /// calls does not change them. The mix is not limited, so it may pass 1.
    void render(std::span<float> stereo);

    /// How many frames the filters ring on after a clip's last.
    std::uint32_t tail() const;

private:
    friend struct MixerAccess;
    struct State;
    explicit Mixer(State* state) : state_(state) {}

    State* state_;
};

}  // namespace ovenbird::sound
