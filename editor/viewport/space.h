// Rays and boxes, for picking and framing.
#pragma once

#include <ovenbird/vec.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>

namespace ovenbird::editor {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;
inline constexpr std::array<Vec3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
inline constexpr std::array kCoordinates{&Vec3::x, &Vec3::y, &Vec3::z};
/// Holds nothing, until something is added.
inline constexpr Box kNoBox{{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};

struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< Of length 1.

    Vec3 at(float distance) const { return origin + direction * distance; }
};

inline Vec3 normalised(Vec3 vector) {
    const float size = length(vector);
    return size > 0 ? vector * (1 / size) : vector;
}

inline bool is_empty(const Box& box) {
    return box.min.x > box.max.x;
}

inline Vec3 centre(const Box& box) {
    return (box.min + box.max) * 0.5F;
}

inline void grow(Box& box, const Box& other) {
    box.min = {std::min(box.min.x, other.min.x), std::min(box.min.y, other.min.y),
               std::min(box.min.z, other.min.z)};
    box.max = {std::max(box.max.x, other.max.x), std::max(box.max.y, other.max.y),
               std::max(box.max.z, other.max.z)};
}

inline void grow(Box& box, Vec3 point) {
    grow(box, {point, point});
}

/// Bits 0, 1 and 2 of the index choose the high x, y and z.
inline std::array<Vec3, 8> corners_of(const Box& box) {
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < 8; ++i)
        corners[i] = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                      i & 4 ? box.max.z : box.min.z};
    return corners;
}

inline float Vec3::* longest_axis(const Box& box) {
    const Vec3 size = box.max - box.min;
    return size.x >= size.y && size.x >= size.z ? &Vec3::x : size.y >= size.z ? &Vec3::y : &Vec3::z;
}

/// Where the ray meets a level plane, unless that is behind it or near the horizon.
inline std::optional<Vec3> at_height(const Ray& ray, float height) {
    const float distance = (height - ray.origin.y) / ray.direction.y;
    if (std::abs(ray.direction.y) < 0.01F || distance <= 0) return std::nullopt;
    return Vec3{ray.at(distance).x, height, ray.at(distance).z};
}

/// Anticlockwise from above: 0° is -Z, and 90° is -X.
inline Vec3 direction_of(float degrees) {
    return {-std::sin(degrees * kRadiansPerDegree), 0, -std::cos(degrees * kRadiansPerDegree)};
}

inline float heading_of(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z) / kRadiansPerDegree;
}

/// About +Y.
inline Vec3 turned(Vec3 vector, float degrees) {
    if (degrees == 0) return vector;
    return direction_of(degrees - 90) * vector.x + Vec3{0, vector.y, 0} - direction_of(degrees) * vector.z;
}

}  // namespace ovenbird::editor
