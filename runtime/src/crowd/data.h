// What a Crowd holds, and the stages of a step: plan, guide, avoid, move.
#pragma once

#include <ovenbird/vehicle.h>

#include "runtime/src/crowd/grid.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::crowd {

inline constexpr std::uint32_t kHeldPoints = 14;
using HeldPoints = std::array<nav::PathPoint, kHeldPoints>;

enum class Order : std::uint8_t { none, move, follow, field, patrol, formation, flock, drive, steer };

/// Where an agent is on its path.
struct Walk {
    Flat aim;  ///< The next corner, or a point beside it that leaves room to turn.
    Flat corner;
    Flat onward;     ///< The direction after that corner. Zero at a link, and at the end.
    float turn = 0;  ///< Positive when the path turns right there.
    float corner_speed = 0;
    float rest = 0;      ///< Metres from that corner to the end.
    float to_pause = 0;  ///< Likewise to the next link, or infinity.
    float stand_off = 0;
    std::uint8_t next = 0;
    std::uint8_t count = 0;        ///< 0 without a path.
    bool goes_on = false;          ///< Beyond the points that are held.
    Reason ending = Reason::none;  ///< What it will report at the end.
};

/// What every step reads of an agent, besides its body.
struct Agent {
    Walk walk;
    Flat forward{0, -1};
    float speed = 0;  ///< That its order asks for.
    float until_check = 0;
    float patience = 0;
    std::uint32_t generation = 0;
    std::uint32_t culprit = kNone;  ///< Who holds it up,
    bool in_line = false;           ///< and whether that one goes the same way.
    Order order = Order::none;
    State state = State::idle;
    Reason reason = Reason::none;
    State told_state = State::idle;  ///< As of the last event.
    Reason told_reason = Reason::none;
    bool in_use = false;
    bool is_obstacle = false;
    bool on_link = false;
    bool wants_path = false;
    bool in_queue = false;
    bool new_target = false;    ///< Its path, if it has one, is for an earlier target.
    bool has_own_view = false;  ///< An overlay or knowledge of its own.
    bool held_back = false;     ///< By a follower who lags.
    bool checks = false;        ///< This step has the checks that are made a few times a second.
};

struct DriveLeg {
    TurnPath turns;
    nav::Location end;
    bool is_last = false;
};

/// The rest of an agent.
struct Brief {
    AgentSettings settings;
    MoveOptions options;
    Vec3 target;
    Vec3 stop;  ///< Where its path ends.
    std::uint32_t gate = kNone;
    std::uint32_t own_revision = 0;
    float timer = 0;  ///< At a patrol stop, the time left. Otherwise how long it has been off its place.

    AgentId other;  ///< Whom it follows.
    Vec3 offset;    ///< Its place in a formation, or the velocity that it is steered at.
    FlockSettings flock;
    std::uint32_t subject = kNone;  ///< Its route or its field.
    std::uint32_t patrol_stop = 0;
    bool patrols_back = false;
    bool left_field = false;  ///< It follows a path for the rest of the way.

    std::uint32_t link = kNone;
    nav::Location link_entry;
    nav::Location link_exit;

    float facing = 0;
    std::optional<DriveLeg> leg;
    std::optional<DriveLeg> next_leg;
    float along = 0;
    bool plans_ahead = false;  ///< The search that it waits for starts at the end of `leg`.

    HeldPoints points;
};

/// The search in hand.
struct Search {
    std::uint32_t agent = kNone;
    nav::Location from;
    nav::Location to;
    bool through_gates = false;
    std::uint32_t expanded = 0;
    /// What the first try gave, while a second one goes through closed gates.
    std::optional<nav::PathResult> first;
    HeldPoints first_points;
    HeldPoints points;
};

/// A body during the move.
struct Motion {
    Flat next;
    Flat steered;           ///< Its velocity, unless something gets in the way.
    Flat wall;              ///< The normal of one that it ran into,
    float wall_offset = 0;  ///< and the least that `next` may measure along it.
    float lightness = 0;
    float radius = 0;
    float squeeze = 0;   ///< How far it may overlap those who can be pushed.
    float most = 0;      ///< How far it may move.
    bool dirty = false;  ///< `landed` is not for `next`.
    bool disturbed = false;
    std::uint32_t menace = kNone;  ///< An obstacle or a vehicle in whose lane it is.
    std::uint32_t triangle = 0;    ///< For step_to.
    nav::Location landed;
};

struct Contact {
    std::uint32_t a;
    std::uint32_t b;
};

struct CrowdData {
    std::span<Body> live_bodies() { return {bodies.begin(), limit}; }
    AgentId id_of(std::uint32_t index) const {
        return index < limit && agents[index].in_use ? AgentId{index, agents[index].generation} : AgentId();
    }
    bool has(AgentId id) const { return id && id_of(id.index) == id; }

    Allocator allocator;
    CrowdSettings settings;
    const nav::AssetData* asset;
    nav::Mesh mesh;
    nav::Query query;
    nav::AgentInfo profile;
    /// For each flow field, the nodes that it leads to.
    Buffer<std::span<const std::uint32_t>> field_goals;

    Buffer<Body> bodies;
    Buffer<Agent> agents;
    Buffer<Brief> briefs;
    std::uint32_t limit = 0;
    std::uint32_t first_free = 0;  ///< None below it is.

    Buffer<std::uint32_t> queue;  ///< A ring of those who want a path.
    std::uint32_t queue_first = 0;
    std::uint32_t queue_count = 0;
    Search search;
    std::uint32_t searched = 0;
    std::uint32_t overlay_revision = 0;
    std::uint32_t mesh_revision = 0;

    BodyGrid grid;
    Buffer<std::uint32_t> arrivals;  ///< For each cell of the grid, the agents that have arrived for it.
    bool arrivals_counted = false;
    Buffer<Motion> motions;
    Buffer<Contact> contacts;
    std::uint32_t contact_count = 0;
    std::uint32_t next_ticket = 1;
    Buffer<std::uint32_t> crossing;  ///< Those on links.
    std::uint32_t crossing_count = 0;

    Buffer<Event> events;
    std::uint32_t event_count = 0;
    float step = 1;  ///< Seconds.
};

/// The three parts of one agent.
struct Member {
    Member(CrowdData& owner, std::uint32_t at)
        : crowd(owner), index(at), body(owner.bodies[at]), agent(owner.agents[at]), brief(owner.briefs[at]) {}

    void report(State state, Reason reason = Reason::none) const {
        agent.state = state;
        agent.reason = reason;
    }
    /// Whether a straight walk gets there, on the same floor.
    bool sees(Vec3 point) const;
    /// The speed from which it can just slow down to `end_speed` within the distance.
    float braking_speed(float distance, float end_speed = 0) const {
        const float rate = 0.8F * body.max_acceleration;
        const float a_step = rate * crowd.step;
        const float before = end_speed + a_step;
        return std::sqrt(before * before + 2 * rate * std::max(distance, 0.0F)) - a_step;
    }

    CrowdData& crowd;
    std::uint32_t index;
    Body& body;
    Agent& agent;
    Brief& brief;
};

// plan.cpp
/// On open ground if there is any near, and otherwise on closed.
nav::Location locate(const CrowdData& crowd, Vec3 point, const nav::Overlay* overlay);
void request_path(const Member& member);
/// Asks for a path to a target that is new.
void set_target(const Member& member, Vec3 target);
void drop_path(const Member& member);
void notice_changes(CrowdData& crowd);
void run_searches(CrowdData& crowd);

// gates.cpp
/// Ends the path before the first closed gate on it, if there is one.
void stop_at_closed_gate(const Member& member);
/// The closed gate that stopped a ray, or kNone.
std::uint32_t gate_behind(const Member& member, const nav::RayHit& hit, Flat direction);

// walk.cpp
/// Takes up the points that the brief holds. `length` is the whole path's.
void start_walk(const Member& member, float length);
/// A path of one leg.
void walk_straight(const Member& member, const nav::Location& to);
void next_corner(const Member& member);
void settle(const Member& member, Reason reason);
void walk(const Member& member);
/// Sets the wish of an agent that is under way.
void head(const Member& member, Flat direction, float speed, float distance);

// links.cpp
/// For an agent whose next corner starts a link. False when it has to wait.
bool approach_link(const Member& member, float distance);
void cross_link(const Member& member);
void leave_link(const Member& member, const nav::Location& at);

// orders.cpp
/// Sets the agent's wish and its state from its order.
void guide(const Member& member);
void chase(const Member& member, Vec3 target);
void start_patrol(const Member& member);

// groups.cpp
void keep_place(const Member& member);
void keep_with_flock(const Member& member);

// drive.cpp
/// Fits turns to the path that the brief holds.
void start_drive(const Member& member);
void drive(const Member& member);
Pose pose_ahead(const Brief& brief, float distance);

// avoid.cpp
/// Chooses each body's velocity, and lists the pairs that may touch.
void avoid(CrowdData& crowd);

// contacts.cpp
/// Moves the bodies as far as walls and the others let them.
void move_bodies(CrowdData& crowd);

/// Puts a body somewhere, standing.
inline void place(Body& body, const nav::Location& location, float height) {
    body.location = location;
    body.low = location.position.y;
    body.high = location.position.y + height;
}

}  // namespace ovenbird::crowd
