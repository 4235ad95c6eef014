// ovenbird.json: the list of a project's sources.
#pragma once

#include "formats/common/diagnostic.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kProjectFileName = "ovenbird.json";

struct Project {
    Preamble preamble;
    std::string name;
    std::vector<std::string> sources;  ///< Files or patterns, relative to the project file.
    std::vector<std::string> exclude;  ///< What the patterns above leave out.
};

std::optional<Project> read_project(std::string_view text, const std::filesystem::path& file,
                                    Diagnostics& diagnostics);
std::string write_project(const Project& project);

struct ListedSource {
    std::filesystem::path file;
    bool by_pattern = false;
};

/// Each source once, in the project's order, with patterns expanded. Warns of a pattern that fits nothing.
std::vector<ListedSource> list_sources(const std::filesystem::path& file, const Project& project,
                                       Diagnostics& diagnostics);

/// The project file that a path means, which may be its folder. Nothing when the path means something else.
std::optional<std::filesystem::path> as_project_file(const std::filesystem::path& path);

}  // namespace ovenbird::source
