// Turns shares into whole weights with an exact total.
#pragma once

#include <cstdint>
#include <span>

namespace ovenbird::rules {

/// Splits `total` in proportion to `shares`, with no weight above `most`. What the positive shares cannot
/// hold goes evenly to the shares of zero. A negative share takes no part, and its weight is left alone.
/// `total` must not be above `most` times the number that take part.
void apportion(std::span<const float> shares, std::uint32_t total, std::uint32_t most,
               std::span<std::uint32_t> weights);

}  // namespace ovenbird::rules
