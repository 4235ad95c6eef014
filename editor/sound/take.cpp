#include "editor/sound/take.h"

#include <algorithm>

namespace ovenbird::editor {
namespace {

constexpr double kPointsPerSecond = 100;
constexpr float kFollowing = 0.3F;  // Of the way to the hand, at each point.

Vec3 to_millimetres(Vec3 point) {
    const auto rounded = [](float metres) {
        const auto [low, high] = source::kSoundPositionRange;
        return static_cast<float>(std::clamp(std::round(double{metres} * 1000) / 1000, low, high));
    };
    return {rounded(point.x), rounded(point.y), rounded(point.z)};
}

}  // namespace

Take::Take(double start, Vec3 position)
    : points_{{std::round(start * kPointsPerSecond) / kPointsPerSecond, to_millimetres(position)}},
      time_(points_[0].time),
      hand_(position),
      smoothed_(position) {}

void Take::advance(double time, Vec3 hand) {
    if (time <= time_) return;
    for (double next = 0;
         (next = std::round(points_.back().time * kPointsPerSecond + 1) / kPointsPerSecond) <= time;) {
        const Vec3 then = hand_ + (hand - hand_) * static_cast<float>((next - time_) / (time - time_));
        smoothed_ = smoothed_ + (then - smoothed_) * kFollowing;
        points_.push_back({next, to_millimetres(smoothed_)});
    }
    time_ = time;
    hand_ = hand;
}

void Take::finish() {
    for (int point = 0; point < 25 && length(hand_ - smoothed_) > 0.002F; ++point)
        advance(time_ + 1 / kPointsPerSecond, hand_);
}

sound::Motion Take::motion() const {
    const std::size_t back = std::min<std::size_t>(points_.size() - 1, 5);
    const Vec3 moved = points_.back().position - points_[points_.size() - 1 - back].position;
    return {smoothed_, moved * static_cast<float>(kPointsPerSecond / 5)};
}

source::SoundSource Take::applied_to(source::SoundSource source, float tolerance) const {
    const sound::Curve earlier = sound::make_curve(source);
    const double cut = std::round(points_.front().time * 1000 - 1) / 1000;
    std::vector<source::SoundKey> keys;
    for (std::size_t index = 0; index < source.keys.size(); ++index) {
        source::SoundKey key = source.keys[index];
        key.time = earlier.arrivals[index];
        key.hold = std::clamp(cut - key.time - 0.001, 0.0, key.hold);
        if (key.time < cut - 0.0005 && (keys.empty() || source::follows(keys.back(), key)))
            keys.push_back(key);
    }
    // A jump joins the two, so that neither bends the other.
    if (!keys.empty()) {
        if (earlier.end() > cut) keys.push_back({cut, to_millimetres(earlier.sample(cut).position)});
        keys.back().segment = source::SoundKey::Segment::jump;
    }
    std::ranges::copy(sound::reduce(points_, tolerance), std::back_inserter(keys));
    source.keys = std::move(keys);
    source.constant_speed = false;
    return source;
}

}  // namespace ovenbird::editor
