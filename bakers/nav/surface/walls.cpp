#include <bit>
#include <utility>

#include "bakers/nav/surface/obstacles.h"
#include "bakers/nav/surface/wall_joiner.h"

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

/// Says quickly that no floor is near a face. Each block of nodes has a bit for each band of heights, and the
/// bands repeat upward.
class FloorHeights {
public:
    explicit FloorHeights(const Ground& ground)
        : blocks_(ground.nodes().coarse(kBlockShift)),
          bands_(blocks_.size()),
          bands_per_metre_(4 / ground.patch().rules.height) {
        for (Id id = 0; id < ground.size(); ++id) {
            if (!ground.removed(id)) {
                const Floor& floor = ground[id];
                bands_[blocks_.index_of({floor.x >> kBlockShift, floor.z >> kBlockShift})] |=
                    std::rotl(std::uint64_t{1}, band(floor.y));
            }
        }
    }

    std::uint64_t bands(float low, float high) const {
        const int count = band(high) - band(low) + 1;
        return count <= 0    ? 0
               : count >= 64 ? ~std::uint64_t{0}
                             : std::rotl((std::uint64_t{1} << count) - 1, band(low));
    }

    bool any(const Range& nodes, std::uint64_t bands) const {
        const Range blocks = nodes.coarse(kBlockShift).within(blocks_);
        std::uint64_t present = 0;
        for (std::int32_t z = blocks.min.z; z <= blocks.max.z; ++z) {
            for (std::int32_t x = blocks.min.x; x <= blocks.max.x; ++x) {
                present |= bands_[blocks_.index_of({x, z})];
            }
        }
        return (present & bands) != 0;
    }

private:
    static constexpr int kBlockShift = 0;

    int band(float y) const { return round_down(std::clamp(y * bands_per_metre_, -1e9F, 1e9F)); }

    Range blocks_;
    std::vector<std::uint64_t> bands_;
    float bands_per_metre_;
};

class WallFinder {
public:
    WallFinder(const Ground& ground, WallJoiner& joiner)
        : ground_(ground), joiner_(joiner), rules_(ground.patch().rules), heights_(ground) {
        for (const Face& face : ground.patch().faces) {
            most_lean_ = face.walkable ? std::max(most_lean_, lean_of(face.slope)) : most_lean_;
        }
    }

    void add(const Face& face) {
        step_ = face.obstacle ? -kSameHeight : rules_.climb;
        const float lowest = face.low - rules_.height - most_lean_;
        const float highest = face.high - step_ + most_lean_;
        const std::uint64_t bands = heights_.bands(lowest, highest);
        run_count_ = 0;
        for_each_square(face.at, kCellShift, 1, ground_.nodes(), [&](Point cell) {
            if (!heights_.any({cell, {cell.x + 1, cell.z + 1}}, bands)) {
                return;
            }
            for (int corner = 0; corner < 4; ++corner) {
                const Point node{cell.x + (corner == 1 || corner == 2 ? 1 : 0), cell.z + corner / 2};
                for (Id floor = ground_.first_at(node); floor != kNone; floor = ground_[floor].next) {
                    if (ground_[floor].y >= lowest && ground_[floor].y <= highest &&
                        in_the_way(face, floor) && !is_riser(face, floor, corner)) {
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

    /// The most that a slope rises across a cell.
    static float lean_of(Vec2 slope) {
        return static_cast<float>((std::abs(slope.x) + std::abs(slope.z)) * kCell);
    }

    bool in_the_way(const Face& face, Id floor) const {
        const float y = ground_[floor].y;
        const auto overlaps = [&](float lean) {
            return face.high > y - lean + step_ && face.low < y + lean + rules_.height;
        };
        return overlaps(0) || overlaps(lean_of(ground_.slope(floor)));
    }

    /// Several risers can fall in one cell. The upper ones are no walls: the ground at their own feet is
    /// higher.
    bool is_riser(const Face& face, Id floor, int corner) const {
        if (face.obstacle || face.high > ground_[floor].y + rules_.stride + rules_.climb) {
            return false;
        }
        bool near_a_step = false;
        for (int direction = 0; direction < 4; ++direction) {
            const Id side = ground_[floor].links[direction];
            for (const Id other : {side, side == kNone ? kNone : ground_[side].links[left_of(direction)]}) {
                if (other == kNone || ground_[other].y <= ground_[floor].y ||
                    ground_[other].face == ground_[floor].face) {
                    continue;
                }
                const bool in_cell = direction == corner || (direction == left_of(corner) && other == side);
                if (in_cell && ground_[other].y >= face.high - kSamePlane) {
                    return true;
                }
                near_a_step |=
                    ground_[other].y > ground_.extended(floor, ground_[other].point()) + kSamePlane;
            }
        }
        return near_a_step && is_low_at_its_foot(face, floor);
    }

    bool is_low_at_its_foot(const Face& face, Id floor) const {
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
            joiner_.add(wall, run.feet);
            return;
        }
        Vec2 previous = piece.corners().back().at;
        for (const Corner& corner : piece.corners()) {
            wall.segment = {std::exchange(previous, corner.at), corner.at};
            if (squared_distance(wall.segment.a, wall.segment.b) > kThin * kThin) {
                joiner_.add(wall, run.feet);
            }
        }
    }

    const Ground& ground_;
    WallJoiner& joiner_;
    const Rules& rules_;
    FloorHeights heights_;
    float most_lean_ = 0;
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
    joiner.finish(clearance);
}

}  // namespace ovenbird::nav::surface
