// The arrays of an .obrace. Places are on the track's map: x east, y north and z up, from Track's origin.
// Angles are in radians. Left and anticlockwise are positive.
#pragma once

#include "formats/baked/container.h"

namespace ovenbird::baked::race {

inline constexpr Tag kKind = tag("RACE");
inline constexpr std::uint32_t kVersion = 1;

inline constexpr std::uint32_t kMaxClasses = 64;
inline constexpr std::uint32_t kMaxGripRows = 64;
inline constexpr std::uint32_t kMaxPoints = 1'000'000;  ///< Of one line.

enum TrackFlag : std::uint32_t { kClosed = 1 };

struct Track {
    double origin_x;  ///< Zero unless the track lies too far out for floats.
    double origin_y;
    StringRef name;
    std::uint32_t flags;
    float margin;
    float pit_speed_limit;
    std::uint32_t unused;
};

/// A closed line ends with a copy of its first point, at its whole length.
struct Point {
    double x;  ///< Rounding to floats would show in the curvature of an exported line.
    double y;
    float z;
    float distance;       ///< Along this line, seen from above. Rises from 0.
    float road_distance;  ///< Along the centre line. Never falls, so it may run past either end of a lap.
    float along_x;        ///< The unit tangent.
    float along_y;
    float curvature;
    float speed;
    float room_left;
    float room_right;
    float bank;   ///< Positive where the right edge is higher, as in a banked left turn.
    float slope;  ///< Rise over run.
    float dip;    ///< Curvature seen from the side: negative on a crest.
    float grip;
    std::uint32_t unused;
};

/// How the driver answers an error. runtime/src/race/control.cpp has the formulas.
struct Gains {
    float preview;     ///< Seconds ahead at which the curvature is read.
    float offset;      ///< Sideways speed for each metre off the line.
    float heading;     ///< Yaw rate for each radian off course.
    float yaw;         ///< Steering for each rad/s of yaw rate missing.
    float understeer;  ///< Extra steering at the limit of grip.
    float slip;        ///< The rear tyres' slip angle at the limit of grip.
    float trust;       ///< 0 steers by the expected slip angle, and 1 by the measured.
    float speed;       ///< Acceleration for each m/s of speed missing.
    float lift;        ///< Share of speed given up for each car's width run wide.
    float pedal_lead;  ///< Seconds ahead at which the change of speed is read.
};

/// As ovenbird::race::Car.
struct Class {
    StringRef id;
    float mass, power, drag, top_speed;
    float width, length, wheelbase, mass_height, front_weight, max_steer, peak_slip;
    std::uint32_t drive;
    Gains gains;
    float lap_time;
    float first_guess_lap_time;
    float driven_lap_time;
    float left_lap_time;
    float right_lap_time;
    float untuned_lap_time;
};

/// An overtaking line as the driver sees it, abreast of one point of the racing line.
struct Lane {
    float offset;
    float turn;  ///< Its heading less the racing line's.
    float curvature;
    float target;  ///< The speed to drive at.
};

static_assert(sizeof(Track) == 40 && sizeof(Point) == 72 && sizeof(Class) == 120 && sizeof(Lane) == 16);

inline constexpr Tag kText = tag("TEXT");     ///< char
inline constexpr Tag kTrack = tag("TRAK");    ///< One Track.
inline constexpr Tag kRoad = tag("ROAD");     ///< Point: the centre line, whose room is the road's widths.
inline constexpr Tag kClasses = tag("CARS");  ///< Class, in the source's order.

// These have the class as their index.
inline constexpr Tag kGrip = tag("GRIP");     ///< Four floats: speed (rising), lateral, braking, traction.
inline constexpr Tag kRacing = tag("LINE");   ///< Point
inline constexpr Tag kLeft = tag("LEFT");     ///< Point. May be absent.
inline constexpr Tag kRight = tag("RGHT");    ///< Point. May be absent.
inline constexpr Tag kPit = tag("PITS");      ///< Point: the middle of the pit lane. Open, and may be absent.
inline constexpr Tag kTargets = tag("TRGT");  ///< float: the speed to drive at, for each point of kRacing.
inline constexpr Tag kLanes = tag("LANE");    ///< Lane: left and then right, for each point of kRacing.

}  // namespace ovenbird::baked::race
