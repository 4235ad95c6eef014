// Racing lines (.obrace): look a track up, follow cars round it, and drive them.
// Steering, yaw rates, offsets and curvatures are positive to the car's left, whatever the engine's axes.
#pragma once

#include <ovenbird/c/core.h>

typedef struct ob_race ob_race;
typedef struct ob_race_tracker ob_race_tracker;
typedef struct ob_race_driver ob_race_driver;
typedef struct ob_race_traffic ob_race_traffic;

OB_API ob_status ob_race_open(const void* bytes, size_t size, const ob_options* options, ob_race** race);
OB_API void ob_race_close(ob_race* race);

typedef int32_t ob_race_list;
enum { OB_RACE_CARS = 0 };  ///< The classes of car. Each `car` below is an index into this.

OB_API uint32_t ob_race_count(const ob_race* race, ob_race_list list);
OB_API uint32_t ob_race_find(const ob_race* race, ob_race_list list, const char* id);
OB_API const char* ob_race_id(const ob_race* race, ob_race_list list, uint32_t index);

typedef int32_t ob_race_route;
enum { OB_RACE_RACING = 0, OB_RACE_LEFT = 1, OB_RACE_RIGHT = 2, OB_RACE_PIT = 3, OB_RACE_CENTRE = -1 };

typedef struct ob_race_car_info {
    float width, length, wheelbase, top_speed;
    float max_steer;  ///< The front wheels' angle at full lock, in radians.
    float driven_lap_time;
} ob_race_car_info;

typedef struct ob_race_line_info {
    float length;
    float lap_time;  ///< Of a point mass. 0 for the centre line and the pit lane.
    bool closed;
} ob_race_line_info;

typedef struct ob_race_point {
    ob_vec3 position, direction;
    float road_distance;  ///< Along the centre line.
    float curvature, speed, room_left, room_right;
    float bank;  ///< Radians; positive where the right edge is higher.
    float grip;
} ob_race_point;

OB_API ob_status ob_race_car(const ob_race* race, uint32_t car, ob_race_car_info* info);
/// These two give OB_NOT_POSSIBLE for a line that the track lacks.
OB_API ob_status ob_race_line(const ob_race* race, uint32_t car, ob_race_route route,
                              ob_race_line_info* info);
OB_API ob_status ob_race_sample(const ob_race* race, uint32_t car, ob_race_route route, double distance,
                                ob_race_point* point);
OB_API ob_status ob_race_draw(const ob_race* race, uint32_t car, const ob_draw* draw);

/// Of a car's centre of mass, at the height of the road.
typedef struct ob_race_state {
    ob_vec3 position, velocity, forward;
    float yaw_rate;  ///< Radians a second.
} ob_race_state;

/// At rest on a staggered grid, where 0 is pole.
OB_API ob_status ob_race_grid_start(const ob_race* race, uint32_t car, uint32_t place, uint32_t places,
                                    ob_race_state* state);
/// At speed on the racing line.
OB_API ob_status ob_race_flying_start(const ob_race* race, uint32_t car, double distance,
                                      ob_race_state* state);

typedef struct ob_race_progress {
    double travelled;  ///< Along the centre line, over all laps. Negative on the grid.
    float distance;    ///< Within the lap.
    float offset;
    float clearance;  ///< To the nearer edge. Negative off the road.
    uint32_t laps;
    bool in_pit_lane;
} ob_race_progress;

/// For a car that no driver drives, such as the player's. It starts at `travelled`.
OB_API ob_status ob_race_tracker_create(const ob_race* race, double travelled, ob_race_tracker** tracker);
OB_API void ob_race_tracker_destroy(ob_race_tracker* tracker);
/// After a teleport, set `search`: it looks along the whole road, and wins or loses no lap.
OB_API ob_status ob_race_tracker_update(ob_race_tracker* tracker, const ob_race_state* state, bool search,
                                        ob_race_progress* progress);

/// A car, or anything else in the way.
typedef struct ob_race_rival {
    ob_vec3 position, velocity;
    float road_distance;  ///< The `distance` of its progress.
    float length, width;
    float lap_time;  ///< On its own, so that slower drivers let it by. 0 for the player.
} ob_race_rival;

OB_API ob_status ob_race_traffic_create(const ob_race* race, uint32_t capacity, ob_race_traffic** traffic);
OB_API void ob_race_traffic_destroy(ob_race_traffic* traffic);
/// Once a frame; it copies the cars. Drivers on many threads may then read it at once.
OB_API ob_status ob_race_traffic_update(ob_race_traffic* traffic, const ob_race_rival* cars, uint32_t count);

typedef struct ob_race_driver_options {
    uint64_t seed;
    double travelled;  ///< Roughly, to keep the laps of a saved game.
    float catch_up;    ///< The most that the gap may change the pace: up to 0.2, and by default 0.04.
    bool no_mistakes;
} ob_race_driver_options;

typedef struct ob_race_controls {
    float steer;            ///< From -1 to 1, of full lock.
    float throttle, brake;  ///< From 0 to 1.
    bool reverse;
} ob_race_controls;

typedef int32_t ob_race_activity;
enum {
    OB_RACE_DRIVING = 0,
    OB_RACE_FOLLOWING = 1,
    OB_RACE_OVERTAKING = 2,
    OB_RACE_GIVING_ROOM = 3,
    OB_RACE_CATCHING_SLIDE = 4,
    OB_RACE_REJOINING = 5,
    OB_RACE_REVERSING = 6,
    OB_RACE_PITTING = 7,
    OB_RACE_STOPPED = 8
};

/// `skill` goes from 0 to 1.
OB_API ob_status ob_race_driver_create(const ob_race* race, uint32_t car, const ob_race_state* state,
                                       float skill, const ob_race_driver_options* options,
                                       ob_race_driver** driver);
OB_API void ob_race_driver_destroy(ob_race_driver* driver);
/// Moves to a rebaked track, keeping its laps and its options. OB_UNRELATED if that lacks its class of car.
OB_API ob_status ob_race_driver_reload(ob_race_driver* driver, const ob_race* race,
                                       const ob_race_state* state);
/// `self` is this car's index in the traffic, which may be null.
OB_API ob_status ob_race_driver_update(ob_race_driver* driver, const ob_race_state* state, float seconds,
                                       const ob_race_traffic* traffic, uint32_t self,
                                       ob_race_controls* controls);
/// For a game with no physics of its own: after each update, moves `state` as the reference car would.
OB_API ob_status ob_race_driver_step_car(ob_race_driver* driver, const ob_race_controls* controls,
                                         float seconds, ob_race_state* state);
/// Slot mode, in place of those two, for a car out of sight. Switch either way at any time.
OB_API ob_status ob_race_driver_glide(ob_race_driver* driver, float seconds, const ob_race_traffic* traffic,
                                      uint32_t self, ob_race_state* state);
/// After a teleport.
OB_API void ob_race_driver_relocate(ob_race_driver* driver, const ob_race_state* state);
OB_API void ob_race_driver_set_skill(ob_race_driver* driver, float skill);
/// Catch-up: how many seconds this car is behind the player, or negative when ahead.
OB_API void ob_race_driver_set_gap(ob_race_driver* driver, float seconds_behind);
/// Waits at a share `box` of the pit lane's length. OB_NOT_POSSIBLE without a pit lane.
OB_API ob_status ob_race_driver_request_pit(ob_race_driver* driver, float wait_seconds, float box);
OB_API ob_status ob_race_driver_progress(const ob_race_driver* driver, ob_race_progress* progress);
/// This car, for the traffic.
OB_API ob_status ob_race_driver_rival(const ob_race_driver* driver, const ob_race_state* state,
                                      ob_race_rival* rival);
OB_API ob_race_activity ob_race_driver_activity(const ob_race_driver* driver);
