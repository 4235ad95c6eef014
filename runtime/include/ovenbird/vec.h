// Vectors. Metres; right-handed, with +Y up and -Z forward.
#pragma once

#include <cmath>

namespace ovenbird {

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend constexpr bool operator==(Vec3, Vec3) = default;
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 a, float factor) {
        return {a.x * factor, a.y * factor, a.z * factor};
    }
};

constexpr float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline float length(Vec3 a) {
    return std::sqrt(dot(a, a));
}

/// The length seen from above.
inline float plan_length(Vec3 a) {
    return std::sqrt(a.x * a.x + a.z * a.z);
}

/// An axis-aligned box, both ends included.
struct Box {
    Vec3 min;
    Vec3 max;

    friend constexpr bool operator==(const Box&, const Box&) = default;
};

}  // namespace ovenbird
