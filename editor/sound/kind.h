// The editor of sound paths, for the table of kinds.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

EditorKind sound_editor();

}  // namespace ovenbird::editor
