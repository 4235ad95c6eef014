// The words that behaviours' sources, assets and runtime share. Values never change; new ones go at the end.
#pragma once

#include <cstdint>

namespace ovenbird::behaviour {

enum class Outcome : std::uint8_t { success, failure, running };

/// As ValueType, and a point, which takes three floats in a row.
enum class KeyType : std::uint8_t { number, flag, choice, point };

enum class NodeType : std::uint8_t {
    // Leaves. In an asset, a subtree has a copy of its behaviour as its child.
    action,
    condition,
    set,
    wait,
    succeed,
    fail,
    subtree,
    // Composites.
    sequence,
    selector,
    parallel,
    if_else,
    // Decorators.
    guard,
    invert,
    force_success,
    force_failure,
    repeat,
    retry,
    timeout,
    cooldown,
    // The other deciders, each followed by its parts.
    machine,
    state,
    utility,
    option,
    planner,
    step,
    goal,
    team_goal,
    rules,
    rule,
    vehicle,
    sensor,
    unit,
    motor,
};
inline constexpr std::uint32_t kNodeTypeCount = 33;

/// What a guard stops when its condition changes: its own child, a later branch of its selector, or both.
enum class Abort : std::uint8_t { none, self, lower, both };

/// `succeed` and `fail` end the machine.
enum class TransitionMode : std::uint8_t { go, push, pop, succeed, fail };

/// How the state's child must have ended for a transition to be taken.
enum class Trigger : std::uint8_t { any_time, success, failure, done };

/// Who learns or forgets a fact.
enum class Audience : std::uint8_t { self, team, everyone };

struct CurvePoint {
    float x = 0;
    float y = 0;

    friend constexpr bool operator==(CurvePoint, CurvePoint) = default;
};

/// The decider that a part belongs in. A node that is no part gives itself.
constexpr NodeType owner_of(NodeType type) {
    using enum NodeType;
    if (type > vehicle) return vehicle;
    if (type == rule) return rules;
    if (type > planner && type < rules) return planner;
    if (type == option) return utility;
    return type == state ? machine : type;
}

constexpr bool may_hold(NodeType parent, NodeType child) {
    using enum NodeType;
    if (parent == team_goal) return child == goal;
    if (parent == machine || parent == utility || parent == planner || parent == rules || parent == vehicle)
        return child != parent && owner_of(child) == parent;
    return parent > subtree && parent != goal && parent < vehicle && owner_of(child) == child;
}

struct ChildRange {
    std::uint32_t least = 0;
    std::uint32_t most = 0;
};

/// In a source.
constexpr ChildRange child_range(NodeType type) {
    using enum NodeType;
    if (type <= subtree || type == goal || type > vehicle) return {0, 0};
    if (type == parallel) return {1, 32};
    if (type == if_else) return {2, 3};
    if (type >= guard && type <= cooldown) return {1, 1};
    if (type != team_goal && owner_of(type) != type) return {0, 1};
    return {1, UINT32_MAX};
}

}  // namespace ovenbird::behaviour
