#include "bakers/cli/command.h"
#include "bakers/pipeline/asset.h"
#include "bakers/pipeline/bake.h"
#include "bakers/pipeline/depfile.h"
#include "bakers/pipeline/waivers.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path input;
    std::filesystem::path output;
    std::filesystem::path depfile;
    BakeOptions options;
    unsigned threads = 0;
    bool werror = false;
};

void run(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    if (arguments.depfile.lexically_normal() == arguments.output.lexically_normal())
        return session.wrong_usage("the depfile and the asset need different names");
    BakeOptions options = arguments.options;
    options.checkpoint = std::filesystem::path(arguments.output) += ".checkpoint";
    FileProvider files;
    const std::optional<Baked> baked =
        bake_input({arguments.input, options, files, session.progress(), diagnostics}, arguments.threads);
    if (arguments.werror) diagnostics = warnings_as_errors(diagnostics);
    if (!baked || diagnostics.has_errors()) return;
    const std::vector<std::filesystem::path> inputs = files.requested();
    if (session.would_overwrite(arguments.output, inputs) ||
        session.would_overwrite(arguments.depfile, inputs))
        return;
    const std::optional<json::Object> figures =
        describe_asset({arguments.output, baked->bytes, {}, diagnostics});
    if (!figures) return;
    // The asset goes last, so that it is never newer than its depfile.
    if (!arguments.depfile.empty() &&
        !write_file(arguments.depfile, depfile_text(arguments.output, inputs), diagnostics)) {
        return;
    }
    if (!write_file(arguments.output, baked->bytes, diagnostics)) return;
    session.report(*figures);
    session.report("seconds", baked->time.count());
}

}  // namespace

Command bake_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "bake",
        .help = "Bake one source or raw file into an asset",
        .options = {{"INPUT", &arguments->input, "A source, or a file that a kind bakes straight from", true},
                    {"-o,--output", &arguments->output, "The asset to write", true},
                    {"--set", &arguments->options.settings, "Override a setting, as KEY=VALUE; may repeat"},
                    {"--profile", &arguments->options.profile, "Bake only this profile"},
                    {"--threads", &arguments->threads, "Use at most this many threads (default: every core)"},
                    {"--seed", &arguments->options.seed, "Seed for bakers that draw random numbers"},
                    {"--werror", &arguments->werror, "Fail on any warning that the source does not waive"},
                    {"--depfile", &arguments->depfile, "Write the files read, as a rule for Make or Ninja"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
