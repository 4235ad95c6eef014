// Agents that walk a navmesh together. docs/crowds.md shows them in use.
#pragma once

#include <ovenbird/nav_claims.h>

namespace ovenbird {
struct DebugDraw;
}

namespace ovenbird::crowd {

struct CrowdData;

using nav::kNone;

/// Names an agent or a moving obstacle until it is removed, and nothing afterwards.
struct AgentId {
    std::uint32_t index = kNone;  ///< Below CrowdSettings::capacity, so it can index the game's own arrays.
    std::uint32_t generation = 0;

    friend constexpr bool operator==(AgentId, AgentId) = default;
    explicit constexpr operator bool() const { return index != kNone; }
};

/// Values never change; new ones go at the end.
enum class State : std::uint8_t {
    idle,  ///< It has no order.
    running,
    waiting,
    blocked,  ///< It keeps its order, and goes on if the cause goes away.
    arrived,
};

/// Why an agent is in its state. Values never change; new ones go at the end.
enum class Reason : std::uint8_t {
    none,
    planning,       ///< waiting: for its turn to search.
    closed_gate,    ///< waiting: AgentInfo::gate is in the way.
    stand_off,      ///< waiting: as near to its target as it was told to go.
    link,           ///< waiting: for the game to carry it over AgentInfo::link. running: being carried.
    link_busy,      ///< waiting: another agent is on AgentInfo::link.
    queue,          ///< waiting: behind AgentInfo::other, who goes the same way.
    patrol_stop,    ///< waiting: at AgentInfo::node.
    in_formation,   ///< waiting: in its place, while its leader stands.
    no_path,        ///< blocked: it stands as near to the target as it can get.
    no_known_path,  ///< blocked: there is a path, but not through ground that it knows.
    missing_tiles,  ///< blocked: the way on is not loaded.
    off_mesh,       ///< blocked: the target is not on the mesh.
    agents,         ///< blocked: by AgentInfo::other.
    obstacle,       ///< blocked: by the moving obstacle AgentInfo::other.
    no_room,        ///< blocked: a vehicle's turns do not fit, or an agent makes no headway along its path.
    target_gone,    ///< blocked: the agent that it followed was removed.
    at_target,      ///< arrived.
    target_taken,   ///< arrived: others with the same target fill the ground around it.
};

/// "running", "closed_gate" and so on. Never null.
const char* to_string(State state);
const char* to_string(Reason reason);

struct CrowdSettings {
    /// Agents and moving obstacles together. At most 2^20.
    std::uint32_t capacity = 256;
    /// The game's gates and costs. Agents notice a change in it, or in a LiveMesh, at the next update. It
    /// must outlive the crowd and stay where it is, like everything else that is given by pointer.
    const nav::Overlay* overlay = nullptr;
    /// How many polygons the searches of one update may go through. A longer search goes on in the next.
    std::uint32_t search_budget = 4000;
    /// How far a position or a target may lie from the mesh.
    nav::Snap snap;
};

/// What an agent does about a closed gate. Values never change.
enum class GateRule : std::uint8_t {
    go_around,  ///< It waits at the gate only when there is no other way.
    wait,       ///< It plans as if every gate were open: for one who can open doors.
};

struct AgentSettings {
    float radius = 0;             ///< Toward other agents. 0 takes the profile's.
    float max_speed = 3.5F;       ///< Metres a second.
    float max_acceleration = 8;   ///< Metres a second, each second; braking and turning too.
    float gate_stand_off = 0.5F;  ///< The gap that it leaves before a closed gate.
    float patience = 3;           ///< Seconds without headway before it reports `blocked`.
    /// At 0 the game carries it over links: see Crowd::finish_link. Otherwise the crowd does, in a straight
    /// line at this speed.
    float link_speed = 0;
    float turning_radius = 0;  ///< For Crowd::drive_to. Above 0, it is firm too.
    GateRule gate_rule = GateRule::go_around;
    bool firm = false;  ///< Others can neither push it nor make it step aside.
    /// Its own gates and costs, in place of the crowd's.
    const nav::Overlay* overlay = nullptr;
    /// It plans with this. The game lets its time pass, as it does for the claims.
    nav::Knowledge* knowledge = nullptr;
    float discovery_radius = 0;               ///< Above 0, it discovers this far around itself as it goes,
    float discovery_seconds = nav::kForever;  ///< and remembers each place for this long.
    /// Shared by a squad. It reserves each path that it finds, so the next member takes another.
    nav::Claims* claims = nullptr;
    nav::Reservation reservation;
    std::uint32_t owner = kNone;  ///< Its number in the claims. kNone takes AgentId::index.
};

struct MoveOptions {
    float stand_off = 0;  ///< It waits this far before the target, along its path.
    float speed = 0;      ///< 0, or anything above its top speed, is its top speed.
};

/// Reynolds' rules. The weights are shares of the agent's top speed.
struct FlockSettings {
    std::uint32_t flock = 0;  ///< It heeds the agents with the same number.
    float range = 6;          ///< How far it looks for them. At most 16.
    float spacing = 0.8F;     ///< The gap that it likes between bodies.
    float separation = 1.2F;
    float alignment = 0.8F;
    float cohesion = 0.5F;
    /// If set, the flock goes along this agent's trail. Otherwise it roams.
    AgentId leader;
};

/// Values never change; new ones go at the end.
enum class Formation : std::uint8_t { column, line, wedge, box, ring };

inline constexpr std::size_t kMaxFollowers = 256;

/// Where follower `slot` of `count` stands, for Crowd::keep_formation.
Vec3 formation_offset(Formation formation, std::uint32_t slot, std::uint32_t count, float spacing);

struct AgentInfo {
    nav::Location location;  ///< Nowhere for an unknown id. A moving obstacle has a position only.
    Vec3 velocity;           ///< Level.
    Vec3 forward;            ///< Level and of length 1: where it last moved of its own will.
    float radius = 0;
    State state = State::idle;
    Reason reason = Reason::none;
    bool is_obstacle = false;
    Vec3 target;          ///< Its own position when it has none.
    float remaining = 0;  ///< Metres of path to the target.
    std::uint32_t gate = kNone;
    std::uint32_t link = kNone;
    Vec3 link_exit;              ///< The far end of `link`.
    std::uint32_t node = kNone;  ///< The patrol stop that it makes for, or waits at.
    AgentId other;
};

/// An agent's state or reason changed.
struct Event {
    AgentId agent;
    State state = State::idle;
    Reason reason = Reason::none;
};

/// Only `create` allocates, with nav::Query's exception. Use a crowd from one thread at a time.
/// The same calls give the same positions. A call with an unknown id, or a number that is not finite or out
/// of range, gives invalid_argument and changes nothing.
class Crowd {
public:
    /// `mesh` is one of the asset's, or that of a LiveMesh of it.
    static Result<Crowd> create(const nav::Asset& asset, nav::Mesh mesh, const CrowdSettings& settings = {},
                                const Allocator& allocator = default_allocator());

    Crowd(Crowd&& other) noexcept;
    Crowd& operator=(Crowd&& other) noexcept;
    ~Crowd();

    /// invalid_argument off the mesh, and out_of_memory when the crowd is full.
    Result<AgentId> add(Vec3 position, const AgentSettings& settings = {});
    /// An upright cylinder that the game moves, and agents keep clear of. It is no part of any search: put
    /// things that stay in a LiveMesh.
    Result<AgentId> add_obstacle(Vec3 foot, float radius, float height = 2);
    Status move_obstacle(AgentId obstacle, Vec3 foot, Vec3 velocity);
    Status remove(AgentId id);

    Status configure(AgentId agent, const AgentSettings& settings);
    AgentSettings settings(AgentId agent) const;
    /// Puts it there at rest, with its order kept. It looks along `forward`, unless that is zero.
    Status teleport(AgentId agent, Vec3 position, Vec3 forward = {});

    // Each order replaces the one before.

    /// Repeating it with the same target costs nothing, and with a target that moved keeps the agent going.
    Status move_to(AgentId agent, Vec3 target, const MoveOptions& options = {});
    /// Goes after another agent or a moving obstacle. The stand-off is the gap between the two bodies.
    Status follow(AgentId agent, AgentId target, const MoveOptions& options = {});
    /// Goes to the nearest goal of one of the asset's flow fields. It searches only if a closed gate or a
    /// placed obstacle is in the field's way.
    Status follow_field(AgentId agent, std::uint32_t field, const MoveOptions& options = {});
    /// Walks one of the asset's routes for good, from the stop that is nearest. There is no stand-off.
    Status patrol(AgentId agent, std::uint32_t route, const MoveOptions& options = {});
    /// Keeps a place beside a leader: x to its right, and z behind it. Walls narrow the formation, and the
    /// leader slows down for those who lag.
    Status keep_formation(AgentId agent, AgentId leader, Vec3 offset);
    /// The same for a group, each taking a near place. `spacing` is between centres. At most kMaxFollowers.
    Status form_up(AgentId leader, std::span<const AgentId> followers, Formation formation, float spacing);
    Status flock(AgentId agent, const FlockSettings& settings = {});
    /// Drives forward only, on arcs of its turning radius and straight lines, and arrives with the given
    /// facing: degrees about +Y, where 0 looks along -Z and 90 along -X. It takes no links.
    Status drive_to(AgentId agent, Vec3 target, float facing, const MoveOptions& options = {});
    /// Moves at a velocity, within its limits, and still avoids the others.
    Status steer(AgentId agent, Vec3 velocity);
    /// Brakes and goes idle.
    Status stop(AgentId agent);

    /// While the game carries an agent over a link, this tells the others where it is. Optional.
    Status move_on_link(AgentId agent, Vec3 position);
    /// Sets it down at the link's far end, or back at the near one, and lets it go on.
    Status finish_link(AgentId agent, bool crossed = true);

    /// Takes steps of at most 1/30 s, and no more than 1 s in all.
    Status update(float seconds);

    AgentInfo agent(AgentId id) const;
    /// The agent or obstacle with this index. False when there is none.
    AgentId at(std::uint32_t index) const;
    /// No index in use reaches this.
    std::uint32_t index_limit() const;
    /// Writes its position and the next corners, and gives how many points it wrote. An agent holds a dozen
    /// corners at a time. A vehicle fills the span with evenly spaced points of its turns.
    std::uint32_t path(AgentId agent, std::span<nav::PathPoint> points) const;
    /// What the last update changed, in the order of the agents' indices.
    std::span<const Event> events() const;
    /// Polygons that the last update's searches went through.
    std::uint32_t searched() const;

    /// False while an agent's body is in the gate, is on a link of it, or is too fast to stop before it.
    bool safe_to_close(std::uint32_t gate) const;

    /// Each body as a ring in the colour of its state, with its velocity and its path.
    void draw(const DebugDraw& out) const;

private:
    explicit Crowd(CrowdData* data) : data_(data) {}

    CrowdData* data_;
};

}  // namespace ovenbird::crowd
