// The queue of path searches, and what sends an agent back to it.
#include "runtime/src/crowd/data.h"
#include "runtime/src/nav/locate.h"

namespace ovenbird::crowd {
namespace {

/// What starting a search costs, in polygons, so that many trivial ones cannot swamp an update.
constexpr std::uint32_t kSearchOverhead = 4;

std::uint32_t owner_of(const Member& member) {
    return member.brief.settings.owner != kNone ? member.brief.settings.owner : member.index;
}

void begin(const Member& member, bool through_gates) {
    Search& search = member.crowd.search;
    const AgentSettings& settings = member.brief.settings;
    search.through_gates = through_gates;
    search.expanded = 0;
    member.crowd.searched += kSearchOverhead;
    member.crowd.query.begin_path(search.from, search.to,
                                  {.overlay = member.body.overlay,
                                   .knowledge = settings.knowledge,
                                   .claims = settings.claims,
                                   .owner = owner_of(member),
                                   .through_gates = through_gates});
}

/// For an agent whose field is of no use: the nearest goal in a straight line, an open one if possible.
Vec3 field_goal(const Member& member) {
    CrowdData& crowd = member.crowd;
    Vec3 best = member.body.location.position;
    std::pair least(true, nav::kForbidden);
    for (const std::uint32_t node : crowd.field_goals[member.brief.subject]) {
        const Vec3 position = nav::to_vec(crowd.asset->nodes[node].position);
        const nav::Location goal = crowd.mesh.node_location(node);
        const std::pair score(!crowd.query.reachable(member.body.location, goal, member.body.overlay),
                              length(position - member.body.location.position));
        if (score >= least) continue;
        least = score;
        best = goal ? goal.position : position;
    }
    return best;
}

/// False when nobody waits.
bool take_next(CrowdData& crowd) {
    while (crowd.queue_count > 0) {
        const Member member(crowd, crowd.queue[crowd.queue_first]);
        crowd.queue_first = (crowd.queue_first + 1) % static_cast<std::uint32_t>(crowd.queue.size());
        --crowd.queue_count;
        member.agent.in_queue = false;
        if (!std::exchange(member.agent.wants_path, false) || member.agent.on_link) continue;
        Brief& brief = member.brief;
        if (member.agent.order == Order::field) brief.target = field_goal(member);
        crowd.search.agent = member.index;
        crowd.search.from = brief.plans_ahead ? brief.leg->end : member.body.location;
        crowd.search.to = locate(crowd, brief.target, member.body.overlay);
        crowd.search.first.reset();
        begin(member, brief.settings.gate_rule == GateRule::wait);
        return true;
    }
    return false;
}

Reason ending_of(nav::PathStatus status) {
    switch (status) {
        case nav::PathStatus::complete:
            return Reason::at_target;
        case nav::PathStatus::off_mesh:
            return Reason::off_mesh;
        case nav::PathStatus::no_known_path:
            return Reason::no_known_path;
        case nav::PathStatus::missing_tiles:
            return Reason::missing_tiles;
        default:
            return Reason::no_path;
    }
}

void deliver(const Member& member, const nav::PathResult& result, const HeldPoints& points,
             bool through_gates) {
    Agent& agent = member.agent;
    Brief& brief = member.brief;
    Walk& walk = agent.walk;
    const Reason old_ending = walk.ending;
    const Vec3 old_stop = brief.stop;
    const bool was_settled = member.body.settled && !agent.new_target;
    agent.new_target = agent.new_target && agent.wants_path;

    brief.points = points;
    brief.gate = kNone;
    walk.count = static_cast<std::uint8_t>(std::min(result.point_count, kHeldPoints));
    walk.goes_on = result.point_count > kHeldPoints;
    walk.ending = ending_of(result.status);
    walk.stand_off = 0;
    if (walk.count < 2) {
        walk.count = 0;
        brief.leg.reset();
        brief.plans_ahead = false;
        brief.stop = member.body.location.position;
        return settle(member, walk.ending);
    }
    if (walk.ending == Reason::at_target) {
        walk.stand_off = brief.options.stand_off;
        if (member.crowd.has(brief.other) && agent.order != Order::formation)
            walk.stand_off += member.body.radius + member.crowd.bodies[brief.other.index].radius;
        if (walk.stand_off > 0) walk.ending = Reason::stand_off;
    }
    if (brief.settings.claims != nullptr) {
        brief.settings.claims->reserve_path(std::span(brief.points).first(walk.count), owner_of(member),
                                            brief.settings.reservation);
    }
    if (through_gates) stop_at_closed_gate(member);
    brief.stop = walk.goes_on ? brief.target : brief.points[walk.count - 1].position;
    member.body.settled =
        was_settled && walk.ending == old_ending &&
        length(brief.stop - old_stop) < (walk.ending == Reason::closed_gate ? 4 : 0.25F) * member.body.radius;
    if (agent.order == Order::drive) return start_drive(member);
    start_walk(member, result.length);
}

void finish(CrowdData& crowd, const nav::PathResult& result) {
    Search& search = crowd.search;
    const Member member(crowd, search.agent);
    const bool complete = result.status == nav::PathStatus::complete;
    if (!complete && !search.through_gates && crowd.mesh.data().rules(member.body.overlay).closed_gates > 0) {
        search.first = result;
        search.first_points = search.points;
        return begin(member, true);
    }
    search.agent = kNone;
    if (search.first && !complete && result.status != nav::PathStatus::missing_tiles) {
        deliver(member, *search.first, search.first_points, false);
    } else {
        deliver(member, result, search.points, search.through_gates);
    }
}

/// Something that its path rests on has changed.
void reconsider(const Member& member) {
    const Agent& agent = member.agent;
    const bool searching = member.crowd.search.agent == member.index;
    if (agent.walk.ending == Reason::none && !searching) return;
    if (member.body.settled && agent.walk.ending == Reason::at_target && !searching) return;
    if (searching && member.brief.plans_ahead) member.crowd.search.agent = kNone;
    member.brief.plans_ahead = false;
    request_path(member);
}

void find_footing(const Member& member) {
    Body& body = member.body;
    const nav::Mesh mesh = member.crowd.mesh;
    // An obstacle that is dropped on an agent may be wider than the usual snap.
    constexpr float kWidest = 8;
    const nav::Snap snap = member.crowd.settings.snap;
    nav::Location found = body.location ? mesh.relocate(body.location, snap)
                                        : locate(member.crowd, body.location.position, body.overlay);
    if (!found && found.polygon != nav::kUnloaded)
        found = mesh.nearest(body.location.position, {kWidest, snap.vertical});
    if (!found) found.position = body.location.position;
    place(body, found, member.crowd.profile.height);
}

}  // namespace

nav::Location locate(const CrowdData& crowd, Vec3 point, const nav::Overlay* overlay) {
    const nav::Location open = crowd.mesh.nearest(point, crowd.settings.snap, overlay);
    if (open) return open;
    const nav::Location closed = nav::find_nearest(crowd.mesh.data(), point, crowd.settings.snap);
    return closed ? closed : open;
}

void request_path(const Member& member) {
    CrowdData& crowd = member.crowd;
    member.agent.wants_path = true;
    if (std::exchange(member.agent.in_queue, true)) return;
    crowd.queue[(crowd.queue_first + crowd.queue_count++) % crowd.queue.size()] = member.index;
}

void set_target(const Member& member, Vec3 target) {
    member.brief.target = target;
    member.agent.new_target = true;
    member.body.settled = false;
    request_path(member);
}

void drop_path(const Member& member) {
    member.agent.walk = {};
    member.agent.wants_path = member.agent.new_target = member.body.settled = false;
    member.brief.plans_ahead = false;
    if (member.crowd.search.agent == member.index) member.crowd.search.agent = kNone;
}

void notice_changes(CrowdData& crowd) {
    const std::uint32_t revision = crowd.settings.overlay != nullptr ? crowd.settings.overlay->revision() : 0;
    const bool overlay_changed = std::exchange(crowd.overlay_revision, revision) != revision;
    const bool mesh_changed =
        std::exchange(crowd.mesh_revision, crowd.mesh.revision()) != crowd.mesh.revision();
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        const Member member(crowd, index);
        if (!member.agent.in_use || member.agent.is_obstacle) continue;
        bool changed = mesh_changed || (overlay_changed && member.body.overlay == crowd.settings.overlay);
        if (member.agent.has_own_view) {
            const AgentSettings& settings = member.brief.settings;
            const std::uint32_t own = (settings.overlay != nullptr ? settings.overlay->revision() : 0) +
                                      (settings.knowledge != nullptr ? settings.knowledge->revision() : 0);
            changed |= std::exchange(member.brief.own_revision, own) != own;
        }
        if (mesh_changed && !member.agent.on_link) find_footing(member);
        if (changed) reconsider(member);
    }
}

void run_searches(CrowdData& crowd) {
    Search& search = crowd.search;
    const std::uint32_t budget = crowd.settings.search_budget;
    while (crowd.searched < budget && (search.agent != kNone || take_next(crowd))) {
        const std::uint32_t slice = crowd.searched < budget ? budget - crowd.searched : 1;
        const nav::PathResult result = crowd.query.continue_path(slice, search.points);
        // The count starts again when a LiveMesh makes the search start over.
        crowd.searched += result.expanded - (result.expanded >= search.expanded ? search.expanded : 0);
        search.expanded = result.expanded;
        if (result.status == nav::PathStatus::searching) return;
        finish(crowd, result);
    }
}

}  // namespace ovenbird::crowd
