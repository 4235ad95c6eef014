// Tells Make and Ninja which files an asset was baked from.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ovenbird {

/// One rule. Inputs that do not exist are left out: Make would stop at them, and Ninja would always rebake.
std::string depfile_text(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace ovenbird
