// Turns each kind of order into the velocity that the agent wishes for.
#include "runtime/src/crowd/data.h"
#include "runtime/src/crowd/vehicle.h"

namespace ovenbird::crowd {
namespace {

std::span<const nav::stored::Stop> stops_of(const Member& member) {
    const nav::stored::Range range = member.crowd.asset->routes[member.brief.subject].stops;
    return member.crowd.asset->stops.subspan(range.first, range.count);
}

Vec3 node_position(const CrowdData& crowd, std::uint32_t node) {
    const nav::Location location = crowd.mesh.node_location(node);
    return location ? location.position : nav::to_vec(crowd.asset->nodes[node].position);
}

void go_to_next_stop(const Member& member) {
    Brief& brief = member.brief;
    const auto count = static_cast<std::uint32_t>(stops_of(member).size());
    if (member.crowd.asset->routes[brief.subject].loop == 0) {
        if (brief.patrol_stop == 0 || brief.patrol_stop + 1 == count)
            brief.patrols_back = brief.patrol_stop != 0;
    }
    brief.patrol_stop = (brief.patrol_stop + (brief.patrols_back ? count - 1 : 1)) % count;
    set_target(member, node_position(member.crowd, stops_of(member)[brief.patrol_stop].node));
}

void patrol(const Member& member) {
    Agent& agent = member.agent;
    Brief& brief = member.brief;
    const auto stops = stops_of(member);
    const nav::stored::Stop stop = stops[brief.patrol_stop];
    if (member.body.settled && agent.reason == Reason::patrol_stop) {
        const float facing = member.crowd.asset->nodes[stop.node].facing;
        agent.forward = turned_toward(agent.forward, direction_of(facing), member.crowd.step);
        brief.timer -= member.crowd.step;
        if (brief.timer <= 0 && stops.size() > 1) go_to_next_stop(member);
        return;
    }
    walk(member);
    const bool passes = stop.wait <= 0 && stops.size() > 1 && !agent.new_target &&
                        agent.state == State::running && agent.walk.ending == Reason::at_target &&
                        agent.walk.rest == 0 && member.body.distance < 2 * member.body.radius;
    if (passes) {
        go_to_next_stop(member);
    } else if (agent.state == State::arrived) {
        member.report(State::waiting, Reason::patrol_stop);
        brief.timer = stop.wait;
    } else if (member.body.settled && agent.state == State::blocked && stops.size() > 1) {
        // A stop that cannot be reached is left out, after the game has had time to see why.
        brief.timer += member.crowd.step;
        if (brief.timer > agent.patience) go_to_next_stop(member);
    }
}

void leave_field(const Member& member, const nav::Location& goal) {
    member.brief.left_field = true;
    member.brief.target = goal.position;
    if (goal && member.sees(goal.position)) {
        walk_straight(member, goal);
    } else {
        request_path(member);
    }
}

/// A field knows nothing of gates and obstacles.
bool is_field_obstructed(const Member& member, Flat direction) {
    const Body& body = member.body;
    const CrowdData& crowd = member.crowd;
    const bool is_stuck = body.lag > 1 && !body.queued;
    if (!is_stuck && crowd.mesh.data().rules(body.overlay).closed_gates == 0) return false;
    const float braking = body.max_speed * (0.3F + body.max_speed / body.max_acceleration);
    const float ahead = body.radius + (is_stuck ? 0 : braking + member.brief.settings.gate_stand_off);
    const nav::RayHit hit =
        crowd.mesh.raycast(body.location, body.location.position + raised(direction * ahead), body.overlay);
    return is_stuck ? hit.blocked : gate_behind(member, hit, direction) != kNone;
}

void follow_field(const Member& member) {
    CrowdData& crowd = member.crowd;
    Brief& brief = member.brief;
    const Body& body = member.body;
    if (brief.left_field || member.agent.walk.count > 0) return walk(member);
    const nav::FlowSample flow = crowd.mesh.flow(brief.subject, body.location);
    const Flat direction = flat(flow.direction);
    head(member, direction, member.braking_speed(flow.time + body.radius - brief.options.stand_off),
         flow.time);
    if (flow.goal != kNone) {
        leave_field(member, crowd.mesh.node_location(flow.goal));
    } else if (flow.link != kNone) {
        const auto ends = crowd.mesh.link_ends(flow.link);
        const nav::Location& entry = ends[flow.link_reversed ? 1 : 0];
        const nav::Location& exit = ends[flow.link_reversed ? 0 : 1];
        const nav::OverlayData& rules = crowd.mesh.data().rules(body.overlay);
        if (!entry || !exit || rules.link_disabled[flow.link] ||
            rules.closed(crowd.asset->links[flow.link].gate))
            return leave_field(member, {});
        brief.points = {{{body.location.position, body.location.polygon},
                         {entry.position, entry.polygon, flow.link},
                         {exit.position, exit.polygon}}};
        member.agent.walk = {.count = 3, .goes_on = true, .ending = Reason::at_target};
        start_walk(member, flow.time + 4 * body.radius + plan_length(exit.position - entry.position));
        member.agent.wants_path = false;  // The field has the rest of the way.
    } else if (body.bumped != kNone && crowd.agents[body.bumped].order == Order::field &&
               crowd.briefs[body.bumped].subject == brief.subject) {
        leave_field(member, locate(crowd, crowd.briefs[body.bumped].target, body.overlay));
    } else if (!flow || flow.time < brief.options.stand_off ||
               (member.agent.checks && is_field_obstructed(member, direction))) {
        leave_field(member, {});
    }
}

void follow_order(const Member& member) {
    const Brief& brief = member.brief;
    if (brief.other && !member.crowd.has(brief.other)) {
        drop_path(member);
        return member.report(State::blocked, Reason::target_gone);
    }
    switch (member.agent.order) {
        case Order::none:
            return member.report(State::idle);
        case Order::move:
            return walk(member);
        case Order::follow:
            return chase(member, member.crowd.bodies[brief.other.index].location.position);
        case Order::field:
            return follow_field(member);
        case Order::patrol:
            return patrol(member);
        case Order::formation:
            return keep_place(member);
        case Order::flock:
            return keep_with_flock(member);
        case Order::drive:
            return drive(member);
        case Order::steer:
            if (flat(brief.offset) == Flat()) return member.report(State::running);
            return head(member, unit(flat(brief.offset)), plan_length(brief.offset), nav::kForbidden);
    }
}

}  // namespace

void chase(const Member& member, Vec3 target) {
    const Agent& agent = member.agent;
    const float moved = length(target - member.brief.target);
    const float slack = length(target - member.body.location.position) / 10;
    const bool has_none = agent.walk.ending == Reason::none && !agent.new_target;
    if (has_none || moved > std::max(slack, member.body.radius / 4) ||
        (agent.checks && moved > member.body.radius / 16)) {
        // One who stands by stays so until the new path shows whether it has to move.
        member.brief.target = target;
        member.agent.new_target |= has_none;
        request_path(member);
    }
    walk(member);
}

void start_patrol(const Member& member) {
    const auto stops = stops_of(member);
    const auto distance = [&](const nav::stored::Stop& stop) {
        return length(node_position(member.crowd, stop.node) - member.body.location.position);
    };
    const auto nearest = std::ranges::min_element(stops, {}, distance);
    member.brief.patrol_stop = static_cast<std::uint32_t>(nearest - stops.begin());
    member.brief.patrols_back = false;
    set_target(member, node_position(member.crowd, nearest->node));
}

void guide(const Member& member) {
    constexpr float kCheckSeconds = 0.3F;
    Agent& agent = member.agent;
    Body& body = member.body;
    agent.until_check -= member.crowd.step;
    agent.checks = agent.until_check <= 0;
    if (agent.checks) agent.until_check += kCheckSeconds;
    if (agent.on_link) return cross_link(member);

    body.wish = body.course = {};
    body.role = body.location ? Role::stander : Role::absent;
    if (!body.location) {
        body.velocity = {};
        body.settled = false;
        return member.report(State::blocked, body.location.polygon == nav::kUnloaded ? Reason::missing_tiles
                                                                                     : Reason::off_mesh);
    }
    if (agent.checks && agent.has_own_view) {
        const AgentSettings& settings = member.brief.settings;
        if (settings.knowledge != nullptr && settings.discovery_radius > 0) {
            settings.knowledge->discover(
                {body.location.position, settings.discovery_radius, member.crowd.profile.height},
                settings.discovery_seconds);
        }
    }
    follow_order(member);
    agent.held_back = false;
}

}  // namespace ovenbird::crowd
