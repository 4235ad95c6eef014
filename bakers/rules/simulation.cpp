#include "bakers/rules/simulation.h"

#include <algorithm>
#include <numeric>

#include "bakers/rules/runs.h"
#include "runtime/src/rules/apportion.h"

namespace ovenbird::rules {
namespace {

constexpr std::uint32_t kMostStretches = 50;

/// Whole numbers add up the same in any order, and so on any number of threads.
using WeightSums = std::vector<std::atomic<std::uint64_t>>;

void add_weights(WeightSums& sums, std::size_t first, const Learner& learner) {
    for (const std::uint32_t weight : learner.weights())
        sums[first++].fetch_add(weight, std::memory_order_relaxed);
}

/// In proportion to the sums, with each rulebase's total and locked weights as the asset has them.
std::vector<std::uint32_t> mean_weights(const Asset& asset, const WeightSums& sums, std::size_t first) {
    std::vector<std::uint32_t> weights(asset.rule_count());
    for (std::uint32_t index = 0; index < asset.rulebase_count(); ++index) {
        const RulebaseInfo rulebase = asset.rulebase(RulebaseIndex{index});
        const auto start = static_cast<std::uint32_t>(rulebase.first_rule);
        std::vector<float> shares;
        std::uint32_t total = 0;
        for (std::uint32_t rule = start; rule < start + rulebase.rule_count; ++rule) {
            const RuleInfo info = asset.rule(RuleIndex{rule});
            weights[rule] = info.weight;
            shares.push_back(info.locked ? -1 : static_cast<float>(sums[first + rule]));
            total += info.locked ? 0 : info.weight;
        }
        apportion(shares, total, kMaxWeight, std::span(weights).subspan(start));
    }
    return weights;
}

template <class Sample>
Estimate estimate(std::uint32_t runs, const Sample& sample) {
    double sum = 0;
    double squares = 0;
    for (std::uint32_t run = 0; run < runs; ++run) {
        sum += sample(run);
        squares += sample(run) * sample(run);
    }
    const double mean = sum / runs;
    if (runs < 2) return {mean, 0};
    // Student's t at 97.5%, by its series in the degrees of freedom, which is poor only for the first two.
    const double freedom = runs - 1;
    const double t = runs == 2   ? 12.71
                     : runs == 3 ? 4.30
                                 : 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
    return {mean, t * std::sqrt(std::max(0.0, squares - sum * mean) / freedom / runs)};
}

/// How much each script differs from the one before it.
class Variety {
public:
    explicit Variety(const Asset& asset) : drawn_in_(asset.rule_count()) {
        for (std::uint32_t index = 0; index < asset.rulebase_count(); ++index)
            rulebases_.push_back({asset.rulebase(RulebaseIndex{index}).default_count});
    }

    void add(const Script& script) {
        Tally& rulebase = rulebases_[static_cast<std::size_t>(script.rulebase())];
        for (std::uint32_t position = 0; position + rulebase.defaults < script.size(); ++position) {
            std::uint32_t& last = drawn_in_[static_cast<std::size_t>(script.option(position).rule)];
            rules_ += rulebase.scripts > 0 ? 1 : 0;
            fresh_ += last != rulebase.scripts ? 1 : 0;
            last = rulebase.scripts + 1;
        }
        ++rulebase.scripts;
    }

    double share() const { return rules_ > 0 ? fresh_ / rules_ : 0; }

private:
    struct Tally {
        std::uint32_t defaults = 0;
        std::uint32_t scripts = 0;
    };

    std::vector<Tally> rulebases_;
    std::vector<std::uint32_t> drawn_in_;  ///< By rule, the last script that had it, from 1.
    double rules_ = 0;
    double fresh_ = 0;
};

struct RunRecord {
    std::array<float, kMostStretches> fitness{};
    std::array<float, kMostStretches> wins{};
    double late_wins = 0;
    double variety = 0;
};

std::vector<Stretch> cut_stretches(std::uint32_t encounters) {
    const std::uint32_t length = (encounters + kMostStretches - 1) / kMostStretches;
    std::vector<Stretch> course;
    for (std::uint32_t first = 0; first < encounters; first += length)
        course.push_back({first, std::min(length, encounters - first)});
    return course;
}

void write_sentences(const Setup& setup, Replay& replay) {
    source::for_each_rule(setup.source, [&](const source::ScriptRule& rule) {
        for (Replay::Step& step : replay.steps) {
            if (step.rule == rule.id) step.sentence = source::to_sentence(rule, setup.vocabulary());
        }
    });
}

}  // namespace

void TurningPoint::add(float fitness, float enemy_fitness) {
    if (found_) return;
    const auto window = static_cast<std::uint32_t>(leads_.size());
    leads_[encounters_++ % window] = fitness - enemy_fitness;
    const bool ahead = encounters_ >= window && std::accumulate(leads_.begin(), leads_.end(), 0.0) > 0;
    streak_ = ahead ? streak_ + 1 : 0;
    if (streak_ == window) found_ = encounters_ - window + 1;
}

double Simulation::mean_turning_point() const {
    return std::accumulate(turning_points.begin(), turning_points.end(), 0.0) /
           static_cast<double>(turning_points.size());
}

double Simulation::median_turning_point() const {
    std::vector<std::uint32_t> sorted = turning_points;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2.0;
}

std::optional<Simulation> simulate(const Setup& setup, const SimulationPlan& plan, Progress& progress,
                                   Diagnostics& diagnostics) {
    const Asset& asset = setup.compiled.asset;
    const std::size_t rule_count = asset.rule_count();
    const std::uint32_t first_late = plan.encounters / 2;
    Simulation result{.turning_points = std::vector<std::uint32_t>(plan.runs),
                      .course = cut_stretches(plan.encounters)};
    std::vector<RunRecord> records(plan.runs);
    WeightSums sums(result.course.size() * rule_count);

    const auto play_run = [&](Run& run) {
        RunRecord& record = records[run.number()];
        TurningPoint turning_point;
        Variety variety(asset);
        Encounter encounter{.tactic = plan.tactic};
        for (std::size_t index = 0; index < result.course.size(); ++index) {
            const Stretch& stretch = result.course[index];
            for (std::uint32_t number = stretch.first; number < stretch.first + stretch.count; ++number) {
                encounter.replay = run.number() == 0 && plan.replay == number ? &result.replay : nullptr;
                if (!run.play(encounter)) return;
                turning_point.add(encounter.fitness, encounter.enemy_fitness);
                record.fitness[index] += encounter.fitness;
                record.wins[index] += encounter.won ? 1 : 0;
                if (number < first_late) continue;
                record.late_wins += encounter.won ? 1 : 0;
                for (const Opponent& opponent : encounter.opponents) variety.add(opponent.script);
            }
            add_weights(sums, index * rule_count, run.learner());
        }
        record.variety = variety.share();
        result.turning_points[run.number()] = turning_point.found().value_or(plan.encounters);
    };
    if (!for_each_run(setup, {"Simulating", plan.runs, plan.seed}, progress, diagnostics, play_run))
        return std::nullopt;

    for (std::size_t index = 0; index < result.course.size(); ++index) {
        Stretch& stretch = result.course[index];
        const double count = stretch.count;
        stretch.fitness =
            estimate(plan.runs, [&](std::uint32_t run) { return records[run].fitness[index] / count; });
        stretch.win_rate =
            estimate(plan.runs, [&](std::uint32_t run) { return records[run].wins[index] / count; });
        for (std::size_t rule = 0; rule < rule_count; ++rule)
            stretch.weights.push_back(static_cast<double>(sums[index * rule_count + rule]) / plan.runs);
    }
    result.win_rate = estimate(plan.runs, [&](std::uint32_t run) {
        return records[run].late_wins / (plan.encounters - first_late);
    });
    result.variety = estimate(plan.runs, [&](std::uint32_t run) { return records[run].variety; }).mean;
    result.learned = mean_weights(asset, sums, (result.course.size() - 1) * rule_count);
    write_sentences(setup, result.replay);
    return result;
}

std::optional<std::vector<std::uint32_t>> pretrain(const Setup& setup, std::uint64_t seed, Progress& progress,
                                                   Diagnostics& diagnostics) {
    const source::Pretraining& plan = setup.source.pretrain;
    std::vector<std::uint32_t> tactics;
    for (const std::string& id : plan.against)
        tactics.push_back(setup.find_tactic(id, {}, diagnostics).value_or(0));
    WeightSums sums(setup.compiled.asset.rule_count());
    const auto train = [&](Run& run) {
        // It finds the best weights even for a game that will not learn, or will hold back.
        if (setup.source.learning == Learning::off) run.learner().set_learning(Learning::standard);
        run.learner().set_target_win_rate(std::nullopt);
        Encounter encounter{.tactic = tactics[run.number() / plan.runs]};
        for (std::uint32_t number = 0; number < plan.encounters; ++number) {
            if (!run.play(encounter)) return;
        }
        add_weights(sums, 0, run.learner());
    };
    const auto runs = static_cast<std::uint32_t>(plan.runs * tactics.size());
    if (!for_each_run(setup, {"Pre-training", runs, seed}, progress, diagnostics, train)) return std::nullopt;
    return mean_weights(setup.compiled.asset, sums, 0);
}

}  // namespace ovenbird::rules
