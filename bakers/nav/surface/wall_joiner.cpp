#include "bakers/nav/surface/wall_joiner.h"

#include "bakers/nav/surface/hash.h"

namespace ovenbird::nav::surface {
namespace {

/// How far, in units, joining may move a wall.
constexpr double kSlack = 1;

/// Extends a wall by the next piece on its line, if they touch.
bool absorb(Obstacle& wall, const Obstacle& next) {
    const auto holds = [](const Segment& segment, Vec2 point) {
        return segment.squared_distance_to(point) <= kSlack * kSlack;
    };
    const Segment longer{wall.segment.a, next.segment.b};
    if (!holds(wall.segment, next.segment.a)) {
        return false;
    }
    if (!holds(wall.segment, next.segment.b)) {
        if (!holds(longer, wall.segment.b) || !holds(longer, next.segment.a)) {
            return false;
        }
        wall.segment = longer;
    }
    wall.radius = std::max(wall.radius, next.radius);
    wall.ceiling = std::max(wall.ceiling, next.ceiling);
    return true;
}

}  // namespace

void WallJoiner::add(Obstacle wall, std::span<const Id> feet) {
    auto& [a, b] = wall.segment;
    // The slant keeps walls along the axes, which are the most common, from going either way by rounding.
    if (dot(b - a, {1, 0.3}) < 0) {
        std::swap(a, b);
    }
    const double length = distance(a, b);
    const Vec2 heading = length > 0 ? (b - a) * (1 / length) : Vec2{1, 0};
    const Point coarse_heading = rounded(heading * 256);
    const std::uint64_t line =
        mix(mix(0, word_of(coarse_heading.x, coarse_heading.z)),
            word_of(round_down(cross(coarse_heading, a) / 1024 + 0.37), ground_[feet[0]].y));
    places_.push_back({line, static_cast<float>(dot(heading, a)), static_cast<Id>(pieces_.size())});
    pieces_.push_back({wall, feet_.size(), feet.size()});
    feet_.insert(feet_.end(), feet.begin(), feet.end());
}

void WallJoiner::finish(Clearance& clearance) {
    std::sort(places_.begin(), places_.end(), [](const Place& a, const Place& b) {
        return a.line != b.line     ? a.line < b.line
               : a.start != b.start ? a.start < b.start
                                    : a.piece < b.piece;
    });
    std::vector<Id> feet;
    for (auto place = places_.begin(); place != places_.end();) {
        const std::uint64_t line = place->line;
        Obstacle wall = pieces_[place->piece].wall;
        feet.clear();
        do {
            const auto own =
                std::span(feet_).subspan(pieces_[place->piece].first_foot, pieces_[place->piece].foot_count);
            feet.insert(feet.end(), own.begin(), own.end());
        } while (++place != places_.end() && place->line == line && absorb(wall, pieces_[place->piece].wall));
        clearance.add(wall, feet);
    }
}

}  // namespace ovenbird::nav::surface
