// What a population holds, and one agent's turn through it.
#pragma once

#include <ovenbird/random.h>

#include <bit>

#include "runtime/src/behaviour/network.h"
#include "runtime/src/behaviour/search.h"
#include "runtime/src/core/condition.h"

namespace ovenbird::behaviour {

struct Agent {
    std::uint64_t microseconds = 0;  ///< Its own clock: the sum of its ticks.
    Random random{0};
    std::uint32_t root = format::kNone;  ///< None while the index is free.
    std::uint32_t team = 0;
    std::uint32_t searches = 0;     ///< Its planners that wait for a plan.
    std::uint32_t next_member = 0;  ///< Of its team, while goals are handed out.
};

struct Minds {
    const Tables& tables;
    Limits limits;
    Allocator allocator;
    Buffer<Agent> agents;
    Buffer<std::uint32_t> words;
    /// Each agent has every key, so that a condition reads one array. Those of its team are a copy.
    Buffer<float> values;
    Buffer<float> team_values;
    Buffer<std::uint32_t> first_members;  ///< For each team. Empty without team goals.
    Network network;
    std::uint32_t agent_count = 0;
    std::uint32_t agent_limit = 0;  ///< No index in use reaches it.
    std::uint32_t first_free = 0;   ///< No index below it is free.
    std::uint32_t ticking = format::kNone;

    // Searches take turns, one at a time.
    Search search;
    std::uint32_t searches = 0;
    std::uint32_t searcher = 0;                      ///< The agent whose turn it is, or was.
    std::uint32_t searched_planner = format::kNone;  ///< None between searches.
    std::uint32_t budget = 0;
    std::uint32_t dropped_searches = 0;

    bool has(std::uint32_t agent) const { return agent < agent_limit && agents[agent].root != format::kNone; }
    bool busy() const { return ticking != format::kNone; }
    std::uint32_t team_key_count() const { return tables.settings.key_count - tables.settings.own_key_count; }
    std::uint32_t* words_of(std::uint32_t agent) {
        return words.begin() + std::size_t{agent} * tables.state_words;
    }
    float* values_of(std::uint32_t agent) {
        return values.begin() + std::size_t{agent} * tables.settings.key_count;
    }
    float* team_values_of(std::uint32_t team) {
        return team_values.begin() + std::size_t{team} * team_key_count();
    }

    void place(std::uint32_t agent, std::uint32_t root, std::uint32_t team);
    void reset_teams();
    void write(std::uint32_t agent, std::uint32_t key, float value);
    void change_fact(std::uint32_t agent, Fact fact, Audience audience, bool asserts);
    void serve_searches();
    void hand_out_goals();
};

inline float as_float(std::uint32_t word) {
    return std::bit_cast<float>(word);
}
inline std::uint32_t as_word(float number) {
    return std::bit_cast<std::uint32_t>(number);
}
/// From 0 to 1, and 0 for a NaN.
inline float saturate(float value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/// Runs one agent's nodes. A node that is not running has zeros in the words that a halt clears, and no node
/// is ticked twice in a turn, but for a rule, which has a limit.
class Turn {
public:
    Turn(Minds& minds, std::uint32_t agent, const Game& game, float seconds = 0)
        : minds_(minds),
          tables_(minds.tables),
          nodes_(tables_.nodes.data()),
          tests_(tables_.tests.data()),
          words_(minds.words_of(agent)),
          values_(minds.values_of(agent)),
          game_(game),
          agent_(agent),
          seconds_(seconds),
          now_(static_cast<std::uint32_t>((minds.agents[agent].microseconds + 500) / 1000)) {
        const float* team = minds.team_values_of(minds.agents[agent].team);
        for (std::uint32_t key = tables_.settings.own_key_count; key < tables_.settings.key_count; ++key)
            values_[key] = *team++;
    }

    Outcome tick(std::uint32_t node);
    /// Aborts the running actions from this node down. Unless it is to resume, all there start afresh.
    void halt(std::uint32_t node, bool to_resume = false);

    bool holds(baked::ConditionRef condition) const {
        return ovenbird::holds({tests_, tables_.tests.size()}, condition,
                               {values_, tables_.settings.key_count});
    }
    std::uint32_t* words(std::uint32_t node) const { return words_ + nodes_[node].state; }
    /// The product of the considerations, or with `least` the least of them.
    float consider(format::Range considerations, bool least = false) const;

    void begin_search();
    void end_search(Search::End end);

private:
    /// A node's children, for a range-based loop.
    struct Children {
        const format::Node* nodes;
        std::uint32_t at;
        std::uint32_t last;

        Children begin() const { return *this; }
        std::uint32_t end() const { return last; }
        std::uint32_t operator*() const { return at; }
        void operator++() { at = nodes[at].end; }
        bool operator!=(std::uint32_t limit) const { return at < limit; }
    };
    Children children(std::uint32_t node) const { return {nodes_, node + 1, nodes_[node].end}; }

    std::uint32_t deadline(std::uint32_t milliseconds) const {
        return now_ + milliseconds == 0 ? 1 : now_ + milliseconds;
    }
    bool is_due(std::uint32_t time) const { return static_cast<std::int32_t>(now_ - time) >= 0; }
    Outcome report(std::uint32_t node, Outcome outcome) const {
        if (game_.visit != nullptr) [[unlikely]]
            game_.visit(game_.user, AgentIndex{agent_}, NodeIndex{node}, outcome);
        return outcome;
    }
    float read(const format::Operand& operand, const Row* row) const;
    void apply(format::Range changes, const Row* row, bool skip_inputs);

    // trees.cpp
    Outcome tick_inline(std::uint32_t node);
    Outcome call(std::uint32_t node, Phase phase);
    Outcome act(std::uint32_t node);
    Outcome guard(std::uint32_t node);
    std::uint32_t pass_conditions(std::uint32_t first, std::uint32_t end, bool wanted) const;
    Outcome composite(std::uint32_t node);
    std::uint32_t woken_branch(std::uint32_t selector, std::uint32_t running);
    Outcome parallel(std::uint32_t node);
    Outcome if_else(std::uint32_t node);
    Outcome other(std::uint32_t node);

    // deciders.cpp
    Outcome machine(std::uint32_t node);
    const format::Transition* choose_transition(std::uint32_t machine, std::uint32_t state);
    std::uint32_t follow(const format::Transition& transition, std::uint32_t state);
    Outcome utility(std::uint32_t node);
    float score_objects(std::uint32_t option);
    Outcome rules(std::uint32_t node);
    bool fire(std::uint32_t rule);
    Outcome vehicle(std::uint32_t node);

    // planning.cpp
    Outcome planner(std::uint32_t node);
    void follow_plan(std::uint32_t planner);
    void want(std::uint32_t planner, std::uint32_t goal);
    void bar(std::uint32_t node, std::uint32_t planner);
    bool is_barred(std::uint32_t node);

    Minds& minds_;
    const Tables& tables_;
    const format::Node* const nodes_;
    const baked::Test* const tests_;
    std::uint32_t* const words_;
    float* const values_;
    const Game game_;
    const std::uint32_t agent_;
    const float seconds_;
    const std::uint32_t now_;
};

}  // namespace ovenbird::behaviour
