// The editor of *.track.json, for the table of kinds.
#pragma once

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

EditorKind track_editor();

}  // namespace ovenbird::editor
