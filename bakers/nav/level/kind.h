// The nav kind, for the table of kinds.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::nav {

Kind kind();

}  // namespace ovenbird::nav
