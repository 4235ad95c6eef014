#include "bakers/nav/surface/clearance.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

constexpr float kFar = 1e9F;
/// A blocked floor is covered by at least this, in units, whatever rounding says.
constexpr float kHair = 0.01F;

/// Calls visit(low, high) with the obstacle's extent in x on each row from `first` to `last`.
template <class Visit>
void measure_rows(Vec2 a, Vec2 b, double radius, std::int32_t first, std::int32_t last, Visit visit) {
    if (a.z > b.z) {
        std::swap(a, b);
    }
    const double length = distance(a, b);
    const Vec2 right = length > 0 ? to_the_left(a - b) * (radius / length) : Vec2{radius, 0};
    const double run = b.z > a.z ? (b.x - a.x) / (b.z - a.z) : 0;
    const auto side = [&](double z, double sign) {
        const double level = z - sign * right.z;
        if (level > a.z && level < b.z) {
            return a.x + sign * right.x + run * (level - a.z);
        }
        const Vec2 end = level <= a.z ? a : b;
        return end.x + sign * std::sqrt(std::max(0.0, radius * radius - (z - end.z) * (z - end.z)));
    };
    for (std::int32_t row = first; row <= last; ++row) {
        visit(static_cast<float>(side(row * kCell, -1)), static_cast<float>(side(row * kCell, 1)));
    }
}

}  // namespace

void Clearance::reset(const Ground& ground) {
    ground_ = &ground;
    states_.assign(ground.size(), {});
    margins_.clear();
    obstacles_.clear();
}

void Clearance::block(Id floor) {
    Margin& margin = touch(floor);
    margin.blocked = true;
    margin.cover.fill({kCell});
    for (const Id neighbour : (*ground_)[floor].links) {
        if (neighbour != kNone) {
            touch(neighbour);
        }
    }
}

void Clearance::limit_reach(Id floor, int direction, float distance) {
    Margin::Cut& reach = touch(floor).reach[direction];
    if (distance < reach.distance) {
        reach = {distance};
    }
}

void Clearance::close_narrow_gaps() {
    for (std::size_t i = 0; i < margins_.size(); ++i) {
        const auto& reach = margins_[i].reach;
        if (!margins_[i].blocked && (std::min(reach[0].distance + reach[2].distance,
                                              reach[1].distance + reach[3].distance) < kNarrowestGap)) {
            block(margins_[i].floor);
        }
    }
}

void Clearance::measure_lines(const Obstacle& obstacle) {
    const auto& [a, b] = obstacle.segment;
    const double radius = obstacle.radius;
    lines_ = Range{{round_up((std::min(a.x, b.x) - radius) / kCell),
                    round_up((std::min(a.z, b.z) - radius) / kCell)},
                   {round_down((std::max(a.x, b.x) + radius) / kCell),
                    round_down((std::max(a.z, b.z) + radius) / kCell)}}
                 .within(ground_->nodes());
    rows_.clear();
    columns_.clear();
    measure_rows(a, b, radius, lines_.min.z, lines_.max.z,
                 [&](float low, float high) { rows_.push_back({low, high}); });
    measure_rows({a.z, a.x}, {b.z, b.x}, radius, lines_.min.x, lines_.max.x,
                 [&](float low, float high) { columns_.push_back({low, high}); });
}

void Clearance::cut_around(Id id, Id obstacle) {
    const Floor& floor = (*ground_)[id];
    const auto seen_from = [](const std::vector<Interval>& lines, std::int32_t line, std::int32_t node) {
        const auto origin = static_cast<float>(node * kCell);
        return static_cast<std::size_t>(line) < lines.size()
                   ? Interval{lines[line].low - origin, lines[line].high - origin}
                   : Interval{kFar, kFar};
    };
    const Interval row = seen_from(rows_, floor.z - lines_.min.z, floor.x);
    const Interval column = seen_from(columns_, floor.x - lines_.min.x, floor.z);
    const std::array<Interval, 4> ahead{{row, column, {-row.high, -row.low}, {-column.high, -column.low}}};
    const bool inside = row.low <= 0 && row.high >= 0;
    Margin& margin = touch(id);
    if (inside && !margin.blocked) {
        margin.blocked = true;
        margin.blocker = obstacle;
    }
    for (int direction = 0; direction < 4; ++direction) {
        const auto [low, high] = ahead[direction];
        if (!inside && (high < 0 || low > kCell)) {
            continue;
        }
        if (!margin.blocked && low < margin.reach[direction].distance) {
            margin.reach[direction] = {low, obstacle};
        }
        // An obstacle that only grazes the line counts towards its nearer end.
        if ((inside || low + high <= kCell) && std::max(high, kHair) > margin.cover[direction].distance) {
            margin.cover[direction] = {std::max(high, kHair), obstacle};
        }
        const Id next = floor.links[direction];
        if (next != kNone) {
            if (std::exchange(states_[next].visitor, obstacle) != obstacle) {
                pending_.push_back(next);
            }
        } else if (obstacles_[obstacle].kind == Obstruction::near_wall &&
                   (margin.walled >> direction & 1) == 0) {
            const Segment line{floor.point(), moved(floor.point(), direction, kCell)};
            if (line.squared_distance_to(obstacles_[obstacle].segment) <= 4) {
                margin.walled |= 1 << direction;
            }
        }
    }
}

void Clearance::add(const Obstacle& obstacle, std::span<const Id> feet) {
    const auto id = static_cast<Id>(obstacles_.size());
    obstacles_.push_back(obstacle);
    measure_lines(obstacle);
    for (const Id foot : feet) {
        if (std::exchange(states_[foot].visitor, id) != id) {
            pending_.push_back(foot);
        }
    }
    while (!pending_.empty()) {
        const Id floor = pending_.back();
        pending_.pop_back();
        if ((*ground_)[floor].y < obstacle.ceiling) {
            cut_around(floor, id);
        } else {
            touch(floor);
        }
    }
}

}  // namespace ovenbird::nav::surface
