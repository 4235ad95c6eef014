// What a LiveMesh holds.
#pragma once

#include "runtime/src/nav/carver.h"

namespace ovenbird::nav {

struct LiveTile {
    TileView baked;                 ///< Absent while its bytes are not there.
    std::span<std::uint64_t> file;  ///< The copy of those bytes, if it is streamed.
    CarvedTile carved;
    bool loaded = false;
    bool dirty = false;      ///< It was loaded or unloaded, or its obstacles have changed.
    bool unmatched = false;  ///< A neighbour's cuts have changed.
    bool renumbered = false;
    // Where it starts in the live mesh's lists.
    std::uint32_t first_slot = 0;
    std::uint32_t first_piece = 0;
};

struct HeldObstacle {
    std::uint64_t id = 0;
    PlacedObstacle shape;
};
static_assert(sizeof(HeldObstacle) == 40, "it is saved as it is");

struct LiveData {
    LiveData() = default;
    LiveData(const LiveData&) = delete;
    LiveData& operator=(const LiveData&) = delete;
    ~LiveData();

    Allocator allocator;
    MeshData mesh;
    Buffer<LiveTile> tiles;
    Buffer<TileView> views;
    List<HeldObstacle> obstacles;  ///< Sorted by id.
    bool dirty = true;
    Carver carver;

    // What `mesh` points to.
    List<stored::Seam> seams;
    List<std::uint32_t> piece_regions;
    List<stored::Region> regions;
    List<std::uint32_t> baked_regions;
    List<stored::Exit> exits;
    List<Frontier> frontiers;
    Buffer<stored::Anchor> link_ends;
    Buffer<stored::Anchor> node_anchors;

    // For joining.
    struct Way {
        std::uint32_t from;  ///< A piece, and later a region.
        std::uint32_t to;
        std::uint32_t link;
    };
    List<Way> ways;
    List<std::uint32_t> sets;
};

/// Makes one mesh of the tiles as they are: its seams, anchors and regions. False when there is no memory.
[[nodiscard]] bool join_tiles(LiveData& live);

}  // namespace ovenbird::nav
