#include "editor/viewport/viewport.h"

#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QPainter>
#include <QSlider>

#include "editor/shell/opengl.h"
#include "editor/shell/theme.h"
#include "editor/viewport/renderer.h"

namespace ovenbird::editor {
namespace {

constexpr float kSliderStepsPerMetre = 20;

Pointer pointer_of(const QMouseEvent& event) {
    return {event.position(), event.modifiers()};
}

float to_millimetre(float metres) {
    return static_cast<float>(std::round(double{metres} * 1000) / 1000) + 0.0F;  // Adding 0 turns -0 into 0.
}

void paint_compass(QPainter& painter, const Camera& camera, QPointF centre) {
    std::array<std::size_t, 3> far_to_near{0, 1, 2};
    std::ranges::sort(far_to_near, std::greater{},
                      [&](std::size_t axis) { return dot(kAxes[axis], camera.forward()); });
    QFont font = painter.font();
    font.setPixelSize(10);
    font.setBold(true);
    painter.setFont(font);
    for (const std::size_t axis : far_to_near) {
        const QPointF tip =
            centre + QPointF(dot(kAxes[axis], camera.right()), -dot(kAxes[axis], camera.up())) * 25;
        painter.setPen(QPen(axis_colour(axis), 2));
        painter.setBrush(axis_colour(axis));
        painter.drawLine(centre, tip);
        painter.drawEllipse(tip, 6.5, 6.5);
        painter.setPen(QColor(0x14161a));
        painter.drawText(QRectF(tip - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, QString("XYZ")[axis]);
    }
}

}  // namespace

class Viewport::Canvas : public QOpenGLWidget {
public:
    explicit Canvas(Viewport& viewport) : QOpenGLWidget(&viewport), viewport_(viewport) {
        setFormat(opengl_format());
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

    ~Canvas() override {
        disconnect(context_end_);
        drop_renderer();
    }

private:
    void drop_renderer() {
        makeCurrent();
        renderer_.reset();
        doneCurrent();
    }

    void initializeGL() override {
        renderer_ = std::make_unique<Renderer>();
        viewport_.why_blank_ = renderer_->error();
        context_end_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Canvas::drop_renderer);
    }

    void paintGL() override {
        std::vector<Layer> layers = viewport_.layers();
        const auto tool_drawing = std::make_shared<Drawing>();
        viewport_.tool_->draw(*tool_drawing);
        layers.push_back({tool_drawing});
        viewport_.tool_is_drawn_ = !is_empty(tool_drawing->bounds);
        renderer_->draw({viewport_.camera_, layers, viewport_.cut_, viewport_.snapping.grid_step,
                         static_cast<float>(devicePixelRatioF())});
    }

    Viewport& viewport_;
    std::unique_ptr<Renderer> renderer_;
    QMetaObject::Connection context_end_;
};

/// An ordinary widget, so that text is as sharp as anywhere else.
class Viewport::Overlay : public QWidget {
public:
    explicit Overlay(Viewport& viewport) : QWidget(&viewport), viewport_(viewport) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

private:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        viewport_.paint_over(painter);
    }

    Viewport& viewport_;
};

void ViewportTool::double_click(const Pointer& pointer) {
    press(pointer);
    release(pointer, false);
}

Viewport::Viewport() {
    setObjectName("viewport");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(200, 150);
    if (has_opengl()) {
        canvas_ = new Canvas(*this);
    } else {
        why_blank_ = "The 3D view needs OpenGL 3.3, which this display does not offer.";
    }
    overlay_ = new Overlay(*this);
    cut_slider_ = new QSlider(Qt::Vertical, this);
    cut_slider_->setToolTip("The height of the cut, in metres. All above it is hidden.");
    cut_slider_->setFocusPolicy(Qt::NoFocus);
    cut_slider_->hide();
    connect(cut_slider_, &QSlider::valueChanged, this,
            [this](int steps) { set_cut(static_cast<float>(steps) / kSliderStepsPerMetre); });
    fly_timer_.setInterval(16);
    connect(&fly_timer_, &QTimer::timeout, this, &Viewport::fly);
}

void Viewport::set_tool(ViewportTool* tool) {
    tool_->cancel();
    end_gesture();
    tool_ = tool != nullptr ? tool : &no_tool_;
    redraw();
}

void Viewport::redraw() {
    if (canvas_ != nullptr) canvas_->update();
    overlay_->update();
}

// A pointer that only passes over a large level must not draw it again.
void Viewport::redraw_tool() {
    Drawing drawing;
    tool_->draw(drawing);
    tool_is_drawn_ || !is_empty(drawing.bounds) ? redraw() : overlay_->update();
}

void Viewport::frame(const Box& box) {
    const std::array<Vec3, 8> corners = corners_of(box);
    if (!is_empty(box)) frame(std::vector<Vec3>(corners.begin(), corners.end()));
}

void Viewport::frame(std::vector<Vec3> points) {
    framed_ = std::move(points);
    camera_.frame(framed_);
    redraw();
}

void Viewport::camera_moved() {
    framed_.clear();
    redraw();
}

void Viewport::set_top_view(bool on) {
    camera_.set_top_view(on);
    camera_.frame(framed_);
    redraw();
}

void Viewport::set_cut(float height) {
    cut_ = height;
    const QSignalBlocker quiet(cut_slider_);
    cut_slider_->setVisible(height != kInfinity);
    if (height != kInfinity) cut_slider_->setValue(qRound(height * kSliderStepsPerMetre));
    redraw();
}

void Viewport::set_cut_range(float low, float high) {
    const QSignalBlocker quiet(cut_slider_);
    cut_slider_->setRange(qFloor(low * kSliderStepsPerMetre), qCeil(high * kSliderStepsPerMetre) + 1);
}

bool Viewport::snaps_to_grid(Qt::KeyboardModifiers keys) const {
    return snapping.to_grid != keys.testFlag(Qt::ControlModifier);
}

float Viewport::snapped(float coordinate, Qt::KeyboardModifiers keys) const {
    return to_millimetre(
        snaps_to_grid(keys) ? std::round(coordinate / snapping.grid_step) * snapping.grid_step : coordinate);
}

float Viewport::snapped_angle(float degrees, Qt::KeyboardModifiers keys) const {
    const float step = snaps_to_grid(keys) ? 15 : 1;
    return std::round(std::remainder(degrees, 360.0F) / step) * step + 0.0F;
}

Vec3 Viewport::dropped(Vec3 point) const {
    constexpr float kStepUp = 1;
    constexpr float kLongestFall = 3;
    const std::optional<Vec3> ground = surface({point + kAxes[1] * kStepUp, {0, -1, 0}});
    if (ground && point.y - ground->y <= kLongestFall) point.y = to_millimetre(ground->y);
    return point;
}

std::optional<Vec3> Viewport::place(const Pointer& pointer, float height, bool on_surface) const {
    const Ray ray = camera_.ray(pointer.position);
    const std::optional<Vec3> ground = on_surface ? surface(ray) : std::nullopt;
    const std::optional<Vec3> point = ground ? ground : at_height(ray, height);
    if (!point) return std::nullopt;
    const Vec3 placed{snapped(point->x, pointer.keys), to_millimetre(point->y),
                      snapped(point->z, pointer.keys)};
    return ground && snaps_to_grid(pointer.keys) ? dropped(placed) : placed;
}

Vec3 Viewport::anchor_at(QPointF point) const {
    const Ray ray = camera_.ray(point);
    return surface(ray).value_or(ray.at(dot(camera_.target() - ray.origin, camera_.forward()) /
                                        dot(ray.direction, camera_.forward())));
}

bool Viewport::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && gesture_ != Gesture::none) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::PaletteChange) redraw();
    if (event->type() == QEvent::NativeGesture) {
        const auto* pinch = static_cast<QNativeGestureEvent*>(event);
        if (pinch->gestureType() == Qt::ZoomNativeGesture) {
            camera_.zoom(anchor_at(pinch->position()), std::exp(static_cast<float>(-pinch->value())));
            camera_moved();
        }
    }
    return QWidget::event(event);
}

void Viewport::resizeEvent(QResizeEvent*) {
    camera_.set_size(size());
    camera_.frame(framed_);
    if (canvas_ != nullptr) canvas_->setGeometry(rect());
    overlay_->setGeometry(rect());
    cut_slider_->setGeometry(width() - 56, 96, 24, std::max(40, std::min(300, height() - 180)));
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    if (gesture_ != Gesture::none) return;
    button_ = event->button();
    pressed_ = last_ = event->position();
    dragged_ = false;
    if (button_ == Qt::LeftButton && !event->modifiers().testFlag(Qt::AltModifier)) {
        gesture_ = Gesture::tool;
        tool_->press(pointer_of(*event));
    } else {
        const bool pans = camera_.top_view() ||
                          (event->modifiers().testFlag(Qt::ShiftModifier) && button_ != Qt::RightButton);
        gesture_ = pans ? Gesture::pan : button_ == Qt::RightButton ? Gesture::look : Gesture::orbit;
        anchor_ = gesture_ == Gesture::look ? camera_.target() : anchor_at(pressed_);
    }
    redraw_tool();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    constexpr float kDegreesPerPixel = 0.3F;
    if (gesture_ == Gesture::none) {
        tool_->hover(pointer_of(*event));
        return redraw_tool();
    }
    dragged_ = dragged_ || (event->position() - pressed_).manhattanLength() > 4;
    if (!dragged_) return;
    const QPointF moved = event->position() - std::exchange(last_, event->position());
    const auto x = static_cast<float>(moved.x());
    const auto y = static_cast<float>(moved.y());
    if (gesture_ == Gesture::tool) {
        tool_->drag(pointer_of(*event));
        return redraw();
    }
    if (gesture_ == Gesture::pan) {
        camera_.move((camera_.up() * y - camera_.right() * x) * camera_.metres_per_pixel(anchor_));
    } else {
        camera_.orbit(gesture_ == Gesture::look ? camera_.eye() : anchor_, -x * kDegreesPerPixel,
                      y * kDegreesPerPixel);
    }
    camera_moved();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != button_ || gesture_ == Gesture::none) return;
    const bool was_tool = gesture_ == Gesture::tool;
    end_gesture();
    if (was_tool) tool_->release(pointer_of(*event), dragged_);
    if (button_ == Qt::RightButton && !dragged_ && !tool_->cancel())
        on_context_menu(event->position().toPoint());
    redraw();
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::AltModifier))
        return mousePressEvent(event);
    end_gesture();
    tool_->double_click(pointer_of(*event));
    redraw();
}

void Viewport::wheelEvent(QWheelEvent* event) {
    const float notches = static_cast<float>(event->angleDelta().y()) / 120;
    const Vec3 anchor = anchor_at(event->position());
    camera_.focus_on(anchor);
    camera_.zoom(anchor, std::pow(0.85F, notches));
    camera_moved();
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    if (gesture_ == Gesture::look) {
        held_keys_.insert(event->key());
        dragged_ = true;
        if (!fly_timer_.isActive()) {
            since_flown_.start();
            fly_timer_.start();
        }
    } else if (event->key() == Qt::Key_Escape) {
        end_gesture();
        if (!tool_->cancel()) on_escape();
    } else if (!tool_->key(event->key())) {
        return QWidget::keyPressEvent(event);
    }
    redraw();
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
    if (!event->isAutoRepeat()) held_keys_.erase(event->key());
}

void Viewport::focusOutEvent(QFocusEvent*) {
    if (gesture_ == Gesture::tool) tool_->cancel();
    end_gesture();
}

void Viewport::end_gesture() {
    gesture_ = Gesture::none;
    held_keys_.clear();
    fly_timer_.stop();
}

void Viewport::fly() {
    const auto axis = [this](int plus, int minus) {
        return static_cast<float>(int{held_keys_.contains(plus)} - int{held_keys_.contains(minus)});
    };
    const Vec3 heading = camera_.forward() * axis(Qt::Key_W, Qt::Key_S) +
                         camera_.right() * axis(Qt::Key_D, Qt::Key_A) + kAxes[1] * axis(Qt::Key_E, Qt::Key_Q);
    const float seconds = std::min(0.1F, static_cast<float>(since_flown_.restart()) / 1000);
    if (heading == Vec3{}) return;
    const float speed =
        std::max(3.0F, camera_.distance() * 0.6F) * (held_keys_.contains(Qt::Key_Shift) ? 4.0F : 1.0F);
    camera_.move(normalised(heading) * (speed * seconds));
    camera_moved();
}

void Viewport::paint_over(QPainter& painter) {
    if (!why_blank_.isEmpty()) {
        painter.fillRect(rect(), theme().canvas);
        painter.setPen(theme().text);
        painter.drawText(
            rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap,
            why_blank_ + "\nThe outline, the inspector, the problems and the other editors still work.");
        return;
    }
    const auto isolated = [&](const std::function<void()>& paint) {
        painter.save();
        paint();
        painter.restore();
    };
    isolated([&] { paint_overlay(painter); });
    isolated([&] { tool_->paint(painter); });
    isolated([&] { paint_compass(painter, camera_, QPointF(width() - 44, 44)); });
    if (cut_ != kInfinity) {
        paint_plate(painter, cut_slider_->geometry().center() + QPointF(0, cut_slider_->height() / 2.0),
                    QString("%1 m").arg(cut_, 0, 'f', 2), Qt::AlignBottom);
    }
    const QString hint =
        gesture_ == Gesture::look ? "W A S D: fly.  Q E: down and up.  Shift: faster." : tool_->hint();
    if (!hint.isEmpty()) paint_plate(painter, QPointF(width() / 2.0, height()), hint, Qt::AlignTop);
}

QRectF paint_plate(QPainter& painter, QPointF point, const QString& text, Qt::Alignment side,
                   const QColor& edge) {
    constexpr double kGap = 10;
    const QRectF view = QRectF(painter.window()).adjusted(6, 6, -6, -6);
    const double widest = std::min(view.width(), edge.isValid() ? 360.0 : view.width()) - 14;
    QRectF plate =
        painter.boundingRect(QRectF(0, 0, widest, 0), Qt::TextWordWrap, text).adjusted(-7, -3, 7, 3);
    plate.moveCenter(point);
    if (side & Qt::AlignTop) plate.moveBottom(point.y() - kGap);
    if (side & Qt::AlignBottom) plate.moveTop(point.y() + kGap);
    if (side & Qt::AlignRight) plate.moveLeft(point.x() + kGap);
    plate.moveTo(std::round(std::max(view.left(), std::min(plate.left(), view.right() - plate.width()))),
                 std::round(std::max(view.top(), std::min(plate.top(), view.bottom() - plate.height()))));
    QColor fill = theme().window;
    fill.setAlpha(225);
    painter.setBrush(fill);
    painter.setPen(edge.isValid() ? QPen(edge, 1.2) : QPen(Qt::NoPen));
    painter.drawRoundedRect(plate, 4, 4);
    painter.setPen(theme().text);
    painter.drawText(plate.adjusted(7, 3, -6, 0), Qt::TextWordWrap, text);
    return plate;
}

}  // namespace ovenbird::editor
