#include "bakers/quest/level_map.h"

#include <fmt/format.h>
#include <ovenbird/nav.h>

#include <algorithm>

#include "bakers/nav/level/level_baker.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::quest {
namespace {

static_assert(nav::kNone == LevelMap::kNoGate);

/// All but the start.
LevelMap map_of(const nav::Asset& asset, const nav::Mesh& mesh) {
    LevelMap map;
    for (std::uint32_t gate = 0; gate < asset.gate_count(); ++gate) {
        map.gates.push_back({std::string(asset.gate(gate).id), asset.gate(gate).open});
    }
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region) {
        map.gate_of_region.push_back(mesh.region(region).gate);
    }
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region) {
        for (const nav::RegionExit& exit : mesh.region(region).exits) {
            const nav::LinkInfo link = asset.link(exit.link);
            std::uint32_t from = region;
            if (link.gate != nav::kNone) {
                // A link that a gate shuts passes through a region of that gate.
                from = static_cast<std::uint32_t>(map.gate_of_region.size());
                map.gate_of_region.push_back(link.gate);
                map.passages.push_back({region, from, std::string(link.id)});
            }
            map.passages.push_back({from, exit.region, std::string(link.id)});
        }
    }
    for (std::uint32_t node = 0; node < asset.node_count(); ++node) {
        const nav::Location location = mesh.node_location(node);
        map.region_of_node.emplace(asset.node(node).id,
                                   location ? mesh.polygon(location.polygon).region : LevelMap::kOffMesh);
    }
    return map;
}

class MapReader {
public:
    MapReader(FileProvider& files, Progress& progress, Diagnostics& diagnostics)
        : files_(files), progress_(progress), diagnostics_(diagnostics) {}

    std::optional<LevelMap> read(const source::QuestLevel& level, const std::filesystem::path& file) {
        const auto refuse = [&](const char* code, std::string message) {
            diagnostics_.add(
                {Severity::error, code, std::move(message), file, level.read_at.place, level.id});
            return std::nullopt;
        };
        const std::filesystem::path path = source::resolve_path(file, level.navigation);
        const Bytes& bytes = baked(path);
        if (progress_.cancelled()) return std::nullopt;
        if (bytes.empty())
            return refuse("quest.bad-navigation", fmt::format("\"{}\" does not bake", level.navigation));
        const Result<nav::Asset> asset = nav::Asset::open(bytes);
        if (!asset) return refuse("quest.bad-navigation", describe(asset.status()));
        const std::uint32_t profile = level.profile.empty() ? 0 : asset->find_profile(level.profile);
        if (profile == nav::kNone) {
            return refuse("quest.unknown-profile",
                          fmt::format("\"{}\" has no profile \"{}\"", level.navigation, level.profile));
        }
        LevelMap map = map_of(*asset, asset->mesh(profile));

        std::vector<std::string> nodes;
        std::vector<std::string> spawns;
        for (std::uint32_t node = 0; node < asset->node_count(); ++node) {
            nodes.emplace_back(asset->node(node).id);
            if (asset->node(node).type == source::kSpawnType) spawns.push_back(nodes.back());
        }
        if (level.start.empty() && spawns.size() != 1) {
            return refuse("quest.bad-start",
                          fmt::format("\"{}\" has {} spawns; name the player's node as \"start\"",
                                      level.navigation, spawns.size()));
        }
        const std::string& start = level.start.empty() ? spawns.front() : level.start;
        const auto found = map.region_of_node.find(start);
        if (found == map.region_of_node.end()) {
            return refuse("quest.bad-start", fmt::format("\"{}\" has no node \"{}\"{}", level.navigation,
                                                         start, suggestion(start, nodes)));
        }
        if (found->second == LevelMap::kOffMesh) {
            return refuse("quest.bad-start", fmt::format("the start \"{}\" is off the navmesh", start));
        }
        map.start = found->second;
        return map;
    }

private:
    /// Empty after an error. The level's warnings are left to its own bake.
    const Bytes& baked(const std::filesystem::path& path) {
        const auto [asset, is_new] = assets_.try_emplace(path);
        if (!is_new) return asset->second;
        Diagnostics found;
        if (const auto bake = nav::bake_level_file({path, {}, files_, progress_, found}))
            asset->second = bake->asset;
        for (const Diagnostic& diagnostic : found.all()) {
            if (diagnostic.severity == Severity::error) diagnostics_.add(diagnostic);
        }
        return asset->second;
    }

    FileProvider& files_;
    Progress& progress_;
    Diagnostics& diagnostics_;
    std::map<std::filesystem::path, Bytes> assets_;
};

}  // namespace

std::optional<LevelMaps> read_level_maps(const Sources& sources, FileProvider& files, Progress& progress,
                                         Diagnostics& diagnostics) {
    MapReader reader(files, progress, diagnostics);
    LevelMaps maps;
    for (const SourceFile& file : sources) {
        for (const source::QuestLevel& level : file.content.levels) {
            if (level.navigation.empty()) continue;
            std::optional<LevelMap> map = reader.read(level, file.path);
            if (!map) return std::nullopt;
            maps.emplace(level.id, std::move(*map));
        }
    }
    return maps;
}

}  // namespace ovenbird::quest
