// A *.rules.json: rulebases, the words that their rules may use, and the game to tune them against.
// The reader checks the form. What the rules mean is checked by the baker, so a faulty file still opens.
#pragma once

#include <ovenbird/rules.h>

#include "formats/source/condition.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::uint32_t kRulesVersion = 1;
inline constexpr std::array<std::string_view, 3> kLearningNames{"off", "classic", "default"};
inline constexpr std::int32_t kStartWeight = 100;
inline constexpr std::int32_t kMaxPriority = 1'000'000;
inline constexpr std::uint32_t kMaxRuns = 100'000;
inline constexpr std::uint32_t kMaxEncounters = 1'000'000;
inline constexpr json::Range kTimeoutRange{0.1, 3600};

struct Action {
    std::string id;
    std::string sentence;  ///< "cast {spell} at {target}". Empty to use the id and then each argument.
    std::vector<Variable> parameters;
    Origin origin;

    bool operator==(const Action&) const = default;
};

/// What the game can tell, and what it can do.
struct Vocabulary {
    std::vector<Variable> variables;
    std::vector<Action> actions;

    bool operator==(const Vocabulary&) const = default;
};

struct Argument {
    std::string id;  ///< Of the parameter.
    Literal value;

    bool operator==(const Argument&) const = default;
};

struct ScriptRule {
    std::string id;  ///< Unique in the file, and without a colon.
    std::int32_t priority = 0;
    std::int32_t weight = kStartWeight;
    bool locked = false;
    std::string action;
    std::vector<Argument> arguments;
    Conditions when;
    Origin origin;

    bool operator==(const ScriptRule&) const = default;
};

struct Rulebase {
    std::string id;
    std::uint32_t script_size = 0;
    std::vector<ScriptRule> rules;
    std::vector<ScriptRule>
        defaults;  ///< End every script, in this order. They have no priority, weight or lock.
    Origin origin;

    bool operator==(const Rulebase&) const = default;
};

/// An arena, a command or neither. Without one the rules still bake, but nothing is simulated.
struct RulesGame {
    std::string arena;                 ///< It brings the vocabulary and the tactics.
    std::vector<std::string> command;  ///< The program and its arguments, run in the source's folder.
    std::vector<std::string> tactics;  ///< Those that the command plays.
    double timeout = 10;               ///< Seconds that the command may take over one line.
    Origin origin;

    bool operator==(const RulesGame&) const = default;
};

struct Pretraining {
    std::vector<std::string> against;  ///< Tactics. With none, the asset gets the source's weights.
    std::uint32_t runs = 8;            ///< Against each.
    std::uint32_t encounters = 300;
    Origin origin;

    bool operator==(const Pretraining&) const = default;
};

struct RulesFile {
    Preamble preamble;
    RulesGame game;
    rules::Learning learning = rules::Learning::standard;
    std::optional<double> target_win_rate;
    Pretraining pretrain;
    Vocabulary vocabulary;  ///< Empty with an arena.
    std::vector<Rulebase> rulebases;

    bool operator==(const RulesFile&) const = default;
};

std::optional<RulesFile> read_rules_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics);
std::string write_rules_file(const RulesFile& rules);

/// Reads "do", "with" and "when".
void read_rule_body(json::Fields& fields, ScriptRule& rule);

/// In the order of the asset: each rulebase's rules, and then its defaults.
template <class File, class Visit>
void for_each_rule(File& file, const Visit& visit) {
    for (auto& rulebase : file.rulebases) {
        for (auto& rule : rulebase.rules) visit(rule);
        for (auto& rule : rulebase.defaults) visit(rule);
    }
}

// What a diagnostic's `element` says. A rule goes by its bare id.
inline constexpr std::string_view kRulebasePrefix = "rulebase:";
inline constexpr std::string_view kVariablePrefix = "variable:";
inline constexpr std::string_view kActionPrefix = "action:";

/// Words, and then the parameter that follows them, if any.
struct SentencePart {
    std::string words;
    const Variable* parameter = nullptr;
};

/// Every parameter occurs once: those that the sentence leaves out come at its end.
std::vector<SentencePart> sentence_parts(const Action& action);
/// "cast fireball at nearest enemy".
std::string action_words(const ScriptRule& rule, const Vocabulary& vocabulary);
/// "If my health is below 50%, drink healing potion".
std::string to_sentence(const ScriptRule& rule, const Vocabulary& vocabulary);

}  // namespace ovenbird::source
