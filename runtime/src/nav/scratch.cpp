#include "runtime/src/nav/scratch.h"

#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

/// A live mesh gets room to grow in.
std::size_t with_slack(const QueryData& scratch, std::size_t count) {
    return scratch.mesh->baked != nullptr ? count + count / 2 + 256 : count;
}

/// For elements whose stamps tell that they are old.
template <class T>
bool make_room(const QueryData& scratch, Buffer<T>& buffer, std::size_t count) {
    return buffer.size() >= count || buffer.allocate(scratch.allocator, with_slack(scratch, count));
}

bool refill(const QueryData& scratch, Buffer<std::uint32_t>& buffer, std::size_t count, std::uint32_t value) {
    if (!make_room(scratch, buffer, count)) return false;
    std::ranges::fill(buffer, value);
    return true;
}

bool list_link_ends(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    const std::uint32_t count = size32(mesh.link_ends);
    if (count == 0) return true;
    if (!refill(scratch, scratch.first_link_end, std::max(mesh.polygon_count, 1U), kNone) ||
        !make_room(scratch, scratch.next_link_end, count) ||
        !make_room(scratch, scratch.link_points, count)) {
        return false;
    }
    for (std::uint32_t end = 0; end < count; ++end) {
        const Location location = to_location(mesh.link_ends[end]);
        if (!mesh.has(location.polygon) || !mesh.has(to_location(mesh.link_ends[end ^ 1]).polygon)) continue;
        const Face face = mesh.face(location.polygon);
        scratch.link_points[end] = strictly_inside(face, mesh.to_point(location.position));
        want_polygon(scratch, face, kAlways);
        if (end % 2 == 0 || mesh.links[end / 2].two_way != 0) {
            scratch.next_link_end[end] = std::exchange(scratch.first_link_end[face.id()], end);
        }
    }
    return true;
}

/// Gives the number of roots in all, or nothing when there is no memory.
std::optional<std::uint32_t> number_border_roots(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    std::uint32_t count = scratch.first_border_root();
    scratch.has_borders = std::ranges::adjacent_find(mesh.regions, std::ranges::not_equal_to(),
                                                     &stored::Region::area) != mesh.regions.end();
    if (!scratch.has_borders) return count;
    if (!refill(scratch, scratch.border_roots, mesh.corner_count, kNone) ||
        !make_room(scratch, scratch.glimpses, mesh.vertex_count)) {
        return std::nullopt;
    }
    for (const TileView& tile : mesh.tiles) {
        for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
            const Face face(tile, index);
            for (std::uint32_t edge = 0; edge < face.count; ++edge) {
                const Side side = mesh.across(tile, face.corners[edge]);
                if (!side || side.face().polygon().area <= face.polygon().area) continue;
                const Face other = side.face();
                scratch.border_roots[face.corner_id(edge)] = count;
                scratch.border_roots[other.corner_id(side.edge)] = count;
                count += std::max(border_point_count(mesh, face, edge),
                                  border_point_count(mesh, other, side.edge));
            }
        }
    }
    return count;
}

bool lay_out(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    const std::optional<std::uint32_t> roots = number_border_roots(scratch);
    if (!roots) return false;
    // The spots and pinches are mostly unused.
    const std::size_t wanted = 4096 + std::size_t{*roots - Outlook::kMaxSpots - kPinchRoots} * 2;
    const std::size_t given = scratch.limits.open_nodes;
    if (scratch.queue.capacity() < (given != 0 ? given : wanted) &&
        !scratch.queue.allocate(scratch.allocator, static_cast<std::uint32_t>(
                                                       given != 0 ? given : with_slack(scratch, wanted)))) {
        return false;
    }
    const std::size_t regions =
        std::max(mesh.regions.size(), mesh.baked != nullptr ? mesh.baked->regions.size() : 0);
    return make_room(scratch, scratch.roots, *roots) &&
           refill(scratch, scratch.wanted, mesh.polygon_count, 0) &&
           make_room(scratch, scratch.outlook.notes, mesh.polygon_count) &&
           make_room(scratch, scratch.region_marks, regions) &&
           make_room(scratch, scratch.region_queue, regions) && list_link_ends(scratch);
}

/// A path query moves the clock by less than this, so it never runs out within one.
constexpr Stamp kClockMargin = kAlways / 2;

void rewind_clock(QueryData& scratch) {
    scratch.clock = 0;
    for (Root& root : scratch.roots) root.version = 0;
    for (Glimpse& glimpse : scratch.glimpses) glimpse.stamp = 0;
    for (PolygonNote& note : scratch.outlook.notes) note.stamp = 0;
    for (Stamp& mark : scratch.region_marks) mark = 0;
    for (Stamp& stamp : scratch.wanted) stamp = stamp == kAlways ? kAlways : 0;
}

}  // namespace

bool prepare(QueryData& scratch) {
    scratch.job.stage = PathJob::Stage::none;
    if (scratch.clock >= kAlways - kClockMargin) rewind_clock(scratch);
    if (scratch.revision == scratch.mesh->revision) return true;
    if (!lay_out(scratch)) return false;
    scratch.revision = scratch.mesh->revision;
    return true;
}

}  // namespace ovenbird::nav
