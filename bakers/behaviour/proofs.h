// Proves that parts of a behaviour are of no use. What it cannot decide, it leaves unsaid.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/src/behaviour/tables.h"

namespace ovenbird::behaviour {

inline constexpr std::string_view kNeverWritten = "behaviour.never-written";

struct Finding {
    std::string_view code;
    std::string element;  ///< A key for kNeverWritten, and otherwise a node.
    std::string message;
};

/// The game is trusted to write only inputs, and the keys that its actions say they write.
std::vector<Finding> prove(const Tables& tables, const std::set<std::uint32_t>& written_by_actions);

}  // namespace ovenbird::behaviour
