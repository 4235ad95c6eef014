// Powers of two from plain arithmetic: the C library's differ between machines, and learning must not.
// Both are good to about four digits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ovenbird::rules {

inline float power_of_two(float exponent) {
    const float biased = std::clamp(exponent, -60.0F, 60.0F) + 127;
    const auto whole = static_cast<std::uint32_t>(biased);
    const float part = biased - static_cast<float>(whole);
    return std::bit_cast<float>(whole << 23) * (1 + part * (0.6951F + part * (0.2276F + part * 0.0773F)));
}

/// `value` must be positive.
inline float log_of_two(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto mantissa = std::bit_cast<float>((bits & 0x7F'FFFFU) | 0x3F80'0000U);
    const float ratio = (mantissa - 1) / (mantissa + 1);
    const float square = ratio * ratio;
    return static_cast<float>(static_cast<int>(bits >> 23) - 127) +
           ratio * (2.88539F + square * (0.9618F + square * 0.625F));
}

}  // namespace ovenbird::rules
