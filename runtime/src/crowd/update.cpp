#include "runtime/src/crowd/data.h"

namespace ovenbird::crowd {
namespace {

constexpr float kLongestStep = 1.0F / 30;
constexpr float kLongestUpdate = 1;
/// Below this a step moves nothing, and its velocities are rounding noise.
constexpr float kShortestUpdate = 1e-5F;

/// Measures an agent's headway, from which come its right of way and the report that it is held up.
void take_stock(const Member& member) {
    constexpr float kEnoughHeadway = 0.3F;  // Of the speed that it wishes for.
    constexpr float kInsistAfter = 0.3F;
    constexpr float kTicketSeconds = 2;
    CrowdData& crowd = member.crowd;
    Body& body = member.body;
    Agent& agent = member.agent;
    const bool drives = body.role == Role::driven;
    const float wished = dot(body.wish, body.wish);
    if (drives) {
        body.lag = body.blocker != kNone && wished < 0.01F ? body.lag + crowd.step : 0;
    } else if (body.role == Role::walker && wished > 0) {
        const float headway = std::clamp(dot(body.velocity, body.wish) / wished, -1.0F, 1.0F);
        body.lag =
            std::clamp(body.lag + crowd.step * (1 - headway / kEnoughHeadway), 0.0F, agent.patience + 1);
    } else {
        body.lag = 0;
    }
    body.insists = body.lag > (body.insists ? 0 : kInsistAfter);
    const bool is_wedged =
        body.lag > 2 && !body.queued && !body.yields && dot(body.velocity, body.velocity) < wished / 64;
    body.wedged = std::clamp(body.wedged + crowd.step * (is_wedged ? 0.5F : -1), 0.0F, 1.0F);
    body.calm = body.lag > 0 ? 0 : body.calm + crowd.step;
    if (body.insists && body.ticket == kNone) {
        body.ticket = crowd.next_ticket;
        crowd.next_ticket = crowd.next_ticket % (kNone - 1) + 1;
    } else if (body.calm > kTicketSeconds) {
        body.ticket = kNone;
    }

    if (body.role == Role::walker && wished > 0 && !body.yields) {
        agent.forward = turned_toward(agent.forward, unit(body.wish + body.velocity * 0.9F), crowd.step);
    } else if (agent.on_link) {
        agent.forward = turned_toward(agent.forward, body.course, crowd.step);
    }

    if (agent.state != State::running || !body.insists) {
        agent.culprit = kNone;
        return;
    }
    // Contacts come and go from step to step, but the report should not.
    if (body.blocker != kNone && (agent.culprit == kNone || agent.checks)) {
        agent.culprit = body.blocker;
        agent.in_line = body.queued;
    }
    if (agent.culprit != kNone && agent.in_line) {
        member.report(State::waiting, Reason::queue);
    } else if (body.lag >= agent.patience) {
        member.report(State::blocked, agent.culprit == kNone                    ? Reason::no_room
                                      : crowd.agents[agent.culprit].is_obstacle ? Reason::obstacle
                                                                                : Reason::agents);
    }
}

void take_step(CrowdData& crowd) {
    run_searches(crowd);
    crowd.grid.rebuild(crowd.live_bodies());
    crowd.arrivals_counted = false;
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        if (crowd.agents[index].in_use && !crowd.agents[index].is_obstacle) guide({crowd, index});
    }
    avoid(crowd);
    move_bodies(crowd);
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        if (crowd.agents[index].in_use && !crowd.agents[index].is_obstacle) take_stock({crowd, index});
    }
}

}  // namespace

Status Crowd::update(float seconds) {
    CrowdData& crowd = *data_;
    // Also when it is refused, or the game would act on the last update's events twice.
    crowd.searched = 0;
    crowd.event_count = 0;
    if (!(seconds >= 0) || !std::isfinite(seconds)) return Status::invalid_argument;
    notice_changes(crowd);
    if (seconds < kShortestUpdate) {
        run_searches(crowd);
    } else {
        seconds = std::min(seconds, kLongestUpdate);
        const float steps = std::max(std::ceil(seconds / kLongestStep - 0.01F), 1.0F);
        crowd.step = seconds / steps;
        for (float step = 0; step < steps; ++step) take_step(crowd);
    }
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        Agent& agent = crowd.agents[index];
        if (agent.state == agent.told_state && agent.reason == agent.told_reason) continue;
        agent.told_state = agent.state;
        agent.told_reason = agent.reason;
        crowd.events[crowd.event_count++] = {crowd.id_of(index), agent.state, agent.reason};
    }
    return Status::ok;
}

}  // namespace ovenbird::crowd
