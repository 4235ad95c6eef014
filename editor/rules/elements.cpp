// What the shell does with any document's elements: list, rename, delete, copy and paste.
#include "editor/rules/rules_document.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

using source::kActionPrefix;
using source::kRulebasePrefix;
using source::kVariablePrefix;
using source::Rulebase;
using source::RulesFile;
using source::ScriptRule;

/// On the clipboard, the rulebase that holds rules copied without their own.
constexpr std::string_view kLooseRules = ":rules";

/// Calls `visit` with each list of elements but the rules, and the prefix of their ids.
template <class File, class Visit>
void for_each_list(File& file, const Visit& visit) {
    visit(file.rulebases, kRulebasePrefix);
    visit(file.vocabulary.variables, kVariablePrefix);
    visit(file.vocabulary.actions, kActionPrefix);
}

template <class Element>
OutlineItem heading(const QString& label, const std::vector<Element>& elements, std::string_view prefix,
                    const char* icon) {
    OutlineItem item{.label = label};
    for (const Element& element : elements)
        item.children.push_back({element_id(prefix, element.id), to_qt(element.id), icon});
    return item;
}

}  // namespace

std::vector<OutlineItem> RulesDocument::outline() const {
    std::vector<OutlineItem> items;
    for (const Rulebase& rulebase : file_->rulebases) {
        OutlineItem& item = items.emplace_back(
            OutlineItem{element_id(kRulebasePrefix, rulebase.id), to_qt(rulebase.id), "rules"});
        for (const ScriptRule& rule : rulebase.rules)
            item.children.push_back({rule.id, to_qt(rule.id), rule.locked ? "rule-locked" : "script-rule"});
        for (const ScriptRule& rule : rulebase.defaults)
            item.children.push_back({rule.id, to_qt(rule.id), "script-rule", true});
    }
    const source::Vocabulary& own = file_->vocabulary;
    if (!own.variables.empty())
        items.push_back(heading("Variables", own.variables, kVariablePrefix, "rule-variable"));
    if (!own.actions.empty()) items.push_back(heading("Actions", own.actions, kActionPrefix, "rule-action"));
    return items;
}

ElementIds RulesDocument::all_elements() const {
    return current_rulebase() != nullptr ? source::ids_of(current_rulebase()->rules) : ElementIds();
}

std::optional<std::string> RulesDocument::name_of(const ElementId& id) const {
    if (find_rule(id) != nullptr) return id;
    std::optional<std::string> name;
    for_each_list(*file_, [&](const auto& list, std::string_view prefix) {
        if (const auto* element = find_element(list, prefix, id)) name = element->id;
    });
    return name;
}

void RulesDocument::rename(const ElementId& id, const std::string& name) {
    const std::optional<std::string> old = name_of(id);
    if (!old || *old == name) return;
    const ElementId renamed = id.substr(0, id.size() - old->size()) + name;
    if (name.empty() || name.find(':') != std::string::npos || contains(renamed)) {
        Q_EMIT message("A name must be new, not empty, and without a colon.");
        return;
    }
    const auto follow = [&](std::string_view prefix, std::string& reference) {
        if (element_id(prefix, reference) == id) reference = name;
    };
    const auto change = [&](RulesFile& file) {
        for_each_list(file, [&](auto& list, std::string_view prefix) {
            for (auto& element : list) follow(prefix, element.id);
        });
        source::for_each_rule(file, [&](ScriptRule& rule) {
            follow("", rule.id);
            follow(kActionPrefix, rule.action);
            source::for_each_comparison(rule.when, [&](source::Condition& condition) {
                follow(kVariablePrefix, condition.variable);
                follow(kVariablePrefix, condition.other);
            });
        });
    };
    as_one_step("Rename", [&, was_selected = is_selected(id)] {
        edit("Rename", change);
        if (was_selected) select({renamed});
    });
}

void RulesDocument::remove(const ElementIds& ids) {
    const std::unordered_set<ElementId> doomed(ids.begin(), ids.end());
    const auto erase = [&](auto& list, std::string_view prefix) {
        return std::erase_if(
            list, [&](const auto& element) { return doomed.contains(element_id(prefix, element.id)); });
    };
    edit("Delete", [&](RulesFile& file) {
        for_each_list(file, erase);
        for (Rulebase& rulebase : file.rulebases) {
            erase(rulebase.defaults, "");
            if (erase(rulebase.rules, "") > 0)
                rulebase.script_size =
                    std::min(rulebase.script_size, static_cast<std::uint32_t>(rulebase.rules.size()));
        }
    });
}

std::string RulesDocument::copy(const ElementIds& ids) const {
    const std::unordered_set<ElementId> wanted(ids.begin(), ids.end());
    RulesFile part{.vocabulary = file_->vocabulary, .rulebases = file_->rulebases};
    Rulebase loose{std::string(kLooseRules)};
    const auto is_wanted = [&](const ScriptRule& rule) { return wanted.contains(rule.id); };
    for (const Rulebase& rulebase : file_->rulebases) {
        if (wanted.contains(element_id(kRulebasePrefix, rulebase.id))) continue;
        std::ranges::copy_if(rulebase.rules, std::back_inserter(loose.rules), is_wanted);
        std::ranges::copy_if(rulebase.defaults, std::back_inserter(loose.defaults), is_wanted);
    }
    for_each_list(part, [&](auto& list, std::string_view prefix) {
        std::erase_if(list,
                      [&](const auto& element) { return !wanted.contains(element_id(prefix, element.id)); });
    });
    if (!loose.rules.empty() || !loose.defaults.empty()) part.rulebases.push_back(std::move(loose));
    return part == RulesFile() ? "" : source::write_rules_file(part);
}

ElementIds RulesDocument::paste(std::string_view text) {
    Diagnostics ignored;
    std::optional<RulesFile> part = source::read_rules_file(text, {}, ignored);
    if (!part) return {};
    if (!file_->game.arena.empty()) part->vocabulary = {};
    std::unordered_set<ElementId> claimed;
    const auto claim = [&](std::string_view prefix, std::string& id) {
        id = free_name(id, [&](const std::string& name) {
            return contains(element_id(prefix, name)) || claimed.contains(element_id(prefix, name));
        });
        return *claimed.insert(element_id(prefix, id)).first;
    };
    source::for_each_rule(*part, [&](ScriptRule& rule) { claim("", rule.id); });
    Rulebase loose;
    if (Rulebase* found = source::find_by_id(part->rulebases, kLooseRules)) {
        if (current_rulebase() == nullptr) {
            found->id = "rulebase";
        } else {
            loose = *found;
            part->rulebases.erase(part->rulebases.begin() + (found - part->rulebases.data()));
        }
    }
    ElementIds added = source::ids_of(loose.rules);
    for (const ScriptRule& rule : loose.defaults) added.push_back(rule.id);
    for_each_list(*part, [&](auto& list, std::string_view prefix) {
        for (auto& element : list) added.push_back(claim(prefix, element.id));
    });
    edit("Paste", [&](RulesFile& file) {
        const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        if (current_rulebase() != nullptr) {
            Rulebase& rulebase = *source::find_by_id(file.rulebases, current_rulebase()->id);
            append(rulebase.rules, loose.rules);
            append(rulebase.defaults, loose.defaults);
            if (!loose.rules.empty()) rulebase.script_size = std::max(rulebase.script_size, 1U);
        }
        append(file.rulebases, part->rulebases);
        append(file.vocabulary.variables, part->vocabulary.variables);
        append(file.vocabulary.actions, part->vocabulary.actions);
    });
    return added;
}

}  // namespace ovenbird::editor
