#include "editor/viewport/bvh.h"

namespace ovenbird::editor {
namespace {

Vec3 corner_sum(const Bvh::Triangle& triangle) {
    return triangle.corners[0] + triangle.corners[1] + triangle.corners[2];
}

/// Infinite when the ray misses the box.
float entry_distance(const Ray& ray, const Box& box) {
    constexpr float kSlack = 1e-3F;
    float enter = 0;
    float leave = kInfinity;
    for (const auto axis : kCoordinates) {
        const float low = box.min.*axis - ray.origin.*axis - kSlack;
        const float high = box.max.*axis - ray.origin.*axis + kSlack;
        const float speed = ray.direction.*axis;
        if (speed == 0 && (low > 0 || high < 0)) return kInfinity;
        if (speed == 0) continue;
        enter = std::max(enter, (speed > 0 ? low : high) / speed);
        leave = std::min(leave, (speed > 0 ? high : low) / speed);
    }
    return enter <= leave ? enter : kInfinity;
}

}  // namespace

// Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997.
std::optional<Bvh::Hit> intersect(const Ray& ray, const Bvh::Triangle& triangle) {
    constexpr float kSlack = 1e-4F;  // So that no ray slips between neighbours.
    const Vec3 first = triangle.corners[1] - triangle.corners[0];
    const Vec3 second = triangle.corners[2] - triangle.corners[0];
    const Vec3 across = cross(ray.direction, second);
    const float determinant = dot(first, across);
    if (determinant == 0) return std::nullopt;
    const Vec3 offset = ray.origin - triangle.corners[0];
    const Vec3 along = cross(offset, first);
    const float u = dot(offset, across) / determinant;
    const float v = dot(ray.direction, along) / determinant;
    const float distance = dot(second, along) / determinant;
    if (!(u >= -kSlack && v >= -kSlack && u + v <= 1 + kSlack && distance >= 0)) return std::nullopt;
    // From the corners, since a point far along a ray has lost its last digits.
    return Bvh::Hit{distance, triangle.corners[0] + first * u + second * v, normalised(cross(first, second)),
                    triangle.owner};
}

Bvh::Bvh(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
    if (triangles_.empty()) return;
    nodes_.emplace_back();
    build(0, 0, static_cast<std::uint32_t>(triangles_.size()));
}

void Bvh::build(std::size_t node, std::uint32_t first, std::uint32_t count) {
    constexpr std::uint32_t kLeafSize = 8;
    const auto begin = triangles_.begin() + first;
    Box bounds = kNoBox;
    if (count <= kLeafSize) {
        for (auto triangle = begin; triangle != begin + count; ++triangle) {
            for (const Vec3 corner : triangle->corners) grow(bounds, corner);
        }
        nodes_[node] = {bounds, first, count};
        return;
    }
    for (auto triangle = begin; triangle != begin + count; ++triangle) grow(bounds, corner_sum(*triangle));
    std::nth_element(begin, begin + count / 2, begin + count,
                     [axis = longest_axis(bounds)](const Triangle& a, const Triangle& b) {
                         return corner_sum(a).*axis < corner_sum(b).*axis;
                     });
    const auto child = static_cast<std::uint32_t>(nodes_.size());
    nodes_.resize(child + 2);
    build(child, first, count / 2);
    build(child + 1, first + count / 2, count - count / 2);
    nodes_[node] = {nodes_[child].bounds, child, 0};
    grow(nodes_[node].bounds, nodes_[child + 1].bounds);
}

std::optional<Bvh::Hit> Bvh::cast(const Ray& ray, const Filter& accept) const {
    std::optional<Hit> nearest;
    std::vector<std::pair<float, std::uint32_t>> waiting;
    if (!nodes_.empty()) waiting.emplace_back(entry_distance(ray, nodes_[0].bounds), 0);
    while (!waiting.empty()) {
        const auto [entry, index] = waiting.back();
        waiting.pop_back();
        if (entry >= (nearest ? nearest->distance : kInfinity)) continue;
        const Node& node = nodes_[index];
        for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
            const std::optional<Hit> hit = intersect(ray, triangles_[i]);
            if (hit && (!nearest || hit->distance < nearest->distance) && (!accept || accept(*hit)))
                nearest = hit;
        }
        if (node.count > 0) continue;
        const std::pair left(entry_distance(ray, nodes_[node.first].bounds), node.first);
        const std::pair right(entry_distance(ray, nodes_[node.first + 1].bounds), node.first + 1);
        waiting.push_back(std::max(left, right));
        waiting.push_back(std::min(left, right));
    }
    return nearest;
}

}  // namespace ovenbird::editor
