// A* over the branches of a wavefront. The estimate is the greater of the straight line and the landmarks'
// bound.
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

bool costs_differ(const QueryData& scratch, const SearchRequest& request) {
    return !request.exact && request.ground.rules->costs_differ && scratch.border_roots.size() > 0;
}

/// With `kPlain` all ground is open and costs the same, which takes every test for that out of the inner
/// loop.
template <bool kPlain>
class Search : Wavefront<Search<kPlain>> {
public:
    Search(QueryData& scratch, const SearchRequest& request)
        : scratch_(scratch),
          mesh_(*scratch.mesh),
          request_(request),
          rules_(*request.ground.rules),
          landmarks_(mesh_, request.goal_face, request.goal),
          goal_(sight_of(request.goal)),
          stamp_(++scratch.clock),
          costs_differ_(costs_differ(scratch, request)),
          weight_(request.exact ? 1 : kGreed * rules_.least_cost),
          limit_(std::min<std::size_t>((scratch.roots.size() + 64) * 4096, 1U << 26)) {}

    [[gnu::flatten]] PathResult run() {
        BranchQueue& queue = scratch_.queue;
        queue.clear();
        want_polygon(scratch_, request_.goal_face, stamp_);
        root_index_ = kNone;
        open_source(scratch_.start_root(), request_.start_face.side(0), request_.start, 0, 0);
        while (const Branch* branch = queue.pop(best_)) {
            if (queue.overflowed() || expanded_ > limit_) break;
            follow(*branch);
        }
        if (queue.overflowed() || expanded_ > limit_) {
            return {.status = PathStatus::out_of_scratch, .expanded = expanded_};
        }
        if (best_ == kForbidden) return {.status = PathStatus::unreachable, .expanded = expanded_};
        std::uint32_t next = kNone;
        for (std::uint32_t at = scratch_.goal_root(); at != kNone;) {
            Root& root = scratch_.roots[at];
            root.cost =
                next == kNone ? 0 : root.ground_cost * length(scratch_.approach(next) - root.position);
            next = std::exchange(at, std::exchange(root.parent, next));
        }
        return {.status = PathStatus::complete, .expanded = expanded_};
    }

private:
    friend Wavefront<Search>;

    bool priced() const { return !kPlain && costs_differ_; }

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
        const Sight goal = eye_.to(goal_);
        const double distance = length(goal);
        if (root_.bound > distance || (priced() && root_.ground_cost != ground_cost(request_.goal_face)))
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
        for (std::uint32_t back = 0; face.corners != request_.goal_face.corners;) {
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
        const float cost = request_.ground.cost(face);
        return request_.exact && cost != kForbidden ? 1 : cost;
    }

    std::uint32_t ways(const Face& face) const {
        return scratch_.wanted[face.id()] >= stamp_ ? face.all_edges() : face.polygon().ways;
    }

    Side passage(const Face& face, std::uint32_t edge) const {
        const stored::Corner& corner = face.corners[edge];
        if (corner.edge == Edge::inner) return {face.tile, corner.neighbour, corner.neighbour_edge};
        if (corner.edge == Edge::dead_end &&
            scratch_.wanted[face.tile->first_polygon + corner.neighbour] < stamp_) {
            return {};
        }
        const Side side = mesh_.across(*face.tile, corner);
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
        root.cost = cost;
        root.parent = root_index_;
        root.version = ++scratch_.clock;
        return &root;
    }

    double cost_to(Sight direction) const { return root_.cost + length(direction) * root_.ground_cost; }

    void push_root(std::uint32_t index, Side at, Sight direction, Branch::Kind kind) {
        const Root& root = scratch_.roots[index];
        const double estimate =
            root.cost + weight_ * std::max<double>(length(request_.goal - root.position), root.bound);
        if (estimate >= best_) return;
        scratch_.queue.push(static_cast<float>(estimate)) = {{{}, direction}, at, index, root.version, kind};
    }

    void on_turn(const Face& face, std::uint32_t corner, Sight direction, Branch::Kind kind) {
        const std::uint16_t vertex = face.corners[corner].vertex;
        const std::uint32_t index = face.tile->first_vertex + vertex;
        Root* root = improve(index, cost_to(direction));
        if (root == nullptr) return;
        root->position = face.tile->point(vertex);
        root->at = face.side(corner);
        root->ground_cost = root_.ground_cost;
        root->bound = landmarks_.from(*face.tile, vertex);
        push_root(index, face.side(corner), direction, kind);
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
        const Face& face = opening.face;
        const std::uint32_t edge = opening.edge;
        if (!priced()) return;
        const std::uint32_t first = scratch_.border_roots[face.corner_id(edge)];
        if (first == kNone) return;
        const Side beyond = mesh_.across(*face.tile, face.corners[edge]);
        if (ground_cost(beyond.face()) == kForbidden || is_beaten(cone, opening)) return;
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
        if (face.corners == request_.goal_face.corners && sees(eye_.to(goal_))) reach_goal();
        if (scratch_.first_link_end.size() == 0) return;
        for (std::uint32_t end = scratch_.first_link_end[face.id()]; end != kNone;
             end = scratch_.next_link_end[end]) {
            if (sees(eye_.to(scratch_.link_points[end]))) take_link(end);
        }
    }

    void reach_goal() {
        Root* goal = improve(scratch_.goal_root(), cost_to(eye_.to(goal_)));
        if (goal == nullptr) return;
        goal->position = request_.goal;
        goal->at = request_.goal_face.side(0);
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
            cost_to(eye_.to(scratch_.link_points[end])) + span * (request_.exact ? 1 : link.cost);
        const Point landing = scratch_.link_points[end ^ 1];
        double bound = 0;
        for (std::uint32_t corner = 0; corner < face.count; ++corner) {
            bound = std::max(bound, landmarks_.from(*face.tile, face.corners[corner].vertex) -
                                        length(face.point(corner) - landing));
        }
        open_source(scratch_.first_link_root() + (end ^ 1), face.side(0), landing, cost, bound);
    }

    QueryData& scratch_;
    const MeshData& mesh_;
    const SearchRequest& request_;
    const OverlayData& rules_;
    const LandmarkBound landmarks_;
    const Sight goal_;
    const Stamp stamp_;
    const bool costs_differ_;
    const double weight_;
    /// Far more polygons than any sound mesh needs. It is for assets that are not what they claim.
    const std::size_t limit_;

    double best_ = kForbidden;
    std::uint32_t expanded_ = 0;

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

PathResult search_path(QueryData& scratch, const SearchRequest& request) {
    const OverlayData& rules = *request.ground.rules;
    const bool plain = rules.closed_gates == 0 && !rules.forbids_areas && !costs_differ(scratch, request);
    return plain ? Search<true>(scratch, request).run() : Search<false>(scratch, request).run();
}

}  // namespace ovenbird::nav
