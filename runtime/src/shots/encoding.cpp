#include "runtime/src/shots/encoding.h"

#include "runtime/src/shots/geometry.h"

namespace ovenbird::shots {
namespace {

/// A direction that fades to nothing as the vector does, so that it never jumps.
Point soft_unit(Point vector, double softness) {
    return vector * (1 / std::sqrt(dot(vector, vector) + square(softness)));
}

/// About 2 at a pocket, and 0 far from all. The table's middle is at the origin.
double near_pocket(Point point, Point rails) {
    const double along = std::abs(point.y);
    const double distance = square(rails.x - std::abs(point.x)) + square(lesser(along, rails.y - along));
    return 2.5 / (1 + 80 * distance) - 0.5;
}

double log_span(const Limits& limits) {
    return logarithm(static_cast<double>(limits.max_speed) / limits.min_speed);
}

}  // namespace

PotLine::PotLine(const Table& on, Point cue_ball, Point object_ball, std::uint32_t to_pocket)
    : table(&on), pocket(to_pocket), cue_position(cue_ball), object(object_ball) {
    const double radius = on.spec().ball_radius;
    const PocketFrame frame = Geometry::frame(on, pocket);
    const double half_mouth = Geometry::pocket_spec(on, pocket).mouth / 2;
    const bool side = is_side_pocket(pocket);
    // In a corner, aim where the paths of balls along the two rails cross.
    const double depth =
        greater(side ? 0 : half_mouth - radius * std::numbers::sqrt2, frame.point(object).x + radius / 2);
    const Point to_target = frame.mouth + frame.axis * depth - object;
    pocket_distance = length(to_target);
    line = to_target * (1 / pocket_distance);
    entry = dot(line, frame.axis);
    window = greater(half_mouth * (side ? entry : greater(entry, 0.7)) - 0.85 * radius, 0);
    ghost = object - line * (2 * radius);
    cue_distance = length(ghost - cue_position);
    const Point heading = unit(ghost - cue_position);
    cut = {dot(line, heading), cross(line, heading)};
    flip.x = pocket < 3 ? 1 : -1;
    flip.y = (side ? cut.y * flip.x < 0 : pocket % 3 == 2) ? -1 : 1;
}

Inputs PotLine::inputs(Point finish) const {
    const TableSpec& spec = table->spec();
    // From here on all is mirrored, centred, and measured in half lengths of the table.
    const double scale = 2 / spec.length;
    const auto place = [&](Point point) {
        return Point{(point.x - spec.width / 2) * flip.x, (point.y - spec.length / 2) * flip.y} * scale;
    };
    const Point rails = Point{spec.width / 2 - spec.ball_radius, spec.length / 2 - spec.ball_radius} * scale;
    const Point along{line.x * flip.x, line.y * flip.y};
    const double sine = cut.y * flip.x * flip.y;
    const double hand = sine / std::sqrt(square(sine) + 0.01);
    const Point tangent = left_of(along) * hand;
    const Point contact = place(ghost);
    const Point end = place(finish);
    const Point way = end - contact;
    const Point heading = soft_unit(way, 0.05);

    Inputs inputs{};
    std::size_t count = 0;
    const auto add = [&](double one, double other) {
        inputs[count++] = static_cast<float>(one);
        inputs[count++] = static_cast<float>(other);
    };
    for (const Point point : {place(cue_position), place(object), end})
        add(kPositionSpan * point.x / rails.x, kPositionSpan * point.y / rails.y);
    add(is_side_pocket(pocket) ? 1 : -1, 1.7 * sine);
    add(3 * cut.x - 2, hand);
    for (const Point vector : {along, turned(along, {cut.x, sine}), tangent, heading})
        add(1.5 * vector.x, 1.5 * vector.y);
    for (const double distance : {pocket_distance * scale, cue_distance * scale, length(way)})
        add(2 * distance - 1.5, 0.3 / (distance + 0.1) - 0.6);
    add(1.5 * dot(way, along), 1.5 * dot(way, tangent));
    add(1.5 * dot(heading, along), 1.5 * dot(heading, tangent));
    // The finish's images in the four rails show the routes by one cushion, and whether a pocket lies in
    // wait.
    for (const double rail : {-1.0, 1.0}) {
        const Point by_long = Point{2 * rail * rails.x - end.x, end.y} - contact;
        const Point by_short = Point{end.x, 2 * rail * rails.y - end.y} - contact;
        for (const Point way_by : {by_long, by_short}) {
            const Point route = soft_unit(way_by, 0.05);
            add(1.5 * dot(route, along), 1.5 * dot(route, tangent));
        }
        const double to_long = std::abs(rail * rails.x - contact.x) / (std::abs(by_long.x) + 0.01);
        const double to_short = std::abs(rail * rails.y - contact.y) / (std::abs(by_short.y) + 0.01);
        add(near_pocket(contact + by_long * to_long, rails),
            near_pocket(contact + by_short * to_short, rails));
    }
    // So may one where a stunned, a rolling and a drawn cue ball first come to a rail.
    const auto in_off = [&](double follow) {
        const Point leaving = soft_unit(along * (follow * cut.x) + left_of(along) * sine, 0.01);
        const double to_rail =
            lesser((rails.x - contact.x * std::copysign(1, leaving.x)) / (std::abs(leaving.x) + 1e-3),
                   (rails.y - contact.y * std::copysign(1, leaving.y)) / (std::abs(leaving.y) + 1e-3));
        return near_pocket(contact + leaving * to_rail, rails);
    };
    add(in_off(0), in_off(0.4));
    add(in_off(-0.3), near_pocket(end, rails));
    add(3 * sine * hand - 1.5, 1.5 * cross(along, heading));
    add(1.5 * dot(heading, soft_unit(along * (0.4 * cut.x) + left_of(along) * sine, 0.01)), 1);
    return inputs;
}

std::size_t PotLine::cell() const {
    const auto bin = [](double value, double count) {
        return static_cast<std::size_t>(within(value, 0, count - 1));
    };
    const double diagonal = length({table->spec().width, table->spec().length});
    // A side pocket closes as the ball comes in from further along the rail.
    const std::size_t kind = !is_side_pocket(pocket) ? 0 : entry > 0.8 ? 1 : entry > 0.45 ? 2 : 3;
    return ((kind * 9 + bin(cut_degrees() / 10, 9)) * 5 + bin(5 * std::sqrt(cue_distance / diagonal), 5)) *
               5 +
           bin(5 * std::sqrt(pocket_distance / diagonal), 5);
}

Cue PotLine::decode(Stroke& stroke, const Limits& limits) const {
    for (double& part : stroke) part = within(part, -16, 16);
    stroke[kSpeed] = within(stroke[kSpeed], -kSpeedSpan, kSpeedSpan);
    const double offset = length({stroke[kTop], stroke[kSide]}) * kOffsetPerUnit;
    const double most = lesser(limits.max_offset, table->spec().miscue_offset);
    if (offset > most) {
        stroke[kTop] *= most / offset;
        stroke[kSide] *= most / offset;
    }
    const double hand = flip.x * flip.y;
    const Point normal = turned(line, direction(stroke[kTurn] * kDegreesPerTurn * hand));
    const double aim = degrees_of(object - normal * (2 * table->spec().ball_radius) - cue_position);
    const double speed =
        limits.min_speed * exponential((stroke[kSpeed] / kSpeedSpan + 1) / 2 * log_span(limits));
    return {aim < 0 ? aim + 360 : aim, lesser(speed, limits.max_speed), stroke[kSide] * kOffsetPerUnit * hand,
            stroke[kTop] * kOffsetPerUnit};
}

std::optional<Stroke> PotLine::encode(const Cue& cue, const Limits& limits) const {
    const Point heading = direction(cue.aim);
    const double sine = cross(heading, object - cue_position) / (2 * table->spec().ball_radius);
    if (std::abs(sine) >= 1 || dot(heading, object - cue_position) <= 0 || cue.speed <= 0)
        return std::nullopt;
    return Stroke{turn_of(turned(heading, {std::sqrt(1 - square(sine)), sine})),
                  (2 * logarithm(cue.speed / limits.min_speed) / log_span(limits) - 1) * kSpeedSpan,
                  cue.top / kOffsetPerUnit, cue.side * flip.x * flip.y / kOffsetPerUnit};
}

double PotLine::turn_of(Point departure) const {
    return degrees_of({dot(line, departure), cross(line, departure)}) * flip.x * flip.y / kDegreesPerTurn;
}

}  // namespace ovenbird::shots
