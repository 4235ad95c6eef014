// A navmesh's triangles over shared vertices, across its tiles.
#pragma once

#include <ovenbird/nav.h>

#include <vector>

namespace ovenbird::nav {

struct WeldedMesh {
    struct Triangle {
        std::array<std::uint32_t, 3> corners;  ///< Facing up.
        std::uint32_t area;
        std::uint32_t gate;
    };

    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
};

WeldedMesh weld(Mesh mesh);

}  // namespace ovenbird::nav
