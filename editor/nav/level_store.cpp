#include "editor/nav/level_store.h"

namespace ovenbird::editor {
namespace {

/// Calls `visit(number, list)` for each list.
template <class AnyLevel, class Visit>
void each_list(AnyLevel& level, Visit visit) {
    std::size_t number = 0;
    source::for_each_list(level, [&](std::string_view, auto& list) { visit(number++, list); });
}

template <class List, class AnyLevel>
auto& list_in(AnyLevel& level) {
    std::conditional_t<std::is_const_v<AnyLevel>, const List, List>* found = nullptr;
    each_list(level, [&]<class Other>(std::size_t, Other& list) {
        if constexpr (std::is_same_v<std::remove_const_t<Other>, List>) found = &list;
    });
    return *found;
}

}  // namespace

void append(source::Level& level, const Element& element) {
    std::visit([&]<class T>(const T& any) { list_in<std::vector<T>>(level).push_back(any); }, element);
}

LevelPatch::LevelPatch(source::Level from, source::Level to) : before(std::move(from)), after(std::move(to)) {
    each_list(before, [this]<class List>(std::size_t, List& old_list) {
        List& new_list = list_in<List>(after);
        while (!old_list.empty() && !new_list.empty() && old_list.back() == new_list.back()) {
            old_list.pop_back();
            new_list.pop_back();
        }
        const auto [old_start, new_start] = std::ranges::mismatch(old_list, new_list);
        starts.push_back(static_cast<std::size_t>(old_start - old_list.begin()));
        old_list = List(old_start, old_list.end());
        new_list = List(new_start, new_list.end());
    });
}

std::optional<Element> LevelStore::authored(const std::string& id) const {
    const auto place = places_.find(id);
    if (place == places_.end()) return std::nullopt;
    std::optional<Element> found;
    each_list(level_, [&](std::size_t number, const auto& list) {
        if (number == place->second.list) found.emplace(list[place->second.index]);
    });
    return found;
}

std::optional<Element> LevelStore::find(const std::string& id) const {
    if (is_bare_empty(id)) return by_empty_.at(id);
    std::optional<Element> element = authored(id);
    source::Node* node = element ? std::get_if<source::Node>(&*element) : nullptr;
    if (const auto baked = node != nullptr ? by_empty_.find(node->empty) : by_empty_.end();
        baked != by_empty_.end()) {
        node->position = baked->second.position;
        node->facing = baked->second.facing;
    }
    return element;
}

std::optional<source::Node> LevelStore::find_node(const std::string& id) const {
    std::optional<Element> element = find(id);
    if (!element || !std::holds_alternative<source::Node>(*element)) return std::nullopt;
    return std::get<source::Node>(std::move(*element));
}

bool LevelStore::is_bare_empty(const std::string& id) const {
    const auto baked = by_empty_.find(id);
    return baked != by_empty_.end() && baked->second.id == id && !places_.contains(id);
}

std::vector<std::string> LevelStore::bare_empties() const {
    std::vector<std::string> ids;
    for (const auto& [name, node] : by_empty_) {
        if (is_bare_empty(name)) ids.push_back(name);
    }
    return ids;
}

void LevelStore::reset(source::Level level) {
    apply(LevelPatch(level_, std::move(level)));
}

void LevelStore::put(const Element& element) {
    touched_.insert(id_of(element));
    each_list(level_, [&]<class T>(std::size_t number, std::vector<T>& list) {
        const T* typed = std::get_if<T>(&element);
        if (typed == nullptr) return;
        const auto [place, is_new] = places_.try_emplace(typed->id, ListPlace{number, list.size()});
        (is_new ? list.emplace_back() : list[place->second.index]) = *typed;
    });
}

void LevelStore::remove_last(const std::string& id) {
    touched_.insert(id);
    const std::size_t wanted = places_.extract(id).mapped().list;
    each_list(level_, [&](std::size_t number, auto& list) {
        if (number == wanted) list.pop_back();
    });
}

void LevelStore::apply(const LevelPatch& patch) {
    splice(patch.before, patch.after, patch.starts);
}

void LevelStore::revert(const LevelPatch& patch) {
    splice(patch.after, patch.before, patch.starts);
}

void LevelStore::splice(const source::Level& removed, const source::Level& inserted,
                        std::span<const std::size_t> starts) {
    // All removals come first, since an id may pass from one list to another.
    each_list(removed, [this](std::size_t, const auto& list) {
        for (const auto& element : list) places_.erase(*touched_.insert(element.id).first);
    });
    source::Level result = inserted;
    each_list(result, [&]<class List>(std::size_t number, List& stretch) {
        List& list = list_in<List>(level_);
        const std::size_t old_count = list_in<List>(removed).size();
        for (const auto& element : stretch) touched_.insert(element.id);
        const auto start = list.begin() + static_cast<std::ptrdiff_t>(starts[number]);
        list.insert(list.erase(start, start + static_cast<std::ptrdiff_t>(old_count)), stretch.begin(),
                    stretch.end());
        const std::size_t end = old_count == stretch.size() ? starts[number] + old_count : list.size();
        for (std::size_t index = starts[number]; index < end; ++index)
            places_[list[index].id] = {number, index};
        stretch = std::move(list);
    });
    level_ = std::move(result);
}

bool LevelStore::set_empties(std::span<const source::Node> baked_nodes) {
    std::map<std::string, source::Node> by_empty;
    for (const source::Node& node : baked_nodes) {
        if (!node.empty.empty()) by_empty.try_emplace(node.empty, node);
    }
    if (by_empty == by_empty_) return false;
    for (const auto& [name, node] : by_empty_) touched_.insert(node.id);
    for (const source::Node& node : baked_nodes) {
        if (!node.empty.empty()) touched_.insert(node.id);
    }
    by_empty_ = std::move(by_empty);
    return true;
}

}  // namespace ovenbird::editor
