// Compiles the campaign that a document is part of. It runs off the UI thread.
#pragma once

#include <mutex>

#include "bakers/quest/review.h"

namespace ovenbird::editor::quests {

/// What a navigation file offers to the steps of a level.
struct LevelNames {
    std::vector<std::string> nodes;
    std::vector<std::string> gates;
    std::vector<std::string> profiles;
};

struct Build {
    /// The file that would be baked comes first. Empty when one cannot be read.
    quest::Sources sources;
    std::size_t own = 0;                      ///< The document, among them.
    std::map<std::string, LevelNames> names;  ///< By the level's id.
    std::optional<quest::Campaign> campaign;
    Bytes asset;  ///< Not proved. Empty without a campaign.
    Diagnostics diagnostics;
    std::vector<std::filesystem::path> files_read;
};

/// The path that a document is built under. One that was never saved gets a stand-in.
std::filesystem::path build_path(const std::filesystem::path& document);

/// Keeps from one build to the next what is slow to work out. `build` is for one thread at a time.
class Builder {
public:
    /// Each stage reads through a provider of its own, to know which files its result depends on.
    struct Readers {
        std::shared_ptr<FileProvider> root;
        std::shared_ptr<FileProvider> sources;
        std::shared_ptr<FileProvider> maps;
    };

    /// `own.path` may be empty. When cancelled, the result is incomplete.
    Build build(quest::SourceFile own, const Readers& readers, Progress& progress);
    /// For any thread.
    void file_changed(const std::filesystem::path& file);

private:
    struct Root {
        std::filesystem::path of;
        std::filesystem::path file;
        /// The files that the search read. They are no dependencies, so nobody reports their changes.
        std::map<std::filesystem::path, std::filesystem::file_time_type> written;
    };
    struct Maps {
        std::vector<std::string> key;
        std::optional<quest::LevelMaps> maps;
        std::map<std::string, LevelNames> names;
        Diagnostics diagnostics;
        std::vector<std::filesystem::path> files_read;
    };

    void forget_what_changed();
    void update_maps(const quest::Sources& sources, FileProvider& files, Progress& progress);

    std::optional<Root> root_;
    std::optional<Maps> maps_;
    std::mutex mutex_;
    std::vector<std::filesystem::path> changed_;
};

}  // namespace ovenbird::editor::quests
