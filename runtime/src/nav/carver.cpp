#include "runtime/src/nav/carver.h"

#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

/// A corner this near to a side, in units, counts as on it. That keeps cuts from making slivers.
constexpr double kSnap = 6;
/// How far along its edge a new corner may move to lie better on it. With rounding, less than kSnap.
constexpr int kShift = 3;
constexpr int kAttempts = 12;
constexpr double kGrowth = 2.7;  // Units, for each attempt.
/// More than any attempt adds.
constexpr double kMargin = 2 * kSnap + kAttempts * kGrowth;

/// The C library's sine differs between machines, and a replay must not.
Point direction_of(float degrees) {
    const double angle = std::remainder(double{degrees}, 360.0) * (3.14159265358979323846 / 180);
    Point sum;
    Point term{1, 0};
    for (int power = 1; power < 32; ++power) {
        sum = sum + term;
        term = Point{term.z, -term.x} * (angle / power);
    }
    return sum;
}

/// The whole-numbered point near `share` of an edge that is least to its left. The edge is over 2 kSnap long.
Point point_on(Point a, Point b, double share) {
    const Point along = b - a;
    const bool by_x = std::abs(along.x) >= std::abs(along.z);
    const double major = by_x ? along.x : along.z;
    const double minor = by_x ? along.z : along.x;
    const bool rounds_up = (major > 0) == by_x;
    Point best;
    double least = kForbidden;
    for (int attempt = 0; attempt <= 2 * kShift; ++attempt) {
        const int shift = (attempt + 1) / 2 * (attempt % 2 == 0 ? 1 : -1);
        const double step = std::floor(major * share + 0.5) + shift;
        const double exact = step * minor / major;
        const double rise = rounds_up ? std::ceil(exact) : std::floor(exact);
        if (std::abs(rise - exact) >= least) continue;
        least = std::abs(rise - exact);
        best = a + (by_x ? Point{step, rise} : Point{rise, step});
    }
    return best;
}

double sine_between(Point a, Point b) {
    return cross(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-9);
}

template <class T>
bool copy_list(const Allocator& allocator, const List<T>& from, List<T>& to) {
    to.truncate(0);
    if (!to.reserve(allocator, from.size())) return false;
    to.truncate(from.size());
    std::ranges::copy(from, to.begin());
    return true;
}

}  // namespace

Footprint::Footprint(const MeshData& mesh, const PlacedObstacle& obstacle)
    : centre(mesh.to_point(obstacle.position)),
      // A floor right under the ceiling that the obstacle stands on is clear of it.
      low(obstacle.position.y - mesh.profile.height * 0.95F),
      high(obstacle.position.y + obstacle.height) {
    constexpr double kCos = 0.86602540378443865;
    const Point width = direction_of(obstacle.facing);
    const Point depth{-width.z, width.x};
    Point local{1, 0};
    for (std::size_t side = 0; side < kSides; ++side) {
        normals[side] = width * local.x + depth * local.z;
        reaches_to[side] =
            (std::abs(local.x) * obstacle.half_width + std::abs(local.z) * obstacle.half_depth +
             obstacle.radius + std::max(mesh.profile.radius, 0.0F)) /
            mesh.profile.unit;
        local = {local.x * kCos - local.z * 0.5, local.x * 0.5 + local.z * kCos};
    }
    for (std::size_t side = 0; side < kSides; ++side) {
        const std::size_t next = (side + 1) % kSides;
        const Point along{-normals[side].z, normals[side].x};
        corners[side] =
            normals[side] * reaches_to[side] + along * (2 * (reaches_to[next] - reaches_to[side] * kCos));
        extent = {std::max(extent.x, std::abs(corners[side].x) + kMargin),
                  std::max(extent.z, std::abs(corners[side].z) + kMargin)};
    }
}

bool Footprint::reaches(const TileView& tile) const {
    constexpr double kHalf = stored::kTileUnits / 2.0;
    const Point away = centre - tile.offset - Point{kHalf, kHalf};
    return std::abs(away.x) <= extent.x + kHalf && std::abs(away.z) <= extent.z + kHalf;
}

/// A cell's half-edges in order. It is empty if they are too many.
struct Carver::Ring {
    std::uint32_t next(std::uint32_t at) const { return at + 1 == count ? 0 : at + 1; }
    std::uint32_t previous(std::uint32_t at) const { return (at == 0 ? count : at) - 1; }

    std::array<std::uint32_t, 3 * stored::kMaxCorners> edges;
    std::uint32_t count = 0;
};

Carver::Ring Carver::ring_of(std::uint32_t cell) const {
    Ring ring;
    std::uint32_t edge = cells_[cell].edge;
    do {
        if (ring.count == ring.edges.size()) return {};
        ring.edges[ring.count++] = edge;
        edge = edges_[edge].next;
    } while (edge != cells_[cell].edge);
    return ring;
}

void Carver::begin(const Allocator& allocator, const TileView& baked) {
    allocator_ = allocator;
    baked_ = &baked;
    changed_ = false;
    has_memory_ = true;
    edges_.truncate(0);
    cells_.truncate(0);
}

bool Carver::unpack() {
    const TileView& tile = *baked_;
    if (cells_.size() > 0) return true;
    if (!edges_.reserve(allocator_, tile.header->corner_count) ||
        !cells_.reserve(allocator_, tile.header->polygon_count))
        return false;
    for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
        const Face face(tile, index);
        const std::uint32_t first = face.polygon().first_corner;
        cells_.add({first, static_cast<std::uint16_t>(index)});
        for (std::uint32_t at = 0; at < face.count; ++at) {
            const stored::Corner& corner = face.corners[at];
            HalfEdge edge{face.point(at), tile.vertices[corner.vertex].y, first + face.next(at), kNone,
                          index};
            if (corner.edge == stored::Edge::seam) {
                edge.slot = corner.neighbour;
            } else if (corner.edge != stored::Edge::wall && corner.neighbour != index) {
                edge.twin = tile.polygons[corner.neighbour].first_corner + corner.neighbour_edge;
            }
            edges_.add(edge);
        }
    }
    return true;
}

/// For one cut.
bool Carver::make_room() {
    has_memory_ = has_memory_ && edges_.reserve(allocator_, 6) && cells_.reserve(allocator_, 1);
    return has_memory_;
}

bool Carver::overlaps(std::uint32_t cell, const Footprint& footprint) const {
    constexpr double kStep = 1 << stored::kBoxShift;
    const Face whole(*baked_, cells_[cell].origin);
    const auto& box = whole.polygon().box;
    const Point least = footprint.centre - baked_->offset - footprint.extent;
    const Point most = footprint.centre - baked_->offset + footprint.extent;
    if (cells_[cell].dropped || box[0] * kStep > most.x || box[1] * kStep > most.z ||
        (box[2] + 1) * kStep < least.x || (box[3] + 1) * kStep < least.z) {
        return false;
    }
    const Ring ring = ring_of(cell);
    const auto point = [&](std::uint32_t at) { return edges_[ring.edges[at]].at - footprint.centre; };
    for (std::size_t side = 0; side < Footprint::kSides; ++side) {
        double nearest = kForbidden;
        for (std::uint32_t at = 0; at < ring.count; ++at)
            nearest = std::min(nearest, dot(point(at), footprint.normals[side]));
        if (nearest >= footprint.reaches_to[side]) return false;
    }
    for (std::uint32_t at = 0; at < ring.count; ++at) {
        const Point along = point(ring.next(at)) - point(at);
        const auto is_within = [&](Point corner) { return cross(along, corner - point(at)) > 0; };
        if (std::ranges::none_of(footprint.corners, is_within)) return false;
    }
    const float y = height_in(whole, nearest_in(whole, footprint.centre));
    return y >= footprint.low && y <= footprint.high;
}

/// Gives the half-edge that starts at the new corner.
std::uint32_t Carver::split_edge(std::uint32_t edge, Point at) {
    const Point low = baked_->offset;
    at = {std::clamp(at.x, low.x, low.x + stored::kTileUnits),
          std::clamp(at.z, low.z, low.z + stored::kTileUnits)};
    const float y = height_in(Face(*baked_, cells_[edges_[edge].cell].origin), at);
    const auto split = [&](std::uint32_t first) {
        HalfEdge second = edges_[first];
        second.at = at;
        second.y = y;
        second.is_cut = second.slot != kNone;
        cells_[second.cell].dented = true;
        return edges_[first].next = edges_.add(second);
    };
    const std::uint32_t added = split(edge);
    if (const std::uint32_t twin = edges_[edge].twin; twin != kNone) {
        edges_[edge].twin = split(twin);
        edges_[twin].twin = added;
    }
    changed_ = true;
    return added;
}

/// The corners from `from` up to `to` become a new cell, which it gives.
std::uint32_t Carver::split_cell(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t old = edges_[from].cell;
    cells_[old].dented = true;
    cells_[old].edge = to;
    const std::uint32_t added = cells_.add(cells_[old]);
    cells_[added].edge = from;
    const std::uint32_t first = size32(edges_);
    const auto close = [&](std::uint32_t start, std::uint32_t end, std::uint32_t cell, std::uint32_t twin) {
        std::uint32_t last = start;
        for (edges_[last].cell = cell; edges_[last].next != end; edges_[last].cell = cell)
            last = edges_[last].next;
        edges_[last].next = edges_.add({edges_[end].at, edges_[end].y, start, twin, cell});
    };
    close(from, to, added, first + 1);
    close(to, from, old, first);
    return added;
}

/// Leaves `cell` with what is inside one side.
bool Carver::cut(std::uint32_t cell, Point normal, double offset) {
    const Ring ring = ring_of(cell);
    if (ring.count == 0 || !make_room()) return false;
    const auto point = [&](std::uint32_t at) { return edges_[ring.edges[at]].at; };
    const auto beyond = [&](std::uint32_t at) { return dot(point(at), normal) - offset; };
    std::uint32_t top = 0;
    double deepest = 0;
    for (std::uint32_t at = 0; at < ring.count; ++at) {
        if (beyond(at) > beyond(top)) top = at;
        deepest = std::min(deepest, beyond(at));
    }
    if (deepest >= -kSnap) cells_[cell].inside = false;
    if (deepest >= -kSnap || beyond(top) <= kSnap) return true;

    std::uint32_t first = top;
    std::uint32_t last = top;
    while (beyond(first) > kSnap) first = ring.previous(first);
    while (beyond(last) > kSnap) last = ring.next(last);
    const auto crossing = [&](std::uint32_t end, std::uint32_t start) {
        if (beyond(end) >= -kSnap) return ring.edges[end];
        const std::uint32_t after = ring.next(start);
        return split_edge(ring.edges[start], point_on(point(start), point(after),
                                                      beyond(start) / (beyond(start) - beyond(after))));
    };
    const std::uint32_t from = crossing(first, first);
    const std::uint32_t to = crossing(last, ring.previous(last));
    if (from == to || edges_[to].next == from) return false;
    const std::uint32_t outside = split_cell(from, to);
    cells_[outside].inside = false;
    return true;
}

/// Splits pieces off a cell until it is convex. They are left for later.
bool Carver::repair(std::uint32_t cell) {
    while (true) {
        const Ring ring = ring_of(cell);
        const auto point = [&](std::uint32_t at) { return edges_[ring.edges[at]].at; };
        const auto ahead = [&](std::uint32_t at) { return point(ring.next(at)) - point(at); };
        const auto behind = [&](std::uint32_t at) { return point(ring.previous(at)) - point(at); };
        std::uint32_t dent = ring.count > stored::kMaxCorners ? 0 : kNone;
        for (std::uint32_t at = 0; at < ring.count; ++at) {
            const double turn = cross(ahead(at), behind(at));
            if (turn == 0 && dot(ahead(at), behind(at)) >= 0) return false;
            if (turn < 0) dent = at;
        }
        if (ring.count < 3) return false;
        if (dent == kNone) return true;

        std::uint32_t best = kNone;
        double widest = 0;
        for (std::uint32_t at = 0; at < ring.count; ++at) {
            const Point across = point(at) - point(dent);
            const double narrowest =
                std::min({sine_between(ahead(dent), across), sine_between(across, behind(dent)),
                          sine_between(across, ahead(at)), sine_between(behind(at), across)});
            if (narrowest <= widest) continue;
            widest = narrowest;
            best = at;
        }
        if (best == kNone || !make_room()) return false;
        split_cell(ring.edges[dent], ring.edges[best]);
    }
}

bool Carver::repair_all() {
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        if (cells_[cell].dented && !cells_[cell].dropped && !repair(cell)) return false;
        cells_[cell].dented = false;
    }
    return true;
}

bool Carver::try_carve(const Footprint& footprint, double margin) {
    // The long sides first, so that the others cut off small corners only.
    constexpr std::array<std::size_t, Footprint::kSides> kOrder{0, 6, 3, 9, 1, 2, 4, 5, 7, 8, 10, 11};
    const std::uint32_t count = size32(cells_);
    for (const std::size_t side : kOrder) {
        const Point normal = footprint.normals[side];
        const double offset = dot(footprint.centre, normal) + footprint.reaches_to[side] + margin;
        for (std::uint32_t cell = 0; cell < count; ++cell) {
            if (cells_[cell].inside && !cut(cell, normal, offset)) return false;
        }
    }
    for (Cell& cell : cells_) cell.dropped |= std::exchange(cell.inside, false);
    return repair_all();
}

bool Carver::carve(const Footprint& footprint) {
    if (!unpack()) return false;
    bool any = false;
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell)
        any |= cells_[cell].inside = overlaps(cell, footprint);
    if (!any) return true;
    changed_ = true;
    if (!copy_list(allocator_, edges_, old_edges_) || !copy_list(allocator_, cells_, old_cells_))
        return false;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
        if (try_carve(footprint, kSnap + attempt * kGrowth)) return true;
        if (!has_memory_ || !copy_list(allocator_, old_edges_, edges_) ||
            !copy_list(allocator_, old_cells_, cells_))
            return false;
    }
    // Too much ground lost is better than a path through the obstacle.
    for (Cell& cell : cells_) cell.dropped |= std::exchange(cell.inside, false);
    return true;
}

bool Carver::match(std::uint32_t slot, Point at) {
    if (!unpack() || !make_room()) return false;
    for (std::uint32_t index = 0; index < edges_.size(); ++index) {
        const HalfEdge& edge = edges_[index];
        if (edge.slot != slot || cells_[edge.cell].dropped) continue;
        const Point a = edge.at - at;
        const Point b = edges_[edge.next].at - at;
        if (cross(a, b) != 0 || dot(a, b) >= 0) continue;
        const std::uint32_t added = split_edge(index, at);
        edges_[added].is_cut = false;
        // The corner is straight, so all that can be wrong is that there are too many.
        if (repair_all()) return true;
        for (Cell& cell : cells_) cell.dropped |= std::exchange(cell.dented, false);
        break;
    }
    return has_memory_;
}

}  // namespace ovenbird::nav
