#include <ovenbird/nav_reload.h>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

Status reload(Overlay& overlay, const Asset& asset) {
    Result<Overlay> next = Overlay::create(asset, overlay.data().allocator);
    if (!next) return next.status();
    // The setters ignore what the new asset lacks.
    const AssetData& old = *overlay.data().asset;
    for (std::uint32_t gate = 0; gate < old.gates.size(); ++gate) {
        if (overlay.gate_open(gate) != (old.gates[gate].open != 0))
            next->set_gate_open(asset.find_gate(old.string(old.gates[gate].id)), overlay.gate_open(gate));
    }
    for (std::uint32_t link = 0; link < old.links.size(); ++link) {
        if (!overlay.link_enabled(link))
            next->set_link_enabled(asset.find_link(old.string(old.links[link].id)), false);
    }
    for (std::uint32_t area = 0; area < old.areas.size(); ++area) {
        if (overlay.area_cost(area) != old.areas[area].cost)
            next->set_area_cost(asset.find_area(old.string(old.areas[area].name)), overlay.area_cost(area));
    }
    overlay = std::move(*next);
    return Status::ok;
}

}  // namespace ovenbird::nav
