// Figures of the reachable markings, read off an exact space.
#pragma once

#include "bakers/quest/verify/space.h"

namespace ovenbird::verify {

/// In decimal.
std::string count_states(Space& space, Budget& budget);
std::string count_edges(Space& space, Budget& budget);

/// The most tokens that each place holds in any marking.
Marking peak_tokens(Space& space);
std::uint64_t peak_total_tokens(Space& space);

/// For each transition, whether some marking enables it.
std::vector<bool> ever_enabled(Space& space);

/// Whether every transition can always fire again, given that each fires at least once.
bool is_live(Space& space);

}  // namespace ovenbird::verify
