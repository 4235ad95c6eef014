// Renders a source, an asset or a bare path to stereo.
#pragma once

#include "bakers/common/kind.h"
#include "formats/exchange/audio_file.h"
#include "formats/source/sound.h"

namespace ovenbird::sound {

struct RenderRequest {
    std::filesystem::path input;
    std::filesystem::path
        audio;  ///< Every source plays this once, and the result has its rate. May be empty.
    std::vector<Setting> settings;               ///< Those of a source.
    std::string source;                          ///< Renders this one alone. Empty for all.
    bool doppler = false;                        ///< Turns it on for every source.
    const source::SoundFile* unsaved = nullptr;  ///< Stands in for the contents of `input`.
    FileProvider& files;
    Progress& progress;
    Diagnostics& diagnostics;
};

/// Nothing after an error, or when cancelled.
std::optional<audio::Audio> render_input(const RenderRequest& request);

}  // namespace ovenbird::sound
