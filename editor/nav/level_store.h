// A level whose elements are found and replaced by id in constant time, with the nodes that its meshes bring.
#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>

#include "editor/nav/element.h"

namespace ovenbird::editor {

/// What differs between two levels, so that an undo step need not keep both whole.
struct LevelPatch {
    LevelPatch(source::Level from, source::Level to);

    bool empty() const { return before == after; }

    /// Their lists hold only the stretch that differs.
    source::Level before;
    source::Level after;
    std::vector<std::size_t> starts;  ///< Of each list's stretch.
};

class LevelStore {
public:
    const source::Level& level() const { return level_; }

    bool contains(const std::string& id) const { return places_.contains(id) || is_bare_empty(id); }
    /// As it is in the file.
    std::optional<Element> authored(const std::string& id) const;
    /// As it is baked: a node is where its empty is, and an empty with no node of the level's is a node too.
    std::optional<Element> find(const std::string& id) const;
    std::optional<source::Node> find_node(const std::string& id) const;
    /// Whether the id is of an empty that the level has no node for.
    bool is_bare_empty(const std::string& id) const;
    std::vector<std::string> bare_empties() const;

    void reset(source::Level level);
    /// Replaces the element of this id, which is of the same type, or else appends it.
    void put(const Element& element);
    /// Takes back a `put` that appended.
    void remove_last(const std::string& id);
    void apply(const LevelPatch& patch);
    void revert(const LevelPatch& patch);
    /// Takes the nodes of a bake. True when any empty changed.
    bool set_empties(std::span<const source::Node> baked_nodes);

    /// The ids that were added, changed or removed since the last call.
    std::unordered_set<std::string> take_touched() { return std::exchange(touched_, {}); }

private:
    struct ListPlace {
        std::size_t list;  ///< In the order of source::for_each_list.
        std::size_t index;
    };

    void splice(const source::Level& removed, const source::Level& inserted,
                std::span<const std::size_t> starts);

    source::Level level_;
    std::unordered_map<std::string, ListPlace> places_;
    std::map<std::string, source::Node> by_empty_;
    std::unordered_set<std::string> touched_;
};

/// To the list of its type.
void append(source::Level& level, const Element& element);

}  // namespace ovenbird::editor
