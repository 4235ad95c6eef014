// The campaign's net does not follow the player's feet: it takes a node that can be reached to stay so. That
// is true unless a one-way link leads somewhere with no way back. This net follows them, to find such traps.
#pragma once

#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

struct WalkingNet {
    struct Walk {
        std::uint32_t level;  ///< An element.
        std::string link;     ///< Empty where the player only walks.
    };

    /// The campaign's net, then a place for each zone of a level, and a transition for each walk between two.
    petri::Net net;
    std::vector<Walk> walks;
};

/// Nothing when every passage of every level can be taken back.
std::optional<WalkingNet> walking_net(const Campaign& campaign);

}  // namespace ovenbird::quest
