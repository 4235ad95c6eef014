// Race tracks as tables, in the layouts that other tools write. docs/racing.md lists them.
#pragma once

#include "formats/source/track.h"

namespace ovenbird {

/// Fills the track's points, or its edges. `track.settings` says what the columns are, if the file cannot,
/// and gives the width of a file that has none. False after an error.
bool read_track_csv(std::string_view text, const std::filesystem::path& file, source::TrackFile& track,
                    Diagnostics& diagnostics);

}  // namespace ovenbird
