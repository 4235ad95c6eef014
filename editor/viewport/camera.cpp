#include "editor/viewport/camera.h"

namespace ovenbird::editor {
namespace {

constexpr float kNearest = 0.2F;
constexpr float kFarthest = 1e5F;

}  // namespace

Camera::Camera() {
    update_axes();
}

void Camera::update_axes() {
    const float pitch = pitch_ * kRadiansPerDegree;
    right_ = top_view_ ? kAxes[0] : direction_of(yaw_ - 90);
    forward_ = top_view_ ? Vec3{0, -1, 0} : direction_of(yaw_) * std::cos(pitch) - kAxes[1] * std::sin(pitch);
    up_ = cross(right_, forward_);
}

void Camera::set_top_view(bool on) {
    top_view_ = on;
    update_axes();
}

void Camera::orbit(Vec3 pivot, float yaw, float pitch) {
    const Vec3 offset = target_ - pivot;
    const Vec3 in_view{dot(offset, right_), dot(offset, up_), dot(offset, forward_)};
    yaw_ = std::remainder(yaw_ + yaw, 360.0F);
    pitch_ = std::clamp(pitch_ + pitch, -89.0F, 89.0F);
    update_axes();
    target_ = pivot + right_ * in_view.x + up_ * in_view.y + forward_ * in_view.z;
}

void Camera::zoom(Vec3 fixed, float factor) {
    const float distance = std::clamp(distance_ * factor, kNearest, kFarthest);
    target_ = fixed + (target_ - fixed) * (distance / distance_);
    distance_ = distance;
}

void Camera::focus_on(Vec3 point) {
    if (top_view_) {
        target_.y = point.y;
        return;
    }
    const Vec3 from = eye();
    distance_ = std::clamp(depth_of(point), kNearest, kFarthest);
    target_ = from + forward_ * distance_;
}

void Camera::frame(std::span<const Vec3> points) {
    constexpr float kShareFilled = 0.9F;
    if (points.empty()) return;
    Box box = kNoBox;
    for (const Vec3 point : points) grow(box, point);
    target_ = centre(box);
    // For each pair of opposite sides, slide both inward until they touch a point. The eye is where they
    // meet.
    float distance = kNearest;
    Vec3 shift;
    const auto aspect = static_cast<float>(size_.width() / size_.height());
    for (const auto& [side, slope] :
         {std::pair(right_, kShareFilled * kHalfView * aspect), std::pair(up_, kShareFilled * kHalfView)}) {
        float high = -kInfinity;
        float low = kInfinity;
        for (const Vec3 point : points) {
            const float widening = top_view_ ? 0 : slope * dot(point - target_, forward_);
            high = std::max(high, dot(point - target_, side) - widening);
            low = std::min(low, dot(point - target_, side) + widening);
        }
        distance = std::max(distance, (high - low) / (2 * slope));
        shift = shift + side * ((high + low) / 2);
    }
    target_ = target_ + shift;
    distance_ = std::min(distance, kFarthest);
}

float Camera::metres_per_pixel(Vec3 at) const {
    return 2 * kHalfView * std::max(depth_of(at), near_plane()) / static_cast<float>(size_.height());
}

Ray Camera::ray(QPointF point) const {
    const auto x = static_cast<float>((2 * point.x() - size_.width()) / size_.height());
    const auto y = static_cast<float>(1 - 2 * point.y() / size_.height());
    const Vec3 aside = (right_ * x + up_ * y) * kHalfView;
    if (top_view_) return {target_ + aside * distance_ - forward_ * kTopViewDepth, forward_};
    return {eye(), normalised(forward_ + aside)};
}

std::optional<QPointF> Camera::project(Vec3 point) const {
    if (depth_of(point) < near_plane() / 2) return std::nullopt;
    const Vec3 offset = (point - target_) * (1 / metres_per_pixel(point));
    return QPointF(size_.width() / 2 + dot(offset, right_), size_.height() / 2 - dot(offset, up_));
}

std::optional<std::array<QPointF, 2>> Camera::project(Vec3 from, Vec3 to) const {
    if (depth_of(from) < depth_of(to)) std::swap(from, to);
    const float ahead = depth_of(from) - near_plane();
    if (ahead <= 0) return std::nullopt;
    if (const float behind = near_plane() - depth_of(to); behind > 0)
        to = from + (to - from) * (ahead / (ahead + behind));
    const std::optional<QPointF> first = project(from);
    const std::optional<QPointF> second = project(to);
    if (!first || !second) return std::nullopt;
    return std::array{*first, *second};
}

bool Camera::may_show(const Box& box, const QRectF& part) const {
    if (is_empty(box)) return false;
    const Vec3 half = (box.max - box.min) * 0.5F;
    const Vec3 middle = centre(box) - eye();
    // Each edge of the part is a plane: `side` points inward, and `pixels` is its place from the centre.
    const auto is_within = [&](Vec3 side, double pixels) {
        const auto slope = static_cast<float>(2 * kHalfView * pixels / size_.height());
        const Vec3 normal = top_view_ ? side : side - forward_ * slope;
        const float reach =
            half.x * std::abs(normal.x) + half.y * std::abs(normal.y) + half.z * std::abs(normal.z);
        return dot(middle, normal) + reach >= (top_view_ ? slope * distance_ : 0);
    };
    const QRectF centred = part.translated(-size_.width() / 2, -size_.height() / 2);
    return is_within(right_, centred.left()) && is_within(right_ * -1, -centred.right()) &&
           is_within(up_ * -1, centred.top()) && is_within(up_, -centred.bottom());
}

double distance_to(QPointF point, const std::array<QPointF, 2>& segment) {
    const QPointF along = segment[1] - segment[0];
    const double square = QPointF::dotProduct(along, along);
    const double share =
        square > 0 ? std::clamp(QPointF::dotProduct(point - segment[0], along) / square, 0.0, 1.0) : 0;
    const QPointF away = point - segment[0] - along * share;
    return std::hypot(away.x(), away.y());
}

}  // namespace ovenbird::editor
