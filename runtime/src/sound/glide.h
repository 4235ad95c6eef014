// Turns a game's occasional positions into smooth movement.
#pragma once

#include <ovenbird/vec.h>

#include <algorithm>

namespace ovenbird::sound {

/// Carries on from the last position at its velocity. A new position's surprise decays, critically damped.
class Glide {
public:
    Glide() = default;
    Glide(Vec3 position, Vec3 velocity) : target_(position), velocity_(velocity) {}

    /// Goes there at once, and returns true, when the surprise is over `leap`.
    bool aim(Vec3 position, Vec3 velocity, float leap) {
        const bool leaps = !absorb(target_ - position, leap);
        target_ = position;
        velocity_ = velocity;
        coasted_ = 0;
        return leaps;
    }

    /// Stays that far off for now. False, with no offset left at all, when that is over `leap`.
    bool absorb(Vec3 offset, float leap) {
        const bool glides = length(offset) <= leap;
        first_ = glides ? first_ + offset : Vec3();
        second_ = glides ? second_ + offset : Vec3();
        return glides;
    }

    void advance(float seconds) {
        if (coasted_ < kLongestCoast) target_ = target_ + velocity_ * seconds;
        coasted_ += seconds;
        const float kept = kSettling / (kSettling + seconds);
        first_ = first_ * kept;
        second_ = first_ + (second_ - first_) * kept;
        // Denormal numbers are slow.
        if (dot(first_, first_) + dot(second_, second_) < 1e-14F) first_ = second_ = {};
    }

    Vec3 position() const { return target_ + second_; }
    Vec3 velocity() const { return velocity_; }

private:
    static constexpr float kSettling = 0.012F;
    static constexpr float kLongestCoast = 0.1F;

    Vec3 target_;
    Vec3 velocity_;
    Vec3 first_;
    Vec3 second_;
    float coasted_ = 0;
};

/// A longer step, in metres, is a teleport.
inline constexpr float kTeleport = 3;

}  // namespace ovenbird::sound
