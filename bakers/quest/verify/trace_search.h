// Finds firings that lead to a set of markings, as few as the budget can prove.
#pragma once

#include "bakers/quest/verify/space.h"

namespace ovenbird::verify {

/// What to reach lies between the two sets, which are equal unless a counter has open values.
struct Target {
    Node perhaps = kEmpty;
    Node surely = kEmpty;
};

bool contains(Space& space, Node set, const Marking& marking);

/// `known` is any path to the target, if there is one yet. Spends at most `work`.
std::optional<Trace> best_trace(Space& space, const Incidence& incidence, Target target,
                                std::optional<Path> known, std::uint64_t work, Budget& budget);

}  // namespace ovenbird::verify
