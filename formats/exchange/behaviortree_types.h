// BehaviorTree.CPP's entries and ports have no types in its XML. This works them out from their uses.
#pragma once

#include "formats/source/behaviour.h"

namespace ovenbird::behaviortree {

/// Takes a file whose constants are all text. Declares its keys, and gives keys, parameters and constants the
/// narrowest type that fits all that they meet: flag, number, point, or else a choice of the texts.
void infer_types(source::BehaviourFile& file);

}  // namespace ovenbird::behaviortree
