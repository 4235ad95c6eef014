#include "tests/runtime/nav/oracle.h"

#include <algorithm>
#include <queue>

#include "runtime/src/nav/data.h"

namespace ovenbird::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Spot>
double turn(const Spot& a, const Spot& b, const Spot& c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/// Whether two closed segments have a point in common.
template <class Spot>
bool touch(const Spot& a, const Spot& b, const Spot& c, const Spot& d) {
    return std::max(a.x, b.x) >= std::min(c.x, d.x) && std::max(c.x, d.x) >= std::min(a.x, b.x) &&
           std::max(a.z, b.z) >= std::min(c.z, d.z) && std::max(c.z, d.z) >= std::min(a.z, b.z) &&
           turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

}  // namespace

VisibilityOracle::VisibilityOracle(const nav::Asset& asset, nav::Mesh mesh, const nav::Overlay& overlay)
    : mesh_(mesh), tile_starts_{0} {
    const auto passable = [&](std::uint32_t gate) { return gate == nav::kNone || overlay.gate_open(gate); };
    const auto open = [&](nav::PolygonRef ref) {
        const nav::PolygonInfo polygon = mesh.polygon(ref);
        return polygon.corner_count > 0 && passable(polygon.gate) &&
               overlay.area_cost(polygon.area) != nav::kForbidden;
    };
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        tile_starts_.push_back(tile_starts_.back() + mesh.polygon_count(tile));
    }
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.polygon_count(tile); ++index) {
            Polygon& polygon = polygons_.emplace_back();
            const nav::Face face = mesh.data().face({tile, index});
            for (std::uint32_t corner = 0; corner < face.count; ++corner) {
                const nav::PolygonRef other = mesh.corner({tile, index}, corner).neighbour;
                const nav::Point at = face.point(corner);
                polygon.corners.push_back(
                    {at.x, at.z, open(other) ? tile_starts_[other.tile] + other.index : SIZE_MAX});
                if (!open(other) && open({tile, index})) spots_.push_back({at.x, at.z, polygons_.size() - 1});
            }
        }
    }
    ways_.resize(spots_.size());
    for (std::uint32_t link = 0; link < asset.link_count(); ++link) {
        const auto [from, to] = mesh.link_ends(link);
        if (!open(from.polygon) || !open(to.polygon) || !overlay.link_enabled(link) ||
            !passable(asset.link(link).gate))
            continue;
        const double span = length(to.position - from.position) / mesh.data().profile.unit;
        const std::size_t first = spots_.size();
        spots_.insert(spots_.end(), {spot_of(from), spot_of(to)});
        ways_.push_back({{first + 1, span}});
        ways_.push_back({{first, asset.link(link).two_way ? span : kInfinity}});
    }
    for (std::size_t a = 0; a < spots_.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (!sees(spots_[a], spots_[b])) continue;
            const double distance = std::hypot(spots_[a].x - spots_[b].x, spots_[a].z - spots_[b].z);
            ways_[a].push_back({b, distance});
            ways_[b].push_back({a, distance});
        }
    }
}

VisibilityOracle::Spot VisibilityOracle::spot_of(const nav::Location& location) const {
    const nav::Point at = mesh_.data().to_point(location.position);
    Spot spot{at.x, at.z, tile_starts_[location.polygon.tile] + location.polygon.index};
    // Rounding to floats may have put it just outside its polygon.
    const std::vector<Spot>& corners = polygons_[spot.polygon].corners;
    for (int pass = 0; pass < 50; ++pass) {
        for (std::size_t edge = 0; edge < corners.size(); ++edge) {
            const Spot& a = corners[edge];
            const Spot& b = corners[(edge + 1) % corners.size()];
            const double width = std::hypot(b.x - a.x, b.z - a.z);
            const double push = std::max(1e-3 - turn(a, b, spot) / width, 0.0);
            spot.x -= (b.z - a.z) / width * push;
            spot.z += (b.x - a.x) / width * push;
        }
    }
    return spot;
}

/// Whether polygons that the segment touches lead from one end's polygon to the other's.
bool VisibilityOracle::sees(const Spot& from, const Spot& to) {
    polygons_[from.polygon].visit = ++visit_;
    for (std::vector<std::size_t> stack{from.polygon}; !stack.empty();) {
        if (stack.back() == to.polygon) return true;
        const std::vector<Spot>& corners = polygons_[stack.back()].corners;
        stack.pop_back();
        for (std::size_t edge = 0; edge < corners.size(); ++edge) {
            const std::size_t next = corners[edge].polygon;
            if (next == SIZE_MAX || polygons_[next].visit == visit_ ||
                !touch(from, to, corners[edge], corners[(edge + 1) % corners.size()])) {
                continue;
            }
            polygons_[next].visit = visit_;
            stack.push_back(next);
        }
    }
    return false;
}

double VisibilityOracle::shortest(const nav::Location& from, const nav::Location& to) {
    const Spot start = spot_of(from);
    const Spot goal = spot_of(to);
    const auto distance = [&](const Spot& a, const Spot& b) {
        return sees(a, b) ? std::hypot(a.x - b.x, a.z - b.z) : kInfinity;
    };
    double best = distance(start, goal);
    std::vector<double> known(spots_.size());
    using Entry = std::pair<double, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (std::size_t spot = 0; spot < spots_.size(); ++spot)
        queue.emplace(known[spot] = distance(start, spots_[spot]), spot);
    for (; !queue.empty() && queue.top().first < best;) {
        const auto [so_far, spot] = queue.top();
        queue.pop();
        if (so_far > known[spot]) continue;
        best = std::min(best, so_far + distance(spots_[spot], goal));
        for (const Way& way : ways_[spot]) {
            if (so_far + way.length < known[way.to])
                queue.emplace(known[way.to] = so_far + way.length, way.to);
        }
    }
    return best * mesh_.data().profile.unit;
}

std::vector<nav::Location> scatter(nav::Mesh mesh, std::size_t count, Random& random) {
    struct Part {
        double total;  ///< The area of this part and all before it.
        nav::PolygonRef polygon;
        std::array<Vec3, 3> corners;
    };
    std::vector<Part> parts;
    double total = 0;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (nav::PolygonRef ref{tile, 0}; ref.index < mesh.polygon_count(tile); ++ref.index) {
            const auto at = [&](std::uint32_t corner) { return mesh.corner(ref, corner).position; };
            for (std::uint32_t corner = 2; corner < mesh.polygon(ref).corner_count; ++corner) {
                total += std::abs(cross(at(corner - 1) - at(0), at(corner) - at(0)).y);
                parts.push_back({total, ref, {at(0), at(corner - 1), at(corner)}});
            }
        }
    }
    std::vector<nav::Location> points;
    while (points.size() < count) {
        const Part& part = *std::ranges::lower_bound(parts, random.uniform() * total, {}, &Part::total);
        const float u = random.uniform();
        const float v = random.uniform();
        const auto [a, b, c] = part.corners;
        if (u + v < 1) points.push_back({a + (b - a) * u + (c - a) * v, part.polygon});
    }
    return points;
}

}  // namespace ovenbird::test
