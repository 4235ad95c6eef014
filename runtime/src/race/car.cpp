// A single-track ("bicycle") model. Each axle has a friction ellipse, sized by its load. Forces are shares of
// the whole car's ellipse until the last lines, so the car can never out-grip its figures.
#include <ovenbird/race_driver.h>

#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

constexpr float kLongestStep = 1.0F / 59;  // For the default car.
constexpr float kSuspensionTime = 0.1F;
// Stiffer and grippier tyres at the rear make it understeer mildly, as cars are set up to.
constexpr float kRearSlip = 0.8F;
constexpr float kRearGrip = 1.08F;
constexpr float kSlidingGrip = 0.85F;
constexpr float kReverseSpeed = 0.12F;  // Of the top speed.

/// Sideways force by slip, both 1 at the peak.
float tyre_curve(float slip) {
    const float rising = 2 * slip / (1 + slip * slip);
    return std::abs(slip) <= 1 ? rising : mix(rising, std::copysign(1.0F, slip), kSlidingGrip);
}

struct Axle {
    float grip;
    float across;
    float along = 0;

    float unused() const { return std::sqrt(std::max(0.0F, squared(grip) - squared(across))) + 0.02F * grip; }

    void saturate() {
        const float used = squared(along) + squared(across);
        if (used <= squared(grip)) return;
        const float share = grip / std::sqrt(used);
        along *= share;
        across *= share;
    }
};

/// The brakes and an all-wheel drive share their force by the grip that cornering leaves each axle.
void share_out(float force, Drive drive, Axle& front, Axle& rear) {
    if (drive == Drive::all) {
        front.along = force * front.unused() / (front.unused() + rear.unused());
        rear.along = force - front.along;
        front.saturate();
        rear.saturate();
        return;
    }
    // The figure for traction is what the driven axle gives with all its grip.
    Axle& driven = drive == Drive::front ? front : rear;
    driven.along = force * driven.grip;
    driven.saturate();
    driven.along /= driven.grip;
}

}  // namespace

Grip Car::grip_at(float speed) const {
    if (grip.empty()) return {.speed = speed};
    std::size_t above = 0;
    while (above + 1 < grip.size() && grip[above].speed < speed) ++above;
    const Grip& high = grip[above];
    if (above == 0) return {speed, high.lateral, high.braking, high.traction};
    const Grip& low = grip[above - 1];
    const float share = bounded((speed - low.speed) / (high.speed - low.speed), 0, 1);
    return {speed, mix(low.lateral, high.lateral, share), mix(low.braking, high.braking, share),
            mix(low.traction, high.traction, share)};
}

void ReferenceCar::step(const Controls& controls, const Surface& surface, float seconds) {
    seconds = bounded(seconds, 0, 1);
    if (seconds == 0) return;
    const float beat = beat_of(car_);
    const auto steps = static_cast<int>(bounded(seconds / (kLongestStep * beat) + 1, 1, 2000));
    const float step = seconds / static_cast<float>(steps);
    const float steer = std::isnan(controls.steer) ? 0 : bounded(controls.steer, -1, 1) * car_.max_steer;
    const float steer_cos = std::cos(steer);
    const float steer_sin = std::sin(steer);
    const float to_front = car_.wheelbase * (1 - car_.front_weight);
    const float to_rear = car_.wheelbase - to_front;
    const float leverage = car_.grip_at(0).lateral / kGravity * car_.mass_height / car_.wheelbase;

    for (int count = 0; count < steps; ++count) {
        const Vec3 ahead{std::cos(state.heading), 0, -std::sin(state.heading)};
        const Vec3 left{ahead.z, 0, -ahead.x};
        const float forward = dot(state.velocity, ahead);
        const float sideways = dot(state.velocity, left);
        const float speed = std::abs(forward);
        const Grip grip = car_.grip_at(speed);
        const float lean = dot(surface.normal, left);
        const float load = surface.normal.y + (sideways_ * lean + squared(speed) * surface.dip) / kGravity;
        const float hold = bounded(surface.grip * load, 1e-3F, 100);

        // Below this speed a tyre would overshoot within a step, so it acts as a damper.
        const float slowest = 1.4F * grip.lateral * hold * step / (kRearSlip * car_.peak_slip);
        const float front_sideways = sideways + to_front * state.yaw_rate;
        const float front_slip =
            (front_sideways * steer_cos - forward * steer_sin) /
            std::max(slowest, std::abs(forward * steer_cos + front_sideways * steer_sin));
        const float rear_slip = (sideways - to_rear * state.yaw_rate) / std::max(slowest, speed);
        const float front_load =
            bounded(car_.front_weight - leverage * forward_ / grip.lateral, 0.05F, 0.95F);
        const float rear_grip = (1 - front_load) * kRearGrip;
        Axle front{front_load, -front_load * tyre_curve(front_slip / car_.peak_slip)};
        Axle rear{rear_grip, -rear_grip * tyre_curve(rear_slip / (kRearSlip * car_.peak_slip))};

        const float direction = controls.reverse ? -1 : 1;
        const float limit = car_.top_speed * (controls.reverse ? kReverseSpeed : 1);
        const float engine = std::min(grip.traction * hold, car_.power / (car_.mass * speed + 1e-6F));
        const float drive =
            forward * direction < limit ? direction * bounded(controls.throttle, 0, 1) * engine : 0;
        const float downhill = kGravity * dot(surface.normal, ahead);
        // Brakes stop the car and hold it, but never push it backwards.
        const float brakes = bounded(controls.brake, 0, 1) * grip.braking * hold;
        const float braking = bounded(-forward / step - downhill - drive, -brakes, brakes);
        const bool driving = std::abs(drive) > std::abs(braking);
        const float axis = (driving ? grip.traction : grip.braking) * hold;
        share_out((drive + braking) / axis, driving ? car_.drive : Drive::all, front, rear);

        const float turned_along =
            front.along * steer_cos - front.across * steer_sin * grip.lateral * hold / axis;
        const float turned_across =
            front.across * steer_cos + front.along * steer_sin * axis / (grip.lateral * hold);
        const float used = squared(turned_along + rear.along) + squared(turned_across + rear.across);
        const float excess = used > 1 ? 1 / std::sqrt(used) : 1;
        const float front_across = turned_across * grip.lateral * hold * excess;
        const float rear_across = rear.across * grip.lateral * hold * excess;
        const float pull = (turned_along + rear.along) * axis * excess;
        const float push = (front_across + rear_across + kGravity * lean) / std::max(0.1F, spare(lean));

        const float settling = step / (step + kSuspensionTime * beat);
        forward_ = mix(forward_, pull, settling);
        sideways_ = mix(sideways_, push, settling);
        const float ground_speed = plan_length(state.velocity);
        const float resistance =
            car_.drag / car_.mass * ground_speed + surface.rolling / (ground_speed + 0.1F);
        const Vec3 before{state.velocity.x, 0, state.velocity.z};
        // The force acts along the heading at mid-step, or a steady turn would gain speed.
        const float half_turn = state.yaw_rate * step / 2;
        const Vec3 gain = ahead * (pull + downhill - push * half_turn) + left * (push + pull * half_turn);
        state.velocity =
            (before + gain * (step / std::sqrt(1 + squared(half_turn)))) * (1 / (1 + resistance * step));
        state.yaw_rate += (front_across / to_rear - rear_across / to_front) * step;
        state.heading = shorter_way(state.heading + state.yaw_rate * step, kFullTurn);
        state.position = state.position + (before + state.velocity) * (step / 2);
    }
    state.velocity.y = -dot(state.velocity, surface.normal) / std::max(0.1F, surface.normal.y);
    state.position.y = surface.height + state.velocity.y * seconds;
}

}  // namespace ovenbird::race
