// Finds openings in walls that a person fits through and an agent does not.
#pragma once

#include "bakers/nav/level/triangle_index.h"

namespace ovenbird::nav {

/// Anything narrower is a crack, not a doorway. In metres.
inline constexpr float kLeastDoorway = 0.5F;

struct Doorway {
    Vec3 centre;  ///< On the floor.
    float width = 0;
    Vec3 before;  ///< On the surface.
    Vec3 beyond;  ///< Where the agent fits again.
};

/// Keeps its findings for each tile that is the same object as last time.
class DoorwayFinder {
public:
    /// In the tiles' order. One doorway is found from each side.
    std::vector<Doorway> find(const std::shared_ptr<const Geometry>& geometry, const TriangleIndex& triangles,
                              const BakedProfile& profile);

private:
    struct Known {
        std::shared_ptr<const TileMesh> tile;
        std::vector<Doorway> doorways;
        /// The walls that face no opening, sorted. Most outlive a change to their tile.
        std::vector<std::array<float, 6>> plain_walls;
    };

    std::weak_ptr<const Geometry> geometry_;
    SurfaceSettings settings_;
    std::vector<Known> known_;  ///< Sorted by the tiles' keys.
};

}  // namespace ovenbird::nav
