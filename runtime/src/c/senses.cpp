#include "runtime/src/senses/senses.h"

#include <ovenbird/c/senses.h>

#include "runtime/src/c/nav.h"

using namespace ovenbird;

struct ob_senses : c::Handle<senses::Senses> {
    ob_senses_options options = {};
    c::Hold overlay = {};
};
struct ob_senses_memory : c::Handle<senses::Memory> {
    float horizon = 0;
};
struct ob_senses_grid : c::Handle<senses::SearchGrid> {};
struct ob_senses_map : c::Handle<senses::OccupancyMap> {};

namespace {

constexpr ob_status kBad = OB_INVALID_ARGUMENT;

bool ask_game(void* user, Vec3 eye, Vec3 target) {
    const auto* senses = static_cast<const ob_senses*>(user);
    const std::array ends{senses->out(eye), senses->out(target)};
    return senses->options.line_of_sight(senses->options.user, &ends[0], &ends[1]);
}

senses::Observer observer_in(const c::Context& context, const ob_senses_observer& observer) {
    const senses::Sight usual;
    return {c::location_in(context, &observer.location),
            context.direction_in(observer.forward),
            {context.in_or(observer.range, usual.range), observer.angle == 0 ? usual.angle : observer.angle,
             context.in_or(observer.all_round, usual.all_round),
             context.in_or(observer.eye_height, usual.eye_height)}};
}

}  // namespace

ob_status ob_senses_create(const ob_nav* nav, uint32_t profile, const ob_senses_options* given,
                           ob_senses** out) {
    const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
    const ob_senses_options options = given != nullptr ? *given : ob_senses_options{};
    const ob_status status = c::create(nav, out, [&]() -> Result<senses::Senses> {
        if (!mesh) return Status::invalid_argument;
        const float muffling = nav->in_or(options.gate_muffling, senses::SensesSettings().gate_muffling);
        return senses::Senses::create(nav->value, *mesh, {c::overlay_in(options.overlay), muffling},
                                      nav->allocator);
    });
    if (status != OB_OK) return status;
    (*out)->options = options;
    (*out)->overlay = c::Hold(options.overlay);
    if (options.line_of_sight != nullptr) {
        senses::SensesSettings& settings = (*out)->value.data().settings;
        settings.line_of_sight = ask_game;
        settings.user = *out;
    }
    return OB_OK;
}

void ob_senses_destroy(ob_senses* senses) {
    c::release(senses);
}

float ob_senses_see(ob_senses* senses, const ob_senses_observer* observer, ob_vec3 target) {
    if (senses == nullptr || observer == nullptr) return 0;
    return senses->value.see(observer_in(*senses, *observer), senses->in(target));
}

ob_status ob_senses_hear(ob_senses* senses, const ob_nav_location* listener, ob_vec3 source, float range,
                         ob_senses_heard* heard) {
    if (senses == nullptr || heard == nullptr) return kBad;
    const senses::Heard found =
        senses->value.hear(c::location_in(*senses, listener), {senses->in(source), senses->in(range)});
    *heard = {found.loudness, senses->out(found.distance), senses->out(found.from)};
    return OB_OK;
}

ob_status ob_senses_memory_create(const ob_senses* senses, float span, float horizon,
                                  ob_senses_memory** memory) {
    const ob_status status = c::create(senses, memory, [&]() -> Result<senses::Memory> {
        if (!(span >= 0) || !(horizon >= 0)) return Status::invalid_argument;
        return span == 0 ? senses::Memory() : senses::Memory(span);
    });
    if (status == OB_OK) (*memory)->horizon = horizon == 0 ? senses::kReckoningSeconds : horizon;
    return status;
}

void ob_senses_memory_destroy(ob_senses_memory* memory) {
    c::release(memory);
}

bool ob_senses_memory_notice(ob_senses_memory* memory, uint32_t target, ob_vec3 position, ob_vec3 velocity,
                             float confidence, ob_senses_sense sense) {
    return memory != nullptr && sense >= OB_SENSES_SIGHT && sense <= OB_SENSES_TOLD &&
           memory->value.notice(target, memory->in(position), memory->in(velocity), confidence,
                                static_cast<senses::Sense>(sense));
}

ob_status ob_senses_memory_update(ob_senses_memory* memory, float seconds) {
    if (memory == nullptr || !(seconds >= 0)) return kBad;
    memory->value.update(seconds);
    return OB_OK;
}

ob_status ob_senses_memory_forget(ob_senses_memory* memory, uint32_t target) {
    if (memory == nullptr) return kBad;
    memory->value.forget(target);
    return OB_OK;
}

ob_status ob_senses_memory_recall(const ob_senses_memory* memory, ob_senses_recollection* items,
                                  uint32_t capacity, uint32_t* count) {
    if (memory == nullptr) return kBad;
    const senses::SensesData& world = static_cast<const ob_senses*>(memory->parent.get())->value.data();
    return c::fill(items, capacity, count, memory->value.all().size(), [&](uint32_t index) {
        const senses::Recollection& item = memory->value.all()[index];
        return ob_senses_recollection{
            item.target,
            memory->out(item.position),
            memory->out(item.velocity),
            c::location_out(*memory, reckon(world.mesh, item, memory->horizon, world.settings.overlay)),
            item.age,
            item.confidence,
            static_cast<ob_senses_sense>(item.sense)};
    });
}

ob_status ob_senses_grid_create(const ob_nav* nav, uint32_t profile, float spacing, ob_senses_grid** grid) {
    return c::create(nav, grid, [&]() -> Result<senses::SearchGrid> {
        const std::optional<nav::Mesh> mesh = c::mesh_of(nav, profile);
        if (!mesh) return Status::invalid_argument;
        return senses::SearchGrid::create(nav->value, *mesh, nav->in_or(spacing, senses::kSearchSpacing),
                                          nav->allocator);
    });
}

void ob_senses_grid_destroy(ob_senses_grid* grid) {
    c::release(grid);
}

ob_status ob_senses_map_create(const ob_senses_grid* grid, ob_senses_map** map) {
    return c::create(grid, map, [&] { return senses::OccupancyMap::create(grid->value, grid->allocator); });
}

void ob_senses_map_destroy(ob_senses_map* map) {
    c::release(map);
}

ob_status ob_senses_map_place(ob_senses_map* map, ob_vec3 position, ob_vec3 velocity) {
    return map == nullptr ? kBad : c::code(map->value.place(map->in(position), map->in(velocity)));
}

ob_status ob_senses_map_spread(ob_senses_map* map, const ob_nav_overlay* overlay, float seconds,
                               float speed) {
    if (map == nullptr) return kBad;
    map->value.spread(seconds, map->in(speed), c::overlay_in(overlay));
    return OB_OK;
}

ob_status ob_senses_map_look(ob_senses_map* map, ob_senses* senses, const ob_senses_observer* observer) {
    if (map == nullptr || senses == nullptr || observer == nullptr) return kBad;
    map->value.look(senses->value, observer_in(*senses, *observer));
    return OB_OK;
}

ob_status ob_senses_map_clear(ob_senses_map* map) {
    if (map == nullptr) return kBad;
    map->value.clear();
    return OB_OK;
}

ob_status ob_senses_map_where_to_search(const ob_senses_map* map, ob_nav_location* location) {
    if (map == nullptr || location == nullptr) return kBad;
    *location = c::location_out(*map, map->value.where_to_search());
    return OB_OK;
}

ob_status ob_senses_map_draw(const ob_senses_map* map, const ob_draw* draw) {
    const std::optional<DebugDraw> out = c::draw_in(map, draw);
    if (!out) return kBad;
    map->value.draw(*out);
    return OB_OK;
}
