// The inside of the public views, and the geometry of lines. All of it works on the map: x east, y north.
#pragma once

#include <ovenbird/race.h>

#include <algorithm>
#include <numbers>

#include "formats/baked/race.h"

namespace ovenbird::race {

namespace format = baked::race;

inline constexpr float kGravity = 9.81F;
inline constexpr float kFullTurn = 2 * std::numbers::pi_v<float>;

constexpr float squared(float value) {
    return value * value;
}

constexpr float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

/// NaN gives `low`.
constexpr float bounded(float value, float low, float high) {
    return value > low ? std::min(value, high) : low;
}

/// What is left of a friction ellipse's one axis when a share of the other is used.
inline float spare(float used) {
    return std::sqrt(std::max(0.0F, 1 - used * used));
}

/// The same place on a loop, within half a period of 0. A period of 0 changes nothing.
inline float shorter_way(float value, float period) {
    return std::abs(value) <= period / 2 || period == 0 ? value : std::remainder(value, period);
}

inline bool is_sane(Vec3 vector) {
    return dot(vector, vector) < 1e14F;
}

/// At one grip, a car's times and speeds go with the root of its size. This is 1 for the default car.
inline float beat_of(const Car& car) {
    return std::sqrt(car.wheelbase / Car().wheelbase);
}

/// The tyres' load, as a share of the car's weight.
inline float load_at(float speed, float curvature, float bank, float dip) {
    const float banking =
        bank == 0 ? 1 : std::cos(bank) + squared(speed) * curvature * std::sin(bank) / kGravity;
    return std::max(0.05F, banking + squared(speed) * dip / kGravity);
}

/// A place between two points of a line.
struct Spot {
    const format::Point* from = nullptr;
    std::uint32_t index = 0;
    float share = 0;
    float distance = 0;

    float operator[](float format::Point::* field) const {
        return mix(from[0].*field, from[1].*field, share);
    }
};

/// A spot with its place and direction, and where a position lies from there.
struct Foot : Spot {
    float x = 0;
    float y = 0;
    float along_x = 1;
    float along_y = 0;
    float offset = 0;
    float beyond = 0;  ///< Along the line: about 0, except past an open end.

    float clearance() const {
        return std::min((*this)[&format::Point::room_left] - offset,
                        (*this)[&format::Point::room_right] + offset);
    }
};

struct Parts {
    static Line line(std::span<const format::Point> points, bool closed, float road_length,
                     const format::Track* track = nullptr);
    static std::span<const format::Point> points(const Line& line) { return {line.points_, line.count_}; }
    /// 0 on an open road.
    static float lap_length(const Line& line) { return line.road_length_; }

    // These need a line that is not empty. `hint` is the index of a spot near by, and only saves time.
    static Spot spot(const Line& line, float distance, std::uint32_t hint) {
        // Points are about evenly spaced, so one stride from the hint seldom misses.
        const format::Point* points = line.points_;
        const std::uint32_t last = line.count_ - 2;
        hint = std::min(hint, last);
        const float guess = static_cast<float>(hint) + (distance - points[hint].distance) * line.density_;
        Place place{static_cast<std::uint32_t>(bounded(guess, 0, static_cast<float>(last))), distance};
        if (!(distance >= points[place.index].distance && distance < points[place.index + 1].distance))
            place = find(line, distance, place.index);
        const format::Point* from = points + place.index;
        return {from, place.index,
                (place.distance - from[0].distance) / (from[1].distance - from[0].distance), place.distance};
    }
    static Foot foot(const Line& line, float distance, std::uint32_t hint);
    /// The nearest foot that is reached by going downhill from `distance`.
    static Foot project(const Line& line, float x, float y, float distance, std::uint32_t hint);
    /// As `project`, but it also looks across a corner that was cut.
    static Foot follow(const Line& line, float x, float y, float distance, std::uint32_t hint);
    /// Searches the whole line, preferring a stretch of that height and direction.
    static Foot search(const Line& line, Vec3 position, float heading);

    static const format::Gains& gains(const CarClass& car_class) { return *car_class.gains_; }
    static const float* targets(const CarClass& car_class) { return car_class.targets_; }
    static const format::Lane* lanes(const CarClass& car_class) { return car_class.lanes_; }
    /// For the baker, which tries many of these on one asset.
    static void retune(CarClass& car_class, const format::Gains* gains, const float* targets) {
        car_class.gains_ = gains;
        car_class.targets_ = targets;
    }

private:
    struct Place {
        std::uint32_t index;
        float distance;
    };
    static Place find(const Line& line, float distance, std::uint32_t guess);
};

}  // namespace ovenbird::race
