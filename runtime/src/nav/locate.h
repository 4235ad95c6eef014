// Finds points on the mesh.
#pragma once

#include <algorithm>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Rounds to the fraction of a unit that keeps differences exact.
inline Point on_lattice(Point point) {
    constexpr double kRounder = 0x1.8p52 / kLatticeSteps;  // A sum with it has no finer bits.
    return {point.x + kRounder - kRounder, point.z + kRounder - kRounder};
}

inline Point nearest_on_segment(Point a, Point b, Point point) {
    const double along = dot(point - a, b - a);
    const double whole = dot(b - a, b - a);
    if (along <= 0) return a;
    return along >= whole ? b : a + (b - a) * (along / whole);
}

/// The point itself when it is in the polygon.
Point nearest_in(const Face& face, Point point);

/// The nearest lattice point that is on none of the polygon's edges, give or take a few steps.
Point strictly_inside(const Face& face, Point point);

float height_in(const Face& part, Point point);

/// A lattice point well inside.
Point middle_of(const Face& face);

/// In square units.
double size_of(const Face& face);

inline Location location_in(const MeshData& mesh, const Face& face, Point point) {
    return {mesh.to_world(point, height_in(face, point)), mesh.ref(face)};
}

/// Which ground a lookup may give.
struct Filter {
    const OverlayData* rules = nullptr;           ///< If set, nothing that it closes or forbids.
    const std::uint32_t* region_marks = nullptr;  ///< If set, only the regions that bear `mark`.
    std::uint32_t mark = 0;
    const Face* beside = nullptr;  ///< If set, only what is left of this baked polygon and its neighbours.
};

Location find_nearest(const MeshData& mesh, Vec3 point, Snap snap, const Filter& filter = {});

/// The tile that a point is over, or null.
const TileView* tile_under(const MeshData& mesh, Vec3 point);

/// Mesh::relocate.
Location find_again(const MeshData& mesh, const Location& location, Snap snap = {});

/// Lets a caller hold a location while a live mesh changes.
inline Location up_to_date(const MeshData& mesh, const Location& location) {
    return mesh.baked == nullptr ? location : find_again(mesh, location);
}

inline bool is_on(const MeshData& mesh, const Location& location) {
    return mesh.has(location.polygon) && is_finite(location.position);
}

}  // namespace ovenbird::nav
