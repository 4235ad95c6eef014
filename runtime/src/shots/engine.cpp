#include "runtime/src/shots/engine.h"

#include <new>

#include "runtime/src/shots/geometry.h"

namespace ovenbird::shots {
namespace {

constexpr double kGravity = 9.81;
/// A speed or a slip under this is none.
constexpr double kStill = 1e-9;
/// A ball that collides again within this time is being pressed against something.
constexpr double kPressedTime = 0.01;
constexpr double kPressedParting = 0.005;
constexpr double kFreeParting = 1e-6;

/// The least and greatest of start + speed * t + bend * t², from 0 to `horizon`.
void extent(double start, double speed, double bend, double horizon, double& low, double& high) {
    const double end = start + (speed + bend * horizon) * horizon;
    low = lesser(start, end);
    high = greater(start, end);
    if (speed * (speed + 2 * bend * horizon) >= 0) return;
    const double turn = start - square(speed) / (4 * bend);
    low = lesser(low, turn);
    high = greater(high, turn);
}

bool is_touching(double gap) {
    return gap < kSkin && gap > -2 * kAllowedOverlap;
}

}  // namespace

Path Engine::Body::path_from(double time) const {
    const double passed = time - since;
    return {path.at(passed), path.speed + path.bend * (2 * passed), path.bend};
}

void Engine::Body::enclose(double horizon) {
    extent(path.start.x, path.speed.x, path.bend.x, horizon, low.x, high.x);
    extent(path.start.y, path.speed.y, path.bend.y, horizon, low.y, high.y);
}

Velocity Engine::velocity_at(const Body& body, double time) const {
    const double passed = time - body.since;
    const Point linear = body.path.speed + body.path.bend * (2 * passed);
    const double lost = table_.spec().spin_deceleration * table_.spec().ball_radius * passed;
    return {linear, body.motion == Motion::sliding ? body.roll - body.path.bend * (5 * passed) : linear,
            std::copysign(greater(std::abs(body.side) - lost, 0), body.side)};
}

void Engine::launch(std::uint32_t ball, Point position, const Velocity& velocity) {
    const TableSpec& spec = table_.spec();
    Body& body = bodies_[ball];
    outcome_.layout.balls[ball].position = position;
    body.since = now_;
    body.roll = velocity.roll;
    body.side = velocity.side;
    const Point slip = velocity.linear - velocity.roll;
    const bool slides = dot(slip, slip) > square(kStill);
    if (!slides && dot(velocity.linear, velocity.linear) <= square(kStill)) {
        const bool spins = std::abs(body.side) > kStill;
        body.path = {position};
        body.low = body.high = position;
        body.motion = spins ? Motion::spinning : Motion::resting;
        body.own_type = EventType::rest;
        body.own_time =
            spins ? now_ + std::abs(body.side) / (spec.spin_deceleration * spec.ball_radius) : kNever;
        return;
    }
    const Point opposed = slides ? slip : velocity.linear;
    const double size = length(opposed);
    const double braking = (slides ? spec.sliding_friction : spec.rolling_friction) * kGravity;
    body.path = {position, velocity.linear, opposed * (-0.5 * braking / size)};
    body.motion = slides ? Motion::sliding : Motion::rolling;
    body.own_type = slides ? EventType::roll : EventType::rest;
    double horizon = find_rail(body, size / (slides ? 3.5 * braking : braking));
    if (spec.pockets) {
        const double corner = Geometry::jaw(table_, false).rail_end + spec.ball_radius;
        const double side = Geometry::jaw(table_, true).rail_end;
        for (const std::uint32_t first : {0U, 3U}) {
            const double from_rail = first == 0 ? body.low.x : spec.width - body.high.x;
            if (from_rail >= corner) continue;
            if (body.low.y < corner) horizon = find_pocket(body, first, horizon);
            if (body.high.y > spec.length - corner) horizon = find_pocket(body, first + 2, horizon);
            if (from_rail < spec.ball_radius - 10 * kSkin && body.low.y < spec.length / 2 + side &&
                body.high.y > spec.length / 2 - side) {
                horizon = find_pocket(body, first + 1, horizon);
            }
        }
    }
    body.own_time = now_ + horizon;
}

double Engine::find_rail(Body& body, double horizon) const {
    const TableSpec& spec = table_.spec();
    const Path& path = body.path;
    const double whole = horizon;
    const auto test = [&](Point normal, double limit) {
        const bool long_rail = normal.y == 0;
        const auto is_straight_at = [&](Point position) {
            return Geometry::is_straight(table_, long_rail, long_rail ? position.y : position.x);
        };
        const double gap = limit - dot(path.start, normal);
        const double time = meet_line(gap, -dot(path.speed, normal), -dot(path.bend, normal),
                                      is_touching(gap) && is_straight_at(path.start));
        // Of two rails at one instant the first tested is hit first, whichever way rounding fell.
        if (time >= horizon - (horizon < whole ? 1e-12 : 0) || !is_straight_at(path.at(time))) return;
        horizon = time;
        body.own_type = EventType::cushion;
        body.normal = normal;
    };
    body.enclose(horizon);
    const double radius = spec.ball_radius;
    if (body.low.x < radius) test({-1, 0}, -radius);
    if (body.high.x > spec.width - radius) test({1, 0}, spec.width - radius);
    if (body.low.y < radius) test({0, -1}, -radius);
    if (body.high.y > spec.length - radius) test({0, 1}, spec.length - radius);
    if (horizon < whole) body.enclose(horizon);
    return horizon;
}

double Engine::find_pocket(Body& body, std::uint32_t pocket, double horizon) const {
    const PocketFrame frame = Geometry::frame(table_, pocket);
    const PocketSpec& spec = Geometry::pocket_spec(table_, pocket);
    const Geometry::Jaw& jaw = Geometry::jaw(table_, is_side_pocket(pocket));
    const double reach = spec.jaw_radius + table_.spec().ball_radius;
    const Path path{frame.point(body.path.start), frame.vector(body.path.speed),
                    frame.vector(body.path.bend)};
    const auto take = [&](double time, EventType type, Point normal) {
        if (time >= horizon) return false;
        horizon = time;
        body.own_type = type;
        body.pocket = pocket;
        body.normal = turned(frame.axis, normal);
        return true;
    };
    const double to_drop = spec.shelf - path.start.x;
    take(meet_line(to_drop, -path.speed.x, -path.bend.x, to_drop < kSkin), EventType::pocket, {});
    for (const double half : {1.0, -1.0}) {
        const Point centre{jaw.centre.x, jaw.centre.y * half};
        const Point facing{jaw.facing.x, jaw.facing.y * half};
        const Point normal = left_of(facing) * half;
        const Path relative{path.start - centre, path.speed, path.bend};
        const double gap = -dot(relative.start, normal) - reach;
        const double time = meet_line(gap, -dot(path.speed, normal), -dot(path.bend, normal),
                                      is_touching(gap) && dot(relative.start, facing) >= 0);
        if (time < horizon && dot(relative.at(time), facing) >= 0) take(time, EventType::jaw, normal);
        if (take(meet_circle(relative, reach, horizon), EventType::jaw, {}))
            body.obstacle = frame.mouth + turned(frame.axis, centre);
    }
    return horizon;
}

void Engine::find_partner(std::uint32_t ball) {
    Body& body = bodies_[ball];
    body.partner = kNone;
    body.partner_time = kNever;
    if (body.motion == Motion::pocketed) return;
    const double diameter = 2 * table_.spec().ball_radius;
    const Point reach{diameter + kSkin, diameter + kSkin};
    const Point low = body.low - reach;
    const Point high = body.high + reach;
    const Path own = body.path_from(now_);
    for (std::uint32_t index = 0; index < count_; ++index) {
        const Body& other = bodies_[index];
        // One test, since each of the four is too hard to predict.
        const double apart = greater(greater(other.low.x - high.x, low.x - other.high.x),
                                     greater(other.low.y - high.y, low.y - other.high.y));
        if (apart > 0 || index == ball || !(body.moves() || other.moves())) continue;
        const double horizon = lesser(lesser(body.own_time, other.own_time), body.partner_time) - now_;
        const Path theirs = other.path_from(now_);
        const double time =
            now_ + meet_circle({theirs.start - own.start, theirs.speed - own.speed, theirs.bend - own.bend},
                               diameter, horizon);
        if (time >= body.partner_time) continue;
        body.partner_time = time;
        body.partner = index;
    }
}

void Engine::look_ahead(std::uint32_t changed, std::uint32_t also_changed) {
    double earliest = kNever;
    next_ = kNone;
    for (std::uint32_t ball = 0; ball < count_; ++ball) {
        const Body& body = bodies_[ball];
        if (ball == changed || ball == also_changed || body.partner == changed ||
            body.partner == also_changed)
            find_partner(ball);
        const double time = lesser(body.own_time, body.partner_time);
        if (time >= earliest) continue;
        earliest = time;
        next_ = ball;
    }
}

void Engine::strike(const Layout& layout, const Cue& cue) {
    now_ = 0;
    count_ = layout.count;
    outcome_ = {.layout = layout};
    for (std::uint32_t ball = 0; ball < count_; ++ball) {
        const Ball& given = layout.balls[ball];
        const Point box = given.on_table() ? given.position : Point{kNever, kNever};
        new (&bodies_[ball]) Body{.path = {given.position},
                                  .motion = given.on_table() ? Motion::resting : Motion::pocketed,
                                  .last_contact = -kNever,
                                  .own_time = kNever,
                                  .low = box,
                                  .high = box,
                                  .partner_time = kNever,
                                  .partner = kNone};
    }
    const Point linear = direction(cue.aim) * cue.speed;
    launch(0, layout.balls[0].position, {linear, linear * (2.5 * cue.top), 2.5 * cue.side * cue.speed});
    look_ahead(0, 0);
}

double Engine::least_parting(Body& body) const {
    const bool pressed = now_ - body.last_contact < kPressedTime;
    body.last_contact = now_;
    return pressed ? kPressedParting : kFreeParting;
}

void Engine::hit_ball(Event& event) {
    // The lower number goes first, whichever of the two foresaw it.
    const std::uint32_t partner = bodies_[next_].partner;
    event.type = EventType::ball;
    event.ball = next_ < partner ? next_ : partner;
    event.other = next_ < partner ? partner : next_;
    Body& first = bodies_[event.ball];
    Body& second = bodies_[event.other];
    event.position = first.path_from(now_).start;
    const Point theirs = second.path_from(now_).start;
    const Point normal = unit(theirs - event.position);
    Velocity one = velocity_at(first, now_);
    Velocity other = velocity_at(second, now_);
    event.speed = dot(one.linear - other.linear, normal);
    collide_balls(table_.spec(), one, other, normal, greater(least_parting(first), least_parting(second)));
    launch(event.ball, event.position, one);
    launch(event.other, theirs, other);
    if (outcome_.first_hit != kNone) return;
    outcome_.first_hit = event.other;
    outcome_.departure = unit(other.linear);
}

void Engine::hit_own(Event& event) {
    Body& body = bodies_[next_];
    Velocity velocity = velocity_at(body, now_);
    event.type = body.own_type;
    event.ball = next_;
    event.position = body.path_from(now_).start;
    if (event.type == EventType::pocket) {
        event.other = body.pocket;
        event.speed = length(velocity.linear);
        launch(next_, event.position, {});
        body.motion = Motion::pocketed;
        body.low = body.high = {kNever, kNever};
        outcome_.layout.balls[next_].pocket = body.pocket;
        outcome_.potted |= 1U << next_;
        return;
    }
    if (event.type == EventType::roll) {
        velocity.roll = velocity.linear;
        event.speed = length(velocity.linear);
    } else if (event.type == EventType::rest) {
        velocity = {.side = body.motion == Motion::spinning ? 0 : velocity.side};
    } else {
        const Point normal = body.normal == Point{} ? unit(body.obstacle - event.position) : body.normal;
        event.speed = dot(velocity.linear, normal);
        collide_cushion(table_, velocity, normal, least_parting(body));
        if (event.type == EventType::jaw) event.other = body.pocket;
        (event.type == EventType::jaw ? outcome_.jawed : outcome_.banked) |= 1U << next_;
    }
    launch(next_, event.position, velocity);
    if (event.type == EventType::roll || event.type == EventType::rest) {
        if (body.motion == Motion::spinning) event.type = EventType::spin;
        if (body.motion == Motion::resting) event.type = EventType::rest;
    }
}

void Engine::stop_all() {
    for (std::uint32_t ball = 0; ball < count_; ++ball) {
        if (bodies_[ball].motion != Motion::pocketed) launch(ball, bodies_[ball].path_from(now_).start, {});
    }
    outcome_.settled = false;
    next_ = kNone;
}

Event Engine::step() {
    now_ = next_time();
    Event event{.time = now_};
    if (bodies_[next_].partner_time <= bodies_[next_].own_time) {
        hit_ball(event);
    } else {
        hit_own(event);
    }
    outcome_.duration = now_;
    look_ahead(event.ball, event.type == EventType::ball ? event.other : event.ball);
    if (++outcome_.event_count == kMaxEvents && !at_rest()) stop_all();
    return event;
}

const Outcome& Engine::finish() {
    while (!at_rest()) step();
    return outcome_;
}

BallState Engine::ball(std::uint32_t index, double time) const {
    if (index >= count_) return {};
    const Body& body = bodies_[index];
    const Velocity velocity = velocity_at(body, time);
    const double radius = table_.spec().ball_radius;
    return {body.motion,
            body.path_from(time).start,
            velocity.linear,
            {-velocity.roll.y / radius, velocity.roll.x / radius, velocity.side / radius}};
}

}  // namespace ovenbird::shots
