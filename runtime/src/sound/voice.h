// One playing source, as the audio thread sees it.
#pragma once

#include <ovenbird/sound_mixer.h>

#include "runtime/src/sound/glide.h"
#include "runtime/src/sound/head_table.h"
#include "runtime/src/sound/kernels.h"

namespace ovenbird::sound {

/// All that the game has asked of a voice.
struct Orders {
    Source source;
    PlayOptions place;
    std::uint32_t generation = 0;  ///< Counts the plays of this slot.
    std::uint32_t moves = 0;
    std::uint32_t revisions = 0;
    bool stopped = false;
};

/// The listener at the end of a step.
struct Pose {
    Vec3 position;
    Vec3 velocity;
    Vec3 right{1, 0, 0};
    Vec3 up{0, 1, 0};
    Vec3 back{0, 0, 1};
    std::uint32_t jumps = 0;
};

/// What the voices of one step share.
struct Stage {
    const HeadTable& head;
    Kernels kernels;
    float speed_of_sound;
    Pose listener;
    std::array<float*, 2> full_bus;
    std::array<std::array<float*, format::kBands>, 2> band_buses;
};

class PlayingVoice {
public:
    static std::size_t floats_needed(const HeadTable& head);

    /// `stage` has the listener as the step begins.
    void start(const Orders& orders, std::span<float> memory, const Stage& stage);
    void update(const Orders& orders, const Stage& stage);
    /// Adds a step to the buses. False once the voice has ended.
    bool mix(const Stage& stage);

    Mode mode() const { return source_.mode; }

private:
    /// The source as the listener has it.
    struct Heard {
        Vec3 offset;
        float gain = 0;
        float speed = 1;
        std::uint32_t jumps = 0;
    };

    double time(const Stage& stage) const;
    Heard locate(const Stage& stage) const;
    void send(const Stage& stage, const Response& from, float from_gain, const Response& to,
              float to_gain) const;

    Source source_;
    double start_time_ = 0;
    std::uint64_t frames_ = 0;
    ClipReader clip_;
    Glide origin_;
    std::uint32_t moves_ = 0;
    std::uint32_t revisions_ = 0;
    std::uint32_t teleports_ = 0;
    bool stopped_ = false;
    float envelope_ = 0;
    float gain_ = 0;

    float* input_ = nullptr;  ///< This step's frames, after HeadTable::reach() of history.
    Heard heard_;
    Response current_;
    Response spare_;
    /// Where the source was before a jump, which fades out as `arrival_` rises to 1.
    Response left_behind_;
    float gain_left_behind_ = 0;
    float arrival_ = 1;
};

}  // namespace ovenbird::sound
