#include "runtime/src/c/nav.h"

#include <ovenbird/nav_reload.h>

#include <algorithm>
#include <numbers>

namespace ovenbird::c {

std::optional<nav::Mesh> mesh_of(const ob_nav* level, std::uint32_t profile) {
    if (level == nullptr || profile >= level->value.profile_count()) return std::nullopt;
    const nav::LiveMesh* live = profile < level->live.size() ? level->live[profile] : nullptr;
    return live != nullptr ? live->mesh() : level->value.mesh(profile);
}

nav::Location location_in(const Context& context, const ob_nav_location* location) {
    if (location == nullptr) return {};
    return {context.in(location->position), {location->tile, location->polygon}};
}

ob_nav_location location_out(const Context& context, const nav::Location& location) {
    return {context.out(location.position), location.polygon.tile, location.polygon.index};
}

ob_vec3 facing_out(const Context& context, float degrees) {
    const float angle = degrees * (std::numbers::pi_v<float> / 180);
    return context.direction_out({-std::sin(angle), 0, -std::cos(angle)});
}

nav::PathOptions path_options_in(const ob_nav_path_options* options) {
    if (options == nullptr) return {};
    return {.overlay = overlay_in(options->overlay),
            .exact = options->exact,
            .allow_partial = !options->no_partial};
}

std::span<nav::PathPoint> points_in(ob_nav_point* points, std::uint32_t capacity) {
    static_assert(sizeof(nav::PathPoint) == sizeof(ob_nav_point) &&
                  offsetof(nav::PathPoint, link) == offsetof(ob_nav_point, link));
    return {reinterpret_cast<nav::PathPoint*>(points), points == nullptr ? 0 : capacity};
}

ob_status path_out(const Context& context, const nav::PathResult& result, std::span<nav::PathPoint> points,
                   ob_nav_path& path) {
    for (nav::PathPoint& point : points.first(std::min<std::size_t>(points.size(), result.point_count)))
        point.position = context.axes.to_engine(point.position);
    path = {static_cast<ob_nav_path_status>(result.status), result.point_count, context.out(result.length),
            context.out(result.cost)};
    return result.point_count > points.size() ? OB_BUFFER_TOO_SMALL : OB_OK;
}

}  // namespace ovenbird::c

using namespace ovenbird;

ob_status ob_nav_open(const void* bytes, size_t size, const ob_options* options, ob_nav** nav) {
    return c::open(bytes, size, options, nav);
}

void ob_nav_close(ob_nav* nav) {
    c::release(nav);
}

uint32_t ob_nav_count(const ob_nav* nav, ob_nav_list list) {
    switch (nav == nullptr ? -1 : list) {
        case OB_NAV_PROFILES:
            return nav->value.profile_count();
        case OB_NAV_AREAS:
            return nav->value.area_count();
        case OB_NAV_GATES:
            return nav->value.gate_count();
        case OB_NAV_LINKS:
            return nav->value.link_count();
        case OB_NAV_NODES:
            return nav->value.node_count();
        case OB_NAV_ROUTES:
            return nav->value.route_count();
        default:
            return 0;
    }
}

uint32_t ob_nav_find(const ob_nav* nav, ob_nav_list list, const char* id) {
    switch (nav == nullptr || id == nullptr ? -1 : list) {
        case OB_NAV_PROFILES:
            return nav->value.find_profile(id);
        case OB_NAV_AREAS:
            return nav->value.find_area(id);
        case OB_NAV_GATES:
            return nav->value.find_gate(id);
        case OB_NAV_LINKS:
            return nav->value.find_link(id);
        case OB_NAV_NODES:
            return nav->value.find_node(id);
        case OB_NAV_ROUTES:
            return nav->value.find_route(id);
        default:
            return OB_NONE;
    }
}

const char* ob_nav_id(const ob_nav* nav, ob_nav_list list, uint32_t index) {
    switch (nav == nullptr ? -1 : list) {
        case OB_NAV_PROFILES:
            return c::text_out(nav->value.mesh(index).name());
        case OB_NAV_AREAS:
            return c::text_out(nav->value.area(index).name);
        case OB_NAV_GATES:
            return c::text_out(nav->value.gate(index).id);
        case OB_NAV_LINKS:
            return c::text_out(nav->value.link(index).id);
        case OB_NAV_NODES:
            return c::text_out(nav->value.node(index).id);
        case OB_NAV_ROUTES:
            return c::text_out(nav->value.route(index).id);
        default:
            return "";
    }
}

ob_status ob_nav_profile(const ob_nav* nav, uint32_t profile, ob_nav_profile_info* info) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || info == nullptr) return OB_INVALID_ARGUMENT;
    const nav::AgentInfo agent = mesh->agent();
    const Box box = mesh->bounds();
    *info = {nav->out(agent.radius), nav->out(agent.height), nav->out(agent.climb), agent.slope,
             nav->out(box.min),      nav->out(box.min)};
    for (int corner = 1; corner < 8; ++corner) {
        const auto side = [&](int bit) { return (corner & bit) != 0 ? box.max : box.min; };
        const ob_vec3 at = nav->out({side(1).x, side(2).y, side(4).z});
        info->min = {std::min(info->min.x, at.x), std::min(info->min.y, at.y), std::min(info->min.z, at.z)};
        info->max = {std::max(info->max.x, at.x), std::max(info->max.y, at.y), std::max(info->max.z, at.z)};
    }
    return OB_OK;
}

ob_status ob_nav_link(const ob_nav* nav, uint32_t link, ob_nav_link_info* info) {
    if (link >= ob_nav_count(nav, OB_NAV_LINKS) || info == nullptr) return OB_INVALID_ARGUMENT;
    const nav::LinkInfo found = nav->value.link(link);
    *info = {c::text_out(found.type),
             nav->out(found.from),
             nav->out(found.to),
             found.cost,
             found.gate,
             found.two_way};
    return OB_OK;
}

ob_status ob_nav_route(const ob_nav* nav, uint32_t route, ob_nav_route_info* info) {
    static_assert(sizeof(nav::RouteStop) == sizeof(ob_nav_stop));
    if (route >= ob_nav_count(nav, OB_NAV_ROUTES) || info == nullptr) return OB_INVALID_ARGUMENT;
    const nav::RouteInfo found = nav->value.route(route);
    *info = {reinterpret_cast<const ob_nav_stop*>(found.stops.data()),
             static_cast<uint32_t>(found.stops.size()), found.loop};
    return OB_OK;
}

ob_status ob_nav_node(const ob_nav* nav, uint32_t node, ob_nav_node_info* info) {
    if (node >= ob_nav_count(nav, OB_NAV_NODES) || info == nullptr) return OB_INVALID_ARGUMENT;
    const nav::NodeInfo found = nav->value.node(node);
    *info = {c::text_out(found.type), nav->out(found.position), c::facing_out(*nav, found.facing),
             nav->out(found.radius),  found.tag_count,          found.property_count};
    return OB_OK;
}

const char* ob_nav_node_tag(const ob_nav* nav, uint32_t node, uint32_t index) {
    return nav == nullptr ? "" : c::text_out(nav->value.node_tag(node, index));
}

ob_status ob_nav_node_property(const ob_nav* nav, uint32_t node, uint32_t index, ob_nav_property* property) {
    if (nav == nullptr || index >= nav->value.node(node).property_count || property == nullptr)
        return OB_INVALID_ARGUMENT;
    const nav::PropertyInfo found = nav->value.node_property(node, index);
    *property = {c::text_out(found.key), c::text_out(found.text), found.number,
                 static_cast<ob_nav_property_type>(found.type)};
    return OB_OK;
}

ob_status ob_nav_node_location(const ob_nav* nav, uint32_t profile, uint32_t node,
                               ob_nav_location* location) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || node >= nav->value.node_count() || location == nullptr) return OB_INVALID_ARGUMENT;
    *location = c::location_out(*nav, mesh->node_location(node));
    return OB_OK;
}

ob_status ob_nav_node_joins(const ob_nav* nav, uint32_t profile, uint32_t node, uint32_t* nodes,
                            uint32_t capacity, uint32_t* count) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || node >= nav->value.node_count()) return OB_INVALID_ARGUMENT;
    const std::span<const uint32_t> joins = mesh->node_joins(node);
    return c::fill(nodes, capacity, count, joins.size(), [&](uint32_t index) { return joins[index]; });
}

ob_status ob_nav_ground(const ob_nav* nav, uint32_t profile, const ob_nav_location* at,
                        ob_nav_ground_info* info) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || at == nullptr || at->polygon >= mesh->polygon_count(at->tile) || info == nullptr)
        return OB_INVALID_ARGUMENT;
    const nav::PolygonInfo found = mesh->polygon({at->tile, at->polygon});
    *info = {found.area, found.gate, found.island};
    return OB_OK;
}

ob_status ob_nav_nearest(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay, ob_vec3 point,
                         const ob_nav_snap* snap, ob_nav_location* nearest) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || nearest == nullptr) return OB_INVALID_ARGUMENT;
    nav::Snap reach;
    if (snap != nullptr)
        reach = {nav->in_or(snap->sideways, reach.sideways), nav->in_or(snap->vertical, reach.vertical)};
    *nearest = c::location_out(*nav, mesh->nearest(nav->in(point), reach, c::overlay_in(overlay)));
    return OB_OK;
}

ob_status ob_nav_raycast(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                         const ob_nav_location* from, ob_vec3 to, ob_nav_hit* hit) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || hit == nullptr) return OB_INVALID_ARGUMENT;
    const nav::RayHit found = mesh->raycast(c::location_in(*nav, from), nav->in(to), c::overlay_in(overlay));
    *hit = {c::location_out(*nav, found.end), nav->direction_out(found.normal), found.blocked};
    return OB_OK;
}

ob_status ob_nav_slide(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay,
                       const ob_nav_location* from, ob_vec3 to, ob_nav_location* end) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || end == nullptr) return OB_INVALID_ARGUMENT;
    *end =
        c::location_out(*nav, mesh->slide(c::location_in(*nav, from), nav->in(to), c::overlay_in(overlay)));
    return OB_OK;
}

ob_status ob_nav_draw(const ob_nav* nav, uint32_t profile, const ob_nav_overlay* overlay, uint32_t parts,
                      const ob_draw* draw) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    const std::optional<DebugDraw> out = c::draw_in(nav, draw);
    if (!mesh || !out) return OB_INVALID_ARGUMENT;
    nav::draw(*mesh, *out, c::overlay_in(overlay), parts == 0 ? ~0U : parts);
    return OB_OK;
}

ob_status ob_nav_overlay_create(const ob_nav* nav, ob_nav_overlay** overlay) {
    return c::create(nav, overlay, [&] { return nav::Overlay::create(nav->value, nav->allocator); });
}

void ob_nav_overlay_destroy(ob_nav_overlay* overlay) {
    c::release(overlay);
}

ob_status ob_nav_overlay_reload(ob_nav_overlay* overlay, const ob_nav* nav) {
    if (overlay == nullptr || nav == nullptr) return OB_INVALID_ARGUMENT;
    const Status status = nav::reload(overlay->value, nav->value);
    if (status == Status::ok) overlay->move_to(*nav);
    return c::code(status);
}

ob_status ob_nav_overlay_set_gate_open(ob_nav_overlay* overlay, uint32_t gate, bool open) {
    return overlay == nullptr ? OB_INVALID_ARGUMENT : c::code(overlay->value.set_gate_open(gate, open));
}

ob_status ob_nav_overlay_set_link_enabled(ob_nav_overlay* overlay, uint32_t link, bool enabled) {
    return overlay == nullptr ? OB_INVALID_ARGUMENT : c::code(overlay->value.set_link_enabled(link, enabled));
}

ob_status ob_nav_overlay_set_area_cost(ob_nav_overlay* overlay, uint32_t area, float cost) {
    return overlay == nullptr ? OB_INVALID_ARGUMENT : c::code(overlay->value.set_area_cost(area, cost));
}

bool ob_nav_overlay_gate_open(const ob_nav_overlay* overlay, uint32_t gate) {
    return overlay != nullptr && overlay->value.gate_open(gate);
}

bool ob_nav_overlay_link_enabled(const ob_nav_overlay* overlay, uint32_t link) {
    return overlay != nullptr && overlay->value.link_enabled(link);
}

float ob_nav_overlay_area_cost(const ob_nav_overlay* overlay, uint32_t area) {
    return overlay == nullptr ? 0 : overlay->value.area_cost(area);
}

ob_status ob_nav_query_create(const ob_nav* nav, uint32_t profile, uint32_t open_nodes,
                              ob_nav_query** query) {
    return c::create(nav, query, [&]() -> Result<nav::Query> {
        const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
        if (!mesh) return Status::invalid_argument;
        return nav::Query::create(*mesh, {open_nodes}, nav->allocator);
    });
}

void ob_nav_query_destroy(ob_nav_query* query) {
    c::release(query);
}

ob_status ob_nav_query_find_path(ob_nav_query* query, const ob_nav_location* from, const ob_nav_location* to,
                                 const ob_nav_path_options* options, ob_nav_point* points, uint32_t capacity,
                                 ob_nav_path* path) {
    if (query == nullptr || path == nullptr || (points == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    const std::span<nav::PathPoint> room = c::points_in(points, capacity);
    const nav::PathResult result = query->value.find_path(
        c::location_in(*query, from), c::location_in(*query, to), room, c::path_options_in(options));
    return c::path_out(*query, result, room, *path);
}

bool ob_nav_query_reachable(ob_nav_query* query, const ob_nav_overlay* overlay, const ob_nav_location* from,
                            const ob_nav_location* to) {
    return query != nullptr && query->value.reachable(c::location_in(*query, from),
                                                      c::location_in(*query, to), c::overlay_in(overlay));
}

ob_status ob_nav_query_random_point(ob_nav_query* query, const ob_nav_overlay* overlay,
                                    const ob_nav_location* from, ob_random* random, ob_nav_location* point) {
    if (query == nullptr || random == nullptr || point == nullptr) return OB_INVALID_ARGUMENT;
    c::LentRandom stream(*random);
    *point = c::location_out(
        *query, query->value.random_point(c::location_in(*query, from), stream, c::overlay_in(overlay)));
    return OB_OK;
}
