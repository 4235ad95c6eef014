// Sight, hearing, memory and where to search. <ovenbird/senses.h> explains each call.
#pragma once

#include <ovenbird/c/nav.h>

/// Sight and hearing for any number of characters on one mesh.
typedef struct ob_senses ob_senses;
/// What one character remembers: up to 8 targets.
typedef struct ob_senses_memory ob_senses_memory;
/// The cells that a level's occupancy maps share. Threads may share it.
typedef struct ob_senses_grid ob_senses_grid;
/// The chance that one lost target is in each cell.
typedef struct ob_senses_map ob_senses_map;

typedef struct ob_senses_options {
    const ob_nav_overlay* overlay;  ///< The game's gates.
    /// The game's own line of sight. Without it, sight goes along the mesh.
    bool (*line_of_sight)(void* user, const ob_vec3* eye, const ob_vec3* target);
    void* user;
    float gate_muffling;  ///< 8 m.
} ob_senses_options;

typedef struct ob_senses_observer {
    ob_nav_location location;  ///< Of its feet.
    ob_vec3 forward;
    float range;       ///< 20 m.
    float angle;       ///< The cone's whole width: 120 degrees.
    float all_round;   ///< 1 m.
    float eye_height;  ///< 1.6 m.
} ob_senses_observer;

typedef struct ob_senses_heard {
    float loudness;  ///< From 1 at the source to 0, where it is not heard.
    float distance;  ///< Along the path.
    ob_vec3 from;    ///< The source, or the last corner that the sound came round.
} ob_senses_heard;

OB_API ob_status ob_senses_create(const ob_nav* nav, uint32_t profile, const ob_senses_options* options,
                                  ob_senses** senses);
OB_API void ob_senses_destroy(ob_senses* senses);
/// How well it sees someone whose feet are at `target`, from 0 to 1.
OB_API float ob_senses_see(ob_senses* senses, const ob_senses_observer* observer, ob_vec3 target);
/// `range` is the length of path after which the noise has died away.
OB_API ob_status ob_senses_hear(ob_senses* senses, const ob_nav_location* listener, ob_vec3 source,
                                float range, ob_senses_heard* heard);

typedef int32_t ob_senses_sense;
enum { OB_SENSES_SIGHT = 0, OB_SENSES_HEARING = 1, OB_SENSES_TOLD = 2 };

typedef struct ob_senses_recollection {
    uint32_t target;             ///< The game's own number for it.
    ob_vec3 position, velocity;  ///< As last known.
    ob_nav_location reckoned;    ///< Where it is if it kept that velocity for a while.
    float age;
    float confidence;
    ob_senses_sense sense;
} ob_senses_recollection;

/// Full confidence fades in `span` (10 s). Dead reckoning looks `horizon` (3 s) ahead.
OB_API ob_status ob_senses_memory_create(const ob_senses* senses, float span, float horizon,
                                         ob_senses_memory** memory);
OB_API void ob_senses_memory_destroy(ob_senses_memory* memory);
/// False when it is not taken in: the memory is full of surer things, or the confidence is 0.
OB_API bool ob_senses_memory_notice(ob_senses_memory* memory, uint32_t target, ob_vec3 position,
                                    ob_vec3 velocity, float confidence, ob_senses_sense sense);
OB_API ob_status ob_senses_memory_update(ob_senses_memory* memory, float seconds);
OB_API ob_status ob_senses_memory_forget(ob_senses_memory* memory, uint32_t target);
/// The most confident first.
OB_API ob_status ob_senses_memory_recall(const ob_senses_memory* memory, ob_senses_recollection* items,
                                         uint32_t capacity, uint32_t* count);

/// `spacing` is 1.5 m unless given.
OB_API ob_status ob_senses_grid_create(const ob_nav* nav, uint32_t profile, float spacing,
                                       ob_senses_grid** grid);
OB_API void ob_senses_grid_destroy(ob_senses_grid* grid);

OB_API ob_status ob_senses_map_create(const ob_senses_grid* grid, ob_senses_map** map);
OB_API void ob_senses_map_destroy(ob_senses_map* map);
/// The target is known to be here.
OB_API ob_status ob_senses_map_place(ob_senses_map* map, ob_vec3 position, ob_vec3 velocity);
OB_API ob_status ob_senses_map_spread(ob_senses_map* map, const ob_nav_overlay* overlay, float seconds,
                                      float speed);
/// Rules out what the observer sees.
OB_API ob_status ob_senses_map_look(ob_senses_map* map, ob_senses* senses,
                                    const ob_senses_observer* observer);
OB_API ob_status ob_senses_map_clear(ob_senses_map* map);
/// Nowhere once every place has been ruled out.
OB_API ob_status ob_senses_map_where_to_search(const ob_senses_map* map, ob_nav_location* location);
/// An upright line on each cell, as tall as its chance.
OB_API ob_status ob_senses_map_draw(const ob_senses_map* map, const ob_draw* draw);
