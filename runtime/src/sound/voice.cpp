#include "runtime/src/sound/voice.h"

#include <cstring>
#include <utility>

namespace ovenbird::sound {
namespace {

constexpr float kFadeSeconds = 0.010F;
constexpr float kJumpSeconds = 0.040F;

float smooth(float share) {
    return share * share * (3 - 2 * share);
}

float towards(float value, float target, float stride) {
    return std::clamp(target, value - stride, value + stride);
}

/// Keeps each step's frames on a cache line's boundary.
std::size_t whole_lines(std::size_t floats) {
    return (floats + 15) / 16 * 16;
}

}  // namespace

std::size_t PlayingVoice::floats_needed(const HeadTable& head) {
    return whole_lines(head.reach()) + kStep + whole_lines(6 * head.taps(Mode::full));
}

void PlayingVoice::start(const Orders& orders, std::span<float> memory, const Stage& stage) {
    *this = {};
    std::ranges::fill(memory, 0.0F);
    input_ = memory.data() + whole_lines(stage.head.reach());
    float* taps = input_ + kStep;
    for (Response* response : {&current_, &spare_, &left_behind_}) {
        for (EarResponse& ear : *response) ear.taps = std::exchange(taps, taps + stage.head.taps(Mode::full));
    }
    source_ = orders.source;
    start_time_ = orders.place.time;
    clip_ = {source_.clip, source_.loop_clip, (start_time_ - source_.clip_start) * stage.head.rate()};
    clip_.recall({input_ + kStep - stage.head.reach(), stage.head.reach()});
    origin_ = {orders.place.position, orders.place.velocity};
    moves_ = orders.moves;
    revisions_ = orders.revisions;
    stopped_ = orders.stopped;
    gain_ = source_.gain;
    // A clip keeps its own attack, but one that is joined midway fades in.
    envelope_ = clip_.begun() || stopped_ ? 0 : 1;
    heard_ = locate(stage);
    stage.head.look_up(heard_.offset, source_.mode, current_);
}

double PlayingVoice::time(const Stage& stage) const {
    return start_time_ + static_cast<double>(frames_) / stage.head.rate();
}

void PlayingVoice::update(const Orders& orders, const Stage& stage) {
    if (std::exchange(revisions_, orders.revisions) != orders.revisions) {
        const Motion before = source_.path.sample(time(stage));
        const Motion after = orders.source.path.sample(time(stage));
        source_ = orders.source;
        teleports_ += before.jumps - after.jumps;
        if (!origin_.absorb(before.position - after.position, kTeleport)) ++teleports_;
    }
    source_.gain = orders.source.gain;
    stopped_ = orders.stopped;
    if (std::exchange(moves_, orders.moves) != orders.moves &&
        origin_.aim(orders.place.position, orders.place.velocity, kTeleport)) {
        ++teleports_;
    }
}

PlayingVoice::Heard PlayingVoice::locate(const Stage& stage) const {
    const Motion motion = source_.path.sample(time(stage));
    constexpr Pose kCarried;
    const Pose& listener = source_.space == Space::world ? stage.listener : kCarried;
    const Vec3 away = origin_.position() + motion.position - listener.position;
    const float distance = length(away);
    Heard heard{.offset = heard_.offset, .speed = heard_.speed};
    heard.jumps = motion.jumps + teleports_ + listener.jumps;
    if (!(distance < 1e18F)) return heard;
    heard.offset = {dot(away, listener.right), dot(away, listener.up), dot(away, listener.back)};
    heard.gain = source_.falloff.gain(distance);

    // Anything as fast as sound is taken for a teleport, and keeps its pitch.
    const Vec3 velocity = origin_.velocity() + motion.velocity;
    const float limit = stage.speed_of_sound;
    if (source_.doppler && length(velocity) < limit && length(listener.velocity) < limit) {
        const Vec3 direction = away * (1 / std::max(distance, 0.25F));
        const float speed = (limit + dot(listener.velocity, direction)) / (limit + dot(velocity, direction));
        heard.speed = speed > kSlowest ? std::min(speed, kFastest) : kSlowest;
    }
    return heard;
}

void PlayingVoice::send(const Stage& stage, const Response& from, float from_gain, const Response& to,
                        float to_gain) const {
    if (from_gain == 0 && to_gain == 0) return;
    const std::size_t count = stage.head.taps(source_.mode);
    for (std::size_t ear = 0; ear < 2; ++ear) {
        const EarResponse& old = from[ear];
        const EarResponse& next = to[ear];
        std::array<Send, format::kBands> sends;
        const auto with_gains = [&](float first, float last) -> std::span<const Send> {
            if (source_.mode == Mode::full) {
                sends[0] = {stage.full_bus[ear], first, last};
                return {sends.data(), 1};
            }
            for (std::size_t band = 0; band < sends.size(); ++band) {
                sends[band] = {stage.band_buses[ear][band], first * old.band_gains[band],
                               last * next.band_gains[band]};
            }
            return sends;
        };
        if (&old == &next) {
            stage.kernels.filter(input_ - old.delay, old.taps, count, with_gains(from_gain, to_gain));
        } else if (old.delay == next.delay) {
            stage.kernels.cross_fade(input_ - old.delay, old.taps, next.taps, count,
                                     with_gains(from_gain, to_gain));
        } else {
            stage.kernels.filter(input_ - old.delay, old.taps, count, with_gains(from_gain, 0));
            stage.kernels.filter(input_ - next.delay, next.taps, count, with_gains(0, to_gain));
        }
    }
}

bool PlayingVoice::mix(const Stage& stage) {
    const float seconds = static_cast<float>(kStep) / static_cast<float>(stage.head.rate());
    const std::size_t reach = stage.head.reach();
    frames_ += kStep;
    origin_.advance(seconds);
    const Heard before = std::exchange(heard_, locate(stage));

    std::memmove(input_ - reach, input_ + kStep - reach, reach * sizeof(float));
    if (source_.doppler) {
        clip_.read(input_, before.speed, heard_.speed, stage.head.delays());
    } else {
        clip_.read(input_);
    }

    const float level_before = gain_ * smooth(envelope_);
    envelope_ = towards(envelope_, stopped_ ? 0 : 1, seconds / kFadeSeconds);
    gain_ += (source_.gain - gain_) * seconds / (seconds + kFadeSeconds);
    if (std::abs(source_.gain - gain_) < 1e-6F) gain_ = source_.gain;
    const float level = gain_ * smooth(envelope_);

    // A jump during the fade of another is left to the step's own cross-fade.
    const Vec3 moved = heard_.offset - before.offset;
    const float far = std::max(stage.speed_of_sound * seconds, length(before.offset) / 4);
    const bool jumped = arrival_ == 1 && (heard_.jumps != before.jumps || dot(moved, moved) > far * far);
    if (jumped) {
        std::swap(left_behind_, current_);
        gain_left_behind_ = before.gain;
        arrival_ = 0;
        stage.head.look_up(heard_.offset, source_.mode, current_);
    }
    const float share_before = smooth(arrival_);
    arrival_ = towards(arrival_, 1, seconds / kJumpSeconds);
    const float share = smooth(arrival_);
    send(stage, left_behind_, level_before * gain_left_behind_ * (1 - share_before), left_behind_,
         level * gain_left_behind_ * (1 - share));

    const bool moves = !jumped && heard_.offset != before.offset;
    if (moves) stage.head.look_up(heard_.offset, source_.mode, spare_);
    send(stage, current_, level_before * before.gain * share_before, moves ? spare_ : current_,
         level * heard_.gain * share);
    if (moves) std::swap(current_, spare_);
    return !(stopped_ && envelope_ == 0) && !clip_.ended(reach * static_cast<std::size_t>(kFastest));
}

}  // namespace ovenbird::sound
