// Bakes one input of any kind.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

/// With 0 threads it uses every core. The bytes are the same for any number.
std::optional<Baked> bake_input(const BakeRequest& request, unsigned threads = 0);

}  // namespace ovenbird
