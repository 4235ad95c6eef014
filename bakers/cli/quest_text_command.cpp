#include "bakers/cli/command.h"
#include "bakers/quest/translation.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path source;
    std::filesystem::path output;
    std::filesystem::path import;
    std::vector<std::string> languages;
};

void run(const Arguments& arguments, Session& session) {
    if (arguments.output.empty() == arguments.import.empty()) {
        session.wrong_usage("give either -o FILE.csv or --import FILE.csv");
        return;
    }
    for (const std::string& language : arguments.languages) {
        if (quest::is_language_tag(language) && arguments.import.empty()) continue;
        session.wrong_usage("--language goes with -o, and takes a name such as de or pt-BR");
        return;
    }
    Diagnostics& diagnostics = session.diagnostics();
    FileProvider files;
    std::optional<quest::Sources> sources = quest::load_sources(arguments.source, files, diagnostics);
    if (!sources) return;
    if (arguments.output.empty()) {
        const std::optional<quest::TextImport> imported =
            quest::import_text_file(*sources, arguments.import, diagnostics);
        if (!imported) return;
        json::Array changed;
        for (const std::size_t file : imported->changed) changed.emplace_back(to_utf8((*sources)[file].path));
        session.report("translations", imported->translations);
        session.report("files", changed);
        return;
    }
    const std::optional<quest::Campaign> campaign = quest::compile(*sources, {}, diagnostics);
    if (!campaign || session.would_overwrite(arguments.output, files.requested())) return;
    if (!write_file(arguments.output, quest::export_text(*campaign, arguments.languages), diagnostics))
        return;
    session.report("file", to_utf8(arguments.output));
}

}  // namespace

Command quest_text_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .group = "quest",
        .name = "text",
        .help = "Send a campaign's text to translators as CSV, or take it back",
        .options = {{"SOURCE", &arguments->source, "The campaign's *.quest.json", true},
                    {"-o,--output", &arguments->output, "The table to write"},
                    {"--language", &arguments->languages, "Add a column for this language; may repeat"},
                    {"--import", &arguments->import, "Save this table's translations in the source files"}},
        .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
