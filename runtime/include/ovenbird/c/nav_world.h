// Levels in play: obstacles, streaming, knowledge, claims, node queries, flow fields and sliced searches.
// docs/nav-world.md explains them. Each `load` takes state from any bake of the level, and counts in
// `dropped`, which may be null, what it could not keep. A time of 0 seconds means for ever.
#pragma once

#include <ovenbird/c/nav.h>

typedef struct ob_nav_knowledge ob_nav_knowledge;
typedef struct ob_nav_claims ob_nav_claims;
typedef struct ob_nav_planner ob_nav_planner;

OB_API ob_status ob_nav_overlay_save(const ob_nav_overlay* overlay, void* bytes, size_t capacity,
                                     size_t* size);
OB_API ob_status ob_nav_overlay_load(ob_nav_overlay* overlay, const void* bytes, size_t size,
                                     uint32_t* dropped);

// ---- A mesh that changes. These calls allocate, and no other thread may use the level during them.

/// From now on, every call with this profile, and every object created for it, sees its obstacles and tiles.
OB_API ob_status ob_nav_live_create(ob_nav* nav, uint32_t profile);
/// Changes take effect here.
OB_API ob_status ob_nav_live_commit(ob_nav* nav, uint32_t profile);

/// An upright box or cylinder, at its true size.
typedef struct ob_nav_obstacle {
    ob_vec3 position;  ///< The middle of its underside.
    ob_vec3 facing;    ///< Along its depth.
    float half_width, half_depth, radius, height;
} ob_nav_obstacle;

/// Places or moves one. Null removes it.
OB_API ob_status ob_nav_live_set_obstacle(ob_nav* nav, uint32_t profile, uint64_t id,
                                          const ob_nav_obstacle* obstacle);
OB_API ob_status ob_nav_live_save(const ob_nav* nav, uint32_t profile, void* bytes, size_t capacity,
                                  size_t* size);
OB_API ob_status ob_nav_live_load(ob_nav* nav, uint32_t profile, const void* bytes, size_t size);

/// How much of an .obtiles file is for ob_nav_open, told from its first 32 bytes.
OB_API ob_status ob_nav_resident_size(const void* start, size_t size, size_t* resident);
/// Unloads the tiles further than `keep` from all of up to 16 points, and lists those to load within `load`.
OB_API ob_status ob_nav_live_focus(ob_nav* nav, uint32_t profile, const ob_vec3* points, uint32_t point_count,
                                   float load, float keep, uint32_t* tiles, uint32_t capacity,
                                   uint32_t* count);
/// Where a tile's bytes are in the .obtiles file.
OB_API ob_status ob_nav_live_tile_range(const ob_nav* nav, uint32_t profile, uint32_t tile, uint64_t* offset,
                                        uint32_t* size);
/// Copies the bytes.
OB_API ob_status ob_nav_live_load_tile(ob_nav* nav, uint32_t profile, uint32_t tile, const void* bytes,
                                       size_t size);
OB_API ob_status ob_nav_live_unload_tile(ob_nav* nav, uint32_t profile, uint32_t tile);

// ---- What one agent knows. It starts out knowing everything.

typedef struct ob_nav_place {
    ob_vec3 centre;
    float radius;
    float vertical;  ///< Up and down. The default is 2 m.
} ob_nav_place;

/// The defaults are 64 discoveries and 8 places to avoid.
OB_API ob_status ob_nav_knowledge_create(const ob_nav* nav, uint32_t discoveries, uint32_t avoided,
                                         ob_nav_knowledge** knowledge);
OB_API void ob_nav_knowledge_destroy(ob_nav_knowledge* knowledge);
/// OB_NONE means every area.
OB_API ob_status ob_nav_knowledge_set_area_known(ob_nav_knowledge* knowledge, uint32_t area, bool known);
/// 0 leaves the cost to the overlay.
OB_API ob_status ob_nav_knowledge_set_area_cost(ob_nav_knowledge* knowledge, uint32_t area, float cost);
/// A zero direction lifts the rule.
OB_API ob_status ob_nav_knowledge_set_one_way(ob_nav_knowledge* knowledge, uint32_t area, ob_vec3 direction);
OB_API ob_status ob_nav_knowledge_discover(ob_nav_knowledge* knowledge, const ob_nav_place* place,
                                           float seconds);
OB_API ob_status ob_nav_knowledge_forget(ob_nav_knowledge* knowledge, const ob_nav_place* place);
/// An `extra_cost` of 0 or infinity keeps paths out. A null place stops avoiding it.
OB_API ob_status ob_nav_knowledge_avoid(ob_nav_knowledge* knowledge, uint32_t id, const ob_nav_place* place,
                                        float extra_cost, float seconds);
OB_API ob_status ob_nav_knowledge_advance(ob_nav_knowledge* knowledge, float seconds);
OB_API ob_status ob_nav_knowledge_save(const ob_nav_knowledge* knowledge, void* bytes, size_t capacity,
                                       size_t* size);
OB_API ob_status ob_nav_knowledge_load(ob_nav_knowledge* knowledge, const void* bytes, size_t size,
                                       uint32_t* dropped);

// ---- Who holds which node or route. An owner is any number but OB_NONE.

/// The defaults are 10 s, 3 m, 20 and 3 m.
typedef struct ob_nav_reservation {
    float seconds, width, extra_cost, free_ends;
} ob_nav_reservation;

/// The defaults are 256 claims of nodes and 64 legs of paths.
OB_API ob_status ob_nav_claims_create(const ob_nav* nav, uint32_t nodes, uint32_t legs,
                                      ob_nav_claims** claims);
OB_API void ob_nav_claims_destroy(ob_nav_claims* claims);
/// OB_NOT_POSSIBLE when there is no room.
OB_API ob_status ob_nav_claims_claim(ob_nav_claims* claims, uint32_t node, uint32_t owner, float seconds);
/// OB_NONE releases all the owner's nodes, and its path.
OB_API ob_status ob_nav_claims_release(ob_nav_claims* claims, uint32_t node, uint32_t owner);
OB_API uint32_t ob_nav_claims_holder(const ob_nav_claims* claims, uint32_t node, uint32_t index);
OB_API ob_status ob_nav_claims_reserve_nodes(ob_nav_claims* claims, const uint32_t* route, uint32_t count,
                                             uint32_t owner, float seconds);
/// Of up to 128 points.
OB_API ob_status ob_nav_claims_reserve_path(ob_nav_claims* claims, const ob_nav_point* points, uint32_t count,
                                            uint32_t owner, const ob_nav_reservation* reservation);
OB_API ob_status ob_nav_claims_advance(ob_nav_claims* claims, float seconds);
OB_API ob_status ob_nav_claims_save(const ob_nav_claims* claims, void* bytes, size_t capacity, size_t* size);
OB_API ob_status ob_nav_claims_load(ob_nav_claims* claims, const void* bytes, size_t size, uint32_t* dropped);

// ---- Searches.

/// More values of ob_nav_path_status.
enum {
    OB_NAV_SEARCHING = 5,
    OB_NAV_NO_KNOWN_PATH = 6,  ///< There is a path, but not one that the agent's knowledge allows.
    OB_NAV_MISSING_TILES = 7
};

typedef struct ob_nav_search {
    ob_nav_path_options path;
    const ob_nav_knowledge* knowledge;
    const ob_nav_claims* claims;
    uint32_t owner;
    bool through_gates;
} ob_nav_search;

typedef struct ob_nav_answer {
    ob_nav_path path;
    uint32_t missing_tile;  ///< The one to load next.
    uint32_t version;       ///< From a planner: it rises with each answer in the slot.
    bool stale;             ///< From a planner: a new search is due.
} ob_nav_answer;

OB_API ob_status ob_nav_query_search(ob_nav_query* query, const ob_nav_location* from,
                                     const ob_nav_location* to, const ob_nav_search* search,
                                     ob_nav_point* points, uint32_t capacity, ob_nav_answer* answer);

typedef struct ob_nav_node_filter {
    const char* type;  ///< Null for any; for cover, "cover".
    const char* tag;
    float max_distance;
    bool by_cost;
    // For cover.
    bool can_fire;
    float min_threat_distance;  ///< The default is 3 m.
} ob_nav_node_filter;

/// The nearest free node by path, or OB_NONE. With a threat, only one that is hidden from it.
OB_API uint32_t ob_nav_query_nearest_node(ob_nav_query* query, const ob_nav_location* from,
                                          const ob_vec3* threat, const ob_nav_node_filter* filter,
                                          const ob_nav_search* search);
/// Along the joins between nodes. The count is 0 when there is no free route.
OB_API ob_status ob_nav_query_node_route(ob_nav_query* query, uint32_t from, uint32_t to,
                                         const ob_nav_search* search, uint32_t* nodes, uint32_t capacity,
                                         uint32_t* count);

/// The defaults are 64 slots, each with 64 points.
OB_API ob_status ob_nav_planner_create(const ob_nav* nav, uint32_t profile, uint32_t slots, uint32_t points,
                                       ob_nav_planner** planner);
OB_API void ob_nav_planner_destroy(ob_nav_planner* planner);
/// The slot is searched again after every change, and keeps what `search` names alive, until a null `from`
/// cancels it. A null `to` only moves the start of the next search.
OB_API ob_status ob_nav_planner_request(ob_nav_planner* planner, uint32_t slot, const ob_nav_location* from,
                                        const ob_nav_location* to, const ob_nav_search* search);
/// Searches about `budget` polygons, and gives how many slots still wait.
OB_API uint32_t ob_nav_planner_update(ob_nav_planner* planner, uint32_t budget);
/// The point count is of those that the planner has kept.
OB_API ob_status ob_nav_planner_path(const ob_nav_planner* planner, uint32_t slot, ob_nav_point* points,
                                     uint32_t capacity, ob_nav_answer* answer);

// ---- Flow fields.

typedef struct ob_nav_flow_sample {
    ob_vec3 direction;
    float
        distance;  ///< To the nearest goal, each stretch at its cost. Negative where the field leads nowhere.
    uint32_t link;  ///< Where the way goes on by a link.
    uint32_t goal;  ///< The node, in a goal's cell.
    bool link_reversed;
} ob_nav_flow_sample;

OB_API uint32_t ob_nav_find_flow_field(const ob_nav* nav, const char* id);
OB_API ob_status ob_nav_flow(const ob_nav* nav, uint32_t profile, uint32_t field, const ob_nav_location* at,
                             ob_nav_flow_sample* sample);
