// What the problems, or a game in progress, say about the nodes of the story.
#pragma once

#include "editor/quest/playthrough.h"
#include "editor/quest/quest_document.h"

namespace ovenbird::editor::quests {

/// Problems, and the tokens that places start with.
graph::Marks editing_marks(const QuestDocument& document);
graph::Marks playing_marks(const Playthrough& game);

}  // namespace ovenbird::editor::quests
