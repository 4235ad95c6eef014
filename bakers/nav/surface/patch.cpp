#include "bakers/nav/surface/patch.h"

#include <numbers>

namespace ovenbird::nav::surface {
namespace {

/// Levels are built on round numbers around the origin. This keeps nodes and seams off them.
constexpr double kGridOffset = -(20 * kCell + 95);
/// Units added to margins. It is not whole, so that no margin ends exactly on a grid line.
constexpr double kRoundingSlack = 1.3;
/// Rise over run.
constexpr double kSteepestStairs = 1.5;

/// Edges are measured on the triangles, so nodes only have to find the storeys. Every other one is enough
/// when the agent is too wide to stand on, or fall into, anything that lies between them.
double node_spacing(const SurfaceSettings& settings) {
    const float wide = 2 * settings.cell_size;
    return std::min(settings.radius, settings.drop_margin) >= 0.999F * wide ? wide : settings.cell_size;
}

/// The C library's cosine may differ between machines.
double cosine_of_degrees(double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    double sum = 1;
    for (int n = 20; n > 0; n -= 2) {
        sum = 1 - sum * angle * angle / (n * (n - 1));
    }
    return sum;
}

}  // namespace

Rules::Rules(const SurfaceSettings& settings)
    : grid{kGridOffset * node_spacing(settings) / kCell, node_spacing(settings) / kCell},
      detail(node_spacing(settings) > settings.cell_size ? kCell / 2 : kCell),
      // A wall narrower than a cell could hide between grid lines.
      radius(std::max(settings.radius / grid.unit + kRoundingSlack, 0.51 * kCell)),
      drop_margin(std::max(settings.drop_margin / grid.unit + kRoundingSlack, 4.3)),
      height(settings.height - 0.001F),
      climb(settings.climb + 0.001F),
      most_slope_rise(static_cast<float>(node_spacing(settings) * cosine_of_degrees(90 - settings.slope) /
                                         cosine_of_degrees(settings.slope))),
      stride(climb + std::max(static_cast<float>(node_spacing(settings) * kSteepestStairs), most_slope_rise)),
      height_tolerance(0.75F * settings.cell_height),
      least_normal_y(cosine_of_degrees(settings.slope) - 1e-5),
      halo(round_up((std::max(radius, drop_margin) + detail) / kCell)) {}

Point Rules::snapped(float x, float z) const {
    const double per_metre = 1 / grid.unit;
    const auto units = [&](float metres) {
        return std::clamp<double>((metres - grid.origin) * per_metre, -kMaxCoordinate, kMaxCoordinate);
    };
    return rounded({units(x), units(z)});
}

Prism make_prism(const Rules& rules, const Volume& volume, Point origin) {
    // A volume drawn on the ground must still hold that ground.
    Prism prism{.bottom = volume.bottom - rules.height_tolerance,
                .top = volume.top + kSameHeight,
                .effect = volume.effect,
                .index = volume.index};
    for (const auto& [x, z] : volume.outline) {
        const Point corner = rules.snapped(x, z);
        prism.outline.push_back({corner.x - origin.x, corner.z - origin.z});
    }
    prism.box = range_of(prism.outline);
    return prism;
}

Prism make_prism(const Rules& rules, const Box& bounds, Point origin) {
    const auto& [min, max] = bounds;
    return make_prism(rules,
                      Volume{{{min.x, min.z}, {max.x, min.z}, {max.x, max.z}, {min.x, max.z}}, min.y, max.y},
                      origin);
}

Patch::Patch(const Rules& patch_rules, Point corner, std::int32_t cells)
    : rules(patch_rules), origin(corner), reach(Range{{0, 0}, {cells, cells}}.grown(rules.halo)) {}

void Patch::add_face(const Geometry& geometry, std::size_t triangle, std::array<Point, 3> corners) {
    const Scene::Triangle& source = geometry.scene().triangles[triangle];
    const Vec3 a = geometry.scene().vertices[source.corners[0]];
    const Vec3 b = geometry.scene().vertices[source.corners[1]];
    const Vec3 c = geometry.scene().vertices[source.corners[2]];
    for (Point& corner : corners) {
        corner = {corner.x - origin.x, corner.z - origin.z};
    }
    const std::int64_t winding = turn(corners[0], corners[1], corners[2]);
    const Vec3 normal = cross(b - a, c - a);
    const double upright = double{normal.y} * normal.y;
    const double whole = upright + double{normal.x} * normal.x + double{normal.z} * normal.z;
    // Which way a face points cannot be predicted, so none of this branches.
    const bool up = winding < 0;
    const bool walkable = up & !source.obstacle & (normal.y > 0) &
                          (upright >= rules.least_normal_y * rules.least_normal_y * whole);
    const bool wall = !walkable & (whole > 0) & (source.obstacle | (upright < 0.51 * whole));
    if (!wall && winding == 0) {
        return;
    }
    const std::array heights{a.y, b.y, c.y};
    const std::size_t second = up ? 2 : 1;
    faces.push_back({.at = {corners[0], corners[second], corners[3 - second]},
                     .y = {a.y, heights[second], heights[3 - second]},
                     .low = std::min(a.y, std::min(b.y, c.y)),
                     .high = std::max(a.y, std::max(b.y, c.y)),
                     .shell_volume = geometry.shell_volume(triangle),
                     .area = source.area,
                     .edge_on = winding == 0,
                     .up = up,
                     .walkable = walkable,
                     .obstacle = source.obstacle,
                     .wall = wall});
    Face& face = faces.back();
    if (walkable) {
        // Snapping would tilt a small triangle.
        face.slope = Vec2{normal.x, normal.z} * (-rules.grid.unit / normal.y);
    } else if (winding != 0) {
        face.slope = gradient(face.at, face.y[1] - face.y[0], face.y[2] - face.y[0], 1);
    }
}

Range Patch::nodes() const {
    Range walkable{{kMaxCoordinate, kMaxCoordinate}, {-kMaxCoordinate, -kMaxCoordinate}};
    for (const Face& face : faces) {
        if (face.walkable) {
            for (const Point corner : face.at) {
                walkable.include(corner);
            }
        }
    }
    const Range wanted = walkable.coarse(kCellShift).grown(3).within(reach);
    return bounds ? wanted.within(bounds->box.coarse(kCellShift).grown(rules.halo + 1)) : wanted;
}

}  // namespace ovenbird::nav::surface
