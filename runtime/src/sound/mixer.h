// What the editor, tests and benchmarks may ask of a mixer, and games need not.
#pragma once

#include <ovenbird/sound_mixer.h>

#include "runtime/src/sound/kernels.h"

namespace ovenbird::sound {

struct MixerAccess {
    /// Glides to another path, gain, distance curve or Doppler, while the clip plays on. All else in the
    /// source must be as it was, and the earlier path must last until the next step is rendered.
    static void revise(Mixer& mixer, Voice voice, const Source& source);

    /// Replaces the widest inner loops that the processor runs.
    static void use(Mixer& mixer, const Kernels& kernels);
};

}  // namespace ovenbird::sound
