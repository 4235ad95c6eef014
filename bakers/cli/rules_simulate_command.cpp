#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>

#include "bakers/cli/command.h"
#include "bakers/rules/simulation.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path source;
    std::string tactic;
    unsigned runs = rules::SimulationPlan().runs;
    unsigned encounters = rules::SimulationPlan().encounters;
    unsigned threads = 0;
    std::optional<std::uint64_t> seed;
    std::vector<Setting> settings;
};

void run(const Arguments& arguments, Session& session) {
    if (arguments.runs < 1 || arguments.runs > source::kMaxRuns || arguments.encounters < 1 ||
        arguments.encounters > source::kMaxEncounters) {
        session.wrong_usage(fmt::format("--runs goes from 1 to {}, and --encounters from 1 to {}",
                                        source::kMaxRuns, source::kMaxEncounters));
        return;
    }
    Diagnostics& diagnostics = session.diagnostics();
    FileProvider files;
    const auto setup = rules::load_setup(arguments.source, arguments.settings, files, diagnostics);
    if (!setup) return;
    const std::optional<std::uint32_t> tactic = setup->find_tactic(arguments.tactic, {}, diagnostics);
    if (!tactic) return;
    std::optional<tbb::global_control> limit;
    if (arguments.threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, arguments.threads);
    rules::SimulationPlan plan{*tactic, arguments.runs, arguments.encounters};
    plan.seed = arguments.seed.value_or(plan.seed);
    const auto result = rules::simulate(*setup, plan, session.progress(), diagnostics);
    if (!result) return;
    session.report({{"tactic", arguments.tactic},
                    {"runs", plan.runs},
                    {"encounters", plan.encounters},
                    {"turning_point", json::Object{{"mean", result->mean_turning_point()},
                                                   {"median", result->median_turning_point()},
                                                   {"max", std::ranges::max(result->turning_points)}}},
                    {"win_rate", result->win_rate.mean},
                    {"win_rate_margin", result->win_rate.margin},
                    {"variety", result->variety}});
}

}  // namespace

Command rules_simulate_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "rules",
            .name = "simulate",
            .help = "Let the opponents learn against a tactic, and report how soon they win",
            .options = {{"SOURCE", &arguments->source, "A *.rules.json that names a game", true},
                        {"--against", &arguments->tactic, "The player's tactic", true},
                        {"--runs", &arguments->runs,
                         "How often to start again from the source's weights (default: 20)"},
                        {"--encounters", &arguments->encounters, "In each run (default: 500)"},
                        {"--seed", &arguments->seed, "Seed for the fights and the scripts"},
                        {"--set", &arguments->settings, "Override learning or target_win_rate, as KEY=VALUE"},
                        {"--threads", &arguments->threads,
                         "Use at most this many threads (default: every core)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
