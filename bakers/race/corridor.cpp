#include "bakers/race/corridor.h"

#include <tbb/parallel_for.h>

namespace ovenbird::track {
namespace {

// Lengths are in the road's unit.
constexpr double kSafety = 0.003;  // Beyond the margin, for what lies between the places that are checked.
constexpr double kLeastRoom = 0.002;
constexpr double kPinPlay = 0.03;
constexpr double kMostOfRadius = 0.6;  // Gates meet at the centre of a bend, so they stop short of it.
constexpr double kJerkPrice = 1e-5;    // Seconds for each (m/s³)² held for a second.
constexpr double kSlowSpeed = 15;      // Below it, the steering's own speed is the limit.
constexpr int kMostNudges = 40;

Point normal_at(const Road& road, const Curve& curve, std::size_t index) {
    const Chain chain = curve.chain();
    // A stage starts and ends on a line across the road.
    if (chain.is_end(index)) return (index == 0 ? road.stations().front() : road.stations().back()).normal;
    return left_of(unit_of(curve.controls[chain.next(index)] - curve.controls[chain.before(index)]));
}

/// The least room within half a span of each control.
std::vector<Room> measure_room(const Road& road, const Curve& curve, double margin, int parts) {
    const Chain chain = curve.chain();
    std::vector<Room> rooms(chain.size, {-kMaxLength, kMaxLength});
    tbb::parallel_for(std::size_t{0}, chain.size, [&](std::size_t index) {
        const auto spans = static_cast<double>(chain.spans());
        const auto narrow = [&](double place, double slack) {
            const Curve::Sample sample = curve.sample(place < 0 ? place + spans : place);
            // A bend bulges between these samples, and between the points that a reader takes on the line.
            const double bulge =
                std::abs(sample.curvature) * (slack * slack / 2 + road.unit() * road.unit() / 100);
            const Room room = road.room(sample.at, left_of(sample.direction), curve.stations[index],
                                        margin + std::min(bulge, slack), slack);
            rooms[index] = {std::max(rooms[index].low, room.low), std::min(rooms[index].high, room.high)};
        };
        for (const int way : {-1, 1}) {
            const double slack =
                norm(curve.controls[chain.at(index, way)] - curve.controls[index]) / (2 * parts);
            if (chain.at(index, way) == index) narrow(static_cast<double>(index), 0);
            for (int part = 0; part < parts / 2 && chain.at(index, way) != index; ++part)
                narrow(static_cast<double>(index) + way * (part + 0.5) / parts, slack);
        }
    });
    return rooms;
}

/// A smooth row that is nowhere below `needs`.
std::vector<double> cover(const std::vector<double>& needs, Chain chain, std::ptrdiff_t radius) {
    std::vector<double> widened(needs.size());
    for (std::size_t index = 0; index < needs.size(); ++index) {
        for (std::ptrdiff_t step = -radius; step <= radius && needs[index] > 0; ++step) {
            double& value = widened[chain.at(index, step)];
            value = std::max(value, needs[index]);
        }
    }
    return blurred(widened, chain.closed, radius);
}

}  // namespace

Corridor::Corridor(const Course& course, const Curve& around) : course_(course) {
    const double unit = course.road.unit();
    const std::vector<Room> rooms =
        measure_room(course.road, around, course.margin + 1.5 * kSafety * unit, 4);
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        Room room = rooms[index];
        const double bend = around.sample(static_cast<double>(index)).curvature;
        if (bend * room.high > kMostOfRadius && bend > 0) room.high = kMostOfRadius / bend;
        if (bend * room.low > kMostOfRadius && bend < 0) room.low = kMostOfRadius / bend;
        if (const double middle = (room.low + room.high) / 2; room.high - room.low < kLeastRoom * unit)
            room = {middle - kLeastRoom * unit / 2, middle + kLeastRoom * unit / 2};
        gates_.push_back(
            {around.controls[index], normal_at(course.road, around, index), room, around.stations[index]});
    }
    for (const Pin& pin : course.pins) hold(pin, around);
}

void Corridor::hold(const Pin& pin, const Curve& around) {
    const Road& road = course_.road;
    const double spacing = norm(gates_[1].at - gates_[0].at);
    const auto near = static_cast<std::size_t>((road.usual_width() + spacing) / road.step());
    const std::size_t stations = road.chain().size;
    for (std::size_t index = 0; index < gates_.size(); ++index) {
        Gate& gate = gates_[index];
        const std::size_t along = (gate.station + stations + near - pin.first_station) % stations;
        if (along > pin.station_count + 2 * near) continue;
        const Point at = around.sample(static_cast<double>(index)).at;
        const auto ahead = [&](Point point) { return outer(point - at, gate.normal); };
        std::optional<double> offset;
        const auto consider = [&](Point point) {
            const double across = inner(point - at, gate.normal);
            if (std::abs(across) <
                (offset ? std::abs(*offset) : gate.room.high - gate.room.low + road.usual_width()))
                offset = across;
        };
        for (std::size_t part = 0; part + 1 < pin.path.size(); ++part) {
            const double from = ahead(pin.path[part]);
            const double to = ahead(pin.path[part + 1]);
            if (from <= 0 && to > 0)
                consider(between(pin.path[part], pin.path[part + 1], from / (from - to)));
        }
        for (const Point end : {pin.path.front(), pin.path.back()}) {
            // A pin may be too short to cross any gate.
            const double length = norm(pin.path.back() - pin.path.front());
            if (!offset && length < spacing && std::abs(ahead(end)) <= 0.55 * spacing) consider(end);
        }
        if (!offset) continue;
        const double play = std::min(kPinPlay * road.unit(), (gate.room.high - gate.room.low) / 2);
        const double held = std::max(std::min(*offset, gate.room.high - play), gate.room.low + play);
        gate.room = {held - play, held + play};
    }
}

void Corridor::keep_to_side(int side, double gap) {
    for (Gate& gate : gates_) {
        const double width = gate.room.high - gate.room.low;
        const double lane = std::max(width / 2 - gap, width / 8);
        gate.room = side > 0 ? Room{gate.room.high - lane, gate.room.high}
                             : Room{gate.room.low, gate.room.low + lane};
    }
}

void Corridor::clamp(Offsets& offsets) const {
    for (std::size_t index = 0; index < gates_.size(); ++index)
        offsets[index] = std::clamp(offsets[index], gates_[index].room.low, gates_[index].room.high);
}

Curve Corridor::curve(const Offsets& offsets) const {
    Curve line{.closed = chain().closed};
    for (std::size_t index = 0; index < gates_.size(); ++index) {
        line.controls.push_back(place(offsets, index));
        line.stations.push_back(course_.road.follow(line.controls.back(), gates_[index].station));
    }
    return line;
}

void Corridor::shape(const Offsets& offsets, Lap& lap) const {
    const Chain row = chain();
    lap.nodes.resize(row.size);
    Point at = place(offsets, 0);
    Point behind = at - place(offsets, row.before(0));
    for (std::size_t index = 0; index < row.size; ++index) {
        const Point next = place(offsets, row.next(index));
        const Point ahead = next - at;
        const double stride = norm(behind + ahead) / 2;
        lap.nodes[index] = {outer(behind, ahead) / (stride * stride * stride), norm(ahead),
                            &course_.road.stations()[gates_[index].station].ground};
        at = next;
        behind = ahead;
    }
}

void Corridor::drive(const Offsets& offsets, Lap& lap) const {
    const Chain row = chain();
    shape(offsets, lap);
    lap.cost = lap.time = course_.pace.time(lap.nodes, row.closed, lap.squared_speeds);
    for (std::size_t index = 0; index < row.spans(); ++index) {
        const Node& node = lap.nodes[index];
        const double change = lap.nodes[row.next(index)].curvature - node.curvature;
        lap.cost += jerk_weight(lap.squared_speeds[index], node.length) * change * change;
    }
    if (!std::isfinite(lap.cost)) lap.cost = std::numeric_limits<double>::infinity();
}

double Corridor::jerk_weight(double squared_speed, double length) const {
    const double unit = course_.road.unit();
    const double u = squared_speed + kSlowSpeed * kSlowSpeed * unit;
    return kJerkPrice * course_.smoothness * unit * u * u * std::sqrt(u) / length;
}

Curve rounded_centre(const Road& road, double spacing) {
    Curve centre{.closed = road.chain().closed};
    for (const Station& station : road.stations()) {
        centre.stations.push_back(centre.controls.size());
        centre.controls.push_back(station.at);
    }
    const double radius =
        std::min(0.8 * road.usual_width() / road.step(), static_cast<double>(road.chain().size) / 16);
    centre.controls = blurred(centre.controls, centre.closed, static_cast<std::ptrdiff_t>(radius));
    return centre.respaced(spacing);
}

std::optional<std::size_t> keep_inside(const Course& course, Curve& curve) {
    const Road& road = course.road;
    const Chain chain = curve.chain();
    const double safety = kSafety * road.unit();
    for (int nudge = 0;; ++nudge) {
        const std::vector<Room> rooms = measure_room(road, curve, course.margin + safety, 8);
        const auto intrusion = [](const Room& room) { return std::max(room.low, -room.high); };
        const auto worst = std::ranges::max_element(rooms, {}, intrusion);
        if (intrusion(*worst) <= 0) return std::nullopt;
        if (nudge == kMostNudges) return curve.stations[static_cast<std::size_t>(worst - rooms.begin())];
        std::vector<double> to_left;
        std::vector<double> to_right;
        for (const Room& room : rooms) {
            to_left.push_back(room.low > 0 ? room.low + safety / 8 : 0);
            to_right.push_back(room.high < 0 ? safety / 8 - room.high : 0);
        }
        // Wide nudges cost no time. Narrow ones come later, for where wide ones undo each other.
        const std::ptrdiff_t radius = std::max(1, 12 - nudge);
        to_left = cover(to_left, chain, radius);
        to_right = cover(to_right, chain, radius);
        const Curve before = curve;
        for (std::size_t index = 0; index < chain.size; ++index) {
            Point& control = curve.controls[index];
            control = control + normal_at(road, before, index) * (to_left[index] - to_right[index]);
            curve.stations[index] = road.follow(control, curve.stations[index]);
        }
    }
}

TimedLine time_line(const Course& course, const Curve& curve) {
    const Trace trace = curve.trace();
    const double spans = std::max(8.0, std::round(trace.length() / course.road.unit()));
    const Chain chain{static_cast<std::size_t>(spans) + (curve.closed ? 0 : 1), curve.closed};
    const double step = trace.length() / spans;
    TimedLine line;
    std::vector<Node> nodes;
    for (std::size_t index = 0; index < chain.size; ++index) {
        const double place = trace.at(static_cast<double>(index) * step).place;
        const Curve::Sample sample = curve.sample(place);
        line.points.push_back(sample.at);
        line.stations.push_back(course.road.follow(sample.at, curve.station_near(place)));
        nodes.push_back({sample.curvature, step, &course.road.stations()[line.stations.back()].ground});
    }
    line.time = course.pace.time(nodes, curve.closed, line.speeds);
    for (double& speed : line.speeds) speed = std::sqrt(speed);
    return line;
}

}  // namespace ovenbird::track
