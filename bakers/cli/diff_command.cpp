#include <fmt/core.h>

#include "bakers/cli/command.h"
#include "bakers/pipeline/asset_diff.h"
#include "bakers/pipeline/readable.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path before;
    std::filesystem::path after;
    std::string profile;
};

json::Value entry(const AssetElement& element, bool as_json) {
    if (as_json) return json::Object{{"category", element.category}, {"id", element.id}};
    return fmt::format("{} \"{}\"", element.category, element.id);
}

json::Value entry(const AssetDiff::Change& change, bool as_json) {
    const bool is_figure = change.category.empty();
    if (!as_json) {
        return fmt::format("{}{}: {} -> {}",
                           is_figure ? "" : fmt::format("{} \"{}\" ", change.category, change.id),
                           change.fact, readable(change.before), readable(change.after));
    }
    json::Value value = is_figure ? json::Value() : entry(AssetElement{change.category, change.id}, true);
    return value.set("fact", change.fact).set("old", change.before).set("new", change.after);
}

void run(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    const std::optional<Bytes> before = read_file(arguments.before, diagnostics);
    const std::optional<Bytes> after = read_file(arguments.after, diagnostics);
    if (!before || !after) return;
    const std::optional<AssetDiff> diff =
        diff_assets({arguments.before, *before, arguments.profile, diagnostics},
                    {arguments.after, *after, arguments.profile, diagnostics});
    if (!diff) return;
    session.report("kind", diff->kind);
    session.report("identical", diff->identical);
    if (diff->identical && !session.as_json()) return;
    const auto report_list = [&](const char* key, const auto& items) {
        json::Array entries;
        for (const auto& item : items) entries.push_back(entry(item, session.as_json()));
        session.report(key, std::move(entries));
    };
    report_list("lost", diff->lost);
    report_list("gained", diff->gained);
    report_list("changed", diff->changed);
    session.report(diff->own);
}

}  // namespace

Command diff_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.name = "diff",
            .help = "Say what changed between two assets",
            .options = {{"OLD", &arguments->before, "The earlier asset", true},
                        {"NEW", &arguments->after, "The later asset", true},
                        {"--profile", &arguments->profile, "Compare this profile (default: the first)"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
