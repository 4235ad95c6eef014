#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/core/asset_view.h"
#include "runtime/src/core/condition.h"
#include "runtime/src/core/object.h"
#include "runtime/src/rules/tables.h"

namespace ovenbird::rules {
namespace {

using std::ranges::all_of;

bool fits(std::uint64_t first, std::uint64_t count, std::size_t size) {
    return first + count <= size;
}

bool is_text(const Tables& tables, baked::StringRef name) {
    const std::uint64_t end = std::uint64_t{name.offset} + name.size;
    return end < tables.text.size() && tables.text[end] == '\0';
}

bool vocabulary_is_valid(const Tables& tables) {
    const auto is_variable = [&](const format::Variable& variable) {
        return is_text(tables, variable.id) && variable.type <= index_of(ValueType::choice) &&
               fits(variable.first_choice, variable.choice_count, tables.choices.size());
    };
    const auto is_action = [&](const format::Action& action) {
        return is_text(tables, action.id) &&
               fits(action.first_parameter, action.parameter_count, tables.variables.size());
    };
    return tables.settings.fact_count <= tables.variables.size() && all_of(tables.variables, is_variable) &&
           all_of(tables.choices, [&](baked::StringRef name) { return is_text(tables, name); }) &&
           all_of(tables.actions, is_action);
}

/// A game may use a choice as an index, so it must be one.
bool is_value(const format::Variable& parameter, float value) {
    if (parameter.type == index_of(ValueType::number)) return std::isfinite(value);
    const double count = parameter.type == index_of(ValueType::flag) ? 2 : parameter.choice_count;
    return value >= 0 && value < count && value == std::floor(value);
}

bool is_rule(const Tables& tables, const format::Rule& rule) {
    if (!is_text(tables, rule.id) || !is_condition(rule.condition, tables.tests.size()) ||
        rule.action >= tables.actions.size() || rule.weight > kMaxWeight || rule.locked > 1) {
        return false;
    }
    const format::Action& action = tables.actions[rule.action];
    return fits(rule.first_argument, action.parameter_count, tables.arguments.size()) &&
           std::ranges::equal(tables.variables.subspan(action.first_parameter, action.parameter_count),
                              tables.arguments_of(rule), is_value);
}

bool rulebases_are_valid(const Tables& tables) {
    std::uint64_t seen = 0;
    for (const format::Rulebase& rulebase : tables.rulebases) {
        if (!is_text(tables, rulebase.id) || rulebase.first_rule != seen || rulebase.rule_count > kMaxRules ||
            rulebase.script_size > rulebase.rule_count ||
            !fits(rulebase.script_size, rulebase.default_count, kMaxScriptSize)) {
            return false;
        }
        seen += rulebase.rule_count + rulebase.default_count;
    }
    return seen == tables.rules.size();
}

Result<Tables> open_tables(std::span<const std::byte> bytes) {
    const Result<AssetView> view = AssetView::open(bytes, format::kKind, format::kVersion);
    if (!view) return view.status();
    const auto take = [&]<class T>(baked::Tag tag, std::span<const T>& out) {
        const auto found = view->array<T>(tag);
        if (found) out = *found;
        return found.has_value();
    };
    Tables tables{};
    std::span<const format::Settings> settings;
    if (!take(format::kSettings, settings) || settings.size() != 1 || !take(format::kText, tables.text) ||
        !take(format::kVariables, tables.variables) || !take(format::kChoices, tables.choices) ||
        !take(format::kActions, tables.actions) || !take(format::kRulebases, tables.rulebases) ||
        !take(format::kRules, tables.rules) || !take(format::kArguments, tables.arguments) ||
        !take(format::kTests, tables.tests)) {
        return Status::malformed;
    }
    tables.settings = settings[0];
    const bool valid =
        tables.settings.learning <= index_of(Learning::standard) && tables.settings.target_win_rate <= 1 &&
        vocabulary_is_valid(tables) && tests_are_valid(tables.tests, tables.settings.fact_count) &&
        all_of(tables.rules, [&](const format::Rule& rule) { return is_rule(tables, rule); }) &&
        rulebases_are_valid(tables);
    if (!valid) return Status::malformed;
    return tables;
}

template <class Handle, class T>
Handle find_id(const Tables& tables, std::span<const T> items, std::string_view id) {
    for (std::uint32_t index = 0; index < items.size(); ++index) {
        if (tables[items[index].id] == id) return Handle{index};
    }
    return Handle::none;
}

}  // namespace

Result<Asset> Asset::open(std::span<const std::byte> bytes, const Allocator& allocator) {
    const Result<Tables> tables = open_tables(bytes);
    if (!tables) return tables.status();
    auto* kept = create_object<Tables>(allocator, *tables);
    if (kept == nullptr) return Status::out_of_memory;
    return Asset(kept, allocator);
}

Asset::Asset(Asset&& other) noexcept
    : tables_(std::exchange(other.tables_, nullptr)), allocator_(other.allocator_) {}

Asset& Asset::operator=(Asset&& other) noexcept {
    std::swap(tables_, other.tables_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Asset::~Asset() {
    destroy_object(allocator_, tables_);
}

std::uint32_t Asset::fact_count() const {
    return tables_->settings.fact_count;
}

VariableIndex Asset::find_variable(std::string_view id) const {
    return find_id<VariableIndex>(*tables_, tables_->variables.first(fact_count()), id);
}

VariableInfo Asset::variable(VariableIndex variable) const {
    if (index_of(variable) >= tables_->variables.size()) return {};
    const format::Variable& found = tables_->variables[index_of(variable)];
    return {(*tables_)[found.id], static_cast<ValueType>(found.type), found.choice_count};
}

std::optional<std::uint32_t> Asset::find_choice(VariableIndex index, std::string_view id) const {
    for (std::uint32_t position = 0; position < variable(index).choice_count; ++position) {
        if (choice(index, position) == id) return position;
    }
    return std::nullopt;
}

std::string_view Asset::choice(VariableIndex index, std::uint32_t position) const {
    if (position >= variable(index).choice_count) return "";
    return (*tables_)[tables_->choices[tables_->variables[index_of(index)].first_choice + position]];
}

std::uint32_t Asset::action_count() const {
    return static_cast<std::uint32_t>(tables_->actions.size());
}

ActionIndex Asset::find_action(std::string_view id) const {
    return find_id<ActionIndex>(*tables_, tables_->actions, id);
}

ActionInfo Asset::action(ActionIndex action) const {
    if (index_of(action) >= action_count()) return {};
    const format::Action& found = tables_->actions[index_of(action)];
    return {(*tables_)[found.id], VariableIndex{found.first_parameter}, found.parameter_count};
}

std::uint32_t Asset::rulebase_count() const {
    return static_cast<std::uint32_t>(tables_->rulebases.size());
}

RulebaseIndex Asset::find_rulebase(std::string_view id) const {
    return find_id<RulebaseIndex>(*tables_, tables_->rulebases, id);
}

RulebaseInfo Asset::rulebase(RulebaseIndex rulebase) const {
    if (index_of(rulebase) >= rulebase_count()) return {};
    const format::Rulebase& found = tables_->rulebases[index_of(rulebase)];
    return {(*tables_)[found.id], RuleIndex{found.first_rule}, found.rule_count, found.default_count,
            found.script_size};
}

std::uint32_t Asset::rule_count() const {
    return static_cast<std::uint32_t>(tables_->rules.size());
}

RuleIndex Asset::find_rule(std::string_view id) const {
    return find_id<RuleIndex>(*tables_, tables_->rules, id);
}

RuleInfo Asset::rule(RuleIndex rule) const {
    if (index_of(rule) >= rule_count()) return {};
    const format::Rule& found = tables_->rules[index_of(rule)];
    return {(*tables_)[found.id], ActionIndex{found.action}, tables_->arguments_of(found), found.priority,
            found.weight,         found.locked != 0};
}

Learning Asset::learning() const {
    return static_cast<Learning>(tables_->settings.learning);
}

std::optional<float> Asset::target_win_rate() const {
    if (tables_->settings.target_win_rate < 0) return std::nullopt;
    return tables_->settings.target_win_rate;
}

Option Script::option(std::uint32_t position) const {
    if (position >= size_) return {};
    const format::Rule& rule = tables_->rules[rules_[position]];
    return {position, RuleIndex{rules_[position]}, ActionIndex{rule.action}, tables_->arguments_of(rule)};
}

std::uint32_t Script::next(std::span<const float> facts, std::uint32_t from) const {
    if (from >= size_ || facts.size() < tables_->settings.fact_count) return size_;
    while (from < size_ && !holds(tables_->tests, tables_->rules[rules_[from]].condition, facts)) ++from;
    return from;
}

}  // namespace ovenbird::rules
