#include "runtime/src/race/turn.h"

namespace ovenbird::race {
namespace {

using format::Point;

constexpr float kPaceLostWithoutSkill = 0.15F;
constexpr float kSecondsBetweenMistakes = 10;  // Without skill.
constexpr float kGapForFullCatchUp = 5;
constexpr float kBoostPerSecond = 0.01F;
constexpr float kLongestGlide = 0.25F;

bool is_sane(const CarState& state) {
    return race::is_sane(state.position) && dot(state.velocity, state.velocity) < 1e8F &&
           std::abs(state.heading) < 1e7F && std::abs(state.yaw_rate) < 1e4F;
}

CarState state_on(const Foot& at, float offset, float speed, float slip) {
    const float bank = at[&Point::bank];
    return {.position = {at.x - offset * at.along_y, at[&Point::z] - offset * std::tan(bank),
                         -at.y - offset * at.along_x},
            .velocity = Vec3{at.along_x, at[&Point::slope], -at.along_y} * speed,
            .heading = std::atan2(at.along_y, at.along_x) - slip,
            .yaw_rate = speed * at[&Point::curvature]};
}

}  // namespace

CarState flying_start(const CarClass& car_class, double distance) {
    const Line& line = car_class.line();
    const Foot at = Parts::foot(line, line.sample(distance).distance, 0);
    const float speed = car_class.target_speed(distance);
    const float curvature = at[&Point::curvature];
    const float used = squared(speed) * curvature / car_class.car().grip_at(speed).lateral;
    return state_on(at, 0, speed, steady_slip(car_class, curvature, used));
}

CarState grid_start(const CarClass& car_class, std::uint32_t place, std::uint32_t places) {
    const Line& road = car_class.road();
    const Car& car = car_class.car();
    const float rows = (road.closed() ? -1 : static_cast<float>(places) - 1) - static_cast<float>(place);
    const Foot at = Parts::foot(road, 2 * car.length * rows, 0);
    const float left = at[&Point::room_left];
    const float right = at[&Point::room_right];
    const float stagger = bounded((left + right) / 2 - car.width, 0, (left + right) / 5);
    return state_on(at, (left - right) / 2 + (place % 2 == 0 ? stagger : -stagger), 0, 0);
}

Driver::Driver(const CarClass& car_class, const CarState& state, const DriverOptions& options)
    : class_(car_class), tracker_(car_class), options_(options), random_(options.seed) {
    set_skill(options.skill);
    options_.catch_up = bounded(options.catch_up, 0, 0.2F);
    if (!is_sane(state)) return;
    const Line& road = class_.road();
    const float distance = Parts::search(road, state.position, state.heading).distance;
    const double about = options.travelled.value_or(road.length() / 4);
    const double laps = road.closed() ? std::round((about - distance) / road.length()) : 0;
    tracker_ = Tracker(class_, distance + laps * road.length());
    relocate(state);
}

void Driver::relocate(const CarState& state) {
    if (!is_sane(state)) return;
    tracker_.relocate(state.position, state.heading);
    if (pit_ != Pit::wanted) pit_ = Pit::no;
    if (tracker_.in_pit_lane()) pit_ = Pit::inside;
    const Line& line = class_.line(pit_ == Pit::inside ? Route::pit : Route::racing);
    const Foot at = Parts::project(line, state.position.x, -state.position.z,
                                   line.distance_abreast(tracker_.distance()), 0);
    distance_ = at.distance;
    shift_ = at.offset;
    lane_ = 0;
    shift_rate_ = stuck_time_ = reverse_time_ = 0;
    outlook_ = {};
    // Cars in different places look about them in different frames.
    next_look_ = -kSecondsBetweenLooks * beat_of(class_.car()) * Random(at.index).uniform();
}

void Driver::set_skill(float skill) {
    options_.skill = bounded(skill, 0, 1);
}

void Driver::set_gap(float seconds_behind) {
    if (!std::isnan(seconds_behind))
        wanted_boost_ = options_.catch_up * bounded(seconds_behind / kGapForFullCatchUp, -1, 1);
}

bool Driver::request_pit(float wait_seconds, float box) {
    const Line& lane = class_.line(Route::pit);
    if (lane.empty()) return false;
    if (pit_ == Pit::no) pit_ = Pit::wanted;
    pit_wait_ = bounded(wait_seconds, 0, 1e9F);
    pit_box_ = bounded(box, 0.05F, 0.95F) * lane.length();
    return true;
}

Rival Driver::as_rival(const CarState& state) const {
    return {state.position,      state.velocity,     tracker_.distance(),
            class_.car().length, class_.car().width, class_.lap_time() / pace()};
}

float Driver::pace() const {
    return std::min(1.0F, (1 - kPaceLostWithoutSkill * (1 - options_.skill)) * (1 + boost_));
}

Controls Driver::update(const CarState& state, float seconds, std::span<const Rival> nearby) {
    if (!is_sane(state)) return {.brake = 1};
    Turn turn(*this, state, bounded(seconds, 1e-5F, 1));
    turn.plan(nearby);
    return turn.drive();
}

CarState Driver::glide(const CarState& state, float seconds, std::span<const Rival> nearby) {
    seconds = bounded(seconds, 0, 1);
    const auto steps = static_cast<int>(std::ceil(seconds / (kLongestGlide * beat_of(class_.car()))));
    CarState now = state;
    for (int step = 0; step < steps && is_sane(now); ++step) {
        Turn turn(*this, now, std::max(1e-5F, seconds / static_cast<float>(steps)));
        now = turn.slide_along(nearby);
    }
    return now;
}

Turn::Turn(Driver& driver, const CarState& state, float seconds)
    : self_(driver),
      car_(driver.class_.car()),
      gains_(Parts::gains(driver.class_)),
      state_(state),
      outlook_(driver.outlook_),
      seconds_(seconds),
      beat_(beat_of(car_)),
      speed_(plan_length(state.velocity)),
      creep_(2 * beat_) {
    self_.tracker_.update(state.position);
    look(self_.distance_ + speed_ * seconds);
    // The tracker is the better judge of where a car that left the road has got to.
    const float apart = foot_[&Point::road_distance] - self_.tracker_.distance();
    if (!in_pit() && std::abs(shorter_way(apart, Parts::lap_length(line()))) > 5 * car_.length)
        look(line().distance_abreast(self_.tracker_.distance()));
    grip_ = car_.grip_at(speed_);
    const Surface& surface = self_.tracker_.surface();
    const float hold = surface.grip * load_at(speed_, lane_.curvature, foot_[&Point::bank], surface.dip);
    grip_ = {speed_, grip_.lateral * hold, grip_.braking * hold, grip_.traction * hold};
    self_.activity_ = Activity::racing;
    update_mood();
}

void Turn::look(float distance) {
    foot_ = Parts::project(line(), state_.position.x, -state_.position.z, distance, self_.hint_);
    self_.distance_ = foot_.distance;
    self_.hint_ = foot_.index;
    lane_ = lane_at(foot_, self_.lane_);
    along_ = state_.velocity.x * foot_.along_x - state_.velocity.z * foot_.along_y;
    across_ = -state_.velocity.z * foot_.along_x - state_.velocity.x * foot_.along_y;
    heading_ = shorter_way(state_.heading - std::atan2(foot_.along_y, foot_.along_x), kFullTurn);
}

void Turn::update_mood() {
    const float most = kBoostPerSecond * seconds_;
    self_.boost_ += bounded(self_.wanted_boost_ - self_.boost_, -most, most);
    const float lack = 1 - self_.options_.skill;
    if (!in_pit()) pace_ = self_.pace();

    Random& random = self_.random_;
    if (self_.mistake_ != Mistake::none) {
        self_.mistake_time_ -= seconds_;
        if (self_.mistake_time_ <= 0) self_.mistake_ = Mistake::none;
    } else if (self_.options_.mistakes && lack > 0 &&
               random.uniform() * kSecondsBetweenMistakes * beat_ < lack * seconds_) {
        // A mistake suits the moment: nobody brakes late on the way out of a corner.
        const bool slowing = lane_at(ahead(1.5F * beat_ * speed_), self_.lane_).target < 0.9F * lane_.target;
        const bool bending = std::abs(lane_.curvature) * squared(lane_.target) > 0.6F * grip_.lateral;
        const Mistake idle = random.below(2) == 0 ? Mistake::wandering : Mistake::hesitation;
        self_.mistake_ = slowing ? Mistake::late_braking : bending ? Mistake::early_throttle : idle;
        self_.mistake_time_ = (slowing ? 4 : random.uniform(1, 2)) * beat_;
        self_.mistake_size_ = random.uniform(0.3F, 1) * std::sqrt(lack);
    }
}

CarState Turn::slide_along(std::span<const Rival> nearby) {
    // Here the car is the path, so the shift starts from where the car really is.
    self_.shift_ = foot_.offset - lane_.offset;
    self_.shift_rate_ = across_ - along_ * std::tan(lane_.turn);
    self_.stuck_time_ = self_.reverse_time_ = 0;
    plan(nearby);
    const float drag = car_.drag / car_.mass * squared(speed_);
    const float engine = std::min(grip_.traction, car_.power / (car_.mass * speed_ + 1e-6F));
    const float wanted = std::min(speed_limit_, std::max(creep_, target_at(ahead(speed_ * seconds_))));
    const float speed = along_ / std::cos(lane_.turn);
    const float next_speed =
        speed + bounded(wanted - speed, -(grip_.braking + drag) * seconds_, (engine - drag) * seconds_);
    const float stretch = std::max(0.2F, 1 - foot_[&Point::curvature] * foot_.offset);
    const float distance =
        foot_.distance + foot_.beyond + (speed + next_speed) / 2 * std::cos(lane_.turn) * seconds_ / stretch;

    const Foot at = Parts::foot(line(), distance, foot_.index);
    const format::Lane lane = lane_at(at, self_.lane_);
    CarState next = state_on(at, lane.offset + self_.shift_, next_speed * std::cos(lane.turn), 0);
    if (!line().closed())
        next.position = next.position + Vec3{at.along_x, 0, -at.along_y} * (distance - at.distance);
    const float across = next_speed * std::sin(lane.turn) + self_.shift_rate_;
    next.velocity = next.velocity + Vec3{-at.along_y, 0, -at.along_x} * across;
    // The heading settles on that of a physical car, so that one can take over.
    const float slip =
        steady_slip(self_.class_, lane.curvature, squared(next_speed) * lane.curvature / grip_.lateral);
    const float settled = lane.turn + std::atan2(self_.shift_rate_, std::max(creep_, next_speed)) - slip;
    const float most = seconds_ / beat_;
    next.heading += heading_ + bounded((settled - heading_) * std::min(1.0F, 8 * most), -most, most);
    next.yaw_rate = mix(state_.yaw_rate, next_speed * lane.curvature, std::min(1.0F, 12 * most));
    self_.tracker_.update(next.position);
    return next;
}

}  // namespace ovenbird::race
