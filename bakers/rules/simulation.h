// Lets the opponents learn against one tactic, many times over, and sums up how it went.
#pragma once

#include "bakers/rules/game.h"
#include "bakers/rules/setup.h"

namespace ovenbird::rules {

struct SimulationPlan {
    std::uint32_t tactic = 0;
    std::uint32_t runs = 20;
    std::uint32_t encounters = 500;
    std::uint64_t seed = 1;
    std::optional<std::uint32_t> replay;  ///< An encounter of the first run to record, from 0.

    bool operator==(const SimulationPlan&) const = default;
};

/// A mean over the runs, and half the width of its 95% confidence interval.
struct Estimate {
    double mean = 0;
    double margin = 0;
};

/// A stretch of encounters.
struct Stretch {
    std::uint32_t first = 0;  ///< From 0.
    std::uint32_t count = 0;
    Estimate fitness;  ///< Of the opponents' party.
    Estimate win_rate;
    std::vector<double> weights;  ///< The mean at its end, by RuleIndex.
};

struct Simulation {
    std::vector<std::uint32_t> turning_points;  ///< By run.
    Estimate win_rate;                          ///< Over the last half of the encounters.
    /// Over that half, the share of a script's rules that the script before it from the same rulebase lacked.
    double variety = 0;
    std::vector<Stretch> course;
    std::vector<std::uint32_t> learned;  ///< The mean of the runs' last weights, by RuleIndex.
    Replay replay;

    double mean_turning_point() const;
    double median_turning_point() const;
};

/// The paper's average turning point: the first of ten encounters running at which the opponents' mean
/// fitness over the last ten is above the player's. It is at least 10.
class TurningPoint {
public:
    void add(float fitness, float enemy_fitness);
    std::optional<std::uint32_t> found() const { return found_; }

private:
    std::array<float, 10> leads_{};
    std::uint32_t encounters_ = 0;
    std::uint32_t streak_ = 0;
    std::optional<std::uint32_t> found_;
};

std::optional<Simulation> simulate(const Setup& setup, const SimulationPlan& plan, Progress& progress,
                                   Diagnostics& diagnostics);

/// The weights to ship, by RuleIndex: the mean of what runs against the source's `pretrain` tactics learn.
std::optional<std::vector<std::uint32_t>> pretrain(const Setup& setup, std::uint64_t seed, Progress& progress,
                                                   Diagnostics& diagnostics);

}  // namespace ovenbird::rules
