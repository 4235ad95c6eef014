// The shape of a table, for the code behind Table.
#pragma once

#include "runtime/src/shots/maths.h"

namespace ovenbird::shots {

/// How far a layout's balls may reach into each other or a cushion.
inline constexpr double kAllowedOverlap = 1e-4;

constexpr bool is_side_pocket(std::uint32_t pocket) {
    return pocket % 3 == 1;
}

/// A pocket's own coordinates: x runs along its axis from the mouth, and y across it.
struct PocketFrame {
    Point mouth;
    Point axis;

    Point vector(Point world) const { return {dot(world, axis), cross(axis, world)}; }
    Point point(Point world) const { return vector(world - mouth); }
};

struct Geometry {
    using Jaw = Table::Jaw;

    static const Jaw& jaw(const Table& table, bool side) { return table.jaws_[side ? 1 : 0]; }
    static Point nose(const Table& table) { return table.nose_; }

    static const PocketSpec& pocket_spec(const Table& table, std::uint32_t pocket) {
        return is_side_pocket(pocket) ? table.spec_.side : table.spec_.corner;
    }

    static PocketFrame frame(const Table& table, std::uint32_t pocket) {
        constexpr double kDiagonal = std::numbers::sqrt2 / 2;
        const TableSpec& spec = table.spec_;
        const std::uint32_t row = pocket % 3;
        const double outward = pocket < 3 ? -1 : 1;
        const Point corner{pocket < 3 ? 0 : spec.width, spec.length * 0.5 * row};
        if (row == 1) return {corner, {outward, 0}};
        const Point axis{outward * kDiagonal, row == 0 ? -kDiagonal : kDiagonal};
        return {corner - axis * (spec.corner.mouth / 2), axis};
    }

    /// Whether a rail is straight at this distance along it, and not part of a pocket.
    static bool is_straight(const Table& table, bool long_rail, double along) {
        const TableSpec& spec = table.spec_;
        if (!spec.pockets) return true;
        const double half = (long_rail ? spec.length : spec.width) / 2;
        const double from_middle = std::abs(along - half);
        return from_middle <= half - table.jaws_[0].rail_end &&
               (!long_rail || from_middle >= table.jaws_[1].rail_end);
    }

    /// Whether a ball can lie here: between the rails, or on a pocket's shelf.
    static bool holds(const Table& table, Point position);

    /// A wanted finish may be anywhere on the cloth, since a click rarely minds the ball's radius.
    static bool is_finish(const Table& table, Point at) {
        return (at.x >= 0 && at.x <= table.spec_.width && at.y >= 0 && at.y <= table.spec_.length) ||
               holds(table, at);
    }
};

}  // namespace ovenbird::shots
