// The arrays of an .obsound. The head and the clips are absent from an asset of paths alone.
#pragma once

#include "formats/baked/container.h"

namespace ovenbird::baked::sound {

inline constexpr Tag kKind = tag("SOND");
inline constexpr std::uint32_t kVersion = 1;

inline constexpr std::uint32_t kMinRate = 8'000;
inline constexpr std::uint32_t kMaxRate = 192'000;
inline constexpr std::uint32_t kMaxTaps = 512;
inline constexpr std::uint32_t kMaxSharedTaps = 2'048;  ///< Of the equaliser and of a band's filter.
inline constexpr float kMaxDelay = 512;                 ///< In samples.
inline constexpr std::uint32_t kBands = 3;

struct Scene {
    double length;  ///< Seconds.
    std::array<float, 3> listener;
    std::array<float, 3> forward;
    float speed_of_sound;
    std::uint32_t mode;  ///< A Mode.
};

/// A path is cubics in time. Smoothing, easing, constant speed and holds are all baked into them.
struct Piece {
    double start;  ///< It lasts until the next. A path's last is its end, at rest.
    std::array<std::array<float, 3>, 4> terms;  ///< Of the seconds since `start`, from the constant up.
    std::uint32_t jumps;                        ///< How often the path has jumped, up to and at `start`.
    std::uint32_t unused;
};

enum SourceFlag : std::uint32_t { kLoopClip = 1, kDoppler = 2, kClosed = 4 };

struct Source {
    StringRef id;
    double clip_start;
    std::uint32_t first_piece;
    std::uint32_t piece_count;
    std::uint32_t first_sample;
    std::uint32_t sample_count;
    std::uint32_t flags;
    std::uint32_t repeat;  ///< A Repeat.
    std::uint32_t space;   ///< A Space.
    std::uint32_t curve;   ///< A Falloff::Curve.
    float inner;
    float outer;
    float gain;
    std::uint32_t unused;
};

/// Responses lie on a grid: rows from straight down to straight up, each with its columns from the front
/// round to the left. Each direction has the left ear and then the right.
struct Head {
    std::uint32_t rate;  ///< Of the clips too.
    std::uint32_t taps;  ///< A multiple of 8.
    std::uint32_t rows;
    std::uint32_t columns;
    StringRef credit;
};

/// Delays are in samples.
struct Ear {
    float delay;       ///< Before its filter.
    float band_delay;  ///< Before the bands, whose filters shift no phase and so need another.
    std::array<float, kBands> band_gains;
};

static_assert(sizeof(Scene) == 40 && sizeof(Piece) == 64 && sizeof(Source) == 64 && sizeof(Head) == 24 &&
              sizeof(Ear) == 20);

inline constexpr Tag kText = tag("TEXT");         ///< char
inline constexpr Tag kScene = tag("SCNE");        ///< One Scene.
inline constexpr Tag kSources = tag("SRCS");      ///< Source, sorted by id.
inline constexpr Tag kPieces = tag("PIEC");       ///< Piece
inline constexpr Tag kSamples = tag("CLIP");      ///< float: the mono clips, end to end.
inline constexpr Tag kHead = tag("HEAD");         ///< One Head.
inline constexpr Tag kEars = tag("EARS");         ///< Ear
inline constexpr Tag kFilters = tag("FILT");      ///< float, Head::taps for each Ear.
inline constexpr Tag kEqualiser = tag("EQUA");    ///< float: what all directions share, applied to the mix.
inline constexpr Tag kBandFilters = tag("BAND");  ///< float: kBands filters of one length, lowest first.

}  // namespace ovenbird::baked::sound
