// The calls on files that the standard library does not cover.
#pragma once

#include <cstdio>
#include <filesystem>

namespace ovenbird::platform {

/// Opens a file for writing, and fails if it exists. Sets errno and returns null on failure.
std::FILE* create_new(const std::filesystem::path& path);

/// Waits until what was written is on the disk. Sets errno and returns false on failure.
bool sync_to_disk(std::FILE* file);

bool is_terminal(std::FILE* stream);

/// A name by which the running program can be read.
std::filesystem::path program_file();

}  // namespace ovenbird::platform
