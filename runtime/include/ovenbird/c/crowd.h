// Agents that walk a level together, and the turns of vehicles. <ovenbird/crowd.h> explains each call.
#pragma once

#include <ovenbird/c/nav_world.h>

typedef struct ob_crowd ob_crowd;
/// An agent or a moving obstacle, until it is removed. 0 is nobody.
typedef uint64_t ob_crowd_id;

typedef struct ob_crowd_options {
    const ob_nav_overlay* overlay;  ///< The game's gates and costs. Agents notice its changes.
    uint32_t capacity;              ///< Agents and obstacles together. 256.
    uint32_t search_budget;         ///< Polygons in one update. 4,000.
    ob_nav_snap snap;
} ob_crowd_options;

/// It stays on this bake of the level: after a rebake, make a new one.
OB_API ob_status ob_crowd_create(const ob_nav* nav, uint32_t profile, const ob_crowd_options* options,
                                 ob_crowd** crowd);
OB_API void ob_crowd_destroy(ob_crowd* crowd);
OB_API ob_status ob_crowd_update(ob_crowd* crowd, float seconds);
OB_API bool ob_crowd_safe_to_close(const ob_crowd* crowd, uint32_t gate);
/// Each body as a ring in the colour of its state, with its velocity and its path.
OB_API ob_status ob_crowd_draw(const ob_crowd* crowd, const ob_draw* draw);

typedef struct ob_crowd_agent_options {
    const ob_nav_overlay* overlay;  ///< Its own, in place of the crowd's.
    float radius;                   ///< The profile's.
    float max_speed;                ///< 3.5 m/s.
    float max_acceleration;         ///< 8 m/s each second.
    float gate_stand_off;           ///< 0.5 m.
    float patience;                 ///< 3 s without headway before it is blocked.
    float link_speed;               ///< At 0 the game carries it over links, and otherwise the crowd.
    float turning_radius;           ///< For ob_crowd_drive_to.
    bool waits_at_gates;            ///< Even when there is a way round.
    bool firm;                      ///< Others cannot push it.
} ob_crowd_agent_options;

/// OB_INVALID_ARGUMENT off the mesh, and OB_NOT_POSSIBLE when the crowd is full.
OB_API ob_status ob_crowd_add(ob_crowd* crowd, ob_vec3 position, const ob_crowd_agent_options* options,
                              ob_crowd_id* agent);
OB_API ob_status ob_crowd_configure(ob_crowd* crowd, ob_crowd_id agent,
                                    const ob_crowd_agent_options* options);
/// It plans with the knowledge, or with null without any. With a radius it discovers that far around itself,
/// and remembers each place for `seconds`, or at 0 for good.
OB_API ob_status ob_crowd_set_knowledge(ob_crowd* crowd, ob_crowd_id agent, ob_nav_knowledge* knowledge,
                                        float radius, float seconds);
/// It reserves each path that it finds under the number `owner`, and shuns those of the others.
OB_API ob_status ob_crowd_set_claims(ob_crowd* crowd, ob_crowd_id agent, ob_nav_claims* claims,
                                     uint32_t owner, const ob_nav_reservation* reservation);
OB_API ob_status ob_crowd_add_obstacle(ob_crowd* crowd, ob_vec3 foot, float radius, float height,
                                       ob_crowd_id* obstacle);
OB_API ob_status ob_crowd_move_obstacle(ob_crowd* crowd, ob_crowd_id obstacle, ob_vec3 foot,
                                        ob_vec3 velocity);
OB_API ob_status ob_crowd_remove(ob_crowd* crowd, ob_crowd_id id);
/// A zero `forward` leaves that as it is.
OB_API ob_status ob_crowd_teleport(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 position, ob_vec3 forward);

typedef struct ob_crowd_move {
    float stand_off;  ///< It waits this far before the target.
    float speed;      ///< Its top speed.
} ob_crowd_move;

typedef int32_t ob_crowd_formation;
enum { OB_CROWD_COLUMN = 0, OB_CROWD_LINE = 1, OB_CROWD_WEDGE = 2, OB_CROWD_BOX = 3, OB_CROWD_RING = 4 };

/// A negative weight turns its rule off.
typedef struct ob_crowd_flock_options {
    ob_crowd_id leader;                     ///< Without one the flock roams.
    uint32_t flock;                         ///< It heeds the agents with the same number.
    float range;                            ///< 6 m, and at most 16 m.
    float spacing;                          ///< 0.8 m between bodies.
    float separation, alignment, cohesion;  ///< 1.2, 0.8 and 0.5.
} ob_crowd_flock_options;

// Each order replaces the one before.
OB_API ob_status ob_crowd_move_to(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 target,
                                  const ob_crowd_move* move);
OB_API ob_status ob_crowd_follow(ob_crowd* crowd, ob_crowd_id agent, ob_crowd_id target,
                                 const ob_crowd_move* move);
OB_API ob_status ob_crowd_follow_field(ob_crowd* crowd, ob_crowd_id agent, uint32_t field,
                                       const ob_crowd_move* move);
OB_API ob_status ob_crowd_patrol(ob_crowd* crowd, ob_crowd_id agent, uint32_t route,
                                 const ob_crowd_move* move);
OB_API ob_status ob_crowd_keep_formation(ob_crowd* crowd, ob_crowd_id agent, ob_crowd_id leader, float right,
                                         float behind);
/// At most 256 followers.
OB_API ob_status ob_crowd_form_up(ob_crowd* crowd, ob_crowd_id leader, const ob_crowd_id* followers,
                                  uint32_t count, ob_crowd_formation formation, float spacing);
OB_API ob_status ob_crowd_flock(ob_crowd* crowd, ob_crowd_id agent, const ob_crowd_flock_options* options);
OB_API ob_status ob_crowd_drive_to(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 target, ob_vec3 forward,
                                   const ob_crowd_move* move);
OB_API ob_status ob_crowd_steer(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 velocity);
OB_API ob_status ob_crowd_stop(ob_crowd* crowd, ob_crowd_id agent);

/// For an agent that waits with OB_CROWD_LINK: where the game has carried it, and that it is done.
OB_API ob_status ob_crowd_move_on_link(ob_crowd* crowd, ob_crowd_id agent, ob_vec3 position);
OB_API ob_status ob_crowd_finish_link(ob_crowd* crowd, ob_crowd_id agent, bool crossed);

typedef int32_t ob_crowd_state;
enum {
    OB_CROWD_IDLE = 0,
    OB_CROWD_RUNNING = 1,
    OB_CROWD_WAITING = 2,
    OB_CROWD_BLOCKED = 3,
    OB_CROWD_ARRIVED = 4
};

typedef int32_t ob_crowd_reason;
enum {
    OB_CROWD_NO_REASON = 0,
    // Waiting.
    OB_CROWD_PLANNING = 1,
    OB_CROWD_CLOSED_GATE = 2,
    OB_CROWD_STAND_OFF = 3,
    OB_CROWD_LINK = 4,
    OB_CROWD_LINK_BUSY = 5,
    OB_CROWD_QUEUE = 6,
    OB_CROWD_PATROL_STOP = 7,
    OB_CROWD_IN_FORMATION = 8,
    // Blocked.
    OB_CROWD_NO_PATH = 9,
    OB_CROWD_NO_KNOWN_PATH = 10,
    OB_CROWD_MISSING_TILES = 11,
    OB_CROWD_OFF_MESH = 12,
    OB_CROWD_AGENTS = 13,
    OB_CROWD_OBSTACLE = 14,
    OB_CROWD_NO_ROOM = 15,
    OB_CROWD_TARGET_GONE = 16,
    // Arrived.
    OB_CROWD_AT_TARGET = 17,
    OB_CROWD_TARGET_TAKEN = 18
};

OB_API const char* ob_crowd_state_name(ob_crowd_state state);
OB_API const char* ob_crowd_reason_name(ob_crowd_reason reason);

typedef struct ob_crowd_agent_info {
    ob_crowd_id id;
    ob_crowd_id other;  ///< Who holds it up, or else whom it follows.
    uint32_t index;     ///< Below the capacity, so it can index the game's own arrays.
    ob_nav_location location;
    ob_vec3 velocity, forward, target, link_exit;
    float radius;
    float remaining;  ///< Of its path.
    ob_crowd_state state;
    ob_crowd_reason reason;
    uint32_t gate, link, node;  ///< That the reason is about.
    bool is_obstacle;
} ob_crowd_agent_info;

OB_API ob_status ob_crowd_agent(const ob_crowd* crowd, ob_crowd_id id, ob_crowd_agent_info* info);
/// Every agent and obstacle, in one call.
OB_API ob_status ob_crowd_agents(const ob_crowd* crowd, ob_crowd_agent_info* infos, uint32_t capacity,
                                 uint32_t* count);
/// Those whose state or reason the last update changed.
OB_API ob_status ob_crowd_changed(const ob_crowd* crowd, ob_crowd_id* agents, uint32_t capacity,
                                  uint32_t* count);
/// Its position and the next corners: at most 16 points.
OB_API ob_status ob_crowd_path(const ob_crowd* crowd, ob_crowd_id agent, ob_nav_point* points,
                               uint32_t capacity, uint32_t* count);

typedef struct ob_crowd_pose {
    ob_vec3 position, forward;
} ob_crowd_pose;

/// An arc, a line and an arc.
typedef struct ob_crowd_turns {
    ob_crowd_pose start;
    float radius;
    float first_turn;  ///< Degrees: positive to the left.
    float straight;
    float last_turn;
    float length;
} ob_crowd_turns;

/// The shortest turns from one pose to another: on the crowd's mesh, or with `on_mesh` false anywhere.
/// OB_NOT_POSSIBLE when none fit.
OB_API ob_status ob_crowd_plan_turns(const ob_crowd* crowd, const ob_crowd_pose* from,
                                     const ob_crowd_pose* to, float radius, bool on_mesh,
                                     ob_crowd_turns* turns);
OB_API ob_status ob_crowd_turns_at(const ob_crowd* crowd, const ob_crowd_turns* turns, float distance,
                                   ob_crowd_pose* pose);
