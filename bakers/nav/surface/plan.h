// Geometry seen from above, in grid units. "Left" and "anticlockwise" mean a positive turn from +x to +z.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "bakers/nav/surface/tile_mesh.h"

namespace ovenbird::nav::surface {

inline constexpr std::int32_t kCellShift = 9;
inline constexpr std::int32_t kCell = 1 << kCellShift;  ///< Units from one grid node to the next.
inline constexpr std::int32_t kTileCells = kTileUnits / kCell;

/// An index into one of a tile's arrays.
using Id = std::int32_t;
inline constexpr Id kNone = -1;

struct Vec2 {
    double x = 0;
    double z = 0;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
    friend constexpr Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.z * factor}; }
};

struct Point {
    std::int32_t x = 0;
    std::int32_t z = 0;

    constexpr operator Vec2() const { return {static_cast<double>(x), static_cast<double>(z)}; }
    friend constexpr bool operator==(Point, Point) = default;
};

/// The four directions along the grid, anticlockwise from +x.
inline constexpr std::array<Point, 4> kSteps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

constexpr int left_of(int direction) {
    return (direction + 1) & 3;
}

constexpr int opposite(int direction) {
    return direction ^ 2;
}

constexpr Point moved(Point from, int direction, std::int32_t distance) {
    return {from.x + kSteps[direction].x * distance, from.z + kSteps[direction].z * distance};
}

/// std::floor is a library call on baseline x86-64.
constexpr std::int32_t round_down(double value) {
    const auto truncated = static_cast<std::int32_t>(value);
    return truncated - (value < truncated ? 1 : 0);
}

constexpr std::int32_t round_up(double value) {
    return -round_down(-value);
}

constexpr Point rounded(Vec2 point) {
    return {round_down(point.x + 0.5), round_down(point.z + 0.5)};
}

/// Twice the triangle's signed area, exactly.
constexpr std::int64_t turn(Point a, Point b, Point c) {
    return std::int64_t{b.x - a.x} * (c.z - a.z) - std::int64_t{b.z - a.z} * (c.x - a.x);
}

constexpr double dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.z * b.z;
}

constexpr double cross(Vec2 a, Vec2 b) {
    return a.x * b.z - a.z * b.x;
}

constexpr Vec2 lerp(Vec2 a, Vec2 b, double share) {
    return a + (b - a) * share;
}

constexpr Vec2 to_the_left(Vec2 a) {
    return {-a.z, a.x};
}

constexpr double squared_distance(Vec2 a, Vec2 b) {
    return dot(a - b, a - b);
}

inline double distance(Vec2 a, Vec2 b) {
    return std::sqrt(squared_distance(a, b));
}

struct Segment {
    Vec2 a;
    Vec2 b;

    constexpr Vec2 nearest_to(Vec2 point) const {
        const double along = dot(point - a, b - a);
        const double squared_length = squared_distance(a, b);
        return along <= 0 ? a : along >= squared_length ? b : lerp(a, b, along / squared_length);
    }

    constexpr double squared_distance_to(Vec2 point) const {
        return squared_distance(point, nearest_to(point));
    }

    constexpr bool crosses(const Segment& other) const {
        return cross(b - a, other.a - a) * cross(b - a, other.b - a) < 0 &&
               cross(other.b - other.a, a - other.a) * cross(other.b - other.a, b - other.a) < 0;
    }

    constexpr double squared_distance_to(const Segment& other) const {
        return crosses(other) ? 0
                              : std::min({squared_distance_to(other.a), squared_distance_to(other.b),
                                          other.squared_distance_to(a), other.squared_distance_to(b)});
    }
};

/// The rise over `run` units along each axis, given the rises from a triangle's first corner to the other
/// two.
constexpr Vec2 gradient(const std::array<Point, 3>& corners, double first_rise, double second_rise,
                        double run) {
    const Vec2 first = Vec2(corners[1]) - corners[0];
    const Vec2 second = Vec2(corners[2]) - corners[0];
    return (to_the_left(first) * second_rise - to_the_left(second) * first_rise) *
           (run / cross(first, second));
}

/// A rectangle of integers, both ends included.
struct Range {
    Point min;
    Point max;

    constexpr bool empty() const { return min.x > max.x || min.z > max.z; }
    constexpr bool contains(Point p) const {
        return p.x >= min.x && p.x <= max.x && p.z >= min.z && p.z <= max.z;
    }
    constexpr Range grown(std::int32_t by) const {
        return {{min.x - by, min.z - by}, {max.x + by, max.z + by}};
    }
    constexpr Range within(const Range& other) const {
        return {{std::max(min.x, other.min.x), std::max(min.z, other.min.z)},
                {std::min(max.x, other.max.x), std::min(max.z, other.max.z)}};
    }
    /// The squares of side 2^shift that hold this range.
    constexpr Range coarse(int shift) const {
        return {{min.x >> shift, min.z >> shift}, {max.x >> shift, max.z >> shift}};
    }
    /// Anticlockwise.
    constexpr std::array<Point, 4> corners() const { return {{min, {max.x, min.z}, max, {min.x, max.z}}}; }
    constexpr std::int32_t width() const { return max.x - min.x + 1; }
    constexpr std::int32_t depth() const { return max.z - min.z + 1; }
    constexpr std::size_t size() const { return empty() ? 0 : std::size_t(width()) * std::size_t(depth()); }
    constexpr Id index_of(Point p) const { return (p.z - min.z) * width() + (p.x - min.x); }
    constexpr void include(Point p) {
        min = {std::min(min.x, p.x), std::min(min.z, p.z)};
        max = {std::max(max.x, p.x), std::max(max.z, p.z)};
    }
};

constexpr Range range_of(const std::array<Point, 3>& corners) {
    const auto [a, b, c] = corners;
    return {{std::min(a.x, std::min(b.x, c.x)), std::min(a.z, std::min(b.z, c.z))},
            {std::max(a.x, std::max(b.x, c.x)), std::max(a.z, std::max(b.z, c.z))}};
}

constexpr Range range_of(std::span<const Point> points) {
    Range range{points[0], points[0]};
    for (const Point point : points.subspan(1)) {
        range.include(point);
    }
    return range;
}

/// By the even-odd rule.
constexpr bool encloses(std::span<const Point> outline, Point point) {
    bool inside = false;
    Point a = outline.back();
    for (const Point b : outline) {
        if ((a.z > point.z) != (b.z > point.z) && (turn(a, b, point) > 0) == (b.z > a.z)) {
            inside = !inside;
        }
        a = b;
    }
    return inside;
}

/// Calls visit(square) for each square of side 2^shift, within the limit, that comes within `margin` of a
/// triangle. The triangle may be flat.
template <class Visit>
void for_each_square(const std::array<Point, 3>& corners, int shift, std::int32_t margin, const Range& limit,
                     Visit visit) {
    const Range squares = range_of(corners).grown(margin).coarse(shift).within(limit);
    const bool narrow = squares.width() == 1 || squares.depth() == 1 || squares.size() <= 6;
    for (std::int32_t z = squares.min.z; z <= squares.max.z; ++z) {
        std::int32_t first = squares.min.x;
        std::int32_t last = squares.max.x;
        if (!narrow) {
            const double near = (z << shift) - margin;
            const double far = ((z + 1) << shift) + margin;
            double low = 1e18;
            double high = -1e18;
            for (int i = 0; i < 3; ++i) {
                const Vec2 a = corners[i];
                const Vec2 b = corners[(i + 1) % 3];
                if (std::max(a.z, b.z) < near || std::min(a.z, b.z) > far) {
                    continue;
                }
                const double run = a.z == b.z ? 0 : (b.x - a.x) / (b.z - a.z);
                const double from = a.x + run * (std::clamp(a.z, near, far) - a.z);
                const double to = b.x + run * (std::clamp(b.z, near, far) - b.z);
                low = std::min({low, from, to});
                high = std::max({high, from, to});
            }
            first = std::max(first, (round_down(low) - margin) >> shift);
            last = std::min(last, (round_up(high) + margin) >> shift);
        }
        for (std::int32_t x = first; x <= last; ++x) {
            visit(Point{x, z});
        }
    }
}

/// Not negative on the left of an edge. A point on the edge counts for exactly one of its two directions.
constexpr std::int64_t inside_edge(Point a, Point b, Point point) {
    return turn(a, b, point) - ((std::int64_t{a.z - b.z} << 32) + (b.x - a.x) > 0 ? 0 : 1);
}

/// Calls visit(z, first_x, last_x) for each row of grid nodes, within the limit, that an anticlockwise
/// triangle holds.
template <class Visit>
void for_each_node_row(const std::array<Point, 3>& corners, const Range& limit, Visit visit) {
    const Range box = range_of(corners);
    const Range nodes =
        Range{{box.min.x + kCell - 1, box.min.z + kCell - 1}, box.max}.coarse(kCellShift).within(limit);
    if (nodes.empty()) {
        return;
    }
    std::array<std::int64_t, 3> side{};
    std::array<std::int64_t, 3> per_x{};
    std::array<std::int64_t, 3> per_z{};
    for (int i = 0; i < 3; ++i) {
        const Point a = corners[i];
        const Point b = corners[(i + 1) % 3];
        side[i] = inside_edge(a, b, {nodes.min.x * kCell, nodes.min.z * kCell});
        per_x[i] = std::int64_t{a.z - b.z} * kCell;
        per_z[i] = std::int64_t{b.x - a.x} * kCell;
    }
    for (std::int32_t z = nodes.min.z; z <= nodes.max.z; ++z) {
        std::int64_t first = 0;
        std::int64_t last = nodes.width() - 1;
        for (int i = 0; i < 3; ++i) {
            const bool holds_first = side[i] + first * per_x[i] >= 0;
            const bool holds_last = side[i] + last * per_x[i] >= 0;
            if (!holds_first && !holds_last) {
                first = last + 1;
                break;
            }
            if (!holds_first) {
                first = (per_x[i] - 1 - side[i]) / per_x[i];
            } else if (!holds_last) {
                last = side[i] / -per_x[i];
            }
        }
        if (first <= last) {
            visit(z, nodes.min.x + static_cast<std::int32_t>(first),
                  nodes.min.x + static_cast<std::int32_t>(last));
        }
        for (int i = 0; i < 3; ++i) {
            side[i] += per_z[i];
        }
    }
}

/// For an anticlockwise triangle.
constexpr bool holds(const std::array<Point, 3>& corners, Point point) {
    const auto from_point = [&](Point corner) {
        return std::array<std::int64_t, 2>{corner.x - point.x, corner.z - point.z};
    };
    const auto [ax, az] = from_point(corners[0]);
    const auto [bx, bz] = from_point(corners[1]);
    const auto [cx, cz] = from_point(corners[2]);
    const std::int64_t least = std::min(ax * bz - az * bx, std::min(bx * cz - bz * cx, cx * az - cz * ax));
    if (least != 0) [[likely]] {
        return least > 0;
    }
    for (int a = 2, b = 0; b < 3; a = b++) {
        if (inside_edge(corners[a], corners[b], point) < 0) {
            return false;
        }
    }
    return true;
}

}  // namespace ovenbird::nav::surface
