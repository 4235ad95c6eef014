// Adds vertices until the triangles follow the ground and are well shaped.
#pragma once

#include "bakers/nav/surface/ground.h"
#include "bakers/nav/surface/triangulation.h"

namespace ovenbird::nav::surface {

/// Refinement stops here, which leaves room under the format's 16-bit indices for the neighbours' seams.
inline constexpr Id kMostTriangles = 56000;

void refine_to_ground(Triangulation& mesh, const Ground& ground);

/// Removes the slivers that the latest changes made. It keeps the heights, and leaves the tile's border
/// alone.
void refine_shapes(Triangulation& mesh);

}  // namespace ovenbird::nav::surface
