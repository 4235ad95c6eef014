// Turns the designer's conditions into bounds on places, and works out what ends each quest and level.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/compiler.h"

namespace ovenbird::quest {
namespace {

using petri::Goal;
using Test = source::QuestCondition::Kind;

/// Of conditions within conditions, and goals that wait for goals.
constexpr std::size_t kMaxDepth = 400;

}  // namespace

void Compiler::compile_goals() {
    endings_work_.resize(campaign_.elements.size());
    for (const auto& goal : goals_) work_out_endings(goal.element);
    for (const auto& quest : quests_) work_out_endings(quest.element);
    for (const auto& level : levels_) work_out_endings(level.element);
    work_out_endings(0);
    Element& whole = campaign_.elements[0];
    const auto is_good = [&](const auto& goal) { return goal.source->of.empty() && !goal.source->bad; };
    if (std::ranges::none_of(goals_, is_good)) default_campaign_goal();
    campaign_.goal = logic_.any({whole.completed, whole.failed});
    check_size(subject_of(0));
}

/// Every level that has goals must end. With no such level, every quest must.
void Compiler::default_campaign_goal() {
    std::vector<Goal> completed;
    std::vector<Goal> over;
    const auto gather = [&](const auto& groups) {
        for (const auto& group : groups) {
            const Element& element = campaign_.elements[group.element];
            if (element.completed.empty() && element.failed.empty()) continue;
            completed.push_back(element.completed);
            over.push_back(logic_.any({element.completed, element.failed}));
        }
    };
    gather(levels_);
    if (over.empty()) gather(quests_);
    if (over.empty()) return;
    Element& whole = campaign_.elements[0];
    whole.completed = logic_.all(completed);
    Goal others = logic_.all(over);
    std::erase_if(others, [&](const petri::Condition& ending) {
        return std::ranges::count(whole.completed, ending) > 0;
    });
    whole.failed = logic_.any({whole.failed, others});
    if (!logic_.take_overflow()) return;
    report(
        subject_of(0), "quest.too-many-alternatives",
        fmt::format(
            "its levels or quests can end in more than {} combinations; give the campaign a goal of its own",
            kMaxAlternatives));
}

void Compiler::work_out_endings(std::uint32_t index) {
    if (endings_work_[index] == Work::under_way) {
        report(subject_of(index), "quest.circular-goal", "its goal waits for itself");
    }
    if (endings_work_[index] != Work::waiting) return;
    endings_work_[index] = Work::under_way;
    Element& element = campaign_.elements[index];
    if (element.kind == ElementKind::goal) {
        const source::QuestGoal& goal = *goals_[index - goals_.front().element].source;
        Goal ways = holds(goal.when, index);
        if (ways.empty() && error_count_ == 0) {
            report(subject_of(index), "quest.impossible-goal", "its conditions contradict each other");
        }
        (goal.bad ? element.failed : element.completed) = std::move(ways);
    } else {
        std::vector<Goal> good;
        std::vector<Goal> bad;
        std::vector<Goal> steps_done;
        for (const std::uint32_t child : children_[index]) {
            const Element& part = campaign_.elements[child];
            if (part.kind == ElementKind::step) steps_done.push_back(Logic::between(part.count, 1));
            if (part.kind != ElementKind::goal) continue;
            work_out_endings(child);
            if (!part.completed.empty()) good.push_back(part.completed);
            bad.push_back(part.failed);
        }
        const bool by_steps = good.empty() && element.kind == ElementKind::quest && !steps_done.empty();
        element.completed = by_steps ? logic_.all(steps_done) : logic_.any(good);
        element.failed = logic_.any(bad);
        check_size(subject_of(index));
    }
    endings_work_[index] = Work::finished;
}

Goal Compiler::holds(const source::QuestConditions& conditions, std::uint32_t owner) {
    Goal ways = holds({.kind = Test::all, .parts = conditions}, subject_of(owner), owner);
    check_size(subject_of(owner));
    return ways;
}

/// `owner` gets an arrow from each element that the condition names, unless it is kNoIndex.
Goal Compiler::holds(const source::QuestCondition& condition, const Subject& subject, std::uint32_t owner) {
    using enum ElementKind;
    if (condition.kind == Test::all || condition.kind == Test::any) {
        if (depth_ == kMaxDepth) {
            report(subject, "quest.too-large", fmt::format("conditions nest more than {} deep", kMaxDepth));
            return {};
        }
        ++depth_;
        std::vector<Goal> parts;
        for (const source::QuestCondition& part : condition.parts)
            parts.push_back(holds(part, subject, owner));
        --depth_;
        return condition.kind == Test::all ? logic_.all(parts) : logic_.any(parts);
    }
    const bool counts = condition.kind == Test::done || condition.kind == Test::has;
    if (counts && condition.min > condition.max.value_or(petri::kMaxTokens)) {
        report(subject, "quest.empty-range",
               fmt::format("the min for \"{}\" is above its max", condition.target));
        return {};
    }
    if (retired_ids_.contains(condition.target)) return test_retired(condition);

    const bool orders = condition.kind == Test::after || condition.kind == Test::not_after;
    const std::uint32_t target = orders ? find(condition.target, {step, quest, level, goal}, subject)
                                 : condition.kind == Test::has
                                     ? find(condition.target, {item, counter, place}, subject)
                                     : find(condition.target, {step}, subject);
    if (target == kNoIndex) return {};
    const bool excludes = condition.kind == Test::not_after || (counts && condition.min == 0);
    if (owner != kNoIndex) {
        campaign_.links.push_back(
            {target, owner, excludes ? Campaign::Link::Kind::excludes : Campaign::Link::Kind::needs});
    }
    return test(condition, subject, target);
}

Goal Compiler::test(const source::QuestCondition& condition, const Subject& subject, std::uint32_t target) {
    const Element& element = campaign_.elements[target];
    if (condition.kind == Test::done || condition.kind == Test::has) {
        const petri::Tokens most = condition.max.value_or(petri::kMaxTokens);
        petri::Tokens& highest = highest_tested_[element.count];
        highest = std::max({highest, condition.min, most < petri::kMaxTokens ? most + 1 : 0});
        return Logic::between(element.count, condition.min, most);
    }
    if (condition.kind == Test::during) {
        if (element.active != kNoIndex) return Logic::between(element.active, 1);
        report(subject, "quest.instant-step",
               fmt::format("\"{}\" is instant, so it is never in progress", element.id));
        return {};
    }
    Goal happened;
    if (element.kind == ElementKind::step) {
        happened = Logic::between(element.count, 1);
        // Or two steps that shut each other out could both begin.
        if (condition.kind == Test::not_after && element.active != kNoIndex)
            happened.push_back({{element.active}});
    } else {
        work_out_endings(target);
        happened = element.bad ? element.failed : element.completed;
        if (happened.empty() && error_count_ == 0) {
            report(subject, "quest.no-goal",
                   fmt::format("{} has no goal, so it is never completed", name_of(element)));
        }
    }
    return condition.kind == Test::after ? happened : logic_.negation(happened);
}

void Compiler::check_size(const Subject& subject) {
    if (!logic_.take_overflow()) return;
    report(subject, "quest.too-many-alternatives",
           fmt::format(
               "its conditions can be met in more than {} ways; let the alternatives each give to a counter, "
               "and test that",
               kMaxAlternatives));
}

}  // namespace ovenbird::quest
