#include "bakers/cli/command.h"
#include "bakers/pipeline/asset.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path asset;
    std::string profile;
};

void run(const Arguments& arguments, Session& session) {
    const std::optional<Bytes> bytes = read_file(arguments.asset, session.diagnostics());
    if (!bytes) return;
    const auto figures = describe_asset({arguments.asset, *bytes, arguments.profile, session.diagnostics()});
    if (figures) session.report(*figures);
}

}  // namespace

Command info_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.name = "info",
            .help = "Verify an asset and report its figures",
            .options = {{"ASSET", &arguments->asset, "A baked asset", true},
                        {"--profile", &arguments->profile, "The profile to report on (default: the first)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
