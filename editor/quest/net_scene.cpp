#include "editor/quest/net_scene.h"

#include "editor/graph/arrange.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

using graph::Tone;
using quest::Campaign;
using quest::ElementKind;

graph::Id frame_of(std::uint32_t element) {
    return "\x1f" + std::to_string(element);
}

/// For each element, whether it is the one named or lies within it.
std::vector<bool> elements_within(const Campaign& campaign, const std::string& id) {
    std::vector<bool> within;
    for (const Campaign::Element& element : campaign.elements) {
        within.push_back(element.id == id || (element.parent < within.size() && within[element.parent]));
    }
    return within;
}

graph::Edge edge_of(const petri::Net& net, std::size_t index) {
    using enum petri::ArcKind;
    const petri::Arc& arc = net.arcs[index];
    graph::Edge edge{"\x1f\x1f" + std::to_string(index), net.places[arc.place].id,
                     net.transitions[arc.transition].id};
    if (arc.kind == output) std::swap(edge.from, edge.to);
    if (arc.weight > 1) edge.label = QString::number(arc.weight);
    edge.head = arc.kind == read        ? graph::Head::dot
                : arc.kind == inhibitor ? graph::Head::ring
                                        : graph::Head::arrow;
    edge.tone = arc.kind == inhibitor ? Tone::red : Tone::grey;
    edge.dashed = arc.kind == read || arc.kind == inhibitor;
    constexpr std::array kMeanings{"Takes %1", "Gives %1", "Needs %1, and leaves them",
                                   "Blocks at %1 or more"};
    edge.tooltip = QString(kMeanings[static_cast<std::size_t>(arc.kind)]).arg(arc.weight);
    return edge;
}

}  // namespace

graph::Scene net_scene(const Campaign& campaign, const std::string& element) {
    const petri::Net& net = campaign.net;
    const std::vector<bool> within = elements_within(campaign, element);
    const auto owner_of = [&](std::size_t transition) { return campaign.event_of(transition).element; };
    std::vector<bool> transitions(net.transitions.size());
    std::vector<bool> places(net.places.size());
    for (std::size_t index = 0; index < transitions.size(); ++index)
        transitions[index] = within[owner_of(index)];
    for (std::size_t index = 0; index < places.size(); ++index)
        places[index] = within[campaign.element_of_place[index]];
    for (const petri::Arc& arc : net.arcs) {
        const Campaign::Element& holder = campaign.elements[campaign.element_of_place[arc.place]];
        if (holder.id == element && holder.kind != ElementKind::step) transitions[arc.transition] = true;
    }

    graph::Scene scene{.hint = "Nothing here has a place or a transition of its own."};
    graph::Scene flow;  // The arcs that decide the layout. A step's tests of itself would only tangle it.
    for (std::size_t index = 0; index < net.arcs.size(); ++index) {
        const petri::Arc& arc = net.arcs[index];
        if (!transitions[arc.transition]) continue;
        places[arc.place] = true;
        scene.edges.push_back(edge_of(net, index));
        if (!scene.edges.back().dashed || campaign.element_of_place[arc.place] != owner_of(arc.transition)) {
            flow.edges.push_back(scene.edges.back());
        }
    }

    std::vector<bool> framed(campaign.elements.size());
    const auto add = [&](graph::Node node, std::uint32_t owner) {
        node.tooltip = to_qt(node.id);
        if (campaign.elements[owner].kind == ElementKind::step && within[owner]) {
            // The frame names the step, so the node need only name its part.
            const QString step = title_of(campaign.elements[owner]);
            const bool is_place = node.shape == graph::Shape::circle;
            node.title = is_place             ? node.title.mid(step.size() + 2)
                         : node.title == step ? "do"
                                              : node.title.section(u':', 0, 0).toLower();
            node.parent = frame_of(owner);
            if (!framed[owner])
                scene.nodes.push_back({.id = node.parent, .shape = graph::Shape::group, .title = step});
            framed[owner] = true;
        }
        scene.nodes.push_back(std::move(node));
    };
    for (petri::PlaceIndex place = 0; place < places.size(); ++place) {
        const std::uint32_t owner = campaign.element_of_place[place];
        const Tone tone = campaign.elements[owner].kind != ElementKind::step ? Tone::teal
                          : within[owner]                                    ? Tone::blue
                                                                             : Tone::grey;
        if (!places[place]) continue;
        add({net.places[place].id,
             graph::Shape::circle,
             {0, 0, 40, 40},
             place_in_words(campaign, place),
             {},
             tone},
            owner);
    }
    for (std::size_t index = 0; index < transitions.size(); ++index) {
        if (!transitions[index]) continue;
        add({net.transitions[index].id,
             graph::Shape::bar,
             {0, 0, 16, 40},
             event_in_words(campaign, campaign.event_of_transition[index]),
             {},
             Tone::grey},
            owner_of(index));
    }
    flow.nodes = scene.nodes;
    graph::move_to(scene, graph::arrange(flow));
    return scene;
}

graph::Marks net_marks(const Campaign& campaign, const Playthrough* game) {
    const petri::Net& net = campaign.net;
    const petri::Marking tokens = game != nullptr ? game->marking() : petri::initial_marking(net);
    graph::Marks marks;
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        if (tokens[place] > 0) marks[net.places[place].id].tokens = tokens[place];
    }
    if (game == nullptr) return marks;
    const std::vector<std::vector<petri::Effect>> effects = petri::effects_of(net);
    for (std::size_t index = 0; index < effects.size(); ++index) {
        marks[net.transitions[index].id].light =
            petri::is_enabled(effects[index], tokens) ? graph::Light::ready : graph::Light::dimmed;
    }
    return marks;
}

const Campaign::Element* owner_in_net(const Campaign& campaign, const std::string& node) {
    if (const auto place = petri::find_place(campaign.net, node))
        return &campaign.elements[campaign.element_of_place[*place]];
    const auto transition = petri::find_transition(campaign.net, node);
    return transition ? &campaign.elements[campaign.event_of(*transition).element] : nullptr;
}

}  // namespace ovenbird::editor::quests
