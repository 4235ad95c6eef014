#include "bakers/race/driver/baked_track.h"

#include "bakers/race/driver/speeds.h"
#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

using format::Point;
using Points = std::vector<Point>;

constexpr double kFurthestForFloats = 20'000;
constexpr double kLeastSpacing = 1e-5;
constexpr float kSideLineEffort = 0.95F;  // Of the racing line's, since no lap was driven there.
constexpr Effort kPitEffort{.cornering = 0.6F, .braking = 0.6F, .traction = 0.8F};

float plan_x(const Point& point) {
    return static_cast<float>(point.x);
}

float plan_y(const Point& point) {
    return static_cast<float>(point.y);
}

/// Calls `visit` with each point's index and its neighbours', and the runs to them. At an open end the three
/// are the nearest that there are.
template <class Visit>
void with_neighbours(const Points& points, bool closed, const Visit& visit) {
    const std::size_t last = points.size() - 1;
    for (std::size_t index = 0; index <= last && last > 1; ++index) {
        const std::size_t middle = closed ? index % last : std::clamp<std::size_t>(index, 1, last - 1);
        visit(index, points[middle == 0 ? last - 1 : middle - 1], points[middle], points[middle + 1]);
    }
}

double run_between(const Point& from, const Point& to) {
    return std::hypot(to.x - from.x, to.y - from.y);
}

/// Drops repeated points, closes the loop, and fills in distances, tangents and curvatures.
void trace(Points& points, bool closed) {
    const auto same = [](const Point& from, const Point& to) {
        return run_between(from, to) < kLeastSpacing;
    };
    points.erase(std::unique(points.begin(), points.end(), same), points.end());
    if (closed && same(points.back(), points.front())) points.pop_back();
    if (closed) points.push_back(points.front());
    double distance = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const double run = run_between(points[index - 1], points[index]);
        distance += run;
        points[index].distance =
            std::max(static_cast<float>(distance), std::nextafter(points[index - 1].distance, INFINITY));
        for (Point* end : {&points[index - 1], &points[index]}) {
            end->along_x = static_cast<float>((points[index].x - points[index - 1].x) / run);
            end->along_y = static_cast<float>((points[index].y - points[index - 1].y) / run);
        }
    }
    with_neighbours(
        points, closed, [&](std::size_t index, const Point& before, const Point& at, const Point& after) {
            const double arrival = std::atan2(at.y - before.y, at.x - before.x);
            const double turn =
                std::remainder(std::atan2(after.y - at.y, after.x - at.x) - arrival, 2 * std::numbers::pi);
            const double back = run_between(before, at);
            const double on = run_between(at, after);
            const double curvature = 2 * turn / (back + on);
            double from_arrival = back / 2;
            if (!closed && index == 0) from_arrival = -back / 2;
            if (!closed && index == points.size() - 1) from_arrival += on;
            points[index].along_x = static_cast<float>(std::cos(arrival + curvature * from_arrival));
            points[index].along_y = static_cast<float>(std::sin(arrival + curvature * from_arrival));
            points[index].curvature = static_cast<float>(curvature);
        });
}

/// Over about the road's width, since a suspension soaks up anything shorter.
void measure_hills(Points& points, bool closed) {
    const Line line = Parts::line(points, closed, 0);
    for (Point& point : points) {
        const float reach = bounded((point.room_left + point.room_right) / 2, 1e-3F, line.length() / 2);
        const float middle = closed ? point.distance : bounded(point.distance, reach, line.length() - reach);
        const auto height = [&](float on) { return Parts::spot(line, middle + on, 0)[&Point::z]; };
        point.slope = bounded((height(reach) - height(-reach)) / (2 * reach), -100, 100);
        point.dip = bounded((height(reach) - 2 * height(0) + height(-reach)) / squared(reach), -1e3F, 1e3F);
    }
}

Points road_points(std::span<const BakedRoadPoint> road, bool closed, const format::Track& track) {
    Points points;
    for (const BakedRoadPoint& point : road) {
        points.push_back({.x = point.x - track.origin_x,
                          .y = point.y - track.origin_y,
                          .z = point.z,
                          .room_left = point.left,
                          .room_right = point.right,
                          .bank = point.bank,
                          .grip = point.grip});
    }
    trace(points, closed);
    for (Point& point : points) point.road_distance = point.distance;
    measure_hills(points, closed);
    return points;
}

/// Fills in the road distances, and gives each point's foot on the road.
std::vector<Foot> lay_on(const Line& road, Points& points, bool closed, const Foot& start) {
    const float lap = Parts::lap_length(road);
    std::vector<Foot> feet;
    Foot at = start;
    float unwrapped = closed ? shorter_way(start.distance, lap) : start.distance;
    for (Point& point : points) {
        const Foot next = Parts::follow(road, plan_x(point), plan_y(point), at.distance, at.index);
        // Whole laps are counted apart, so that rounding does not add up.
        unwrapped += shorter_way(next.distance - at.distance, lap);
        if (lap > 0) unwrapped = next.distance + lap * std::round((unwrapped - next.distance) / lap);
        point.road_distance = feet.empty() ? unwrapped : std::max(unwrapped, (&point - 1)->road_distance);
        feet.push_back(at = next);
    }
    return feet;
}

Points line_points(const BakedLine& line, const Line& road, const format::Track& track) {
    Points points;
    if (line.points.empty()) return points;
    for (const BakedLinePoint& point : line.points)
        points.push_back(
            {.x = point.x - track.origin_x, .y = point.y - track.origin_y, .speed = point.speed});
    trace(points, road.closed());
    const Point& first = points.front();
    const std::vector<Foot> feet =
        lay_on(road, points, road.closed(), Parts::follow(road, plan_x(first), plan_y(first), 0, 0));
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Foot& at = feet[index];
        Point& point = points[index];
        point.room_left = at[&Point::room_left] - at.offset;
        point.room_right = at[&Point::room_right] + at.offset;
        point.bank = at[&Point::bank];
        point.z = at[&Point::z] - at.offset * std::tan(point.bank);
        point.slope = at[&Point::slope];
        point.dip = at[&Point::dip];
        point.grip = at[&Point::grip];
    }
    return points;
}

/// The limit holds wherever any of the lane is off the road.
Points pit_points(const BakedTrack& baked, const Line& road, const format::Track& track, const Car& car) {
    if (baked.pit_lane.size() < 2) return {};
    Points points = road_points(baked.pit_lane, false, track);
    const Point& first = points.front();
    const Foot entry = Parts::search(road, {plan_x(first), first.z, -plan_y(first)},
                                     std::atan2(first.along_y, first.along_x));
    const std::vector<Foot> feet = lay_on(road, points, false, entry);
    for (std::size_t index = 0; index < points.size(); ++index)
        points[index].speed =
            baked.pit_speed_limit * (feet[index].clearance() < points[index].room_left ? 1 : 1.5F);
    const std::vector<float> speeds = SpeedPlanner(points, false, 0, car).plan({&kPitEffort, 1});
    for (std::size_t index = 0; index < points.size(); ++index) points[index].speed = speeds[index];
    return points;
}

/// Tuning says little about a stretch that the racing line takes flat out, so none counts above the median.
std::vector<Effort> side_efforts(std::vector<Effort> efforts) {
    for (float Effort::* share : {&Effort::cornering, &Effort::braking}) {
        std::vector<float> shares;
        for (const Effort& effort : efforts) shares.push_back(effort.*share);
        std::ranges::sort(shares);
        const float median = std::min(1.0F, shares[shares.size() / 2]);
        for (Effort& effort : efforts) effort.*share = kSideLineEffort * std::min(effort.*share, median);
    }
    return efforts;
}

/// Where each normal of the racing line meets a side line.
void pair_up(const Points& racing, const Line& side, std::span<const float> targets,
             std::span<format::Lane> lanes) {
    for (std::size_t index = 0; index < racing.size(); ++index) {
        const Point& point = racing[index];
        Foot at = Parts::foot(side, side.distance_abreast(point.road_distance), 0);
        const float width = point.room_left + point.room_right;
        const auto facing = [&] { return at.along_x * point.along_x + at.along_y * point.along_y; };
        for (int step = 0; step < 8; ++step) {
            const float ahead =
                (at.x - plan_x(point)) * point.along_x + (at.y - plan_y(point)) * point.along_y;
            at = Parts::foot(side,
                             at.distance - bounded(ahead / std::max(0.5F, facing()), -width / 4, width / 4),
                             at.index);
        }
        lanes[2 * index] = {
            .offset = (at.y - plan_y(point)) * point.along_x - (at.x - plan_x(point)) * point.along_y,
            .turn =
                bounded(std::atan2(point.along_x * at.along_y - point.along_y * at.along_x, facing()), -1, 1),
            .curvature = at[&Point::curvature],
            .target = mix(targets[at.index], targets[at.index + 1], at.share)};
    }
}

format::Class add_class(const BakedTrack& baked, std::uint32_t index, const Line& road,
                        const format::Track& track, AssetWriter& writer) {
    const BakedClass& source = baked.classes[index];
    Car car = source.car;
    car.grip = source.grip;
    const float lap = Parts::lap_length(road);
    const std::vector<Effort> efforts =
        source.driver.efforts.empty() ? std::vector{kCautiousEffort} : source.driver.efforts;
    const Points racing = line_points(source.racing, road, track);
    const std::vector<float> targets = SpeedPlanner(racing, road.closed(), lap, car).plan(efforts);
    std::vector<format::Lane> lanes;
    for (std::size_t point = 0; point < racing.size(); ++point)
        lanes.insert(lanes.end(), 2, {.curvature = racing[point].curvature, .target = targets[point]});
    for (const bool left : {true, false}) {
        const Points side = line_points(left ? source.left : source.right, road, track);
        if (side.empty()) continue;
        pair_up(racing, Parts::line(side, road.closed(), lap),
                SpeedPlanner(side, road.closed(), lap, car).plan(side_efforts(efforts)),
                std::span(lanes).subspan(left ? 0 : 1));
        writer.add(left ? format::kLeft : format::kRight, side, index);
    }
    writer.add(format::kGrip, source.grip, index);
    writer.add(format::kRacing, racing, index);
    writer.add(format::kPit, pit_points(baked, road, track, car), index);
    writer.add(format::kTargets, targets, index);
    writer.add(format::kLanes, lanes, index);
    const auto seconds = [](double time) { return static_cast<float>(time); };
    return {{},
            car.mass,
            car.power,
            car.drag,
            car.top_speed,
            car.width,
            car.length,
            car.wheelbase,
            car.mass_height,
            car.front_weight,
            car.max_steer,
            car.peak_slip,
            static_cast<std::uint32_t>(car.drive),
            source.driver.gains.value_or(default_gains(car)),
            seconds(source.racing.lap_time),
            seconds(source.first_guess_lap_time),
            seconds(source.driver.lap_time),
            seconds(source.left.lap_time),
            seconds(source.right.lap_time),
            seconds(source.driver.untuned_lap_time)};
}

}  // namespace

void add_track(const BakedTrack& baked, AssetWriter& writer) {
    StringPool strings;
    format::Track track{.name = strings.add(baked.name),
                        .flags = baked.closed ? format::kClosed : 0U,
                        .margin = baked.margin,
                        .pit_speed_limit = baked.pit_lane.empty() ? 0 : baked.pit_speed_limit};
    const BakedRoadPoint& start = baked.road.front();
    if (std::hypot(start.x, start.y) > kFurthestForFloats) {
        track.origin_x = std::round(start.x);
        track.origin_y = std::round(start.y);
    }
    const Points road = road_points(baked.road, baked.closed, track);
    const Line line = Parts::line(road, baked.closed, baked.closed ? road.back().distance : 0);
    std::vector<format::Class> classes;
    for (std::uint32_t index = 0; index < baked.classes.size(); ++index) {
        classes.push_back(add_class(baked, index, line, track, writer));
        classes.back().id = strings.add(baked.classes[index].id);
    }
    writer.add(format::kText, strings.text());
    writer.add(format::kTrack, std::span(&track, 1));
    writer.add(format::kRoad, road);
    writer.add(format::kClasses, classes);
}

Bytes write_track(const BakedTrack& track) {
    AssetWriter writer(format::kKind, format::kVersion);
    add_track(track, writer);
    return writer.finish();
}

}  // namespace ovenbird::race
