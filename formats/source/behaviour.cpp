#include "formats/source/behaviour.h"

#include <fmt/format.h>

#include <map>

namespace ovenbird::source {
namespace {

using behaviour::NodeType;
using Words = std::vector<std::string>;

std::string joined(const Words& words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string value_words(const BehaviourValue& value) {
    if (const auto* reference = std::get_if<BlackboardRef>(&value)) return as_words(reference->key);
    if (const auto* text = std::get_if<std::string>(&value)) return as_words(*text);
    return json::write_line(value_to_json(value));
}

void add_changes(const BehaviourNode& node, Words& words) {
    for (const BehaviourBinding& change : node.set)
        words.push_back(fmt::format("{} = {}", as_words(change.id), value_words(change.value)));
    for (const BehaviourBinding& change : node.add)
        words.push_back(fmt::format("{} += {}", as_words(change.id), value_words(change.value)));
}

std::string call_words(std::string_view id, const BehaviourBindings& bindings) {
    Words words;
    for (const BehaviourBinding& binding : bindings)
        words.push_back(fmt::format("{} {}", as_words(binding.id), value_words(binding.value)));
    return words.empty() ? as_words(id) : fmt::format("{}: {}", as_words(id), joined(words));
}

std::string fact_words(const BehaviourFact& fact) {
    Words words;
    for (const BehaviourBinding& field : fact.fields) words.push_back(value_words(field.value));
    return fmt::format("{}{}({})", fact.absent ? "no " : "", as_words(fact.relation), joined(words));
}

}  // namespace

std::span<const std::string_view> fields_of(NodeType type) {
    using enum NodeType;
    static const std::map<NodeType, std::vector<std::string_view>> kFields{
        {action, {"do", "with"}},
        {condition, {"when"}},
        {set, {"set", "add"}},
        {wait, {"seconds"}},
        {subtree, {"behaviour"}},
        {sequence, {"reactive", "remember"}},
        {selector, {"reactive"}},
        {parallel, {"count", "failures"}},
        {if_else, {"reactive"}},
        {guard, {"when", "abort"}},
        {repeat, {"count"}},
        {retry, {"count"}},
        {timeout, {"seconds"}},
        {cooldown, {"seconds"}},
        {machine, {"transitions"}},
        {state, {"final", "transitions"}},
        {utility, {"seconds", "inertia"}},
        {option, {"when", "weight", "considerations", "key", "falloff"}},
        {planner, {"seconds"}},
        {step, {"when", "set", "add", "cost"}},
        {goal, {"when", "wants", "count", "considerations"}},
        {team_goal, {"when"}},
        {rules, {"count"}},
        {rule, {"match", "when", "set", "add", "assert", "retract"}},
        {sensor, {"key", "wires"}},
        {unit, {"threshold", "wires"}},
        {motor, {"key", "bias"}}};
    const auto found = kFields.find(type);
    return found == kFields.end() ? std::span<const std::string_view>() : found->second;
}

std::vector<Variable> variables_of(std::span<const BehaviourKey> keys) {
    std::vector<Variable> variables;
    for (const BehaviourKey& key : keys) {
        if (key.type != behaviour::KeyType::point) {
            variables.push_back({key.id, key.label, ValueType(key.type), key.unit, key.choices, key.origin});
            continue;
        }
        for (const char* axis : {".x", ".y", ".z"})
            variables.push_back({.id = key.id + axis, .unit = key.unit, .origin = key.origin});
    }
    return variables;
}

std::string summary_of(const BehaviourNode& node, std::span<const Variable> variables) {
    Words words;
    const auto say = [&](bool wanted, std::string text) {
        if (wanted) words.push_back(std::move(text));
    };
    for (const std::string_view key : fields_of(node.type)) {
        if (key == "do") say(true, call_words(node.action, node.with));
        if (key == "behaviour") say(true, as_words(node.behaviour));
        if (key == "key") say(!node.key.empty(), as_words(node.key));
        if (key == "when") say(!node.when.empty(), "if " + to_words(node.when, variables));
        if (key == "wants") say(true, "wants " + to_words(node.wants, variables));
        if (key == "set") add_changes(node, words);
        if (key == "abort")
            say(node.abort != behaviour::Abort::none,
                fmt::format("aborts {}", kAbortNames[std::size_t(node.abort)]));
        if (key == "reactive") say(node.reactive, "reactive");
        if (key == "remember") say(node.remember, "remembers");
        if (key == "final") say(node.final, "final");
        if (key == "count") say(node.count > 0, fmt::format("×{}", node.count));
        if (key == "seconds") say(node.seconds > 0, fmt::format("{} s", node.seconds));
        if (key == "weight") say(node.weight != 1, fmt::format("weight {}", node.weight));
        if (key == "cost") say(true, fmt::format("cost {}", node.cost));
        if (key == "threshold") say(true, fmt::format("fires from {}", node.threshold));
        if (key == "bias") say(node.bias != 0, fmt::format("bias {}", node.bias));
        if (key == "considerations") {
            for (const BehaviourConsideration& each : node.considerations)
                say(true, "by " + as_words(each.key));
        }
        if (key == "match") {
            for (const BehaviourFact& fact : node.match) say(true, fact_words(fact));
        }
        if (key == "assert") {
            for (const BehaviourFact& fact : node.asserts) say(true, "+" + fact_words(fact));
            for (const BehaviourFact& fact : node.retracts) say(true, "−" + fact_words(fact));
        }
    }
    return joined(words);
}

std::string summary_of(const BehaviourTransition& transition, std::span<const Variable> variables) {
    Words words;
    if (transition.mode != behaviour::TransitionMode::go)
        words.emplace_back(kTransitionModeNames[std::size_t(transition.mode)]);
    if (transition.on != behaviour::Trigger::any_time)
        words.push_back(fmt::format("on {}", kTriggerNames[std::size_t(transition.on)]));
    if (transition.after > 0) words.push_back(fmt::format("after {} s", transition.after));
    if (!transition.when.empty()) words.push_back(to_words(transition.when, variables));
    for (const BehaviourConsideration& each : transition.fuzzy) words.push_back("~" + as_words(each.key));
    if (transition.rate > 0) words.push_back(fmt::format("{} a second", transition.rate));
    return joined(words);
}

}  // namespace ovenbird::source
