// Vectors seen from above.
#pragma once

#include <ovenbird/vec.h>

namespace ovenbird::crowd {

struct Flat {
    float x = 0;
    float z = 0;

    friend constexpr bool operator==(Flat, Flat) = default;
    friend constexpr Flat operator+(Flat a, Flat b) { return {a.x + b.x, a.z + b.z}; }
    friend constexpr Flat operator-(Flat a, Flat b) { return {a.x - b.x, a.z - b.z}; }
    friend constexpr Flat operator*(Flat a, float factor) { return {a.x * factor, a.z * factor}; }
    constexpr Flat& operator+=(Flat other) { return *this = *this + other; }
    constexpr Flat& operator-=(Flat other) { return *this = *this - other; }

    friend constexpr float dot(Flat a, Flat b) { return a.x * b.x + a.z * b.z; }
    /// Positive when `b` points to the right of `a`.
    friend constexpr float cross(Flat a, Flat b) { return a.x * b.z - a.z * b.x; }
    friend constexpr Flat right_of(Flat a) { return {-a.z, a.x}; }
    friend float length(Flat a) { return std::sqrt(dot(a, a)); }
    /// Zero stays zero.
    friend Flat unit(Flat a) {
        const float size = length(a);
        return size > 1e-6F ? a * (1 / size) : Flat();
    }
    friend Flat capped(Flat a, float most) {
        const float square = dot(a, a);
        return square > most * most ? a * (most / std::sqrt(square)) : a;
    }
};

/// Turns a direction part of the way toward another, as a character does in that time.
inline Flat turned_toward(Flat from, Flat to, float seconds) {
    constexpr float kRate = 8;
    if (dot(from, to) < 0) to = right_of(from) * (cross(from, to) < 0 ? -1 : 1);
    return unit(from + to * (kRate * seconds));
}

constexpr Flat flat(Vec3 a) {
    return {a.x, a.z};
}

constexpr Vec3 raised(Flat a, float y = 0) {
    return {a.x, y, a.z};
}

}  // namespace ovenbird::crowd
