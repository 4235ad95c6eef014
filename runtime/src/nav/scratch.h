// What a Query holds, and the stages of a path query that work on it.
#pragma once

#include "runtime/src/nav/branch_queue.h"
#include "runtime/src/nav/trace.h"

namespace ovenbird::nav {

/// A point that paths go straight on from: a vertex, the end of a link, a point on the border between two
/// areas, the start or the goal.
struct Root {
    Point position;
    /// From the start, in units times their cost. Once the path is found: of the walk toward the next root.
    double cost = 0;
    /// Its polygon, with its corner for a vertex, and its edge for a point on a border.
    Side at;
    std::uint32_t parent = kNone;  ///< Once the path is found, this leads toward the goal instead.
    std::uint32_t version = 0;     ///< From QueryData::clock. An older one than the query's start is void.
    float ground_cost = 1;         ///< Of the ground that it looks over.
    float bound = 0;               ///< The landmarks' least length from here to the goal.
};

/// Counts that mark what a query has touched, so that nothing needs clearing between queries.
using Stamp = std::uint32_t;
inline constexpr Stamp kAlways = 0xFFFFFFFF;

/// The cheapest way seen to a vertex, whether or not a path turns there.
struct Glimpse {
    double cost = 0;
    Stamp stamp = 0;
};

struct QueryData {
    // Roots are numbered: vertices, then link ends, the start, the goal, and points on borders.
    std::uint32_t first_link_root() const { return mesh->vertex_count; }
    std::uint32_t start_root() const {
        return first_link_root() + static_cast<std::uint32_t>(mesh->link_ends.size());
    }
    std::uint32_t goal_root() const { return start_root() + 1; }
    bool is_link_root(std::uint32_t root) const { return root >= first_link_root() && root < start_root(); }
    bool is_border_root(std::uint32_t root) const { return root > goal_root(); }
    /// Where the walk toward a root ends. The root of a link's end stands for arriving there by the link.
    Point approach(std::uint32_t root) const {
        return is_link_root(root) ? link_points[(root - first_link_root()) ^ 1] : roots[root].position;
    }

    Allocator allocator;
    const MeshData* mesh = nullptr;
    Stamp clock = 0;
    BranchQueue queue;
    Buffer<Root> roots;
    /// For each polygon in a dead end: a search goes in only with this stamp or a later one.
    Buffer<Stamp> wanted;
    /// For each polygon the first link end in it, and for each link end the next. Empty without links.
    Buffer<std::uint32_t> first_link_end;
    Buffer<std::uint32_t> next_link_end;
    Buffer<Point> link_points;
    /// For each corner, the first root on its edge if that parts two areas. Empty with only one area.
    Buffer<std::uint32_t> border_roots;
    Buffer<Glimpse> glimpses;  ///< For each vertex. Likewise.
    Buffer<Stamp> region_marks;
    Buffer<std::uint32_t> region_queue;
};

/// How many evenly spaced points a search may cross a border at.
std::uint32_t border_point_count(const MeshData& mesh, const Face& face, std::uint32_t edge);

/// Marks the way from the open ground to a polygon that may be in a dead end.
void want_polygon(QueryData& scratch, Face face, Stamp stamp);

struct SearchRequest {
    Ground ground;
    Face start_face;
    Point start;  ///< Strictly inside its polygon, like the goal.
    Face goal_face;
    Point goal;
    bool exact = false;
};

/// With the status `complete`, Root::parent leads from the start to the goal. Fills only the status
/// and `expanded`.
PathResult search_path(QueryData& scratch, const SearchRequest& request);

/// Moves a found path's crossings of area borders to where they cost least, and drops the points that it no
/// longer needs.
void refine_path(QueryData& scratch, const Ground& ground);

}  // namespace ovenbird::nav
