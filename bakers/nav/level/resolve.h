// Turns a level's names into the indices and volumes that the surface baker and the assembly take.
#pragma once

#include "bakers/nav/level/level_baker.h"
#include "bakers/nav/level/reporter.h"

namespace ovenbird::nav {

/// Polygons carry their area in a byte.
inline constexpr std::size_t kMaxAreaNames = 256;

struct Resolved {
    AssemblyInput input;  ///< Its profiles have no surface yet.
    /// For each mesh, the area of each part. Volumes come later in the list, so they never renumber these.
    std::vector<std::vector<std::uint8_t>> part_areas;
    std::vector<const source::Link*> links;  ///< The source of each of the input's.
    std::map<std::string_view, std::uint32_t> node_index;
};

/// Fills the bake's nodes, areas, gates and profiles (but for their surfaces) from the level and the bake's
/// meshes. What names something missing is reported and left out. `only_profile` may be empty, for all.
Resolved resolve(const source::Level& level, std::string_view only_profile, LevelBake& bake,
                 const Reporter& reporter);

bool is_for(const source::ProfileIds& profiles, std::string_view profile);

/// How far what a designer placed may lie from this agent's mesh.
Snap snap_for(const SurfaceSettings& settings);

}  // namespace ovenbird::nav
