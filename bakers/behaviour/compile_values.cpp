// Compiles keys, actions and the values that are given to them.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/behaviour/compiler.h"

namespace ovenbird::behaviour {
namespace {

using format::Operand;
using source::BehaviourKey;
using source::BehaviourValue;

std::uint32_t width_of(const BehaviourKey& key) {
    return key.type == KeyType::point ? 3 : 1;
}

BehaviourValue initial_of(const BehaviourKey& key) {
    if (key.initial) return *key.initial;
    if (key.type == KeyType::point) return Vec3();
    return std::visit([](const auto& value) { return BehaviourValue(value); },
                      source::default_value(source::variables_of({&key, 1}).front()));
}

}  // namespace

void Compiler::add_key(const BehaviourKey& key) {
    const std::vector<source::Variable> parts = source::variables_of({&key, 1});
    check_variable({key.id, "", parts.front().type, "", key.choices, key.origin}, complainer());
    if (key.initial && std::holds_alternative<source::BlackboardRef>(*key.initial)) {
        complain("condition.type-mismatch", fmt::format("\"{}\" must start as a constant", key.id),
                 key.origin.place);
    }
    const Operands initial = operands(initial_of(key), key);
    const format::Range choices{size_of(choices_), size_of(key.choices)};
    for (const std::string& choice : key.choices) choices_.push_back(text_.add(choice));
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        keys_.push_back({text_.add(axis == 0 ? key.id : parts[axis].id),
                         index_of(axis == 0 ? key.type : KeyType::number), key.input ? 1U : 0U,
                         initial[axis].constant, choices});
    }
}

format::Signature Compiler::add_signature(const std::string& id, std::span<const BehaviourKey> keys) {
    const std::uint32_t first = size_of(keys_);
    for (const BehaviourKey& key : keys) add_key(key);
    return {text_.add(id), since(first, keys_)};
}

void Compiler::add_vocabulary() {
    for (const BehaviourKey& key : blackboard_) {
        focus(key.id, key.origin, "key");
        const auto name = [&](const std::string& id, Slot slot) {
            if (!slots_.emplace(id, std::move(slot)).second)
                complain("source.duplicate-id", fmt::format("\"{}\" names a key and a part of a point", id));
        };
        std::uint32_t index = size_of(keys_);
        name(key.id, {index, key});
        if (key.type == KeyType::point) {
            for (const source::Variable& axis : source::variables_of({&key, 1}))
                name(axis.id, {index++, {.id = axis.id}});
        }
        add_key(key);
        if (!key.team) settings_.own_key_count = size_of(keys_);
    }
    settings_.key_count = size_of(keys_);
    for (const source::BehaviourMotive& motive : file_.motives) {
        focus(motive.id, motive.origin, "key");
        const std::uint32_t key = number_key(motive.id);
        if (key >= settings_.own_key_count && slots_.contains(motive.id))
            complain("behaviour.team-motive",
                     "a motive belongs to one agent, so its key cannot be the team's");
        motives_.push_back({key, motive.decay, add_curve(motive.urgency)});
    }
    for (const source::BehaviourAction& action : file_.actions) {
        focus(action.id, action.origin, "action");
        actions_.push_back(add_signature(action.id, action.parameters));
        if (actions_.back().keys.count > kMaxArguments)
            complain("behaviour.too-large",
                     fmt::format("an action takes at most {} numbers, and a point is three", kMaxArguments));
        for (const std::string& key : action.writes) find_key(key);
    }
    for (const source::BehaviourRelation& relation : file_.relations) {
        focus(relation.id, relation.origin, "relation");
        relations_.push_back(add_signature(relation.id, relation.fields));
        if (std::ranges::count(relation.fields, KeyType::point, &BehaviourKey::type) > 0) {
            complain("condition.type-mismatch", "a fact's fields are numbers, flags and choices");
        } else if (relation.fields.size() > kMaxFields) {
            complain("behaviour.too-large", fmt::format("a fact has at most {} fields", kMaxFields));
        }
    }
}

const Compiler::Slot* Compiler::find_key(std::string_view id) {
    const auto found = slots_.find(id);
    if (found != slots_.end()) return &found->second;
    unknown("key", id, source::ids_of(blackboard_));
    return nullptr;
}

std::uint32_t Compiler::number_key(std::string_view id, bool or_flag) {
    const Slot* slot = find_key(id);
    if (slot == nullptr) return 0;
    if (slot->key.type != KeyType::number && !(or_flag && slot->key.type == KeyType::flag))
        complain("condition.type-mismatch",
                 fmt::format("the key \"{}\" must be a number{}", id, or_flag ? " or a flag" : ""));
    return slot->index;
}

/// One for each float of the target, also after an error.
Compiler::Operands Compiler::operands(const BehaviourValue& value, const BehaviourKey& target,
                                      const Slots* variables) {
    Operands out(width_of(target), Operand{});
    const auto take = [&](const Slot& slot, std::string_view name, std::uint32_t source) {
        if (slot.key.type != target.type || slot.key.choices != target.choices) {
            complain("condition.type-mismatch",
                     fmt::format("\"{}\" and \"{}\" do not take the same values", target.id, name));
            return;
        }
        for (std::uint32_t axis = 0; axis < out.size(); ++axis) out[axis] = {source, slot.index + axis, 0};
    };
    const auto* text = std::get_if<std::string>(&value);
    const auto* point = std::get_if<Vec3>(&value);
    if (const auto* reference = std::get_if<source::BlackboardRef>(&value)) {
        if (const Slot* slot = find_key(reference->key)) take(*slot, reference->key, Operand::kKey);
    } else if (variables != nullptr && text != nullptr && text->starts_with('?')) {
        if (const auto found = variables->find(*text); found != variables->end()) {
            take(found->second, *text, Operand::kField);
        } else {
            complain("behaviour.unbound-variable", fmt::format("no pattern gives \"{}\" a value", *text));
        }
    } else if ((point != nullptr) != (target.type == KeyType::point)) {
        complain("condition.type-mismatch", fmt::format("\"{}\" takes a {}, not {}", target.id,
                                                        source::kKeyTypeNames[index_of(target.type)],
                                                        json::write_line(source::value_to_json(value))));
    } else if (point != nullptr) {
        out = {{.constant = point->x}, {.constant = point->y}, {.constant = point->z}};
    } else {
        source::Literal literal = text != nullptr ? source::Literal(*text) : source::Literal(false);
        if (const auto* number = std::get_if<double>(&value)) literal = *number;
        if (const bool* flag = std::get_if<bool>(&value)) literal = *flag;
        out[0].constant =
            encode_value(literal, source::variables_of({&target, 1}).front(), place_, complainer());
    }
    return out;
}

void Compiler::check_bound(const source::BehaviourBindings& bindings, std::span<const BehaviourKey> keys,
                           std::string_view what) {
    for (const source::BehaviourBinding& binding : bindings) {
        if (source::find_by_id(keys, binding.id) == nullptr) unknown(what, binding.id, source::ids_of(keys));
    }
}

format::Range Compiler::add_curve(const source::ResponseCurve& curve) {
    if (!std::ranges::is_sorted(curve, {}, &CurvePoint::x))
        complain("behaviour.bad-curve", "a curve's points must go from left to right");
    const std::uint32_t first = size_of(points_);
    points_.insert(points_.end(), curve.begin(), curve.end());
    return since(first, points_);
}

format::Range Compiler::add_considerations(std::span<const source::BehaviourConsideration> considerations) {
    const std::uint32_t first = size_of(considerations_);
    for (const source::BehaviourConsideration& each : considerations)
        considerations_.push_back({number_key(each.key, true), add_curve(each.curve)});
    return since(first, considerations_);
}

format::Range Compiler::add_changes(const source::BehaviourNode& node, const Slots* variables) {
    const std::uint32_t first = size_of(changes_);
    for (const bool adds : {false, true}) {
        for (const source::BehaviourBinding& change : adds ? node.add : node.set) {
            const Slot* slot = find_key(change.id);
            if (slot == nullptr) continue;
            if (adds && slot->key.type != KeyType::point) number_key(change.id);
            std::uint32_t key = slot->index;
            for (const Operand& operand : operands(change.value, slot->key, variables))
                changes_.push_back({key++, adds ? 1U : 0U, operand});
        }
    }
    return since(first, changes_);
}

void Compiler::add_call(const source::BehaviourNode& from, format::Node& node) {
    const source::BehaviourAction* action = source::find_by_id(file_.actions, from.action);
    if (action == nullptr) return unknown("action", from.action, source::ids_of(file_.actions));
    node.number = static_cast<std::uint32_t>(action - file_.actions.data());
    check_bound(from.with, action->parameters, "parameter");
    const std::uint32_t first = size_of(arguments_);
    for (const BehaviourKey& parameter : action->parameters) {
        const source::BehaviourBinding* given = source::find_by_id(from.with, parameter.id);
        if (given == nullptr && !parameter.initial && !parameter.output)
            complain("behaviour.missing-value",
                     fmt::format("\"{}\" needs a value for \"{}\"", action->id, parameter.id));
        if (given != nullptr && parameter.output &&
            !std::holds_alternative<source::BlackboardRef>(given->value))
            complain(
                "condition.type-mismatch",
                fmt::format("\"{}\" is written by the action, so it takes {{\"key\": …}}", parameter.id));
        for (const Operand& operand :
             operands(given != nullptr ? given->value : initial_of(parameter), parameter)) {
            const bool is_key = operand.source == Operand::kKey;
            arguments_.push_back(operand.constant);
            argument_keys_.push_back(is_key ? KeyIndex{operand.index} : KeyIndex::none);
            if (is_key) node.flags |= format::Node::kReadsKeys;
            if (is_key && parameter.output) written_by_actions_.insert(operand.index);
        }
    }
    node.items = since(first, arguments_);
    for (const std::string& key : action->writes) {
        const auto slot = slots_.find(key);
        if (slot == slots_.end()) continue;
        for (std::uint32_t axis = 0; axis < width_of(slot->second.key); ++axis)
            written_by_actions_.insert(slot->second.index + axis);
    }
}

}  // namespace ovenbird::behaviour
