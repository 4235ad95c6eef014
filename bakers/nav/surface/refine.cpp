#include "bakers/nav/surface/refine.h"

#include <bit>
#include <deque>

#include "bakers/nav/surface/height_error.h"

namespace ovenbird::nav::surface {
namespace {

/// A triangle is a sliver below 11 degrees. Its cure aims for 14.
constexpr double kSquaredSineOfSliver = 0.0364;
constexpr double kCureHeightPerBase = 4.07;
/// No edge shorter than this, in units, is made for the sake of shape.
constexpr double kShortestEdge = 20;
/// How far a flip may move the surface, in metres, once the ground is no longer known.
constexpr float kFlipLimit = 0.03F;

/// The roundest number in the middle half. The tile across the seam would choose it too.
std::int32_t roundest_between(std::int32_t a, std::int32_t b) {
    const auto low = static_cast<std::uint32_t>(std::min(a, b) + std::abs(b - a) / 4);
    const auto high = static_cast<std::uint32_t>(std::max(a, b) - std::abs(b - a) / 4);
    return static_cast<std::int32_t>(high & ~(std::bit_floor(low ^ high) - 1));
}

/// Triangles that wait to be looked at, each once.
class Queue {
public:
    void push(Id triangle) {
        waiting_.resize(std::max<std::size_t>(waiting_.size(), triangle + 1));
        if (waiting_[triangle] == 0) {
            waiting_[triangle] = 1;
            order_.push_back(triangle);
        }
    }

    std::optional<Id> pop() {
        if (order_.empty()) {
            return std::nullopt;
        }
        const Id triangle = order_.front();
        order_.pop_front();
        waiting_[triangle] = 0;
        return triangle;
    }

private:
    std::deque<Id> order_;
    std::vector<std::uint8_t> waiting_;
};

/// Ruppert's refinement with off-centres, together with greedy insertion for height.
class Refiner {
public:
    Refiner(Triangulation& mesh, const Ground* ground) : mesh_(mesh), ground_(ground) {}

    void fit_ground() {
        const HeightError error(mesh_, *ground_);
        for (Id triangle = 0; triangle < mesh_.triangle_count() && has_room(); ++triangle) {
            for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
                const std::optional<Point> worst =
                    mesh_.fixed(edge) ? error.worst_on_edge(edge) : std::nullopt;
                if (worst && split(edge, *worst)) {
                    edge = 3 * triangle - 1;  // The triangle's edges are new.
                }
            }
            heights_.push(triangle);
            shapes_.push(triangle);
        }
        for (settle(); has_room(); settle()) {
            if (const std::optional<Id> rough = heights_.pop()) {
                if (const std::optional<Vertex> worst = error.worst_in_triangle(*rough)) {
                    mesh_.insert(*rough, mesh_.add_vertex(*worst));
                }
            } else if (const std::optional<Id> triangle = shapes_.pop()) {
                improve(*triangle);
            } else {
                return;
            }
        }
    }

    void fit_shapes() {
        settle();
        for (std::optional<Id> triangle; has_room() && (triangle = shapes_.pop()); settle()) {
            improve(*triangle);
        }
    }

private:
    bool has_room() const {
        return mesh_.triangle_count() < kMostTriangles && mesh_.vertex_count() < kMostTriangles;
    }

    void settle() {
        changed_.clear();
        mesh_.restore_delaunay(&changed_,
                               ground_ != nullptr ? std::numeric_limits<float>::infinity() : kFlipLimit);
        for (const Id triangle : changed_) {
            heights_.push(triangle);
            shapes_.push(triangle);
        }
    }

    Id add_vertex(Id edge, Point point) {
        if (ground_ == nullptr) {
            return mesh_.add_vertex({point, static_cast<float>(mesh_.height_at(edge / 3, point))});
        }
        const Spot spot = ground_->spot(mesh_.vertex(mesh_.start(edge)).floor, point);
        return mesh_.add_vertex({point, spot.y, spot.floor});
    }

    bool split(Id edge, Point point) {
        const Point a = mesh_.at(edge);
        const Point b = mesh_.at(Triangulation::next(edge));
        const bool seam = shared_border(a, b).has_value();
        if (squared_distance(a, b) < 4 * kShortestEdge * kShortestEdge || (seam && ground_ == nullptr)) {
            return false;
        }
        if (seam) {
            point =
                a.x == b.x ? Point{a.x, roundest_between(a.z, b.z)} : Point{roundest_between(a.x, b.x), a.z};
        }
        if ((!seam && on_border(point)) || !mesh_.can_split(edge, point)) {
            return false;
        }
        mesh_.split_edge(edge, add_vertex(edge, point));
        return true;
    }

    bool bisect(Id edge) {
        const auto [a, b] = mesh_.segment(edge);
        return split(edge, rounded(lerp(a, b, 0.5)));
    }

    /// A hair of ground along the outline would only be cut into many slivers.
    bool is_hopeless(Id triangle, double twice_the_area) const {
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const auto [a, b] = mesh_.segment(edge);
            const double length = distance(a, b);
            if (length < kShortestEdge / 2 ||
                (mesh_.fixed(edge) && twice_the_area < length * kShortestEdge * 0.6)) {
                return true;
            }
        }
        return false;
    }

    /// Where a new vertex would make a good triangle on a sliver's shortest edge.
    std::optional<Vec2> cure_for(Id triangle) const {
        Id shortest = 3 * triangle;
        const auto squared_length = [&](Id edge) {
            return squared_distance(mesh_.at(edge), mesh_.at(Triangulation::next(edge)));
        };
        for (Id edge = shortest + 1; edge < 3 * triangle + 3; ++edge) {
            shortest = squared_length(edge) < squared_length(shortest) ? edge : shortest;
        }
        const Id second = Triangulation::next(shortest);
        const Id third = Triangulation::previous(shortest);
        const auto [a, b] = mesh_.segment(shortest);
        const Vec2 tip = mesh_.at(third);
        const double area = cross(a - tip, b - tip);
        if (area * area >= kSquaredSineOfSliver * squared_length(second) * squared_length(third) ||
            (mesh_.fixed(second) && mesh_.fixed(third)) || is_hopeless(triangle, area)) {
            return std::nullopt;
        }
        // The circumcentre is never nearer than 2.5 bases, and the off-centre bounds it.
        const double height = std::min(dot(a - tip, b - tip) / (2 * area), kCureHeightPerBase);
        return lerp(a, b, 0.5) + to_the_left(b - a) * height;
    }

    void improve(Id sliver) {
        const std::optional<Vec2> cure = cure_for(sliver);
        if (!cure) {
            return;
        }
        const auto [a, b, c] = mesh_.points(sliver);
        const Vec2 centre = (Vec2(a) + b + c) * (1.0 / 3);
        Point target = rounded(*cure);
        Id triangle = sliver;
        for (Id exit = exit_towards(triangle, centre, target); exit != kNone;
             exit = exit_towards(triangle, centre, target)) {
            if (mesh_.fixed(exit)) {
                if (bisect(exit)) {
                    shapes_.push(sliver);
                }
                return;
            }
            triangle = mesh_.twin(exit) / 3;
        }
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            if (turn(mesh_.at(edge), mesh_.at(Triangulation::next(edge)), target) < 0 ||
                squared_distance(mesh_.at(edge), target) < kShortestEdge * kShortestEdge) {
                return;
            }
            if (const Id crowded = encroached(edge, target); crowded != kNone) {
                if (bisect(crowded)) {
                    shapes_.push(sliver);
                }
                return;
            }
        }
        mesh_.insert(triangle, add_vertex(3 * triangle, target));
    }

    /// A fixed edge, this one or beyond it, that is seen from the point under more than 135 degrees. It would
    /// make a new sliver with a vertex there.
    Id encroached(Id edge, Point point) const {
        const auto is_wide = [&](Id side) {
            const auto [from, to] = mesh_.segment(side);
            const double sine = cross(from - point, to - point);
            return sine >= 0 && dot(from - point, to - point) < -sine;
        };
        while (is_wide(edge)) {
            if (mesh_.fixed(edge)) {
                return edge;
            }
            const Id across = mesh_.twin(edge);
            edge = is_wide(Triangulation::next(across)) ? Triangulation::next(across)
                                                        : Triangulation::previous(across);
        }
        return kNone;
    }

    /// The edge by which a straight line to the target leaves the triangle.
    Id exit_towards(Id triangle, Vec2 start, Point target) const {
        const Vec2 heading = Vec2(target) - start;
        for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const Point a = mesh_.at(edge);
            const Point b = mesh_.at(Triangulation::next(edge));
            if (turn(a, b, target) < 0 && cross(heading, Vec2(a) - start) < 0 &&
                cross(heading, Vec2(b) - start) >= 0) {
                return edge;
            }
        }
        return kNone;
    }

    Triangulation& mesh_;
    const Ground* ground_;
    Queue heights_;
    Queue shapes_;
    std::vector<Id> changed_;
};

}  // namespace

void refine_to_ground(Triangulation& mesh, const Ground& ground) {
    Refiner(mesh, &ground).fit_ground();
}

void refine_shapes(Triangulation& mesh) {
    Refiner(mesh, nullptr).fit_shapes();
}

}  // namespace ovenbird::nav::surface
