// The part of BehaviorTree.CPP's scripting language that has a counterpart: comparisons and plain
// assignments.
#pragma once

#include "formats/source/behaviour.h"

namespace ovenbird::behaviortree {

/// Thrown by the parsers, with the reason.
struct ScriptFault {
    std::string message;
};

struct Assignment {
    source::BehaviourBinding binding;
    bool adds = false;
};

// Every constant is left as text, since types are known only once the whole file has been read. A word in
// capitals on the right is a constant too, as enums are.
source::Conditions parse_condition(std::string_view script);
std::vector<Assignment> parse_assignments(std::string_view script);

}  // namespace ovenbird::behaviortree
