#include "editor/plot/curve_editor.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

constexpr double kReach = 8;  // Pixels.

/// A power of ten that gives from 100 to 1000 steps.
double grid_of(Interval range) {
    return std::pow(10, std::floor(std::log10(range.high - range.low)) - 2);
}

double value_at(const QList<QPointF>& points, double x) {
    const auto next = std::ranges::upper_bound(points, x, {}, &QPointF::x);
    if (next == points.begin()) return points.front().y();
    if (next == points.end()) return points.back().y();
    const QPointF last = *(next - 1);
    return std::lerp(last.y(), next->y(), (x - last.x()) / (next->x() - last.x()));
}

/// Douglas and Peucker's, by the error in y.
QList<QPointF> simplified(const QList<QPointF>& points, double tolerance) {
    if (points.size() < 3) return points;
    const auto error = [&](QPointF point) {
        return std::abs(point.y() - value_at({points.front(), points.back()}, point.x()));
    };
    const auto worst = std::ranges::max_element(points, {}, error);
    if (error(*worst) <= tolerance) return {points.front(), points.back()};
    const qsizetype split = worst - points.begin();
    return simplified(points.first(split + 1), tolerance) +
           simplified(points.sliced(split), tolerance).sliced(1);
}

struct Shape {
    const char* name;
    double (*of)(double);
};
constexpr Shape kShapes[] = {
    {"Straight", [](double x) { return x; }},
    {"Slow Start", [](double x) { return x * x * x; }},
    {"Fast Start", [](double x) { return 1 - (1 - x) * (1 - x) * (1 - x); }},
    {"S Curve", [](double x) { return x * x * x * (10 + x * (6 * x - 15)); }},
    {"Bell", [](double x) { return 16 * x * x * (1 - x) * (1 - x); }},
};

}  // namespace

CurveEditor::CurveEditor() {
    setFixedHeight(170);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setToolTip(
        "Drag a point, click to add one, or double-click to remove one. Drag from anywhere else to draw. "
        "Right-click for ready shapes.");
}

void CurveEditor::show_curve(const QList<QPointF>& points, const QString& input_name,
                             std::optional<double> input) {
    if (held_ || !stroke_.empty()) return;
    points_ = points;
    std::ranges::stable_sort(points_, {}, &QPointF::x);
    input_name_ = input_name;
    input_ = input;
    x_range_ = {points_.front().x(), points_.back().x()};
    if (x_range_.high - x_range_.low < 1e-6 * std::max(1.0, std::abs(x_range_.low)))
        x_range_.high = x_range_.low + std::max(1.0, std::abs(x_range_.low));
    const auto [lowest, highest] = std::ranges::minmax(points_, {}, &QPointF::y);
    y_range_ = {std::min(0.0, lowest.y()), std::max(1.0, highest.y())};
    show_points(points_);
}

void CurveEditor::show_points(const QList<QPointF>& points) {
    Series line{.points = {points.begin(), points.end()}};
    line.points.emplace_back(x_range_.high, points.back().y());
    const QString title =
        input_ ? QString("now %1 → %2").arg(*input_, 0, 'g', 3).arg(value_at(points, *input_), 0, 'g', 3)
               : "";
    show_chart({.title = title, .x_label = input_name_, .y_range = y_range_, .series = {line}});
}

void CurveEditor::finish(const QList<QPointF>& points) {
    held_.reset();
    stroke_.clear();
    show_curve(points, input_name_, input_);
    on_change(QList(points_));
}

QPointF CurveEditor::from_pixels(QPointF position) const {
    const QPointF low = to_pixels({x_range_.low, y_range_.low});
    const QPointF high = to_pixels({x_range_.high, y_range_.high});
    const auto along = [](Interval range, double share) {
        const double grid = grid_of(range);
        return std::clamp(std::round(std::lerp(range.low, range.high, share) / grid) * grid, range.low,
                          range.high);
    };
    return {along(x_range_, (position.x() - low.x()) / (high.x() - low.x())),
            along(y_range_, (position.y() - low.y()) / (high.y() - low.y()))};
}

std::optional<qsizetype> CurveEditor::point_at(QPointF position) const {
    const auto away = [&](QPointF point) { return QLineF(position, to_pixels(point)).length(); };
    const auto nearest = std::ranges::min_element(points_, {}, away);
    return away(*nearest) <= kReach ? std::optional(nearest - points_.begin()) : std::nullopt;
}

QList<QPointF> CurveEditor::with_stroke() const {
    QList<QPointF> points = points_;
    points.removeIf(
        [&](QPointF point) { return point.x() >= stroke_.front().x() && point.x() <= stroke_.back().x(); });
    points += simplified(stroke_, 0.015 * (y_range_.high - y_range_.low));
    std::ranges::stable_sort(points, {}, &QPointF::x);
    return points;
}

void CurveEditor::paintEvent(QPaintEvent* event) {
    Plot::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (input_ && std::isfinite(*input_)) {
        const double x = std::clamp(*input_, x_range_.low, x_range_.high);
        painter.setPen(QPen(theme().good, 1.5));
        painter.drawLine(to_pixels({x, y_range_.low}), to_pixels({x, y_range_.high}));
    }
    painter.setPen(QPen(theme().panel, 1));
    for (qsizetype index = 0; stroke_.empty() && index < points_.size(); ++index) {
        painter.setBrush(index == held_ ? theme().accent : theme().text);
        painter.drawEllipse(to_pixels(points_[index]), 4, 4);
    }
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || points_.empty()) return;
    held_ = point_at(event->position());
    if (!held_) stroke_ = {from_pixels(event->position())};
    update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    if (points_.empty()) return;
    const QPointF point = from_pixels(event->position());
    if (held_) {
        // The ends stay where they are, since they set the range.
        QPointF& moved = points_[*held_];
        const bool is_inner = *held_ > 0 && *held_ + 1 < points_.size();
        if (is_inner && point.x() > points_[*held_ - 1].x() && point.x() < points_[*held_ + 1].x())
            moved.setX(point.x());
        moved.setY(point.y());
        show_points(points_);
    } else if (!stroke_.empty()) {
        if (point.x() > stroke_.back().x()) stroke_.append(point);
        if (point.x() < stroke_.front().x()) stroke_.prepend(point);
        show_points(with_stroke());
    } else {
        setCursor(point_at(event->position()) ? Qt::SizeAllCursor : Qt::CrossCursor);
    }
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && (held_ || !stroke_.empty()))
        finish(held_ ? QList(points_) : with_stroke());
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<qsizetype> index = points_.empty() ? std::nullopt : point_at(event->position());
    if (!index || *index == 0 || *index + 1 == points_.size()) return;
    finish(points_.first(*index) + points_.sliced(*index + 1));
}

void CurveEditor::contextMenuEvent(QContextMenuEvent* event) {
    constexpr int kSamples = 20;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Shape& shape : kShapes) {
        menu->addAction(shape.name, this, [this, of = shape.of] {
            QList<QPointF> points;
            for (int sample = 0; sample <= kSamples; ++sample) {
                const double share = static_cast<double>(sample) / kSamples;
                points.append(
                    {std::lerp(x_range_.low, x_range_.high, share), std::round(of(share) * 100) / 100});
            }
            finish(simplified(points, 0.015));
        });
    }
    menu->addSeparator();
    menu->addAction("Turn Upside Down", this, [this] {
        QList<QPointF> points = points_;
        for (QPointF& point : points) point.setY(y_range_.low + y_range_.high - point.y());
        finish(points);
    });
    menu->popup(event->globalPos());
}

}  // namespace ovenbird::editor
