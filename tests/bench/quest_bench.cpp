// The verifier's figures. Usage: bench-quest [generated] [contest] [spin] [campaigns] [everything]
// Times are CPU seconds on one thread. Exits with 1 when an answer is wrong or a target is missed.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>

#include "tests/bakers/quest/verify/nets.h"
#include "tests/bench/quest_spin.h"

namespace ovenbird::bench {
namespace {

namespace fs = std::filesystem;
using test::as_published;
using verify::Questions;
using verify::Report;

constexpr int kShuffles = 5;
constexpr Questions kOfTheCommand{.states = true,
                                  .max_tokens = true,
                                  .deadlock = true,
                                  .soft_lock = true,
                                  .dead_transitions = true,
                                  .unbounded_places = true,
                                  .walkthrough = true};

struct Timed {
    Report report;
    double seconds = 0;
};

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

Timed timed_check(const petri::Net& net, const petri::Goal& goal, const Questions& questions) {
    Progress progress;
    const double start = cpu_seconds();
    Report report = verify::check(net, goal, questions, {}, progress);
    return {std::move(report), cpu_seconds() - start};
}

/// The time includes reading the file.
Timed timed_check(const fs::path& file, std::string_view goal, const Questions& questions) {
    const double start = cpu_seconds();
    const petri::Net net = test::read_net(file);
    Timed timed = timed_check(net, goal.empty() ? petri::Goal{} : test::token_in(net, goal), questions);
    timed.seconds = cpu_seconds() - start;
    return timed;
}

std::string describe(const std::optional<verify::Trace>& trace) {
    return trace ? fmt::format("{}{}", trace->steps.size(), trace->shortest ? "" : "*") : "-";
}

std::string describe(const verify::Count& count) {
    const std::string text = as_published(count);
    return text.size() <= 12 ? text : fmt::format("{}.{}e{}", text[0], text.substr(1, 3), text.size() - 1);
}

const char* outcome(bool right, bool quick) {
    return !right ? "WRONG OR UNKNOWN" : quick ? "met" : "MISSED";
}

bool matches(const Report& report, const test::Answers& main, const test::Answers& extra) {
    const std::string& dead_count = extra.at("own_dead_transitions");
    return as_published(report.states) == main.at("states") &&
           as_published(report.edges) == main.at("edges") &&
           as_published(report.max_tokens) == main.at("max_tokens_in_place") &&
           as_published(report.deadlock) == main.at("deadlock") &&
           as_published(report.max_total_tokens) == extra.at("max_tokens_per_marking") &&
           as_published(report.live) == extra.at("live") && report.undecided_transitions.empty() &&
           report.undecided_places.empty() &&
           report.dead_transitions.empty() == (extra.at("has_dead_transition") == "no") &&
           (dead_count.empty() || dead_count == std::to_string(report.dead_transitions.size()));
}

bool contest(const fs::path& nets) {
    fmt::print(
        "\nContest nets: every published answer, within 10 s and 2 GiB\n{:38}{:>13}{:>9}{:>10}{:>12}\n",
        "net", "states", "seconds", "shuffled", "peak MiB");
    Questions questions = kOfTheCommand;
    questions.edges = questions.max_total_tokens = questions.live = true;
    const std::vector<test::Answers> extras = test::read_answers(nets / "contest/answers-extra.csv");
    bool all_met = true;
    for (const test::Answers& row : test::read_answers(nets / "contest/answers.csv")) {
        const auto extra =
            std::ranges::find(extras, row.at("file"), [](const auto& other) { return other.at("file"); });
        const fs::path file = nets / "contest" / row.at("file");
        const Timed plain = timed_check(file, "", questions);
        Random random(1);
        const Timed mixed = timed_check(test::shuffled(test::read_net(file), random), {}, questions);
        const bool right =
            extra != extras.end() && matches(plain.report, row, *extra) && matches(mixed.report, row, *extra);
        const bool quick = std::max(plain.seconds, mixed.seconds) <= 10 && peak_mebibytes() <= 2048;
        fmt::print("{:38}{:>13}{:9.3f}{:10.3f}{:12.0f}  {}\n", file.stem().string(),
                   describe(plain.report.states), plain.seconds, mixed.seconds, peak_mebibytes(),
                   outcome(right, quick));
        all_met = all_met && right && quick;
    }
    fmt::print("Memory is the peak of the process up to that row.\n");
    return all_met;
}

bool against_spin(const fs::path& nets) {
    fmt::print("\nAgainst the faster of Spin's two searches: 100 times\n{:20}{:>13}{:>15}{:>10}{:>8}\n",
               "net", "Spin, depth", "Spin, breadth", "Ovenbird", "ratio");
    bool all_met = true;
    for (const std::string name : {"Kanban-PT-00005", "FMS-PT-00005"}) {
        const fs::path file = nets / "contest" / (name + ".pnml");
        const std::optional<SpinRun> depth = run_spin(test::read_net(file), false);
        const std::optional<SpinRun> breadth = run_spin(test::read_net(file), true);
        if (!depth || !breadth) {
            fmt::print("Spin did not run: it needs the packages spin and gcc.\n");
            return false;
        }
        const Timed ours = timed_check(file, "", kOfTheCommand);
        const double ratio = std::min(depth->seconds, breadth->seconds) / ours.seconds;
        const bool right = depth->states == ours.report.states.decimal && breadth->states == depth->states;
        fmt::print("{:20}{:13.2f}{:15.2f}{:10.4f}{:8.0f}  {}\n", name, depth->seconds, breadth->seconds,
                   ours.seconds, ratio, outcome(right, ratio >= 100));
        all_met = all_met && right && ratio >= 100;
    }
    return all_met;
}

bool campaigns(const fs::path& nets) {
    fmt::print("\nCampaigns: the soft-lock verdict with its trace\n{:20}{:>10}{:>7}{:>9}{:>22}{:>8}\n", "net",
               "soft-lock", "trace", "seconds", "worst of 5 shuffles", "target");
    bool all_met = true;
    for (const test::Answers& row : test::read_answers(nets / "campaigns/answers.csv")) {
        const fs::path file = nets / "campaigns" / row.at("file");
        const Timed plain = timed_check(file, row.at("goal_place"), {.soft_lock = true});
        bool right = as_published(plain.report.soft_lock) == row.at("soft_lock");
        double worst = 0;
        for (int seed = 0; seed < kShuffles; ++seed) {
            Random random(seed);
            const petri::Net net = test::shuffled(test::read_net(file), random);
            const Timed mixed =
                timed_check(net, test::token_in_named(net, row.at("goal_place")), {.soft_lock = true});
            right = right && mixed.report.soft_lock == plain.report.soft_lock;
            worst = std::max(worst, mixed.seconds);
        }
        const double target = row.at("file").ends_with("-100.pnml") ? 10 : 1;
        const bool quick = std::max(plain.seconds, worst) <= target;
        fmt::print("{:20}{:>10}{:>7}{:9.3f}{:22.3f}{:8}  {}\n", file.stem().string(),
                   as_published(plain.report.soft_lock), describe(plain.report.trace), plain.seconds, worst,
                   target, outcome(right, quick));
        all_met = all_met && right && quick;
    }
    fmt::print("A * marks a trace that is not proved shortest.\n");
    return all_met;
}

void print_full_heading(std::string_view title) {
    fmt::print("\n{}\n{:34}{:>10}{:>7}{:>13}{:>13}{:>9}{:>10}{:>11}{:>9}\n", title, "net", "soft-lock",
               "trace", "walkthrough", "states", "tokens", "deadlock", "undecided", "seconds");
}

void print_full_row(std::string_view name, const Timed& timed) {
    const Report& report = timed.report;
    fmt::print("{:34}{:>10}{:>7}{:>13}{:>13}{:>9}{:>10}{:>11}{:9.3f}\n", name, as_published(report.soft_lock),
               describe(report.trace), describe(report.walkthrough), describe(report.states),
               describe(report.max_tokens), as_published(report.deadlock),
               report.undecided_places.size() + report.undecided_transitions.size(), timed.seconds);
}

bool everything(const fs::path& nets) {
    print_full_heading("Campaigns: all that `quest check` reports (no target)");
    bool all_right = true;
    for (const test::Answers& row : test::read_answers(nets / "campaigns/answers.csv")) {
        const Timed timed =
            timed_check(nets / "campaigns" / row.at("file"), row.at("goal_place"), kOfTheCommand);
        print_full_row(row.at("file"), timed);
        if (row.at("states_approx") == "unknown") continue;
        const double ratio =
            std::atof(timed.report.states.decimal.c_str()) / std::stod(row.at("states_approx"));
        all_right = all_right && std::abs(ratio - 1) < 1e-8;
    }
    return all_right;
}

/// Needs no data.
void generated() {
    print_full_heading("Generated campaigns, shuffled (no target)");
    const std::pair<const char*, test::CampaignShape> shapes[] = {
        {"1,000 quests", {.regions = 100}},
        {"100, gold, none can fail", {.regions = 10, .gold = true, .failable = false}},
        {"100, gold with no cap", {.regions = 10, .gold = true, .gold_cap = false}},
        {"300, endless gold", {.regions = 30, .gold = true, .gold_cap = false, .income = true}},
    };
    for (const auto& [name, shape] : shapes) {
        Random random(1);
        const petri::Net net = test::shuffled(test::campaign_net(shape, random), random);
        print_full_row(name, timed_check(net, test::token_in_named(net, "finale.done"), kOfTheCommand));
    }
}

int run(const std::vector<std::string_view>& parts) {
    const auto wants = [&](std::string_view part) {
        return parts.empty() || std::ranges::count(parts, part) > 0;
    };
    bool all_met = true;
    if (const char* corpus = std::getenv("OVENBIRD_CORPUS")) {
        const fs::path nets = fs::absolute(corpus) / "nets";
        if (wants("contest")) all_met = contest(nets) && all_met;
        if (wants("spin")) all_met = against_spin(nets) && all_met;
        if (wants("campaigns")) all_met = campaigns(nets) && all_met;
        if (wants("everything")) all_met = everything(nets) && all_met;
    } else {
        fmt::print(
            "OVENBIRD_CORPUS is not set: skipping the contest nets, Spin and the corpus's campaigns.\n");
    }
    if (wants("generated")) generated();
    return all_met ? 0 : 1;
}

}  // namespace
}  // namespace ovenbird::bench

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    try {
        return ovenbird::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
