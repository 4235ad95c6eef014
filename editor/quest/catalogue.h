// Finds the elements of a campaign by id, whatever their sort and their file.
#pragma once

#include <QString>
#include <unordered_map>

#include "bakers/quest/sources.h"
#include "formats/source/quest_keys.h"

namespace ovenbird::editor::quests {

using Id = std::string;
using Ids = std::vector<Id>;
using source::QuestCondition;
using source::QuestConditions;
using source::QuestFile;
using Test = QuestCondition::Kind;

enum class Sort : std::uint8_t { level, quest, item, step, goal, place, transition, arc, migration, comment };

/// The lists of a file that hold elements, in the order of Sort.
inline constexpr std::tuple kLists{&QuestFile::levels,      &QuestFile::quests, &QuestFile::items,
                                   &QuestFile::steps,       &QuestFile::goals,  &QuestFile::places,
                                   &QuestFile::transitions, &QuestFile::arcs,   &QuestFile::migrations,
                                   &QuestFile::comments};

template <class Element, class File>
auto& list_of(File& file) {
    return file.*std::get<std::vector<Element> QuestFile::*>(kLists);
}

/// Calls `visit(sort, list)` for each.
template <class File, class Visit>
void for_each_list(File& file, const Visit& visit) {
    std::uint8_t sort = 0;
    std::apply([&](auto... lists) { (visit(static_cast<Sort>(sort++), file.*lists), ...); }, kLists);
}

template <class File, class Visit>
void for_each_element(File& file, const Visit& visit) {
    for_each_list(file, [&](Sort, auto& list) {
        for (auto& element : list) visit(element);
    });
}

/// Separates the parts of the ids that the editor makes up.
inline constexpr char kIdSeparator = '\x1f';

/// What the editor calls an element.
template <class Element>
const Id& id_of(const Element& element) {
    return element.id;
}
/// A comment's own id need only differ from those of the file's other comments.
inline Id id_of(const source::CanvasComment& comment) {
    return kIdSeparator + comment.id;
}

/// The member that names a step's quest, a quest's level or a goal's owner. Null for other sorts.
template <class Element>
auto* parent_of(Element& element) {
    if constexpr (requires { element.quest; }) {
        return &element.quest;
    } else if constexpr (requires { element.level; }) {
        return &element.level;
    } else if constexpr (requires { element.of; }) {
        return &element.of;
    } else {
        return static_cast<decltype(&element.id)>(nullptr);
    }
}

struct Entry {
    Id id;
    Sort sort;
    std::size_t file;  ///< 0 for the document's own.
    std::size_t index;
    // Null where the sort has none.
    const std::string* title;
    const std::string* parent;
    const QuestConditions* when;

    bool is_own() const { return file == 0; }
    bool holds_tokens() const { return sort == Sort::item || sort == Sort::place; }
    bool is_group() const { return sort == Sort::quest || sort == Sort::level; }
};

/// Points into the files, so it lasts until one of their lists grows or shrinks. Of elements that share an id
/// it knows the first.
class Catalogue {
public:
    Catalogue(const QuestFile& own, std::span<const quest::SourceFile* const> others);
    Catalogue(const Catalogue&) = delete;
    Catalogue& operator=(const Catalogue&) = delete;

    const std::vector<Entry>& all() const { return entries_; }
    const std::vector<const Entry*>& of_sort(Sort sort) const {
        return by_sort_[static_cast<std::size_t>(sort)];
    }
    const Entry* find(const Id& id) const;
    bool is(const Id& id, Sort sort) const;
    /// The title, or else the id.
    QString name(const Id& id) const;
    QString icon(const Entry& entry) const;
    /// Whether `id` is `group`, or lies in it at any depth.
    bool is_within(const Id& id, const Id& group) const;

    std::size_t file_count() const { return files_.size(); }
    const QuestFile& file(std::size_t index) const { return *files_[index]; }
    /// Of a file that is not the document's own.
    const std::filesystem::path& path(std::size_t index) const { return paths_[index - 1]; }

    template <class Element>
    const Element& get(const Entry& entry) const {
        return list_of<Element>(file(entry.file))[entry.index];
    }

private:
    std::vector<const QuestFile*> files_;
    std::vector<std::filesystem::path> paths_;
    std::vector<Entry> entries_;
    std::unordered_map<Id, std::size_t> by_id_;
    std::array<std::vector<const Entry*>, std::tuple_size_v<decltype(kLists)>> by_sort_;
};

/// "Step", "Migration Rule".
QString noun(Sort sort);

}  // namespace ovenbird::editor::quests
