// Follows a path from corner to corner, and decides when an agent has got to its end.
#include "runtime/src/crowd/data.h"

namespace ovenbird::crowd {
namespace {

Vec3 point_at(const Member& member, std::uint32_t index) {
    return member.brief.points[index].position;
}

/// The point that lies so far along the path after the next corner, or as far as can be walked.
Flat beyond_corner(const Member& member, float distance) {
    const Walk& walk = member.agent.walk;
    Flat at = walk.corner;
    for (std::uint32_t index = walk.next; index + 1 < walk.count && member.brief.points[index].link == kNone;
         ++index) {
        const Flat leg = flat(point_at(member, index + 1)) - at;
        if (length(leg) >= distance) return at + unit(leg) * distance;
        distance -= length(leg);
        at += leg;
    }
    return at;
}

/// Paths touch the corners of the mesh. An agent aims beside each, and slows down so as not to swing wider
/// than there is room for.
void take_aim(const Member& member) {
    Walk& walk = member.agent.walk;
    const Body& body = member.body;
    const nav::PathPoint& corner = member.brief.points[walk.next];
    walk.aim = walk.corner = flat(corner.position);
    walk.onward = {};
    walk.turn = 0;
    walk.corner_speed = body.max_speed;
    walk.to_pause = 0;
    std::uint32_t index = walk.next;
    for (; index + 1 < walk.count && member.brief.points[index].link == kNone; ++index) {
        walk.to_pause += plan_length(point_at(member, index + 1) - point_at(member, index));
    }
    if (index + 1 >= walk.count) walk.to_pause = nav::kForbidden;
    if (index == walk.next) return;

    const Flat in = unit(walk.corner - flat(point_at(member, walk.next - 1)));
    walk.onward = unit(flat(point_at(member, walk.next + 1)) - walk.corner);
    walk.turn = cross(in, walk.onward);
    const Flat outward = unit(right_of(in + walk.onward)) * (walk.turn > 0 ? -1 : 1);
    const float wanted = 2 * body.radius;
    const nav::RayHit hit = member.crowd.mesh.raycast(
        {corner.position, corner.polygon}, corner.position + raised(outward * wanted), body.overlay);
    const float room = hit.end ? plan_length(hit.end.position - corner.position) : 0;
    walk.aim = walk.corner + outward * std::min(room / 2, body.radius / 2);
    const Flat out = unit(beyond_corner(member, 3 * body.radius) - walk.corner);
    const float bend = std::max(1 - dot(unit(walk.corner - body.at()), out), 1e-3F);
    walk.corner_speed = std::sqrt(body.max_acceleration * std::max(room * 0.4F, body.radius / 6) / bend);
    if (length(walk.corner - body.at()) < 8 * body.radius &&
        !member.sees(raised(walk.aim, corner.position.y)))
        walk.aim = walk.corner + outward * std::min(room / 2, body.radius / 16);
}

void pass_corners(const Member& member) {
    Walk& walk = member.agent.walk;
    const float radius = member.body.radius;
    while (walk.onward != Flat() || (walk.to_pause > 0 && walk.next + 1 < walk.count)) {
        const Flat past = member.body.at() - walk.corner;
        if (dot(past, past) > 64 * radius * radius && !member.agent.checks) return;
        // Cutting only the corners that it has rounded keeps it to the ground that the search chose.
        const bool rounded = cross(walk.onward, past) * walk.turn <= 0 || dot(past, walk.onward) > 0;
        const bool on_it = dot(past, past) < radius * radius / 400;
        const bool by_aim = length(member.body.at() - walk.aim) < radius / 4;
        if (!on_it && !((rounded || by_aim) && member.sees(point_at(member, walk.next + 1)))) {
            // It has swung wide enough for another wall to come between.
            const bool is_behind = dot(past, walk.onward) > 0 || dot(past, past) < radius * radius;
            if (rounded && is_behind && member.crowd.search.agent != member.index) request_path(member);
            if (by_aim) walk.aim = walk.corner;
            return;
        }
        next_corner(member);
    }
}

/// It may have swung, or been pushed, behind a wall.
void check_sight(const Member& member) {
    Walk& walk = member.agent.walk;
    const Vec3 corner = point_at(member, walk.next);
    if (member.sees(raised(walk.aim, corner.y))) return;
    if (walk.aim != walk.corner && member.sees(corner)) {
        walk.aim = walk.corner + (walk.aim - walk.corner) * 0.25F;
    } else if (member.crowd.search.agent != member.index) {
        request_path(member);
    }
}

std::uint32_t arrivals_near(CrowdData& crowd, Vec3 stop) {
    if (!std::exchange(crowd.arrivals_counted, true)) {
        std::fill_n(crowd.arrivals.begin(), crowd.grid.cell_count(), 0);
        for (std::uint32_t index = 0; index < crowd.limit; ++index) {
            if (crowd.bodies[index].settled)
                ++crowd.arrivals[crowd.grid.cell_of(flat(crowd.briefs[index].stop))];
        }
    }
    return crowd.arrivals[crowd.grid.cell_of(flat(stop))];
}

/// Whether it has run into others who stopped for the same thing, and can get no nearer than they let it.
bool is_crowded_out(const Member& member, float distance) {
    const Body& body = member.body;
    if (body.bumped == kNone || !member.crowd.bodies[body.bumped].settled) return false;
    const Member other(member.crowd, body.bumped);
    const Reason ending = member.agent.walk.ending;
    const float width = body.radius + other.body.radius;
    const float apart = length(other.brief.stop - member.brief.stop);
    if (ending == Reason::closed_gate)
        return other.agent.walk.ending == ending && other.brief.gate == member.brief.gate;
    if (ending != Reason::at_target) {
        return other.agent.walk.ending == ending && apart < 2 * width && body.lag > 0.5F;
    }
    // A few can stand right by one target. Many make a disc that grows with the root of their number.
    const std::uint32_t count = arrivals_near(member.crowd, member.brief.stop);
    const float disc = width * (0.7F + 0.55F * std::sqrt(static_cast<float>(count)));
    const bool same_target =
        apart < 0.95F * width || (other.agent.reason == Reason::target_taken && count > 4 && apart < disc);
    const bool stands_on_it =
        other.body.firm && length(other.body.location.position - member.brief.stop) < width;
    // Walls may leave no room for a disc.
    member.brief.timer =
        same_target && body.lag > member.agent.patience ? member.brief.timer + member.crowd.step : 0;
    return stands_on_it || (same_target && distance < disc) || member.brief.timer > 3 * member.agent.patience;
}

/// A settled agent that was pushed off its target drifts back, and walks again if that fails. One that was
/// crowded out closes any gap before it.
void keep_settled(const Member& member) {
    constexpr float kDriftSeconds = 1.5F;
    const Body& body = member.body;
    Brief& brief = member.brief;
    const bool is_beside = member.agent.reason == Reason::target_taken;
    if (member.agent.reason != Reason::at_target && !is_beside) return;
    const Flat back = member.agent.walk.corner - body.at();
    const float distance = length(back);
    if (distance < body.radius / 20) {
        if (member.agent.walk.rest == 0) member.report(State::arrived, Reason::at_target);
        return;
    }
    member.body.wish = unit(back) * std::min(member.braking_speed(distance), member.agent.speed / 3);
    if (is_beside) return;
    brief.timer = distance > body.radius && !body.yields &&
                          (body.blocker == kNone || member.crowd.bodies[body.blocker].role != Role::walker)
                      ? brief.timer + member.crowd.step
                      : 0;
    if (brief.timer < kDriftSeconds) return;
    member.body.settled = false;
    member.report(State::running);
}

}  // namespace

bool Member::sees(Vec3 point) const {
    const nav::RayHit hit = crowd.mesh.raycast(body.location, point, body.overlay);
    return (!hit.blocked || (hit.end && plan_length(hit.end.position - point) < 0.01F)) &&
           std::abs(hit.end.position.y - point.y) < crowd.profile.height;
}

void start_walk(const Member& member, float length) {
    Walk& walk = member.agent.walk;
    if (!walk.goes_on) {
        length = 0;
        for (std::uint32_t index = 1; index < walk.count; ++index) {
            length += plan_length(point_at(member, index) - point_at(member, index - 1));
        }
    }
    walk.next = 0;
    walk.rest = length;
    next_corner(member);
}

void walk_straight(const Member& member, const nav::Location& to) {
    drop_path(member);
    Walk& walk = member.agent.walk;
    member.brief.points[0] = {member.body.location.position, member.body.location.polygon};
    member.brief.points[1] = {to.position, to.polygon};
    member.brief.stop = to.position;
    walk.count = 2;
    walk.stand_off = member.brief.options.stand_off;
    walk.ending = walk.stand_off > 0 ? Reason::stand_off : Reason::at_target;
    start_walk(member, 0);
}

void next_corner(const Member& member) {
    Walk& walk = member.agent.walk;
    ++walk.next;
    walk.rest -= plan_length(point_at(member, walk.next) - point_at(member, walk.next - 1));
    if (!walk.goes_on && walk.next + 1 == walk.count) walk.rest = 0;
    if (walk.goes_on && walk.next + 3 >= walk.count) request_path(member);
    take_aim(member);
}

void settle(const Member& member, Reason reason) {
    member.body.settled = true;
    member.brief.timer = 0;
    const bool arrived = reason == Reason::at_target || reason == Reason::target_taken;
    const bool waits = reason == Reason::closed_gate || reason == Reason::stand_off;
    member.report(arrived ? State::arrived : waits ? State::waiting : State::blocked, reason);
}

void head(const Member& member, Flat direction, float speed, float distance) {
    constexpr float kPaceForFollowers = 0.6F;
    const float most = member.agent.speed * (member.agent.held_back ? kPaceForFollowers : 1);
    member.body.role = Role::walker;
    member.body.wish = direction * std::min(speed, most);
    member.body.course = direction;
    member.body.distance = distance;
    member.report(State::running);
}

void walk(const Member& member) {
    Body& body = member.body;
    Agent& agent = member.agent;
    const Walk& walk = agent.walk;
    if (body.settled) return keep_settled(member);
    if (walk.count == 0) return member.report(State::waiting, Reason::planning);
    pass_corners(member);
    if (agent.checks) check_sight(member);

    const Flat to_aim = walk.aim - body.at();
    const float to_corner = length(to_aim);
    const float left = to_corner + walk.rest - walk.stand_off;
    // Unless a longer path comes in time, it stops at the last point that it holds.
    const bool runs_out = walk.goes_on && walk.next + 1 == walk.count;
    const float distance = runs_out ? to_corner : left;
    const bool is_slow = length(body.velocity) <= 2 * body.max_acceleration * member.crowd.step;
    const bool is_there = (distance < body.radius / 20 && (is_slow || distance < 0)) ||
                          (distance < body.radius / 2 && body.lag > 0.5F);
    if (is_there && (runs_out || agent.new_target)) return member.report(State::waiting, Reason::planning);
    if (is_there) return settle(member, walk.ending);
    if (!agent.new_target && is_crowded_out(member, distance))
        return settle(member, walk.ending == Reason::at_target ? Reason::target_taken : walk.ending);

    float speed =
        std::min(member.braking_speed(distance), member.braking_speed(to_corner, walk.corner_speed));
    if (walk.to_pause != nav::kForbidden) {
        speed = std::min(
            speed, member.braking_speed(to_corner + walk.to_pause, member.brief.settings.link_speed / 2));
    }
    head(member, to_corner > 0 ? to_aim * (1 / to_corner) : Flat(), speed,
         std::min(distance, to_corner + walk.to_pause));
    const float look = 6 * body.radius - to_corner;
    const Flat onward =
        walk.to_pause > 0 ? walk.onward : unit(flat(point_at(member, walk.next + 1)) - walk.corner);
    if (look > 0) body.course = unit(to_aim + onward * look);
    if (walk.to_pause == 0 && !approach_link(member, to_corner)) body.wish = {};
}

}  // namespace ovenbird::crowd
