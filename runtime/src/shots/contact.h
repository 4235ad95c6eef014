// When a point on a parabola first closes on a line or a circle.
#pragma once

#include "runtime/src/shots/maths.h"

namespace ovenbird::shots {

/// Things nearer than this touch. One that touches and is not closing may sink in this far before it
/// collides, so rounding never decides which of two frozen balls is hit first, nor starts a collision.
inline constexpr double kSkin = 1e-9;
/// Slower than this is not closing.
inline constexpr double kCreep = 1e-10;

/// start + speed * t + bend * t²
struct Path {
    Point start;
    Point speed;
    Point bend;

    Point at(double time) const { return start + (speed + bend * time) * time; }
};

/// When gap + rate * t + bend * t² falls through 0. A gap below 0 is behind the line, unless `touching`.
inline double meet_line(double gap, double rate, double bend, bool touching) {
    if (touching) {
        if (rate < -kCreep) return 0;
        gap = greater(gap + kSkin, 1e-12);
    }
    const double discriminant = square(rate) - 4 * bend * gap;
    if (discriminant <= 0 || (rate >= 0 && bend >= 0)) return kNever;
    const double root = std::sqrt(discriminant);
    const double time = rate < 0 ? 2 * gap / (root - rate) : (rate + root) / (-2 * bend);
    return time >= 0 ? time : kNever;
}

/// The first fall through 0 of a quartic that starts above it. Between its inflections a quartic is convex or
/// concave, and from the proper end of such a piece Newton's method can neither overshoot nor miss a root.
inline double first_root(const std::array<double, 5>& c, double horizon) {
    const auto value = [&](double t) { return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4]))); };
    const auto slope = [&](double t) { return c[1] + t * (2 * c[2] + t * (3 * c[3] + t * 4 * c[4])); };
    std::array<double, 4> ends{0, horizon, horizon, horizon};
    const double discriminant = 9 * square(c[3]) - 24 * c[4] * c[2];
    if (discriminant > 0 && c[4] > 0) {
        const double q = -(3 * c[3] + std::copysign(std::sqrt(discriminant), c[3])) / 2;
        const double one = q / (6 * c[4]);
        const double other = c[2] / q;
        ends[1] = within(lesser(one, other), 0, horizon);
        ends[2] = within(greater(one, other), 0, horizon);
    }
    for (std::size_t piece = 0; piece < 3; ++piece) {
        const double from = ends[piece];
        const double to = ends[piece + 1];
        const bool convex = piece != 1;
        if (from >= to || (!convex && value(to) >= 0)) continue;
        double time = convex ? from : to;
        for (int iteration = 0; time <= to; ++iteration) {
            const double rate = slope(time);
            if (rate >= 0) break;
            const double step = -value(time) / rate;
            if ((convex ? step : -step) < 1e-13 || iteration == 80) return time;
            time = greater(time + step, from);
        }
    }
    return kNever;
}

/// When a path first comes within `radius` of the origin, up to `horizon`.
inline double meet_circle(const Path& path, double radius, double horizon) {
    const auto& [start, speed, bend] = path;
    // Across its first direction a parabola moves one way only, which settles most misses at once.
    const double across = cross(speed, start);
    const double across_at_end = across + cross(speed, bend) * square(horizon);
    if (across * across_at_end > 0 &&
        lesser(square(across), square(across_at_end)) > square(radius) * dot(speed, speed)) {
        return kNever;
    }
    double gap = dot(start, start) - square(radius);
    const double rate = 2 * dot(start, speed);
    if (gap < 2 * radius * kSkin) {
        if (rate < -2 * radius * kCreep) return 0;
        gap = 2 * radius * greater(gap / (2 * radius) + kSkin, 1e-12);
    }
    return first_root(
        {gap, rate, dot(speed, speed) + 2 * dot(start, bend), 2 * dot(speed, bend), dot(bend, bend)},
        horizon);
}

}  // namespace ovenbird::shots
