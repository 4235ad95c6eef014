#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Negative outside the polygon, and 0 on its outline.
double least_side(const Face& face, Point point) {
    double least = kInfinity;
    Point a = face.point(face.count - 1) - point;
    for (std::uint32_t corner = 0; corner < face.count; ++corner) {
        const Point b = face.point(corner) - point;
        least = std::min(least, cross(a, b));
        a = b;
    }
    return least;
}

double gap(double at, double low, double high) {
    return std::max({low - at, at - high, 0.0});
}

class NearestSearch {
public:
    NearestSearch(const MeshData& mesh, Vec3 world, Snap snap, const Filter& filter)
        : mesh_(mesh),
          filter_(filter),
          point_(mesh.to_point(world)),
          y_(world.y),
          vertical_(snap.vertical),
          // The slack admits a point of the outline that was rounded to a float.
          reach_(snap.sideways / mesh.profile.unit + 1) {}

    Location run() {
        const auto tile_at = [](double at) {
            constexpr double kLimit = stored::kMaxTileCoordinate + 1;
            return static_cast<std::int32_t>(
                std::floor(std::clamp(at / stored::kTileUnits, -kLimit, kLimit)));
        };
        const std::int32_t last_x = tile_at(point_.x + reach_);
        const std::int32_t first_z = tile_at(point_.z - reach_);
        const std::int32_t last_z = tile_at(point_.z + reach_);
        const auto end = mesh_.tiles.end();
        const auto seek = [&](auto from, std::int32_t x) {
            return std::ranges::lower_bound(from, end, std::pair(x, first_z), {},
                                            [](const TileView& tile) { return std::pair(tile.x, tile.z); });
        };
        auto tile = seek(mesh_.tiles.begin(), tile_at(point_.x - reach_));
        while (tile != end && tile->x <= last_x) {
            if (tile->z < first_z) {
                tile = seek(tile, tile->x);
            } else if (tile->z > last_z) {
                tile = seek(tile, tile->x + 1);
            } else {
                search_tile(*tile++);
            }
        }
        return best_;
    }

private:
    void search_tile(const TileView& tile) {
        if (gap(y_, tile.header->min_y, tile.header->max_y) > vertical_) return;
        const Point local = point_ - tile.offset;
        const auto box_at = [](double at) {
            return static_cast<std::int32_t>(std::clamp<double>(at, 0, stored::kTileUnits)) >>
                   stored::kBoxShift;
        };
        const std::array wanted{box_at(local.x - reach_), box_at(local.z - reach_), box_at(local.x + reach_),
                                box_at(local.z + reach_)};
        for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
            const auto& box = tile.polygons[index].box;
            if ((box[0] > wanted[2]) | (box[1] > wanted[3]) | (box[2] < wanted[0]) | (box[3] < wanted[1]))
                continue;
            constexpr double kStep = 1 << stored::kBoxShift;
            const Point away{gap(local.x, box[0] * kStep, (box[2] + 1) * kStep),
                             gap(local.z, box[1] * kStep, (box[3] + 1) * kStep)};
            if (square_metres(away) <= best_score_) try_polygon({tile, index});
        }
    }

    void try_polygon(const Face& face) {
        if (filter_.rules != nullptr && filter_.rules->cost(face.piece()) == kForbidden) return;
        if (filter_.region_marks != nullptr && filter_.region_marks[face.region()] != filter_.mark) return;
        if (filter_.beside != nullptr && !is_beside(face.whole())) return;
        const Point near = nearest_in(face, point_);
        const Point away = near - point_;
        const double sideways = square_metres(away);
        if (dot(away, away) > reach_ * reach_ || sideways > best_score_) return;
        const float y = height_in(face, near);
        const double rise = std::abs(double{y} - y_);
        if (rise > vertical_) return;
        // The small share of the rise that is left decides between floors within one climb.
        constexpr double kTieBreak = 1e-6;
        const double counted = sideways > 0 ? rise : std::max(rise - mesh_.profile.climb, rise * kTieBreak);
        const double score = sideways + counted * counted;
        if (score >= best_score_) return;
        best_score_ = score;
        best_ = {mesh_.to_world(near, y), mesh_.ref(face)};
    }

    bool is_beside(const Face& whole) const {
        const Face& home = *filter_.beside;
        bool found = whole.corners == home.corners;
        for (const stored::Corner& corner : std::span(home.corners, home.count)) {
            const Side side = mesh_.across(*home.tile, corner);
            found |= side && side.polygon == whole.index && side.tile->offset == whole.tile->offset;
        }
        return found;
    }

    double square_metres(Point away) const {
        return dot(away, away) * mesh_.profile.unit * mesh_.profile.unit;
    }

    const MeshData& mesh_;
    const Filter& filter_;
    Point point_;
    double y_;
    double vertical_;
    double reach_;
    double best_score_ = kInfinity;
    Location best_;
};

/// Whether the point is on the polygon, give or take rounding, and on its floor.
bool stands_on(const MeshData& mesh, const Face& face, Vec3 position) {
    const Point point = mesh.to_point(position);
    const double rounding = 2 + (std::abs(position.x) + std::abs(position.z)) * 0x1p-23 / mesh.profile.unit;
    return length(nearest_in(face, point) - point) <= rounding &&
           std::abs(height_in(face, point) - position.y) <= mesh.profile.height / 2;
}

}  // namespace

Point nearest_in(const Face& face, Point point) {
    Point best = point;
    double least = kInfinity;
    Point a = face.point(face.count - 1);
    for (std::uint32_t corner = 0; corner < face.count; ++corner) {
        const Point b = face.point(corner);
        if (cross(a - point, b - point) < 0) {
            const Point near = nearest_on_segment(a, b, point);
            const double distance = dot(near - point, near - point);
            if (distance < least) {
                least = distance;
                best = near;
            }
        }
        a = b;
    }
    return best;
}

Point strictly_inside(const Face& face, Point point) {
    Point inside = on_lattice(point);
    if (least_side(face, inside) > 0) return inside;
    const Point start = nearest_in(face, point);
    const Point inward = middle_of(face) - start;
    for (double share = 0x1p-21; share <= 1; share *= 2) {
        inside = on_lattice(start + inward * share);
        if (least_side(face, inside) > 0) return inside;
    }
    return middle_of(face);
}

float height_in(const Face& part, Point point) {
    if (part.tile->header->min_y == part.tile->header->max_y) return part.tile->header->min_y;
    const Face face = part.whole();
    const TileView& tile = *face.tile;
    // The triangles may fall a unit short of the polygon. Then the one that the point is least outside of
    // serves.
    double best_margin = -kInfinity;
    float y = tile.vertices[face.corners[0].vertex].y;
    for (std::uint32_t index = 0, count = face.triangle_count(); index < count && best_margin < 0; ++index) {
        const stored::Triangle& triangle = face.triangle(index);
        const Point a = tile.point(triangle[0]) - point;
        const Point b = tile.point(triangle[1]) - point;
        const Point c = tile.point(triangle[2]) - point;
        const std::array weights{cross(b, c), cross(c, a), cross(a, b)};
        const double whole = weights[0] + weights[1] + weights[2];
        const double least = std::min({weights[0], weights[1], weights[2]});
        if (!(whole > 0) || least <= best_margin * whole) continue;
        best_margin = least / whole;
        double sum = 0;
        double total = 0;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const double weight = std::max(weights[corner], 0.0);
            sum += weight * tile.vertices[triangle[corner]].y;
            total += weight;
        }
        y = static_cast<float>(sum / total);
    }
    return y;
}

Point middle_of(const Face& face) {
    Point sum;
    for (std::uint32_t corner = 0; corner < face.count; ++corner) sum = sum + face.point(corner);
    Point middle = on_lattice(sum * (1.0 / face.count));
    // Rounding can miss a sliver. These weights of three corners land on the lattice exactly.
    for (std::uint32_t corner = 2; corner < face.count && least_side(face, middle) <= 0; ++corner) {
        middle = face.point(0) * 0.5 + (face.point(corner - 1) + face.point(corner)) * 0.25;
    }
    return middle;
}

double size_of(const Face& face) {
    double twice = 0;
    const Point first = face.point(0);
    for (std::uint32_t corner = 2; corner < face.count; ++corner) {
        twice += cross(face.point(corner - 1) - first, face.point(corner) - first);
    }
    return twice / 2;
}

Location find_nearest(const MeshData& mesh, Vec3 point, Snap snap, const Filter& filter) {
    if (!is_finite(point) || !(snap.sideways >= 0) || !(snap.vertical >= 0)) return {};
    return NearestSearch(mesh, point, snap, filter).run();
}

const TileView* tile_under(const MeshData& mesh, Vec3 point) {
    const Point at = mesh.to_point(point);
    const std::pair key(std::floor(at.x / stored::kTileUnits), std::floor(at.z / stored::kTileUnits));
    const auto key_of = [](const TileView& tile) { return std::pair<double, double>(tile.x, tile.z); };
    const auto found = std::ranges::lower_bound(mesh.tiles, key, {}, key_of);
    return found != mesh.tiles.end() && key_of(*found) == key ? &*found : nullptr;
}

Location find_again(const MeshData& mesh, const Location& location, Snap snap) {
    const Vec3 position = location.position;
    if ((!location && location.polygon != kUnloaded) || !is_finite(position)) return {};
    if (mesh.has(location.polygon)) {
        const Face face = mesh.face(location.polygon);
        if (!face.tile->renumbered || stands_on(mesh, face, position)) return location;
    }
    const TileView* tile = tile_under(mesh, position);
    if (const Location here = find_nearest(mesh, position, {0.02F, snap.vertical});
        here && std::abs(here.position.y - position.y) <= mesh.profile.height / 2) {
        return here;
    }
    if (tile != nullptr && tile->missing) return {position, kUnloaded};
    if (tile == nullptr || tile->origins == nullptr) return find_nearest(mesh, position, snap);
    // The way out from under an obstacle must not lead through a wall.
    snap.sideways += mesh.widest_obstacle;
    for (std::uint32_t index = 0; index < tile->baked->header->polygon_count; ++index) {
        const Face home(*tile->baked, index);
        if (!stands_on(mesh, home, position)) continue;
        if (const Location found = find_nearest(mesh, position, snap, {.beside = &home})) return found;
    }
    return find_nearest(mesh, position, snap);
}

}  // namespace ovenbird::nav
