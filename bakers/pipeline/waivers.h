// What becomes of a warning: a note if its source waives it, or an error under --werror.
#pragma once

#include "formats/common/files.h"
#include "formats/source/preamble.h"

namespace ovenbird {

Diagnostic waived(Diagnostic diagnostic, std::span<const source::Waiver> waivers);

/// A warning may be waived by the source that was baked, or by the file that the warning is in.
Diagnostics apply_waivers(const Diagnostics& found, const std::filesystem::path& input, FileProvider& files);

/// Each error also says how to waive it.
Diagnostics warnings_as_errors(const Diagnostics& found);

}  // namespace ovenbird
