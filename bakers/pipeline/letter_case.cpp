#include "bakers/pipeline/letter_case.h"

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

std::string with_case_swapped(std::string name) {
    for (char& letter : name) {
        if ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') letter ^= ' ';
    }
    return name;
}

std::optional<fs::path> name_on_disk(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    const fs::path swapped = to_path(with_case_swapped(to_utf8(name)));
    // This settles it where case matters, without listing the folder.
    if (fs::exists(folder / name, error) && (swapped == name || !fs::exists(folder / swapped, error)))
        return name;
    std::optional<fs::path> found;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path other = entry->path().filename();
        if (other == name) return name;
        if (to_lower(to_utf8(other)) == to_lower(to_utf8(name)))
            found = std::min(found.value_or(other), other);
    }
    return found;
}

}  // namespace

std::optional<fs::path> other_spelling_on_disk(const fs::path& path) {
    fs::path real = path.root_path();
    for (const fs::path& part : path.relative_path()) {
        const std::optional<fs::path> name = name_on_disk(real, part);
        if (!name) return std::nullopt;
        real /= *name;
    }
    return real == path ? std::nullopt : std::optional(real);
}

}  // namespace ovenbird
