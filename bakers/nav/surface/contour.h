// The outline of the free ground in a tile, as closed loops with the ground on their left.
#pragma once

#include "bakers/nav/surface/clearance.h"

namespace ovenbird::nav::surface {

struct ContourPoint {
    Point at;
    Id floor;  ///< A nearby one of its storey.
    Id next = kNone;
    /// The other end of a cut across the ground. Storeys may wind over each other, but the cuts divide them
    /// into simple polygons.
    Id across = kNone;
};

std::vector<ContourPoint> trace_contours(const Ground& ground, const Clearance& clearance);

}  // namespace ovenbird::nav::surface
