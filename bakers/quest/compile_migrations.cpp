// Turns the designer's migration rules into tests and assignments on places, named by id.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/compiler.h"

namespace ovenbird::quest {
namespace {

using petri::Goal;
using Assignment = petri::Migration::Assignment;

std::string done_place(const std::string& step) {
    return step + std::string(kDoneSuffix);
}

std::string active_place(const std::string& step) {
    return step + std::string(kActiveSuffix);
}

}  // namespace

void Compiler::compile_migrations() {
    for (const SourceFile& file : sources_) {
        for (const source::QuestMigration& rule : file.content.migrations) {
            const Subject subject{rule.id, file.path, rule.read_at.place};
            if (claim_id(subject, rule.id)) add_migration(rule, subject);
        }
    }
    retired_ids_.clear();
}

void Compiler::add_migration(const source::QuestMigration& rule, const Subject& subject) {
    retired_ids_ = {rule.retired.begin(), rule.retired.end()};
    for (const source::QuestRename& rename : rule.renames) retired_ids_.insert(rename.from);
    const Goal ways = holds({.parts = rule.when}, subject, kNoIndex);
    check_size(subject);

    const std::vector<petri::Place>& places = campaign_.net.places;
    const auto tests_of = [&](const petri::Condition& way) {
        std::vector<petri::Migration::Test> tests;
        for (const auto& [place, at_least, at_most] : way) {
            tests.push_back(
                {place < places.size() ? places[place].id : retired_places_[place - places.size()], at_least,
                 at_most});
        }
        return tests;
    };
    if (ways.size() == 1) {
        campaign_.migrations.push_back({rule.id, tests_of(ways.front()), assignments_of(rule, subject)});
        return;
    }
    // A compiled rule has no "or". Each way raises a flag in a place that the net does not have.
    const std::string flag = rule.id + ".applies";
    claim_id(subject, flag);
    for (std::size_t way = 0; way < ways.size(); ++way) {
        campaign_.migrations.push_back(
            {fmt::format("{}.way{}", rule.id, way + 1), tests_of(ways[way]), {{flag, "", 1}}});
        claim_id(subject, campaign_.migrations.back().id);
    }
    campaign_.migrations.push_back({rule.id, {{flag}}, assignments_of(rule, subject)});
}

std::vector<Assignment> Compiler::assignments_of(const source::QuestMigration& rule, const Subject& subject) {
    using enum ElementKind;
    // What a later release retired may be either, and assigning to places that the net lacks does no harm.
    struct Shape {
        bool step;
        bool holder;
    };
    const auto shape_of = [&](const std::string& id, Kinds kinds) {
        if (retired_ids_.contains(id) && !element_of_id_.contains(id)) return Shape{true, true};
        const std::uint32_t element = find(id, kinds, subject);
        const bool is_step = element != kNoIndex && campaign_.elements[element].kind == step;
        return Shape{is_step, !is_step};
    };

    std::vector<Assignment> assignments;
    // Through places that the net does not have, so that renames can swap ids or form a chain.
    std::vector<Assignment> arrivals;
    const auto move = [&](const std::string& from, const std::string& to) {
        const std::string held = fmt::format("{}.held{}", rule.id, arrivals.size() + 1);
        claim_id(subject, held);
        assignments.insert(assignments.end(), {{held, from}, {from}});
        arrivals.push_back({to, held});
    };
    for (const auto& [from, to] : rule.renames) {
        const Shape shape = shape_of(to, {step, item, counter, place, gate});
        if (shape.holder) move(from, to);
        if (!shape.step) continue;
        move(done_place(from), done_place(to));
        move(active_place(from), active_place(to));
    }
    assignments.insert(assignments.end(), arrivals.begin(), arrivals.end());

    for (const auto& [id, count] : rule.sets) {
        const Shape shape = shape_of(id, {step, item, counter, place, gate});
        const auto amount = static_cast<std::int32_t>(count);
        if (shape.holder) assignments.push_back({id, "", amount});
        if (shape.step)
            assignments.insert(assignments.end(), {{done_place(id), "", amount}, {active_place(id)}});
    }
    for (const auto& [amounts, sign] : {std::pair(&rule.takes, -1), std::pair(&rule.gives, 1)}) {
        for (const auto& [id, count] : *amounts) {
            shape_of(id, {item, counter, place});
            assignments.push_back({id, id, sign * static_cast<std::int32_t>(count)});
        }
    }
    return assignments;
}

/// Nothing is known of a retired element but its id, so the kind of test says what it was.
Goal Compiler::test_retired(const source::QuestCondition& condition) {
    using Test = source::QuestCondition::Kind;
    const auto between = [&](const std::string& id, petri::Tokens at_least,
                             petri::Tokens at_most = petri::kMaxTokens) {
        retired_places_.push_back(id);
        const std::size_t place = campaign_.net.places.size() + retired_places_.size() - 1;
        return Logic::between(static_cast<petri::PlaceIndex>(place), at_least, at_most);
    };
    const std::string& id = condition.target;
    if (condition.kind == Test::after) return between(done_place(id), 1);
    if (condition.kind == Test::during) return between(active_place(id), 1);
    if (condition.kind == Test::not_after)
        return logic_.all({between(done_place(id), 0, 0), between(active_place(id), 0, 0)});
    return between(condition.kind == Test::has ? id : done_place(id), condition.min,
                   condition.max.value_or(petri::kMaxTokens));
}

}  // namespace ovenbird::quest
