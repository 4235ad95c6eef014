#include <algorithm>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {
namespace {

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

}  // namespace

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
    data_->gate_closed[gate] = !open;
    return Status::ok;
}

Status Overlay::set_link_enabled(std::uint32_t link, bool enabled) {
    if (link >= data_->link_disabled.size()) return Status::invalid_argument;
    data_->link_disabled[link] = !enabled;
    return Status::ok;
}

Status Overlay::set_area_cost(std::uint32_t area, float cost) {
    const bool in_range = cost == kForbidden || (cost >= kMinCost && cost <= kMaxCost);
    if (area >= data_->asset->areas.size() || !in_range) return Status::invalid_argument;
    data_->area_costs[area] = cost;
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

}  // namespace ovenbird::nav
