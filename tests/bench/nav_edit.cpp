// How long the editor's preview takes to follow an edit, beside a full bake of the same level.
#include <fmt/core.h>
#include <ovenbird/random.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {
namespace {

constexpr std::size_t kEdits = 41;

struct Timing {
    double wall = 0;  ///< Milliseconds.
    double cpu = 0;
};

Timing median(std::vector<Timing> timings) {
    const auto middle = [&](double Timing::* clock) {
        std::ranges::sort(timings, {}, clock);
        return timings[timings.size() / 2].*clock;
    };
    return {middle(&Timing::wall), middle(&Timing::cpu)};
}

class Town {
public:
    explicit Town(const std::filesystem::path& corpus) : file_(corpus / "levels/town.level.json") {
        level.meshes = {{.id = "town", .file = "town_model.gltf", .empties = false}};
        level.areas = {{.id = "mud", .cost = 3}};
        move_area(0);
    }

    /// An 8 m square, dragged through the streets.
    void move_area(std::size_t step) {
        const float x = -60 + 3 * static_cast<float>(step);
        const float z = -20 + static_cast<float>(step);
        level.areas[0].shape = {{{x, z}, {x + 8, z}, {x + 8, z + 8}, {x, z + 8}}, -50, 50};
    }

    /// All that the editor waits for, but reading the mesh: surface, asset and validation.
    Timing bake(LevelBaker& baker) {
        Diagnostics diagnostics;
        baker.load_meshes(level, file_, files_, diagnostics);
        Progress progress;
        const std::clock_t cpu_start = std::clock();
        const auto start = std::chrono::steady_clock::now();
        last = baker.bake(level, file_, files_, progress);
        const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - start;
        if (!last->opened) throw std::runtime_error(to_string(last->diagnostics.all().back()));
        return {wall.count(), 1e3 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC};
    }

    Timing full_bake(LevelBaker::Purpose purpose) {
        std::vector<Timing> timings;
        for (int run = 0; run < 3; ++run) {
            LevelBaker baker(purpose);
            timings.push_back(bake(baker));
        }
        return median(timings);
    }

    Timing edits() {
        LevelBaker preview(LevelBaker::Purpose::preview);
        bake(preview);
        std::vector<Timing> timings;
        for (std::size_t step = 1; step <= kEdits; ++step) {
            move_area(step);
            timings.push_back(bake(preview));
        }
        return median(timings);
    }

    void scatter_nodes(std::size_t count) {
        Random random(1);
        const Mesh mesh = last->opened->mesh();
        while (level.nodes.size() < count) {
            const Location at =
                mesh.nearest({random.uniform(-200, 200), 0, random.uniform(-200, 200)}, {1, 50});
            if (at)
                level.nodes.push_back(
                    {.id = fmt::format("node-{}", level.nodes.size()), .position = at.position});
        }
        level.auto_join = 10;
    }

    source::Level level;
    std::shared_ptr<const LevelBake> last;

private:
    std::filesystem::path file_;
    FileProvider files_;
};

void measure(const std::filesystem::path& corpus, int threads) {
    Town town(corpus);
    const Timing full = town.full_bake(LevelBaker::Purpose::ship);
    const auto print = [&](std::string_view what, Timing timing) {
        fmt::print("{:<38}{:>8}{:>10.1f}{:>10.1f}{:>12}{:>12}\n", what, threads, timing.wall, timing.cpu,
                   fmt::format("1/{:.1f}", full.wall / timing.wall),
                   fmt::format("1/{:.1f}", full.cpu / timing.cpu));
    };
    print("full bake", full);
    print("full bake, without validation", town.full_bake(LevelBaker::Purpose::raw));
    print("move an area", town.edits());
    town.level.areas[0].blocked = true;
    print("move a blocked area", town.edits());
    town.level.areas[0].blocked = false;
    town.scatter_nodes(5000);
    print("move an area, with 5,000 joined nodes", town.edits());
}

}  // namespace
}  // namespace ovenbird::nav

int main() {
    const char* corpus = std::getenv("OVENBIRD_CORPUS");
    if (corpus == nullptr) {
        fmt::print("nav-edit: skipped, since OVENBIRD_CORPUS is not set\n");
        return 0;
    }
    fmt::print(
        "Editing the uncropped town; medians in ms. Moving an area must take under 1/20 of a full bake.\n");
    fmt::print("{:<38}{:>8}{:>10}{:>10}{:>12}{:>12}\n", "", "threads", "wall", "CPU", "wall share",
               "CPU share");
    try {
        for (const int threads : {1, 2})
            tbb::task_arena(threads).execute([&] { ovenbird::nav::measure(corpus, threads); });
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
