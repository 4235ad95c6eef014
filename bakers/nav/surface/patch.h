// All that decides one square of the surface, in that square's own integer coordinates.
#pragma once

#include "bakers/nav/surface/geometry.h"
#include "bakers/nav/surface/plan.h"

namespace ovenbird::nav::surface {

/// Surfaces this close in height, in metres, are one.
inline constexpr float kSameHeight = 0.005F;
/// The farthest that a vertex may lie from the origin, in units, so that turns fit 64 bits.
inline constexpr std::int32_t kMaxCoordinate = 1 << 29;

/// The settings as the stages need them: lengths in plan in units, heights in metres.
struct Rules {
    explicit Rules(const SurfaceSettings& settings);

    /// Clamped to kMaxCoordinate.
    Point snapped(float x, float z) const;

    TileGrid grid;
    /// The finest detail that counts: the cell size that the designer set. Narrower cracks are bridged.
    std::int32_t detail;
    double radius;
    double drop_margin;
    float height;
    float climb;
    /// The most that walkable ground rises from one node to the next.
    float most_slope_rise;
    /// The most that a flight of stairs rises from one node to the next.
    float stride;
    float height_tolerance;
    double least_normal_y;
    /// Cells around a square from which an obstacle can reach into it, and enough more to tell a crack from a
    /// ledge.
    std::int32_t halo;
};

struct Face {
    double height_at(Vec2 point) const {
        return y[0] + slope.x * (point.x - at[0].x) + slope.z * (point.z - at[0].z);
    }
    bool shares_corner(const Face& other) const {
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j) {
                if (at[i] == other.at[j] && y[i] == other.y[j]) {
                    return true;
                }
            }
        }
        return false;
    }
    /// For a point that the face holds.
    float hit_height(Point point) const {
        return std::clamp(static_cast<float>(height_at(point)), low, high);
    }

    std::array<Point, 3> at;  ///< Anticlockwise, whichever way it faces.
    std::array<float, 3> y;
    float low;
    float high;
    float shell_volume;
    Vec2 slope;  ///< Metres per unit.
    std::uint8_t area;
    bool edge_on;  ///< It covers nothing in plan.
    bool up;
    bool walkable;
    bool obstacle;
    /// Grid nodes may miss it, so it is measured as a segment.
    bool wall;
};

struct Prism {
    bool spans(float y) const { return y >= bottom && y <= top; }
    bool holds(Point point, float y) const {
        return spans(y) && box.contains(point) && encloses(outline, point);
    }

    std::vector<Point> outline;
    Range box;
    float bottom;
    float top;
    Volume::Effect effect;
    std::uint16_t index;
};

/// In the coordinates of a patch whose corner is at `origin`.
Prism make_prism(const Rules& rules, const Volume& volume, Point origin);
Prism make_prism(const Rules& rules, const Box& bounds, Point origin);

struct Patch {
    Patch(const Rules& patch_rules, Point corner, std::int32_t cells);

    /// The corners are those of the triangle, snapped, in the whole level's coordinates.
    void add_face(const Geometry& geometry, std::size_t triangle, std::array<Point, 3> corners);
    /// The nodes that need samples: the square with its halo, less what no face or bound comes near.
    Range nodes() const;

    const Rules& rules;
    Point origin;
    Range reach;  ///< The nodes of the square and its halo.
    std::vector<Face> faces;
    std::vector<Prism> volumes;
    std::optional<Prism> bounds;
};

}  // namespace ovenbird::nav::surface
