// The nodes of behaviour trees, and the dispatch to every other decider.
#include <algorithm>

#include "runtime/src/behaviour/minds.h"

namespace ovenbird::behaviour {

using format::Node;

float Turn::read(const format::Operand& operand, const Row* row) const {
    if (operand.source == operand.kKey) return values_[operand.index];
    return operand.source == operand.kField && row != nullptr ? (*row)[operand.index] : operand.constant;
}

void Turn::apply(format::Range changes, const Row* row, bool skip_inputs) {
    for (const format::Change& change : part(tables_.changes, changes)) {
        if (skip_inputs && tables_.keys[change.key].input != 0) continue;
        const float value = read(change.operand, row) + (change.adds != 0 ? values_[change.key] : 0);
        if (tables_.fits(change.key, value)) minds_.write(agent_, change.key, value);
    }
}

inline Outcome Turn::call(std::uint32_t index, Phase phase) {
    if (game_.act == nullptr) return Outcome::failure;
    const Node& node = nodes_[index];
    Call request{AgentIndex{agent_},
                 ActionIndex{node.number},
                 NodeIndex{index},
                 phase,
                 seconds_,
                 part(tables_.arguments, node.items),
                 part(tables_.argument_keys, node.items)};
    std::array<float, kMaxArguments> arguments;
    if ((node.flags & Node::kReadsKeys) != 0) {
        for (std::uint32_t at = 0; at < node.items.count; ++at) {
            const KeyIndex key = request.keys[at];
            arguments[at] = key == KeyIndex::none ? request.arguments[at] : values_[index_of(key)];
        }
        request.arguments = {arguments.data(), node.items.count};
    }
    const Outcome outcome = game_.act(game_.user, request);
    return outcome <= Outcome::running ? outcome : Outcome::failure;
}

Outcome Turn::act(std::uint32_t node) {
    std::uint32_t& running = *words(node);
    const Outcome outcome = call(node, running != 0 ? Phase::update : Phase::start);
    running = outcome == Outcome::running ? 1 : 0;
    return outcome;
}

void Turn::halt(std::uint32_t first, bool to_resume) {
    for (std::uint32_t index = first; index < nodes_[first].end; ++index) {
        const Node& node = nodes_[index];
        if (type_of(node) == NodeType::action && std::exchange(*words(index), 0) != 0)
            call(index, Phase::abort);
        if (type_of(node) == NodeType::planner) want(index, 0);
        if (type_of(node) == NodeType::motor && std::exchange(*words(index), 0) != 0)
            minds_.write(agent_, node.number, 0);
        if (to_resume) continue;
        for (std::uint32_t word = words_of(node).cleared; word-- > 0;) words(index)[word] = 0;
    }
}

/// Inline in a composite's loop, the commonest nodes cost no call.
[[gnu::always_inline]] inline Outcome Turn::tick_inline(std::uint32_t index) {
    const Node& node = nodes_[index];
    const NodeType type = type_of(node);
    Outcome outcome = Outcome::failure;
    if (type == NodeType::condition) {
        outcome = holds(node.condition) ? Outcome::success : Outcome::failure;
    } else if (type == NodeType::action) {
        outcome = act(index);
    } else if (type == NodeType::sequence || type == NodeType::selector) {
        outcome = composite(index);
    } else if (type == NodeType::guard) {
        outcome = guard(index);
    } else {
        outcome = other(index);
    }
    return report(index, outcome);
}

Outcome Turn::tick(std::uint32_t node) {
    return tick_inline(node);
}

inline Outcome Turn::guard(std::uint32_t index) {
    const Node& node = nodes_[index];
    std::uint32_t& word = *words(index);
    const bool running = (word & kGuardRunning) != 0;
    if ((!running || (node.flags & Node::kAbortsSelf) != 0) && !holds(node.condition)) {
        if (running) halt(index);
        word = 0;
        return Outcome::failure;
    }
    const Outcome outcome = tick(index + 1);
    word = outcome == Outcome::running ? kGuardHeld | kGuardRunning : kGuardHeld;
    return outcome;
}

/// The first branch before the running one whose guard's condition has turned true, or else the running one.
inline std::uint32_t Turn::woken_branch(std::uint32_t selector, std::uint32_t running) {
    for (std::uint32_t branch = selector + 1; branch < running; branch = nodes_[branch].end) {
        std::uint32_t top = branch;
        while (type_of(nodes_[top]) == NodeType::subtree) ++top;
        const Node& node = nodes_[top];
        if (type_of(node) != NodeType::guard || (node.flags & Node::kAbortsLower) == 0) continue;
        if (!holds(node.condition)) {
            *words(top) = 0;
        } else if (*words(top) == 0) {
            halt(running);
            return branch;
        }
    }
    return running;
}

/// Skips the conditions from `first` on that one comparison with a constant shows to be as wanted. Most are
/// of that form, and this is quicker than ticking them. The blackboard holds no NaN.
inline std::uint32_t Turn::pass_conditions(std::uint32_t first, std::uint32_t end, bool wanted) const {
    const baked::ConditionRef answer = wanted ? baked::kAlways : baked::kNever;
    for (; first < end && type_of(nodes_[first]) == NodeType::condition; ++first) {
        if (nodes_[first].condition >= baked::kNever) break;
        const baked::Test& test = tests_[nodes_[first].condition];
        if (test.right != test.kConstant) break;
        const float value = values_[test.left];
        const std::uint32_t standing = value < test.constant   ? test.kLess
                                       : value > test.constant ? test.kGreater
                                                               : test.kEqual;
        if (((standing & test.passes) != 0 ? test.if_true : test.if_false) != answer) break;
    }
    return first;
}

Outcome Turn::composite(std::uint32_t index) {
    const Node& node = nodes_[index];
    const Outcome goes_on = type_of(node) == NodeType::sequence ? Outcome::success : Outcome::failure;
    std::uint32_t& word = *words(index);
    std::uint32_t running = word;
    std::uint32_t child = index + 1;
    if (running != 0 && (node.flags & Node::kReactive) == 0)
        child = running = (node.flags & Node::kWatches) != 0 ? woken_branch(index, running) : running;
    Outcome outcome = goes_on;
    const std::uint32_t end = node.end;
    for (; child < end; child = nodes_[child].end) {
        if (game_.visit == nullptr) child = pass_conditions(child, end, goes_on == Outcome::success);
        if (child == end || (outcome = tick_inline(child)) != goes_on) break;
    }
    if (child < running) halt(running);
    const bool stays =
        outcome == Outcome::running || (outcome != goes_on && (node.flags & Node::kRemembers) != 0);
    word = stays ? child : 0;
    return outcome;
}

Outcome Turn::parallel(std::uint32_t index) {
    const Node& node = nodes_[index];
    // Two bits for each child say whether it has succeeded or failed.
    constexpr std::uint64_t kSuccesses = 0x5555555555555555;
    std::uint32_t* const own = words(index);
    const bool is_wide = (node.flags & Node::kNarrow) == 0;
    std::uint64_t ended = own[0] | (is_wide ? std::uint64_t{own[1]} << 32 : 0);
    std::uint32_t shift = 0;
    for (const std::uint32_t child : children(index)) {
        const Outcome outcome = (ended >> shift & 3) == 0 ? tick(child) : Outcome::running;
        if (outcome != Outcome::running) {
            ended |= std::uint64_t{1} << (shift + index_of(outcome));
            const bool won = static_cast<std::uint32_t>(std::popcount(ended & kSuccesses)) >= node.number;
            if (won || static_cast<float>(std::popcount(ended & ~kSuccesses)) >= node.value) {
                halt(index);
                return won ? Outcome::success : Outcome::failure;
            }
        }
        shift += 2;
    }
    own[0] = static_cast<std::uint32_t>(ended);
    if (is_wide) own[1] = static_cast<std::uint32_t>(ended >> 32);
    return Outcome::running;
}

Outcome Turn::if_else(std::uint32_t index) {
    const Node& node = nodes_[index];
    const std::uint32_t question = index + 1;
    std::uint32_t& word = *words(index);
    std::uint32_t branch = word;
    if (branch <= question || (node.flags & Node::kReactive) != 0) {
        const Outcome answer = tick(question);
        branch = answer == Outcome::running ? question : nodes_[question].end;
        if (answer == Outcome::failure) branch = nodes_[branch].end;
        if (word > question && word != branch) halt(word);
    }
    Outcome outcome = Outcome::running;
    if (branch != question) outcome = branch < node.end ? tick(branch) : Outcome::failure;
    word = outcome == Outcome::running ? branch : 0;
    return outcome;
}

Outcome Turn::other(std::uint32_t index) {
    using enum Outcome;
    const Node& node = nodes_[index];
    const NodeType type = type_of(node);
    std::uint32_t* const word = words(index);
    switch (type) {
        case NodeType::set:
            apply(node.items, nullptr, false);
            return success;
        case NodeType::fail:
            return failure;
        case NodeType::wait:
            if (*word == 0) *word = deadline(node.number);
            if (node.number != 0 && !is_due(*word)) return running;
            *word = 0;
            return success;
        case NodeType::timeout:
            if (*word == 0) {
                *word = deadline(node.number);
            } else if (is_due(*word)) {
                halt(index);
                return failure;
            }
            break;
        case NodeType::cooldown:
            if (*word != 0 && !is_due(*word)) return failure;
            *word = 0;
            break;
        case NodeType::parallel:
            return parallel(index);
        case NodeType::if_else:
            return if_else(index);
        case NodeType::machine:
            return machine(index);
        case NodeType::utility:
            return utility(index);
        case NodeType::planner:
            return planner(index);
        case NodeType::rules:
            return rules(index);
        case NodeType::vehicle:
            return vehicle(index);
        default:
            break;
    }
    const Outcome outcome = index + 1 < node.end ? tick(index + 1) : success;
    if (outcome == running) return running;
    switch (type) {
        case NodeType::invert:
            return outcome == success ? failure : success;
        case NodeType::force_success:
            return success;
        case NodeType::force_failure:
            return failure;
        case NodeType::repeat:
        case NodeType::retry:
            // The next round waits for the next tick, so an instant child cannot hang the game.
            if (outcome == (type == NodeType::repeat ? success : failure) &&
                (node.number == 0 || ++*word < node.number))
                return running;
            [[fallthrough]];
        case NodeType::timeout:
            *word = 0;
            return outcome;
        case NodeType::cooldown:
            *word = node.number == 0 ? 0 : deadline(node.number);
            return outcome;
        default:
            return outcome;
    }
}

}  // namespace ovenbird::behaviour
