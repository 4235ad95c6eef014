#include "formats/source/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/source/document.h"

namespace ovenbird::source {
namespace {

using json::Fields;
using json::Value;
using Ids = std::set<std::string>;

void read_whole(Fields& fields, std::string_view key, std::int32_t& out, double limit) {
    double number = 0;
    if (!fields.read(key, number, {-limit, limit})) return;
    if (number != std::floor(number))
        fields.error("json.wrong-type", fmt::format("\"{}\" takes a whole number, not {}", key, number), key);
    out = static_cast<std::int32_t>(number);
}

void read_unique_id(Fields& fields, std::string& id, Ids& taken) {
    if (fields.read_id(id) && !taken.insert(id).second)
        fields.error("source.duplicate-id", fmt::format("the id \"{}\" is used twice", id), "id");
}

void read_rulebase(Fields& fields, Rulebase& rulebase, Ids& rule_ids) {
    const auto read_rule = [&](Fields& inner, ScriptRule& rule) {
        read_unique_id(inner, rule.id, rule_ids);
        if (rule.id.find(':') != std::string::npos)
            inner.error("rules.bad-id", "the id must not hold a colon", "id");
        read_rule_body(inner, rule);
    };
    rulebase.origin = {fields.place()};
    fields.require("script_size", rulebase.script_size);
    fields.each("rules", [&](Fields& inner) {
        ScriptRule& rule = rulebase.rules.emplace_back();
        read_rule(inner, rule);
        read_whole(inner, "priority", rule.priority, kMaxPriority);
        read_whole(inner, "weight", rule.weight, kNumberRange.high);
        inner.read("locked", rule.locked);
    });
    fields.each("defaults", [&](Fields& inner) { read_rule(inner, rulebase.defaults.emplace_back()); });
}

void read_settings(Fields& fields, RulesFile& rules) {
    fields.object("game", [&](Fields& game) {
        rules.game.origin = {game.place()};
        game.read("arena", rules.game.arena);
        game.read("command", rules.game.command);
        game.read("tactics", rules.game.tactics);
        game.read("timeout", rules.game.timeout, kTimeoutRange);
    });
    fields.read("learning", rules.learning, kLearningNames);
    fields.read("target_win_rate", rules.target_win_rate, json::Range{0, 1});
    fields.object("pretrain", [&](Fields& pretrain) {
        rules.pretrain.origin = {pretrain.place()};
        pretrain.read("against", rules.pretrain.against);
        pretrain.read("runs", rules.pretrain.runs, {1, kMaxRuns});
        pretrain.read("encounters", rules.pretrain.encounters, {1, kMaxEncounters});
    });
}

void put(Value& out, std::string_view key, json::Array list) {
    if (!list.empty()) out.set(key, std::move(list));
}

json::Array rules_to_json(const std::vector<ScriptRule>& rules, bool weighted) {
    json::Array list;
    for (const ScriptRule& rule : rules) {
        Value& out = list.emplace_back().set("id", rule.id);
        if (weighted) {
            out.set("priority", rule.priority).set("weight", rule.weight);
            if (rule.locked) out.set("locked", true);
        }
        put(out, "when", to_json(rule.when));
        out.set("do", rule.action);
        Value arguments;
        for (const Argument& argument : rule.arguments) arguments.set(argument.id, to_json(argument.value));
        if (!arguments.is_null()) out.set("with", std::move(arguments));
    }
    return list;
}

void write_settings(Value& root, const RulesFile& rules) {
    Value game;
    if (!rules.game.arena.empty()) game.set("arena", rules.game.arena);
    put(game, "command", json::array_of(rules.game.command));
    put(game, "tactics", json::array_of(rules.game.tactics));
    if (rules.game.timeout != RulesGame().timeout) game.set("timeout", rules.game.timeout);
    if (!game.is_null()) root.set("game", std::move(game));
    root.set("learning", kLearningNames[static_cast<std::size_t>(rules.learning)]);
    if (rules.target_win_rate) root.set("target_win_rate", *rules.target_win_rate);
    if (rules.pretrain != Pretraining()) {
        root.set("pretrain", json::Object{{"against", json::array_of(rules.pretrain.against)},
                                          {"runs", rules.pretrain.runs},
                                          {"encounters", rules.pretrain.encounters}});
    }
}

}  // namespace

void read_rule_body(Fields& fields, ScriptRule& rule) {
    rule.origin = {fields.place()};
    read_conditions(fields, "when", rule.when);
    fields.require("do", rule.action);
    const Value* arguments = fields.find("with");
    fields.object("with", [&](Fields& inner) {
        for (const json::Member& member : *arguments->get<json::Object>())
            read_literal(inner, member.key, rule.arguments.emplace_back(Argument{member.key}).value);
    });
}

std::optional<RulesFile> read_rules_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics) {
    RulesFile rules;
    Ids action_ids;
    Ids rulebase_ids;
    Ids rule_ids;
    Diagnostics found;
    const bool valid = read_document(text, file, kRulesVersion, rules.preamble, found, [&](Fields& fields) {
        read_settings(fields, rules);
        read_variables(fields, "variables", rules.vocabulary.variables);
        fields.each("actions", [&](Fields& inner) {
            Action& action = rules.vocabulary.actions.emplace_back();
            action.origin = {inner.place()};
            read_unique_id(inner, action.id, action_ids);
            inner.read("sentence", action.sentence);
            read_variables(inner, "parameters", action.parameters);
        });
        fields.each("rulebases", [&](Fields& inner) {
            Rulebase& rulebase = rules.rulebases.emplace_back();
            read_unique_id(inner, rulebase.id, rulebase_ids);
            read_rulebase(inner, rulebase, rule_ids);
        });
    });
    for (Diagnostic diagnostic : found.all()) {
        if (rule_ids.contains(diagnostic.element))
            diagnostic.message = fmt::format("rule \"{}\": {}", diagnostic.element, diagnostic.message);
        diagnostics.add(std::move(diagnostic));
    }
    if (!valid) return std::nullopt;
    return rules;
}

std::string write_rules_file(const RulesFile& rules) {
    Value root = start_document(rules.preamble, kRulesVersion);
    write_settings(root, rules);
    put(root, "variables", to_json(std::span(rules.vocabulary.variables)));
    json::Array actions;
    for (const Action& action : rules.vocabulary.actions) {
        Value& out = actions.emplace_back().set("id", action.id);
        if (!action.sentence.empty()) out.set("sentence", action.sentence);
        put(out, "parameters", to_json(std::span(action.parameters)));
    }
    put(root, "actions", std::move(actions));
    json::Array rulebases;
    for (const Rulebase& rulebase : rules.rulebases) {
        Value& out = rulebases.emplace_back().set("id", rulebase.id).set("script_size", rulebase.script_size);
        put(out, "rules", rules_to_json(rulebase.rules, true));
        put(out, "defaults", rules_to_json(rulebase.defaults, false));
    }
    put(root, "rulebases", std::move(rulebases));
    return json::write(root);
}

std::vector<SentencePart> sentence_parts(const Action& action) {
    std::vector<SentencePart> parts(1);
    const auto place = [&](const Variable* parameter) {
        if (parameter == nullptr || std::ranges::count(parts, parameter, &SentencePart::parameter) > 0)
            return false;
        parts.back().parameter = parameter;
        parts.emplace_back();
        return true;
    };
    const std::string sentence = action.sentence.empty() ? as_words(action.id) : action.sentence;
    for (std::size_t at = 0; at < sentence.size(); ++at) {
        const std::size_t close = sentence[at] == '{' ? sentence.find('}', at) : std::string::npos;
        if (close != std::string::npos &&
            place(find_by_id(action.parameters, std::string_view(sentence).substr(at + 1, close - at - 1)))) {
            at = close;
        } else {
            parts.back().words += sentence[at];
        }
    }
    for (const Variable& parameter : action.parameters) {
        if (place(&parameter)) parts[parts.size() - 2].words += ", " + label_of(parameter) + " ";
    }
    return parts;
}

std::string action_words(const ScriptRule& rule, const Vocabulary& vocabulary) {
    const Action* action = find_by_id(vocabulary.actions, rule.action);
    if (action == nullptr) return as_words(rule.action);
    std::string words;
    for (const SentencePart& part : sentence_parts(*action)) {
        words += part.words;
        if (part.parameter == nullptr) continue;
        const Argument* argument = find_by_id(rule.arguments, part.parameter->id);
        words += argument != nullptr ? to_words(argument->value, part.parameter) : "?";
    }
    return words;
}

std::string to_sentence(const ScriptRule& rule, const Vocabulary& vocabulary) {
    std::string words = action_words(rule, vocabulary);
    if (!rule.when.empty()) return fmt::format("If {}, {}", to_words(rule.when, vocabulary.variables), words);
    if (!words.empty() && words[0] >= 'a' && words[0] <= 'z')
        words[0] = static_cast<char>(words[0] - 'a' + 'A');
    return words;
}

}  // namespace ovenbird::source
