#include "runtime/src/shots/geometry.h"
#include "runtime/src/shots/spec_numbers.h"

namespace ovenbird::shots {
namespace {

/// The facing is straight from here on.
double facing_start(const Geometry::Jaw& jaw) {
    return dot(jaw.centre, jaw.facing);
}

bool is_on_shelf(const Table& table, std::uint32_t pocket, Point position) {
    const PocketSpec& spec = Geometry::pocket_spec(table, pocket);
    const Geometry::Jaw& jaw = Geometry::jaw(table, is_side_pocket(pocket));
    const double radius = table.spec().ball_radius - kAllowedOverlap;
    Point local = Geometry::frame(table, pocket).point(position);
    local.y = std::abs(local.y);
    if (local.x > spec.shelf || length(local - jaw.centre) < spec.jaw_radius + radius) return false;
    if (dot(local, jaw.facing) >= facing_start(jaw))
        return cross(jaw.facing, jaw.centre - local) >= spec.jaw_radius + radius;
    return local.y < jaw.centre.y && local.x > -jaw.rail_end - table.spec().ball_radius;
}

bool is_free(const Layout& layout, std::uint32_t ball, Point position, double distance) {
    for (std::uint32_t other = 0; other < layout.count; ++other) {
        const Ball& found = layout.balls[other];
        if (other != ball && found.on_table() && length(found.position - position) < distance) return false;
    }
    return true;
}

bool is_too_narrow(const PocketSpec& pocket, double radius) {
    const Point taper = direction(pocket.taper);
    return pocket.mouth / 2 * taper.x - pocket.shelf * taper.y <= radius;
}

}  // namespace

bool Geometry::holds(const Table& table, Point position) {
    const TableSpec& spec = table.spec();
    if (!std::isfinite(position.x) || !std::isfinite(position.y)) return false;
    const double margin = spec.ball_radius - kAllowedOverlap;
    const bool past_long = position.x < margin || position.x > spec.width - margin;
    const bool past_short = position.y < margin || position.y > spec.length - margin;
    if (!spec.pockets) return !past_long && !past_short;
    if ((past_long && is_straight(table, true, position.y)) ||
        (past_short && is_straight(table, false, position.x))) {
        return false;
    }
    const double from_middle = position.y - spec.length / 2;
    const std::uint32_t row = std::abs(from_middle) <= jaw(table, true).rail_end ? 1
                              : from_middle < 0                                  ? 0
                                                                                 : 2;
    const std::uint32_t pocket = row + (position.x < spec.width / 2 ? 0 : 3);
    if (past_long || past_short) return is_on_shelf(table, pocket, position);
    return frame(table, pocket).point(position).x <= pocket_spec(table, pocket).shelf;
}

const char* describe(Fault fault) {
    switch (fault) {
        case Fault::none:
            return "no fault";
        case Fault::number_out_of_range:
            return "a number is out of its range";
        case Fault::narrow_corner_pocket:
            return "the corner pockets are narrower than a ball";
        case Fault::narrow_side_pocket:
            return "the side pockets are narrower than a ball";
        case Fault::pockets_do_not_fit:
            return "the table is too small for its balls and pockets";
        case Fault::no_cue_ball:
            return "there is no cue ball on the table";
        case Fault::too_many_balls:
            return "there are more than 22 balls";
        case Fault::ball_off_table:
            return "a ball is off the table";
        case Fault::balls_overlap:
            return "two balls overlap";
        case Fault::bad_speed:
            return "the speed is not from 0 to 30 m/s";
        case Fault::miscue:
            return "the tip is so far off centre that it would miscue";
    }
    return "an unknown fault";
}

Table::Table() : Table(TableSpec()) {}

Table::Table(const TableSpec& spec) : spec_(spec) {
    for (const bool side : {false, true}) {
        // The jaw is the circle that touches both the rail's line and the facing's.
        const PocketSpec& pocket = side ? spec.side : spec.corner;
        const Point rail = direction(side ? 90 : 135);
        const Point facing = direction(-pocket.taper);
        const Point bisector = unit(rail + facing);
        const Point offset = bisector * (pocket.jaw_radius / cross(facing, bisector));
        const double to_point = pocket.mouth / (side ? 2 : std::numbers::sqrt2);
        jaws_[side ? 1 : 0] = {Point{0, pocket.mouth / 2} + offset, facing, to_point + dot(offset, rail)};
    }
    const double sine = 2 * spec.cushion_height - 1;
    nose_ = {std::sqrt(1 - square(sine)), sine};
}

Fault Table::check(const TableSpec& spec) {
    TableSpec copy = spec;
    for (const SpecNumber& number : numbers_of(copy)) {
        if (!(*number.value >= number.low && *number.value <= number.high)) return Fault::number_out_of_range;
    }
    if (lesser(spec.width, spec.length) < 12 * spec.ball_radius) return Fault::pockets_do_not_fit;
    if (!spec.pockets) return Fault::none;
    if (is_too_narrow(spec.corner, spec.ball_radius)) return Fault::narrow_corner_pocket;
    if (is_too_narrow(spec.side, spec.ball_radius)) return Fault::narrow_side_pocket;
    const Table table(spec);
    const double corner = table.jaws_[0].rail_end + 2 * spec.ball_radius;
    const bool fits = corner <= spec.width / 2 && corner + table.jaws_[1].rail_end <= spec.length / 2;
    return fits ? Fault::none : Fault::pockets_do_not_fit;
}

Result<Table> Table::create(const TableSpec& spec) {
    if (check(spec) != Fault::none) return Status::invalid_argument;
    return Table(spec);
}

Pocket Table::pocket(std::uint32_t index) const {
    if (index >= kPocketCount || !spec_.pockets) return {};
    const auto [mouth, axis] = Geometry::frame(*this, index);
    const PocketSpec& spec = Geometry::pocket_spec(*this, index);
    const Point across = left_of(axis) * (spec.mouth / 2);
    const Point facing = Geometry::jaw(*this, is_side_pocket(index)).facing;
    return {mouth,
            axis,
            {mouth + across, mouth - across},
            {turned(axis, facing), turned(axis, {facing.x, -facing.y})},
            spec};
}

Verdict Table::check(const Layout& layout) const {
    if (layout.count > kMaxBalls) return {Fault::too_many_balls};
    if (layout.count == 0 || !layout.balls[0].on_table()) return {Fault::no_cue_ball};
    const double least = square(2 * spec_.ball_radius - kAllowedOverlap);
    for (std::uint32_t ball = 0; ball < layout.count; ++ball) {
        const Ball& own = layout.balls[ball];
        if (!own.on_table()) continue;
        if (!Geometry::holds(*this, own.position)) return {Fault::ball_off_table, ball};
        for (std::uint32_t other = 0; other < ball; ++other) {
            const Point gap = layout.balls[other].position - own.position;
            if (layout.balls[other].on_table() && dot(gap, gap) < least)
                return {Fault::balls_overlap, other, ball};
        }
    }
    return {};
}

Fault Table::check(const Cue& cue) const {
    if (!std::isfinite(cue.aim)) return Fault::number_out_of_range;
    if (!(cue.speed >= 0 && cue.speed <= kMaxSpeed)) return Fault::bad_speed;
    return length({cue.side, cue.top}) <= spec_.miscue_offset + 1e-9 ? Fault::none : Fault::miscue;
}

Layout Table::rack(std::uint32_t object_balls, Random& random) const {
    const double radius = spec_.ball_radius;
    const double pitch = 2.002 * radius;
    Layout layout;
    layout.add({spec_.width * random.uniform(0.3F, 0.7F), spec_.length / 4});
    const double apex = lesser(spec_.length * 0.75, spec_.length - 12 * radius);
    for (std::uint32_t row = 0; row < 6; ++row) {
        for (std::uint32_t place = 0; place <= row && layout.count <= object_balls; ++place) {
            // No real rack is perfect, and a perfect one would always break the same way.
            const Point play = Point{random.uniform(-1, 1), random.uniform(-1, 1)} * (0.0007 * radius);
            const Point position = play + Point{spec_.width / 2 + (place - row / 2.0) * pitch,
                                                apex + row * pitch * std::numbers::sqrt3 / 2};
            layout.add(position);
            if (!respot(layout, layout.count - 1, position)) --layout.count;
        }
    }
    return layout;
}

Layout Table::scatter(std::uint32_t object_balls, Random& random) const {
    const double radius = spec_.ball_radius;
    Layout layout;
    for (int tries = 0; tries < 2000 && layout.count <= object_balls && layout.count < kMaxBalls; ++tries) {
        const Point position{radius + (spec_.width - 2 * radius) * random.uniform(),
                             radius + (spec_.length - 2 * radius) * random.uniform()};
        if (Geometry::holds(*this, position) && is_free(layout, kNone, position, 2 * radius))
            layout.add(position);
    }
    return layout;
}

bool Table::respot(Layout& layout, std::uint32_t ball, Point wanted) const {
    if (layout.count > kMaxBalls || ball >= layout.count) return false;
    const double radius = spec_.ball_radius;
    for (int step = 0; step < 4000; ++step) {
        // Outwards along a sunflower's spiral.
        const Point tried = wanted + direction(137.507764 * step) * (0.2 * radius * std::sqrt(step));
        const Point position{within(tried.x, radius, spec_.width - radius),
                             within(tried.y, radius, spec_.length - radius)};
        if (!Geometry::holds(*this, position) || !is_free(layout, ball, position, 2 * radius)) continue;
        layout.balls[ball] = {position};
        return true;
    }
    return false;
}

}  // namespace ovenbird::shots
