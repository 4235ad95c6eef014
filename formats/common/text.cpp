#include "formats/common/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace ovenbird {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column <= b.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == b[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path to_path(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

bool has_suffix(const std::filesystem::path& path, std::string_view suffix) {
    return to_lower(to_utf8(path.filename())).ends_with(suffix);
}

std::string printable(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7F) {
            result += fmt::format("\\x{:02x}", code);
        } else {
            result += letter;
        }
    }
    return result;
}

std::optional<double> parse_number(std::string_view text) {
    // Spreadsheets in some locales write the typographer's minus sign.
    constexpr std::string_view kMinus = "\xE2\x88\x92";
    if (text.starts_with(kMinus)) return parse_number("-" + std::string(text.substr(kMinus.size())));
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    constexpr std::string_view kSeparators = ",; \t\r\n";
    std::vector<double> numbers;
    for (std::size_t at = text.find_first_not_of(kSeparators); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(kSeparators, at);
        const std::optional<double> number = parse_number(text.substr(at, end - at));
        if (!number) return std::nullopt;
        numbers.push_back(*number);
        at = text.find_first_not_of(kSeparators, end);
    }
    return numbers;
}

std::string suggestion(std::string_view word, std::span<const std::string> known) {
    constexpr std::size_t kLongestWord = 200;
    if (word.size() > kLongestWord) return {};
    const std::string lower = to_lower(word);
    const std::string* best = nullptr;
    std::size_t best_distance = std::min(word.size(), std::max<std::size_t>(2, word.size() / 3) + 1);
    for (const std::string& candidate : known) {
        const std::size_t distance = edit_distance(lower, to_lower(candidate));
        if (distance < best_distance) {
            best = &candidate;
            best_distance = distance;
        }
    }
    return best != nullptr ? fmt::format("; did you mean \"{}\"?", *best) : "";
}

}  // namespace ovenbird
