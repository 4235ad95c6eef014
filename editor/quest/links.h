// The arrows of the story. A file has no list of them: each stands for conditions or amounts of its owner.
#pragma once

#include "editor/quest/catalogue.h"

namespace ovenbird::editor::quests {

struct Link {
    enum class Role : char { when = 'w', takes = 't', gives = 'g' };

    Role role;
    Id owner;  ///< The step, goal, quest or level that holds the conditions or the amount.
    Id target;

    Id id() const;
    static std::optional<Link> parse(const Id& id);
};

/// What an arrow can say, as the inspector and the arrow's menu offer it.
enum class Meaning : std::uint8_t { after, not_after, during, done, has, lacks, takes, gives };

/// A test among conditions of any depth.
struct Leaf {
    const QuestCondition* test;
    bool is_alternative;  ///< It is one of several, of which any will do.
};

std::vector<Leaf> leaves_of(const QuestConditions& conditions);
/// Also drops the groups that this leaves empty.
void erase_tests(QuestConditions& conditions, const std::function<bool(const QuestCondition&)>& doomed);

bool can_test(Test test, Sort target);
/// The same target under another test, with bounds that suit it.
QuestCondition make_test(Test test, Id target);

/// Nothing when the link does not exist.
std::optional<Meaning> meaning_of(const Catalogue& catalogue, const Link& link);
std::vector<Meaning> possible_meanings(const Catalogue& catalogue, const Link& link);
QString to_words(Meaning meaning);
/// "after Find the key, and (has Sword or has 3 or more Gold)".
QString to_words(const Catalogue& catalogue, const QuestConditions& conditions);

/// Returns the link's id, which changes with its role.
Id set_meaning(QuestFile& file, const Link& link, Meaning meaning);
void erase_link(QuestFile& file, const Link& link);

/// Of an element of the file, or null.
QuestConditions* find_conditions(QuestFile& file, const Id& id);
QuestCondition* find_test(QuestConditions& conditions, const Id& target);

}  // namespace ovenbird::editor::quests
