// The questions that need no goal: sizes, deadlock, dead transitions and unbounded places.
#pragma once

#include "bakers/quest/verify/model.h"

namespace ovenbird::verify {

/// Fills in what it can decide of those that `questions` asks. Expects all transitions and places listed as
/// undecided in `report` if they are asked about.
void take_census(const Model& whole, const Questions& questions, Budget& budget, Report& report);

}  // namespace ovenbird::verify
