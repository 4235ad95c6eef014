// What can be reached on one profile's mesh, for the checks and the first guess.
#pragma once

#include <ovenbird/nav_query.h>

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {

/// Gates count as open, unless they are closed here.
class Reach {
public:
    /// The bake has an asset.
    Reach(const LevelBake& bake, std::size_t profile);

    Mesh mesh() const { return mesh_; }
    Location nearest(Vec3 point, Snap snap) const { return mesh_.nearest(point, snap, &overlay_); }
    RayHit raycast(const Location& from, Vec3 to) const { return mesh_.raycast(from, to, &overlay_); }
    void set_gate_open(std::uint32_t gate, bool open) {
        static_cast<void>(overlay_.set_gate_open(gate, open));
    }

    bool reachable(const Location& from, const Location& to) {
        return query().reachable(from, to, &overlay_);
    }
    /// The length of the shortest path, if there is one.
    std::optional<float> distance(const Location& from, const Location& to);

    /// For each island, whether a spawn reaches it. Empty when no spawn is on this mesh.
    std::vector<bool> islands_reached() const;

private:
    Query& query();

    const LevelBake& bake_;
    Mesh mesh_;
    Overlay overlay_;
    std::optional<Query> query_;  ///< Made on first use, since its size follows the mesh's.
};

/// Calls `visit(PolygonRef, PolygonInfo)` for each.
template <class Visit>
void for_each_polygon(Mesh mesh, Visit visit) {
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        const std::uint32_t count = mesh.polygon_count(tile);
        for (std::uint32_t index = 0; index < count; ++index)
            visit(PolygonRef{tile, index}, mesh.polygon({tile, index}));
    }
}

/// A point of a polygon, put on the ground: a polygon's own edges do not follow it.
Location grounded(Mesh mesh, PolygonRef polygon, Vec3 point);

/// The mean of a polygon's corners, on the ground.
Location centre_of(Mesh mesh, PolygonRef polygon);

/// In square metres, by island.
std::vector<float> island_sizes(Mesh mesh);

}  // namespace ovenbird::nav
