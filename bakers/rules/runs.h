// Spreads runs of encounters over all cores.
#pragma once

#include "bakers/rules/game.h"
#include "bakers/rules/setup.h"

namespace ovenbird::rules {

/// A fresh learner against one game. What it does depends on its number and the seed, never on its thread.
class Run {
public:
    Run(std::uint32_t number, std::uint64_t seed, Learner& learner, Game& game, const Progress& progress,
        Diagnostics& diagnostics)
        : number_(number),
          random_(seed, number),
          learner_(learner),
          game_(game),
          progress_(progress),
          diagnostics_(diagnostics) {}

    std::uint32_t number() const { return number_; }
    Learner& learner() { return learner_; }

    /// Plays the next encounter and learns from it. False after an error, or when cancelled.
    bool play(Encounter& encounter);

private:
    std::uint32_t number_;
    std::uint32_t played_ = 0;
    Random random_;
    Learner& learner_;
    Game& game_;
    const Progress& progress_;
    Diagnostics& diagnostics_;
};

struct RunPlan {
    std::string_view stage;  ///< For the progress bar.
    std::uint32_t runs = 1;
    std::uint64_t seed = 0;
};

/// Calls `body` for each run, on many threads. An external game is started once for each thread.
/// False when a game failed or the work was cancelled.
bool for_each_run(const Setup& setup, const RunPlan& plan, Progress& progress, Diagnostics& diagnostics,
                  const std::function<void(Run&)>& body);

}  // namespace ovenbird::rules
