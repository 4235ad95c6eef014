#include "bakers/nav/level/shared_profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::nav {

std::vector<std::filesystem::path> take_shared_profiles(std::vector<source::Profile>& profiles,
                                                        FileProvider& files, const Reporter& reporter) {
    std::vector<std::filesystem::path> asked;
    for (source::Profile& profile : profiles) {
        if (profile.from.empty()) continue;
        const std::string name = std::exchange(profile.from, {});
        const std::filesystem::path& file = asked.emplace_back(source::resolve_path(reporter.file, name));
        Diagnostics problems;
        const std::optional<Bytes> bytes = files.read(file, problems);
        if (!bytes) {
            reporter.error(problems.all().at(0).code, profile.id,
                           fmt::format("in \"{}\": {}", name, problems.all()[0].message));
            continue;
        }
        const std::optional<source::Level> shared =
            source::read_level(as_text(*bytes), file, reporter.diagnostics);
        if (!shared) continue;
        const auto found = std::ranges::find(shared->profiles, profile.id, &source::Profile::id);
        if (found == shared->profiles.end()) {
            std::vector<std::string> ids;
            for (const source::Profile& other : shared->profiles) ids.push_back(other.id);
            reporter.error(
                "profile.not-shared", profile.id,
                fmt::format("\"{}\" has no profile \"{}\"{}", name, profile.id, suggestion(profile.id, ids)));
        } else if (!found->from.empty()) {
            reporter.error(
                "profile.not-shared", profile.id,
                fmt::format("\"{}\" itself takes \"{}\" from another file; name that one", name, profile.id));
        } else {
            profile = *found;
        }
    }
    return asked;
}

}  // namespace ovenbird::nav
