#include "bakers/nav/surface/contour.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

/// Points stay this many units clear of the grid's nodes and lines, so that rounding cannot tangle them.
constexpr std::int32_t kInset = 3;

constexpr Range kTileNodes{{0, 0}, {kTileCells, kTileCells}};

/// A place where the contour crosses a grid line, or follows the tile's border.
struct Mark {
    ContourPoint point;
    Id obstacle = kNone;
    Vec2 normal;        ///< Away from the obstacle.
    double offset = 0;  ///< The contour's tangent is where dot(normal, p) equals this.
    int direction = 0;  ///< From the floor.
    bool crossing = false;
    bool needed = false;  ///< Others lie on the straight line between their neighbours.
};

/// How the contour runs through a cell.
struct Passage {
    Id from;
    Id to;
    std::optional<Point> bend;
    bool smooth = false;  ///< It leaves and arrives along the tangents.
};

class Tracer {
public:
    Tracer(const Ground& ground, const Clearance& clearance)
        : ground_(ground), clearance_(clearance), marks_at_(clearance.margins().size(), kNoMarks) {}

    std::vector<ContourPoint> run() {
        for (const Margin& margin : clearance_.margins()) {
            mark_crossings(margin);
        }
        const auto crossings = static_cast<Id>(marks_.size());
        for (Id mark = 0; mark < crossings; ++mark) {
            if (marks_[mark].point.next == kNone) {
                continue_from(mark);
            }
        }
        for (Id floor = ground_.first_at({0, 0}); floor != kNone; floor = ground_[floor].next) {
            if (!clearance_.blocked(floor) && std::ranges::count(corner_floors_, floor) == 0) {
                follow_border(kNone, floor, 3);
            }
        }
        cut_at_turns();
        return needed_points();
    }

private:
    static constexpr std::array<Id, 4> kNoMarks{kNone, kNone, kNone, kNone};

    Id mark_at(Id floor, int direction) const {
        const Id margin = clearance_.margin_of(floor);
        return margin == kNone ? kNone : marks_at_[margin][direction];
    }

    Id add(const Mark& mark) {
        marks_.push_back(mark);
        return static_cast<Id>(marks_.size()) - 1;
    }

    std::optional<Margin::Cut> find_crossing(const Margin& own, int direction) const {
        static constexpr Margin kUntouched{kNone};
        const Id next = ground_[own.floor].links[direction];
        const Id index = next == kNone ? kNone : clearance_.margin_of(next);
        const Margin& other = index == kNone ? kUntouched : clearance_.margins()[index];
        const int back = opposite(direction);
        if (own.blocked) {
            const float here = own.cover[direction].distance;
            const float there = other.cover[back].distance;
            const bool gap = other.blocked && here > 0 && there > 0 && here + there <= kCell - kNarrowestGap;
            return gap ? std::optional(own.cover[direction]) : std::nullopt;
        }
        Margin::Cut cut = own.reach[direction];
        if (next == kNone || other.blocked) {
            return cut.distance < kCell ? cut : Margin::Cut{kCell / 2.0F};
        }
        if (std::min(cut.distance, other.reach[back].distance) >= kCell) {
            return std::nullopt;
        }
        // Both ends are free, so both get a crossing, and the two must not meet.
        const float far = other.reach[back].distance;
        if (cut.distance >= kCell) {
            cut = {std::min(kCell / 2.0F, kCell - far)};
        } else if (far < kCell) {
            cut.distance = std::min(cut.distance, kCell - far);
        }
        cut.distance = std::min<float>(cut.distance - kInset, kCell - 3 * kInset);
        return cut;
    }

    void mark_crossings(const Margin& margin) {
        const Floor& floor = ground_[margin.floor];
        if (!kTileNodes.contains(floor.node())) {
            return;
        }
        for (int direction = 0; direction < 4; ++direction) {
            const std::optional<Margin::Cut> cut = find_crossing(margin, direction);
            if (!cut || !kTileNodes.contains(moved(floor.node(), direction, 1))) {
                continue;
            }
            const std::int32_t whole = margin.blocked ? round_up(cut->distance) : round_down(cut->distance);
            Mark mark{.point = {moved(floor.point(), direction, std::clamp(whole, kInset, kCell - kInset)),
                                margin.floor},
                      .direction = direction,
                      .crossing = true};
            if (cut->obstacle != kNone && cut->distance >= 0) {
                const Obstacle& obstacle = clearance_.obstacle(cut->obstacle);
                const Vec2 exact = Vec2(floor.point()) + Vec2(kSteps[direction]) * cut->distance;
                const Vec2 nearest = obstacle.segment.nearest_to(exact);
                if (const double apart = distance(exact, nearest); apart > 0) {
                    mark.obstacle = cut->obstacle;
                    mark.normal = (exact - nearest) * (1 / apart);
                    mark.offset = dot(mark.normal, nearest) + obstacle.radius;
                }
            }
            marks_at_[clearance_.margin_of(margin.floor)][direction] = add(mark);
        }
    }

    /// The contour goes on into the cell on the left of the line from free ground to the crossing.
    void continue_from(Id mark) {
        Id floor = marks_[mark].point.floor;
        int direction = marks_[mark].direction;
        const bool in_gap = clearance_.blocked(floor);
        if (in_gap) {
            floor = ground_[floor].links[direction];
            direction = opposite(direction);
        }
        if (kTileNodes.contains(moved(ground_[floor].node(), left_of(direction), 1))) {
            cross_cell(floor, direction);
            return;
        }
        marks_[mark].needed = true;
        if (in_gap) {
            finish_border(mark, mark_at(floor, direction));
        } else {
            follow_border(mark, floor, opposite(direction));
        }
    }

    void finish_border(Id last, Id crossing) {
        marks_[last].point.next = crossing;
        marks_[crossing].needed = true;
    }

    /// With no mark to start from, the whole border is free and the walk ends where it began.
    void follow_border(Id last, Id floor, int heading) {
        const auto first = static_cast<Id>(marks_.size());
        for (const bool whole = last == kNone;; floor = ground_[floor].links[heading]) {
            const Point node = ground_[floor].node();
            const bool corner = !kTileNodes.contains(moved(node, heading, 1));
            if (whole && last != kNone && floor == marks_[first].point.floor) {
                marks_[last].point.next = first;
                return;
            }
            if (corner || heading % 2 == 1) {
                const Id mark = add({.point = {ground_[floor].point(), floor},
                                     .direction = node.x == 0 ? 2 : 0,
                                     .needed = corner});
                border_marks_.push_back({floor, mark});
                if (last != kNone) {
                    marks_[last].point.next = mark;
                }
                last = mark;
            }
            if (corner) {
                corner_floors_.push_back(floor);
                heading = left_of(heading);
            }
            if (mark_at(floor, heading) != kNone) {
                finish_border(last, mark_at(floor, heading));
                return;
            }
        }
    }

    /// Joins all crossings around the cell on the left of a grid line.
    void cross_cell(Id floor, int direction) {
        for (int i = 0; i < 3 && ground_[floor].links[left_of(direction)] != kNone; ++i) {
            floor = ground_[floor].links[left_of(direction)];
            direction = (direction + 3) & 3;
        }
        const Point far = moved(moved(ground_[floor].point(), direction, kCell), left_of(direction), kCell);
        cell_ = range_of(std::array{ground_[floor].point(), far}).grown(-kInset);
        // Anticlockwise around the cell. Each free arc has a start and then an end.
        std::array<Id, 8> around{};
        std::size_t count = 0;
        const bool starts_in_arc =
            !clearance_.blocked(floor) == (mark_at(floor, left_of(direction)) == kNone);
        for (int i = 0; i < 4 && floor != kNone; ++i) {
            for (const Id mark : {mark_at(floor, left_of(direction)), mark_at(floor, direction)}) {
                if (mark != kNone) {
                    around[count++] = mark;
                }
            }
            floor = ground_[floor].links[direction];
            direction = left_of(direction);
        }
        if (starts_in_arc) {
            std::rotate(around.begin(), around.begin() + 1, around.begin() + count);
        }
        join_arcs({around.data(), count});
    }

    void join_arcs(std::span<const Id> around) {
        const std::size_t arcs = around.size() / 2;
        std::array<Passage, 4> all{};
        const std::span<Passage> passages = std::span(all).first(arcs);
        for (std::size_t arc = 0; arc < arcs; ++arc) {
            passages[arc] = along_tangents(around[2 * arc + 1], around[(2 * arc + 2) % around.size()]);
        }
        // Smooth passages go around their obstacles, so room between them is room for the agent.
        const bool joined = arcs == 1 ||
                            (std::ranges::all_of(passages, &Passage::smooth) && !tangled(passages)) ||
                            agent_fits_between(around);
        for (std::size_t arc = 0; arc < arcs && !joined; ++arc) {
            passages[arc] = along_tangents(around[2 * arc + 1], around[2 * arc]);
        }
        const bool straighten = tangled(passages);
        for (Passage passage : passages) {
            if (straighten) {
                passage = directly(passage.from, passage.to);
            }
            Id next = passage.to;
            if (passage.bend) {
                next =
                    add({.point = {*passage.bend, marks_[passage.from].point.floor, next}, .needed = true});
            }
            marks_[passage.from].point.next = next;
            marks_[passage.from].needed |= !passage.smooth;
            marks_[passage.to].needed |= !passage.smooth;
        }
    }

    bool tangled(std::span<const Passage> passages) const {
        for (std::size_t a = 0; a < passages.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                if (touch(passages[a], passages[b])) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Whether the obstacles of the cell's different blocked arcs stay apart.
    bool agent_fits_between(std::span<const Id> around) const {
        const auto blocked_arc = [&](std::size_t i) { return (i + 1) % around.size() / 2; };
        for (std::size_t i = 0; i < around.size(); ++i) {
            if (marks_[around[i]].obstacle == kNone) {
                return false;
            }
            const Obstacle& a = clearance_.obstacle(marks_[around[i]].obstacle);
            for (std::size_t j = 0; j < i; ++j) {
                const Obstacle& b = clearance_.obstacle(marks_[around[j]].obstacle);
                const double apart = a.radius + b.radius + kNarrowestGap;
                if (blocked_arc(i) != blocked_arc(j) &&
                    a.segment.squared_distance_to(b.segment) < apart * apart) {
                    return false;
                }
            }
        }
        return true;
    }

    Point into_cell(Vec2 point) const {
        return rounded({std::clamp<double>(point.x, cell_.min.x, cell_.max.x),
                        std::clamp<double>(point.z, cell_.min.z, cell_.max.z)});
    }

    Passage directly(Id from, Id to) const {
        const Point a = marks_[from].point.at;
        const Point b = marks_[to].point.at;
        const bool on_one_line = (a.x == b.x && a.x % kCell == 0) || (a.z == b.z && a.z % kCell == 0);
        return {from, to, on_one_line ? std::optional(into_cell(lerp(a, b, 0.5))) : std::nullopt};
    }

    /// Bending where the two tangents meet gives exact inner corners, and goes around outer ones.
    Passage along_tangents(Id from, Id to) const {
        const Mark& a = marks_[from];
        const Mark& b = marks_[to];
        Passage passage = directly(from, to);
        if (a.obstacle == kNone || b.obstacle == kNone) {
            return passage;
        }
        const double sine = cross(a.normal, b.normal);
        if (std::abs(sine) < 1e-4) {
            const Vec2 on_b = Vec2(b.point.at) - b.normal * (dot(b.normal, b.point.at) - b.offset);
            passage.smooth = !passage.bend && dot(a.normal, b.normal) > 0 &&
                             std::abs(dot(a.normal, on_b) - a.offset) < 0.5;
            return passage;
        }
        const Vec2 meeting =
            (to_the_left(a.normal) * b.offset - to_the_left(b.normal) * a.offset) * (1 / sine);
        const Point bend = into_cell(meeting);
        const bool inside = squared_distance(bend, meeting) <= 4 * kInset * kInset;
        const bool between =
            cross(meeting - a.point.at, a.normal) > -2 && cross(Vec2(b.point.at) - meeting, b.normal) > -2;
        if (between && (inside || (sine < 0 && turn(a.point.at, b.point.at, bend) > 0))) {
            return {from, to, bend, inside};
        }
        return passage;
    }

    bool touch(const Passage& a, const Passage& b) const {
        const auto halves = [&](const Passage& passage) {
            const Point from = marks_[passage.from].point.at;
            const Point bend = passage.bend.value_or(from);
            return std::array{Segment{from, bend}, Segment{bend, marks_[passage.to].point.at}};
        };
        for (const Segment& first : halves(a)) {
            for (const Segment& second : halves(b)) {
                if (first.squared_distance_to(second) < kInset * kInset) {
                    return true;
                }
            }
        }
        return false;
    }

    bool on_inner_row(Id mark) const {
        const std::int32_t z = marks_[mark].point.at.z;
        return z % kCell == 0 && z > 0 && z < kTileUnits;
    }

    /// The mark at the other end of the free stretch of row that ends at this one.
    Id across_row(Id mark) const {
        Id floor = marks_[mark].point.floor;
        const int heading = opposite(marks_[mark].direction);
        if (clearance_.blocked(floor)) {
            return mark_at(ground_[floor].links[opposite(heading)], heading);
        }
        while (mark_at(floor, heading) == kNone) {
            if (!kTileNodes.contains(moved(ground_[floor].node(), heading, 1))) {
                return (*std::ranges::lower_bound(border_marks_, std::array{floor, kNone}))[1];
            }
            floor = ground_[floor].links[heading];
        }
        return mark_at(floor, heading);
    }

    /// Where a loop crosses one row twice running, the ground forks. Cutting it there leaves parts that have
    /// one stretch on each row.
    void cut_at_turns() {
        std::ranges::sort(border_marks_);
        for (Id first = 0; first < std::ssize(marks_); ++first) {
            if (!on_inner_row(first)) {
                continue;
            }
            Id second = marks_[first].point.next;
            while (!on_inner_row(second)) {
                second = marks_[second].point.next;
            }
            if (marks_[first].point.at.z != marks_[second].point.at.z || across_row(first) == second) {
                continue;
            }
            for (const Id end : {first, second}) {
                const Id other = across_row(end);
                marks_[end].point.across = other;
                marks_[other].point.across = end;
                marks_[end].needed = marks_[other].needed = true;
            }
        }
    }

    std::vector<ContourPoint> needed_points() const {
        std::vector<Id> renumbered(marks_.size(), kNone);
        std::vector<ContourPoint> points;
        for (std::size_t mark = 0; mark < marks_.size(); ++mark) {
            if (marks_[mark].needed) {
                renumbered[mark] = static_cast<Id>(points.size());
                points.push_back(marks_[mark].point);
            }
        }
        for (ContourPoint& point : points) {
            while (renumbered[point.next] == kNone) {
                point.next = marks_[point.next].point.next;
            }
            point.next = renumbered[point.next];
            point.across = point.across == kNone ? kNone : renumbered[point.across];
        }
        return points;
    }

    const Ground& ground_;
    const Clearance& clearance_;
    std::vector<Mark> marks_;
    std::vector<std::array<Id, 4>> marks_at_;      ///< For each margin and direction.
    std::vector<std::array<Id, 2>> border_marks_;  ///< A floor and its mark.
    std::vector<Id> corner_floors_;
    Range cell_;  ///< The inside of the cell being crossed.
};

}  // namespace

std::vector<ContourPoint> trace_contours(const Ground& ground, const Clearance& clearance) {
    return Tracer(ground, clearance).run();
}

}  // namespace ovenbird::nav::surface
