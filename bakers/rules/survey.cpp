#include "bakers/rules/survey.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "bakers/rules/runs.h"

namespace ovenbird::rules {
namespace {

constexpr std::uint32_t kArenaEncounters = 4000;
constexpr std::uint32_t kExternalEncounters = 400;
constexpr std::uint32_t kRunsPerTactic = 2;
/// Nothing is said on the strength of fewer scripts.
constexpr std::uint32_t kLeastCases = 20;
/// By how much a dominant rule raises the win rate, and by how many standard errors.
constexpr double kDominantLift = 0.3;
constexpr double kDominantErrors = 4;

/// Each counts scripts.
struct Tally {
    std::uint32_t drawn = 0;
    std::uint32_t held = 0;
    std::uint32_t offered = 0;
    std::uint32_t fired = 0;
    std::uint32_t won = 0;
};

/// Of the scripts in which a rule stood behind another of higher priority.
struct PairTally {
    std::uint32_t overtaken = 0;  ///< The other took a turn that it wanted.
    std::uint32_t offered = 0;    ///< It got a turn all the same.
};

class Tallies {
public:
    explicit Tallies(const Asset& asset)
        : rules(asset.rule_count()), rulebases(asset.rulebase_count()), asset_(asset) {}

    void add(const Script& script, const ScriptTrace& trace, bool won) {
        Tally& rulebase = rulebases[static_cast<std::size_t>(script.rulebase())];
        rulebase.drawn += 1;
        rulebase.won += won ? 1 : 0;
        const std::uint32_t drawn = script.size() - asset_.rulebase(script.rulebase()).default_count;
        std::array<std::uint32_t, kMaxScriptSize> indices{};
        std::array<std::int32_t, kMaxScriptSize> priorities{};
        for (std::uint32_t at = 0; at < drawn; ++at) {
            indices[at] = static_cast<std::uint32_t>(script.option(at).rule);
            priorities[at] = asset_.rule(RuleIndex{indices[at]}).priority;
            const std::uint32_t offered = trace.offered >> at & 1;
            Tally& rule = rules[indices[at]];
            rule.drawn += 1;
            rule.held += trace.held >> at & 1;
            rule.offered += offered;
            rule.fired += script.was_executed(at) ? 1 : 0;
            rule.won += won ? 1 : 0;
            for (std::uint32_t earlier = 0; priorities[earlier] > priorities[at]; ++earlier) {
                PairTally& pair = pairs[{indices[at], indices[earlier]}];
                pair.overtaken += trace.overtaken_by[at] >> earlier & 1;
                pair.offered += offered;
            }
        }
    }

    std::vector<Tally> rules;
    std::vector<Tally> rulebases;
    std::map<std::pair<std::uint32_t, std::uint32_t>, PairTally>
        pairs;  ///< By the rule, and then the earlier.

private:
    const Asset& asset_;
};

struct Finding {
    const char* code;
    std::string message;
};

std::optional<Finding> find_shadow(const Tallies& tallies, const Asset& asset, std::uint32_t rule) {
    std::optional<Finding> finding;
    std::uint32_t most = kLeastCases - 1;
    for (auto pair = tallies.pairs.lower_bound({rule, 0});
         pair != tallies.pairs.end() && pair->first.first == rule; ++pair) {
        if (pair->second.offered > 0 || pair->second.overtaken <= most) continue;
        most = pair->second.overtaken;
        finding = {"rules.shadowed",
                   fmt::format("is shadowed by \"{}\": in {} scripts with both, it never got a turn",
                               asset.rule(RuleIndex{pair->first.second}).id, most)};
    }
    return finding;
}

std::optional<Finding> find_silence(const Tally& rule) {
    if (rule.drawn < kLeastCases || rule.fired > 0) return std::nullopt;
    const char* cause = rule.held == 0      ? "its condition never held"
                        : rule.offered == 0 ? "earlier rules took every turn"
                                            : "the game refused its action";
    return Finding{"rules.never-fires", fmt::format("never fired in {} scripts: {}", rule.drawn, cause)};
}

std::optional<Finding> find_dominance(const Tally& rule, const Tally& rulebase) {
    const double others = rulebase.drawn - rule.drawn;
    if (rule.drawn < kLeastCases || others < kLeastCases) return std::nullopt;
    const double with = 1.0 * rule.won / rule.drawn;
    const double without = (rulebase.won - rule.won) / others;
    const double error = std::sqrt(with * (1 - with) / rule.drawn + without * (1 - without) / others);
    if (with - without < std::max(kDominantLift, kDominantErrors * error)) return std::nullopt;
    return Finding{"rules.dominates",
                   fmt::format("dominates: the opponents win {:.0f}% with it and {:.0f}% without", 100 * with,
                               100 * without)};
}

/// A weight so large that the rule is hardly ever missing, which leaves no fights to compare with.
std::optional<Finding> find_monopoly(const source::ScriptRule& rule, const source::Rulebase& rulebase) {
    constexpr std::size_t kLeastRules = 5;
    double total = 0;
    for (const source::ScriptRule& other : rulebase.rules) total += other.weight;
    if (rule.locked || rulebase.rules.size() < kLeastRules || rule.weight <= total / 2) return std::nullopt;
    return Finding{"rules.dominates",
                   fmt::format("dominates: it has {:.0f}% of its rulebase's weight; lock it if "
                               "that is meant",
                               100 * rule.weight / total)};
}

void report(const Setup& setup, const Tallies& tallies, Diagnostics& diagnostics) {
    const Asset& asset = setup.compiled.asset;
    for (std::uint32_t index = 0; index < asset.rulebase_count(); ++index) {
        const source::Rulebase& rulebase = setup.source.rulebases[index];
        if (tallies.rulebases[index].drawn == 0) {
            diagnostics.add({Severity::warning, "rules.never-fires",
                             fmt::format("the game never used the rulebase \"{}\"", rulebase.id), setup.file,
                             rulebase.origin.place, std::string(source::kRulebasePrefix) + rulebase.id});
        }
        auto rule_index = static_cast<std::uint32_t>(asset.rulebase(RulebaseIndex{index}).first_rule);
        for (const source::ScriptRule& rule : rulebase.rules) {
            const Tally& tally = tallies.rules[rule_index];
            for (const std::optional<Finding>& finding :
                 {find_silence(tally), find_shadow(tallies, asset, rule_index),
                  find_dominance(tally, tallies.rulebases[index]), find_monopoly(rule, rulebase)}) {
                if (!finding) continue;
                diagnostics.add({Severity::warning, finding->code,
                                 fmt::format("rule \"{}\" {}", rule.id, finding->message), setup.file,
                                 rule.origin.place, rule.id});
            }
            ++rule_index;
        }
    }
}

}  // namespace

bool survey(const Setup& setup, std::uint64_t seed, Progress& progress, Diagnostics& diagnostics) {
    const auto runs = static_cast<std::uint32_t>(setup.tactics().size()) * kRunsPerTactic;
    if (runs == 0) return true;
    const std::uint32_t encounters =
        (setup.is_external() ? kExternalEncounters : kArenaEncounters) / runs + 1;
    Tallies tallies(setup.compiled.asset);
    std::mutex mutex;
    const auto watch = [&](Run& run) {
        run.learner().set_learning(Learning::off);
        run.learner().set_target_win_rate(std::nullopt);
        std::vector<ScriptTrace> traces;
        Encounter encounter{.tactic = run.number() / kRunsPerTactic, .traces = &traces};
        for (std::uint32_t number = 0; number < encounters && run.play(encounter); ++number) {
            const std::lock_guard lock(mutex);
            for (std::size_t index = 0; index < traces.size(); ++index)
                tallies.add(encounter.opponents[index].script, traces[index], encounter.won);
        }
    };
    if (!for_each_run(setup, {"Watching the rules", runs, seed}, progress, diagnostics, watch)) return false;
    report(setup, tallies, diagnostics);
    return true;
}

}  // namespace ovenbird::rules
