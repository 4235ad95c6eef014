// One lap by a candidate driver, on the reference car or a studio's, scored corner by corner.
#pragma once

#include <ovenbird/race_driver.h>

#include "bakers/common/simulator.h"
#include "bakers/race/driver/baked_track.h"

namespace ovenbird::race {

/// A car to drive. Each call gives nothing after it reports an error, or when cancelled.
class Rig {
public:
    virtual ~Rig() = default;
    virtual std::optional<CarState> place(const CarState& state, Diagnostics& diagnostics) = 0;
    virtual std::optional<CarState> step(const Controls& controls, const Surface& surface, float seconds,
                                         Diagnostics& diagnostics) = 0;
};

/// The step at which drivers are tuned and races are run: 1/60 s, and less for a model car.
float frame_seconds(const Car& car);

std::unique_ptr<Rig> reference_rig(const Car& car);
/// Null after an error.
std::unique_ptr<Rig> simulator_rig(const SimulatorCommand& command, const Asset& asset,
                                   const Progress& progress, Diagnostics& diagnostics);

struct TrialLap {
    std::vector<double>
        costs;  ///< For each effort: seconds, with penalties for slides and for nearing the edge.
    double time = 0;
    bool stayed_on_road = true;
};

/// `errors` seeds what is injected: less grip, late controls and a shaky hand. Without it the lap is clean.
std::optional<TrialLap> drive_trial(const CarClass& car_class, std::span<const Effort> efforts,
                                    std::optional<std::uint64_t> errors, Rig& rig, Diagnostics& diagnostics);

}  // namespace ovenbird::race
