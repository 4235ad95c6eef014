// Where the 3D view looks from. Screen points are in the widget's own, device-independent pixels.
#pragma once

#include <QRectF>
#include <span>

#include "editor/viewport/space.h"

namespace ovenbird::editor {

class Camera {
public:
    /// The tangent of half the upright field of view.
    static constexpr float kHalfView = 0.4F;
    /// How far the top view sees above and below its target, in metres.
    static constexpr float kTopViewDepth = 5000;

    Camera();

    void set_size(QSizeF size) { size_ = size.expandedTo({1, 1}); }
    QSizeF size() const { return size_; }

    Vec3 target() const { return target_; }
    float distance() const { return distance_; }
    Vec3 eye() const { return target_ - forward_ * distance_; }
    Vec3 forward() const { return forward_; }
    Vec3 right() const { return right_; }
    Vec3 up() const { return up_; }
    float near_plane() const { return std::clamp(distance_ * 0.005F, 0.01F, 2.0F); }

    /// Straight down without perspective, with -Z up the screen. Leaving it restores the angles.
    void set_top_view(bool on);
    bool top_view() const { return top_view_; }

    /// In degrees. With the eye as the pivot, it looks around.
    void orbit(Vec3 pivot, float yaw, float pitch);
    void move(Vec3 offset) { target_ = target_ + offset; }
    /// Scales the distance, and keeps a point where it is on the screen.
    void zoom(Vec3 fixed, float factor);
    /// Puts the target at a point's depth. The picture stays the same.
    void focus_on(Vec3 point);
    /// Fills the view with the points, from the present direction.
    void frame(std::span<const Vec3> points);

    Ray ray(QPointF point) const;
    /// Nothing behind the camera.
    std::optional<QPointF> project(Vec3 point) const;
    /// The part of a segment that is in front of the camera.
    std::optional<std::array<QPointF, 2>> project(Vec3 from, Vec3 to) const;
    /// Whether any of the box may show within a part of the screen.
    bool may_show(const Box& box, const QRectF& part) const;
    float metres_per_pixel(Vec3 at) const;

private:
    float depth_of(Vec3 point) const { return top_view_ ? distance_ : dot(point - eye(), forward_); }
    void update_axes();

    QSizeF size_{800, 600};
    Vec3 target_;
    float distance_ = 30;
    float yaw_ = 30;
    float pitch_ = 42;
    bool top_view_ = false;
    Vec3 forward_;
    Vec3 right_;
    Vec3 up_;
};

/// From a point to a segment, on the screen.
double distance_to(QPointF point, const std::array<QPointF, 2>& segment);

}  // namespace ovenbird::editor
