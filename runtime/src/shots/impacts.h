// What a collision does to the balls. Neither kind ever adds energy.
#pragma once

#include "runtime/src/shots/maths.h"

namespace ovenbird::shots {

/// All in m/s. Every ball has the same mass, so mass plays no part.
struct Velocity {
    Point linear;
    Point roll;   ///< The velocity at which the ball would roll without slipping, with the spin it has.
    double side;  ///< The radius times the spin about the upward axis.
};

// The two leave each other at `least_parting` or faster, if they have the energy for it. A ball whose spin
// presses it against something would otherwise bounce infinitely often in a finite time.

/// `normal` points from `first` to `second`. Friction at the contact throws both, and passes on spin.
void collide_balls(const TableSpec& spec, Velocity& first, Velocity& second, Point normal,
                   double least_parting);

/// `normal` points into the cushion. An impulse with friction at the nose, which lies above the ball's centre
/// (Han, "Dynamics in carom and three cushion billiards", 2005).
void collide_cushion(const Table& table, Velocity& ball, Point normal, double least_parting);

}  // namespace ovenbird::shots
