// Finds a level's triangles near a place: a bounding volume hierarchy, split at medians.
#pragma once

#include <functional>

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {

class TriangleIndex {
public:
    using Triangle = std::array<Vec3, 3>;

    /// Leaves out ignored parts.
    explicit TriangleIndex(std::span<const PlacedMesh> meshes);

    /// Visits each triangle whose own box touches this one.
    void visit(const Box& box, const std::function<void(const Triangle&)>& visitor) const;

    /// The first point of a short segment that is on a triangle, whichever way that faces.
    std::optional<Vec3> hit(Vec3 from, Vec3 to) const;

    /// Whether a segment of any length meets no triangle.
    bool is_clear(Vec3 from, Vec3 to) const;

    /// Whether anything, be it a thin rail, is in the upright rectangle between a low and a high corner.
    bool is_barred(Vec3 low, Vec3 high) const;

private:
    /// `node` covers the triangles from `begin` to `end`. Its children are 2 * node and 2 * node + 1.
    void build(std::size_t node, std::size_t begin, std::size_t end);
    void visit(std::size_t node, std::size_t begin, std::size_t end, const Box& box,
               const std::function<void(const Triangle&)>& visitor) const;
    bool is_hit(std::size_t node, std::size_t begin, std::size_t end, Vec3 from, Vec3 along) const;

    std::vector<Triangle> triangles_;
    std::vector<Box> boxes_;
};

using LineSegment = std::array<Vec3, 2>;

/// Where a triangle crosses a plane.
std::optional<LineSegment> slice(const TriangleIndex::Triangle& triangle, Vec3 origin, Vec3 normal);

}  // namespace ovenbird::nav
