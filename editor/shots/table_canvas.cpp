#include "editor/shots/table_canvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using shots::kNone;
using shots::Point;

constexpr int kPadding = 12;
constexpr int kCaptionHeight = 24;
constexpr QRgb kWanted = 0x7FD8FF;

QPointF to_qt_point(Point point) {
    return {point.x, point.y};
}

QPolygonF polygon_of(const shots::Polyline& points) {
    QPolygonF polygon;
    for (const Point point : points) polygon << to_qt_point(point);
    return polygon;
}

/// Its width is in pixels, whatever the scale.
QPen thin_pen(const QColor& colour, double width, Qt::PenStyle style = Qt::SolidLine) {
    QPen pen(colour, width, style, Qt::RoundCap, Qt::RoundJoin);
    pen.setCosmetic(true);
    return pen;
}

QColor ball_colour(std::uint32_t ball) {
    constexpr std::array<QRgb, 8> kColours{0xF2C230, 0x3D74E0, 0xDE4238, 0x8E55C4,
                                           0xF08A2C, 0x7BC950, 0x9C4A3A, 0x26262B};
    return ball == 0 ? QColor(0xF7F4EA) : QColor(kColours[(ball - 1) % kColours.size()]);
}

}  // namespace

QColor trail_colour(std::uint32_t ball) {
    return blend(ball_colour(ball), Qt::white, 0.45F);
}

TableCanvas::TableCanvas() {
    setObjectName("table");
    setAccessibleName("Table");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void TableCanvas::show_scene(TableScene scene) {
    if (scene.table && (!scene_.table || scene.table->spec() != scene_.table->spec()))
        shape_ = shots::shape_of(*scene.table);
    scene_ = std::move(scene);
    if (!scene_.editable || (held_ != kFinish && held_ >= scene_.layout.count)) held_ = kNone;
    update();
}

QTransform TableCanvas::transform() const {
    const shots::TableSpec spec = scene_.table.value_or(shots::Table()).spec();
    const double room = height() - kCaptionHeight;
    const double scale = std::min((width() - 2 * kPadding) / (spec.length + 2 * shape_.margin),
                                  (room - kPadding) / (spec.width + 2 * shape_.margin));
    return {
        0, scale, scale, 0, (width() - spec.length * scale) / 2, (room + kPadding - spec.width * scale) / 2};
}

Point TableCanvas::to_table(QPointF pixels) const {
    const QPointF point = transform().inverted().map(pixels);
    return {point.x(), point.y()};
}

Point TableCanvas::position_of(std::uint32_t handle) const {
    return handle == kFinish ? scene_.finish.value_or(Point()) : scene_.layout.balls[handle].position;
}

std::uint32_t TableCanvas::handle_at(Point point) const {
    if (!scene_.editable) return kNone;
    double nearest = scene_.table->spec().ball_radius + 6 / transform().m12();
    std::uint32_t found = kNone;
    for (std::uint32_t at = 0; at <= scene_.layout.count; ++at) {
        const std::uint32_t handle = at == scene_.layout.count ? kFinish : at;
        const double distance = length(position_of(handle) - point);
        if (distance >= nearest) continue;
        nearest = distance;
        found = handle;
    }
    return found;
}

std::uint32_t TableCanvas::pocket_at(Point point) const {
    for (std::uint32_t pocket = 0; pocket < shape_.holes.size() && scene_.editable; ++pocket) {
        if (length(shape_.holes[pocket].centre - point) < 1.4 * shape_.holes[pocket].radius) return pocket;
    }
    return kNone;
}

void TableCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    const Point point = to_table(event->position());
    held_ = handle_at(point);
    if (held_ != kNone) {
        held_from_ = position_of(held_);
        grip_ = held_from_ - point;
    } else if (pocket_at(point) != kNone) {
        on_pocket(pocket_at(point));
    }
}

void TableCanvas::mouseMoveEvent(QMouseEvent* event) {
    const Point point = to_table(event->position());
    if (event->buttons().testFlag(Qt::LeftButton) && held_ != kNone) return on_move(held_, point + grip_);
    setCursor(handle_at(point) != kNone   ? Qt::OpenHandCursor
              : pocket_at(point) != kNone ? Qt::PointingHandCursor
                                          : Qt::ArrowCursor);
}

void TableCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const Point point = to_table(event->position());
    held_ = kNone;
    if (scene_.editable && pocket_at(point) == kNone && handle_at(point) != kFinish)
        on_double_click(handle_at(point), point);
}

void TableCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const Point way{double(key == Qt::Key_Down) - double(key == Qt::Key_Up),
                    double(key == Qt::Key_Right) - double(key == Qt::Key_Left)};
    if (held_ != kNone && key == Qt::Key_Escape) return on_move(std::exchange(held_, kNone), held_from_);
    if (held_ == kNone || way == Point()) return QWidget::keyPressEvent(event);
    on_move(held_,
            position_of(held_) + way * (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.001 : 0.01));
}

void TableCanvas::paint_table(QPainter& painter) const {
    const shots::TableSpec& spec = scene_.table->spec();
    const auto around = [&](double margin) {
        return QRectF(0, 0, spec.width, spec.length).adjusted(-margin, -margin, margin, margin);
    };
    painter.setPen(Qt::NoPen);
    painter.fillRect(around(1.1 * shape_.cushion_depth), QColor(0x23805A));
    painter.setBrush(QColor(0x196345));
    for (const shots::Polyline& cushion : shape_.cushions) painter.drawPolygon(polygon_of(cushion));
    QPainterPath wood;
    wood.addRoundedRect(around(shape_.margin), shape_.margin / 2, shape_.margin / 2);
    wood.addRect(around(shape_.cushion_depth));
    painter.fillPath(wood, QColor(0x5A3A26));
    painter.setBrush(QColor(0xD9CBB0));
    const double inset = (shape_.margin + shape_.cushion_depth) / 2;
    const double sight = spec.ball_radius / 6;
    for (int step = 1; step < 8; ++step) {
        for (const double x : {-inset, spec.width + inset})
            painter.drawEllipse(QPointF(x, spec.length * step / 8), sight, sight);
        for (const double y : {-inset, spec.length + inset}) {
            if (step < 4) painter.drawEllipse(QPointF(spec.width * step / 4, y), sight, sight);
        }
    }
    for (const shots::MapTile& tile : scene_.tiles)
        painter.fillRect(QRectF(to_qt_point(tile.low), to_qt_point(tile.high)), QColor(tile.colour));
    painter.setBrush(QColor(0x111111));
    for (std::uint32_t pocket = 0; pocket < shape_.holes.size(); ++pocket) {
        const auto& [centre, radius] = shape_.holes[pocket];
        painter.setPen(pocket == scene_.pocket ? thin_pen(kWanted, 2.5) : Qt::NoPen);
        painter.drawEllipse(to_qt_point(centre), radius, radius);
    }
}

void TableCanvas::paint_play(QPainter& painter) const {
    const double radius = scene_.table->spec().ball_radius;
    painter.setBrush(Qt::NoBrush);
    for (const BallTrail& trail : scene_.trails) {
        painter.setPen(thin_pen(trail.colour, 1.7, trail.dashed ? Qt::DashLine : Qt::SolidLine));
        painter.drawPolyline(polygon_of(trail.points));
        painter.setPen(thin_pen(trail.colour, 1.2));
        if (trail.ends_in_ball) painter.drawEllipse(to_qt_point(trail.points.back()), radius, radius);
    }
    if (scene_.finish) {
        const QPointF centre = to_qt_point(*scene_.finish);
        painter.setPen(thin_pen(kWanted, 2));
        painter.drawEllipse(centre, 1.35 * radius, 1.35 * radius);
        for (const QPointF way :
             {QPointF(radius, 0), QPointF(-radius, 0), QPointF(0, radius), QPointF(0, -radius)})
            painter.drawLine(centre + 1.35 * way, centre + 2 * way);
    }
    painter.setPen(Qt::NoPen);
    for (std::uint32_t ball = 0; ball < scene_.layout.count; ++ball) {
        if (!scene_.layout.balls[ball].on_table()) continue;
        const QPointF centre = to_qt_point(scene_.layout.balls[ball].position);
        const QPointF light(-0.35 * radius, -0.35 * radius);
        painter.setBrush(QColor(0, 0, 0, 70));
        painter.drawEllipse(centre - light / 2, radius, radius);
        QRadialGradient shine(centre + light, 1.5 * radius);
        shine.setStops({{0, ball_colour(ball).lighter(135)},
                        {0.5, ball_colour(ball)},
                        {1, ball_colour(ball).darker(150)}});
        painter.setBrush(shine);
        painter.drawEllipse(centre, radius, radius);
    }
}

void TableCanvas::paint_labels(QPainter& painter) const {
    const auto label = [&](Point at, const QString& text, const QColor& colour) {
        painter.setPen(colour);
        painter.drawText(QRectF(transform().map(to_qt_point(at)) - QPointF(40, 20), QSizeF(80, 40)),
                         Qt::AlignCenter, text);
    };
    for (const shots::MapTile& tile : scene_.tiles)
        label((tile.low + tile.high) * 0.5, to_qt(tile.label), QColor(0x1B1B1B));
    for (std::uint32_t pocket = 0; pocket < shape_.holes.size(); ++pocket)
        label(shape_.holes[pocket].centre, QString::number(pocket),
              pocket == scene_.pocket ? kWanted : QRgb{0x777777});
    const double radius = scene_.table->spec().ball_radius * transform().m12();
    if (radius < 7) return;
    QFont small = font();
    small.setPixelSize(static_cast<int>(1.2 * radius));
    small.setBold(true);
    painter.setFont(small);
    for (std::uint32_t ball = 1; ball < scene_.layout.count; ++ball) {
        if (scene_.layout.balls[ball].on_table())
            label(scene_.layout.balls[ball].position, QString::number(ball),
                  qGray(ball_colour(ball).rgb()) > 140 ? Qt::black : Qt::white);
    }
}

void TableCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setPen(theme().faint_text);
    if (!scene_.table) return painter.drawText(rect(), Qt::AlignCenter, scene_.caption);
    const int bottom = to_pixels({scene_.table->spec().width + shape_.margin, 0}).y();
    painter.drawText(QRect(0, bottom, width(), kCaptionHeight), Qt::AlignCenter,
                     fontMetrics().elidedText(scene_.caption, Qt::ElideRight, width() - kPadding));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setTransform(transform());
    paint_table(painter);
    paint_play(painter);
    painter.resetTransform();
    paint_labels(painter);
}

}  // namespace ovenbird::editor
