#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>
#include <unordered_set>

#include "formats/common/text.h"
#include "formats/exchange/pnml.h"

namespace ovenbird::pnml {
namespace {

using pugi::xml_node;

void add_label(xml_node element, const char* tag, const std::string& text) {
    element.append_child(tag).append_child("text").text() = text.c_str();
}

/// Hands out ids that no place or transition has.
class SpareIds {
public:
    explicit SpareIds(const petri::Net& net) {
        for (const petri::Place& place : net.places) taken_.insert(place.id);
        for (const petri::Transition& transition : net.transitions) taken_.insert(transition.id);
    }

    xml_node add(xml_node parent, const char* tag) {
        std::string id;
        do {
            id = fmt::format("{}{}", tag, next_++);
        } while (taken_.contains(id));
        xml_node element = parent.append_child(tag);
        element.append_attribute("id") = id.c_str();
        return element;
    }

private:
    std::unordered_set<std::string_view> taken_;
    std::size_t next_ = 0;
};

template <class Node>
xml_node add_node(xml_node page, const char* tag, const Node& node) {
    xml_node element = page.append_child(tag);
    element.append_attribute("id") = node.id.c_str();
    if (!node.name.empty()) add_label(element, "name", printable(node.name));
    if (node.position) {
        xml_node position = element.append_child("graphics").append_child("position");
        position.append_attribute("x") = fmt::to_string(node.position->x).c_str();
        position.append_attribute("y") = fmt::to_string(node.position->y).c_str();
    }
    return element;
}

void add_arcs(xml_node page, const petri::Net& net, SpareIds& ids) {
    const auto add_arc = [&](const std::string& source, const std::string& target, std::int64_t weight) {
        if (weight == 0) return xml_node();
        xml_node arc = ids.add(page, "arc");
        arc.append_attribute("source") = source.c_str();
        arc.append_attribute("target") = target.c_str();
        if (weight != 1) add_label(arc, "inscription", fmt::to_string(weight));
        return arc;
    };
    const auto effects = petri::effects_of(net);
    for (std::size_t t = 0; t < effects.size(); ++t) {
        const std::string& transition = net.transitions[t].id;
        for (const petri::Effect& effect : effects[t]) {
            const std::string& place = net.places[effect.place].id;
            // The standard has no read arc: take all that is needed, and give back the rest.
            add_arc(place, transition, effect.at_least);
            add_arc(transition, place, effect.at_least + effect.change);
            if (effect.at_most == petri::kMaxTokens) continue;
            // Some tools look at the attribute, and others at the child.
            xml_node inhibitor = add_arc(place, transition, effect.at_most + 1);
            inhibitor.append_attribute("type") = "inhibitor";
            inhibitor.append_child("type").append_attribute("value") = "inhibitor";
        }
    }
}

void add_goal(xml_node element, const petri::Net& net, const petri::Goal& goal) {
    xml_node data = element.append_child("toolspecific");
    data.append_attribute("tool") = "Ovenbird";
    data.append_attribute("version") = "1";
    xml_node endings = data.append_child("goal");
    for (const petri::Condition& condition : goal) {
        xml_node ending = endings.append_child("ending");
        for (const petri::Bound& bound : condition) {
            xml_node tokens = ending.append_child("tokens");
            tokens.append_attribute("of") = net.places[bound.place].id.c_str();
            tokens.append_attribute("min") = bound.at_least;
            if (bound.at_most != petri::kMaxTokens) tokens.append_attribute("max") = bound.at_most;
        }
    }
}

}  // namespace

std::string write(const petri::Net& net, const petri::Goal& goal, Diagnostics& diagnostics) {
    pugi::xml_document xml;
    xml_node declaration = xml.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    xml_node root = xml.append_child("pnml");
    root.append_attribute("xmlns") = "http://www.pnml.org/version-2009/grammar/pnml";

    SpareIds ids(net);
    xml_node element = ids.add(root, "net");
    element.append_attribute("type") = "http://www.pnml.org/version-2009/grammar/ptnet";
    add_label(element, "name", printable(net.name));
    const xml_node page = ids.add(element, "page");
    for (const petri::Place& place : net.places) {
        const xml_node node = add_node(page, "place", place);
        if (place.initial > 0) add_label(node, "initialMarking", fmt::to_string(place.initial));
    }
    for (const petri::Transition& transition : net.transitions) add_node(page, "transition", transition);
    add_arcs(page, net, ids);
    if (!goal.empty()) add_goal(element, net, goal);

    if (const auto count = std::ranges::count(net.arcs, petri::ArcKind::inhibitor, &petri::Arc::kind)) {
        diagnostics.add(
            {.severity = Severity::warning,
             .code = "pnml.inhibitors",
             .message = fmt::format("standard PNML has no inhibitor arcs and this net has {}; a tool "
                                    "that does not know them will read them as normal arcs",
                                    count)});
    }
    std::ostringstream text;
    xml.save(text, "  ", pugi::format_indent, pugi::encoding_utf8);
    return std::move(text).str();
}

}  // namespace ovenbird::pnml
