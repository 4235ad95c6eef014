// Where the agent's centre cannot go: obstacles, grown by its radius, cut exactly into the grid's lines.
#pragma once

#include <limits>

#include "bakers/nav/surface/ground.h"

namespace ovenbird::nav::surface {

/// Free ground narrower than this, in units, is of no use to an agent and would only make slivers.
inline constexpr float kNarrowestGap = 24;

/// All within a radius of a segment.
struct Obstacle {
    Segment segment;
    double radius;
    Obstruction kind;
    /// Floors at this height or above are out of its reach.
    float ceiling = std::numeric_limits<float>::infinity();
};

/// What obstacles have done to a floor and to the grid lines that leave it.
struct Margin {
    struct Cut {
        float distance;
        Id obstacle = kNone;
    };

    Id floor;
    Id blocker = kNone;  ///< An obstacle that holds the node, if it is blocked by one.
    bool blocked = false;
    std::uint8_t walled = 0;  ///< A bit for each direction in which a wall stands before the next node.
    std::array<Cut, 4> reach{{{kCell}, {kCell}, {kCell}, {kCell}}};  ///< How far a free floor stays free.
    std::array<Cut, 4> cover{};  ///< Where the obstacles nearer to this end of a line stop.
};

class Clearance {
public:
    /// Starts again with no obstacles. The memory is kept.
    void reset(const Ground& ground);

    /// The obstacle spreads along links from the floors at its foot, so it leaves other storeys alone.
    void add(const Obstacle& obstacle, std::span<const Id> feet);
    /// Blocks a floor and all around it.
    void block(Id floor);
    void limit_reach(Id floor, int direction, float distance);
    /// Blocks the floors whose free ground is too narrow. Call it after the last obstacle.
    void close_narrow_gaps();

    /// An index into margins(), or kNone for a floor that is free and has only free neighbours.
    Id margin_of(Id floor) const { return states_[floor].margin; }
    std::span<const Margin> margins() const { return margins_; }
    const Obstacle& obstacle(Id id) const { return obstacles_[id]; }
    bool blocked(Id floor) const { return margin_of(floor) != kNone && margins_[margin_of(floor)].blocked; }

private:
    struct State {
        Id margin = kNone;
        Id visitor = kNone;  ///< The last obstacle to reach the floor.
    };
    struct Interval {
        float low;
        float high;
    };

    Margin& touch(Id floor) {
        if (states_[floor].margin == kNone) {
            states_[floor].margin = static_cast<Id>(margins_.size());
            margins_.push_back({floor});
        }
        return margins_[states_[floor].margin];
    }

    void measure_lines(const Obstacle& obstacle);
    void cut_around(Id floor, Id obstacle);

    const Ground* ground_ = nullptr;
    std::vector<State> states_;
    std::vector<Margin> margins_;
    std::vector<Obstacle> obstacles_;
    std::vector<Id> pending_;
    Range lines_;  ///< The rows and columns that the latest obstacle crosses.
    std::vector<Interval> rows_;
    std::vector<Interval> columns_;
};

}  // namespace ovenbird::nav::surface
