// Judges a layout without simulating it.
#pragma once

#include "runtime/src/shots/encoding.h"

namespace ovenbird::shots {

/// One deviation of each part of a stroke.
struct Noise {
    double aim;     ///< Degrees.
    double speed;   ///< A share of the speed.
    double offset;  ///< Ball radii.
};

Noise noise_of(const Traits& traits);

/// The balls of a set that are on the table; with `lowest_first`, only the lowest of them.
BallSet playable(const Layout& layout, BallSet set, bool lowest_first);

/// Whether a ball can go from one point to the other without touching any ball but those ignored.
bool is_clear(const Table& table, const Layout& layout, Point from, Point to, BallSet ignored);

/// Roughly the chance of a pot with this error of aim, in degrees, on an otherwise empty table.
double ease(const PotLine& pot, double aim_error);
/// Whether no other ball blocks either path.
bool is_open(const PotLine& pot, const Layout& layout, std::uint32_t ball, BallSet ignored = 0);

struct Prospect {
    double best = 0;    ///< The ease of the easiest pot.
    double second = 0;  ///< And of the easiest on another ball.
    std::uint32_t ball = kNone;
    std::uint32_t pocket = kNone;
};

Prospect prospect(const Table& table, const Layout& layout, BallSet targets, double aim_error);

}  // namespace ovenbird::shots
