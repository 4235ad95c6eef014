// How fast assets open, with verification, and how large the runtime is.
// usage: bench-ship [ASSET...]. Without assets it bakes the samples, and large sources of its own.
#include <fmt/format.h>
#include <ovenbird/ovenbird.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <map>

#include "formats/common/files.h"

namespace ovenbird {
namespace {

namespace fs = std::filesystem;

template <auto Open, auto Close>
ob_status open_and_close(const Bytes& bytes) {
    return [&]<class Handle>(void (*close)(Handle*)) {
        Handle* handle = nullptr;
        const ob_status status = Open(bytes.data(), bytes.size(), nullptr, &handle);
        close(handle);
        return status;
    }(Close);
}

const std::map<fs::path, ob_status (*)(const Bytes&)> kOpeners{
    {".obbehaviour", open_and_close<ob_behaviour_open, ob_behaviour_close>},
    {".obnav", open_and_close<ob_nav_open, ob_nav_close>},
    {".obquest", open_and_close<ob_quest_open, ob_quest_close>},
    {".obrace", open_and_close<ob_race_open, ob_race_close>},
    {".obrules", open_and_close<ob_rules_open, ob_rules_close>},
    {".obshots", open_and_close<ob_shots_open, ob_shots_close>},
    {".obsound", open_and_close<ob_sound_open, ob_sound_close>},
};

void run(const std::string& command) {
    if (std::system((command + " >/dev/null").c_str()) != 0)
        throw std::runtime_error("this failed: " + command);
}

void bake(const fs::path& source, const fs::path& asset) {
    run(fmt::format("'{}' bake '{}' -o '{}' 2>/dev/null", OVENBIRD_PROGRAM, source.string(), asset.string()));
}

void bake_text(const fs::path& source, const std::string& text, const fs::path& asset) {
    Diagnostics diagnostics;
    write_file(source, text, diagnostics);
    bake(source, asset);
}

/// 300 quests in a row, of five steps each.
std::string large_campaign() {
    std::vector<std::string> quests;
    std::vector<std::string> steps;
    for (int step = 0; step < 1500; ++step) {
        if (step % 5 == 0)
            quests.push_back(fmt::format(R"({{"id": "quest{0}", "title": "Quest {0}"}})", step / 5));
        const std::string after = step == 0 ? "" : fmt::format(R"({{"after": "step{}"}})", step - 1);
        steps.push_back(
            fmt::format(R"({{"id": "step{0}", "title": "Step {0}", "quest": "quest{1}", "when": [{2}]}})",
                        step, step / 5, after));
    }
    return fmt::format(
        R"({{"version": 1, "quests": [{}], "steps": [{}], "goals": [{{"id": "end", "when": [{{"after": "step1499"}}]}}]}})",
        fmt::join(quests, ","), fmt::join(steps, ","));
}

std::string large_rulebase() {
    std::vector<std::string> rules;
    for (int rule = 0; rule < 2000; ++rule)
        rules.push_back(fmt::format(
            R"({{"id": "rule{0}", "weight": 100, "when": [{{"variable": "health", "below": {0}}}], "do": "act"}})",
            rule));
    return fmt::format(
        R"({{"version": 1, "variables": [{{"id": "health", "type": "number"}}], "actions": [{{"id": "act"}}],
        "rulebases": [{{"id": "all", "script_size": 8, "rules": [{}]}}]}})",
        fmt::join(rules, ","));
}

std::vector<fs::path> bake_assets(const fs::path& folder) {
    run(fmt::format("'{0}' build '{1}' -o '{2}/samples' --cache '{2}/cache'", OVENBIRD_PROGRAM,
                    OVENBIRD_SAMPLES, folder.string()));
    bake_text(folder / "large.quest.json", large_campaign(), folder / "300-quests.obquest");
    bake_text(folder / "large.rules.json", large_rulebase(), folder / "2000-rules.obrules");
    if (const char* corpus = std::getenv("OVENBIRD_CORPUS")) {
        for (const std::string name : {"dungeon", "nav_test", "undulating"})
            bake(fs::path(corpus) / "levels" / (name + ".obj"), folder / (name + ".obnav"));
    } else {
        fmt::print("OVENBIRD_CORPUS is not set: the public levels are skipped.\n");
    }
    std::vector<fs::path> assets;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        if (kOpeners.contains(file.extension()) && !file.string().starts_with((folder / "cache").string()))
            assets.push_back(file);
    }
    std::ranges::sort(assets, {},
                      [](const fs::path& file) { return std::pair(file.extension(), fs::file_size(file)); });
    return assets;
}

/// The median of nine batches of about 10 MB, in CPU time.
void time_opening(const fs::path& file) {
    Diagnostics diagnostics;
    const Bytes bytes = read_file(file, diagnostics).value_or(Bytes{});
    const auto opener = kOpeners.find(file.extension());
    if (opener == kOpeners.end() || opener->second(bytes) != OB_OK)
        throw std::runtime_error("cannot open " + file.string());
    const std::size_t repeats = 10'000'000 / bytes.size() + 1;
    std::array<double, 9> seconds{};
    for (double& each : seconds) {
        const std::clock_t start = std::clock();
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) opener->second(bytes);
        each = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(repeats);
    }
    std::ranges::sort(seconds);
    const double rate = static_cast<double>(bytes.size()) / seconds[4] / 1e9;
    fmt::print("{:<28} {:>9} bytes {:>9.2f} us {:>6.2f} GB/s  (target 1){}\n", file.filename().string(),
               bytes.size(), seconds[4] * 1e6, rate, rate < 1 ? "  MISSED" : "");
}

void measure_runtime(const fs::path& folder) {
    const fs::path stripped = folder / "stripped.so";
    run(fmt::format("strip -o '{}' '{}'", stripped.string(), OVENBIRD_SHARED));
    const double size = static_cast<double>(fs::file_size(stripped)) / 1024;
    fmt::print("The stripped shared runtime: {:.0f} KiB  (target under 600){}\n", size,
               size >= 600 ? "  MISSED" : "");
}

}  // namespace
}  // namespace ovenbird

int main(int argc, char** argv) try {
    using namespace ovenbird;
    const fs::path folder = OVENBIRD_SCRATCH;
    fs::create_directories(folder);
    for (const fs::path& file : argc > 1 ? std::vector<fs::path>(argv + 1, argv + argc) : bake_assets(folder))
        time_opening(file);
    measure_runtime(folder);
} catch (const std::exception& error) {
    fmt::print(stderr, "bench-ship: {}\n", error.what());
    return 1;
}
