#include "bakers/pipeline/targets.h"

#include <fmt/core.h>

#include <map>

#include "bakers/pipeline/kinds.h"
#include "bakers/pipeline/waivers.h"
#include "formats/common/text.h"
#include "formats/common/wildcard.h"
#include "formats/source/document.h"
#include "formats/source/project.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

/// "maps/keep.level.json" becomes "maps/keep.obnav".
fs::path asset_name(const fs::path& source, const Kind& kind) {
    fs::path name;
    for (const fs::path& part : source.relative_path()) {
        if (part != "..") name /= part;
    }
    if (has_suffix(name, kind.source_suffix)) name.replace_extension();
    return name.replace_extension(kind.asset_extension);
}

bool is_meant(const Target& target, const std::string& word, const fs::path& project_file) {
    if (target.kind != nullptr && target.kind->name == word) return true;
    const fs::path pattern = source::resolve_path({}, word);
    const fs::path from_here = to_path(source::relative_path(project_file, pattern));
    for (const fs::path& name : {target.source, target.asset, fs::path(target.asset).replace_extension()}) {
        if (path_matches("**" / pattern / "**", name) || path_matches(from_here / "**", name)) return true;
    }
    return false;
}

}  // namespace

std::vector<Target> targets_of(const fs::path& project_file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(project_file, diagnostics);
    if (!bytes) return {};
    const std::optional<source::Project> project =
        source::read_project(as_text(*bytes), project_file, diagnostics);
    if (!project) return {};
    Diagnostics found;
    const std::vector<source::ListedSource> listed = source::list_sources(project_file, *project, found);
    for (const Diagnostic& diagnostic : found.all())
        diagnostics.add(waived(diagnostic, project->preamble.waivers));

    const fs::path full_project_file = fs::absolute(project_file);
    std::vector<Target> targets;
    std::map<std::string, fs::path> source_of_asset;
    for (const auto& [file, by_pattern] : listed) {
        Target target{.source = to_path(source::relative_path(full_project_file, file)),
                      .kind = kind_of_input(file)};
        if (target.kind == nullptr && by_pattern) continue;
        if (target.kind != nullptr) {
            target.asset = asset_name(target.source, *target.kind);
            const auto [earlier, is_new] =
                source_of_asset.try_emplace(to_lower(to_utf8(target.asset)), target.source);
            if (!is_new) {
                diagnostics.error(
                    "project.same-output",
                    fmt::format("\"{}\" and \"{}\" would both bake to \"{}\"; rename or exclude one",
                                to_utf8(earlier->second), to_utf8(target.source), to_utf8(target.asset)),
                    project_file);
                continue;
            }
        }
        targets.push_back(std::move(target));
    }
    return targets;
}

std::vector<Target> select_targets(std::span<const Target> targets, const Selection& selection,
                                   const fs::path& project_file, Diagnostics& diagnostics) {
    std::vector<bool> wanted(targets.size(), selection.only.empty());
    for (const std::string& word : selection.only) {
        bool fits = false;
        for (std::size_t index = 0; index < targets.size(); ++index) {
            if (is_meant(targets[index], word, project_file)) wanted[index] = fits = true;
        }
        if (fits) continue;
        std::vector<std::string> names;
        for (const Target& target : targets) names.push_back(to_utf8(target.source));
        diagnostics.error(
            "project.no-such-source",
            fmt::format("no source of the project fits --only \"{}\"{}", word, suggestion(word, names)),
            project_file);
    }
    std::vector<Target> selected;
    std::size_t dealt = 0;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        if (wanted[index] && dealt++ % selection.shard_count + 1 == selection.shard)
            selected.push_back(targets[index]);
    }
    return selected;
}

}  // namespace ovenbird
