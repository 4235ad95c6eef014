#include "tests/bench/nav/levels.h"

#include <ovenbird/random.h>

#include <algorithm>
#include <stdexcept>

#include "bakers/nav/import/model.h"
#include "bakers/nav/surface/surface_baker.h"

namespace ovenbird::bench {
namespace {

struct Source {
    const char* name;
    const char* file;
    float units = 1;
    float crop = 0;  ///< Half the side of the square that is baked. 0 for all.
};

constexpr std::array<Source, 7> kSources{{{"nav_test", "nav_test.obj"},
                                          {"dungeon", "dungeon.obj"},
                                          {"undulating", "undulating.obj"},
                                          {"pandora", "pandora.obj", 0.125F},
                                          {"zdm2", "zdm2.glb"},
                                          {"town", "town_model.gltf", 1, 128},
                                          {"garage", "parking_garage.dae"}}};

template <class T>
T or_throw(std::optional<T> value, const Diagnostics& diagnostics) {
    if (!value) throw std::runtime_error(to_string(diagnostics.all().at(0)));
    return *std::move(value);
}

void add_quad(nav::Scene& scene, std::array<Vec3, 4> corners) {
    const auto first = static_cast<std::uint32_t>(scene.vertices.size());
    scene.vertices.insert(scene.vertices.end(), corners.begin(), corners.end());
    scene.triangles.push_back({{first, first + 1, first + 2}});
    scene.triangles.push_back({{first, first + 2, first + 3}});
}

}  // namespace

std::vector<std::string> level_names() {
    std::vector<std::string> names;
    for (const Source& source : kSources) names.emplace_back(source.name);
    return names;
}

Level load_level(const std::filesystem::path& corpus, const std::string& name) {
    const Source& source = *std::ranges::find(kSources, name, &Source::name);
    Diagnostics diagnostics;
    Level level{name, or_throw(nav::import_scene(corpus / "levels" / source.file, diagnostics, source.units),
                               diagnostics)};
    if (source.crop > 0) {
        const auto [lowest, highest] = std::ranges::minmax(level.scene.vertices, {}, &Vec3::y);
        level.settings.bounds = {{-source.crop, lowest.y, -source.crop},
                                 {source.crop, highest.y, source.crop}};
    }
    return level;
}

Level box_field(float side) {
    constexpr float kSquareMetresEach = 150;
    Level level{.name = "box field"};
    add_quad(level.scene, {{{0, 0, 0}, {0, 0, side}, {side, 0, side}, {side, 0, 0}}});
    level.scene.object_starts = {0};
    Random random(1);
    for (int count = static_cast<int>(side * side / kSquareMetresEach); count > 0; --count) {
        level.scene.object_starts.push_back(static_cast<std::uint32_t>(level.scene.triangles.size()));
        const Vec3 middle{random.uniform(5, side - 5), 0, random.uniform(5, side - 5)};
        const Vec3 u{random.uniform(0.5F, 2.5F), 0, random.uniform(-2, 2)};
        const Vec3 v = Vec3{-u.z, 0, u.x} * random.uniform(0.3F, 1);
        const Vec3 up{0, 3, 0};
        const std::array foot{middle - u - v, middle - u + v, middle + u + v, middle + u - v};
        add_quad(level.scene, {foot[0] + up, foot[1] + up, foot[2] + up, foot[3] + up});
        add_quad(level.scene, {foot[3], foot[2], foot[1], foot[0]});
        for (std::size_t wall = 0; wall < 4; ++wall) {
            add_quad(level.scene,
                     {foot[wall], foot[(wall + 1) % 4], foot[(wall + 1) % 4] + up, foot[wall] + up});
        }
    }
    return level;
}

Bake bake(nav::Scene scene, const nav::SurfaceSettings& settings) {
    Progress progress;
    Diagnostics diagnostics;
    const nav::AssemblyInput input{
        .profiles = {{"default", settings,
                      or_throw(nav::SurfaceBaker().bake(nav::prepare_geometry(std::move(scene)), settings, {},
                                                        progress, diagnostics),
                               diagnostics)}}};
    const double start = thread_seconds();
    Bytes bytes = or_throw(nav::Assembler().assemble(input, nav::AssemblyMode::full, progress, diagnostics),
                           diagnostics)
                      .bytes;
    return {std::move(bytes), thread_seconds() - start};
}

}  // namespace ovenbird::bench
