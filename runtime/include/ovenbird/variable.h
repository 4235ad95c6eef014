// The values that a game hands to conditions, and that actions hand back.
#pragma once

#include <cstdint>

namespace ovenbird {

/// Every value travels as a float: a flag as 0 or 1, and a choice as its position in the variable's list.
/// The values never change; new ones go at the end.
enum class ValueType : std::uint8_t { number, flag, choice };

}  // namespace ovenbird
