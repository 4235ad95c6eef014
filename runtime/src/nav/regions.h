// What the graph of regions tells without a search.
#pragma once

#include "runtime/src/nav/scratch.h"

namespace ovenbird::nav {

/// Marks the regions that can be reached with the clock's new value, and lists them in `region_queue`. Stops
/// early at `wanted`. Gives how many it listed. `mesh` is the query's, or the one that that was baked as.
std::uint32_t flood_regions(QueryData& scratch, const MeshData& mesh, const OverlayData& rules,
                            std::uint32_t from, std::uint32_t wanted = kNone);

bool can_reach(QueryData& scratch, const MeshData& mesh, const OverlayData& rules, std::uint32_t from,
               std::uint32_t to);

Location nearest_reachable(QueryData& scratch, const OverlayData& rules, const Location& from, Vec3 goal);

struct WayOut {
    Location end;
    std::uint32_t missing_tile = kNone;
};

/// For a goal that the loaded tiles do not lead to: where they end, if others would lead there.
WayOut find_way_out(QueryData& scratch, const OverlayData& rules, const Location& from, const Location& to);

}  // namespace ovenbird::nav
