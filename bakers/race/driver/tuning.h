// The baker's third stage: evolves the driver's speeds, braking points and gains on laps that it really
// drives.
#pragma once

#include "bakers/common/simulator.h"
#include "bakers/race/driver/baked_track.h"

namespace ovenbird::race {

inline constexpr std::uint32_t kDefaultDriverLaps = 500;

struct TuningOptions {
    std::uint32_t laps = kDefaultDriverLaps;  ///< The budget. 0 leaves the cautious default.
    std::uint64_t seed = 1;
    /// Drives the studio's car in place of the reference car. The caller asks BakeOptions::may_run first, and
    /// marks the bake as not cacheable.
    std::optional<SimulatorCommand> simulator;
    /// After each generation, with the laps driven so far and the best lap time.
    std::function<void(std::uint32_t laps, double lap_time)> on_generation;
};

struct TuningResult {
    DriverTuning tuning;          ///< For BakedClass::driver.
    double untuned_lap_time = 0;  ///< Of the cautious default.
    std::uint32_t laps = 0;       ///< Driven; never more than the budget.
    bool stays_on_road = true;    ///< False deserves a warning: the car cannot follow this line.
};

/// Tunes one class, which needs only its racing line. Reports progress as the stage "driver". Gives nothing
/// after an error or when cancelled.
std::optional<TuningResult> tune_driver(const BakedTrack& track, std::size_t car_class,
                                        const TuningOptions& options, Progress& progress,
                                        Diagnostics& diagnostics);

}  // namespace ovenbird::race
