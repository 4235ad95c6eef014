#include "bakers/nav/surface/outline.h"

namespace ovenbird::nav::surface {
namespace {

/// As shares of the finest detail. Small errors go first, so that real corners are the ones to stay.
constexpr std::array kTolerances{0.05, 0.2, 0.45, 0.45};
/// The ground that one change may give up is its tolerance times this many details.
constexpr double kLossLength = 8;
/// How far the outline may move outward: by rounding, and to be rid of a tiny edge.
constexpr double kRounding = 1;
constexpr double kTinyEdge = 64;
constexpr double kTinyEdgeSlack = 5;

class Simplifier {
public:
    Simplifier(Triangulation& mesh, std::span<const ContourPoint> contours)
        : mesh_(mesh), contours_(contours), before_(mesh.vertex_count()), after_(mesh.vertex_count()) {
        for (Id edge = 0; edge < mesh.edge_count(); ++edge) {
            if (mesh.twin(edge) == kNone) {
                after_[mesh.start(edge)] = mesh.end(edge);
                before_[mesh.end(edge)] = mesh.start(edge);
            }
        }
    }

    void pass(double share, double detail) {
        tolerance_ = share * detail;
        most_loss_ = kLossLength * std::max(share, 0.1) * detail * detail;
        for (Id vertex = 0; vertex < mesh_.vertex_count(); ++vertex) {
            if (mesh_.used(vertex) && (remove(vertex) || merge_with_next(vertex))) {
                mesh_.restore_delaunay();
            }
        }
    }

private:
    Point at(Id vertex) const { return mesh_.vertex(vertex).at; }

    /// Whether the contour between two vertices is near enough to a line from one, by way of a point, to the
    /// other.
    bool stays_close(Id from, Point by, Id to) const {
        const Segment first{at(from), by};
        const Segment second{by, at(to)};
        const double limit = tolerance_ * tolerance_;
        const Id start = mesh_.vertex(from).contour;
        bool tip_is_close = by == at(from);
        for (Id point = start; point != mesh_.vertex(to).contour;) {
            const Id next = contours_[point].next;
            const Point corner = contours_[next].at;
            if (next == start ||
                (next != mesh_.vertex(to).contour && second.squared_distance_to(corner) > limit &&
                 first.squared_distance_to(corner) > limit)) {
                return false;
            }
            tip_is_close =
                tip_is_close || Segment{contours_[point].at, corner}.squared_distance_to(by) <= limit;
            point = next;
        }
        return tip_is_close;
    }

    bool affordable(std::int64_t twice_the_loss) const {
        return static_cast<double>(twice_the_loss) <= 2 * most_loss_;
    }

    bool collapse_onward(Id vertex, const Vertex& merged) {
        const Id edge = mesh_.first_edge(vertex);
        if (!mesh_.can_collapse(edge, merged.at)) {
            return false;
        }
        mesh_.collapse(edge, merged);
        after_[before_[vertex]] = after_[vertex];
        before_[after_[vertex]] = before_[vertex];
        return true;
    }

    /// Cuts off a corner of the ground.
    bool remove(Id vertex) {
        const Id before = before_[vertex];
        const Id after = after_[vertex];
        const Point a = at(before);
        const Point b = at(vertex);
        const Point c = at(after);
        const std::int64_t corner = turn(a, b, c);
        const bool tiny = std::min(squared_distance(a, b), squared_distance(b, c)) < kTinyEdge * kTinyEdge;
        if (on_border(b)
                ? corner != 0 || !shared_border(a, c)
                : static_cast<double>(corner) < -(tiny ? kTinyEdgeSlack : kRounding) * distance(a, c)) {
            return false;
        }
        return affordable(corner) && stays_close(before, a, after) &&
               (collapse_onward(vertex, mesh_.vertex(after)) ||
                collapse_onward(before, mesh_.vertex(before)));
    }

    /// Goes around an obstacle with one corner in place of two, where the outer edges meet.
    bool merge_with_next(Id vertex) {
        const Id second = after_[vertex];
        const Point a = at(before_[vertex]);
        const Point b = at(vertex);
        const Point c = at(second);
        const Point d = at(after_[second]);
        const double sine = cross(Vec2(b) - a, Vec2(d) - c);
        if (on_border(b) || on_border(c) || sine == 0 || a == d) {
            return false;
        }
        const double along_first = cross(Vec2(c) - a, Vec2(d) - c) / sine;
        const double along_last = cross(Vec2(c) - a, Vec2(b) - a) / sine;
        const Vec2 meeting = lerp(a, b, along_first);
        if (along_first <= 0 || along_last >= 1 || std::min(meeting.x, meeting.z) < 3 ||
            std::max(meeting.x, meeting.z) > kTileUnits - 3 || cross(Vec2(c) - b, meeting - b) <= 0) {
            return false;
        }
        Vertex merged =
            mesh_.vertex(squared_distance(meeting, b) < squared_distance(meeting, c) ? vertex : second);
        merged.at = rounded(meeting);
        return affordable(turn(b, c, merged.at)) && stays_close(before_[vertex], merged.at, after_[second]) &&
               collapse_onward(vertex, merged);
    }

    Triangulation& mesh_;
    std::span<const ContourPoint> contours_;
    std::vector<Id> before_;
    std::vector<Id> after_;
    double tolerance_ = 0;
    double most_loss_ = 0;
};

}  // namespace

void simplify_outline(Triangulation& mesh, std::span<const ContourPoint> contours, double detail) {
    Simplifier simplifier(mesh, contours);
    for (const double tolerance : kTolerances) {
        simplifier.pass(tolerance, detail);
    }
    mesh.compact();
}

}  // namespace ovenbird::nav::surface
