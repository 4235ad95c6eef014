// Evaluates compiled conditions.
#pragma once

#include "formats/baked/condition.h"

namespace ovenbird {

/// Check an asset's tests once with this, and each condition that it names with `is_condition`.
bool tests_are_valid(std::span<const baked::Test> tests, std::size_t variable_count);

constexpr bool is_condition(baked::ConditionRef condition, std::size_t test_count) {
    return condition >= baked::kNever || condition < test_count;
}

/// `values` has one for each variable.
inline bool holds(std::span<const baked::Test> tests, baked::ConditionRef condition,
                  std::span<const float> values) {
    using baked::Test;
    while (condition < baked::kNever) {
        const Test& test = tests[condition];
        const float left = values[test.left];
        const float right = test.right == Test::kConstant ? test.constant : values[test.right];
        const std::uint32_t standing = (left < right ? Test::kLess : 0) | (left == right ? Test::kEqual : 0) |
                                       (left > right ? Test::kGreater : 0);
        condition = (standing & test.passes) != 0 ? test.if_true : test.if_false;
    }
    return condition == baked::kAlways;
}

}  // namespace ovenbird
