#include "bakers/shots/recorded.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bakers/shots/evaluation.h"
#include "bakers/shots/messages.h"
#include "formats/common/csv.h"
#include "formats/common/text.h"
#include "runtime/src/shots/geometry.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::shots {
namespace {

enum Column : std::uint8_t {
    cue_x,
    cue_y,
    ball_x,
    ball_y,
    aim,
    speed,
    side,
    top,
    pocket,
    finish_x,
    finish_y
};
constexpr std::array<std::string_view, 11> kColumns{
    "cue_x", "cue_y", "ball_x", "ball_y", "aim", "speed", "side", "top", "pocket", "finish_x", "finish_y"};
using Numbers = std::array<double, kColumns.size()>;

/// What a miss has for its pocket, and a scratch for its finish.
bool is_absent(const std::string& cell, bool is_pocket) {
    return cell.empty() || to_lower(cell) == "null" || to_lower(cell) == "none" ||
           (is_pocket && cell == "-1");
}

struct Parsed {
    Numbers numbers{};
    bool pots = true;
    std::string code;  ///< Of an error.
    std::string message;

    Shot shot() const {
        const Numbers& n = numbers;
        return {{n[cue_x], n[cue_y]},
                {n[ball_x], n[ball_y]},
                static_cast<std::uint32_t>(n[pocket]),
                {n[aim], n[speed], n[side], n[top]},
                {n[finish_x], n[finish_y]}};
    }
};

Parsed parse(const csv::Row& row, std::span<const std::size_t> columns, char separator, const Table& table) {
    Parsed parsed;
    for (std::size_t at = 0; at < kColumns.size(); ++at) {
        std::string cell(csv::trimmed(row.cells[columns[at]]));
        if (at >= pocket && is_absent(cell, at == pocket)) {
            parsed.pots = false;
            continue;
        }
        if (separator != ',') std::ranges::replace(cell, ',', '.');
        const std::optional<double> number = parse_number(cell);
        if (!number ||
            (at == pocket && (*number != std::floor(*number) || *number < 0 || *number >= kPocketCount))) {
            return {.code = "shots.bad-number",
                    .message = fmt::format("{} takes {}, not \"{}\"", kColumns[at],
                                           at == pocket ? "0 to 5, or nothing for a miss" : "a number",
                                           row.cells[columns[at]])};
        }
        parsed.numbers[at] = *number;
    }
    const Shot shot = parsed.shot();
    std::optional<Diagnostic> fault = find_fault(table, shot.request().layout, shot.cue);
    if (!fault && parsed.pots) fault = find_finish_fault(table, shot.finish);
    return fault ? Parsed{.code = fault->code, .message = fault->message} : parsed;
}

Limits limits_of(std::span<const Shot> shots, const Table& table) {
    double slowest = kMaxSpeed / 1.1;
    double fastest = 0;
    double offset = 0;
    double cut = 0;
    for (const Shot& shot : shots) {
        slowest = lesser(slowest, greater(shot.cue.speed, 0.01));
        fastest = greater(fastest, shot.cue.speed);
        offset = greater(offset, length({shot.cue.side, shot.cue.top}));
        cut = greater(cut, shot.line(table).cut_degrees());
    }
    return {static_cast<float>(slowest), static_cast<float>(within(fastest, 1.01 * slowest, kMaxSpeed)),
            static_cast<float>(offset), static_cast<float>(lesser(std::ceil(cut), 90))};
}

/// How the table plays the first recorded shots.
Score replay(std::span<const Shot> shots, const Table& table) {
    std::vector<float> errors;
    for (const Shot& shot : shots.first(std::min<std::size_t>(shots.size(), 2000))) {
        const Outcome outcome = table.simulate(shot.request().layout, shot.cue);
        const auto error = static_cast<float>(length(outcome.layout.balls[0].position - shot.finish));
        errors.push_back(is_clean_pot(outcome, 1, shot.pocket) ? error : -1);
    }
    return score_of(errors);
}

}  // namespace

std::optional<Recording> read_recording(std::string_view text, const Table& table,
                                        const std::filesystem::path& file, Diagnostics& diagnostics) {
    const std::optional<csv::Table> rows = csv::read(text, kColumns, file, diagnostics);
    if (!rows) return std::nullopt;
    std::vector<std::size_t> columns;
    for (const std::string_view name : kColumns) columns.push_back(*rows->column(name));
    Recording recording{};
    std::set<Numbers> seen;
    for (const csv::Row& row : rows->rows) {
        const Parsed parsed = parse(row, columns, rows->separator, table);
        if (!parsed.code.empty()) {
            diagnostics.error(parsed.code, parsed.message, file, {row.line});
            return std::nullopt;
        }
        // A repeated shot could land in both the training set and the test set.
        if (parsed.pots && parsed.shot().example(table, {1, 2}) && seen.insert(parsed.numbers).second)
            recording.shots.push_back(parsed.shot());
    }
    const std::size_t kept = recording.shots.size();
    const std::string count =
        fmt::format("{} of {} rows are direct pots; misses, scratches, banks and repeats are left out", kept,
                    rows->rows.size());
    if (kept < kLeastRecordedShots) {
        diagnostics.error("shots.too-few-shots",
                          fmt::format("{}, and training needs at least {}", count, kLeastRecordedShots),
                          file);
        return std::nullopt;
    }
    if (kept < rows->rows.size()) diagnostics.add({Severity::note, "shots.rows-left-out", count, file});
    const Score score = replay(recording.shots, table);
    if (score.pot_rate < 0.8 || score.median_error > 0.05) {
        diagnostics.add(
            {Severity::warning, "shots.other-physics",
             fmt::format("on the source's table {:.0f}% of these shots pot{}; quality is measured on "
                         "that table, so bring its constants nearer to yours",
                         100 * score.pot_rate,
                         score.pot_rate == 0
                             ? ""
                             : fmt::format(", and finish a median {:.1f} cm from where they were recorded",
                                           100 * score.median_error)),
             file});
    }
    recording.limits = limits_of(recording.shots, table);
    return recording;
}

}  // namespace ovenbird::shots
