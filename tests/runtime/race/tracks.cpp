#include "tests/runtime/race/tracks.h"

#include <numbers>
#include <stdexcept>

#include "bakers/race/driver/speeds.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race::test {
namespace {

constexpr double kPi = std::numbers::pi;

Asset open_or_throw(const Bytes& bytes) {
    const Result<Asset> asset = Asset::open(bytes);
    if (!asset) throw std::runtime_error(describe(asset.status()));
    return *asset;
}

void set_speeds(BakedLine& baked, const Line& line, const Car& car) {
    const std::span<const format::Point> points = Parts::points(line);
    const Effort all;
    const std::vector<float> speeds =
        SpeedPlanner(points, line.closed(), Parts::lap_length(line), car).plan({&all, 1});
    for (std::size_t index = 0; index < baked.points.size(); ++index)
        baked.points[index].speed = speeds[index];
    for (std::size_t index = 1; index < points.size(); ++index)
        baked.lap_time +=
            2 * (points[index].distance - points[index - 1].distance) / (speeds[index] + speeds[index - 1]);
}

}  // namespace

std::vector<BakedRoadPoint> road_of(const std::vector<Stretch>& stretches, float half_width, double spacing) {
    std::vector<BakedRoadPoint> road;
    BakedRoadPoint at{.left = half_width, .right = half_width};
    double heading = 0;
    for (const Stretch& stretch : stretches) {
        const double steps = std::ceil(stretch.length / spacing);
        const double turn = stretch.radius == 0 ? 0 : stretch.length / steps / stretch.radius;
        const double chord = turn == 0 ? stretch.length / steps : 2 * stretch.radius * std::sin(turn / 2);
        for (int step = 0; step < steps; ++step) {
            road.push_back(at);
            at.x += chord * std::cos(heading + turn / 2);
            at.y += chord * std::sin(heading + turn / 2);
            heading += turn;
        }
    }
    return road;
}

BakedTrack track_on(std::vector<BakedRoadPoint> road, bool closed, const BakedClass& car) {
    BakedTrack track{.name = "test", .closed = closed, .road = std::move(road), .classes = {car}};
    BakedClass& baked = track.classes[0];
    const std::size_t count = track.road.size();
    for (std::size_t index = 0; index < count; ++index) {
        const BakedRoadPoint& at = track.road[index];
        const BakedRoadPoint& before = track.road[index > 0 ? index - 1 : closed ? count - 1 : 0];
        const BakedRoadPoint& after = track.road[index + 1 < count ? index + 1 : closed ? 0 : index];
        const double heading = std::atan2(after.y - before.y, after.x - before.x);
        const float speed = index == 0 && !closed ? 0 : car.car.top_speed;
        for (const auto& [line, offset] :
             {std::pair{&baked.racing, 0.0F}, {&baked.left, at.left / 2}, {&baked.right, -at.right / 2}})
            line->points.push_back(
                {at.x - offset * std::sin(heading), at.y + offset * std::cos(heading), speed});
    }
    const Opened draft(track);
    set_speeds(baked.racing, draft.car_class.line(), draft.car_class.car());
    set_speeds(baked.left, draft.car_class.line(Route::left), draft.car_class.car());
    set_speeds(baked.right, draft.car_class.line(Route::right), draft.car_class.car());
    return track;
}

BakedTrack ring(double radius, float half_width) {
    return track_on(road_of({{2 * kPi * radius, radius}}, half_width, radius / 50));
}

BakedTrack figure_of_eight() {
    std::vector<BakedRoadPoint> road;
    for (int step = 0; step < 800; ++step) {
        const double t = 2 * kPi * step / 800;
        road.push_back({.x = 100 * std::sin(t), .y = 50 * std::sin(2 * t), .left = 5, .right = 5});
    }
    return track_on(road);
}

BakedTrack circuit(float scale, BakedClass car) {
    const auto bend = [](double radius) { return Stretch{std::abs(radius) * kPi / 2, radius}; };
    std::vector<BakedRoadPoint> road =
        road_of({{180}, bend(25), {10}, bend(25), {60}, bend(-20), bend(20), {80}, bend(50), bend(50)}, 6);
    // Real bends tighten gradually.
    for (int pass = 0; pass < 40; ++pass) {
        const std::vector<BakedRoadPoint> rough = road;
        for (std::size_t index = 0; index < road.size(); ++index) {
            const BakedRoadPoint& before = rough[(index + road.size() - 1) % road.size()];
            const BakedRoadPoint& after = rough[(index + 1) % road.size()];
            road[index].x = (before.x + rough[index].x + after.x) / 3;
            road[index].y = (before.y + rough[index].y + after.y) / 3;
        }
    }
    for (BakedRoadPoint& point : road)
        point = {point.x * scale, point.y * scale, 0, point.left * scale, point.right * scale};
    for (float* size : {&car.car.width, &car.car.length, &car.car.wheelbase, &car.car.mass_height})
        *size *= scale;
    return track_on(road, true, car);
}

std::vector<BakedRoadPoint> circuit_pit_lane() {
    std::vector<BakedRoadPoint> lane;
    for (int x = 20; x <= 170; ++x) {
        const double ramp = std::min({1.0, (x - 20) / 50.0, (170 - x) / 50.0});
        lane.push_back(
            {.x = 1.0 * x, .y = -3 - 4.5 * (1 - std::cos(kPi * ramp)), .left = 2.5F, .right = 2.5F});
    }
    return lane;
}

Opened::Opened(const BakedTrack& track)
    : bytes(write_track(track)), asset(open_or_throw(bytes)), car_class(asset.car_class()) {}

Solo::Solo(const CarClass& car_class, const CarState& start, const DriverOptions& options)
    : body(car_class.car(), start), driver(car_class, start, options) {}

void Solo::run(float seconds, const std::function<void()>& each) {
    for (long count = std::lround(seconds / step); count > 0; --count) {
        const Controls controls = driver.update(body.state, step, rivals);
        body.step(controls, driver.tracker().surface(), step);
        least_clearance = std::min(least_clearance, driver.tracker().clearance());
        if (each) each();
    }
}

double Solo::time_to_cover(double metres) {
    const double goal = driver.tracker().travelled() + metres;
    double time = 0;
    for (; driver.tracker().travelled() < goal && time < 600; time += step) run(step);
    return time;
}

}  // namespace ovenbird::race::test
