// Finds rules that never fire, are shadowed by an earlier rule, or dominate.
// Only the game knows which actions it accepts, so this watches fights instead of reasoning about conditions.
#pragma once

#include "bakers/rules/setup.h"

namespace ovenbird::rules {

/// Plays the source's own weights against every tactic, without learning, and adds a warning for each
/// finding. False when the game failed or the work was cancelled.
bool survey(const Setup& setup, std::uint64_t seed, Progress& progress, Diagnostics& diagnostics);

}  // namespace ovenbird::rules
