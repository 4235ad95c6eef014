// Drives cars round a baked track: the driver, the traffic that it sees, and a car for games that have none.
// race.h has the axes and signs. Only Traffic::create allocates.
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/race.h>
#include <ovenbird/random.h>

namespace ovenbird::race {

/// Of the centre of mass, at the height of the road.
struct CarState {
    Vec3 position;
    Vec3 velocity;
    float heading = 0;
    float yaw_rate = 0;
};

struct Controls {
    float steer = 0;     ///< From -1 to 1, of Car::max_steer.
    float throttle = 0;  ///< From 0 to 1, of what the engine and the tyres can give at this speed.
    float brake = 0;     ///< From 0 to 1, of what the tyres can give.
    bool reverse = false;
};

/// A bicycle model with tyre slip and load transfer.
class ReferenceCar {
public:
    /// The car's grip table must outlive it.
    explicit ReferenceCar(const Car& car, const CarState& start = {}) : state(start), car_(car) {}

    /// Takes shorter steps inside where it must. At most a second passes.
    void step(const Controls& controls, const Surface& surface, float seconds);

    CarState state;  ///< Change it freely, as after a collision or a spell in slot mode.

private:
    Car car_;
    float forward_ = 0;  ///< Accelerations, smoothed as a suspension would.
    float sideways_ = 0;
};

/// Another car, or anything else in the way.
struct Rival {
    Vec3 position;
    Vec3 velocity;
    float road_distance = 0;  ///< Its Tracker::distance.
    float length = 4;
    float width = 1.4F;
    /// Roughly what it takes for a lap on its own, so that drivers know whom to attack and whom to let by.
    /// With 0, as for the player, they judge by its speed and do not make way.
    float lap_time = 0;
};

struct DriverOptions {
    float skill = 1;  ///< From 0 to 1. Less is slower, and makes more mistakes.
    bool mistakes = true;
    /// The most that `set_gap` may change the pace, as a share from 0 to 0.2.
    float catch_up = 0.04F;
    std::uint64_t seed = 0;
    /// Roughly its Tracker::travelled, to keep its laps after loading a game or a rebaked track. Without it,
    /// a car in the last quarter of a circuit has yet to start its first lap.
    std::optional<double> travelled;
};

// The values of these enums never change; new ones go at the end.
enum class Activity : std::uint8_t {
    racing,
    following,
    overtaking,
    giving_room,
    catching_slide,
    rejoining,
    reversing,
    pitting,
    stopped,  ///< In the pit box, or at the end of a stage.
};

enum class Mistake : std::uint8_t { none, late_braking, early_throttle, wandering, hesitation };

/// One for each car. A plain value: copy it to keep its state.
class Driver {
public:
    /// Searches the whole road for the car.
    Driver(const CarClass& car_class, const CarState& state, const DriverOptions& options = {});

    /// Call it 30 times a second or more, and for a model car 60. It heeds `nearby` 12 times a second. A
    /// state that is not finite gets the brake.
    Controls update(const CarState& state, float seconds, std::span<const Rival> nearby = {});
    /// Slot mode, in place of `update` and the physics, for a car out of sight: moves it along the line at
    /// the driver's pace, by up to a second. Switch either way at any time.
    CarState glide(const CarState& state, float seconds, std::span<const Rival> nearby = {});
    /// After a teleport.
    void relocate(const CarState& state);

    void set_skill(float skill);
    /// Catch-up: how many seconds this car is behind the player, or negative when ahead. The pace changes
    /// gradually, and never passes that of full skill.
    void set_gap(float seconds_behind);
    /// Takes the pit lane when it next can, and waits at a share of the lane's length; with no wait it drives
    /// through. False without a pit lane.
    bool request_pit(float wait_seconds = 0, float box = 0.5F);

    const DriverOptions& options() const { return options_; }
    const Tracker& tracker() const { return tracker_; }
    Activity activity() const { return activity_; }
    Mistake mistake() const { return mistake_; }
    /// This car, for the others to see.
    Rival as_rival(const CarState& state) const;

private:
    float pace() const;

    friend class Turn;
    enum class Pit : std::uint8_t { no, wanted, entering, inside };

    /// What the last look at the other cars decided.
    struct Outlook {
        float speed_limit = INFINITY;
        float leftmost = INFINITY;  ///< The shifts that they leave free.
        float rightmost = -INFINITY;
        float pace = 1;
        Activity activity = Activity::racing;
        bool blocked = false;
    };

    CarClass class_;
    Tracker tracker_;
    DriverOptions options_;
    Random random_;
    Outlook outlook_;
    float next_look_ = 0;
    std::uint32_t hint_ = 0;
    float distance_ = 0;    ///< Along the racing line, or the pit lane when in it.
    std::int8_t lane_ = 0;  ///< 1 is the left line, 0 the racing line and -1 the right.
    float lane_hold_ = 0;
    float shift_ = 0;  ///< From the lane, to miss something or to merge.
    float shift_rate_ = 0;
    float boost_ = 0;
    float wanted_boost_ = 0;
    float mistake_time_ = 0;  ///< Until it ends.
    float mistake_size_ = 0;
    float stuck_time_ = 0;
    float reverse_time_ = 0;
    float pit_wait_ = 0;
    float pit_box_ = 0;
    Pit pit_ = Pit::no;
    Activity activity_ = Activity::racing;
    Mistake mistake_ = Mistake::none;
};

/// A car on the racing line at the driver's speed, for a flying start.
CarState flying_start(const CarClass& car_class, double distance = 0);
/// A car at rest on a staggered grid of `places`, where 0 is pole. On a circuit the grid is behind the start
/// line; on a stage its last place is at the start.
CarState grid_start(const CarClass& car_class, std::uint32_t place, std::uint32_t places);

/// Finds each car's neighbours on the road, in time that grows with the number of cars and not its square.
/// A small field can do without, and hand every other car to each driver.
class Traffic {
public:
    static constexpr std::uint32_t kNearby = 6;
    using Nearby = std::array<Rival, kNearby>;

    static Result<Traffic> create(std::uint32_t capacity, const Allocator& allocator = default_allocator());
    Traffic(Traffic&& other) noexcept;
    Traffic& operator=(Traffic&& other) noexcept;
    ~Traffic();

    /// Once a frame. Cars past the capacity are left out. `cars` must live until the next call.
    void update(std::span<const Rival> cars);
    /// The four ahead of a car and the two behind, written to `room`. Safe on many threads at once.
    std::span<const Rival> nearby(std::uint32_t car, Nearby& room) const;

private:
    struct State;
    explicit Traffic(State* state) : state_(state) {}

    State* state_;
};

}  // namespace ovenbird::race
