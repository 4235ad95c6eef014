// Levels (.obnav): what the designer placed, and paths. `profile` is an agent profile's index, from 0.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_nav ob_nav;
/// What differs from the level as it was baked. Null means nothing. Threads may share one while none changes
/// it.
typedef struct ob_nav_overlay ob_nav_overlay;
/// Scratch memory for searching one profile's mesh.
typedef struct ob_nav_query ob_nav_query;

OB_API ob_status ob_nav_open(const void* bytes, size_t size, const ob_options* options, ob_nav** nav);
OB_API void ob_nav_close(ob_nav* nav);

typedef int32_t ob_nav_list;
enum {
    OB_NAV_PROFILES = 0,
    OB_NAV_AREAS = 1,
    OB_NAV_GATES = 2,
    OB_NAV_LINKS = 3,
    OB_NAV_NODES = 4,
    OB_NAV_ROUTES = 5
};

OB_API uint32_t ob_nav_count(const ob_nav* nav, ob_nav_list list);
OB_API uint32_t ob_nav_find(const ob_nav* nav, ob_nav_list list, const char* id);
OB_API const char* ob_nav_id(const ob_nav* nav, ob_nav_list list, uint32_t index);

/// A point on one mesh of one bake. To keep a place, keep its position.
typedef struct ob_nav_location {
    ob_vec3 position;
    uint32_t tile;  ///< OB_NONE when the point is nowhere, which every query accepts.
    uint32_t polygon;
} ob_nav_location;

typedef struct ob_nav_profile_info {
    float radius, height, climb;
    float slope;       ///< Degrees.
    ob_vec3 min, max;  ///< The mesh's bounds.
} ob_nav_profile_info;

typedef struct ob_nav_link_info {
    const char* type;
    ob_vec3 from, to;
    float cost;     ///< A factor on its length.
    uint32_t gate;  ///< The link is shut while this gate is.
    bool two_way;
} ob_nav_link_info;

typedef struct ob_nav_node_info {
    const char* type;
    ob_vec3 position;  ///< As placed.
    ob_vec3 facing;    ///< A unit vector.
    float radius;
    uint32_t tag_count, property_count;
} ob_nav_node_info;

typedef int32_t ob_nav_property_type;
enum { OB_NAV_TEXT = 0, OB_NAV_NUMBER = 1, OB_NAV_FLAG = 2 };

typedef struct ob_nav_property {
    const char* key;
    const char* text;
    double number;  ///< A flag is 0 or 1.
    ob_nav_property_type type;
} ob_nav_property;

typedef struct ob_nav_stop {
    uint32_t node;
    float wait;
} ob_nav_stop;

typedef struct ob_nav_route_info {
    const ob_nav_stop* stops;  ///< In the asset.
    uint32_t stop_count;
    bool loop;  ///< Otherwise it is walked back and forth.
} ob_nav_route_info;

typedef struct ob_nav_ground_info {
    uint32_t area, gate, island;
} ob_nav_ground_info;

OB_API ob_status ob_nav_profile(const ob_nav* nav, uint32_t profile, ob_nav_profile_info* info);
OB_API ob_status ob_nav_link(const ob_nav* nav, uint32_t link, ob_nav_link_info* info);
OB_API ob_status ob_nav_route(const ob_nav* nav, uint32_t route, ob_nav_route_info* info);
OB_API ob_status ob_nav_node(const ob_nav* nav, uint32_t node, ob_nav_node_info* info);
OB_API const char* ob_nav_node_tag(const ob_nav* nav, uint32_t node, uint32_t index);
OB_API ob_status ob_nav_node_property(const ob_nav* nav, uint32_t node, uint32_t index,
                                      ob_nav_property* property);
/// Nowhere for a node that is off this mesh.
OB_API ob_status ob_nav_node_location(const ob_nav* nav, uint32_t profile, uint32_t node,
                                      ob_nav_location* location);
/// The nodes that this one leads to.
OB_API ob_status ob_nav_node_joins(const ob_nav* nav, uint32_t profile, uint32_t node, uint32_t* nodes,
                                   uint32_t capacity, uint32_t* count);
OB_API ob_status ob_nav_ground(const ob_nav* nav, uint32_t profile, const ob_nav_location* at,
                               ob_nav_ground_info* info);

/// How far a point may move to land on the mesh. The defaults are 1 m and 2 m.
typedef struct ob_nav_snap {
    float sideways, vertical;
} ob_nav_snap;

typedef struct ob_nav_hit {
    ob_nav_location end;  ///< The target, or where the ray was stopped.
    ob_vec3 normal;       ///< Of what stopped it.
    bool blocked;
} ob_nav_hit;

/// The nearest point that is not in a closed gate or a forbidden area. It may be nowhere.
OB_API ob_status ob_nav_nearest(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                                ob_vec3 point, const ob_nav_snap* snap, ob_nav_location* nearest);
/// Walks a straight line, seen from above, until something stops it.
OB_API ob_status ob_nav_raycast(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                                const ob_nav_location* from, ob_vec3 to, ob_nav_hit* hit);
/// Moves toward a target, sliding along whatever is in the way. For the short steps of a frame.
OB_API ob_status ob_nav_slide(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                              const ob_nav_location* from, ob_vec3 to, ob_nav_location* end);

enum {
    OB_NAV_DRAW_GROUND = 1,
    OB_NAV_DRAW_WALLS = 2,
    OB_NAV_DRAW_EDGES = 4,
    OB_NAV_DRAW_LINKS = 8,
    OB_NAV_DRAW_NODES = 16
};
/// `parts` is a sum of the above, or 0 for all.
OB_API ob_status ob_nav_draw(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                             uint32_t parts, const ob_draw* draw);

OB_API ob_status ob_nav_overlay_create(const ob_nav* nav, ob_nav_overlay** overlay);
OB_API void ob_nav_overlay_destroy(ob_nav_overlay* overlay);
/// Moves to a rebaked level, and keeps by id what the game changed. After an error it is as it was.
OB_API ob_status ob_nav_overlay_reload(ob_nav_overlay* overlay, const ob_nav* nav);
OB_API ob_status ob_nav_overlay_set_gate_open(ob_nav_overlay* overlay, uint32_t gate, bool open);
OB_API ob_status ob_nav_overlay_set_link_enabled(ob_nav_overlay* overlay, uint32_t link, bool enabled);
/// From 0.001 to 1,000,000, or infinity to forbid the area.
OB_API ob_status ob_nav_overlay_set_area_cost(ob_nav_overlay* overlay, uint32_t area, float cost);
OB_API bool ob_nav_overlay_gate_open(const ob_nav_overlay* overlay, uint32_t gate);
OB_API bool ob_nav_overlay_link_enabled(const ob_nav_overlay* overlay, uint32_t link);
OB_API float ob_nav_overlay_area_cost(const ob_nav_overlay* overlay, uint32_t area);

/// `open_nodes` is how many branches a search can hold at once. 0 chooses from the mesh's size.
OB_API ob_status ob_nav_query_create(const ob_nav* nav, uint32_t profile, uint32_t open_nodes,
                                     ob_nav_query** query);
OB_API void ob_nav_query_destroy(ob_nav_query* query);

typedef int32_t ob_nav_path_status;
enum {
    OB_NAV_COMPLETE = 0,
    OB_NAV_PARTIAL = 1,  ///< The path ends at the reachable point nearest to the goal.
    // With these there are no points.
    OB_NAV_OFF_MESH = 2,
    OB_NAV_UNREACHABLE = 3,
    OB_NAV_OUT_OF_SCRATCH = 4
};

typedef struct ob_nav_path_options {
    const ob_nav_overlay* overlay;
    bool exact;  ///< The true shortest path, with every area that is not forbidden at cost 1.
    bool no_partial;
} ob_nav_path_options;

typedef struct ob_nav_point {
    ob_nav_location at;
    uint32_t link;  ///< The link that leads from here to the next point.
} ob_nav_point;

typedef struct ob_nav_path {
    ob_nav_path_status status;
    uint32_t point_count;  ///< Both ends and the corners.
    float length;          ///< Seen from above.
    float cost;
} ob_nav_path;

/// OB_OK means that the search ran: `path->status` says what it found.
OB_API ob_status ob_nav_query_find_path(ob_nav_query* query, const ob_nav_location* from,
                                        const ob_nav_location* to, const ob_nav_path_options* options,
                                        ob_nav_point* points, uint32_t capacity, ob_nav_path* path);
/// Whether a path would be complete, at far less cost.
OB_API bool ob_nav_query_reachable(ob_nav_query* query, const ob_nav_overlay* overlay,
                                   const ob_nav_location* from, const ob_nav_location* to);
/// A point that can be reached from `from`, uniform by area.
OB_API ob_status ob_nav_query_random_point(ob_nav_query* query, const ob_nav_overlay* overlay,
                                           const ob_nav_location* from, ob_random* random,
                                           ob_nav_location* point);
