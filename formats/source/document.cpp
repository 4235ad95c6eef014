#include "formats/source/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird::source {

bool read_document(std::string_view text, const std::filesystem::path& file, std::uint32_t newest_version,
                   std::string& schema, Diagnostics& diagnostics, const json::Fields::Reader& reader) {
    const std::optional<json::Value> root = json::parse(text, file, diagnostics);
    if (!root) return false;
    if (const json::Value* version = root->find("version")) {
        const auto* number = version->get<double>();
        if (number != nullptr && *number > newest_version) {
            diagnostics.error(
                "source.newer-version",
                fmt::format("the file has version {}, and this Ovenbird reads up to {}; update Ovenbird",
                            *number, newest_version),
                file, version->place);
            return false;
        }
    }
    return json::Fields::read_object(*root, file, diagnostics, [&](json::Fields& fields) {
        std::uint32_t version = 0;
        fields.read("$schema", schema);
        fields.require("version", version, json::Range{.low = 1});
        reader(fields);
    });
}

json::Value start_document(const std::string& schema, std::uint32_t version) {
    json::Value root;
    if (!schema.empty()) root.set("$schema", schema);
    return root.set("version", version);
}

std::filesystem::path resolve_path(const std::filesystem::path& document, std::string_view reference) {
    std::string forward(reference);
    std::ranges::replace(forward, '\\', '/');
    return (document.parent_path() / to_path(forward)).lexically_normal();
}

std::string relative_path(const std::filesystem::path& document, const std::filesystem::path& file) {
    const std::filesystem::path folder = std::filesystem::absolute(document).lexically_normal().parent_path();
    return to_utf8(std::filesystem::absolute(file).lexically_normal().lexically_proximate(folder));
}

}  // namespace ovenbird::source
