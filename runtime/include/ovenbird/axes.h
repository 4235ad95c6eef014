// Converts between Ovenbird's coordinates and an engine's.
#pragma once

#include <ovenbird/vec.h>

namespace ovenbird {

/// Where Ovenbird's right (+X), up (+Y) and forward (-Z) point in the engine: unit vectors at right angles.
struct Axes {
    Vec3 right{1, 0, 0};
    Vec3 up{0, 1, 0};
    Vec3 forward{0, 0, -1};
    float units_per_metre = 1;

    /// For positions, offsets and velocities.
    constexpr Vec3 to_engine(Vec3 a) const { return direction_to_engine(a) * units_per_metre; }
    constexpr Vec3 from_engine(Vec3 a) const {
        const Vec3 turned = direction_from_engine(a);
        return {turned.x / units_per_metre, turned.y / units_per_metre, turned.z / units_per_metre};
    }

    /// For directions and normals, which keep their length.
    constexpr Vec3 direction_to_engine(Vec3 a) const { return right * a.x + up * a.y - forward * a.z; }
    constexpr Vec3 direction_from_engine(Vec3 a) const {
        return {dot(a, right), dot(a, up), -dot(a, forward)};
    }

    /// Whether the engine is left-handed, so that spins and the order of a triangle's corners are mirrored.
    constexpr bool left_handed() const { return dot(cross(right, up), forward) > 0; }
};

inline constexpr Axes kGodotAxes{};
inline constexpr Axes kUnityAxes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1};
inline constexpr Axes kUnrealAxes{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, 100};

/// These engines turn a glTF file as they import or export it. Use these to line up with such a level.
inline constexpr Axes kUnityGltfAxes{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 1};
inline constexpr Axes kUnrealGltfAxes{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, 100};

}  // namespace ovenbird
