// A billiards player (.obshots), and the physics of its table. <ovenbird/shots.h> explains each call further.
//
// Nothing here is in the engine's axes: positions are in metres from one corner of the cloth, with x along
// the short rail. Ball 0 is the cue ball. Pockets 0, 1 and 2 lie along x = 0 in order of y, and 3, 4 and 5
// opposite. Overlapping balls, a ball off the table and a miscue give OB_INVALID_ARGUMENT, and ob_shots_fault
// says which.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_shots ob_shots;
/// Plays a shot as time passes.
typedef struct ob_shots_simulation ob_shots_simulation;
/// Chooses shots.
typedef struct ob_shots_planner ob_shots_planner;

enum { OB_SHOTS_MAX_BALLS = 22 };

typedef struct ob_shots_point {
    double x, y;
} ob_shots_point;

typedef struct ob_shots_ball {
    ob_shots_point position;
    bool potted;
    uint32_t pocket;  ///< Only if it is potted.
} ob_shots_ball;

typedef struct ob_shots_layout {
    uint32_t count;
    ob_shots_ball balls[OB_SHOTS_MAX_BALLS];
} ob_shots_layout;

typedef struct ob_shots_cue {
    double aim;        ///< Degrees anticlockwise from +x.
    double speed;      ///< The cue ball's, in m/s.
    double side, top;  ///< The tip's offset to the right and upwards, in ball radii.
} ob_shots_cue;

/// Each runs from 0 to 1.
typedef struct ob_shots_traits {
    float accuracy, power, spin, caution, look_ahead;
} ob_shots_traits;

typedef struct ob_shots_table_info {
    double width, length, ball_radius;
    ob_shots_point mouths[6][2];  ///< The two ends of each pocket's mouth.
} ob_shots_table_info;

OB_API ob_status ob_shots_open(const void* bytes, size_t size, const ob_options* options, ob_shots** shots);
OB_API void ob_shots_close(ob_shots* shots);

OB_API ob_status ob_shots_table(const ob_shots* shots, ob_shots_table_info* info);
OB_API uint32_t ob_shots_profile_count(const ob_shots* shots);
OB_API uint32_t ob_shots_find_profile(const ob_shots* shots, const char* id);
OB_API const char* ob_shots_profile_id(const ob_shots* shots, uint32_t profile);
OB_API ob_status ob_shots_profile(const ob_shots* shots, uint32_t profile, ob_shots_traits* traits);

/// A phrase for what is wrong, or "". The cue may be null.
OB_API const char* ob_shots_fault(const ob_shots* shots, const ob_shots_layout* layout,
                                  const ob_shots_cue* cue);
/// The cue ball and a triangle, or as many balls anywhere.
OB_API ob_status ob_shots_set_up(const ob_shots* shots, uint32_t object_balls, bool scattered,
                                 ob_random* random, ob_shots_layout* layout);
/// Puts a ball on the table, at `wanted` or on a free place near it.
OB_API ob_status ob_shots_respot(const ob_shots* shots, uint32_t ball, ob_shots_point wanted,
                                 ob_shots_layout* layout);

typedef struct ob_shots_outcome {
    ob_shots_layout layout;
    uint32_t potted, jawed, banked;  ///< Bit i stands for ball i.
    uint32_t first_hit;              ///< Or OB_NONE.
    double duration;
} ob_shots_outcome;

OB_API ob_status ob_shots_simulate(const ob_shots* shots, const ob_shots_layout* layout,
                                   const ob_shots_cue* cue, ob_shots_outcome* outcome);

typedef struct ob_shots_request {
    uint32_t ball, pocket;
    ob_shots_point finish;
    uint32_t simulations;  ///< At most. The default is 32.
    bool raw;              ///< Gives the network's first proposal, with no simulation.
} ob_shots_request;

typedef int32_t ob_shots_aim_status;
enum { OB_SHOTS_REACHED = 0, OB_SHOTS_POT_ONLY = 1, OB_SHOTS_NO_POT = 2, OB_SHOTS_UNCHECKED = 3 };

typedef struct ob_shots_answer {
    ob_shots_aim_status status;
    bool in_domain;
    ob_shots_cue cue;
    ob_shots_point finish;  ///< In the simulation, if it potted.
} ob_shots_answer;

OB_API ob_status ob_shots_aim(const ob_shots* shots, const ob_shots_layout* layout,
                              const ob_shots_request* request, ob_shots_answer* answer);

/// Which balls may be hit first and potted, now and after a pot. Bit i stands for ball i. The default is any.
typedef struct ob_shots_rules {
    uint32_t targets, next_targets;
    bool lowest_first;
} ob_shots_rules;

typedef struct ob_shots_choice {
    uint32_t ball;
    uint32_t pocket;  ///< OB_NONE for a safety.
    ob_shots_cue cue;
    ob_shots_point finish;
    uint32_t next_ball, next_pocket;
    float chance, value;
} ob_shots_choice;

OB_API ob_status ob_shots_planner_create(const ob_shots* shots, ob_shots_planner** planner);
OB_API void ob_shots_planner_destroy(ob_shots_planner* planner);
OB_API ob_status ob_shots_planner_start(ob_shots_planner* planner, const ob_shots_layout* layout,
                                        const ob_shots_rules* rules, const ob_shots_traits* traits,
                                        uint64_t seed);
/// Runs at most this many simulations, and says whether the search is over.
OB_API bool ob_shots_planner_think(ob_shots_planner* planner, uint32_t simulations);
/// The best first, once the search is over. There are at most 7.
OB_API ob_status ob_shots_planner_choices(const ob_shots_planner* planner, ob_shots_choice* choices,
                                          uint32_t capacity, uint32_t* count);

/// Adds the player's error to the cue.
OB_API ob_status ob_shots_perform(const ob_shots* shots, const ob_shots_traits* traits, ob_random* random,
                                  ob_shots_cue* cue);

/// As bits.
typedef uint32_t ob_shots_remarks;
enum {
    OB_SHOTS_POT = 1,
    OB_SHOTS_LONG_POT = 2,
    OB_SHOTS_THIN_CUT = 4,
    OB_SHOTS_FLUKE = 8,
    OB_SHOTS_MISS = 16,
    OB_SHOTS_RATTLE = 32,
    OB_SHOTS_GOOD_POSITION = 64,
    OB_SHOTS_LOST_POSITION = 128,
    OB_SHOTS_SAFETY = 256,
    OB_SHOTS_SNOOKER = 512,
    OB_SHOTS_SCRATCH = 1024,
    OB_SHOTS_FOUL = 2048,
    OB_SHOTS_CLEARED = 4096
};

/// What a commentator might mention. `before` is the layout before the shot.
OB_API ob_shots_remarks ob_shots_review(const ob_shots* shots, const ob_shots_layout* before,
                                        const ob_shots_rules* rules, const ob_shots_choice* choice,
                                        const ob_shots_outcome* outcome);

typedef int32_t ob_shots_event_type;
enum {
    OB_SHOTS_EVENT_BALL = 0,
    OB_SHOTS_EVENT_CUSHION = 1,
    OB_SHOTS_EVENT_JAW = 2,
    OB_SHOTS_EVENT_POCKET = 3,
    OB_SHOTS_EVENT_ROLL = 4,
    OB_SHOTS_EVENT_SPIN = 5,
    OB_SHOTS_EVENT_REST = 6
};

typedef struct ob_shots_event {
    ob_shots_event_type type;
    uint32_t ball;
    uint32_t other;  ///< The other ball, or the pocket, or OB_NONE.
    double time, speed;
    ob_shots_point position;
} ob_shots_event;

typedef struct ob_shots_motion {
    bool on_table;
    ob_shots_point position, velocity;
    double spin[3];  ///< Rad/s about x, y and the upward z.
} ob_shots_motion;

OB_API ob_status ob_shots_simulation_create(const ob_shots* shots, ob_shots_simulation** simulation);
OB_API void ob_shots_simulation_destroy(ob_shots_simulation* simulation);
OB_API ob_status ob_shots_simulation_strike(ob_shots_simulation* simulation, const ob_shots_layout* layout,
                                            const ob_shots_cue* cue);
/// Moves to the next event and gives true, or else to `until` (seconds since the strike). `event` may be
/// null.
OB_API bool ob_shots_simulation_advance(ob_shots_simulation* simulation, double until, ob_shots_event* event);
OB_API bool ob_shots_simulation_at_rest(const ob_shots_simulation* simulation);
OB_API ob_status ob_shots_simulation_ball(const ob_shots_simulation* simulation, uint32_t ball,
                                          ob_shots_motion* motion);
OB_API ob_status ob_shots_simulation_outcome(const ob_shots_simulation* simulation,
                                             ob_shots_outcome* outcome);

/// The rails, the pockets and the balls, with the cloth's corner at `origin` in the engine's axes, its x to
/// the right and its y forward. The layout may be null.
OB_API void ob_shots_draw(const ob_shots* shots, const ob_shots_layout* layout, ob_vec3 origin,
                          const ob_draw* draw);
