// Gets a clip ready for the mixer: mono, at the asset's rate, and with a loop that does not click.
#pragma once

#include "formats/exchange/audio_file.h"

namespace ovenbird::sound {

/// Mixes several channels down, with a note. Refuses a rate or a length that no asset can take.
std::optional<audio::Audio> read_clip(const std::filesystem::path& file, FileProvider& files,
                                      Diagnostics& diagnostics);

/// With no change of gain or timing. A `loop` is taken as periodic.
audio::Audio resample(const audio::Audio& audio, std::uint32_t rate, bool loop = false);

/// If the end of a mono clip does not lead into its start, bends its last 5 ms so that it does.
bool mend_seam(audio::Audio& clip);

}  // namespace ovenbird::sound
