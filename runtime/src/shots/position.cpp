#include "runtime/src/shots/position.h"

namespace ovenbird::shots {

Noise noise_of(const Traits& traits) {
    const double factor = exponential((0.8 - within(traits.accuracy, 0, 1)) * 4 * std::numbers::ln2);
    return {0.125 * factor, 0.03 * factor, 0.0175 * factor};
}

BallSet playable(const Layout& layout, BallSet set, bool lowest_first) {
    BallSet found = 0;
    for (std::uint32_t ball = 1; ball < layout.count && ball < kMaxBalls; ++ball) {
        if (layout.balls[ball].on_table()) found |= set & 1U << ball;
    }
    return lowest_first ? found & (0U - found) : found;
}

bool is_clear(const Table& table, const Layout& layout, Point from, Point to, BallSet ignored) {
    const Point heading = unit(to - from);
    const double distance = length(to - from);
    const double least = square(2 * table.spec().ball_radius);
    for (std::uint32_t ball = 0; ball < layout.count; ++ball) {
        if ((ignored >> ball & 1) != 0 || !layout.balls[ball].on_table()) continue;
        const Point offset = layout.balls[ball].position - from;
        const double along = dot(offset, heading);
        if (along > 0 && square(cross(heading, offset)) + square(greater(along - distance, 0)) < least)
            return false;
    }
    return true;
}

double ease(const PotLine& pot, double aim_error) {
    if (pot.cut.x < 0.1 || pot.window <= 0) return 0;
    // The contact magnifies an error of aim, and throw varies a little with every other error.
    const double magnified = pot.cue_distance / (2 * pot.table->spec().ball_radius * pot.cut.x);
    const double spread = aim_error * kDegree * std::sqrt(square(magnified) + 4);
    const double deviations = pot.window / (pot.pocket_distance * spread);
    // Close to erf(deviations / sqrt 2). Thin cuts also need speed, and lose the cue ball.
    return (1 - exponential(-deviations * (0.8 + 0.35 * deviations))) * (1 - 0.5 * square(1 - pot.cut.x));
}

bool is_open(const PotLine& pot, const Layout& layout, std::uint32_t ball, BallSet ignored) {
    ignored |= 1U | 1U << ball;
    const TableSpec& spec = pot.table->spec();
    const double margin = spec.ball_radius / 2;
    return pot.ghost.x > margin && pot.ghost.x < spec.width - margin && pot.ghost.y > margin &&
           pot.ghost.y < spec.length - margin &&
           is_clear(*pot.table, layout, pot.cue_position, pot.ghost, ignored) &&
           is_clear(*pot.table, layout, pot.object, pot.object + pot.line * pot.pocket_distance, ignored);
}

Prospect prospect(const Table& table, const Layout& layout, BallSet targets, double aim_error) {
    Prospect found;
    for (std::uint32_t ball = 1; ball < layout.count; ++ball) {
        if ((targets >> ball & 1) == 0) continue;
        double best = found.second;
        std::uint32_t best_pocket = kNone;
        for (std::uint32_t pocket = 0; pocket < kPocketCount; ++pocket) {
            const PotLine pot(table, layout.balls[0].position, layout.balls[ball].position, pocket);
            const double chance = ease(pot, aim_error);
            if (chance <= best || !is_open(pot, layout, ball)) continue;
            best = chance;
            best_pocket = pocket;
        }
        if (best > found.best) {
            found = {best, found.best, ball, best_pocket};
        } else {
            found.second = best;
        }
    }
    return found;
}

}  // namespace ovenbird::shots
