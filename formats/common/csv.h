// Tables as spreadsheets save them (RFC 4180), read strictly enough that nothing is misread in silence.
#pragma once

#include <span>

#include "formats/common/diagnostic.h"

namespace ovenbird::csv {

inline constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxColumns = 1024;
inline constexpr std::size_t kMaxCells = 20'000'000;
inline constexpr std::size_t kMaxRowsAboveHeader = 50;

struct Row {
    std::uint32_t line = 0;  ///< Where it starts, from 1.
    std::vector<std::string> cells;
};

struct Table {
    Row header;             ///< Without the spaces around each name.
    std::vector<Row> rows;  ///< None is empty, and each is as long as the header.
    char separator = ',';

    /// Letter case is ignored.
    std::optional<std::size_t> column(std::string_view name) const;
};

/// Reads UTF-8 text. The header is the first row that has every `required` column, so titles may stand above
/// it. It also shows the separator: a comma, a semicolon, a tab or a bar. Line ends in cells become "\n".
std::optional<Table> read(std::string_view text, std::span<const std::string_view> required,
                          const std::filesystem::path& file, Diagnostics& diagnostics);

/// Reads a table of numbers, which needs no header. The rows start at the first with two numbers, and "#"
/// starts a comment. The header is the nearest row above that names the most columns, even in a comment;
/// without one it has no cells. Spaces may separate too. Cells are trimmed, a decimal comma becomes a point,
/// and rows keep their own lengths, less any empty cells at the end.
std::optional<Table> read_numbers(std::string_view text, const std::filesystem::path& file,
                                  Diagnostics& diagnostics);

/// Without the spaces and tabs around it. Cells keep theirs, since text may need them.
std::string_view trimmed(std::string_view text);

/// One line, with its end. Pass each cell that holds users' text through `as_text_cell` first.
std::string write_row(std::span<const std::string> cells);

/// Puts an apostrophe before what a spreadsheet would take for a formula.
std::string as_text_cell(std::string_view text);
/// Undoes `as_text_cell`.
std::string_view from_text_cell(std::string_view cell);

/// Start a file with this, or Excel reads it in the system's code page.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace ovenbird::csv
