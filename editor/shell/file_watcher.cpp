#include "editor/shell/file_watcher.h"

#include <QSet>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace fs = std::filesystem;

FileWatcher::FileWatcher(std::function<void(const fs::path&)> changed) : changed_(std::move(changed)) {
    constexpr int kPauseMs = 120;
    pause_.setSingleShot(true);
    pause_.setInterval(kPauseMs);
    QObject::connect(&pause_, &QTimer::timeout, [this] { check(); });
    QObject::connect(&watcher_, &QFileSystemWatcher::fileChanged, [this] { pause_.start(); });
    // A busy folder must not put the check off for ever.
    QObject::connect(&watcher_, &QFileSystemWatcher::directoryChanged, [this] {
        if (!pause_.isActive()) pause_.start();
    });
}

FileWatcher::Stamp FileWatcher::stamp_of(const fs::path& file) {
    std::error_code ignored;
    return {fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
}

void FileWatcher::watch(const std::set<fs::path>& files) {
    std::erase_if(stamps_, [&](const auto& entry) { return !files.contains(entry.first); });
    for (const fs::path& file : files) stamps_.try_emplace(file, stamp_of(file));
    subscribe();
}

void FileWatcher::check() {
    subscribe();
    std::vector<fs::path> changed;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = stamp_of(file);
        if (std::exchange(stamp, now) != now) changed.push_back(file);
    }
    for (const fs::path& file : changed) changed_(file);
}

// Qt stops watching a file that is replaced by a rename. So watch its folder too, and subscribe again each
// time.
void FileWatcher::subscribe() {
    QSet<QString> wanted;
    std::error_code ignored;
    for (const auto& [file, stamp] : stamps_) {
        if (fs::exists(file, ignored)) wanted << path_to_qt(file);
        fs::path folder = file.parent_path();
        while (!fs::exists(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
        wanted << path_to_qt(folder);
    }
    for (const QString& path : watcher_.files() + watcher_.directories()) {
        if (!wanted.remove(path)) watcher_.removePath(path);
    }
    for (const QString& path : wanted) watcher_.addPath(path);
}

}  // namespace ovenbird::editor
