#include "bakers/nav/asset/tile_files.h"

#include "formats/common/asset_writer.h"
#include "runtime/src/core/asset_view.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {
namespace {

Bytes write_tile(const TileView& tile) {
    const stored::BlockHeader& header = *tile.header;
    AssetWriter writer(stored::kTileKind, stored::kVersion);
    writer.add(stored::kBlocks,
               std::span(reinterpret_cast<const std::byte*>(&header), stored::BlockLayout(header).end));
    writer.add(stored::kSeams, std::span(tile.seams, header.slot_count));
    writer.add(stored::kPieceRegions, std::span(tile.regions, header.piece_count));
    writer.add(stored::kLandmarks,
               std::span(tile.landmarks, tile.landmarks != nullptr ? header.outline_vertex_count : 0));
    writer.add(stored::kFlowWords, tile.flow);
    return writer.finish();
}

}  // namespace

Bytes write_tile_files(std::span<const std::byte> bytes, const Asset& asset) {
    constexpr std::array kStreamed{stored::kBlocks,    stored::kSeams,      stored::kPieceRegions,
                                   stored::kLandmarks, stored::kFlowRanges, stored::kFlowWords};
    AssetWriter resident(stored::kResidentKind, stored::kVersion);
    const std::span table(reinterpret_cast<const baked::ArrayEntry*>(bytes.data() + sizeof(baked::Header)),
                          read_header(bytes)->array_count);
    for (const baked::ArrayEntry& entry : table) {
        if (std::ranges::find(kStreamed, entry.tag) == kStreamed.end())
            resident.add(entry.tag, bytes.subspan(entry.offset, entry.size), entry.index);
    }
    Bytes tiles;
    for (std::uint32_t profile = 0; profile < asset.profile_count(); ++profile) {
        std::vector<stored::TileFile> files;
        for (const TileView& tile : asset.mesh(profile).data().tiles) {
            const Bytes file = write_tile(tile);
            files.push_back({tiles.size(), read_header(file)->checksum, file.size(), tile.header->min_y,
                             tile.header->max_y});
            tiles.insert(tiles.end(), file.begin(), file.end());
        }
        resident.add(stored::kTileFiles, files, profile);
    }
    Bytes whole = resident.finish();
    whole.insert(whole.end(), tiles.begin(), tiles.end());
    return whole;
}

}  // namespace ovenbird::nav
