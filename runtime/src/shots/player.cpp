// A player's errors, and what a commentator makes of a shot.
#include "runtime/src/shots/model.h"
#include "runtime/src/shots/position.h"

namespace ovenbird::shots {
namespace {

/// Position is judged by the pot that it leaves for a player with this error of aim.
constexpr double kOrdinaryAim = 0.25;

bool is_snookered(const Table& table, const Layout& layout, BallSet targets) {
    const Point cue = layout.balls[0].position;
    for (std::uint32_t ball = 1; ball < layout.count; ++ball) {
        if ((targets >> ball & 1) == 0) continue;
        const Point object = layout.balls[ball].position;
        const Point heading = unit(object - cue);
        for (const double degrees : {0.0, 30.0, -30.0, 70.0, -70.0}) {
            const Point contact =
                object - turned(heading, direction(degrees)) * (2 * table.spec().ball_radius);
            if (is_clear(table, layout, cue, contact, targets | 1)) return false;
        }
    }
    return targets != 0;
}

}  // namespace

Cue perform(const Table& table, const Cue& intended, const Traits& traits, Random& random) {
    const Noise noise = noise_of(traits);
    Cue cue = intended;
    cue.aim += noise.aim * normal(random);
    cue.speed = within(cue.speed * exponential(noise.speed * normal(random)), 0, kMaxSpeed);
    cue.side += noise.offset * normal(random);
    cue.top += noise.offset * normal(random);
    const double offset = length({cue.side, cue.top});
    if (offset > table.spec().miscue_offset) {
        cue.side *= table.spec().miscue_offset / offset;
        cue.top *= table.spec().miscue_offset / offset;
    }
    return cue;
}

const char* describe(Remark remark) {
    static constexpr char kNames[kRemarkCount][14] = {
        "pot",           "long_pot", "thin_cut", "fluke",   "miss", "rattle", "good_position",
        "lost_position", "safety",   "snooker",  "scratch", "foul", "cleared"};
    return static_cast<std::uint32_t>(remark) < kRemarkCount ? kNames[static_cast<int>(remark)] : "unknown";
}

Remarks review(const Table& table, const Turn& turn, const Choice& choice, const Outcome& outcome) {
    const Layout& before = turn.layout;
    const Layout& after = outcome.layout;
    Remarks remarks;
    if (outcome.fault != Fault::none || !table.check(before) || after.count != before.count) return remarks;
    const auto note = [&](Remark remark, bool holds) {
        if (holds) remarks.bits |= 1U << static_cast<unsigned>(remark);
        return holds;
    };
    const BallSet targets = playable(before, turn.targets, turn.lowest_first);
    const bool scratch = note(Remark::scratch, !after.balls[0].on_table());
    const bool foul = note(
        Remark::foul, scratch || outcome.first_hit >= kMaxBalls || (targets >> outcome.first_hit & 1) == 0);
    const bool called = choice.pocket < kPocketCount && choice.ball < before.count && choice.ball != 0;
    const bool dropped = called && after.balls[choice.ball].pocket == choice.pocket;
    if (note(Remark::miss, called && !dropped)) {
        note(Remark::rattle, after.balls[choice.ball].on_table() && (outcome.jawed >> choice.ball & 1) != 0);
    }
    if (foul) return remarks;
    note(Remark::fluke, (outcome.potted & ~(dropped ? 1U << choice.ball : 0)) != 0);
    note(Remark::safety, !called);
    note(Remark::cleared, playable(after, ~BallSet{0}, false) == 0);
    note(Remark::snooker,
         outcome.potted == 0 && is_snookered(table, after, playable(after, turn.targets, turn.lowest_first)));
    if (!note(Remark::pot, dropped)) return remarks;
    const PotLine pot(table, before.balls[0].position, before.balls[choice.ball].position, choice.pocket);
    note(Remark::long_pot, pot.cue_distance + pot.pocket_distance > 0.8 * table.spec().length);
    note(Remark::thin_cut, pot.cut_degrees() > 55);
    const BallSet next = playable(after, turn.next_targets, turn.lowest_first);
    if (next == 0) return remarks;
    const double chance = prospect(table, after, next, kOrdinaryAim).best;
    note(Remark::good_position, chance > 0.9);
    note(Remark::lost_position,
         chance < 0.5 && length(after.balls[0].position - choice.finish) > 2 * table.spec().ball_radius);
    return remarks;
}

}  // namespace ovenbird::shots
