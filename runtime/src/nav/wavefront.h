// Spreads lines of sight over convex polygons, which yields true shortest paths. This is the search of Cui,
// Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh" (IJCAI 2017), with three changes:
// it follows polygons and never looks a point up, so floors may stack; a cone is bounded by vertices, not by
// computed points, so every test is exact; and a turn at a corner is a branch of its own, made once.
//
// The path search and the baker's landmarks both build on it.
#pragma once

#include <algorithm>
#include <bit>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// From a root to a point, in steps of the lattice. Integers make the tests short as well as exact, which
/// matters because the processor cannot predict them.
struct Sight {
    std::int64_t x = 0;
    std::int64_t z = 0;

    friend std::int64_t cross(Sight a, Sight b) { return a.x * b.z - a.z * b.x; }
    friend std::int64_t dot(Sight a, Sight b) { return a.x * b.x + a.z * b.z; }
    friend double length(Sight a) {
        return std::sqrt(static_cast<double>(dot(a, a))) * (1.0 / kLatticeSteps);
    }
    Point in_units() const {
        return Point{static_cast<double>(x), static_cast<double>(z)} * (1.0 / kLatticeSteps);
    }
};
static_assert(std::int64_t{stored::kMaxTileSpan} * stored::kTileUnits * kLatticeSteps < INT32_MAX,
              "the products of sights within a mesh must fit");

/// A point of the lattice, as seen from the origin.
inline Sight sight_of(Point point) {
    return {static_cast<std::int64_t>(point.x * kLatticeSteps),
            static_cast<std::int64_t>(point.z * kLatticeSteps)};
}

/// A root's position.
class Eye {
public:
    Eye() = default;
    explicit Eye(Point at) : at_(sight_of(at)) {}

    Sight to(Sight point) const { return {point.x - at_.x, point.z - at_.z}; }
    Sight to(Point point) const { return to(sight_of(point)); }
    Sight to(const Face& face, std::uint32_t corner) const {
        const stored::Corner& vertex = face.corners[corner];
        const Sight tile = to(Sight{face.lattice_x, face.lattice_z});
        return {tile.x + std::int64_t{vertex.x} * kLatticeSteps,
                tile.z + std::int64_t{vertex.z} * kLatticeSteps};
    }

private:
    Sight at_;
};

/// Directions from a root, less than half a turn apart. Both edges belong to it.
struct Cone {
    Sight right;
    Sight left;

    bool holds(Sight direction) const { return cross(right, direction) >= 0 && cross(direction, left) >= 0; }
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

/// An edge that a cone reaches.
struct Opening {
    Face face;
    std::uint32_t edge;
    Sight right;
    Sight left;

    std::uint16_t right_vertex() const { return face.corners[edge].vertex; }
    std::uint16_t left_vertex() const { return face.corners[face.next(edge)].vertex; }

    /// Where a direction meets the edge, from 0 at the right end to 1 at the left.
    double share(Sight direction) const {
        const auto before = static_cast<double>(cross(right, direction));
        return before / (before + static_cast<double>(cross(direction, left)));
    }
};

/// `Derived` supplies:
///   std::uint32_t ways(face)                     a bit for each edge that is worth trying
///   Side passage(face, edge)                     where lines of sight go on, or nothing
///   bool hurries(ways)                           whether to follow a lone window at once, unreported
///   void on_window(cone, side, opening)          lines of sight go on through an edge
///   void on_blocked(cone, opening)               they end at one
///   void on_turn(face, corner, direction, kind)  a shortest path can bend at this corner
///   void on_polygon(face, sees)                  `sees(direction)` says which of its points the root sees
template <class Derived>
class Wavefront {
protected:
    void spread(const Branch& branch, Eye eye) {
        Window window{branch.cone, branch.at};
        if (branch.kind == Branch::Kind::source) return look_around(branch.at.face(), eye);
        if (branch.kind != Branch::Kind::window) {
            window = look_behind(branch.at.face(), branch.at.edge, branch.cone.left,
                                 branch.kind == Branch::Kind::turn_right, eye);
            if (!window.at) return;
        }
        look_through(window.at.face(), window.at.edge, window.cone, eye);
    }

    static std::uint32_t first_edge(std::uint32_t edges) {
        return static_cast<std::uint32_t>(std::countr_zero(edges));
    }

    /// Positive where `direction` lies on the turn's side of `ray`.
    static std::int64_t turned(Sight ray, Sight direction, bool to_right) {
        return cross(direction, ray) * (to_right ? 1 : -1);
    }

    /// Steps to the next polygon around a corner, in the direction of the turn. False at a wall.
    bool rotate(Face& face, std::uint32_t& corner, bool to_right) {
        const Side side = self().passage(face, to_right ? corner : face.previous(corner));
        if (!side) return false;
        face = side.face();
        corner = to_right ? face.next(side.edge) : side.edge;
        return true;
    }

private:
    struct Window {
        Cone cone;
        Side at;
    };

    Derived& self() { return static_cast<Derived&>(*this); }

    /// Without a jump.
    static Sight pick(bool first, Sight a, Sight b) {
        const std::int64_t mask = -static_cast<std::int64_t>(first);
        return {b.x ^ ((a.x ^ b.x) & mask), b.z ^ ((a.z ^ b.z) & mask)};
    }

    void look_through(Face face, std::uint32_t entry, Cone cone, Eye eye) {
        // Whether the cone's bounds pass through the ends of the entry.
        bool grazes_right = cross(cone.right, eye.to(face, face.next(entry))) >= 0;
        bool grazes_left = cross(eye.to(face, entry), cone.left) >= 0;
        while (true) {
            self().on_polygon(face, [&](Sight direction) { return cone.holds(direction); });
            // Such an end hides part of the polygon if the next vertex is outside the cone.
            const std::uint32_t right = face.next(entry);
            if (grazes_right & (cross(cone.right, eye.to(face, face.next(right))) < 0)) {
                turn_at(face, right, right, true, eye);
            }
            if (grazes_left & (cross(eye.to(face, face.previous(entry)), cone.left) < 0)) {
                turn_at(face, entry, face.previous(entry), false, eye);
            }

            const std::uint32_t ways = self().ways(face) & ~(1U << entry);
            const std::uint32_t seen = (ways & (ways - 1)) == 0 ? ways : seen_among(face, ways, cone, eye);
            const bool hurry = (seen & (seen - 1)) == 0 && self().hurries(ways);
            for (std::uint32_t rest = seen;; rest &= rest - 1) {
                if (rest == 0) return;
                const std::uint32_t edge = first_edge(rest);
                const Opening opening{face, edge, eye.to(face, edge), eye.to(face, face.next(edge))};
                if (!is_seen(opening, cone, eye)) continue;
                grazes_right = cross(cone.right, opening.right) >= 0;
                grazes_left = cross(opening.left, cone.left) >= 0;
                const Cone narrowed{pick(grazes_right, opening.right, cone.right),
                                    pick(grazes_left, opening.left, cone.left)};
                const Side side = self().passage(face, edge);
                if (!side) {
                    self().on_blocked(narrowed, opening);
                } else if (!hurry) {
                    self().on_window(narrowed, side, opening);
                } else {
                    cone = narrowed;
                    face = side.face();
                    entry = side.edge;
                    break;
                }
            }
        }
    }

    /// Positive when the cone reaches a stretch of the edge, and 0 when it only touches.
    static std::int64_t overlap(Cone cone, Sight a, Sight b) {
        return std::min(cross(cone.right, b), cross(a, cone.left));
    }

    bool is_seen(const Opening& opening, Cone cone, Eye eye) {
        const std::int64_t inside = overlap(cone, opening.right, opening.left);
        if (inside == 0 && cross(opening.right, opening.left) == 0) go_around(opening, eye);
        return inside > 0;
    }

    std::uint32_t seen_among(const Face& face, std::uint32_t ways, Cone cone, Eye eye) {
        std::uint32_t seen = 0;
        for (; ways != 0; ways &= ways - 1) {
            const std::uint32_t edge = first_edge(ways);
            const Sight a = eye.to(face, edge);
            const Sight b = eye.to(face, face.next(edge));
            const std::int64_t inside = overlap(cone, a, b);
            seen |= static_cast<std::uint32_t>((inside > 0) | ((inside | cross(a, b)) == 0)) << edge;
        }
        return seen;
    }

    void look_around(const Face& face, Eye eye) {
        self().on_polygon(face, [](Sight) { return true; });
        for (std::uint32_t ways = self().ways(face); ways != 0; ways &= ways - 1) {
            const std::uint32_t edge = first_edge(ways);
            const Opening opening{face, edge, eye.to(face, edge), eye.to(face, face.next(edge))};
            if (cross(opening.right, opening.left) <= 0) continue;
            const Cone cone{opening.right, opening.left};
            if (const Side side = self().passage(face, edge)) {
                self().on_window(cone, side, opening);
            } else {
                self().on_blocked(cone, opening);
            }
        }
    }

    /// For a corner whose edge `spoke` leaves the cone. Mostly that edge is the wall itself.
    void turn_at(const Face& face, std::uint32_t corner, std::uint32_t spoke, bool to_right, Eye eye) {
        if (face.corners[spoke].edge == stored::Edge::wall) {
            self().on_turn(face, corner, eye.to(face, corner), turn_kind(to_right));
        } else {
            try_turn(face, corner, eye.to(face, corner), to_right, eye);
        }
    }

    static Branch::Kind turn_kind(bool to_right) {
        return to_right ? Branch::Kind::turn_right : Branch::Kind::turn_left;
    }

    /// A path bends only where a wall meets the corner within half a turn, and so casts a shadow.
    void try_turn(const Face& first, std::uint32_t first_corner, Sight ray, bool to_right, Eye eye) {
        Face face = first;
        std::uint32_t corner = first_corner;
        do {
            const Sight end = eye.to(face, to_right ? face.next(corner) : face.previous(corner));
            const std::int64_t side = turned(ray, end, to_right);
            if (side < 0) return;
            const bool straight_on = side == 0 && dot(ray, end) > dot(ray, ray);
            if (!rotate(face, corner, to_right)) {
                if (straight_on) return;
                return self().on_turn(first, first_corner, ray, turn_kind(to_right));
            }
            if (side == 0 && !straight_on) return;
        } while (face.corners + corner != first.corners + first_corner);
    }

    /// The way through an edge that is in line with the root is around its nearer end.
    [[gnu::noinline]] void go_around(Opening opening, Eye eye) {
        const bool to_right = dot(opening.right, opening.right) < dot(opening.left, opening.left);
        try_turn(opening.face, to_right ? opening.edge : opening.face.next(opening.edge),
                 to_right ? opening.right : opening.left, to_right, eye);
    }

    /// Looks from a corner into its shadow: all that lies between `ray` and the wall. The first window is the
    /// one that goes straight on, and may be given back for following at once.
    Window look_behind(const Face& first, std::uint32_t first_corner, Sight ray, bool to_right, Eye eye) {
        Face face = first;
        std::uint32_t pivot = first_corner;
        Window kept{};
        do {
            self().on_polygon(face, [&](Sight direction) { return turned(ray, direction, to_right) >= 0; });
            const std::uint32_t spokes = 1U << pivot | 1U << face.previous(pivot);
            for (std::uint32_t ways = self().ways(face) & ~spokes; ways != 0; ways &= ways - 1) {
                const std::uint32_t edge = first_edge(ways);
                const Opening opening{face, edge, eye.to(face, edge), eye.to(face, face.next(edge))};
                // Of the end toward the wall, and of the end toward the ray.
                const std::int64_t deep = turned(ray, pick(to_right, opening.right, opening.left), to_right);
                const bool crosses = turned(ray, pick(to_right, opening.left, opening.right), to_right) < 0;
                if (deep < (crosses ? 1 : 0)) continue;
                if (cross(opening.right, opening.left) <= 0) {
                    go_around(opening, eye);
                    continue;
                }
                const Cone cone{pick(crosses & !to_right, ray, opening.right),
                                pick(crosses & to_right, ray, opening.left)};
                const Side side = self().passage(face, edge);
                if (!side) {
                    self().on_blocked(cone, opening);
                } else if (kept.at || !self().hurries(ways)) {
                    self().on_window(cone, side, opening);
                } else {
                    kept = {cone, side};
                }
            }
        } while (rotate(face, pivot, to_right) && face.corners + pivot != first.corners + first_corner);
        return kept;
    }
};

}  // namespace ovenbird::nav
