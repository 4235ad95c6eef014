#include "formats/source/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ovenbird::source {
namespace {

using json::Fields;
using Kind = Condition::Kind;

void read_comparison(Fields& fields, Condition& condition) {
    fields.read("variable", condition.variable);
    int found = 0;
    for (std::size_t index = 0; index < kComparisonKeys.size(); ++index) {
        const std::string_view key = kComparisonKeys[index];
        const json::Value* operand = fields.find(key);
        if (operand == nullptr) continue;
        ++found;
        condition.comparison = static_cast<Comparison>(index);
        if (operand->get<json::Object>() == nullptr) {
            read_literal(fields, key, condition.value);
            continue;
        }
        fields.object(key, [&](Fields& inner) {
            if (inner.require("variable", condition.other) && condition.other.empty())
                inner.error("json.empty-id", "\"variable\" must not be empty");
        });
    }
    if (found != 1) {
        fields.error("condition.malformed",
                     fmt::format("a comparison takes exactly one of {}", fmt::join(kComparisonKeys, ", ")));
    }
}

/// A negation adds no depth, since it is a mark on the condition inside it.
void read_condition(Fields& fields, Condition& condition, std::size_t depth) {
    condition.origin = {fields.place()};
    int forms = 0;
    if (fields.find("variable") != nullptr) {
        ++forms;
        read_comparison(fields, condition);
    }
    if (fields.find("not") != nullptr) {
        ++forms;
        fields.object("not", [&](Fields& inner) { read_condition(inner, condition, depth); });
        condition.negated = !condition.negated;
    }
    for (const auto& [key, kind] : {std::pair("all", Kind::all), std::pair("any", Kind::any)}) {
        if (fields.find(key) == nullptr) continue;
        ++forms;
        condition.kind = kind;
        if (depth >= kMaxConditionDepth) {
            fields.error("condition.too-deep",
                         fmt::format("conditions nest at most {} deep", kMaxConditionDepth));
            continue;
        }
        fields.each(key,
                    [&](Fields& inner) { read_condition(inner, condition.parts.emplace_back(), depth + 1); });
    }
    if (forms != 1)
        fields.error("condition.malformed", "a condition takes exactly one of variable, all, any, not");
}

json::Value to_json(const Condition& condition) {
    json::Value out;
    if (condition.kind == Kind::compare) {
        out.set("variable", condition.variable);
        out.set(kComparisonKeys[static_cast<std::size_t>(condition.comparison)],
                condition.other.empty() ? source::to_json(condition.value)
                                        : json::Value().set("variable", condition.other));
    } else {
        out.set(condition.kind == Kind::all ? "all" : "any", source::to_json(condition.parts));
    }
    return condition.negated ? json::Value().set("not", std::move(out)) : out;
}

std::string comparison_words(const Condition& condition, std::span<const Variable> variables) {
    const auto name = [&](const std::string& id) {
        const Variable* found = find_by_id(variables, id);
        return found != nullptr ? label_of(*found) : as_words(id);
    };
    const std::string subject = name(condition.variable);
    const bool* flag = std::get_if<bool>(&condition.value);
    if (flag != nullptr && condition.other.empty() && condition.comparison <= Comparison::is_not) {
        const bool wanted = (*flag == (condition.comparison == Comparison::is)) != condition.negated;
        return wanted ? subject : "not " + subject;
    }
    const std::string words = fmt::format(
        "{} {} {}", subject, to_words(condition.comparison),
        condition.other.empty() ? to_words(condition.value, find_by_id(variables, condition.variable))
                                : name(condition.other));
    return condition.negated ? "not (" + words + ")" : words;
}

std::string joined_words(const Conditions& parts, Kind kind, std::span<const Variable> variables) {
    if (parts.empty()) return kind == Kind::all ? "always" : "never";
    std::vector<std::string> words;
    for (const Condition& part : parts) {
        if (part.kind == Kind::compare) {
            words.push_back(comparison_words(part, variables));
            continue;
        }
        const std::string inner = joined_words(part.parts, part.kind, variables);
        const bool bare = !part.negated && (parts.size() == 1 || part.parts.empty());
        words.push_back(bare ? inner : fmt::format("{}({})", part.negated ? "not " : "", inner));
    }
    return fmt::format("{}", fmt::join(words, kind == Kind::all ? " and " : " or "));
}

}  // namespace

void read_variables(Fields& fields, std::string_view key, std::vector<Variable>& out) {
    std::set<std::string> ids;
    fields.each(key, [&](Fields& inner) {
        Variable& variable = out.emplace_back();
        variable.origin = {inner.place()};
        if (inner.read_id(variable.id) && !ids.insert(variable.id).second)
            inner.error("source.duplicate-id", fmt::format("\"{}\" is declared twice", variable.id), "id");
        inner.read("label", variable.label);
        inner.read("unit", variable.unit);
        if (inner.read("choices", variable.choices)) variable.type = ValueType::choice;
        inner.read("type", variable.type, kValueTypeNames);
    });
}

void read_conditions(Fields& fields, std::string_view key, Conditions& out) {
    fields.each(key, [&](Fields& inner) { read_condition(inner, out.emplace_back(), 1); });
}

bool read_literal(Fields& fields, std::string_view key, Literal& out) {
    const json::Value* value = fields.find(key);
    if (value == nullptr) return false;
    if (value->get<double>() != nullptr) return fields.read(key, out.emplace<double>(), kNumberRange);
    if (value->get<bool>() != nullptr) return fields.read(key, out.emplace<bool>());
    if (value->get<std::string>() != nullptr) return fields.read(key, out.emplace<std::string>());
    fields.error("json.wrong-type", fmt::format("\"{}\" takes a number, true, false or text", key), key);
    return false;
}

json::Array to_json(std::span<const Variable> variables) {
    json::Array list;
    for (const Variable& variable : variables) {
        json::Value& out = list.emplace_back().set("id", variable.id);
        if (!variable.label.empty()) out.set("label", variable.label);
        out.set("type", kValueTypeNames[static_cast<std::size_t>(variable.type)]);
        if (!variable.unit.empty()) out.set("unit", variable.unit);
        if (!variable.choices.empty()) out.set("choices", json::array_of(variable.choices));
    }
    return list;
}

json::Array to_json(const Conditions& conditions) {
    json::Array list;
    for (const Condition& condition : conditions) list.push_back(to_json(condition));
    return list;
}

json::Value to_json(const Literal& literal) {
    return std::visit([](const auto& value) { return json::Value(value); }, literal);
}

Literal default_value(const Variable& variable) {
    if (variable.type == ValueType::number) return 0.0;
    if (variable.type == ValueType::flag) return false;
    return variable.choices.empty() ? std::string() : variable.choices.front();
}

std::string as_words(std::string_view id) {
    std::string words(id);
    std::ranges::replace_if(words, [](char letter) { return letter == '-' || letter == '_'; }, ' ');
    return words;
}

std::string label_of(const Variable& variable) {
    return variable.label.empty() ? as_words(variable.id) : variable.label;
}

std::string_view to_words(Comparison comparison) {
    constexpr std::array<std::string_view, 6> kWords{"is",         "is not",   "is below",
                                                     "is at most", "is above", "is at least"};
    return kWords[static_cast<std::size_t>(comparison)];
}

std::string to_words(const Literal& literal, const Variable* variable) {
    if (const bool* flag = std::get_if<bool>(&literal)) return *flag ? "true" : "false";
    if (const auto* choice = std::get_if<std::string>(&literal)) return as_words(*choice);
    const std::string unit = variable != nullptr ? variable->unit : "";
    return fmt::format("{}{}{}", std::get<double>(literal), unit.empty() || unit == "%" ? "" : " ", unit);
}

std::string to_words(const Conditions& conditions, std::span<const Variable> variables) {
    return joined_words(conditions, Kind::all, variables);
}

}  // namespace ovenbird::source
