// Reads a nav asset's arrays and checks every index in them, so that queries need not.
#pragma once

#include "runtime/src/core/asset_view.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Fills everything in `asset` but its allocator, which it uses.
Status read_verified(const AssetView& view, AssetData& asset);

/// Reads one tile's container of an .obtiles file into `view`, which has the tile's coordinates. Its seams
/// are left for whoever joins it to its neighbours to check.
Status read_tile_file(std::span<const std::byte> bytes, const MeshData& mesh, TileView& view);

bool is_seam(const TileView& tile, stored::Slot slot);

}  // namespace ovenbird::nav
