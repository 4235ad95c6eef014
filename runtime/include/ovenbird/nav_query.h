// Paths on a navmesh, and the game's own changes to it.
#pragma once

#include <ovenbird/nav.h>
#include <ovenbird/random.h>

#include <limits>

namespace ovenbird::nav {

struct OverlayData;
struct QueryData;
class Claims;
class Knowledge;

/// The cost of an area that may not be entered.
inline constexpr float kForbidden = std::numeric_limits<float>::infinity();
/// The range of every other cost.
inline constexpr float kMinCost = 1e-3F;
inline constexpr float kMaxCost = 1e6F;

/// What differs from the level as it was baked: one for the game, or one for each faction or agent. It serves
/// every profile of its asset; with another asset it is ignored. Threads may share it while none changes it.
class Overlay {
public:
    static Result<Overlay> create(const Asset& asset, const Allocator& allocator = default_allocator());

    Overlay(Overlay&& other) noexcept;
    Overlay& operator=(Overlay&& other) noexcept;
    ~Overlay();

    /// Each setter gives invalid_argument for an index or a cost out of range, and changes nothing then.
    Status set_gate_open(std::uint32_t gate, bool open);
    Status set_link_enabled(std::uint32_t link, bool enabled);
    Status set_area_cost(std::uint32_t area, float cost);

    bool gate_open(std::uint32_t gate) const;
    bool link_enabled(std::uint32_t link) const;
    float area_cost(std::uint32_t area) const;

    /// Changes whenever a setter or `restore` changes something. A path found at another revision is stale.
    std::uint32_t revision() const;

    /// Gives the size of the saved state, and writes it if `out` holds that much. It names things by id.
    std::size_t save(std::span<std::byte> out) const;
    /// Takes state that was saved with this bake of the level or another.
    RestoreReport restore(std::span<const std::byte> saved);

    /// For Ovenbird's own use.
    const OverlayData& data() const { return *data_; }

private:
    explicit Overlay(OverlayData* data) : data_(data) {}

    OverlayData* data_;
};

/// Values never change; new ones go at the end.
enum class PathStatus : std::uint8_t {
    complete,
    partial,         ///< The goal cannot be reached. The path ends at the reachable point nearest to it.
    off_mesh,        ///< An end is nowhere. There are no points.
    unreachable,     ///< In place of `partial`, when the options ask for none. There are no points.
    out_of_scratch,  ///< The search outgrew QueryLimits::open_nodes. There are no points.
    searching,       ///< A sliced search needs more time. There are no points.
    /// There is a path, but the agent's Knowledge does not allow it. The points are as for `partial`.
    no_known_path,
    /// The way leads through tiles that are not loaded. The points, if `allow_partial`, end where they begin.
    missing_tiles,
};

/// "complete", "partial" and so on. Never null.
const char* to_string(PathStatus status);

struct PathOptions {
    const Overlay* overlay = nullptr;
    /// The true shortest path, with every area that is not forbidden at cost 1.
    bool exact = false;
    bool allow_partial = true;
    const Knowledge* knowledge = nullptr;  ///< See nav_knowledge.h.
    /// Routes and nodes that anyone but `owner` holds are shunned. See nav_claims.h.
    const Claims* claims = nullptr;
    std::uint32_t owner = kNone;
    bool through_gates = false;  ///< Takes every gate as open, for an agent that waits at them or opens them.
};

struct PathPoint {
    Vec3 position;
    PolygonRef polygon;          ///< One that the point lies in or on.
    std::uint32_t link = kNone;  ///< The link that leads from here to the next point.
};

struct PathResult {
    PathStatus status = PathStatus::off_mesh;
    /// Both ends and the corners. When it is more than the caller's span holds, the span has the first ones.
    std::uint32_t point_count = 0;
    float length = 0;  ///< Seen from above, links included.
    float cost = 0;
    std::uint32_t expanded = 0;          ///< Polygons that the search went through.
    std::uint32_t missing_tile = kNone;  ///< With `missing_tiles`, the one to load next.
};

/// Which nodes a search may give. With PathOptions::claims, only those that have room for the owner.
struct NodeFilter {
    std::string_view type;            ///< Empty for any.
    std::string_view tag;             ///< Likewise.
    float max_distance = kForbidden;  ///< Along the path.
    /// Ranks and limits by the path's cost. Otherwise by the length of the shortest path.
    bool by_cost = false;
};

struct CoverFilter {
    NodeFilter nodes{.type = "cover"};
    float min_threat_distance = 3;  ///< In a straight line.
    bool can_fire = false;          ///< Only cover from which the threat is seen by standing up.
};

/// False when there is no such node.
struct NodeResult {
    std::uint32_t node = kNone;
    float distance = 0;  ///< The path's length, or its cost.

    explicit constexpr operator bool() const { return node != kNone; }
};

struct QueryLimits {
    /// How many branches a search can hold at once. 0 chooses a generous number from the mesh's size.
    std::uint32_t open_nodes = 0;
};

/// Scratch memory for searching one mesh. Give each thread its own. Only `create` allocates, and the
/// first search after a LiveMesh has outgrown the room that was kept for it.
class Query {
public:
    static Result<Query> create(Mesh mesh, const QueryLimits& limits = {},
                                const Allocator& allocator = default_allocator());

    Query(Query&& other) noexcept;
    Query& operator=(Query&& other) noexcept;
    ~Query();

    /// The ends come from Mesh::nearest or another query. An agent may always leave the closed gate or the
    /// forbidden area that it stands in.
    PathResult find_path(const Location& from, const Location& to, std::span<PathPoint> points,
                         const PathOptions& options = {});

    /// Starts the same search, to be run in slices. It goes by the overlay, the places to avoid and the
    /// claims as they are now; the Knowledge must outlive it. Any other call on this query abandons it.
    void begin_path(const Location& from, const Location& to, const PathOptions& options = {});

    /// Goes through about `budget` more polygons: it finishes the line of sight at hand. The status is
    /// `searching` until the result is there, which is given once. `expanded` counts from begin_path. If a
    /// LiveMesh has changed meanwhile, the search starts over.
    PathResult continue_path(std::uint32_t budget, std::span<PathPoint> points);

    /// The nearest node that passes the filter and has a complete path.
    NodeResult nearest_node(const Location& from, const NodeFilter& filter, const PathOptions& options = {});

    /// The nearest such node that hides a crouching agent from the node nearest to the threat.
    NodeResult find_cover(const Location& from, Vec3 threat, const CoverFilter& filter = {},
                          const PathOptions& options = {});

    /// The cheapest way from one node to another along their joins, through no node that others hold. Gives
    /// how many nodes it has, both ends included, or 0. `nodes` gets as many as it holds.
    std::uint32_t find_node_route(std::uint32_t from_node, std::uint32_t to_node,
                                  std::span<std::uint32_t> nodes, const PathOptions& options = {});

    /// Whether find_path would be complete. It looks at regions only, so it costs far less.
    bool reachable(const Location& from, const Location& to, const Overlay* overlay = nullptr);

    /// A point that can be reached from `from`, uniform by area.
    Location random_point(const Location& from, Random& random, const Overlay* overlay = nullptr);

private:
    explicit Query(QueryData* data) : data_(data) {}

    QueryData* data_;
};

}  // namespace ovenbird::nav
