// Walks a straight line across the mesh.
#pragma once

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

class Outlook;

/// What ground costs one agent, who may always leave the region that it stands in.
struct Ground {
    Ground() = default;
    Ground(const OverlayData& overlay, const Face& start) : rules(&overlay), own_region(start.region()) {}

    float cost(const Face& face) const {
        if (rules == nullptr) return 1;
        const float cost = rules->cost(face.piece());
        if (cost != kForbidden || face.region() != own_region) return cost;
        const float area_cost = rules->area_costs[face.piece().area];
        return area_cost != kForbidden ? area_cost : rules->least_area_cost;
    }

    const OverlayData* rules = nullptr;  ///< With none, all ground is open.
    std::uint32_t own_region = kNone;
    /// What the agent knows and shuns, if anything. `cost` leaves it out.
    Outlook* outlook = nullptr;
};

struct Trace {
    Face face;                   ///< Where it ended.
    Point end;                   ///< Exactly the vertex, if one stopped it.
    std::uint32_t wall = kNone;  ///< The edge of `face` that stopped it.
    double cost = 0;             ///< Units walked, each at its ground's cost.

    bool blocked() const { return wall != kNone; }
};

/// `from` is in `face` or on its outline. The line may run along walls and touch corners. It ends
/// after `share` of the way.
Trace trace(const MeshData& mesh, const Ground& ground, Face face, Point from, Point to, double share = 1);

RayHit cast_ray(const MeshData& mesh, const OverlayData& rules, const Location& from, Vec3 to);
Location slide_along(const MeshData& mesh, const OverlayData& rules, const Location& from, Vec3 to);

}  // namespace ovenbird::nav
