// Makes neighbouring tiles meet exactly. Each pair works out the same vertices from their two drafts.
#pragma once

#include "bakers/nav/surface/draft.h"

namespace ovenbird::nav::surface {

struct StitchedTile {
    Triangulation coarse;  ///< Its vertices have the same numbers in `fine`.
    Triangulation fine;
    /// For each coarse vertex, whether the outline from it is shared with a neighbour.
    std::vector<bool> starts_seam;
};

/// Neighbours are by direction, and null where there is none. Storeys are at least `height` apart.
StitchedTile stitch(const Draft& draft, const std::array<const Draft*, 4>& neighbours, float height);

}  // namespace ovenbird::nav::surface
