#include "bakers/cli/command.h"
#include "bakers/quest/check/check.h"

namespace ovenbird::cli {
namespace {

/// Both flags stay below this, so that scaling them cannot overflow.
constexpr std::uint64_t kMaxLimit = 1'000'000'000;

struct Arguments {
    quest::CheckRequest request;
    std::optional<std::uint64_t> million_steps;
    std::optional<std::uint64_t> mebibytes;
};

void run(const Arguments& arguments, Session& session) {
    quest::CheckRequest request = arguments.request;
    for (const std::string& key : request.only) {
        if (const auto fault = quest::fault_of_key(key)) return session.wrong_usage("--only: " + *fault);
    }
    for (const auto& limit : {arguments.million_steps, arguments.mebibytes}) {
        if (limit && (*limit == 0 || *limit > kMaxLimit)) {
            return session.wrong_usage("--work and --memory take a number from 1 to " +
                                       std::to_string(kMaxLimit));
        }
    }
    if (arguments.million_steps) request.limits.work = *arguments.million_steps * 1'000'000;
    if (arguments.mebibytes) request.limits.memory_bytes = *arguments.mebibytes << 20;
    session.report(quest::check(request, session.progress(), session.diagnostics()));
}

}  // namespace

Command quest_check_command() {
    const auto arguments = std::make_shared<Arguments>();
    quest::CheckRequest& request = arguments->request;
    return {.group = "quest",
            .name = "check",
            .help = "Prove that no player can get stuck, or show how one can",
            .options = {{"INPUT", &request.input, "A quest source, a PNML file or an asset", true},
                        {"--goal", &request.goal, "The id of a place: the goal is a token in it"},
                        {"--only", &request.only, "Work out just this key of the report, such as soft_lock"},
                        {"--against", &request.against,
                         "Check the saves of a shipped asset; give the oldest first"},
                        {"--work", &arguments->million_steps,
                         "Millions of steps for each question (default: 200)"},
                        {"--memory", &arguments->mebibytes, "MiB for the proofs (default: 1024)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
