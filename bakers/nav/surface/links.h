// Decides between which neighbouring floors the agent can step.
#pragma once

#include "bakers/nav/surface/ground.h"

namespace ovenbird::nav::surface {

/// A floor and a direction in which it has no link.
struct Break {
    Id floor;
    int direction;
};

/// Links the floors, and lays new ones over cracks. Afterwards, four links around a cell
/// always come back to the floor that they started from.
std::vector<Break> link_floors(Ground& ground);

}  // namespace ovenbird::nav::surface
