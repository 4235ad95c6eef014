// The rules kind, for the editor's table.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

extern const EditorKind kRulesEditor;

}  // namespace ovenbird::editor
