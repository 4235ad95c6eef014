#include "bakers/nav/surface/contour.h"

#include <bit>
#include <utility>

#include "bakers/nav/surface/passage.h"

namespace ovenbird::nav::surface {
namespace {

/// How far a passage may stand off a round obstacle, as a share of the finest detail, and in units where two
/// passages would otherwise touch.
constexpr double kLooseFit = 0.2;
constexpr double kTightFit = 4;
constexpr std::size_t kMostMarks = 16;  ///< Around one cell.
constexpr Range kTileNodes{{0, 0}, {kTileCells, kTileCells}};

/// A place where the contour crosses a grid line, or follows the tile's border.
struct Mark {
    ContourPoint point;
    Id obstacle = kNone;
    Tangent tangent;
    int direction = 0;  ///< From the floor.

    bool in_gap = false;  ///< It ends a free stretch that reaches neither node.
    bool needed = false;  ///< Others lie on the straight line between their neighbours.
};

class Tracer {
public:
    Tracer(const Ground& ground, const Clearance& clearance)
        : ground_(ground), clearance_(clearance), marks_at_(clearance.margins().size(), kNoMarks) {}

    std::vector<ContourPoint> run() {
        marks_.reserve(clearance_.margins().size());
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
    static constexpr std::array<Id, 8> kNoMarks{kNone, kNone, kNone, kNone, kNone, kNone, kNone, kNone};

    /// Where the free stretch around a floor ends, or the near end of a gap further on.
    Id mark_at(Id floor, int direction, bool in_gap = false) const {
        const Id margin = clearance_.margin_of(floor);
        return margin == kNone ? kNone : marks_at_[margin][direction + (in_gap ? 4 : 0)];
    }

    Id add(const Mark& mark) {
        marks_.push_back(mark);
        return static_cast<Id>(marks_.size()) - 1;
    }

    static bool has_gap(const Margin& own, const Margin& other, int direction) {
        const auto is_cut = [](const Margin& margin, int side) {
            return margin.cover[side].distance >
                   (margin.blocked ? 0 : std::max<float>(margin.reach[side].distance, kInset) + kInset);
        };
        return is_cut(own, direction) && is_cut(other, opposite(direction)) &&
               own.cover[direction].distance + other.cover[opposite(direction)].distance <=
                   kCell - kNarrowestGap;
    }

    /// `other` is null where there is no link.
    static std::optional<Margin::Cut> end_of_reach(const Margin& own, const Margin* other, int direction) {
        Margin::Cut cut = own.reach[direction];
        if (other == nullptr || other->blocked) {
            return cut.distance < kCell ? cut : Margin::Cut{kCell / 2.0F};
        }
        const float far = other->reach[opposite(direction)].distance;
        if (std::min(cut.distance, far) >= kCell) {
            return std::nullopt;
        }
        // Both ends are free, so both get a crossing, and the two must not meet.
        if (cut.distance >= kCell) {
            cut = {kCell / 2.0F};
        }
        const float room = far < kCell ? kCell - far : kCell - 2 * kInset;
        cut.distance = std::min({cut.distance, room - kInset, kCell - 3.0F * kInset});
        return cut;
    }

    void mark_crossings(const Margin& own) {
        static constexpr Margin kUntouched{kNone};
        const Floor& floor = ground_[own.floor];
        if (!kTileNodes.contains(floor.node()) || ground_.removed(own.floor)) {
            return;
        }
        for (int direction = 0; direction < 4; ++direction) {
            const Id next = floor.links[direction];
            if ((own.blocked && (next == kNone || own.cover[direction].distance >= kCell)) ||
                !kTileNodes.contains(moved(floor.node(), direction, 1))) {
                continue;
            }
            const Margin* other = next == kNone ? nullptr
                                  : clearance_.margin_of(next) == kNone
                                      ? &kUntouched
                                      : &clearance_.margins()[clearance_.margin_of(next)];
            if (const auto cut = own.blocked ? std::nullopt : end_of_reach(own, other, direction)) {
                mark_crossing(own.floor, direction, *cut, false);
            }
            if (other != nullptr && has_gap(own, *other, direction)) {
                mark_crossing(own.floor, direction, own.cover[direction], true);
            }
        }
    }

    void mark_crossing(Id floor, int direction, Margin::Cut cut, bool in_gap) {
        const Point node = ground_[floor].point();
        const std::int32_t whole = in_gap ? round_up(cut.distance) : round_down(cut.distance);
        Mark mark{.point = {moved(node, direction, std::clamp(whole, kInset, kCell - kInset)), floor},
                  .direction = direction,
                  .in_gap = in_gap};
        if (cut.obstacle != kNone && cut.distance >= 0) {
            mark.obstacle = cut.obstacle;
            mark.tangent = tangent_near(clearance_.obstacle(cut.obstacle),
                                        Vec2(node) + Vec2(kSteps[direction]) * cut.distance);
        }
        marks_at_[clearance_.margin_of(floor)][direction + (in_gap ? 4 : 0)] = add(mark);
    }

    /// The contour goes on into the cell on the left of the line from free ground to the crossing.
    void continue_from(Id mark) {
        Id floor = marks_[mark].point.floor;
        int direction = marks_[mark].direction;
        const bool in_gap = marks_[mark].in_gap;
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
            finish_border(mark, mark_at(floor, direction, true));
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
        const Range cell = range_of(std::array{ground_[floor].point(), far}).grown(-kInset);
        obstacles_.clear();
        // Anticlockwise around the cell. Each free arc has a start and then an end.
        std::array<Id, kMostMarks> around{};
        std::size_t count = 0;
        bool starts_in_arc = false;
        for (int i = 0; i < 4 && floor != kNone; ++i) {
            const std::array marks{mark_at(floor, left_of(direction), true),
                                   mark_at(floor, left_of(direction)), mark_at(floor, direction),
                                   mark_at(floor, direction, true)};
            for (std::size_t place = 0; place < marks.size(); ++place) {
                if (marks[place] != kNone) {
                    starts_in_arc = count == 0 ? place % 2 == 0 : starts_in_arc;
                    around[count++] = marks[place];
                }
            }
            note_obstacles(floor, direction);
            floor = ground_[floor].links[direction];
            direction = left_of(direction);
        }
        if (starts_in_arc) {
            std::rotate(around.begin(), around.begin() + 1, around.begin() + count);
        }
        join_arcs({around.data(), count}, PassageShaper(cell, obstacles_));
    }

    /// Those that cut the two sides of a cell at one of its corners.
    void note_obstacles(Id floor, int direction) {
        if (clearance_.margin_of(floor) == kNone) {
            return;
        }
        const Margin& margin = clearance_.margins()[clearance_.margin_of(floor)];
        for (const int side : {direction, left_of(direction)}) {
            for (const Id id :
                 {margin.cover[side].obstacle, margin.blocked ? kNone : margin.reach[side].obstacle}) {
                if (id != kNone &&
                    std::ranges::find(obstacles_, &clearance_.obstacle(id)) == obstacles_.end()) {
                    obstacles_.push_back(&clearance_.obstacle(id));
                }
            }
        }
    }

    /// Leads each arc that has a bit in `joined` on to the next such arc, and closes the others on their own.
    /// With no tolerance the passages are straight. Says whether they keep a gap between them.
    bool shape_passages(std::span<const Id> around, const PassageShaper& shaper, unsigned joined,
                        std::optional<double> tolerance, double gap) {
        const std::size_t arcs = around.size() / 2;
        bool apart = true;
        for (std::size_t arc = 0; arc < arcs; ++arc) {
            std::size_t next = arc;
            if ((joined >> arc & 1) != 0) {
                do {
                    next = (next + 1) % arcs;
                } while ((joined >> next & 1) == 0);
            }
            destinations_[arc] = around[2 * next];
            const Mark& a = marks_[around[2 * arc + 1]];
            const Mark& b = marks_[around[2 * next]];
            passages_[arc] =
                tolerance ? shaper.along_tangents(a.point.at, a.tangent, b.point.at, b.tangent, *tolerance)
                          : shaper.straight(a.point.at, b.point.at);
            for (const Passage& earlier : std::span(passages_).first(arc)) {
                apart = apart && !earlier.comes_within(gap, passages_[arc]);
            }
        }
        return apart;
    }

    void choose_passages(std::span<const Id> around, const PassageShaper& shaper) {
        const std::size_t arcs = around.size() / 2;
        const double loose = kLooseFit * ground_.patch().rules.detail;
        const auto keep_apart = [&](unsigned joined) {
            return shape_passages(around, shaper, joined, loose, kNarrowestGap) ||
                   shape_passages(around, shaper, joined, kTightFit, kInset);
        };
        // Smooth passages go around their obstacles, so room between them is room for the agent.
        const auto smooth = [&] {
            return std::ranges::all_of(std::span(passages_).first(arcs), &Passage::smooth);
        };
        const unsigned all = (1U << arcs) - 1;
        if (keep_apart(all) && (arcs == 1 || smooth() || agent_fits_between(around))) {
            return;
        }
        for (unsigned joined = all - 1; joined > 0; --joined) {
            if (std::popcount(joined) > 1 && keep_apart(joined) && smooth()) {
                return;
            }
        }
        if (!shape_passages(around, shaper, 0, loose, kInset)) {
            shape_passages(around, shaper, 0, std::nullopt, kInset);
        }
    }

    void join_arcs(std::span<const Id> around, const PassageShaper& shaper) {
        choose_passages(around, shaper);
        for (std::size_t arc = 0; arc < around.size() / 2; ++arc) {
            Id last = around[2 * arc + 1];
            marks_[last].needed |= !passages_[arc].smooth;
            marks_[destinations_[arc]].needed |= !passages_[arc].smooth;
            for (const Point bend : passages_[arc].bends()) {
                const Id added = add({.point = {bend, marks_[last].point.floor}, .needed = true});
                marks_[std::exchange(last, added)].point.next = added;
            }
            marks_[last].point.next = destinations_[arc];
        }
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

    bool on_inner_row(Id mark) const {
        const std::int32_t z = marks_[mark].point.at.z;
        return z % kCell == 0 && z > 0 && z < kTileUnits;
    }

    /// The mark at the other end of the free stretch of row that ends at this one.
    Id across_row(Id mark) const {
        Id floor = marks_[mark].point.floor;
        const int heading = opposite(marks_[mark].direction);
        if (marks_[mark].in_gap) {
            return mark_at(ground_[floor].links[opposite(heading)], heading, true);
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
        points.reserve(marks_.size());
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
    std::vector<std::array<Id, 8>> marks_at_;      ///< For each margin and direction.
    std::vector<std::array<Id, 2>> border_marks_;  ///< A floor and its mark.
    std::vector<Id> corner_floors_;
    std::array<Passage, kMostMarks / 2> passages_;
    std::array<Id, kMostMarks / 2> destinations_{};
    std::vector<const Obstacle*> obstacles_;  ///< In the cell being crossed.
};

}  // namespace

std::vector<ContourPoint> trace_contours(const Ground& ground, const Clearance& clearance) {
    return Tracer(ground, clearance).run();
}

}  // namespace ovenbird::nav::surface
