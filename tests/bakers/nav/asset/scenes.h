// Small scenes, put through the real surface baker.
#pragma once

#include "bakers/nav/surface/surface_baker.h"
#include "tests/runtime/nav/plans.h"

namespace ovenbird::test {

inline void add_quad(nav::Scene& scene, const std::array<Vec3, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(scene.vertices.size());
    scene.vertices.insert(scene.vertices.end(), corners.begin(), corners.end());
    scene.triangles.push_back({{first, first + 1, first + 2}});
    scene.triangles.push_back({{first, first + 2, first + 3}});
}

inline void add_box(nav::Scene& scene, Vec3 low, Vec3 high) {
    scene.object_starts.push_back(static_cast<std::uint32_t>(scene.triangles.size()));
    const std::array<Vec3, 4> foot{
        {low, {low.x, low.y, high.z}, {high.x, low.y, high.z}, {high.x, low.y, low.z}}};
    const Vec3 up{0, high.y - low.y, 0};
    add_quad(scene, {foot[0] + up, foot[1] + up, foot[2] + up, foot[3] + up});
    add_quad(scene, {foot[3], foot[2], foot[1], foot[0]});
    for (std::size_t wall = 0; wall < 4; ++wall) {
        add_quad(scene, {foot[wall], foot[(wall + 1) % 4], foot[(wall + 1) % 4] + up, foot[wall] + up});
    }
}

inline nav::AssemblyInput bake_surface(nav::Scene scene, const nav::SurfaceSettings& settings = {}) {
    Progress progress;
    Diagnostics diagnostics;
    const auto geometry = nav::prepare_geometry(std::move(scene));
    return {.profiles = {{"default", settings,
                          nav::SurfaceBaker().bake(geometry, settings, {}, progress, diagnostics).value()}}};
}

}  // namespace ovenbird::test
