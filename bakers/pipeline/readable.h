// Reports for people.
#pragma once

#include "formats/common/json.h"

namespace ovenbird {

/// A value on one line: no quotes or brackets, and no more digits than anyone reads.
std::string readable(const json::Value& value);

}  // namespace ovenbird
