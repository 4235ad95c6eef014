#include "bakers/nav/import/verdict.h"

#include <fmt/core.h>

#include <charconv>

#include "formats/common/text.h"

namespace ovenbird::nav::screening {
namespace {

/// Assimp takes a decimal comma too.
bool is_number(std::string_view word) {
    if (parse_number(word)) return true;
    std::string pointed(word);
    std::ranges::replace(pointed, ',', '.');
    return parse_number(pointed).has_value();
}

}  // namespace

Verdict truncated(std::string_view evidence, std::uint32_t line) {
    return {Fault{"mesh.truncated", fmt::format("the file is cut short: {}", evidence), line}};
}

Verdict malformed(std::string message, std::uint32_t line) {
    return {Fault{"mesh.malformed", std::move(message), line}};
}

std::optional<std::int64_t> leading_integer(std::string_view word) {
    std::int64_t value = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

Verdict not_finite(std::string_view word, std::uint32_t line) {
    return {Fault{"mesh.not-finite",
                  fmt::format("a vertex has \"{:.40}\" where a finite number belongs", word), line}};
}

std::optional<Verdict> check_coordinates(const Lines& lines, std::size_t first) {
    for (std::size_t index = first; index < std::min(first + 3, lines.words.size()); ++index) {
        if (!is_number(lines.words[index])) return not_finite(lines.words[index], lines.number);
    }
    return std::nullopt;
}

std::uint64_t read_unsigned(std::string_view bytes, bool big_endian) {
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index)
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? index : bytes.size() - 1 - index]);
    return value;
}

}  // namespace ovenbird::nav::screening
