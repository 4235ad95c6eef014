// One profile's blocks, stitched into a mesh that the runtime's queries work on before it is saved.
#pragma once

#include "bakers/nav/asset/tile_block.h"
#include "bakers/nav/disjoint_sets.h"

namespace ovenbird::nav {

/// Points into itself and into the blocks, so it stays where it is made.
struct DraftMesh {
    /// The blocks are sorted by key.
    DraftMesh(const stored::Profile& profile, std::vector<const TileBlock*> sorted_blocks);
    DraftMesh(const DraftMesh&) = delete;
    DraftMesh& operator=(const DraftMesh&) = delete;

    std::uint32_t region_at(const stored::Anchor& anchor) const {
        return data.face({anchor.tile, anchor.polygon}).region();
    }
    std::uint32_t island_at(const stored::Anchor& anchor) const { return regions[region_at(anchor)].island; }

    /// Fills in the regions' exits and groups. `ends` has two for each link.
    void connect(std::span<const stored::Link> links, std::vector<stored::Anchor> ends);

    std::vector<const TileBlock*> blocks;
    std::vector<TileView> tiles;
    std::vector<stored::Seam> seams;
    std::vector<std::uint32_t> piece_regions;
    std::vector<stored::Region> regions;
    std::vector<std::array<std::uint32_t, 2>> borders;  ///< Pairs of regions that touch.
    std::vector<stored::Exit> exits;
    std::vector<stored::Anchor> link_ends;
    OverlayData all_open;
    MeshData data;
};

}  // namespace ovenbird::nav
