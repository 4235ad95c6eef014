#include "bakers/rules/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/common/conditions.h"
#include "formats/baked/rules.h"
#include "formats/common/asset_error.h"
#include "formats/common/asset_writer.h"
#include "formats/common/text.h"

namespace ovenbird::rules {
namespace {

namespace format = baked::rules;

template <class Items>
std::uint32_t count_of(const Items& items) {
    return static_cast<std::uint32_t>(items.size());
}

class Compiler {
public:
    Compiler(const source::Vocabulary& vocabulary, const std::filesystem::path& file,
             Diagnostics& diagnostics)
        : vocabulary_(vocabulary), file_(file), diagnostics_(diagnostics), conditions_(vocabulary.variables) {
        for (const source::Variable& variable : vocabulary.variables)
            add_variable(variable, about("variable", source::kVariablePrefix, variable.id));
        for (const source::Action& action : vocabulary.actions) {
            actions_.push_back({text_.add(action.id), count_of(variables_), count_of(action.parameters)});
            for (const source::Variable& parameter : action.parameters)
                add_variable(parameter, about("action", source::kActionPrefix, action.id));
        }
    }

    void add_rulebase(const source::Rulebase& rulebase) {
        check_sizes(rulebase);
        rulebases_.push_back({text_.add(rulebase.id), count_of(rules_), count_of(rulebase.rules),
                              count_of(rulebase.defaults), rulebase.script_size});
        for (const source::ScriptRule& rule : rulebase.rules) add_rule(rule, true);
        for (const source::ScriptRule& rule : rulebase.defaults) add_rule(rule, false);
    }

    Bytes finish(const source::RulesFile& rules) const {
        AssetWriter writer(format::kKind, format::kVersion);
        writer.add(format::kSettings,
                   std::array{format::Settings{count_of(vocabulary_.variables),
                                               static_cast<std::uint32_t>(rules.learning),
                                               static_cast<float>(rules.target_win_rate.value_or(-1))}});
        writer.add(format::kText, text_.text());
        writer.add(format::kVariables, variables_);
        writer.add(format::kChoices, choices_);
        writer.add(format::kActions, actions_);
        writer.add(format::kRulebases, rulebases_);
        writer.add(format::kRules, rules_);
        writer.add(format::kArguments, arguments_);
        writer.add(format::kTests, conditions_.tests());
        return writer.finish();
    }

private:
    Complain about(std::string_view noun, std::string_view prefix, const std::string& id,
                   Severity severity = Severity::error) const {
        return [=, this](std::string code, const std::string& message, Place place) {
            diagnostics_.add({severity, std::move(code), fmt::format("{} \"{}\": {}", noun, id, message),
                              file_, place, std::string(prefix) + id});
        };
    }

    void add_variable(const source::Variable& variable, const Complain& complain) {
        check_variable(variable, complain);
        variables_.push_back({text_.add(variable.id), static_cast<std::uint32_t>(variable.type),
                              count_of(choices_), count_of(variable.choices)});
        for (const std::string& choice : variable.choices) choices_.push_back(text_.add(choice));
    }

    void check_sizes(const source::Rulebase& rulebase) const {
        const Complain complain = about("rulebase", source::kRulebasePrefix, rulebase.id);
        const Place place = rulebase.origin.place;
        const std::size_t count = rulebase.rules.size();
        const auto weighted = std::ranges::count_if(rulebase.rules, &source::ScriptRule::weight);
        if (count > kMaxRules) {
            complain("rules.too-many", fmt::format("it has {} rules; the most is {}", count, kMaxRules),
                     place);
        } else if (rulebase.script_size > count) {
            complain("rules.script-too-long",
                     fmt::format("a script of {} rules is longer than the rulebase, which has {}",
                                 rulebase.script_size, count),
                     place);
        } else if (rulebase.script_size + rulebase.defaults.size() > kMaxScriptSize) {
            complain("rules.script-too-long",
                     fmt::format("a script holds at most {} rules, with the default ones", kMaxScriptSize),
                     place);
        } else if (count > 0 && rulebase.script_size == 0) {
            complain("rules.empty-script", "\"script_size\" is 0, so none of its rules is ever drawn", place);
        } else if (count > 0 && weighted == 0) {
            complain("rules.no-weight",
                     fmt::format("all weights are zero, from \"{}\" to \"{}\", so no rule can be drawn",
                                 rulebase.rules.front().id, rulebase.rules.back().id),
                     place);
        } else if (weighted < rulebase.script_size) {
            about("rulebase", source::kRulebasePrefix, rulebase.id, Severity::warning)(
                "rules.short-script",
                fmt::format("scripts will have only {} of their {} rules, since the others weigh nothing",
                            weighted, rulebase.script_size),
                place);
        }
    }

    void add_arguments(const source::ScriptRule& rule, const source::Action& action,
                       const Complain& complain) {
        const Place place = rule.origin.place;
        for (const source::Argument& argument : rule.arguments) {
            if (source::find_by_id(action.parameters, argument.id) != nullptr) continue;
            complain("rules.unknown-argument",
                     fmt::format("\"{}\" takes no \"{}\"{}", action.id, argument.id,
                                 suggestion(argument.id, source::ids_of(action.parameters))),
                     place);
        }
        for (const source::Variable& parameter : action.parameters) {
            if (const source::Argument* argument = source::find_by_id(rule.arguments, parameter.id)) {
                arguments_.push_back(encode_value(argument->value, parameter, place, complain));
            } else {
                complain("rules.missing-argument",
                         fmt::format("\"{}\" needs \"{}\"", action.id, parameter.id), place);
            }
        }
    }

    void add_rule(const source::ScriptRule& rule, bool weighted) {
        const Complain complain = about("rule", "", rule.id);
        if (weighted && (rule.weight < 0 || rule.weight > static_cast<std::int32_t>(kMaxWeight))) {
            complain("rules.bad-weight",
                     fmt::format("the weight {} is {}; weights go from 0 to {}", rule.weight,
                                 rule.weight < 0 ? "negative" : "too large", kMaxWeight),
                     rule.origin.place);
        }
        const baked::ConditionRef condition = conditions_.add(rule.when, complain);
        const source::Action* action = source::find_by_id(vocabulary_.actions, rule.action);
        if (action == nullptr) {
            complain("rules.unknown-action",
                     fmt::format("unknown action \"{}\"{}", rule.action,
                                 suggestion(rule.action, source::ids_of(vocabulary_.actions))),
                     rule.origin.place);
            return;
        }
        rules_.push_back(
            {text_.add(rule.id), condition, static_cast<std::uint32_t>(action - vocabulary_.actions.data()),
             count_of(arguments_), weighted ? rule.priority : 0,
             weighted ? static_cast<std::uint32_t>(rule.weight) : 0, weighted && rule.locked ? 1U : 0U});
        add_arguments(rule, *action, complain);
    }

    const source::Vocabulary& vocabulary_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    ConditionCompiler conditions_;
    StringPool text_;
    std::vector<format::Variable> variables_;
    std::vector<baked::StringRef> choices_;
    std::vector<format::Action> actions_;
    std::vector<format::Rulebase> rulebases_;
    std::vector<format::Rule> rules_;
    std::vector<float> arguments_;
};

}  // namespace

std::optional<Compiled> compile(const source::RulesFile& rules, const source::Vocabulary& vocabulary,
                                const std::filesystem::path& file, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    Compiler compiler(vocabulary, file, diagnostics);
    for (const source::Rulebase& rulebase : rules.rulebases) compiler.add_rulebase(rulebase);
    if (diagnostics.error_count() > errors_before) return std::nullopt;
    Bytes bytes = compiler.finish(rules);
    Result<Asset> asset = Asset::open(bytes);
    if (asset) return Compiled{std::move(bytes), *std::move(asset)};
    diagnostics.add(asset_error(asset.status(), file));
    return std::nullopt;
}

}  // namespace ovenbird::rules
