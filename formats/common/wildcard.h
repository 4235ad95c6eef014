// Patterns of names and paths. All ignore letter case.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace ovenbird {

/// Whether the whole name fits a pattern with * and ?.
bool matches(std::string_view pattern, std::string_view name);

/// As `matches` for each part of a path. A part ** stands for any number of folders.
bool path_matches(const std::filesystem::path& pattern, const std::filesystem::path& path);

bool has_wildcard(std::string_view text);

/// The files that fit a pattern which starts at `folder`, sorted. Wildcards skip names that start with a dot,
/// and ** follows no link.
std::vector<std::filesystem::path> find_files(const std::filesystem::path& folder,
                                              const std::filesystem::path& pattern);

}  // namespace ovenbird
