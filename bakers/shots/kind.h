// The shots kind, for the pipeline's table.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::shots {

Kind kind();

}  // namespace ovenbird::shots
