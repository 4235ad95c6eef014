// A bounding volume hierarchy over triangles, for picking by a ray.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "editor/viewport/space.h"

namespace ovenbird::editor {

class Bvh {
public:
    struct Triangle {
        std::array<Vec3, 3> corners;
        std::uint32_t owner = 0;  ///< The caller's own, such as the index of an object.
    };
    struct Hit {
        float distance = 0;
        Vec3 point;
        Vec3 normal;  ///< Of the front, whichever side was hit.
        std::uint32_t owner = 0;
    };
    using Filter = std::function<bool(const Hit&)>;

    explicit Bvh(std::vector<Triangle> triangles);

    /// The nearest hit that the filter accepts.
    std::optional<Hit> cast(const Ray& ray, const Filter& accept = {}) const;

private:
    struct Node {
        Box bounds = kNoBox;
        std::uint32_t first = 0;  ///< A leaf's first triangle, or else the first of two adjacent children.
        std::uint32_t count = 0;  ///< 0 unless it is a leaf.
    };

    void build(std::size_t node, std::uint32_t first, std::uint32_t count);

    std::vector<Triangle> triangles_;
    std::vector<Node> nodes_;
};

/// From either side.
std::optional<Bvh::Hit> intersect(const Ray& ray, const Bvh::Triangle& triangle);

}  // namespace ovenbird::editor
