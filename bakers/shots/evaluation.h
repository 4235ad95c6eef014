// Measures an asset: on requests, and in play.
#pragma once

#include "bakers/shots/sampling.h"

namespace ovenbird::shots {

using Score = baked::shots::Score;

/// For each request, how far from the wanted finish the cue ball stops when the answer is played. Negative
/// where it does not pot.
std::vector<float> finish_errors(const Asset& asset, std::span<const Shot> requests,
                                 const AimOptions& options);
/// With no pots, the median error is the greatest that a source may allow.
Score score_of(std::span<const float> errors);

/// Two players take turns at scattered balls. Any ball may be potted, and each counts a point. A player goes
/// on after a pot, a foul counts nothing, and the cue ball comes back on the head spot.
struct Frame {
    Layout layout;
    std::array<std::uint32_t, 2> points{};
    std::uint32_t player = 0;
    std::uint32_t shots = 0;

    /// When no ball is left, or after 200 shots.
    bool is_over() const;
    Remarks record(const Table& table, const Choice& choice, const Outcome& outcome);
    /// Chooses, plays and records one shot.
    Remarks play(const Asset& asset, Planner& planner, const Traits& traits, Random& random);
};

/// The share of scattered tables that a player clears without a miss or a foul.
double clearance_rate(const Asset& asset, const Traits& traits, std::uint32_t balls, std::uint32_t tables,
                      std::uint64_t seed);

}  // namespace ovenbird::shots
