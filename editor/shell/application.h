// The editor as a program.
#pragma once

#include <span>

#include "editor/shell/editor_kind.h"

namespace ovenbird::editor {

/// Call before making the QApplication.
void prepare_application();
/// Call after making it, and after choosing where settings are kept.
void start_application();

/// Gives the exit status: 0, 1 when the input cannot be opened or the picture saved, 2 for wrong usage.
int run_editor(int argc, char** argv, std::span<const EditorKind> kinds);

}  // namespace ovenbird::editor
