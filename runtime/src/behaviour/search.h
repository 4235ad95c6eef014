// A* over the values of blackboard keys, which stops when its budget is spent and goes on later.
#pragma once

#include "runtime/src/behaviour/tables.h"
#include "runtime/src/core/buffer.h"

namespace ovenbird::behaviour {

class Search {
public:
    enum class End : std::uint8_t { not_yet, found, impossible, too_large };

    [[nodiscard]] bool allocate(const Tables& tables, std::uint32_t states, const Allocator& allocator);

    /// Then `allow` each step that the plan may use.
    void start(const format::Goal& goal, const float* blackboard);
    void allow(std::uint32_t step) { steps_[step_count_++] = step; }
    /// Takes one from the budget for each state that it expands.
    End run(std::uint32_t& budget);
    /// After `found`: writes a planner's size, cost and steps.
    void deliver(std::uint32_t* planner) const;

private:
    struct State {
        float cost;
        float bound;  ///< On the cost of a whole plan through it.
        std::uint32_t parent;
        std::uint32_t step;
        std::uint32_t slot;  ///< In the table, which holds the cheapest state with these values.
    };

    bool holds(baked::ConditionRef condition) const;
    bool is_later(std::uint32_t a, std::uint32_t b) const;
    void restore(std::uint32_t state);
    bool reach(float cost, std::uint32_t parent, std::uint32_t step);

    const Tables* tables_ = nullptr;
    const format::Goal* goal_ = nullptr;
    Buffer<State> states_;  ///< State 0 stands for none.
    Buffer<float> values_;
    Buffer<float> blackboard_;
    Buffer<std::uint32_t> table_;
    Buffer<std::uint32_t> open_;
    Buffer<std::uint32_t> steps_;
    std::uint32_t state_count_ = 1;
    std::uint32_t open_count_ = 0;
    std::uint32_t step_count_ = 0;
    std::uint32_t last_ = 0;
};

}  // namespace ovenbird::behaviour
