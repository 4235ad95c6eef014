// Joins a live mesh's tiles, as the baker joins an asset's.
#include "runtime/src/nav/live.h"
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/verify.h"

namespace ovenbird::nav {
namespace {

/// `sets` leads from each element to a lower one of its set, or to itself.
std::uint32_t least_of(List<std::uint32_t>& sets, std::uint32_t element) {
    while (sets[element] != element) element = sets[element] = sets[sets[element]];
    return element;
}

void unite(List<std::uint32_t>& sets, std::uint32_t a, std::uint32_t b) {
    a = least_of(sets, a);
    b = least_of(sets, b);
    sets[std::max(a, b)] = std::min(a, b);
}

bool separate(const Allocator& allocator, List<std::uint32_t>& sets, std::uint32_t count) {
    if (!sets.assign(allocator, count)) return false;
    for (std::uint32_t element = 0; element < count; ++element) sets[element] = element;
    return true;
}

/// Leaves each element with its set's number, and gives how many sets there are.
std::uint32_t number_sets(List<std::uint32_t>& sets) {
    std::uint32_t count = 0;
    for (std::uint32_t element = 0; element < sets.size(); ++element)
        sets[element] = sets[element] == element ? count++ : sets[sets[element]];
    return count;
}

class Joiner {
public:
    explicit Joiner(LiveData& live) : live_(live), mesh_(live.mesh), allocator_(live.allocator) {}

    bool run() {
        live_.ways.truncate(0);
        live_.frontiers.truncate(0);
        if (!place_tiles()) return false;
        for (std::uint32_t tile = 0; tile < live_.tiles.size(); ++tile) {
            if (!join_seams(tile) || !list_borders(tile)) return false;
        }
        return make_regions() && place_anchors() && make_exits();
    }

private:
    bool place_tiles() {
        mesh_.vertex_count = mesh_.polygon_count = mesh_.corner_count = 0;
        std::uint32_t slots = 0;
        std::uint32_t pieces = 0;
        for (std::size_t index = 0; index < live_.tiles.size(); ++index) {
            LiveTile& tile = live_.tiles[index];
            TileView& view = live_.views[index];
            if (!tile.carved.memory.empty()) {
                view = TileView(tile.baked.x, tile.baked.z, tile.carved.memory.data());
                view.origins = tile.carved.origins;
            } else {
                view = tile.loaded ? tile.baked : TileView::absent(tile.baked.x, tile.baked.z);
            }
            view.baked = &tile.baked;
            view.renumbered = tile.renumbered;
            append_tile(mesh_, view);
            tile.first_slot = std::exchange(slots, slots + view.header->slot_count);
            tile.first_piece = std::exchange(pieces, pieces + view.header->piece_count);
        }
        if (!live_.seams.assign(allocator_, slots, {kNone}) ||
            !separate(allocator_, live_.piece_regions, pieces))
            return false;
        for (std::size_t index = 0; index < live_.tiles.size(); ++index) {
            live_.views[index].seams = live_.seams.begin() + live_.tiles[index].first_slot;
            live_.views[index].regions = live_.piece_regions.begin() + live_.tiles[index].first_piece;
        }
        return true;
    }

    std::uint32_t baked_slot(std::uint32_t tile, std::uint32_t slot) const {
        const std::uint16_t* origins = live_.tiles[tile].carved.slot_origins;
        return origins != nullptr ? origins[slot] : slot;
    }

    std::array<Point, 2> ends_of(std::uint32_t tile, std::uint32_t slot) const {
        const stored::Slot& at = live_.views[tile].slots[slot];
        const Face face(live_.views[tile], at.polygon);
        return {face.point(at.edge), face.point(face.next(at.edge))};
    }

    /// The slot of the tile across that is the same edge, or kNone.
    std::uint32_t slot_across(std::uint32_t tile, std::uint32_t slot, const stored::Seam& seam) const {
        const LiveTile& other = live_.tiles[seam.tile];
        if (!is_seam(other.baked, seam.slot)) return kNone;
        const std::uint32_t wanted = Face(other.baked, seam.slot.polygon).corners[seam.slot.edge].neighbour;
        if (other.carved.memory.empty() && live_.tiles[tile].carved.memory.empty()) return wanted;
        const auto [a, b] = ends_of(tile, slot);
        for (std::uint32_t theirs = 0; theirs < live_.views[seam.tile].header->slot_count; ++theirs) {
            if (baked_slot(seam.tile, theirs) == wanted && ends_of(seam.tile, theirs) == std::array{b, a})
                return theirs;
        }
        return kNone;
    }

    bool join_seams(std::uint32_t tile) {
        const TileView& view = live_.views[tile];
        if (!live_.frontiers.reserve(allocator_, view.header->slot_count)) return false;
        for (std::uint32_t slot = 0; slot < view.header->slot_count; ++slot) {
            const stored::Seam& seam = view.baked->seams[baked_slot(tile, slot)];
            if (seam.tile == kNone) continue;
            const TileView& other = live_.views[seam.tile];
            if (other.missing) {
                const auto [a, b] = ends_of(tile, slot);
                live_.frontiers.add({{tile, view.slots[slot].polygon}, a, b, seam.tile});
            }
            const std::uint32_t theirs =
                other.missing || seam.tile <= tile ? kNone : slot_across(tile, slot, seam);
            if (theirs == kNone) continue;
            stored::Seam& forth = live_.seams[live_.tiles[tile].first_slot + slot];
            stored::Seam& back = live_.seams[live_.tiles[seam.tile].first_slot + theirs];
            if (forth.tile != kNone || back.tile != kNone) continue;
            forth = {seam.tile, other.slots[theirs]};
            back = {tile, view.slots[slot]};
            if (!touch({view, back.slot.polygon}, {other, forth.slot.polygon})) return false;
        }
        return true;
    }

    bool list_borders(std::uint32_t tile) {
        const TileView& view = live_.views[tile];
        for (std::uint32_t index = 0; index < view.header->polygon_count && view.header->piece_count > 1;
             ++index) {
            const Face face(view, index);
            for (const stored::Corner& corner : std::span(face.corners, face.count)) {
                if (corner.edge == stored::Edge::border && corner.neighbour < index &&
                    !touch(face, {view, corner.neighbour}))
                    return false;
            }
        }
        return true;
    }

    std::uint32_t piece_of(const Face& face) const {
        return live_.tiles[mesh_.ref(face).tile].first_piece + face.polygon().piece;
    }

    bool touch(const Face& a, const Face& b) {
        if (a.piece().area == b.piece().area && a.piece().gate == b.piece().gate) {
            unite(live_.piece_regions, piece_of(a), piece_of(b));
            return true;
        }
        if (!live_.ways.reserve(allocator_, 2)) return false;
        live_.ways.add({piece_of(a), piece_of(b), kNone});
        live_.ways.add({piece_of(b), piece_of(a), kNone});
        return true;
    }

    bool make_regions() {
        const std::uint32_t count = number_sets(live_.piece_regions);
        if (!live_.regions.assign(allocator_, count) || !live_.baked_regions.assign(allocator_, count) ||
            !separate(allocator_, live_.sets, count)) {
            return false;
        }
        for (LiveData::Way& way : live_.ways) {
            way = {live_.piece_regions[way.from], live_.piece_regions[way.to], kNone};
            unite(live_.sets, way.from, way.to);
        }
        mesh_.profile.island_count = number_sets(live_.sets);
        for (const TileView& view : live_.views) {
            for (std::uint32_t piece = 0; piece < view.header->piece_count; ++piece) {
                live_.regions[view.regions[piece]].size +=
                    static_cast<float>(view.pieces[piece].size * mesh_.profile.unit * mesh_.profile.unit);
            }
            for (std::uint32_t index = 0; index < view.header->polygon_count; ++index) {
                const Face face(view, index);
                const std::uint32_t baked = view.baked->regions[face.whole().polygon().piece];
                stored::Region& region = live_.regions[face.region()];
                // The group stays as baked, since the landmarks go by it.
                region = {live_.sets[face.region()], mesh_.baked->regions[baked].group, region.size,
                          face.piece().gate, face.piece().area};
                live_.baked_regions[face.region()] = baked;
            }
        }
        mesh_.regions = live_.regions;
        mesh_.baked_regions = live_.baked_regions;
        return true;
    }

    /// An obstacle may push an anchor aside by the agent's radius. One that it covers is nowhere.
    stored::Anchor place(stored::Anchor anchor) const {
        if (anchor.tile == kNone) return anchor;
        const TileView& view = live_.views[anchor.tile];
        if (view.missing) return {anchor.position, kUnloaded.tile, kUnloaded.index};
        if (anchor.polygon >= view.baked->header->polygon_count) return {anchor.position, kNone};
        if (view.origins == nullptr) return anchor;
        const Face home(*view.baked, anchor.polygon);
        const Location found =
            find_nearest(mesh_, to_vec(anchor.position),
                         {mesh_.profile.radius + 0.05F, mesh_.profile.height / 2}, {.beside = &home});
        return {found ? std::array{found.position.x, found.position.y, found.position.z} : anchor.position,
                found.polygon.tile, found.polygon.index};
    }

    bool place_anchors() {
        const MeshData& baked = *mesh_.baked;
        for (std::size_t node = 0; node < baked.node_anchors.size(); ++node)
            live_.node_anchors[node] = place(baked.node_anchors[node]);
        if (!live_.ways.reserve(allocator_, baked.link_ends.size()) ||
            !live_.frontiers.reserve(allocator_, baked.links.size()))
            return false;
        for (std::uint32_t link = 0; link < baked.links.size(); ++link) {
            const std::size_t first = std::size_t{link} * 2;
            std::array ends{place(baked.link_ends[first]), place(baked.link_ends[first + 1])};
            const bool usable = ends[0].tile != kNone && ends[1].tile != kNone;
            for (std::size_t end = 0; end < 2; ++end) {
                const Location here = to_location(ends[end]);
                const Location there = to_location(ends[end ^ 1]);
                const bool leads_out = end == 0 || baked.links[link].two_way != 0;
                if (usable && leads_out) {
                    live_.ways.add(
                        {mesh_.face(here.polygon).region(), mesh_.face(there.polygon).region(), link});
                } else if (here && there.polygon == kUnloaded) {
                    const Point point = mesh_.to_point(here.position);
                    live_.frontiers.add(
                        {here.polygon, point, point, baked.link_ends[first + (end ^ 1)].tile, leads_out});
                }
                live_.link_ends[first + end] = usable ? ends[end] : stored::Anchor{ends[end].position, kNone};
            }
        }
        mesh_.frontiers = live_.frontiers;
        return true;
    }

    bool make_exits() {
        if (!live_.exits.assign(allocator_, live_.ways.size())) return false;
        for (const LiveData::Way& way : live_.ways) ++live_.regions[way.from].exits.count;
        std::uint32_t first = 0;
        for (stored::Region& region : live_.regions)
            region.exits = {std::exchange(first, first + region.exits.count), 0};
        for (const LiveData::Way& way : live_.ways) {
            stored::Range& range = live_.regions[way.from].exits;
            stored::Exit* exits = live_.exits.begin() + range.first;
            // A long border gives the same way many times in a row.
            const bool repeats = range.count > 0 && exits[range.count - 1].region == way.to &&
                                 exits[range.count - 1].link == way.link;
            if (!repeats && way.from != way.to) exits[range.count++] = {way.to, way.link};
        }
        mesh_.exits = live_.exits;
        return true;
    }

    LiveData& live_;
    MeshData& mesh_;
    const Allocator& allocator_;
};

}  // namespace

bool join_tiles(LiveData& live) {
    return Joiner(live).run();
}

}  // namespace ovenbird::nav
