#include "formats/source/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/common/text.h"
#include "formats/common/wildcard.h"
#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

constexpr std::uint32_t kVersion = 1;

}  // namespace

std::optional<Project> read_project(std::string_view text, const std::filesystem::path& file,
                                    Diagnostics& diagnostics) {
    Project project;
    const bool valid =
        read_document(text, file, kVersion, project.preamble, diagnostics, [&](json::Fields& fields) {
            fields.read("name", project.name);
            fields.require("sources", project.sources);
            fields.read("exclude", project.exclude);
            std::set<std::filesystem::path> seen;
            for (const std::string& source : project.sources) {
                if (seen.insert(resolve_path(file, source)).second) continue;
                fields.error("project.duplicate-source", fmt::format("\"{}\" is listed twice", source),
                             "sources");
            }
        });
    if (!valid) return std::nullopt;
    return project;
}

std::string write_project(const Project& project) {
    json::Value root = start_document(project.preamble, kVersion);
    if (!project.name.empty()) root.set("name", project.name);
    root.set("sources", json::array_of(project.sources));
    if (!project.exclude.empty()) root.set("exclude", json::array_of(project.exclude));
    return json::write(root);
}

std::vector<ListedSource> list_sources(const std::filesystem::path& file, const Project& project,
                                       Diagnostics& diagnostics) {
    const auto is_pattern = [&](const std::string& name) {
        std::error_code ignored;
        return has_wildcard(name) && !std::filesystem::exists(resolve_path(file, name), ignored);
    };
    const auto is_excluded = [&](const std::filesystem::path& found) {
        return std::ranges::any_of(project.exclude, [&](const std::string& pattern) {
            return path_matches(resolve_path(file, pattern), found);
        });
    };
    std::set<std::filesystem::path> seen;
    for (const std::string& name : project.sources) {
        if (!is_pattern(name)) seen.insert(resolve_path(file, name));
    }
    std::vector<ListedSource> sources;
    for (const std::string& name : project.sources) {
        if (!is_pattern(name)) {
            sources.push_back({resolve_path(file, name)});
            continue;
        }
        const std::vector<std::filesystem::path> files =
            find_files(file.parent_path(), resolve_path({}, name));
        if (files.empty()) {
            diagnostics.add({.severity = Severity::warning,
                             .code = "project.empty-pattern",
                             .message = fmt::format("no file fits \"{}\"", name),
                             .file = file,
                             .element = name});
        }
        for (const std::filesystem::path& found : files) {
            if (!is_excluded(found) && seen.insert(found).second) sources.push_back({found, true});
        }
    }
    return sources;
}

std::optional<std::filesystem::path> as_project_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return (path / kProjectFileName).lexically_normal();
    if (to_lower(to_utf8(path.filename())) == kProjectFileName) return path;
    return std::nullopt;
}

}  // namespace ovenbird::source
