#include <fmt/core.h>

#include "bakers/nav/import/verdict.h"
#include "formats/common/text.h"

namespace ovenbird::nav::screening {
namespace {

/// Keeps the corners' vertex numbers alone, since a bake needs no texture coordinates or normals.
Verdict screen_obj_face(Lines& lines, std::vector<bool>& used) {
    const auto slashes = [](std::string_view word) { return std::ranges::count(word, '/'); };
    auto& words = lines.words;
    if (!lines.ended &&
        (words.size() < 4 || slashes(words.back()) != slashes(words[1]) || words.back().ends_with('/')))
        return truncated("it ends within a face", lines.number);
    const auto count = static_cast<std::int64_t>(used.size());
    for (std::string_view& word : std::span(words).subspan(1)) {
        word = word.substr(0, word.find('/'));
        const std::int64_t number = leading_integer(word).value_or(0);
        if (number == 0 || number < -count || number > count)
            return malformed(
                fmt::format("a face names the vertex \"{:.40}\", which does not come before it", word),
                lines.number);
        used[static_cast<std::size_t>(number < 0 ? count + number : number - 1)] = true;
    }
    return {};
}

}  // namespace

/// The format has no counts and no end mark, so a cut is told by a last line that is unfinished.
Verdict screen_obj(std::string_view text) {
    constexpr std::ptrdiff_t kStrayVertices = 8;
    constexpr std::size_t kLongestTypedFile = 4096;
    if (text.find('\0') != std::string_view::npos)
        return malformed("this is not OBJ text: it has zero bytes. If it is UTF-16, save it as UTF-8");
    std::string cleaned;
    std::vector<bool> used;
    Lines lines(text);
    while (lines.next()) {
        auto& words = lines.words;
        const std::string keyword = to_lower(words[0]);
        words[0] = keyword;
        if (keyword == "v" || keyword == "f")
            words.erase(std::ranges::find_if(words, [](auto word) { return word[0] == '#'; }), words.end());

        if (keyword == "v") {
            if (words.size() < 4 && !lines.ended) return truncated("it ends within a vertex", lines.number);
            if (words.size() < 4) return malformed("a vertex needs three numbers", lines.number);
            words.resize(4);
            if (auto verdict = check_coordinates(lines, 1)) return *verdict;
            used.push_back(false);
        } else if (keyword == "f") {
            if (Verdict verdict = screen_obj_face(lines, used); verdict.error) return verdict;
            if (words.size() < 4) continue;
        } else if (keyword != "o" && keyword != "g" && keyword != "usemtl" && keyword != "mtllib") {
            continue;
        }
        lines.append_to(cleaned);
    }
    const std::ptrdiff_t unused = std::count(used.begin(), used.end(), false);
    if (!lines.ended && unused > (text.size() > kLongestTypedFile ? 0 : kStrayVertices))
        return truncated(fmt::format("it stops in mid-line, and {} vertices have no face", unused),
                         lines.number);
    if (unused == std::ssize(used))
        return {Fault{"mesh.empty", "the file has no faces; it may be cut short"}};
    Verdict verdict{.cleaned = std::move(cleaned)};
    if (!lines.ended && text.size() > kLongestTypedFile) {
        verdict.warning = {"mesh.maybe-truncated", "the file may be cut short: it stops in mid-line",
                           lines.number};
    } else if (unused > std::max(kStrayVertices, std::ssize(used) / 10)) {
        verdict.warning = {
            "mesh.maybe-truncated",
            fmt::format("the file may be cut short: {} of {} vertices have no face", unused, used.size())};
    }
    return verdict;
}

}  // namespace ovenbird::nav::screening
