// *.sound.json: sources that move along paths, and how to bake them. docs/sound.md explains each key.
#pragma once

#include <ovenbird/sound.h>

#include <array>
#include <map>

#include "formats/common/json_fields.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kSoundSuffix = ".sound.json";
inline constexpr std::uint32_t kSoundVersion = 1;

inline constexpr std::size_t kMaxSoundSources = 1024;
inline constexpr std::size_t kMaxSoundKeys = 1'000'000;  ///< In all of a file.
inline constexpr double kLeastKeyGap = 1e-6;             ///< Seconds.
inline constexpr json::Range kSoundTimeRange{0, 86'400};
inline constexpr json::Range kSoundPositionRange{-1e6, 1e6};
inline constexpr json::Range kSoundGainRange{-120, 40};
inline constexpr json::Range kSoundDistanceRange{0.01, 1e7};
inline constexpr json::Range kSoundRateRange{8'000, 192'000};
inline constexpr json::Range kSoundTapsRange{8, 512};
inline constexpr json::Range kSoundGridRange{2, 45};
inline constexpr json::Range kSpeedOfSoundRange{1, 100'000};
inline constexpr json::Range kSoundFacingRange{-360, 360};

// In the order of the enums' values.
inline constexpr std::array<std::string_view, 3> kSegmentNames{"smooth", "straight", "jump"};
inline constexpr std::array<std::string_view, 4> kEaseNames{"none", "in", "out", "in-out"};
inline constexpr std::array<std::string_view, 3> kRepeatNames{"once", "loop", "back-and-forth"};
inline constexpr std::array<std::string_view, 2> kSpaceNames{"world", "listener"};
inline constexpr std::array<std::string_view, 4> kFalloffNames{"inverse", "inverse-square", "linear", "none"};
inline constexpr std::array<std::string_view, 2> kSoundModeNames{"full", "bands"};

struct SoundKey {
    enum class Segment : std::uint8_t { smooth, straight, jump };
    /// "In" leaves from rest, and "out" comes to rest.
    enum class Ease : std::uint8_t { none, in, out, in_out };

    double time = 0;  ///< Of arriving.
    Vec3 position;
    // These are about the way on to the next key.
    Segment segment = Segment::smooth;
    Ease ease = Ease::none;
    double hold = 0;  ///< Seconds before leaving.

    bool operator==(const SoundKey&) const = default;
};

struct SoundSource {
    std::string id;    ///< Holds no "#".
    std::string clip;  ///< Empty for a path that the game gives a sound to.
    double clip_start = 0;
    bool loop_clip = false;
    float gain = 0;  ///< Decibels.
    sound::Falloff falloff;
    bool doppler = false;
    sound::Space space = sound::Space::world;
    sound::Repeat repeat = sound::Repeat::once;
    bool constant_speed = false;
    std::vector<SoundKey> keys;  ///< At least one.

    bool operator==(const SoundSource&) const = default;
};

struct SoundSettings {
    std::uint32_t rate = 48'000;
    sound::Mode mode = sound::Mode::full;
    std::string hrtf;  ///< Empty for the KEMAR set.
    std::optional<std::uint32_t> taps;
    std::uint32_t grid = 5;  ///< Degrees between the baked directions.
    float gain = 0;          ///< Decibels, on every source.
    float speed_of_sound = 343;
    std::optional<double> length;
    bool paths_only = false;

    bool operator==(const SoundSettings&) const = default;
};

struct SoundFile {
    Preamble preamble;
    SoundSettings settings;
    std::string level;  ///< A *.level.json or a mesh, which only the editor shows.
    Vec3 listener;
    float facing = 0;  ///< Anticlockwise from above: 0 looks along -Z, 90 along -X.
    std::vector<SoundSource> sources;

    bool operator==(const SoundFile&) const = default;
};

/// Where each source and key stands in its file, by element id.
using SoundPlaces = std::map<std::string, Place>;

/// Keys have no ids of their own. Diagnostics and the editor call the third key of "bee" "bee#3".
std::string key_id(std::string_view source_id, std::size_t index);

/// Whether `next` comes late enough after `key` and its hold.
bool follows(const SoundKey& key, const SoundKey& next);

/// Reads the members of "settings".
void read_sound_settings(json::Fields& fields, SoundSettings& settings);

std::optional<SoundFile> read_sound_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics, SoundPlaces* places = nullptr);
std::string write_sound_file(const SoundFile& sounds);

}  // namespace ovenbird::source
