// Vehicles in a crowd. A drive is a chain of arc, line and arc, each from one pose beside the path to
// another.
#include "runtime/src/crowd/data.h"
#include "runtime/src/crowd/vehicle.h"

namespace ovenbird::crowd {
namespace {

/// What trying the turns to one pose costs, in polygons of a search.
constexpr std::uint32_t kFitCost = 32;

struct Stance {
    nav::Location location;
    float facing = 0;
};

std::optional<DriveLeg> fit_leg(const Member& member, const Stance& from, const Stance& to, bool is_last) {
    member.crowd.searched += kFitCost;
    const std::optional<TurnPath> turns =
        fit_turns(member.crowd.mesh, from.location, from.facing, {to.location.position, to.facing},
                  member.brief.settings.turning_radius, member.body.overlay);
    if (!turns) return std::nullopt;
    return DriveLeg{*turns, to.location, is_last};
}

/// A pose on the outside of a corner of the path: `choice` tells how far out, and which way it looks.
constexpr std::uint32_t kChoices = 9;
Stance beside_corner(const Member& member, std::uint32_t index, std::uint32_t choice) {
    constexpr std::array kShares{0.5F, 1.0F, 0.15F};
    const nav::PathPoint* corner = &member.brief.points[index];
    const Flat in = unit(flat(corner[0].position - corner[-1].position));
    const Flat out = unit(flat(corner[1].position - corner[0].position));
    const Flat outward = unit(right_of(in + out)) * (cross(in, out) > 0 ? -1 : 1);
    const float radius = member.brief.settings.turning_radius;
    const nav::Mesh mesh = member.crowd.mesh;
    const nav::Location at{corner->position, corner->polygon};
    const Vec3 room =
        mesh.raycast(at, at.position + raised(outward * (2 * radius)), member.body.overlay).end.position -
        at.position;
    const std::array headings{in + out, out, in};
    return {mesh.raycast(at, at.position + room * (kShares[choice / 3] / 2), member.body.overlay).end,
            facing_of(headings[choice % 3])};
}

/// To the goal if the turns fit, and otherwise to the furthest corner from which they go on.
std::optional<DriveLeg> choose_leg(const Member& member, const Stance& from) {
    const Walk& walk = member.agent.walk;
    const Brief& brief = member.brief;
    const nav::PathPoint* last = &brief.points[walk.count - 1];
    const bool to_target = walk.ending == Reason::at_target || walk.ending == Reason::stand_off;
    const Stance goal{{last->position, last->polygon},
                      to_target ? brief.facing : facing_of(flat(last[0].position - last[-1].position))};
    if (!walk.goes_on) {
        if (auto leg = fit_leg(member, from, goal, true)) return leg;
    }
    std::optional<DriveLeg> fallback;
    for (std::uint32_t index = walk.count - 2; index > 0; --index) {
        for (std::uint32_t choice = 0; choice < kChoices; ++choice) {
            const Stance via = beside_corner(member, index, choice);
            if (length(via.location.position - from.location.position) < member.body.radius) continue;
            const std::optional<DriveLeg> leg = fit_leg(member, from, via, false);
            if (!leg) continue;
            if (!walk.goes_on && fit_leg(member, via, goal, true)) return leg;
            if (!fallback && index + 2 < walk.count &&
                fit_leg(member, via, beside_corner(member, index + 1, 0), false))
                fallback = leg;
        }
    }
    return fallback;
}

void plan_ahead(const Member& member) {
    member.brief.plans_ahead = !member.brief.leg->is_last;
    if (member.brief.plans_ahead) request_path(member);
}

/// The speed that lets it slow down for the arcs and the bodies ahead. Notes the body that is in the way.
float safe_speed(const Member& member, float distance) {
    constexpr float kMaxSamples = 48;
    const CrowdData& crowd = member.crowd;
    Body& body = member.body;
    const float arc_speed = std::sqrt(0.6F * body.max_acceleration * member.brief.settings.turning_radius);
    const float view =
        std::min(distance, body.radius + member.agent.speed * member.agent.speed / body.max_acceleration);
    const float samples = std::clamp(std::ceil(4 * view / body.radius), 1.0F, kMaxSamples);
    float speed = std::min(member.agent.speed, member.braking_speed(distance));
    float facing = pose_ahead(member.brief, 0).facing;
    body.blocker = kNone;
    for (float sample = 0; sample < samples && body.blocker == kNone; ++sample) {
        const Pose pose = pose_ahead(member.brief, view * (sample + 1) / samples);
        const float clear = view * sample / samples;
        if (std::exchange(facing, pose.facing) != pose.facing)
            speed = std::min(speed, member.braking_speed(clear, arc_speed));
        crowd.grid.each_near(flat(pose.position), body.radius, [&](std::uint32_t index) {
            const Body& other = crowd.bodies[index];
            const float apart = length(other.at() - flat(pose.position));
            if (index != member.index && body.shares_floor(other) && apart < body.radius + other.radius &&
                apart < length(other.at() - body.at())) {
                body.blocker = index;
                speed = std::min(speed, member.braking_speed(clear));
            }
        });
    }
    return speed;
}

}  // namespace

Pose pose_ahead(const Brief& brief, float distance) {
    const float beyond = brief.along + distance - brief.leg->turns.length();
    return beyond > 0 && brief.next_leg ? brief.next_leg->turns.at(beyond)
                                        : brief.leg->turns.at(brief.along + distance);
}

void start_drive(const Member& member) {
    Brief& brief = member.brief;
    member.agent.walk.next = 1;
    if (std::exchange(brief.plans_ahead, false)) {
        brief.next_leg = choose_leg(member, {brief.leg->end, brief.leg->turns.at(nav::kForbidden).facing});
        return;
    }
    if (member.body.settled) return;
    brief.leg = choose_leg(member, {member.body.location, facing_of(member.agent.forward)});
    brief.next_leg.reset();
    brief.along = 0;
    if (brief.leg) return plan_ahead(member);
    settle(member, member.agent.walk.ending == Reason::closed_gate ? Reason::closed_gate : Reason::no_room);
    member.agent.walk.ending = Reason::no_room;
}

void drive(const Member& member) {
    Body& body = member.body;
    Brief& brief = member.brief;
    Walk& walk = member.agent.walk;
    if (body.settled) return;
    if (!brief.leg) return member.report(State::waiting, Reason::planning);
    if (brief.next_leg && brief.along >= brief.leg->turns.length()) {
        brief.along -= brief.leg->turns.length();
        brief.leg = std::exchange(brief.next_leg, std::nullopt);
        plan_ahead(member);
    }
    const bool ends = brief.next_leg ? brief.next_leg->is_last : brief.leg->is_last;
    const float distance = brief.leg->turns.length() - brief.along +
                           (brief.next_leg ? brief.next_leg->turns.length() : 0) -
                           (ends ? walk.stand_off : 0);
    if (distance < 1e-3F) {
        if (member.agent.wants_path || brief.plans_ahead)
            return member.report(State::waiting, Reason::planning);
        if (!ends) walk.ending = Reason::no_room;
        return settle(member, walk.ending);
    }
    const float step = member.crowd.step;
    const float now = length(body.velocity);
    const float change = 0.8F * body.max_acceleration * step;
    const float speed = std::clamp(safe_speed(member, distance), now - change * 1.25F, now + change);
    brief.along += std::min(speed * step, distance);
    const Pose pose = pose_ahead(brief, 0);
    body.role = Role::driven;
    body.wish = capped((flat(pose.position) - body.at()) * (1 / step), body.max_speed);
    body.course = member.agent.forward = direction_of(pose.facing);
    body.distance = distance;
    member.report(State::running);
}

}  // namespace ovenbird::crowd
