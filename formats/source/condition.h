// Conditions on a game's variables, as every kind of source writes them.
#pragma once

#include <ovenbird/variable.h>

#include <array>

#include "formats/common/json_fields.h"

namespace ovenbird::source {

inline constexpr std::size_t kMaxConditionDepth = 16;
inline constexpr json::Range kNumberRange{-1e9, 1e9};

/// Where an element was read, for messages. It takes no part in comparisons.
struct Origin {
    Place place;

    bool operator==(const Origin&) const { return true; }
};

inline constexpr std::array<std::string_view, 3> kValueTypeNames{"number", "flag", "choice"};

/// A fact that the game supplies, or a parameter of an action.
struct Variable {
    std::string id;
    std::string label;  ///< For sentences: "my health", or for a flag "in melee". Empty to use the id.
    ValueType type = ValueType::number;
    std::string unit;
    std::vector<std::string> choices;
    Origin origin;

    bool operator==(const Variable&) const = default;
};

/// A number, a flag or a choice, in the order of ValueType.
using Literal = std::variant<double, bool, std::string>;

enum class Comparison : std::uint8_t { is, is_not, below, at_most, above, at_least };
inline constexpr std::array<std::string_view, 6> kComparisonKeys{"is",      "is_not", "below",
                                                                 "at_most", "above",  "at_least"};

struct Condition {
    enum class Kind : std::uint8_t { compare, all, any };

    Kind kind = Kind::compare;
    bool negated = false;
    std::vector<Condition> parts;  ///< Of `all` and `any`.
    std::string variable;
    Comparison comparison = Comparison::is;
    Literal value;
    std::string other;  ///< A variable to compare with instead of `value`.
    Origin origin;

    bool operator==(const Condition&) const = default;
};

/// All must hold, so an empty list always does.
using Conditions = std::vector<Condition>;

void read_variables(json::Fields& fields, std::string_view key, std::vector<Variable>& out);
void read_conditions(json::Fields& fields, std::string_view key, Conditions& out);
bool read_literal(json::Fields& fields, std::string_view key, Literal& out);

json::Array to_json(std::span<const Variable> variables);
json::Array to_json(const Conditions& conditions);
json::Value to_json(const Literal& literal);

/// The element with this id, or null.
template <class Elements>
auto find_by_id(Elements& elements, std::string_view id) -> decltype(&*elements.begin()) {
    for (auto& element : elements) {
        if (element.id == id) return &element;
    }
    return nullptr;
}

template <class Elements>
std::vector<std::string> ids_of(const Elements& elements) {
    std::vector<std::string> ids;
    for (const auto& element : elements) ids.push_back(element.id);
    return ids;
}

/// Calls `visit` on every comparison, however deep.
template <class Parts, class Visit>
void for_each_comparison(Parts& conditions, const Visit& visit) {
    for (auto& condition : conditions) {
        if (condition.kind == Condition::Kind::compare) visit(condition);
        for_each_comparison(condition.parts, visit);
    }
}

/// Zero, false or the first choice.
Literal default_value(const Variable& variable);

// Wording, for menus and reports.

/// "magic-missile" reads "magic missile".
std::string as_words(std::string_view id);
std::string label_of(const Variable& variable);
std::string_view to_words(Comparison comparison);
/// `variable` gives the unit, and may be null.
std::string to_words(const Literal& literal, const Variable* variable);
/// "my health is below 50% and (in melee or not hasted)".
std::string to_words(const Conditions& conditions, std::span<const Variable> variables);

}  // namespace ovenbird::source
