#include <fmt/core.h>

#include <algorithm>

#include "bakers/behaviour/kind.h"
#include "bakers/behaviour/trace.h"
#include "bakers/cli/command.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path input;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> seed;
    unsigned every = 0;
};

/// For reading: a line for each entry, by time, with only what is active and what has just succeeded.
json::Array take_traces(json::Array& agents) {
    json::Array lines;
    for (json::Value& agent : agents) {
        for (const json::Value& entry : *agent.find("trace")->get<json::Array>()) {
            json::Value& line =
                lines.emplace_back(json::Object{{"time", *entry.find("time")}, {"agent", *agent.find("id")}});
            for (const char* key : {"active", "succeeded"}) {
                if (const json::Value* nodes = entry.find(key)) line.set(key, *nodes);
            }
        }
        std::erase_if(*agent.get<json::Object>(),
                      [](const json::Member& member) { return member.key == "trace"; });
    }
    std::ranges::stable_sort(lines, {},
                             [](const json::Value& line) { return *line.find("time")->get<double>(); });
    return lines;
}

void run(const Arguments& arguments, Session& session) {
    if (arguments.ticks > source::kMaxScenarioTicks)
        return session.wrong_usage(fmt::format("--ticks goes up to {}", source::kMaxScenarioTicks));
    FileProvider files;
    Diagnostics& diagnostics = session.diagnostics();
    const std::uint64_t seed = arguments.seed.value_or(0);
    std::unique_ptr<behaviour::Scenario> scenario;
    std::uint32_t ticks = source::BehaviourScenario().ticks;
    if (has_suffix(arguments.input, behaviour::kind().asset_extension)) {
        if (std::optional<Bytes> bytes = files.read(arguments.input, diagnostics))
            scenario = behaviour::Scenario::create(std::move(*bytes), arguments.input, seed, diagnostics);
    } else if (const auto file = behaviour::load_source(arguments.input, files, diagnostics)) {
        scenario =
            behaviour::Scenario::create(*file, arguments.input, seed, files, session.progress(), diagnostics);
        ticks = file->scenario.ticks;
    }
    if (!scenario) return;
    ticks = static_cast<std::uint32_t>(arguments.ticks.value_or(ticks));
    std::optional<json::Array> agents =
        behaviour::trace_agents(*scenario, ticks, arguments.every, session.progress());
    if (!agents) return;
    session.report("ticks", ticks);
    json::Array lines;
    if (!session.as_json()) lines = take_traces(*agents);
    session.report("agents", std::move(*agents));
    if (!session.as_json()) session.report("trace", std::move(lines));
}

}  // namespace

Command behaviour_run_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .group = "behaviour",
        .name = "run",
        .help = "Run a scenario without a window, and report what each agent did",
        .options = {{"INPUT", &arguments->input, "A *.behaviour.json, a BehaviorTree.CPP .xml, or an asset",
                     true},
                    {"--ticks", &arguments->ticks, "How long to run (default: the scenario's)"},
                    {"--seed", &arguments->seed, "Seed for what is left to chance"},
                    {"--every", &arguments->every, "Also trace every this many ticks, not only on a change"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
