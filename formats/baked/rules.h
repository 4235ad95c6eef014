// The arrays of an .obrules, and the layout of a saved learner.
#pragma once

#include "formats/baked/condition.h"

namespace ovenbird::baked::rules {

inline constexpr Tag kKind = tag("RULE");
inline constexpr std::uint32_t kVersion = 1;

struct Settings {
    std::uint32_t fact_count;  ///< The variables after these are the actions' parameters.
    std::uint32_t learning;    ///< A Learning.
    float target_win_rate;     ///< Negative for none.
};

struct Variable {
    StringRef id;
    std::uint32_t type;  ///< A ValueType.
    std::uint32_t first_choice;
    std::uint32_t choice_count;
};

struct Action {
    StringRef id;
    std::uint32_t first_parameter;  ///< A variable.
    std::uint32_t parameter_count;
};

/// Its rules are followed by its default rules, and then by the rules of the next rulebase.
struct Rulebase {
    StringRef id;
    std::uint32_t first_rule;
    std::uint32_t rule_count;
    std::uint32_t default_count;
    std::uint32_t script_size;
};

struct Rule {
    StringRef id;
    ConditionRef condition;
    std::uint32_t action;
    std::uint32_t first_argument;  ///< There is one for each of the action's parameters.
    std::int32_t priority;
    std::uint32_t weight;
    std::uint32_t locked;  ///< 0 or 1.
};

inline constexpr Tag kSettings = tag("SETS");   ///< One Settings
inline constexpr Tag kText = tag("TEXT");       ///< char
inline constexpr Tag kVariables = tag("VARS");  ///< Variable
inline constexpr Tag kChoices = tag("CHOI");    ///< StringRef
inline constexpr Tag kActions = tag("ACTS");    ///< Action
inline constexpr Tag kRulebases = tag("BASE");  ///< Rulebase
inline constexpr Tag kRules = tag("RULS");      ///< Rule
inline constexpr Tag kArguments = tag("ARGS");  ///< float
inline constexpr Tag kTests = tag("TEST");      ///< Test

// A save is a Header with no arrays, a SavedLearner, and then the rulebases and the rules.
// A key is the 64-bit FNV-1a hash of an id.

inline constexpr Tag kSaveKind = tag("RSAV");
inline constexpr std::uint32_t kSaveVersion = 1;

struct SavedLearner {
    std::uint32_t rulebase_count;
    std::uint32_t rule_count;
    float effort;
    std::uint32_t unused;
};

struct SavedRulebase {
    std::uint64_t key;
    std::uint32_t updates;
    std::uint32_t has_evidence;  ///< 0 or 1.
    float baseline;
    float spread;
    float success;
    std::uint32_t unused;
};

struct SavedRule {
    std::uint64_t key;
    std::uint32_t weight;
    float merit;
    float doubt;
    std::uint32_t unused;
};

}  // namespace ovenbird::baked::rules
