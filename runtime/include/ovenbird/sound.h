// Reads baked sound paths (.obsound). This is all that a game with its own audio engine needs;
// sound_mixer.h plays them.
#pragma once

#include <ovenbird/status.h>
#include <ovenbird/vec.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::baked::sound {
struct Ear;
struct Piece;
struct Scene;
struct Source;
}  // namespace ovenbird::baked::sound

namespace ovenbird::sound {

// The values of these enums never change; new ones go at the end.
enum class Repeat : std::uint8_t { once, loop, back_and_forth };

enum class Space : std::uint8_t {
    world,
    listener,  ///< Moves and turns with the listener: +X is to their right, and -Z ahead.
};

enum class Mode : std::uint8_t {
    full,   ///< A filter and a delay for each ear.
    bands,  ///< Three gains and a delay for each ear.
};

struct Motion {
    Vec3 position;
    Vec3 velocity;
    /// Differs between two samples when the path jumped between them, as at the seam of an open loop.
    std::uint32_t jumps = 0;
};

/// A view of an asset's bytes. The default one rests at the origin.
class Path {
public:
    /// At any time in seconds. Before `start`, and after `end` unless it repeats, the path is at rest.
    Motion sample(double time) const;

    double start() const;
    double end() const;
    Repeat repeat() const { return repeat_; }

private:
    friend struct AssetParts;
    const baked::sound::Piece* pieces_ = nullptr;
    std::uint32_t count_ = 0;
    Repeat repeat_ = Repeat::once;
    bool closed_ = false;
};

/// How a source fades with distance: at full level within `inner` metres, and silent from `outer` on.
struct Falloff {
    enum class Curve : std::uint8_t { inverse, inverse_square, linear, none };

    Curve curve = Curve::inverse;
    float inner = 1;
    float outer = 1000;

    /// From 0 to 1.
    float gain(float distance) const;

    bool operator==(const Falloff&) const = default;
};

/// Take one from an asset and change what you like, or fill one in with a clip of your own.
struct Source {
    std::string_view id;  ///< UTF-8, and from an asset followed by a zero byte.
    Path path;
    Space space = Space::world;
    std::span<const float> clip;  ///< Mono, at the head's sample rate. Empty in an asset of paths alone.
    double clip_start = 0;        ///< The time on the path at which the clip begins.
    bool loop_clip = false;
    float gain = 1;  ///< A factor.
    Falloff falloff;
    bool doppler = false;
    Mode mode = Mode::full;
};

struct Listener {
    Vec3 position;
    Vec3 velocity;
    Vec3 forward{0, 0, -1};
    Vec3 up{0, 1, 0};
};

/// A baked head response, as a view of an asset's bytes. One head can play the sources of many assets.
class Head {
public:
    std::uint32_t sample_rate() const { return rate_; }
    std::uint32_t taps() const { return taps_; }
    /// Who measured it, for the game's credits.
    std::string_view credit() const { return credit_; }

private:
    friend struct AssetParts;
    friend class HeadTable;
    Head() = default;

    std::uint32_t rate_ = 0;
    std::uint32_t taps_ = 0;
    std::uint32_t rows_ = 0;
    std::uint32_t columns_ = 0;
    std::string_view credit_;
    const baked::sound::Ear* ears_ = nullptr;
    const float* filters_ = nullptr;
    std::span<const float> equaliser_;
    std::span<const float> band_filters_;
};

/// Immutable, cheap to copy, and safe to share between threads. It allocates nothing.
class Asset {
public:
    /// Verifies the checksum and every index. The bytes are read in place, and must outlive the asset and all
    /// that is taken from it.
    static Result<Asset> open(std::span<const std::byte> bytes);

    /// Sources are in the order of their ids. An index out of range gives a silent one at the origin.
    std::uint32_t source_count() const { return source_count_; }
    Source source(std::uint32_t index) const;
    std::optional<Source> find_source(std::string_view id) const;

    /// Nothing in an asset of paths alone.
    const std::optional<Head>& head() const { return head_; }

    /// Where the designer listened from, and for how many seconds.
    Listener listener() const;
    double length() const;
    float speed_of_sound() const;

private:
    friend struct AssetParts;
    Asset() = default;

    const char* text_ = nullptr;
    const baked::sound::Scene* scene_ = nullptr;
    const baked::sound::Source* sources_ = nullptr;
    const baked::sound::Piece* pieces_ = nullptr;
    const float* samples_ = nullptr;
    std::uint32_t source_count_ = 0;
    std::optional<Head> head_;
};

}  // namespace ovenbird::sound
