// Finds what the agent keeps clear of. Walls go first, as they explain most breaks in the ground.
#pragma once

#include "bakers/nav/surface/clearance.h"
#include "bakers/nav/surface/links.h"

namespace ovenbird::nav::surface {

/// The parts of steep faces that lie between a step and head height above the ground at their foot.
void add_walls(const Ground& ground, Clearance& clearance);

/// Wherever else the ground ends: drops, slopes that are too steep, and low ceilings.
void add_ledges(const Ground& ground, std::span<const Break> breaks, Clearance& clearance);

/// The bake's bounds and the designer's blocked volumes.
void add_exclusions(const Ground& ground, Clearance& clearance);

/// Samples a patch and finds all its obstacles.
void survey(const Patch& patch, Ground& ground, Clearance& clearance);

}  // namespace ovenbird::nav::surface
