#include "bakers/pipeline/kinds.h"

#include "bakers/behaviour/kind.h"
#include "bakers/nav/level/kind.h"
#include "bakers/quest/kind.h"
#include "bakers/race/kind.h"
#include "bakers/rules/kind.h"
#include "bakers/shots/kind.h"
#include "bakers/sound/kind.h"
#include "formats/common/text.h"

namespace ovenbird {

std::span<const Kind> kinds() {
    // Behaviours come before levels, which would take any .xml for a mesh.
    static const std::vector<Kind> table{behaviour::kind(), nav::kind(),   quest::kind(), rules::kind(),
                                         sound::kind(),     track::kind(), shots::kind()};
    return table;
}

const Kind* kind_of_input(const std::filesystem::path& input) {
    for (const Kind& kind : kinds()) {
        if (has_suffix(input, kind.source_suffix)) return &kind;
    }
    for (const Kind& kind : kinds()) {
        if (kind.bakes_raw(input)) return &kind;
    }
    return nullptr;
}

}  // namespace ovenbird
