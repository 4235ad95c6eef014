// Areas and gates: cuts the mesh along their outlines, and labels its triangles.
#pragma once

#include "bakers/nav/surface/ground.h"
#include "bakers/nav/surface/triangulation.h"

namespace ovenbird::nav::surface {

void mark_regions(Triangulation& mesh, const Ground& ground);

}  // namespace ovenbird::nav::surface
