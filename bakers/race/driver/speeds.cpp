#include "bakers/race/driver/speeds.h"

#include "runtime/src/race/parts.h"

namespace ovenbird::race {

format::Gains default_gains(const Car& car) {
    const float beat = beat_of(car);
    return {.preview = 0.08F * beat,
            .offset = 1.5F / beat,
            .heading = 4 / beat,
            .yaw = 0.25F * beat,
            .understeer = 0.5F * car.peak_slip,
            .slip = 0.6F * car.peak_slip,
            .trust = 0.5F,
            .speed = 3 / beat,
            .lift = 0.1F,
            .pedal_lead = 0.02F * beat};
}

std::size_t effort_at(std::span<const Effort> efforts, float road_distance, float lap_length) {
    if (road_distance < 0) road_distance += lap_length;
    if (road_distance >= lap_length) road_distance -= lap_length;
    const auto after = std::ranges::upper_bound(efforts, road_distance, {}, &Effort::road_distance);
    if (after == efforts.begin()) return lap_length > 0 ? efforts.size() - 1 : 0;
    return static_cast<std::size_t>(after - efforts.begin()) - 1;
}

SpeedPlanner::SpeedPlanner(std::span<const format::Point> points, bool closed, float lap_length,
                           const Car& car)
    : points_(points), closed_(closed), lap_length_(lap_length), car_(car) {
    for (const format::Point& point : points) {
        // Past the top speed, since a driver who uses half the grip may have to slow where the line need not.
        float slow = 0;
        float fast = 2 * car.top_speed;
        for (int halving = 0; halving < 16; ++halving) {
            const float speed = (slow + fast) / 2;
            const bool held_up_by_bank =
                kGravity * std::abs(std::tan(point.bank)) > squared(speed) * std::abs(point.curvature) &&
                point.bank * point.curvature >= 0;
            (held_up_by_bank || grip_at(point, speed).first <= 1 ? slow : fast) = speed;
        }
        corner_speeds_.push_back(slow);
    }
}

std::pair<float, Grip> SpeedPlanner::grip_at(const format::Point& point, float speed) const {
    const float hold = point.grip * load_at(speed, point.curvature, point.bank, point.dip);
    const Grip grip = car_.grip_at(speed);
    float sideways = squared(speed) * point.curvature;
    if (point.bank != 0) sideways = sideways * std::cos(point.bank) - kGravity * std::sin(point.bank);
    return {std::abs(sideways) / (grip.lateral * hold),
            {speed, grip.lateral * hold, grip.braking * hold, grip.traction * hold}};
}

std::vector<float> SpeedPlanner::plan(std::span<const Effort> efforts) const {
    const std::size_t count = points_.size() - (closed_ ? 1 : 0);
    std::vector<const Effort*> dared(count);
    std::vector<float> speeds(count);
    for (std::size_t index = 0; index < count; ++index) {
        dared[index] = &efforts[effort_at(efforts, points_[index].road_distance, lap_length_)];
        speeds[index] =
            std::min(points_[index].speed, corner_speeds_[index] * std::sqrt(dared[index]->cornering));
    }
    // Neither pass lowers the slowest point by much, so on a circuit both start there.
    const auto slowest = static_cast<std::size_t>(std::ranges::min_element(speeds) - speeds.begin());
    for (const bool forwards : {true, false}) {
        std::size_t from = closed_ ? slowest : forwards ? 0 : count - 1;
        for (std::size_t step = 1; step < count; ++step) {
            const std::size_t to =
                forwards ? (from + 1 == count ? 0 : from + 1) : (from == 0 ? count : from) - 1;
            const std::size_t first = forwards ? from : to;
            const float speed = speeds[from];
            if (speeds[to] > speed) {
                const Effort& effort = *dared[from];
                const auto [used, grip] = grip_at(points_[from], speed);
                const float left_over = spare(used / effort.cornering);
                const float resistance =
                    car_.drag / car_.mass * squared(speed) + kGravity * points_[from].slope;
                const float gain = forwards ? std::min(grip.traction * effort.traction * left_over,
                                                       car_.power / (car_.mass * speed + 1e-6F)) -
                                                  resistance
                                            : grip.braking * effort.braking * left_over + resistance;
                const float run = points_[first + 1].distance - points_[first].distance;
                speeds[to] = std::min(speeds[to], std::sqrt(squared(speed) + 2 * std::max(0.0F, gain) * run));
            }
            from = to;
        }
    }
    if (closed_) speeds.push_back(speeds.front());
    return speeds;
}

}  // namespace ovenbird::race
