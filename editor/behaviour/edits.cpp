#include "editor/behaviour/edits.h"

#include <map>
#include <set>

#include "bakers/behaviour/scenario.h"

namespace ovenbird::editor::behaviours {
namespace {

using source::Behaviour;
using source::find_by_id;

/// No behaviour of a designer's has this id, so it marks the canvas of an excerpt's loose nodes.
constexpr const char* kLooseCanvas = "(copied nodes)";

Behaviour& canvas_holding(File& file, const Id& id) {
    return const_cast<Behaviour&>(*canvas_of(file, id));
}

bool has_room(const Node& parent, NodeType type) {
    return behaviour::may_hold(parent.type, type) &&
           parent.children.size() < behaviour::child_range(parent.type).most;
}

void detach(Behaviour& canvas, const Id& id) {
    for (Node& node : canvas.nodes) std::erase(node.children, id);
    if (canvas.root == id) canvas.root.clear();
}

/// For a node that is on the canvas and has no parent. A copy goes beside its original rather than into it.
void attach(Behaviour& canvas, const Id& id, const Id& near, bool prefers_sibling) {
    const NodeType type = find_by_id(canvas.nodes, id)->type;
    Node* holder = find_by_id(canvas.nodes, near);
    auto* parent = const_cast<Node*>(parent_of(canvas, near));
    const bool fits_beside = parent != nullptr && has_room(*parent, type);
    if (holder != nullptr && has_room(*holder, type) && !(prefers_sibling && fits_beside)) {
        holder->children.push_back(id);
    } else if (fits_beside) {
        parent->children.insert(std::ranges::find(parent->children, near) + 1, id);
    } else if (find_by_id(canvas.nodes, canvas.root) == nullptr && !is_part(type)) {
        canvas.root = id;
    }
}

Node& append_node(File& file, const Id& canvas, NodeType type, std::string name = {}) {
    if (name.empty()) name = source::kBehaviourNodeNames[static_cast<std::size_t>(type)];
    std::ranges::replace(name, '_', '-');
    Node node{.id = free_id(file, "", name), .type = type};
    if (type == NodeType::wait || type == NodeType::timeout || type == NodeType::cooldown) node.seconds = 1;
    if (type == NodeType::action && !file.actions.empty()) node.action = file.actions.front().id;
    return find_by_id(file.behaviours, canvas)->nodes.emplace_back(std::move(node));
}

void add_first_parts(File& file, const Id& canvas, const Id& decider) {
    using enum NodeType;
    const auto add = [&](NodeType type, const std::string& name = {}, const std::string& key = {}) {
        declare_built_in(file, kKeyPrefix + key);
        Node& part = append_node(file, canvas, type, name);
        part.key = key;
        find_node(file, decider)->children.push_back(part.id);
    };
    const NodeType type = find_node(file, decider)->type;
    if (type == machine) add(state);
    if (type == utility) add(option);
    if (type == planner || type == team_goal) add(goal);
    if (type == planner) add(step);
    if (type == rules) add(rule);
    if (type != vehicle) return;
    add(sensor, "left-eye", "light-left");
    add(sensor, "right-eye", "light-right");
    add(motor, "left-wheel", "motor-left");
    add(motor, "right-wheel", "motor-right");
}

void remove_links(File& file, const Ids& ids) {
    std::vector<Link> links;
    for (const Id& id : ids) {
        const std::optional<Link> link = Link::parse(id);
        if (link && has_element(file, id) && find_node(file, id) == nullptr) links.push_back(*link);
    }
    std::ranges::sort(links, std::greater{}, &Link::index);
    for (const auto& [kind, owner, index] : links) {
        Node& node = *find_node(file, owner);
        const auto at = static_cast<std::ptrdiff_t>(index);
        if (kind == Link::Kind::child) node.children.erase(node.children.begin() + at);
        if (kind == Link::Kind::transition) node.transitions.erase(node.transitions.begin() + at);
        if (kind == Link::Kind::wire) node.wires.erase(node.wires.begin() + at);
    }
}

void drop_links_to(Behaviour& canvas, const std::function<bool(const Id&)>& is_gone) {
    for (Node& node : canvas.nodes) {
        std::erase_if(node.children, is_gone);
        std::erase_if(node.transitions,
                      [&](const auto& each) { return !each.to.empty() && is_gone(each.to); });
        std::erase_if(node.wires, [&](const auto& each) { return is_gone(each.to); });
    }
}

/// Gives the part's nodes, comments and behaviours ids that neither file has.
void make_ids_free(const File& file, File& part) {
    std::set<Id> taken;
    const auto each_id = [](auto& from, const auto& visit) {
        for (auto& canvas : from.behaviours) {
            visit(canvas.id);
            for (auto& node : canvas.nodes) visit(node.id);
            for (auto& comment : canvas.comments) visit(comment.id);
        }
    };
    each_id(file, [&](const Id& id) { taken.insert(id); });
    std::map<Id, Id> renamed;
    each_id(part, [&](const Id& id) {
        if (!taken.insert(id).second) renamed[id];
    });
    for (auto& [old_id, new_id] : renamed)
        new_id = *taken.insert(numbered(old_id, [&](const Id& id) { return taken.contains(id); })).first;
    const auto follow = [&](Id& id) { id = renamed.contains(id) ? renamed[id] : id; };
    each_id(part, follow);
    for_each_reference(part, [&](const std::string& prefix, std::string& name) {
        if (prefix.empty()) follow(name);
    });
}

}  // namespace

bool fits_near(const Behaviour& canvas, const Id& near, NodeType type) {
    const Node* holder = find_by_id(canvas.nodes, near);
    const Node* parent = parent_of(canvas, near);
    return (holder != nullptr && has_room(*holder, type)) || (parent != nullptr && has_room(*parent, type));
}

Id add_node(File& file, const Id& canvas, const Id& near, NodeType type) {
    const Id id = append_node(file, canvas, type).id;
    attach(*find_by_id(file.behaviours, canvas), id, near, false);
    add_first_parts(file, canvas, id);
    return id;
}

bool can_wrap(NodeType inner, NodeType outer) {
    return !is_part(inner) && !is_part(outer) && behaviour::may_hold(outer, inner);
}

Id wrap_node(File& file, const Id& node, NodeType type) {
    Behaviour& canvas = canvas_holding(file, node);
    const Id id = append_node(file, canvas.id, type).id;
    for (Node& other : canvas.nodes) std::ranges::replace(other.children, node, id);
    if (canvas.root == node) canvas.root = id;
    canvas.nodes.back().children = {node};
    return id;
}

std::optional<Link::Kind> link_between(const File& file, const Id& from, const Id& to) {
    using enum NodeType;
    const Behaviour* canvas = canvas_of(file, from);
    const Node* source = canvas != nullptr ? find_by_id(canvas->nodes, from) : nullptr;
    const Node* target = canvas != nullptr ? find_by_id(canvas->nodes, to) : nullptr;
    if (source == nullptr || target == nullptr) return std::nullopt;
    const Node* holder = parent_of(*canvas, to);
    const bool are_siblings = holder != nullptr && holder == parent_of(*canvas, from);
    if (target->type == state && (source->type == state ? are_siblings : holder == source))
        return Link::Kind::transition;
    if ((source->type == sensor || source->type == unit) && (target->type == unit || target->type == motor) &&
        are_siblings)
        return Link::Kind::wire;
    const bool makes_loop = std::ranges::count(with_descendants(*canvas, {to}), from) > 0;
    if (holder == source || makes_loop || !has_room(*source, target->type)) return std::nullopt;
    return Link::Kind::child;
}

Id join(File& file, const Id& from, const Id& to) {
    const std::optional<Link::Kind> kind = link_between(file, from, to);
    if (!kind) return {};
    Node& source = *find_node(file, from);
    if (kind == Link::Kind::wire) {
        source.wires.push_back({to});
        return Link{*kind, from, source.wires.size() - 1}.id();
    }
    if (kind == Link::Kind::transition) {
        // With nothing to wait for, it would be taken at once.
        source.transitions.push_back({.to = to, .after = 1});
        return Link{*kind, from, source.transitions.size() - 1}.id();
    }
    Behaviour& canvas = canvas_holding(file, to);
    const bool was_root = canvas.root == to;
    detach(canvas, to);
    source.children.push_back(to);
    if (was_root) {
        const auto top = std::ranges::find_if(canvas.nodes, [&](const Node& node) {
            return parent_of(canvas, node.id) == nullptr &&
                   std::ranges::count(with_descendants(canvas, {node.id}), to) > 0;
        });
        if (top != canvas.nodes.end()) canvas.root = top->id;
    }
    return to;
}

void reorder(File& file, const Id& node, std::size_t place) {
    auto* parent = const_cast<Node*>(parent_of(canvas_holding(file, node), node));
    if (parent == nullptr) return;
    std::erase(parent->children, node);
    parent->children.insert(
        parent->children.begin() + static_cast<std::ptrdiff_t>(std::min(place, parent->children.size())),
        node);
}

void make_root(File& file, const Id& node) {
    Behaviour& canvas = canvas_holding(file, node);
    detach(canvas, node);
    canvas.root = node;
}

void remove_elements(File& file, const Ids& ids) {
    std::set<Id> gone(ids.begin(), ids.end());
    for (const Behaviour& canvas : file.behaviours) {
        for (Id& below : with_descendants(canvas, ids)) gone.insert(std::move(below));
    }
    remove_links(file, ids);
    const auto erase_from = [&](const std::string& prefix, auto& list) {
        std::erase_if(list, [&](const auto& element) { return gone.contains(prefix + element.id); });
    };
    erase_from("", file.behaviours);
    for (Behaviour& canvas : file.behaviours) {
        erase_from("", canvas.nodes);
        erase_from("", canvas.comments);
        drop_links_to(canvas, [&](const Id& id) { return gone.contains(id); });
        if (gone.contains(canvas.root)) canvas.root.clear();
    }
    for_each_list(file, file, [&](const char* prefix, auto& list, auto&) { erase_from(prefix, list); });
    erase_from(kKeyPrefix, file.motives);
    erase_from(kActionPrefix, file.scenario.stand_ins);
}

Id rename_element(File& file, const Id& id, const std::string& name) {
    std::string old_name = id;
    std::visit(
        [&](const auto& subject) {
            if constexpr (requires { subject->id; }) old_name = std::exchange(subject->id, name);
        },
        find_subject(file, id));
    const std::string own_prefix = id.substr(0, id.size() - old_name.size());
    for_each_reference(file, [&](const std::string& prefix, std::string& reference) {
        if (prefix == own_prefix && reference == old_name) reference = name;
    });
    return own_prefix + name;
}

void rename_parameter(File& file, const Id& owner, const std::string& from, const std::string& to) {
    const auto rename_in = [&](auto& list) {
        if (find_by_id(list, to) != nullptr) return;
        if (auto* element = find_by_id(list, from)) element->id = to;
    };
    for (source::BehaviourAction& action : file.actions) {
        if (kActionPrefix + action.id == owner) rename_in(action.parameters);
    }
    for (source::BehaviourRelation& relation : file.relations) {
        if (kRelationPrefix + relation.id == owner) rename_in(relation.fields);
    }
    for (Behaviour& canvas : file.behaviours) {
        for (Node& node : canvas.nodes) {
            if (kActionPrefix + node.action == owner) rename_in(node.with);
            for (auto* facts : {&node.match, &node.asserts, &node.retracts}) {
                for (source::BehaviourFact& fact : *facts) {
                    if (kRelationPrefix + fact.relation == owner) rename_in(fact.fields);
                }
            }
        }
    }
}

void declare_built_in(File& file, const Id& id) {
    if (has_element(file, id)) return;
    for (const source::BehaviourKey& key : behaviour::built_in_keys()) {
        if (kKeyPrefix + key.id == id) file.blackboard.push_back(key);
    }
    for (const source::BehaviourAction& action : behaviour::built_in_actions()) {
        if (kActionPrefix + action.id != id) continue;
        file.actions.push_back(action);
        for (const std::string& key : action.writes) declare_built_in(file, kKeyPrefix + key);
    }
}

File excerpt(const File& file, const Ids& ids) {
    std::set<Id> wanted(ids.begin(), ids.end());
    File part;
    Behaviour loose{kLooseCanvas};
    for (const Behaviour& canvas : file.behaviours) {
        if (wanted.contains(canvas.id)) {
            part.behaviours.push_back(canvas);
            continue;
        }
        for (const Id& id : with_descendants(canvas, ids))
            loose.nodes.push_back(*find_by_id(canvas.nodes, id));
        for (const source::CanvasComment& comment : canvas.comments) {
            if (wanted.contains(comment.id)) loose.comments.push_back(comment);
        }
    }
    drop_links_to(loose, [&](const Id& id) { return find_by_id(loose.nodes, id) == nullptr; });
    if (!loose.nodes.empty() || !loose.comments.empty()) part.behaviours.push_back(std::move(loose));
    const auto take = [&](const std::string& prefix, const auto& from, auto& to) {
        to.clear();
        for (const auto& element : from) {
            if (wanted.contains(prefix + element.id)) to.push_back(element);
        }
    };
    // Twice, since an action that is used names keys of its own.
    for (int round = 0; round < 2; ++round) {
        for_each_reference(
            part, [&](const std::string& prefix, std::string& name) { wanted.insert(prefix + name); });
        for_each_list(file, part, take);
    }
    take(kKeyPrefix, file.motives, part.motives);
    return part;
}

Ids merge(File& file, File part, const Id& canvas, const Id& near) {
    const Behaviour* copied = find_by_id(part.behaviours, kLooseCanvas);
    const bool is_duplicate = copied != nullptr && find_by_id(copied->nodes, near) != nullptr;
    // Beside nodes, the keys and actions are only what those need. Alone, they are what was copied.
    const bool lists_are_wanted = part.behaviours.empty();
    make_ids_free(file, part);
    Ids added;
    for (const source::BehaviourMotive& motive : part.motives) {
        if (!has_element(file, kKeyPrefix + motive.id)) file.motives.push_back(motive);
    }
    for_each_list(part, file, [&](const std::string& prefix, auto& from, auto& to) {
        for (auto& element : from) {
            if (!lists_are_wanted && find_by_id(to, element.id) != nullptr) continue;
            element.id = free_id(file, prefix, element.id);
            if (lists_are_wanted) added.push_back(prefix + element.id);
            to.push_back(std::move(element));
        }
    });
    for (Behaviour& from : part.behaviours) {
        Behaviour* to = from.id == kLooseCanvas ? find_by_id(file.behaviours, canvas) : nullptr;
        if (to == nullptr) {
            if (from.id == kLooseCanvas) from.id = free_id(file, "", "behaviour");
            added.push_back(file.behaviours.emplace_back(std::move(from)).id);
            continue;
        }
        to->nodes.insert(to->nodes.end(), from.nodes.begin(), from.nodes.end());
        Id after = near;
        bool beside = is_duplicate;
        for (const Node& node : from.nodes) {
            if (parent_of(from, node.id) != nullptr) continue;
            attach(*to, node.id, after, std::exchange(beside, true));
            if (parent_of(*to, node.id) != nullptr) after = node.id;
            added.push_back(node.id);
        }
        for (source::CanvasComment& comment : from.comments) {
            comment.y += 24;
            added.push_back(to->comments.emplace_back(std::move(comment)).id);
        }
    }
    return added;
}

}  // namespace ovenbird::editor::behaviours
