// Local refinement: moves a line downhill to the nearest optimum within its corridor.
//
// A primal-dual interior-point method (Nocedal and Wright, Numerical Optimization, chapter 19) on the offsets
// and squared speeds together. It departs from the book in keeping only the convex part of the Hessian, so it
// needs no inertia correction. Each limit joins three neighbouring gates, so a step is one banded solve.
#pragma once

#include "bakers/common/progress.h"
#include "bakers/race/corridor.h"

namespace ovenbird::track {

enum class Aim : std::uint8_t { least_curvature, least_time };

struct Refinement {
    Aim aim = Aim::least_time;
    std::uint32_t most_steps = 0;
    /// The share of the objective that is given up at first to stay clear of the limits. More roams further.
    double looseness = 0.01;
};

/// Leaves the offsets within the corridor, and gives the number of steps taken.
std::uint32_t refine(const Corridor& corridor, const Refinement& how, Offsets& offsets,
                     const Progress& progress);

}  // namespace ovenbird::track
