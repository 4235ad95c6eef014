#include "bakers/pipeline/record.h"

#include <fmt/format.h>

#include "bakers/pipeline/diagnostic_json.h"
#include "formats/common/text.h"

namespace ovenbird {

Digest digest_of_settings(const BakeOptions& options) {
    json::Array all{options.profile, options.seed ? std::to_string(*options.seed) : ""};
    for (const auto& [key, value] : options.settings) all.insert(all.end(), {key, value});
    return digest_of(json::write_line(all));
}

std::string write_record(const BuildRecord& record) {
    json::Array inputs;
    for (const auto& [file, digest] : record.inputs)
        inputs.emplace_back(json::Object{{"file", to_utf8(file)}, {"digest", digest}});
    json::Array diagnostics;
    for (const Diagnostic& diagnostic : record.diagnostics) diagnostics.push_back(to_json(diagnostic));
    return json::write_line(json::Object{{"baker", record.baker},
                                         {"settings", record.settings},
                                         {"source", to_utf8(record.source)},
                                         {"inputs", std::move(inputs)},
                                         {"cacheable", record.cacheable},
                                         {"diagnostics", std::move(diagnostics)},
                                         {"asset", record.asset},
                                         {"size", record.size}});
}

std::optional<BuildRecord> read_record(std::string_view text) {
    Diagnostics ignored;
    BuildRecord record;
    const auto read = [&](json::Fields& fields) {
        std::string name;
        double size = 0;
        fields.require("baker", record.baker);
        fields.require("settings", record.settings);
        fields.require("source", name);
        record.source = to_path(name);
        fields.each("inputs", [&](json::Fields& input) {
            input.require("file", name);
            input.require("digest", record.inputs[to_path(name)]);
        });
        fields.require("cacheable", record.cacheable);
        fields.each("diagnostics",
                    [&](json::Fields& one) { record.diagnostics.push_back(read_diagnostic(one)); });
        fields.require("asset", record.asset);
        fields.require("size", size, json::Range{0, 1e15});
        record.size = static_cast<std::size_t>(size);
    };
    const std::optional<json::Value> root = json::parse(text, {}, ignored);
    if (!root || !json::Fields::read_object(*root, {}, ignored, read)) return std::nullopt;
    return record;
}

std::string why_stale(const BuildRecord& record, const BuildRecord& wanted, const std::filesystem::path& root,
                      FileDigests& files) {
    if (record.source != wanted.source) return "it was baked from " + to_utf8(record.source);
    std::vector<std::string> causes;
    if (record.baker != wanted.baker) causes.emplace_back("the baker changed");
    if (record.settings != wanted.settings) causes.emplace_back("the settings changed");
    for (const auto& [file, then] : record.inputs) {
        const Digest now = files.of((root / file).lexically_normal());
        if (now != then)
            causes.push_back(to_utf8(file) + (now.empty()    ? " is gone"
                                              : then.empty() ? " appeared"
                                                             : " changed"));
    }
    if (causes.empty() && !record.cacheable) return "an external command has a say in it";
    return fmt::format("{}", fmt::join(causes, ", "));
}

}  // namespace ovenbird
