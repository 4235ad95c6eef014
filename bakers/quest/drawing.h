// Pictures of a campaign, and its net for other tools.
#pragma once

#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

enum class View : std::uint8_t {
    story,  ///< Steps, items and goals in the frames of their quests, with the plain layer beside them.
    net,    ///< Every place and transition.
};

/// Uses the designer's positions if everything drawn has one, and otherwise lays all out.
std::string to_svg(const Campaign& campaign, View view);

/// The campaign's net with a position for every node, for pnml::write.
petri::Net positioned_net(const Campaign& campaign);

}  // namespace ovenbird::quest
