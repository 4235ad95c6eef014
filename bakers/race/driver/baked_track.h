// A baked track as plain data, and the function that makes an .obrace of it.
// Places are on the track's map, in the source's own coordinates: x east, y north, z up.
#pragma once

#include <ovenbird/race.h>

#include <string>
#include <vector>

#include "formats/baked/race.h"
#include "formats/common/asset_writer.h"

namespace ovenbird::race {

struct BakedRoadPoint {
    double x = 0;
    double y = 0;
    float z = 0;
    float left = 0;  ///< Widths.
    float right = 0;
    float bank = 0;  ///< Radians; positive where the right edge is higher.
    float grip = 1;
};

struct BakedLinePoint {
    double x = 0;
    double y = 0;
    float speed = 0;
};

/// Points on a smooth curve, close enough for three in a row to give its curvature. They are stored as they
/// are. A closed line does not repeat its first point, and starts near the road's first.
struct BakedLine {
    std::vector<BakedLinePoint> points;
    double lap_time = 0;
};

/// The shares of the car's grip that the driver uses from one place on the road to the next.
struct Effort {
    float road_distance = 0;  ///< Where it starts.
    float cornering = 1;
    float braking = 1;
    float traction = 1;
};

/// What `tune_driver` finds. The default is a cautious driver.
struct DriverTuning {
    std::optional<baked::race::Gains> gains;
    std::vector<Effort> efforts;  ///< By rising distance.
    double lap_time = 0;
    double untuned_lap_time = 0;
};

struct BakedClass {
    std::string id = "default";
    Car car;  ///< Its `grip` is ignored for the one below.
    std::vector<Grip> grip{Grip{}};
    BakedLine racing;
    BakedLine left;  ///< Either may be empty. Cars on the two should have room to run side by side.
    BakedLine right;
    double first_guess_lap_time = 0;
    DriverTuning driver;
};

struct BakedTrack {
    std::string name;
    bool closed = true;
    float margin = 0.75F;
    std::vector<BakedRoadPoint> road;  ///< The centre line, as finely as a BakedLine.
    /// Its middle, from a point on the road to a later one. Empty for none.
    std::vector<BakedRoadPoint> pit_lane;
    float pit_speed_limit = 22;
    std::vector<BakedClass> classes;
};

/// Works out the rest: headings, curvatures, heights, room, the pit lane's speeds and the driver's targets.
/// It needs a class, and two points in the road and in each racing line (three if closed).
/// `Asset::open` refuses the result if a number is out of the ranges in runtime/src/race/asset.cpp.
Bytes write_track(const BakedTrack& track);
/// The same, for a caller that adds arrays of its own.
void add_track(const BakedTrack& track, AssetWriter& writer);

}  // namespace ovenbird::race
