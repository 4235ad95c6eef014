// The difference between two states of a quest file, which is all that an undo step keeps.
#pragma once

#include <functional>

#include "formats/source/quest.h"

namespace ovenbird::editor::quests {

class FileChange {
public:
    /// What the mutation does to a copy of the file.
    FileChange(const source::QuestFile& before, const std::function<void(source::QuestFile&)>& mutate);

    bool empty() const { return parts_.empty(); }
    void apply(source::QuestFile& file) const;
    void revert(source::QuestFile& file) const;

private:
    template <class Value>
    void compare(Value source::QuestFile::* member, const source::QuestFile& before,
                 const source::QuestFile& after);
    template <class Element>
    void compare(std::vector<Element> source::QuestFile::* list, const source::QuestFile& before,
                 const source::QuestFile& after);

    /// Each touches a member of its own, so their order does not matter.
    std::vector<std::function<void(source::QuestFile& file, bool forwards)>> parts_;
};

}  // namespace ovenbird::editor::quests
