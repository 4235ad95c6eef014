// Dubins' paths of the form arc, line, arc. The line is the common tangent of a turning circle at each end.
#include "runtime/src/crowd/vehicle.h"

#include <algorithm>
#include <numbers>

#include "runtime/src/nav/data.h"

namespace ovenbird::crowd {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kRadians = kPi / 180;

/// On a map with x to the right and -z up, where angles run anticlockwise from x.
struct MapPose {
    explicit MapPose(const Pose& pose)
        : x(pose.position.x), y(-pose.position.z), angle((std::fmod(pose.facing, 360.0) + 90) * kRadians) {}

    /// Moves to the centre of its turning circle, which is to the left for a positive radius.
    void to_centre(double radius) {
        x -= radius * std::sin(angle);
        y += radius * std::cos(angle);
    }
    void turn(double radians, double radius) {
        to_centre(std::copysign(radius, radians));
        angle += radians;
        to_centre(-std::copysign(radius, radians));
    }

    double x;
    double y;
    double angle;
};

/// The turn to one side that changes a heading by this much, in degrees.
float turn_by(double radians, double side) {
    constexpr double kRounding = 1e-5;  // No turn at all must not become a full circle.
    const double turned = radians * side + kRounding;
    const double wrapped = turned - 2 * kPi * std::floor(turned / (2 * kPi));
    return static_cast<float>(side * std::max(wrapped - kRounding, 0.0) / kRadians);
}

/// `sides` has a bit for each arc that goes right.
std::optional<TurnPath> with_sides(const Pose& from, const Pose& to, float radius, int sides) {
    const double first = (sides & 1) != 0 ? -1 : 1;
    const double last = (sides & 2) != 0 ? -1 : 1;
    MapPose start(from);
    MapPose end(to);
    start.to_centre(first * radius);
    end.to_centre(last * radius);
    const double apart = std::hypot(end.x - start.x, end.y - start.y);
    const double across = (first - last) * radius;
    const double rounding = 1e-6 * radius;
    if (!(radius > 0) || !(apart + rounding >= std::abs(across))) return std::nullopt;
    const double straight = std::sqrt(std::max(apart * apart - across * across, 0.0));
    const double angle = apart < rounding
                             ? start.angle
                             : std::atan2(end.y - start.y, end.x - start.x) + std::atan2(across, straight);
    const TurnPath path{from, radius, turn_by(angle - start.angle, first), static_cast<float>(straight),
                        turn_by(end.angle - angle, last)};
    return std::isfinite(path.length()) && std::isfinite(from.position.y) ? std::optional(path)
                                                                          : std::nullopt;
}

float arc_length(float degrees, float radius) {
    return static_cast<float>(std::abs(degrees) * kRadians * radius);
}

bool fits(nav::Mesh mesh, nav::Location at, const TurnPath& path, float end_y, const nav::Overlay* overlay) {
    constexpr float kChordDegrees = 6;
    const auto walk = [&](float length, float chords, float& distance) {
        for (float chord = 1; chord <= chords; ++chord) {
            const nav::RayHit hit =
                mesh.raycast(at, path.at(distance + length * chord / chords).position, overlay);
            if (hit.blocked) return false;
            at = hit.end;
        }
        distance += length;
        return true;
    };
    const auto chords = [](float degrees) { return std::ceil(std::abs(degrees) / kChordDegrees); };
    float distance = 0;
    return walk(arc_length(path.first_turn, path.radius), chords(path.first_turn), distance) &&
           walk(path.straight, 1, distance) &&
           walk(arc_length(path.last_turn, path.radius), chords(path.last_turn), distance) &&
           std::abs(at.position.y - end_y) < mesh.agent().height;
}

}  // namespace

Flat direction_of(float facing) {
    return {static_cast<float>(-std::sin(facing * kRadians)),
            static_cast<float>(-std::cos(facing * kRadians))};
}

float facing_of(Flat direction) {
    return static_cast<float>(std::atan2(-double{direction.x}, -double{direction.z}) / kRadians);
}

float TurnPath::length() const {
    return arc_length(first_turn, radius) + straight + arc_length(last_turn, radius);
}

Pose TurnPath::at(float distance) const {
    MapPose pose(start);
    double left = std::max(distance, 0.0F);
    const auto take = [&](double most) {
        const double taken = std::min(left, most);
        left -= taken;
        return taken;
    };
    pose.turn(std::copysign(take(arc_length(first_turn, radius)) / radius, first_turn), radius);
    const double ahead = take(straight);
    pose.x += ahead * std::cos(pose.angle);
    pose.y += ahead * std::sin(pose.angle);
    pose.turn(std::copysign(take(arc_length(last_turn, radius)) / radius, last_turn), radius);
    return {{static_cast<float>(pose.x), start.position.y, static_cast<float>(-pose.y)},
            static_cast<float>(std::remainder(pose.angle / kRadians - 90, 360))};
}

std::optional<TurnPath> plan_turns(const Pose& from, const Pose& to, float radius) {
    std::optional<TurnPath> best;
    for (int sides = 0; sides < 4; ++sides) {
        const std::optional<TurnPath> path = with_sides(from, to, radius, sides);
        if (path && (!best || path->length() < best->length())) best = path;
    }
    return best;
}

std::optional<TurnPath> fit_turns(nav::Mesh mesh, const nav::Location& from, float facing, const Pose& to,
                                  float radius, const nav::Overlay* overlay) {
    std::optional<TurnPath> best;
    for (int sides = 0; sides < 4; ++sides) {
        const std::optional<TurnPath> path = with_sides({from.position, facing}, to, radius, sides);
        if (path && (!best || path->length() < best->length()) &&
            fits(mesh, from, *path, to.position.y, overlay))
            best = path;
    }
    return best;
}

std::optional<TurnPath> plan_turns(nav::Mesh mesh, const Pose& from, const Pose& to, float radius,
                                   const nav::Overlay* overlay) {
    const nav::Location start = mesh.nearest(from.position, {.sideways = 0}, overlay);
    return start ? fit_turns(mesh, start, from.facing, to, radius, overlay) : std::nullopt;
}

}  // namespace ovenbird::crowd
