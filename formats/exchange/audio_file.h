// Reads WAV, FLAC and Ogg, and writes WAV, through libsndfile.
#pragma once

#include "formats/common/files.h"

namespace ovenbird::audio {

inline constexpr std::size_t kMaxSamples = 200'000'000;  ///< Over an hour of mono at 48 kHz.

struct Audio {
    std::uint32_t rate = 0;
    std::uint32_t channels = 1;
    std::vector<float> samples;  ///< Interleaved. Full scale is 1.

    std::size_t frames() const { return samples.size() / channels; }
    double seconds() const { return static_cast<double>(frames()) / rate; }
};

enum class Depth : std::uint8_t { pcm16, pcm24, float32 };

/// Refuses a file that is cut short or empty, or that holds a NaN. `file` is for messages.
std::optional<Audio> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                          Diagnostics& diagnostics);

/// PCM clips at full scale.
Bytes write_wav(const Audio& audio, Depth depth);

}  // namespace ovenbird::audio
