#include "editor/kinds.h"

#include <vector>

#include "editor/quest/quest_editor.h"

namespace ovenbird::editor {

std::span<const EditorKind> editor_kinds() {
    static const std::vector<EditorKind> kKinds{kQuestEditor};
    return kKinds;
}

}  // namespace ovenbird::editor
