// The open project and documents: their files, the watch on them, and autosave. It knows no widget.
#pragma once

#include <span>

#include "editor/shell/autosave.h"
#include "editor/shell/file_watcher.h"
#include "editor/shell/source_file.h"
#include "formats/source/project.h"

namespace ovenbird::editor {

class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(std::span<const EditorKind> kinds, const std::filesystem::path& autosave_folder);

    std::span<const EditorKind> kinds() const { return kinds_; }
    /// Null when no editor opens a file of this name.
    const EditorKind* kind_of(const std::filesystem::path& file) const;

    /// Empty without a project.
    const std::filesystem::path& project_file() const { return project_file_; }
    QString project_name() const;
    /// As full paths.
    std::vector<std::filesystem::path> sources() const;
    bool open_project(const std::filesystem::path& file, Diagnostics& diagnostics);
    void close_project();
    bool set_in_project(const std::filesystem::path& file, bool listed, Diagnostics& diagnostics);

    const std::vector<std::unique_ptr<SourceFile>>& files() const { return files_; }
    SourceFile* find(const std::filesystem::path& file) const;
    /// Null after an error.
    SourceFile* open(const std::filesystem::path& file, Diagnostics& diagnostics);
    SourceFile* recover(const Autosave::Unsaved& unsaved, Diagnostics& diagnostics);
    /// Writes a blank source where there is no file yet, and lists it in the project.
    bool create(const EditorKind& kind, const std::filesystem::path& file, Diagnostics& diagnostics);
    bool save(SourceFile& file, Diagnostics& diagnostics);
    /// Discards unsaved edits, of which a backup stays.
    void close(SourceFile& file);
    /// Renames a source or a file that sources refer to, within its folder, and mends every reference. The
    /// old name goes last, so that each reference resolves wherever this is interrupted.
    bool rename(const std::filesystem::path& from, const std::filesystem::path& to, Diagnostics& diagnostics);

    Autosave& autosave() { return autosave_; }
    void check_disk() { watcher_.check(); }

Q_SIGNALS:
    /// Its list of sources, or the files that they depend on.
    void project_changed();
    /// A file's name, whether it is modified, or how it stands with the disk.
    void file_states_changed();
    void message(const QString& text);

private:
    SourceFile* adopt(std::unique_ptr<SourceFile> file);
    void watch_files();
    void file_changed_on_disk(const std::filesystem::path& path);
    void tell_dependents(const std::filesystem::path& path);
    void autosave_edits();
    std::shared_ptr<FileProvider> snapshot_for(const Document& reader) const;
    bool edit_project(const std::function<void(source::Project&)>& edit, Diagnostics& diagnostics);
    bool mend_references(const std::filesystem::path& dependent, const std::filesystem::path& from,
                         const std::filesystem::path& to, Diagnostics& diagnostics);

    std::span<const EditorKind> kinds_;
    std::filesystem::path project_file_;
    source::Project project_;
    Autosave autosave_;
    QTimer autosave_timer_;
    std::set<const SourceFile*> autosave_due_;
    FileWatcher watcher_;
    std::vector<std::unique_ptr<SourceFile>> files_;
};

/// Makes a project in a folder that is new or empty: a copy of `sample`'s folder, or with no sample a bare
/// one.
bool create_project(const std::filesystem::path& folder, const std::string& name,
                    const std::filesystem::path& sample, Diagnostics& diagnostics);

/// The sources of a project file, as full paths. None when it cannot be read.
std::vector<std::filesystem::path> sources_of(const std::filesystem::path& project_file);

/// The nearest project above a source that lists it, or empty.
std::filesystem::path project_that_lists(const std::filesystem::path& source);

}  // namespace ovenbird::editor
