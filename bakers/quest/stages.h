// How far a quest or a level has come, as conditions on the net.
#pragma once

#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

struct Stages {
    std::uint32_t element;
    petri::Goal started;         ///< One of its steps is in progress or done.
    petri::Condition untouched;  ///< The opposite.
    petri::Goal over;            ///< One of its goals holds, good or bad.
};

/// For each element of the kind, which is quest or level.
std::vector<Stages> stages_of(const Campaign& campaign, ElementKind kind);

}  // namespace ovenbird::quest
