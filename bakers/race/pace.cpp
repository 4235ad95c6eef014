#include "bakers/race/pace.h"

namespace ovenbird::track {
namespace {

constexpr std::size_t kMostLaps = 8;  // For speeds to settle round a circuit.

double spare(const Tyres& tyres) {
    return std::sqrt(std::max(0.0, 1 - tyres.cornering.value * tyres.cornering.value));
}

}  // namespace

Pace::Pace(const race::Car& car, std::span<const race::Grip> grip, double start_speed, double end_speed)
    : grip_(grip.begin(), grip.end()),
      level_{{{grip[0].lateral}, {grip[0].traction}, {grip[0].braking}}},
      power_(static_cast<double>(car.power) / car.mass),
      drag_(static_cast<double>(car.drag) / car.mass),
      top_speed_(drag_ > 0 ? std::min<double>(car.top_speed, std::cbrt(power_ / drag_)) : car.top_speed),
      start_speed_(start_speed),
      end_speed_(end_speed) {}

std::array<Sloped, 3> Pace::look_up(double squared_speed) const {
    const double speed = std::sqrt(std::max(squared_speed, kCrawl));
    std::size_t row = 1;
    while (row + 1 < grip_.size() && grip_[row].speed < speed) ++row;
    const race::Grip& slow = grip_[row - 1];
    const race::Grip& fast = grip_[row];
    const double rate = 1.0 / (fast.speed - slow.speed);
    const double share = (speed - slow.speed) * rate;
    const double within = std::clamp(share, 0.0, 1.0);
    const double by_speed = share == within ? rate / (2 * speed) : 0;
    const auto axis = [&](double from, double to) {
        return Sloped{from + (to - from) * within, (to - from) * by_speed};
    };
    return {axis(slow.lateral, fast.lateral), axis(slow.traction, fast.traction),
            axis(slow.braking, fast.braking)};
}

double Pace::ceiling(const Node& node, std::size_t index, Chain chain) const {
    double speed = std::min(top_speed_, node.ground->top_speed);
    if (chain.is_end(index)) speed = std::min(speed, index == 0 ? start_speed_ : end_speed_);
    return speed * speed;
}

/// The squared speed at which the tyres can just corner and push against drag.
double Pace::holding_speed(const Node& node, double ceiling) const {
    const Ground& ground = *node.ground;
    if (grip_.size() == 1 && ground.sin_bank == 0 && ground.dip == 0) {
        const double use = norm({node.curvature / level_[0].value, drag_ / level_[1].value});
        return use * ceiling > ground.grip ? ground.grip / use : ceiling;
    }
    const auto excess = [&](double squared_speed) {
        const Tyres now = tyres(squared_speed, node);
        // Going slower is no cure for slipping down a bank.
        const double outward = std::max(0.0, node.curvature < 0 ? -now.cornering.value : now.cornering.value);
        return norm({outward, drag_ * squared_speed / now.traction.value}) - 1;
    };
    Point fast{ceiling, excess(ceiling)};
    if (fast.y <= 0) return ceiling;
    Point slow{0, excess(0)};
    // False position, with the Illinois rule against an end that never moves.
    for (int round = 0, moved = 0; round < 30 && slow.y < 0; ++round) {
        Point tried{slow.x + (fast.x - slow.x) * slow.y / (slow.y - fast.y)};
        tried.y = excess(tried.x);
        if (std::abs(tried.y) < 1e-6) return tried.x;
        const int side = tried.y > 0 ? 1 : -1;
        (side > 0 ? fast : slow) = tried;
        if (side == moved) (side > 0 ? slow : fast).y /= 2;
        moved = side;
    }
    return std::max(slow.x, kCrawl);
}

double Pace::time(std::span<const Node> nodes, bool closed, std::vector<double>& squared_speeds) const {
    const Chain chain{nodes.size(), closed};
    std::vector<double>& u = squared_speeds;
    u.resize(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
        u[i] = holding_speed(nodes[i], ceiling(nodes[i], i, chain));
    const auto slowest = static_cast<std::size_t>(std::ranges::min_element(u) - u.begin());
    const std::size_t steps = closed ? kMostLaps * nodes.size() : chain.spans();

    for (std::size_t step = 0, i = closed ? slowest : 0; step < steps; ++step, i = chain.next(i)) {
        const Node& node = nodes[i];
        const double coasting = u[i] - 2 * node.length * (drag_ * u[i] + kGravity * node.ground->slope);
        double& next = u[chain.next(i)];
        const double before = next;
        if (next > coasting) {
            const Tyres now = tyres(u[i], node);
            const double push = std::min(now.traction.value * spare(now), power_ / std::sqrt(u[i] + 1e-30));
            next = std::min(next, std::max(coasting + 2 * node.length * push, kCrawl));
        }
        if (step >= nodes.size() && next == before) break;
    }
    for (std::size_t step = 0, i = closed ? slowest : chain.spans(); step < steps;
         ++step, i = chain.before(i)) {
        const double length = nodes[chain.before(i)].length;
        const double coasting = u[i] + 2 * length * (drag_ * u[i] + kGravity * nodes[i].ground->slope);
        double& earlier = u[chain.before(i)];
        const double before = earlier;
        if (earlier > coasting) {
            const Tyres now = tyres(u[i], nodes[i]);
            earlier =
                std::min(earlier, std::max(coasting + 2 * length * now.braking.value * spare(now), kCrawl));
        }
        if (step >= nodes.size() && earlier == before) break;
    }

    double seconds = 0;
    double speed = std::sqrt(u[0]);
    for (std::size_t i = 0; i < chain.spans(); ++i) {
        const double next = std::sqrt(u[chain.next(i)]);
        seconds += 2 * nodes[i].length / (speed + next);
        speed = next;
    }
    return seconds;
}

}  // namespace ovenbird::track
