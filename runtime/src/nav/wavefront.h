// Spreads lines of sight over convex polygons, which yields true shortest paths. This is the search of Cui,
// Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh" (IJCAI 2017), with three changes:
// it follows polygons and never looks a point up, so floors may stack; a cone is bounded by vertices, not by
// computed points, so every test is exact; and a turn at a corner is a branch of its own, made once.
//
// The path search and the baker's landmarks both build on it.
#pragma once

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Directions from a root, at most half a turn apart. Both edges belong to it.
struct Cone {
    Point right;
    Point left;

    bool holds(Point direction) const { return cross(right, direction) >= 0 && cross(direction, left) >= 0; }
};

/// Work that waits in the queue.
struct Branch {
    enum class Kind : std::uint8_t {
        window,      ///< The root sees into `at` through its edge, within the cone.
        turn_right,  ///< The root is the corner `at.edge` of `at`, reached in the direction `cone.left`.
        turn_left,
        source,  ///< The root is strictly inside `at`.
    };

    Cone cone;
    Side at;
    std::uint32_t root = 0;
    std::uint32_t version = 0;  ///< The root's. The branch is void once a cheaper way to the root is found.
    Kind kind = Kind::window;
};

/// An edge that a window passes through, relative to the root.
struct Opening {
    Point right;
    Point left;
    const TileView* tile;
    std::uint16_t right_vertex;
    std::uint16_t left_vertex;

    /// Where a direction meets the edge, from 0 at the right end to 1 at the left.
    double share(Point direction) const {
        const double before = cross(right, direction);
        return before / (before + cross(direction, left));
    }
};

/// `Derived` supplies:
///   Side passage(face, edge)                     where lines of sight go on, or nothing
///   void on_window(cone, side, opening)          they go on through an edge
///   void on_blocked(face, edge, cone, opening)   they end at one
///   void on_turn(face, corner, direction, kind)  a shortest path can bend at this corner
///   void on_polygon(face, sees)                  `sees(direction)` says which of its points the root sees
template <class Derived>
class Wavefront {
protected:
    void spread(const Branch& branch, Point root) {
        const Face face = branch.at.face();
        if (branch.kind == Branch::Kind::window) {
            look_through(face, branch.at.edge, branch.cone, root);
        } else if (branch.kind == Branch::Kind::source) {
            look_around(face, root);
        } else if (branch.kind == Branch::Kind::turn_right) {
            look_behind<true>(face, branch.at.edge, branch.cone.left, root);
        } else {
            look_behind<false>(face, branch.at.edge, branch.cone.left, root);
        }
    }

private:
    Derived& self() { return static_cast<Derived&>(*this); }

    void look_through(const Face& face, std::uint32_t entry, const Cone cone, Point root) {
        self().on_polygon(face, [&](Point direction) { return cone.holds(direction); });
        // The far edges run from the right to the left. A vertex is inside a bound where its value is
        // positive.
        std::uint32_t edge = face.next(entry);
        Point a = face.point(edge) - root;
        double right_a = cross(cone.right, a);
        double left_a = cross(a, cone.left);
        while (edge != entry) {
            const std::uint32_t next = face.next(edge);
            const Point b = face.point(next) - root;
            const double right_b = cross(cone.right, b);
            const double left_b = cross(b, cone.left);
            if (right_b <= 0) {
                if (right_a == 0) try_turn<true>(face, edge, a);
            } else if (left_a <= 0) {
                if (left_b == 0) try_turn<false>(face, next, b);
            } else if (face.corners[edge].edge != stored::Edge::wall) {
                reach_edge(face, edge, {right_a >= 0 ? a : cone.right, left_b >= 0 ? b : cone.left}, a, b);
            }
            edge = next;
            a = b;
            right_a = right_b;
            left_a = left_b;
        }
    }

    void look_around(const Face& face, Point root) {
        self().on_polygon(face, [](Point) { return true; });
        for (std::uint32_t edge = 0; edge < face.count; ++edge) {
            const Point a = face.point(edge) - root;
            const Point b = face.point(face.next(edge)) - root;
            if (cross(a, b) > 0) reach_edge(face, edge, {a, b}, a, b);
        }
    }

    /// Positive where `direction` lies on the turn's side of `ray`.
    template <bool kRight>
    static double turned(Point ray, Point direction) {
        return kRight ? cross(direction, ray) : cross(ray, direction);
    }

    /// Steps to the next polygon around a corner, in the direction of the turn. False at a wall.
    template <bool kRight>
    bool rotate(Face& face, std::uint32_t& corner) {
        const Side side = self().passage(face, kRight ? corner : face.previous(corner));
        if (!side) return false;
        face = side.face();
        corner = kRight ? face.next(side.edge) : side.edge;
        return true;
    }

    /// A path bends only where a wall meets the corner within half a turn, and so casts a shadow.
    template <bool kRight>
    void try_turn(const Face& first, std::uint32_t first_corner, Point ray) {
        const Point pivot = first.point(first_corner);
        Face face = first;
        std::uint32_t corner = first_corner;
        do {
            const Point spoke = face.point(kRight ? face.next(corner) : face.previous(corner)) - pivot;
            const double side = turned<kRight>(ray, spoke);
            if (side < 0) return;
            const bool straight_on = side == 0 && dot(ray, spoke) > 0;
            if (!rotate<kRight>(face, corner)) {
                constexpr auto kKind = kRight ? Branch::Kind::turn_right : Branch::Kind::turn_left;
                if (!straight_on) self().on_turn(first, first_corner, ray, kKind);
                return;
            }
            if (side == 0 && !straight_on) return;
        } while (face.corners + corner != first.corners + first_corner);
    }

    /// Looks from a corner into its shadow: all that lies between `ray` and the wall.
    template <bool kRight>
    void look_behind(const Face& first, std::uint32_t first_corner, Point ray, Point root) {
        Face face = first;
        std::uint32_t pivot = first_corner;
        do {
            self().on_polygon(face, [&](Point direction) { return turned<kRight>(ray, direction) >= 0; });
            // From the wall's side toward the ray.
            std::uint32_t near = kRight ? face.next(pivot) : face.previous(pivot);
            Point from = face.point(near) - root;
            for (std::uint32_t edges = face.count - 2; edges > 0; --edges) {
                const std::uint32_t far = kRight ? face.next(near) : face.previous(near);
                const Point to = face.point(far) - root;
                const bool crosses_ray = turned<kRight>(ray, to) < 0;
                if (crosses_ray && turned<kRight>(ray, from) <= 0) break;
                const Point bound = crosses_ray ? ray : to;
                if constexpr (kRight) {
                    look_from_corner(face, near, {from, bound}, from, to);
                } else {
                    look_from_corner(face, far, {bound, from}, to, from);
                }
                near = far;
                from = to;
            }
        } while (rotate<kRight>(face, pivot) && face.corners + pivot != first.corners + first_corner);
    }

    void look_from_corner(const Face& face, std::uint32_t edge, const Cone& cone, Point a, Point b) {
        if (face.corners[edge].edge == stored::Edge::wall) return;
        if (cross(a, b) > 0) {
            reach_edge(face, edge, cone, a, b);
        } else if (dot(a, a) < dot(b, b)) {
            // The edge is in line with the root, so the way through it is around its nearer end.
            try_turn<true>(face, edge, a);
        } else {
            try_turn<false>(face, face.next(edge), b);
        }
    }

    void reach_edge(const Face& face, std::uint32_t edge, const Cone& cone, Point a, Point b) {
        const Opening opening{a, b, face.tile, face.corners[edge].vertex,
                              face.corners[face.next(edge)].vertex};
        if (const Side side = self().passage(face, edge)) {
            self().on_window(cone, side, opening);
        } else {
            self().on_blocked(face, edge, cone, opening);
        }
    }
};

}  // namespace ovenbird::nav
