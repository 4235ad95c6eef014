// Small tracks whose fastest laps are known, and a bake that runs in the test's own process.
#pragma once

#include <fmt/format.h>
#include <ovenbird/race.h>

#include <numbers>

#include "bakers/race/kind.h"
#include "tests/support/lap_judge.h"
#include "tests/support/support.h"

namespace ovenbird::test {

inline constexpr double kTurn = 2 * std::numbers::pi;

/// 64 points, anticlockwise.
inline NumberRows ring(double radius = 50, double right = 5, double left = 5) {
    NumberRows rows;
    for (int index = 0; index < 64; ++index)
        rows.push_back(
            {radius * std::cos(kTurn * index / 64), radius * std::sin(kTurn * index / 64), right, left});
    return rows;
}

/// Of the default car on a level circle, where the tyres share their grip between the turn and the drag.
inline double circle_time(double radius, double grip = 12) {
    return kTurn * radius / std::sqrt(grip / std::hypot(1 / radius, 0.75 / 1200));
}

inline NumberRows straight() {
    NumberRows rows;
    for (int x = 0; x <= 200; x += 10) rows.push_back({static_cast<double>(x), 0, 5, 5});
    return rows;
}

/// Bends of several radii, both ways.
inline NumberRows clover() {
    NumberRows rows;
    for (int index = 0; index < 160; ++index) {
        const double angle = kTurn * index / 160;
        const MapPoint at = std::polar(100 + 25 * std::sin(3 * angle) + 12 * std::cos(2 * angle), angle);
        rows.push_back({at.real(), at.imag(), 5 + std::sin(5 * angle), 5});
    }
    return rows;
}

inline std::string as_csv(const NumberRows& rows, std::string_view header = "",
                          std::string_view separator = ",", std::string_view line_end = "\n") {
    std::string text(header);
    for (const std::vector<double>& row : rows)
        text += fmt::format("{:.6f}{}", fmt::join(row, separator), line_end);
    return text;
}

/// `members` go at the top, and `each` in every point. Both end in a comma.
inline std::string as_track(const NumberRows& rows, std::string_view members = "",
                            std::string_view each = "") {
    std::vector<std::string> points;
    for (const std::vector<double>& row : rows) {
        points.push_back(
            fmt::format(R"({{{} "x": {:.6f}, "y": {:.6f}, "right": {}, "left": {}, "height": {}}})", each,
                        row[0], row[1], row[2], row[3], row.size() > 4 ? row[4] : 0));
    }
    return fmt::format("{{\"version\": 1, {} \"points\": [\n{}]}}", members, fmt::join(points, ",\n"));
}

struct TrackBake {
    Diagnostics diagnostics;
    Bytes bytes;  ///< Empty after an error.

    race::Asset asset() const {
        const Result<race::Asset> opened = race::Asset::open(bytes);
        if (!opened) throw std::runtime_error("no asset: " + printed(diagnostics));
        return *opened;
    }
    race::CarClass car(std::uint32_t index = 0) const { return asset().car_class(index); }
    double lap_time() const { return car().lap_time(); }

    std::string exported(std::string_view extension, const std::vector<Setting>& settings = {}) const {
        Diagnostics faults;
        const Exporter& exporter =
            *std::ranges::find(track::kind().exporters, extension, &Exporter::extension);
        const std::optional<Bytes> text = exporter.convert({{}, bytes, {}, faults}, settings);
        if (!text) throw std::runtime_error(printed(diagnostics) + printed(faults));
        return std::string(as_text(*text));
    }
    NumberRows line(const std::string& name = "racing") const {
        return number_rows(exported(".csv", {{"line", name}}));
    }
};

/// Takes JSON or CSV. The budgets are small unless `settings` say otherwise.
inline TrackBake bake_text(const std::string& text, const std::vector<Setting>& settings = {}) {
    const TempFolder folder;
    BakeOptions options{{{"evaluations", "3000"}, {"driver_laps", "0"}, {"overtaking", "false"}}};
    options.settings.insert(options.settings.end(), settings.begin(), settings.end());
    FileProvider files;
    Progress progress;
    TrackBake result;
    const std::filesystem::path file =
        folder.write(text.starts_with('{') ? "test.track.json" : "test.csv", text);
    if (auto baked = track::kind().bake({file, options, files, progress, result.diagnostics}))
        result.bytes = std::move(baked->bytes);
    return result;
}

}  // namespace ovenbird::test
