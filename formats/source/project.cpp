#include "formats/source/project.h"

#include <fmt/core.h>

#include <set>

#include "formats/common/text.h"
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
    return json::write(root.set("sources", json::array_of(project.sources)));
}

std::optional<std::filesystem::path> as_project_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return (path / kProjectFileName).lexically_normal();
    if (to_lower(to_utf8(path.filename())) == kProjectFileName) return path;
    return std::nullopt;
}

}  // namespace ovenbird::source
