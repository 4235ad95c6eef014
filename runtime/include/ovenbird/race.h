// Reads baked racing lines (.obrace) and follows cars round them. race_driver.h drives.
//
// A track's map point (x, y) at height h is (x, h, -y) in the world. A heading is in radians, anticlockwise
// from +X seen from above, so it points along (cos, 0, -sin). Offsets, curvatures and steering are positive
// to the left. Distances and speeds are measured seen from above.
#pragma once

#include <ovenbird/status.h>
#include <ovenbird/vec.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::baked::race {
struct Class;
struct Gains;
struct Lane;
struct Point;
struct Track;
}  // namespace ovenbird::baked::race

namespace ovenbird {
struct DebugDraw;
}

namespace ovenbird::race {

// The values of these enums never change; new ones go at the end.
enum class Drive : std::uint8_t { all, front, rear };
enum class Route : std::uint8_t { racing, left, right, pit };

/// The semi-axes of the friction ellipse at one speed, in m/s².
struct Grip {
    float speed = 0;
    float lateral = 12;
    float braking = 12;
    float traction = 12;

    bool operator==(const Grip&) const = default;
};

struct Car {
    float mass = 1200;
    float power = 230'000;  ///< Watts at the wheels.
    float drag = 0.75F;     ///< Newtons for each (m/s)².
    float top_speed = 70;
    float width = 1.4F;
    float length = 4;
    float wheelbase = 2.6F;
    float mass_height = 0.3F;   ///< Of the centre of mass, which sets how much load moves between the axles.
    float front_weight = 0.5F;  ///< The front axle's share at rest.
    float max_steer = 0.6F;     ///< The front wheels' angle at full lock.
    float peak_slip = 0.1F;     ///< The slip angle at which the front tyres grip most.
    Drive drive = Drive::all;
    /// By rising speed, which covers downforce. Empty is one default row.
    std::span<const Grip> grip;

    /// Linear between rows, and level beyond the ends.
    Grip grip_at(float speed) const;
};

/// A line at one distance along it.
struct Sample {
    Vec3 position;
    float distance = 0;       ///< Along this line, within one lap.
    float road_distance = 0;  ///< Along the centre line, within one lap.
    float heading = 0;
    float curvature = 0;
    float speed = 0;      ///< Of a point mass at the limit. 0 on the centre line.
    float room_left = 0;  ///< To the road's edge.
    float room_right = 0;
    float bank = 0;   ///< Radians; positive where the right edge is higher.
    float slope = 0;  ///< Rise over run.
    float grip = 1;   ///< A factor.
};

/// A view of an asset's bytes. The default one is empty, and gives default samples.
class Line {
public:
    bool empty() const { return count_ == 0; }
    bool closed() const { return closed_; }
    float length() const;

    /// Any distance: a closed line repeats, and an open one stops at its ends.
    Sample sample(double distance) const;
    /// The distance along this line that is abreast of a distance along the centre line.
    float distance_abreast(double road_distance) const;

    /// The baked points. A closed line's first is not repeated.
    std::uint32_t point_count() const { return count_ - (closed_ ? 1 : 0); }
    Sample point(std::uint32_t index) const;
    /// A point's x and y in the source's own coordinates, unrounded.
    std::array<double, 2> map_point(std::uint32_t index) const;

private:
    friend struct Parts;
    const baked::race::Track* track_ = nullptr;
    const baked::race::Point* points_ = nullptr;
    std::uint32_t count_ = 0;
    float density_ = 0;      ///< Points to a metre.
    float road_length_ = 0;  ///< 0 on an open road.
    bool closed_ = false;
};

/// All that was baked for one class of car. A view of an asset's bytes, and cheap to copy.
class CarClass {
public:
    std::string_view id() const { return id_; }  ///< UTF-8, followed by a zero byte.
    const Car& car() const { return car_; }
    const Line& road() const { return road_; }
    /// Only the racing line is never empty.
    const Line& line(Route route = Route::racing) const { return lines_[static_cast<unsigned>(route) % 4]; }

    /// Of a point mass on a line, in seconds. 0 for the pit lane and for an empty line.
    float lap_time(Route route = Route::racing) const;
    float first_guess_lap_time() const;
    /// Of the car that the driver was tuned on, at full skill. 0 if it was not tuned.
    float driven_lap_time() const;
    float untuned_lap_time() const;
    /// What the driver aims for at a distance along the racing line, at full skill.
    float target_speed(double distance) const;

private:
    friend struct Parts;
    friend class Asset;
    CarClass() = default;

    std::string_view id_;
    Car car_;
    Line road_;
    std::array<Line, 4> lines_;
    const baked::race::Class* stored_ = nullptr;
    const baked::race::Gains* gains_ = nullptr;
    const float* targets_ = nullptr;
    const baked::race::Lane* lanes_ = nullptr;
};

/// Immutable, cheap to copy, and safe to share between threads. It allocates nothing.
class Asset {
public:
    /// Verifies the checksum and every number. The bytes are read in place, and must outlive the asset and
    /// all that is taken from it.
    static Result<Asset> open(std::span<const std::byte> bytes);

    std::string_view name() const;
    /// The centre line, whose room is the road's widths.
    const Line& road() const { return road_; }
    float margin() const;
    /// 0 without a pit lane.
    float pit_speed_limit() const;
    /// The map point at the world's origin: (0, 0) unless the track lies too far out for floats.
    std::array<double, 2> origin() const;

    /// At least 1. An index out of range gives the first.
    std::uint32_t class_count() const { return class_count_; }
    CarClass car_class(std::uint32_t index = 0) const;
    std::optional<CarClass> find_class(std::string_view id) const;

private:
    friend struct Parts;
    Asset() = default;

    std::array<std::byte, 5 * sizeof(void*)> view_{};  ///< The container's reader, whose type is not public.
    const char* text_ = nullptr;
    const baked::race::Track* track_ = nullptr;
    const baked::race::Class* classes_ = nullptr;
    std::uint32_t class_count_ = 0;
    Line road_;
};

/// The road's edges, the racing line from red (slow) to green (fast), and the other lines in blue.
void draw(const CarClass& car_class, const DebugDraw& out);

/// The ground under a car.
struct Surface {
    float height = 0;
    Vec3 normal{0, 1, 0};
    float dip = 0;      ///< Curvature seen from the side: negative on a crest, which unloads the tyres.
    float grip = 1;     ///< A factor.
    float rolling = 0;  ///< Rolling resistance, in m/s².
};

/// Follows one car along the road, the player's too. It looks only near where the car last was, so a
/// crossover or a neighbouring straight is never taken for the road. A position that is not finite is
/// ignored.
class Tracker {
public:
    /// `travelled` is as `travelled()` gives it, so it also restores a saved game.
    explicit Tracker(const CarClass& car_class, double travelled = 0);

    void update(Vec3 position);
    /// After a teleport: searches the whole road, and takes the shorter way there, so no lap is won or lost.
    /// Height and heading tell crossing roads apart.
    void relocate(Vec3 position, float heading);

    /// Along the centre line since the start line, over all laps. Negative on a grid behind the line.
    double travelled() const;
    /// Along the centre line, within the lap.
    float distance() const { return distance_; }
    /// Whole laps driven. Backing over the line and crossing it again adds none. A finished stage is 1.
    std::uint32_t laps() const { return laps_; }
    float offset() const { return offset_; }  ///< From the centre line.
    /// From the position to the nearer edge of the road or the pit lane. Negative when off both.
    float clearance() const { return clearance_; }
    bool on_road() const { return clearance_ >= 0; }
    bool in_pit_lane() const { return in_pit_lane_; }
    /// For the reference car. Off the road it is grass.
    const Surface& surface() const { return surface_; }

private:
    void settle(Vec3 position, float distance);

    Line road_;
    Line pit_;
    Surface surface_;
    std::int32_t turns_ = 0;
    std::uint32_t laps_ = 0;
    std::uint32_t hint_ = 0;
    float distance_ = 0;
    float stride_ = 0;  ///< The last move, as a guess at the next.
    float offset_ = 0;
    float clearance_ = 0;
    bool in_pit_lane_ = false;
};

}  // namespace ovenbird::race
