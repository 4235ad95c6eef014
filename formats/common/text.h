// Small operations on UTF-8 text. None depends on the locale.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ovenbird {

/// With forward slashes on every platform.
std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path to_path(std::string_view utf8);

/// Lowers ASCII letters only.
std::string to_lower(std::string_view text);

/// Whether the file's name ends in a lower-case suffix such as ".level.json", in any letter case.
bool has_suffix(const std::filesystem::path& path, std::string_view suffix);

/// Spells out control characters, so that a name cannot break a line or steer a terminal.
std::string printable(std::string_view text);

/// A finite number that fills the whole text.
std::optional<double> parse_number(std::string_view text);

/// Finite numbers separated by commas, semicolons or white space.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

/// `; did you mean "x"?` when one of the known words is close to `word`, and otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string> known);

}  // namespace ovenbird
