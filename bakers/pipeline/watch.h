// Waits for the save that makes a build out of date.
#pragma once

#include "bakers/pipeline/project_build.h"

namespace ovenbird {

/// Returns once an input's content differs from what the build read, or the project lists other sources, and
/// the saving has stopped. It polls, which also works on network drives.
void wait_for_change(const std::filesystem::path& project_file, const BuildResult& last);

}  // namespace ovenbird
