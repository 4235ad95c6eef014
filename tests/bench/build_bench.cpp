// How long `ovenbird build` takes on 200 sources: from nothing, with nothing changed, and after one edit.
#include <fmt/core.h>
#include <ovenbird/random.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "formats/common/files.h"

namespace ovenbird {
namespace {

namespace fs = std::filesystem;

constexpr int kSources = 200;
constexpr int kRepeats = 11;

void write(const fs::path& file, const std::string& text) {
    Diagnostics diagnostics;
    if (!write_file(file, text, diagnostics)) throw std::runtime_error(to_string(diagnostics.all()[0]));
}

/// A square floor with a crate for each 50 m², as an OBJ. `shift` moves the first crate.
std::string yard(std::uint32_t side, std::uint64_t seed, std::uint32_t shift = 0) {
    Random random(seed);
    std::string text = fmt::format("v 0 0 0\nv 0 0 {0}\nv {0} 0 {0}\nv {0} 0 0\nf -4 -3 -2 -1\n", side);
    for (std::uint32_t crate = 0; crate < side * side / 50; ++crate) {
        const std::uint32_t x = random.below(side - 3) + (crate == 0 ? shift : 0);
        const std::uint32_t z = random.below(side - 2);
        for (const int y : {0, 2})
            text += fmt::format("v {0} {4} {2}\nv {0} {4} {3}\nv {1} {4} {3}\nv {1} {4} {2}\n", x, x + 2, z,
                                z + 2, y);
        text += "f -4 -3 -2 -1\nf -5 -6 -7 -8\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    }
    return text;
}

/// Milliseconds on the wall for the whole command.
double build(const fs::path& project, const std::string& flags = {}) {
    const std::string command =
        fmt::format("'{}' build '{}' {} >/dev/null 2>&1", OVENBIRD_PROGRAM, project.string(), flags);
    const auto start = std::chrono::steady_clock::now();
    if (std::system(command.c_str()) != 0) throw std::runtime_error("the build failed");
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void measure(const fs::path& project, std::uint32_t side) {
    write(project / "ovenbird.json", R"({"version": 1, "sources": ["maps/*.level.json"]})");
    for (int index = 0; index < kSources; ++index) {
        write(project / fmt::format("maps/{}.obj", index), yard(side, index));
        write(project / fmt::format("maps/{}.level.json", index),
              fmt::format(R"({{"version": 1, "meshes": [{{"id": "yard", "file": "{}.obj"}}]}})", index));
    }
    const double full = build(project);
    std::vector<double> unchanged(kRepeats);
    std::ranges::generate(unchanged, [&] { return build(project); });
    std::ranges::sort(unchanged);
    const double median = unchanged[kRepeats / 2];
    write(project / "maps/0.obj", yard(side, 0, 1));
    const double edited = build(project);
    const double cached =
        build(project, fmt::format("-o '{0}/other' --cache '{0}/baked/.ovenbird/cache'", project.string()));
    fmt::print("{:>5} m {:>9.0f} {:>10.1f} {:>7.2f}% {:>9.1f} {:>11.0f}\n", side, full, median,
               100 * median / full, edited, cached);
}

}  // namespace
}  // namespace ovenbird

int main() {
    const auto folder =
        std::filesystem::temp_directory_path() / fmt::format("ovenbird-bench-{:08x}", std::random_device{}());
    fmt::print("{} levels, wall time in ms. Target: unchanged takes under 2% of full.\n", ovenbird::kSources);
    fmt::print("   side      full  unchanged    share  one edit  from cache\n");
    int status = 0;
    try {
        for (const std::uint32_t side : {40U, 100U, 200U})
            ovenbird::measure(folder / std::to_string(side), side);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        status = 1;
    }
    std::filesystem::remove_all(folder);
    return status;
}
