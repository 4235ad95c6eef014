// Between sources' keys and dense tracks: a performed take, an import, an export.
#pragma once

#include "bakers/sound/curve.h"
#include "formats/exchange/motion.h"

namespace ovenbird::sound {

/// A straight key for each point.
std::vector<source::SoundKey> keys_of(std::span<const motion::Point> points);

/// Few of the points, as keys whose path is within `tolerance` metres of every point at that point's time.
/// The keys are smooth if that takes fewer, and the points are dense enough to show the curve between them.
std::vector<source::SoundKey> reduce(std::span<const motion::Point> points, float tolerance);

struct NamedCurve {
    std::string id;
    const Curve& curve;
};

inline constexpr double kExportRate = 100;

/// One cycle of each path, `rate` times a second and on both sides of each jump. `file` is for messages.
std::optional<std::string> paths_to_csv(std::span<const NamedCurve> paths, double rate,
                                        const std::filesystem::path& file, Diagnostics& diagnostics);

/// Whether the name is that of a CSV or glTF file.
bool is_path_file(const std::filesystem::path& file);

/// A source for each track, with no clip and with ids that differ. Without a tolerance every point is a key.
std::optional<std::vector<source::SoundSource>> import_paths(const std::filesystem::path& file,
                                                             std::optional<float> tolerance,
                                                             FileProvider& files, Diagnostics& diagnostics);

/// `wanted` without any "#", and numbered if it is taken.
std::string free_id(std::string wanted, std::span<const source::SoundSource> taken);

}  // namespace ovenbird::sound
