// The baker's stages that find lines: the first guess, the racing line and the overtaking lines.
#pragma once

#include "bakers/common/progress.h"
#include "bakers/race/corridor.h"

namespace ovenbird::track {

struct FirstGuess {
    Curve curve;
    std::optional<std::size_t> blocked;  ///< The station that no line can pass, if there is one.
};

/// The line of least curvature, which needs no car.
FirstGuess first_guess(const Course& course, const Progress& progress);

struct Evolution {
    /// A timed lap is one evaluation, and a step of refinement as many as take the same work.
    std::uint32_t budget = 0;
    std::uint64_t seed = 1;
    /// Gets the best line each time that it changes, with the evaluations so far.
    std::function<void(std::uint32_t evaluations, const Curve& best)> on_better;
};

struct Evolved {
    Curve curve;  ///< Keeps the margin, and is no slower than the guess.
    std::uint32_t evaluations = 0;
};

/// A genetic algorithm on lap time, whose best members are refined. Reports progress as the stage "line".
Evolved evolve(const Course& course, const Curve& guess, const Evolution& how, Progress& progress);

/// The fastest line in the left half of the road (`side` 1) or the right (-1), leaving room for a car beside
/// it. Where the road is too narrow for that, it is as far over as it can be.
Curve overtaking_line(const Course& course, const Curve& racing, int side, double car_width,
                      const Progress& progress);

}  // namespace ovenbird::track
