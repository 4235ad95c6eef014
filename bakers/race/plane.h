// Points on a map's plane, in metres: x to the east and y to the north.
#pragma once

#include <cmath>
#include <cstddef>

namespace ovenbird::track {

struct Point {
    double x = 0;
    double y = 0;

    friend constexpr bool operator==(Point, Point) = default;
    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

constexpr double inner(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

/// Positive when `b` points to the left of `a`.
constexpr double outer(Point a, Point b) {
    return a.x * b.y - a.y * b.x;
}

inline double norm(Point a) {
    return std::sqrt(inner(a, a));
}

/// East for a vector of no length.
inline Point unit_of(Point a) {
    const double size = norm(a);
    return size > 0 ? a * (1 / size) : Point{1, 0};
}

constexpr Point left_of(Point a) {
    return {-a.y, a.x};
}

constexpr Point between(Point a, Point b, double share) {
    return a + (b - a) * share;
}

/// Radians from `a` to `b`, anticlockwise.
inline double angle_between(Point a, Point b) {
    return std::atan2(outer(a, b), inner(a, b));
}

/// The indices of a row of things, which wrap if it is closed and stop at its ends if not.
struct Chain {
    std::size_t size = 0;
    bool closed = false;

    std::size_t spans() const { return closed ? size : size - 1; }

    std::size_t at(std::size_t from, std::ptrdiff_t steps) const {
        const auto count = static_cast<std::ptrdiff_t>(size);
        const std::ptrdiff_t index = static_cast<std::ptrdiff_t>(from) + steps;
        if (index >= 0 && index < count) return static_cast<std::size_t>(index);
        if (!closed) return index < 0 ? 0 : size - 1;
        return static_cast<std::size_t>((index % count + count) % count);
    }
    std::size_t next(std::size_t index) const { return index + 1 < size ? index + 1 : closed ? 0 : index; }
    std::size_t before(std::size_t index) const { return index > 0 ? index - 1 : closed ? size - 1 : 0; }
    bool is_end(std::size_t index) const { return !closed && (index == 0 || index + 1 == size); }
};

}  // namespace ovenbird::track
