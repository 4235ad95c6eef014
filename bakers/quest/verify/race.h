// Gives several spaces of one model turns at a question, since none can tell beforehand which will be quick.
#pragma once

#include <functional>
#include <memory>

#include "bakers/quest/verify/space.h"

namespace ovenbird::verify {

class Race {
public:
    enum class Entrants : std::uint8_t { exact, all };

    /// The model and its structure must outlive the race.
    Race(const Model& model, const Structure& structure, Entrants entrants, Budget& budget);

    /// Calls `answer` on each space for ever longer turns, until one call ends with true or `work` is spent.
    /// False means that the space is too coarse. Gives the winner, which then goes first in the next run.
    Space* run(std::uint64_t work, const std::function<bool(Space&)>& answer);

    /// Frees all spaces but the winner of the last run.
    void keep_only_winner();

private:
    struct Entrant {
        std::size_t order;
        std::uint32_t looseness;
        std::unique_ptr<Space> space;
    };

    void enter_all();
    Space* take_turns(const std::function<bool(Space&)>& answer);
    void drop_largest();

    const Model& model_;
    const Structure& structure_;
    Entrants kind_;
    Budget& budget_;
    std::vector<Order> orders_;
    std::vector<Entrant> entrants_;
    std::uint64_t turn_;
};

/// Whether the initial marking leads to a set that lies between `surely` and `perhaps`.
Verdict reaches(Space& space, Node perhaps, Node surely);

}  // namespace ovenbird::verify
