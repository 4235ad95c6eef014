// A tile worked out from its own patch alone, before its seams are agreed with its neighbours.
#pragma once

#include "bakers/nav/surface/clearance.h"
#include "bakers/nav/surface/triangulation.h"

namespace ovenbird::nav::surface {

struct SeamPoint {
    std::int32_t along;
    float y;
    bool coarse;  ///< The polygons have a corner here too.
    Id vertex;
};

/// An unbroken stretch of outline on one side of the tile, rising along it.
using SeamChain = std::vector<SeamPoint>;

struct Draft {
    Triangulation coarse;  ///< Only the vertices that outlines need. They have the same numbers in `fine`.
    Triangulation fine;
    std::array<std::vector<SeamChain>, 4> seams;  ///< By the direction that leaves the tile.
    std::array<std::uint64_t, 4> seam_keys{};
};

/// The large arrays of a tile, kept from one to the next.
struct Workspace {
    Ground ground;
    Clearance clearance;
};

Draft draft_tile(const Patch& patch, Workspace& workspace);

}  // namespace ovenbird::nav::surface
