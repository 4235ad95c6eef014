#include "editor/shell/workspace.h"

#include <QDirIterator>
#include <algorithm>

#include "editor/shell/text.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;
namespace {

class UnsavedFiles : public FileProvider {
public:
    std::map<fs::path, std::string> texts;

private:
    std::optional<Bytes> load(const fs::path& path, Diagnostics& diagnostics) override {
        const auto found = texts.empty() ? texts.end() : texts.find(full_path(path));
        return found == texts.end() ? FileProvider::load(path, diagnostics) : to_bytes(found->second);
    }
};

std::optional<source::Project> load_project(const fs::path& file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    return bytes ? source::read_project(as_text(*bytes), file, diagnostics) : std::nullopt;
}

fs::path resolved(const fs::path& document, const std::string& reference) {
    return full_path(source::resolve_path(document, reference));
}

std::vector<fs::path> resolved_sources(const fs::path& file, const source::Project& project) {
    std::vector<fs::path> sources;
    Diagnostics ignored;
    for (const source::ListedSource& listed : source::list_sources(file, project, ignored))
        sources.push_back(full_path(listed.file));
    return sources;
}

/// False when the document does not refer to the file.
bool retarget(Document& document, const fs::path& from, const fs::path& to) {
    bool found = false;
    document.as_one_step("Follow Renamed File", [&] {
        for (const std::string& reference : document.references()) {
            if (resolved(document.path(), reference) != from) continue;
            document.replace_reference(reference, source::relative_path(document.path(), to));
            found = true;
        }
    });
    return found;
}

bool refuse_existing(const fs::path& file, Diagnostics& diagnostics) {
    std::error_code ignored;
    if (!fs::exists(file, ignored)) return false;
    diagnostics.error("file.exists", "there is already a file of this name", file);
    return true;
}

bool copy_bytes(const fs::path& from, const fs::path& to, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(from, diagnostics);
    return bytes && write_file(to, *bytes, diagnostics);
}

}  // namespace

Workspace::Workspace(std::span<const EditorKind> kinds, const fs::path& autosave_folder)
    : kinds_(kinds),
      autosave_(autosave_folder),
      watcher_([this](const fs::path& path) { file_changed_on_disk(path); }) {
    constexpr int kAutosaveDelayMs = 1000;
    autosave_timer_.setSingleShot(true);
    autosave_timer_.setInterval(kAutosaveDelayMs);
    connect(&autosave_timer_, &QTimer::timeout, this, &Workspace::autosave_edits);
}

const EditorKind* Workspace::kind_of(const fs::path& file) const {
    const auto found =
        std::ranges::find_if(kinds_, [&](const EditorKind& kind) { return has_suffix(file, kind.suffix); });
    return found == kinds_.end() ? nullptr : &*found;
}

QString Workspace::project_name() const {
    return project_.name.empty() ? path_to_qt(project_file_.parent_path().filename()) : to_qt(project_.name);
}

std::vector<fs::path> Workspace::sources() const {
    return resolved_sources(project_file_, project_);
}

bool Workspace::open_project(const fs::path& file, Diagnostics& diagnostics) {
    std::optional<source::Project> project = load_project(file, diagnostics);
    if (!project) return false;
    project_ = std::move(*project);
    project_file_ = full_path(file);
    watch_files();
    return true;
}

void Workspace::close_project() {
    project_ = {};
    project_file_.clear();
    watch_files();
}

// Starts from the file, never from memory, so that a change made outside is not overwritten.
bool Workspace::edit_project(const std::function<void(source::Project&)>& edit, Diagnostics& diagnostics) {
    if (project_file_.empty()) return true;
    std::optional<source::Project> project = load_project(project_file_, diagnostics);
    if (!project) return false;
    const std::string before = source::write_project(*project);
    edit(*project);
    const std::string after = source::write_project(*project);
    if (after != before && !write_file(project_file_, after, diagnostics)) return false;
    project_ = std::move(*project);
    watch_files();
    return true;
}

bool Workspace::set_in_project(const fs::path& file, bool listed, Diagnostics& diagnostics) {
    const auto is_file = [&](const std::string& reference) {
        return resolved(project_file_, reference) == full_path(file);
    };
    const auto edit = [&](source::Project& project) {
        std::erase_if(listed ? project.exclude : project.sources, is_file);
        // A pattern may still take the file, or still miss it.
        if ((std::ranges::count(resolved_sources(project_file_, project), full_path(file)) > 0) != listed) {
            (listed ? project.sources : project.exclude)
                .push_back(source::relative_path(project_file_, full_path(file)));
        }
    };
    return edit_project(edit, diagnostics);
}

SourceFile* Workspace::find(const fs::path& file) const {
    const auto found = std::ranges::find(files_, full_path(file), &SourceFile::path);
    return found == files_.end() ? nullptr : found->get();
}

SourceFile* Workspace::open(const fs::path& file, Diagnostics& diagnostics) {
    if (SourceFile* already = find(file)) return already;
    if (const EditorKind* kind = kind_of(file))
        return adopt(SourceFile::open(*kind, full_path(file), diagnostics));
    std::string known(source::kProjectFileName);
    for (const EditorKind& kind : kinds_) known += ", *" + std::string(kind.suffix);
    diagnostics.error("editor.unknown-file", "the editor opens only these: " + known, file);
    return nullptr;
}

SourceFile* Workspace::recover(const Autosave::Unsaved& unsaved, Diagnostics& diagnostics) {
    const EditorKind* kind = kind_of(unsaved.file);
    if (kind == nullptr) return open(unsaved.file, diagnostics);
    SourceFile* file =
        adopt(SourceFile::recover(*kind, unsaved.file, unsaved.base, unsaved.text, diagnostics));
    if (file != nullptr && autosave_.keep(unsaved, diagnostics)) autosave_.retire(unsaved);
    return file;
}

SourceFile* Workspace::adopt(std::unique_ptr<SourceFile> opened) {
    if (!opened) return nullptr;
    SourceFile* file = files_.emplace_back(std::move(opened)).get();
    Document& document = file->document();
    document.snapshot_files = [this, &document] { return snapshot_for(document); };
    const auto note_edit = [this, file] {
        autosave_due_.insert(file);
        if (!autosave_timer_.isActive()) autosave_timer_.start();
    };
    connect(&document, &Document::changed, this, note_edit);
    connect(&document.undo_stack(), &QUndoStack::cleanChanged, this, note_edit);
    connect(&document.undo_stack(), &QUndoStack::cleanChanged, this, &Workspace::file_states_changed);
    connect(&document.undo_stack(), &QUndoStack::indexChanged, this,
            [this, file] { tell_dependents(file->path()); });
    connect(&document, &Document::dependencies_changed, this, &Workspace::watch_files);
    document.request_refresh();
    if (file->modified()) tell_dependents(file->path());
    watch_files();
    return file;
}

bool Workspace::create(const EditorKind& kind, const fs::path& file, Diagnostics& diagnostics) {
    const std::unique_ptr<Document> blank = kind.make_document();
    blank->set_path(file);
    return !refuse_existing(file, diagnostics) && write_file(file, blank->write(), diagnostics) &&
           set_in_project(file, true, diagnostics);
}

bool Workspace::save(SourceFile& file, Diagnostics& diagnostics) {
    if (!file.save(diagnostics)) return false;
    autosave_.forget(file.path());
    Q_EMIT file_states_changed();
    return true;
}

void Workspace::close(SourceFile& file) {
    const fs::path path = file.path();
    const bool modified = file.modified();
    Diagnostics ignored;
    if (modified) autosave_.back_up(path, file.text(), ignored);
    autosave_.forget(path);
    autosave_due_.erase(&file);
    std::erase_if(files_, [&](const auto& open) { return open.get() == &file; });
    if (modified) tell_dependents(path);
    watch_files();
}

bool Workspace::mend_references(const fs::path& dependent, const fs::path& from, const fs::path& to,
                                Diagnostics& diagnostics) {
    SourceFile* open = find(dependent);
    if (open != nullptr) open->check_disk();
    const bool was_in_step = open != nullptr && open->disk() == SourceFile::Disk::in_step;
    // The file is mended apart from the open document, whose other edits the designer has not chosen to save.
    const EditorKind* kind = kind_of(dependent);
    Diagnostics ignored;
    const auto on_disk = kind == nullptr ? nullptr : SourceFile::open(*kind, dependent, ignored);
    const bool rewritten = on_disk && retarget(on_disk->document(), from, to);
    if (rewritten && !on_disk->save(diagnostics)) return false;
    if (open == nullptr) return true;
    retarget(open->document(), from, to);
    open->check_disk();
    if (was_in_step && open->disk() == SourceFile::Disk::changed) open->keep_mine();
    return true;
}

bool Workspace::rename(const fs::path& from, const fs::path& to, Diagnostics& diagnostics) {
    if (kind_of(from) != kind_of(to) || to.parent_path() != from.parent_path()) {
        diagnostics.error("editor.bad-name", "the new name must keep the ending, and name no other folder",
                          to);
        return false;
    }
    if (refuse_existing(to, diagnostics) || !copy_bytes(from, to, diagnostics)) return false;
    const auto relist = [&](source::Project& project) {
        for (std::string& reference : project.sources) {
            if (resolved(project_file_, reference) == from)
                reference = source::relative_path(project_file_, to);
        }
    };
    if (!edit_project(relist, diagnostics)) return false;
    if (SourceFile* open = find(from)) {
        open->document().set_path(to);
        open->document().request_refresh();
        autosave_due_.insert(open);
        autosave_edits();
        autosave_.forget(from);
    }
    std::vector<fs::path> dependents = sources();
    for (const auto& file : files_) dependents.push_back(file->path());
    bool mended = true;
    for (const fs::path& dependent : dependents)
        mended = mend_references(dependent, from, to, diagnostics) && mended;
    std::error_code error;
    if (mended && !fs::remove(from, error)) diagnostics.error("file.unwritable", error.message(), from);
    watch_files();
    Q_EMIT file_states_changed();
    return mended && !error;
}

void Workspace::watch_files() {
    std::set<fs::path> paths;
    if (!project_file_.empty()) paths.insert(project_file_);
    for (const auto& file : files_) {
        paths.insert(file->path());
        paths.insert(file->document().dependencies().begin(), file->document().dependencies().end());
    }
    watcher_.watch(paths);
    Q_EMIT project_changed();
}

void Workspace::file_changed_on_disk(const fs::path& path) {
    Diagnostics diagnostics;
    if (path == project_file_ && !open_project(path, diagnostics)) Q_EMIT message(summary(diagnostics));
    if (SourceFile* file = find(path)) {
        const int steps = file->document().undo_stack().index();
        file->check_disk();
        if (file->document().undo_stack().index() != steps) {
            Q_EMIT message("Reloaded " + path_to_qt(path.filename()) + ", which changed on disk.");
        }
        autosave_due_.insert(file);
        autosave_timer_.start();
        Q_EMIT file_states_changed();
    }
    tell_dependents(path);
}

void Workspace::tell_dependents(const fs::path& path) {
    for (const auto& file : files_) {
        if (std::ranges::count(file->document().dependencies(), path) > 0)
            file->document().dependency_changed(path);
    }
}

void Workspace::autosave_edits() {
    for (const SourceFile* file : std::exchange(autosave_due_, {})) {
        Diagnostics diagnostics;
        if (file->document().in_step()) {
            // Writing a large document in the middle of a drag would make it stutter.
            autosave_due_.insert(file);
            autosave_timer_.start();
        } else if (!file->modified()) {
            autosave_.forget(file->path());
        } else if (!autosave_.keep({file->path(), file->base(), file->text()}, diagnostics)) {
            Q_EMIT message("Autosave failed. " + summary(diagnostics));
        }
    }
}

std::shared_ptr<FileProvider> Workspace::snapshot_for(const Document& reader) const {
    auto snapshot = std::make_shared<UnsavedFiles>();
    for (const auto& file : files_) {
        if (&file->document() != &reader && file->modified()) snapshot->texts[file->path()] = file->text();
    }
    return snapshot;
}

bool create_project(const fs::path& folder, const std::string& name, const fs::path& sample,
                    Diagnostics& diagnostics) {
    std::error_code ignored;
    const fs::path file = folder / source::kProjectFileName;
    if (refuse_existing(file, diagnostics)) return false;
    std::optional<source::Project> project =
        sample.empty() ? source::Project{} : load_project(sample, diagnostics);
    if (!project) return false;
    if (!sample.empty()) {
        if (fs::exists(folder, ignored) && !fs::is_empty(folder, ignored)) {
            diagnostics.error("file.exists", "a copy of the samples needs a new or empty folder", folder);
            return false;
        }
        std::vector<fs::path> files;
        for (QDirIterator all(path_to_qt(sample.parent_path()), QDir::Files, QDirIterator::Subdirectories);
             all.hasNext();) {
            files.push_back(path_from_qt(all.next()));
        }
        for (const fs::path& from : files) {
            const bool is_code =
                std::ranges::any_of(std::array{".c", ".cpp", ".h", ".py", "cmakelists.txt"},
                                    [&](const char* suffix) { return has_suffix(from, suffix); });
            if (is_code || from == sample) continue;
            if (!copy_bytes(from, folder / from.lexically_relative(sample.parent_path()), diagnostics))
                return false;
        }
    }
    project->name = name;
    project->preamble.schema.clear();
    return write_file(file, source::write_project(*project), diagnostics);
}

std::vector<fs::path> sources_of(const fs::path& project_file) {
    Diagnostics ignored;
    return resolved_sources(project_file, load_project(project_file, ignored).value_or(source::Project{}));
}

fs::path project_that_lists(const fs::path& source) {
    const fs::path wanted = full_path(source);
    for (fs::path folder = wanted.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        const fs::path file = folder / source::kProjectFileName;
        if (std::ranges::count(sources_of(file), wanted) > 0) return file;
    }
    return {};
}

}  // namespace ovenbird::editor
