// What the screens of the mesh formats share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ovenbird::nav::screening {

struct Fault {
    std::string code;
    std::string message;
    std::uint32_t line = 0;
};

struct Verdict {
    std::optional<Fault> error;
    std::optional<std::string> cleaned;
    std::optional<Fault> warning;
};

/// Gives the words of each line in turn. Lines end in LF, CRLF or CR, and go on after a backslash.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    /// Skips blank lines. False at the end.
    bool next() {
        words.clear();
        while (!rest_.empty()) {
            split(take_line());
            if (words.empty()) continue;
            if (words.back() != "\\") break;
            words.pop_back();
        }
        return !words.empty();
    }

    void append_to(std::string& text) const {
        for (const std::string_view word : words) {
            // Assimp takes ".5" for no number, and drops its vertex.
            if (word.size() > 1 && word[0] == '.' && word[1] >= '0' && word[1] <= '9') text += '0';
            text.append(word).push_back(' ');
        }
        text.back() = '\n';
    }

    std::string_view rest() const { return rest_; }

    std::vector<std::string_view> words;
    std::uint32_t number = 0;
    bool ended = true;  ///< Whether the line has a line break.

private:
    std::string_view take_line() {
        const auto end = static_cast<std::size_t>(
            std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin());
        const std::string_view line = rest_.substr(0, end);
        rest_.remove_prefix(end);
        ended = !rest_.empty();
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : ended ? 1 : 0);
        ++number;
        return line;
    }

    void split(std::string_view line) {
        const auto blank = [](char c) { return c == ' ' || c == '\t'; };
        for (auto at = line.begin(); (at = std::find_if_not(at, line.end(), blank)) != line.end();) {
            const auto end = std::find_if(at, line.end(), blank);
            words.emplace_back(at, end);
            at = end;
        }
    }

    std::string_view rest_;
};

Verdict truncated(std::string_view evidence, std::uint32_t line = 0);
Verdict malformed(std::string message, std::uint32_t line = 0);
Verdict not_finite(std::string_view word, std::uint32_t line);

/// Refuses unless the three words from `first` on are finite numbers.
/// Assimp reads "1.#QNAN" and "1.#INF", as older Windows programs write them, as 1.
std::optional<Verdict> check_coordinates(const Lines& lines, std::size_t first);

std::optional<std::int64_t> leading_integer(std::string_view word);
std::uint64_t read_unsigned(std::string_view bytes, bool big_endian = false);

Verdict screen_obj(std::string_view text);
Verdict screen_ply(std::string_view text);

}  // namespace ovenbird::nav::screening
