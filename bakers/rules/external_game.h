// A studio's own game, as a child process. docs/simulator-protocol.md has the messages.
#pragma once

#include "bakers/rules/game.h"
#include "bakers/rules/setup.h"

namespace ovenbird::rules {

/// Starts the source's command at the first encounter. Both arguments must outlive the game.
std::unique_ptr<Game> make_external_game(const Setup& setup, const Progress& progress);

}  // namespace ovenbird::rules
