// Bakes or checks every source of a project.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

/// Bakes each source into `folder`, keeping its place within the project. A source that fails does not stop
/// the others. Gives the assets written.
std::vector<std::filesystem::path> build_project(const std::filesystem::path& project_file,
                                                 const std::filesystem::path& folder, unsigned threads,
                                                 Progress& progress, Diagnostics& diagnostics,
                                                 const BakeOptions& options = {});

/// Reports all that a bake of a source or a project would, and writes nothing. Gives the number of sources.
std::size_t check_input(const std::filesystem::path& input, const BakeOptions& options, Progress& progress,
                        Diagnostics& diagnostics);

}  // namespace ovenbird
