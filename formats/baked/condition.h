// Compiled conditions, for the assets of every kind.
//
// A condition is the index of its first test. Each test compares two values and names what comes next, so
// "and", "or" and "not" cost nothing, and evaluation needs no stack.
#pragma once

#include "formats/baked/container.h"

namespace ovenbird::baked {

/// The index of a test, or an answer.
using ConditionRef = std::uint32_t;
inline constexpr ConditionRef kNever = UINT32_MAX - 1;
inline constexpr ConditionRef kAlways = UINT32_MAX;

struct Test {
    static constexpr std::uint32_t kConstant = UINT32_MAX;
    // How the left value can stand to the right one. With a NaN it stands in none of these ways.
    static constexpr std::uint32_t kLess = 1;
    static constexpr std::uint32_t kEqual = 2;
    static constexpr std::uint32_t kGreater = 4;

    std::uint32_t left;   ///< A variable.
    std::uint32_t right;  ///< A variable, or kConstant.
    float constant;
    std::uint32_t passes;  ///< The standings that pass.
    ConditionRef if_true;  ///< Both lead to a lower index, so evaluation ends.
    ConditionRef if_false;
};

}  // namespace ovenbird::baked
