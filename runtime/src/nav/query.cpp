#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/scratch.h"

namespace ovenbird::nav {
namespace {

bool list_link_ends(QueryData& scratch) {
    const MeshData& mesh = *scratch.mesh;
    const auto count = static_cast<std::uint32_t>(mesh.link_ends.size());
    if (count == 0) return true;
    if (!scratch.first_link_end.allocate(scratch.allocator, mesh.polygon_count, kNone) ||
        !scratch.next_link_end.allocate(scratch.allocator, count) ||
        !scratch.link_points.allocate(scratch.allocator, count)) {
        return false;
    }
    for (std::uint32_t end = 0; end < count; ++end) {
        const Location location = to_location(mesh.link_ends[end]);
        if (!location) continue;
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
    std::uint32_t count = scratch.goal_root() + 1;
    if (std::ranges::adjacent_find(mesh.regions, std::ranges::not_equal_to(), &stored::Region::area) ==
        mesh.regions.end()) {
        return count;
    }
    if (!scratch.border_roots.allocate(scratch.allocator, mesh.corner_count, kNone) ||
        !scratch.glimpses.allocate(scratch.allocator, mesh.vertex_count)) {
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

/// A search moves the clock by less than this, so it never runs out within one.
constexpr Stamp kClockMargin = kAlways / 2;

void rewind_clock(QueryData& scratch) {
    if (scratch.clock < kAlways - kClockMargin) return;
    scratch.clock = 0;
    for (Root& root : scratch.roots) root.version = 0;
    for (Glimpse& glimpse : scratch.glimpses) glimpse.stamp = 0;
    for (Stamp& mark : scratch.region_marks) mark = 0;
    for (Stamp& stamp : scratch.wanted) stamp = stamp == kAlways ? kAlways : 0;
}

/// Marks the regions that can be reached with the clock's new value, and lists them in `region_queue`. Stops
/// early at `wanted`. Gives how many it listed.
std::uint32_t flood_regions(QueryData& scratch, const Ground& ground, std::uint32_t wanted) {
    const MeshData& mesh = *scratch.mesh;
    const OverlayData& rules = *ground.rules;
    const Stamp mark = ++scratch.clock;
    std::uint32_t count = 0;
    const auto reach = [&](std::uint32_t region) {
        scratch.region_marks[region] = mark;
        scratch.region_queue[count++] = region;
    };
    reach(ground.own_region);
    for (std::uint32_t done = 0; done < count && scratch.region_queue[done] != wanted; ++done) {
        const stored::Range exits = mesh.regions[scratch.region_queue[done]].exits;
        for (const stored::Exit& exit : mesh.exits.subspan(exits.first, exits.count)) {
            const stored::Region& region = mesh.regions[exit.region];
            const bool shut = rules.closed(region.gate) || rules.area_costs[region.area] == kForbidden ||
                              (exit.link != kNone &&
                               (rules.link_disabled[exit.link] || rules.closed(mesh.links[exit.link].gate)));
            if (!shut && scratch.region_marks[exit.region] != mark) reach(exit.region);
        }
    }
    return count;
}

bool can_reach(QueryData& scratch, const Ground& ground, std::uint32_t region) {
    const stored::Region& from = scratch.mesh->regions[ground.own_region];
    const stored::Region& to = scratch.mesh->regions[region];
    if (from.group != to.group) return false;
    if (from.island == to.island && ground.rules->closed_gates == 0 && !ground.rules->forbids_areas)
        return true;
    flood_regions(scratch, ground, region);
    return scratch.region_marks[region] == scratch.clock;
}

Location nearest_reachable(QueryData& scratch, const Ground& ground, const Location& from, Vec3 goal) {
    flood_regions(scratch, ground, kNone);
    const Filter filter{.region_marks = scratch.region_marks.begin(), .mark = scratch.clock};
    // Looking nearby first spares a scan of the whole mesh. The start itself bounds how far to look.
    const float farthest = length(goal - from.position);
    for (float reach = 4;; reach *= 4) {
        const Location found = find_nearest(*scratch.mesh, goal, {reach, reach}, filter);
        if (found && length(found.position - goal) <= reach) return found;
        if (reach >= farthest) return found ? found : from;
    }
}

/// Copies a found path out, leaving out the points at which it does not turn.
void write_path(const QueryData& scratch, const Location& from, const Location& to, bool exact,
                std::span<PathPoint> points, PathResult& result) {
    const MeshData& mesh = *scratch.mesh;
    Point last = scratch.roots[scratch.start_root()].position;
    double length_units = 0;
    double cost = 0;
    const auto add = [&](Point at, const Location& location, std::uint32_t link = kNone) {
        length_units += length(at - last);
        last = at;
        if (result.point_count < points.size())
            points[result.point_count] = {location.position, location.polygon, link};
        ++result.point_count;
    };
    add(last, from);
    for (std::uint32_t index = scratch.start_root(); index != scratch.goal_root();) {
        cost += scratch.roots[index].cost * mesh.profile.unit;
        index = scratch.roots[index].parent;
        const Root& root = scratch.roots[index];
        if (index == scratch.goal_root()) {
            add(root.position, to);
        } else if (scratch.is_link_root(index)) {
            const std::uint32_t end = index - scratch.first_link_root();
            const Location entry = to_location(mesh.link_ends[end ^ 1]);
            const Location exit = to_location(mesh.link_ends[end]);
            add(scratch.approach(index), entry, end / 2);
            add(root.position, exit);
            cost += length(exit.position - entry.position) * (exact ? 1 : mesh.links[end / 2].cost);
        } else {
            const Point in = root.position - last;
            const Point out = scratch.approach(root.parent) - root.position;
            const bool on_an_end = dot(in, in) < 1 || (dot(out, out) < 1 && root.parent >= mesh.vertex_count);
            if (on_an_end || (cross(in, out) == 0 && dot(in, out) > 0)) continue;
            const Face face = root.at.face();
            const float y = scratch.is_border_root(index)
                                ? height_in(face, root.position)
                                : face.tile->vertices[face.corners[root.at.edge].vertex].y;
            add(root.position, {mesh.to_world(root.position, y), mesh.ref(face)});
        }
    }
    result.length = static_cast<float>(length_units * mesh.profile.unit);
    result.cost = static_cast<float>(cost);
}

/// `share` runs from 0 to 1 over the piece's ground.
Location point_in_piece(const MeshData& mesh, const TileView& tile, std::uint32_t piece, double share,
                        Random& random) {
    double left = share * tile.pieces[piece].size;
    Face face;
    std::uint32_t corner = 0;
    for (std::uint32_t index = 0; index < tile.header->polygon_count && left >= 0; ++index) {
        if (tile.polygons[index].piece != piece) continue;
        face = Face(tile, index);
        for (corner = 1; corner + 1 < face.count && left >= 0; ++corner) {
            left -= cross(face.point(corner) - face.point(0), face.point(corner + 1) - face.point(0)) / 2;
        }
    }
    if (face.tile == nullptr) return {};
    const double u = random.uniform();
    const double v = random.uniform();
    const bool fold = u + v > 1;
    const Point first = face.point(0);
    return location_in(mesh, face,
                       first + (face.point(corner - 1) - first) * (fold ? 1 - u : u) +
                           (face.point(corner) - first) * (fold ? 1 - v : v));
}

bool is_on(const MeshData& mesh, const Location& location) {
    return mesh.has(location.polygon) && is_finite(location.position);
}

}  // namespace

const char* to_string(PathStatus status) {
    switch (status) {
        case PathStatus::complete:
            return "complete";
        case PathStatus::partial:
            return "partial";
        case PathStatus::off_mesh:
            return "off_mesh";
        case PathStatus::unreachable:
            return "unreachable";
        case PathStatus::out_of_scratch:
            return "out_of_scratch";
        case PathStatus::searching:
            return "searching";
        case PathStatus::no_known_path:
            return "no_known_path";
        case PathStatus::missing_tiles:
            return "missing_tiles";
    }
    return "unknown";
}

Result<Query> Query::create(Mesh mesh, const QueryLimits& limits, const Allocator& allocator) {
    Query query(create_data<QueryData>(allocator));
    if (query.data_ == nullptr) return Status::out_of_memory;
    QueryData& scratch = *query.data_;
    const MeshData& data = mesh.data();
    scratch.mesh = &data;
    const std::optional<std::uint32_t> roots = number_border_roots(scratch);
    if (!roots) return Status::out_of_memory;
    const std::uint32_t open_nodes = limits.open_nodes != 0 ? limits.open_nodes : 4096 + *roots * 2;
    if (!scratch.roots.allocate(allocator, *roots) || !scratch.queue.allocate(allocator, open_nodes) ||
        !scratch.wanted.allocate(allocator, data.polygon_count) ||
        !scratch.region_marks.allocate(allocator, data.regions.size()) ||
        !scratch.region_queue.allocate(allocator, data.regions.size()) || !list_link_ends(scratch)) {
        return Status::out_of_memory;
    }
    return query;
}

Query::Query(Query&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Query& Query::operator=(Query&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Query::~Query() {
    destroy_data(data_);
}

PathResult Query::find_path(const Location& from, const Location& to, std::span<PathPoint> points,
                            const PathOptions& options) {
    const MeshData& mesh = *data_->mesh;
    if (!is_on(mesh, from) || !is_on(mesh, to)) return {.status = PathStatus::off_mesh};
    rewind_clock(*data_);
    const Face start = mesh.face(from.polygon);
    const Ground ground(mesh.rules(options.overlay), start);
    const bool reached = can_reach(*data_, ground, mesh.face(to.polygon).region());
    if (!reached && !options.allow_partial) return {.status = PathStatus::unreachable};
    const Location end = reached ? to : nearest_reachable(*data_, ground, from, to.position);
    const Face goal = mesh.face(end.polygon);

    PathResult result = search_path(*data_, {.ground = ground,
                                             .start_face = start,
                                             .start = strictly_inside(start, mesh.to_point(from.position)),
                                             .goal_face = goal,
                                             .goal = strictly_inside(goal, mesh.to_point(end.position)),
                                             .exact = options.exact});
    if (result.status != PathStatus::complete) return result;
    if (!options.exact && ground.rules->costs_differ) refine_path(*data_, ground);
    write_path(*data_, from, end, options.exact, points, result);
    if (!reached) result.status = PathStatus::partial;
    return result;
}

bool Query::reachable(const Location& from, const Location& to, const Overlay* overlay) {
    const MeshData& mesh = *data_->mesh;
    if (!is_on(mesh, from) || !is_on(mesh, to)) return false;
    rewind_clock(*data_);
    return can_reach(*data_, Ground(mesh.rules(overlay), mesh.face(from.polygon)),
                     mesh.face(to.polygon).region());
}

Location Query::random_point(const Location& from, Random& random, const Overlay* overlay) {
    const MeshData& mesh = *data_->mesh;
    if (!is_on(mesh, from)) return {};
    rewind_clock(*data_);
    const std::uint32_t count =
        flood_regions(*data_, Ground(mesh.rules(overlay), mesh.face(from.polygon)), kNone);
    double total = 0;
    for (const std::uint32_t region : std::span(data_->region_queue.begin(), count))
        total += mesh.regions[region].size;
    double left =
        static_cast<double>(random.next() >> 11) * 0x1p-53 * total / (mesh.profile.unit * mesh.profile.unit);
    for (const TileView& tile : mesh.tiles) {
        for (std::uint32_t piece = 0; piece < tile.header->piece_count; ++piece) {
            if (data_->region_marks[tile.regions[piece]] != data_->clock) continue;
            const double size = tile.pieces[piece].size;
            if (left < size) return point_in_piece(mesh, tile, piece, left / size, random);
            left -= size;
        }
    }
    return from;  // Rounding left a crumb past the last piece.
}

}  // namespace ovenbird::nav
