#include "bakers/cli/command.h"
#include "bakers/pipeline/project_check.h"
#include "bakers/pipeline/waivers.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::vector<std::filesystem::path> inputs;
    BakeOptions options;
    bool werror = false;
};

void run(const Arguments& arguments, Session& session) {
    std::size_t checked = 0;
    for (const std::filesystem::path& input : arguments.inputs) {
        checked += check_input(input, arguments.options, session.progress(), session.diagnostics());
    }
    if (arguments.werror) session.diagnostics() = warnings_as_errors(session.diagnostics());
    session.report("checked", checked);
    session.report("errors", session.diagnostics().error_count());
}

}  // namespace

Command check_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "check",
        .help = "Validate sources or projects, and write nothing",
        .options = {{"INPUT", &arguments->inputs, "Sources, raw files or projects", true},
                    {"--set", &arguments->options.settings, "Override a setting, as KEY=VALUE; may repeat"},
                    {"--profile", &arguments->options.profile, "Check only this profile"},
                    {"--werror", &arguments->werror, "Fail on any warning that its source does not waive"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
