// How fast a point mass can follow a line: a friction ellipse, an engine and drag.
#pragma once

#include <ovenbird/race.h>

#include <algorithm>

#include "bakers/race/road.h"

namespace ovenbird::track {

/// A place on a line. Speeds are kept squared throughout, as forces are linear in that.
struct Node {
    double curvature = 0;
    double length = 0;  ///< To the next.
    const Ground* ground = nullptr;
};

/// A number, with its derivatives by the squared speed and by the curvature.
struct Sloped {
    double value = 0;
    double by_speed = 0;
    double by_curvature = 0;

    friend Sloped operator*(Sloped a, Sloped b) {
        return {a.value * b.value, a.by_speed * b.value + a.value * b.by_speed,
                a.by_curvature * b.value + a.value * b.by_curvature};
    }
    friend Sloped operator/(Sloped a, Sloped b) {
        const double inverse = 1 / b.value;
        const double ratio = a.value * inverse;
        return {ratio, (a.by_speed - ratio * b.by_speed) * inverse,
                (a.by_curvature - ratio * b.by_curvature) * inverse};
    }
};

struct Tyres {
    Sloped cornering;  ///< The share of the sideways grip in use, from -1 to 1.
    Sloped traction;   ///< What they could give with no cornering, in m/s².
    Sloped braking;
};

class Pace {
public:
    /// `grip` is by rising speed, and not empty. The two speeds are the most at the ends of an open road.
    Pace(const race::Car& car, std::span<const race::Grip> grip, double start_speed, double end_speed);

    double power() const { return power_; }  ///< For each kilogram.
    double drag() const { return drag_; }

    Tyres tyres(double squared_speed, const Node& node) const {
        const Ground& ground = *node.ground;
        const double pressing = (node.curvature * ground.sin_bank + ground.dip) * (1 / kGravity);
        Sloped load{ground.cos_bank + squared_speed * pressing, pressing,
                    squared_speed * ground.sin_bank * (1 / kGravity)};
        if (load.value < kLeastLoad) load = {kLeastLoad};
        load = load * Sloped{ground.grip};
        const Sloped sideways{squared_speed * node.curvature * ground.cos_bank - kGravity * ground.sin_bank,
                              node.curvature * ground.cos_bank, squared_speed * ground.cos_bank};
        const std::array<Sloped, 3> axes = grip_.size() == 1 ? level_ : look_up(squared_speed);
        return {sideways / (axes[0] * load), axes[1] * load, axes[2] * load};
    }

    /// The most that the squared speed may be at a node, whatever the curvature.
    double ceiling(const Node& node, std::size_t index, Chain chain) const;

    /// Fills in the fastest squared speeds, and gives the time.
    double time(std::span<const Node> nodes, bool closed, std::vector<double>& squared_speeds) const;

    /// A car that cannot go on is moved at this squared speed, so that every line has a time.
    static constexpr double kCrawl = 1e-4;

private:
    static constexpr double kLeastLoad = 0.05;

    /// Lateral, traction and braking.
    std::array<Sloped, 3> look_up(double squared_speed) const;
    double holding_speed(const Node& node, double ceiling) const;

    std::vector<race::Grip> grip_;
    std::array<Sloped, 3> level_;
    double power_ = 0;
    double drag_ = 0;
    double top_speed_ = 0;
    double start_speed_ = 0;
    double end_speed_ = 0;
};

}  // namespace ovenbird::track
