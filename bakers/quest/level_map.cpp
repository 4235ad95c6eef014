#include "bakers/quest/level_map.h"

namespace ovenbird::quest {

std::optional<LevelMaps> read_level_maps(const Sources& sources, FileProvider& /*files*/,
                                         Progress& /*progress*/, Diagnostics& diagnostics) {
    for (const SourceFile& file : sources) {
        for (const source::QuestLevel& level : file.content.levels) {
            if (level.navigation.empty()) continue;
            diagnostics.error("quest.no-navigation", "levels cannot be baked yet", file.path,
                              level.read_at.place);
            return std::nullopt;
        }
    }
    return LevelMaps();
}

}  // namespace ovenbird::quest
