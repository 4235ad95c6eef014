#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bakers/cli/command.h"
#include "bakers/race/driver/simulation.h"
#include "formats/common/asset_error.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path asset;
    race::RacePlan plan;
    std::optional<double> skill;
    std::optional<double> spread;
    std::optional<std::uint64_t> seed;
    std::vector<std::string> classes;
};

double to_thousandths(double value) {
    return std::round(value * 1000) / 1000;
}

bool choose_classes(const Arguments& arguments, const race::Asset& asset, race::RacePlan& plan,
                    Session& session) {
    std::vector<std::string_view> ids;
    std::string listed;
    for (std::uint32_t index = 0; index < asset.class_count(); ++index) {
        ids.push_back(asset.car_class(index).id());
        listed += fmt::format("{}\"{}\"", index > 0 ? ", " : "", ids.back());
    }
    if (!arguments.classes.empty()) plan.classes.clear();
    for (const std::string& id : arguments.classes) {
        const auto found = std::ranges::find(ids, id);
        if (found == ids.end()) {
            session.diagnostics().error("race.unknown-car",
                                        fmt::format("there is no car \"{}\"; the asset has {}", id, listed),
                                        arguments.asset);
            return false;
        }
        plan.classes.push_back(static_cast<std::uint32_t>(found - ids.begin()));
    }
    return true;
}

void report(const race::RaceSimulation& simulation, const race::CarClass& first_class, Session& session) {
    const std::vector<race::Racer>& racers = simulation.racers();
    json::Array lap_times;
    for (const double time : racers.front().lap_times) lap_times.emplace_back(to_thousandths(time));
    const auto finished =
        std::ranges::count_if(racers, [](const race::Racer& racer) { return racer.finish_time.has_value(); });
    const race::RaceCounts& counts = simulation.counts();
    session.report({{"lap_times", lap_times},
                    {"line_lap_time", to_thousandths(first_class.lap_time())},
                    {"off_track", counts.off_track},
                    {"spins", counts.spins},
                    {"contacts", counts.contacts},
                    {"overtakes", counts.overtakes},
                    {"least_clearance", to_thousandths(racers.front().least_clearance)},
                    {"cars", racers.size()},
                    {"finished", finished}});
    if (racers.size() > 1) {
        json::Array order;
        for (const std::uint32_t index : simulation.standings()) order.emplace_back(index + 1);
        session.report("order", order);
    }
    if (finished < std::ssize(racers)) {
        session.diagnostics().error(
            "race.unfinished", fmt::format("{} of {} cars had not finished after {:.0f} s",
                                           std::ssize(racers) - finished, racers.size(), simulation.time()));
    }
}

void run(const Arguments& arguments, Session& session) {
    race::RacePlan plan = arguments.plan;
    plan.skill = static_cast<float>(arguments.skill.value_or(plan.skill));
    plan.spread = static_cast<float>(arguments.spread.value_or(plan.spread));
    plan.seed = arguments.seed.value_or(plan.seed);
    if (plan.laps < 1 || plan.laps > race::kMaxRaceLaps || plan.cars < 1 || plan.cars > race::kMaxRaceCars) {
        return session.wrong_usage(fmt::format("--laps goes from 1 to {}, and --cars from 1 to {}",
                                               race::kMaxRaceLaps, race::kMaxRaceCars));
    }
    if (!(plan.skill >= 0 && plan.skill <= 1 && plan.spread >= 0 && plan.spread <= 1))
        return session.wrong_usage("--skill and --spread go from 0 to 1");
    Diagnostics& diagnostics = session.diagnostics();
    const std::optional<Bytes> bytes = read_file(arguments.asset, diagnostics);
    if (!bytes) return;
    const Result<race::Asset> asset = race::Asset::open(*bytes);
    if (!asset) return diagnostics.add(asset_error(asset.status(), arguments.asset));
    if (!choose_classes(arguments, *asset, plan, session)) return;
    const race::CarClass first_class = asset->car_class(plan.classes.front());
    if (plan.pit_lap > 0 && first_class.line(race::Route::pit).empty())
        return diagnostics.error("race.no-pit-lane", "--pit needs a track with a pit lane", arguments.asset);
    if (const std::uint32_t most = race::RaceSimulation::grid_capacity(*asset, plan); plan.cars > most) {
        return diagnostics.error(
            "race.grid-too-long",
            fmt::format("this road has room for a grid of {} cars, not {}", most, plan.cars),
            arguments.asset);
    }
    race::RaceSimulation simulation(*asset, plan);
    for (unsigned steps = 0; !simulation.over(); ++steps) {
        if (steps % 256 == 0 && !session.progress().report("racing", simulation.done())) return;
        simulation.step();
    }
    report(simulation, first_class, session);
}

}  // namespace

Command race_drive_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "race",
            .name = "drive",
            .help = "Drive physical cars round a baked track, and report lap times and incidents",
            .options = {{"ASSET", &arguments->asset, "An .obrace", true},
                        {"--laps", &arguments->plan.laps, "Of a circuit (default: 3)"},
                        {"--cars", &arguments->plan.cars,
                         "One has a flying start. More start from a grid, the first car last"},
                        {"--skill", &arguments->skill, "Of the first car, from 0 to 1 (default: 1)"},
                        {"--spread", &arguments->spread,
                         "The share by which the last car's skill is less (default: 0.5)"},
                        {"--seed", &arguments->seed, "Seed for the grid and the mistakes"},
                        {"--car", &arguments->classes,
                         "A class of car; several are dealt out in turn (default: the first)"},
                        {"--pit", &arguments->plan.pit_lap, "Every car stops in the pits on this lap"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
