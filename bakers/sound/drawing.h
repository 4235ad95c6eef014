// A scene's paths from above, as SVG.
#pragma once

#include "bakers/sound/curve.h"

namespace ovenbird::sound {

/// `curves` has the path of each of the asset's sources.
std::string to_svg(const Asset& asset, std::span<const Curve> curves);

}  // namespace ovenbird::sound
