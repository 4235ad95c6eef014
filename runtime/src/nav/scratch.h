// What a Query holds, and the stages of a path query that work on it.
#pragma once

#include "runtime/src/nav/branch_queue.h"
#include "runtime/src/nav/outlook.h"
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

/// The cheapest way seen to a vertex, whether or not a path turns there.
struct Glimpse {
    double cost = 0;
    Stamp stamp = 0;
};

/// One search over the mesh: what it is asked, and how far it has come.
struct SearchTask {
    Ground ground;
    Face start_face;
    Point start;  ///< Strictly inside its polygon, like the goal.
    Face goal_face;
    Point goal;
    bool exact = false;
    /// Goes everywhere that it can and never arrives, to find the nearest point to `wish`.
    bool explores = false;
    Vec3 wish;
    double best = kForbidden;  ///< The cost to beat.

    Stamp stamp = 0;  ///< 0 before it starts.
    std::uint32_t expanded = 0;
    bool lost_a_pinch = false;
    Face nearest_face;
    Point nearest;
    float nearest_distance = 0;
};

/// A path query. It takes three searches when the agent's outlook bars the goal.
struct PathJob {
    enum class Stage : std::uint8_t { none, asked, seeking, exploring, settling };

    Stage stage = Stage::none;
    Location from;
    Location to;
    Location end;  ///< Where the path will lead.
    bool exact = false;
    bool allow_partial = false;
    bool has_outlook = false;
    double limit = kForbidden;           ///< Dearer paths count as none.
    const OverlayData* world = nullptr;  ///< What is true.
    const OverlayData* rules = nullptr;  ///< With the agent's own costs.
    PathResult result;  ///< The status that success will have, and the work of earlier searches.
    SearchTask search;
};

/// For the searches over nodes.
struct NodeMark {
    float distance = 0;
    std::uint32_t parent = kNone;
    bool done = false;
};

/// Roots for vertices at which unknown polygons part the known ones.
inline constexpr std::uint32_t kPinchRoots = 256;

struct QueryData {
    // Roots are numbered: vertices, then link ends, the start, the goal, the outlook's spots, pinches, and
    // points on borders.
    std::uint32_t first_link_root() const { return mesh->vertex_count; }
    std::uint32_t start_root() const {
        return first_link_root() + static_cast<std::uint32_t>(mesh->link_ends.size());
    }
    std::uint32_t goal_root() const { return start_root() + 1; }
    bool is_link_root(std::uint32_t root) const { return root >= first_link_root() && root < start_root(); }
    std::uint32_t first_spot_root() const { return goal_root() + 1; }
    std::uint32_t first_pinch_root() const { return first_spot_root() + Outlook::kMaxSpots; }
    std::uint32_t first_border_root() const { return first_pinch_root() + kPinchRoots; }
    bool is_border_root(std::uint32_t root) const { return root >= first_border_root(); }
    /// Where the walk toward a root ends. The root of a link's end stands for arriving there by the link.
    Point approach(std::uint32_t root) const {
        return is_link_root(root) ? link_points[(root - first_link_root()) ^ 1] : roots[root].position;
    }

    Allocator allocator;
    const MeshData* mesh = nullptr;
    QueryLimits limits;
    std::optional<std::uint32_t> revision;  ///< Of the mesh that the buffers are laid out for.
    Stamp clock = 0;
    BranchQueue queue;
    Buffer<Root> roots;
    /// For each polygon in a dead end: a search goes in only with this stamp or a later one.
    Buffer<Stamp> wanted;
    /// For each polygon the first link end in it, and for each link end the next. Empty without links.
    Buffer<std::uint32_t> first_link_end;
    Buffer<std::uint32_t> next_link_end;
    Buffer<Point> link_points;
    /// For each corner, the first root on its edge if that parts two areas. Only with `has_borders`.
    Buffer<std::uint32_t> border_roots;
    Buffer<Glimpse> glimpses;  ///< For each vertex. Likewise.
    Buffer<Stamp> region_marks;
    Buffer<std::uint32_t> region_queue;
    Buffer<NodeMark> node_marks;
    bool has_borders = false;

    PathJob job;
    // A job's copies, where it needs them.
    OverlayData world;
    OverlayData rules;
    Outlook outlook;
};

/// Lays the buffers out for the mesh as it is now, and ends the job at hand. False when there is no memory.
[[nodiscard]] bool prepare(QueryData& scratch);

/// Makes the job's rules and outlook. With `snapshot`, it keeps no pointer to the overlay.
void adopt_options(QueryData& scratch, const PathOptions& options, bool snapshot);

/// A whole path query under the options that were adopted last.
PathResult run_job(QueryData& scratch, const Location& from, const Location& to, std::span<PathPoint> points);

/// How many evenly spaced points a search may cross a border at.
std::uint32_t border_point_count(const MeshData& mesh, const Face& face, std::uint32_t edge);

/// Marks the way from the open ground to a polygon that may be in a dead end.
void want_polygon(QueryData& scratch, Face face, Stamp stamp);

/// Goes on for about `budget` polygons. With the status `complete`, Root::parent leads from the start to the
/// goal.
PathStatus search_path(QueryData& scratch, SearchTask& task, std::uint32_t budget);

/// Moves a found path's crossings of area borders to where they cost least, and drops the points that it no
/// longer needs.
void refine_path(QueryData& scratch, const Ground& ground);

}  // namespace ovenbird::nav
