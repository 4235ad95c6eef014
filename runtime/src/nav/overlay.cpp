#include <algorithm>

#include "runtime/src/nav/saved_state.h"

namespace ovenbird::nav {

void summarise_costs(OverlayData& overlay) {
    float least = kMaxCost;
    float greatest = 0;
    overlay.forbids_areas = false;
    for (const float cost : std::span(overlay.area_costs).first(overlay.asset->areas.size())) {
        if (cost == kForbidden) {
            overlay.forbids_areas = true;
        } else {
            least = std::min(least, cost);
            greatest = std::max(greatest, cost);
        }
    }
    overlay.costs_differ = greatest > least;
    overlay.least_area_cost = overlay.least_cost = greatest > 0 ? least : 1;
    for (const stored::Link& link : overlay.asset->links) {
        overlay.least_cost = std::min(overlay.least_cost, link.cost);
    }
}

void copy_overlay(const OverlayData& from, OverlayData& to) {
    std::copy_n(from.area_costs.begin(), from.asset->areas.size(), to.area_costs.begin());
    std::ranges::copy(from.gate_closed, to.gate_closed.begin());
    std::ranges::copy(from.link_disabled, to.link_disabled.begin());
    to.closed_gates = from.closed_gates;
    to.forbids_areas = from.forbids_areas;
    to.costs_differ = from.costs_differ;
    to.least_area_cost = from.least_area_cost;
    to.least_cost = from.least_cost;
}

bool reset_overlay(OverlayData& overlay, const AssetData& asset, const Allocator& allocator) {
    if (!overlay.gate_closed.allocate(allocator, asset.gates.size()) ||
        !overlay.link_disabled.allocate(allocator, asset.links.size())) {
        return false;
    }
    overlay.asset = &asset;
    std::ranges::transform(asset.areas, overlay.area_costs.begin(), &stored::Area::cost);
    std::ranges::transform(asset.gates, overlay.gate_closed.begin(),
                           [](const stored::Gate& gate) { return gate.open == 0; });
    overlay.closed_gates = static_cast<std::uint32_t>(std::ranges::count(overlay.gate_closed, true));
    summarise_costs(overlay);
    return true;
}

Result<Overlay> Overlay::create(const Asset& asset, const Allocator& allocator) {
    Overlay overlay(create_data<OverlayData>(allocator));
    if (overlay.data_ == nullptr || !reset_overlay(*overlay.data_, asset.data(), allocator)) {
        return Status::out_of_memory;
    }
    return overlay;
}

Overlay::Overlay(Overlay&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Overlay& Overlay::operator=(Overlay&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Overlay::~Overlay() {
    destroy_data(data_);
}

Status Overlay::set_gate_open(std::uint32_t gate, bool open) {
    if (gate >= data_->gate_closed.size()) return Status::invalid_argument;
    if (data_->gate_closed[gate]) --data_->closed_gates;
    if (!open) ++data_->closed_gates;
    if (std::exchange(data_->gate_closed[gate], !open) == open) ++data_->revision;
    return Status::ok;
}

Status Overlay::set_link_enabled(std::uint32_t link, bool enabled) {
    if (link >= data_->link_disabled.size()) return Status::invalid_argument;
    if (std::exchange(data_->link_disabled[link], !enabled) == enabled) ++data_->revision;
    return Status::ok;
}

Status Overlay::set_area_cost(std::uint32_t area, float cost) {
    if (area >= data_->asset->areas.size() || !is_cost_or_forbidden(cost)) return Status::invalid_argument;
    if (std::exchange(data_->area_costs[area], cost) != cost) ++data_->revision;
    summarise_costs(*data_);
    return Status::ok;
}

bool Overlay::gate_open(std::uint32_t gate) const {
    return gate < data_->gate_closed.size() && !data_->gate_closed[gate];
}

bool Overlay::link_enabled(std::uint32_t link) const {
    return link < data_->link_disabled.size() && !data_->link_disabled[link];
}

float Overlay::area_cost(std::uint32_t area) const {
    return area < data_->asset->areas.size() ? data_->area_costs[area] : kForbidden;
}

std::uint32_t Overlay::revision() const {
    return data_->revision;
}

// Every gate, since a door stays as the player left it. Only the costs that the game has changed, so that the
// others follow a retuned level.
std::size_t Overlay::save(std::span<std::byte> out) const {
    const AssetData& asset = *data_->asset;
    return write_state(stored::kSavedOverlay, out, [&](StateWriter& writer) {
        for (std::uint32_t gate = 0; gate < asset.gates.size(); ++gate)
            writer.entry(data_->gate_closed[gate] ? Entry::closed_gate : Entry::open_gate,
                         asset.string(asset.gates[gate].id));
        for (std::uint32_t link = 0; link < asset.links.size(); ++link) {
            if (data_->link_disabled[link])
                writer.entry(Entry::disabled_link, asset.string(asset.links[link].id));
        }
        for (std::uint32_t area = 0; area < asset.areas.size(); ++area) {
            if (data_->area_costs[area] != asset.areas[area].cost)
                writer.entry(Entry::area_cost, asset.string(asset.areas[area].name), data_->area_costs[area]);
        }
    });
}

RestoreReport Overlay::restore(std::span<const std::byte> saved) {
    const AssetData& asset = *data_->asset;
    StateReader reader(saved, stored::kSavedOverlay);
    while (reader.next()) {
        if (reader.is(Entry::area_cost)) reader.require(is_cost_or_forbidden(reader.value<float>()));
    }
    if (!reader.rewind()) return reader.report;
    copy_overlay(asset.defaults, *data_);
    while (reader.next()) {
        if (reader.is(Entry::open_gate) || reader.is(Entry::closed_gate)) {
            set_gate_open(reader.find(asset, asset.gates), reader.is(Entry::open_gate));
        } else if (reader.is(Entry::disabled_link)) {
            set_link_enabled(reader.find(asset, asset.links), false);
        } else if (reader.is(Entry::area_cost)) {
            set_area_cost(reader.find(asset, asset.areas), reader.value<float>());
        }
    }
    ++data_->revision;
    return reader.report;
}

}  // namespace ovenbird::nav
