#include "bakers/cli/command.h"
#include "bakers/nav/asset/path_probe.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path asset;
    std::optional<Vec3> from;
    std::optional<Vec3> to;
    std::filesystem::path queries;
    std::string profile;
    std::optional<double> snap_sideways;
    std::optional<double> snap_vertical;
    nav::ProbeSettings settings;
};

bool check_usage(const Arguments& arguments, Session& session) {
    const bool one = arguments.from && arguments.to && arguments.queries.empty();
    const bool many = !arguments.from && !arguments.to && !arguments.queries.empty();
    if (!one && !many) session.wrong_usage("give either --from and --to, or --queries");
    if (arguments.snap_sideways.value_or(0) < 0 || arguments.snap_vertical.value_or(0) < 0) {
        session.wrong_usage("a snap distance cannot be negative");
    }
    return !session.diagnostics().has_errors();
}

void run(const Arguments& arguments, Session& session) {
    if (!check_usage(arguments, session)) return;
    Diagnostics& diagnostics = session.diagnostics();
    nav::ProbeSettings settings = arguments.settings;
    if (arguments.snap_sideways) settings.snap.sideways = static_cast<float>(*arguments.snap_sideways);
    if (arguments.snap_vertical) settings.snap.vertical = static_cast<float>(*arguments.snap_vertical);
    const std::optional<Bytes> bytes = read_file(arguments.asset, diagnostics);
    if (!bytes) return;
    auto probe = nav::PathProbe::open({arguments.asset, *bytes, arguments.profile, diagnostics}, settings);
    if (!probe) return;
    if (arguments.queries.empty()) {
        session.report(probe->find({*arguments.from, *arguments.to}));
    } else if (const auto queries = nav::read_path_queries(arguments.queries, diagnostics)) {
        for (const nav::PathEnds& ends : *queries) session.print_line(probe->find(ends));
    }
}

}  // namespace

Command nav_path_command() {
    const auto arguments = std::make_shared<Arguments>();
    nav::ProbeSettings& settings = arguments->settings;
    return {
        .group = "nav",
        .name = "path",
        .help = "Find a path on a baked navmesh",
        .options =
            {{"ASSET", &arguments->asset, "A baked level (.obnav)", true},
             {"--from", &arguments->from, "The start, as X,Y,Z"},
             {"--to", &arguments->to, "The goal, as X,Y,Z"},
             {"--queries", &arguments->queries,
              "A file with a start and a goal (six numbers) on each line; prints a line of JSON for each"},
             {"--exact", &settings.exact, "Find the true shortest path, taking every cost as 1"},
             {"--profile", &arguments->profile, "The agent profile (default: the first)"},
             {"--snap-sideways", &arguments->snap_sideways,
              "How far an end may lie beside the mesh, in metres (default: 1)"},
             {"--snap-vertical", &arguments->snap_vertical,
              "How far an end may lie above or below the mesh, in metres (default: 2)"},
             {"--open", &settings.open, "A gate to open; may repeat"},
             {"--close", &settings.close, "A gate to close; may repeat"},
             {"--cost", &settings.costs, "An area's cost, as NAME=NUMBER or NAME=forbidden; may repeat"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
