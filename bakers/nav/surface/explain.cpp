// Says why a spot has no surface, by running the baker's own stages on a few cells around it.
#include <numbers>

#include "bakers/nav/surface/obstacles.h"
#include "bakers/nav/surface/tiling.h"

namespace ovenbird::nav {

using namespace surface;

namespace {

/// A patch whose only node is at the point.
Patch patch_around(const Geometry& geometry, const Rules& rules, Vec3 point) {
    Patch patch(rules, rules.snapped(point.x, point.z), 0);
    const auto reach = static_cast<float>((rules.halo + 2) * kCell * rules.grid.unit);
    const Scene& scene = geometry.scene();
    for (std::size_t triangle = 0; triangle < scene.triangles.size(); ++triangle) {
        const Vec3 a = scene.vertices[scene.triangles[triangle].corners[0]];
        const Vec3 b = scene.vertices[scene.triangles[triangle].corners[1]];
        const Vec3 c = scene.vertices[scene.triangles[triangle].corners[2]];
        if (std::min({a.x, b.x, c.x}) <= point.x + reach && std::max({a.x, b.x, c.x}) >= point.x - reach &&
            std::min({a.z, b.z, c.z}) <= point.z + reach && std::max({a.z, b.z, c.z}) >= point.z - reach) {
            patch.add_face(geometry, triangle,
                           {rules.snapped(a.x, a.z), rules.snapped(b.x, b.z), rules.snapped(c.x, c.z)});
        }
    }
    return patch;
}

Explanation explain_clearance(const Patch& patch, float y) {
    Ground ground;
    Clearance clearance;
    survey(patch, ground, clearance);
    const Id floor = ground.nearest_at({}, y);
    if (floor == kNone || !clearance.blocked(floor)) {
        return {};
    }
    const Id blocker = clearance.margins()[clearance.margin_of(floor)].blocker;
    if (blocker == kNone) {
        return {};
    }
    const Obstacle& obstacle = clearance.obstacle(blocker);
    const bool plain = obstacle.kind != Obstruction::too_low && obstacle.kind != Obstruction::too_steep;
    return {
        plain ? obstacle.kind : Obstruction::near_wall,
        static_cast<float>(std::sqrt(obstacle.segment.squared_distance_to(Vec2{})) * patch.rules.grid.unit)};
}

}  // namespace

Explanation explain_spot(const Geometry& geometry, const SurfaceSettings& settings,
                         std::span<const Volume> volumes, Vec3 point) {
    if (Diagnostics unreported; !check_margins(settings, unreported)) {
        return {Obstruction::no_ground};
    }
    geometry.find_shells();
    const Rules rules(settings);
    Patch patch = patch_around(geometry, rules, point);
    Probe probe(patch, {});
    std::optional<Layer> nearest;
    for (const Layer& layer : probe.layers_at({})) {
        if (std::abs(layer.y - point.y) <= (nearest ? std::abs(nearest->y - point.y) : settings.height)) {
            nearest = layer;
        }
    }
    if (!nearest) {
        return {Obstruction::no_ground};
    }
    if (settings.bounds && !make_prism(rules, *settings.bounds, patch.origin).holds({}, nearest->y)) {
        return {Obstruction::out_of_bounds};
    }
    if (nearest->obstruction == Obstruction::too_steep) {
        const double gradient = distance(patch.faces[nearest->face].slope, {}) / rules.grid.unit;
        return {Obstruction::too_steep, static_cast<float>(std::atan(gradient) * 180 / std::numbers::pi)};
    }
    if (nearest->obstruction != Obstruction::none) {
        return {nearest->obstruction, nearest->obstruction == Obstruction::too_low ? nearest->headroom : 0};
    }
    for (const Volume& volume : volumes) {
        if (volume.effect == Volume::Effect::blocked &&
            patch.volumes.emplace_back(make_prism(rules, volume, patch.origin)).holds({}, nearest->y)) {
            return {Obstruction::blocked_volume};
        }
    }
    return explain_clearance(patch, nearest->y);
}

}  // namespace ovenbird::nav
