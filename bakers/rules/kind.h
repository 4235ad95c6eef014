// The rules kind, for the pipeline's table.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::rules {

inline constexpr std::string_view kSourceSuffix = ".rules.json";

Kind kind();

}  // namespace ovenbird::rules
