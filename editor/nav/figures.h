// How each element of a level looks in the 3D view. Picking goes by the same lines and dots.
#pragma once

#include "editor/nav/level_store.h"
#include "editor/viewport/drawing.h"

namespace ovenbird::editor {

inline constexpr Colour kSelectedColour = Colour::of(0xff9d33);
inline constexpr Colour kGateColour = Colour::of(0xd465f0);
inline constexpr Colour kWhite = Colour::of(0xffffff);

/// The same for a name in every level.
Colour area_colour(std::string_view name);
/// From 0 to 1 round the wheel.
Colour colour_of_hue(float hue);

void draw_element(Drawing& drawing, const Element& element, const LevelStore& store, bool selected);

/// The ids of the nodes that an element's figure passes through.
std::vector<std::string> nodes_under(const Element& element);

}  // namespace ovenbird::editor
