// The spellings that the reader and the writer of *.quest.json share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ovenbird::source {

inline constexpr std::uint32_t kQuestVersion = 1;
inline constexpr std::string_view kUnlimited = "unlimited";

// In the order of the enums.
inline constexpr std::array<std::string_view, 7> kConditionKeys{"all",    "any",  "after", "not_after",
                                                                "during", "done", "has"};
inline constexpr std::array<std::string_view, 3> kArcKindNames{"normal", "read", "inhibitor"};

/// Calls `visit(key, list)` for each list of a QuestFile, in the file's order.
template <class File, class Visit>
void for_each_quest_list(File& file, Visit&& visit) {
    visit("levels", file.levels);
    visit("quests", file.quests);
    visit("items", file.items);
    visit("steps", file.steps);
    visit("goals", file.goals);
    visit("places", file.places);
    visit("transitions", file.transitions);
    visit("arcs", file.arcs);
    visit("migrations", file.migrations);
    visit("comments", file.comments);
    visit("translations", file.translations);
}

}  // namespace ovenbird::source
