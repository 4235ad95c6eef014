// The quest kind, for the pipeline's table.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::quest {

Kind kind();

}  // namespace ovenbird::quest
