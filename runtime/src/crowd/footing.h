// Short steps and rays for a body, whose polygon is known to be current. They skip the search for a height
// that Mesh::slide and Mesh::raycast end with, which on rough ground costs more than all the rest.
#pragma once

#include "runtime/src/crowd/body.h"

namespace ovenbird::crowd {

/// As Mesh::slide. `triangle` is the body's own note of where it last stood.
nav::Location step_to(nav::Mesh mesh, const Body& body, Flat to, std::uint32_t& triangle);

struct Wall {
    Flat normal;
    float distance = 0;  ///< From the body to its line.
};

std::optional<Wall> wall_before(nav::Mesh mesh, const Body& body, Flat to);

}  // namespace ovenbird::crowd
