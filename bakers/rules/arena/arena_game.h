// The arena as a game to tune against.
#pragma once

#include "bakers/rules/arena/stage.h"
#include "bakers/rules/game.h"

namespace ovenbird::rules::arena {

/// The asset has the stage's vocabulary, and a rulebase named after each creature of the party.
/// Both must outlive the game.
std::unique_ptr<Game> make_game(const Stage& stage, const Asset& asset);

}  // namespace ovenbird::rules::arena
