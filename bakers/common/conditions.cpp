#include "bakers/common/conditions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/common/text.h"

namespace ovenbird {
namespace {

using baked::ConditionRef;
using baked::Test;
using source::Comparison;
using source::Condition;
using source::Variable;

std::string_view type_words(ValueType type) {
    constexpr std::array<std::string_view, 3> kWords{"a number", "true or false", "a choice"};
    return kWords[static_cast<std::size_t>(type)];
}

}  // namespace

void check_variable(const Variable& variable, const Complain& complain) {
    const auto fail = [&](std::string_view fault) {
        complain("variable.bad-choices", fmt::format("\"{}\" {}", variable.id, fault), variable.origin.place);
    };
    if (variable.type == ValueType::choice && variable.choices.empty()) fail("has no choices");
    if (variable.type != ValueType::choice && !variable.choices.empty()) fail("is no choice, but lists some");
    if (std::set(variable.choices.begin(), variable.choices.end()).size() != variable.choices.size())
        fail("lists a choice twice");
}

float encode_value(const source::Literal& value, const Variable& variable, Place place,
                   const Complain& complain) {
    if (value.index() != static_cast<std::size_t>(variable.type)) {
        complain("condition.type-mismatch",
                 fmt::format("\"{}\" takes {}, not {}", variable.id, type_words(variable.type),
                             json::write_line(source::to_json(value))),
                 place);
        return 0;
    }
    if (const auto* number = std::get_if<double>(&value)) return static_cast<float>(*number);
    if (const bool* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
    const auto& choice = std::get<std::string>(value);
    const auto found = std::ranges::find(variable.choices, choice);
    if (found != variable.choices.end()) return static_cast<float>(found - variable.choices.begin());
    complain("condition.unknown-choice",
             fmt::format("\"{}\" has no choice \"{}\"{}", variable.id, choice,
                         suggestion(choice, variable.choices)),
             place);
    return 0;
}

ConditionRef ConditionCompiler::add(const source::Conditions& conditions, const Complain& complain) {
    return add_parts(conditions, Condition::Kind::all, {baked::kAlways, baked::kNever}, complain);
}

/// The last part comes first, so that each part knows where the one after it starts.
ConditionRef ConditionCompiler::add_parts(const source::Conditions& parts, Condition::Kind kind, Exits exits,
                                          const Complain& complain) {
    ConditionRef& rest = kind == Condition::Kind::all ? exits.if_true : exits.if_false;
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
        const Exits own = part->negated ? Exits{exits.if_false, exits.if_true} : exits;
        rest = part->kind == Condition::Kind::compare ? add_comparison(*part, own, complain)
                                                      : add_parts(part->parts, part->kind, own, complain);
    }
    return rest;
}

ConditionRef ConditionCompiler::add_comparison(const Condition& condition, Exits exits,
                                               const Complain& complain) {
    const Place place = condition.origin.place;
    const auto look_up = [&](const std::string& id) {
        const Variable* found = source::find_by_id(variables_, id);
        if (found == nullptr) {
            complain("condition.unknown-variable",
                     fmt::format("unknown variable \"{}\"{}", id, suggestion(id, source::ids_of(variables_))),
                     place);
        }
        return found;
    };
    const auto index = [&](const Variable* variable) {
        return static_cast<std::uint32_t>(variable - variables_.data());
    };
    const Variable* left = look_up(condition.variable);
    const Variable* right = condition.other.empty() ? left : look_up(condition.other);
    if (left == nullptr || right == nullptr) return baked::kNever;
    if (left->type != right->type || left->choices != right->choices) {
        complain("condition.type-mismatch",
                 fmt::format("\"{}\" and \"{}\" do not take the same values, so they cannot be compared",
                             left->id, right->id),
                 place);
    } else if (left->type != ValueType::number && condition.comparison > Comparison::is_not) {
        complain("condition.type-mismatch",
                 fmt::format("\"{}\" takes {}, so it goes only with \"is\" and \"is_not\"", left->id,
                             type_words(left->type)),
                 place);
    }
    // "is_not" is a failed "is", so that it holds for a NaN.
    constexpr std::array kPasses{Test::kEqual,   Test::kEqual,
                                 Test::kLess,    Test::kLess | Test::kEqual,
                                 Test::kGreater, Test::kGreater | Test::kEqual};
    if (condition.comparison == Comparison::is_not) std::swap(exits.if_true, exits.if_false);
    const bool constant = condition.other.empty();
    tests_.push_back({index(left), constant ? Test::kConstant : index(right),
                      constant ? encode_value(condition.value, *left, place, complain) : 0,
                      kPasses[static_cast<std::size_t>(condition.comparison)], exits.if_true,
                      exits.if_false});
    return static_cast<ConditionRef>(tests_.size() - 1);
}

}  // namespace ovenbird
