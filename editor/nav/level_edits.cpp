#include "editor/nav/level_edits.h"

#include "bakers/nav/level/first_guess.h"
#include "formats/common/text.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace {

void leave_out_empty(source::Level& level, const std::string& empty) {
    for (source::Mesh& mesh : level.meshes) {
        if (mesh.empties && empty.starts_with(mesh.id + "/")) {
            mark_object(mesh, empty.substr(mesh.id.size() + 1),
                        source::Marking{source::Marking::Use::ignored});
        }
    }
}

}  // namespace

void mark_object(source::Mesh& mesh, const std::string& name, const std::optional<source::Marking>& marking) {
    const auto found = std::ranges::find(mesh.objects, name, &source::ObjectMarking::name);
    if (!marking) {
        std::erase_if(mesh.objects, [&](const source::ObjectMarking& object) { return object.name == name; });
    } else if (found == mesh.objects.end()) {
        mesh.objects.push_back({name, *marking});
    } else {
        found->marking = *marking;
    }
}

void remove_elements(source::Level& level, const LevelStore& store, std::span<const std::string> ids) {
    const std::unordered_set<std::string> gone(ids.begin(), ids.end());
    const auto is_gone = [&](const std::string& id) { return gone.contains(id); };
    for (const std::string& id : ids) {
        const std::optional<Element> element = store.find(id);
        if (element && is_proposal(*element)) nav::reject_proposal(level, id);
        if (const auto node = store.find_node(id))
            leave_out_empty(level, node->empty.empty() ? id : node->empty);
    }
    source::for_each_list(level, [&](std::string_view, auto& list) {
        std::erase_if(list, [&](const auto& element) { return is_gone(element.id); });
        if constexpr (requires { list.front().profiles; }) {
            for (auto& element : list) {
                // An empty list would mean every agent, so the last name stays, and the baker reports it.
                if (!std::ranges::all_of(element.profiles, is_gone)) std::erase_if(element.profiles, is_gone);
            }
        }
    });
    std::erase_if(level.joins,
                  [&](const source::Join& join) { return is_gone(join.from) || is_gone(join.to); });
    for (source::Patrol& patrol : level.patrols) {
        std::erase_if(patrol.stops, [&](const source::Patrol::Stop& stop) { return is_gone(stop.node); });
    }
    for (source::Link& link : level.links) {
        if (is_gone(link.gate)) link.gate.clear();
    }
    for (source::Assertion& assertion : level.assertions) std::erase_if(assertion.closed, is_gone);
    for (source::FlowField& field : level.flow_fields) {
        std::erase_if(field.goals, is_gone);
        std::erase_if(field.closed, is_gone);
    }
}

source::Level excerpt(const LevelStore& store, std::span<const std::string> ids,
                      const std::filesystem::path& file) {
    const std::unordered_set<std::string> chosen(ids.begin(), ids.end());
    source::Level part;
    for (const std::string& id : ids) {
        if (const std::optional<Element> element = store.find(id)) append(part, *element);
    }
    for (const source::Join& join : store.level().joins) {
        if (!chosen.contains(join.id) && chosen.contains(join.from) && chosen.contains(join.to))
            part.joins.push_back(join);
    }
    for (source::Mesh& mesh : part.meshes) mesh.file = to_utf8(source::resolve_path(file, mesh.file));
    for (source::Node& node : part.nodes) {
        node.empty.clear();
        node.guess = {};
    }
    for (source::Link& link : part.links) link.guess = {};
    return part;
}

std::vector<Element> graft(source::Level excerpt, const LevelStore& store, const std::filesystem::path& file,
                           const std::function<std::string(const std::string&)>& new_id) {
    std::unordered_map<std::string, std::string> renamed;
    source::for_each_list(excerpt, [&](std::string_view, const auto& list) {
        for (const auto& element : list) {
            if (store.contains(element.id)) renamed[element.id] = new_id(element.id);
        }
    });
    const auto follow = [&](std::string& id) {
        if (const auto found = renamed.find(id); found != renamed.end()) id = found->second;
    };
    for (source::Mesh& mesh : excerpt.meshes)
        mesh.file = source::relative_path(file, source::resolve_path(file, mesh.file));
    for (source::Link& link : excerpt.links) follow(link.gate);
    for (source::Join& join : excerpt.joins) {
        follow(join.from);
        follow(join.to);
    }
    for (source::Patrol& patrol : excerpt.patrols) {
        for (source::Patrol::Stop& stop : patrol.stops) follow(stop.node);
    }
    for (source::Assertion& assertion : excerpt.assertions) std::ranges::for_each(assertion.closed, follow);
    for (source::FlowField& field : excerpt.flow_fields) {
        std::ranges::for_each(field.goals, follow);
        std::ranges::for_each(field.closed, follow);
    }

    std::vector<Element> elements;
    source::for_each_list(excerpt, [&](std::string_view, auto& list) {
        for (auto& element : list) {
            follow(element.id);
            if constexpr (requires { element.profiles; }) std::ranges::for_each(element.profiles, follow);
            elements.emplace_back(std::move(element));
        }
    });
    if (renamed.empty()) return elements;
    for (Element& element : elements) element = moved(std::move(element), {.offset = {1, 0, 1}});
    return elements;
}

}  // namespace ovenbird::editor
