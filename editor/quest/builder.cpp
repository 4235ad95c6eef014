#include "editor/quest/builder.h"

#include <algorithm>

#include "bakers/quest/asset.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"
#include "formats/source/document.h"
#include "formats/source/level.h"
#include "formats/source/project.h"

namespace ovenbird::editor::quests {
namespace {

namespace fs = std::filesystem;

/// The sources of the project that the file lies in, and the files beside it and one folder up.
std::vector<fs::path> neighbours(const fs::path& file, FileProvider& files) {
    std::vector<fs::path> found;
    Diagnostics ignored;
    std::error_code error;
    for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        const fs::path project_file = folder / source::kProjectFileName;
        if (!fs::exists(project_file, error)) continue;
        const std::optional<Bytes> bytes = files.read(project_file, ignored);
        const auto project =
            bytes ? source::read_project(as_text(*bytes), project_file, ignored) : std::nullopt;
        if (!project) break;
        for (const source::ListedSource& listed : source::list_sources(project_file, *project, ignored))
            found.push_back(listed.file);
        break;
    }
    for (const fs::path& folder : {file.parent_path(), file.parent_path().parent_path()}) {
        for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            found.push_back(entry->path());
        }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::size_t index_of(const quest::Sources& sources, const fs::path& file) {
    const auto found = std::ranges::find_if(sources, [&](const quest::SourceFile& source) {
        return source.path == file || full_path(source.path) == file;
    });
    return static_cast<std::size_t>(found - sources.begin());
}

/// The largest campaign that includes the file, or else the file itself.
fs::path find_root(const fs::path& file, FileProvider& files, const Progress& progress) {
    fs::path root = file;
    std::size_t most = 0;
    for (const fs::path& candidate : neighbours(file, files)) {
        if (progress.cancelled() || !has_suffix(candidate, source::kQuestSuffix) ||
            full_path(candidate) == file)
            continue;
        Diagnostics ignored;
        const std::optional<quest::Sources> sources = quest::load_sources(candidate, files, ignored);
        if (sources && sources->size() > most && index_of(*sources, file) < sources->size()) {
            most = sources->size();
            root = candidate;
        }
    }
    return root;
}

LevelNames read_names(const fs::path& file, FileProvider& files) {
    LevelNames names;
    Diagnostics ignored;  // Baking the level reports the same.
    const std::optional<Bytes> bytes = files.read(file, ignored);
    const auto level = bytes ? source::read_level(as_text(*bytes), file, ignored) : std::nullopt;
    if (!level) return names;
    for (const auto& node : level->nodes) names.nodes.push_back(node.id);
    for (const auto& gate : level->gates) names.gates.push_back(gate.id);
    for (const auto& profile : level->profiles) names.profiles.push_back(profile.id);
    return names;
}

fs::file_time_type write_time(const fs::path& file) {
    std::error_code missing;
    return fs::last_write_time(file, missing);
}

}  // namespace

fs::path build_path(const fs::path& document) {
    return full_path(document.empty() ? fs::path("untitled").concat(source::kQuestSuffix) : document);
}

Build Builder::build(quest::SourceFile own, const Readers& readers, Progress& progress) {
    Build result;
    forget_what_changed();
    const auto is_newer = [](const auto& stamp) { return write_time(stamp.first) != stamp.second; };
    if (!root_ || root_->of != own.path || std::ranges::any_of(root_->written, is_newer)) {
        const fs::path root =
            own.path.empty() ? own.path : find_root(full_path(own.path), *readers.root, progress);
        if (progress.cancelled()) return result;
        root_ = Root{own.path, root};
        for (const fs::path& file : readers.root->requested()) root_->written[file] = write_time(file);
    }

    // Reading it afresh gives each element the line that it will have when saved.
    Diagnostics ignored;
    if (auto reread = source::read_quest_file(source::write_quest_file(own.content), own.path, ignored)) {
        own.content = std::move(*reread);
    }
    own.path = build_path(own.path);
    std::optional<quest::Sources> sources = quest::load_sources(
        root_->file.empty() ? own.path : root_->file, *readers.sources, result.diagnostics, {&own, 1});
    result.files_read = readers.sources->requested();
    if (!sources) return result;
    result.sources = std::move(*sources);
    result.own = index_of(result.sources, own.path);

    update_maps(result.sources, *readers.maps, progress);
    if (progress.cancelled()) return result;
    result.files_read.insert(result.files_read.end(), maps_->files_read.begin(), maps_->files_read.end());
    result.names = maps_->names;
    result.diagnostics.append(maps_->diagnostics);
    result.campaign =
        quest::compile(result.sources, maps_->maps.value_or(quest::LevelMaps()), result.diagnostics);
    // Without its walls, a level would be proved sound for the wrong reason.
    if (!maps_->maps) result.campaign.reset();
    if (result.campaign) result.asset = quest::write_asset(*result.campaign);
    return result;
}

void Builder::update_maps(const quest::Sources& sources, FileProvider& files, Progress& progress) {
    std::vector<std::string> key;
    std::map<std::string, fs::path> navigation;
    for (const quest::SourceFile& file : sources) {
        for (const source::QuestLevel& level : file.content.levels) {
            if (level.navigation.empty()) continue;
            navigation[level.id] = source::resolve_path(file.path, level.navigation);
            key.insert(key.end(), {level.id, to_utf8(navigation[level.id]), level.start, level.profile});
        }
    }
    if (maps_ && maps_->key == key) return;
    Maps fresh{std::move(key)};
    fresh.maps = quest::read_level_maps(sources, files, progress, fresh.diagnostics);
    if (progress.cancelled()) return;
    for (const auto& [level, file] : navigation) {
        LevelNames& names = fresh.names[level] = read_names(file, files);
        if (!fresh.maps || !fresh.maps->contains(level)) continue;
        // The map also has the nodes that come from the meshes.
        names.nodes.clear();
        for (const auto& [node, region] : fresh.maps->at(level).region_of_node) names.nodes.push_back(node);
    }
    fresh.files_read = files.requested();
    maps_ = std::move(fresh);
}

void Builder::file_changed(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    changed_.push_back(full_path(file));
}

void Builder::forget_what_changed() {
    const std::scoped_lock lock(mutex_);
    const auto has_changed = [&](const fs::path& file) {
        return std::ranges::count(changed_, full_path(file)) > 0;
    };
    if (changed_.empty()) return;
    // The campaign may no longer include the document.
    root_.reset();
    if (maps_ && std::ranges::any_of(maps_->files_read, has_changed)) maps_.reset();
    changed_.clear();
}

}  // namespace ovenbird::editor::quests
