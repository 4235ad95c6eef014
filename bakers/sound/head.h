// Bakes a SOFA file's measurements into the grid that the runtime looks up.
#pragma once

#include "bakers/common/progress.h"
#include "formats/baked/sound.h"
#include "formats/exchange/sofa.h"

namespace ovenbird::sound {

struct HeadOptions {
    std::uint32_t rate = 48'000;
    std::optional<std::uint32_t> taps;  ///< A multiple of 8. By default about 1 ms.
    std::uint32_t grid = 5;             ///< Degrees. It is rounded to divide a right angle.

    bool operator==(const HeadOptions&) const = default;
};

struct BakedHead {
    baked::sound::Head header;  ///< Without the credit.
    std::string credit;
    std::vector<baked::sound::Ear> ears;
    std::vector<float> filters;
    std::vector<float> equaliser;
    std::vector<float> band_filters;
};

/// `file` is for warnings. Nothing when cancelled.
std::optional<BakedHead> bake_head(const sofa::HeadResponses& measured, const HeadOptions& options,
                                   const std::filesystem::path& file, Progress& progress,
                                   Diagnostics& diagnostics);

}  // namespace ovenbird::sound
