#include "tests/runtime/crowd/stages.h"

#include <numbers>

#include "bakers/nav/surface/surface_baker.h"

namespace ovenbird::test {
namespace {

constexpr float kSpacing = 1.5F;

void add_quad(nav::Scene& scene, const std::array<Vec3, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(scene.vertices.size());
    scene.vertices.insert(scene.vertices.end(), corners.begin(), corners.end());
    scene.triangles.push_back({{first, first + 1, first + 2}});
    scene.triangles.push_back({{first, first + 2, first + 3}});
}

/// A place in a block that starts at x = `front` and is centred on z = 0.
Vec3 in_block(std::uint32_t index, std::uint32_t abreast, float front, Random* random) {
    const std::uint32_t row = index / abreast;
    const float across = static_cast<float>(index % abreast) - static_cast<float>(abreast - 1) / 2;
    const Vec3 shift =
        random != nullptr ? Vec3{random->uniform(-0.1F, 0.1F), 0, random->uniform(-0.1F, 0.1F)} : Vec3();
    return Vec3{front + kSpacing * static_cast<float>(row), 0, kSpacing * across} + shift;
}

Vec3 mirrored(Vec3 point) {
    return {-point.x, point.y, point.z};
}

}  // namespace

void add_floor(nav::Scene& scene, float x0, float z0, float x1, float z1) {
    scene.object_starts.push_back(static_cast<std::uint32_t>(scene.triangles.size()));
    add_quad(scene, {{{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}}});
}

void add_wall(nav::Scene& scene, float x0, float z0, float x1, float z1) {
    scene.object_starts.push_back(static_cast<std::uint32_t>(scene.triangles.size()));
    const std::array<Vec3, 4> foot{{{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}}};
    const Vec3 up{0, 3, 0};
    add_quad(scene, {foot[0] + up, foot[1] + up, foot[2] + up, foot[3] + up});
    add_quad(scene, {foot[3], foot[2], foot[1], foot[0]});
    for (std::size_t side = 0; side < 4; ++side) {
        add_quad(scene, {foot[side], foot[(side + 1) % 4], foot[(side + 1) % 4] + up, foot[side] + up});
    }
}

Stage corridor_stage(float width, std::uint32_t each, std::uint64_t seed) {
    constexpr float kFront = 10;
    const auto abreast = static_cast<std::uint32_t>(width / kSpacing);
    const float end = in_block(each, abreast, kFront, nullptr).x + 3;
    Stage stage;
    add_floor(stage.scene, -end, -width / 2 - 0.5F, end, width / 2 + 0.5F);
    add_wall(stage.scene, -end, -width / 2 - 0.5F, end, -width / 2);
    add_wall(stage.scene, -end, width / 2, end, width / 2 + 0.5F);
    Random random(seed);
    for (std::uint32_t index = 0; index < each; ++index) {
        const Vec3 start = in_block(index, abreast, kFront, seed != 0 ? &random : nullptr);
        stage.trips.push_back({start, mirrored(start)});
        stage.trips.push_back({mirrored(start), start});
    }
    return stage;
}

Stage door_stage(float width, std::uint32_t count, DoorGoals goals, std::uint64_t seed) {
    Stage stage;
    add_floor(stage.scene, -26, -12, 26, 12);
    add_wall(stage.scene, -0.2F, -12, 0.2F, -width / 2);
    add_wall(stage.scene, -0.2F, width / 2, 0.2F, 12);
    Random random(seed);
    for (std::uint32_t index = 0; index < count; ++index) {
        const bool both = goals == DoorGoals::both_ways;
        const Vec3 place = in_block(both ? index / 2 : index, 10, 8, seed != 0 ? &random : nullptr);
        const Vec3 start = both && index % 2 == 1 ? place : mirrored(place);
        stage.trips.push_back({start, goals == DoorGoals::one_point ? Vec3{15, 0, 0} : mirrored(start)});
    }
    return stage;
}

Stage ring_stage(std::uint32_t count) {
    const float radius = std::max(8.0F, static_cast<float>(count) * 0.3F);
    Stage stage;
    add_floor(stage.scene, -radius - 4, -radius - 4, radius + 4, radius + 4);
    for (std::uint32_t index = 0; index < count; ++index) {
        const float angle =
            2 * std::numbers::pi_v<float> * static_cast<float>(index) / static_cast<float>(count);
        const Vec3 start = Vec3{std::cos(angle), 0, std::sin(angle)} * radius;
        stage.trips.push_back({start, start * -1});
    }
    return stage;
}

nav::AssemblyInput bake_stage(const nav::Scene& scene, const std::vector<nav::Volume>& volumes) {
    Progress progress;
    Diagnostics diagnostics;
    return {.profiles = {{"default",
                          {},
                          nav::SurfaceBaker()
                              .bake(nav::prepare_geometry(scene), {}, volumes, progress, diagnostics)
                              .value()}}};
}

}  // namespace ovenbird::test
