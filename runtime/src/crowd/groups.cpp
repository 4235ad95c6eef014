// Formations, and flocks after Reynolds (1987).
#include <numbers>

#include "runtime/src/crowd/data.h"

namespace ovenbird::crowd {
namespace {

/// Turns a roaming agent from the wall ahead.
Flat off_walls(const Member& member, Flat heading) {
    const Body& body = member.body;
    const float ahead = 2 * body.radius + member.agent.speed * member.agent.speed / body.max_acceleration * 2;
    const nav::RayHit hit = member.crowd.mesh.raycast(
        body.location, body.location.position + raised(heading * ahead), body.overlay);
    if (!hit.blocked) return {};
    const Flat normal = flat(hit.normal);
    const Flat along = right_of(normal) * (cross(normal, heading) < 0 ? -1 : 1);
    return (normal + along) * (3 * (1 - plan_length(hit.end.position - body.location.position) / ahead));
}

}  // namespace

Vec3 formation_offset(Formation formation, std::uint32_t slot, std::uint32_t count, float spacing) {
    const auto real = [](std::uint32_t number) { return static_cast<float>(number); };
    const float side = slot % 2 == 0 ? 1 : -1;
    const float pair = real(slot / 2 + 1);
    count = std::max({count, slot + 1, 1U});
    switch (formation) {
        case Formation::column:
            break;
        case Formation::line:
            return Vec3{side * pair, 0, 0} * spacing;
        case Formation::wedge:
            return Vec3{side * pair, 0, pair} * (spacing / std::numbers::sqrt2_v<float>);
        case Formation::box: {
            const auto width = static_cast<std::uint32_t>(std::ceil(std::sqrt(real(count))));
            return Vec3{real(slot % width) - real(width - 1) / 2, 0, real(slot / width + 1)} * spacing;
        }
        case Formation::ring: {
            const float angle = 2 * std::numbers::pi_v<float> / real(count);
            const float radius = count > 6 ? spacing / (2 * std::sin(angle / 2)) : spacing;
            return Vec3{std::sin(angle * real(slot)), 0, std::cos(angle * real(slot))} * radius;
        }
    }
    return {0, 0, (real(slot) + 1) * spacing};
}

void keep_place(const Member& member) {
    const Member leader(member.crowd, member.brief.other.index);
    const Body& body = member.body;
    const Flat forward = leader.agent.forward;
    const Flat offset = right_of(forward) * member.brief.offset.x - forward * member.brief.offset.z;
    Vec3 place = leader.body.location.position;
    if (leader.body.location && !leader.agent.on_link) {
        place = member.crowd.mesh.slide(leader.body.location, place + raised(offset), body.overlay).position;
    }
    const Flat to_place = flat(place) - body.at();
    const float distance = length(to_place);
    const bool leader_moves = leader.body.role != Role::stander && length(leader.body.velocity) > 0.1F;
    if (distance > body.radius && dot(to_place, forward) > 0 && member.agent.state == State::running)
        leader.agent.held_back = true;
    if (!member.sees(place)) return chase(member, place);

    drop_path(member);
    member.brief.target = place;
    const bool stays = member.agent.reason == Reason::in_formation || body.lag > 1;
    if (!leader_moves && distance < body.radius * (stays ? 2.5F : 0.1F)) {
        if (distance > body.radius / 20)
            member.body.wish =
                unit(to_place) * std::min(member.braking_speed(distance), member.agent.speed / 3);
        member.agent.forward = turned_toward(member.agent.forward, forward, member.crowd.step);
        return member.report(State::waiting, Reason::in_formation);
    }
    constexpr float kCatchUpRate = 4;
    const Flat wish = leader.body.velocity +
                      unit(to_place) * std::min(member.braking_speed(distance), distance * kCatchUpRate);
    head(member, unit(wish), length(wish), leader_moves ? nav::kForbidden : distance);
}

void keep_with_flock(const Member& member) {
    constexpr float kCruise = 0.7F;
    const CrowdData& crowd = member.crowd;
    const FlockSettings& rules = member.brief.flock;
    Body& body = member.body;
    Flat own = member.agent.forward * kCruise;
    if (rules.leader) {
        chase(member, crowd.bodies[rules.leader.index].location.position);
        if (body.role != Role::walker || member.agent.state != State::running) return;
        own = body.wish * (1 / member.agent.speed);
    }

    Flat apart;
    Flat velocities;
    Flat offsets;
    float mates = 0;
    crowd.grid.each_near(body.at(), rules.range, [&](std::uint32_t index) {
        const Body& other = crowd.bodies[index];
        const Flat to = other.at() - body.at();
        const float distance = length(to);
        if (index == member.index || distance > rules.range || !body.shares_floor(other) ||
            crowd.agents[index].order != Order::flock || crowd.briefs[index].flock.flock != rules.flock) {
            return;
        }
        const float gap = std::max(distance - body.radius - other.radius, 0.0F);
        if (gap < rules.spacing) apart -= unit(to) * (1 - gap / rules.spacing);
        velocities += other.velocity;
        offsets += to;
        ++mates;
    });
    Flat urge = capped(apart, 1) * rules.separation;
    if (mates > 0) {
        urge += (velocities * (1 / mates) - body.velocity) * (rules.alignment / member.agent.speed);
        urge += offsets * (rules.cohesion / (mates * rules.range));
    }
    if (rules.leader) {
        // The path has the last word, or mates behind a wall would draw it off the way round.
        body.wish = capped(own + capped(urge, 0.7F * length(own)), 1) * member.agent.speed;
        return;
    }
    const Flat wish = own + urge + off_walls(member, member.agent.forward);
    head(member, unit(wish), std::max(length(wish), kCruise / 2) * member.agent.speed, nav::kForbidden);
}

}  // namespace ovenbird::crowd
