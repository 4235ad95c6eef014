// A scenario that is being run, and the moments that it has been through. It knows no widget.
#pragma once

#include <ovenbird/crowd.h>

#include <deque>
#include <set>

#include "bakers/behaviour/scenario.h"
#include "editor/behaviour/elements.h"

namespace ovenbird::editor::behaviours {

struct Moment {
    behaviour::Frame frame;
    // These three are empty on the open plane.
    std::vector<crowd::AgentInfo> bodies;
    std::vector<std::vector<nav::PathPoint>> paths;
    std::vector<bool> open_gates;
    /// Of the one agent that was watched then.
    std::vector<behaviour::Likelihood> occupancy;
    std::size_t watched = 0;
};

/// What the designer did to a run. It goes by ids, so that it can be done again to another bake.
struct Poke {
    std::uint32_t tick;  ///< That it comes before.
    std::function<void(behaviour::Scenario&)> apply;
    std::optional<Vec3> noise;  ///< Where it made one, to be drawn.
};

class Recording {
public:
    /// Older moments are dropped once all agents together have this many.
    static constexpr std::size_t kMostAgentMoments = 200'000;

    /// Takes the first tick. Each of the pokes is applied when its tick comes.
    Recording(std::unique_ptr<behaviour::Scenario> scenario, std::vector<Poke> pokes);

    const behaviour::Scenario& scenario() const { return *scenario_; }
    const Moment& now() const { return at(tick_); }
    /// Any from `first_tick` to `last_tick`.
    const Moment& at(std::uint32_t tick) const { return moments_[tick - first_tick()]; }
    std::uint32_t tick() const { return tick_; }
    std::uint32_t first_tick() const { return moments_.front().frame.tick; }
    std::uint32_t last_tick() const { return moments_.back().frame.tick; }

    /// Through the recording, and past its end by running the scenario.
    void advance();
    void seek(std::uint32_t tick) { tick_ = std::clamp(tick, first_tick(), last_tick()); }

    /// It acts at the end of the recording, whichever moment is shown.
    void poke(std::function<void(behaviour::Scenario&)> apply, std::optional<Vec3> noise = {});
    const std::vector<Poke>& pokes() const { return pokes_; }

    /// The first of these nodes that the agent starts at this moment, or that ends otherwise than just
    /// before.
    std::optional<Id> breakpoint_hit(const std::set<Id>& breakpoints, std::size_t agent) const;
    Id id_of(behaviour::NodeIndex node) const { return Id(scenario_->asset().node(node).id); }

    std::size_t watched = 0;  ///< An index of the scenario's agents.

private:
    void record();

    std::unique_ptr<behaviour::Scenario> scenario_;
    std::vector<Poke> pokes_;
    std::deque<Moment> moments_;
    std::uint32_t tick_ = 0;
};

}  // namespace ovenbird::editor::behaviours
