#include "formats/common/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/common/json_parse.h"
#include "formats/common/text.h"

namespace ovenbird::csv {
namespace {

bool is_blank(const std::string& cell) {
    return trimmed(cell).empty();
}

/// Quoting turns each bad byte into U+FFFD, and text that has one already was damaged the same way.
bool is_utf8(std::string_view text) {
    return text.find('\0') == std::string_view::npos &&
           json::quote(std::string(text)).find("\xEF\xBF\xBD") == std::string::npos;
}

class Scanner {
public:
    Scanner(std::string_view text, char separator) : text_(text), separator_(separator) {}

    bool at_end() const { return text_.empty(); }
    /// What was wrong with the last row, or null.
    const char* fault() const { return fault_; }

    /// For a file that has a space after each separator.
    void skip_padding() { padded_ = true; }

    Row next_row() {
        fault_ = nullptr;
        Row row{.line = line_};
        do {
            std::string cell = next_cell();
            if (row.cells.size() < kMaxColumns) {
                row.cells.push_back(std::move(cell));
            } else if (!cell.empty()) {
                fault_ = "the row has more than 1024 cells";
            }
        } while (take_separator());
        take_line_end();
        return row;
    }

private:
    bool take(char wanted) {
        if (!text_.starts_with(wanted)) return false;
        text_.remove_prefix(1);
        return true;
    }

    bool take_separator() {
        if (!take(separator_)) return false;
        if (padded_) take(' ');
        return true;
    }

    bool take_line_end() {
        const bool carriage_return = take('\r');
        if (!take('\n') && !carriage_return) return false;
        ++line_;
        return true;
    }

    std::string_view take_until(std::initializer_list<char> stops) {
        const std::string_view part = text_.substr(0, text_.find_first_of({stops.begin(), stops.size()}));
        text_.remove_prefix(part.size());
        return part;
    }

    std::string next_cell() {
        const std::size_t first = text_.find_first_not_of(' ');
        if (first == std::string_view::npos || text_[first] != '"') {
            return std::string(take_until({separator_, '\r', '\n'}));
        }
        text_.remove_prefix(first + 1);
        std::string cell;
        while (true) {
            cell += take_until({'"', '\r', '\n'});
            if (take_line_end()) {
                cell += '\n';
            } else if (!take('"')) {
                fault_ = "a quoted cell is never closed";
                return cell;
            } else if (take('"')) {
                cell += '"';
            } else {
                break;
            }
        }
        if (!trimmed(take_until({separator_, '\r', '\n'})).empty()) {
            fault_ = "text follows a closing quote; write a quote inside a quoted cell twice";
        }
        return cell;
    }

    std::string_view text_;
    char separator_;
    bool padded_ = false;
    std::uint32_t line_ = 1;
    const char* fault_ = nullptr;
};

/// Gives the scanner that stands after the header.
std::optional<Scanner> find_header(std::string_view text, std::span<const std::string_view> required,
                                   Table& table) {
    std::optional<Scanner> best;
    for (const char separator : {',', ';', '\t', '|'}) {
        Scanner scanner(text, separator);
        for (std::size_t above = 0; above <= kMaxRowsAboveHeader && !scanner.at_end();) {
            Table tried{.header = scanner.next_row(), .separator = separator};
            if (std::ranges::all_of(tried.header.cells, is_blank)) continue;
            ++above;
            const auto padded = [](const std::string& name) { return name.starts_with(' '); };
            const bool all_padded = tried.header.cells.size() > 1 &&
                                    std::ranges::all_of(std::span(tried.header.cells).subspan(1), padded);
            for (std::string& name : tried.header.cells) name = std::string(trimmed(name));
            const auto has = [&](std::string_view name) { return tried.column(name).has_value(); };
            if (scanner.fault() != nullptr || !std::ranges::all_of(required, has)) continue;
            if (!best || tried.header.cells.size() > table.header.cells.size()) {
                best = scanner;
                if (all_padded) best->skip_padding();
                table = std::move(tried);
            }
            break;
        }
    }
    return best;
}

/// Takes off the byte order mark.
bool accept_text(std::string_view& text, const std::filesystem::path& file, Diagnostics& diagnostics) {
    if (text.size() > kMaxBytes) {
        diagnostics.error("csv.too-large", fmt::format("the table is larger than {} MiB", kMaxBytes >> 20),
                          file);
        return false;
    }
    if (!is_utf8(text)) {
        diagnostics.error("csv.not-utf8", "the file is not UTF-8 text; save it as \"CSV UTF-8\"", file);
        return false;
    }
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    return true;
}

void trim_cells(Row& row, char separator) {
    for (std::string& cell : row.cells) cell = std::string(trimmed(cell));
    if (separator == ' ') std::erase(row.cells, "");
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
}

Row as_numbers(Row row, char separator) {
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
        std::string& cell = row.cells[index];
        if (const std::size_t comment = cell.find('#'); comment != std::string::npos) {
            // A spreadsheet writes a failed formula as #DIV/0! or #N/A, which must not pass for a comment.
            const bool failed = cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A";
            if (!failed || cell.find(' ') != std::string::npos) {
                cell.resize(comment);
                row.cells.resize(index + 1);
            }
        }
        std::string pointed = cell;
        std::ranges::replace(pointed, ',', '.');
        if (parse_number(trimmed(pointed))) cell = std::move(pointed);
    }
    trim_cells(row, separator);
    return row;
}

struct NumbersStart {
    Scanner scanner;  ///< Stands before the first row of numbers.
    std::size_t numbers = 0;
    Row header;
};

std::optional<NumbersStart> find_numbers(std::string_view text, char separator) {
    Scanner scanner(text, separator);
    std::vector<Row> above;
    while (above.size() <= kMaxRowsAboveHeader && !scanner.at_end()) {
        NumbersStart start{scanner};
        Row row = scanner.next_row();
        const std::vector<std::string> cells = as_numbers(row, separator).cells;
        for (const std::string& cell : cells) start.numbers += parse_number(cell) || to_lower(cell) == "nan";
        // Words and numbers between spaces are a title.
        if (start.numbers >= 2 && (separator != ' ' || start.numbers == cells.size())) {
            const auto fitness = [&](const Row& names) {
                // A row of units repeats itself, and names do not.
                return std::min(std::set(names.cells.begin(), names.cells.end()).size(), cells.size());
            };
            for (Row& names : above) {
                if (fitness(names) >= std::max<std::size_t>(fitness(start.header), 2))
                    start.header = std::move(names);
            }
            return start;
        }
        if (row.cells[0].starts_with('#')) row.cells[0].erase(0, 1);
        trim_cells(row, separator);
        if (!row.cells.empty()) above.push_back(std::move(row));
    }
    return std::nullopt;
}

bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos &&
           std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::optional<std::size_t> Table::column(std::string_view name) const {
    const auto found = std::ranges::find(header.cells, to_lower(name), to_lower);
    if (found == header.cells.end()) return std::nullopt;
    return static_cast<std::size_t>(found - header.cells.begin());
}

std::optional<Table> read(std::string_view text, std::span<const std::string_view> required,
                          const std::filesystem::path& file, Diagnostics& diagnostics) {
    const auto refuse = [&](const char* code, std::string message, std::uint32_t line = 0) {
        diagnostics.error(code, std::move(message), file, {line});
        return std::nullopt;
    };
    if (!accept_text(text, file, diagnostics)) return std::nullopt;

    Table table;
    std::optional<Scanner> scanner = find_header(text, required, table);
    if (!scanner) {
        return refuse("csv.no-header",
                      fmt::format("no header row near the top has the column{} \"{}\"",
                                  required.size() == 1 ? "" : "s", fmt::join(required, "\", \"")));
    }
    std::set<std::string> names;
    for (const std::string& name : table.header.cells) {
        if (name.empty() || names.insert(to_lower(name)).second) continue;
        return refuse("csv.duplicate-column", fmt::format("two columns are named \"{}\"", name),
                      table.header.line);
    }

    const std::size_t width = table.header.cells.size();
    while (!scanner->at_end()) {
        Row row = scanner->next_row();
        if (scanner->fault() != nullptr) return refuse("csv.syntax", scanner->fault(), row.line);
        while (!row.cells.empty() && is_blank(row.cells.back()) && row.cells.size() > width)
            row.cells.pop_back();
        if (std::ranges::all_of(row.cells, is_blank)) continue;
        if (row.cells.size() > width) {
            return refuse(
                "csv.too-many-cells",
                fmt::format("the row has {} cells and the header {}; put quotes around text that holds "
                            "the separator",
                            row.cells.size(), width),
                row.line);
        }
        if ((table.rows.size() + 1) * width > kMaxCells) {
            return refuse("csv.too-large", fmt::format("the table has more than {} cells", kMaxCells),
                          row.line);
        }
        row.cells.resize(width);
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::optional<Table> read_numbers(std::string_view text, const std::filesystem::path& file,
                                  Diagnostics& diagnostics) {
    if (!accept_text(text, file, diagnostics)) return std::nullopt;
    Table table;
    std::optional<NumbersStart> best;
    for (const char separator : {';', '\t', '|', ',', ' '}) {
        std::optional<NumbersStart> start = find_numbers(text, separator);
        if (!start || (best && start->numbers <= best->numbers)) continue;
        best = std::move(start);
        table.separator = separator;
    }
    if (!best) {
        diagnostics.error("csv.no-numbers", "no row near the top holds two or more numbers", file);
        return std::nullopt;
    }
    table.header = std::move(best->header);
    for (std::size_t cells = 0; !best->scanner.at_end();) {
        Row row = as_numbers(best->scanner.next_row(), table.separator);
        if (const char* fault = best->scanner.fault()) {
            diagnostics.error("csv.syntax", fault, file, {row.line});
            return std::nullopt;
        }
        if ((cells += row.cells.size()) > kMaxCells) {
            diagnostics.error("csv.too-large", fmt::format("the table has more than {} cells", kMaxCells),
                              file, {row.line});
            return std::nullopt;
        }
        if (!row.cells.empty()) table.rows.push_back(std::move(row));
    }
    return table;
}

std::string write_row(std::span<const std::string> cells) {
    std::string line;
    for (const std::string& cell : cells) {
        if (&cell != cells.data()) line += ',';
        // Also the other separators: a spreadsheet in another locale would split there, and find a formula.
        if (cell.find_first_of(",;\t|\"\r\n") == std::string::npos && trimmed(cell).size() == cell.size()) {
            line += cell;
            continue;
        }
        line += '"';
        for (const char letter : cell) line.append(letter == '"' ? 2 : 1, letter);
        line += '"';
    }
    return line + "\r\n";
}

std::string as_text_cell(std::string_view text) {
    return (looks_like_formula(text) ? "'" : "") + std::string(text);
}

std::string_view from_text_cell(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace ovenbird::csv
