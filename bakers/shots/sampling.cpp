#include "bakers/shots/sampling.h"

#include <tbb/parallel_for.h>

#include "runtime/src/shots/engine.h"
#include "runtime/src/shots/geometry.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::shots {
namespace {

constexpr std::uint32_t kChunk = 256;
constexpr double kRequestCut = 60;
/// A layout gets this many strokes, so that hard pots are not crowded out by easy ones.
constexpr int kStrokesPerLayout = 12;
constexpr int kLayoutsPerShot = 400;
/// Throw never turns a ball this far, so such a shot went in off a cushion.
constexpr double kMaxTurn = 15 / kDegreesPerTurn;

Point anywhere(const TableSpec& spec, Random& random) {
    return {spec.ball_radius + (spec.width - 2 * spec.ball_radius) * random.uniform(),
            spec.ball_radius + (spec.length - 2 * spec.ball_radius) * random.uniform()};
}

bool is_playable(const PotLine& pot, double max_cut) {
    const Table& table = *pot.table;
    return pot.window > 0 && pot.cut.x > 0 && pot.cut_degrees() <= max_cut &&
           length(pot.object - pot.cue_position) > 2 * table.spec().ball_radius &&
           Geometry::holds(table, pot.cue_position) && Geometry::holds(table, pot.object);
}

/// Spreads evenly over the cut, with the cue ball mostly near.
PotLine near_pot(const Table& table, double max_cut, Random& random) {
    const PotLine far = random_pot(table, max_cut, random);
    const Point heading = turned(far.line, direction(max_cut * random.uniform(-1, 1)));
    const double distance = table.spec().length * (0.002 + 0.5 * square(random.uniform()));
    const PotLine near(table, far.ghost - heading * distance, far.object, far.pocket);
    return is_playable(near, max_cut) ? near : far;
}

Stroke draw_stroke(const Limits& limits, bool for_training, Random& random) {
    Point tip{1, 1};
    while (dot(tip, tip) > 1) {
        tip = {random.uniform(-1, 1), random.uniform(-1, 1)};
        if (for_training) tip.x *= square(random.uniform());
    }
    tip = tip * (limits.max_offset / kOffsetPerUnit);
    return {0, kSpeedSpan * random.uniform(-1, 1), tip.y, tip.x};
}

/// Whether even a rolling cue ball is too slow to send the object ball all the way.
bool is_too_soft(const PotLine& pot, const Cue& cue) {
    const double braking = 2 * 9.81 * pot.table->spec().rolling_friction;
    const double left = square(1.1 * cue.speed) - braking * pot.cue_distance;
    return left * square(0.75 * (pot.cut.x + 0.15)) < braking * pot.pocket_distance;
}

std::optional<Shot> try_stroke(const PotLine& pot, const Limits& limits, bool for_training, Random& random) {
    Stroke stroke = draw_stroke(limits, for_training, random);
    Shot shot{pot.cue_position, pot.object, pot.pocket, pot.decode(stroke, limits)};
    if (is_too_soft(pot, shot.cue)) return std::nullopt;
    const Layout layout = shot.request().layout;
    // A first stroke, played only up to the contact, shows how much throw to allow for.
    Engine engine(*pot.table);
    engine.strike(layout, shot.cue);
    const Outcome& outcome = engine.outcome();
    while (!engine.at_rest() && outcome.first_hit == kNone && outcome.banked == 0) engine.step();
    if (outcome.first_hit == kNone) return std::nullopt;
    const double edge = lesser(pot.window / pot.pocket_distance, 0.1) / (kDegreesPerTurn * kDegree);
    stroke[kTurn] =
        edge * random.uniform(-1, 1) * (for_training ? 0.1 : 1.3) - pot.turn_of(outcome.departure);
    shot.cue = pot.decode(stroke, limits);
    engine.strike(layout, shot.cue);
    if (!is_clean_pot(engine.finish(), 1, pot.pocket)) return std::nullopt;
    shot.finish = outcome.layout.balls[0].position;
    return shot;
}

std::optional<Shot> find_shot(const Table& table, const Limits& limits, bool for_training, Random& random) {
    const double max_cut = for_training ? limits.max_cut : lesser(limits.max_cut, kRequestCut);
    for (int layouts = 0; layouts < kLayoutsPerShot; ++layouts) {
        const bool near = for_training && random.below(4) == 0;
        const PotLine pot = near ? near_pot(table, max_cut, random) : random_pot(table, max_cut, random);
        for (int strokes = 0; strokes < kStrokesPerLayout && is_playable(pot, max_cut); ++strokes) {
            if (const std::optional<Shot> shot = try_stroke(pot, limits, for_training, random)) return shot;
        }
    }
    return std::nullopt;
}

/// `make(index)` gives an item, or nothing to give up on all of them.
template <class T, class Make>
std::vector<T> sample(std::uint32_t count, Progress& progress, const Make& make) {
    std::vector<T> items(count);
    std::atomic<bool> failed = false;
    std::atomic<std::uint32_t> done = 0;
    tbb::parallel_for(0U, count, kChunk, [&](std::uint32_t first) {
        for (std::uint32_t index = first; index < std::min(first + kChunk, count) && !failed; ++index) {
            const std::optional<T> item = make(index);
            if (item) items[index] = *item;
            if (!item) failed = true;
        }
        if (!progress.report("Simulating shots", static_cast<double>(done += kChunk) / count)) failed = true;
    });
    if (failed) items.clear();
    return items;
}

}  // namespace

Request Shot::request() const {
    Request request{.pocket = pocket, .finish = finish};
    request.layout.add(cue_ball);
    request.layout.add(ball);
    return request;
}

std::optional<Example> Shot::example(const Table& table, const Limits& limits) const {
    const PotLine pot = line(table);
    const std::optional<Stroke> stroke = pot.encode(cue, limits);
    if (!stroke || std::abs((*stroke)[kTurn]) > kMaxTurn) return std::nullopt;
    Example example = Example::of(pot.inputs(finish), *stroke);
    example.cell = static_cast<std::uint16_t>(pot.cell());
    return example;
}

double regret(const Table& table, const Limits& limits, const Example& example, Stroke stroke) {
    // The first inputs give the pot back, as the network saw it: mirrored.
    const auto place = [&](std::size_t at) {
        return position_of(table.spec(), example.inputs[at] / Example::kUnit,
                           example.inputs[at + 1] / Example::kUnit);
    };
    const Shot shot{place(0), place(2), example.inputs[kPositionInputs] > 0 ? 1U : 0U};
    Engine engine(table);
    engine.strike(shot.request().layout, shot.line(table).decode(stroke, limits));
    if (!is_clean_pot(engine.finish(), 1, shot.pocket)) return 1;
    const double error = length(engine.outcome().layout.balls[0].position - place(4));
    return 0.3 * error / (error + 0.1 * table.spec().length);
}

PotLine random_pot(const Table& table, double max_cut, Random& random) {
    // The pocket is drawn once, or the side pockets, which fewer layouts suit, would get too few shots.
    const std::uint32_t pocket = random.below(kPocketCount);
    for (int tries = 0;; ++tries) {
        const Point cue_ball = anywhere(table.spec(), random);
        const PotLine pot(table, cue_ball, anywhere(table.spec(), random), pocket);
        if (is_playable(pot, max_cut) || tries == 1000) return pot;
    }
}

std::vector<Example> sample_examples(const Table& table, const Limits& limits, std::uint32_t count,
                                     std::uint64_t seed, ShotSet set, Progress& progress) {
    return sample<Example>(count, progress, [&](std::uint32_t index) -> std::optional<Example> {
        Random random = stream(seed, set, index);
        for (int tries = 0; tries < 20; ++tries) {
            const std::optional<Shot> shot = find_shot(table, limits, true, random);
            if (!shot) break;
            if (const std::optional<Example> example = shot->example(table, limits)) return example;
        }
        return std::nullopt;
    });
}

std::vector<Shot> sample_requests(const Table& table, const Limits& limits, std::uint32_t count,
                                  std::uint64_t seed, ShotSet set, Progress& progress) {
    return sample<Shot>(count, progress, [&](std::uint32_t index) {
        Random random = stream(seed, set, index);
        return find_shot(table, limits, false, random);
    });
}

}  // namespace ovenbird::shots
