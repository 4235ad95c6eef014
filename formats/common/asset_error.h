// Turns the runtime's refusal of an asset into a diagnostic.
#pragma once

#include <ovenbird/status.h>

#include "formats/common/diagnostic.h"

namespace ovenbird {

inline Diagnostic asset_error(Status status, const std::filesystem::path& file) {
    const char* code = "asset.corrupt";
    if (status == Status::newer_version) code = "asset.newer-version";
    if (status == Status::not_an_asset || status == Status::wrong_kind) code = "asset.wrong-kind";
    return {.code = code, .message = describe(status), .file = file};
}

}  // namespace ovenbird
