#include "editor/nav/figures.h"

namespace ovenbird::editor {
namespace {

constexpr Colour kProposalColour = Colour::of(0xf2f2f2, 210);
constexpr Colour kBlockedColour = Colour::of(0xf0504a);
constexpr Colour kLinkColour = Colour::of(0xffe14d);
constexpr Colour kPatrolColour = Colour::of(0xff85b8);
constexpr Colour kAssertionColour = Colour::of(0xb0a6ff);

struct NodeLook {
    std::string_view type;
    std::uint32_t colour;
    float size;
    DotShape shape;
};

constexpr std::array<NodeLook, 6> kNodeLooks{{{"waypoint", 0xffffff, 12, DotShape::disc},
                                              {"cover", 0x5c8dff, 13, DotShape::square},
                                              {"sniper", 0xff5f57, 17, DotShape::triangle},
                                              {"spawn", 0x55f07a, 17, DotShape::disc},
                                              {"patrol", 0xff85b8, 13, DotShape::disc},
                                              {"smart_object", 0xffe14d, 17, DotShape::diamond}}};

/// FNV-1a, since std::hash differs between platforms.
float share_of(std::string_view name) {
    std::uint32_t hash = 2166136261U;
    for (const char letter : name) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 16777619U;
    return static_cast<float>(hash % 997) / 997;
}

class Painter {
public:
    Painter(Drawing& drawing, const LevelStore& store, bool selected)
        : drawing_(drawing), store_(store), selected_(selected) {}

    void operator()(const source::Mesh&) {}
    void operator()(const source::Profile&) {}
    void operator()(const source::Rule&) {}

    void operator()(const source::Seed& seed) {
        drawing_.add_dot(seed.position, ink(Colour::of(0x9be564)), 16, DotShape::ring);
    }

    void operator()(const source::Area& area) {
        draw_prism(area.shape,
                   area.blocked ? kBlockedColour : area_colour(area.name.empty() ? area.id : area.name), 26);
    }

    void operator()(const source::Gate& gate) { draw_prism(gate.shape, kGateColour, gate.open ? 26 : 70); }

    void operator()(const source::Node& node) {
        const auto* known = std::ranges::find(kNodeLooks, node.type, &NodeLook::type);
        const NodeLook look = known != kNodeLooks.end() ? *known : NodeLook{{}, 0, 16, DotShape::diamond};
        const Colour own =
            known != kNodeLooks.end() ? Colour::of(look.colour) : colour_of_hue(share_of(node.type));
        const Colour colour = ink(node.guess.pending ? own.with_alpha(210) : own);
        if (selected_ || node.facing != 0 || node.type != source::kWaypointType) {
            const Vec3 tip = node.position + direction_of(node.facing) * 0.9F;
            drawing_.add_line(node.position, tip, colour);
            drawing_.add_arrowhead(node.position, tip, 0.28F, colour);
        }
        if (selected_) drawing_.add_circle(node.position, node.radius, colour);
        drawing_.add_dot(node.position, colour, node.guess.pending ? 13 : look.size,
                         node.guess.pending ? DotShape::ring : look.shape);
    }

    void operator()(const source::Link& link) {
        constexpr int kPieces = 10;
        const Colour colour = ink(link.guess.pending ? kProposalColour : kLinkColour);
        const float rise = link.type == "ladder" ? 0 : 0.3F * length(link.to - link.from);
        const auto at = [&](int piece) {
            const float share = static_cast<float>(piece) / kPieces;
            return link.from + (link.to - link.from) * share + kAxes[1] * (4 * rise * share * (1 - share));
        };
        for (int piece = 0; piece < kPieces; ++piece) {
            if (!link.guess.pending || piece % 2 == 1)
                drawing_.add_line(at(piece), at(piece + 1), colour, 2.5F);
        }
        drawing_.add_arrowhead(at(kPieces - 2), at(kPieces - 1), 0.4F, colour, 2.5F);
        if (link.two_way) drawing_.add_arrowhead(at(2), at(1), 0.4F, colour, 2.5F);
        for (const Vec3 end : {link.from, link.to}) drawing_.add_dot(end, colour, 9);
    }

    void operator()(const source::Join& join) {
        const auto from = store_.find_node(join.from);
        const auto to = store_.find_node(join.to);
        if (from && to) draw_leg(from->position, to->position, ink(kWhite), !join.two_way);
    }

    void operator()(const source::Patrol& patrol) {
        const Vec3 lift{0, 0.15F, 0};  // Clear of the joins between the same nodes.
        std::vector<Vec3> stops;
        for (const source::Patrol::Stop& stop : patrol.stops) {
            if (const auto node = store_.find_node(stop.node)) stops.push_back(node->position + lift);
        }
        const bool loops = patrol.mode == source::Patrol::Mode::loop;
        if (loops && stops.size() > 2) stops.push_back(stops.front());
        for (std::size_t i = 1; i < stops.size(); ++i)
            draw_leg(stops[i - 1], stops[i], ink(kPatrolColour), loops);
    }

    void operator()(const source::FlowField&) {}

    void operator()(const source::Assertion& assertion) {
        constexpr int kDashes = 24;
        const Vec3 dash = (assertion.to - assertion.from) * (0.5F / kDashes);
        for (int i = 0; selected_ && i < kDashes; ++i) {
            const Vec3 start = assertion.from + dash * (2 * static_cast<float>(i) + 0.5F);
            drawing_.add_line(start, start + dash, kSelectedColour);
        }
        // As pins, since their ends are often at nodes.
        for (const Vec3 end : {assertion.from, assertion.to}) {
            drawing_.add_line(end, end + kAxes[1] * 1.3F, ink(kAssertionColour), 1.5F);
            drawing_.add_dot(end + kAxes[1] * 1.3F, ink(kAssertionColour), 9, DotShape::square);
        }
    }

private:
    Colour ink(Colour own) const { return selected_ ? kSelectedColour : own; }

    void draw_leg(Vec3 from, Vec3 to, Colour colour, bool one_way) {
        drawing_.add_line(from, to, colour, selected_ ? 3 : 2.2F);
        if (one_way) drawing_.add_arrowhead(from, from + (to - from) * 0.55F, 0.5F, colour, 2.2F);
    }

    void draw_prism(const source::Prism& prism, Colour colour, std::uint8_t wall_alpha) {
        const Colour edge = ink(colour);
        for (std::size_t corner = 0; corner < prism.outline.size(); ++corner) {
            const auto at = [&](std::size_t step, float height) {
                const auto [x, z] = prism.outline[(corner + step) % prism.outline.size()];
                return Vec3{x, height, z};
            };
            const float ground = ground_of(prism);
            drawing_.add_line(at(0, ground), at(1, ground), edge, 2.5F);
            drawing_.add_line(at(0, prism.top), at(1, prism.top), edge.with_alpha(170), 1.2F);
            drawing_.add_line(at(0, prism.bottom), at(0, prism.top), edge.with_alpha(170), 1.2F);
            drawing_.add_triangle({at(0, ground), at(1, ground), at(1, prism.top)},
                                  colour.with_alpha(wall_alpha));
            drawing_.add_triangle({at(0, ground), at(1, prism.top), at(0, prism.top)},
                                  colour.with_alpha(wall_alpha));
        }
    }

    Drawing& drawing_;
    const LevelStore& store_;
    bool selected_;
};

}  // namespace

Colour colour_of_hue(float hue) {
    const auto channel = [hue](float phase) {
        const float wave = std::abs(std::fmod(hue * 6 + phase, 6.0F) - 3) - 1;
        return static_cast<std::uint8_t>(70 + 175 * std::clamp(wave, 0.0F, 1.0F));
    };
    return {channel(0), channel(4), channel(2), 255};
}

Colour area_colour(std::string_view name) {
    if (name == "ground") return Colour::of(0x22b8e6);
    if (name == "water") return Colour::of(0x3358f0);
    // From pink through yellow to green, clear of the ground's blue and the gates' violet.
    return colour_of_hue(0.9F + 0.5F * share_of(name));
}

void draw_element(Drawing& drawing, const Element& element, const LevelStore& store, bool selected) {
    std::visit(Painter(drawing, store, selected), element);
}

std::vector<std::string> nodes_under(const Element& element) {
    if (const auto* join = std::get_if<source::Join>(&element)) return {join->from, join->to};
    std::vector<std::string> ids;
    if (const auto* patrol = std::get_if<source::Patrol>(&element)) {
        for (const source::Patrol::Stop& stop : patrol->stops) ids.push_back(stop.node);
    }
    return ids;
}

}  // namespace ovenbird::editor
