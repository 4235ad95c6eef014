// Takes turns at links, and hands agents to the game or carries them over.
#include "runtime/src/crowd/data.h"

namespace ovenbird::crowd {
namespace {

bool is_carried_by_crowd(const Brief& brief) {
    return brief.settings.link_speed > 0;
}

/// Those whom the crowd carries may follow each other. Everyone else waits for the link, and for any link
/// that shares ground with one of its ends.
bool is_busy(const Member& member) {
    const CrowdData& crowd = member.crowd;
    const Brief& own = member.brief;
    for (const std::uint32_t index : std::span(crowd.crossing).first(crowd.crossing_count)) {
        const Brief& other = crowd.briefs[index];
        if (other.link == own.link && other.link_exit.position == own.link_exit.position &&
            is_carried_by_crowd(own) && is_carried_by_crowd(other)) {
            continue;
        }
        const float width = member.body.radius + crowd.bodies[index].radius;
        for (const Vec3 end : {other.link_entry.position, other.link_exit.position}) {
            if (length(end - own.link_exit.position) < width) return true;
        }
        if (length(other.link_exit.position - own.link_entry.position) < width) return true;
    }
    return false;
}

bool has_room_at(const Member& member, Vec3 position) {
    const CrowdData& crowd = member.crowd;
    const Vec3 now = member.body.location.position;
    bool room = true;
    crowd.grid.each_near(flat(position), member.body.radius, [&](std::uint32_t index) {
        const Body& other = crowd.bodies[index];
        const Vec3 at = other.location.position;
        // Two on links that cross would wait for each other for good.
        if (index == member.index ||
            (crowd.agents[index].on_link && crowd.briefs[index].link != member.brief.link))
            return;
        if (std::abs(at.y - position.y) < crowd.profile.height && length(at - position) < length(at - now) &&
            plan_length(at - position) < 0.9F * (member.body.radius + other.radius)) {
            room = false;
        }
    });
    return room;
}

}  // namespace

bool approach_link(const Member& member, float distance) {
    CrowdData& crowd = member.crowd;
    Brief& brief = member.brief;
    const float radius = member.body.radius;
    if (distance > 5 * radius) return true;
    const nav::PathPoint* ends = &brief.points[member.agent.walk.next];
    brief.link = ends[0].link;
    brief.link_entry = {ends[0].position, ends[0].polygon};
    brief.link_exit = {ends[1].position, ends[1].polygon};
    if (is_busy(member)) {
        member.report(State::waiting, Reason::link_busy);
        return false;
    }
    // In a throng, nobody gets to the very spot.
    const float near_enough = member.body.insists ? 1 : is_carried_by_crowd(brief) ? 0.5F : 0.05F;
    if (distance > radius * near_enough) return true;
    // A search that is due may find that the link has been shut.
    const nav::OverlayData& rules = crowd.mesh.data().rules(member.body.overlay);
    if (member.agent.new_target || rules.link_disabled[brief.link] ||
        rules.closed(crowd.asset->links[brief.link].gate)) {
        member.report(State::waiting, Reason::planning);
        return false;
    }
    member.agent.on_link = true;
    crowd.crossing[crowd.crossing_count++] = member.index;
    drop_path(member);
    member.body.velocity = {};
    cross_link(member);
    return true;
}

void cross_link(const Member& member) {
    Body& body = member.body;
    const Brief& brief = member.brief;
    const float height = member.crowd.profile.height;
    const Vec3 way = brief.link_exit.position - body.location.position;
    body.role = Role::carried;
    body.wish = {};
    body.lag = 0;
    body.course = unit(flat(way));
    member.report(State::waiting, Reason::link);
    if (is_carried_by_crowd(brief)) {
        const float stride = brief.settings.link_speed * member.crowd.step;
        const bool lands = length(way) <= stride;
        const Vec3 next =
            lands ? brief.link_exit.position : body.location.position + way * (stride / length(way));
        const bool moves = has_room_at(member, next);
        body.velocity = moves ? flat(next - body.location.position) * (1 / member.crowd.step) : Flat();
        member.report(State::running, Reason::link);
        if (moves && lands) return leave_link(member, brief.link_exit);
        if (moves) body.location.position = next;
    }
    // It takes up the height of the far end too, which clears the top of a ladder.
    body.low = std::min(body.location.position.y, brief.link_exit.position.y);
    body.high = std::max(body.location.position.y, brief.link_exit.position.y) + height;
}

void leave_link(const Member& member, const nav::Location& at) {
    CrowdData& crowd = member.crowd;
    std::uint32_t* last = crowd.crossing.begin() + --crowd.crossing_count;
    *std::find(crowd.crossing.begin(), last, member.index) = *last;
    member.agent.on_link = false;
    nav::Location ground = crowd.mesh.relocate(at, crowd.settings.snap);
    if (!ground) ground.position = at.position;
    place(member.body, ground, crowd.profile.height);
    member.body.role = ground ? Role::stander : Role::absent;
    member.body.velocity = capped(member.body.velocity, member.body.max_speed / 2);
    const Order order = member.agent.order;
    if (order == Order::move || order == Order::patrol || order == Order::drive ||
        (order == Order::field && member.brief.left_field)) {
        request_path(member);
    }
    member.report(order == Order::none ? State::idle : State::running);
}

}  // namespace ovenbird::crowd
