// The contents and their edits. elements.cpp has the shell's operations, and preview.cpp the simulation.
#include "editor/rules/rules_document.h"

#include <fmt/core.h>

#include "bakers/rules/weight_table.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

using source::Rulebase;
using source::RulesFile;
using source::ScriptRule;

/// Small, and enough to show what goes where.
RulesFile blank_file() {
    RulesFile file;
    file.vocabulary = {{{"health", "my health", ValueType::number, "%"}}, {{"attack"}, {"flee"}}};
    const source::Condition hurt{
        .variable = "health", .comparison = source::Comparison::below, .value = 25.0};
    file.rulebases = {{"opponent",
                       1,
                       {{.id = "flee-when-hurt", .action = "flee", .when = {hurt}}},
                       {{.id = "attack", .action = "attack"}}}};
    return file;
}

bool suits(const source::Literal& value, const source::Variable& parameter) {
    const auto* choice = std::get_if<std::string>(&value);
    return value.index() == static_cast<std::size_t>(parameter.type) &&
           (choice == nullptr || std::ranges::count(parameter.choices, *choice) > 0);
}

template <class Element>
void add_element(RulesDocument& document, const QString& step, std::string_view prefix,
                 const std::function<std::vector<Element>&(RulesFile&)>& list) {
    const std::string name =
        free_name(std::string(prefix.substr(0, prefix.size() - 1)),
                  [&](const std::string& id) { return document.contains(element_id(prefix, id)); });
    document.as_one_step(step, [&] {
        document.edit(step, [&](RulesFile& file) { list(file).push_back({name}); });
        document.select({element_id(prefix, name)});
    });
}

}  // namespace

void fit_arguments(ScriptRule& rule, const source::Action& action) {
    std::vector<source::Argument> arguments;
    for (const source::Variable& parameter : action.parameters) {
        const source::Argument* given = source::find_by_id(rule.arguments, parameter.id);
        const bool keep = given != nullptr && suits(given->value, parameter);
        arguments.push_back({parameter.id, keep ? given->value : source::default_value(parameter)});
    }
    rule.action = action.id;
    rule.arguments = std::move(arguments);
}

std::string free_name(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken) {
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}-{}", wanted, number);
    return name;
}

RulesDocument::RulesDocument() : file_(std::make_shared<RulesFile>(blank_file())) {}

bool RulesDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<RulesFile> file = source::read_rules_file(text, path(), diagnostics);
    if (!file) return false;
    // A studio's game is far slower than the arena.
    if (!after_ && !file->game.command.empty()) trial_ = {.runs = 6, .encounters = 100};
    file_ = std::make_shared<RulesFile>(*std::move(file));
    return true;
}

const source::Vocabulary& RulesDocument::vocabulary() const {
    return stage_ && !file_->game.arena.empty() ? stage_->vocabulary : file_->vocabulary;
}

std::vector<std::string> RulesDocument::tactics() const {
    return stage_ && !file_->game.arena.empty() ? source::ids_of(stage_->content.tactics)
                                                : file_->game.tactics;
}

const ScriptRule* RulesDocument::find_rule(const ElementId& id) const {
    for (const Rulebase& rulebase : file_->rulebases) {
        if (const ScriptRule* rule = source::find_by_id(rulebase.rules, id)) return rule;
        if (const ScriptRule* rule = source::find_by_id(rulebase.defaults, id)) return rule;
    }
    return nullptr;
}

const Rulebase* RulesDocument::rulebase_of(const ElementId& id) const {
    for (const Rulebase& rulebase : file_->rulebases) {
        if (source::find_by_id(rulebase.rules, id) != nullptr ||
            source::find_by_id(rulebase.defaults, id) != nullptr)
            return &rulebase;
    }
    return find_element(file_->rulebases, source::kRulebasePrefix, id);
}

const Rulebase* RulesDocument::current_rulebase() const {
    const Rulebase* found = source::find_by_id(file_->rulebases, current_rulebase_);
    return found != nullptr || file_->rulebases.empty() ? found : &file_->rulebases.front();
}

void RulesDocument::edit(const QString& name, const std::function<void(RulesFile&)>& change,
                         bool keeps_outline) {
    const auto changed = std::make_shared<RulesFile>(*file_);
    change(*changed);
    if (*changed == *file_) return;
    perform({name, [this, changed] { file_ = changed; }, [this, earlier = file_] { file_ = earlier; },
             "contents", keeps_outline});
}

void RulesDocument::edit_rule(const QString& name, const ElementId& id,
                              const std::function<void(ScriptRule&)>& change) {
    const ScriptRule* found = find_rule(id);
    if (found == nullptr) return;
    ScriptRule changed = *found;
    change(changed);
    const auto replace = [&](RulesFile& file) {
        source::for_each_rule(file, [&](ScriptRule& rule) {
            if (rule.id == id) rule = changed;
        });
    };
    edit(name, replace, changed.locked == found->locked);
}

void RulesDocument::add_rule(bool as_default) {
    if (vocabulary().actions.empty()) {
        Q_EMIT message("A rule needs an action: add one, or name an arena.");
        return;
    }
    as_one_step("Add Rule", [&] {
        if (current_rulebase() == nullptr) add_rulebase();
        ScriptRule rule{.id = random_id("rule")};
        fit_arguments(rule, vocabulary().actions.front());
        edit("Add Rule", [&](RulesFile& file) {
            Rulebase& rulebase = *source::find_by_id(file.rulebases, current_rulebase()->id);
            (as_default ? rulebase.defaults : rulebase.rules).push_back(rule);
            if (!as_default) rulebase.script_size = std::max(rulebase.script_size, 1U);
        });
        select({rule.id});
    });
}

void RulesDocument::add_rulebase() {
    add_element<Rulebase>(*this, "Add Rulebase", source::kRulebasePrefix,
                          [](RulesFile& file) -> auto& { return file.rulebases; });
}

void RulesDocument::add_variable() {
    add_element<source::Variable>(*this, "Add Variable", source::kVariablePrefix,
                                  [](RulesFile& file) -> auto& { return file.vocabulary.variables; });
}

void RulesDocument::add_action() {
    add_element<source::Action>(*this, "Add Action", source::kActionPrefix,
                                [](RulesFile& file) -> auto& { return file.vocabulary.actions; });
}

void RulesDocument::adopt_learned_weights() {
    if (!after_ || after_->setup->source != *file_ || obstacle_ != Obstacle::none) {
        Q_EMIT message("There is no simulation of the rules as they are now, so nothing to adopt yet.");
    } else if (file_->learning == rules::Learning::off) {
        Q_EMIT message("Learning is off, so the weights have not changed.");
    } else {
        edit(
            "Adopt Learned Weights",
            [&](RulesFile& file) { rules::set_weights(file, after_->result.learned); }, true);
    }
}

bool RulesDocument::import_weights(const std::filesystem::path& table, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(table, diagnostics);
    if (!bytes) return false;
    std::optional<std::size_t> changed;
    edit("Import Weights", [&](RulesFile& file) {
        changed = rules::read_weight_table(as_text(*bytes), table, file, diagnostics);
    });
    if (changed)
        Q_EMIT message(
            QString("The table changed %1 %2.").arg(*changed).arg(*changed == 1 ? "rule" : "rules"));
    return changed.has_value();
}

std::vector<std::string> RulesDocument::references() const {
    if (file_->game.arena.empty()) return {};
    return {file_->game.arena};
}

void RulesDocument::replace_reference(const std::string& from, const std::string& to) {
    if (file_->game.arena == from) edit("Change Arena", [&](RulesFile& file) { file.game.arena = to; });
}

}  // namespace ovenbird::editor
