#include "editor/viewport/gizmo.h"

#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

constexpr float kArrowStart = 16;
constexpr float kArrowEnd = 78;
constexpr float kRingRadius = 52;
constexpr double kReach = 7;

/// Nothing when it points at the eye.
std::optional<std::array<QPointF, 2>> arrow(const Camera& camera, Vec3 origin, std::size_t axis) {
    const Vec3 pixel = kAxes[axis] * camera.metres_per_pixel(origin);
    const std::optional<QPointF> start = camera.project(origin + pixel * kArrowStart);
    const std::optional<QPointF> end = camera.project(origin + pixel * kArrowEnd);
    if (!start || !end || QLineF(*start, *end).length() < 15) return std::nullopt;
    return std::array{*start, *end};
}

QPolygonF ring(const Camera& camera, Vec3 origin) {
    QPolygonF points;
    for (int degrees = 0; degrees <= 360; degrees += 9) {
        const Vec3 point = origin + direction_of(static_cast<float>(degrees)) *
                                        (kRingRadius * camera.metres_per_pixel(origin));
        if (const std::optional<QPointF> seen = camera.project(point)) points << *seen;
    }
    return points;
}

}  // namespace

void Gizmo::paint(QPainter& painter, const Camera& camera, std::optional<GizmoPart> lit) const {
    const QColor shadow(0, 0, 0, 110);
    const QColor highlight(0xffe873);
    if (turns) {
        painter.setPen(QPen(shadow, 3.5));
        painter.drawPolyline(ring(camera, origin));
        painter.setPen(lit == GizmoPart::turn ? QPen(highlight, 2.5) : QPen(QColor(255, 255, 255, 210), 1.5));
        painter.drawPolyline(ring(camera, origin));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto ends = arrow(camera, origin, axis);
        if (!ends) continue;
        const QColor colour = lit == static_cast<GizmoPart>(axis) ? highlight : axis_colour(axis);
        const QLineF shaft((*ends)[0], (*ends)[1]);
        for (const QPen& pen : {QPen(shadow, 4.5), QPen(colour, 2.5)}) {
            painter.setPen(pen);
            painter.drawLine(shaft);
        }
        const QPointF along = (shaft.p2() - shaft.p1()) / shaft.length();
        const QPointF aside(-along.y() * 5.5, along.x() * 5.5);
        const QPointF base = shaft.p2() - along * 5;
        painter.setPen(QPen(shadow, 1));
        painter.setBrush(colour);
        painter.drawPolygon(QPolygonF{shaft.p2() + along * 9, base + aside, base - aside});
    }
}

std::optional<GizmoPart> Gizmo::part_at(const Camera& camera, QPointF point) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto ends = arrow(camera, origin, axis);
        if (ends && distance_to(point, *ends) < kReach) return static_cast<GizmoPart>(axis);
    }
    const QPolygonF points = turns ? ring(camera, origin) : QPolygonF();
    for (qsizetype i = 1; i < points.size(); ++i) {
        if (distance_to(point, {points[i - 1], points[i]}) < kReach - 2) return GizmoPart::turn;
    }
    return std::nullopt;
}

QPointF Gizmo::grip(const Camera& camera, GizmoPart part) const {
    const Vec3 pixels = part == GizmoPart::turn   ? direction_of(135) * kRingRadius
                        : part == GizmoPart::free ? Vec3{}
                                                  : kAxes[static_cast<std::size_t>(part)] * kArrowEnd;
    return camera.project(origin + pixels * camera.metres_per_pixel(origin)).value_or(QPointF());
}

GizmoDrag::GizmoDrag(const Viewport& viewport, GizmoPart part, Vec3 origin, QPointF pressed,
                     bool follows_surface)
    : viewport_(viewport),
      part_(part),
      origin_(origin),
      pressed_(pressed),
      follows_surface_(follows_surface) {}

bool GizmoDrag::lock_axis(int key) {
    if (key < Qt::Key_X || key > Qt::Key_Z || part_ == GizmoPart::turn) return false;
    const auto axis = static_cast<GizmoPart>(key - Qt::Key_X);
    part_ = part_ == axis ? GizmoPart::free : axis;
    return true;
}

/// Where the axis passes nearest to the ray through the point.
float GizmoDrag::along_axis(QPointF point) const {
    const Ray ray = viewport_.camera().ray(point);
    const Vec3 axis = kAxes[static_cast<std::size_t>(part_)];
    const Vec3 across = axis - ray.direction * dot(axis, ray.direction);
    return dot(across, across) < 1e-4F ? 0 : dot(ray.origin - origin_, across) / dot(across, across);
}

Vec3 GizmoDrag::position(const Pointer& pointer) const {
    const Camera& camera = viewport_.camera();
    const bool on_surface = follows_surface_ && viewport_.snapping.to_surface;
    if (part_ == GizmoPart::turn) return origin_;
    if (part_ == GizmoPart::free) {
        // The point keeps its place beside the pointer, however it was taken hold of.
        const QPointF grip = camera.project(origin_).value_or(pressed_) - pressed_;
        return viewport_.place({pointer.position + grip, pointer.keys}, origin_.y, on_surface)
            .value_or(origin_);
    }
    Vec3 moved = origin_;
    float& coordinate = moved.*kCoordinates[static_cast<std::size_t>(part_)];
    const float step = along_axis(pointer.position) - along_axis(pressed_);
    coordinate = follows_surface_ ? viewport_.snapped(coordinate + step, pointer.keys)
                                  : coordinate + viewport_.snapped(step, pointer.keys);
    return on_surface && part_ != GizmoPart::y ? viewport_.dropped(moved) : moved;
}

float GizmoDrag::turn(const Pointer& pointer) const {
    const std::optional<Vec3> from = at_height(viewport_.camera().ray(pressed_), origin_.y);
    const std::optional<Vec3> to = at_height(viewport_.camera().ray(pointer.position), origin_.y);
    if (part_ != GizmoPart::turn || !from || !to) return 0;
    return viewport_.snapped_angle(heading_of(*to - origin_) - heading_of(*from - origin_), pointer.keys);
}

}  // namespace ovenbird::editor
