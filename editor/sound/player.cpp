#include "editor/sound/player.h"

namespace ovenbird::editor {

Player::Player(SoundDocument& document) : document_(document) {
    ticker_.setInterval(25);
    ticker_.callOnTimeout([this] { tick(); });
    hush_.setSingleShot(true);
    hush_.setInterval(120);
    hush_.callOnTimeout([this] { pause(); });
    idle_.setSingleShot(true);
    idle_.setInterval(2'000);
    idle_.callOnTimeout([this] { speaker_->close(); });
    set_speaker(make_system_speaker());
}

Player::~Player() {
    speaker_->close();
}

void Player::set_speaker(std::unique_ptr<Speaker> speaker) {
    speaker_ = std::move(speaker);
    speaker_->on_change = [this] { seek(time()); };
    seek(time());
}

double Player::time() const {
    return playing() ? start_ + static_cast<double>(clock_.nsecsElapsed()) * 1e-9 : start_;
}

std::shared_ptr<const LiveScene> Player::audible_scene() {
    std::shared_ptr<const LiveScene> live = document_.live_scene(steered_);
    had_head_ = live != nullptr;
    idle_.stop();
    if (live) speaker_->open(deck_, live->scene.head.sample_rate());
    return live;
}

void Player::play() {
    const double from = steered_ || time() < document_.length() - 0.02 ? time() : 0;
    hush_.stop();
    ticker_.start();
    clock_.start();
    seek(from);
}

void Player::pause() {
    start_ = time();
    clock_.invalidate();
    ticker_.stop();
    steered_.reset();
    deck_.play(nullptr, 0);
    idle_.start();
    on_change();
}

void Player::seek(double time, bool audible) {
    if (steered_ && audible) return;  // A take cannot be scrubbed.
    start_ = std::clamp(time, 0.0, source::kSoundTimeRange.high);
    if (playing() || audible) deck_.play(audible_scene(), start_);
    if (playing()) clock_.start();
    if (!playing() && audible) hush_.start();
    on_change();
}

void Player::perform(std::size_t source, const sound::Motion& start) {
    steered_ = source;
    steer(start);
    play();
}

void Player::steer(const sound::Motion& motion) {
    steered_position_ = motion.position;
    deck_.steer(motion.position, motion.velocity);
}

Vec3 Player::position_of(std::size_t source) const {
    return document_.to_world(
        source, source == steered_ ? steered_position_ : document_.curve(source).sample(time()).position);
}

void Player::scene_changed() {
    if (!playing()) return;
    // The deck keeps its own time only while it has a head to play through.
    had_head_ ? deck_.change(audible_scene()) : seek(time());
}

void Player::tick() {
    if (!steered_ && time() >= std::max(document_.length(), 1.0)) return seek(0);
    on_change();
}

}  // namespace ovenbird::editor
