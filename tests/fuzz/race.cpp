#include <ovenbird/debug_draw.h>
#include <ovenbird/race_driver.h>

#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {

OVENBIRD_FUZZ(race_asset, container, 800, "tests/runtime/race/fixtures/v1.obrace") {
    const Result<race::Asset> asset = race::Asset::open(input.bytes);
    if (!asset) return;
    const race::CarClass car_class = asset->car_class(input.index(asset->class_count()));
    touch(asset->name());
    touch(car_class.id());
    asset->find_class(car_class.id());
    race::draw(car_class, {[](void*, const Shape&) {}});
    const race::Line& line = car_class.line(static_cast<race::Route>(input.random.below(4)));
    line.sample(line.distance_abreast(input.number(-300, 300)));
    line.sample(input.number(-300, 300));
    line.point(input.index(line.point_count()));
    line.map_point(input.index(line.point_count()));
    car_class.target_speed(input.number(-300, 300));

    const Box around{{-40, -2, -40}, {40, 2, 40}};
    const auto any_state = [&] {
        return race::CarState{input.point(around), input.point(around), input.number(-4, 4),
                              input.number(-3, 3)};
    };
    race::Tracker tracker(car_class, input.number(-300, 900));
    tracker.update(input.point(around));
    tracker.relocate(input.point(around), input.number(-4, 4));

    race::ReferenceCar car(car_class.car(), input.random.below(2) == 0
                                                ? race::flying_start(car_class, input.number(0, 200))
                                                : race::grid_start(car_class, input.index(4), 4));
    race::Driver driver(car_class, car.state,
                        {input.number(0, 1), true, input.number(0, 1), 1, input.number(-50, 50)});
    if (input.random.below(2) == 0) driver.request_pit(input.number(0, 1), input.number(0, 1));
    driver.set_gap(input.number(-9, 9));
    Result<race::Traffic> traffic = race::Traffic::create(3, allocator());
    race::Traffic::Nearby room;
    for (int frame = 0; frame < 24; ++frame) {
        std::array<race::Rival, 3> cars{driver.as_rival(car.state)};
        for (race::Rival& rival : std::span(cars).subspan(1)) {
            rival = {car.state.position + input.point(around) * 0.2F,
                     input.point(around),
                     tracker.distance() + input.number(-9, 9),
                     input.number(0, 5),
                     input.number(0, 2),
                     input.number(0, 20)};
        }
        traffic->update(cars);
        const std::span<const race::Rival> nearby = traffic->nearby(input.index(1), room);
        const race::Controls controls = driver.update(car.state, input.number(0, 0.1F), nearby);
        require(std::abs(controls.steer) <= 1 && controls.throttle >= 0 && controls.throttle <= 1 &&
                    controls.brake >= 0 && controls.brake <= 1,
                "controls are in range");
        car.step(controls, driver.tracker().surface(), 0.05F);
        tracker = driver.tracker();
        const std::uint32_t event = input.random.below(12);
        if (event < 3) car.state = driver.glide(car.state, input.number(0, 1), nearby);
        if (event == 3 || event == 4) car.state = any_state();
        if (event == 4) driver.relocate(car.state);
    }
}

}  // namespace ovenbird::fuzz
