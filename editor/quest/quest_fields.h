// The inspector's rows for each sort of element.
#pragma once

#include "editor/quest/quest_document.h"

namespace ovenbird::editor::quests {

/// With an empty id, the file's own settings. The row for conditions is a custom one that holds the id.
std::vector<Field> fields_of(QuestDocument& document, const Id& id);

}  // namespace ovenbird::editor::quests
