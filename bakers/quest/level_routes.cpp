#include <algorithm>
#include <deque>

#include "bakers/quest/level_map.h"

namespace ovenbird::quest {

std::optional<std::vector<std::vector<GateSet>>> routes_from_start(const LevelMap& map) {
    std::vector<std::vector<std::uint32_t>> next(map.gate_of_region.size());
    for (const LevelMap::Passage& passage : map.passages) next[passage.from].push_back(passage.to);

    // Smaller sets come off the queue first, so a set that is kept is never covered by a later one.
    std::vector<std::vector<GateSet>> routes(next.size());
    std::deque<std::pair<std::uint32_t, GateSet>> queue{{map.start, {}}};
    while (!queue.empty()) {
        const auto [region, gates] = std::move(queue.front());
        queue.pop_front();
        const auto covers = [&gates = gates](const GateSet& known) {
            return std::ranges::includes(gates, known);
        };
        if (std::ranges::any_of(routes[region], covers)) continue;
        if (routes[region].size() == kMaxRoutes) return std::nullopt;
        routes[region].push_back(gates);
        for (const std::uint32_t beyond : next[region]) {
            const std::uint32_t gate = map.gate_of_region[beyond];
            if (gate == LevelMap::kNoGate || map.gates[gate].open ||
                std::ranges::binary_search(gates, gate)) {
                queue.emplace_front(beyond, gates);
                continue;
            }
            GateSet& more = queue.emplace_back(beyond, gates).second;
            more.insert(std::ranges::lower_bound(more, gate), gate);
        }
    }
    return routes;
}

}  // namespace ovenbird::quest
