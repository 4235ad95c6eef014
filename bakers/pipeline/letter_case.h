// Finds paths that work on Windows and macOS but not on Linux.
#pragma once

#include <filesystem>
#include <optional>

namespace ovenbird {

/// The path as the disk spells it, when that differs from it in letter case alone.
std::optional<std::filesystem::path> other_spelling_on_disk(const std::filesystem::path& path);

}  // namespace ovenbird
