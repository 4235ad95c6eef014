// An asset's arrays, and the words of state that each type of node keeps.
#pragma once

#include <ovenbird/behaviour.h>

#include "formats/baked/behaviour.h"

namespace ovenbird::behaviour {

namespace format = baked::behaviour;

static_assert(format::kFields == kMaxFields);
inline constexpr std::uint32_t kRowSize = kMaxPatterns * kMaxFields;

template <class Handle>
constexpr std::uint32_t index_of(Handle handle) {
    return static_cast<std::uint32_t>(handle);
}

constexpr NodeType type_of(const format::Node& node) {
    return static_cast<NodeType>(node.type);
}

template <class T>
std::span<const T> part(std::span<const T> all, format::Range range) {
    return {all.data() + range.first, range.count};
}

struct Tables {
    Allocator allocator;
    std::uint64_t checksum = 0;
    format::Settings settings{};
    std::uint32_t state_words = 0;  ///< Of the behaviour that takes most.
    std::span<const char> text;
    std::span<const format::Key> keys;
    std::span<const baked::StringRef> choices;
    std::span<const format::Signature> actions;
    std::span<const format::Signature> relations;
    std::span<const format::Behaviour> behaviours;
    std::span<const format::Node> nodes;
    std::span<const format::Label> labels;
    std::span<const baked::Test> tests;
    std::span<const float> arguments;
    std::span<const KeyIndex> argument_keys;
    std::span<const format::Change> changes;
    std::span<const CurvePoint> points;
    std::span<const format::Consideration> considerations;
    std::span<const format::Motive> motives;
    std::span<const format::Reach> reaches;
    std::span<const format::Transition> transitions;
    std::span<const format::Goal> goals;
    std::span<const format::Hint> hints;
    std::span<const std::uint32_t> indices;
    std::span<const format::Wire> wires;
    std::span<const format::Rule> rules;
    std::span<const format::Deed> deeds;
    std::span<const format::Alpha> alphas;
    std::span<const format::Junction> junctions;
    std::span<const baked::Test> match_tests;

    std::string_view operator[](baked::StringRef name) const {
        return {text.data() + name.offset, name.size};
    }
    bool is_child(std::uint32_t node, std::uint32_t parent) const {
        return node < nodes.size() && labels[node].parent == parent;
    }
    bool is_child(std::uint32_t node, std::uint32_t parent, NodeType type) const {
        return is_child(node, parent) && type_of(nodes[node]) == type;
    }
    /// A goal of the planner, or of one of its team goals.
    bool is_goal(std::uint32_t node, std::uint32_t planner) const {
        return node < nodes.size() && type_of(nodes[node]) == NodeType::goal &&
               (is_child(node, planner) || is_child(labels[node].parent, planner));
    }
    /// Whether the key's type can hold the value.
    bool fits(std::uint32_t key, float value) const;
    /// With no points, x.
    float through(format::Range curve, float x) const;
};

/// Verifies everything.
Status open_tables(std::span<const std::byte> bytes, Tables& tables);

// A word that names a node holds its index, or 0 for none. Composites, machines, utilities and rules name
// their running child in word 0. A deadline is a time in milliseconds, or 0 for none.
enum GuardBit : std::uint8_t { kGuardRunning = 1, kGuardHeld = 2 };
enum StateWord : std::uint8_t { kBelow, kEnded, kSuspended, kEntered, kDegree, kStateWords };
enum PlannerWord : std::uint8_t { kGoal, kWanted, kStep, kPosition, kSize, kCost, kSteps };

struct Words {
    std::uint8_t all;
    std::uint8_t cleared;  ///< When the node is halted. The others last.
};

constexpr Words words_of(const format::Node& node) {
    using enum NodeType;
    switch (type_of(node)) {
        case sequence:
            return {1, (node.flags & format::Node::kRemembers) != 0 ? std::uint8_t{0} : std::uint8_t{1}};
        case action:
        case wait:
        case selector:
        case if_else:
        case guard:
        case repeat:
        case retry:
        case timeout:
        case machine:
        case rules:
        case sensor:
        case motor:
            return {1, 1};
        case parallel:
            return (node.flags & format::Node::kNarrow) != 0 ? Words{1, 1} : Words{2, 2};
        case utility:
        case unit:
            return {2, 2};
        case cooldown:
        case step:
        case goal:
        case team_goal:
        case rule:
            return {1, 0};
        case option:
            return {2, 0};
        case state:
            return {kStateWords, kStateWords};
        case planner:
            return {kSteps + kPlanSteps, kSteps + kPlanSteps};
        default:
            return {0, 0};
    }
}

}  // namespace ovenbird::behaviour
