#include "formats/source/level.h"

#include <algorithm>
#include <set>

namespace ovenbird::source {

void rename_element(Level& level, std::string_view from, std::string_view to) {
    // Copies, since the arguments may be strings of the level.
    const std::string old_id(from);
    const std::string new_id(to);
    const bool is_mesh = std::ranges::find(level.meshes, old_id, &Mesh::id) != level.meshes.end();
    std::set<std::string> ids;
    for_each_list(level, [&](std::string_view, const auto& list) {
        for (const auto& element : list) ids.insert(element.id);
    });

    const auto rename = [&](std::string& id) {
        if (id == old_id) id = new_id;
    };
    // An empty's name starts with its mesh's id.
    const auto rename_empty = [&](std::string& name) {
        if (is_mesh && name.starts_with(old_id + "/")) name.replace(0, old_id.size(), new_id);
    };
    const auto rename_node = [&](std::string& id) { ids.contains(id) ? rename(id) : rename_empty(id); };

    for_each_list(level, [&](std::string_view, auto& list) {
        for (auto& element : list) {
            rename(element.id);
            if constexpr (requires { element.profiles; }) std::ranges::for_each(element.profiles, rename);
        }
    });
    for (Link& link : level.links) rename(link.gate);
    for (Node& node : level.nodes) rename_empty(node.empty);
    for (Join& join : level.joins) {
        rename_node(join.from);
        rename_node(join.to);
    }
    for (Patrol& patrol : level.patrols) {
        for (Patrol::Stop& stop : patrol.stops) rename_node(stop.node);
    }
    for (FlowField& field : level.flow_fields) {
        std::ranges::for_each(field.goals, rename_node);
        std::ranges::for_each(field.closed, rename);
    }
    for (Assertion& assertion : level.assertions) std::ranges::for_each(assertion.closed, rename);
}

}  // namespace ovenbird::source
