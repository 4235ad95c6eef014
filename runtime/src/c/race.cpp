#include <ovenbird/c/race.h>
#include <ovenbird/race_driver.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;

struct ob_race : c::Handle<race::Asset> {};
struct ob_race_tracker : c::Handle<race::Tracker> {};

struct ob_race_traffic : c::Handle<race::Traffic> {
    Buffer<race::Rival> cars;
};

namespace ovenbird::c {

struct RaceSeat {
    race::CarClass car_class;
    race::Driver driver;
    race::ReferenceCar body;
};

}  // namespace ovenbird::c

struct ob_race_driver : c::Handle<c::RaceSeat> {};

namespace {

bool has_car(const ob_race* asset, uint32_t car) {
    return car < ob_race_count(asset, OB_RACE_CARS);
}

ob_status find_line(const ob_race* asset, uint32_t car, ob_race_route route, race::Line& line) {
    if (!has_car(asset, car) || route < OB_RACE_CENTRE || route > OB_RACE_PIT) return OB_INVALID_ARGUMENT;
    line = route == OB_RACE_CENTRE ? asset->value.road()
                                   : asset->value.car_class(car).line(static_cast<race::Route>(route));
    return line.empty() ? OB_NOT_POSSIBLE : OB_OK;
}

ob_vec3 heading_out(const c::Context& context, float heading) {
    return context.direction_out({std::cos(heading), 0, -std::sin(heading)});
}

race::CarState state_in(const c::Context& context, const ob_race_state& state) {
    const Vec3 forward = context.direction_in(state.forward);
    return {context.in(state.position), context.in(state.velocity), std::atan2(-forward.z, forward.x),
            state.yaw_rate};
}

ob_status state_out(const c::Context& context, const race::CarState& state, ob_race_state& out) {
    out = {context.out(state.position), context.out(state.velocity), heading_out(context, state.heading),
           state.yaw_rate};
    return OB_OK;
}

ob_status progress_out(const c::Context& context, const race::Tracker& tracker, ob_race_progress& out) {
    out = {tracker.travelled() * context.axes.units_per_metre,
           context.out(tracker.distance()),
           context.out(tracker.offset()),
           context.out(tracker.clearance()),
           tracker.laps(),
           tracker.in_pit_lane()};
    return OB_OK;
}

std::span<const race::Rival> nearby(const ob_race_traffic* traffic, uint32_t self,
                                    race::Traffic::Nearby& room) {
    return traffic == nullptr ? std::span<const race::Rival>() : traffic->value.nearby(self, room);
}

c::RaceSeat seat(const race::CarClass& car_class, const race::CarState& state,
                 const race::DriverOptions& options) {
    return {car_class, race::Driver(car_class, state, options), race::ReferenceCar(car_class.car())};
}

}  // namespace

ob_status ob_race_open(const void* bytes, size_t size, const ob_options* options, ob_race** race) {
    return c::open(bytes, size, options, race);
}

void ob_race_close(ob_race* race) {
    c::release(race);
}

uint32_t ob_race_count(const ob_race* race, ob_race_list list) {
    return race != nullptr && list == OB_RACE_CARS ? race->value.class_count() : 0;
}

uint32_t ob_race_find(const ob_race* race, ob_race_list list, const char* id) {
    for (uint32_t index = 0; index < ob_race_count(race, list); ++index) {
        if (race->value.car_class(index).id() == c::text_in(id)) return index;
    }
    return OB_NONE;
}

const char* ob_race_id(const ob_race* race, ob_race_list list, uint32_t index) {
    return index < ob_race_count(race, list) ? c::text_out(race->value.car_class(index).id()) : "";
}

ob_status ob_race_car(const ob_race* race, uint32_t car, ob_race_car_info* info) {
    if (!has_car(race, car) || info == nullptr) return OB_INVALID_ARGUMENT;
    const race::CarClass car_class = race->value.car_class(car);
    const race::Car& body = car_class.car();
    *info = {race->out(body.width),     race->out(body.length), race->out(body.wheelbase),
             race->out(body.top_speed), body.max_steer,         car_class.driven_lap_time()};
    return OB_OK;
}

ob_status ob_race_line(const ob_race* race, uint32_t car, ob_race_route route, ob_race_line_info* info) {
    race::Line line;
    const ob_status status = info == nullptr ? OB_INVALID_ARGUMENT : find_line(race, car, route, line);
    if (status != OB_OK) return status;
    const float time =
        route == OB_RACE_CENTRE ? 0 : race->value.car_class(car).lap_time(static_cast<race::Route>(route));
    *info = {race->out(line.length()), time, line.closed()};
    return OB_OK;
}

ob_status ob_race_sample(const ob_race* race, uint32_t car, ob_race_route route, double distance,
                         ob_race_point* point) {
    race::Line line;
    const ob_status status = point == nullptr ? OB_INVALID_ARGUMENT : find_line(race, car, route, line);
    if (status != OB_OK) return status;
    const race::Sample at = line.sample(distance / race->axes.units_per_metre);
    *point = {race->out(at.position),
              heading_out(*race, at.heading),
              race->out(at.road_distance),
              at.curvature / race->axes.units_per_metre,
              race->out(at.speed),
              race->out(at.room_left),
              race->out(at.room_right),
              at.bank,
              at.grip};
    return OB_OK;
}

ob_status ob_race_draw(const ob_race* race, uint32_t car, const ob_draw* draw) {
    const std::optional<DebugDraw> out = c::draw_in(race, draw);
    if (!has_car(race, car) || !out) return OB_INVALID_ARGUMENT;
    race::draw(race->value.car_class(car), *out);
    return OB_OK;
}

ob_status ob_race_grid_start(const ob_race* race, uint32_t car, uint32_t place, uint32_t places,
                             ob_race_state* state) {
    if (!has_car(race, car) || place >= places || state == nullptr) return OB_INVALID_ARGUMENT;
    return state_out(*race, race::grid_start(race->value.car_class(car), place, places), *state);
}

ob_status ob_race_flying_start(const ob_race* race, uint32_t car, double distance, ob_race_state* state) {
    if (!has_car(race, car) || state == nullptr) return OB_INVALID_ARGUMENT;
    return state_out(
        *race, race::flying_start(race->value.car_class(car), distance / race->axes.units_per_metre), *state);
}

ob_status ob_race_tracker_create(const ob_race* race, double travelled, ob_race_tracker** tracker) {
    return c::create(race, tracker, [&] {
        return Result(race::Tracker(race->value.car_class(), travelled / race->axes.units_per_metre));
    });
}

void ob_race_tracker_destroy(ob_race_tracker* tracker) {
    c::release(tracker);
}

ob_status ob_race_tracker_update(ob_race_tracker* tracker, const ob_race_state* state, bool search,
                                 ob_race_progress* progress) {
    if (tracker == nullptr || state == nullptr || progress == nullptr) return OB_INVALID_ARGUMENT;
    const race::CarState now = state_in(*tracker, *state);
    if (search) tracker->value.relocate(now.position, now.heading);
    tracker->value.update(now.position);
    return progress_out(*tracker, tracker->value, *progress);
}

ob_status ob_race_traffic_create(const ob_race* race, uint32_t capacity, ob_race_traffic** traffic) {
    const ob_status status =
        c::create(race, traffic, [&] { return race::Traffic::create(capacity, race->allocator); });
    if (status != OB_OK || (*traffic)->cars.allocate(race->allocator, capacity)) return status;
    c::release(std::exchange(*traffic, nullptr));
    return OB_OUT_OF_MEMORY;
}

void ob_race_traffic_destroy(ob_race_traffic* traffic) {
    c::release(traffic);
}

ob_status ob_race_traffic_update(ob_race_traffic* traffic, const ob_race_rival* cars, uint32_t count) {
    if (traffic == nullptr || (cars == nullptr && count > 0) || count > traffic->cars.size())
        return OB_INVALID_ARGUMENT;
    for (uint32_t index = 0; index < count; ++index) {
        const ob_race_rival& car = cars[index];
        traffic->cars[index] = {traffic->in(car.position),
                                traffic->in(car.velocity),
                                traffic->in(car.road_distance),
                                traffic->in_or(car.length, race::Rival().length),
                                traffic->in_or(car.width, race::Rival().width),
                                car.lap_time};
    }
    traffic->value.update({traffic->cars.begin(), count});
    return OB_OK;
}

ob_status ob_race_driver_create(const ob_race* race, uint32_t car, const ob_race_state* state, float skill,
                                const ob_race_driver_options* options, ob_race_driver** driver) {
    return c::create(has_car(race, car) && state != nullptr ? race : nullptr, driver, [&] {
        const ob_race_driver_options given = options == nullptr ? ob_race_driver_options{} : *options;
        race::DriverOptions chosen{.skill = skill, .mistakes = !given.no_mistakes, .seed = given.seed};
        if (given.catch_up != 0) chosen.catch_up = given.catch_up;
        if (given.travelled != 0) chosen.travelled = given.travelled / race->axes.units_per_metre;
        return Result(seat(race->value.car_class(car), state_in(*race, *state), chosen));
    });
}

void ob_race_driver_destroy(ob_race_driver* driver) {
    c::release(driver);
}

ob_status ob_race_driver_reload(ob_race_driver* driver, const ob_race* race, const ob_race_state* state) {
    if (driver == nullptr || race == nullptr || state == nullptr) return OB_INVALID_ARGUMENT;
    c::RaceSeat& old = driver->value;
    const std::optional<race::CarClass> car_class = race->value.find_class(old.car_class.id());
    if (!car_class) return OB_UNRELATED;
    race::DriverOptions options = old.driver.options();
    options.travelled =
        old.driver.tracker().travelled() * car_class->road().length() / old.car_class.road().length();
    old = seat(*car_class, state_in(*race, *state), options);
    driver->move_to(*race);
    return OB_OK;
}

ob_status ob_race_driver_update(ob_race_driver* driver, const ob_race_state* state, float seconds,
                                const ob_race_traffic* traffic, uint32_t self, ob_race_controls* controls) {
    if (driver == nullptr || state == nullptr || controls == nullptr) return OB_INVALID_ARGUMENT;
    race::Traffic::Nearby room;
    const race::Controls chosen =
        driver->value.driver.update(state_in(*driver, *state), seconds, nearby(traffic, self, room));
    *controls = {chosen.steer, chosen.throttle, chosen.brake, chosen.reverse};
    return OB_OK;
}

ob_status ob_race_driver_step_car(ob_race_driver* driver, const ob_race_controls* controls, float seconds,
                                  ob_race_state* state) {
    if (driver == nullptr || controls == nullptr || state == nullptr) return OB_INVALID_ARGUMENT;
    race::ReferenceCar& body = driver->value.body;
    body.state = state_in(*driver, *state);
    body.step({controls->steer, controls->throttle, controls->brake, controls->reverse},
              driver->value.driver.tracker().surface(), seconds);
    return state_out(*driver, body.state, *state);
}

ob_status ob_race_driver_glide(ob_race_driver* driver, float seconds, const ob_race_traffic* traffic,
                               uint32_t self, ob_race_state* state) {
    if (driver == nullptr || state == nullptr) return OB_INVALID_ARGUMENT;
    race::Traffic::Nearby room;
    return state_out(
        *driver, driver->value.driver.glide(state_in(*driver, *state), seconds, nearby(traffic, self, room)),
        *state);
}

void ob_race_driver_relocate(ob_race_driver* driver, const ob_race_state* state) {
    if (driver != nullptr && state != nullptr) driver->value.driver.relocate(state_in(*driver, *state));
}

void ob_race_driver_set_skill(ob_race_driver* driver, float skill) {
    if (driver != nullptr) driver->value.driver.set_skill(skill);
}

void ob_race_driver_set_gap(ob_race_driver* driver, float seconds_behind) {
    if (driver != nullptr) driver->value.driver.set_gap(seconds_behind);
}

ob_status ob_race_driver_request_pit(ob_race_driver* driver, float wait_seconds, float box) {
    if (driver == nullptr) return OB_INVALID_ARGUMENT;
    return driver->value.driver.request_pit(wait_seconds, box) ? OB_OK : OB_NOT_POSSIBLE;
}

ob_status ob_race_driver_progress(const ob_race_driver* driver, ob_race_progress* progress) {
    if (driver == nullptr || progress == nullptr) return OB_INVALID_ARGUMENT;
    return progress_out(*driver, driver->value.driver.tracker(), *progress);
}

ob_status ob_race_driver_rival(const ob_race_driver* driver, const ob_race_state* state,
                               ob_race_rival* rival) {
    if (driver == nullptr || state == nullptr || rival == nullptr) return OB_INVALID_ARGUMENT;
    const race::Rival seen = driver->value.driver.as_rival({});
    *rival = {state->position,          state->velocity,         driver->out(seen.road_distance),
              driver->out(seen.length), driver->out(seen.width), seen.lap_time};
    return OB_OK;
}

ob_race_activity ob_race_driver_activity(const ob_race_driver* driver) {
    return driver == nullptr ? 0 : static_cast<ob_race_activity>(driver->value.driver.activity());
}
