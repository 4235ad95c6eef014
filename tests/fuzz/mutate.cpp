#include "tests/fuzz/mutate.h"

#include <limits>
#include <vector>

#include "formats/baked/container.h"

namespace ovenbird::fuzz {
namespace {

template <class T>
T get(std::span<const std::uint8_t> file, std::size_t at) {
    T value{};
    std::memcpy(&value, &file[at], sizeof value);
    return value;
}

template <class T, std::size_t Count>
T pick(const std::array<T, Count>& items, Random& random) {
    return items[random.below(Count)];
}

/// The whole file when it has no table, or for one change in eight.
std::span<std::uint8_t> choose_array(std::span<std::uint8_t> file, Random& random) {
    if (file.size() < sizeof(baked::Header) || random.below(8) == 0) return file;
    const std::uint32_t count = get<baked::Header>(file, 0).array_count;
    const std::size_t at = sizeof(baked::Header) + random.below(count) * sizeof(baked::ArrayEntry);
    if (count == 0 || at + sizeof(baked::ArrayEntry) > file.size()) return file;
    const auto entry = get<baked::ArrayEntry>(file, at);
    if (entry.offset > file.size() || entry.size > file.size() - entry.offset || entry.size < 8 ||
        random.below(16) == 0)
        return file.subspan(at, sizeof entry);
    return file.subspan(entry.offset, entry.size);
}

template <class T>
void change(std::span<std::uint8_t> part, Random& random) {
    using Limits = std::numeric_limits<T>;
    const auto count = static_cast<std::uint32_t>(part.size() / sizeof(T));
    if (count == 0) return;
    const std::size_t at = random.below(count) * sizeof(T);
    const T old = get<T>(part, at);
    const T other = get<T>(part, random.below(count) * sizeof(T));
    T value{};
    if constexpr (Limits::is_integer) {
        value = static_cast<T>(pick<std::uint64_t, 10>({0, 1, other, old + 1U, old - 1U, old * 2U, old / 2U,
                                                        Limits::max(), Limits::max() / 2U, random.below(64)},
                                                       random));
    } else {
        value = pick<T, 12>({0, other, -old, old * 1000, old / 1000, old + 1, T(1e-30F), T(1e6F), T(-1e18F),
                             Limits::max(), Limits::infinity(), Limits::quiet_NaN()},
                            random);
    }
    std::memcpy(&part[at], &value, sizeof value);
}

struct Token {
    std::size_t at;
    std::size_t size;
};

std::vector<Token> tokens_of(std::string_view text, bool quoted) {
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = text.find_first_of(quoted ? "\"" : "-0123456789", at)) < text.size();) {
        const std::size_t last =
            quoted ? text.find('"', at + 1) : text.find_first_not_of("0123456789.e", at + 1);
        if (last == std::string_view::npos) break;
        tokens.push_back({at, last - at + (quoted ? 1 : 0)});
        at += tokens.back().size;
    }
    return tokens;
}

}  // namespace

void mutate_word(std::span<std::uint8_t> file, bool is_container, Random& random) {
    constexpr std::array kChanges{change<std::uint8_t>,  change<std::uint16_t>, change<std::uint32_t>,
                                  change<std::uint32_t>, change<float>,         change<float>,
                                  change<double>};
    pick(kChanges, random)(is_container ? choose_array(file, random) : file, random);
}

void mutate_token(std::string& text, Random& random) {
    constexpr std::array kValues{"0",      "-1",        "1e-9",       "1e-46",      "0.5",  "255",
                                 "65536",  "999999.97", "2147483647", "4294967296", "1e19", "1e39",
                                 "-1e308", "\"\"",      "null",       "[]",         "{}",   "true"};
    const std::uint32_t way = random.below(5);
    if (way == 0) {
        const std::size_t start = text.rfind('\n', random.below(static_cast<std::uint32_t>(text.size()))) + 1;
        const std::string line = text.substr(start, text.find('\n', start) + 1 - start);
        text.replace(start, line.size(), random.below(2) == 0 ? "" : line + line);
        return;
    }
    const std::vector<Token> tokens = tokens_of(text, way > 2);
    if (tokens.empty()) return;
    const auto any = [&] { return tokens[random.below(static_cast<std::uint32_t>(tokens.size()))]; };
    const Token token = any();
    const Token other = any();
    const bool borrow = random.below(4) < (way > 2 ? 3U : 1U);
    text.replace(token.at, token.size, borrow ? text.substr(other.at, other.size) : pick(kValues, random));
}

}  // namespace ovenbird::fuzz
