// Many agents' path searches under one budget a frame, searched again when the world changes.
#pragma once

#include <ovenbird/nav_query.h>

namespace ovenbird::nav {

struct PlannerData;

struct PlannerLimits {
    std::uint32_t slots = 64;   ///< Paths kept at once: usually one for each agent.
    std::uint32_t points = 64;  ///< Kept of each path.
    QueryLimits query;
};

struct PlannedPath {
    /// `searching` until the slot's request has its first answer, and `off_mesh` without a request.
    PathResult result;
    std::span<const PathPoint> points;  ///< Good until the next `update`.
    std::uint32_t version = 0;          ///< Rises with each answer in this slot.
    bool stale = false;                 ///< Something has changed since, and a new search is due.
};

/// Serves its slots in the order that they asked. Only `create` allocates, with Query's exception.
class Planner {
public:
    static Result<Planner> create(Mesh mesh, const PlannerLimits& limits = {},
                                  const Allocator& allocator = default_allocator());

    Planner(Planner&& other) noexcept;
    Planner& operator=(Planner&& other) noexcept;
    ~Planner();

    /// Replaces the slot's request. Until it is cancelled, it is searched again whenever its overlay, its
    /// knowledge or the mesh changes, so what the options point to must live that long.
    Status request(std::uint32_t slot, const Location& from, const Location& to,
                   const PathOptions& options = {});
    /// Tells where the agent is now, which is where the next search starts.
    Status move_start(std::uint32_t slot, const Location& from);
    Status cancel(std::uint32_t slot);

    /// Call once a frame. Searches about `budget` polygons in all, and gives how many it did.
    std::uint32_t update(std::uint32_t budget);

    PlannedPath path(std::uint32_t slot) const;
    /// How many slots wait for a search, as of the last `update` or `request`.
    std::uint32_t waiting() const;

private:
    explicit Planner(PlannerData* data) : data_(data) {}

    PlannerData* data_;
};

}  // namespace ovenbird::nav
