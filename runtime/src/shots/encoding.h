// How a pot looks to the network, and how its answer becomes a stroke. All of it is part of format version 1.
#pragma once

#include <ovenbird/shots.h>

#include "formats/baked/shots.h"
#include "runtime/src/shots/maths.h"

namespace ovenbird::shots {

using Limits = baked::shots::Limits;

inline constexpr std::size_t kInputCount = 48;  ///< The last is always 1.
/// The first inputs are the positions of the cue ball, the object ball and the finish.
inline constexpr std::size_t kPositionInputs = 6;
inline constexpr std::size_t kStrokeSize = 4;
/// The outputs come in groups with one for each proposal: a score, each part of the stroke, and the log-odds
/// that it fails. Proposals rank by their score less that chance.
inline constexpr std::size_t kFirstRisk = kProposalCount * (1 + kStrokeSize);
inline constexpr std::size_t kOutputCount = kFirstRisk + kProposalCount;
inline constexpr std::size_t kCellCount = std::size_t{4} * 9 * 5 * 5;
/// A cell with fewer training shots than this was not covered.
inline constexpr std::uint8_t kLeastInCell = 3;

using Inputs = std::array<float, kInputCount>;

/// A cue relative to the pot, with each part scaled to about ±2.
using Stroke = std::array<double, kStrokeSize>;
enum StrokePart : std::uint8_t {
    kTurn,   ///< Of the line of centres at contact, away from the line to the pocket.
    kSpeed,  ///< Logarithmic.
    kTop,
    kSide,
};
inline constexpr double kDegreesPerTurn = 2.5;
inline constexpr double kOffsetPerUnit = 0.25;
inline constexpr double kSpeedSpan = 2;

/// The geometry of sending one ball to one pocket.
struct PotLine {
    PotLine(const Table& on, Point cue_ball, Point object_ball, std::uint32_t to_pocket);

    /// Mirrors the table, so that the network sees only pockets 0 and 1.
    Inputs inputs(Point finish) const;
    /// Which cell of pocket, cut and the two distances this pot lies in.
    std::size_t cell() const;
    double cut_degrees() const { return std::abs(degrees_of(cut)); }

    /// Brings the stroke within the limits.
    Cue decode(Stroke& stroke, const Limits& limits) const;
    /// Nothing when the cue misses the object ball.
    std::optional<Stroke> encode(const Cue& cue, const Limits& limits) const;
    /// By how much of kTurn a ball that left in this direction is off the line.
    double turn_of(Point departure) const;

    const Table* table;
    std::uint32_t pocket;
    Point cue_position;
    Point object;
    Point line;  ///< Of length 1, from the object ball to the pocket.
    double pocket_distance;
    double entry;   ///< The cosine between the line and the pocket's axis.
    double window;  ///< How far off the line a ball may arrive and still drop.
    Point ghost;    ///< Where the cue ball is at contact.
    double cue_distance;
    Point cut;   ///< The cosine and sine of the cue ball's direction, from the line.
    Point flip;  ///< What the mirroring multiplies x and y by.
};

/// A position among the inputs runs from minus this at one rail to this at the other.
inline constexpr double kPositionSpan = 1.7;

constexpr Point position_of(const TableSpec& spec, double x, double y) {
    return {spec.width / 2 + x / kPositionSpan * (spec.width / 2 - spec.ball_radius),
            spec.length / 2 + y / kPositionSpan * (spec.length / 2 - spec.ball_radius)};
}

inline double chance_of(double log_odds) {
    return 1 / (1 + exponential(-log_odds));
}

/// The hidden layers' activation: smooth, cheap, and exact in plain arithmetic.
constexpr float activate(float sum) {
    const float along = sum * 0.25F + 0.5F;
    const float gate = along > 0 ? (along < 1 ? along : 1) : 0;
    return sum * gate * gate * (3 - 2 * gate);
}

}  // namespace ovenbird::shots
