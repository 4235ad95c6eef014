// Proposes waypoints, cover spots and jump-down links from the geometry.
#pragma once

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {

struct GuessOptions {
    std::size_t profile = 0;  ///< An index into LevelBake::profiles.
    float spacing = 6;        ///< The least distance between two proposals of a type.
    float max_drop = 4;
    std::size_t limit = 500;  ///< Of each type. The best are kept.
};

struct Proposals {
    std::vector<source::Node> nodes;
    std::vector<source::Link> links;
};

/// `bake` is of `level`. All are pending, have free ids, and keep away from what the designer placed or
/// rejected. Gives nothing when cancelled.
std::optional<Proposals> first_guess(const source::Level& level, const LevelBake& bake, Progress& progress,
                                     const GuessOptions& options = {});

/// Replaces the level's pending nodes and links, and changes nothing else.
void set_proposals(source::Level& level, const Proposals& proposals);

/// These return false, and change nothing, unless the id is a pending node's or link's. Accept a proposal
/// when the designer moves or edits it.
bool accept_proposal(source::Level& level, std::string_view id);
bool reject_proposal(source::Level& level, std::string_view id);

}  // namespace ovenbird::nav
