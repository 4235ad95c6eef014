// ovenbird.json: the list of a project's sources.
#pragma once

#include "formats/common/diagnostic.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kProjectFileName = "ovenbird.json";

struct Project {
    Preamble preamble;
    std::string name;
    std::vector<std::string> sources;  ///< Relative to the project file.
};

std::optional<Project> read_project(std::string_view text, const std::filesystem::path& file,
                                    Diagnostics& diagnostics);
std::string write_project(const Project& project);

/// The project file that a path means, which may be its folder. Nothing when the path means something else.
std::optional<std::filesystem::path> as_project_file(const std::filesystem::path& path);

}  // namespace ovenbird::source
