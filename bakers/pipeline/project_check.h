// Validates a source or a project.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

/// Writes nothing, and skips training and tuning. Gives the number of sources.
std::size_t check_input(const std::filesystem::path& input, BakeOptions options, Progress& progress,
                        Diagnostics& diagnostics);

}  // namespace ovenbird
