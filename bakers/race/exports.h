// A baked track in other people's formats. Places are in the track's own coordinates.
#pragma once

#include <ovenbird/race.h>

#include <string>

namespace ovenbird::track {

/// By Route, and then the centre line.
inline constexpr std::array<std::string_view, 5> kLineNames{"racing", "left", "right", "pit", "centre"};

const race::Line& line_named(const race::CarClass& car, std::size_t name);

/// Red, green and blue for a share of the range of speeds, from 0 for the slowest to 1.
std::array<int, 3> speed_colour(double share);

std::string to_csv(const race::CarClass& car, std::size_t line_name);
std::string to_json(const race::Asset& asset, const race::CarClass& car);
std::string to_svg(const race::Asset& asset, const race::CarClass& car, std::size_t line_name);

}  // namespace ovenbird::track
