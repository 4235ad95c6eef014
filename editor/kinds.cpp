#include "editor/kinds.h"

#include <vector>

#include "editor/behaviour/kind.h"
#include "editor/nav/kind.h"
#include "editor/quest/quest_editor.h"
#include "editor/race/kind.h"
#include "editor/rules/rules_editor.h"
#include "editor/shots/shots_editor.h"
#include "editor/sound/kind.h"

namespace ovenbird::editor {

std::span<const EditorKind> editor_kinds() {
    static const std::vector<EditorKind> kKinds{
        level_editor(), kQuestEditor, kRulesEditor,       sound_editor(),
        track_editor(), kShotsEditor, behaviour_editor(),
    };
    return kKinds;
}

}  // namespace ovenbird::editor
