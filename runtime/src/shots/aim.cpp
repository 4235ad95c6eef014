// Simulates the network's proposals, and refines the best by Levenberg-Marquardt with Broyden's updates.
#include "runtime/src/shots/engine.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::shots {
namespace {

/// The finish's error in x and y, and how far the object ball is off its line.
using Residual = std::array<double, 3>;
/// By part of the stroke.
using Jacobian = std::array<Residual, kStrokeSize>;

/// A ball at the very edge of the pocket is as bad as this much error in the finish.
constexpr double kEdgeCost = 0.01;
constexpr double kMissCost = 100;
constexpr double kProbeStep = 0.004;

struct Trial {
    Stroke stroke{};
    Cue cue;
    bool hit = false;
    bool pots = false;
    double turn = 0;  ///< Of the object ball's departure.
    Point finish;
    Residual residual{};
    double cost = kNever;
};

double inner(const Residual& a, const Residual& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Residual outer(const Residual& a, const Residual& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The shortest step that cancels the residual, as far as the damping allows.
Stroke damped_step(const Jacobian& jacobian, const Residual& residual, double damping) {
    std::array<Residual, 3> gram{};
    for (std::size_t row = 0; row < 3; ++row) {
        gram[row][row] = damping;
        for (const Residual& part : jacobian) {
            for (std::size_t column = 0; column < 3; ++column) gram[row][column] += part[row] * part[column];
        }
    }
    const Residual first = outer(gram[1], gram[2]);
    const Residual weights{inner(first, residual), inner(outer(gram[2], gram[0]), residual),
                           inner(outer(gram[0], gram[1]), residual)};
    Stroke step;
    for (std::size_t part = 0; part < kStrokeSize; ++part)
        step[part] = -inner(jacobian[part], weights) / inner(gram[0], first);
    return step;
}

class Search {
public:
    Search(const Model& model, const Request& request, const PotLine& pot, const AimOptions& options)
        : model_(model), request_(request), pot_(pot), options_(options) {}

    void run(const Proposals& proposals) {
        const std::uint32_t share = options_.simulations / 4 + (options_.simulations < 16 ? 4 : 0);
        std::uint32_t guessed = 0;
        for (std::uint32_t at = 0; at < kProposalCount && at < share && goes_on(); ++at)
            starts_[at] = play(options_.use_network ? proposals[at] : guess(pot_, limits(), guessed++));
        while (goes_on()) {
            Trial* start = starts_.data();
            for (Trial& other : starts_) start = other.cost < start->cost ? &other : start;
            if (start->pots) {
                refine(*start);
                *start = {};
                continue;
            }
            // Nothing left pots. Correct the nearest miss for throw, or else try a plain pot.
            const bool correctable = start->hit && std::abs(start->turn) > 0.02;
            Stroke stroke = correctable ? start->stroke : guess(pot_, limits(), guessed++);
            if (correctable) stroke[kTurn] -= start->turn;
            *start = play(stroke);
            if (correctable && !start->pots) *start = {};
            if (!best_.pots && correctable) try_plain(*start, guessed++);
        }
    }

    const Trial& best() const { return best_; }
    std::uint32_t used() const { return used_; }

private:
    const Limits& limits() const { return model_.settings.limits; }

    bool goes_on(std::uint32_t needed = 1) const {
        return options_.simulations - used_ >= needed && !(best_.pots && best_.cost <= options_.precision);
    }

    void try_plain(Trial& slot, std::uint32_t index) {
        if (goes_on()) slot = play(guess(pot_, limits(), index));
        if (!slot.hit || slot.pots || !goes_on()) return;
        slot.stroke[kTurn] -= slot.turn;
        slot = play(slot.stroke);
    }

    Trial play(const Stroke& stroke) {
        Trial trial{stroke};
        trial.cue = pot_.decode(trial.stroke, limits());
        ++used_;
        if (options_.simulate != nullptr) {
            judge(trial, options_.simulate(options_.user, request_.layout, trial.cue));
        } else {
            Engine engine(model_.table);
            engine.strike(request_.layout, trial.cue);
            judge(trial, engine.finish());
        }
        if (trial.cost < best_.cost) best_ = trial;
        return trial;
    }

    void judge(Trial& trial, const Outcome& outcome) const {
        trial.hit = outcome.first_hit == request_.ball;
        trial.pots = is_clean_pot(outcome, request_.ball, request_.pocket);
        trial.turn = trial.hit ? pot_.turn_of(outcome.departure) : 0;
        trial.finish = outcome.layout.balls[0].position;
        const Point error = trial.finish - request_.finish;
        const double off_line = trial.turn * kDegreesPerTurn * kDegree * pot_.pocket_distance;
        trial.residual = {error.x, error.y, kEdgeCost * off_line / (pot_.window + 0.002)};
        trial.cost = length(error) + (trial.pots ? 0 : trial.hit ? kMissCost : 2 * kMissCost);
    }

    void refine(Trial current) {
        Jacobian jacobian{};
        if (!goes_on(kStrokeSize + 1)) return scatter();
        for (std::size_t part = 0; part < kStrokeSize && goes_on(); ++part) {
            // Towards the middle of the range, where no limit shortens the probe.
            const double step = current.stroke[part] > 0 ? -kProbeStep : kProbeStep;
            Stroke stroke = current.stroke;
            stroke[part] += step;
            const Trial probe = play(stroke);
            for (std::size_t row = 0; row < 3 && probe.pots; ++row)
                jacobian[part][row] = (probe.residual[row] - current.residual[row]) / step;
        }
        double caution = 0.02;
        for (int failures = 0; failures < 3 && goes_on();) {
            const double damping = caution * square(current.cost) + 1e-9;
            Stroke stroke = damped_step(jacobian, current.residual, damping);
            for (std::size_t part = 0; part < kStrokeSize; ++part) stroke[part] += current.stroke[part];
            const Trial next = play(stroke);
            if (next.pots && next.cost < 3 * current.cost) learn(jacobian, current, next);
            if (next.cost > 0.9 * current.cost) ++failures;
            if (next.cost < current.cost) {
                current = next;
            } else {
                caution = caution * 10 + 2;
            }
        }
    }

    static void learn(Jacobian& jacobian, const Trial& from, const Trial& to) {
        Stroke step;
        double size = 1e-18;
        for (std::size_t part = 0; part < kStrokeSize; ++part) {
            step[part] = to.stroke[part] - from.stroke[part];
            size += square(step[part]);
        }
        for (std::size_t row = 0; row < 3; ++row) {
            double surprise = to.residual[row] - from.residual[row];
            for (std::size_t part = 0; part < kStrokeSize; ++part)
                surprise -= jacobian[part][row] * step[part];
            for (std::size_t part = 0; part < kStrokeSize; ++part)
                jacobian[part][row] += surprise * step[part] / size;
        }
    }

    /// Spends the last few simulations, too few for a Jacobian, around the best stroke.
    void scatter() {
        Random random(used_);
        while (goes_on()) {
            Stroke stroke = best_.stroke;
            for (const StrokePart part : {kSpeed, kTop, kSide})
                stroke[part] += random.uniform(-1, 1) * lesser(best_.cost, 0.5);
            play(stroke);
        }
    }

    const Model& model_;
    const Request& request_;
    const PotLine& pot_;
    const AimOptions& options_;
    std::array<Trial, kProposalCount> starts_;
    Trial best_;
    std::uint32_t used_ = 0;
};

}  // namespace

Stroke guess(const PotLine& pot, const Limits& limits, std::uint32_t index) {
    // The least speed at which a rolling cue ball gets there, and the object ball to the pocket.
    const double braking = 2 * 9.81 * pot.table->spec().rolling_friction;
    const double at_contact = 1.45 * std::sqrt(braking * pot.pocket_distance) / greater(pot.cut.x, 0.1);
    const double least = 1.2 * std::sqrt(square(at_contact) + braking * pot.cue_distance);
    const double span = logarithm(static_cast<double>(limits.max_speed) / limits.min_speed);
    const double low = within(logarithm(least / limits.min_speed) / span, 0, 1);
    // An additive sequence by the plastic number spreads evenly over a square.
    const auto spread = [&](double first, double step) {
        const double sum = first + step * index;
        return sum - std::floor(sum);
    };
    const double share = low + (1 - low) * spread(0.35, 0.7548776662);
    const double top = (2 * spread(0.8, 0.5698402910) - 1) * limits.max_offset;
    // Friction throws the ball a little way along with the cue ball.
    const double turn = -0.7 * within(3 * pot.cut.y * pot.flip.x * pot.flip.y, -1, 1);
    return {turn, (2 * share - 1) * kSpeedSpan, top / kOffsetPerUnit, 0};
}

Aim Asset::aim(const Request& request, const AimOptions& options) const {
    const std::optional<PotLine> pot = model_->line_of(request);
    if (!pot) return {};
    const Limits& limits = model_->settings.limits;
    const Inputs inputs = pot->inputs(request.finish);
    const Proposals proposals = options.use_network ? model_->propose(inputs) : Proposals{};
    Aim aim{.status = AimStatus::unchecked, .in_domain = model_->in_domain(*pot, inputs)};
    Search search(*model_, request, *pot, options);
    search.run(proposals);
    aim.simulations = search.used();
    const Trial& best = search.best();
    if (!best.pots) {
        const bool raw = options.simulations == 0;
        Stroke stroke = raw && options.use_network ? proposals[0] : guess(*pot, limits, 0);
        aim.cue = pot->decode(stroke, limits);
        if (!raw) aim.status = AimStatus::no_pot;
        return aim;
    }
    aim.status = best.cost <= options.tolerance ? AimStatus::reached : AimStatus::pot_only;
    aim.cue = best.cue;
    aim.finish = best.finish;
    aim.error = best.cost;
    return aim;
}

}  // namespace ovenbird::shots
