#include "bakers/nav/level/level_baker.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "bakers/nav/level/likely_cause.h"
#include "bakers/nav/level/mesh_library.h"
#include "bakers/nav/level/reach.h"
#include "bakers/nav/level/shared_profiles.h"
#include "bakers/nav/level/validation.h"
#include "bakers/nav/level/visibility.h"
#include "formats/common/asset_error.h"

namespace ovenbird::nav {
namespace {

/// All that a mesh gives to the scene.
struct Contribution {
    std::shared_ptr<const Model> model;
    std::vector<source::Marking::Use> uses;
    std::vector<std::uint8_t> areas;

    bool operator==(const Contribution&) const = default;
};

struct ProfileCache {
    SurfaceBaker baker;
    DoorwayFinder doorways;
};

bool check_level(const source::Level& level, const Reporter& reporter) {
    if (level.meshes.empty()) {
        reporter.error("level.no-meshes", "", "the level has no meshes; add one");
        return false;
    }
    const auto& box = level.bounds;
    if (!box || (box->min.x < box->max.x && box->min.y <= box->max.y && box->min.z < box->max.z)) return true;
    reporter.error("level.empty-bounds", "",
                   "the bounds are empty: give the least x, y and z, and then the greatest");
    return false;
}

void check_orientation(const LevelBake& bake, const Reporter& reporter) {
    const std::vector<float> sizes = island_sizes(bake.opened->mesh());
    const float area = std::accumulate(sizes.begin(), sizes.end(), 0.0F);
    const std::string cause = why_little_is_walkable(bake.meshes, area);
    if (!cause.empty())
        reporter.warn("nav.little-walkable", "", fmt::format("only {:.1f} m² is walkable: {}", area, cause));
}

void check_flow_fields(const AssemblyInput& input, const BakedProfile& profile, const Reporter& reporter) {
    for (const std::uint32_t field : profile.report.oversized_fields) {
        reporter.error(
            "flow.too-large", input.flow_fields[field].id,
            fmt::format(
                "with a cell of {} m, the field has over 4 million cells for \"{}\"; make \"cell\" larger",
                input.flow_fields[field].cell_size, profile.id));
    }
    for (const std::uint32_t field : profile.report.empty_fields) {
        reporter.warn(
            "flow.no-goal", input.flow_fields[field].id,
            fmt::format(
                "the field leads nowhere for \"{}\": none of its goals is on open ground of that mesh",
                profile.id));
    }
}

}  // namespace

struct LevelBaker::State {
    Purpose purpose;
    std::string only_profile;
    PartCache* tile_cache;
    MeshLibrary library;
    std::vector<std::filesystem::path> profile_files;
    std::vector<Contribution> contributions;
    std::shared_ptr<const Geometry> geometry;
    std::optional<TriangleIndex> triangles;  ///< Of the geometry, once validation has needed it.
    std::map<std::string, ProfileCache> profiles;
    VisibilityBaker visibility;
    Assembler assembler;

    void update_geometry(std::span<const PlacedMesh> meshes, const Resolved& resolved) {
        std::vector<Contribution> now;
        for (std::size_t index = 0; index < meshes.size(); ++index) {
            now.push_back({meshes[index].model, {}, resolved.part_areas[index]});
            for (const source::Marking& marking : meshes[index].markings)
                now.back().uses.push_back(marking.use);
        }
        if (geometry && now == contributions) return;
        Scene scene;
        for (std::size_t index = 0; index < meshes.size(); ++index)
            add_to_scene(scene, *meshes[index].model, meshes[index].markings, resolved.part_areas[index]);
        geometry = prepare_geometry(std::move(scene));
        contributions = std::move(now);
        triangles.reset();
        visibility = {};
    }

    std::vector<std::uint8_t> bake_visibility(const source::Level& level, const LevelBake& bake,
                                              Progress& progress, const Reporter& reporter) {
        const auto cover = std::ranges::find(bake.nodes, source::kCoverType, &source::Node::type);
        if (cover == bake.nodes.end() || level.visibility.range == 0) return {};
        if (bake.nodes.size() > kMaxVisibilityNodes) {
            reporter.warn("visibility.too-many-nodes", "",
                          fmt::format("no cover will be found, since visibility is baked for at most {} "
                                      "nodes and the level has {}; "
                                      "remove some, or set visibility.range to 0",
                                      kMaxVisibilityNodes, bake.nodes.size()));
            return {};
        }
        if (!triangles) triangles.emplace(bake.meshes);
        return visibility.bake(*triangles, bake.nodes, level.visibility, progress);
    }

    bool bake_surfaces(const source::Level& level, LevelBake& bake, Progress& progress,
                       const Reporter& reporter) {
        std::erase_if(profiles, [&](const auto& entry) {
            return std::ranges::find(bake.profiles, entry.first, &BakedProfile::id) == bake.profiles.end();
        });
        for (BakedProfile& profile : bake.profiles) {
            SurfaceBaker& baker = profiles[profile.id].baker;
            const bool named = level.profiles.size() > 1;
            Diagnostics problems;
            std::optional<Surface> surface =
                baker.bake(geometry, profile.settings, profile.volumes, progress, problems, tile_cache);
            for (Diagnostic problem : problems.all()) {
                if (named) problem.element = profile.id;
                reporter.add(std::move(problem));
            }
            if (!surface) return false;
            profile.surface = std::move(*surface);
            profile.tiles_redone = baker.tiles_redone();
            if (!profile.surface.tiles.empty()) continue;
            reporter.error("nav.nothing-walkable", named ? profile.id : "",
                           "nothing walkable: " + why_nothing_is_walkable(bake.meshes, profile.settings));
        }
        return std::ranges::any_of(bake.profiles,
                                   [](const auto& profile) { return !profile.surface.tiles.empty(); });
    }

    bool assemble(AssemblyInput& input, LevelBake& bake, Progress& progress, const Reporter& reporter) {
        for (std::size_t index = 0; index < bake.profiles.size(); ++index)
            input.profiles[index].surface = bake.profiles[index].surface;
        Diagnostics problems;
        std::optional<Assembly> assembly = assembler.assemble(
            input, purpose == Purpose::preview ? AssemblyMode::preview : AssemblyMode::full, progress,
            problems);
        for (const Diagnostic& problem : problems.all()) reporter.add(problem);
        if (!assembly) return false;
        for (std::size_t index = 0; index < bake.profiles.size(); ++index) {
            bake.profiles[index].report = std::move(assembly->reports[index]);
            check_flow_fields(input, bake.profiles[index], reporter);
        }
        bake.asset = std::move(assembly->bytes);
        Result<Asset> opened = Asset::open(bake.asset);
        if (opened) {
            bake.opened = std::move(*opened);
        } else {
            reporter.add(asset_error(opened.status(), {}));
        }
        return bake.opened.has_value();
    }

    void run(const source::Level& level, LevelBake& bake, Progress& progress, const Reporter& reporter) {
        Resolved resolved = resolve(level, only_profile, bake, reporter);
        if (!check_level(level, reporter) || bake.meshes.empty() || bake.profiles.empty()) return;
        if (!progress.report("geometry", 0)) return;
        update_geometry(bake.meshes, resolved);
        bake.geometry = geometry;
        if (!bake_surfaces(level, bake, progress, reporter)) return;
        resolved.input.visibility = bake_visibility(level, bake, progress, reporter);
        if (!assemble(resolved.input, bake, progress, reporter)) return;
        if (!level.bounds && level.seeds.empty()) check_orientation(bake, reporter);
        if (purpose == Purpose::raw || !progress.report("checks", 0)) return;
        if (!triangles) triangles.emplace(bake.meshes);
        std::vector<std::vector<Doorway>> doorways;
        for (const BakedProfile& profile : bake.profiles)
            doorways.push_back(profiles[profile.id].doorways.find(geometry, *triangles, profile));
        validate({level, resolved, bake, *triangles, doorways}, progress, reporter);
    }
};

LevelBaker::LevelBaker(Purpose purpose, std::string only_profile, PartCache* tiles)
    : state_(std::make_unique<State>(purpose, std::move(only_profile), tiles)) {}

LevelBaker::~LevelBaker() = default;

std::shared_ptr<const LevelBake> LevelBaker::bake(const source::Level& level,
                                                  const std::filesystem::path& file, FileProvider& files,
                                                  Progress& progress, const source::Places& places) {
    if (!progress.report("meshes", 0)) return nullptr;
    const auto bake = std::make_shared<LevelBake>();
    const Reporter reporter{file, places, bake->diagnostics};
    bake->meshes = state_->library.load(level, files, reporter);
    // A level can be large, so it is copied only when it must be.
    std::optional<source::Level> completed;
    if (std::ranges::any_of(level.profiles, [](const auto& profile) { return !profile.from.empty(); }))
        completed = level;
    state_->profile_files = completed ? take_shared_profiles(completed->profiles, files, reporter)
                                      : std::vector<std::filesystem::path>();
    const auto start = std::chrono::steady_clock::now();
    // A designer wants to see what is left; a build wants to fail quickly.
    if (state_->purpose == Purpose::preview || !bake->diagnostics.has_errors())
        state_->run(completed ? *completed : level, *bake, progress, reporter);
    bake->time = std::chrono::steady_clock::now() - start;
    return progress.cancelled() ? nullptr : bake;
}

std::vector<PlacedMesh> LevelBaker::load_meshes(const source::Level& level, const std::filesystem::path& file,
                                                FileProvider& files, Diagnostics& diagnostics) {
    return state_->library.load(level, files, {file, {}, diagnostics});
}

std::vector<std::filesystem::path> LevelBaker::files_read() const {
    std::vector<std::filesystem::path> files = state_->library.files_read();
    files.insert(files.end(), state_->profile_files.begin(), state_->profile_files.end());
    return files;
}

void LevelBaker::file_changed(const std::filesystem::path& file) {
    state_->library.file_changed(file);
}

}  // namespace ovenbird::nav
