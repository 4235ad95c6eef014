// Ovenbird beside the system's Recast and Detour, in one process. Exits with 1 when a target is missed.
//
//   bench-nav [bake] [query] [mesh] [scale] [LEVEL...] [--repeats N] [--no-oracle] [--profile]
//
// Times are the best of the repeats: CPU time on one thread, and wall time on two. --profile only repeats our
// own bake on one thread, for a profiler.
#include <fmt/format.h>
#include <sys/resource.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "formats/common/text.h"
#include "tests/bench/nav/queries.h"

namespace ovenbird::bench {
namespace {

struct Options {
    std::set<std::string> parts;
    std::vector<std::string> levels;
    int repeats = 5;
    bool oracle = true;
    bool profile = false;
};

class Targets {
public:
    void at_least(std::string_view what, double value, double target, std::string_view unit = "x") {
        print(what, value, "at least", target, unit, value >= target);
    }
    void at_most(std::string_view what, double value, double target, std::string_view unit = "x") {
        print(what, value, "at most", target, unit, value <= target);
    }
    bool all_met() const { return all_met_; }

private:
    void print(std::string_view what, double value, std::string_view bound, double target,
               std::string_view unit, bool met) {
        fmt::print("  {:6} {}: {:.3g}{} ({} {}{})\n", met ? "met" : "MISSED", what, value, unit, bound,
                   target, unit);
        all_met_ = all_met_ && met;
    }

    bool all_met_ = true;
};

double geometric_mean(const std::vector<double>& values) {
    const double product = std::accumulate(values.begin(), values.end(), 1.0, std::multiplies());
    return std::pow(product, 1.0 / static_cast<double>(values.size()));
}

struct BakeTime {
    double seconds = 1e9;
    double assembly = 0;
};

void time_bake(const Level& level, std::size_t threads, BakeTime& best) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    const auto clock = threads == 1 ? thread_seconds : wall_seconds;
    nav::Scene scene = level.scene;
    const double start = clock();
    const Bake result = bake(std::move(scene), level.settings);
    const double seconds = clock() - start;
    if (seconds < best.seconds) best = {seconds, result.assembly_seconds};
}

void bench_bakes(const std::vector<Level>& levels, const Options& options, Targets& targets) {
    fmt::print("\n{:12}{:>10}{:>10}{:>12}{:>11}{:>9}{:>9}\n", "bake, ms", "Recast", "1 thread", "(assembly)",
               "2 threads", "ratio 1", "ratio 2");
    std::vector<double> on_one;
    std::vector<double> on_two;
    for (const Level& level : levels) {
        double peer = 1e9;
        BakeTime one;
        BakeTime two;
        for (int repeat = 0; repeat < options.repeats; ++repeat) {
            const double start = thread_seconds();
            bake_with_recast(level);
            peer = std::min(peer, thread_seconds() - start);
            time_bake(level, 1, one);
            time_bake(level, 2, two);
        }
        fmt::print("{:12}{:10.1f}{:10.1f}{:12.1f}{:11.1f}{:9.2f}{:9.2f}\n", level.name, peer * 1e3,
                   one.seconds * 1e3, one.assembly * 1e3, two.seconds * 1e3,
                   on_one.emplace_back(peer / one.seconds), on_two.emplace_back(peer / two.seconds));
    }
    targets.at_least("speed on one thread, geometric mean", geometric_mean(on_one), 3);
    targets.at_least("the same, as a goal", geometric_mean(on_one), 6);
    targets.at_least("speed on two threads, geometric mean", geometric_mean(on_two), 5);
    targets.at_least("speed on the worst level", std::min(std::ranges::min(on_one), std::ranges::min(on_two)),
                     1);
}

nav::Asset open(const Bytes& bytes) {
    Result<nav::Asset> asset = nav::Asset::open(bytes);
    if (!asset) throw std::runtime_error(describe(asset.status()));
    return *std::move(asset);
}

void bench_queries(const std::vector<Level>& levels, const Options& options, Targets& targets) {
    fmt::print("\n{:12}{:>8}{:>8}{:>8}{:>8}{:>14}{:>13}{:>8}\n", "query, us", "Detour", "ours", "exact",
               "speed", "exact/Detour", "mean excess", "worst");
    std::vector<double> speeds;
    std::vector<double> exact_costs;
    double excess = 0;
    int wrong = 0;
    for (const Level& level : levels) {
        const Bytes bytes = bake(level.scene, level.settings).bytes;
        const QueryFigures it =
            time_queries(open(bytes), bake_with_recast(level), options.repeats, options.oracle);
        fmt::print("{:12}{:8.2f}{:8.2f}{:8.2f}{:8.2f}{:14.2f}{:12.3f}%{:7.1f}%\n", level.name, it.detour,
                   it.quick, it.exact, speeds.emplace_back(it.detour / it.quick),
                   exact_costs.emplace_back(it.exact / it.detour), it.mean_excess * 100,
                   it.worst_excess * 100);
        excess = std::max(excess, it.mean_excess * 100);
        wrong += it.wrong;
    }
    targets.at_least("speed, geometric mean", geometric_mean(speeds), 2);
    targets.at_least("the same, as a goal", geometric_mean(speeds), 4);
    targets.at_most("mean length over the shortest, on the worst level", excess, 0.3, "%");
    targets.at_most("exact query's time over Detour's, geometric mean", geometric_mean(exact_costs), 2);
    targets.at_most(options.oracle ? "exact paths that differ from a visibility graph's" : "incomplete paths",
                    wrong, 0, "");
}

/// The share of triangles with an angle under 10 degrees, seen from above.
double sliver_percent(const std::vector<std::array<Vec3, 3>>& triangles) {
    const auto is_sliver = [](const std::array<Vec3, 3>& corners) {
        for (std::size_t at = 0; at < 3; ++at) {
            const Vec3 a = corners[(at + 1) % 3] - corners[at];
            const Vec3 b = corners[(at + 2) % 3] - corners[at];
            if (std::atan2(std::abs(cross(a, b).y), a.x * b.x + a.z * b.z) < 0.17453293F) return true;
        }
        return false;
    };
    return 100.0 * static_cast<double>(std::ranges::count_if(triangles, is_sliver)) /
           static_cast<double>(triangles.size());
}

void bench_meshes(const std::vector<Level>& levels, Targets& targets) {
    fmt::print("\n{:12}{:>9}{:>9}{:>10}{:>9}{:>9}{:>9}{:>9}{:>7}\n", "mesh", "polygons", "(Recast)",
               "triangles", "slivers", "(Recast)", "bytes", "(Detour)", "ratio");
    double slivers = 0;
    double size = 0;
    for (const Level& level : levels) {
        const Bytes bytes = bake(level.scene, level.settings).bytes;
        const nav::Asset asset = open(bytes);
        const nav::Mesh mesh = asset.mesh();
        const PeerBake peer = bake_with_recast(level);
        std::vector<std::array<Vec3, 3>> triangles;
        std::uint32_t polygons = 0;
        for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
            polygons += mesh.polygon_count(tile);
            for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index)
                triangles.push_back(mesh.triangle(tile, index).corners);
        }
        const double ratio = static_cast<double>(bytes.size()) / static_cast<double>(peer.tile.size());
        fmt::print("{:12}{:9}{:9}{:10}{:8.1f}%{:8.1f}%{:9}{:9}{:7.2f}\n", level.name, polygons, peer.polygons,
                   triangles.size(), sliver_percent(triangles), sliver_percent(peer.triangles), bytes.size(),
                   peer.tile.size(), ratio);
        slivers = std::max(slivers, sliver_percent(triangles));
        size = std::max(size, ratio);
    }
    targets.at_most("triangles with an angle under 10 degrees, on the worst level", slivers, 3, "%");
    targets.at_most("size over Detour's, on the worst level", size, 3);
}

double peak_mebibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// The time of the large level over that of the small one.
double compare_sizes(const Level& small, const Level& large, int repeats) {
    BakeTime less;
    BakeTime more;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        time_bake(small, 1, less);
        time_bake(large, 1, more);
    }
    fmt::print("{:12}{:12.1f}{:12.1f}{:12.1f}{:12.1f}\n", small.name, less.seconds * 1e3, less.assembly * 1e3,
               more.seconds * 1e3, more.assembly * 1e3);
    return more.seconds / less.seconds;
}

/// Runs first, so that the peak of memory is its own.
void bench_scale(const std::filesystem::path& corpus, const Options& options, Targets& targets) {
    const float root_ten = std::sqrt(10.0F);
    fmt::print("\n{:12}{:>12}{:>12}{:>12}{:>12}\n", "scale, ms", "area", "(assembly)", "10x area",
               "(assembly)");
    double town_ratio = 0;
    double peak = 0;
    if (!corpus.empty()) {
        Level tenth = load_level(corpus, "town");
        Level whole = tenth;
        whole.settings.bounds.reset();
        bake(whole.scene, whole.settings);
        peak = peak_mebibytes();
        Box& crop = *tenth.settings.bounds;
        crop.max.x = crop.max.z = 1024 / root_ten;
        crop.min.x = crop.min.z = -crop.max.x;
        town_ratio = compare_sizes(tenth, whole, options.repeats);
    }
    const double field_ratio = compare_sizes(box_field(250), box_field(250 * root_ten), options.repeats);
    if (!corpus.empty()) {
        targets.at_most("peak memory, loading and baking the uncropped town", peak, 1024, " MiB");
        targets.at_most("time for ten times the area, the town", town_ratio, 12);
    }
    targets.at_most("time for ten times the area, at equal density", field_ratio, 12);
}

std::optional<Options> parse(std::span<char*> arguments) {
    const std::set<std::string> parts{"bake", "query", "mesh", "scale"};
    const std::vector<std::string> names = level_names();
    Options options;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string word = arguments[index];
        if (parts.contains(word)) {
            options.parts.insert(word);
        } else if (std::ranges::find(names, word) != names.end()) {
            options.levels.push_back(word);
        } else if (word == "--repeats" && index + 1 < arguments.size()) {
            options.repeats =
                static_cast<int>(std::clamp(parse_number(arguments[++index]).value_or(1), 1.0, 1e6));
        } else if (word == "--no-oracle") {
            options.oracle = false;
        } else if (word == "--profile") {
            options.profile = true;
        } else {
            fmt::print(stderr, "usage: bench-nav [{}]... [{}]... [--repeats N] [--no-oracle] [--profile]\n",
                       fmt::join(parts, "|"), fmt::join(names, "|"));
            return std::nullopt;
        }
    }
    if (options.parts.empty()) options.parts = parts;
    if (options.levels.empty()) options.levels = names;
    return options;
}

bool run(const Options& options) {
    const char* folder = std::getenv("OVENBIRD_CORPUS");
    const std::filesystem::path corpus = folder != nullptr ? folder : "";
    Targets targets;
    if (options.parts.contains("scale") && !options.profile) bench_scale(corpus, options, targets);
    if (corpus.empty()) {
        fmt::print("OVENBIRD_CORPUS is not set, so everything on the public levels is skipped.\n");
        return targets.all_met();
    }
    std::vector<Level> levels;
    for (const std::string& name : options.levels) levels.push_back(load_level(corpus, name));
    if (options.profile) {
        for (const Level& level : levels) {
            BakeTime best;
            for (int repeat = 0; repeat < options.repeats; ++repeat) time_bake(level, 1, best);
            fmt::print("{:12}{:8.1f} ms, of which assembly {:.1f}\n", level.name, best.seconds * 1e3,
                       best.assembly * 1e3);
        }
        return true;
    }
    if (options.parts.contains("bake")) bench_bakes(levels, options, targets);
    if (options.parts.contains("query")) bench_queries(levels, options, targets);
    if (options.parts.contains("mesh")) bench_meshes(levels, targets);
    return targets.all_met();
}

}  // namespace
}  // namespace ovenbird::bench

int main(int argc, char** argv) {
    const auto options = ovenbird::bench::parse({argv + 1, argv + argc});
    if (!options) return 2;
    try {
        return ovenbird::bench::run(*options) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench-nav: {}\n", error.what());
        return 1;
    }
}
