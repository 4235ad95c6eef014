// Finds loops that feed a place for ever.
#pragma once

#include <map>

#include "bakers/quest/verify/structure.h"

namespace ovenbird::verify {

/// By the model's place. Each Growth is in terms of the net.
using Growths = std::map<std::uint32_t, Growth>;

/// Adds what it finds to `found`, also when it stops at the budget. Finding nothing proves nothing.
void find_growth(const Model& model, const Structure& structure, Budget& budget, Growths& found);

}  // namespace ovenbird::verify
