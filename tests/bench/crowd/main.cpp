// The crowd beside DetourCrowd: speed, overlap and arrivals, then how it scales, then two bottlenecks.
// Usage: bench-crowd [--alone] [peer|scale|jams]...   With --alone, Detour is not run.
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cstdlib>

#include "tests/bench/crowd/walkers.h"

namespace ovenbird::bench {
namespace {

constexpr float kRadius = nav::SurfaceSettings().radius;
constexpr float kHeight = nav::SurfaceSettings().height;
constexpr int kRate = 30;
/// Trips are long enough that nobody arrives within this time, so every timed update is of walking agents.
constexpr int kTimedSeconds = 8;
constexpr float kShortestTrip = 30;
constexpr float kLongestTrip = 60;
constexpr float kSquareMetresEach = 10;

using Trips = std::vector<nav::PathEnds>;

struct Figures {
    double update_ms = 0;
    float deepest = 0;
    double mean_overlap = 0;  ///< The sum over all pairs, in the mean update.
    std::size_t arrived = 0;  ///< Came within a radius of the goal at some time.
    int seconds = 0;
    std::vector<Vec3> last;
};

struct Arena {
    explicit Arena(const Level& level, bool with_peer)
        : bytes(bake(level.scene, level.settings).bytes),
          asset(*nav::Asset::open(bytes)),
          ours(our_walkers(asset)) {
        if (with_peer) peer = detour_walkers(level);
    }

    Bytes bytes;
    nav::Asset asset;
    std::unique_ptr<Walkers> ours;
    std::unique_ptr<Walkers> peer;
};

Figures walk(Walkers& walkers, const Trips& trips, int seconds) {
    walkers.start(trips);
    Figures figures;
    std::vector<bool> arrived(trips.size());
    int update = 0;
    for (; update < seconds * kRate && figures.arrived < trips.size(); ++update) {
        const double start = thread_seconds();
        walkers.update(1.0F / kRate);
        if (update < kTimedSeconds * kRate)
            figures.update_ms += (thread_seconds() - start) * 1e3 / (kTimedSeconds * kRate);
        figures.last = walkers.positions();
        const crowd::Overlap overlap = crowd::measure_overlap(figures.last, kRadius, kHeight);
        figures.deepest = std::max(figures.deepest, overlap.deepest);
        figures.mean_overlap += overlap.total;
        for (std::size_t index = 0; index < trips.size(); ++index) {
            const Vec3 off = figures.last[index] - trips[index].to;
            if (arrived[index] || plan_length(off) > kRadius || std::abs(off.y) > kHeight / 2) continue;
            arrived[index] = true;
            ++figures.arrived;
        }
    }
    figures.mean_overlap /= update;
    figures.seconds = (update + kRate - 1) / kRate;
    return figures;
}

/// Starts and goals at random on the largest island, with room for a body at each, that both meshes connect.
Trips random_trips(Arena& arena, std::size_t count) {
    const nav::Mesh mesh = arena.asset.mesh();
    nav::Location seed;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.polygon_count(tile); ++index) {
            const auto size_at = [&](nav::PolygonRef at) {
                return mesh.region(mesh.polygon(at).region).size;
            };
            if (size_at({tile, index}) > size_at(seed.polygon))
                seed = {mesh.corner({tile, index}, 0).position, {tile, index}};
        }
    }
    auto query = nav::Query::create(mesh);
    Random random(7);
    const auto scatter = [&](std::size_t wanted) {
        std::vector<Vec3> points;
        while (points.size() < wanted) {
            const Vec3 point = query->random_point(seed, random).position;
            const auto is_near = [&](Vec3 other) {
                return std::abs(other.x - point.x) < 2 && length(other - point) < 2.7F * kRadius;
            };
            if ((!arena.peer || arena.peer->snap(point)) && std::ranges::none_of(points, is_near))
                points.push_back(point);
        }
        return points;
    };
    const std::vector<Vec3> starts = scatter(count * 5 / 4);
    std::vector<Vec3> goals = scatter(count * 5 / 4);
    Trips trips;
    for (auto start = starts.begin(); start != starts.end() && trips.size() < count; ++start) {
        const auto goal = std::ranges::find_if(goals, [&](Vec3 to) {
            const float distance = plan_length(to - *start);
            return distance >= kShortestTrip && distance <= kLongestTrip &&
                   (!arena.peer || arena.peer->connects({*start, to}));
        });
        if (goal == goals.end()) continue;
        trips.push_back({*start, *goal});
        goals.erase(goal);
    }
    return trips;
}

/// As long as the longest path takes at top speed, and 45 s more.
int time_allowed(const Arena& arena, const Trips& trips) {
    const nav::Mesh mesh = arena.asset.mesh();
    auto query = nav::Query::create(mesh);
    float longest = 0;
    for (const nav::PathEnds& trip : trips) {
        longest =
            std::max(longest, query->find_path(mesh.nearest(trip.from), mesh.nearest(trip.to), {}).length);
    }
    return 45 + static_cast<int>(longest / crowd::AgentSettings().max_speed);
}

Level field_for(std::size_t agents) {
    return box_field(std::sqrt(static_cast<float>(agents) * kSquareMetresEach));
}

const char* verdict(bool met) {
    return met ? "met" : "MISSED";
}

void print_row(std::string_view level, std::string_view side, const Figures& figures) {
    fmt::print("{:<16}{:<10}{:>10.3f}{:>10.3f}{:>10.3f}{:>7}/{:<6}{:>5}\n", level, side, figures.update_ms,
               figures.deepest, figures.mean_overlap, figures.arrived, figures.last.size(), figures.seconds);
}

void print_heading(std::string_view title) {
    fmt::print("\n{}\n{:<26}{:>10}{:>10}{:>10}{:>11}{:>8}\n", title, "", "update ms", "deepest m", "summed m",
               "arrived", "s");
}

void beside_peer(bool with_peer) {
    constexpr std::size_t kAgents = 1000;
    std::vector<Level> levels{field_for(kAgents)};
    if (const char* corpus = std::getenv("OVENBIRD_CORPUS")) {
        for (const char* name : {"undulating", "town"}) levels.push_back(load_level(corpus, name));
    } else {
        fmt::print("OVENBIRD_CORPUS is not set, so the public levels are skipped.\n");
    }
    print_heading("1,000 agents with goals 30 to 60 m away");
    for (const Level& level : levels) {
        Arena arena(level, true);
        const Trips trips = random_trips(arena, kAgents);
        const int seconds = time_allowed(arena, trips);
        const Figures ours = walk(*arena.ours, trips, seconds);
        print_row(level.name, "Ovenbird", ours);
        if (!with_peer) continue;
        const Figures peer = walk(*arena.peer, trips, seconds);
        print_row("", "Detour", peer);
        const double ratio = peer.update_ms / ours.update_ms;
        fmt::print("  {:.1f}x as fast (target 3x): {}; no more overlap: {}; no fewer arrivals: {}\n", ratio,
                   verdict(ratio >= 3),
                   verdict(ours.deepest <= peer.deepest && ours.mean_overlap <= peer.mean_overlap),
                   verdict(ours.arrived >= peer.arrived));
    }
}

void scaling() {
    constexpr int kRepeats = 3;
    print_heading("The same density at two sizes, best of 3");
    std::array<Figures, 2> best;
    bool repeats = true;
    std::array<Arena, 2> arenas{Arena(field_for(1000), false), Arena(field_for(10000), false)};
    const std::array trips{random_trips(arenas[0], 1000), random_trips(arenas[1], 10000)};
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
        for (std::size_t size = 0; size < 2; ++size) {
            const Figures figures = walk(*arenas[size].ours, trips[size], kTimedSeconds);
            repeats = repeats && (repeat == 0 || figures.last == best[size].last);
            if (repeat == 0 || figures.update_ms < best[size].update_ms) best[size] = figures;
        }
    }
    for (const Figures& figures : best) print_row("box field", "Ovenbird", figures);
    const double ratio = best[1].update_ms / best[0].update_ms;
    fmt::print("  10,000 cost {:.1f}x what 1,000 do (target at most 12x): {}\n", ratio, verdict(ratio <= 12));
    fmt::print("  the same inputs replay the same positions: {}\n", verdict(repeats));
}

void jams(bool with_peer) {
    constexpr int kSeconds = 180;
    print_heading("50 against 50 in a corridor, and 100 through a door");
    const std::array<std::pair<const char*, test::Stage>, 4> stages{
        {{"corridor 10 m", test::corridor_stage(10, 50)},
         {"corridor 5 m", test::corridor_stage(5, 50)},
         {"door 3 m", test::door_stage(3, 100, test::DoorGoals::spread)},
         {"door 2 m", test::door_stage(2, 100, test::DoorGoals::spread)}}};
    for (const auto& [name, stage] : stages) {
        Arena arena({name, stage.scene}, with_peer);
        const Figures ours = walk(*arena.ours, stage.trips, kSeconds);
        print_row(name, "Ovenbird", ours);
        if (with_peer) print_row("", "Detour", walk(*arena.peer, stage.trips, kSeconds));
        fmt::print("  nobody stuck: {}; no overlap deeper than {:.1f} m: {}\n",
                   verdict(ours.arrived == stage.trips.size()), kRadius / 2,
                   verdict(ours.deepest <= kRadius / 2));
    }
}

}  // namespace
}  // namespace ovenbird::bench

int main(int count, char** values) try {
    using namespace ovenbird::bench;
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    std::vector<std::string_view> parts(values + 1, values + count);
    const bool with_peer = std::erase(parts, "--alone") == 0;
    const auto wanted = [&](std::string_view part) {
        return parts.empty() || std::ranges::count(parts, part) > 0;
    };
    fmt::print(
        "One thread, {} updates a second. Times are CPU time over the first {} s, searches included.\n",
        kRate, kTimedSeconds);
    if (wanted("peer")) beside_peer(with_peer);
    if (wanted("scale")) scaling();
    if (wanted("jams")) jams(with_peer);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
