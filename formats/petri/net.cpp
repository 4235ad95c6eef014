#include "formats/petri/net.h"

#include <algorithm>

namespace ovenbird::petri {
namespace {

Effect combine(std::span<const Arc> arcs) {
    Effect effect{.place = arcs.front().place};
    std::int64_t taken = 0;
    for (const Arc& arc : arcs) {
        const std::int64_t weight = arc.weight;
        switch (arc.kind) {
            case ArcKind::input:
                taken += weight;
                effect.change -= weight;
                break;
            case ArcKind::output:
                effect.change += weight;
                break;
            case ArcKind::read:
                effect.at_least = std::max(effect.at_least, weight);
                break;
            case ArcKind::inhibitor:
                effect.at_most = std::min(effect.at_most, weight - 1);
                break;
        }
    }
    effect.at_least = std::max(effect.at_least, taken);
    return effect;
}

template <class Node>
std::optional<std::uint32_t> index_of(const std::vector<Node>& nodes, std::string_view id) {
    const auto found = std::ranges::find(nodes, id, &Node::id);
    if (found == nodes.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - nodes.begin());
}

}  // namespace

std::vector<std::vector<Effect>> effects_of(const Net& net) {
    const auto ends = [](const Arc& arc) { return std::pair(arc.transition, arc.place); };
    std::vector<Arc> arcs = net.arcs;
    std::ranges::sort(arcs, {}, ends);
    std::vector<std::vector<Effect>> effects(net.transitions.size());
    for (auto first = arcs.begin(); first != arcs.end();) {
        auto last = first;
        while (last != arcs.end() && ends(*last) == ends(*first)) ++last;
        effects[first->transition].push_back(combine({first, last}));
        first = last;
    }
    return effects;
}

Marking initial_marking(const Net& net) {
    Marking marking;
    marking.reserve(net.places.size());
    for (const Place& place : net.places) marking.push_back(place.initial);
    return marking;
}

bool holds(const Condition& condition, const Marking& marking) {
    return std::ranges::all_of(condition, [&](const Bound& bound) {
        return marking[bound.place] >= bound.at_least && marking[bound.place] <= bound.at_most;
    });
}

bool holds(const Goal& goal, const Marking& marking) {
    return std::ranges::any_of(goal, [&](const Condition& condition) { return holds(condition, marking); });
}

bool is_enabled(std::span<const Effect> transition, const Marking& marking) {
    return std::ranges::all_of(transition, [&](const Effect& effect) {
        return marking[effect.place] >= effect.at_least && marking[effect.place] <= effect.at_most;
    });
}

bool fire(std::span<const Effect> transition, Marking& marking) {
    const auto overflows = [&](const Effect& effect) {
        return marking[effect.place] + effect.change > kMaxTokens;
    };
    if (!is_enabled(transition, marking) || std::ranges::any_of(transition, overflows)) return false;
    for (const Effect& effect : transition) {
        marking[effect.place] = static_cast<Tokens>(marking[effect.place] + effect.change);
    }
    return true;
}

std::optional<PlaceIndex> find_place(const Net& net, std::string_view id) {
    return index_of(net.places, id);
}

std::optional<TransitionIndex> find_transition(const Net& net, std::string_view id) {
    return index_of(net.transitions, id);
}

}  // namespace ovenbird::petri
