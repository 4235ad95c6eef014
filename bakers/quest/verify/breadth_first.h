// The plain engine: lists every reachable marking. It shares no reasoning with the symbolic one.
#pragma once

#include "bakers/quest/verify/marking_table.h"

namespace ovenbird::verify {

/// Answers `questions` about the model, or stops and leaves `report` as it was.
void answer_by_listing(const Model& model, const Questions& questions, Budget& budget, Report& report);

}  // namespace ovenbird::verify
