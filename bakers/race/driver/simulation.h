// A race of reference cars, each with the runtime's driver: for `race drive`, the editor and the benchmark.
#pragma once

#include <ovenbird/race_driver.h>

#include <vector>

namespace ovenbird::race {

inline constexpr std::uint32_t kMaxRaceCars = 1000;
inline constexpr std::uint32_t kMaxRaceLaps = 1000;

struct RacePlan {
    std::uint32_t cars = 1;  ///< One has a flying start. More start from a grid, the first car last.
    std::uint32_t laps = 3;  ///< A stage is one, whatever this says.
    float skill = 1;         ///< Of the first car.
    float spread = 0.5F;     ///< The last car's skill is less by this share.
    std::uint64_t seed = 1;
    std::vector<std::uint32_t> classes{0};  ///< Dealt to the cars in turn.
    std::uint32_t pit_lap = 0;              ///< Every car stops in the pits on this lap, from 1.
};

struct RaceCounts {
    std::uint32_t off_track = 0;  ///< Times that a car's centre crossed the road's edge.
    std::uint32_t spins = 0;      ///< Times that a car slid at over 45° to its heading.
    std::uint32_t contacts = 0;
    std::uint32_t overtakes = 0;  ///< Passes that ended a car's length clear.
};

struct Racer {
    Car car;
    ReferenceCar body;
    Driver driver;
    float skill = 1;
    Controls controls;
    std::vector<double> lap_times;
    std::optional<double> finish_time;
    float least_clearance = 1e9F;  ///< From its centre to the road's edge.
    double longest_halt = 0;       ///< Seconds without gaining a car's length, outside the pit box.
};

/// The asset's bytes must outlive it.
class RaceSimulation {
public:
    RaceSimulation(const Asset& asset, const RacePlan& plan);

    /// The most cars that the road has a grid for.
    static std::uint32_t grid_capacity(const Asset& asset, const RacePlan& plan);

    /// Advances by `step_seconds`. Cars that have finished a circuit drive on, and are no longer counted.
    void step();
    float step_seconds() const { return step_seconds_; }
    /// When every car has finished, or the time allowed has run out.
    bool over() const;
    /// From 0 to 1, by the last car.
    double done() const;

    double time() const { return static_cast<double>(steps_) * step_seconds_; }
    const std::vector<Racer>& racers() const { return racers_; }
    const RaceCounts& counts() const { return counts_; }
    /// Indices of the racers, the leader first.
    std::vector<std::uint32_t> standings() const;

private:
    /// What the counting remembers of a car.
    struct Record {
        double travelled = 0;
        double lap_start = 0;
        double halt_mark = 0;
        double halt_start = 0;
        bool off = false;
        bool spinning = false;
        bool called_in = false;
    };
    struct Pair {
        float touched_at = -1e9F;
        bool first_leads = false;
    };

    void keep_record(std::uint32_t index);
    void meet(std::uint32_t first, std::uint32_t second);

    RacePlan plan_;
    Line road_;
    float step_seconds_ = 0;
    double time_allowed_ = 0;
    std::uint64_t steps_ = 0;
    std::vector<Racer> racers_;
    std::vector<Record> records_;
    std::vector<Pair> pairs_;
    std::vector<Rival> rivals_;
    Traffic traffic_;
    RaceCounts counts_;
};

}  // namespace ovenbird::race
