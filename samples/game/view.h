// Draws the game. It changes nothing in it.
#pragma once

#include "samples/game/canvas.h"
#include "samples/game/game.h"

namespace orchard {

inline constexpr Colour kInk = 0xECEFE8FF;
inline constexpr Colour kFaint = 0x97A39CFF;
inline constexpr Colour kGold = 0xF5C542FF;
inline constexpr Colour kPanel = 0x1D2724FF;
inline constexpr std::array<Colour, 4> kTeamColours{0xE8604CFF, 0xF09A3EFF, 0xC678DDFF, 0x56B6E8FF};

/// The point on the ground under a pixel.
Vec3 ground_under(Pixel pixel);
std::string_view describe(Duty duty);

/// `with_navmesh` lays the runtime's debug drawing over it.
void draw_orchard(Canvas& canvas, const Game& game, bool with_navmesh);
/// One for each asset, saying what it is doing.
void draw_panels(Canvas& canvas, const Game& game, bool scripted);

}  // namespace orchard
