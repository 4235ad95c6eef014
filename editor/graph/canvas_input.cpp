// How the canvas reads the mouse and the keys.
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "editor/graph/canvas.h"
#include "editor/graph/gestures.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::graph {
namespace {

constexpr double kReach = 9;  // Pixels, around ports, grips and edges.
constexpr double kSmallestZoomForHandles = 0.26;

bool is_escape(const QEvent& event) {
    return (event.type() == QEvent::KeyPress || event.type() == QEvent::ShortcutOverride) &&
           static_cast<const QKeyEvent&>(event).key() == Qt::Key_Escape;
}

}  // namespace

int Canvas::port_at(QPointF in_widget) const {
    if (mode_ != Mode::edit || zoom_ < kSmallestZoomForHandles) return Geometry::kNone;
    const QPointF point = to_scene(in_widget);
    for (int node = geometry_.node_count() - 1; node >= 0; --node) {
        const QPointF offset = (geometry_.port(node) - point) * zoom_;
        if (QPointF::dotProduct(offset, offset) <= kReach * kReach && geometry_.node(node).has_port)
            return node;
    }
    return Geometry::kNone;
}

int Canvas::grip_at(QPointF in_widget) const {
    if (mode_ != Mode::edit || zoom_ < kSmallestZoomForHandles) return Geometry::kNone;
    for (const int frame : geometry_.frames()) {
        const Node& node = geometry_.node(frame);
        const QPointF offset = to_widget(node.box.bottomRight() - QPointF(6, 6)) - in_widget;
        if (node.shape == Shape::comment && !node.locked && offset.manhattanLength() <= 2 * kReach)
            return frame;
    }
    return Geometry::kNone;
}

Id Canvas::id_at(QPointF in_widget) const {
    const QPointF point = to_scene(in_widget);
    if (const int node = geometry_.node_at(point); node >= 0) return geometry_.node(node).id;
    // From far away edges are drawn straight, and are too dense to aim at.
    if (zoom_ < kSmallestZoomForHandles) return {};
    const int edge = geometry_.edge_at(point, 0.7 * kReach / zoom_);
    return edge >= 0 ? geometry_.edge(edge).id : Id();
}

void Canvas::hover(QPointF in_widget) {
    const int port = port_at(in_widget);
    const Id id = id_at(in_widget);
    const int node = port >= 0 ? port : geometry_.find_node(id);
    const int edge = node >= 0 ? Geometry::kNone : geometry_.find_edge(id);
    const bool pressable = mode_ == Mode::run && node >= 0 && mark(id).light != Light::dimmed;
    setCursor(space_held_               ? Qt::OpenHandCursor
              : port >= 0               ? Qt::CrossCursor
              : grip_at(in_widget) >= 0 ? Qt::SizeFDiagCursor
              : pressable               ? Qt::PointingHandCursor
                                        : Qt::ArrowCursor);
    if (node == hovered_node_ && edge == hovered_edge_) return;
    hovered_node_ = node;
    hovered_edge_ = edge;
    update();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (gesture_) return;
    end_rename(true);
    framed_.reset();
    const QPointF at = event->position();
    pointer_ = at;
    const Id id = id_at(at);
    if (event->button() != Qt::LeftButton || space_held_ || mode_ == Mode::run) {
        gesture_ = pan_gesture(*this, id, space_held_ ? Qt::MiddleButton : event->button());
    } else if (const int port = port_at(at); port >= 0) {
        gesture_ = connect_gesture(*this, port);
    } else if (const int grip = grip_at(at); grip >= 0) {
        gesture_ = resize_gesture(*this, grip);
    } else if (!id.empty()) {
        const bool toggles = event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
        Ids ids = selection_;
        const bool was_selected = std::ranges::find(ids, id) != ids.end();
        if (!toggles && !was_selected) ids.clear();
        if (toggles && was_selected) std::erase(ids, id);
        if (!was_selected) ids.push_back(id);
        set_selection(ids);
        wishes.select(ids);
        if (!toggles) gesture_ = move_gesture(*this, id);
    } else {
        gesture_ =
            box_gesture(*this, event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier));
    }
    if (gesture_) gesture_->press(at, event->button());
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (!gesture_) {
        hover(event->position());
        return;
    }
    gesture_->drag(event->position(), event->modifiers());
    if (gesture_->scrolls_at_edges() && !edge_scroll_.isActive()) edge_scroll_.start();
    update();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!gesture_ || gesture_->button() != event->button()) return;
    edge_scroll_.stop();
    // The owner answers a wish with a new scene, which would cancel a gesture still in place.
    const std::unique_ptr<Gesture> gesture = std::move(gesture_);
    gesture->drag(event->position(), event->modifiers());
    gesture->finish();
    if (next_scene_) set_scene(std::move(*next_scene_));
    hover(event->position());
    update();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (mode_ == Mode::run || event->button() != Qt::LeftButton || space_held_) {
        mousePressEvent(event);
        return;
    }
    wishes.open(id_at(event->position()), QPointF((to_scene(event->position()) / kSnap).toPoint()) * kSnap);
}

void Canvas::wheelEvent(QWheelEvent* event) {
    const bool two_fingers = event->phase() != Qt::NoScrollPhase && !event->pixelDelta().isNull();
    if (two_fingers && !event->modifiers().testFlag(Qt::ControlModifier)) {
        set_view(origin_ - QPointF(event->pixelDelta()) / zoom_, zoom_);
    } else if (event->angleDelta().y() == 0) {
        set_view(origin_ - QPointF(event->angleDelta()) / zoom_, zoom_);
    } else {
        zoom_about(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
    }
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const double step = event->modifiers().testFlag(Qt::ShiftModifier) ? 5 * kSnap : kSnap;
    switch (event->key()) {
        case Qt::Key_Space:
            space_held_ = true;
            setCursor(Qt::OpenHandCursor);
            return;
        case Qt::Key_Escape:
            if (gesture_) {
                cancel_gesture();
            } else if (mode_ != Mode::edit) {
                wishes.leave();
            } else {
                set_selection({});
                wishes.select({});
            }
            return;
        case Qt::Key_Left:
            return nudge({-step, 0});
        case Qt::Key_Right:
            return nudge({step, 0});
        case Qt::Key_Up:
            return nudge({0, -step});
        case Qt::Key_Down:
            return nudge({0, step});
        default:
            QWidget::keyPressEvent(event);
    }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Space || event->isAutoRepeat()) return;
    space_held_ = false;
    unsetCursor();
}

void Canvas::nudge(QPointF offset) {
    if (gesture_) return;
    framed_.reset();
    Move move{.offset = offset};
    for (const int node : geometry_.carried_by(selected_nodes(*this)))
        move.nodes.push_back(geometry_.node(node).id);
    if (mode_ == Mode::edit && !move.nodes.empty()) {
        wishes.move(move);
    } else {
        set_view(origin_ + offset * 6 / zoom_, zoom_);
    }
}

void Canvas::cancel_gesture() {
    edge_scroll_.stop();
    if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) gesture->cancel();
    if (next_scene_) set_scene(std::move(*next_scene_));
    update();
}

void Canvas::scroll_towards_pointer() {
    if (!gesture_ || !pointer_) return;
    const auto beyond = [](double at, double size) {
        return std::clamp(at - std::clamp(at, 0.0, size), -40.0, 40.0);
    };
    const QPointF push(beyond(pointer_->x(), width()), beyond(pointer_->y(), height()));
    if (push.isNull()) return;
    set_view(origin_ + push / (2 * zoom_), zoom_);
    gesture_->drag(*pointer_, QGuiApplication::keyboardModifiers());
}

void Canvas::show_tooltip(QPoint in_widget) {
    const Id id = id_at(in_widget);
    QString text;
    if (const int node = geometry_.find_node(id); node >= 0) {
        text = (geometry_.node(node).title + u'\n' + geometry_.node(node).tooltip).trimmed();
    } else if (const int edge = geometry_.find_edge(id); edge >= 0) {
        text = geometry_.edge(edge).tooltip;
    }
    QToolTip::showText(mapToGlobal(in_widget), text.isEmpty() || gesture_ ? QString() : plain_tooltip(text),
                       this);
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && gesture_) {
        // No shortcut may edit the document under a drag.
        event->accept();
        return true;
    }
    if (event->type() == QEvent::ToolTip) {
        show_tooltip(static_cast<QHelpEvent*>(event)->pos());
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto& pinch = *static_cast<QNativeGestureEvent*>(event);
        if (pinch.gestureType() == Qt::ZoomNativeGesture) zoom_about(pinch.position(), 1 + pinch.value());
    } else if (event->type() == QEvent::Leave && !gesture_) {
        pointer_.reset();
        hovered_node_ = hovered_edge_ = Geometry::kNone;
        update();
    } else if (event->type() == QEvent::FocusOut) {
        space_held_ = false;
        cancel_gesture();
    } else if (event->type() == QEvent::FontChange) {
        painter_.reset(font());
    } else if (event->type() == QEvent::PaletteChange) {
        refresh_looks();
    }
    return QWidget::event(event);
}

bool Canvas::eventFilter(QObject*, QEvent* event) {
    if (is_escape(*event)) {
        if (event->type() == QEvent::KeyPress) end_rename(false);
        event->accept();
        return true;
    }
    if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) end_rename(true);
        // The line edit passes these on, and the canvas would move the node with them.
        return key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Up || key == Qt::Key_Down;
    }
    if (event->type() == QEvent::FocusOut &&
        static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        end_rename(true);
    }
    return false;
}

}  // namespace ovenbird::editor::graph
