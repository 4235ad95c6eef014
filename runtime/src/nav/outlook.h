// One agent's knowledge and the others' reservations, in the form that a search asks for.
#pragma once

#include "runtime/src/nav/beliefs.h"

namespace ovenbird::nav {

/// Counts that mark what a query has touched, so that nothing needs clearing between queries.
using Stamp = std::uint32_t;
inline constexpr Stamp kAlways = 0xFFFFFFFF;

/// A convex outline within which a metre costs more: a place to avoid, or a leg of a reserved lane.
struct Zone {
    std::array<Point, 8> corners;  ///< Wound like a polygon's.
    std::uint32_t count = 0;
    float low = 0;
    float high = 0;
    float asked_cost = 0;
    float extra_cost = 0;  ///< For the search at hand.
    Point least;
    Point most;
};

/// A point just outside a zone's corner, at which a path may turn.
struct Spot {
    Point position;
    Side at;
    std::uint32_t next = kNone;  ///< In the same polygon.
};

struct PolygonNote {
    Stamp stamp = 0;
    std::uint16_t spot = 0;  ///< One more than the first.
    bool known = false;
};

class Outlook {
public:
    static constexpr std::uint32_t kMaxSpots = kMaxAvoided * 8 + kMaxReservedLegs * 4;

    /// False if the options leave the level as everyone sees it.
    bool adopt(const MeshData& mesh, const PathOptions& options);
    /// False, with `own` left alone, if the agent has no costs of its own.
    bool apply_costs(const OverlayData& world, OverlayData& own) const;
    /// Before each path. The agent knows its own polygon, and may leave the zones that it stands in.
    void start(const Face& face, Vec3 position, Stamp stamp);

    bool has_one_ways() const { return has_one_ways_; }
    bool has_tolls() const { return has_one_ways_ || zone_count_ > 0; }

    bool knows_area(const Face& face) const { return areas_[face.polygon().area].known != 0; }
    bool knows(const Face& face) { return knows_area(face) || note(face).known; }

    /// Whether a line of sight ends between two polygons, since one of them is one-way.
    bool parts(const Face& a, const Face& b) const {
        return has_one_ways_ && a.polygon().area != b.polygon().area &&
               (areas_[a.polygon().area].is_one_way() || areas_[b.polygon().area].is_one_way());
    }

    bool is_against(const Face& face, Point step) const {
        constexpr double kRounding = 0.5;  // Units.
        const AreaBelief& area = areas_[face.polygon().area];
        return dot(step, Point{area.way_x, area.way_z}) < -kRounding;
    }

    /// What zones add to a straight walk that starts on `face`.
    double toll(const Face& face, Point from, Point to) const;
    /// Whether the point is in a zone that may not be entered.
    bool bars(Vec3 position) const;
    /// Whether the polygon is like any other, and no zone is near the triangle.
    bool is_ordinary(const Face& face, Point a, Point b, Point c) const;

    std::span<const Spot> spots() const { return {spots_.data(), spot_count_}; }
    std::uint32_t first_spot(const Face& face) const {
        return notes[face.id()].stamp == stamp_ ? notes[face.id()].spot - 1U : kNone;
    }

    Buffer<PolygonNote> notes;  ///< For each polygon.

private:
    PolygonNote& note(const Face& face) {
        PolygonNote& found = notes[face.id()];
        if (found.stamp != stamp_)
            found = {stamp_, 0, knows_area(face) || is_discovered(*knowledge_, *mesh_, face)};
        return found;
    }

    void add_zone(Zone zone, bool exact);
    bool holds(const Zone& zone, Vec3 position) const;

    const MeshData* mesh_ = nullptr;
    const KnowledgeData* knowledge_ = nullptr;
    Stamp stamp_ = 0;
    bool has_one_ways_ = false;
    std::uint32_t zone_count_ = 0;
    std::uint32_t spot_count_ = 0;
    std::array<AreaBelief, stored::kMaxAreas> areas_;
    std::array<Zone, kMaxAvoided + kMaxReservedLegs> zones_;
    std::array<Spot, kMaxSpots> spots_;
};

}  // namespace ovenbird::nav
