#include "bakers/quest/picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bakers/common/graph_layout.h"

namespace ovenbird::quest {
namespace {

using Shape = Picture::Shape;
using Element = Campaign::Element;
using Kind = Campaign::Link::Kind;

constexpr layout::Spacing kSpacing;

Picture::Node node_of(Shape shape, std::string label, std::optional<source::CanvasPoint> centre) {
    constexpr std::array<std::array<float, 2>, 7> kSizes{
        {{200, 64}, {170, 48}, {170, 48}, {150, 40}, {36, 36}, {14, 40}, {0, 0}}};
    const auto [width, height] = kSizes[static_cast<std::size_t>(shape)];
    return {.shape = shape, .label = std::move(label), .centre = centre, .width = width, .height = height};
}

const std::string& label_of(const Element& element) {
    return element.title.empty() ? element.id : element.title;
}

std::string tokens_in(const petri::Place& place) {
    return place.initial > 0 ? std::to_string(place.initial) : "";
}

/// Adds a frame for each quest that a node is in. `owners` has each node's element. Gives the frames' nodes.
std::map<std::uint32_t, std::uint32_t> add_frames(const Campaign& campaign,
                                                  const std::vector<std::uint32_t>& owners,
                                                  Picture& picture) {
    std::map<std::uint32_t, std::uint32_t> frames;
    for (std::size_t node = 0; node < owners.size(); ++node) {
        const std::uint32_t quest = campaign.elements[owners[node]].parent;
        if (quest == kNoIndex || campaign.elements[quest].kind != ElementKind::quest) continue;
        const auto [frame, is_new] =
            frames.try_emplace(quest, static_cast<std::uint32_t>(picture.nodes.size()));
        if (is_new) picture.nodes.push_back(node_of(Shape::frame, label_of(campaign.elements[quest]), {}));
        picture.nodes[node].frame = frame->second;
    }
    return frames;
}

Picture story_picture(const Campaign& campaign) {
    Picture picture;
    std::vector<std::uint32_t> owners;
    std::map<std::uint32_t, std::uint32_t> nodes;
    for (std::uint32_t index = 0; index < campaign.elements.size(); ++index) {
        const Element& element = campaign.elements[index];
        if (element.kind < ElementKind::step || element.kind == ElementKind::gate) continue;
        const Shape shape = element.kind == ElementKind::step ? Shape::step
                            : element.kind == ElementKind::goal
                                ? (element.bad ? Shape::bad_goal : Shape::good_goal)
                            : element.kind == ElementKind::place      ? Shape::place
                            : element.kind == ElementKind::transition ? Shape::transition
                                                                      : Shape::item;
        nodes[index] = static_cast<std::uint32_t>(owners.size());
        owners.push_back(index);
        Picture::Node& node = picture.nodes.emplace_back(node_of(shape, label_of(element), element.position));
        if (!element.navigation.empty()) node.detail = "at " + element.navigation;
        if (shape == Shape::place && element.count != kNoIndex)
            node.detail = tokens_in(campaign.net.places[element.count]);
    }
    nodes.merge(add_frames(campaign, owners, picture));

    std::set<std::pair<std::uint32_t, std::uint32_t>> openings;
    for (const petri::Arc& arc : campaign.net.arcs) {
        const std::uint32_t gate = campaign.element_of_place[arc.place];
        const std::uint32_t step = campaign.event_of(arc.transition).element;
        if (arc.kind != petri::ArcKind::output || campaign.elements[gate].kind != ElementKind::gate ||
            !nodes.contains(step) || !openings.emplace(step, gate).second) {
            continue;
        }
        std::string& detail = picture.nodes[nodes[step]].detail;
        detail += (detail.empty() ? "opens " : ", opens ") + campaign.elements[gate].navigation;
    }
    for (const auto& [from, to, kind] : campaign.links) {
        if (from != to && nodes.contains(from) && nodes.contains(to))
            picture.arrows.push_back({nodes[from], nodes[to], kind});
    }
    return picture;
}

Picture net_picture(const Campaign& campaign) {
    Picture picture;
    const petri::Net& net = campaign.net;
    std::vector<std::uint32_t> owners = campaign.element_of_place;
    for (const std::uint32_t event : campaign.event_of_transition)
        owners.push_back(campaign.events[event].element);
    for (std::size_t node = 0; node < owners.size(); ++node) {
        const Element& owner = campaign.elements[owners[node]];
        const bool is_place = node < net.places.size();
        const std::string& id = is_place ? net.places[node].id : net.transitions[node - net.places.size()].id;
        const Shape shape = is_place ? Shape::place : Shape::transition;
        picture.nodes.push_back(owner.kind == ElementKind::step
                                    ? node_of(shape, id, {})
                                    : node_of(shape, label_of(owner), owner.position));
        if (is_place) picture.nodes.back().detail = tokens_in(net.places[node]);
    }
    add_frames(campaign, owners, picture);
    for (const petri::Arc& arc : net.arcs) {
        constexpr std::array kKinds{Kind::takes, Kind::gives, Kind::needs, Kind::excludes};
        Picture::Arrow arrow{arc.place, static_cast<std::uint32_t>(net.places.size()) + arc.transition,
                             kKinds[static_cast<std::size_t>(arc.kind)], arc.weight};
        if (arc.kind == petri::ArcKind::output) std::swap(arrow.from, arrow.to);
        picture.arrows.push_back(arrow);
    }
    return picture;
}

void lay_out(Picture& picture) {
    std::vector<layout::Node> nodes;
    std::vector<std::uint32_t> stand_in(picture.nodes.size());
    for (const Picture::Node& node : picture.nodes) {
        if (node.shape == Shape::frame) break;
        const auto index = static_cast<std::uint32_t>(nodes.size());
        stand_in[index] = index;
        if (node.frame != kNoIndex) stand_in[node.frame] = index;
        nodes.push_back({node.outer_width(), node.is_bare() ? 56 : node.height, node.frame});
    }
    std::vector<layout::Edge> edges;
    for (const Picture::Arrow& arrow : picture.arrows) {
        if (arrow.kind != Kind::excludes) edges.push_back({stand_in[arrow.from], stand_in[arrow.to]});
    }
    const std::vector<layout::Centre> centres = layout::arrange(nodes, edges, kSpacing);
    for (std::size_t node = 0; node < centres.size(); ++node)
        picture.nodes[node].centre = {centres[node].x, centres[node].y};
}

void fit_frames(Picture& picture) {
    std::map<std::uint32_t, std::array<float, 4>> boxes;
    for (const Picture::Node& node : picture.nodes) {
        if (node.frame == kNoIndex) continue;
        auto& [left, top, right, bottom] =
            boxes.try_emplace(node.frame, std::array{HUGE_VALF, HUGE_VALF, -HUGE_VALF, -HUGE_VALF})
                .first->second;
        const float half_width = node.outer_width() / 2;
        left = std::min(left, node.centre->x - half_width - kSpacing.frame);
        right = std::max(right, node.centre->x + half_width + kSpacing.frame);
        top = std::min(top, node.centre->y - node.height / 2 - kSpacing.frame - kSpacing.frame_title);
        bottom = std::max(bottom, node.centre->y + node.height / 2 + kSpacing.frame);
    }
    for (const auto& [index, box] : boxes) {
        Picture::Node& frame = picture.nodes[index];
        frame.centre = {(box[0] + box[2]) / 2, (box[1] + box[3]) / 2};
        frame.width = box[2] - box[0];
        frame.height = box[3] - box[1];
    }
}

}  // namespace

Picture picture_of(const Campaign& campaign, View view) {
    Picture picture = view == View::story ? story_picture(campaign) : net_picture(campaign);
    picture.title = campaign.elements[0].title;
    const auto is_placed = [](const Picture::Node& node) {
        return node.centre || node.shape == Shape::frame;
    };
    if (std::ranges::all_of(picture.nodes, is_placed)) {
        picture.comments = campaign.comments;
    } else {
        lay_out(picture);
    }
    fit_frames(picture);
    return picture;
}

petri::Net positioned_net(const Campaign& campaign) {
    const Picture picture = picture_of(campaign, View::net);
    petri::Net net = campaign.net;
    auto drawn = picture.nodes.begin();
    const auto take_next = [&](auto& node) {
        if (drawn->label != node.id) node.name = drawn->label;
        node.position = {drawn->centre->x, drawn->centre->y};
        ++drawn;
    };
    std::ranges::for_each(net.places, take_next);
    std::ranges::for_each(net.transitions, take_next);
    return net;
}

}  // namespace ovenbird::quest
