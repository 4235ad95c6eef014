#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/source/document.h"
#include "formats/source/level.h"
#include "formats/source/level_words.h"

namespace ovenbird::source {
namespace {

using json::Fields;

void read(Fields& fields, Marking& marking) {
    fields.read("use", marking.use, kUseWords);
    fields.read("area", marking.area);
    fields.read("cost", marking.cost, kCostRange);
}

void read(Fields& fields, Guess& guess) {
    fields.read("pending", guess.pending);
    fields.read("proposed_at", guess.at, kCoordinateRange);
}

std::optional<std::array<float, 2>> as_corner(const json::Value& value) {
    const auto* pair = value.get<json::Array>();
    if (pair == nullptr || pair->size() != 2) return std::nullopt;
    std::array<float, 2> corner{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const auto* number = (*pair)[axis].get<double>();
        if (number == nullptr || std::abs(*number) > kCoordinateRange.high) return std::nullopt;
        corner[axis] = static_cast<float>(*number);
    }
    return corner;
}

void read(Fields& fields, Prism& prism) {
    fields.require("bottom", prism.bottom, kCoordinateRange);
    fields.require("top", prism.top, kCoordinateRange);
    const json::Value* outline = fields.find("outline");
    if (outline == nullptr) return fields.error("json.missing-key", "the key \"outline\" is missing");
    const auto* corners = outline->get<json::Array>();
    if (corners == nullptr || !std::ranges::all_of(*corners, [](const auto& v) { return !!as_corner(v); })) {
        return fields.error("json.wrong-type",
                            fmt::format("\"outline\" takes a list of corners, each [x, z] within ±{:.0f}",
                                        kCoordinateRange.high),
                            "outline");
    }
    for (const json::Value& corner : *corners) prism.outline.push_back(*as_corner(corner));
}

void read(Fields& fields, Mesh& mesh) {
    fields.require("file", mesh.file);
    fields.read("units", mesh.units, kUnitsRange);
    fields.read("up", mesh.up, kUpAxisWords);
    fields.read("position", mesh.position, kCoordinateRange);
    fields.read("rotation", mesh.rotation, kAngleRange);
    fields.read("scale", mesh.scale, kCoordinateRange);
    if (mesh.scale.x == 0 || mesh.scale.y == 0 || mesh.scale.z == 0)
        fields.error("json.out-of-range", "\"scale\" must not be 0 on any axis", "scale");
    fields.read("empties", mesh.empties);
    fields.each("objects", [&](Fields& inner) {
        ObjectMarking& object = mesh.objects.emplace_back();
        inner.require("name", object.name);
        read(inner, object.marking);
    });
}

void read(Fields& fields, Profile& profile) {
    if (fields.read("from", profile.from) &&
        (fields.find("agent") != nullptr || fields.find("cell") != nullptr))
        fields.error("profile.shared-and-own", "a profile with \"from\" takes all its values from that file",
                     "from");
    fields.object("agent", [&](Fields& agent) {
        agent.read("radius", profile.radius, kAgentRadiusRange);
        agent.read("height", profile.height, kAgentHeightRange);
        agent.read("climb", profile.climb, kClimbRange);
        agent.read("slope", profile.slope, kSlopeRange);
        agent.read("drop_margin", profile.drop_margin, kAgentRadiusRange);
    });
    fields.object("cell", [&](Fields& cell) {
        cell.read("size", profile.cell_size, kCellRange);
        cell.read("height", profile.cell_height, kCellRange);
    });
}

void read(Fields& fields, Rule& rule) {
    fields.read("object", rule.object);
    fields.read("material", rule.material);
    read(fields, rule.marking);
}

void read(Fields& fields, Seed& seed) {
    fields.require("position", seed.position, kCoordinateRange);
}

void read(Fields& fields, Area& area) {
    fields.read("name", area.name);
    fields.read("cost", area.cost, kCostRange);
    fields.read("blocked", area.blocked);
    read(fields, area.shape);
    fields.read("profiles", area.profiles);
}

void read(Fields& fields, Gate& gate) {
    fields.read("open", gate.open);
    read(fields, gate.shape);
}

void read(Fields& fields, Link& link) {
    fields.read("type", link.type);
    fields.require("from", link.from, kCoordinateRange);
    fields.require("to", link.to, kCoordinateRange);
    fields.read("two_way", link.two_way);
    fields.read("cost", link.cost, kCostRange);
    fields.read("gate", link.gate);
    fields.read("profiles", link.profiles);
    read(fields, link.guess);
}

void read(Fields& fields, std::vector<Property>& properties) {
    const json::Value* value = fields.find("properties");
    if (value == nullptr) return;
    const auto* members = value->get<json::Object>();
    if (members == nullptr)
        return fields.error("json.wrong-type", "\"properties\" takes an object", "properties");
    for (const json::Member& member : *members) {
        if (const auto* text = member.value.get<std::string>()) {
            properties.push_back({member.key, *text});
        } else if (const auto* number = member.value.get<double>()) {
            properties.push_back({member.key, *number});
        } else if (const bool* flag = member.value.get<bool>()) {
            properties.push_back({member.key, *flag});
        } else {
            fields.error("json.wrong-type",
                         fmt::format("the property \"{}\" takes text, a number, true or false", member.key),
                         "properties");
        }
    }
}

void read(Fields& fields, Node& node) {
    fields.read("type", node.type);
    fields.require("position", node.position, kCoordinateRange);
    fields.read("facing", node.facing, kAngleRange);
    fields.read("radius", node.radius, kDistanceRange);
    fields.read("tags", node.tags);
    read(fields, node.properties);
    fields.read("profiles", node.profiles);
    fields.read("empty", node.empty);
    read(fields, node.guess);
}

void read(Fields& fields, Join& join) {
    fields.require("from", join.from);
    fields.require("to", join.to);
    fields.read("two_way", join.two_way);
}

void read(Fields& fields, Patrol& patrol) {
    fields.read("mode", patrol.mode, kPatrolModeWords);
    fields.read("profiles", patrol.profiles);
    fields.each("stops", [&](Fields& inner) {
        Patrol::Stop& stop = patrol.stops.emplace_back();
        inner.require("node", stop.node);
        inner.read("wait", stop.wait, kWaitRange);
    });
}

void read(Fields& fields, FlowField& field) {
    fields.read("goals", field.goals);
    fields.read("cell", field.cell, kFlowCellRange);
    fields.read("closed", field.closed);
    fields.read("profiles", field.profiles);
}

void read(Fields& fields, NodeVisibility& visibility) {
    fields.read("range", visibility.range, kDistanceRange);
    fields.read("standing", visibility.standing, kAgentHeightRange);
    fields.read("crouching", visibility.crouching, kAgentHeightRange);
}

void read(Fields& fields, Assertion& assertion) {
    fields.require("from", assertion.from, kCoordinateRange);
    fields.require("to", assertion.to, kCoordinateRange);
    fields.read("expect", assertion.expect, kExpectWords);
    fields.read("max_length", assertion.max_length, kDistanceRange);
    fields.read("closed", assertion.closed);
    fields.read("profiles", assertion.profiles);
}

template <class Element>
void read_list(Fields& fields, std::string_view key, std::vector<Element>& list, Places& places) {
    fields.each(key, [&](Fields& inner) {
        Element& element = list.emplace_back();
        if (inner.read_id(element.id)) {
            const auto [earlier, is_new] = places.try_emplace(element.id, inner.place());
            if (!is_new) {
                inner.error(
                    "level.duplicate-id",
                    fmt::format("the id \"{}\" is also used on line {}", element.id, earlier->second.line),
                    "id");
            }
        }
        read(inner, element);
    });
}

}  // namespace

std::optional<Level> read_level(std::string_view text, const std::filesystem::path& file,
                                Diagnostics& diagnostics, Places* places) {
    Level level;
    Places found;
    const bool valid =
        read_document(text, file, kLevelVersion, level.preamble, diagnostics, [&](Fields& fields) {
            std::array<float, 6> box{};
            if (fields.read("bounds", std::span<float>(box), kCoordinateRange))
                level.bounds = Box{{box[0], box[1], box[2]}, {box[3], box[4], box[5]}};
            fields.read("auto_join", level.auto_join, kDistanceRange);
            fields.object("visibility", [&](Fields& inner) { read(inner, level.visibility); });
            for_each_list(level,
                          [&](std::string_view key, auto& list) { read_list(fields, key, list, found); });
            fields.each("rejected", [&](Fields& inner) {
                Rejection& rejection = level.rejected.emplace_back();
                inner.require("type", rejection.type);
                inner.require("position", rejection.position, kCoordinateRange);
            });
        });
    if (!valid) return std::nullopt;
    if (places != nullptr) *places = std::move(found);
    return level;
}

}  // namespace ovenbird::source
