// The sound kind, for the table of kinds.
#pragma once

#include "bakers/common/kind.h"
#include "formats/source/sound.h"

namespace ovenbird::sound {

Kind kind();

/// A SOFA file that is set this way is relative to the working folder, not to the source.
bool apply_settings(source::SoundSettings& target, std::span<const Setting> settings,
                    Diagnostics& diagnostics);

}  // namespace ovenbird::sound
