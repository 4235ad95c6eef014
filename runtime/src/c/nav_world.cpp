#include "runtime/src/c/nav_world.h"

#include <ovenbird/nav_planner.h>

#include <algorithm>
#include <numbers>

using namespace ovenbird;

struct ob_nav_planner : c::Handle<nav::Planner> {
    using Holds = std::array<c::Hold, 3>;

    ~ob_nav_planner() {
        std::destroy(holds.begin(), holds.end());
        if (!holds.empty())
            allocator.release(allocator.user, holds.data(), holds.size_bytes(), alignof(Holds));
    }

    std::span<Holds> holds = {};  ///< For each slot, what its search names.
};

namespace {

template <class T>
T or_default(T value, T otherwise) {
    return value == 0 ? otherwise : value;
}

nav::LiveMesh* live_of(const ob_nav* level, uint32_t profile) {
    return level != nullptr && profile < level->live.size() ? level->live[profile] : nullptr;
}

template <class H>
auto* value_of(H* handle) {
    return handle != nullptr ? &handle->value : nullptr;
}

template <class T>
ob_status save_state(const T* object, void* bytes, size_t capacity, size_t* size) {
    if (object == nullptr || size == nullptr || (bytes == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    *size = object->save({static_cast<std::byte*>(bytes), capacity});
    return *size <= capacity ? OB_OK : OB_BUFFER_TOO_SMALL;
}

template <class T>
ob_status load_state(T* object, const void* bytes, size_t size, uint32_t* dropped) {
    if (object == nullptr) return OB_INVALID_ARGUMENT;
    const nav::RestoreReport report = object->restore(c::bytes_in(bytes, size));
    if (dropped != nullptr) *dropped = report.dropped;
    return c::code(report.status);
}

nav::Place place_in(const c::Context& context, const ob_nav_place& place) {
    return {context.in(place.centre), context.in(place.radius),
            context.in_or(place.vertical, nav::Place{}.vertical)};
}

nav::PathOptions search_in(const ob_nav_search* search) {
    if (search == nullptr) return {};
    nav::PathOptions options = c::path_options_in(&search->path);
    options.knowledge = value_of(search->knowledge);
    options.claims = value_of(search->claims);
    options.owner = search->owner;
    options.through_gates = search->through_gates;
    return options;
}

}  // namespace

ob_status ob_nav_overlay_save(const ob_nav_overlay* overlay, void* bytes, size_t capacity, size_t* size) {
    return save_state(value_of(overlay), bytes, capacity, size);
}

ob_status ob_nav_overlay_load(ob_nav_overlay* overlay, const void* bytes, size_t size, uint32_t* dropped) {
    return load_state(value_of(overlay), bytes, size, dropped);
}

ob_status ob_nav_live_create(ob_nav* nav, uint32_t profile) {
    if (!c::mesh_of(nav, profile)) return OB_INVALID_ARGUMENT;
    if (live_of(nav, profile) != nullptr) return OB_OK;
    if (nav->live.size() == 0 && !nav->live.allocate(nav->allocator, nav->value.profile_count()))
        return OB_OUT_OF_MEMORY;
    Result<nav::LiveMesh> made = nav::LiveMesh::create(nav->value, profile, nav->allocator);
    if (!made) return c::code(made.status());
    nav->live[profile] = create_object<nav::LiveMesh>(nav->allocator, *std::move(made));
    return nav->live[profile] != nullptr ? OB_OK : OB_OUT_OF_MEMORY;
}

ob_status ob_nav_live_commit(ob_nav* nav, uint32_t profile) {
    nav::LiveMesh* live = live_of(nav, profile);
    return live == nullptr ? OB_INVALID_ARGUMENT : c::code(live->commit());
}

ob_status ob_nav_live_set_obstacle(ob_nav* nav, uint32_t profile, uint64_t id,
                                   const ob_nav_obstacle* obstacle) {
    nav::LiveMesh* live = live_of(nav, profile);
    if (live == nullptr) return OB_INVALID_ARGUMENT;
    if (obstacle == nullptr) return c::code(live->remove_obstacle(id));
    const Vec3 facing = nav->direction_in(obstacle->facing);
    return c::code(live->set_obstacle(
        id, {nav->in(obstacle->position), nav->in(obstacle->half_width), nav->in(obstacle->half_depth),
             nav->in(obstacle->radius), nav->in_or(obstacle->height, 1),
             std::atan2(facing.x, facing.z) * (180 / std::numbers::pi_v<float>)}));
}

ob_status ob_nav_live_save(const ob_nav* nav, uint32_t profile, void* bytes, size_t capacity, size_t* size) {
    return save_state(live_of(nav, profile), bytes, capacity, size);
}

ob_status ob_nav_live_load(ob_nav* nav, uint32_t profile, const void* bytes, size_t size) {
    return load_state(live_of(nav, profile), bytes, size, nullptr);
}

ob_status ob_nav_resident_size(const void* start, size_t size, size_t* resident) {
    if (resident == nullptr) return OB_INVALID_ARGUMENT;
    const Result<std::size_t> found = nav::resident_size(c::bytes_in(start, size));
    *resident = found ? *found : 0;
    return c::code(found.status());
}

ob_status ob_nav_live_focus(ob_nav* nav, uint32_t profile, const ob_vec3* points, uint32_t point_count,
                            float load, float keep, uint32_t* tiles, uint32_t capacity, uint32_t* count) {
    nav::LiveMesh* live = live_of(nav, profile);
    std::array<Vec3, 16> own;
    if (live == nullptr || point_count > (points != nullptr ? own.size() : 0) || count == nullptr ||
        (tiles == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    for (uint32_t index = 0; index < point_count; ++index) own[index] = nav->in(points[index]);
    *count = live->focus({own.data(), point_count}, nav->in(load), nav->in(keep), {tiles, capacity});
    return *count > capacity ? OB_BUFFER_TOO_SMALL : OB_OK;
}

ob_status ob_nav_live_tile_range(const ob_nav* nav, uint32_t profile, uint32_t tile, uint64_t* offset,
                                 uint32_t* size) {
    const nav::LiveMesh* live = live_of(nav, profile);
    if (live == nullptr || tile >= live->mesh().tile_count() || offset == nullptr || size == nullptr)
        return OB_INVALID_ARGUMENT;
    const nav::TileInfo info = live->tile(tile);
    *offset = info.offset;
    *size = info.size;
    return OB_OK;
}

ob_status ob_nav_live_load_tile(ob_nav* nav, uint32_t profile, uint32_t tile, const void* bytes,
                                size_t size) {
    nav::LiveMesh* live = live_of(nav, profile);
    return live == nullptr ? OB_INVALID_ARGUMENT : c::code(live->load_tile(tile, c::bytes_in(bytes, size)));
}

ob_status ob_nav_live_unload_tile(ob_nav* nav, uint32_t profile, uint32_t tile) {
    nav::LiveMesh* live = live_of(nav, profile);
    return live == nullptr ? OB_INVALID_ARGUMENT : c::code(live->unload_tile(tile));
}

ob_status ob_nav_knowledge_create(const ob_nav* nav, uint32_t discoveries, uint32_t avoided,
                                  ob_nav_knowledge** knowledge) {
    const nav::KnowledgeLimits usual;
    return c::create(nav, knowledge, [&] {
        return nav::Knowledge::create(
            nav->value, {or_default(discoveries, usual.discoveries), or_default(avoided, usual.avoided)},
            nav->allocator);
    });
}

void ob_nav_knowledge_destroy(ob_nav_knowledge* knowledge) {
    c::release(knowledge);
}

ob_status ob_nav_knowledge_set_area_known(ob_nav_knowledge* knowledge, uint32_t area, bool known) {
    if (knowledge == nullptr) return OB_INVALID_ARGUMENT;
    if (area != OB_NONE) return c::code(knowledge->value.set_area_known(area, known));
    knowledge->value.set_all_areas_known(known);
    return OB_OK;
}

ob_status ob_nav_knowledge_set_area_cost(ob_nav_knowledge* knowledge, uint32_t area, float cost) {
    if (knowledge == nullptr) return OB_INVALID_ARGUMENT;
    return c::code(knowledge->value.set_area_cost(area, cost == 0 ? std::nullopt : std::optional(cost)));
}

ob_status ob_nav_knowledge_set_one_way(ob_nav_knowledge* knowledge, uint32_t area, ob_vec3 direction) {
    if (knowledge == nullptr) return OB_INVALID_ARGUMENT;
    return c::code(knowledge->value.set_one_way(area, knowledge->direction_in(direction)));
}

ob_status ob_nav_knowledge_discover(ob_nav_knowledge* knowledge, const ob_nav_place* place, float seconds) {
    if (knowledge == nullptr || place == nullptr) return OB_INVALID_ARGUMENT;
    return c::code(
        knowledge->value.discover(place_in(*knowledge, *place), or_default(seconds, nav::kForever)));
}

ob_status ob_nav_knowledge_forget(ob_nav_knowledge* knowledge, const ob_nav_place* place) {
    if (knowledge == nullptr || place == nullptr) return OB_INVALID_ARGUMENT;
    knowledge->value.forget(place_in(*knowledge, *place));
    return OB_OK;
}

ob_status ob_nav_knowledge_avoid(ob_nav_knowledge* knowledge, uint32_t id, const ob_nav_place* place,
                                 float extra_cost, float seconds) {
    if (knowledge == nullptr) return OB_INVALID_ARGUMENT;
    if (place == nullptr) return c::code(knowledge->value.stop_avoiding(id));
    return c::code(knowledge->value.avoid(id, place_in(*knowledge, *place),
                                          or_default(extra_cost, nav::kForbidden),
                                          or_default(seconds, nav::kForever)));
}

ob_status ob_nav_knowledge_advance(ob_nav_knowledge* knowledge, float seconds) {
    if (knowledge == nullptr) return OB_INVALID_ARGUMENT;
    knowledge->value.advance(seconds);
    return OB_OK;
}

ob_status ob_nav_knowledge_save(const ob_nav_knowledge* knowledge, void* bytes, size_t capacity,
                                size_t* size) {
    return save_state(value_of(knowledge), bytes, capacity, size);
}

ob_status ob_nav_knowledge_load(ob_nav_knowledge* knowledge, const void* bytes, size_t size,
                                uint32_t* dropped) {
    return load_state(value_of(knowledge), bytes, size, dropped);
}

ob_status ob_nav_claims_create(const ob_nav* nav, uint32_t nodes, uint32_t legs, ob_nav_claims** claims) {
    const nav::ClaimsLimits usual;
    return c::create(nav, claims, [&] {
        return nav::Claims::create(
            nav->value, {or_default(nodes, usual.claims), or_default(legs, usual.legs)}, nav->allocator);
    });
}

void ob_nav_claims_destroy(ob_nav_claims* claims) {
    c::release(claims);
}

ob_status ob_nav_claims_claim(ob_nav_claims* claims, uint32_t node, uint32_t owner, float seconds) {
    if (claims == nullptr) return OB_INVALID_ARGUMENT;
    return claims->value.claim(node, owner, or_default(seconds, nav::kForever)) ? OB_OK : OB_NOT_POSSIBLE;
}

ob_status ob_nav_claims_release(ob_nav_claims* claims, uint32_t node, uint32_t owner) {
    if (claims == nullptr) return OB_INVALID_ARGUMENT;
    if (node != OB_NONE) return claims->value.release(node, owner) ? OB_OK : OB_NOT_POSSIBLE;
    claims->value.release_all(owner);
    return OB_OK;
}

uint32_t ob_nav_claims_holder(const ob_nav_claims* claims, uint32_t node, uint32_t index) {
    return claims == nullptr ? OB_NONE : claims->value.holder(node, index);
}

ob_status ob_nav_claims_reserve_nodes(ob_nav_claims* claims, const uint32_t* route, uint32_t count,
                                      uint32_t owner, float seconds) {
    if (claims == nullptr || (route == nullptr && count > 0)) return OB_INVALID_ARGUMENT;
    return claims->value.reserve_nodes({route, count}, owner, or_default(seconds, nav::kForever))
               ? OB_OK
               : OB_NOT_POSSIBLE;
}

ob_status ob_nav_claims_reserve_path(ob_nav_claims* claims, const ob_nav_point* points, uint32_t count,
                                     uint32_t owner, const ob_nav_reservation* reservation) {
    std::array<nav::PathPoint, nav::kMaxReservedLegs> path;
    if (claims == nullptr || count > (points != nullptr ? path.size() : 0)) return OB_INVALID_ARGUMENT;
    for (uint32_t index = 0; index < count; ++index)
        path[index].position = claims->in(points[index].at.position);
    nav::Reservation lane;
    if (reservation != nullptr) {
        lane = {or_default(reservation->seconds, lane.seconds), claims->in_or(reservation->width, lane.width),
                or_default(reservation->extra_cost, lane.extra_cost),
                claims->in_or(reservation->free_ends, lane.free_ends)};
    }
    return c::code(claims->value.reserve_path({path.data(), count}, owner, lane));
}

ob_status ob_nav_claims_advance(ob_nav_claims* claims, float seconds) {
    if (claims == nullptr) return OB_INVALID_ARGUMENT;
    claims->value.advance(seconds);
    return OB_OK;
}

ob_status ob_nav_claims_save(const ob_nav_claims* claims, void* bytes, size_t capacity, size_t* size) {
    return save_state(value_of(claims), bytes, capacity, size);
}

ob_status ob_nav_claims_load(ob_nav_claims* claims, const void* bytes, size_t size, uint32_t* dropped) {
    return load_state(value_of(claims), bytes, size, dropped);
}

ob_status ob_nav_query_search(ob_nav_query* query, const ob_nav_location* from, const ob_nav_location* to,
                              const ob_nav_search* search, ob_nav_point* points, uint32_t capacity,
                              ob_nav_answer* answer) {
    if (query == nullptr || answer == nullptr || (points == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    const std::span<nav::PathPoint> room = c::points_in(points, capacity);
    const nav::PathResult result = query->value.find_path(
        c::location_in(*query, from), c::location_in(*query, to), room, search_in(search));
    *answer = {.missing_tile = result.missing_tile};
    return c::path_out(*query, result, room, answer->path);
}

uint32_t ob_nav_query_nearest_node(ob_nav_query* query, const ob_nav_location* from, const ob_vec3* threat,
                                   const ob_nav_node_filter* filter, const ob_nav_search* search) {
    if (query == nullptr) return OB_NONE;
    const ob_nav_node_filter given = filter != nullptr ? *filter : ob_nav_node_filter{};
    const nav::CoverFilter usual;
    const nav::CoverFilter wanted{
        {given.type == nullptr && threat != nullptr ? usual.nodes.type : c::text_in(given.type),
         c::text_in(given.tag), query->in_or(given.max_distance, nav::kForbidden), given.by_cost},
        query->in_or(given.min_threat_distance, usual.min_threat_distance),
        given.can_fire};
    const nav::Location start = c::location_in(*query, from);
    if (threat == nullptr) return query->value.nearest_node(start, wanted.nodes, search_in(search)).node;
    return query->value.find_cover(start, query->in(*threat), wanted, search_in(search)).node;
}

ob_status ob_nav_query_node_route(ob_nav_query* query, uint32_t from, uint32_t to,
                                  const ob_nav_search* search, uint32_t* nodes, uint32_t capacity,
                                  uint32_t* count) {
    if (query == nullptr || count == nullptr || (nodes == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    *count = query->value.find_node_route(from, to, {nodes, capacity}, search_in(search));
    return *count > capacity ? OB_BUFFER_TOO_SMALL : OB_OK;
}

ob_status ob_nav_planner_create(const ob_nav* nav, uint32_t profile, uint32_t slots, uint32_t points,
                                ob_nav_planner** planner) {
    using Holds = ob_nav_planner::Holds;
    const nav::PlannerLimits limits{or_default(slots, nav::PlannerLimits{}.slots),
                                    or_default(points, nav::PlannerLimits{}.points)};
    const ob_status status = c::create(nav, planner, [&]() -> Result<nav::Planner> {
        const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
        if (!mesh) return Status::invalid_argument;
        return nav::Planner::create(*mesh, limits, nav->allocator);
    });
    if (status != OB_OK) return status;
    auto* holds = static_cast<Holds*>(
        nav->allocator.allocate(nav->allocator.user, limits.slots * sizeof(Holds), alignof(Holds)));
    if (holds == nullptr) {
        c::release(std::exchange(*planner, nullptr));
        return OB_OUT_OF_MEMORY;
    }
    std::uninitialized_default_construct_n(holds, limits.slots);
    (*planner)->holds = {holds, limits.slots};
    return OB_OK;
}

void ob_nav_planner_destroy(ob_nav_planner* planner) {
    c::release(planner);
}

ob_status ob_nav_planner_request(ob_nav_planner* planner, uint32_t slot, const ob_nav_location* from,
                                 const ob_nav_location* to, const ob_nav_search* search) {
    if (planner == nullptr || slot >= planner->holds.size()) return OB_INVALID_ARGUMENT;
    const nav::Location start = c::location_in(*planner, from);
    if (from != nullptr && to == nullptr) return c::code(planner->value.move_start(slot, start));
    const ob_nav_search given = search != nullptr && from != nullptr ? *search : ob_nav_search{};
    planner->holds[slot] = {c::Hold(given.path.overlay), c::Hold(given.knowledge), c::Hold(given.claims)};
    if (from == nullptr) return c::code(planner->value.cancel(slot));
    return c::code(planner->value.request(slot, start, c::location_in(*planner, to), search_in(&given)));
}

uint32_t ob_nav_planner_update(ob_nav_planner* planner, uint32_t budget) {
    if (planner == nullptr) return 0;
    planner->value.update(budget);
    return planner->value.waiting();
}

ob_status ob_nav_planner_path(const ob_nav_planner* planner, uint32_t slot, ob_nav_point* points,
                              uint32_t capacity, ob_nav_answer* answer) {
    if (planner == nullptr || slot >= planner->holds.size() || answer == nullptr ||
        (points == nullptr && capacity > 0))
        return OB_INVALID_ARGUMENT;
    nav::PlannedPath path = planner->value.path(slot);
    const std::span<nav::PathPoint> room = c::points_in(points, capacity);
    std::copy_n(path.points.begin(), std::min(path.points.size(), room.size()), room.begin());
    path.result.point_count = static_cast<uint32_t>(path.points.size());
    *answer = {{}, path.result.missing_tile, path.version, path.stale};
    return c::path_out(*planner, path.result, room, answer->path);
}

uint32_t ob_nav_find_flow_field(const ob_nav* nav, const char* id) {
    return nav == nullptr || id == nullptr ? OB_NONE : nav->value.find_flow_field(id);
}

ob_status ob_nav_flow(const ob_nav* nav, uint32_t profile, uint32_t field, const ob_nav_location* at,
                      ob_nav_flow_sample* sample) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    if (!mesh || field >= nav->value.flow_field_count() || sample == nullptr) return OB_INVALID_ARGUMENT;
    const nav::FlowSample found = mesh->flow(field, c::location_in(*nav, at));
    *sample = {nav->direction_out(found.direction), nav->out(found.time), found.link, found.goal,
               found.link_reversed};
    return OB_OK;
}
