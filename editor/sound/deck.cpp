#include "editor/sound/deck.h"

#include <algorithm>
#include <utility>

#include "runtime/src/sound/mixer.h"

namespace ovenbird::editor {
namespace {

/// Whether the voices of one can take on the other's paths and gains without starting again.
bool has_same_voices(const LiveScene& a, const LiveScene& b) {
    const auto fixed = [](const sound::Source& source) {
        return std::tuple(source.clip.data(), source.clip_start, source.loop_clip, source.mode, source.space);
    };
    return a.head == b.head && a.steered == b.steered && a.scene.speed_of_sound == b.scene.speed_of_sound &&
           std::ranges::equal(a.scene.sources, b.scene.sources, {}, fixed, fixed);
}

}  // namespace

void Deck::play(std::shared_ptr<const LiveScene> scene, double time) {
    const std::scoped_lock lock(mutex_);
    wishes_.scene = std::move(scene);
    wishes_.time = time;
}

void Deck::change(std::shared_ptr<const LiveScene> scene) {
    const std::scoped_lock lock(mutex_);
    wishes_.scene = std::move(scene);
}

void Deck::steer(Vec3 position, Vec3 velocity) {
    const std::scoped_lock lock(mutex_);
    wishes_.steering = {position, velocity};
}

void Deck::follow(const Wishes& wishes) {
    time_ = wishes.time.value_or(time_);
    if (playing_ && wishes.scene && !wishes.time && has_same_voices(*playing_->live, *wishes.scene)) {
        if (std::exchange(playing_->live, wishes.scene) == wishes.scene) return;
        auto& [mixer, voices] = playing_->playback;
        mixer.set_listener(wishes.scene->scene.listener);
        for (std::size_t index = 0; index < voices.size(); ++index)
            sound::MixerAccess::revise(mixer, voices[index], wishes.scene->scene.sources[index]);
        return;
    }
    if (playing_) {
        for (const sound::Voice voice : playing_->playback.voices) playing_->playback.mixer.stop(voice);
        fading_.push_back({playing_->live, std::move(playing_->playback)});
        playing_.reset();
    }
    if (wishes.scene) playing_ = {wishes.scene, sound::start_playback(wishes.scene->scene, time_)};
}

void Deck::mix_step() {
    // A revised voice looks at its earlier path once more.
    const std::shared_ptr<const LiveScene> earlier = playing_ ? playing_->live : nullptr;
    std::unique_lock lock(mutex_);
    const Wishes wishes = wishes_;
    wishes_.time.reset();
    lock.unlock();
    follow(wishes);

    step_.assign(2 * sound::kStep, 0);
    handed_out_ = 0;
    const auto add = [&](Track& track) {
        std::array<float, 2 * sound::kStep> own;
        track.playback.mixer.render(own);
        track.frames += sound::kStep;
        std::ranges::transform(step_, own, step_.begin(), std::plus{});
    };
    for (Track& track : fading_) add(track);
    std::erase_if(fading_, [](const Track& track) {
        return track.frames > track.playback.mixer.tail() + track.live->scene.head.sample_rate() / 50;
    });
    if (!playing_) return;
    if (const std::optional<std::size_t> steered = playing_->live->steered) {
        playing_->playback.mixer.move(playing_->playback.voices[*steered], wishes.steering.position,
                                      wishes.steering.velocity);
    }
    add(*playing_);
    time_ += double(sound::kStep) / playing_->live->scene.head.sample_rate();
}

void Deck::render(std::span<float> stereo) {
    for (float& sample : stereo) {
        if (handed_out_ == step_.size()) mix_step();
        sample = step_[handed_out_++];
    }
}

}  // namespace ovenbird::editor
