// Tracks whose geometry is known in closed form, so that tests need no baker.
#pragma once

#include <ovenbird/race_driver.h>

#include <functional>

#include "bakers/race/driver/baked_track.h"

namespace ovenbird::race::test {

struct Stretch {
    double length;
    double radius = 0;  ///< Positive turns left, and 0 is straight.
};

/// From the origin along +x, with a point about every `spacing` metres.
std::vector<BakedRoadPoint> road_of(const std::vector<Stretch>& stretches, float half_width,
                                    double spacing = 1);

/// The racing line is the centre line, and the side lines run halfway to each edge. Their speeds are the
/// limit.
BakedTrack track_on(std::vector<BakedRoadPoint> road, bool closed = true, const BakedClass& car = {});

BakedTrack ring(double radius = 50, float half_width = 5);
/// x = 100 sin t, y = 50 sin 2t.
BakedTrack figure_of_eight();
/// 630 m with six bends, one to the right. `scale` shrinks the car too.
BakedTrack circuit(float scale = 1, BakedClass car = {});
/// Leaves the circuit's first straight to the right, and joins it again.
std::vector<BakedRoadPoint> circuit_pit_lane();

/// An asset with its bytes.
struct Opened {
    explicit Opened(const BakedTrack& track);
    Opened(const Opened&) = delete;

    Bytes bytes;
    Asset asset;
    CarClass car_class;
};

/// One reference car with its driver.
struct Solo {
    Solo(const CarClass& car_class, const CarState& start, const DriverOptions& options = {});

    /// Calls `each` after every step.
    void run(float seconds, const std::function<void()>& each = {});
    /// The seconds that it takes to gain that distance along the road, up to ten minutes.
    double time_to_cover(double metres);
    float speed() const { return plan_length(body.state.velocity); }

    ReferenceCar body;
    Driver driver;
    std::vector<Rival> rivals;
    float step = 1.0F / 60;
    float least_clearance = 1e9F;
};

}  // namespace ovenbird::race::test
