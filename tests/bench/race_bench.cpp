// Lap times, bake times and thread scaling of the racing-line baker on the public tracks.
// Usage: bench-race [--line-only] [TRACK...]
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>

#include "bakers/race/kind.h"
#include "formats/common/csv.h"
#include "formats/common/text.h"
#include "tests/support/lap_judge.h"

namespace ovenbird::test {
namespace {

namespace fs = std::filesystem;

constexpr double kMargin = 0.75;
constexpr std::size_t kScalingTracks = 3;
const std::vector<Setting> kLineAlone{{"driver_laps", "0"}, {"overtaking", "false"}};

[[noreturn]] void fail(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}\n", to_string(diagnostic));
    std::exit(1);
}

std::string text_of(const fs::path& file) {
    Diagnostics diagnostics;
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    if (!bytes) fail(diagnostics);
    return std::string(as_text(*bytes));
}

Baked bake(const fs::path& file, int threads, const std::vector<Setting>& settings) {
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    std::optional<Baked> baked = tbb::task_arena(threads).execute(
        [&] { return track::kind().bake({file, {settings}, files, progress, diagnostics}); });
    if (!baked) fail(diagnostics);
    return *baked;
}

NumberRows exported(const Baked& baked) {
    Diagnostics diagnostics;
    const Exporter& exporter = *std::ranges::find(track::kind().exporters, ".csv", &Exporter::extension);
    const std::optional<Bytes> text = exporter.convert({{}, baked.bytes, {}, diagnostics}, {});
    if (!text) fail(diagnostics);
    return number_rows(as_text(*text));
}

struct Known {
    std::string track;
    double best = 0;
};

std::vector<Known> best_known(const fs::path& folder, const std::vector<std::string>& only) {
    Diagnostics diagnostics;
    constexpr std::array<std::string_view, 2> kColumns{"track", "best_known_s"};
    const std::optional<csv::Table> table =
        csv::read(text_of(folder / "lap_times.csv"), kColumns, folder, diagnostics);
    if (!table) fail(diagnostics);
    std::vector<Known> all;
    for (const csv::Row& row : table->rows) {
        const std::string& name = row.cells[*table->column(kColumns[0])];
        if (only.empty() || std::ranges::count(only, name) > 0)
            all.push_back({name, parse_number(row.cells[*table->column(kColumns[1])]).value()});
    }
    return all;
}

const char* verdict(bool met) {
    return met ? "met" : "MISSED";
}

int run(std::vector<std::string> arguments) {
    const bool line_only = std::erase(arguments, "--line-only") > 0;
    const char* corpus = std::getenv("OVENBIRD_CORPUS");
    const fs::path folder = fs::path(corpus != nullptr ? corpus : "") / "tracks";
    if (corpus == nullptr || !fs::exists(folder / "lap_times.csv")) {
        fmt::print("skipped: OVENBIRD_CORPUS does not name a folder with tracks/lap_times.csv\n");
        return 0;
    }
    const std::vector<Known> tracks = best_known(folder, arguments);
    fmt::print("{:<14}{:>10}{:>11}{:>10}{:>10}{:>9}{:>11}{:>12}{:>12}\n", "track", "published", "best known",
               "ours", "vs publ.", "vs best", "clearance", "line, 1 thr", "all, 2 thr");
    std::size_t beaten = 0;
    double over_published = 0;
    double over_best = 0;
    double clearance = kMargin * 10;
    std::vector<double> line_seconds;
    double slowest = 0;
    std::array<double, 2> line_scaling{};  // Seconds on one thread and on two.
    std::array<double, 2> all_scaling{};
    bool same_bytes = true;
    for (const auto& [name, best] : tracks) {
        const fs::path file = folder / "centre" / (name + ".csv");
        const NumberRows road = number_rows(text_of(file));
        const Baked line = bake(file, 1, kLineAlone);
        const Baked all = line_only ? Baked{line.bytes} : bake(file, 2, {});
        const LapVerdict ours = judge_lap(road, exported(all));
        const double published =
            judge_lap(road, number_rows(text_of(folder / "published" / (name + ".csv")))).lap_time;
        beaten += ours.laps == 1 && ours.clearance >= kMargin && ours.lap_time < published;
        over_published += 100 * (ours.lap_time / published - 1) / static_cast<double>(tracks.size());
        over_best += 100 * (ours.lap_time / best - 1) / static_cast<double>(tracks.size());
        clearance = std::min(clearance, ours.clearance);
        slowest = std::max(slowest, all.time.count());
        line_seconds.push_back(line.time.count());
        fmt::print("{:<14}{:>10.3f}{:>11.3f}{:>10.3f}{:>+9.2f}%{:>+8.2f}%{:>9.4f} m{:>10.2f} s{:>10.2f} s\n",
                   name, published, best, ours.lap_time, 100 * (ours.lap_time / published - 1),
                   100 * (ours.lap_time / best - 1), ours.clearance, line.time.count(), all.time.count());
        std::fflush(stdout);
        if (line_seconds.size() > kScalingTracks) continue;
        const Baked line_on_two = bake(file, 2, kLineAlone);
        const Baked all_on_one = line_only ? all : bake(file, 1, {});
        same_bytes = same_bytes && line_on_two.bytes == line.bytes && all_on_one.bytes == all.bytes;
        line_scaling = {line_scaling[0] + line.time.count(), line_scaling[1] + line_on_two.time.count()};
        all_scaling = {all_scaling[0] + all_on_one.time.count(), all_scaling[1] + all.time.count()};
    }
    if (tracks.empty()) return 1;
    const auto [quickest_line, slowest_line] = std::ranges::minmax(line_seconds);
    fmt::print("\nfaster than the published line: {} of {} tracks, by {:.2f}% on average (target: all; {})\n",
               beaten, tracks.size(), -over_published, verdict(beaten == tracks.size()));
    fmt::print("against the best known: {:+.3f}% on average (target: within 0.3%; {})\n", over_best,
               verdict(over_best <= 0.3));
    fmt::print("least clearance: {:.4f} m (target: {} m; {})\n", clearance, kMargin,
               verdict(clearance >= kMargin));
    fmt::print(
        "the line alone, one thread: {:.2f} to {:.2f} s (IPOPT, not run here: 4 to 13 s); {:.2f}x on two\n",
        quickest_line, slowest_line, line_scaling[0] / line_scaling[1]);
    if (!line_only) {
        fmt::print("all stages, two threads: at most {:.1f} s (target: 30 s; {})\n", slowest,
                   verdict(slowest <= 30));
        const double gain = all_scaling[0] / all_scaling[1];
        fmt::print("two threads against one, on the first {} tracks: {:.2f}x (target: 1.8x; {})\n",
                   std::min(kScalingTracks, tracks.size()), gain, verdict(gain >= 1.8));
    }
    fmt::print("the same bytes on one thread and two: {}\n", verdict(same_bytes));
    return 0;
}

}  // namespace
}  // namespace ovenbird::test

int main(int count, char** arguments) {
    return ovenbird::test::run({arguments + 1, arguments + count});
}
