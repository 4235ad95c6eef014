// One self-contained page about a build.
#pragma once

#include "bakers/pipeline/project_build.h"

namespace ovenbird {

/// HTML with each asset's picture, figures and warnings. It reads the assets from the output folder.
std::string build_report(const BuildOptions& options, const BuildResult& result);

}  // namespace ovenbird
