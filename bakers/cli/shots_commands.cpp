// The four shots commands, which share their way of reading balls.
#include <fmt/core.h>

#include "bakers/cli/command.h"
#include "bakers/shots/baker.h"
#include "bakers/shots/reports.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

constexpr unsigned kMostWork = 1'000'000;

struct Arguments {
    std::filesystem::path input;
    std::vector<std::string> balls;
    std::optional<double> aim;
    std::optional<double> speed;
    std::optional<double> side;
    std::optional<double> top;
    std::vector<Setting> settings;
    unsigned pocket = 0;
    std::string finish;
    bool raw = false;
    unsigned simulations = shots::AimOptions().simulations;
    std::string profile;
    bool lowest_first = false;
    unsigned cases = 5000;
    std::optional<std::uint64_t> seed;
};

std::vector<shots::Point> read_points(std::string_view option, std::span<const std::string> texts,
                                      Session& session) {
    std::vector<shots::Point> points;
    for (const std::string& text : texts) {
        const std::optional<std::vector<double>> numbers = parse_numbers(text);
        if (numbers && numbers->size() == 2) {
            points.push_back({numbers->front(), numbers->back()});
        } else {
            session.wrong_usage(fmt::format("{} takes two numbers, as X,Y, not \"{}\"", option, text));
        }
    }
    return points;
}

std::vector<shots::Point> read_two_or_more(const Arguments& arguments, Session& session) {
    if (arguments.balls.size() < 2)
        session.wrong_usage("give --ball at least twice: the cue ball, and a ball to pot");
    return read_points("--ball", arguments.balls, session);
}

using Reporter = std::function<std::optional<json::Object>(const shots::Asset&, const shots::Contents&)>;

/// Does nothing after a mistake in the arguments.
void report_on_asset(const Arguments& arguments, Session& session, const Reporter& reporter) {
    Diagnostics& diagnostics = session.diagnostics();
    if (diagnostics.has_errors()) return;
    const std::optional<Bytes> bytes = read_file(arguments.input, diagnostics);
    if (!bytes) return;
    const std::optional<shots::Contents> contents =
        shots::read_contents({arguments.input, *bytes, {}, diagnostics});
    if (!contents) return;
    if (const auto report = reporter(*shots::Asset::open(*bytes), *contents)) session.report(*report);
}

void simulate(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    const std::vector<shots::Point> balls = read_points("--ball", arguments.balls, session);
    if (diagnostics.has_errors()) return;
    FileProvider files;
    std::string text;
    const auto source = shots::load_source(arguments.input, arguments.settings, files, text, diagnostics);
    if (!source) return;
    const shots::Cue cue{*arguments.aim, *arguments.speed, arguments.side.value_or(0),
                         arguments.top.value_or(0)};
    if (const auto report = shots::report_shot(*shots::Table::create(source->table), balls, cue, diagnostics))
        session.report(*report);
}

void aim(const Arguments& arguments, Session& session) {
    const std::vector<shots::Point> balls = read_two_or_more(arguments, session);
    const std::vector<shots::Point> finish = read_points("--finish", {&arguments.finish, 1}, session);
    if (arguments.pocket >= shots::kPocketCount)
        session.wrong_usage(fmt::format("--pocket goes from 0 to 5, not {}", arguments.pocket));
    if (arguments.simulations > kMostWork)
        session.wrong_usage(fmt::format("--simulations goes up to {}", kMostWork));
    report_on_asset(arguments, session, [&](const shots::Asset& asset, const shots::Contents&) {
        return shots::report_aim(asset, balls, arguments.pocket, finish.front(),
                                 {.simulations = arguments.raw ? 0 : arguments.simulations},
                                 session.diagnostics());
    });
}

void choose(const Arguments& arguments, Session& session) {
    const std::vector<shots::Point> balls = read_two_or_more(arguments, session);
    report_on_asset(arguments, session, [&](const shots::Asset& asset, const shots::Contents&) {
        return shots::report_choices(asset, balls, arguments.profile, arguments.lowest_first,
                                     arguments.seed.value_or(1), session.diagnostics());
    });
}

void evaluate(const Arguments& arguments, Session& session) {
    if (arguments.cases < 1 || arguments.cases > kMostWork)
        session.wrong_usage(fmt::format("--cases goes from 1 to {}", kMostWork));
    report_on_asset(arguments, session, [&](const shots::Asset& asset, const shots::Contents& contents) {
        return shots::report_evaluation(asset, contents.settings.limits, arguments.cases,
                                        arguments.seed.value_or(1), session.diagnostics());
    });
}

}  // namespace

std::vector<Command> shots_commands() {
    const auto all = std::make_shared<Arguments>();
    const auto with = [all](auto* run) { return [all, run](Session& session) { run(*all, session); }; };
    const Option asset{"ASSET", &all->input, "An .obshots", true};
    const Option ball{"--ball", &all->balls,
                      "A ball, as X,Y in metres from a corner; the first is the cue ball", true};
    return {{"shots",
             "simulate",
             "Play one stroke, and report where the balls end and what happened",
             {{"SOURCE", &all->input, "A *.shots.json (default: the pool table)"},
              ball,
              {"--aim", &all->aim, "Degrees anticlockwise from +x", true},
              {"--speed", &all->speed, "The cue ball's, in m/s", true},
              {"--side", &all->side, "The tip's offset to the right, in ball radii"},
              {"--top", &all->top, "The tip's offset upwards, in ball radii"},
              {"--set", &all->settings, "Override a setting, as in cloth.rolling=0.015; may repeat"}},
             with(simulate)},
            {"shots",
             "aim",
             "Find the stroke that pots the second ball and leaves the cue ball at a finish",
             {asset,
              ball,
              {"--pocket", &all->pocket, "0, 1 and 2 lie along x = 0 in order of y, and 3, 4 and 5 opposite",
               true},
              {"--finish", &all->finish, "Where the cue ball should stop, as X,Y", true},
              {"--raw", &all->raw, "Give the network's first proposal, unchecked"},
              {"--simulations", &all->simulations, "Refine with at most this many (default: 32)"}},
             with(aim)},
            {"shots",
             "choose",
             "Rank the shots on a full table",
             {asset,
              ball,
              {"--profile", &all->profile, "The player (default: the first)"},
              {"--lowest-first", &all->lowest_first, "The balls must be potted in their order"},
              {"--seed", &all->seed, "Seed for the player's errors"}},
             with(choose)},
            {"shots",
             "evaluate",
             "Measure an asset on fresh requests that are known to be reachable",
             {asset,
              {"--cases", &all->cases, "How many requests (default: 5000)"},
              {"--seed", &all->seed, "Seed for the requests"}},
             with(evaluate)}};
}

}  // namespace ovenbird::cli
