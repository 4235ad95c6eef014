#include "bakers/nav/asset/draft_mesh.h"

#include <algorithm>

namespace ovenbird::nav {
namespace {

/// Where each tile starts in the arrays of slots and of pieces.
struct Starts {
    std::uint32_t slot = 0;
    std::uint32_t piece = 0;
};

/// Calls `meet(slot of a, slot of b)` for each edge that one side of `a` shares with the opposite side of
/// `b`.
template <class Meet>
void match_sides(const TileBlock& a, TileBlock::TileSide side, const TileBlock& b, const Meet& meet) {
    const std::size_t opposite = side ^ 1U;
    std::uint32_t ours = a.side_starts[side];
    std::uint32_t theirs = b.side_starts[opposite];
    while (ours < a.side_starts[side + 1U] && theirs < b.side_starts[opposite + 1]) {
        if (a.seam_keys[ours] == b.seam_keys[theirs]) {
            meet(ours++, theirs++);
        } else {
            ++(a.seam_keys[ours] < b.seam_keys[theirs] ? ours : theirs);
        }
    }
}

/// Fills the seams, and gives each piece's region. Leaves pairs of touching pieces in `borders`.
Partition stitch(DraftMesh& mesh, const std::vector<Starts>& starts) {
    SetJoiner regions(starts.back().piece);
    const auto join = [&](std::uint32_t a, TileBlock::TileSide side, std::uint32_t b) {
        match_sides(*mesh.blocks[a], side, *mesh.blocks[b], [&](std::uint32_t ours, std::uint32_t theirs) {
            const TileView& here = mesh.tiles[a];
            const TileView& there = mesh.tiles[b];
            mesh.seams[starts[a].slot + ours] = {b, there.slots[theirs]};
            mesh.seams[starts[b].slot + theirs] = {a, here.slots[ours]};
            const std::uint16_t near = here.polygons[here.slots[ours].polygon].piece;
            const std::uint16_t far = there.polygons[there.slots[theirs].polygon].piece;
            if (here.pieces[near].area == there.pieces[far].area &&
                here.pieces[near].gate == there.pieces[far].gate) {
                regions.join(starts[a].piece + near, starts[b].piece + far);
            } else {
                mesh.borders.push_back({starts[a].piece + near, starts[b].piece + far});
            }
        });
    };
    const auto count = static_cast<std::uint32_t>(mesh.tiles.size());
    const auto key_of = [&](std::uint32_t tile) { return TileKey{mesh.tiles[tile].x, mesh.tiles[tile].z}; };
    std::uint32_t next_column = 0;
    for (std::uint32_t tile = 0; tile < count; ++tile) {
        const TileKey key = key_of(tile);
        if (tile + 1 < count && key_of(tile + 1) == TileKey{key.x, key.z + 1})
            join(tile, TileBlock::kHighZ, tile + 1);
        const TileKey beside{key.x + 1, key.z};
        while (next_column < count && key_of(next_column) < beside) ++next_column;
        if (next_column < count && key_of(next_column) == beside) join(tile, TileBlock::kHighX, next_column);
        for (const auto& [a, b] : mesh.blocks[tile]->borders) {
            mesh.borders.push_back({starts[tile].piece + a, starts[tile].piece + b});
        }
    }
    return std::move(regions).finish();
}

}  // namespace

DraftMesh::DraftMesh(const stored::Profile& profile, std::vector<const TileBlock*> sorted_blocks)
    : blocks(std::move(sorted_blocks)) {
    data.profile = profile;
    data.defaults = &all_open;
    std::vector<Starts> starts(1);
    starts.reserve(blocks.size() + 1);
    tiles.reserve(blocks.size());
    for (const TileBlock* block : blocks) {
        TileView& tile = tiles.emplace_back(block->key.x, block->key.z, block->words.data());
        append_tile(data, tile);
        starts.push_back(
            {starts.back().slot + tile.header->slot_count, starts.back().piece + tile.header->piece_count});
    }
    seams.assign(starts.back().slot, {.tile = kNone});
    Partition partition = stitch(*this, starts);
    piece_regions = std::move(partition.of);

    regions.resize(partition.count);
    std::vector<double> sizes(regions.size());
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        TileView& tile = tiles[index];
        tile.seams = seams.data() + starts[index].slot;
        tile.regions = piece_regions.data() + starts[index].piece;
        for (std::uint32_t piece = 0; piece < tile.header->piece_count; ++piece) {
            regions[tile.regions[piece]] = {.gate = tile.pieces[piece].gate, .area = tile.pieces[piece].area};
            sizes[tile.regions[piece]] += tile.pieces[piece].size;
        }
    }
    SetJoiner joiner(regions.size());
    for (auto& [a, b] : borders) {
        a = piece_regions[a];
        b = piece_regions[b];
        joiner.join(a, b);
    }
    const Partition islands = std::move(joiner).finish();
    for (std::size_t region = 0; region < regions.size(); ++region) {
        regions[region].island = regions[region].group = islands.of[region];
        regions[region].size = static_cast<float>(sizes[region] * profile.unit * profile.unit);
    }
    data.profile.island_count = islands.count;
    data.tiles = tiles;
    data.regions = regions;
}

void DraftMesh::connect(std::span<const stored::Link> links, std::vector<stored::Anchor> ends) {
    link_ends = std::move(ends);
    std::vector<std::array<std::uint32_t, 3>> ways;  // From, to, and by which link.
    for (const auto& [a, b] : borders) ways.insert(ways.end(), {{a, b, kNone}, {b, a, kNone}});
    SetJoiner joiner(data.profile.island_count);
    for (std::uint32_t link = 0; link < links.size(); ++link) {
        const auto pair = std::span(link_ends).subspan(std::size_t{link} * 2, 2);
        if (pair[0].tile == kNone) continue;
        const std::uint32_t from = region_at(pair[0]);
        const std::uint32_t to = region_at(pair[1]);
        if (from == to) continue;
        joiner.join(regions[from].island, regions[to].island);
        ways.push_back({from, to, link});
        if (links[link].two_way != 0) ways.push_back({to, from, link});
    }
    std::ranges::sort(ways);
    ways.erase(std::ranges::unique(ways).begin(), ways.end());
    for (const auto& [from, to, link] : ways) {
        exits.push_back({to, link});
        ++regions[from].exits.count;
    }
    const Partition groups = std::move(joiner).finish();
    std::uint32_t first = 0;
    for (stored::Region& region : regions) {
        region.group = groups.of[region.island];
        region.exits.first = std::exchange(first, first + region.exits.count);
    }
    data.exits = exits;
    data.links = links;
    data.link_ends = link_ends;
}

}  // namespace ovenbird::nav
