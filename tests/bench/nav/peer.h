// Recast's bake of a level as one tile, with RecastDemo's default settings.
#pragma once

#include "tests/bench/nav/levels.h"

namespace ovenbird::bench {

struct PeerBake {
    std::vector<unsigned char> tile;             ///< For dtNavMesh::init.
    std::vector<std::array<Vec3, 3>> triangles;  ///< A fan over each polygon.
    int polygons = 0;
};

PeerBake bake_with_recast(const Level& level);

}  // namespace ovenbird::bench
