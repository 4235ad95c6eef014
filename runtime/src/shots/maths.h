// Plane vectors, and the few functions that the C library would round differently from one machine to the
// next.
#pragma once

#include <ovenbird/shots_table.h>

#include <cmath>
#include <numbers>

namespace ovenbird::shots {

inline constexpr double kDegree = std::numbers::pi / 180;
inline constexpr double kNever = 1e30;

constexpr double square(double value) {
    return value * value;
}
constexpr double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}
constexpr double cross(Point a, Point b) {
    return a.x * b.y - a.y * b.x;
}
/// A quarter turn anticlockwise.
constexpr Point left_of(Point a) {
    return {-a.y, a.x};
}
/// By the angle of a vector of length 1.
constexpr Point turned(Point a, Point by) {
    return a * by.x + left_of(a) * by.y;
}
inline double length(Point a) {
    return std::sqrt(dot(a, a));
}
/// +x for a vector with no length.
inline Point unit(Point a) {
    const double size = length(a);
    return size > 1e-150 ? a * (1 / size) : Point{1, 0};
}
/// Gives `low` for a NaN.
constexpr double within(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}
constexpr double lesser(double a, double b) {
    return b < a ? b : a;
}
constexpr double greater(double a, double b) {
    return b > a ? b : a;
}

/// Exact along the axes, and mirrored exactly about them.
Point direction(double degrees);
/// From -180 to 180.
double degrees_of(Point vector);
double exponential(double power);
/// Of a positive number.
double logarithm(double value);
/// Mean 0, deviation 1.
double normal(Random& random);

}  // namespace ovenbird::shots
