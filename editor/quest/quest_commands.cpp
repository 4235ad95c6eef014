// The document's edits. Each is one undo step.
#include "editor/graph/arrange.h"
#include "editor/quest/quest_document.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

/// "Delete Step", or "Delete 3 Elements".
QString step_name(const QString& verb, const Catalogue& catalogue, const Ids& ids) {
    if (ids.size() != 1) return QString("%1 %2 Elements").arg(verb).arg(ids.size());
    const Entry* entry = catalogue.find(ids[0]);
    return verb + u' ' + (entry == nullptr ? "Link" : noun(entry->sort));
}

IdSet those_held_by(Sort group, const Catalogue& catalogue, const Ids& ids) {
    const IdSet all(ids.begin(), ids.end());
    IdSet held;
    for (const Id& id : ids) {
        const Entry* entry = catalogue.find(id);
        // A goal that comes along with its quest stays in it.
        if (entry != nullptr && entry->is_own() && can_hold(group, entry->sort) &&
            !all.contains(*entry->parent))
            held.insert(id);
    }
    return held;
}

/// Puts each comment around what it framed before the move.
void refit_comments(QuestFile& file, const graph::Scene& before, const Centres& centres) {
    for (source::CanvasComment& comment : file.comments) {
        const QRectF frame(comment.x, comment.y, comment.width, comment.height);
        QRectF framed;
        for (const graph::Node& node : before.nodes) {
            if (node.is_frame() || !frame.contains(node.box) || !centres.contains(node.id)) continue;
            framed |= node.box.translated(centres.at(node.id) - node.box.center());
        }
        if (framed.isNull()) continue;
        comment.x = static_cast<float>(framed.x() - 12);
        comment.y = static_cast<float>(framed.y() - 36);
        comment.width = static_cast<float>(framed.width() + 24);
        comment.height = static_cast<float>(framed.height() + 48);
    }
}

}  // namespace

void QuestDocument::draw(const QString& name, const Mutation& mutate) {
    Centres loose;
    const auto find_loose = [&](const auto& element) {
        if constexpr (requires { element.position; }) {
            if (!element.position) loose.emplace(element.id, QPointF());
        }
    };
    for_each_element(file_, find_loose);
    if (!loose.empty()) scene();
    for (auto& [id, centre] : loose) centre = drawn_.guessed[id];
    edit(name, [&](QuestFile& file) {
        set_centres(file, loose);
        mutate(file);
    });
}

Id QuestDocument::make(const QString& name, const std::function<Id(QuestFile&)>& maker) {
    Id made;
    // Selected within the step, so that redo selects it again.
    as_one_step(name, [&] {
        draw(name, [&](QuestFile& file) { made = maker(file); });
        select({made});
    });
    return made;
}

std::string QuestDocument::fresh_title(const QString& noun) const {
    IdSet taken;
    for (const Entry& entry : catalogue().all()) {
        if (entry.title != nullptr) taken.insert(*entry.title);
    }
    for (int number = 1;; ++number) {
        std::string title = QString("%1 %2").arg(noun).arg(number).toStdString();
        if (!taken.contains(title)) return title;
    }
}

Id QuestDocument::add(Sort sort, QPointF at, const Id& group) {
    const Entry* holder = catalogue().find(group);
    return make("Add " + noun(sort), [&](QuestFile& file) {
        Id id = add_element(file, sort, fresh_title(noun(sort)), at);
        if (holder != nullptr && can_hold(holder->sort, sort)) set_parent(file, {id}, group);
        return id;
    });
}

Id QuestDocument::add_counter(QPointF at) {
    return make("Add Counter", [&](QuestFile& file) {
        Id id = add_element(file, Sort::item, fresh_title("Counter"), at);
        file.items.back().counter = true;
        return id;
    });
}

Id QuestDocument::add_group(Sort sort, const Ids& members, QPointF at) {
    IdSet held = those_held_by(sort, catalogue(), members);
    return make("Add " + noun(sort), [&](QuestFile& file) {
        Id group = add_element(file, sort, fresh_title(noun(sort)), at);
        if (held.empty()) {
            held = {add_element(file, Sort::step, fresh_title("Step"), at)};
            if (sort == Sort::level) {
                const Id quest = add_element(file, Sort::quest, fresh_title("Quest"), at);
                set_parent(file, std::exchange(held, {quest}), quest);
            }
        }
        set_parent(file, held, group);
        return group;
    });
}

Id QuestDocument::add_comment(const QRectF& box) {
    return make("Add Comment", [&](QuestFile& file) {
        Id id = add_element(file, Sort::comment, "Comment", box.topLeft());
        file.comments.back().width = static_cast<float>(box.width());
        file.comments.back().height = static_cast<float>(box.height());
        return id;
    });
}

Id QuestDocument::link(const Id& from, const Id& to) {
    if (!can_join(catalogue(), from, to)) return {};
    return make("Connect", [&](QuestFile& file) {
        return join(file, from, catalogue().find(from)->sort, to, catalogue().find(to)->sort);
    });
}

Id QuestDocument::add_after(const Id& from, QPointF at) {
    const Entry* origin = catalogue().find(from);
    if (origin == nullptr || origin->sort > Sort::transition) return {};
    const Sort sort = origin->sort == Sort::place        ? Sort::transition
                      : origin->sort == Sort::transition ? Sort::place
                                                         : Sort::step;
    return make("Add " + noun(sort), [&](QuestFile& file) {
        Id id = add_element(file, sort, fresh_title(noun(sort)), at);
        if (origin->sort == Sort::step && origin->is_own()) set_parent(file, {id}, *origin->parent);
        join(file, from, origin->sort, id, sort);
        return id;
    });
}

void QuestDocument::move(const Ids& ids, QPointF offset, const Id& into) {
    const IdSet moving(ids.begin(), ids.end());
    const Entry* group = catalogue().find(into);
    draw(step_name("Move", catalogue(), ids), [&](QuestFile& file) {
        translate(file, offset, [&](const Id& id) { return moving.contains(id); });
        if (group != nullptr) set_parent(file, those_held_by(group->sort, catalogue(), ids), into);
    });
}

void QuestDocument::arrange(const Ids& only) {
    const graph::Scene before = scene();
    const Centres centres = graph::arrange(before, only);
    as_one_step("Arrange", [&] {
        bool moved = false;
        draw("Arrange", [&](QuestFile& file) {
            set_centres(file, centres);
            if (only.empty()) refit_comments(file, before, centres);
            moved = file != file_;
        });
        // Whether the other files have room where their positions say is now an open question, and after
        // undo.
        const auto reconsider = [this] { drawn_.in_place.clear(); };
        if (moved) perform({"Arrange", reconsider, reconsider});
    });
}

void QuestDocument::ungroup(const Ids& ids) {
    IdSet groups;
    for (const Id& id : ids) {
        const Entry* entry = catalogue().find(id);
        if (entry != nullptr && entry->is_own() && entry->is_group()) groups.insert(id);
    }
    if (groups.empty()) return;
    // A goal that lost its owner would become an ending of the whole campaign.
    for (const source::QuestGoal& goal : file_.goals) {
        if (groups.contains(goal.of)) groups.insert(goal.id);
    }
    draw("Ungroup", [&](QuestFile& file) { erase_elements(file, groups); });
}

void QuestDocument::change_id(const Id& id, const std::string& new_id) {
    if (new_id == id) return;
    if (new_id.empty() || new_id.find(kIdSeparator) != Id::npos || catalogue().find(new_id) != nullptr) {
        Q_EMIT message(catalogue().find(new_id) != nullptr
                           ? QString("The id \"%1\" is taken.").arg(to_qt(new_id))
                           : QString("An id needs at least one letter."));
        Q_EMIT fields_changed();
        return;
    }
    make("Change Id", [&](QuestFile& file) {
        change_ids(file, {{id, new_id}});
        return new_id;
    });
}

void QuestDocument::change_meaning(const Link& link, Meaning meaning) {
    if (meaning_of(catalogue(), link) == meaning ||
        std::ranges::count(possible_meanings(catalogue(), link), meaning) == 0)
        return;
    make("Change Link", [&](QuestFile& file) { return set_meaning(file, link, meaning); });
}

std::optional<std::string> QuestDocument::name_of(const ElementId& id) const {
    const Entry* entry = catalogue().find(id);
    if (entry == nullptr || !entry->is_own() || entry->sort == Sort::arc) return std::nullopt;
    return catalogue().name(id).toStdString();
}

void QuestDocument::rename(const ElementId& id, const std::string& name) {
    if (!name_of(id)) return;
    if (catalogue().is(id, Sort::migration)) return change_id(id, name);
    edit(step_name("Rename", catalogue(), {id}), [&](QuestFile& file) {
        for_each_element(file, [&](auto& element) {
            if (id_of(element) != id) return;
            if constexpr (requires { element.title; }) element.title = name;
            if constexpr (requires { element.text; }) element.text.replace(0, element.text.find('\n'), name);
        });
    });
}

void QuestDocument::remove(const ElementIds& ids) {
    const IdSet elements = with_members(catalogue(), ids);
    std::vector<Link> links;
    for (const Id& id : ids) {
        const std::optional<Link> link = Link::parse(id);
        if (link && contains(id) && catalogue().find(link->owner)->is_own()) links.push_back(*link);
    }
    if (elements.empty() && links.empty()) {
        if (!ids.empty()) Q_EMIT message("That is in another file. Double-click it to edit it there.");
        return;
    }
    draw(step_name("Delete", catalogue(), ids), [&](QuestFile& file) {
        for (const Link& link : links) erase_link(file, link);
        erase_elements(file, elements);
    });
}

std::string QuestDocument::copy(const ElementIds& ids) const {
    QuestFile part = extract(file_, with_members(catalogue(), ids));
    if (part == QuestFile()) return {};
    Centres centres;
    for (const graph::Node& node : scene().nodes) centres[node.id] = node.box.center().toPoint();
    set_centres(part, centres);
    return source::write_quest_file(part);
}

ElementIds QuestDocument::paste(std::string_view text) {
    Diagnostics ignored;
    std::optional<QuestFile> part = source::read_quest_file(text, {}, ignored);
    if (!part) return {};
    const std::optional<QPointF> pointer = paste_point ? paste_point() : std::nullopt;
    const QPointF beside = bounds_of(*part).value_or(QRectF()).center() + QPointF(32, 32);
    return insert("Paste", std::move(*part), pointer.value_or(beside));
}

Ids QuestDocument::insert(const QString& name, QuestFile part, std::optional<QPointF> centre) {
    Ids added;
    if (std::ranges::all_of(Catalogue(part, {}).all(),
                            [](const Entry& entry) { return entry.sort == Sort::arc; }))
        return added;
    as_one_step(name, [&] {
        draw(name, [&](QuestFile& file) {
            const std::optional<QRectF> own = bounds_of(file);
            if (const std::optional<QRectF> bounds = bounds_of(part); bounds && (centre || own)) {
                const QPointF offset = centre ? *centre - bounds->center()
                                              : own->bottomLeft() + QPointF(0, 160) - bounds->topLeft();
                translate(part, offset.toPoint(), [](const Id&) { return true; });
            }
            added = merge(file, catalogue(), std::move(part));
        });
        select(added);
    });
    return added;
}

}  // namespace ovenbird::editor::quests
