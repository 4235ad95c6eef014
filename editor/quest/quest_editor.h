// The quest kind, as the shell sees it.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

extern const EditorKind kQuestEditor;

}  // namespace ovenbird::editor
