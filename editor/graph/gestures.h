// One press, drag and release on the canvas. A gesture previews its effect, and makes its wish when it ends.
#pragma once

#include "editor/graph/canvas.h"

namespace ovenbird::editor::graph {

class Gesture {
public:
    explicit Gesture(Canvas& canvas) : canvas_(canvas) {}
    virtual ~Gesture() = default;

    /// Both take the widget's coordinates.
    void press(QPointF at, Qt::MouseButton button);
    void drag(QPointF to, Qt::KeyboardModifiers modifiers);

    virtual void finish() = 0;
    /// Takes back the preview.
    virtual void cancel() {}
    /// Over the scene, in the widget's coordinates.
    virtual void paint(QPainter& /*painter*/, const Colours& /*colours*/) const {}
    virtual bool scrolls_at_edges() const { return dragged_; }

    Qt::MouseButton button() const { return button_; }
    int target() const { return target_; }

protected:
    /// Called once the pointer has gone too far for a click.
    virtual void follow() = 0;

    Geometry& geometry() const { return canvas_.geometry_; }
    /// From the press to the pointer, in whole steps of the grid unless Alt is held.
    QPointF snapped_offset() const;
    void select(const Ids& ids) const;

    Canvas& canvas_;
    QPointF start_;  ///< In the scene.
    QPointF now_;
    bool dragged_ = false;
    int target_ = Geometry::kNone;

private:
    Qt::MouseButton button_ = Qt::NoButton;
    Qt::KeyboardModifiers modifiers_;
};

std::vector<int> selected_nodes(const Canvas& canvas);

/// With no drag, the left button presses what is under it and the right one asks for a menu.
std::unique_ptr<Gesture> pan_gesture(Canvas& canvas, Id under, Qt::MouseButton button);
std::unique_ptr<Gesture> box_gesture(Canvas& canvas, bool adds);
/// Moves the selection. With no drag, it narrows the selection to what was grabbed.
std::unique_ptr<Gesture> move_gesture(Canvas& canvas, Id grabbed);
std::unique_ptr<Gesture> connect_gesture(Canvas& canvas, int from);
std::unique_ptr<Gesture> resize_gesture(Canvas& canvas, int comment);

}  // namespace ovenbird::editor::graph
