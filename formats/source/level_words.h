// How a level's enums are spelt in the file, in the order of their values.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ovenbird::source {

inline constexpr std::uint32_t kLevelVersion = 1;

inline constexpr std::array<std::string_view, 2> kUpAxisWords{"y", "z"};
inline constexpr std::array<std::string_view, 3> kUseWords{"walkable", "obstacle", "ignored"};
inline constexpr std::array<std::string_view, 2> kPatrolModeWords{"loop", "back_and_forth"};
inline constexpr std::array<std::string_view, 2> kExpectWords{"reachable", "unreachable"};

}  // namespace ovenbird::source
