#include "bakers/behaviour/compile.h"
#include "bakers/behaviour/kind.h"
#include "bakers/cli/command.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path input;
    std::filesystem::path output;
};

void run(const Arguments& arguments, Session& session) {
    if (!has_suffix(arguments.input, ".xml")) return session.wrong_usage("trees import from .xml files");
    if (!has_suffix(arguments.output, source::kBehaviourSuffix))
        return session.wrong_usage("the output's name must end in .behaviour.json");
    Diagnostics& diagnostics = session.diagnostics();
    if (std::error_code ignored; std::filesystem::exists(arguments.output, ignored))
        return diagnostics.error("behaviour.output-exists",
                                 "the source exists and may have been edited; remove it first",
                                 arguments.output);
    FileProvider files;
    const auto file = behaviour::load_source(arguments.input, files, diagnostics);
    if (!file || !behaviour::compile(*file, arguments.input, diagnostics) ||
        !write_file(arguments.output, source::write_behaviour_file(*file), diagnostics))
        return;
    session.report({{"file", to_utf8(arguments.output)},
                    {"behaviours", file->behaviours.size()},
                    {"actions", file->actions.size()},
                    {"keys", file->blackboard.size()}});
}

}  // namespace

Command behaviour_import_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "behaviour",
            .name = "import",
            .help = "Make a behaviour source from BehaviorTree.CPP's XML",
            .options = {{"INPUT", &arguments->input, "An .xml file of format 4", true},
                        {"-o,--output", &arguments->output, "The new *.behaviour.json", true}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
