#include "runtime/src/nav/regions.h"

#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

/// Whether loading more tiles could join a region to anything.
bool is_open_ended(const MeshData& mesh, std::uint32_t region) {
    const auto on_island = [&](PolygonRef polygon) {
        return mesh.has(polygon) &&
               mesh.regions[mesh.face(polygon).region()].island == mesh.regions[region].island;
    };
    return std::ranges::any_of(mesh.frontiers, on_island, &Frontier::polygon) ||
           std::ranges::any_of(mesh.link_ends,
                               [&](const stored::Anchor& end) { return on_island({end.tile, end.polygon}); });
}

}  // namespace

std::uint32_t flood_regions(QueryData& scratch, const MeshData& mesh, const OverlayData& rules,
                            std::uint32_t from, std::uint32_t wanted) {
    const Stamp mark = ++scratch.clock;
    std::uint32_t count = 0;
    const auto reach = [&](std::uint32_t region) {
        scratch.region_marks[region] = mark;
        scratch.region_queue[count++] = region;
    };
    reach(from);
    for (std::uint32_t done = 0; done < count && scratch.region_queue[done] != wanted; ++done) {
        const stored::Range exits = mesh.regions[scratch.region_queue[done]].exits;
        for (const stored::Exit& exit : mesh.exits.subspan(exits.first, exits.count)) {
            const stored::Region& region = mesh.regions[exit.region];
            const bool shut = rules.closed(region.gate) || rules.area_costs[region.area] == kForbidden ||
                              (exit.link != kNone &&
                               (rules.link_disabled[exit.link] || rules.closed(mesh.links[exit.link].gate)));
            if (!shut && scratch.region_marks[exit.region] != mark) reach(exit.region);
        }
    }
    return count;
}

bool can_reach(QueryData& scratch, const MeshData& mesh, const OverlayData& rules, std::uint32_t from,
               std::uint32_t to) {
    if (mesh.regions[from].group != mesh.regions[to].group) return false;
    if (mesh.regions[from].island == mesh.regions[to].island && rules.closed_gates == 0 &&
        !rules.forbids_areas)
        return true;
    flood_regions(scratch, mesh, rules, from, to);
    return scratch.region_marks[to] == scratch.clock;
}

Location nearest_reachable(QueryData& scratch, const OverlayData& rules, const Location& from, Vec3 goal) {
    flood_regions(scratch, *scratch.mesh, rules, scratch.mesh->face(from.polygon).region());
    const Filter filter{.region_marks = scratch.region_marks.begin(), .mark = scratch.clock};
    // Looking nearby first spares a scan of the whole mesh. The start itself bounds how far to look.
    const float farthest = length(goal - from.position);
    for (float reach = 4;; reach *= 4) {
        const Location found = find_nearest(*scratch.mesh, goal, {reach, reach}, filter);
        if (found && length(found.position - goal) <= reach) return found;
        if (reach >= farthest) return found ? found : from;
    }
}

WayOut find_way_out(QueryData& scratch, const OverlayData& rules, const Location& from, const Location& to) {
    const MeshData& mesh = *scratch.mesh;
    if (mesh.frontiers.empty()) return {};
    const std::uint32_t start = mesh.face(from.polygon).region();
    if (to) {
        const std::uint32_t goal = mesh.face(to.polygon).region();
        if (!is_open_ended(mesh, goal) ||
            !can_reach(scratch, *mesh.baked, rules, mesh.baked_regions[start], mesh.baked_regions[goal])) {
            return {};
        }
    }
    flood_regions(scratch, mesh, rules, start);
    const Point here = mesh.to_point(from.position);
    const Point there = mesh.to_point(to.position);
    WayOut best;
    double least = kForbidden;
    for (const Frontier& frontier : mesh.frontiers) {
        const Face face = mesh.face(frontier.polygon);
        if (!frontier.leads_out || scratch.region_marks[face.region()] != scratch.clock) continue;
        const Point point = nearest_on_segment(frontier.a, frontier.b, there);
        // What is left to go counts double, as it is the part that is not known to be walkable.
        const double detour = length(point - here) + 2 * length(there - point);
        if (detour >= least) continue;
        least = detour;
        best = {location_in(mesh, face, point), frontier.missing_tile};
    }
    return best;
}

}  // namespace ovenbird::nav
