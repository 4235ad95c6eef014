// Orders of variables for a decision diagram, from the shape of the net alone.
#pragma once

#include "bakers/quest/verify/structure.h"

namespace ovenbird::verify {

/// Indices of variables, from the top of the diagram down.
using Order = std::vector<std::uint32_t>;

/// A few distinct orders, the most promising first. No measure tells which is best, so callers try them all.
std::vector<Order> promising_orders(const Model& model, const Structure& structure, Budget& budget);

}  // namespace ovenbird::verify
