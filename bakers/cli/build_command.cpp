#include "bakers/cli/command.h"
#include "bakers/pipeline/project_build.h"
#include "formats/common/text.h"
#include "formats/source/project.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path project = source::kProjectFileName;
    std::filesystem::path folder;
    unsigned threads = 0;
};

void run(const Arguments& arguments, Session& session) {
    const std::filesystem::path file = source::as_project_file(arguments.project).value_or(arguments.project);
    const std::filesystem::path folder =
        arguments.folder.empty() ? file.parent_path() / "baked" : arguments.folder;
    json::Array assets;
    for (const auto& asset :
         build_project(file, folder, arguments.threads, session.progress(), session.diagnostics())) {
        assets.emplace_back(to_utf8(asset));
    }
    session.report("baked", assets.size());
    session.report("reused", 0);  // There is no cache, so every source is baked.
    session.report("assets", std::move(assets));
}

}  // namespace

Command build_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.name = "build",
            .help = "Bake every source of a project",
            .options =
                {{"PROJECT", &arguments->project, "An ovenbird.json or its folder (default: this folder)"},
                 {"-o,--output", &arguments->folder, "Where the assets go (default: baked/ in the project)"},
                 {"--threads", &arguments->threads, "Use at most this many threads (default: every core)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
