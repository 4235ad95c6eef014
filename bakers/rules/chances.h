// What weights mean for a script.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ovenbird::rules {

/// Each rule's chance of being among `script_size` different rules drawn in proportion to weight.
/// Worked out, not sampled: good to about six digits.
std::vector<double> chances_in_script(std::span<const std::uint32_t> weights, std::uint32_t script_size);

}  // namespace ovenbird::rules
