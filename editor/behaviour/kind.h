// The behaviour editor, for the table of kinds.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

EditorKind behaviour_editor();

}  // namespace ovenbird::editor
