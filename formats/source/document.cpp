#include "formats/source/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird::source {
namespace {

void read_waivers(json::Fields& fields, std::vector<Waiver>& waivers) {
    fields.each("waive", [&](json::Fields& inner) {
        Waiver& waiver = waivers.emplace_back();
        inner.require("code", waiver.code);
        inner.read("element", waiver.element);
        inner.read("why", waiver.why);
    });
}

}  // namespace

bool read_document(std::string_view text, const std::filesystem::path& file, std::uint32_t newest_version,
                   Preamble& preamble, Diagnostics& diagnostics, const json::Fields::Reader& reader) {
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
        fields.read("$schema", preamble.schema);
        fields.require("version", version, json::Range{.low = 1});
        read_waivers(fields, preamble.waivers);
        reader(fields);
    });
}

json::Value start_document(const Preamble& preamble, std::uint32_t version) {
    json::Value root;
    if (!preamble.schema.empty()) root.set("$schema", preamble.schema);
    root.set("version", version);
    json::Array waivers;
    for (const Waiver& waiver : preamble.waivers) {
        json::Value& out = waivers.emplace_back(json::Object{{"code", waiver.code}});
        if (!waiver.element.empty()) out.set("element", waiver.element);
        if (!waiver.why.empty()) out.set("why", waiver.why);
    }
    if (!waivers.empty()) root.set("waive", std::move(waivers));
    return root;
}

std::vector<Waiver> read_waivers(std::string_view text) {
    // The kind's own reader has reported whatever is wrong.
    Diagnostics ignored;
    std::vector<Waiver> waivers;
    if (const std::optional<json::Value> root = json::parse(text, {}, ignored))
        json::Fields::read_object(*root, {}, ignored,
                                  [&](json::Fields& fields) { read_waivers(fields, waivers); });
    return waivers;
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
