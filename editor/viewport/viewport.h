// The 3D view: it moves the camera, draws the layers that it is given, and passes the left button to a tool.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>
#include <functional>
#include <set>

#include "editor/viewport/camera.h"
#include "editor/viewport/drawing.h"

class QSlider;

namespace ovenbird::editor {

struct Pointer {
    QPointF position;
    Qt::KeyboardModifiers keys;
};

class ViewportTool {
public:
    virtual ~ViewportTool() = default;

    virtual void press(const Pointer& /*pointer*/) {}
    /// Once the pointer has left the place where it was pressed.
    virtual void drag(const Pointer& /*pointer*/) {}
    virtual void release(const Pointer& /*pointer*/, bool /*dragged*/) {}
    /// In place of a second press and its release.
    virtual void double_click(const Pointer& pointer);
    virtual void hover(const Pointer& /*pointer*/) {}
    /// While the button is down it gets every key, ahead of the shortcuts. True when it used the key.
    virtual bool key(int /*key*/) { return false; }
    /// Drops what is under way, after Escape or when a drag loses the keyboard. False when nothing was.
    virtual bool cancel() { return false; }

    virtual void draw(Drawing& /*drawing*/) {}
    virtual void paint(QPainter& /*painter*/) {}
    /// One line on what the mouse and the keys do now.
    virtual QString hint() const { return {}; }
};

class Viewport : public QWidget {
public:
    struct Snapping {
        bool to_surface = true;
        bool to_grid = false;
        float grid_step = 1;
    };

    Viewport();

    /// Asked for at each frame.
    std::function<std::vector<Layer>()> layers = [] { return std::vector<Layer>(); };
    /// The first surface along a ray, at or below `cut`.
    std::function<std::optional<Vec3>(const Ray&)> surface = [](const Ray&) { return std::nullopt; };
    /// Paints over the picture and below the tool.
    std::function<void(QPainter&)> paint_overlay = [](QPainter&) {};
    /// After Escape or a right click that the tool had no use for.
    std::function<void()> on_escape = [] {};
    std::function<void(QPoint)> on_context_menu = [](QPoint) {};
    Snapping snapping;

    /// Cancels the tool before it. The caller keeps it alive.
    void set_tool(ViewportTool* tool);
    /// Repaints soon.
    void redraw();

    const Camera& camera() const { return camera_; }
    /// It frames the box again when the view is resized, until the designer moves the camera.
    void frame(const Box& box);
    void frame(std::vector<Vec3> points);
    void set_top_view(bool on);

    /// Hides all above a height. Infinite for no cut.
    void set_cut(float height);
    float cut() const { return cut_; }
    /// The heights that the cut's slider spans.
    void set_cut_range(float low, float high);

    /// Where the pointer means: on the surface if there is one, or else at `height`, and snapped.
    std::optional<Vec3> place(const Pointer& pointer, float height = 0, bool on_surface = true) const;
    /// Onto a surface a step above or a short fall below, if there is one.
    Vec3 dropped(Vec3 point) const;
    /// To the grid, or else to a millimetre, which keeps files readable.
    float snapped(float coordinate, Qt::KeyboardModifiers keys) const;
    /// From -180 to 180, in steps of 15° with the grid and of 1° without.
    float snapped_angle(float degrees, Qt::KeyboardModifiers keys) const;

    /// Empty when the picture can be drawn.
    const QString& why_blank() const { return why_blank_; }

private:
    class Canvas;
    class Overlay;
    enum class Gesture : std::uint8_t { none, tool, orbit, pan, look };

    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

    /// The surface under a point of the screen, or else a point at the target's depth.
    Vec3 anchor_at(QPointF point) const;
    bool snaps_to_grid(Qt::KeyboardModifiers keys) const;
    void redraw_tool();
    void camera_moved();
    void fly();
    void end_gesture();
    void paint_over(QPainter& painter);

    Camera camera_;
    std::vector<Vec3> framed_;
    float cut_ = kInfinity;
    QString why_blank_;
    QWidget* canvas_ = nullptr;
    QWidget* overlay_;
    QSlider* cut_slider_;
    ViewportTool no_tool_;
    ViewportTool* tool_ = &no_tool_;
    bool tool_is_drawn_ = false;

    Gesture gesture_ = Gesture::none;
    Qt::MouseButton button_ = Qt::NoButton;
    QPointF pressed_;
    QPointF last_;
    bool dragged_ = false;
    Vec3 anchor_;
    std::set<int> held_keys_;
    QTimer fly_timer_;
    QElapsedTimer since_flown_;
};

/// Text on a rounded plate, kept within the view. `side` is where the plate lies from the point. Gives its
/// place.
QRectF paint_plate(QPainter& painter, QPointF point, const QString& text, Qt::Alignment side,
                   const QColor& edge = {});

}  // namespace ovenbird::editor
