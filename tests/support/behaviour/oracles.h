// Random problems for each decider, solved by the runtime and by a plain method that shares no code with it.
#pragma once

#include <cstdint>
#include <string>

namespace ovenbird::test {

struct Agreement {
    std::string difference;  ///< The first. Empty when they agree.
    std::size_t events = 0;  ///< Actions called, steps planned or rules fired.
    std::size_t proofs = 0;  ///< Warnings of the baker that the run could have refuted.
};

/// Against a tree of objects, call for call, with a save and a load half way.
Agreement compare_random_tree(std::uint64_t seed);
/// Against the cheapest way to every state. The plan is carried out, to see that it is one.
Agreement compare_random_plan(std::uint64_t seed, std::uint32_t budget);
/// Against trying every tuple of facts for each agent, firing for firing, with a save and a load half way.
Agreement compare_random_rules(std::uint64_t seed, std::uint32_t agents);

}  // namespace ovenbird::test
