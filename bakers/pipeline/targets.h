// The assets that a project is to yield, and the share of them that one run takes.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

struct Target {
    std::filesystem::path source;  ///< From the project's folder.
    std::filesystem::path asset;   ///< From the output folder, which it never leaves.
    const Kind* kind = nullptr;    ///< Null, with no asset, when no baker reads the source.
};

struct Selection {
    std::vector<std::string> only;  ///< Kinds, or patterns of sources or assets. Empty for all.
    unsigned shard = 1;
    unsigned shard_count = 1;
};

/// Leaves out, after an error, a source whose asset would replace another's, on any file system.
std::vector<Target> targets_of(const std::filesystem::path& project_file, Diagnostics& diagnostics);

/// Shards are dealt from what `only` leaves, like cards.
std::vector<Target> select_targets(std::span<const Target> targets, const Selection& selection,
                                   const std::filesystem::path& project_file, Diagnostics& diagnostics);

}  // namespace ovenbird
