// Finds pots by simulation: to learn from, and to test with.
#pragma once

#include "bakers/common/progress.h"
#include "bakers/shots/network.h"

namespace ovenbird::shots {

/// A clean pot with two balls on the table.
struct Shot {
    Point cue_ball;
    Point ball;
    std::uint32_t pocket = 0;
    Cue cue;
    Point finish;

    Request request() const;
    PotLine line(const Table& table) const { return {table, cue_ball, ball, pocket}; }
    /// Nothing unless the cue goes straight at the ball, and that roughly at the pocket.
    std::optional<Example> example(const Table& table, const Limits& limits) const;
};

/// Plays a stroke at an example's pot. Gives 1 if it fails, and otherwise less the nearer it finishes.
double regret(const Table& table, const Limits& limits, const Example& example, Stroke stroke);

/// Each has its own random streams, so no seed makes two of them share a shot.
enum class ShotSet : std::uint8_t { training, validation, test, evaluation, coverage };

constexpr Random stream(std::uint64_t seed, ShotSet set, std::uint32_t index) {
    return Random(seed, std::uint64_t{static_cast<std::uint8_t>(set)} << 32 | index);
}

/// Two balls anywhere, and a pocket that the second can be cut into.
PotLine random_pot(const Table& table, double max_cut, Random& random);

// Both give fewer than `count` when cancelled, or when hardly anything pots.

/// Strokes at the middle of the pocket, with more of the short pots and the little side spin that play
/// favours.
std::vector<Example> sample_examples(const Table& table, const Limits& limits, std::uint32_t count,
                                     std::uint64_t seed, ShotSet set, Progress& progress);
/// Requests known to be reachable, with cuts up to 60°. The balls lie anywhere, and the strokes spread evenly
/// over the limits and the pocket's width, so they favour nothing that training does.
std::vector<Shot> sample_requests(const Table& table, const Limits& limits, std::uint32_t count,
                                  std::uint64_t seed, ShotSet set, Progress& progress);

}  // namespace ovenbird::shots
