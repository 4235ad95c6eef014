#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/common/csv.h"
#include "formats/common/text.h"
#include "formats/exchange/motion.h"
#include "formats/source/sound.h"

namespace ovenbird::motion {
namespace {

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// Also takes a header behind a "#", and four numbers a row with no header, as NumPy writes them.
std::optional<csv::Table> read_table(std::string_view text, const std::filesystem::path& file,
                                     Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 3> kAxes{"x", "y", "z"};
    const std::string_view top = trimmed(text);
    const std::string_view first_line = top.substr(0, top.find_first_of("\r\n"));
    const std::size_t separator = first_line.find_first_of(",;\t");
    const std::optional<std::vector<double>> numbers = parse_numbers(first_line);
    if (separator != std::string_view::npos && numbers && numbers->size() == 4) {
        std::optional<csv::Table> table = csv::read(
            fmt::format("t{0}x{0}y{0}z\n{1}", first_line[separator], text), kAxes, file, diagnostics);
        if (!table) return std::nullopt;
        for (csv::Row& row : table->rows) --row.line;
        return table;
    }
    std::optional<csv::Table> table = csv::read(text, kAxes, file, diagnostics);
    if (table && table->header.cells[0].starts_with('#'))
        table->header.cells[0] = std::string(trimmed(std::string_view(table->header.cells[0]).substr(1)));
    return table;
}

std::optional<Point> read_point(const csv::Table& table, const csv::Row& row,
                                const std::array<std::size_t, 4>& columns, const std::filesystem::path& file,
                                Diagnostics& diagnostics) {
    std::array<double, 4> numbers{};
    for (std::size_t index = 0; index < columns.size(); ++index) {
        std::string cell(trimmed(row.cells[columns[index]]));
        if (table.separator != ',') std::ranges::replace(cell, ',', '.');
        const std::optional<double> number = parse_number(cell);
        const json::Range range = index == 0 ? source::kSoundTimeRange : source::kSoundPositionRange;
        if (!number || *number < range.low || *number > range.high) {
            diagnostics.error(
                "path.bad-number",
                fmt::format("{} takes a number from {} to {}, not \"{}\"", table.header.cells[columns[index]],
                            range.low, range.high, row.cells[columns[index]]),
                file, {row.line});
            return std::nullopt;
        }
        numbers[index] = *number;
    }
    return Point{numbers[0], {float(numbers[1]), float(numbers[2]), float(numbers[3])}};
}

}  // namespace

std::optional<std::vector<Track>> read_csv(std::string_view text, const std::filesystem::path& file,
                                           Diagnostics& diagnostics) {
    const auto refuse = [&](const char* code, std::string message, std::uint32_t line = 0) {
        diagnostics.error(code, std::move(message), file, {line});
        return std::nullopt;
    };
    const std::optional<csv::Table> table = read_table(text, file, diagnostics);
    if (!table) return std::nullopt;
    const std::optional<std::size_t> time = table->column("t") ? table->column("t") : table->column("time");
    if (!time)
        return refuse("csv.no-header", R"(the header has no column "t" for the time)", table->header.line);
    if (table->rows.empty()) return refuse("path.empty", "the path has no rows");
    if (table->rows.size() > kMaxPoints)
        return refuse("path.too-large", fmt::format("the path has more than {} rows", kMaxPoints));
    const std::array columns{*time, *table->column("x"), *table->column("y"), *table->column("z")};
    const std::optional<std::size_t> names = table->column("source");

    std::vector<Track> tracks;
    std::vector<std::uint32_t> first_lines;
    std::map<std::string, std::size_t> by_name;
    for (const csv::Row& row : table->rows) {
        const std::optional<Point> point = read_point(*table, row, columns, file, diagnostics);
        if (!point) return std::nullopt;
        const std::string name(names ? csv::from_text_cell(trimmed(row.cells[*names])) : "");
        const auto [entry, is_new] = by_name.try_emplace(name, tracks.size());
        if (is_new) tracks.push_back({name.empty() ? to_utf8(file.stem()) : name});
        if (is_new) first_lines.push_back(row.line);
        if (tracks.size() > source::kMaxSoundSources) {
            return refuse("path.too-large",
                          fmt::format("the file has more than {} sources", source::kMaxSoundSources),
                          row.line);
        }
        std::vector<Point>& points = tracks[entry->second].points;
        if (!points.empty()) {
            Point& before = points.back();
            if (!source::follows({.time = before.time}, {.time = point->time})) {
                return refuse(
                    "sound.keys-out-of-order",
                    fmt::format("the keys are out of order: t = {} must come after the {} of the row before",
                                point->time, before.time),
                    row.line);
            }
            before.jumps = point->time - before.time < 1.5 * kJumpGap;
        }
        points.push_back(*point);
    }
    std::set<std::string> lowered;
    // A source that rests from the start is plain enough. One lone row later on is more often a slip.
    for (std::size_t index = 0; index < tracks.size() && tracks.size() > 1; ++index) {
        const Track& track = tracks[index];
        const bool lone = track.points.size() == 1 && track.points[0].time > 0;
        if (lowered.insert(to_lower(track.name)).second && !lone) continue;
        diagnostics.add({Severity::warning,
                         "path.stray-source",
                         fmt::format("\"{}\" becomes a source of its own; is it a total, or a misspelt name?",
                                     track.name),
                         file,
                         {first_lines[index]}});
    }
    return tracks;
}

std::string write_csv(std::span<const Track> tracks) {
    const bool named = tracks.size() > 1;
    std::string text = named ? std::string(csv::kByteOrderMark) : std::string();
    const auto add_row = [&](std::vector<std::string> cells, std::string name) {
        if (named) cells.push_back(std::move(name));
        text += csv::write_row(cells);
    };
    const auto number = [](double value) { return fmt::format("{}", std::round(value * 1e6) / 1e6 + 0.0); };
    add_row({"t", "x", "y", "z"}, "source");
    for (const Track& track : tracks) {
        for (const auto& [time, at, jumps] : track.points)
            add_row({number(time), number(at.x), number(at.y), number(at.z)}, csv::as_text_cell(track.name));
    }
    return text;
}

}  // namespace ovenbird::motion
