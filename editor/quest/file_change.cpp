#include "editor/quest/file_change.h"

#include <algorithm>

#include "editor/quest/catalogue.h"

namespace ovenbird::editor::quests {

template <class Value>
void FileChange::compare(Value QuestFile::* member, const QuestFile& before, const QuestFile& after) {
    if (before.*member == after.*member) return;
    parts_.emplace_back([member, old = before.*member, now = after.*member](QuestFile& file, bool forwards) {
        file.*member = forwards ? now : old;
    });
}

/// Keeps what lies between the common start and the common end.
template <class Element>
void FileChange::compare(std::vector<Element> QuestFile::* list, const QuestFile& before,
                         const QuestFile& after) {
    std::span<const Element> old = before.*list;
    std::span<const Element> now = after.*list;
    std::size_t start = 0;
    while (start < old.size() && start < now.size() && old[start] == now[start]) ++start;
    old = old.subspan(start);
    now = now.subspan(start);
    while (!old.empty() && !now.empty() && old.back() == now.back()) {
        old = old.first(old.size() - 1);
        now = now.first(now.size() - 1);
    }
    if (old.empty() && now.empty()) return;
    parts_.emplace_back([list, start, removed = std::vector(old.begin(), old.end()),
                         added = std::vector(now.begin(), now.end())](QuestFile& file, bool forwards) {
        std::vector<Element>& elements = file.*list;
        const auto first = elements.begin() + static_cast<std::ptrdiff_t>(start);
        const std::vector<Element>& coming = forwards ? added : removed;
        elements.insert(elements.erase(first, first + std::ssize(forwards ? removed : added)), coming.begin(),
                        coming.end());
    });
}

FileChange::FileChange(const QuestFile& before, const std::function<void(QuestFile&)>& mutate) {
    QuestFile after = before;
    mutate(after);
    constexpr std::tuple kRest{&QuestFile::preamble,        &QuestFile::title,         &QuestFile::language,
                               &QuestFile::allow_soft_lock, &QuestFile::allow_unknown, &QuestFile::includes,
                               &QuestFile::translations};
    std::apply([&](auto... members) { (compare(members, before, after), ...); },
               std::tuple_cat(kLists, kRest));
}

void FileChange::apply(QuestFile& file) const {
    for (const auto& part : parts_) part(file, true);
}

void FileChange::revert(QuestFile& file) const {
    for (const auto& part : parts_) part(file, false);
}

}  // namespace ovenbird::editor::quests
