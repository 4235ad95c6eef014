// A quick proof for the usual economy: side quests pay and cost gold, and some income can always be earned.
#pragma once

#include "bakers/quest/verify/structure.h"

namespace ovenbird::verify {

/// True proves that there is no soft-lock: the main line and its income reach the goal whatever the side
/// quests do to the shared counters. False proves nothing.
bool main_line_suffices(const Model& slice, const Structure& structure, Budget& budget);

}  // namespace ovenbird::verify
