#include "editor/nav/level_document.h"
#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

OutlineItem item_of(const source::Node& node) {
    const bool is_known = std::ranges::count(source::kNodeTypes, node.type) > 0;
    return {node.id, to_qt(node.id), is_known ? "node-" + to_qt(node.type) : "node-custom",
            node.guess.pending};
}

OutlineItem item_of(const source::Link& link) {
    return {link.id, to_qt(link.id), link.type == "ladder" ? "ladder" : "link", link.guess.pending};
}

OutlineItem item_of(const source::Join& join) {
    return {join.id, to_qt(join.from + (join.two_way ? " – " : " → ") + join.to), "join"};
}

OutlineItem item_of(const source::Rule& rule) {
    const std::string pattern = rule.object.empty() ? rule.material : rule.object;
    return {rule.id, to_qt(pattern.empty() ? "*" : pattern), "rule"};
}

}  // namespace

std::vector<OutlineItem> LevelDocument::outline() const {
    std::vector<OutlineItem> groups;
    const auto add_group = [&](const char* title, const char* icon, std::vector<OutlineItem> items) {
        if (!items.empty())
            groups.push_back(
                {"", QString("%1 (%2)").arg(title).arg(items.size()), icon, false, std::move(items)});
    };
    const auto add_list = [&](const char* title, const char* icon, const auto& list) {
        std::vector<OutlineItem> items;
        for (const auto& element : list) items.push_back({element.id, to_qt(element.id), icon});
        add_group(title, icon, std::move(items));
    };
    std::vector<OutlineItem> proposed;
    const auto accepted = [&](const auto& list) {
        std::vector<OutlineItem> items;
        for (const auto& element : list) {
            OutlineItem item = item_of(element);
            (item.dimmed ? proposed : items).push_back(std::move(item));
        }
        return items;
    };

    std::vector<OutlineItem> meshes;
    for (const source::Mesh& mesh : level().meshes) meshes.push_back({mesh.id, to_qt(mesh.id), "mesh"});
    for (const auto& [id, object] : scenery_->objects()) {
        const auto mesh = std::ranges::find(meshes, object.mesh, &OutlineItem::id);
        if (mesh == meshes.end()) continue;
        mesh->children.push_back(
            {id, to_qt(object.name), "object", object.marking.use == source::Marking::Use::ignored});
    }
    std::vector<OutlineItem> nodes = accepted(level().nodes);
    for (const std::string& id : store_.bare_empties())
        nodes.push_back(item_of(store_.find_node(id).value()));

    add_group("Meshes", "mesh", std::move(meshes));
    add_list("Agents", "agent", level().profiles);
    add_group("Nodes", "node", std::move(nodes));
    add_list("Areas", "area", level().areas);
    add_list("Gates", "gate", level().gates);
    add_group("Links", "link", accepted(level().links));
    add_list("Patrols", "patrol", level().patrols);
    add_list("Flow fields", "flow-field", level().flow_fields);
    add_group("Joins", "join", accepted(level().joins));
    add_list("Assertions", "assertion", level().assertions);
    add_list("Seeds", "seed", level().seeds);
    add_group("Rules", "rule", accepted(level().rules));
    add_group("Proposals", "guess", std::move(proposed));
    return groups;
}

}  // namespace ovenbird::editor
