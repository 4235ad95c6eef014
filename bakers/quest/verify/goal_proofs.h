// The questions about a goal. Each slices the model first, and may stop at the budget.
#pragma once

#include "bakers/quest/verify/model.h"

namespace ovenbird::verify {

/// The part of a model that its goal depends on.
Model slice_to_goal(const Model& model, std::vector<bool> banned, Budget& budget);

/// Fills in `soft_lock` and `trace`.
void prove_soft_lock(const Model& slice, Budget& budget, Report& report);

/// Fills in `finishable` and `walkthrough`.
void find_walkthrough(const Model& slice, Budget& budget, Report& report);

struct Reachability {
    Verdict verdict = Verdict::unknown;
    std::optional<Trace> witness;  ///< When one came for free.
};

Reachability prove_reachable(const Model& slice, Budget& budget);

}  // namespace ovenbird::verify
