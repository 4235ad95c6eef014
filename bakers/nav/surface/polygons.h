// Merges a tile's coarse triangles into convex polygons, and finds the fine triangles under each.
#pragma once

#include "bakers/nav/surface/seams.h"

namespace ovenbird::nav::surface {

/// Nothing if the tile is too intricate for 16-bit indices.
std::optional<TileMesh> make_tile_mesh(TileKey key, const StitchedTile& tile);

}  // namespace ovenbird::nav::surface
