// Shots that a studio recorded with its own physics, as CSV.
#pragma once

#include "bakers/shots/sampling.h"
#include "formats/common/diagnostic.h"

namespace ovenbird::shots {

inline constexpr std::size_t kLeastRecordedShots = 200;

struct Recording {
    std::vector<Shot> shots;  ///< The direct, clean pots, each once.
    Limits limits;            ///< That they span.
};

/// Notes how many rows it left out, and warns when the table plays the shots differently.
std::optional<Recording> read_recording(std::string_view text, const Table& table,
                                        const std::filesystem::path& file, Diagnostics& diagnostics);

}  // namespace ovenbird::shots
