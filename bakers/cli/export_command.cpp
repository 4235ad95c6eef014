#include "bakers/cli/command.h"
#include "bakers/pipeline/asset.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path asset;
    std::filesystem::path output;
    std::string profile;
    std::vector<Setting> settings;
};

void run(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    const std::optional<Bytes> bytes = read_file(arguments.asset, diagnostics);
    if (!bytes || session.would_overwrite(arguments.output, {&arguments.asset, 1})) return;
    const std::optional<Bytes> exported = export_asset(
        {arguments.asset, *bytes, arguments.profile, diagnostics}, arguments.output, arguments.settings);
    if (!exported || !write_file(arguments.output, *exported, diagnostics)) return;
    session.report("file", to_utf8(arguments.output));
    session.report("bytes", exported->size());
}

}  // namespace

Command export_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.name = "export",
            .help = "Convert an asset to another format",
            .options = {{"ASSET", &arguments->asset, "A baked asset", true},
                        {"-o,--output", &arguments->output,
                         "The file to write; its extension picks the format", true},
                        {"--profile", &arguments->profile, "The profile to export (default: the first)"},
                        {"--set", &arguments->settings, "An option of the format, as KEY=VALUE; may repeat"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
