#include "bakers/cli/command.h"
#include "bakers/rules/setup.h"
#include "bakers/rules/weight_table.h"
#include "formats/common/text.h"

namespace ovenbird::cli {
namespace {

struct Arguments {
    std::filesystem::path source;
    std::filesystem::path output;
    std::filesystem::path import;
};

void import_weights(const Arguments& arguments, Session& session) {
    Diagnostics& diagnostics = session.diagnostics();
    const std::optional<Bytes> text = read_file(arguments.source, diagnostics);
    const std::optional<Bytes> table = read_file(arguments.import, diagnostics);
    if (!text || !table) return;
    std::optional<source::RulesFile> file =
        source::read_rules_file(as_text(*text), arguments.source, diagnostics);
    if (!file) return;
    const auto changed = rules::read_weight_table(as_text(*table), arguments.import, *file, diagnostics);
    if (changed &&
        (*changed == 0 || write_file(arguments.source, source::write_rules_file(*file), diagnostics)))
        session.report("changed", *changed);
}

void export_weights(const Arguments& arguments, Session& session) {
    FileProvider files;
    const auto setup = rules::load_setup(arguments.source, {}, files, session.diagnostics());
    if (!setup || session.would_overwrite(arguments.output, files.requested())) return;
    if (write_file(arguments.output, rules::write_weight_table(setup->source, &setup->vocabulary()),
                   session.diagnostics()))
        session.report("file", to_utf8(arguments.output));
}

void run(const Arguments& arguments, Session& session) {
    if (arguments.output.empty() == arguments.import.empty()) {
        session.wrong_usage("give either -o FILE.csv or --import FILE.csv");
    } else if (arguments.output.empty()) {
        import_weights(arguments, session);
    } else {
        export_weights(arguments, session);
    }
}

}  // namespace

Command rules_weights_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {.group = "rules",
            .name = "weights",
            .help = "Send a source's weights to a spreadsheet as CSV, or take them back",
            .options = {{"SOURCE", &arguments->source, "A *.rules.json", true},
                        {"-o,--output", &arguments->output, "The table to write"},
                        {"--import", &arguments->import, "Save this table's weights in the source"}},
            .run = [arguments](Session& session) { run(*arguments, session); }};
}

}  // namespace ovenbird::cli
