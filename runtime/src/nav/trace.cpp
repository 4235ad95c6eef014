#include "runtime/src/nav/trace.h"

#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/outlook.h"

namespace ovenbird::nav {
namespace {

Side open_side(const MeshData& mesh, const Ground& ground, const Face& face, std::uint32_t edge) {
    const Side side = mesh.across(*face.tile, face.corners[edge]);
    const bool open = side && ground.cost(side.face()) != kForbidden &&
                      (ground.outlook == nullptr || ground.outlook->knows(side.face()));
    return open ? side : Side();
}

Point nearest_on_edge(const Face& face, std::uint32_t edge, Point point) {
    return nearest_on_segment(face.point(edge), face.point(face.next(edge)), point);
}

/// Moves the trace to the polygon around a corner that the line goes on into. If there is none, the trace is
/// blocked by whichever of the two walls there comes nearer to the target.
void pass_corner(const MeshData& mesh, const Ground& ground, std::uint32_t first_corner, Point direction,
                 Point to, Trace& result) {
    const Face first = result.face;
    const Point pivot = first.point(first_corner);
    double nearest = std::numeric_limits<double>::infinity();
    result.wall = first_corner;
    for (const bool clockwise : {true, false}) {
        Face face = first;
        std::uint32_t corner = first_corner;
        do {
            const std::uint32_t edge = clockwise ? corner : face.previous(corner);
            const Side side = open_side(mesh, ground, face, edge);
            if (!side) {
                const double distance = length(nearest_on_edge(face, edge, to) - to);
                if (distance < nearest) {
                    nearest = distance;
                    result.face = face;
                    result.wall = edge;
                }
                break;
            }
            face = side.face();
            corner = clockwise ? face.next(side.edge) : side.edge;
            if (cross(face.point(face.next(corner)) - pivot, direction) >= 0 &&
                cross(direction, face.point(face.previous(corner)) - pivot) >= 0) {
                result.face = face;
                result.wall = kNone;
                return;
            }
        } while (face.corners + corner != first.corners + first_corner);
    }
}

/// The edge through which a line leaves a polygon. kNone if it misses.
std::uint32_t exit_edge(const Face& face, Point from, Point direction) {
    double side_a = cross(direction, face.point(0) - from);
    for (std::uint32_t edge = 0; edge < face.count; ++edge) {
        const double side_b = cross(direction, face.point(face.next(edge)) - from);
        if (side_a <= 0 && side_b >= 0 && side_a != side_b) return edge;
        side_a = side_b;
    }
    return kNone;
}

/// A point of the polygon on the lattice. Unlike strictly_inside, it leaves a corner where it is.
Point start_in(const Face& face, Point point) {
    const Point rounded = on_lattice(point);
    return nearest_in(face, rounded) == rounded ? rounded : strictly_inside(face, point);
}

/// Goes on from any corner that the line clips by no more than rounding explains.
Trace trace_grazing(const MeshData& mesh, const Ground& ground, const Face& face, Point from, Point to) {
    constexpr double kClip = 0.25;  // Units.
    constexpr int kMaxCorners = 4;
    Trace result = trace(mesh, ground, face, from, to);
    for (int count = 0; count < kMaxCorners && result.blocked(); ++count) {
        const auto is_clipped = [&](Point corner) {
            return corner != from && corner != result.end &&
                   length(nearest_on_segment(from, to, corner) - corner) <= kClip;
        };
        const std::array ends{result.face.point(result.wall),
                              result.face.point(result.face.next(result.wall))};
        const auto corner = std::ranges::find_if(ends, is_clipped);
        if (corner == ends.end()) break;
        from = *corner;
        result = trace(mesh, ground, result.face, from, to);
    }
    return result;
}

}  // namespace

Trace trace(const MeshData& mesh, const Ground& ground, Face face, Point from, Point to, double share) {
    Trace result{.face = face, .end = from};
    const Point direction = to - from;
    const Point stop = share == 1 ? to : from + direction * share;
    const auto walk_to = [&](Point point) {
        result.cost += length(point - result.end) * ground.cost(result.face);
        if (ground.outlook != nullptr && ground.outlook->is_against(result.face, point - result.end))
            result.cost = kForbidden;
        result.end = point;
    };
    if (from == to) return result;
    // A line meets a convex polygon once. The limit is for assets whose polygons are not what they claim.
    for (std::uint32_t step = 0; step <= mesh.polygon_count; ++step) {
        face = result.face;
        const std::uint32_t edge = exit_edge(face, from, direction);
        if (edge == kNone) break;
        const Point a = face.point(edge);
        const Point b = face.point(face.next(edge));
        if (cross(b - a, stop - a) >= 0) {
            walk_to(stop);
            return result;
        }
        const double side_a = cross(direction, a - from);
        const double side_b = cross(direction, b - from);
        if (side_a == 0 || side_b == 0) {
            walk_to(side_a == 0 ? a : b);
            pass_corner(mesh, ground, side_a == 0 ? edge : face.next(edge), direction, to, result);
        } else {
            walk_to(a + (b - a) * (side_a / (side_a - side_b)));
            if (const Side side = open_side(mesh, ground, face, edge)) {
                result.face = side.face();
            } else {
                result.wall = edge;
            }
        }
        if (result.blocked()) return result;
    }
    result.wall = 0;
    return result;
}

RayHit cast_ray(const MeshData& mesh, const OverlayData& rules, const Location& from, Vec3 to) {
    if (!mesh.has(from.polygon) || !is_finite(from.position) || !is_finite(to)) return {.blocked = true};
    // Undoes the rounding of corners to floats, so that a ray between two of them grazes both.
    const auto in_units = [&](Vec3 world) {
        const Point point = mesh.to_point(world);
        const Point whole{std::floor(point.x + 0.5), std::floor(point.z + 0.5)};
        return mesh.to_world(whole, world.y) == world ? whole : on_lattice(point);
    };
    const Face start = mesh.face(from.polygon);
    const Point target = in_units(to);
    const Trace result =
        trace_grazing(mesh, Ground(rules, start), start, start_in(start, in_units(from.position)), target);
    const Face& face = result.face;
    if (!result.blocked() || length(nearest_in(face, target) - target) <= 1) {
        return {.end = {{to.x, height_in(face, target), to.z}, mesh.ref(face)}};
    }
    const Point along = face.point(face.next(result.wall)) - face.point(result.wall);
    const Point normal = Point{-along.z, along.x} * (1 / std::max(length(along), 1.0));
    return {.blocked = true,
            .end = location_in(mesh, face, result.end),
            .normal = {static_cast<float>(normal.x), 0, static_cast<float>(normal.z)}};
}

Location slide_along(const MeshData& mesh, const OverlayData& rules, const Location& from, Vec3 to) {
    constexpr int kMaxWalls = 16;
    if (!mesh.has(from.polygon) || !is_finite(from.position)) return {};
    if (!is_finite(to)) return from;
    Face face = mesh.face(from.polygon);
    const Ground ground(rules, face);
    const Point target = on_lattice(mesh.to_point(to));
    Point at = start_in(face, mesh.to_point(from.position));
    for (int wall = 0; wall < kMaxWalls; ++wall) {
        const Trace result = trace(mesh, ground, face, at, target);
        face = result.face;
        if (!result.blocked()) return {{to.x, height_in(face, target), to.z}, mesh.ref(face)};
        const Point slid = nearest_on_edge(face, result.wall, target);
        const bool at_corner = slid == face.point(result.wall) || slid == face.point(face.next(result.wall));
        const bool stuck = slid == at;
        at = slid;
        if (!at_corner || stuck) break;
    }
    return location_in(mesh, face, at);
}

}  // namespace ovenbird::nav
