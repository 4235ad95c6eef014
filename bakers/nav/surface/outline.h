// From contours to a mesh with as few vertices as the outline needs.
#pragma once

#include "bakers/nav/surface/contour.h"
#include "bakers/nav/surface/triangulation.h"

namespace ovenbird::nav::surface {

/// A constrained Delaunay triangulation of the ground within the contours, without heights.
Triangulation fill_contours(std::span<const ContourPoint> contours);

/// Only ever gives ground up, so paths keep their clearance. Vertices on the tile's border stay where they
/// are.
void simplify_outline(Triangulation& mesh, std::span<const ContourPoint> contours, double detail);

}  // namespace ovenbird::nav::surface
