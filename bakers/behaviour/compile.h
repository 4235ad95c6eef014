// Checks a behaviour source, flattens it into an asset, and proves what it can.
#pragma once

#include "formats/common/files.h"
#include "formats/source/behaviour.h"

namespace ovenbird::behaviour {

/// Nothing after an error. What the proofs find are warnings; each names its node, key or behaviour.
std::optional<Bytes> compile(const source::BehaviourFile& file, const std::filesystem::path& path,
                             Diagnostics& diagnostics);

}  // namespace ovenbird::behaviour
