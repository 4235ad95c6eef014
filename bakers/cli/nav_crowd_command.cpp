#include <fmt/core.h>

#include <map>

#include "bakers/cli/command.h"
#include "bakers/nav/crowd/rehearsal.h"
#include "formats/common/asset_error.h"

namespace ovenbird::cli {
namespace {

constexpr std::size_t kMaxAgents = 100'000;

struct Arguments {
    std::filesystem::path asset;
    std::filesystem::path queries;
    std::string profile;
    std::optional<double> seconds;
    std::optional<double> speed;
    std::optional<double> acceleration;
    bool list = false;
    nav::ProbeSettings level;
};

void take(std::optional<double> value, std::string_view flag, double most, float& setting, Session& session) {
    if (value && !(*value >= 0.01 && *value <= most)) {
        session.wrong_usage(fmt::format("{} must be from 0.01 to {}", flag, most));
    } else if (value) {
        setting = static_cast<float>(*value);
    }
}

json::Array list_agents(const crowd::Rehearsal& rehearsal) {
    json::Array agents;
    for (const auto& [last, arrived_after] : rehearsal.outcomes) {
        json::Object agent{{"state", to_string(last.state)},
                           {"reason", to_string(last.reason)},
                           {"position", last.location.position}};
        if (arrived_after) agent.push_back({"arrived_after", *arrived_after});
        agents.emplace_back(std::move(agent));
    }
    return agents;
}

void report(const crowd::Rehearsal& rehearsal, const Arguments& arguments, Session& session) {
    const auto warn = [&](std::string code, std::string message) {
        session.diagnostics().add(
            {Severity::warning, std::move(code), std::move(message), arguments.queries});
    };
    std::map<std::string, std::uint32_t> reasons;
    std::uint32_t beside_target = 0;
    for (std::size_t index = 0; index < rehearsal.outcomes.size(); ++index) {
        const auto& [last, arrived_after] = rehearsal.outcomes[index];
        beside_target += last.reason == crowd::Reason::target_taken ? 1 : 0;
        if (arrived_after) continue;
        const bool is_first =
            ++reasons[last.reason == crowd::Reason::none ? "running" : to_string(last.reason)] == 1;
        if (is_first && last.reason == crowd::Reason::off_mesh) {
            warn("crowd.off-mesh", fmt::format("query {} is the first whose {} is not on the mesh", index + 1,
                                               last.location ? "goal" : "start"));
        }
    }
    if (rehearsal.first_overlap > 0.01F) {
        warn("crowd.starts-overlap",
             fmt::format("agents start up to {:.2f} m inside each other, which counts in max_overlap",
                         rehearsal.first_overlap));
    }
    session.report({{"agents", rehearsal.outcomes.size()},
                    {"arrived", rehearsal.arrived()},
                    {"arrived_beside", beside_target},
                    {"seconds", rehearsal.seconds},
                    {"max_overlap", rehearsal.max_overlap},
                    {"update_ms", rehearsal.update_ms},
                    {"slowest_update_ms", rehearsal.slowest_update_ms}});
    json::Object not_arrived;
    for (const auto& [reason, count] : reasons) not_arrived.push_back({reason, count});
    if (!reasons.empty()) session.report("not_arrived", std::move(not_arrived));
    if (arguments.list) session.report("list", list_agents(rehearsal));
}

void run(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    crowd::RehearsalSettings settings;
    take(arguments.seconds, "--seconds", 86400, settings.seconds, session);
    take(arguments.speed, "--speed", 1000, settings.agent.max_speed, session);
    take(arguments.acceleration, "--acceleration", 1000, settings.agent.max_acceleration, session);
    if (diagnostics.has_errors()) return;
    settings.agent.link_speed = settings.agent.max_speed;

    const std::optional<Bytes> bytes = read_file(arguments.asset, diagnostics);
    if (!bytes) return;
    const auto level =
        nav::PathProbe::open({arguments.asset, *bytes, arguments.profile, diagnostics}, arguments.level);
    if (!level) return;
    const auto trips = nav::read_path_queries(arguments.queries, diagnostics);
    if (!trips) return;
    if (trips->size() > kMaxAgents) {
        return diagnostics.error(
            "crowd.too-many",
            fmt::format("there are {} queries, and the limit is {}", trips->size(), kMaxAgents),
            arguments.queries);
    }
    settings.overlay = &level->overlay();
    settings.watch = [&](const crowd::Crowd&, float seconds) {
        return session.progress().report("walking", seconds / settings.seconds);
    };
    const auto rehearsal = crowd::rehearse(level->opened().asset, level->opened().mesh, *trips, settings);
    if (!rehearsal) return diagnostics.add(asset_error(rehearsal.status(), arguments.asset));
    report(*rehearsal, arguments, session);
}

}  // namespace

Command nav_crowd_command() {
    const auto arguments = std::make_shared<Arguments>();
    nav::ProbeSettings& level = arguments->level;
    return {
        .group = "nav",
        .name = "crowd",
        .help = "Walk a crowd over a baked navmesh",
        .options = {{"ASSET", &arguments->asset, "A baked level (.obnav)", true},
                    {"--queries", &arguments->queries,
                     "A file with one agent's start and goal (six numbers) on each line", true},
                    {"--seconds", &arguments->seconds, "The most game time to run for (default: 600)"},
                    {"--speed", &arguments->speed, "The agents' top speed in m/s (default: 3.5)"},
                    {"--acceleration", &arguments->acceleration,
                     "Their greatest acceleration in m/s² (default: 8)"},
                    {"--list", &arguments->list, "Also report each agent's state and position"},
                    {"--profile", &arguments->profile, "The agent profile (default: the first)"},
                    {"--open", &level.open, "A gate to open; may repeat"},
                    {"--close", &level.close, "A gate to close; may repeat"},
                    {"--cost", &level.costs, "An area's cost, as NAME=NUMBER or NAME=forbidden; may repeat"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
