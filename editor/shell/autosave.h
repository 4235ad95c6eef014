// Keeps unsaved edits outside the project, so that they outlive a crash.
#pragma once

#include <QLockFile>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/common/diagnostic.h"

namespace ovenbird::editor {

class Autosave {
public:
    static constexpr std::size_t kBackupsPerFile = 50;

    struct Unsaved {
        std::filesystem::path file;
        std::string base;  ///< The file's bytes when the edits began.
        std::string text;
        std::filesystem::path record;  ///< Where this was kept.
    };

    /// Each running editor locks a folder of its own below `root`.
    explicit Autosave(std::filesystem::path root);
    ~Autosave();

    /// Replaces the record of this file's unsaved edits, and adds a backup if the last is a minute old.
    bool keep(const Unsaved& unsaved, Diagnostics& diagnostics);
    /// Once the edits are saved or discarded. The backups stay.
    void forget(const std::filesystem::path& file);
    /// Adds a plain copy to the file's backups, and removes the oldest.
    bool back_up(const std::filesystem::path& file, const std::string& text, Diagnostics& diagnostics) const;
    std::filesystem::path backup_folder(const std::filesystem::path& file) const;

    /// What editors that are no longer running left behind.
    std::vector<Unsaved> abandoned() const;
    /// Turns an abandoned record into a backup.
    void retire(const Unsaved& unsaved) const;

private:
    std::filesystem::path record_of(const std::filesystem::path& file) const;
    std::vector<std::filesystem::path> backups_of(const std::filesystem::path& file) const;

    std::filesystem::path root_;
    std::filesystem::path own_folder_;
    QLockFile lock_;
};

}  // namespace ovenbird::editor
