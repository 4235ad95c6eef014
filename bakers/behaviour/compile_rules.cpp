// Compiles production rules into one Rete network. Equal tests, alphas and beginnings of rules are made once.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/behaviour/compiler.h"

namespace ovenbird::behaviour {

using format::Junction;
using source::BehaviourFact;

const source::BehaviourRelation* Compiler::find_relation(const BehaviourFact& fact) {
    focus(element_, fact.origin);
    const source::BehaviourRelation* relation = source::find_by_id(file_.relations, fact.relation);
    if (relation == nullptr) {
        unknown("relation", fact.relation, source::ids_of(file_.relations));
        return nullptr;
    }
    check_bound(fact.fields, relation->fields, "field");
    // One that breaks a limit has been reported.
    const bool usable = relation->fields.size() <= kMaxFields &&
                        source::variables_of(relation->fields).size() == relation->fields.size();
    return usable ? relation : nullptr;
}

/// The tests read the row `shift` places further left than `row` has it.
baked::ConditionRef Compiler::add_match_tests(const source::Conditions& conditions,
                                              std::span<const source::Variable> row, std::uint32_t shift) {
    ConditionCompiler compiler(row);
    const baked::ConditionRef start = compiler.add(conditions, complainer());
    if (start >= baked::kNever) return start;
    std::vector<baked::Test> tests = compiler.tests();
    for (baked::Test& test : tests) {
        test.left -= shift;
        if (test.right != baked::Test::kConstant) test.right -= shift;
    }
    const std::uint32_t base = size_of(match_tests_);
    const std::string bytes = fmt::format("{}:{}", start, as_text(std::as_bytes(std::span(tests))));
    const auto [known, is_new] = match_conditions_.try_emplace(bytes, base + start);
    if (!is_new) return known->second;
    for (baked::Test test : tests) {
        if (test.if_true < baked::kNever) test.if_true += base;
        if (test.if_false < baked::kNever) test.if_false += base;
        match_tests_.push_back(test);
    }
    return known->second;
}

std::uint32_t Compiler::add_junction(Junction junction) {
    const bool is_pattern = junction.type != Junction::kTerminal;
    junction.depth = junctions_[junction.parent].depth + (is_pattern ? 1 : 0);
    std::uint32_t* link = &junctions_[junction.parent].first_child;
    for (; *link != 0; link = &junctions_[*link].next_sibling) {
        const Junction& other = junctions_[*link];
        if (is_pattern && other.type == junction.type && other.alpha == junction.alpha &&
            other.condition == junction.condition)
            return *link;
    }
    *link = size_of(junctions_);
    if (is_pattern) {
        link = &alphas_[junction.alpha].first_reader;
        while (*link != 0) link = &junctions_[*link].next_reader;
        *link = size_of(junctions_);
    }
    junctions_.push_back(junction);
    return size_of(junctions_) - 1;
}

std::uint32_t Compiler::add_pattern(const BehaviourFact& pattern, std::uint32_t parent, Slots& variables) {
    const source::BehaviourRelation* relation = find_relation(pattern);
    if (relation == nullptr) return parent;
    const std::uint32_t base = junctions_[parent].depth * kMaxFields;
    Slots known = variables;
    std::vector<source::Variable> row(kRowSize);
    source::Conditions conditions;
    for (std::uint32_t at = 0; at < relation->fields.size(); ++at) {
        const source::BehaviourKey& field = relation->fields[at];
        const source::BehaviourBinding* given = source::find_by_id(pattern.fields, field.id);
        if (given == nullptr) continue;
        const auto* text = std::get_if<std::string>(&given->value);
        const bool is_variable = text != nullptr && text->starts_with('?');
        if (is_variable && known.try_emplace(*text, Slot{base + at, field}).second) continue;
        row[base + at] = source::variables_of({&field, 1}).front();
        source::Condition& equal =
            conditions.emplace_back(source::Condition{.variable = field.id, .origin = pattern.origin});
        if (is_variable) {
            equal.other = *text;
        } else if (text != nullptr) {
            equal.value = *text;
        } else if (const auto* number = std::get_if<double>(&given->value)) {
            equal.value = *number;
        } else if (const bool* flag = std::get_if<bool>(&given->value)) {
            equal.value = *flag;
        } else {
            conditions.pop_back();
            complain("condition.type-mismatch",
                     "a pattern takes constants and variables; test keys in the rule's \"when\"");
        }
    }
    for (const auto& [name, slot] : known) {
        row[slot.index] = source::variables_of({&slot.key, 1}).front();
        row[slot.index].id = name;
    }
    conditions.insert(conditions.end(), pattern.where.begin(), pattern.where.end());

    source::Conditions of_the_fact;
    source::Conditions of_the_match;
    for (const source::Condition& condition : conditions) {
        bool joins = false;
        const std::span<const source::Condition> alone(&condition, 1);
        source::for_each_comparison(alone, [&](const source::Condition& each) {
            joins |= variables.contains(each.variable) || variables.contains(each.other);
        });
        (joins ? of_the_match : of_the_fact).push_back(condition);
    }
    const format::Alpha alpha{static_cast<std::uint32_t>(relation - file_.relations.data()),
                              add_match_tests(of_the_fact, row, base), 0};
    const auto same = std::ranges::find_if(alphas_, [&](const format::Alpha& other) {
        return other.relation == alpha.relation && other.condition == alpha.condition;
    });
    const auto index = static_cast<std::uint32_t>(same - alphas_.begin());
    if (same == alphas_.end()) alphas_.push_back(alpha);
    if (!pattern.absent) variables = known;
    return add_junction({.type = pattern.absent ? Junction::kAbsent : Junction::kJoin,
                         .parent = parent,
                         .alpha = index,
                         .condition = add_match_tests(of_the_match, row, 0)});
}

void Compiler::add_deed(const BehaviourFact& fact, bool asserts, const Slots& variables) {
    const source::BehaviourRelation* relation = find_relation(fact);
    if (relation == nullptr) return;
    format::Deed deed{static_cast<std::uint32_t>(relation - file_.relations.data()),
                      index_of(fact.audience),
                      asserts ? 1U : 0U,
                      {}};
    for (std::size_t at = 0; at < relation->fields.size(); ++at) {
        const source::BehaviourKey& field = relation->fields[at];
        if (const source::BehaviourBinding* given = source::find_by_id(fact.fields, field.id)) {
            deed.fields[at] = operands(given->value, field, &variables).front();
        } else {
            complain("behaviour.missing-value",
                     fmt::format("\"{}\" needs a value for \"{}\"", relation->id, field.id));
        }
    }
    deeds_.push_back(deed);
}

void Compiler::add_rule(const source::BehaviourNode& from, format::Node& node) {
    if (from.match.size() > kMaxPatterns)
        return complain("behaviour.too-large", fmt::format("a rule has at most {} patterns", kMaxPatterns));
    Slots variables;
    format::Rule rule{format::kNone, {}};
    if (!from.match.empty()) {
        if (junctions_.empty()) junctions_.push_back({.type = Junction::kRoot, .condition = baked::kAlways});
        std::uint32_t junction = 0;
        for (const BehaviourFact& pattern : from.match) junction = add_pattern(pattern, junction, variables);
        rule.terminal =
            add_junction({.type = Junction::kTerminal, .parent = junction, .condition = baked::kAlways});
    }
    const std::uint32_t first = size_of(deeds_);
    for (const BehaviourFact& fact : from.retracts) add_deed(fact, false, variables);
    for (const BehaviourFact& fact : from.asserts) add_deed(fact, true, variables);
    rule.deeds = since(first, deeds_);
    focus(from.id, from.origin);
    node.items = add_changes(from, &variables);
    node.number = size_of(rules_);
    rules_.push_back(rule);
}

}  // namespace ovenbird::behaviour
