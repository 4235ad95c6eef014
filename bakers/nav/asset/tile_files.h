// Repacks a nav asset as an .obtiles file, whose tiles a game loads one by one.
#pragma once

#include <ovenbird/nav.h>

#include "formats/common/files.h"

namespace ovenbird::nav {

/// `asset` was opened from `bytes`, and is not streamed itself.
Bytes write_tile_files(std::span<const std::byte> bytes, const Asset& asset);

}  // namespace ovenbird::nav
