// An opened asset's arrays, and the network that they hold.
#pragma once

#include "runtime/src/shots/encoding.h"

namespace ovenbird::shots {

namespace format = baked::shots;

using Proposals = std::array<Stroke, kProposalCount>;

struct Model {
    Table table;
    format::Settings settings;
    std::array<std::span<const std::int16_t>, format::kMaxHiddenLayers + 1> weights;
    std::span<const float> scales;
    std::span<const format::Span> spans;
    std::span<const std::uint8_t> cells;
    std::span<const format::Profile> profiles;
    std::span<const char> text;

    /// The best first.
    Proposals propose(const Inputs& inputs) const;
    bool in_domain(const PotLine& pot, const Inputs& inputs) const;
    /// Nothing for a request with a fault.
    std::optional<PotLine> line_of(const Request& request) const;
};

/// Strokes that need no network. The first few are plain pots, and the rest spread over speed, draw and
/// follow.
Stroke guess(const PotLine& pot, const Limits& limits, std::uint32_t index);

/// Whether the ball was hit first and dropped in that pocket, with the cue ball left on the table.
constexpr bool is_clean_pot(const Outcome& outcome, std::uint32_t ball, std::uint32_t pocket) {
    return outcome.first_hit == ball && outcome.layout.balls[ball].pocket == pocket &&
           outcome.layout.balls[0].on_table();
}

}  // namespace ovenbird::shots
