// Packs one tile into its stored block.
#pragma once

#include "bakers/nav/surface/tile_mesh.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

struct TileBlock {
    /// An edge on one side of the tile, the same as seen from either tile.
    struct SeamKey {
        std::uint16_t low;
        std::uint16_t high;
        float low_y;
        float high_y;

        friend auto operator<=>(const SeamKey&, const SeamKey&) = default;
    };
    /// Opposite sides differ in the lowest bit.
    enum TileSide : std::uint8_t { kLowX, kHighX, kLowZ, kHighZ };

    TileKey key;
    std::vector<std::uint32_t> words;
    std::vector<SeamKey> seam_keys;  ///< For each slot. Sorted within each side.
    std::array<std::uint32_t, 5> side_starts{};
    std::vector<std::array<std::uint16_t, 2>> borders;  ///< Pairs of pieces that touch.
};

/// Nothing if the tile has more vertices or seams than a block can number.
std::optional<TileBlock> pack_tile(const TileMesh& mesh);

/// Only the pieces of `whole`, which was packed from `mesh`, that are marked to keep.
TileBlock pack_pieces(const TileMesh& mesh, const TileBlock& whole, const std::vector<bool>& keep);

}  // namespace ovenbird::nav
