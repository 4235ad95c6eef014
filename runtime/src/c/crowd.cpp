#include <ovenbird/c/crowd.h>
#include <ovenbird/crowd.h>

#include "runtime/src/c/nav_world.h"
#include "runtime/src/crowd/vehicle.h"

using namespace ovenbird;
using crowd::AgentId;

namespace ovenbird::c {

/// Keeps alive what each agent's settings point to.
class Loans {
public:
    enum Kind : std::uint8_t { overlay, knowledge, claims, kinds };

    Loans() = default;
    Loans(const Loans&) = delete;
    ~Loans() {
        for (const Object* object : objects_) release(object);
    }

    bool allocate(const Allocator& allocator, std::size_t agents) {
        return objects_.allocate(allocator, agents * kinds);
    }
    void set(AgentId agent, Kind kind, const Object* object) {
        if (object != nullptr) ++object->holds;
        release(std::exchange(objects_[std::size_t{agent.index} * kinds + kind], object));
    }

private:
    Buffer<const Object*> objects_;
};

}  // namespace ovenbird::c

struct ob_crowd : c::Handle<crowd::Crowd> {
    std::optional<nav::Mesh> mesh = {};
    const nav::Overlay* overlay = nullptr;
    c::Hold overlay_hold = {};
    c::Loans loans = {};
};

namespace {

constexpr ob_status kBad = OB_INVALID_ARGUMENT;
constexpr std::uint32_t kPathPoints = 16;

AgentId id_in(ob_crowd_id id) {
    return {static_cast<std::uint32_t>(id) - 1, static_cast<std::uint32_t>(id >> 32)};
}

ob_crowd_id id_out(AgentId id) {
    return ob_crowd_id{id.generation} << 32 | (id.index + 1);
}

crowd::MoveOptions move_in(const ob_crowd* crowd, const ob_crowd_move* move) {
    return move == nullptr ? crowd::MoveOptions()
                           : crowd::MoveOptions{crowd->in(move->stand_off), crowd->in(move->speed)};
}

/// Keeps what `settings` has beyond the options.
crowd::AgentSettings settings_in(const ob_crowd* crowd, const ob_crowd_agent_options& options,
                                 crowd::AgentSettings settings) {
    const crowd::AgentSettings usual;
    settings.overlay = c::overlay_in(options.overlay);
    settings.radius = crowd->in(options.radius);
    settings.max_speed = crowd->in_or(options.max_speed, usual.max_speed);
    settings.max_acceleration = crowd->in_or(options.max_acceleration, usual.max_acceleration);
    settings.gate_stand_off = crowd->in_or(options.gate_stand_off, usual.gate_stand_off);
    settings.patience = options.patience == 0 ? usual.patience : options.patience;
    settings.link_speed = crowd->in(options.link_speed);
    settings.turning_radius = crowd->in(options.turning_radius);
    settings.gate_rule = options.waits_at_gates ? crowd::GateRule::wait : crowd::GateRule::go_around;
    settings.firm = options.firm;
    return settings;
}

ob_status configure(ob_crowd* crowd, ob_crowd_id agent, const crowd::AgentSettings& settings,
                    c::Loans::Kind kind, const c::Object* loan) {
    const Status status = crowd->value.configure(id_in(agent), settings);
    if (status == Status::ok) crowd->loans.set(id_in(agent), kind, loan);
    return c::code(status);
}

ob_status added(const Result<AgentId>& id, ob_crowd_id* out) {
    *out = id ? id_out(*id) : 0;
    return id.status() == Status::out_of_memory ? OB_NOT_POSSIBLE : c::code(id.status());
}

ob_crowd_agent_info info_out(const ob_crowd* crowd, AgentId id) {
    const crowd::AgentInfo agent = crowd->value.agent(id);
    return {id_out(id),
            id_out(agent.other),
            id.index,
            c::location_out(*crowd, agent.location),
            crowd->out(agent.velocity),
            crowd->direction_out(agent.forward),
            crowd->out(agent.target),
            crowd->out(agent.link_exit),
            crowd->out(agent.radius),
            crowd->out(agent.remaining),
            static_cast<ob_crowd_state>(agent.state),
            static_cast<ob_crowd_reason>(agent.reason),
            agent.gate,
            agent.link,
            agent.node,
            agent.is_obstacle};
}

crowd::Pose pose_in(const ob_crowd* crowd, const ob_crowd_pose& pose) {
    return {crowd->in(pose.position), crowd::facing_of(crowd::flat(crowd->direction_in(pose.forward)))};
}

}  // namespace

ob_status ob_crowd_create(const ob_nav* nav, uint32_t profile, const ob_crowd_options* given,
                          ob_crowd** out) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    const ob_crowd_options options = given != nullptr ? *given : ob_crowd_options{};
    crowd::CrowdSettings settings{.overlay = c::overlay_in(options.overlay)};
    if (options.capacity != 0) settings.capacity = options.capacity;
    if (options.search_budget != 0) settings.search_budget = options.search_budget;
    const ob_status status = c::create(nav, out, [&]() -> Result<crowd::Crowd> {
        if (!mesh) return Status::invalid_argument;
        settings.snap = {nav->in_or(options.snap.sideways, settings.snap.sideways),
                         nav->in_or(options.snap.vertical, settings.snap.vertical)};
        return crowd::Crowd::create(nav->value, *mesh, settings, nav->allocator);
    });
    if (status != OB_OK) return status;
    (*out)->mesh = mesh;
    (*out)->overlay = settings.overlay;
    (*out)->overlay_hold = c::Hold(options.overlay);
    if ((*out)->loans.allocate(nav->allocator, settings.capacity)) return OB_OK;
    c::release(std::exchange(*out, nullptr));
    return OB_OUT_OF_MEMORY;
}

void ob_crowd_destroy(ob_crowd* crowd) {
    c::release(crowd);
}

ob_status ob_crowd_update(ob_crowd* crowd, float seconds) {
    return crowd == nullptr ? kBad : c::code(crowd->value.update(seconds));
}

bool ob_crowd_safe_to_close(const ob_crowd* crowd, uint32_t gate) {
    return crowd != nullptr && crowd->value.safe_to_close(gate);
}

ob_status ob_crowd_draw(const ob_crowd* crowd, const ob_draw* draw) {
    const std::optional<DebugDraw> out = c::draw_in(crowd, draw);
    if (!out) return kBad;
    crowd->value.draw(*out);
    return OB_OK;
}

ob_status ob_crowd_add(ob_crowd* crowd, ob_vec3 position, const ob_crowd_agent_options* options,
                       ob_crowd_id* agent) {
    if (crowd == nullptr || agent == nullptr) return kBad;
    const ob_crowd_agent_options given = options != nullptr ? *options : ob_crowd_agent_options{};
    const Result<AgentId> id = crowd->value.add(crowd->in(position), settings_in(crowd, given, {}));
    if (id) crowd->loans.set(*id, c::Loans::overlay, given.overlay);
    return added(id, agent);
}

ob_status ob_crowd_configure(ob_crowd* crowd, ob_crowd_id agent, const ob_crowd_agent_options* options) {
    if (crowd == nullptr) return kBad;
    const ob_crowd_agent_options given = options != nullptr ? *options : ob_crowd_agent_options{};
    return configure(crowd, agent, settings_in(crowd, given, crowd->value.settings(id_in(agent))),
                     c::Loans::overlay, given.overlay);
}

ob_status ob_crowd_set_knowledge(ob_crowd* crowd, ob_crowd_id agent, ob_nav_knowledge* knowledge,
                                 float radius, float seconds) {
    if (crowd == nullptr) return kBad;
    crowd::AgentSettings settings = crowd->value.settings(id_in(agent));
    settings.knowledge = knowledge != nullptr ? &knowledge->value : nullptr;
    settings.discovery_radius = crowd->in(radius);
    settings.discovery_seconds = seconds == 0 ? nav::kForever : seconds;
    return configure(crowd, agent, settings, c::Loans::knowledge, knowledge);
}

ob_status ob_crowd_set_claims(ob_crowd* crowd, ob_crowd_id agent, ob_nav_claims* claims, uint32_t owner,
                              const ob_nav_reservation* reservation) {
    if (crowd == nullptr) return kBad;
    crowd::AgentSettings settings = crowd->value.settings(id_in(agent));
    settings.claims = claims != nullptr ? &claims->value : nullptr;
    settings.owner = owner;
    const ob_nav_reservation given = reservation != nullptr ? *reservation : ob_nav_reservation{};
    const nav::Reservation usual;
    settings.reservation = {given.seconds == 0 ? usual.seconds : given.seconds,
                            crowd->in_or(given.width, usual.width),
                            given.extra_cost == 0 ? usual.extra_cost : given.extra_cost,
                            crowd->in_or(given.free_ends, usual.free_ends)};
    return configure(crowd, agent, settings, c::Loans::claims, claims);
}

ob_status ob_crowd_add_obstacle(ob_crowd* crowd, ob_vec3 foot, float radius, float height,
                                ob_crowd_id* obstacle) {
    if (crowd == nullptr || obstacle == nullptr) return kBad;
    return added(crowd->value.add_obstacle(crowd->in(foot), crowd->in(radius), crowd->in(height)), obstacle);
}

ob_status ob_crowd_move_obstacle(ob_crowd* crowd, ob_crowd_id obstacle, ob_vec3 foot, ob_vec3 velocity) {
    return crowd == nullptr
               ? kBad
               : c::code(crowd->value.move_obstacle(id_in(obstacle), crowd->in(foot), crowd->in(velocity)));
}

ob_status ob_crowd_remove(ob_crowd* crowd, ob_crowd_id id) {
    if (crowd == nullptr || crowd->value.remove(id_in(id)) != Status::ok) return kBad;
    for (const auto kind : {c::Loans::overlay, c::Loans::knowledge, c::Loans::claims})
        crowd->loans.set(id_in(id), kind, nullptr);
    return OB_OK;
}

ob_status ob_crowd_teleport(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 position, ob_vec3 forward) {
    return crowd == nullptr ? kBad
                            : c::code(crowd->value.teleport(id_in(agent), crowd->in(position),
                                                            crowd->direction_in(forward)));
}

ob_status ob_crowd_move_to(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 target, const ob_crowd_move* move) {
    return crowd == nullptr
               ? kBad
               : c::code(crowd->value.move_to(id_in(agent), crowd->in(target), move_in(crowd, move)));
}

ob_status ob_crowd_follow(ob_crowd* crowd, ob_crowd_id agent, ob_crowd_id target, const ob_crowd_move* move) {
    return crowd == nullptr ? kBad
                            : c::code(crowd->value.follow(id_in(agent), id_in(target), move_in(crowd, move)));
}

ob_status ob_crowd_follow_field(ob_crowd* crowd, ob_crowd_id agent, uint32_t field,
                                const ob_crowd_move* move) {
    return crowd == nullptr ? kBad
                            : c::code(crowd->value.follow_field(id_in(agent), field, move_in(crowd, move)));
}

ob_status ob_crowd_patrol(ob_crowd* crowd, ob_crowd_id agent, uint32_t route, const ob_crowd_move* move) {
    return crowd == nullptr ? kBad : c::code(crowd->value.patrol(id_in(agent), route, move_in(crowd, move)));
}

ob_status ob_crowd_keep_formation(ob_crowd* crowd, ob_crowd_id agent, ob_crowd_id leader, float right,
                                  float behind) {
    return crowd == nullptr ? kBad
                            : c::code(crowd->value.keep_formation(id_in(agent), id_in(leader),
                                                                  {crowd->in(right), 0, crowd->in(behind)}));
}

ob_status ob_crowd_form_up(ob_crowd* crowd, ob_crowd_id leader, const ob_crowd_id* followers, uint32_t count,
                           ob_crowd_formation formation, float spacing) {
    std::array<AgentId, crowd::kMaxFollowers> ids;
    if (crowd == nullptr || count > ids.size() || (followers == nullptr && count > 0) || formation < 0 ||
        formation > OB_CROWD_RING)
        return kBad;
    for (uint32_t index = 0; index < count; ++index) ids[index] = id_in(followers[index]);
    return c::code(crowd->value.form_up(id_in(leader), std::span(ids).first(count),
                                        static_cast<crowd::Formation>(formation), crowd->in(spacing)));
}

ob_status ob_crowd_flock(ob_crowd* crowd, ob_crowd_id agent, const ob_crowd_flock_options* options) {
    if (crowd == nullptr) return kBad;
    crowd::FlockSettings rules;
    if (options != nullptr) {
        const auto weight = [](float given, float usual) {
            return given == 0 ? usual : given < 0 ? 0 : given;
        };
        rules = {options->flock,
                 crowd->in_or(options->range, rules.range),
                 crowd->in_or(options->spacing, rules.spacing),
                 weight(options->separation, rules.separation),
                 weight(options->alignment, rules.alignment),
                 weight(options->cohesion, rules.cohesion),
                 id_in(options->leader)};
    }
    return c::code(crowd->value.flock(id_in(agent), rules));
}

ob_status ob_crowd_drive_to(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 target, ob_vec3 forward,
                            const ob_crowd_move* move) {
    if (crowd == nullptr) return kBad;
    const crowd::Pose pose = pose_in(crowd, {target, forward});
    return c::code(crowd->value.drive_to(id_in(agent), pose.position, pose.facing, move_in(crowd, move)));
}

ob_status ob_crowd_steer(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 velocity) {
    return crowd == nullptr ? kBad : c::code(crowd->value.steer(id_in(agent), crowd->in(velocity)));
}

ob_status ob_crowd_stop(ob_crowd* crowd, ob_crowd_id agent) {
    return crowd == nullptr ? kBad : c::code(crowd->value.stop(id_in(agent)));
}

ob_status ob_crowd_move_on_link(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 position) {
    return crowd == nullptr ? kBad : c::code(crowd->value.move_on_link(id_in(agent), crowd->in(position)));
}

ob_status ob_crowd_finish_link(ob_crowd* crowd, ob_crowd_id agent, bool crossed) {
    return crowd == nullptr ? kBad : c::code(crowd->value.finish_link(id_in(agent), crossed));
}

const char* ob_crowd_state_name(ob_crowd_state state) {
    return state < 0 || state > OB_CROWD_ARRIVED ? "" : to_string(static_cast<crowd::State>(state));
}

const char* ob_crowd_reason_name(ob_crowd_reason reason) {
    static_assert(OB_CROWD_TARGET_TAKEN == static_cast<int>(crowd::Reason::target_taken));
    return reason < 0 || reason > OB_CROWD_TARGET_TAKEN ? "" : to_string(static_cast<crowd::Reason>(reason));
}

ob_status ob_crowd_agent(const ob_crowd* crowd, ob_crowd_id id, ob_crowd_agent_info* info) {
    const AgentId agent = id_in(id);
    if (crowd == nullptr || info == nullptr || !agent || crowd->value.at(agent.index) != agent) return kBad;
    *info = info_out(crowd, agent);
    return OB_OK;
}

ob_status ob_crowd_agents(const ob_crowd* crowd, ob_crowd_agent_info* infos, uint32_t capacity,
                          uint32_t* count) {
    if (crowd == nullptr) return kBad;
    uint32_t size = 0;
    for (uint32_t index = 0; index < crowd->value.index_limit(); ++index)
        size += crowd->value.at(index) ? 1 : 0;
    uint32_t next = 0;
    return c::fill(infos, capacity, count, size, [&](uint32_t) {
        while (!crowd->value.at(next)) ++next;
        return info_out(crowd, crowd->value.at(next++));
    });
}

ob_status ob_crowd_changed(const ob_crowd* crowd, ob_crowd_id* agents, uint32_t capacity, uint32_t* count) {
    if (crowd == nullptr) return kBad;
    const std::span<const crowd::Event> events = crowd->value.events();
    return c::fill(agents, capacity, count, events.size(),
                   [&](uint32_t index) { return id_out(events[index].agent); });
}

ob_status ob_crowd_path(const ob_crowd* crowd, ob_crowd_id agent, ob_nav_point* points, uint32_t capacity,
                        uint32_t* count) {
    std::array<nav::PathPoint, kPathPoints> path;
    const uint32_t size = crowd == nullptr ? 0 : crowd->value.path(id_in(agent), path);
    if (size == 0) return kBad;
    return c::fill(points, capacity, count, size, [&](uint32_t index) {
        return ob_nav_point{c::location_out(*crowd, {path[index].position, path[index].polygon}),
                            path[index].link};
    });
}

ob_status ob_crowd_plan_turns(const ob_crowd* crowd, const ob_crowd_pose* from, const ob_crowd_pose* to,
                              float radius, bool on_mesh, ob_crowd_turns* turns) {
    if (crowd == nullptr || from == nullptr || to == nullptr || !(radius > 0) || turns == nullptr)
        return kBad;
    const crowd::Pose start = pose_in(crowd, *from);
    const crowd::Pose end = pose_in(crowd, *to);
    const std::optional<crowd::TurnPath> path =
        on_mesh ? plan_turns(*crowd->mesh, start, end, crowd->in(radius), crowd->overlay)
                : plan_turns(start, end, crowd->in(radius));
    if (!path) return OB_NOT_POSSIBLE;
    *turns = {*from,
              radius,
              path->first_turn,
              crowd->out(path->straight),
              path->last_turn,
              crowd->out(path->length())};
    return OB_OK;
}

ob_status ob_crowd_turns_at(const ob_crowd* crowd, const ob_crowd_turns* turns, float distance,
                            ob_crowd_pose* pose) {
    if (crowd == nullptr || turns == nullptr || !(turns->radius > 0) || pose == nullptr) return kBad;
    const crowd::TurnPath path{pose_in(crowd, turns->start), crowd->in(turns->radius), turns->first_turn,
                               crowd->in(turns->straight), turns->last_turn};
    const crowd::Pose at = path.at(crowd->in(distance));
    *pose = {crowd->out(at.position), c::facing_out(*crowd, at.facing)};
    return OB_OK;
}
