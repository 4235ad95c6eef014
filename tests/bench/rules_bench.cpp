// How soon each learning method turns the arena's fights, how well it holds a target, and what it costs.
//
//     bench-rules [RUNS [ENCOUNTERS]]
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>

#include "bakers/rules/simulation.h"
#include "tests/bench/allocations.h"

namespace ovenbird::rules {
namespace {

/// Spronck, Sprinkhuizen-Kuyper and Postma (2003), table 1, in the order of the sample's tactics.
constexpr std::array<int, 7> kPaperMeans{57, 11, 150, 31, 56, 53, 61};
constexpr std::array<int, 7> kPaperWorst{164, 14, 1784, 93, 256, 263, 160};

std::shared_ptr<const Setup> load(const std::vector<Setting>& settings) {
    FileProvider files;
    Diagnostics diagnostics;
    auto setup = load_setup(OVENBIRD_SAMPLE, settings, files, diagnostics);
    for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}\n", to_string(diagnostic));
    if (!setup) std::exit(1);
    return setup;
}

Simulation run(const Setup& setup, const SimulationPlan& plan) {
    Progress progress;
    Diagnostics diagnostics;
    return simulate(setup, plan, progress, diagnostics).value();
}

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void compare_methods(std::uint32_t runs, std::uint32_t encounters) {
    const auto off = load({{"learning", "off"}});
    const std::array methods{load({{"learning", "classic"}}), load({{"learning", "default"}})};
    fmt::print("Average turning point, {} runs of {} encounters; win rate and variety over the last half\n",
               runs, encounters);
    fmt::print("{:17} {:>8} | {:^10} | {:^33} | {:^33}\n", "", "flat", "paper", "classic", "default");
    fmt::print("{:17} {:>8} | {:>4} {:>5}", "tactic", "win rate", "mean", "worst");
    for (std::size_t method = 0; method < methods.size(); ++method)
        fmt::print(" |   mean median worst  wins variety");
    std::array<double, 2> sums{};
    std::array<std::uint32_t, 2> worst{};
    for (std::uint32_t tactic = 0; tactic < kPaperMeans.size(); ++tactic) {
        fmt::print("\n{:17} {:8.3f} | {:4} {:5}", off->tactics()[tactic],
                   run(*off, {tactic, 4, encounters}).win_rate.mean, kPaperMeans[tactic],
                   kPaperWorst[tactic]);
        for (std::size_t method = 0; method < methods.size(); ++method) {
            const Simulation result = run(*methods[method], {tactic, runs, encounters});
            const std::uint32_t slowest = std::ranges::max(result.turning_points);
            sums[method] += result.mean_turning_point();
            worst[method] = std::max(worst[method], slowest);
            fmt::print(" | {:6.1f} {:6.1f} {:5} {:5.2f} {:7.2f}", result.mean_turning_point(),
                       result.median_turning_point(), slowest, result.win_rate.mean, result.variety);
        }
        std::fflush(stdout);
    }
    fmt::print("\nSum of means: classic {:.1f}, default {:.1f}, ratio {:.2f} (at most 0.6 wanted)\n", sums[0],
               sums[1], sums[1] / sums[0]);
    fmt::print("Worst run: classic {}, default {} (at most 300 wanted)\n\n", worst[0], worst[1]);
}

void hold_targets(std::uint32_t runs, std::uint32_t encounters) {
    fmt::print(
        "Win rate with a target, default learning, {} runs; a target of 1 shows what it can reach\n{:17}",
        runs, "tactic");
    std::vector<std::shared_ptr<const Setup>> setups;
    for (const char* target : {"0.3", "0.5", "0.7", "1"}) {
        setups.push_back(load({{"target_win_rate", target}}));
        fmt::print(" {:>6}", target);
    }
    for (std::uint32_t tactic = 0; tactic < kPaperMeans.size(); ++tactic) {
        fmt::print("\n{:17}", setups[0]->tactics()[tactic]);
        for (const auto& setup : setups)
            fmt::print(" {:6.3f}", run(*setup, {tactic, runs, encounters}).win_rate.mean);
    }
    fmt::print("\n\n");
}

void time_encounters() {
    const tbb::global_control one_core(tbb::global_control::max_allowed_parallelism, 1);
    for (const char* learning : {"off", "classic", "default"}) {
        const auto setup = load({{"learning", learning}});
        const double start = cpu_seconds();
        for (std::uint32_t tactic = 0; tactic < kPaperMeans.size(); ++tactic) run(*setup, {tactic, 2, 1000});
        fmt::print("Learning {:8} {:6.0f} encounters a second of CPU time on one core (5000 wanted)\n",
                   learning, static_cast<double>(kPaperMeans.size()) * 2000 / (cpu_seconds() - start));
    }
}

void time_calls() {
    constexpr int kCalls = 200'000;
    const auto setup = load({});
    const Asset& asset = setup->compiled.asset;
    Result<Learner> learner = Learner::create(asset);
    const RulebaseIndex wizard = asset.find_rulebase("wizard");
    Random random(1);
    std::vector<float> facts(asset.fact_count(), 2);
    Script script;
    const auto time = [](const char* name, const auto& call) {
        const std::size_t before = bench::allocations();
        const double start = cpu_seconds();
        for (int repeat = 0; repeat < kCalls; ++repeat) call();
        const double seconds = cpu_seconds() - start;
        const std::size_t made = bench::allocations() - before;
        fmt::print("{:34} {:6.0f} ns, {} allocations\n", name, 1e9 * seconds / kCalls, made);
    };
    time("Draw 10 of 50 rules", [&] { script = learner->draw(wizard, random); });
    time("Choose, when the game refuses all",
         [&] { script.choose(facts, [](const Option&) { return false; }); });
    time("Update, default learning", [&] { learner->update(script, random.uniform()); });
}

}  // namespace
}  // namespace ovenbird::rules

int main(int count, char** arguments) {
    const auto argument = [&](int index, int usual) {
        return static_cast<std::uint32_t>(count > index ? std::max(1, std::atoi(arguments[index])) : usual);
    };
    const std::uint32_t runs = argument(1, 100);
    const std::uint32_t encounters = argument(2, 2000);
    ovenbird::rules::compare_methods(runs, encounters);
    ovenbird::rules::hold_targets((runs + 9) / 10, encounters);
    ovenbird::rules::time_encounters();
    ovenbird::rules::time_calls();
}
