// The table of kinds. Nothing in the shell names one.
#pragma once

#include <span>

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

std::span<const EditorKind> editor_kinds();

}  // namespace ovenbird::editor
