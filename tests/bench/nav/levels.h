// The levels that the benchmark runs on, and our bake of one.
#pragma once

#include <chrono>
#include <ctime>
#include <filesystem>

#include "bakers/nav/asset/assemble.h"

namespace ovenbird::bench {

struct Level {
    std::string name;
    nav::Scene scene;
    nav::SurfaceSettings settings;
};

/// The seven that the targets are stated for.
std::vector<std::string> level_names();

/// Throws when the file cannot be read.
Level load_level(const std::filesystem::path& corpus, const std::string& name);

/// A square floor strewn with turned boxes, equally dense at any size.
Level box_field(float side);

struct Bake {
    Bytes bytes;
    double assembly_seconds = 0;  ///< Of the calling thread.
};

/// From triangles to the asset's bytes, with nothing kept from an earlier bake. Throws on an error.
Bake bake(nav::Scene scene, const nav::SurfaceSettings& settings);

/// CPU time of this thread, which other programs on the machine disturb less than the clock on the wall.
inline double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

inline double wall_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace ovenbird::bench
