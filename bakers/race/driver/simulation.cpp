#include "bakers/race/driver/simulation.h"

#include <numeric>

#include "bakers/race/driver/trial.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

constexpr float kPitWait = 3;
constexpr float kRestitution = 0.2F;
constexpr float kSecondsBetweenContacts = 1;  // Less, and it is the same contact.

Vec3 ahead_of(const CarState& state) {
    return {std::cos(state.heading), 0, -std::sin(state.heading)};
}

/// Cars are capsules. Parts two that overlap, and gives whether they did.
bool collide(Racer& first, Racer& second) {
    CarState& one = first.body.state;
    CarState& other = second.body.state;
    const Vec3 apart{other.position.x - one.position.x, 0, other.position.z - one.position.z};
    if (plan_length(apart) >= (first.car.length + second.car.length) / 2) return false;
    const auto nearest_on = [](const Racer& racer, Vec3 axis, Vec3 point) {
        const float half = std::max(0.0F, racer.car.length - racer.car.width) / 2;
        return axis * bounded(dot(point, axis), -half, half);
    };
    const Vec3 axis = ahead_of(one);
    const Vec3 other_axis = ahead_of(other);
    Vec3 arm;
    Vec3 other_arm;
    for (int round = 0; round < 3; ++round) {
        arm = nearest_on(first, axis, apart + other_arm);
        other_arm = nearest_on(second, other_axis, arm - apart);
    }
    const Vec3 between = apart + other_arm - arm;
    const float gap = plan_length(between);
    const float depth = (first.car.width + second.car.width) / 2 - gap;
    if (depth <= 0) return false;
    const Vec3 normal = gap > 1e-6F ? between * (1 / gap) : axis;
    const float share = second.car.mass / (first.car.mass + second.car.mass);
    one.position = one.position - normal * (depth * share);
    other.position = other.position + normal * (depth * (1 - share));

    // Yaw rates are about +Y. A car's inertia is its mass times the square of half its wheelbase.
    const float lever = cross(arm, normal).y;
    const float other_lever = cross(other_arm, normal).y;
    const float closing =
        dot(one.velocity - other.velocity, normal) + one.yaw_rate * lever - other.yaw_rate * other_lever;
    if (closing <= 0) return true;
    const float inertia = first.car.mass * squared(first.car.wheelbase / 2);
    const float other_inertia = second.car.mass * squared(second.car.wheelbase / 2);
    const float impulse = (1 + kRestitution) * closing /
                          (1 / first.car.mass + 1 / second.car.mass + squared(lever) / inertia +
                           squared(other_lever) / other_inertia);
    one.velocity = one.velocity - normal * (impulse / first.car.mass);
    other.velocity = other.velocity + normal * (impulse / second.car.mass);
    one.yaw_rate -= impulse * lever / inertia;
    other.yaw_rate += impulse * other_lever / other_inertia;
    return true;
}

CarClass longest_class(const Asset& asset, const RacePlan& plan) {
    CarClass longest = asset.car_class(plan.classes.empty() ? 0 : plan.classes.front());
    for (const std::uint32_t index : plan.classes) {
        if (asset.car_class(index).car().length > longest.car().length) longest = asset.car_class(index);
    }
    return longest;
}

}  // namespace

std::uint32_t RaceSimulation::grid_capacity(const Asset& asset, const RacePlan& plan) {
    const float places = asset.road().length() / (2 * longest_class(asset, plan).car().length);
    return static_cast<std::uint32_t>(bounded(places - 1, 1, kMaxRaceCars));
}

RaceSimulation::RaceSimulation(const Asset& asset, const RacePlan& plan)
    : plan_(plan), road_(asset.road()), step_seconds_(1), traffic_(*Traffic::create(kMaxRaceCars)) {
    plan_.cars = std::clamp(plan.cars, 1U, grid_capacity(asset, plan));
    plan_.laps = road_.closed() ? std::clamp(plan.laps, 1U, kMaxRaceLaps) : 1;
    if (plan_.classes.empty()) plan_.classes = {0};
    // The first car starts last, and the others in an order drawn by lot.
    std::vector<std::uint32_t> places(plan_.cars);
    std::iota(places.rbegin(), places.rend(), 0);
    Random random(plan.seed);
    for (std::uint32_t car = 2; car < plan_.cars; ++car)
        std::swap(places[car], places[1 + random.below(car)]);
    const CarClass longest = longest_class(asset, plan_);
    for (std::uint32_t index = 0; index < plan_.cars; ++index) {
        const CarClass car_class = asset.car_class(plan_.classes[index % plan_.classes.size()]);
        const Car& car = car_class.car();
        const float rank = static_cast<float>(index) / static_cast<float>(std::max(1U, plan_.cars - 1));
        const float skill = plan.skill * (1 - plan.spread * rank);
        const CarState start = plan_.cars == 1 ? flying_start(car_class, car_class.line().distance_abreast(0))
                                               : grid_start(longest, places[index], plan_.cars);
        // The middle of the grid is within half a lap of every place on it.
        const double grid = -static_cast<double>(plan_.cars) * longest.car().length;
        const DriverOptions options{.skill = skill, .seed = random.next(), .travelled = grid};
        racers_.push_back({car, ReferenceCar(car, start), Driver(car_class, start, options), skill});
        const double travelled = racers_.back().driver.tracker().travelled();
        records_.push_back({.travelled = travelled, .halt_mark = travelled});
        step_seconds_ = std::min(step_seconds_, frame_seconds(car));
        const double lap = std::max(car_class.lap_time(), car_class.line().length() / car.top_speed);
        time_allowed_ = std::max(
            time_allowed_, 3 * (plan_.laps + 1) * lap + 60 + kPitWait * static_cast<double>(plan_.cars));
    }
    pairs_.resize(std::size_t{plan_.cars} * plan_.cars);
    for (std::uint32_t first = 0; first < plan_.cars; ++first) {
        for (std::uint32_t second = 0; second < plan_.cars; ++second)
            pairs_[std::size_t{first} * plan_.cars + second].first_leads = places[first] < places[second];
    }
    rivals_.resize(plan_.cars);
}

void RaceSimulation::step() {
    const auto gone = [&](std::uint32_t index) { return !road_.closed() && racers_[index].finish_time; };
    for (std::uint32_t index = 0; index < plan_.cars; ++index) {
        rivals_[index] = racers_[index].driver.as_rival(racers_[index].body.state);
        // Past a stage's finish there is no road to queue on.
        if (gone(index)) rivals_[index].road_distance = INFINITY;
    }
    traffic_.update(rivals_);
    Traffic::Nearby room;
    for (std::uint32_t index = 0; index < plan_.cars; ++index) {
        Racer& racer = racers_[index];
        racer.controls = racer.driver.update(racer.body.state, step_seconds_, traffic_.nearby(index, room));
        if (!racer.finish_time) keep_record(index);
        racer.body.step(racer.controls, racer.driver.tracker().surface(), step_seconds_);
    }
    for (std::uint32_t first = 0; first < plan_.cars; ++first) {
        for (std::uint32_t second = first + 1; second < plan_.cars; ++second) {
            // By the road, so that a crossover is a bridge.
            const float apart = std::abs(rivals_[first].road_distance - rivals_[second].road_distance);
            const float near = 4 * (rivals_[first].length + rivals_[second].length);
            if (gone(first) || gone(second) ||
                (apart > near && !(road_.closed() && apart > road_.length() - near)))
                continue;
            meet(first, second);
        }
    }
    ++steps_;
}

void RaceSimulation::keep_record(std::uint32_t index) {
    Racer& racer = racers_[index];
    Record& record = records_[index];
    const Tracker& tracker = racer.driver.tracker();
    const double before = std::exchange(record.travelled, tracker.travelled());
    const auto crossed_at = [&](double line) {
        return time() -
               step_seconds_ *
                   std::clamp((record.travelled - line) / (record.travelled - before + 1e-9), 0.0, 1.0);
    };
    const std::size_t laps = racer.lap_times.size();
    if (laps == 0 && before < 0 && record.travelled >= 0) record.lap_start = crossed_at(0);
    const double line = static_cast<double>(laps + 1) * road_.length();
    if (road_.closed() ? record.travelled >= line : tracker.laps() > 0) {
        const double now = crossed_at(line);
        racer.lap_times.push_back(now - std::exchange(record.lap_start, now));
        if (racer.lap_times.size() == plan_.laps) racer.finish_time = record.lap_start;
    }
    if (laps + 1 == plan_.pit_lap && record.travelled >= 0 && !std::exchange(record.called_in, true))
        racer.driver.request_pit(kPitWait * beat_of(racer.car),
                                 0.35F + 0.3F * static_cast<float>(index) / static_cast<float>(plan_.cars));

    racer.least_clearance = std::min(racer.least_clearance, tracker.clearance());
    if (!tracker.on_road() && !std::exchange(record.off, true)) ++counts_.off_track;
    if (tracker.clearance() > racer.car.width / 4) record.off = false;
    const CarState& state = racer.body.state;
    const float speed = plan_length(state.velocity);
    const float forward = dot(state.velocity, ahead_of(state));
    const bool sideways = speed > 5 * beat_of(racer.car) &&
                          forward < speed * std::numbers::sqrt2_v<float> / 2 && !racer.controls.reverse;
    if (sideways && !std::exchange(record.spinning, true)) ++counts_.spins;
    if (forward > 0.95F * speed) record.spinning = false;

    if (record.travelled > record.halt_mark + racer.car.length || tracker.in_pit_lane()) {
        record.halt_mark = record.travelled;
        record.halt_start = time();
    }
    racer.longest_halt = std::max(racer.longest_halt, time() - record.halt_start);
}

void RaceSimulation::meet(std::uint32_t first, std::uint32_t second) {
    Pair& pair = pairs_[std::size_t{first} * plan_.cars + second];
    const bool counted = !racers_[first].finish_time && !racers_[second].finish_time;
    if (collide(racers_[first], racers_[second])) {
        const auto now = static_cast<float>(time());
        if (now - std::exchange(pair.touched_at, now) > kSecondsBetweenContacts && counted)
            ++counts_.contacts;
    }
    const double lead = records_[first].travelled - records_[second].travelled;
    const bool clear = std::abs(lead) > (rivals_[first].length + rivals_[second].length) / 2;
    if (!counted || !clear || (lead > 0) == pair.first_leads) return;
    pair.first_leads = lead > 0;
    if (!racers_[first].driver.tracker().in_pit_lane() && !racers_[second].driver.tracker().in_pit_lane())
        ++counts_.overtakes;
}

bool RaceSimulation::over() const {
    return time() >= time_allowed_ ||
           std::ranges::all_of(racers_, [](const Racer& racer) { return racer.finish_time.has_value(); });
}

double RaceSimulation::done() const {
    const double last = std::ranges::min(records_, {}, &Record::travelled).travelled;
    return std::clamp(last / (static_cast<double>(plan_.laps) * road_.length()), 0.0, 1.0);
}

std::vector<std::uint32_t> RaceSimulation::standings() const {
    std::vector<std::uint32_t> order(racers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) {
        return std::pair(racers_[index].finish_time.value_or(INFINITY), -records_[index].travelled);
    });
    return order;
}

}  // namespace ovenbird::race
