// The input of the surface baker: triangles in world space, the agent, and the designer's volumes.
#pragma once

#include <ovenbird/vec.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace ovenbird::nav {

inline constexpr std::uint16_t kNoGate = 0xFFFF;

/// Ignored geometry is not in the scene at all.
struct Scene {
    struct Triangle {
        std::array<std::uint32_t, 3> corners;  ///< Anticlockwise, seen from the front.
        std::uint8_t area = 0;                 ///< 0 is plain ground.
        bool obstacle = false;                 ///< Never walked on or stepped over, however low.
    };

    std::vector<Vec3> vertices;  ///< Finite. They need not be welded.
    std::vector<Triangle> triangles;
    /// The first triangle of each object, rising. Solids are looked for within an object. Empty for one
    /// object.
    std::vector<std::uint32_t> object_starts;
};

/// Metres and degrees.
struct SurfaceSettings {
    float radius = 0.6F;  ///< Kept from walls. At least half a cell is always kept.
    float height = 2.0F;  ///< More than `climb`.
    float climb = 0.9F;
    float slope = 45.0F;       ///< From 0 to 85.
    float drop_margin = 0.6F;  ///< Kept from ledges.
    float cell_size = 0.3F;    ///< The finest detail that counts. Outlines stray inward by about half of it.
    float cell_height = 0.2F;  ///< How far the surface may stray from uneven ground.
    std::optional<Box> bounds;

    friend bool operator==(const SurfaceSettings&, const SurfaceSettings&) = default;
};

/// An upright prism that marks the ground within it. Where two of one effect overlap, the later wins.
struct Volume {
    enum class Effect : std::uint8_t {
        area,
        gate,
        blocked,  ///< Removes the ground, and is kept clear of like a wall.
    };

    std::vector<std::array<float, 2>> outline;  ///< x and z of three or more corners, wound either way.
    float bottom = 0;
    float top = 0;
    Effect effect = Effect::area;
    std::uint16_t index = 0;  ///< Of the area (below 256) or the gate.

    friend bool operator==(const Volume&, const Volume&) = default;
};

}  // namespace ovenbird::nav
