// Splits measured responses into what all share, and for each ear a delay, a short filter and three gains.
#pragma once

#include "bakers/common/progress.h"
#include "formats/baked/sound.h"
#include "formats/exchange/sofa.h"

namespace ovenbird::sound {

/// All of it interpolates linearly.
struct FittedDirection {
    std::array<std::vector<float>, 2> filters;
    std::array<std::array<float, baked::sound::kBands>, 2> band_gains{};
    /// The seconds by which to delay the right ear more than the left, with the filters and with the bands.
    float lag = 0;
    float band_lag = 0;

    void add(const FittedDirection& other, float weight);
};

struct FittedHead {
    std::vector<FittedDirection> directions;  ///< One for each measurement.
    std::vector<float> equaliser;
    std::vector<float> band_filters;
};

/// Nothing when cancelled.
std::optional<FittedHead> fit_head(const sofa::HeadResponses& head, std::uint32_t rate, std::uint32_t taps,
                                   Progress& progress);

}  // namespace ovenbird::sound
