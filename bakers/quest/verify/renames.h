// Spares the patch check the migrations that only give a place a new id.
#pragma once

#include "bakers/quest/verify/verify.h"

namespace ovenbird::verify {

/// Rewrites the releases (oldest first) as if each such place had always had its last id. Saves load as
/// before, and no index changes. Copying tokens one by one instead could not be proved for an unbounded
/// place.
void fold_renames(std::vector<Release>& releases);

}  // namespace ovenbird::verify
