#include "bakers/pipeline/project_build.h"

#include <fmt/core.h>

#include <map>

#include "bakers/pipeline/bake.h"
#include "bakers/pipeline/kinds.h"
#include "formats/common/text.h"
#include "formats/source/document.h"
#include "formats/source/project.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

/// "maps/keep.level.json" becomes "maps/keep.obnav". It never leaves the output folder.
fs::path asset_name(const fs::path& project_file, const fs::path& input, const Kind& kind) {
    fs::path name;
    for (const fs::path& part : to_path(source::relative_path(project_file, input)).relative_path()) {
        if (part != "..") name /= part;
    }
    if (has_suffix(name, kind.source_suffix)) name.replace_extension();
    return name.replace_extension(kind.asset_extension);
}

/// Leaves out, after an error, a source whose asset would replace another's, on any file system.
std::vector<fs::path> sources_of(const fs::path& project_file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(project_file, diagnostics);
    if (!bytes) return {};
    const std::optional<source::Project> project =
        source::read_project(as_text(*bytes), project_file, diagnostics);
    if (!project) return {};
    std::vector<fs::path> sources;
    std::map<std::string, std::string> source_of_asset;
    for (const std::string& name : project->sources) {
        const fs::path input = source::resolve_path(project_file, name);
        if (const Kind* kind = kind_of_input(input)) {
            const std::string asset = to_utf8(asset_name(project_file, input, *kind));
            if (const auto [earlier, is_new] = source_of_asset.try_emplace(to_lower(asset), name); !is_new) {
                diagnostics.error("project.same-output",
                                  fmt::format("\"{}\" and \"{}\" would both bake to \"{}\"; rename one",
                                              earlier->second, name, asset),
                                  project_file);
                continue;
            }
        }
        sources.push_back(input);
    }
    return sources;
}

}  // namespace

std::vector<fs::path> build_project(const fs::path& project_file, const fs::path& folder, unsigned threads,
                                    Progress& progress, Diagnostics& diagnostics,
                                    const BakeOptions& options) {
    std::vector<fs::path> written;
    for (const fs::path& input : sources_of(project_file, diagnostics)) {
        FileProvider files;
        const std::optional<Baked> baked =
            bake_input({input, options, files, progress, diagnostics}, threads);
        if (!baked) continue;
        const fs::path asset = folder / asset_name(project_file, input, *kind_of_input(input));
        if (write_file(asset, baked->bytes, diagnostics)) written.push_back(asset);
    }
    return written;
}

std::size_t check_input(const fs::path& input, const BakeOptions& options, Progress& progress,
                        Diagnostics& diagnostics) {
    const std::optional<fs::path> project_file = source::as_project_file(input);
    const std::vector<fs::path> inputs =
        project_file ? sources_of(*project_file, diagnostics) : std::vector{input};
    for (const fs::path& one : inputs) {
        FileProvider files;
        bake_input({one, options, files, progress, diagnostics});
    }
    return inputs.size();
}

}  // namespace ovenbird
