#include "runtime/src/core/condition.h"

namespace ovenbird {

bool tests_are_valid(std::span<const baked::Test> tests, std::size_t variable_count) {
    for (std::size_t index = 0; index < tests.size(); ++index) {
        const baked::Test& test = tests[index];
        if (test.left >= variable_count ||
            (test.right != baked::Test::kConstant && test.right >= variable_count) ||
            !is_condition(test.if_true, index) || !is_condition(test.if_false, index)) {
            return false;
        }
    }
    return true;
}

}  // namespace ovenbird
