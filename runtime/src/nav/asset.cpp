#include <algorithm>

#include "runtime/src/nav/verify.h"

namespace ovenbird::nav {
namespace {

template <class Item>
std::uint32_t find_named(const AssetData& asset, std::span<const Item> items, baked::StringRef Item::* name,
                         std::string_view wanted) {
    const auto found =
        std::ranges::find(items, wanted, [&](const Item& item) { return asset.string(item.*name); });
    return found == items.end() ? kNone : static_cast<std::uint32_t>(found - items.begin());
}

}  // namespace

Result<Asset> Asset::open(std::span<const std::byte> bytes, const Allocator& allocator) {
    const Result<baked::Header> header = read_header(bytes);
    const bool streamed = header && header->kind == stored::kResidentKind;
    const Result<AssetView> view =
        AssetView::open(bytes, streamed ? stored::kResidentKind : stored::kKind, stored::kVersion);
    if (!view) return view.status();
    Asset asset(create_data<AssetData>(allocator));
    if (asset.data_ == nullptr) return Status::out_of_memory;
    asset.data_->resident_size = streamed ? bytes.size() : 0;
    const Status status = read_verified(*view, *asset.data_);
    if (status != Status::ok) return status;
    return asset;
}

Asset::Asset(Asset&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Asset& Asset::operator=(Asset&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

Asset::~Asset() {
    destroy_data(data_);
}

std::uint32_t Asset::profile_count() const {
    return size32(data_->meshes);
}

std::uint32_t Asset::find_profile(std::string_view name) const {
    for (std::uint32_t index = 0; index < profile_count(); ++index) {
        if (data_->meshes[index].name == name) return index;
    }
    return kNone;
}

Mesh Asset::mesh(std::uint32_t profile) const {
    return Mesh(profile < profile_count() ? data_->meshes[profile] : data_->no_mesh);
}

std::uint32_t Asset::area_count() const {
    return size32(data_->areas);
}

std::uint32_t Asset::find_area(std::string_view name) const {
    return find_named(*data_, data_->areas, &stored::Area::name, name);
}

AreaInfo Asset::area(std::uint32_t index) const {
    if (index >= area_count()) return {};
    return {data_->string(data_->areas[index].name), data_->areas[index].cost};
}

std::uint32_t Asset::gate_count() const {
    return size32(data_->gates);
}

std::uint32_t Asset::find_gate(std::string_view id) const {
    return find_named(*data_, data_->gates, &stored::Gate::id, id);
}

GateInfo Asset::gate(std::uint32_t index) const {
    if (index >= gate_count()) return {};
    return {data_->string(data_->gates[index].id), data_->gates[index].open != 0};
}

std::uint32_t Asset::link_count() const {
    return size32(data_->links);
}

std::uint32_t Asset::find_link(std::string_view id) const {
    return find_named(*data_, data_->links, &stored::Link::id, id);
}

LinkInfo Asset::link(std::uint32_t index) const {
    if (index >= link_count()) return {};
    const stored::Link& link = data_->links[index];
    return {.id = data_->string(link.id),
            .type = data_->string(link.type),
            .from = to_vec(link.from),
            .to = to_vec(link.to),
            .cost = link.cost,
            .two_way = link.two_way != 0,
            .gate = link.gate};
}

std::uint32_t Asset::node_count() const {
    return size32(data_->nodes);
}

std::uint32_t Asset::find_node(std::string_view id) const {
    return find_named(*data_, data_->nodes, &stored::Node::id, id);
}

NodeInfo Asset::node(std::uint32_t index) const {
    if (index >= node_count()) return {};
    const stored::Node& node = data_->nodes[index];
    return {.id = data_->string(node.id),
            .type = data_->string(node.type),
            .position = to_vec(node.position),
            .facing = node.facing,
            .radius = node.radius,
            .tag_count = node.tags.count,
            .property_count = node.properties.count};
}

std::string_view Asset::node_tag(std::uint32_t node, std::uint32_t index) const {
    if (node >= node_count() || index >= data_->nodes[node].tags.count) return {};
    return data_->string(data_->node_tags[data_->nodes[node].tags.first + index]);
}

PropertyInfo Asset::node_property(std::uint32_t node, std::uint32_t index) const {
    if (node >= node_count() || index >= data_->nodes[node].properties.count) return {};
    const stored::Property& property = data_->properties[data_->nodes[node].properties.first + index];
    return {.key = data_->string(property.key),
            .type = static_cast<PropertyInfo::Type>(property.type),
            .text = data_->string(property.text),
            .number = property.number};
}

Visibility Asset::visibility(std::uint32_t from_node, std::uint32_t to_node) const {
    return visibility_between(*data_, from_node, to_node);
}

std::uint32_t Asset::flow_field_count() const {
    return size32(data_->flow_fields);
}

std::uint32_t Asset::find_flow_field(std::string_view id) const {
    return find_named(*data_, data_->flow_fields, &stored::FlowField::id, id);
}

FlowFieldInfo Asset::flow_field(std::uint32_t index) const {
    if (index >= flow_field_count()) return {};
    const stored::FlowField& field = data_->flow_fields[index];
    return {data_->string(field.id), field.cell_size,
            data_->flow_goals.subspan(field.goals.first, field.goals.count)};
}

std::uint32_t Asset::route_count() const {
    return size32(data_->routes);
}

std::uint32_t Asset::find_route(std::string_view id) const {
    return find_named(*data_, data_->routes, &stored::Route::id, id);
}

RouteInfo Asset::route(std::uint32_t index) const {
    static_assert(sizeof(RouteStop) == sizeof(stored::Stop));
    if (index >= route_count()) return {};
    const stored::Route& route = data_->routes[index];
    const auto* stops = reinterpret_cast<const RouteStop*>(data_->stops.data());
    return {data_->string(route.id), route.loop != 0, {stops + route.stops.first, route.stops.count}};
}

}  // namespace ovenbird::nav
