// The handles that move and turn a selection. They keep their size on the screen.
#pragma once

#include <QPainter>

#include "editor/viewport/viewport.h"

namespace ovenbird::editor {

enum class GizmoPart : std::uint8_t {
    x,
    y,
    z,
    free,  ///< Over the surface, or with that snap off in a level plane.
    turn,  ///< About +Y.
};

struct Gizmo {
    Vec3 origin;
    bool turns = false;

    void paint(QPainter& painter, const Camera& camera, std::optional<GizmoPart> lit) const;
    /// Never `free`: that is a drag of the thing itself.
    std::optional<GizmoPart> part_at(const Camera& camera, QPointF point) const;
    /// A point on the screen at which a part can be taken hold of.
    QPointF grip(const Camera& camera, GizmoPart part) const;
};

/// One drag of a point. It snaps as the viewport is set to, and Ctrl reverses the snap to the grid.
class GizmoDrag {
public:
    /// With `follows_surface` false it ignores the surface, and moves by steps of the grid, not onto it.
    GizmoDrag(const Viewport& viewport, GizmoPart part, Vec3 origin, QPointF pressed,
              bool follows_surface = true);

    GizmoPart part() const { return part_; }
    /// X, Y and Z lock the drag to an axis, or free it again. False for any other key.
    bool lock_axis(int key);

    Vec3 position(const Pointer& pointer) const;
    /// In degrees, anticlockwise from above.
    float turn(const Pointer& pointer) const;

private:
    float along_axis(QPointF point) const;

    const Viewport& viewport_;
    GizmoPart part_;
    Vec3 origin_;
    QPointF pressed_;
    bool follows_surface_;
};

}  // namespace ovenbird::editor
