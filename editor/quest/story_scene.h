// Draws a campaign in the designer's words: steps, items and goals in the frames of quests and levels.
#pragma once

#include <map>

#include "editor/graph/scene.h"
#include "editor/quest/edits.h"

namespace ovenbird::editor::quests {

inline constexpr QSizeF kStepSize(200, 64);

/// The colours offered for comments, in the order of graph::Tone, as a file spells them.
inline constexpr std::array<std::string_view, 7> kCommentColours{"",        "#3a7bd5", "#1fa3a3", "#3aa560",
                                                                 "#d9a021", "#d9534f", "#8e63dc"};

struct StoryOptions {
    bool item_links = true;
    std::unordered_map<Id, graph::Tag> tags;  ///< What the verifier says of quests.
};

/// What one drawing decided, so that nothing jumps in the next.
struct StoryMemory {
    Centres guessed;  ///< For the elements that have no position.
    std::map<std::filesystem::path, bool> in_place;
};

/// The campaign's other files are locked. Each lies where its positions say if there is room for it, and
/// otherwise in a frame below.
graph::Scene story_scene(const Catalogue& catalogue, const StoryOptions& options, StoryMemory& memory);

/// The other file that a frame of the scene stands for.
std::optional<std::size_t> file_of_frame(const Catalogue& catalogue, const Id& id);

}  // namespace ovenbird::editor::quests
