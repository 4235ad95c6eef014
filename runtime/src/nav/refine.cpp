// The search crosses the border between two areas at fixed points. This moves each crossing to where Snell's
// law puts it.
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/scratch.h"

namespace ovenbird::nav {
namespace {

constexpr int kMaxSweeps = 12;
/// A share of the cost that is not worth another sweep, or a corner in the path.
constexpr double kNegligible = 2e-5;

class Refiner {
public:
    Refiner(QueryData& scratch, const Ground& ground) : scratch_(scratch), ground_(ground) {}

    void run() {
        double total = 0;
        for (std::uint32_t at = scratch_.start_root(); at != kNone; at = scratch_.roots[at].parent) {
            total += scratch_.roots[at].cost;
        }
        for (int count = 0; count < kMaxSweeps; ++count) {
            if (sweep(false) <= total * kNegligible) break;
        }
        sweep(true);
    }

private:
    /// Gives the cost saved. Crossings are dropped last, since until then they may find a better place.
    double sweep(bool last) {
        double saved = 0;
        for (Root* before = &scratch_.roots[scratch_.start_root()]; before->parent != scratch_.goal_root();) {
            Root& point = scratch_.roots[before->parent];
            const Point after = scratch_.approach(point.parent);
            const double old_cost = before->cost + point.cost;
            if (scratch_.is_border_root(before->parent) && !last) {
                slide(*before, point, after);
                saved += old_cost - before->cost - point.cost;
            } else if (!scratch_.is_link_root(before->parent)) {
                const double direct = leg(*before, after);
                const double on_one_ground = before->ground_cost * length(after - before->position);
                if (direct <= (last ? old_cost : std::min(old_cost, on_one_ground)) * (1 + kNegligible)) {
                    saved += old_cost - direct;
                    before->cost = direct;
                    before->parent = point.parent;
                    continue;
                }
            }
            before = &point;
        }
        return saved;
    }

    void slide(Root& before, Root& point, Point after) const {
        const Face face = point.at.face();
        const Point a = face.point(point.at.edge);
        const Point along = face.point(face.next(point.at.edge)) - a;
        // The cost is convex along the edge, so its slope changes sign once.
        double low = 0;
        double high = 1;
        for (int step = 0; step < 14; ++step) {
            const double share = (low + high) / 2;
            const Point in = a + along * share - before.position;
            const Point out = a + along * share - after;
            const double slope = before.ground_cost * dot(in, along) * length(out) +
                                 point.ground_cost * dot(out, along) * length(in);
            (slope > 0 ? high : low) = share;
        }
        Root moved = point;
        Point target = a + along * ((low + high) / 2);
        // A wall may hide the best place; then part of the way is still a gain.
        for (int attempt = 0; attempt < 3; ++attempt) {
            moved.position = strictly_inside(face, target);
            moved.cost = leg(moved, after);
            const double first = leg(before, moved.position);
            if (first + moved.cost < before.cost + point.cost) {
                before.cost = first;
                point = moved;
            }
            if (first + moved.cost != kForbidden) break;
            target = (target + point.position) * 0.5;
        }
    }

    double leg(const Root& from, Point to) const {
        const Trace result = trace(*scratch_.mesh, ground_, from.at.face(), from.position, to);
        if (result.blocked()) return kForbidden;
        return result.cost +
               (ground_.outlook != nullptr ? ground_.outlook->toll(from.at.face(), from.position, to) : 0);
    }

    QueryData& scratch_;
    const Ground& ground_;
};

}  // namespace

void refine_path(QueryData& scratch, const Ground& ground) {
    Refiner(scratch, ground).run();
}

}  // namespace ovenbird::nav
