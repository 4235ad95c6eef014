// The list of what an output folder holds, for packagers.
#pragma once

#include "bakers/pipeline/record.h"
#include "bakers/pipeline/targets.h"

namespace ovenbird {

inline constexpr std::string_view kManifestName = "ovenbird-manifest.json";

/// There is a record, or none, for each target.
bool manifest_is_current(const std::filesystem::path& folder, std::span<const Target> targets,
                         std::span<const std::optional<BuildRecord>> records);

/// Lists each target that has a record, whichever process built it.
void update_manifest(const std::filesystem::path& folder, std::span<const Target> targets,
                     const std::function<std::optional<BuildRecord>(const Target&)>& record_of,
                     Diagnostics& diagnostics);

}  // namespace ovenbird
