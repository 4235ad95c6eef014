// The race kind, for the table of kinds.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::track {

Kind kind();

}  // namespace ovenbird::track
