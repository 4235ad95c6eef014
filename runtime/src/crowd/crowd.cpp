// The calls that add agents, give them orders and ask about them.
#include "runtime/src/core/object.h"
#include "runtime/src/crowd/data.h"

namespace ovenbird::crowd {
namespace {

constexpr std::uint32_t kMaxCapacity = 1 << 20;
constexpr std::uint32_t kContactsEach = 8;
/// The most for any size, speed or time, and for a coordinate. Their squares stay far from overflowing.
constexpr float kMost = 1e4F;
constexpr float kFurthest = 1e9F;
constexpr float kLeast = 1e-3F;

bool in_range(float value, float least = 0, float most = kMost) {
    return value >= least && value <= most;
}

bool in_range(Vec3 value, float most) {
    return in_range(value.x, -most, most) && in_range(value.y, -most, most) && in_range(value.z, -most, most);
}

bool is_sound(const AgentSettings& settings) {
    return (settings.radius == 0 || in_range(settings.radius, kLeast)) &&
           in_range(settings.max_speed, kLeast) && in_range(settings.max_acceleration, kLeast) &&
           in_range(settings.gate_stand_off) && in_range(settings.patience) &&
           in_range(settings.link_speed) && in_range(settings.turning_radius) &&
           in_range(settings.discovery_radius) && settings.discovery_seconds > 0 &&
           settings.gate_rule <= GateRule::wait;
}

bool is_agent(const CrowdData& crowd, AgentId id) {
    return crowd.has(id) && !crowd.agents[id.index].is_obstacle;
}

void set_speed(const Member& member) {
    const float asked = member.brief.options.speed;
    member.agent.speed = asked > 0 ? std::clamp(asked, kLeast, member.body.max_speed) : member.body.max_speed;
}

void apply(const Member& member, const AgentSettings& settings) {
    member.brief.settings = settings;
    Body& body = member.body;
    body.radius = settings.radius > 0 ? settings.radius : std::max(member.crowd.profile.radius, 10 * kLeast);
    body.max_speed = settings.max_speed;
    body.max_acceleration = settings.max_acceleration;
    body.firm = settings.firm || settings.turning_radius > 0;
    body.overlay = settings.overlay != nullptr ? settings.overlay : member.crowd.settings.overlay;
    member.agent.patience = settings.patience;
    member.agent.has_own_view = settings.overlay != nullptr || settings.knowledge != nullptr;
    set_speed(member);
}

/// kNone when the crowd is full.
std::uint32_t take_index(CrowdData& crowd) {
    while (crowd.first_free < crowd.limit && crowd.agents[crowd.first_free].in_use) ++crowd.first_free;
    if (crowd.first_free == crowd.agents.size()) return kNone;
    crowd.limit = std::max(crowd.limit, crowd.first_free + 1);
    Agent& agent = crowd.agents[crowd.first_free];
    agent.in_use = true;
    // Spreads the checks of a crowd over the frames.
    agent.until_check = static_cast<float>(crowd.first_free % 18) / 60;
    crowd.briefs[crowd.first_free] = {};
    return crowd.first_free;
}

/// Nothing when the id or the options are bad. Only `move` and `drive` keep the path of an order like it.
std::optional<Member> give_order(CrowdData& crowd, AgentId id, Order order, const MoveOptions& options = {},
                                 AgentId other = {}) {
    if (!is_agent(crowd, id) || !in_range(options.stand_off) || !(options.speed >= 0) || other == id)
        return std::nullopt;
    const Member member(crowd, id.index);
    Brief& brief = member.brief;
    const bool is_repeat =
        member.agent.order == order && brief.other == other && brief.options.stand_off == options.stand_off;
    if (!is_repeat) {
        drop_path(member);
        brief.leg.reset();
        brief.subject = kNone;
        if (!member.agent.on_link) member.report(order == Order::none ? State::idle : State::running);
    }
    member.agent.order = order;
    brief.options = options;
    brief.other = other;
    set_speed(member);
    return member;
}

void aim_at(const Member& member, Vec3 target) {
    set_target(member, target);
    if (!member.agent.on_link && member.agent.state != State::running) member.report(State::running);
}

bool has_target(const Member& member, Vec3 target) {
    const Agent& agent = member.agent;
    return member.brief.target == target && (agent.new_target || agent.walk.ending != Reason::none);
}

Status status_of(const std::optional<Member>& member) {
    return member ? Status::ok : Status::invalid_argument;
}

/// After something that makes its path useless.
void start_over(const Member& member) {
    const bool had_path =
        member.agent.walk.ending != Reason::none || member.agent.new_target || member.agent.wants_path;
    drop_path(member);
    member.brief.leg.reset();
    member.brief.left_field = false;
    if (had_path && member.agent.order != Order::field) aim_at(member, member.brief.target);
}

}  // namespace

const char* to_string(State state) {
    constexpr std::array kNames{"idle", "running", "waiting", "blocked", "arrived"};
    return static_cast<std::size_t>(state) < kNames.size() ? kNames[static_cast<std::size_t>(state)]
                                                           : "unknown";
}

const char* to_string(Reason reason) {
    constexpr std::array kNames{"none",          "planning",      "closed_gate", "stand_off",    "link",
                                "link_busy",     "queue",         "patrol_stop", "in_formation", "no_path",
                                "no_known_path", "missing_tiles", "off_mesh",    "agents",       "obstacle",
                                "no_room",       "target_gone",   "at_target",   "target_taken"};
    static_assert(kNames.size() == static_cast<std::size_t>(Reason::target_taken) + 1);
    return static_cast<std::size_t>(reason) < kNames.size() ? kNames[static_cast<std::size_t>(reason)]
                                                            : "unknown";
}

Result<Crowd> Crowd::create(const nav::Asset& asset, nav::Mesh mesh, const CrowdSettings& settings,
                            const Allocator& allocator) {
    const std::uint32_t capacity = settings.capacity;
    if (capacity == 0 || capacity > kMaxCapacity || settings.search_budget == 0 ||
        !(settings.snap.sideways >= 0) || !(settings.snap.vertical >= 0) ||
        mesh.data().defaults->asset != &asset.data()) {
        return Status::invalid_argument;
    }
    Result<nav::Query> query = nav::Query::create(mesh, {}, allocator);
    if (!query) return query.status();
    Crowd crowd(create_object<CrowdData>(allocator, allocator, settings, &asset.data(), mesh,
                                         *std::move(query), mesh.agent()));
    if (crowd.data_ == nullptr) return Status::out_of_memory;
    CrowdData& data = *crowd.data_;
    if (!data.bodies.allocate(allocator, capacity) || !data.agents.allocate(allocator, capacity) ||
        !data.briefs.allocate(allocator, capacity) || !data.queue.allocate(allocator, capacity) ||
        !data.grid.allocate(allocator, capacity) ||
        !data.arrivals.allocate(allocator, most_cells(capacity)) ||
        !data.motions.allocate(allocator, capacity) ||
        !data.contacts.allocate(allocator, capacity * kContactsEach) ||
        !data.crossing.allocate(allocator, capacity) || !data.events.allocate(allocator, capacity) ||
        !data.field_goals.allocate(allocator, asset.flow_field_count())) {
        return Status::out_of_memory;
    }
    for (std::uint32_t field = 0; field < asset.flow_field_count(); ++field) {
        data.field_goals[field] = asset.flow_field(field).goals;
    }
    data.mesh_revision = mesh.revision();
    return crowd;
}

Crowd::Crowd(Crowd&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Crowd& Crowd::operator=(Crowd&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Crowd::~Crowd() {
    if (data_ != nullptr) destroy_object(data_->allocator, data_);
}

Result<AgentId> Crowd::add(Vec3 position, const AgentSettings& settings) {
    const nav::Location location =
        locate(*data_, position, settings.overlay != nullptr ? settings.overlay : data_->settings.overlay);
    if (!location || !is_sound(settings)) return Status::invalid_argument;
    const std::uint32_t index = take_index(*data_);
    if (index == kNone) return Status::out_of_memory;
    const Member member(*data_, index);
    apply(member, settings);
    place(member.body, location, data_->profile.height);
    member.body.role = Role::stander;
    return data_->id_of(index);
}

Result<AgentId> Crowd::add_obstacle(Vec3 foot, float radius, float height) {
    if (!in_range(foot, kFurthest) || !in_range(radius, kLeast) || !in_range(height, kLeast))
        return Status::invalid_argument;
    const std::uint32_t index = take_index(*data_);
    if (index == kNone) return Status::out_of_memory;
    data_->agents[index].is_obstacle = true;
    Body& body = data_->bodies[index];
    body = {.radius = radius,
            .role = Role::carried,
            .firm = true,
            .max_acceleration = AgentSettings().max_acceleration};
    place(body, {foot}, height);
    return data_->id_of(index);
}

Status Crowd::move_obstacle(AgentId obstacle, Vec3 foot, Vec3 velocity) {
    if (!data_->has(obstacle) || is_agent(*data_, obstacle) || !in_range(foot, kFurthest) ||
        !in_range(velocity, kMost))
        return Status::invalid_argument;
    Body& body = data_->bodies[obstacle.index];
    place(body, {foot}, body.high - body.low);
    body.velocity = flat(velocity);
    if (unit(body.velocity) != Flat()) data_->agents[obstacle.index].forward = unit(body.velocity);
    return Status::ok;
}

Status Crowd::remove(AgentId id) {
    if (!data_->has(id)) return Status::invalid_argument;
    const Member member(*data_, id.index);
    if (member.agent.on_link) leave_link(member, member.brief.link_entry);
    drop_path(member);
    // Its place in the queue of searches stays, and is skipped or taken over.
    member.agent = {.generation = id.generation + 1, .in_queue = member.agent.in_queue};
    member.body = {};
    data_->first_free = std::min(data_->first_free, id.index);
    while (data_->limit > 0 && !data_->agents[data_->limit - 1].in_use) --data_->limit;
    data_->first_free = std::min(data_->first_free, data_->limit);
    return Status::ok;
}

Status Crowd::configure(AgentId agent, const AgentSettings& settings) {
    if (!is_agent(*data_, agent) || !is_sound(settings)) return Status::invalid_argument;
    const Member member(*data_, agent.index);
    const AgentSettings old = member.brief.settings;
    apply(member, settings);
    if (old.overlay != settings.overlay || old.knowledge != settings.knowledge ||
        old.claims != settings.claims || old.gate_rule != settings.gate_rule ||
        old.turning_radius != settings.turning_radius || old.gate_stand_off != settings.gate_stand_off) {
        start_over(member);
    }
    return Status::ok;
}

AgentSettings Crowd::settings(AgentId agent) const {
    return is_agent(*data_, agent) ? data_->briefs[agent.index].settings : AgentSettings();
}

Status Crowd::teleport(AgentId agent, Vec3 position, Vec3 forward) {
    if (!is_agent(*data_, agent) || !in_range(forward, kFurthest)) return Status::invalid_argument;
    const Member member(*data_, agent.index);
    const nav::Location location = locate(*data_, position, member.body.overlay);
    if (!location) return Status::invalid_argument;
    if (member.agent.on_link) leave_link(member, location);
    place(member.body, location, data_->profile.height);
    member.body.velocity = {};
    if (unit(flat(forward)) != Flat()) member.agent.forward = unit(flat(forward));
    start_over(member);
    return Status::ok;
}

Status Crowd::move_to(AgentId agent, Vec3 target, const MoveOptions& options) {
    if (!in_range(target, kFurthest)) return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::move, options);
    if (member && !has_target(*member, target)) aim_at(*member, target);
    return status_of(member);
}

Status Crowd::follow(AgentId agent, AgentId target, const MoveOptions& options) {
    if (!data_->has(target)) return Status::invalid_argument;
    return status_of(give_order(*data_, agent, Order::follow, options, target));
}

Status Crowd::follow_field(AgentId agent, std::uint32_t field, const MoveOptions& options) {
    if (field >= data_->field_goals.size()) return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::field, options);
    if (member && std::exchange(member->brief.subject, field) != field) {
        start_over(*member);
        if (!member->agent.on_link) member->report(State::running);
    }
    return status_of(member);
}

Status Crowd::patrol(AgentId agent, std::uint32_t route, const MoveOptions& options) {
    if (!data_->mesh.has_route(route) || data_->asset->routes[route].stops.count == 0)
        return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::patrol, {.speed = options.speed});
    if (member && std::exchange(member->brief.subject, route) != route) start_patrol(*member);
    return status_of(member);
}

Status Crowd::keep_formation(AgentId agent, AgentId leader, Vec3 offset) {
    if (!is_agent(*data_, leader) || !in_range(offset, kMost)) return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::formation, {}, leader);
    if (member) member->brief.offset = offset;
    return status_of(member);
}

Status Crowd::form_up(AgentId leader, std::span<const AgentId> followers, Formation formation,
                      float spacing) {
    if (!is_agent(*data_, leader) || followers.size() > kMaxFollowers || formation > Formation::ring ||
        !in_range(spacing, kLeast, kMost / kMaxFollowers)) {
        return Status::invalid_argument;
    }
    for (const AgentId follower : followers) {
        if (!is_agent(*data_, follower) || follower == leader) return Status::invalid_argument;
    }
    const auto count = static_cast<std::uint32_t>(followers.size());
    const Flat forward = data_->agents[leader.index].forward;
    std::array<Flat, kMaxFollowers> now;
    std::array<Flat, kMaxFollowers> places;
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        const Flat offset = data_->bodies[followers[slot].index].at() - data_->bodies[leader.index].at();
        now[slot] = {cross(forward, offset), -dot(forward, offset)};
        places[slot] = flat(formation_offset(formation, slot, count, spacing));
    }
    // Swapping places whenever that lessens the squares of the distances leaves few ways that cross.
    for (int pass = 0; pass < 4; ++pass) {
        for (std::uint32_t a = 0; a < count; ++a) {
            for (std::uint32_t b = 0; b < a; ++b) {
                if (dot(now[a] - now[b], places[a] - places[b]) < 0) std::swap(places[a], places[b]);
            }
        }
    }
    for (std::uint32_t slot = 0; slot < count; ++slot)
        keep_formation(followers[slot], leader, raised(places[slot]));
    return Status::ok;
}

Status Crowd::flock(AgentId agent, const FlockSettings& settings) {
    constexpr float kMaxRange = 16;
    if (!in_range(settings.range, kLeast, kMaxRange) || !in_range(settings.spacing) ||
        !in_range(settings.separation) || !in_range(settings.alignment) || !in_range(settings.cohesion) ||
        (settings.leader && !data_->has(settings.leader))) {
        return Status::invalid_argument;
    }
    const auto member =
        give_order(*data_, agent, Order::flock, {.stand_off = settings.spacing}, settings.leader);
    if (member) member->brief.flock = settings;
    return status_of(member);
}

Status Crowd::drive_to(AgentId agent, Vec3 target, float facing, const MoveOptions& options) {
    if (!in_range(target, kFurthest) || !in_range(facing, -kFurthest, kFurthest) ||
        settings(agent).turning_radius == 0)
        return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::drive, options);
    if (member && (std::exchange(member->brief.facing, facing) != facing || !has_target(*member, target))) {
        drop_path(*member);
        aim_at(*member, target);
    }
    return status_of(member);
}

Status Crowd::steer(AgentId agent, Vec3 velocity) {
    if (!in_range(velocity, kMost)) return Status::invalid_argument;
    const auto member = give_order(*data_, agent, Order::steer);
    if (member) member->brief.offset = velocity;
    return status_of(member);
}

Status Crowd::stop(AgentId agent) {
    return status_of(give_order(*data_, agent, Order::none));
}

Status Crowd::move_on_link(AgentId agent, Vec3 position) {
    if (!data_->has(agent) || !data_->agents[agent.index].on_link || !in_range(position, kFurthest))
        return Status::invalid_argument;
    data_->bodies[agent.index].location.position = position;
    return Status::ok;
}

Status Crowd::finish_link(AgentId agent, bool crossed) {
    if (!data_->has(agent) || !data_->agents[agent.index].on_link) return Status::invalid_argument;
    const Member member(*data_, agent.index);
    leave_link(member, crossed ? member.brief.link_exit : member.brief.link_entry);
    return Status::ok;
}

AgentInfo Crowd::agent(AgentId id) const {
    if (!data_->has(id)) return {};
    const Member member(*data_, id.index);
    const Agent& agent = member.agent;
    const Body& body = member.body;
    const Brief& brief = member.brief;
    const Walk& walk = agent.walk;
    AgentInfo info{.location = body.location,
                   .velocity = raised(body.velocity),
                   .forward = raised(agent.forward),
                   .radius = body.radius,
                   .state = agent.state,
                   .reason = agent.reason,
                   .is_obstacle = agent.is_obstacle,
                   .target = body.location.position,
                   .other = agent.culprit != kNone ? data_->id_of(agent.culprit) : brief.other};
    const bool by_path = walk.ending != Reason::none || agent.new_target;
    if (by_path || agent.order == Order::move || agent.order == Order::formation) info.target = brief.target;
    if (walk.count > 0 && agent.order != Order::drive) {
        info.remaining = length(walk.corner - body.at()) + walk.rest;
    } else if (!body.settled && body.course != Flat() && body.distance != nav::kForbidden) {
        info.remaining = body.distance;
    }
    if (walk.ending == Reason::closed_gate || agent.reason == Reason::closed_gate) info.gate = brief.gate;
    if (agent.reason == Reason::link || agent.reason == Reason::link_busy) {
        info.link = brief.link;
        info.link_exit = brief.link_exit.position;
    }
    if (agent.order == Order::patrol) {
        info.node =
            data_->asset->stops[data_->asset->routes[brief.subject].stops.first + brief.patrol_stop].node;
    }
    return info;
}

AgentId Crowd::at(std::uint32_t index) const {
    return data_->id_of(index);
}

std::uint32_t Crowd::index_limit() const {
    return data_->limit;
}

std::uint32_t Crowd::path(AgentId agent, std::span<nav::PathPoint> points) const {
    if (!is_agent(*data_, agent) || points.empty()) return 0;
    const Member member(*data_, agent.index);
    const Brief& brief = member.brief;
    points[0] = {member.body.location.position, member.body.location.polygon};
    std::uint32_t count = 1;
    if (member.body.settled) return count;
    if (member.agent.on_link && points.size() > 1) {
        points[0].link = brief.link;
        points[count++] = {brief.link_exit.position, brief.link_exit.polygon};
    } else if (brief.leg && member.body.role == Role::driven) {
        const float stride = member.body.distance / static_cast<float>(points.size() - 1);
        for (; count < points.size(); ++count) {
            const nav::Location from{points[count - 1].position, points[count - 1].polygon};
            const nav::Location to =
                data_->mesh.slide(from, pose_ahead(brief, stride * static_cast<float>(count)).position);
            points[count] = {to.position, to.polygon};
        }
    } else {
        const Walk& walk = member.agent.walk;
        for (std::uint32_t at = walk.next; at < walk.count && count < points.size(); ++at)
            points[count++] = brief.points[at];
    }
    return count;
}

std::span<const Event> Crowd::events() const {
    return std::span(data_->events).first(data_->event_count);
}

std::uint32_t Crowd::searched() const {
    return data_->searched;
}

}  // namespace ovenbird::crowd
