// The shape of the contour within one cell, between the two places where it crosses the cell's sides.
#pragma once

#include "bakers/nav/surface/clearance.h"

namespace ovenbird::nav::surface {

/// Contour points stay this many units clear of the grid's nodes and lines, so that rounding cannot tangle
/// them.
inline constexpr std::int32_t kInset = 3;

/// A point of the contour and its direction there.
struct Tangent {
    Vec2 at;
    Vec2 normal;  ///< Away from the obstacle. Zero where the direction is not known.

    bool known() const { return normal.x != 0 || normal.z != 0; }
};

/// The nearest point of an obstacle's edge.
Tangent tangent_near(const Obstacle& obstacle, Vec2 point);

struct Passage {
    static constexpr std::size_t kMostPoints = 17;

    std::span<const Point> points() const { return {storage.data(), count}; }
    std::span<const Point> bends() const { return points().subspan(1, count - 2); }
    bool comes_within(double gap, const Passage& other) const;

    std::array<Point, kMostPoints> storage;
    std::size_t count = 0;
    /// It runs along tangents all the way, and so around its obstacles.
    bool smooth = true;
};

class PassageShaper {
public:
    /// `cell` is the cell's inside. The obstacles are those that reach into it.
    PassageShaper(const Range& cell, std::span<const Obstacle* const> obstacles)
        : cell_(cell), obstacles_(obstacles) {}

    Passage straight(Point from, Point to) const;
    /// Bends where tangents meet, which gives exact inner corners, and stays within the tolerance of outer
    /// ones.
    Passage along_tangents(Point from, const Tangent& first, Point to, const Tangent& last,
                           double tolerance) const;

private:
    void extend(Passage& passage, const Tangent& a, const Tangent& b, double tolerance,
                int splits_left) const;
    std::optional<Tangent> nearest_facing(Vec2 point, Vec2 side) const;
    std::optional<Tangent> halfway(const Tangent& a, const Tangent& b) const;
    Point into_cell(Vec2 point) const;
    bool in_cell(Vec2 point) const;
    void finish(Passage& passage, Point to) const;

    Range cell_;
    std::span<const Obstacle* const> obstacles_;
};

}  // namespace ovenbird::nav::surface
