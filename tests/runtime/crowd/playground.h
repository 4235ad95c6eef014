// A crowd on a drawn plan, which checks at every update what must always hold.
#pragma once

#include <ovenbird/crowd.h>
#include <ovenbird/nav_live.h>

#include <functional>

#include "bakers/nav/crowd/rehearsal.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {

inline std::vector<std::string> open_floor(std::size_t width, std::size_t depth) {
    return {depth, std::string(width, '.')};
}

struct Playground : World {
    static constexpr float kStep = 1.0F / 30;

    explicit Playground(const nav::AssemblyInput& input, crowd::CrowdSettings settings = {})
        : World(input), live(*nav::LiveMesh::create(asset)), crowd(make_crowd(settings)) {}
    explicit Playground(const std::vector<std::string>& rows) : Playground(to_input(draw_plan(rows))) {}

    crowd::AgentId send(Vec3 from, Vec3 to, const crowd::AgentSettings& settings = {}) {
        const crowd::AgentId id = *crowd.add(from, settings);
        EXPECT_EQ(crowd.move_to(id, to), Status::ok);
        return id;
    }

    /// Calls `watch` after each update, and stops when it gives true. Gives the seconds that passed.
    float run(float seconds, const std::function<bool()>& watch = {}) {
        float time = 0;
        while (time < seconds) {
            crowd.update(kStep);
            time += kStep;
            check();
            if (watch && watch()) break;
        }
        return time;
    }

    Vec3 at(crowd::AgentId id) const { return crowd.agent(id).location.position; }

    /// As in "waiting closed_gate".
    std::string report(crowd::AgentId id) const {
        return to_string(crowd.agent(id).state) + std::string(" ") + to_string(crowd.agent(id).reason);
    }

    nav::LiveMesh live;
    crowd::Crowd crowd;
    float deepest_overlap = 0;  ///< For agents of the profile's size.

private:
    crowd::Crowd make_crowd(crowd::CrowdSettings settings) {
        settings.overlay = &overlay;
        return *crowd::Crowd::create(asset, live.mesh(), settings);
    }

    void check() {
        std::vector<Vec3> feet;
        for (std::uint32_t index = 0; index < crowd.index_limit(); ++index) {
            const crowd::AgentInfo agent = crowd.agent(crowd.at(index));
            if (!agent.location) continue;
            feet.push_back(agent.location.position);
            if (agent.reason == crowd::Reason::link || left_mesh_) continue;
            left_mesh_ = !live.mesh().nearest(agent.location.position, {0.002F, 0.01F}, &open_) &&
                         !live.mesh().ground_height(agent.location.position, 0.01F);
            EXPECT_FALSE(left_mesh_) << "agent " << index;
        }
        deepest_overlap = std::max(deepest_overlap, crowd::measure_overlap(feet, 0.6F, 2).deepest);
    }

    nav::Overlay open_ = *nav::Overlay::create(asset);
    bool left_mesh_ = false;
};

MATCHER_P2(IsWithin, distance, point, "") {
    *result_listener << "which is " << arg.x << ", " << arg.y << ", " << arg.z;
    return length(arg - point) <= distance;
}

}  // namespace ovenbird::test
