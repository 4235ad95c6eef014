// Follows the path. The steering is a cascade: the offset asks for a course, the course for a yaw rate, and
// the yaw rate for a wheel angle. Each stage is fed forward from the path, so feedback only trims.
#include "runtime/src/race/turn.h"

namespace ovenbird::race {
namespace {

using format::Point;

constexpr float kSteepestRejoin = 0.7F;  // Radians.
constexpr float kRashest = 1.12F;        // Of the speed at full skill.
constexpr float kSecondsUntilStuck = 2;
constexpr float kSecondsInReverse = 1.5F;

/// Slip by force, both 1 at the peak. It stops just short of the peak, where it would be endlessly steep.
float slip_for(float grip_used) {
    const float used = bounded(grip_used, -0.97F, 0.97F);
    return used / (1 + spare(used));
}

}  // namespace

float steady_slip(const CarClass& car_class, float curvature, float grip_used) {
    const Car& car = car_class.car();
    return bounded(car.wheelbase * car.front_weight * curvature, -0.5F, 0.5F) -
           Parts::gains(car_class).slip * slip_for(grip_used);
}

Controls Turn::drive() {
    Controls controls{.steer = bounded(steer() / car_.max_steer, -1, 1)};
    set_pedals(controls);
    get_unstuck(controls);
    return controls;
}

float Turn::steer() {
    const float speed = std::max(speed_, creep_);
    float offset = lane_.offset + self_.shift_;
    if (!in_pit()) {
        const float keep = 0.45F * car_.width;
        offset =
            std::max(keep - foot_[&Point::room_right], std::min(offset, foot_[&Point::room_left] - keep));
    }
    error_ = foot_.offset - offset;

    // Controls are held for the whole step, so they are for its middle.
    const float bend = lane_at(ahead(speed_ * (gains_.preview + seconds_ / 2)), self_.lane_).curvature;
    const float stretch = bounded(1 - bend * (offset - lane_.offset), 0.5F, 2);
    const float curvature = bend / stretch + shift_acceleration_ / squared(speed);
    const float banking = kGravity * foot_[&Point::bank];
    const auto grip_used = [&](float turning) {
        return (squared(speed_) * turning - banking) / grip_.lateral;
    };

    // No faster towards the path than a little of the grip can stop again.
    const float closing =
        std::min(gains_.offset * std::abs(error_), std::sqrt(0.4F * grip_.lateral * std::abs(error_)));
    const float approach = (self_.shift_rate_ - std::copysign(closing, error_)) / speed;
    const float course = lane_.turn + bounded(approach, -kSteepestRejoin, kSteepestRejoin);

    const float heading_cos = std::cos(heading_);
    const float heading_sin = std::sin(heading_);
    const float forward = along_ * heading_cos + across_ * heading_sin;
    const float sideways = across_ * heading_cos - along_ * heading_sin;
    const float rolling = std::max(forward, creep_);
    const float to_rear = car_.wheelbase * car_.front_weight;
    const float rear_slip = std::abs(sideways - to_rear * state_.yaw_rate) / rolling;
    sliding_ =
        speed_ > 2 * creep_ ? bounded(rear_slip / std::max(car_.peak_slip, gains_.slip) - 1.1F, 0, 1) : 0;
    if (sliding_ > 0.3F) self_.activity_ = Activity::catching_slide;
    // In a slide the nose, not the course, is brought back to the path.
    const float now = lane_.curvature / stretch + shift_acceleration_ / squared(speed);
    const float slip = mix(steady_slip(self_.class_, now, grip_used(now)), bounded(sideways / rolling, -1, 1),
                           gains_.trust * (1 - sliding_));
    course_error_ = shorter_way(course - heading_ - slip, kFullTurn);

    const float most = (1.15F * grip_.lateral + std::abs(banking)) / speed;
    const float quickest = 0.5F / seconds_;
    const float yaw_rate =
        bounded(speed * curvature + std::min(gains_.heading, quickest) * course_error_, -most, most);
    cornering_ = grip_used(yaw_rate / speed);
    // A larger gain would overshoot within one step.
    const float yaw_gain =
        std::min(gains_.yaw, quickest * car_.wheelbase * car_.peak_slip / (2 * grip_.lateral));
    float angle = std::atan(car_.wheelbase * yaw_rate / speed) + gains_.understeer * slip_for(cornering_) +
                  yaw_gain * (yaw_rate * speed_ / speed - state_.yaw_rate);
    if (self_.mistake_ == Mistake::wandering)
        angle += 0.1F * car_.peak_slip * self_.mistake_size_ * std::sin(4 * self_.mistake_time_ / beat_);
    if (forward < 2 * creep_) return angle;
    // Past their peak the front tyres only scrub. In a slide this limit is the opposite lock.
    const float front_course = std::atan((sideways + (car_.wheelbase - to_rear) * state_.yaw_rate) / forward);
    const float peak = 1.2F * std::max(car_.peak_slip, gains_.slip + gains_.understeer);
    return bounded(angle, front_course - peak, front_course + peak);
}

float Turn::target_at(const Spot& spot) const {
    const float target = lane_at(spot, self_.lane_).target;
    const float astray = bounded(std::abs(self_.shift_) / car_.width - 0.1F, 0, 1);
    if (astray == 0 || in_pit()) return target * pace_;
    // Between two lines, neither's speed is safe unless the other's is.
    const int towards = self_.lane_ != 0 ? 0 : self_.shift_ > 0 ? 1 : -1;
    return mix(target, 0.98F * std::min(target, lane_at(spot, towards).target), astray) * pace_;
}

float Turn::wanted_acceleration() {
    float target = target_at(foot_);
    const float stride = std::max(speed_, creep_) * 0.1F * beat_;
    const float lead = speed_ * (gains_.pedal_lead + seconds_ / 2);
    float change =
        (squared(target_at(ahead(lead + stride / 2))) - squared(target_at(ahead(lead - stride / 2)))) /
        (2 * stride);
    // The worst mistakes aim past the car's limit, however slow the driver is otherwise.
    const float rash = mix(1, kRashest / pace_, self_.mistake_size_);
    if (self_.mistake_ == Mistake::early_throttle) target *= rash;
    if (self_.mistake_ == Mistake::late_braking && target < speed_) {
        if (target * rash > speed_) change = 0;
        target = std::min(speed_, target * rash);
    }

    const float wide = -std::copysign(1.0F, cornering_) * error_ / car_.width - 0.15F;
    target *= 1 - gains_.lift * bounded(wide, 0, 2) * std::min(1.0F, std::abs(cornering_));
    float limit = speed_limit_;
    const bool askew = std::abs(course_error_) > kSteepestRejoin;
    if (askew || !self_.tracker_.on_road()) {
        if (sliding_ == 0) self_.activity_ = Activity::rejoining;
        const float grass = std::sqrt(self_.tracker_.surface().grip / foot_[&Point::grip]);
        limit = std::min(limit, askew ? 3 * creep_ : std::max(creep_, 0.9F * target * grass));
    }
    if (target < creep_) {
        target = creep_;
        change = std::max(0.0F, change);
    }
    const float gain = std::min(gains_.speed, 0.5F / seconds_);
    return std::min(change + gain * (target - speed_),
                    std::min(4 / beat_, 0.5F / seconds_) * (limit - speed_));
}

void Turn::set_pedals(Controls& controls) {
    const float resistance = car_.drag / car_.mass * squared(speed_) + kGravity * foot_[&Point::slope] +
                             self_.tracker_.surface().rolling +
                             0.5F * gains_.slip * grip_.lateral * squared(cornering_);
    const float force = wanted_acceleration() + resistance;
    const float left_over = spare(cornering_);
    const bool rolling_back = along_ * std::cos(heading_) + across_ * std::sin(heading_) < -creep_ / 2;
    if (rolling_back || (speed_limit_ < 0.1F * creep_ && speed_ < creep_)) {
        controls.brake = 1;
    } else if (force < 0) {
        controls.brake =
            bounded(-force / grip_.braking, 0, std::max(0.5F, left_over)) * (1 - 0.8F * sliding_);
    } else {
        const float engine = std::min(grip_.traction, car_.power / (car_.mass * speed_ + 1e-6F));
        float allowed = std::max(0.2F, left_over) * (1 - sliding_);
        if (self_.mistake_ == Mistake::early_throttle) allowed += 0.5F * self_.mistake_size_ * (1 - sliding_);
        controls.throttle = bounded(std::min(force, allowed * grip_.traction) / engine, 0, 1);
        if (self_.mistake_ == Mistake::hesitation) controls.throttle *= 1 - 0.7F * self_.mistake_size_;
    }
}

void Turn::get_unstuck(Controls& controls) {
    if (self_.reverse_time_ > 0) {
        self_.reverse_time_ -= seconds_;
        self_.activity_ = Activity::reversing;
        // Backwards, the opposite lock turns the nose the same way.
        controls = {.steer = bounded(-3 * course_error_, -1, 1),
                    .throttle = speed_ < 1.5F * creep_ ? 0.4F : 0,
                    .reverse = true};
        return;
    }
    const bool trying = controls.throttle > 0 || (outlook_.blocked && !in_pit());
    self_.stuck_time_ = trying && speed_ < creep_ / 5 ? self_.stuck_time_ + seconds_ : 0;
    if (self_.stuck_time_ < kSecondsUntilStuck * beat_) return;
    self_.stuck_time_ = 0;
    // Of differing lengths, so that two cars do not block each other in step for ever.
    self_.reverse_time_ = kSecondsInReverse * beat_ * self_.random_.uniform(0.7F, 1.5F);
}

}  // namespace ovenbird::race
