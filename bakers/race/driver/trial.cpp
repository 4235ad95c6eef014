#include "bakers/race/driver/trial.h"

#include "bakers/race/driver/speeds.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

constexpr float kInjectedGrip = 0.96F;
constexpr float kInjectedSteering = 0.03F;  // Of the peak slip angle.
constexpr float kWantedClearance = 0.33F;   // In widths, from the car's centre.
constexpr float kRunUp = 2;                 // Seconds.

class ReferenceRig : public Rig {
public:
    explicit ReferenceRig(const Car& car) : car_(car), body_(car) {}

    std::optional<CarState> place(const CarState& state, Diagnostics&) override {
        body_ = ReferenceCar(car_, state);
        return state;
    }

    std::optional<CarState> step(const Controls& controls, const Surface& surface, float seconds,
                                 Diagnostics&) override {
        body_.step(controls, surface, seconds);
        return body_.state;
    }

private:
    Car car_;
    ReferenceCar body_;
};

/// docs/simulator-protocol.md has the messages.
class SimulatorRig : public Rig {
public:
    SimulatorRig(std::unique_ptr<Simulator> simulator, const Asset& asset)
        : simulator_(std::move(simulator)), car_(asset.car_class().id()), origin_(asset.origin()) {}

    std::optional<CarState> place(const CarState& state, Diagnostics& diagnostics) override {
        height_ = state.position.y;
        return exchange({{"type", "place"},
                         {"car", car_},
                         {"x", origin_[0] + state.position.x},
                         {"y", origin_[1] - state.position.z},
                         {"z", height_},
                         {"heading", state.heading},
                         {"vx", state.velocity.x},
                         {"vy", -state.velocity.z},
                         {"yaw_rate", state.yaw_rate}},
                        diagnostics);
    }

    std::optional<CarState> step(const Controls& controls, const Surface& surface, float seconds,
                                 Diagnostics& diagnostics) override {
        height_ = surface.height;
        return exchange({{"type", "controls"},
                         {"seconds", seconds},
                         {"steer", controls.steer},
                         {"throttle", controls.throttle},
                         {"brake", controls.brake},
                         {"reverse", controls.reverse},
                         {"grip", surface.grip},
                         {"normal", Vec3{surface.normal.x, -surface.normal.z, surface.normal.y}}},
                        diagnostics);
    }

private:
    std::optional<CarState> exchange(json::Object message, Diagnostics& diagnostics) {
        static constexpr std::array<std::string_view, 1> kTypes{"state"};
        CarState state;
        const auto read = [&](std::string_view, json::Fields& fields) {
            constexpr double kFar = 1e6;
            double x = 0;
            double y = 0;
            float north = 0;
            fields.require("x", x, json::Range{origin_[0] - kFar, origin_[0] + kFar});
            fields.require("y", y, json::Range{origin_[1] - kFar, origin_[1] + kFar});
            fields.require("heading", state.heading, json::Range{-kFar, kFar});
            fields.require("vx", state.velocity.x, json::Range{-1e3, 1e3});
            fields.require("vy", north, json::Range{-1e3, 1e3});
            fields.require("yaw_rate", state.yaw_rate, json::Range{-1e3, 1e3});
            state.position = {static_cast<float>(x - origin_[0]), height_,
                              static_cast<float>(origin_[1] - y)};
            state.velocity.z = -north;
        };
        if (!simulator_->send(std::move(message), diagnostics) ||
            !simulator_->receive(kTypes, read, diagnostics))
            return std::nullopt;
        return state;
    }

    std::unique_ptr<Simulator> simulator_;
    std::string car_;
    std::array<double, 2> origin_;
    float height_ = 0;
};

/// What goes wrong between the driver and the road.
class Errors {
public:
    Errors(std::uint64_t seed, const Car& car) : random_(seed), car_(car) {}

    void inject(Controls& controls, Surface& surface, float seconds) {
        const float fading = seconds / (0.3F * beat_of(car_));
        shake_ += -shake_ * fading + random_.uniform(-1, 1) * std::sqrt(6 * fading);
        controls.steer += shake_ * kInjectedSteering * car_.peak_slip / car_.max_steer;
        controls.steer = bounded(controls.steer, -1, 1);
        controls = std::exchange(late_, controls);
        surface.grip *= kInjectedGrip;
    }

private:
    Random random_;
    const Car& car_;
    Controls late_;
    float shake_ = 0;
};

/// The worst of one stretch.
struct Faults {
    float clearance = INFINITY;
    float slip = 0;
    float sawing = 0;  ///< The steering's squared rate, summed over time.
};

double penalty(const Faults& faults, const Car& car) {
    const float too_close = std::max(0.0F, kWantedClearance - faults.clearance / car.width);
    const float too_sideways = std::max(0.0F, faults.slip / car.peak_slip - 1.6F);
    return beat_of(car) *
           (3 * too_close + 10 * std::min(squared(too_close), too_close) +
            0.3 * std::min(too_sideways, 10.0F) + 0.01 * std::min(100.0F, faults.sawing * beat_of(car)));
}

}  // namespace

float frame_seconds(const Car& car) {
    return 1 / (60 * std::max(1.0F, std::round(0.7F / beat_of(car))));
}

std::unique_ptr<Rig> reference_rig(const Car& car) {
    return std::make_unique<ReferenceRig>(car);
}

std::unique_ptr<Rig> simulator_rig(const SimulatorCommand& command, const Asset& asset,
                                   const Progress& progress, Diagnostics& diagnostics) {
    std::unique_ptr<Simulator> simulator = Simulator::start(command, "race", progress, diagnostics);
    return simulator ? std::make_unique<SimulatorRig>(std::move(simulator), asset) : nullptr;
}

std::optional<TrialLap> drive_trial(const CarClass& car_class, std::span<const Effort> efforts,
                                    std::optional<std::uint64_t> errors, Rig& rig, Diagnostics& diagnostics) {
    const Car& car = car_class.car();
    const Line& line = car_class.line();
    const Line& road = car_class.road();
    const float beat = beat_of(car);
    const float seconds = frame_seconds(car);
    TrialLap lap;
    std::optional<Errors> injected;
    if (errors) injected.emplace(*errors, car);
    std::optional<CarState> state;
    std::optional<Driver> driver;

    double carried = 0;  // The share of the last step that lay in the next stretch.
    float steer = 0;
    const auto start_at = [&](float road_distance) {
        state = rig.place(flying_start(car_class, line.distance_abreast(road_distance)), diagnostics);
        if (state) driver.emplace(car_class, *state, DriverOptions{.travelled = road_distance});
    };
    // Gives the time taken, to a fraction of a step.
    const auto drive_to = [&](float end, Faults& faults) {
        double reached = driver->tracker().travelled();
        double mark = reached;
        double marked_at = 0;
        for (double time = 0;; time += seconds) {
            Controls controls = driver->update(*state, seconds);
            const Tracker& tracker = driver->tracker();
            const double before = std::exchange(reached, tracker.travelled());
            const float speed = plan_length(state->velocity);
            const float slip = (state->velocity.x * std::sin(state->heading) +
                                state->velocity.z * std::cos(state->heading)) +
                               state->yaw_rate * car.wheelbase * car.front_weight;
            faults.clearance = std::min(faults.clearance, tracker.clearance());
            faults.slip = std::max(faults.slip, std::abs(slip) / std::max(speed, 5 * beat));
            if (time > 0) faults.sawing += squared((controls.steer - steer) * car.max_steer) / seconds;
            steer = controls.steer;
            if (reached > mark + car.length) std::tie(mark, marked_at) = std::pair(reached, time);
            // A car that is lost or stuck is put back for the next stretch, whose score then still means
            // something.
            if (tracker.clearance() < -2 * car.width || time - marked_at > 10 * beat) {
                const double walk = time + (end - reached) / (3 * beat);
                faults.clearance = std::min(faults.clearance, -2 * car.width);
                start_at(end);
                return walk;
            }
            Surface surface = tracker.surface();
            if (injected) injected->inject(controls, surface, seconds);
            state = rig.step(controls, surface, seconds, diagnostics);
            if (!state) return time;
            if (reached >= end || (!road.closed() && tracker.laps() > 0)) {
                const double overshoot =
                    time > 0 && reached > before ? std::max(0.0, reached - end) / (reached - before) : 0;
                return time + seconds * (1 - overshoot + std::exchange(carried, overshoot));
            }
        }
    };

    const float first = efforts.front().road_distance;
    std::vector<Faults> faults(efforts.size());
    const float run_up = kRunUp * beat * car_class.target_speed(line.distance_abreast(first));
    start_at(road.closed() ? first - std::min(run_up, road.length() / 2) : 0);
    if (state && road.closed()) drive_to(first, faults.back());
    for (std::size_t index = 0; index < efforts.size() && state; ++index) {
        const float end =
            index + 1 < efforts.size() ? efforts[index + 1].road_distance : first + road.length();
        const double time = drive_to(end, faults[index]);
        lap.time += time;
        lap.costs.push_back(time + penalty(faults[index], car));
        lap.stayed_on_road = lap.stayed_on_road && faults[index].clearance >= 0;
    }
    return state ? std::optional(lap) : std::nullopt;
}

}  // namespace ovenbird::race
