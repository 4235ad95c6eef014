// Billiard physics, from event to event. The same shot gives the same bits on every machine.
//
// Positions are in metres from one corner of the cloth, with x along the short rail. Ball 0 is the cue ball.
// Pockets 0, 1 and 2 lie along x = 0 in order of y, and 3, 4 and 5 along the other long rail.
//
//     simulation.strike(layout, cue);
//     while (auto event = simulation.advance(seconds_since_strike)) play_sound(*event);   // each frame
//     draw(simulation.ball(index).position);
//     if (simulation.at_rest()) layout = simulation.outcome().layout;
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/random.h>
#include <ovenbird/status.h>

#include <array>
#include <cstdint>
#include <optional>

namespace ovenbird::shots {

inline constexpr std::uint32_t kMaxBalls = 22;
inline constexpr std::uint32_t kPocketCount = 6;
inline constexpr std::uint32_t kNone = UINT32_MAX;  ///< In place of a ball or a pocket.
inline constexpr double kMaxSpeed = 30;

struct Point {
    double x = 0;
    double y = 0;

    friend constexpr bool operator==(Point, Point) = default;
    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct PocketSpec {
    double mouth = 0;       ///< Between the points where the rails' lines meet the facings'.
    double jaw_radius = 0;  ///< Rounds those points.
    double taper = 0;       ///< Degrees by which each facing closes in behind the mouth.
    double shelf = 0;       ///< A ball drops when its centre is this far behind the mouth.

    friend constexpr bool operator==(const PocketSpec&, const PocketSpec&) = default;
};

/// The defaults are a seven-foot pool table.
struct TableSpec {
    double width = 0.9906;
    double length = 1.9812;
    double ball_radius = 0.028575;
    double ball_restitution = 0.95;
    /// Friction between balls is ball_friction + ball_friction_slow * exp(-ball_friction_decay * slip speed).
    double ball_friction = 0.009951;
    double ball_friction_slow = 0.108;
    double ball_friction_decay = 1.088;
    double sliding_friction = 0.2;
    double rolling_friction = 0.01;
    double spin_deceleration = 10.9;  ///< Of side spin, in rad/s².
    double cushion_restitution = 0.85;
    double cushion_friction = 0.2;
    double cushion_height = 0.64;  ///< Of the nose, in ball diameters.
    double miscue_offset = 0.57;   ///< The tip slips off further than this from the centre, in ball radii.
    PocketSpec corner{0.118, 0.02095, 5.3, 0.0387};
    PocketSpec side{0.137, 0.00795, 7.14, 0.004};
    bool pockets = true;

    friend constexpr bool operator==(const TableSpec&, const TableSpec&) = default;
};

/// A stroke with a level cue.
struct Cue {
    double aim = 0;    ///< Degrees anticlockwise from +x.
    double speed = 0;  ///< The cue ball's, in m/s.
    double side = 0;   ///< The tip's offset to the player's right, in ball radii.
    double top = 0;    ///< And upwards.

    friend constexpr bool operator==(const Cue&, const Cue&) = default;
};

struct Ball {
    Point position;
    std::uint32_t pocket = kNone;  ///< A ball in a pocket takes no part.

    constexpr bool on_table() const { return pocket == kNone; }
    friend constexpr bool operator==(const Ball&, const Ball&) = default;
};

struct Layout {
    std::uint32_t count = 0;
    std::array<Ball, kMaxBalls> balls{};

    /// Does nothing when full.
    constexpr void add(Point position) {
        if (count < kMaxBalls) balls[count++] = {position};
    }
    friend constexpr bool operator==(const Layout&, const Layout&) = default;
};

/// Bit i stands for ball i.
using BallSet = std::uint32_t;

/// What is wrong with a table, a layout or a stroke. Values never change; new ones go at the end.
enum class Fault : std::uint8_t {
    none,
    number_out_of_range,
    narrow_corner_pocket,
    narrow_side_pocket,
    pockets_do_not_fit,
    no_cue_ball,
    too_many_balls,
    ball_off_table,
    balls_overlap,
    bad_speed,
    miscue,
};

/// A phrase for a log, such as "two balls overlap". Never null.
const char* describe(Fault fault);

struct Verdict {
    Fault fault = Fault::none;
    std::uint32_t ball = kNone;
    std::uint32_t other = kNone;

    explicit operator bool() const { return fault == Fault::none; }
};

struct Outcome {
    Fault fault = Fault::none;  ///< With a fault, nothing was played.
    Layout layout;              ///< Where each ball came to rest, or dropped.
    BallSet potted = 0;         ///< By this shot. Bit 0 is a scratch.
    BallSet jawed = 0;          ///< The balls that touched a pocket's jaw.
    BallSet banked = 0;         ///< The balls that touched a rail.
    std::uint32_t first_hit = kNone;
    Point departure;  ///< The direction in which that ball left.
    std::uint32_t event_count = 0;
    double duration = 0;
    bool settled = true;  ///< False if the balls had to be stopped at the limit of 20,000 events.
};

/// A pocket, for drawing and aiming.
struct Pocket {
    Point mouth;                   ///< The middle of the opening.
    Point axis;                    ///< Of length 1, into the pocket.
    std::array<Point, 2> points;   ///< The ends of the mouth.
    std::array<Point, 2> facings;  ///< Of length 1, from each end into the pocket.
    PocketSpec spec;
};

struct Geometry;

/// A plain, immutable value.
class Table {
public:
    /// The default table.
    Table();
    /// Fails with `invalid_argument` when `check` finds a fault.
    static Result<Table> create(const TableSpec& spec);
    static Fault check(const TableSpec& spec);

    const TableSpec& spec() const { return spec_; }
    Pocket pocket(std::uint32_t index) const;

    /// Allows 0.1 mm of overlap, so that touching balls can be typed in.
    Verdict check(const Layout& layout) const;
    Fault check(const Cue& cue) const;

    /// Plays a whole shot. It allocates nothing.
    Outcome simulate(const Layout& layout, const Cue& cue) const;

    /// The cue ball and a triangle of `object_balls`, which a break may be aimed at along +y.
    Layout rack(std::uint32_t object_balls, Random& random) const;
    /// The cue ball and `object_balls` more, anywhere between the rails. Fewer if they do not fit.
    Layout scatter(std::uint32_t object_balls, Random& random) const;
    /// Puts a ball on the table, at `wanted` or else on a free place near it. False if there is none.
    bool respot(Layout& layout, std::uint32_t ball, Point wanted) const;

private:
    friend struct Geometry;

    /// One half of a pocket, with x along its axis from the mouth and y across.
    struct Jaw {
        Point centre;
        Point facing;
        double rail_end;  ///< How far from the pocket's corner, or its middle, the straight rail starts.
    };

    explicit Table(const TableSpec& spec);

    TableSpec spec_;
    std::array<Jaw, 2> jaws_{};
    Point nose_;  ///< The cosine and sine of the angle at which a ball meets the cushion.
};

/// Values never change; new ones go at the end.
enum class Motion : std::uint8_t { resting, spinning, sliding, rolling, pocketed };
enum class EventType : std::uint8_t { ball, cushion, jaw, pocket, roll, spin, rest };

struct Event {
    EventType type = EventType::rest;
    double time = 0;
    std::uint32_t ball = kNone;
    std::uint32_t other = kNone;  ///< The other ball, or the pocket of a `jaw` or `pocket`.
    Point position;               ///< Of `ball`.
    double speed = 0;             ///< Of the impact, or else of the ball.
};

struct BallState {
    Motion motion = Motion::pocketed;
    Point position;
    Point velocity;
    std::array<double, 3> spin{};  ///< Rad/s about x, y and the upward z.
};

/// Plays a shot as time passes, with the very result of `Table::simulate`. Only `create` allocates.
class Simulation {
public:
    /// Keeps a copy of the table.
    static Result<Simulation> create(const Table& table, const Allocator& allocator = default_allocator());

    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Starts a shot at time 0. After a fault the simulation is as it was.
    Verdict strike(const Layout& layout, const Cue& cue);
    /// Moves to the next event and gives it, or else to `until` (seconds since the strike) and gives nothing.
    std::optional<Event> advance(double until);

    double time() const;
    bool at_rest() const;
    BallState ball(std::uint32_t index) const;
    /// So far.
    Outcome outcome() const;

private:
    struct State;
    Simulation(State* state, const Allocator& allocator) : state_(state), allocator_(allocator) {}

    State* state_;
    Allocator allocator_;
};

}  // namespace ovenbird::shots
