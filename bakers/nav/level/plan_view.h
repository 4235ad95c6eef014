// Geometry seen from above, shared by the checks and the first guess.
#pragma once

#include <span>

#include "bakers/nav/import/model.h"

namespace ovenbird::nav {

inline constexpr Vec3 kUp{0, 1, 0};

/// Of a point or a direction, at height 0.
inline Vec3 flat(Vec3 a) {
    return {a.x, 0, a.z};
}

/// Turned a right angle. For a wall of the navmesh, that is outward.
inline Vec3 turned(Vec3 along) {
    return {along.z, 0, -along.x};
}

/// The facing that looks along a direction, to a tenth of a degree.
float facing_of(Vec3 direction);

Box bounds_of(const source::Prism& prism);
bool contains(const source::Prism& prism, Vec3 point);

inline Vec3 centre_of(const Box& box) {
    return (box.min + box.max) * 0.5F;
}

/// A point on a wall of the navmesh.
struct WallSample {
    Vec3 position;
    Vec3 outward;  ///< Level, and of length 1.
    float to_end;  ///< The distance to the wall's nearer end.
};

/// Evenly along a wall that has the mesh on its usual side, at most `step` apart, and at least one.
std::vector<WallSample> sample_wall(Vec3 from, Vec3 to, float step);

}  // namespace ovenbird::nav
