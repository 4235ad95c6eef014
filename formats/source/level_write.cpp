#include "formats/source/document.h"
#include "formats/source/level.h"
#include "formats/source/level_words.h"

namespace ovenbird::source {
namespace {

using json::Value;

template <class T>
void set_unless(Value& out, std::string_view key, const T& value, const std::type_identity_t<T>& usual = {}) {
    if (value != usual) out.set(key, value);
}

template <class T>
void set_if_any(Value& out, std::string_view key, const std::optional<T>& value) {
    if (value) out.set(key, *value);
}

void set_if_any(Value& out, std::string_view key, const std::vector<std::string>& names) {
    if (!names.empty()) out.set(key, json::array_of(names));
}

template <class Enum>
std::string_view word(Enum value, std::span<const std::string_view> words) {
    return words[static_cast<std::size_t>(value)];
}

void write(Value& out, const Marking& marking) {
    set_unless(out, "use", word(marking.use, kUseWords), kUseWords[0]);
    set_unless(out, "area", marking.area);
    set_if_any(out, "cost", marking.cost);
}

void write(Value& out, const Guess& guess) {
    set_unless(out, "pending", guess.pending);
    set_if_any(out, "proposed_at", guess.at);
}

void write(Value& out, const Prism& prism) {
    json::Array outline;
    for (const auto& corner : prism.outline) outline.emplace_back(json::array_of(corner));
    out.set("bottom", prism.bottom).set("top", prism.top).set("outline", std::move(outline));
}

void write(Value& out, const ObjectMarking& object) {
    write(out.set("name", object.name), object.marking);
}

void write(Value& out, const Patrol::Stop& stop) {
    set_unless(out.set("node", stop.node), "wait", stop.wait);
}

void write(Value& out, const Rejection& rejection) {
    out.set("type", rejection.type).set("position", rejection.position);
}

template <class Element>
void set_list(Value& out, std::string_view key, const std::vector<Element>& list);

void write(Value& out, const Mesh& mesh) {
    const Mesh usual;
    out.set("file", mesh.file);
    set_unless(out, "units", mesh.units, usual.units);
    set_unless(out, "up", word(mesh.up, kUpAxisWords), kUpAxisWords[0]);
    set_unless(out, "position", mesh.position);
    set_unless(out, "rotation", mesh.rotation);
    set_unless(out, "scale", mesh.scale, usual.scale);
    set_unless(out, "empties", mesh.empties, usual.empties);
    set_list(out, "objects", mesh.objects);
}

/// In full, since these are the numbers that a reader of the file looks for.
void write(Value& out, const Profile& profile) {
    if (!profile.from.empty()) {
        out.set("from", profile.from);
        return;
    }
    Value agent;
    agent.set("radius", profile.radius).set("height", profile.height);
    agent.set("climb", profile.climb).set("slope", profile.slope);
    set_if_any(agent, "drop_margin", profile.drop_margin);
    out.set("agent", std::move(agent));
    out.set("cell", json::Object{{"size", profile.cell_size}, {"height", profile.cell_height}});
}

void write(Value& out, const Rule& rule) {
    set_unless(out, "object", rule.object);
    set_unless(out, "material", rule.material);
    write(out, rule.marking);
}

void write(Value& out, const Seed& seed) {
    out.set("position", seed.position);
}

void write(Value& out, const Area& area) {
    set_unless(out, "name", area.name);
    set_if_any(out, "cost", area.cost);
    set_unless(out, "blocked", area.blocked);
    set_if_any(out, "profiles", area.profiles);
    write(out, area.shape);
}

void write(Value& out, const Gate& gate) {
    set_unless(out, "open", gate.open, true);
    write(out, gate.shape);
}

void write(Value& out, const Link& link) {
    out.set("type", link.type).set("from", link.from).set("to", link.to);
    set_unless(out, "two_way", link.two_way);
    set_unless(out, "cost", link.cost, Link{}.cost);
    set_unless(out, "gate", link.gate);
    set_if_any(out, "profiles", link.profiles);
    write(out, link.guess);
}

void write(Value& out, const Node& node) {
    out.set("type", node.type).set("position", node.position);
    set_unless(out, "facing", node.facing);
    set_unless(out, "radius", node.radius, Node{}.radius);
    set_if_any(out, "tags", node.tags);
    Value properties;
    for (const Property& property : node.properties)
        std::visit([&](const auto& value) { properties.set(property.key, value); }, property.value);
    set_unless(out, "properties", properties);
    set_if_any(out, "profiles", node.profiles);
    set_unless(out, "empty", node.empty);
    write(out, node.guess);
}

void write(Value& out, const Join& join) {
    out.set("from", join.from).set("to", join.to);
    set_unless(out, "two_way", join.two_way, true);
}

void write(Value& out, const Patrol& patrol) {
    out.set("mode", word(patrol.mode, kPatrolModeWords));
    set_if_any(out, "profiles", patrol.profiles);
    set_list(out, "stops", patrol.stops);
}

void write(Value& out, const FlowField& field) {
    set_if_any(out, "goals", field.goals);
    set_unless(out, "cell", field.cell, FlowField{}.cell);
    set_if_any(out, "closed", field.closed);
    set_if_any(out, "profiles", field.profiles);
}

void write(Value& out, const Assertion& assertion) {
    out.set("from", assertion.from).set("to", assertion.to);
    out.set("expect", word(assertion.expect, kExpectWords));
    set_if_any(out, "max_length", assertion.max_length);
    set_if_any(out, "closed", assertion.closed);
    set_if_any(out, "profiles", assertion.profiles);
}

template <class Element>
void set_list(Value& out, std::string_view key, const std::vector<Element>& list) {
    if (list.empty()) return;
    json::Array items(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        if constexpr (requires { list[index].id; }) items[index].set("id", list[index].id);
        write(items[index], list[index]);
    }
    out.set(key, std::move(items));
}

}  // namespace

std::string write_level(const Level& level) {
    Value root = start_document(level.preamble, kLevelVersion);
    if (const auto& box = level.bounds)
        root.set("bounds",
                 json::Array{box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z});
    set_unless(root, "auto_join", level.auto_join);
    Value visibility;
    set_unless(visibility, "range", level.visibility.range, NodeVisibility{}.range);
    set_unless(visibility, "standing", level.visibility.standing, NodeVisibility{}.standing);
    set_unless(visibility, "crouching", level.visibility.crouching, NodeVisibility{}.crouching);
    set_unless(root, "visibility", visibility);
    for_each_list(level, [&](std::string_view key, const auto& list) { set_list(root, key, list); });
    set_list(root, "rejected", level.rejected);
    return json::write(root);
}

}  // namespace ovenbird::source
