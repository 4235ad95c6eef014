#include "editor/kinds.h"

#include <vector>

namespace ovenbird::editor {

std::span<const EditorKind> editor_kinds() {
    static const std::vector<EditorKind> kKinds{};
    return kKinds;
}

}  // namespace ovenbird::editor
