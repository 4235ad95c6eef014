#include "editor/plot/plot.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

constexpr double kPadding = 8;
constexpr double kSwatch = 14;

bool is_finite(QPointF point) {
    return std::isfinite(point.x()) && std::isfinite(point.y());
}

double margin_at(const Series& series, std::size_t index) {
    return index < series.margins.size() && std::isfinite(series.margins[index]) ? series.margins[index] : 0;
}

QPen pen_of(const Series& series) {
    // Okabe and Ito's hues, which stay apart for colour-blind eyes, in a shade for each theme.
    constexpr std::array<QRgb, 6> kOnDark{0x56b4e9, 0xf0a830, 0x35c79a, 0xe08fc0, 0xf2754a, 0xd9d25a};
    constexpr std::array<QRgb, 6> kOnLight{0x0072b2, 0xc98300, 0x008f66, 0xb8558f, 0xd04a00, 0x8a8400};
    if (series.look == Series::Look::reference) return {theme().faint_text, 1.4, Qt::DashLine};
    if (series.look == Series::Look::background) return {blend(theme().panel, theme().faint_text, 0.45F), 1};
    const QColor colour(
        (theme().dark ? kOnDark : kOnLight)[static_cast<std::size_t>(series.colour) % kOnDark.size()]);
    return {colour, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QPointF place(QPointF point, const QRectF& area, Interval x, Interval y) {
    return {area.left() + area.width() * (point.x() - x.low) / (x.high - x.low),
            area.bottom() - area.height() * (point.y() - y.low) / (y.high - y.low)};
}

/// Gives it some length, so that a single value lies in the middle.
Interval widened(Interval interval) {
    const double room = std::max(1.0, std::abs(interval.low)) / 2;
    return interval.high - interval.low > 1e-9 * room ? interval
                                                      : Interval{interval.low - room, interval.low + room};
}

}  // namespace

std::vector<double> round_ticks(Interval interval, int most) {
    const double least_step = (interval.high - interval.low) / std::max(most, 1);
    if (!(least_step > 0) || !std::isfinite(least_step)) return {};
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    double step = 10 * power;
    for (const double factor : {5.0, 2.0, 1.0})
        step = factor * power >= least_step * (1 - 1e-9) ? factor * power : step;
    std::vector<double> ticks;
    const double first = std::ceil(interval.low / step - 1e-9);
    for (int index = 0; index <= most && (first + index) * step <= interval.high + step * 1e-9; ++index)
        ticks.push_back((first + index) * step + 0.0);
    return ticks;
}

Plot::Plot() {
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Plot::show_chart(Chart chart) {
    chart_ = std::move(chart);
    hovered_.reset();
    x_ = y_ = {HUGE_VAL, -HUGE_VAL};
    for (const Series& series : chart_.series) {
        for (std::size_t index = 0; index < series.points.size(); ++index) {
            const QPointF point = series.points[index];
            if (!is_finite(point)) continue;
            const double margin = margin_at(series, index);
            x_ = {std::min(x_.low, point.x()), std::max(x_.high, point.x())};
            y_ = {std::min(y_.low, point.y() - margin), std::max(y_.high, point.y() + margin)};
        }
    }
    has_points_ = x_.low <= x_.high;
    if (!has_points_) x_ = y_ = {};
    y_.high += (y_.high - y_.low) * 0.04;
    x_ = widened(x_);
    y_ = widened(chart_.y_range.value_or(y_));
    setAccessibleName(chart_.title);
    update();
}

/// Below the title, on as many lines as it takes.
std::vector<Plot::LegendEntry> Plot::legend() const {
    const QFontMetricsF metrics(font());
    std::vector<LegendEntry> entries;
    QPointF corner(kPadding, kPadding / 2 + metrics.height());
    for (const Series& series : chart_.series) {
        if (series.look == Series::Look::background || series.name.isEmpty()) continue;
        const QString text =
            metrics.elidedText(series.name, Qt::ElideRight, width() - 2 * kPadding - kSwatch - 4);
        const double length = kSwatch + 4 + metrics.horizontalAdvance(text);
        if (corner.x() > kPadding && corner.x() + length > width())
            corner = {kPadding, corner.y() + metrics.height()};
        entries.push_back({&series, text, corner});
        corner.rx() += length + kPadding;
    }
    return entries;
}

QRectF Plot::area() const {
    const QFontMetricsF metrics(font());
    const std::vector<LegendEntry> entries = legend();
    const double top = (entries.empty() ? kPadding / 2 + metrics.height() : entries.back().corner.y()) +
                       metrics.height() + kPadding;
    double labels = 0;
    for (const double tick : round_ticks(y_, 10))
        labels = std::max(labels, metrics.horizontalAdvance(y_text(tick)));
    return {QPointF(labels + kPadding + 4, top),
            QPointF(width() - 2 * kPadding, std::max(top + 1, height() - 2 * metrics.height() - 6))};
}

QPointF Plot::to_pixels(QPointF point) const {
    return place(point, area(), x_, y_);
}

QString Plot::y_text(double value) const {
    return chart_.y_as_percent ? QString::number(100 * value, 'g', 3) + "%" : QString::number(value, 'g', 5);
}

void Plot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(theme().text);
    painter.drawText(QRectF(rect()).adjusted(kPadding, kPadding / 2, 0, 0), Qt::TextSingleLine, chart_.title);
    painter.setFont(font());
    painter.setPen(theme().faint_text);
    if (!has_points_) {
        painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap, chart_.placeholder);
        return;
    }
    painter.setOpacity(chart_.dimmed ? 0.35 : 1);
    const double line = QFontMetricsF(font()).height();
    for (const LegendEntry& entry : legend()) {
        painter.setPen(pen_of(*entry.series));
        painter.drawLine(entry.corner + QPointF(0, line / 2), entry.corner + QPointF(kSwatch, line / 2));
        painter.setPen(theme().faint_text);
        painter.drawText(QRectF(entry.corner + QPointF(kSwatch + 4, 0), QSizeF(width(), line)),
                         Qt::TextSingleLine, entry.text);
    }
    paint_axes(painter);
    painter.setClipRect(area().adjusted(-2, -1, 2, 1));
    for (const auto look : {Series::Look::background, Series::Look::reference, Series::Look::line}) {
        for (const Series& series : chart_.series) {
            if (series.look == look) paint_series(painter, series, false);
        }
    }
    if (hovered_) paint_series(painter, chart_.series[hovered_->series], true);
    painter.setClipping(false);
    if (hovered_) paint_readout(painter);
}

void Plot::paint_axes(QPainter& painter) const {
    const QRectF inside = area();
    const double line = QFontMetricsF(font()).height();
    for (const double tick :
         round_ticks(y_, std::clamp(static_cast<int>(inside.height() / (1.4 * line)), 2, 10))) {
        const double y = std::floor(place({0, tick}, inside, x_, y_).y()) + 0.5;
        painter.setPen(QPen(blend(theme().panel, theme().faint_text, 0.18F), 1));
        painter.drawLine(QPointF(inside.left(), y), QPointF(inside.right(), y));
        painter.setPen(theme().faint_text);
        painter.drawText(QRectF(0, y - line / 2, inside.left() - 4, line), Qt::AlignRight, y_text(tick));
    }
    for (const double tick : round_ticks(x_, std::max(2, static_cast<int>(inside.width() / (2.5 * line))))) {
        const double x = place({tick, 0}, inside, x_, y_).x();
        painter.drawText(QRectF(x - 40, inside.bottom() + 3, 80, line), Qt::AlignHCenter,
                         QString::number(tick, 'g', 7));
    }
    painter.drawText(QRectF(inside.left(), inside.bottom() + 3 + line, inside.width(), line),
                     Qt::AlignHCenter, chart_.x_label);
}

void Plot::paint_series(QPainter& painter, const Series& series, bool hovered) const {
    const QRectF inside = area();
    QPolygonF line;
    QPolygonF band;
    for (std::size_t index = 0; index < series.points.size(); ++index) {
        const QPointF point = series.points[index];
        if (!is_finite(point)) continue;
        const QPointF margin(0, margin_at(series, index));
        line.append(place(point, inside, x_, y_));
        band.append(place(point + margin, inside, x_, y_));
        band.prepend(place(point - margin, inside, x_, y_));
    }
    QPen pen = pen_of(series);
    if (hovered && series.look == Series::Look::background) pen = QPen(theme().text, 1.8);
    if (!series.margins.empty() && !hovered) {
        QColor wash = pen.color();
        wash.setAlphaF(0.2F);
        painter.setPen(Qt::NoPen);
        painter.setBrush(wash);
        painter.drawPolygon(band);
    }
    painter.setPen(pen);
    painter.setBrush(pen.color());
    painter.drawPolyline(line);
    if (line.size() == 1) painter.drawEllipse(line.front(), 2, 2);
}

QString Plot::readout() const {
    if (!hovered_) return {};
    const Series& series = chart_.series[hovered_->series];
    const QPointF point = series.points[hovered_->point];
    const auto rounded = [this](double value) { return y_text(QString::number(value, 'g', 3).toDouble()); };
    const double margin = margin_at(series, hovered_->point);
    return QString("%1: %2%3 at %4")
        .arg(series.name, rounded(point.y()), margin > 0 ? " ± " + rounded(margin) : "",
             QString::number(point.x(), 'g', 6));
}

void Plot::paint_readout(QPainter& painter) const {
    const QPointF point = to_pixels(chart_.series[hovered_->series].points[hovered_->point]);
    const QFontMetricsF metrics(font());
    const QString text = metrics.elidedText(readout(), Qt::ElideMiddle, width() - 2 * kPadding);
    QRectF box(0, 0, metrics.horizontalAdvance(text) + kPadding, metrics.height() + 4);
    box.moveCenter(point - QPointF(0, box.height()));
    box.moveLeft(std::max(1.0, std::min(box.left(), width() - box.width() - 1)));
    painter.setOpacity(1);
    painter.setPen(theme().border);
    painter.setBrush(theme().raised);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(theme().text);
    painter.drawEllipse(point, 3, 3);
    painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, text);
}

std::optional<Plot::Spot> Plot::spot_near(QPointF position) const {
    const QRectF inside = area();
    std::optional<Spot> nearest;
    double least = 24;
    for (std::size_t series = 0; series < chart_.series.size(); ++series) {
        for (std::size_t point = 0; point < chart_.series[series].points.size(); ++point) {
            const double distance =
                QLineF(position, place(chart_.series[series].points[point], inside, x_, y_)).length();
            if (distance < least) {
                least = distance;
                nearest = Spot{series, point};
            }
        }
    }
    return nearest;
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    hovered_ = spot_near(event->position());
    update();
}

void Plot::mousePressEvent(QMouseEvent* event) {
    const std::optional<Spot> spot = spot_near(event->position());
    // A copy, since whoever hears of it may show another chart.
    const std::string id = spot ? chart_.series[spot->series].id : "";
    if (!id.empty()) on_pick(id);
}

void Plot::leaveEvent(QEvent*) {
    hovered_.reset();
    update();
}

}  // namespace ovenbird::editor
