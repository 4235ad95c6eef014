// Paths on a navmesh, and the game's own changes to it.
#pragma once

#include <ovenbird/nav.h>
#include <ovenbird/random.h>

#include <limits>

namespace ovenbird::nav {

struct OverlayData;
struct QueryData;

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
};

/// "complete", "partial" and so on. Never null.
const char* to_string(PathStatus status);

struct PathOptions {
    const Overlay* overlay = nullptr;
    /// The true shortest path, with every area that is not forbidden at cost 1.
    bool exact = false;
    bool allow_partial = true;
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
    std::uint32_t expanded = 0;  ///< Polygons that the search went through.
};

struct QueryLimits {
    /// How many branches a search can hold at once. 0 chooses a generous number from the mesh's size.
    std::uint32_t open_nodes = 0;
};

/// Scratch memory for searching one mesh. Give each thread its own. Only `create` allocates.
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

    /// Whether find_path would be complete. It looks at regions only, so it costs far less.
    bool reachable(const Location& from, const Location& to, const Overlay* overlay = nullptr);

    /// A point that can be reached from `from`, uniform by area.
    Location random_point(const Location& from, Random& random, const Overlay* overlay = nullptr);

private:
    explicit Query(QueryData* data) : data_(data) {}

    QueryData* data_;
};

}  // namespace ovenbird::nav
