// One agent of a small source, and a game that does as a test says.
#pragma once

#include <fmt/core.h>

#include <map>

#include "tests/support/behaviour/sources.h"
#include "tests/support/support.h"

namespace ovenbird::behaviour {

inline constexpr AgentIndex kFirst{0};

struct Rig {
    explicit Rig(std::string_view members, std::uint32_t agents = 1, const Limits& limits = {})
        : baked(test::nested_source(members)), population(baked.populate(agents, limits)) {}

    void set(std::string_view key, float value, AgentIndex agent = kFirst) {
        EXPECT_TRUE(population.set(agent, baked.asset.find_key(key), value)) << key;
    }
    float get(std::string_view key, AgentIndex agent = kFirst) const {
        return population.get(agent, baked.asset.find_key(key));
    }

    Game game() {
        return {.user = this,
                .act =
                    [](void* user, const Call& call) {
                        Rig& rig = *static_cast<Rig*>(user);
                        const std::string name(rig.baked.asset.action(call.action).id);
                        rig.calls += fmt::format("{}{}{}", rig.calls.empty() ? "" : " ",
                                                 std::array{"+", "", "-"}[std::size_t(call.phase)], name);
                        rig.arguments.assign(call.arguments.begin(), call.arguments.end());
                        return rig.answers.contains(name) ? rig.answers[name] : Outcome::running;
                    },
                .offers = [](void* user,
                             AgentIndex) { return std::span<const Offer>(static_cast<Rig*>(user)->offers); }};
    }

    /// Gives the calls: "+a" starts, "a" goes on and "-a" aborts.
    std::string tick(float seconds = 0.1F) {
        calls.clear();
        population.begin_frame();
        for (std::uint32_t agent = 0; agent < population.usage().agents; ++agent)
            outcome = population.tick_agent(AgentIndex{agent}, seconds, game());
        return calls;
    }

    test::BakedBehaviour baked;
    Population population;
    std::map<std::string, Outcome> answers;  ///< The others run for good.
    std::vector<Offer> offers;
    std::string calls;
    std::vector<float> arguments;
    Outcome outcome = Outcome::running;
};

}  // namespace ovenbird::behaviour
