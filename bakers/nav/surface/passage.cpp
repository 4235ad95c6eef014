#include "bakers/nav/surface/passage.h"

namespace ovenbird::nav::surface {
namespace {

/// How deep, in units, a passage may cut into an obstacle that it did not start or end on.
constexpr double kMostDepth = 4;
constexpr int kMostSplits = 3;

double clearance(const Tangent& tangent, Vec2 point) {
    return dot(tangent.normal, point - tangent.at);
}

void append(Passage& passage, Point point) {
    // A point on a tangent between two bends adds nothing.
    if (passage.count >= 2 &&
        Segment{passage.storage[passage.count - 2], point}.squared_distance_to(passage.points().back()) < 1) {
        --passage.count;
    }
    if (squared_distance(passage.points().back(), point) >= kInset * kInset) {
        passage.storage[passage.count++] = point;
    }
}

}  // namespace

Tangent tangent_near(const Obstacle& obstacle, Vec2 point) {
    const Vec2 nearest = obstacle.segment.nearest_to(point);
    const double apart = distance(point, nearest);
    const Vec2 normal = apart > 0 ? (point - nearest) * (1 / apart) : Vec2{};
    return {nearest + normal * obstacle.radius, normal};
}

bool Passage::comes_within(double gap, const Passage& other) const {
    for (std::size_t i = 1; i < count; ++i) {
        for (std::size_t j = 1; j < other.count; ++j) {
            const Segment own{storage[i - 1], storage[i]};
            if (own.squared_distance_to(Segment{other.storage[j - 1], other.storage[j]}) < gap * gap) {
                return true;
            }
        }
    }
    return false;
}

Point PassageShaper::into_cell(Vec2 point) const {
    return rounded({std::clamp<double>(point.x, cell_.min.x, cell_.max.x),
                    std::clamp<double>(point.z, cell_.min.z, cell_.max.z)});
}

bool PassageShaper::in_cell(Vec2 point) const {
    return squared_distance(into_cell(point), point) <= 4 * kInset * kInset;
}

/// A passage must not lie on a grid line, where cuts run.
void PassageShaper::finish(Passage& passage, Point to) const {
    const Point from = passage.storage[0];
    if (passage.count == 1 &&
        ((from.x == to.x && to.x % kCell == 0) || (from.z == to.z && to.z % kCell == 0))) {
        passage.storage[passage.count++] = into_cell(lerp(from, to, 0.5));
        passage.smooth = false;
    }
    passage.storage[passage.count++] = to;
}

Passage PassageShaper::straight(Point from, Point to) const {
    Passage passage;
    passage.storage[passage.count++] = from;
    passage.smooth = false;
    finish(passage, to);
    return passage;
}

Passage PassageShaper::along_tangents(Point from, const Tangent& first, Point to, const Tangent& last,
                                      double tolerance) const {
    if (!first.known() || !last.known()) {
        return straight(from, to);
    }
    Passage passage;
    passage.storage[passage.count++] = from;
    extend(passage, first, last, tolerance, kMostSplits);
    finish(passage, to);
    return passage;
}

/// Obstacles that face the other way belong to another passage.
std::optional<Tangent> PassageShaper::nearest_facing(Vec2 point, Vec2 side) const {
    std::optional<Tangent> nearest;
    for (const Obstacle* obstacle : obstacles_) {
        const Tangent tangent = tangent_near(*obstacle, point);
        if (dot(tangent.normal, side) > 0 &&
            (!nearest || clearance(tangent, point) < clearance(*nearest, point))) {
            nearest = tangent;
        }
    }
    return nearest;
}

/// Where the obstacles' edge crosses the line that halves a chord, by Newton's method.
std::optional<Tangent> PassageShaper::halfway(const Tangent& a, const Tangent& b) const {
    const Vec2 side = to_the_left(b.at - a.at) * (1 / distance(a.at, b.at));
    Vec2 point = lerp(a.at, b.at, 0.5);
    for (int step = 0; step < 4; ++step) {
        const std::optional<Tangent> nearest = nearest_facing(point, side);
        if (!nearest || dot(nearest->normal, side) < 0.2) {
            break;
        }
        if (std::abs(clearance(*nearest, point)) < 0.5) {
            return in_cell(nearest->at) ? nearest : std::nullopt;
        }
        point = point - side * (clearance(*nearest, point) / dot(nearest->normal, side));
    }
    return std::nullopt;
}

void PassageShaper::extend(Passage& passage, const Tangent& a, const Tangent& b, double tolerance,
                           int splits_left) const {
    const double sine = cross(a.normal, b.normal);
    const bool in_line =
        dot(a.normal, b.normal) > 0 && std::abs(clearance(a, b.at)) < 0.5 && std::abs(sine) < 1e-3;
    if (in_line && obstacles_.size() == 1) {
        return;
    }
    const bool meet = std::abs(sine) >= 1e-3;
    const Vec2 meeting =
        meet ? a.at + to_the_left(a.normal) * (clearance(b, a.at) / -sine) : lerp(a.at, b.at, 0.5);
    const bool between = meet && cross(meeting - a.at, a.normal) > -2 && cross(b.at - meeting, b.normal) > -2;
    const bool usable = in_line || (between && in_cell(meeting));
    const std::optional<Tangent> nearest =
        usable ? nearest_facing(meeting, to_the_left(b.at - a.at)) : std::nullopt;
    const double error = nearest ? clearance(*nearest, meeting) : 0;
    if ((!usable || error > tolerance || error < -kMostDepth) && splits_left > 0 &&
        distance(a.at, b.at) > 8 * kInset) {
        if (const std::optional<Tangent> middle = halfway(a, b)) {
            extend(passage, a, *middle, tolerance, splits_left - 1);
            append(passage, into_cell(middle->at));
            extend(passage, *middle, b, tolerance, splits_left - 1);
            return;
        }
    }
    if (between && (usable || (sine < 0 && cross(b.at - a.at, Vec2(into_cell(meeting)) - a.at) > 0))) {
        append(passage, into_cell(meeting));
    }
    passage.smooth &= usable;
}

}  // namespace ovenbird::nav::surface
