// How characters decide (.obbehaviour). The game writes the blackboard and carries out the actions.
//
// Points go through the engine's axes. Every other number is as the source has it.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_behaviour ob_behaviour;
/// Agents that share an asset, teams, a rule network and a planning budget.
typedef struct ob_population ob_population;

OB_API ob_status ob_behaviour_open(const void* bytes, size_t size, const ob_options* options,
                                   ob_behaviour** asset);
OB_API void ob_behaviour_close(ob_behaviour* asset);

typedef int32_t ob_behaviour_list;
enum {
    OB_BEHAVIOUR_KEYS = 0,  ///< A point takes three in a row.
    OB_BEHAVIOUR_ACTIONS = 1,
    OB_BEHAVIOUR_RELATIONS = 2,
    OB_BEHAVIOUR_BEHAVIOURS = 3,
    OB_BEHAVIOUR_NODES =
        4  ///< Each use of a subtree is a copy with the same ids, and `find` gives the first.
};

OB_API uint32_t ob_behaviour_count(const ob_behaviour* asset, ob_behaviour_list list);
OB_API uint32_t ob_behaviour_find(const ob_behaviour* asset, ob_behaviour_list list, const char* id);
OB_API const char* ob_behaviour_id(const ob_behaviour* asset, ob_behaviour_list list, uint32_t index);

/// An action's parameter or a relation's field, as a key for the two calls below. OB_NONE past the last.
OB_API uint32_t ob_behaviour_parameter(const ob_behaviour* asset, ob_behaviour_list list, uint32_t index,
                                       uint32_t position);
OB_API uint32_t ob_behaviour_find_choice(const ob_behaviour* asset, uint32_t key, const char* id);
OB_API const char* ob_behaviour_choice(const ob_behaviour* asset, uint32_t key, uint32_t position);

typedef int32_t ob_outcome;
enum { OB_SUCCESS = 0, OB_FAILURE = 1, OB_RUNNING = 2 };

/// An action that answers OB_RUNNING gets an update on each tick until it ends, or else one abort.
typedef int32_t ob_phase;
enum { OB_PHASE_START = 0, OB_PHASE_UPDATE = 1, OB_PHASE_ABORT = 2 };

typedef struct ob_behaviour_call {
    uint32_t agent, action, node;
    ob_phase phase;
    float seconds;  ///< Since the agent's last tick.
    uint32_t argument_count;
    const float* arguments;
    const uint32_t* keys;  ///< For each argument, the key that it names, or OB_NONE.
} ob_behaviour_call;

/// What a smart object does for one motive. An object's offers come in a row.
typedef struct ob_offer {
    uint32_t object;  ///< The game's own number, under 2^24.
    uint32_t motive;  ///< A key.
    float amount;
    float distance;  ///< In the engine's units.
} ob_offer;

/// Any function may be null. They may read the population and write its keys and facts, and must not destroy
/// it.
typedef struct ob_behaviour_game {
    ob_outcome (*act)(void* user, const ob_behaviour_call* call);
    /// Writes the offers of the smart objects that are free for the agent, and gives how many it wrote.
    uint32_t (*offers)(void* user, uint32_t agent, ob_offer* offers, uint32_t capacity);
    /// For debuggers: each node that was ticked, after its children.
    void (*visit)(void* user, uint32_t agent, uint32_t node, ob_outcome outcome);
    void* user;
} ob_behaviour_game;

typedef struct ob_population_options {
    ob_behaviour_game game;
    uint32_t agents;       ///< 64
    uint32_t teams;        ///< 8
    uint32_t facts;        ///< 1024
    uint32_t matches;      ///< 8192
    uint32_t plan_states;  ///< 8192, in one search.
    uint32_t plan_budget;  ///< 512 states a frame.
    uint32_t offers;       ///< 256, to one agent at once.
    uint64_t seed;
} ob_population_options;

OB_API ob_status ob_population_create(const ob_behaviour* asset, const ob_population_options* options,
                                      ob_population** population);
OB_API void ob_population_destroy(ob_population* population);

/// OB_NOT_POSSIBLE when it is full or in a tick, or there is no such team.
OB_API ob_status ob_population_add(ob_population* population, uint32_t behaviour, uint32_t team,
                                   uint32_t* agent);
/// Both abort the agent's running actions. A restart keeps its blackboard and facts.
OB_API void ob_population_remove(ob_population* population, uint32_t agent);
OB_API void ob_population_restart(ob_population* population, uint32_t agent);

OB_API float ob_population_get(const ob_population* population, uint32_t agent, uint32_t key);
OB_API ob_status ob_population_set(ob_population* population, uint32_t agent, uint32_t key, float value);
OB_API ob_vec3 ob_population_get_point(const ob_population* population, uint32_t agent, uint32_t key);
OB_API ob_status ob_population_set_point(ob_population* population, uint32_t agent, uint32_t key,
                                         ob_vec3 point);

typedef int32_t ob_audience;
enum { OB_FOR_SELF = 0, OB_FOR_TEAM = 1, OB_FOR_EVERYONE = 2 };

/// Asserts a fact, or retracts it. OB_OUT_OF_MEMORY when it or a match found no room.
OB_API ob_status ob_population_set_fact(ob_population* population, uint32_t agent, uint32_t relation,
                                        const float* fields, uint32_t field_count, ob_audience audience,
                                        bool holds);
OB_API bool ob_population_knows(const ob_population* population, uint32_t agent, uint32_t relation,
                                const float* fields, uint32_t field_count);

OB_API void ob_population_tick(ob_population* population, float seconds);
/// In place of a tick of all: begin the frame, and tick those who are due.
OB_API void ob_population_begin_frame(ob_population* population);
OB_API ob_outcome ob_population_tick_agent(ob_population* population, uint32_t agent, float seconds);

/// Of an option, a state's strongest fuzzy transition, or a sensor, unit or motor.
OB_API float ob_population_score(const ob_population* population, uint32_t agent, uint32_t node);
/// The steps that are left, as nodes.
OB_API ob_status ob_population_plan(const ob_population* population, uint32_t agent, uint32_t planner,
                                    uint32_t* steps, uint32_t capacity, uint32_t* count);

OB_API ob_status ob_population_save(const ob_population* population, void* bytes, size_t capacity,
                                    size_t* size);
/// With another bake, both keep agents, keys and facts by id, and restart the deciders. Find indices again.
OB_API ob_status ob_population_load(ob_population* population, const void* bytes, size_t size);
OB_API ob_status ob_population_reload(ob_population* population, const ob_behaviour* asset);
