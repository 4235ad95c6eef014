// Reads a nav asset's arrays and checks every index in them, so that queries need not.
#pragma once

#include "runtime/src/core/asset_view.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Fills everything in `asset` but its allocator, which it uses.
Status read_verified(const AssetView& view, AssetData& asset);

}  // namespace ovenbird::nav
