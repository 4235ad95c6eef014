// Draws the Petri net that a step, a quest, a level or the whole campaign compiles to.
#pragma once

#include "editor/graph/scene.h"
#include "editor/quest/playthrough.h"

namespace ovenbird::editor::quests {

/// The transitions of the element and its members, with the places that they touch. The ids are the net's.
/// For an item or a place, the transitions that touch it. An empty id means the campaign.
graph::Scene net_scene(const quest::Campaign& campaign, const std::string& element);

/// The tokens and the enabled transitions of a game, or with none the tokens that a game starts with.
graph::Marks net_marks(const quest::Campaign& campaign, const Playthrough* game);

/// The element that a node of the net comes from. Null for any other id.
const quest::Campaign::Element* owner_in_net(const quest::Campaign& campaign, const std::string& node);

}  // namespace ovenbird::editor::quests
