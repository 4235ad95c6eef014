#include "editor/quest/edits.h"

#include <algorithm>

#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

source::CanvasPoint to_point(QPointF point) {
    constexpr double kFar = 1e8;  // Well within what a file may hold.
    return {static_cast<float>(std::clamp(point.x(), -kFar, kFar)),
            static_cast<float>(std::clamp(point.y(), -kFar, kFar))};
}

std::string new_id(Sort sort) {
    return random_id(noun(sort).section(u' ', 0, 0).toLower().toStdString());
}

void each_target(QuestConditions& conditions, const std::function<void(Id&)>& visit) {
    for (QuestCondition& condition : conditions) {
        if (!condition.target.empty()) visit(condition.target);
        each_target(condition.parts, visit);
    }
}

void erase_references(QuestFile& file, const std::function<bool(const Id&)>& is_gone) {
    for_each_element(file, [&](auto& element) {
        if (Id* parent = parent_of(element); parent != nullptr && !parent->empty() && is_gone(*parent))
            parent->clear();
        if constexpr (requires { element.when, element.title; }) {
            erase_tests(element.when, [&](const QuestCondition& test) { return is_gone(test.target); });
        }
    });
    for (source::QuestStep& step : file.steps) {
        for (auto* amounts : {&step.takes, &step.gives}) {
            std::erase_if(*amounts, [&](const source::QuestAmount& amount) { return is_gone(amount.id); });
        }
    }
    std::erase_if(file.arcs, [&](const source::NetArc& arc) { return is_gone(arc.from) || is_gone(arc.to); });
    std::erase_if(file.translations, [&](const source::QuestTranslation& text) {
        return !text.element.empty() && is_gone(text.element);
    });
}

}  // namespace

Id add_element(QuestFile& file, Sort sort, const std::string& title, QPointF at) {
    Id added;
    for_each_list(file, [&](Sort listed, auto& list) {
        if (listed != sort) return;
        auto& element = list.emplace_back();
        element.id = new_id(sort);
        if constexpr (requires { element.title; }) element.title = title;
        if constexpr (requires { element.position; }) element.position = to_point(at);
        if constexpr (requires { element.text; }) {
            element.text = title;
            element.x = to_point(at).x;
            element.y = to_point(at).y;
        }
        added = id_of(element);
    });
    return added;
}

bool can_join(const Catalogue& catalogue, const Id& from_id, const Id& to_id) {
    const Entry* from = catalogue.find(from_id);
    const Entry* to = catalogue.find(to_id);
    if (from == nullptr || to == nullptr || from == to) return false;
    if (from->sort == Sort::transition) return to->holds_tokens();
    if (to->sort == Sort::transition) return from->holds_tokens();
    if (to->holds_tokens()) return from->sort == Sort::step && from->is_own();
    // Nothing can wait for the quest that it is part of, and no quest for its own steps.
    if (catalogue.is_within(from_id, to_id) || catalogue.is_within(to_id, from_id)) return false;
    return to->is_own() && to->when != nullptr && (from->holds_tokens() || can_test(Test::after, from->sort));
}

Id join(QuestFile& file, const Id& from, Sort from_sort, const Id& to, Sort to_sort) {
    if (from_sort == Sort::transition || to_sort == Sort::transition) {
        for (source::NetArc& arc : file.arcs) {
            if (arc.from != from || arc.to != to || arc.kind != source::NetArc::Kind::normal) continue;
            arc.weight = std::min(arc.weight + 1, petri::kMaxTokens);
            return arc.id;
        }
        return file.arcs.emplace_back(source::NetArc{new_id(Sort::arc), from, to}).id;
    }
    if (can_test(Test::has, to_sort)) return set_meaning(file, {Link::Role::gives, from, to}, Meaning::gives);
    const Link link{Link::Role::when, to, from};
    if (find_test(*find_conditions(file, to), from) != nullptr) return link.id();
    return set_meaning(file, link, can_test(Test::has, from_sort) ? Meaning::has : Meaning::after);
}

bool can_hold(Sort group, Sort member) {
    if (group == Sort::quest) return member == Sort::step || member == Sort::goal;
    return group == Sort::level && (member == Sort::quest || member == Sort::goal);
}

void set_parent(QuestFile& file, const IdSet& members, const Id& group) {
    for_each_element(file, [&](auto& element) {
        if (Id* parent = parent_of(element); parent != nullptr && members.contains(element.id))
            *parent = group;
    });
}

IdSet with_members(const Catalogue& catalogue, const Ids& ids) {
    IdSet all(ids.begin(), ids.end());
    // The catalogue lists levels before quests, and those before steps and goals.
    for (const Entry& entry : catalogue.all()) {
        if (entry.is_own() && entry.parent != nullptr && all.contains(*entry.parent)) all.insert(entry.id);
    }
    std::erase_if(
        all, [&](const Id& id) { return catalogue.find(id) == nullptr || !catalogue.find(id)->is_own(); });
    return all;
}

void erase_elements(QuestFile& file, const IdSet& ids) {
    for_each_list(file, [&](Sort, auto& list) {
        std::erase_if(list, [&](const auto& element) { return ids.contains(id_of(element)); });
    });
    erase_references(file, [&](const Id& id) { return ids.contains(id); });
}

void change_ids(QuestFile& file, const std::unordered_map<Id, Id>& new_ids) {
    const auto update = [&](Id& id) {
        if (const auto found = new_ids.find(id); found != new_ids.end()) id = found->second;
    };
    for_each_element(file, [&](auto& element) {
        if (const auto found = new_ids.find(id_of(element)); found != new_ids.end())
            element.id = found->second;
        if (Id* parent = parent_of(element)) update(*parent);
        if constexpr (requires { element.when; }) each_target(element.when, update);
        if constexpr (requires { element.takes; }) {
            for (source::QuestAmount& amount : element.takes) update(amount.id);
            for (source::QuestAmount& amount : element.gives) update(amount.id);
        }
    });
    for (source::QuestMigration& migration : file.migrations) {
        for (source::QuestAmount& amount : migration.sets) update(amount.id);
        for (source::QuestRename& rename : migration.renames) update(rename.to);
    }
    for (source::NetArc& arc : file.arcs) {
        update(arc.from);
        update(arc.to);
    }
    for (source::QuestTranslation& text : file.translations) update(text.element);
}

QuestFile extract(const QuestFile& file, const IdSet& ids) {
    QuestFile part;
    for_each_element(file, [&]<class Element>(const Element& element) {
        bool wanted = ids.contains(id_of(element));
        if constexpr (requires { element.weight; })
            wanted = ids.contains(element.from) && ids.contains(element.to);
        if (wanted) list_of<Element>(part).push_back(element);
    });
    for (const source::QuestTranslation& text : file.translations) {
        if (ids.contains(text.element)) part.translations.push_back(text);
    }
    return part;
}

Ids merge(QuestFile& file, const Catalogue& catalogue, QuestFile part) {
    std::unordered_map<Id, Id> new_ids;
    for_each_list(part, [&](Sort sort, const auto& list) {
        for (const auto& element : list) {
            if (catalogue.find(id_of(element)) != nullptr) new_ids[id_of(element)] = new_id(sort);
        }
    });
    change_ids(part, new_ids);
    Ids added;
    for_each_element(part, [&](const auto& element) { added.push_back(id_of(element)); });
    const IdSet known(added.begin(), added.end());
    erase_references(part,
                     [&](const Id& id) { return !known.contains(id) && catalogue.find(id) == nullptr; });
    for_each_element(
        part, [&]<class Element>(Element& element) { list_of<Element>(file).push_back(std::move(element)); });
    for (const source::QuestTranslation& text : part.translations) {
        if (known.contains(text.element)) file.translations.push_back(text);
    }
    return added;
}

QuestFile without_drawing(const QuestFile& file) {
    QuestFile story = file;
    for_each_element(story, [](auto& element) {
        if constexpr (requires { element.position; }) element.position.reset();
    });
    story.comments.clear();
    return story;
}

void set_centres(QuestFile& file, const Centres& centres) {
    for_each_element(file, [&](auto& element) {
        if constexpr (requires { element.position; }) {
            if (const auto found = centres.find(element.id); found != centres.end())
                element.position = to_point(found->second);
        }
    });
}

void translate(QuestFile& file, QPointF offset, const std::function<bool(const Id&)>& moves) {
    for_each_element(file, [&](auto& element) {
        if constexpr (requires { element.position; }) {
            if (element.position && moves(element.id)) {
                element.position = to_point(QPointF(element.position->x, element.position->y) + offset);
            }
        }
    });
    for (source::CanvasComment& comment : file.comments) {
        if (!moves(id_of(comment))) continue;
        const source::CanvasPoint corner = to_point(QPointF(comment.x, comment.y) + offset);
        comment.x = corner.x;
        comment.y = corner.y;
    }
}

std::optional<QRectF> bounds_of(const QuestFile& file) {
    QRectF bounds;
    for_each_element(file, [&](const auto& element) {
        if constexpr (requires { element.position; }) {
            if (element.position) bounds |= QRectF(element.position->x - 1, element.position->y - 1, 2, 2);
        }
    });
    for (const source::CanvasComment& comment : file.comments) {
        bounds |= QRectF(comment.x, comment.y, comment.width, comment.height);
    }
    return bounds.isNull() ? std::nullopt : std::optional(bounds);
}

}  // namespace ovenbird::editor::quests
