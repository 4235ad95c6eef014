// A diagnostic as --json prints it and the cache keeps it.
#pragma once

#include "formats/common/json_fields.h"

namespace ovenbird {

json::Value to_json(const Diagnostic& diagnostic);
Diagnostic read_diagnostic(json::Fields& fields);

}  // namespace ovenbird
