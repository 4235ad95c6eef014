#include <utility>

#include "bakers/nav/surface/obstacles.h"

namespace ovenbird::nav::surface {
namespace {

/// Floors this close to one plane, in metres, share a piece of wall.
constexpr double kSamePlane = 0.03;
/// A piece thinner than this in plan, in units, is one segment.
constexpr double kThin = 6;

/// A convex part of a face.
class Piece {
public:
    struct Corner {
        Vec2 at;
        double y;
    };

    explicit Piece(const Face& face)
        : corners_{{{face.at[0], face.y[0]}, {face.at[1], face.y[1]}, {face.at[2], face.y[2]}}} {}

    /// Keeps the part where the measure is not negative.
    template <class Measure>
    void clip(Measure measure) {
        std::array<double, kMostCorners> sides;
        bool whole = true;
        for (std::size_t i = 0; i < count_; ++i) {
            sides[i] = measure(corners_[i]);
            whole &= sides[i] >= 0;
        }
        if (whole) {
            return;
        }
        const std::array<Corner, kMostCorners> old = corners_;
        const std::size_t old_count = std::exchange(count_, 0);
        for (std::size_t a = old_count - 1, b = 0; b < old_count && count_ + 2 <= kMostCorners; a = b++) {
            if ((sides[a] >= 0) != (sides[b] >= 0)) {
                const double share = sides[a] / (sides[a] - sides[b]);
                corners_[count_++] = {lerp(old[a].at, old[b].at, share),
                                      old[a].y + (old[b].y - old[a].y) * share};
            }
            if (sides[b] >= 0) {
                corners_[count_++] = old[b];
            }
        }
    }

    std::span<const Corner> corners() const { return {corners_.data(), count_}; }

    Segment longest_chord() const {
        const auto farthest_from = [&](Vec2 start) {
            return std::ranges::max(corners(), {},
                                    [&](const Corner& c) { return squared_distance(c.at, start); })
                .at;
        };
        const Vec2 end = farthest_from(corners_[0].at);
        return {farthest_from(end), end};
    }

private:
    static constexpr std::size_t kMostCorners = 10;

    std::array<Corner, kMostCorners> corners_;
    std::size_t count_ = 3;
};

class WallFinder {
public:
    WallFinder(const Ground& ground, Clearance& clearance)
        : ground_(ground), clearance_(clearance), rules_(ground.patch().rules) {}

    void add(const Face& face) {
        step_ = face.obstacle ? -kSameHeight : rules_.climb;
        run_count_ = 0;
        for_each_square(face.at, kCellShift, 1, ground_.nodes(), [&](Point cell) {
            for (int corner = 0; corner < 4; ++corner) {
                const Point node{cell.x + (corner == 1 || corner == 2 ? 1 : 0), cell.z + corner / 2};
                for (Id floor = ground_.first_at(node); floor != kNone; floor = ground_[floor].next) {
                    if (in_the_way(face, floor) && !is_riser(face, floor, corner)) {
                        join_run(floor, cell);
                    }
                }
            }
        });
        for (const Run& run : std::span(runs_).first(run_count_)) {
            add_piece(face, run);
        }
    }

private:
    /// Neighbouring cells where the face stands over one plane of ground.
    struct Run {
        Range cells;
        std::vector<Id> feet;
    };

    bool in_the_way(const Face& face, Id floor) const {
        const float y = ground_[floor].y;
        if (face.high < y + step_ - rules_.stride + rules_.climb ||
            face.low > y + rules_.height + rules_.stride) {
            return false;
        }
        const Vec2 slope = ground_.slope(floor);
        const double lean = (std::abs(slope.x) + std::abs(slope.z)) * kCell;
        return face.high > y - lean + step_ && face.low < y + lean + rules_.height;
    }

    /// Two risers can fall in one cell. The upper is no wall if links already lead past it.
    bool is_riser(const Face& face, Id floor, int corner) const {
        if (face.obstacle || face.high > ground_[floor].y + 2 * rules_.stride) {
            return false;
        }
        for (const int first : {corner, left_of(corner)}) {
            const Id side = ground_[floor].links[first];
            const int second = first == corner ? left_of(corner) : corner;
            if (side == kNone) {
                continue;
            }
            for (const Id other : {side, ground_[side].links[second]}) {
                if (other != kNone && ground_[other].y >= face.high - kSamePlane) {
                    return true;
                }
            }
        }
        return false;
    }

    void join_run(Id floor, Point cell) {
        for (std::size_t i = run_count_; i-- > 0;) {
            Run& run = runs_[i];
            if (run.cells.grown(1).contains(cell) &&
                std::abs(ground_.extended(run.feet[0], ground_[floor].point()) - ground_[floor].y) <=
                    kSamePlane) {
                run.cells.include(cell);
                run.feet.push_back(floor);
                return;
            }
        }
        runs_.resize(std::max(runs_.size(), run_count_ + 1));
        runs_[run_count_].cells = {cell, cell};
        runs_[run_count_++].feet.assign(1, floor);
    }

    void add_piece(const Face& face, const Run& run) {
        using Corner = Piece::Corner;
        const auto above_ground = [&](const Corner& c) { return c.y - ground_.extended(run.feet[0], c.at); };
        Piece piece(face);
        piece.clip([&](const Corner& c) { return above_ground(c) - step_; });
        piece.clip([&](const Corner& c) { return c.at.x - (run.cells.min.x * kCell - 1); });
        piece.clip([&](const Corner& c) { return c.at.z - (run.cells.min.z * kCell - 1); });
        piece.clip([&](const Corner& c) { return (run.cells.max.x + 1) * kCell + 1 - c.at.x; });
        piece.clip([&](const Corner& c) { return (run.cells.max.z + 1) * kCell + 1 - c.at.z; });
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
            thickness = std::max(thickness, wall.segment.squared_distance_to(corner.at));
        }
        if (thickness <= kThin * kThin) {
            wall.radius += std::sqrt(thickness);
            clearance_.add(wall, run.feet);
            return;
        }
        Vec2 previous = piece.corners().back().at;
        for (const Corner& corner : piece.corners()) {
            wall.segment = {std::exchange(previous, corner.at), corner.at};
            if (squared_distance(wall.segment.a, wall.segment.b) > kThin * kThin) {
                clearance_.add(wall, run.feet);
            }
        }
    }

    const Ground& ground_;
    Clearance& clearance_;
    const Rules& rules_;
    float step_ = 0;  ///< How high the present face must reach to be in the way.
    std::vector<Run> runs_;
    std::size_t run_count_ = 0;
};

}  // namespace

void add_walls(const Ground& ground, Clearance& clearance) {
    WallFinder finder(ground, clearance);
    for (const Face& face : ground.patch().faces) {
        if (face.wall) {
            finder.add(face);
        }
    }
}

}  // namespace ovenbird::nav::surface
