#include "bakers/pipeline/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "bakers/pipeline/asset.h"
#include "bakers/pipeline/readable.h"
#include "formats/common/text.h"

namespace ovenbird {
namespace {

using Outcome = BuiltAsset::Outcome;

/// Keeps the page of a large project within what a browser opens.
constexpr std::size_t kMostPictureBytes = std::size_t{4} << 20;

constexpr const char* kStyle = R"(
:root { color-scheme: light dark; --line: #8884; --faint: #7b818a; --warning: #b7791f; --error: #d64541; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } h2 { font-size: 1.15rem; margin: 0; overflow-wrap: anywhere; }
a { color: #3b7dd8; text-decoration: none; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; padding: .15rem 1.2rem .15rem 0; }
td { overflow-wrap: anywhere; } th, .faint, .note { color: var(--faint); font-weight: normal; }
.index { width: 100%; margin: 1rem 0 2rem; } .index tr { border-bottom: 1px solid var(--line); }
section { border: 1px solid var(--line); border-radius: 8px; padding: 1rem 1.2rem; margin: 1rem 0; }
.body { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 1.5rem; align-items: start; }
img { width: 100%; max-height: 30rem; object-fit: contain; background: white; border-radius: 4px; }
ul { padding: 0; } li { list-style: none; border-left: 3px solid; padding-left: .6rem; margin: .4rem 0; }
.warning { color: var(--warning); } .error, .failed { color: var(--error); }
@media (max-width: 50rem) { .body { grid-template-columns: minmax(0, 1fr); } }
)";

const char* word_for(Outcome outcome) {
    constexpr std::array kWords{"skipped", "failed", "baked", "reused"};
    return kWords.at(static_cast<std::size_t>(outcome));
}

pugi::xml_node add(pugi::xml_node parent, const char* tag, std::string_view text = {},
                   const char* style = nullptr) {
    pugi::xml_node node = parent.append_child(tag);
    if (style != nullptr) node.append_attribute("class") = style;
    if (!text.empty()) node.text() = printable(text).c_str();
    return node;
}

std::size_t count_of(const BuiltAsset& built, Severity severity) {
    return static_cast<std::size_t>(
        std::ranges::count(built.diagnostics.all(), severity, &Diagnostic::severity));
}

void add_diagnostics(pugi::xml_node parent, const Diagnostics& diagnostics) {
    if (diagnostics.all().empty()) return;
    const pugi::xml_node list = add(parent, "ul");
    for (const Diagnostic& diagnostic : diagnostics.all())
        add(list, "li", to_string(diagnostic), std::string(to_string(diagnostic.severity)).c_str());
}

/// As an image, a picture can neither run nor restyle anything.
void add_picture(pugi::xml_node parent, const AssetRequest& asset) {
    const std::optional<Bytes> svg = export_asset(asset, "picture.svg", {});
    if (!svg || svg->size() > kMostPictureBytes) {
        add(parent, "p", "The picture is too large for this page. Use \"ovenbird export\" to see it.",
            "faint");
        return;
    }
    std::string address = "data:image/svg+xml;charset=utf-8,";
    for (const char letter : as_text(*svg)) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || code > '~' || std::string_view("%#<>\"&").find(letter) != std::string_view::npos) {
            address += fmt::format("%{:02X}", code);
        } else {
            address += letter;
        }
    }
    pugi::xml_node image = add(parent, "img");
    image.append_attribute("alt") = "Picture of the asset";
    image.append_attribute("loading") = "lazy";
    image.append_attribute("src") = address.c_str();
}

void add_section(pugi::xml_node section, const BuiltAsset& built, const std::filesystem::path& folder) {
    const bool exists = built.succeeded();
    add(section, "h2", to_utf8(built.target.source));
    add(section, "p",
        exists ? fmt::format("{} as {}{}{}", word_for(built.outcome), to_utf8(built.target.asset),
                             built.why.empty() ? "" : ": ", built.why)
               : word_for(built.outcome),
        exists ? "faint" : "failed");
    add_diagnostics(section, built.diagnostics);
    if (!exists) return;
    Diagnostics problems;
    const std::filesystem::path file = folder / built.target.asset;
    const Bytes bytes = read_file(file, problems).value_or(Bytes());
    const AssetRequest asset{file, bytes, {}, problems};
    const std::optional<json::Object> figures = describe_asset(asset);
    if (!figures) return add_diagnostics(section, problems);
    const pugi::xml_node body = add(section, "div", {}, "body");
    add_picture(body, asset);
    const pugi::xml_node table = add(body, "table");
    for (const auto& [key, value] : *figures) {
        const pugi::xml_node row = add(table, "tr");
        add(row, "th", key);
        const auto* items = value.get<json::Array>();
        const bool is_list =
            items != nullptr && !items->empty() && items->front().get<json::Object>() != nullptr;
        const pugi::xml_node cell = add(row, "td");
        for (const json::Value& line : is_list ? *items : json::Array(1, value))
            add(cell, "div", readable(line));
    }
}

}  // namespace

std::string build_report(const BuildOptions& options, const BuildResult& result) {
    pugi::xml_document page;
    page.append_child(pugi::node_doctype).set_value("html");
    pugi::xml_node html = add(page, "html");
    html.append_attribute("lang") = "en";
    const pugi::xml_node head = add(html, "head");
    add(head, "meta").append_attribute("charset") = "utf-8";
    const std::string title =
        "Build of " +
        to_utf8(std::filesystem::absolute(options.project).lexically_normal().parent_path().filename());
    add(head, "title", title);
    add(head, "style").text() = kStyle;

    const pugi::xml_node body = add(html, "body");
    add(body, "h1", title);
    add(body, "p",
        fmt::format("{} baked, {} reused, {} failed", result.count(Outcome::baked),
                    result.count(Outcome::reused), result.count(Outcome::failed)),
        "faint");
    add_diagnostics(body, result.project_diagnostics);
    const pugi::xml_node index = add(body, "table", {}, "index");
    const pugi::xml_node headings = add(index, "tr");
    for (const char* heading : {"source", "kind", "outcome", "warnings", "errors"})
        add(headings, "th", heading);
    for (std::size_t number = 0; number < result.assets.size(); ++number) {
        const BuiltAsset& built = result.assets[number];
        const std::string anchor = fmt::format("asset-{}", number + 1);
        const pugi::xml_node row = add(index, "tr");
        add(add(row, "td"), "a", to_utf8(built.target.source)).append_attribute("href") =
            ('#' + anchor).c_str();
        add(row, "td", built.target.kind != nullptr ? built.target.kind->name : "unknown");
        add(row, "td", word_for(built.outcome), word_for(built.outcome));
        for (const Severity severity : {Severity::warning, Severity::error}) {
            const std::size_t count = count_of(built, severity);
            add(row, "td", std::to_string(count),
                count == 0 ? "faint" : std::string(to_string(severity)).c_str());
        }
        pugi::xml_node section = add(body, "section");
        section.append_attribute("id") = anchor.c_str();
        add_section(section, built, options.folder);
    }
    std::ostringstream text;
    page.save(text, "", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

}  // namespace ovenbird
