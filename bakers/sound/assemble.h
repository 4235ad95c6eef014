// Lays out a sound asset.
#pragma once

#include <memory>

#include "bakers/sound/curve.h"
#include "bakers/sound/head.h"
#include "formats/exchange/audio_file.h"

namespace ovenbird::sound {

/// What was baked for one source.
struct SourceParts {
    std::shared_ptr<const Curve> curve;
    std::shared_ptr<const audio::Audio> clip;  ///< May be null. Sources that share one store it once.
};

/// The seconds in which every path and every clip gets to its end once, unless the settings say.
double length_of(const source::SoundFile& sounds, std::span<const SourceParts> parts);

Listener listener_of(const source::SoundFile& sounds);

/// `parts` has an entry for each source. Without a head, the asset holds paths alone.
Bytes assemble(const source::SoundFile& sounds, std::span<const SourceParts> parts, const BakedHead* head);

}  // namespace ovenbird::sound
