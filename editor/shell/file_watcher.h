// Notices when files change, appear or disappear, however they are replaced.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace ovenbird::editor {

class FileWatcher {
public:
    /// `changed` is called once the writing has paused.
    explicit FileWatcher(std::function<void(const std::filesystem::path&)> changed);

    /// Replaces the set of files.
    void watch(const std::set<std::filesystem::path>& files);
    /// Looks now, for drives that send no events.
    void check();

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& file);
    void subscribe();

    std::function<void(const std::filesystem::path&)> changed_;
    std::map<std::filesystem::path, Stamp> stamps_;
    QFileSystemWatcher watcher_;
    QTimer pause_;
};

}  // namespace ovenbird::editor
