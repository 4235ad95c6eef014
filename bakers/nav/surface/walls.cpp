#include <utility>

#include "bakers/nav/surface/convex.h"
#include "bakers/nav/surface/obstacles.h"
#include "bakers/nav/surface/wall_joiner.h"

namespace ovenbird::nav::surface {
namespace {

/// Floors this close to one plane, in metres, share a piece of wall.
constexpr double kSamePlane = 0.03;
/// A piece thinner than this in plan, in units, is one segment.
constexpr double kThin = 6;
/// Rise over run. What leans more is rubble, whose foot is not under its top.
constexpr double kLeastRiserSlope = 4;

class WallFinder {
public:
    WallFinder(const Ground& ground, WallJoiner& joiner)
        : ground_(ground),
          joiner_(joiner),
          rules_(ground.patch().rules),
          cells_(ground.nodes().grown(1)),
          lists_(cells_.size()),
          near_a_step_(ground.size()) {
        footings_.reserve(ground.size() / 2);
        for (const auto [a, b] : ground.uneven_links()) {
            const auto [lower, higher] = ground[a].y < ground[b].y ? std::pair(a, b) : std::pair(b, a);
            // Gentler stairs cannot rise by a whole step within a cell.
            if (ground[higher].y - ground[lower].y > 0.5F * rules_.climb && is_a_step(lower, higher)) {
                near_a_step_[lower] = 1;
                for (const Id other : ground[lower].links) {
                    if (other != kNone) {
                        near_a_step_[other] = 1;
                    }
                }
            }
        }
    }

    void add(const Face& face) {
        step_ = face.obstacle ? -kSameHeight : rules_.climb;
        const Range box = range_of(face.at);
        if (!face.obstacle && 2 * std::max(box.width(), box.depth()) <= rules_.detail && add_ornament(face)) {
            return;
        }
        run_count_ = 0;
        for_each_square(face.at, kCellShift, 1, cells_, [&](Point cell) {
            for (const Footing& footing : footings_in(cell)) {
                if (in_the_way(face, footing)) {
                    join_run(footing, cell);
                }
            }
        });
        for (const Run& run : std::span(runs_).first(run_count_)) {
            add_piece(face, run);
        }
    }

    void finish() {
        for (const Clump& clump : clumps_) {
            const Footing& footing = footings_[clump.footing];
            const std::span<const Point> hull = clump.hull.corners();
            for (std::size_t i = 0; i < (hull.size() == 2 ? 1 : hull.size()); ++i) {
                joiner_.add({{hull[i], hull[(i + 1) % hull.size()]},
                             rules_.radius,
                             Obstruction::near_wall,
                             clump.top - rules_.climb},
                            std::span(footing.floors).first(footing.count));
            }
        }
    }

private:
    /// The small faces in one square of the finest detail. Only their hull matters, and ornaments have very
    /// many.
    struct Clump {
        Id footing;
        float top;
        Hull hull;
    };

    /// The corners of a cell that lie in one plane.
    struct Footing {
        std::array<Id, 4> floors;
        std::uint8_t count;
        float low;  ///< Of the plane within the cell.
        float high;
        float highest_link;  ///< The highest corner that steps lead up to.
        bool near_a_step;
        std::array<Id, 4> clumps{kNone, kNone, kNone, kNone};
    };

    struct List {
        Id first = kNone;  ///< Until a face first touches the cell.
        Id count = 0;
    };

    /// Neighbouring cells where the face stands over one plane of ground.
    struct Run {
        Range cells;
        std::vector<Id> feet;
    };

    bool in_the_way(const Face& face, const Footing& footing) const {
        // One branch in place of two that cannot be predicted.
        return ((face.high > footing.low + step_) & (face.low < footing.high + rules_.height)) &&
               !is_riser(face, footing);
    }

    /// False if a clump had no room for it.
    bool add_ornament(const Face& face) {
        const Point cell{face.at[0].x >> kCellShift, face.at[0].z >> kCellShift};
        if (!cells_.contains(cell)) {
            return true;
        }
        const int quarter = rules_.detail == kCell
                                ? 0
                                : (face.at[0].x & kCell / 2 ? 1 : 0) + (face.at[0].z & kCell / 2 ? 2 : 0);
        for (Footing& footing : footings_in(cell)) {
            if (!in_the_way(face, footing)) {
                continue;
            }
            const double ground = ground_.extended(footing.floors[0], face.at[0]);
            if (face.high <= ground + rules_.climb || face.low >= ground + rules_.height) {
                continue;
            }
            if (footing.clumps[quarter] == kNone) {
                footing.clumps[quarter] = static_cast<Id>(clumps_.size());
                clumps_.push_back({static_cast<Id>(&footing - footings_.data()), face.high});
            }
            Clump& clump = clumps_[footing.clumps[quarter]];
            clump.top = std::max(clump.top, face.high);
            if (!std::ranges::all_of(face.at, [&](Point corner) { return clump.hull.include(corner); })) {
                return false;
            }
        }
        return true;
    }

    /// And not only a change of slope.
    bool is_a_step(Id lower, Id higher) const {
        return ground_[higher].y - ground_.extended(lower, ground_[higher].point()) > kSamePlane &&
               ground_.extended(higher, ground_[lower].point()) - ground_[lower].y > kSamePlane;
    }

    bool in_plane(Id plane, Id floor) const {
        return (ground_[plane].face == ground_[floor].face && ground_[plane].y == ground_[floor].y) ||
               std::abs(ground_.extended(plane, ground_[floor].point()) - ground_[floor].y) <= kSamePlane;
    }

    std::span<Footing> footings_in(Point cell) {
        List& list = lists_[cells_.index_of(cell)];
        if (list.first == kNone) {
            list.first = static_cast<Id>(footings_.size());
            const std::array<Point, 4> nodes = Range{cell, {cell.x + 1, cell.z + 1}}.corners();
            for (int corner = 0; corner < 4; ++corner) {
                for (Id floor = ground_.first_at(nodes[corner]); floor != kNone;
                     floor = ground_[floor].next) {
                    add_footing(list.first, floor, corner);
                }
            }
            list.count = static_cast<Id>(footings_.size()) - list.first;
        }
        return std::span(footings_).subspan(list.first, list.count);
    }

    void add_footing(Id first, Id floor, int corner) {
        const Floor& own = ground_[floor];
        auto footing = std::find_if(footings_.begin() + first, footings_.end(), [&](const Footing& other) {
            return other.count < 4 && own.y > other.low - kSamePlane && own.y < other.high + kSamePlane &&
                   in_plane(other.floors[0], floor);
        });
        if (footing == footings_.end()) {
            const Vec2 slope = ground_.slope(floor) * kCell;
            const auto along = static_cast<float>(dot(slope, kSteps[corner]));
            const auto across = static_cast<float>(dot(slope, kSteps[left_of(corner)]));
            footing =
                footings_.insert(footing, {.low = own.y + std::min(along, 0.0F) + std::min(across, 0.0F),
                                           .high = own.y + std::max(along, 0.0F) + std::max(across, 0.0F),
                                           .highest_link = own.y});
        }
        footing->floors[footing->count++] = floor;
        if (near_a_step_[floor] == 0) {
            return;
        }
        footing->near_a_step = true;
        const Id side = own.links[corner];
        for (const Id other : {side, own.links[left_of(corner)],
                               side == kNone ? kNone : ground_[side].links[left_of(corner)]}) {
            footing->highest_link =
                other == kNone ? footing->highest_link : std::max(footing->highest_link, ground_[other].y);
        }
    }

    /// Several risers can fall in one cell. The upper ones are no walls: the ground at their own feet is
    /// higher.
    bool is_riser(const Face& face, const Footing& footing) const {
        return footing.near_a_step && !face.obstacle &&
               face.high <= footing.high + rules_.stride + rules_.climb &&
               (face.high <= footing.highest_link + kSamePlane ||
                is_low_at_its_foot(face, footing.floors[0]));
    }

    bool is_low_at_its_foot(const Face& face, Id floor) const {
        if (!face.edge_on &&
            std::abs(face.slope.x) + std::abs(face.slope.z) < kLeastRiserSlope * rules_.grid.unit) {
            return false;
        }
        const auto [a, b] = Piece(face).longest_chord();
        if (squared_distance(a, b) < 9 * kThin * kThin) {
            return false;
        }
        const Vec2 step = (b - a) * (kThin / distance(a, b));
        const Vec2 foot = Segment{a + step, b - step}.nearest_to(ground_[floor].point());
        bool low = false;
        for (const double side : {-1, 1}) {
            if (const auto ground = ground_.probe().stand(rounded(foot + to_the_left(step) * side),
                                                          ground_[floor].y, rules_.stride + rules_.climb)) {
                if (face.high > ground->y + rules_.climb) {
                    return false;
                }
                low = true;
            }
        }
        return low;
    }

    void join_run(const Footing& footing, Point cell) {
        std::size_t index = 0;
        while (index < run_count_ && !(runs_[index].cells.grown(1).contains(cell) &&
                                       in_plane(runs_[index].feet[0], footing.floors[0]))) {
            ++index;
        }
        if (index == run_count_) {
            runs_.resize(std::max(runs_.size(), ++run_count_));
            runs_[index].cells = {cell, cell};
            runs_[index].feet.clear();
        }
        runs_[index].cells.include(cell);
        for (const Id floor : std::span(footing.floors).first(footing.count)) {
            runs_[index].feet.push_back(floor);
        }
    }

    void add_piece(const Face& face, const Run& run) {
        using Corner = Piece::Corner;
        const Vec2 slope = ground_.slope(run.feet[0]);
        const double base = ground_.extended(run.feet[0], {});
        const auto above_ground = [&](const Corner& c) { return c.y - base - dot(slope, c.at()); };
        Piece piece(face);
        piece.clip([&](const Corner& c) { return above_ground(c) - step_; });
        const Range box = Range{{run.cells.min.x * kCell, run.cells.min.z * kCell},
                                {(run.cells.max.x + 1) * kCell, (run.cells.max.z + 1) * kCell}}
                              .grown(1);
        if (!std::ranges::all_of(face.at, [&](Point corner) { return box.contains(corner); })) {
            piece.clip([&](const Corner& c) { return c.x - box.min.x; });
            piece.clip([&](const Corner& c) { return c.z - box.min.z; });
            piece.clip([&](const Corner& c) { return box.max.x - c.x; });
            piece.clip([&](const Corner& c) { return box.max.z - c.z; });
        }
        if (piece.corners().empty()) {
            return;
        }
        const double top = std::ranges::max(piece.corners(), {}, &Corner::y).y;
        piece.clip([&](const Corner& c) { return rules_.height - above_ground(c); });
        if (piece.corners().empty()) {
            return;
        }
        Obstacle wall{piece.longest_chord(), rules_.radius, Obstruction::near_wall,
                      static_cast<float>(top) - (face.obstacle ? -rules_.climb : rules_.climb)};
        double thickness = 0;
        for (const Corner& corner : face.edge_on ? std::span<const Corner>() : piece.corners()) {
            thickness = std::max(thickness, wall.segment.squared_distance_to(corner.at()));
        }
        if (thickness <= kThin * kThin) {
            wall.radius += std::sqrt(thickness);
            joiner_.add(wall, run.feet);
            return;
        }
        Vec2 previous = piece.corners().back().at();
        for (const Corner& corner : piece.corners()) {
            wall.segment = {std::exchange(previous, corner.at()), corner.at()};
            if (squared_distance(wall.segment.a, wall.segment.b) > kThin * kThin) {
                joiner_.add(wall, run.feet);
            }
        }
    }

    const Ground& ground_;
    WallJoiner& joiner_;
    const Rules& rules_;
    Range cells_;
    std::vector<List> lists_;
    std::vector<std::uint8_t> near_a_step_;  ///< For each floor.
    std::vector<Footing> footings_;
    std::vector<Clump> clumps_;
    float step_ = 0;  ///< How high the present face must reach to be in the way.
    std::vector<Run> runs_;
    std::size_t run_count_ = 0;
};

}  // namespace

void add_walls(const Ground& ground, Clearance& clearance) {
    WallJoiner joiner(ground);
    WallFinder finder(ground, joiner);
    for (const Face& face : ground.patch().faces) {
        if (face.wall) {
            finder.add(face);
        }
    }
    finder.finish();
    joiner.finish(clearance);
}

}  // namespace ovenbird::nav::surface
