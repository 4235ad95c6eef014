#include "bakers/pipeline/diagnostic_json.h"

#include <array>

#include "formats/common/text.h"

namespace ovenbird {

json::Value to_json(const Diagnostic& diagnostic) {
    json::Value value = json::Object{{"severity", to_string(diagnostic.severity)},
                                     {"code", diagnostic.code},
                                     {"message", diagnostic.message}};
    if (!diagnostic.file.empty()) value.set("file", to_utf8(diagnostic.file));
    if (diagnostic.place.line > 0) value.set("line", diagnostic.place.line);
    if (diagnostic.place.column > 0) value.set("column", diagnostic.place.column);
    if (!diagnostic.element.empty()) value.set("element", diagnostic.element);
    if (diagnostic.position) value.set("position", *diagnostic.position);
    return value;
}

Diagnostic read_diagnostic(json::Fields& fields) {
    const std::array severities{to_string(Severity::note), to_string(Severity::warning),
                                to_string(Severity::error)};
    Diagnostic diagnostic;
    std::string file;
    fields.read("severity", diagnostic.severity, severities);
    fields.read("code", diagnostic.code);
    fields.read("message", diagnostic.message);
    if (fields.read("file", file)) diagnostic.file = to_path(file);
    fields.read("line", diagnostic.place.line);
    fields.read("column", diagnostic.place.column);
    fields.read("element", diagnostic.element);
    fields.read("position", diagnostic.position);
    return diagnostic;
}

}  // namespace ovenbird
