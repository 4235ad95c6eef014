// Puts what the designer placed onto one profile's mesh, and decides which islands stay.
#pragma once

#include "bakers/nav/asset/assemble.h"
#include "bakers/nav/asset/draft_mesh.h"

namespace ovenbird::nav {

/// Whether an element with this list of profiles is meant for one.
bool is_meant_for(const std::vector<std::uint32_t>& profiles, std::uint32_t profile);

/// For each island, whether it stays. Reports the loose seeds and the islands that go.
std::vector<bool> choose_islands(const AssemblyInput& input, std::uint32_t profile, const DraftMesh& mesh,
                                 ProfileReport& report);

/// Two anchors for each link, both nowhere unless both land.
std::vector<stored::Anchor> attach_links(const AssemblyInput& input, std::uint32_t profile,
                                         const MeshData& mesh, ProfileReport& report);

struct AttachedNodes {
    std::vector<stored::Anchor> anchors;
    std::vector<stored::Range> join_ranges;
    std::vector<std::uint32_t> joins;
};

AttachedNodes attach_nodes(const AssemblyInput& input, std::uint32_t profile, const MeshData& mesh,
                           ProfileReport& report);

}  // namespace ovenbird::nav
