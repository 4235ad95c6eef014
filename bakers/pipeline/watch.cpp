#include "bakers/pipeline/watch.h"

#include <algorithm>
#include <thread>

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kInterval(150);

using Stamp = std::pair<fs::file_time_type, std::uintmax_t>;

class Watcher {
public:
    Watcher(const fs::path& project_file, const BuildResult& last)
        : project_file_(project_file), built_(last.inputs()), now_(built_), targets_(last.targets) {}

    /// True when a file was written since the last look. Only such files are read.
    bool look() {
        Diagnostics ignored;
        const std::vector<Target> targets = targets_of(project_file_, ignored);
        other_sources_ = !std::ranges::equal(targets, targets_, {}, &Target::source, &Target::source);
        for (const Target& target : other_sources_ ? targets : std::vector<Target>())
            now_.try_emplace(project_file_.parent_path() / target.source);
        bool written = false;
        for (auto& [file, digest] : now_) {
            std::error_code error;
            const Stamp stamp{fs::last_write_time(file, error), fs::file_size(file, error)};
            const auto [known, is_new] = stamps_.try_emplace(file, stamp);
            if (!is_new && known->second == stamp) continue;
            known->second = stamp;
            digest = digest_of_file(file);
            written = true;
        }
        return written;
    }

    bool is_stale() const { return other_sources_ || now_ != built_; }

private:
    const fs::path& project_file_;
    Inputs built_;
    Inputs now_;
    const std::vector<Target>& targets_;
    std::map<fs::path, Stamp> stamps_;
    bool other_sources_ = false;
};

}  // namespace

void wait_for_change(const fs::path& project_file, const BuildResult& last) {
    Watcher watcher(project_file, last);
    while (watcher.look() || !watcher.is_stale()) std::this_thread::sleep_for(kInterval);
}

}  // namespace ovenbird
