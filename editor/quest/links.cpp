#include "editor/quest/links.h"

#include <QStringList>
#include <algorithm>

namespace ovenbird::editor::quests {
namespace {

bool is_group(const QuestCondition& condition) {
    return condition.kind == Test::all || condition.kind == Test::any;
}

void collect(const QuestConditions& conditions, bool is_alternative, std::vector<Leaf>& leaves) {
    for (const QuestCondition& condition : conditions) {
        if (is_group(condition)) {
            collect(condition.parts,
                    is_alternative || (condition.kind == Test::any && condition.parts.size() > 1), leaves);
        } else {
            leaves.push_back({&condition, is_alternative});
        }
    }
}

QString range_in_words(const QuestCondition& test) {
    if (!test.max) return QString("%1 or more").arg(test.min);
    if (test.min == *test.max) return QString("exactly %1").arg(test.min);
    return test.min == 0 ? QString("at most %1").arg(*test.max)
                         : QString("%1 to %2").arg(test.min).arg(*test.max);
}

QString in_words(const Catalogue& catalogue, const QuestCondition& condition, bool nested) {
    const QString name = catalogue.name(condition.target);
    switch (condition.kind) {
        case Test::after:
            return "after " + name;
        case Test::not_after:
            return "not after " + name;
        case Test::during:
            return "during " + name;
        case Test::done:
            return name + " done " + range_in_words(condition) + " times";
        case Test::has:
            if (condition.max == 0U) return "has no " + name;
            return condition.min == 1 && !condition.max ? "has " + name
                                                        : "has " + range_in_words(condition) + u' ' + name;
        case Test::all:
        case Test::any:
            break;
    }
    if (condition.parts.empty()) return condition.kind == Test::all ? "always" : "never";
    const bool several = condition.parts.size() > 1;
    QStringList parts;
    for (const QuestCondition& part : condition.parts) parts << in_words(catalogue, part, nested || several);
    const QString joined = parts.join(condition.kind == Test::all ? " and " : " or ");
    return nested && several ? u'(' + joined + u')' : joined;
}

std::vector<source::QuestAmount>* find_amounts(QuestFile& file, const Id& step, Link::Role role) {
    const auto found = std::ranges::find(file.steps, step, &source::QuestStep::id);
    if (found == file.steps.end()) return nullptr;
    return role == Link::Role::takes ? &found->takes : &found->gives;
}

}  // namespace

Id Link::id() const {
    return std::string{static_cast<char>(role), kIdSeparator} + owner + kIdSeparator + target;
}

std::optional<Link> Link::parse(const Id& id) {
    const std::size_t middle = id.find(kIdSeparator, 2);
    if (middle == Id::npos || id[1] != kIdSeparator) return std::nullopt;
    return Link{static_cast<Role>(id[0]), id.substr(2, middle - 2), id.substr(middle + 1)};
}

std::vector<Leaf> leaves_of(const QuestConditions& conditions) {
    std::vector<Leaf> leaves;
    collect(conditions, false, leaves);
    return leaves;
}

void erase_tests(QuestConditions& conditions, const std::function<bool(const QuestCondition&)>& doomed) {
    for (std::size_t index = conditions.size(); index-- > 0;) {
        QuestCondition& condition = conditions[index];
        const bool had_parts = !condition.parts.empty();
        erase_tests(condition.parts, doomed);
        if (is_group(condition) ? had_parts && condition.parts.empty() : doomed(condition)) {
            conditions.erase(conditions.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
}

bool can_test(Test test, Sort target) {
    if (test == Test::has) return target == Sort::item || target == Sort::place;
    if (test == Test::during || test == Test::done) return target == Sort::step;
    return target == Sort::step || target == Sort::quest || target == Sort::level || target == Sort::goal;
}

QuestCondition make_test(Test test, Id target) {
    return {.kind = test, .target = std::move(target)};
}

std::optional<Meaning> meaning_of(const Catalogue& catalogue, const Link& link) {
    const Entry* owner = catalogue.find(link.owner);
    if (owner == nullptr || owner->when == nullptr) return std::nullopt;
    if (link.role != Link::Role::when) {
        if (owner->sort != Sort::step) return std::nullopt;
        const auto& step = catalogue.get<source::QuestStep>(*owner);
        const bool takes = link.role == Link::Role::takes;
        if (std::ranges::count(takes ? step.takes : step.gives, link.target, &source::QuestAmount::id) == 0)
            return std::nullopt;
        return takes ? Meaning::takes : Meaning::gives;
    }
    for (const auto& [test, is_alternative] : leaves_of(*owner->when)) {
        if (test->target != link.target) continue;
        if (test->kind == Test::has) return test->max == 0U ? Meaning::lacks : Meaning::has;
        return test->kind == Test::after       ? Meaning::after
               : test->kind == Test::not_after ? Meaning::not_after
               : test->kind == Test::during    ? Meaning::during
                                               : Meaning::done;
    }
    return std::nullopt;
}

std::vector<Meaning> possible_meanings(const Catalogue& catalogue, const Link& link) {
    const Entry* target = catalogue.find(link.target);
    if (target == nullptr) return {};
    if (target->holds_tokens()) {
        if (!catalogue.is(link.owner, Sort::step)) return {Meaning::has, Meaning::lacks};
        return {Meaning::has, Meaning::lacks, Meaning::takes, Meaning::gives};
    }
    if (target->sort != Sort::step) return {Meaning::after, Meaning::not_after};
    return {Meaning::after, Meaning::not_after, Meaning::during, Meaning::done};
}

QString to_words(Meaning meaning) {
    constexpr std::array kWords{
        "Only after",      "Not after",     "Only during", "Only while done so many times",
        "Needs and keeps", "Must not have", "Takes",       "Gives"};
    return kWords[static_cast<std::size_t>(meaning)];
}

QString to_words(const Catalogue& catalogue, const QuestConditions& conditions) {
    return in_words(catalogue, {.kind = Test::all, .parts = conditions}, false);
}

Id set_meaning(QuestFile& file, const Link& link, Meaning meaning) {
    Link changed = link;
    changed.role = meaning == Meaning::takes   ? Link::Role::takes
                   : meaning == Meaning::gives ? Link::Role::gives
                                               : Link::Role::when;
    if (changed.role != link.role) erase_link(file, link);
    if (changed.role != Link::Role::when) {
        std::vector<source::QuestAmount>* amounts = find_amounts(file, link.owner, changed.role);
        if (amounts != nullptr && std::ranges::count(*amounts, link.target, &source::QuestAmount::id) == 0) {
            amounts->push_back({link.target});
        }
    } else if (QuestConditions* conditions = find_conditions(file, link.owner)) {
        constexpr std::array kTests{Test::after, Test::not_after, Test::during,
                                    Test::done,  Test::has,       Test::has};
        QuestCondition* test = find_test(*conditions, link.target);
        if (test == nullptr) test = &conditions->emplace_back();
        *test = make_test(kTests[static_cast<std::size_t>(meaning)], link.target);
        if (meaning == Meaning::lacks) test->max = test->min = 0;
    }
    return changed.id();
}

void erase_link(QuestFile& file, const Link& link) {
    if (link.role != Link::Role::when) {
        if (std::vector<source::QuestAmount>* amounts = find_amounts(file, link.owner, link.role)) {
            std::erase_if(*amounts,
                          [&](const source::QuestAmount& amount) { return amount.id == link.target; });
        }
    } else if (QuestConditions* conditions = find_conditions(file, link.owner)) {
        erase_tests(*conditions, [&](const QuestCondition& test) { return test.target == link.target; });
    }
}

QuestConditions* find_conditions(QuestFile& file, const Id& id) {
    QuestConditions* found = nullptr;
    for_each_element(file, [&](auto& element) {
        if constexpr (requires { element.when; }) {
            if (found == nullptr && element.id == id) found = &element.when;
        }
    });
    return found;
}

QuestCondition* find_test(QuestConditions& conditions, const Id& target) {
    for (QuestCondition& condition : conditions) {
        if (!is_group(condition) && condition.target == target) return &condition;
        if (QuestCondition* inner = find_test(condition.parts, target)) return inner;
    }
    return nullptr;
}

}  // namespace ovenbird::editor::quests
