// Movement as timed positions: from and to CSV, and from glTF animation.
#pragma once

#include "formats/common/files.h"

namespace ovenbird::motion {

inline constexpr std::size_t kMaxPoints = 1'000'000;  ///< In all of a file.

struct Point {
    double time = 0;
    Vec3 position;
    bool jumps = false;  ///< It stays here until the next point's time, and does not travel there.
};

struct Track {
    std::string name;
    std::vector<Point> points;  ///< At least one, each later than the last and within a source's limits.
};

/// The columns t (or time), x, y and z, and for several tracks a column "source".
std::optional<std::vector<Track>> read_csv(std::string_view text, const std::filesystem::path& file,
                                           Diagnostics& diagnostics);
std::string write_csv(std::span<const Track> tracks);

/// CSV shows a jump as two rows this many seconds apart.
inline constexpr double kJumpGap = 1e-5;

/// A track for each node that each animation of a .gltf or .glb file moves, in the world's axes. Curves are
/// sampled 60 times a second.
std::optional<std::vector<Track>> read_gltf(const std::filesystem::path& file, FileProvider& files,
                                            Diagnostics& diagnostics);

}  // namespace ovenbird::motion
