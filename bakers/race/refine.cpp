#include "bakers/race/refine.h"

#include "bakers/race/band_matrix.h"

namespace ovenbird::track {
namespace {

constexpr double kTightness = 3e-5;  // The share of the objective that may be left to gain at the end.
constexpr double kToBoundary = 0.99;
constexpr double kLargestShift = 0.5;  // Of the share of sideways grip in use, in one step.
constexpr double kBarrierCut = 0.7;    // After a whole step.
constexpr double kFirstSlack = 0.03;

/// By offset and squared speed at the gate before, the gate itself and the gate after.
using Gradient = std::array<double, 6>;
enum Unknown : std::uint8_t { kOffsetBefore, kSpeedBefore, kOffset, kSpeed, kOffsetAfter, kSpeedAfter };

/// A function of a gate's six unknowns.
struct Term {
    double value = 0;
    Gradient slope{};

    Term& add(const Term& other, double factor) {
        value += other.value * factor;
        return add_slope(other.slope, factor);
    }
    Term& add_slope(const Gradient& other, double factor) {
        for (std::size_t k = 0; k < slope.size(); ++k) slope[k] += other[k] * factor;
        return *this;
    }
};

Term operator*(const Term& a, const Term& b) {
    return Term{a.value * b.value}.add_slope(a.slope, b.value).add_slope(b.slope, a.value);
}

double along(const Gradient& slope, const Gradient& step) {
    double sum = 0;
    for (std::size_t k = 0; k < slope.size(); ++k) sum += slope[k] * step[k];
    return sum;
}

/// Holds where its term is at most 0.
struct Limit {
    Term term;
    double slack = 0;
    double price = 0;  ///< The Lagrange multiplier.
    double slack_step = 0;
    double price_step = 0;
};

enum LimitName : std::uint8_t {
    kLeftEdge,
    kRightEdge,
    kCeiling,
    kHolding,
    kSpeeding,
    kBraking,
    kEngine,
    kLimitCount
};

struct GateState {
    Term curvature;
    Term length;  ///< To the next gate.
    Term cornering;
    std::array<Limit, kLimitCount> limits;
};

/// One gate's part of the Newton system.
struct Block {
    std::array<Gradient, 6> matrix{};
    Term descent;

    void add_square(const Gradient& slope, double weight) {
        for (std::size_t row = 0; row < 6; ++row) {
            const double scaled = slope[row] * weight;
            for (std::size_t column = 0; column < 6; ++column) matrix[row][column] += scaled * slope[column];
        }
    }
};

class Solver {
public:
    Solver(const Corridor& corridor, Aim aim, Offsets& offsets)
        : corridor_(corridor),
          pace_(corridor.course().pace),
          unit_(corridor.course().road.unit()),
          chain_(corridor.chain()),
          timed_(aim == Aim::least_time),
          limit_count_(timed_ ? kLimitCount : kCeiling),
          offsets_(offsets),
          states_(chain_.size),
          matrix_(2 * chain_.size),
          step_(2 * chain_.size) {}

    std::uint32_t run(const Refinement& how, const Progress& progress) {
        start(how.looseness);
        const double least_barrier = barrier_ * kTightness / how.looseness;
        double last_objective = 0;
        std::uint32_t steps = 0;
        while (steps < how.most_steps && !progress.cancelled()) {
            assemble();
            matrix_.solve(step_);
            ++steps;
            const std::optional<double> stride = advance();
            if (!stride) break;
            const bool settled = std::abs(objective_ - last_objective) < kTightness / 10 * scale_ * *stride;
            if (barrier_ <= least_barrier && settled) break;
            last_objective = objective_;
            barrier_ = std::max(least_barrier, barrier_ * (1 - kBarrierCut * *stride * *stride));
        }
        return steps;
    }

private:
    /// Gates from the two ends alternate, so that a circuit's matrix is a plain band too.
    std::size_t offset_row(std::size_t gate) const {
        return 2 * (2 * gate < chain_.size ? 2 * gate : 2 * (chain_.size - 1 - gate) + 1);
    }

    std::array<std::size_t, 6> rows_of(std::size_t gate) const {
        const std::size_t before = offset_row(chain_.before(gate));
        const std::size_t after = offset_row(chain_.next(gate));
        return {before, before + 1, offset_row(gate), offset_row(gate) + 1, after, after + 1};
    }

    void start(double looseness) {
        corridor_.drive(offsets_, lap_);
        double bending = 0;
        double length = 0;
        for (const Node& node : lap_.nodes) {
            bending += node.curvature * node.curvature * node.length;
            length += node.length;
        }
        scale_ = timed_ ? lap_.time : bending + 1 / length;
        for (double& speed : lap_.squared_speeds) speed = std::max(speed, least_speed()) * (1 - looseness);
        barrier_ = looseness * scale_ / static_cast<double>(3 * chain_.size);
    }

    /// A standing start is taken as a slow one, as time has no slope at rest.
    double least_speed() const { return 0.25 * unit_; }

    void shape_gate(std::size_t index) {
        const std::vector<Gate>& gates = corridor_.gates();
        const Node& node = lap_.nodes[index];
        const Point before = gates[chain_.before(index)].normal;
        const Point own = gates[index].normal;
        const Point after = gates[chain_.next(index)].normal;
        const Point at = corridor_.place(offsets_, index);
        const Point behind = at - corridor_.place(offsets_, chain_.before(index));
        const Point ahead = corridor_.place(offsets_, chain_.next(index)) - at;
        GateState& state = states_[index];
        state.curvature = {node.curvature};
        state.length = {node.length};
        if (index < chain_.spans()) {
            state.length.slope[kOffset] = -inner(ahead, own) / node.length;
            state.length.slope[kOffsetAfter] = inner(ahead, after) / node.length;
        }
        if (chain_.is_end(index)) return;
        const Point stride = (behind + ahead) * 0.5;
        const double inverse = 1 / norm(stride);
        const double cubed = inverse * inverse * inverse;
        const double stretch = 1.5 * node.curvature * inverse * inverse;
        state.curvature.slope[kOffsetBefore] = outer(ahead, before) * cubed + stretch * inner(stride, before);
        state.curvature.slope[kOffset] = 2 * outer(own, stride) * cubed;
        state.curvature.slope[kOffsetAfter] = outer(behind, after) * cubed - stretch * inner(stride, after);
    }

    /// The acceleration that gets from this gate's speed to a neighbour's, going that way.
    Term gain_towards(std::size_t index, Unknown neighbour) const {
        const bool ahead = neighbour == kSpeedAfter;
        const std::size_t other = ahead ? chain_.next(index) : chain_.before(index);
        if (other == index) return {};
        const Term& span = states_[ahead ? index : other].length;
        const double half = 0.5 / span.value;
        Term gain{(lap_.squared_speeds[other] - lap_.squared_speeds[index]) * half};
        gain.slope[neighbour] = half;
        gain.slope[kSpeed] = -half;
        gain.slope[ahead ? kOffset : kOffsetBefore] = -2 * gain.value * half * span.slope[kOffset];
        gain.slope[ahead ? kOffsetAfter : kOffset] = -2 * gain.value * half * span.slope[kOffsetAfter];
        return gain;
    }

    /// Sets a limit's term, and adds its barrier to the block. Gives its price.
    double impose(Limit& limit, const Term& term, Block& block) const {
        limit.term = term;
        if (limit.slack == 0) {
            limit.slack = std::max(-term.value, kFirstSlack);
            limit.price = barrier_ / limit.slack;
        }
        const double weight = limit.price / limit.slack;
        block.add_square(term.slope, weight);
        block.descent.add_slope(term.slope, -(barrier_ / limit.slack + weight * (term.value + limit.slack)));
        return limit.price;
    }

    void limit_speed(std::size_t index, Block& block) {
        GateState& state = states_[index];
        const Node& node = lap_.nodes[index];
        const double u = lap_.squared_speeds[index];
        const auto lifted = [&](Sloped number) {
            Term term{number.value};
            term.slope[kSpeed] = number.by_speed;
            return term.add_slope(state.curvature.slope, number.by_curvature);
        };
        const double ceiling = std::max(pace_.ceiling(node, index, chain_), least_speed());
        impose(state.limits[kCeiling], lifted({u / ceiling - 1, 1 / ceiling}), block);

        const Tyres tyres = pace_.tyres(u, node);
        const Term resistance = lifted({pace_.drag() * u + kGravity * node.ground->slope, pace_.drag()});
        const Term push = gain_towards(index, kSpeedAfter).add(resistance, 1);
        state.cornering = lifted(tyres.cornering);
        double cornering_price = 0;
        const auto ellipse = [&](LimitName name, const Term& share) {
            Term use{tyres.cornering.value * tyres.cornering.value - 1};
            use.add_slope(state.cornering.slope, 2 * tyres.cornering.value);
            if (share.value > 0)
                use.add_slope(share.slope, 2 * share.value).value += share.value * share.value;
            const double price = impose(state.limits[name], use, block);
            if (share.value > -0.1) block.add_square(share.slope, 2 * price);
            cornering_price += price;
        };
        ellipse(kHolding, lifted(Sloped{pace_.drag() * u, pace_.drag()} / tyres.traction));
        ellipse(kSpeeding, push * lifted(Sloped{1} / tyres.traction));
        ellipse(kBraking,
                gain_towards(index, kSpeedBefore).add(resistance, -1) * lifted(Sloped{1} / tyres.braking));
        block.add_square(state.cornering.slope, 2 * cornering_price);

        const double speed = std::sqrt(u);
        Term engine = push * lifted({speed / pace_.power(), 0.5 / (speed * pace_.power())});
        engine.value -= 1;
        impose(state.limits[kEngine], engine, block);
    }

    void add_time(std::size_t index, Block& block) {
        const Term& length = states_[index].length;
        const std::array speeds{std::sqrt(lap_.squared_speeds[index]),
                                std::sqrt(lap_.squared_speeds[chain_.next(index)])};
        const double pace = 2 / (speeds[0] + speeds[1]);
        const double time = length.value * pace;
        objective_ += time;
        block.descent.add_slope(length.slope, -pace);
        for (std::size_t end = 0; end < 2; ++end) {
            const Unknown unknown = end == 0 ? kSpeed : kSpeedAfter;
            const double slope = time * pace / (4 * speeds[end]);
            block.descent.slope[unknown] += slope;
            block.matrix[unknown][unknown] += 1.5 * slope / (speeds[end] * speeds[end]);
        }
        // A span grows with the square of the difference of its offsets.
        block.add_square({0, 0, -1, 0, 1, 0}, pace / length.value);
        add_jerk(index);
    }

    void add_jerk(std::size_t index) {
        const std::size_t next = chain_.next(index);
        const Term& from = states_[index].curvature;
        const Term& to = states_[next].curvature;
        const double weight = corridor_.jerk_weight(lap_.squared_speeds[index], states_[index].length.value);
        const double change = to.value - from.value;
        const std::array rows{offset_row(chain_.before(index)), offset_row(index), offset_row(next),
                              offset_row(chain_.next(next))};
        const std::array slope{-from.slope[kOffsetBefore], to.slope[kOffsetBefore] - from.slope[kOffset],
                               to.slope[kOffset] - from.slope[kOffsetAfter], to.slope[kOffsetAfter]};
        objective_ += weight * change * change;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            step_[rows[row]] -= 2 * weight * change * slope[row];
            for (std::size_t column = 0; column <= row; ++column)
                matrix_.add(rows[row], rows[column], 2 * weight * slope[row] * slope[column]);
        }
    }

    void add_bending(std::size_t index, Block& block) {
        const Term& curvature = states_[index].curvature;
        const Term& length = states_[index].length;
        objective_ += curvature.value * curvature.value * length.value;
        block.descent.add_slope(curvature.slope, -2 * curvature.value * length.value)
            .add_slope(length.slope, -curvature.value * curvature.value);
        block.add_square(curvature.slope, 2 * length.value);
    }

    void assemble() {
        corridor_.shape(offsets_, lap_);
        for (std::size_t index = 0; index < chain_.size; ++index) shape_gate(index);
        matrix_.clear();
        std::ranges::fill(step_, 0);
        objective_ = 0;
        for (std::size_t index = 0; index < chain_.size; ++index) {
            Block block;
            const Room room = corridor_.gates()[index].room;
            const double scale = 1 / std::min(room.high - room.low, 4 * unit_);
            std::array<Limit, kLimitCount>& limits = states_[index].limits;
            impose(limits[kLeftEdge], {(offsets_[index] - room.high) * scale, {0, 0, scale}}, block);
            impose(limits[kRightEdge], {(room.low - offsets_[index]) * scale, {0, 0, -scale}}, block);
            if (timed_) limit_speed(index, block);
            if (index < chain_.spans()) timed_ ? add_time(index, block) : add_bending(index, block);
            const std::array<std::size_t, 6> rows = rows_of(index);
            for (std::size_t row = 0; row < rows.size(); ++row) {
                step_[rows[row]] += block.descent.slope[row];
                for (std::size_t column = 0; column <= row; ++column)
                    matrix_.add(rows[row], rows[column], block.matrix[row][column]);
            }
        }
    }

    /// Goes as far along the step as keeps slacks and prices positive. Gives that share of it.
    std::optional<double> advance() {
        double primal = 1;  // These two are inverted.
        double dual = 1;
        double check = 0;
        for (std::size_t index = 0; index < chain_.size; ++index) {
            Gradient step{};
            std::ranges::transform(rows_of(index), step.begin(), [&](std::size_t row) { return step_[row]; });
            check += step[kOffset] + step[kSpeed];
            primal = std::max({primal, std::abs(along(states_[index].cornering.slope, step)) / kLargestShift,
                               -2 * step[kSpeed] / lap_.squared_speeds[index]});
            for (Limit& limit : std::span(states_[index].limits).first(limit_count_)) {
                limit.slack_step = -limit.term.value - limit.slack - along(limit.term.slope, step);
                limit.price_step = (barrier_ - limit.price * limit.slack_step) / limit.slack - limit.price;
                if (-limit.slack_step > primal * kToBoundary * limit.slack)
                    primal = -limit.slack_step / (kToBoundary * limit.slack);
                if (-limit.price_step > dual * kToBoundary * limit.price)
                    dual = -limit.price_step / (kToBoundary * limit.price);
            }
        }
        if (!std::isfinite(check + primal + dual)) return std::nullopt;
        primal = 1 / primal;
        dual = 1 / dual;
        for (std::size_t index = 0; index < chain_.size; ++index) {
            offsets_[index] += primal * step_[offset_row(index)];
            lap_.squared_speeds[index] += primal * step_[offset_row(index) + 1];
            for (Limit& limit : std::span(states_[index].limits).first(limit_count_)) {
                limit.slack += primal * limit.slack_step;
                limit.price += dual * limit.price_step;
            }
        }
        return primal;
    }

    const Corridor& corridor_;
    const Pace& pace_;
    double unit_;
    Chain chain_;
    bool timed_;
    std::size_t limit_count_;
    Offsets& offsets_;
    Lap lap_;
    std::vector<GateState> states_;
    BandMatrix<12> matrix_;  ///< Three gates on is six places on in the rows' order, with two rows each.
    std::vector<double> step_;
    double scale_ = 0;
    double objective_ = 0;
    double barrier_ = 0;
};

}  // namespace

std::uint32_t refine(const Corridor& corridor, const Refinement& how, Offsets& offsets,
                     const Progress& progress) {
    const std::uint32_t steps = Solver(corridor, how.aim, offsets).run(how, progress);
    corridor.clamp(offsets);
    return steps;
}

}  // namespace ovenbird::track
