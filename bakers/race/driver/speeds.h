// Turns the shares of grip that a driver dares to use into speeds along a line.
#pragma once

#include "bakers/race/driver/baked_track.h"

namespace ovenbird::race {

/// Before any tuning.
inline constexpr Effort kCautiousEffort{.cornering = 0.8F, .braking = 0.8F, .traction = 0.9F};
baked::race::Gains default_gains(const Car& car);

class SpeedPlanner {
public:
    /// The points' own speeds are never passed, so the line's hints and end speeds hold. `lap_length` is the
    /// road's, or 0 if that is open. The points and the car's grip table must outlive the planner.
    SpeedPlanner(std::span<const baked::race::Point> points, bool closed, float lap_length, const Car& car);

    /// A speed for each point. `efforts` is not empty.
    std::vector<float> plan(std::span<const Effort> efforts) const;

private:
    /// The share of the sideways grip in use at a point, and the grip that there is.
    std::pair<float, Grip> grip_at(const baked::race::Point& point, float speed) const;

    std::span<const baked::race::Point> points_;
    bool closed_;
    float lap_length_;
    Car car_;
    std::vector<float> corner_speeds_;  ///< With all the grip.
};

/// The index of the effort that holds at a distance along the road. On a circuit the last runs on to the
/// first.
std::size_t effort_at(std::span<const Effort> efforts, float road_distance, float lap_length);

}  // namespace ovenbird::race
