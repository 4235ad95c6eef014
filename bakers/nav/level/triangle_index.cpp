#include "bakers/nav/level/triangle_index.h"

#include <algorithm>
#include <bit>

#include "bakers/nav/import/affine.h"
#include "bakers/nav/level/plan_view.h"

namespace ovenbird::nav {
namespace {

constexpr std::size_t kLeafTriangles = 8;

Box box_of(const TriangleIndex::Triangle& t) {
    return merged(merged({t[0], t[0]}, {t[1], t[1]}), {t[2], t[2]});
}

/// Möller and Trumbore's test, a little generous so that no ray slips between two triangles.
std::optional<float> crossing(const TriangleIndex::Triangle& triangle, Vec3 from, Vec3 along) {
    constexpr float kSlack = 1e-5F;
    const Vec3 first = triangle[1] - triangle[0];
    const Vec3 second = triangle[2] - triangle[0];
    const Vec3 p = cross(along, second);
    const float determinant = dot(first, p);
    if (determinant == 0) return std::nullopt;
    const Vec3 offset = from - triangle[0];
    const Vec3 q = cross(offset, first);
    const float u = dot(offset, p) / determinant;
    const float v = dot(along, q) / determinant;
    const float share = dot(second, q) / determinant;
    if (u < -kSlack || v < -kSlack || u + v > 1 + kSlack || share < 0 || share > 1) return std::nullopt;
    return share;
}

bool passes_through(const Box& box, Vec3 from, Vec3 along) {
    constexpr float kSlack = 1e-3F;
    float first = 0;
    float last = 1;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const float low = box.min.*axis - from.*axis - kSlack;
        const float high = box.max.*axis - from.*axis + kSlack;
        const float step = along.*axis != 0 ? along.*axis : 1e-20F;
        first = std::max(first, std::min(low / step, high / step));
        last = std::min(last, std::max(low / step, high / step));
    }
    return first <= last;
}

}  // namespace

TriangleIndex::TriangleIndex(std::span<const PlacedMesh> meshes) {
    for (const PlacedMesh& mesh : meshes) {
        for (std::size_t index = 0; index < mesh.markings.size(); ++index) {
            if (mesh.markings[index].use == source::Marking::Use::ignored) continue;
            const Model::Part& part = mesh.model->parts[index];
            for (const auto& [a, b, c] : part.triangles)
                triangles_.push_back({part.vertices[a], part.vertices[b], part.vertices[c]});
        }
    }
    boxes_.resize(2 * std::bit_ceil(triangles_.size() / kLeafTriangles + 1));
    if (!triangles_.empty()) build(1, 0, triangles_.size());
}

void TriangleIndex::build(std::size_t node, std::size_t begin, std::size_t end) {
    const std::span own = std::span(triangles_).subspan(begin, end - begin);
    if (own.size() <= kLeafTriangles) {
        boxes_[node] = box_of(own.front());
        for (const Triangle& triangle : own) boxes_[node] = merged(boxes_[node], box_of(triangle));
        return;
    }
    const auto middle_of = [](const Triangle& t) { return t[0] + t[1] + t[2]; };
    Box spread{middle_of(own.front()), middle_of(own.front())};
    for (const Triangle& triangle : own) spread = merged(spread, {middle_of(triangle), middle_of(triangle)});
    const Vec3 size = spread.max - spread.min;
    const auto axis = size.x >= std::max(size.y, size.z) ? &Vec3::x : size.y >= size.z ? &Vec3::y : &Vec3::z;
    std::ranges::nth_element(own, own.begin() + std::ssize(own) / 2, {},
                             [&](const Triangle& t) { return t[0].*axis + t[1].*axis + t[2].*axis; });
    const std::size_t middle = begin + own.size() / 2;
    build(2 * node, begin, middle);
    build(2 * node + 1, middle, end);
    boxes_[node] = merged(boxes_[2 * node], boxes_[2 * node + 1]);
}

void TriangleIndex::visit(const Box& box, const std::function<void(const Triangle&)>& visitor) const {
    if (!triangles_.empty()) visit(1, 0, triangles_.size(), box, visitor);
}

void TriangleIndex::visit(std::size_t node, std::size_t begin, std::size_t end, const Box& box,
                          const std::function<void(const Triangle&)>& visitor) const {
    if (!touch(boxes_[node], box)) return;
    if (end - begin > kLeafTriangles) {
        const std::size_t middle = begin + (end - begin) / 2;
        visit(2 * node, begin, middle, box, visitor);
        visit(2 * node + 1, middle, end, box, visitor);
        return;
    }
    for (std::size_t index = begin; index < end; ++index) {
        if (touch(box_of(triangles_[index]), box)) visitor(triangles_[index]);
    }
}

std::optional<Vec3> TriangleIndex::hit(Vec3 from, Vec3 to) const {
    std::optional<float> first;
    visit(merged({from, from}, {to, to}), [&](const Triangle& triangle) {
        const std::optional<float> share = crossing(triangle, from, to - from);
        if (share && (!first || *share < *first)) first = share;
    });
    if (!first) return std::nullopt;
    return from + (to - from) * *first;
}

bool TriangleIndex::is_clear(Vec3 from, Vec3 to) const {
    return triangles_.empty() || !is_hit(1, 0, triangles_.size(), from, to - from);
}

bool TriangleIndex::is_hit(std::size_t node, std::size_t begin, std::size_t end, Vec3 from,
                           Vec3 along) const {
    if (!passes_through(boxes_[node], from, along)) return false;
    if (end - begin <= kLeafTriangles) {
        return std::ranges::any_of(
            std::span(triangles_).subspan(begin, end - begin),
            [&](const Triangle& triangle) { return crossing(triangle, from, along).has_value(); });
    }
    const std::size_t middle = begin + (end - begin) / 2;
    return is_hit(2 * node, begin, middle, from, along) || is_hit(2 * node + 1, middle, end, from, along);
}

bool TriangleIndex::is_barred(Vec3 low, Vec3 high) const {
    const Vec3 along = flat(high - low);
    bool barred = false;
    visit(merged({low, low}, {high, high}), [&](const Triangle& triangle) {
        const std::optional<LineSegment> cut = slice(triangle, low, turned(along));
        if (!cut) return;
        const auto [a, b] = *cut;
        const float first = dot(a - low, along);
        const float last = dot(b - low, along);
        barred |= std::max(a.y, b.y) > low.y && std::min(a.y, b.y) < high.y && std::max(first, last) > 0 &&
                  std::min(first, last) < dot(along, along);
    });
    return barred;
}

std::optional<LineSegment> slice(const TriangleIndex::Triangle& triangle, Vec3 origin, Vec3 normal) {
    LineSegment ends;
    std::size_t count = 0;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 a = triangle[corner];
        const Vec3 b = triangle[(corner + 1) % 3];
        const float first = dot(a - origin, normal);
        const float last = dot(b - origin, normal);
        if ((first > 0) != (last > 0)) ends[count++] = a + (b - a) * (first / (first - last));
    }
    return count == 2 ? std::optional(ends) : std::nullopt;
}

}  // namespace ovenbird::nav
