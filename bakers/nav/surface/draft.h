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

/// Fills in the seams of a draft from its two meshes.
void gather_seams(Draft& draft);

/// Drafts one tile after another in the same memory.
class Drafter {
public:
    /// The patch's rules must outlive any later redraft.
    Draft draft(Patch patch);
    /// The last tile again, with other areas and gates. Its blocked volumes must be the same.
    Draft redraft(std::vector<Prism> volumes);

private:
    Draft finish();

    std::optional<Patch> patch_;
    Ground ground_;
    Clearance clearance_;
    std::optional<Triangulation> outline_;  ///< Before any area is cut into it.
};

}  // namespace ovenbird::nav::surface
