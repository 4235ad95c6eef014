// Applies --set KEY=VALUE to a level.
#pragma once

#include "bakers/common/kind.h"
#include "formats/source/level.h"

namespace ovenbird::nav {

/// Agent and cell settings go to every profile, and "up" and "scale" to every mesh. False after an error.
bool apply_settings(source::Level& level, std::span<const Setting> settings, Diagnostics& diagnostics);

}  // namespace ovenbird::nav
