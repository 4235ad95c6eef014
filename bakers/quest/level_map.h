// What a navmesh means to the story: which gates stand between the player and each node.
#pragma once

#include <map>

#include "bakers/common/progress.h"
#include "bakers/quest/sources.h"

namespace ovenbird::quest {

/// Indices into LevelMap::gates, ascending.
using GateSet = std::vector<std::uint32_t>;

/// The navmesh, shrunk to regions: pieces of ground that all lie in one gate, or in none.
struct LevelMap {
    static constexpr std::uint32_t kNoGate = UINT32_MAX;
    static constexpr std::uint32_t kOffMesh = UINT32_MAX;

    struct Gate {
        std::string id;
        bool open = false;  ///< At the start of the game.
    };
    /// A way from one region to the next. Where both directions can be walked there are two.
    struct Passage {
        std::uint32_t from;
        std::uint32_t to;
        std::string link;  ///< The id of the jump or ladder, if it is one.

        auto operator<=>(const Passage&) const = default;
    };

    std::vector<Gate> gates;
    std::vector<std::uint32_t> gate_of_region;
    std::vector<Passage> passages;
    std::map<std::string, std::uint32_t, std::less<>> region_of_node;
    std::uint32_t start = 0;  ///< A region.
};

/// By the id of the campaign's level.
using LevelMaps = std::map<std::string, LevelMap, std::less<>>;

/// Bakes the navmesh of each level that names one, which is slow. The result holds until a level's
/// `navigation`, `start` or `profile` changes, or a file that `files` was asked for.
std::optional<LevelMaps> read_level_maps(const Sources& sources, FileProvider& files, Progress& progress,
                                         Diagnostics& diagnostics);

inline constexpr std::size_t kMaxRoutes = 256;

/// For each region, every least set of closed gates that opens a way to it from the start: none when there is
/// no way, and one empty set when the way is free. Nothing when a region has more than kMaxRoutes.
std::optional<std::vector<std::vector<GateSet>>> routes_from_start(const LevelMap& map);

}  // namespace ovenbird::quest
