// Names for content.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace ovenbird {

inline constexpr std::size_t kDigestLength = 32;

/// XXH3-128 in hexadecimal, as `xxh128sum` prints it.
using Digest = std::string;

Digest digest_of(std::span<const std::byte> bytes);
Digest digest_of(std::string_view text);
/// Empty when the file cannot be read.
Digest digest_of_file(const std::filesystem::path& file);

/// Of the running program, so that no change to a baker can be forgotten.
const Digest& baker_version();

}  // namespace ovenbird
