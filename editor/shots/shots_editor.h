// The shots kind, for the editor's table.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

extern const EditorKind kShotsEditor;

}  // namespace ovenbird::editor
