// What the inspector shows of each element.
#include <fmt/format.h>

#include "editor/rules/rules_document.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

using source::Action;
using source::Literal;
using source::RulesFile;
using source::ScriptRule;
using source::Variable;

template <class Element>
using Editor = std::function<void(const std::function<void(Element&)>&)>;

class Form {
public:
    QString section;
    std::vector<Field> fields;

    void add(Field field) {
        field.section = section;
        fields.push_back(std::move(field));
    }
};

/// A setter that changes one member through `edit`.
template <class Value, class Element, class Member>
Setter<Value> setter(const Editor<Element>& edit, Member Element::* member) {
    return [=](const Value& value) {
        edit([&](Element& element) { element.*member = static_cast<Member>(value); });
    };
}

template <class Ids>
std::vector<Choice> worded(const Ids& ids) {
    std::vector<Choice> choices;
    for (const auto& id : ids) choices.push_back({std::string(id), to_qt(source::as_words(id))});
    return choices;
}

template <class Enum, std::size_t Count>
Field enum_field(const QString& label, const QString& tooltip,
                 const std::array<std::string_view, Count>& names, Enum value,
                 const std::function<void(Enum)>& set) {
    return choice_field(label, tooltip, worded(names), std::string(names[static_cast<std::size_t>(value)]),
                        [&names, set](const std::string& name) {
                            set(static_cast<Enum>(std::ranges::find(names, name) - names.begin()));
                        });
}

QString capitalised(const std::string& words) {
    const QString text = to_qt(words);
    return text.left(1).toUpper() + text.mid(1);
}

Field argument_field(const Variable& parameter, const Literal& given, const Setter<Literal>& set) {
    const QString label = capitalised(source::label_of(parameter));
    const QString tooltip = "What the game is given with this action.";
    const Literal value =
        given.index() == static_cast<std::size_t>(parameter.type) ? given : source::default_value(parameter);
    if (const bool* flag = std::get_if<bool>(&value)) return flag_field(label, tooltip, *flag, set);
    if (const auto* choice = std::get_if<std::string>(&value))
        return choice_field(label, tooltip, worded(parameter.choices), *choice, set);
    const Quantity quantity{parameter.unit.empty() ? "units" : to_qt(parameter.unit),
                            source::kNumberRange.low, source::kNumberRange.high, 1};
    return number_field(label, tooltip, quantity, std::get<double>(value), set);
}

void add_action_choice(Form& form, const source::Vocabulary& vocabulary, const ScriptRule& rule,
                       const Editor<ScriptRule>& edit) {
    std::vector<Choice> choices;
    for (const Action& action : vocabulary.actions) {
        QString words;
        for (const source::SentencePart& part : source::sentence_parts(action))
            words += to_qt(part.words) + (part.parameter != nullptr ? "…" : "");
        choices.push_back({action.id, words});
    }
    form.add(choice_field("Do", "What the rule asks of the game, which may refuse.", choices, rule.action,
                          [edit, actions = vocabulary.actions](const std::string& id) {
                              if (const Action* action = source::find_by_id(actions, id))
                                  edit([&](ScriptRule& changed) { fit_arguments(changed, *action); });
                          }));
    const Action* action = source::find_by_id(vocabulary.actions, rule.action);
    if (action == nullptr) return;
    for (const source::SentencePart& part : source::sentence_parts(*action)) {
        if (part.parameter == nullptr) continue;
        const source::Argument* given = source::find_by_id(rule.arguments, part.parameter->id);
        form.add(argument_field(*part.parameter, given != nullptr ? given->value : Literal(std::string()),
                                [edit, copy = *action, id = part.parameter->id](const Literal& value) {
                                    edit([&](ScriptRule& changed) {
                                        fit_arguments(changed, copy);
                                        source::find_by_id(changed.arguments, id)->value = value;
                                    });
                                }));
    }
}

void add_rule_fields(Form& form, RulesDocument& document, const ScriptRule& rule) {
    const Editor<ScriptRule> edit = [&document, id = rule.id](const auto& change) {
        document.edit_rule("Change Rule", id, change);
    };
    form.add(
        note_field("", "The whole rule.", to_qt(source::to_sentence(rule, document.vocabulary())) + "."));
    form.section = "Condition";
    form.add({.type = Field::Type::custom, .tooltip = "When the rule may fire.", .value = rule.id});
    form.section = "Action";
    add_action_choice(form, document.vocabulary(), rule, edit);
    form.section = "In scripts";
    const source::Rulebase& rulebase = *document.rulebase_of(rule.id);
    const auto& defaults = rulebase.defaults;
    if (source::find_by_id(defaults, rule.id) != nullptr) {
        const auto move = [&document, id = rule.id, owner = rulebase.id](double position) {
            document.edit("Move Rule", [&](RulesFile& file) {
                std::vector<ScriptRule>& rules = source::find_by_id(file.rulebases, owner)->defaults;
                const auto from = std::ranges::find(rules, id, &ScriptRule::id);
                ScriptRule moved = std::move(*from);
                rules.erase(from);
                rules.insert(rules.begin() + static_cast<std::ptrdiff_t>(position) - 1, std::move(moved));
            });
        };
        form.add(number_field(
            "Position", "The default rules end every script, in this order.",
            {QString("of %1").arg(defaults.size()), 1, static_cast<double>(defaults.size()), 1, true},
            static_cast<double>(&rule - defaults.data() + 1), move));
        return;
    }
    form.add(number_field("Weight", "Rules are drawn in proportion to weight. Learning starts from this.",
                          {"points", 0, rules::kMaxWeight, 10, true}, rule.weight,
                          setter<double>(edit, &ScriptRule::weight)));
    form.add(number_field("Priority", "Higher comes first in a script. Among equals, the heavier rule does.",
                          {"rank", -source::kMaxPriority, source::kMaxPriority, 1, true}, rule.priority,
                          setter<double>(edit, &ScriptRule::priority)));
    form.add(flag_field("Locked", "Learning leaves its weight alone. Lock a rule at 0 to switch it off.",
                        rule.locked, setter<bool>(edit, &ScriptRule::locked)));
}

void add_variable_fields(Form& form, const Variable& variable, const Editor<Variable>& edit) {
    form.add(text_field("Label", "How it reads in a sentence: “my health”, or for a flag “in melee”.",
                        variable.label, setter<std::string>(edit, &Variable::label)));
    form.add(enum_field<ValueType>("Type", "A number, true or false, or one of a list.",
                                   source::kValueTypeNames, variable.type, [edit](ValueType type) {
                                       edit([&](Variable& changed) {
                                           changed.type = type;
                                           changed.choices.clear();
                                       });
                                   }));
    if (variable.type == ValueType::number)
        form.add(text_field("Unit", "Shown after its values.", variable.unit,
                            setter<std::string>(edit, &Variable::unit)));
    if (variable.type == ValueType::choice) {
        form.add(words_field("Choices", "The game knows each by its position in this list.", variable.choices,
                             setter<Words>(edit, &Variable::choices)));
    }
}

void add_parameter_fields(Form& form, RulesDocument& document, const Action& action, std::size_t index,
                          const Editor<Action>& edit) {
    const auto rename = [&document, action, index](const std::string& name) {
        if (name.empty() || source::find_by_id(action.parameters, name) != nullptr) {
            Q_EMIT document.message("A name must be new and not empty.");
            return;
        }
        const std::string& old = action.parameters[index].id;
        document.edit("Rename", [&](RulesFile& file) {
            Action& changed = *source::find_by_id(file.vocabulary.actions, action.id);
            changed.parameters[index].id = name;
            changed.sentence = to_qt(changed.sentence)
                                   .replace(to_qt("{" + old + "}"), to_qt("{" + name + "}"))
                                   .toStdString();
            source::for_each_rule(file, [&](ScriptRule& rule) {
                if (rule.action != action.id || source::find_by_id(rule.arguments, name) != nullptr) return;
                if (source::Argument* argument = source::find_by_id(rule.arguments, old)) argument->id = name;
            });
        });
    };
    form.section = QString("Parameter %1").arg(index + 1);
    form.add(
        text_field("Name", "What the game and the sentence call it.", action.parameters[index].id, rename));
    add_variable_fields(form, action.parameters[index], [=](const auto& change) {
        edit([&](Action& changed) { change(changed.parameters[index]); });
    });
    form.add(button_field(
        "Remove Parameter", "Takes it from this action, and from the rules that use the action.", [=] {
            edit([&](Action& changed) {
                changed.parameters.erase(changed.parameters.begin() + static_cast<std::ptrdiff_t>(index));
            });
        }));
}

void add_action_fields(Form& form, RulesDocument& document, const Action& action) {
    const Editor<Action> edit = [&document, id = action.id](const auto& change) {
        document.edit("Change Action", [&](RulesFile& file) {
            Action& changed = *source::find_by_id(file.vocabulary.actions, id);
            change(changed);
            // Rules gain and lose arguments with it. One whose choice is gone is reported, not changed.
            source::for_each_rule(file, [&](ScriptRule& rule) {
                if (rule.action != id) return;
                const std::vector<source::Argument> before = rule.arguments;
                fit_arguments(rule, changed);
                for (const auto& [name, value] : before) {
                    source::Argument* now = source::find_by_id(rule.arguments, name);
                    if (now != nullptr && now->value.index() == value.index() &&
                        value != Literal(std::string()))
                        now->value = value;
                }
            });
        });
    };
    form.add(text_field("Sentence", "How it reads, with each parameter in braces: cast {spell} at {target}.",
                        action.sentence, setter<std::string>(edit, &Action::sentence)));
    form.add(button_field("Add Parameter", "A value that each rule gives with this action.", [edit] {
        edit([](Action& changed) {
            changed.parameters.push_back({free_name("value", [&](const std::string& name) {
                return source::find_by_id(changed.parameters, name) != nullptr;
            })});
        });
    }));
    for (std::size_t index = 0; index < action.parameters.size(); ++index)
        add_parameter_fields(form, document, action, index, edit);
}

void add_game_fields(Form& form, const RulesFile& file, const Editor<RulesFile>& edit) {
    const Editor<source::RulesGame> edit_game = [edit](const auto& change) {
        edit([&](RulesFile& changed) { change(changed.game); });
    };
    form.section = "Game to tune against";
    if (file.game.command.empty() || !file.game.arena.empty()) {
        const auto set_arena = [edit](const std::string& arena) {
            edit([&](RulesFile& changed) {
                changed.game = {arena};
                if (!arena.empty()) changed.vocabulary = {};
            });
        };
        form.add(text_field("Arena",
                            "A combat simulation. Its variables and actions replace this file's own.",
                            file.game.arena, set_arena, Field::Type::file));
    }
    if (!file.game.arena.empty()) return;
    const auto set_command = [edit_game](const std::string& lines) {
        edit_game([&](source::RulesGame& game) {
            game.command.clear();
            for (const QString& word : to_qt(lines).split('\n', Qt::SkipEmptyParts))
                game.command.push_back(word.toStdString());
            if (game.command.empty()) game.tactics.clear();
        });
    };
    form.add(text_field(
        "Command", "Your own game: the program, and then each argument, on a line of its own.",
        fmt::format("{}", fmt::join(file.game.command, "\n")), set_command, Field::Type::paragraph));
    if (file.game.command.empty()) return;
    form.add(words_field("Tactics", "The ways of playing that the command offers.", file.game.tactics,
                         setter<Words>(edit_game, &source::RulesGame::tactics)));
    form.add(number_field("Timeout", "How long the command may take over one line.",
                          {"s", source::kTimeoutRange.low, source::kTimeoutRange.high, 1}, file.game.timeout,
                          setter<double>(edit_game, &source::RulesGame::timeout)));
}

void add_file_fields(Form& form, RulesDocument& document) {
    const RulesFile& file = document.file();
    const Editor<RulesFile> edit = [&document](const auto& change) {
        document.edit("Change Setting", change);
    };
    form.section = "In the game";
    form.add(enum_field<rules::Learning>(
        "Learning",
        "How weights change after each encounter. Classic is the published method; default learns faster.",
        source::kLearningNames, file.learning, setter<rules::Learning>(edit, &RulesFile::learning)));
    form.add(flag_field("Scale difficulty",
                        "The opponents hold back as much as it takes to win a given share.",
                        file.target_win_rate.has_value(), [edit](bool on) {
                            edit([&](RulesFile& changed) {
                                changed.target_win_rate = on ? std::optional(0.5) : std::nullopt;
                            });
                        }));
    if (file.target_win_rate) {
        form.add(number_field("Target win rate", "The share of encounters that the opponents should win.",
                              {"%", 0, 100, 5}, 100 * *file.target_win_rate, [edit](double percent) {
                                  edit([&](RulesFile& changed) { changed.target_win_rate = percent / 100; });
                              }));
    }
    add_game_fields(form, file, edit);
    if (document.tactics().empty() && file.pretrain.against.empty()) return;
    using source::Pretraining;
    const Editor<Pretraining> edit_plan = [edit](const auto& change) {
        edit([&](RulesFile& changed) { change(changed.pretrain); });
    };
    form.section = "Pre-train when baking";
    form.add(words_field(
        "Against",
        "The asset gets the weights learned against these tactics. With none, it gets the table's.",
        file.pretrain.against, setter<Words>(edit_plan, &Pretraining::against), worded(document.tactics())));
    if (file.pretrain.against.empty()) return;
    form.add(number_field("Runs", "Against each tactic. Their weights are averaged.",
                          {"runs", 1, source::kMaxRuns, 1, true}, file.pretrain.runs,
                          setter<double>(edit_plan, &Pretraining::runs)));
    form.add(number_field("Length", "Of each run.", {"fights", 1, source::kMaxEncounters, 50, true},
                          file.pretrain.encounters, setter<double>(edit_plan, &Pretraining::encounters)));
}

}  // namespace

std::vector<Field> RulesDocument::fields(const ElementId& id) {
    Form form;
    if (const std::optional<std::string> name = name_of(id); name && selection().size() <= 1) {
        form.add(text_field("Name", "The game and its saves know it by this.", *name,
                            [this, id](const std::string& text) { rename(id, text); }));
    }
    if (id.empty()) {
        add_file_fields(form, *this);
    } else if (const ScriptRule* rule = find_rule(id)) {
        add_rule_fields(form, *this, *rule);
    } else if (const source::Rulebase* rulebase = rulebase_of(id)) {
        const Editor<source::Rulebase> change_rulebase = [this, id](const auto& change) {
            edit("Change Rulebase", [&](RulesFile& file) {
                change(*find_element(file.rulebases, source::kRulebasePrefix, id));
            });
        };
        form.add(number_field("Script size", "How many rules each opponent draws.",
                              {"rules", 0, rules::kMaxScriptSize, 1, true}, rulebase->script_size,
                              setter<double>(change_rulebase, &source::Rulebase::script_size)));
    } else if (const Variable* variable =
                   find_element(file_->vocabulary.variables, source::kVariablePrefix, id)) {
        add_variable_fields(form, *variable, [this, id](const auto& change) {
            edit("Change Variable", [&](RulesFile& file) {
                change(*find_element(file.vocabulary.variables, source::kVariablePrefix, id));
            });
        });
    } else if (const Action* action = find_element(file_->vocabulary.actions, source::kActionPrefix, id)) {
        add_action_fields(form, *this, *action);
    }
    return std::move(form.fields);
}

}  // namespace ovenbird::editor
