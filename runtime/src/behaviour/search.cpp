#include "runtime/src/behaviour/search.h"

#include <algorithm>
#include <bit>

#include "runtime/src/core/condition.h"

namespace ovenbird::behaviour {

bool Search::allocate(const Tables& tables, std::uint32_t states, const Allocator& allocator) {
    tables_ = &tables;
    if (tables.goals.empty()) return true;
    std::size_t keys = 0;
    std::size_t steps = 0;
    for (const format::Goal& goal : tables.goals) {
        keys = std::max<std::size_t>(keys, goal.keys.count);
        steps = std::max<std::size_t>(steps, goal.steps.count);
    }
    const std::size_t count = std::size_t{states} + 1;
    return states_.allocate(allocator, count) && values_.allocate(allocator, count * keys) &&
           blackboard_.allocate(allocator, tables.settings.key_count) && open_.allocate(allocator, count) &&
           table_.allocate(allocator, std::bit_ceil(2 * count)) && steps_.allocate(allocator, steps);
}

bool Search::holds(baked::ConditionRef condition) const {
    return ovenbird::holds(tables_->tests, condition, {blackboard_.begin(), blackboard_.size()});
}

/// Of equal bounds the state that has come furthest goes first, and then the oldest.
bool Search::is_later(std::uint32_t a, std::uint32_t b) const {
    if (states_[a].bound != states_[b].bound) return states_[a].bound > states_[b].bound;
    return states_[a].cost != states_[b].cost ? states_[a].cost < states_[b].cost : a > b;
}

void Search::restore(std::uint32_t state) {
    const float* value = values_.begin() + std::size_t{state} * goal_->keys.count;
    for (const std::uint32_t key : part(tables_->indices, goal_->keys)) blackboard_[key] = *value++;
}

/// Opens the blackboard as a state, unless it is known at no greater cost. False when there is no room.
bool Search::reach(float cost, std::uint32_t parent, std::uint32_t step) {
    const std::span<const std::uint32_t> keys = part(tables_->indices, goal_->keys);
    std::uint64_t hash = 0;
    for (const std::uint32_t key : keys)
        hash = std::rotl(
            (hash ^ std::bit_cast<std::uint32_t>(blackboard_[key] + 0.0F)) * 0x9E3779B97F4A7C15ULL, 27);
    const auto is_it = [&](std::uint32_t state) {
        const float* value = values_.begin() + state * keys.size();
        for (const std::uint32_t key : keys) {
            if (blackboard_[key] != *value++) return false;
        }
        return true;
    };
    const std::size_t last = table_.size() - 1;
    std::size_t slot = hash & last;
    while (table_[slot] != 0 && !is_it(table_[slot])) slot = (slot + 1) & last;
    if (table_[slot] != 0 && states_[table_[slot]].cost <= cost) return true;
    if (state_count_ == states_.size()) return false;

    float rest = 0;
    for (const format::Hint& hint : part(tables_->hints, goal_->hints)) {
        if (hint.cost > rest && !holds(hint.condition)) rest = hint.cost;
    }
    const std::uint32_t state = table_[slot] = state_count_++;
    states_[state] = {cost, cost + rest, parent, step, static_cast<std::uint32_t>(slot)};
    float* value = values_.begin() + state * keys.size();
    for (const std::uint32_t key : keys) *value++ = blackboard_[key];
    open_[open_count_++] = state;
    std::push_heap(open_.begin(), open_.begin() + open_count_,
                   [&](auto a, auto b) { return is_later(a, b); });
    return true;
}

void Search::start(const format::Goal& goal, const float* blackboard) {
    for (; state_count_ > 1; --state_count_) table_[states_[state_count_ - 1].slot] = 0;
    goal_ = &goal;
    open_count_ = step_count_ = 0;
    std::copy_n(blackboard, blackboard_.size(), blackboard_.begin());
    reach(0, 0, 0);
}

Search::End Search::run(std::uint32_t& budget) {
    while (budget > 0) {
        if (open_count_ == 0) return End::impossible;
        std::pop_heap(open_.begin(), open_.begin() + open_count_,
                      [&](auto a, auto b) { return is_later(a, b); });
        last_ = open_[--open_count_];
        if (table_[states_[last_].slot] != last_) continue;
        --budget;
        restore(last_);
        if (holds(goal_->wants)) return End::found;
        for (const std::uint32_t index : std::span(steps_.begin(), step_count_)) {
            const format::Node& step = tables_->nodes[index];
            if (!holds(step.condition)) continue;
            for (const format::Change& change : part(tables_->changes, step.items)) {
                const format::Operand& operand = change.operand;
                const float value =
                    operand.source == operand.kKey ? blackboard_[operand.index] : operand.constant;
                blackboard_[change.key] = change.adds != 0 ? blackboard_[change.key] + value : value;
            }
            if (!reach(states_[last_].cost + step.value, last_, index)) return End::too_large;
            restore(last_);
        }
    }
    return open_count_ == 0 ? End::impossible : End::not_yet;
}

void Search::deliver(std::uint32_t* planner) const {
    std::uint32_t size = 0;
    for (std::uint32_t state = last_; state > 1; state = states_[state].parent) ++size;
    planner[kSize] = std::min(size, kPlanSteps);
    planner[kCost] = std::bit_cast<std::uint32_t>(states_[last_].cost);
    for (std::uint32_t state = last_; size-- > 0; state = states_[state].parent) {
        if (size < kPlanSteps) planner[kSteps + size] = states_[state].step;
    }
}

}  // namespace ovenbird::behaviour
