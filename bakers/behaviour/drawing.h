// Draws an asset's behaviours.
#pragma once

#include <string>
#include <vector>

#include "runtime/src/behaviour/tables.h"

namespace ovenbird::behaviour {

/// What a node does: its summary, then a line for each transition out of it or wire into it.
std::vector<std::string> lines_of(const Tables& tables, std::uint32_t node);

/// Each behaviour as a tree from left to right, with its first branch on top.
std::string draw_svg(const Tables& tables);

}  // namespace ovenbird::behaviour
