// One update of a driver. driver.cpp observes and keeps its moods, racecraft.cpp chooses a path among the
// other cars, and control.cpp follows that path.
#pragma once

#include <ovenbird/race_driver.h>

#include "runtime/src/race/parts.h"

namespace ovenbird::race {

inline constexpr float kSecondsBetweenLooks = 1.0F / 12;  ///< At the other cars, for the default car.

/// The angle from a car's heading to its course, where the rear tyres use a share of their grip.
float steady_slip(const CarClass& car_class, float curvature, float grip_used);

/// The path is one of the three lines plus a shift sideways. A change of line is at once, and goes into the
/// shift, which then dies away within the grip that the bend leaves.
class Turn {
public:
    Turn(Driver& driver, const CarState& state, float seconds);

    void plan(std::span<const Rival> nearby);
    Controls drive();
    CarState slide_along(std::span<const Rival> nearby);

private:
    /// A rival in the frame of the line.
    struct Seen {
        Spot spot;
        float ahead;  ///< Centre to centre.
        float offset;
        float beside;  ///< To the left of where this car's path passes it.
        float drift;   ///< How fast that grows.
        float speed;
        float reach;  ///< The distances at which the two cars touch.
        float breadth;
        float edge;  ///< The share by which this driver's lap is quicker. 0 when that is not known.
        bool known;
    };

    /// What the cars around ask of this one. Sides are 1 for left, -1 for right and 0 for none.
    struct Wishes {
        int room_side = 0;  ///< Away from the nearest car alongside.
        int yield_side = 0;
        int attack_side = 0;
        float nearest_alongside = INFINITY;
        float nearest_ahead = INFINITY;
        float nearest_behind = INFINITY;
        bool crowded = false;
        bool outpaced = false;  ///< A quicker car is coming past.
        bool passing = false;   ///< This one is coming past a slower.
    };

    const Line& line() const { return self_.class_.line(in_pit() ? Route::pit : Route::racing); }
    bool in_pit() const { return self_.pit_ == Driver::Pit::inside; }
    Spot ahead(float metres) const { return Parts::spot(line(), foot_.distance + metres, foot_.index); }
    format::Lane lane_at(const Spot& spot, int lane) const;
    float target_at(const Spot& spot) const;
    void look(float distance);
    void update_mood();

    void use_pit_lane();
    std::optional<Seen> see(const Rival& rival) const;
    void keep_behind(const Seen& rival);
    void keep_clear(const Seen& rival, int side);
    int passing_side(const Seen& rival) const;
    int keeping_side(const Spot& spot, float offset) const;
    bool can_change_to(int lane) const;
    void change_to(int lane);
    void weigh(const Seen& rival, Wishes& wishes);
    void race(std::span<const Rival> nearby);
    void stay_on_road(float& acceleration);
    void move_shift();

    float steer();
    void set_pedals(Controls& controls);
    float wanted_acceleration();
    void get_unstuck(Controls& controls);

    Driver& self_;
    const Car& car_;
    const format::Gains& gains_;
    const CarState& state_;
    Driver::Outlook& outlook_;
    float seconds_;
    float beat_;
    float speed_;
    float creep_;  ///< A walking pace.
    float pace_ = 1;

    Foot foot_;
    format::Lane lane_{};
    Grip grip_;        ///< With the surface and the load.
    float along_ = 0;  ///< The velocity in the frame of the line.
    float across_ = 0;
    float heading_ = 0;  ///< From the line's.

    float speed_limit_ = INFINITY;
    float wanted_shift_ = 0;
    float shift_acceleration_ = 0;

    float error_ = 0;  ///< From the path to the car.
    float course_error_ = 0;
    float cornering_ = 0;  ///< The share of grip asked for, with its sign.
    float sliding_ = 0;    ///< From 0 to 1.
};

inline format::Lane Turn::lane_at(const Spot& spot, int lane) const {
    if (in_pit()) return {0, 0, spot[&format::Point::curvature], spot[&format::Point::speed]};
    if (lane == 0) {
        const float* targets = Parts::targets(self_.class_) + spot.index;
        return {0, 0, spot[&format::Point::curvature], mix(targets[0], targets[1], spot.share)};
    }
    const format::Lane* lanes = Parts::lanes(self_.class_) + 2 * std::size_t{spot.index} + (lane > 0 ? 0 : 1);
    return {mix(lanes[0].offset, lanes[2].offset, spot.share), mix(lanes[0].turn, lanes[2].turn, spot.share),
            mix(lanes[0].curvature, lanes[2].curvature, spot.share),
            mix(lanes[0].target, lanes[2].target, spot.share)};
}

}  // namespace ovenbird::race
