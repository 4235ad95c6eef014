// A* over the branches of a wavefront. The estimate is the greater of the straight line and the landmarks'
// bound. An agent's outlook only adds to the cost of a leg and offers more points to turn at, so the estimate
// holds for it too.
#include "runtime/src/nav/landmark_bound.h"
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/scratch.h"

namespace ovenbird::nav {
namespace {

using stored::Edge;

/// An inexact search counts what is left this much dearer, and so commits sooner.
constexpr double kGreed = 1.05;
/// In units. Ways of the same length must not count as improvements on each other.
constexpr double kTolerance = 1e-4;

/// Whether lines of sight end at the borders of areas.
bool costs_differ(const QueryData& scratch, const SearchTask& task) {
    const Outlook* outlook = task.ground.outlook;
    return scratch.has_borders && ((!task.exact && task.ground.rules->costs_differ) ||
                                   (outlook != nullptr && outlook->has_one_ways()));
}

/// With `kPlain` all ground is open and costs the same, which takes every test for that out of the inner
/// loop.
template <bool kPlain>
class Search : Wavefront<Search<kPlain>> {
public:
    Search(QueryData& scratch, SearchTask& task)
        : scratch_(scratch),
          mesh_(*scratch.mesh),
          task_(task),
          rules_(*task.ground.rules),
          outlook_(task.ground.outlook),
          landmarks_(mesh_, task.goal_face, task.goal),
          goal_(sight_of(task.goal)),
          goal_corners_(task.explores ? nullptr : task.goal_face.corners),
          stamp_(task.stamp != 0 ? task.stamp : ++scratch.clock),
          wanted_(task.explores ? 0 : stamp_),
          costs_differ_(costs_differ(scratch, task)),
          weight_(task.exact ? 1 : kGreed * rules_.least_cost),
          limit_(std::min<std::size_t>((scratch.roots.size() + 64) * 4096, 1U << 26)),
          best_(task.best),
          expanded_(task.expanded) {}

    [[gnu::flatten]] PathStatus run(std::uint32_t budget) {
        BranchQueue& queue = scratch_.queue;
        if (std::exchange(task_.stamp, stamp_) == 0) {
            queue.clear();
            want_polygon(scratch_, task_.goal_face, stamp_);
            if (has_outlook()) want_spots();
            open_source(scratch_.start_root(), task_.start_face.side(0), task_.start, 0, 0);
        }
        const std::size_t pause = std::min<std::uint64_t>(limit_, std::uint64_t{expanded_} + budget);
        bool finished = false;
        while (!finished && expanded_ < pause && !queue.overflowed()) {
            const Branch* branch = queue.pop(best_);
            finished = branch == nullptr;
            if (!finished) follow(*branch);
        }
        task_.expanded = expanded_;
        task_.best = best_;
        if (queue.overflowed() || expanded_ >= limit_ || task_.lost_a_pinch)
            return PathStatus::out_of_scratch;
        if (!finished) return PathStatus::searching;
        if (scratch_.roots[scratch_.goal_root()].version <= stamp_) return PathStatus::unreachable;
        std::uint32_t next = kNone;
        for (std::uint32_t at = scratch_.goal_root(); at != kNone;) {
            Root& root = scratch_.roots[at];
            const Point to = next == kNone ? root.position : scratch_.approach(next);
            root.cost = root.ground_cost * length(to - root.position);
            if (has_outlook()) root.cost += outlook_->toll(root.at.face(), root.position, to);
            next = std::exchange(at, std::exchange(root.parent, next));
        }
        return PathStatus::complete;
    }

private:
    friend Wavefront<Search>;

    bool priced() const { return !kPlain && costs_differ_; }
    bool has_outlook() const { return !kPlain && outlook_ != nullptr; }

    void follow(const Branch& branch) {
        root_ = scratch_.roots[branch.root];
        if (root_.version != branch.version) return;
        root_index_ = branch.root;
        if (branch.kind == Branch::Kind::source && scratch_.is_border_root(branch.root)) {
            root_.position = scratch_.roots[branch.root].position =
                strictly_inside(branch.at.face(), root_.position);
        }
        eye_ = Eye(root_.position);
        if (branch.kind != Branch::Kind::window && settles_by_straight_walk(branch)) return;
        this->spread(branch, eye_);
    }

    /// The last leg of a path is most of its polygons, and a line crosses them far faster than a cone. True
    /// if the line reaches the goal, and nothing else from this root could do better.
    bool settles_by_straight_walk(const Branch& branch) {
        if (has_outlook() && (task_.explores || outlook_->has_tolls())) return false;
        const Sight goal = eye_.to(goal_);
        const double distance = length(goal);
        if (root_.bound > distance || (priced() && root_.ground_cost != ground_cost(task_.goal_face)))
            return false;
        Face face = branch.at.face();
        if (branch.kind != Branch::Kind::source) {
            const bool to_right = branch.kind == Branch::Kind::turn_right;
            if (this->turned(branch.cone.left, goal, to_right) < 0) return false;
            std::uint32_t pivot = branch.at.edge;
            while (this->turned(goal, eye_.to(face, to_right ? face.next(pivot) : face.previous(pivot)),
                                to_right) < 0) {
                if (!this->rotate(face, pivot, to_right) || ++expanded_ > limit_) return false;
            }
        }
        for (std::uint32_t back = 0; face.corners != task_.goal_face.corners;) {
            std::uint32_t crossed = 0;
            for (std::uint32_t rest = ways(face) & ~back; rest != 0; rest &= rest - 1) {
                const std::uint32_t edge = this->first_edge(rest);
                const bool through = std::min(cross(eye_.to(face, edge), goal),
                                              cross(goal, eye_.to(face, face.next(edge)))) > 0;
                crossed |= static_cast<std::uint32_t>(through) << edge;
            }
            if (crossed == 0 || ++expanded_ > limit_) return false;
            const Side side = passage(face, this->first_edge(crossed));
            if (!side) return false;
            face = side.face();
            back = 1U << side.edge;
        }
        reach_goal();
        return weight_ >= root_.ground_cost;
    }

    bool hurries(std::uint32_t ways) const {
        return expanded_ <= limit_ && (!priced() || (ways & (ways - 1)) == 0);
    }

    float ground_cost(const Face& face) const {
        if (has_outlook() && !outlook_->knows(face)) return kForbidden;
        const float cost = task_.ground.cost(face);
        return task_.exact && cost != kForbidden ? 1 : cost;
    }

    std::uint32_t ways(const Face& face) const {
        return scratch_.wanted[face.id()] >= wanted_ ? face.all_edges() : face.polygon().ways;
    }

    Side passage(const Face& face, std::uint32_t edge) const {
        const stored::Corner& corner = face.corners[edge];
        if (corner.edge == Edge::inner && !has_outlook())
            return {face.tile, corner.neighbour, corner.neighbour_edge};
        if (corner.edge == Edge::dead_end &&
            scratch_.wanted[face.tile->first_polygon + corner.neighbour] < wanted_) {
            return {};
        }
        const Side side = mesh_.across(*face.tile, corner);
        if (has_outlook() && side && outlook_->parts(face, side.face())) return {};
        return kPlain || !side || ground_cost(side.face()) == root_.ground_cost ? side : Side();
    }

    void on_window(Cone cone, Side at, const Opening& opening) {
        if (priced() && is_beaten(cone, opening)) return;
        const double estimate = estimate_through(cone, opening);
        if (estimate >= best_) return;
        scratch_.queue.push(static_cast<float>(estimate)) = {cone, at, root_index_, root_.version,
                                                             Branch::Kind::window};
    }

    /// Whether an end of the edge is known to give a cheaper way to the window's far side, and so to all of
    /// it. Where costs differ the estimate is weak, and the many roots on borders would each look everywhere.
    bool is_beaten(Cone cone, const Opening& opening) {
        if (has_outlook() && !is_ordinary(opening)) return false;
        const Point right = opening.right.in_units();
        const Point along = opening.left.in_units() - right;
        const double first = opening.share(cone.right);
        const double last = opening.share(cone.left);
        const double to_first = root_.cost + length(right + along * first) * root_.ground_cost;
        const double to_last = root_.cost + length(right + along * last) * root_.ground_cost;
        const double width = length(along) * root_.ground_cost;
        const auto beats = [&](std::uint16_t vertex, double own_way, double limit) {
            Glimpse& known = scratch_.glimpses[opening.face.tile->first_vertex + vertex];
            known = {known.stamp == stamp_ ? std::min(known.cost, own_way) : own_way, stamp_};
            return known.cost < limit - kTolerance;
        };
        const bool by_right = beats(opening.right_vertex(), to_first + first * width, to_last - last * width);
        const bool by_left =
            beats(opening.left_vertex(), to_last + (1 - last) * width, to_first - (1 - first) * width);
        return by_right || by_left;
    }

    /// Whether the outlook has no bearing on the ways to an edge and along it.
    [[gnu::noinline]] bool is_ordinary(const Opening& opening) const {
        return outlook_->is_ordinary(opening.face, root_.position, opening.face.point(opening.edge),
                                     opening.face.point(opening.face.next(opening.edge)));
    }

    /// Works along the edge and square to it, where each length is one square root.
    double estimate_through(Cone cone, const Opening& opening) const {
        const Sight along{opening.left.x - opening.right.x, opening.left.z - opening.right.z};
        const Sight goal = eye_.to(goal_);
        const double square = static_cast<double>(dot(along, along));
        // In widths of the edge, from its right end. Depths count from the edge, on either side.
        const double scale = 1 / square;
        const double root_at = -static_cast<double>(dot(opening.right, along)) * scale;
        const double goal_at = static_cast<double>(dot(goal, along)) * scale + root_at;
        const double root_depth = static_cast<double>(cross(opening.right, along)) * scale;
        const double goal_depth = std::abs(static_cast<double>(cross(goal, along)) * scale - root_depth);
        const double width = std::sqrt(square) * (1.0 / kLatticeSteps);
        const double first = opening.share(cone.right);
        const double last = opening.share(cone.left);
        const auto in_window = [&](double at) { return std::min(std::max(at, first), last); };

        // The straight way to the goal, or to its mirror image, bent at the window's nearer side.
        const double via =
            in_window((goal_at * root_depth + root_at * goal_depth) / (root_depth + goal_depth));
        const double straight = length(Point{via - root_at, root_depth}) * root_.ground_cost +
                                length(Point{via - goal_at, goal_depth}) * weight_;

        // The landmarks' bounds at the two ends fall off toward the middle, no faster than one walks.
        const double from_right = landmarks_.from(*opening.face.tile, opening.right_vertex());
        const double from_left = landmarks_.from(*opening.face.tile, opening.left_vertex());
        const double lowest = in_window(
            (from_right - from_left) * (width * scale * (0.5 * kLatticeSteps * kLatticeSteps)) + 0.5);
        const double around = length(Point{lowest - root_at, root_depth}) * width +
                              std::max(from_right - lowest * width, from_left - (1 - lowest) * width);
        return root_.cost + std::max(straight * width, weight_ * std::max<double>(around, root_.bound));
    }

    /// Records a cheaper way to a root. Null if it is none.
    Root* improve(std::uint32_t index, double cost) {
        Root& root = scratch_.roots[index];
        if (root.version > stamp_ && cost >= root.cost - kTolerance) return nullptr;
        if (has_outlook() && cost == kForbidden) return nullptr;
        root.cost = cost;
        root.parent = root_index_;
        root.version = ++scratch_.clock;
        return &root;
    }

    double cost_to(Sight direction) const {
        const double walk = root_.cost + length(direction) * root_.ground_cost;
        return has_outlook() && outlook_->has_tolls() ? walk + toll_to(direction) : walk;
    }

    [[gnu::noinline]] double toll_to(Sight direction) const {
        const Face face = root_.at.face();
        if (outlook_->is_against(face, direction.in_units())) return kForbidden;
        return outlook_->toll(face, root_.position, root_.position + direction.in_units());
    }

    void push_root(std::uint32_t index, Side at, Sight direction, Branch::Kind kind) {
        const Root& root = scratch_.roots[index];
        const double estimate =
            root.cost + weight_ * std::max<double>(length(task_.goal - root.position), root.bound);
        if (estimate >= best_) return;
        scratch_.queue.push(static_cast<float>(estimate)) = {{{}, direction}, at, index, root.version, kind};
    }

    void on_turn(const Face& face, std::uint32_t corner, Sight direction, Branch::Kind kind) {
        const std::uint16_t vertex = face.corners[corner].vertex;
        std::uint32_t index = face.tile->first_vertex + vertex;
        if (has_outlook() && !outlook_->knows_area(face)) index = root_of_fan(index, face, corner);
        Root* root = improve(index, cost_to(direction));
        if (root == nullptr) return;
        root->position = face.tile->point(vertex);
        root->at = face.side(corner);
        root->ground_cost = root_.ground_cost;
        root->bound = landmarks_.from(*face.tile, vertex);
        push_root(index, face.side(corner), direction, kind);
    }

    /// The corner at which the known polygons around a vertex begin.
    const stored::Corner* fan_start(Face face, std::uint32_t corner) const {
        const stored::Corner* first = face.corners + corner;
        const stored::Corner* least = first;
        do {
            const stored::Corner& edge = face.corners[corner];
            if (edge.edge != Edge::inner && edge.edge != Edge::dead_end) return &edge;
            face = Face(*face.tile, edge.neighbour);
            if (!outlook_->knows(face)) return &edge;
            corner = face.next(edge.neighbour_edge);
            least = std::min(least, face.corners + corner);
        } while (face.corners + corner != first);
        return least;
    }

    /// Known polygons may touch at a vertex and nowhere else. A way to one side of it is none to the other,
    /// so each side needs a root of its own.
    [[gnu::noinline]] std::uint32_t root_of_fan(std::uint32_t own, const Face& face, std::uint32_t corner) {
        const stored::Corner* fan = fan_start(face, corner);
        const auto serves = [&](std::uint32_t index) {
            const Root& root = scratch_.roots[index];
            return root.version <= stamp_ ||
                   (root.position == face.point(corner) && fan_start(root.at.face(), root.at.edge) == fan);
        };
        if (serves(own)) return own;
        for (std::uint32_t pinch = 0; pinch < kPinchRoots; ++pinch) {
            if (serves(scratch_.first_pinch_root() + pinch)) return scratch_.first_pinch_root() + pinch;
        }
        task_.lost_a_pinch = true;
        return own;
    }

    [[gnu::noinline]] void want_spots() {
        for (const Spot& spot : outlook_->spots()) want_polygon(scratch_, spot.at.face(), stamp_);
    }

    /// The landmarks' least length to the goal from a point of a polygon.
    double bound_in(const Face& face, Point point) const {
        double bound = 0;
        for (std::uint32_t corner = 0; corner < face.count; ++corner) {
            bound = std::max(bound, landmarks_.from(*face.tile, face.corners[corner].vertex) -
                                        length(face.point(corner) - point));
        }
        return bound;
    }

    [[gnu::noinline]] void reach_spot(std::uint32_t index) {
        const Spot& spot = outlook_->spots()[index];
        const Face face = spot.at.face();
        open_source(scratch_.first_spot_root() + index, spot.at, spot.position,
                    cost_to(eye_.to(spot.position)), bound_in(face, spot.position));
        if (task_.explores) consider_end(face, spot.position);
    }

    [[gnu::noinline]] void consider_end(const Face& face, Point point) {
        const float distance = length(location_in(mesh_, face, point).position - task_.wish);
        if (distance >= task_.nearest_distance || cost_to(eye_.to(point)) == kForbidden) return;
        task_.nearest_distance = distance;
        task_.nearest_face = face;
        task_.nearest = point;
    }

    /// Starts looking from a point of a polygon.
    void open_source(std::uint32_t index, Side at, Point position, double cost, double bound) {
        Root* root = improve(index, cost);
        if (root == nullptr) return;
        root->position = position;
        root->at = at;
        root->ground_cost = ground_cost(at.face());
        root->bound = static_cast<float>(bound);
        push_root(index, at, {}, Branch::Kind::source);
    }

    /// Ground of another cost is entered at fixed points of its border. Refinement moves them afterwards.
    void on_blocked(Cone cone, const Opening& opening) {
        if (priced() && is_border(opening.face, opening.edge) && !is_beaten(cone, opening))
            cross_border(cone, opening);
    }

    bool is_border(const Face& face, std::uint32_t edge) const {
        return scratch_.border_roots[face.corner_id(edge)] != kNone;
    }

    /// No cone meets a border that is in line with the root, yet a path may run along it and then cross.
    template <class Sees>
    void graze_borders(const Face& face, const Sees& sees) {
        for (std::uint32_t edge = 0; edge < face.count; ++edge) {
            if (!is_border(face, edge)) continue;
            const Opening opening{face, edge, eye_.to(face, edge), eye_.to(face, face.next(edge))};
            if (cross(opening.right, opening.left) == 0 && sees(opening.right) && sees(opening.left) &&
                !passage(face, edge))
                cross_border({}, opening);
        }
    }

    [[gnu::noinline]] void cross_border(Cone cone, const Opening& opening) {
        const Face& face = opening.face;
        const std::uint32_t edge = opening.edge;
        const std::uint32_t first = scratch_.border_roots[face.corner_id(edge)];
        const Side beyond = mesh_.across(*face.tile, face.corners[edge]);
        if (ground_cost(beyond.face()) == kForbidden) return;
        const Point along = face.point(face.next(edge)) - face.point(edge);
        const std::uint32_t count = border_point_count(mesh_, face, edge);
        const bool reversed = std::pair(along.x, along.z) < std::pair(0.0, 0.0);
        const double width = length(along);
        for (std::uint32_t point = 0; point < count; ++point) {
            const double share = (point + 0.5) / count;
            const Point spot = on_lattice(face.point(edge) + along * share);
            if (!cone.holds(eye_.to(spot))) continue;
            const std::uint32_t index = first + (reversed ? count - 1 - point : point);
            const Root& known = scratch_.roots[index];
            const double cost = cost_to(eye_.to(spot));
            if (known.version > stamp_ && cost >= known.cost - kTolerance) continue;
            open_source(index, beyond, spot, cost,
                        std::max(landmarks_.from(*face.tile, opening.right_vertex()) - share * width,
                                 landmarks_.from(*face.tile, opening.left_vertex()) - (1 - share) * width));
        }
    }

    template <class Sees>
    void on_polygon(const Face& face, const Sees& sees) {
        ++expanded_;
        if (face.corners == goal_corners_ && sees(eye_.to(goal_))) reach_goal();
        if (priced()) graze_borders(face, sees);
        if (has_outlook()) {
            for (std::uint32_t spot = outlook_->first_spot(face); spot != kNone;
                 spot = outlook_->spots()[spot].next) {
                if (sees(eye_.to(outlook_->spots()[spot].position))) reach_spot(spot);
            }
            if (task_.explores) {
                const Point nearest = strictly_inside(face, nearest_in(face, mesh_.to_point(task_.wish)));
                if (sees(eye_.to(nearest))) consider_end(face, nearest);
            }
        }
        if (scratch_.first_link_end.size() == 0) return;
        for (std::uint32_t end = scratch_.first_link_end[face.id()]; end != kNone;
             end = scratch_.next_link_end[end]) {
            if (sees(eye_.to(scratch_.link_points[end]))) take_link(end);
        }
    }

    void reach_goal() {
        const double cost = cost_to(eye_.to(goal_));
        Root* goal = cost <= best_ ? improve(scratch_.goal_root(), cost) : nullptr;
        if (goal == nullptr) return;
        goal->position = task_.goal;
        goal->at = task_.goal_face.side(0);
        best_ = goal->cost;
    }

    [[gnu::noinline]] void take_link(std::uint32_t end) {
        const stored::Link& link = mesh_.links[end / 2];
        const Location exit = to_location(mesh_.link_ends[end ^ 1]);
        const Face face = mesh_.face(exit.polygon);
        if (rules_.link_disabled[end / 2] || rules_.closed(link.gate) || ground_cost(face) == kForbidden)
            return;
        const double span =
            length(exit.position - to_vec(mesh_.link_ends[end].position)) / mesh_.profile.unit;
        const double cost =
            cost_to(eye_.to(scratch_.link_points[end])) + span * (task_.exact ? 1 : link.cost);
        const Point landing = scratch_.link_points[end ^ 1];
        if (has_outlook() && outlook_->bars(exit.position)) return;
        open_source(scratch_.first_link_root() + (end ^ 1), face.side(0), landing, cost,
                    bound_in(face, landing));
    }

    QueryData& scratch_;
    const MeshData& mesh_;
    SearchTask& task_;
    const OverlayData& rules_;
    Outlook* const outlook_;
    const LandmarkBound landmarks_;
    const Sight goal_;
    const stored::Corner* const goal_corners_;  ///< Tells the goal's polygon.
    const Stamp stamp_;
    const Stamp wanted_;  ///< Dead ends with an older stamp are left out.
    const bool costs_differ_;
    const double weight_;
    /// Far more polygons than any sound mesh needs. It is for assets that are not what they claim.
    const std::size_t limit_;

    double best_;
    std::uint32_t expanded_;

    // The branch at hand.
    Root root_;
    std::uint32_t root_index_ = kNone;
    Eye eye_;
};

}  // namespace

std::uint32_t border_point_count(const MeshData& mesh, const Face& face, std::uint32_t edge) {
    const Point along = face.point(face.next(edge)) - face.point(edge);
    constexpr double kSpacing = 1.5;  // Metres.
    constexpr double kMost = 8;
    return static_cast<std::uint32_t>(std::min(length(along) * mesh.profile.unit / kSpacing + 1, kMost));
}

void want_polygon(QueryData& scratch, Face face, Stamp stamp) {
    while (scratch.wanted[face.id()] < stamp) {
        scratch.wanted[face.id()] = stamp;
        for (const stored::Corner& corner : std::span(face.corners, face.count)) {
            if (corner.edge != Edge::inner) continue;
            const Face other(*face.tile, corner.neighbour);
            if (other.corners[corner.neighbour_edge].edge == Edge::dead_end) {
                face = other;
                break;
            }
        }
    }
}

PathStatus search_path(QueryData& scratch, SearchTask& task, std::uint32_t budget) {
    const OverlayData& rules = *task.ground.rules;
    const bool plain = rules.closed_gates == 0 && !rules.forbids_areas && task.ground.outlook == nullptr &&
                       !costs_differ(scratch, task);
    return plain ? Search<true>(scratch, task).run(budget) : Search<false>(scratch, task).run(budget);
}

}  // namespace ovenbird::nav
