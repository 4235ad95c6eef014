#include "bakers/quest/one_way.h"

#include <fmt/core.h>

#include <algorithm>

namespace ovenbird::quest {
namespace {

using Regions = std::vector<std::uint32_t>;

bool is_free(const LevelMap& map, std::uint32_t region) {
    const std::uint32_t gate = map.gate_of_region[region];
    return gate == LevelMap::kNoGate || map.gates[gate].open;
}

/// Gives `label` to every unlabelled region that `next` leads to from `first`, and lists them, the last to
/// be finished at the end.
void flood(const std::vector<Regions>& next, std::uint32_t first, std::uint32_t label, Regions& labels,
           Regions& finished) {
    if (labels[first] != kNoIndex) return;
    labels[first] = label;
    std::vector<std::pair<std::uint32_t, std::size_t>> stack{{first, 0}};
    while (!stack.empty()) {
        auto& [region, tried] = stack.back();
        if (tried == next[region].size()) {
            finished.push_back(region);
            stack.pop_back();
        } else if (const std::uint32_t beyond = next[region][tried++]; labels[beyond] == kNoIndex) {
            labels[beyond] = label;
            stack.emplace_back(beyond, 0);
        }
    }
}

/// For each region, one region that stands for its zone: the ground where the player can come and go with no
/// gate opened (Kosaraju's strongly connected components). kNoIndex where the player can never be.
Regions zones_of(const LevelMap& map) {
    const std::size_t count = map.gate_of_region.size();
    std::vector<Regions> any_way(count);
    std::vector<Regions> forwards(count);
    std::vector<Regions> backwards(count);
    for (const LevelMap::Passage& passage : map.passages) any_way[passage.from].push_back(passage.to);
    Regions reached(count, kNoIndex);
    Regions regions;
    flood(any_way, map.start, 0, reached, regions);
    for (const LevelMap::Passage& passage : map.passages) {
        if (reached[passage.from] == kNoIndex || !is_free(map, passage.from) || !is_free(map, passage.to))
            continue;
        forwards[passage.from].push_back(passage.to);
        backwards[passage.to].push_back(passage.from);
    }
    Regions seen(count, kNoIndex);
    Regions order;
    for (const std::uint32_t region : regions) flood(forwards, region, 0, seen, order);
    Regions zones(count, kNoIndex);
    for (auto region = order.rbegin(); region != order.rend(); ++region)
        flood(backwards, *region, *region, zones, regions);
    return zones;
}

void add_level(const Campaign& campaign, std::uint32_t level, const LevelMap& map, WalkingNet& walking) {
    const Regions zones = zones_of(map);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> walks;
    for (const auto& [from, to, link] : map.passages) {
        if (zones[from] != kNoIndex && zones[from] != zones[to])
            walks.try_emplace({zones[from], zones[to]}, link);
    }
    const auto has_return = [&](const auto& walk) {
        return walks.contains({walk.first.second, walk.first.first});
    };
    if (std::ranges::all_of(walks, has_return)) return;

    petri::Net& net = walking.net;
    std::map<std::uint32_t, petri::PlaceIndex> places;
    const auto place_of = [&](std::uint32_t zone) {
        const auto [place, is_new] =
            places.try_emplace(zone, static_cast<petri::PlaceIndex>(net.places.size()));
        if (is_new)
            net.places.push_back(
                {fmt::format("zone {}", place->second), "", zone == zones[map.start] ? 1U : 0U});
        return place->second;
    };
    std::map<std::string_view, petri::PlaceIndex> gate_places;
    for (const Campaign::Element& gate : campaign.elements) {
        if (gate.kind == ElementKind::gate && gate.parent == level) gate_places[gate.navigation] = gate.count;
    }
    for (const auto& walk : walks) {
        const auto [from, to] = walk.first;
        const auto transition = static_cast<petri::TransitionIndex>(net.transitions.size());
        net.transitions.push_back({fmt::format("walk {}", transition)});
        walking.walks.push_back({level, walk.second});
        net.arcs.push_back({petri::ArcKind::input, place_of(from), transition});
        net.arcs.push_back({petri::ArcKind::output, place_of(to), transition});
        if (is_free(map, to)) continue;
        net.arcs.push_back(
            {petri::ArcKind::read, gate_places.at(map.gates[map.gate_of_region[to]].id), transition});
    }
    for (petri::TransitionIndex transition = 0; transition < campaign.net.transitions.size(); ++transition) {
        const Campaign::Event& event = campaign.event_of(transition);
        const Campaign::Element& step = campaign.elements[event.element];
        if (step.navigation.empty() || campaign.elements[step.parent].parent != level ||
            (event.kind != EventKind::begin && event.kind != EventKind::instant)) {
            continue;
        }
        const std::uint32_t region = map.region_of_node.at(step.navigation);
        if (region == LevelMap::kOffMesh || zones[region] == kNoIndex) continue;
        net.arcs.push_back({petri::ArcKind::read, place_of(zones[region]), transition});
    }
}

}  // namespace

std::optional<WalkingNet> walking_net(const Campaign& campaign) {
    if (campaign.maps.empty()) return std::nullopt;
    WalkingNet walking{campaign.net};
    for (std::uint32_t index = 0; index < campaign.elements.size(); ++index) {
        if (campaign.elements[index].kind != ElementKind::level) continue;
        const auto map = campaign.maps.find(campaign.elements[index].id);
        if (map != campaign.maps.end()) add_level(campaign, index, map->second, walking);
    }
    if (walking.walks.empty()) return std::nullopt;
    return walking;
}

}  // namespace ovenbird::quest
