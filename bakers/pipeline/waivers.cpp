#include "bakers/pipeline/waivers.h"

#include <map>

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird {

Diagnostic waived(Diagnostic diagnostic, std::span<const source::Waiver> waivers) {
    for (const source::Waiver& waiver : waivers) {
        if (diagnostic.severity != Severity::warning || waiver.code != diagnostic.code ||
            waiver.element != diagnostic.element)
            continue;
        diagnostic.severity = Severity::note;
        diagnostic.message += waiver.why.empty() ? " (waived)" : " (waived: " + waiver.why + ")";
    }
    return diagnostic;
}

Diagnostics apply_waivers(const Diagnostics& found, const std::filesystem::path& input, FileProvider& files) {
    std::map<std::filesystem::path, std::vector<source::Waiver>> known;
    const auto waivers_of = [&](const std::filesystem::path& file) -> const std::vector<source::Waiver>& {
        const auto [entry, is_new] = known.try_emplace(file);
        if (is_new && has_suffix(file, ".json")) {
            Diagnostics ignored;
            entry->second = source::read_waivers(as_text(files.read(file, ignored).value_or(Bytes())));
        }
        return entry->second;
    };
    Diagnostics result;
    for (const Diagnostic& diagnostic : found.all()) {
        result.add(diagnostic.severity != Severity::warning
                       ? diagnostic
                       : waived(waived(diagnostic, waivers_of(input)), waivers_of(diagnostic.file)));
    }
    return result;
}

Diagnostics warnings_as_errors(const Diagnostics& found) {
    Diagnostics result;
    for (Diagnostic diagnostic : found.all()) {
        if (diagnostic.severity == Severity::warning) {
            json::Value waiver = json::Object{{"code", diagnostic.code}};
            if (!diagnostic.element.empty()) waiver.set("element", diagnostic.element);
            diagnostic.severity = Severity::error;
            diagnostic.message +=
                " (--werror; to accept it, add " + json::write_line(waiver) + " to the source's \"waive\")";
        }
        result.add(std::move(diagnostic));
    }
    return result;
}

}  // namespace ovenbird
