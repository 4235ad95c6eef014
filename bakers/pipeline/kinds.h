// The table of kinds. Nothing else in the pipeline or the command line names one.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

std::span<const Kind> kinds();

/// The kind that bakes a file of this name, or null.
const Kind* kind_of_input(const std::filesystem::path& input);

}  // namespace ovenbird
