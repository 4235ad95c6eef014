// Transforms in double precision, so that a chain of them rounds once.
#pragma once

#include <algorithm>

#include "bakers/nav/import/model.h"

namespace ovenbird::nav {

struct Affine {
    std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    static Affine scaling(double x, double y, double z);
    /// Anticlockwise about axis 0, 1 or 2. Exact at right angles, and the same on every CPU.
    static Affine rotation(std::size_t axis, double degrees);

    /// Applies `inner` first.
    Affine operator*(const Affine& inner) const;
    Vec3 point(Vec3 at) const;
    Vec3 direction(Vec3 along) const;
    bool mirrors() const;
};

/// Keeps the faces' fronts outward under a mirror, and updates the bounds. False if a vertex is then not
/// finite.
bool transform_part(Model::Part& part, const Affine& transform);
void transform_empty(Model::Empty& empty, const Affine& transform);

/// The least box that holds both.
inline Box merged(const Box& a, const Box& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

inline bool touch(const Box& a, const Box& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

bool is_finite(Vec3 point);

}  // namespace ovenbird::nav
