#include "formats/exchange/track_csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "formats/common/csv.h"
#include "formats/common/text.h"

namespace ovenbird {
namespace {

using source::TrackPoint;

constexpr std::size_t kMaxErrors = 10;

enum Column : std::uint8_t {
    kX,
    kY,
    kHeight,
    kRight,
    kLeft,
    kWidth,
    kBank,
    kBankRadians,
    kGrip,
    kSpeedLimit,
    kLeftX,
    kLeftY,
    kRightX,
    kRightY,
    kDegrees,
    kColumnCount
};

struct Meaning {
    std::string_view words;  ///< For messages.
    std::string_view names;  ///< Each between spaces, as `plain_name` gives them.
    json::Range range;
};

constexpr json::Range kAnywhere = source::kTrackPlaceRange;
constexpr std::array<Meaning, kColumnCount> kMeanings{{
    {"x", " x posx xpos centrex centerx xcentre xcenter xref east easting ", kAnywhere},
    {"y", " y posy ypos centrey centery ycentre ycenter yref north northing ", kAnywhere},
    {"the height", " height z posz zpos elevation altitude ", source::kTrackHeightRange},
    {"the width to the right", " right wtrright wright widthright rightwidth wr roomright ",
     source::kTrackSideRange},
    {"the width to the left", " left wtrleft wleft widthleft leftwidth wl roomleft ",
     source::kTrackSideRange},
    {"the width", " width w wtr trackwidth roadwidth ", {0, source::kTrackWidthRange.high}},
    {"the banking", " bank banking bankdeg bankingdeg ", source::kTrackBankRange},
    {"the banking", " bankrad bankingrad ", {-std::numbers::pi / 4, std::numbers::pi / 4}},
    {"the grip", " grip ", source::kTrackGripRange},
    {"the speed limit", " speedlimit speedlimitmps ", source::kTrackLimitRange},
    {"the left edge's x", " leftx xleft leftboundx ", kAnywhere},
    {"the left edge's y", " lefty yleft leftboundy ", kAnywhere},
    {"the right edge's x", " rightx xright rightboundx ", kAnywhere},
    {"the right edge's y", " righty yright rightboundy ", kAnywhere},
    {"degrees", " lat latitude latdeg lon lng long longitude londeg ", kAnywhere},
}};

/// "W_tr_right (m)" becomes "wtrright".
std::string plain_name(std::string_view cell) {
    std::string name = to_lower(csv::trimmed(cell));
    for (const std::string_view metres : {"_m", " m", "(m)", "[m]", "/m"}) {
        if (name.ends_with(metres)) name.resize(name.size() - metres.size());
    }
    std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
    return name;
}

std::vector<std::string> split_names(std::string_view list) {
    std::vector<std::string> names(1);
    for (const char letter : list)
        letter == ',' ? void(names.emplace_back()) : names.back().push_back(letter);
    return names;
}

class Reader {
public:
    Reader(const csv::Table& table, const std::filesystem::path& file, Diagnostics& diagnostics)
        : table_(table), file_(file), diagnostics_(diagnostics) {}

    bool choose_columns(const source::TrackSettings& settings) {
        const bool told = !settings.columns.empty();
        std::vector<std::string> names = told ? split_names(settings.columns) : table_.header.cells;
        if (!take_names(names, told)) return false;
        const bool named = std::ranges::any_of(at_, [](const auto& index) { return index.has_value(); });
        if (!named && !guess_names(names)) return false;
        // Game engines have y up.
        if (named && !told && at_[kX] && at_[kY] && at_[kHeight] &&
            plain_name(names[*at_[kHeight]]).find('z') != std::string::npos &&
            is_y_up(*at_[kX], *at_[kY], *at_[kHeight], 0.3)) {
            std::swap(at_[kY], at_[kHeight]);
            note("y varies much less than z, so it is read as the height");
        }
        width_ = told ? std::max(names.size(), table_.rows[0].cells.size()) : names.size();
        if (has_edges()) return true;
        const std::string found = fmt::format("the columns are \"{}\"", fmt::join(names, ","));
        if (!at_[kX] || !at_[kY]) {
            if (at_[kDegrees]) {
                return refuse(
                    "race.not-metres", table_.header.line,
                    "the columns are latitude and longitude; project them to metres first, as with UTM");
            }
            return refuse("race.columns", table_.header.line,
                          found + ", without x and y; name them with the setting columns=x,y,right,left");
        }
        if (at_[kWidth] || (at_[kRight] && at_[kLeft]) || settings.width) return true;
        return refuse("race.no-width", table_.header.line,
                      found +
                          ", without the road's widths; give the setting width=METRES, or name the "
                          "columns with the setting columns=x,y,right,left");
    }

    bool read_rows(source::TrackFile& track) {
        if (table_.rows.size() > source::kMaxTrackPoints)
            return refuse("race.too-large", 0,
                          fmt::format("a track has at most {} rows", source::kMaxTrackPoints));
        for (const csv::Row& row : table_.rows) {
            if (errors_ >= kMaxErrors) break;
            if (row.cells.size() > width_) {
                refuse("csv.too-many-cells", row.line,
                       fmt::format("row {} has {} cells, and the table {} columns", row.line,
                                   row.cells.size(), width_));
            } else if (has_edges()) {
                track.left_edge.push_back(place(row, kLeftX, kLeftY));
                track.right_edge.push_back(place(row, kRightX, kRightY));
            } else {
                track.points.push_back(centre_point(row));
            }
        }
        return errors_ == 0;
    }

private:
    bool has_edges() const { return at_[kLeftX] && at_[kLeftY] && at_[kRightX] && at_[kRightY]; }

    bool refuse(std::string code, std::uint32_t line, std::string message) {
        diagnostics_.error(std::move(code), std::move(message), file_, {line});
        ++errors_;
        return false;
    }

    void note(const std::string& what) {
        diagnostics_.add(
            {Severity::note, "race.columns", what + "; the setting \"columns\" overrides this", file_});
    }

    bool take_names(const std::vector<std::string>& names, bool strictly) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            const std::string name = " " + plain_name(names[index]) + " ";
            const auto* meaning = std::ranges::find_if(kMeanings, [&](const Meaning& known) {
                return known.names.find(name) != std::string_view::npos;
            });
            if (meaning == kMeanings.end()) {
                if (!strictly || name == "  ") continue;
                return refuse("setting.bad-value", 0,
                              fmt::format("\"columns\" takes x, y, height, right, left, width, bank, grip, "
                                          "speed_limit, left_x, left_y, right_x, right_y and -, not \"{}\"",
                                          names[index]));
            }
            const auto column = static_cast<std::size_t>(meaning - kMeanings.begin());
            if (at_[column] && column != kDegrees) {
                return refuse("csv.duplicate-column", table_.header.line,
                              fmt::format("the columns \"{}\" and \"{}\" both give {}", names[*at_[column]],
                                          names[index], meaning->words));
            }
            at_[column] = index;
        }
        return true;
    }

    bool guess_names(std::vector<std::string>& names) {
        // One short row at the top must not change the meaning of all the others.
        std::vector<std::size_t> counts;
        for (const csv::Row& row : table_.rows) counts.push_back(row.cells.size());
        std::ranges::sort(counts);
        const std::size_t count = counts[counts.size() / 2];
        constexpr std::array<std::string_view, 8> kLayouts{
            "", "", "x,y", "x,y,width", "x,y,right,left", "x,y,height,right,left", "", "-,x,y,-,-,-,-"};
        std::string_view layout = count < kLayouts.size() ? kLayouts[count] : "";
        if (layout.empty()) {
            return refuse("race.columns", table_.rows[0].line,
                          fmt::format("no known layout has {} columns; name them in a header, or with the "
                                      "setting columns=x,y,right,left",
                                      count));
        }
        const bool y_up = count == 3 && is_y_up(0, 1, 2, 0.1);
        if (y_up) layout = "x,height,y";
        if (y_up || names.size() == count) note(fmt::format("the columns are read as {}", layout));
        names = split_names(layout);
        return take_names(names, true);
    }

    double spread(std::size_t index) const {
        double low = kAnywhere.high;
        double high = kAnywhere.low;
        for (const csv::Row& row : table_.rows) {
            const auto value = index < row.cells.size() ? parse_number(row.cells[index]) : std::nullopt;
            low = std::min(low, value.value_or(low));
            high = std::max(high, value.value_or(high));
        }
        return high - low;
    }

    bool is_y_up(std::size_t x, std::size_t y, std::size_t z, double least_share) const {
        return spread(z) > 2 * spread(y) && spread(z) > least_share * spread(x);
    }

    std::optional<double> number(const csv::Row& row, Column column, bool required = true) {
        if (!at_[column]) return std::nullopt;
        const auto& [words, names, range] = kMeanings[column];
        const std::string cell = *at_[column] < row.cells.size() ? row.cells[*at_[column]] : "";
        if (cell.empty() && !required) return std::nullopt;
        const std::optional<double> value = parse_number(cell);
        if (value && *value >= range.low && *value <= range.high) return value;
        const std::string what = fmt::format("row {}: {} is", row.line, words);
        if (cell.empty()) {
            refuse("race.not-a-number", row.line, what + " missing");
        } else if (!value) {
            refuse("race.not-a-number", row.line,
                   fmt::format("{} \"{:.40}\", not a finite number", what, cell));
        } else if (*value < 0 && range.low == 0) {
            refuse("race.negative-width", row.line, fmt::format("{} negative ({})", what, *value));
        } else {
            refuse(
                "race.out-of-range", row.line,
                fmt::format("{} {}, and must be from {:.4g} to {:.4g}", what, *value, range.low, range.high));
        }
        return std::nullopt;
    }

    TrackPoint place(const csv::Row& row, Column x, Column y) {
        return {.x = number(row, x).value_or(0),
                .y = number(row, y).value_or(0),
                .height = number(row, kHeight).value_or(0),
                .grip = number(row, kGrip, false).value_or(1),
                .origin = {{row.line}}};
    }

    TrackPoint centre_point(const csv::Row& row) {
        TrackPoint point = place(row, kX, kY);
        if (const std::optional<double> width = number(row, kWidth)) point.right = point.left = *width / 2;
        if (at_[kRight]) point.right = number(row, kRight);
        if (at_[kLeft]) point.left = number(row, kLeft);
        point.bank = number(row, kBank, false)
                         .value_or(number(row, kBankRadians, false).value_or(0) * 180 / std::numbers::pi);
        point.speed_limit = number(row, kSpeedLimit, false);
        return point;
    }

    const csv::Table& table_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    std::array<std::optional<std::size_t>, kColumnCount> at_;
    std::size_t width_ = 0;
    std::size_t errors_ = 0;
};

}  // namespace

bool read_track_csv(std::string_view text, const std::filesystem::path& file, source::TrackFile& track,
                    Diagnostics& diagnostics) {
    const std::optional<csv::Table> table = csv::read_numbers(text, file, diagnostics);
    if (!table) return false;
    Reader reader(*table, file, diagnostics);
    return reader.choose_columns(track.settings) && reader.read_rows(track);
}

}  // namespace ovenbird
