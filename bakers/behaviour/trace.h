// Runs a scenario to its end, and reports what each agent did.
#pragma once

#include "bakers/behaviour/scenario.h"

namespace ovenbird::behaviour {

/// For each agent its id, where it ends, its blackboard, and a trace with an entry for each tick on which its
/// nodes or its plan differ from the tick before, and for each `every` ticks unless that is 0. Nothing when
/// cancelled.
std::optional<json::Array> trace_agents(Scenario& scenario, std::uint32_t ticks, std::uint32_t every,
                                        Progress& progress);

}  // namespace ovenbird::behaviour
