#include "tests/support/behaviour/sources.h"

#include <fmt/core.h>

#include <stdexcept>

#include "bakers/behaviour/compile.h"

namespace ovenbird::test {
namespace {

template <class T>
T or_throw(std::optional<T> made, const Diagnostics& diagnostics) {
    std::string messages;
    for (const Diagnostic& diagnostic : diagnostics.all()) messages += to_string(diagnostic) + "\n";
    if (!made) throw std::runtime_error(messages);
    return *std::move(made);
}

/// Gives the node's id.
json::Value flatten(const json::Value& nested, json::Array& nodes, int& unnamed) {
    json::Value node = json::Object{{"id", fmt::format("node-{}", unnamed++)}, {"type", "action"}};
    if (const auto* name = nested.get<std::string>())
        return flatten(json::Object{{"id", *name}}, nodes, unnamed);
    for (const auto& [key, value] : *nested.get<json::Object>()) {
        if (key != "of" && key != "name") node.set(key, value);
    }
    if (!nested.find("type") && !nested.find("do")) node.set("do", *node.find("id"));
    json::Array children;
    if (const json::Value* of = nested.find("of")) {
        for (const json::Value& child : *of->get<json::Array>())
            children.push_back(flatten(child, nodes, unnamed));
    }
    return *nodes.emplace_back(node.set("children", children)).find("id");
}

}  // namespace

source::BehaviourFile nested_source(std::string_view members) {
    Diagnostics diagnostics;
    json::Value top = or_throw(
        json::parse(fmt::format("{{\"version\": 1, {}}}", members), "test", diagnostics), diagnostics);
    json::Array behaviours;
    int unnamed = 0;
    for (const json::Value& root : *top.find("behaviours")->get<json::Array>()) {
        json::Array nodes;
        const json::Value id = flatten(root, nodes, unnamed);
        behaviours.emplace_back(json::Object{
            {"id", root.find("name") ? *root.find("name") : "main"}, {"root", id}, {"nodes", nodes}});
    }
    auto file = or_throw(
        source::read_behaviour_file(json::write(top.set("behaviours", behaviours)), "test", diagnostics),
        diagnostics);
    for (const source::Behaviour& behaviour : file.behaviours) {
        for (const source::BehaviourNode& node : behaviour.nodes) {
            if (node.action == node.id && !source::find_by_id(file.actions, node.id))
                file.actions.push_back({node.id});
        }
    }
    return file;
}

BakedBehaviour::BakedBehaviour(const source::BehaviourFile& file)
    : bytes(or_throw(behaviour::compile(file, "test", diagnostics), diagnostics)),
      asset(*behaviour::Asset::open(bytes)) {}

behaviour::Population BakedBehaviour::populate(std::uint32_t agents, behaviour::Limits limits) const {
    limits.agents = std::max(limits.agents, agents);
    behaviour::Population population = *behaviour::Population::create(asset, limits);
    for (std::uint32_t agent = 0; agent < agents; ++agent) population.add(behaviour::BehaviourIndex{0});
    return population;
}

behaviour::NodeIndex BakedBehaviour::node(std::string_view id) const {
    for (std::uint32_t index = 0; index < asset.node_count(); ++index) {
        if (asset.node(behaviour::NodeIndex{index}).id == id) return behaviour::NodeIndex{index};
    }
    throw std::runtime_error(fmt::format("no node \"{}\"", id));
}

}  // namespace ovenbird::test
