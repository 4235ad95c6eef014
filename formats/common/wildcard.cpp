#include "formats/common/wildcard.h"

#include <algorithm>
#include <set>

#include "formats/common/text.h"

namespace ovenbird {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kAnyFolders = "**";

/// What lies in the folder and fits one part of a pattern.
void add_matches(const fs::path& folder, const std::string& part, std::set<fs::path>& found) {
    const bool is_deep = part == kAnyFolders;
    if (is_deep && !found.insert(folder).second) return;
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (to_utf8(name).starts_with('.')) continue;
        if (!is_deep && matches(part, to_utf8(name))) found.insert(folder / name);
        if (is_deep && entry->is_directory(ignored) && !entry->is_symlink(ignored))
            add_matches(folder / name, part, found);
    }
}

}  // namespace

bool matches(std::string_view pattern, std::string_view name) {
    const std::string wanted = to_lower(pattern);
    const std::string text = to_lower(name);
    std::size_t at = 0;
    std::size_t after_star = std::string::npos;
    std::size_t star_end = 0;
    for (std::size_t letter = 0; letter < text.size();) {
        if (at < wanted.size() && wanted[at] == '*') {
            after_star = ++at;
            star_end = letter;
        } else if (at < wanted.size() && (wanted[at] == '?' || wanted[at] == text[letter])) {
            ++at;
            ++letter;
        } else if (after_star != std::string::npos) {
            at = after_star;
            letter = ++star_end;
        } else {
            return false;
        }
    }
    return wanted.find_first_not_of('*', at) == std::string::npos;
}

bool path_matches(const fs::path& pattern, const fs::path& path) {
    const std::vector<fs::path> parts(path.begin(), path.end());
    // Whether the pattern so far can take exactly this many parts.
    std::vector<bool> takes(parts.size() + 1);
    takes[0] = true;
    for (const fs::path& wanted : pattern) {
        std::vector<bool> next(takes.size());
        const bool is_deep = wanted == kAnyFolders;
        next[0] = is_deep && takes[0];
        for (std::size_t count = 1; count < takes.size(); ++count) {
            next[count] = is_deep ? takes[count] || next[count - 1]
                                  : takes[count - 1] && matches(to_utf8(wanted), to_utf8(parts[count - 1]));
        }
        takes = std::move(next);
    }
    return takes.back();
}

bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

std::vector<fs::path> find_files(const fs::path& folder, const fs::path& pattern) {
    std::set<fs::path> found{folder};
    for (const fs::path& part : pattern.filename() == kAnyFolders ? pattern / "*" : pattern) {
        std::set<fs::path> next;
        for (const fs::path& parent : found) {
            if (has_wildcard(to_utf8(part))) {
                add_matches(parent, to_utf8(part), next);
            } else {
                next.insert(parent / part);
            }
        }
        found = std::move(next);
    }
    std::vector<fs::path> files;
    for (const fs::path& path : found) {
        if (std::error_code ignored; fs::is_regular_file(path, ignored))
            files.push_back(path.lexically_normal());
    }
    return files;
}

}  // namespace ovenbird
