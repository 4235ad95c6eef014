#include "formats/common/diagnostic.h"

#include <fmt/core.h>

#include "formats/common/text.h"

namespace ovenbird {

void Diagnostics::add(Diagnostic diagnostic) {
    if (diagnostic.severity == Severity::error) ++error_count_;
    all_.push_back(std::move(diagnostic));
}

void Diagnostics::append(const Diagnostics& others) {
    for (const Diagnostic& diagnostic : others.all_) add(diagnostic);
}

void Diagnostics::error(std::string code, std::string message, const std::filesystem::path& file,
                        Place place) {
    add({.code = std::move(code), .message = std::move(message), .file = file, .place = place});
}

std::string_view to_string(Severity severity) {
    switch (severity) {
        case Severity::note:
            return "note";
        case Severity::warning:
            return "warning";
        case Severity::error:
            break;
    }
    return "error";
}

std::string to_string(const Diagnostic& diagnostic) {
    std::string line = diagnostic.file.empty() ? "ovenbird" : to_utf8(diagnostic.file);
    if (diagnostic.place.line > 0) line += fmt::format(":{}", diagnostic.place.line);
    if (diagnostic.place.column > 0) line += fmt::format(":{}", diagnostic.place.column);
    line += fmt::format(": {}: ", to_string(diagnostic.severity));
    const bool names_element = diagnostic.message.find('"' + diagnostic.element + '"') != std::string::npos;
    if (!diagnostic.element.empty() && !names_element) line += fmt::format("in \"{}\": ", diagnostic.element);
    line += diagnostic.message;
    if (const auto& at = diagnostic.position)
        line += fmt::format(" (at {:.2f}, {:.2f}, {:.2f})", at->x, at->y, at->z);
    return printable(fmt::format("{} [{}]", line, diagnostic.code));
}

}  // namespace ovenbird
