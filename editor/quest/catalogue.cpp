#include "editor/quest/catalogue.h"

#include "editor/shell/text.h"

namespace ovenbird::editor::quests {

Catalogue::Catalogue(const QuestFile& own, std::span<const quest::SourceFile* const> others) : files_{&own} {
    for (const quest::SourceFile* other : others) {
        files_.push_back(&other->content);
        paths_.push_back(other->path);
    }
    for (std::size_t file = 0; file < files_.size(); ++file) {
        for_each_list(*files_[file], [&](Sort sort, const auto& list) {
            if (sort == Sort::comment && file > 0) return;
            for (std::size_t index = 0; index < list.size(); ++index) {
                const auto& element = list[index];
                Entry entry{id_of(element), sort, file, index, nullptr, parent_of(element), nullptr};
                if constexpr (requires { element.title; }) entry.title = &element.title;
                if constexpr (requires { element.text; }) entry.title = &element.text;
                if constexpr (requires { element.when; }) entry.when = &element.when;
                if (by_id_.emplace(entry.id, entries_.size()).second) entries_.push_back(std::move(entry));
            }
        });
    }
    for (const Entry& entry : entries_) by_sort_[static_cast<std::size_t>(entry.sort)].push_back(&entry);
}

const Entry* Catalogue::find(const Id& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : &entries_[found->second];
}

bool Catalogue::is(const Id& id, Sort sort) const {
    const Entry* entry = find(id);
    return entry != nullptr && entry->sort == sort;
}

QString Catalogue::name(const Id& id) const {
    const Entry* entry = find(id);
    if (entry == nullptr || entry->title == nullptr) return to_qt(id);
    if (entry->sort == Sort::comment)
        return entry->title->empty() ? "Comment" : to_qt(*entry->title).section(u'\n', 0, 0);
    return to_qt(entry->title->empty() ? id : *entry->title);
}

QString Catalogue::icon(const Entry& entry) const {
    constexpr std::array kIcons{"quest-level",     "quest",       "quest-item",       "quest-step",
                                "quest-goal",      "quest-place", "quest-transition", "quest-net",
                                "quest-migration", "comment"};
    if (entry.sort == Sort::item && get<source::QuestItem>(entry).counter) return "quest-counter";
    return kIcons[static_cast<std::size_t>(entry.sort)];
}

bool Catalogue::is_within(const Id& id, const Id& group) const {
    // A step, its quest and its level. The limit also ends the circles that a file in progress can have.
    const Entry* entry = find(id);
    for (int depth = 0; depth < 3 && entry != nullptr; ++depth) {
        if (entry->id == group) return true;
        entry = entry->parent == nullptr ? nullptr : find(*entry->parent);
    }
    return false;
}

QString noun(Sort sort) {
    constexpr std::array kNouns{"Level", "Quest",      "Item", "Step",           "Goal",
                                "Place", "Transition", "Arc",  "Migration Rule", "Comment"};
    return kNouns[static_cast<std::size_t>(sort)];
}

}  // namespace ovenbird::editor::quests
