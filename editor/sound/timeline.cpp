#include "editor/sound/timeline.h"

#include <QMouseEvent>
#include <QPainter>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "editor/sound/path_tools.h"
#include "editor/sound/sound_figures.h"

namespace ovenbird::editor {
namespace {

constexpr int kNames = 132;  // The width of their column.
constexpr int kMargin = 14;
constexpr int kRuler = 26;
constexpr int kRow = 48;
constexpr int kKeyLane = 20;  // At the top of a row.
constexpr double kKeySize = 6;

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

/// The least of 1, 2 or 5 times a power of ten that is at least `wanted`.
double round_step(double wanted) {
    const double power = std::pow(10, std::floor(std::log10(wanted)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= wanted) return factor * power;
    }
    return 10 * power;
}

}  // namespace

Timeline::Timeline(SoundDocument& document, Player& player)
    : document_(document), player_(player), rows_bar_(new QScrollBar(Qt::Vertical, this)) {
    setObjectName("timeline");
    setFocusPolicy(Qt::ClickFocus);
    setMouseTracking(true);
    setMinimumHeight(kRuler + kRow);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setToolTip(
        plain_tooltip("Drag the ruler to scrub, and a key or a clip to retime it. Double-click a row to add "
                      "a key. Ctrl and the wheel zoom, and Shift and the wheel scroll."));
    rows_bar_->setSingleStep(kRow / 3);
    connect(rows_bar_, &QScrollBar::valueChanged, this, [this] { update(); });
}

QSize Timeline::sizeHint() const {
    return {600, kRuler + kRow * std::clamp(static_cast<int>(document_.sounds().sources.size()), 2, 4)};
}

double Timeline::x_of(double time) const {
    // Qt draws slowly, or not at all, far outside a widget.
    return std::clamp(kNames + kMargin + (time - first_) / span_ * (width() - kNames - 2 * kMargin), -50.0,
                      width() + 50.0);
}

double Timeline::time_at(double x) const {
    return first_ + (x - kNames - kMargin) / std::max(1, width() - kNames - 2 * kMargin) * span_;
}

QRect Timeline::row_rect(std::size_t source) const {
    return {0, kRuler + static_cast<int>(source) * kRow - rows_bar_->value(), width(), kRow};
}

QPoint Timeline::ruler_point(double time) const {
    return {qRound(x_of(time)), kRuler / 2};
}

QPoint Timeline::key_point(std::size_t source, double time) const {
    return {qRound(x_of(time)), row_rect(source).top() + kKeyLane / 2 + 1};
}

QPoint Timeline::clip_point(std::size_t source, double time) const {
    return {qRound(x_of(time)), row_rect(source).top() + (kKeyLane + kRow) / 2 - 2};
}

void Timeline::fit() {
    fits_ = true;
    follow();
}

void Timeline::follow() {
    const std::size_t sources = document_.sounds().sources.size();
    // The scale holds still under a drag.
    if (fits_ && gesture_ == Gesture::none) {
        double end = std::max(document_.length(), 2.0);
        for (std::size_t source = 0; source < sources; ++source)
            end = std::max(end, document_.curve(source).end());
        first_ = 0;
        span_ = end * 1.05;
        while (span_ < player_.time()) span_ *= 2;
    } else if (player_.playing() && gesture_ == Gesture::none &&
               (player_.time() < first_ || player_.time() > first_ + span_)) {
        first_ = player_.time();
    }
    rows_bar_->setRange(0, std::max(0, kRuler + static_cast<int>(sources) * kRow - height()));
    rows_bar_->setPageStep(height() - kRuler);
    rows_bar_->setVisible(rows_bar_->maximum() > 0);
    update();
}

void Timeline::resizeEvent(QResizeEvent*) {
    const int wide = rows_bar_->sizeHint().width();
    rows_bar_->setGeometry(width() - wide, kRuler, wide, height() - kRuler);
    follow();
}

std::optional<SoundElement> Timeline::element_at(QPoint point) const {
    const auto source = static_cast<std::size_t>((point.y() - kRuler + rows_bar_->value()) / kRow);
    if (point.y() < kRuler || source >= document_.sounds().sources.size()) return std::nullopt;
    SoundElement element{source};
    if (point.x() < kNames || point.y() > row_rect(source).top() + kKeyLane + 2) return element;
    double nearest = kKeySize + 2;
    const std::vector<double>& arrivals = document_.curve(source).arrivals;
    for (std::size_t key = 0; key < arrivals.size(); ++key) {
        const double away = std::abs(x_of(arrivals[key]) - point.x());
        if (away < nearest) nearest = away, element.key = key;
    }
    return element;
}

bool Timeline::is_on_clip(std::size_t index, QPoint point) const {
    const source::SoundSource& source = document_.sounds().sources[index];
    const std::shared_ptr<const Waveform> waveform = document_.preview().clip_of(source).waveform;
    const double time = time_at(point.x()) - source.clip_start;
    return waveform && point.x() > kNames && point.y() > row_rect(index).top() + kKeyLane && time >= 0 &&
           (source.loop_clip || time <= waveform->seconds());
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    pressed_ = event->pos();
    const std::optional<SoundElement> under = element_at(pressed_);
    if (!under) {
        if (pressed_.x() < kNames) return document_.select({});
        gesture_ = Gesture::scrub;
        return player_.seek(time_at(pressed_.x()), true);
    }
    held_ = *under;
    const ElementId id = document_.id_of(held_);
    if (event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier))
        return document_.toggle_selected(id);
    if (!held_.key || !document_.is_selected(id)) document_.select({id});
    if (held_.key) gesture_ = Gesture::keys;
    if (!held_.key && is_on_clip(held_.source, pressed_)) gesture_ = Gesture::clip;
}

void Timeline::drag_keys(double seconds) {
    SoundDocument::KeysBySource moving = document_.keys_of(document_.selection());
    for (const auto& [index, keys] : moving) {
        const source::SoundSource& source = before_->sources[index];
        if (!source.constant_speed) seconds = allowed_shift(source, keys, seconds);
    }
    document_.change(
        "Retime",
        [&](source::SoundFile& sounds) {
            sounds = *before_;
            for (const auto& [index, keys] : moving) {
                source::SoundSource& source = sounds.sources[index];
                if (!source.constant_speed) {
                    for (const std::size_t key : keys)
                        source.keys[key].time = std::max(0.0, rounded(source.keys[key].time + seconds));
                } else if (keys.contains(0) || keys.contains(source.keys.size() - 1)) {
                    stretch(source, keys.contains(0) ? seconds : 0,
                            keys.contains(source.keys.size() - 1) ? seconds : 0);
                } else {
                    Q_EMIT document_.message(
                        "With constant speed, only the first and the last key have a time of their own.");
                }
            }
        },
        true);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    if (gesture_ == Gesture::none) {
        const std::optional<SoundElement> under = element_at(event->pos());
        return setCursor(under && under->key ? Qt::SizeHorCursor : Qt::ArrowCursor);
    }
    if (gesture_ == Gesture::scrub) return player_.seek(time_at(event->pos().x()), true);
    if (!before_) {
        if (std::abs(event->pos().x() - pressed_.x()) < 4) return;
        before_ = document_.sounds();
        document_.begin_step(gesture_ == Gesture::keys ? "Retime" : "Move Clip");
    }
    // A reload has replaced what was being dragged.
    if (!document_.in_step()) return cancel_drag();
    const double step = round_step(std::max(0.001, (time_at(1) - time_at(0)) / 2));
    const double seconds = std::round((time_at(event->pos().x()) - time_at(pressed_.x())) / step) * step;
    if (gesture_ == Gesture::keys) return drag_keys(seconds);
    document_.change(
        "Move Clip",
        [&](source::SoundFile& sounds) {
            sounds.sources[held_.source].clip_start =
                std::max(0.0, rounded(before_->sources[held_.source].clip_start + seconds));
        },
        true);
}

void Timeline::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    if (before_) document_.end_step();
    if (!before_ && gesture_ == Gesture::keys) document_.select({document_.id_of(held_)});
    before_.reset();
    gesture_ = Gesture::none;
    follow();
}

void Timeline::cancel_drag() {
    if (before_) document_.cancel_step();
    before_.reset();
    gesture_ = Gesture::none;
    follow();
}

void Timeline::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<SoundElement> under = element_at(event->pos());
    if (!under || event->pos().x() < kNames) return mousePressEvent(event);
    if (under->key) return player_.seek(document_.curve(under->source).arrivals[*under->key]);
    add_key_on_path(document_, under->source, std::max(0.0, time_at(event->pos().x())));
}

bool Timeline::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || gesture_ == Gesture::none) return QWidget::event(event);
    event->accept();
    return true;
}

void Timeline::keyPressEvent(QKeyEvent* event) {
    event->key() == Qt::Key_Escape ? cancel_drag() : QWidget::keyPressEvent(event);
}

void Timeline::focusOutEvent(QFocusEvent*) {
    cancel_drag();
}

void Timeline::wheelEvent(QWheelEvent* event) {
    if (gesture_ != Gesture::none) return;
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        const double fixed = time_at(event->position().x());
        const double span =
            std::clamp(span_ * std::pow(0.8, notches.y()), 0.05, source::kSoundTimeRange.high);
        first_ = fixed - (fixed - first_) * span / span_;
        span_ = span;
    } else if (event->modifiers().testFlag(Qt::ShiftModifier) ||
               std::abs(notches.x()) > std::abs(notches.y())) {
        first_ -= (notches.x() + notches.y()) * span_ / 10;
    } else {
        return rows_bar_->setValue(rows_bar_->value() - qRound(notches.y() * kRow));
    }
    fits_ = false;
    first_ = std::max(first_, 0.0);
    update();
}

void Timeline::paint_ruler(QPainter& painter) const {
    painter.fillRect(0, 0, width(), kRuler, theme().window);
    const double step = round_step(time_at(64) - time_at(0));
    for (double tick = std::ceil(first_ / step * 5); x_of(tick * step / 5) < width(); ++tick) {
        const int x = qRound(x_of(tick * step / 5));
        const bool named = std::fmod(tick, 5) == 0;
        painter.fillRect(x, kRuler - (named ? 8 : 4), 1, named ? 8 : 4,
                         faded(theme().faint_text, named ? 255 : 120));
        painter.setPen(theme().faint_text);
        if (named) painter.drawText(x + 4, kRuler - 9, QString("%1 s").arg(tick * step / 5, 0, 'g', 8));
    }
    painter.setPen(theme().text);
    painter.drawText(QRect(10, 0, kNames - 12, kRuler), Qt::AlignVCenter,
                     QString("%1 / %2 s").arg(player_.time(), 0, 'f', 2).arg(document_.length(), 0, 'f', 2));
    painter.fillRect(0, kRuler - 1, width(), 1, theme().border);
}

void Timeline::paint_name(QPainter& painter, std::size_t index) const {
    const source::SoundSource& source = document_.sounds().sources[index];
    const QRect row = row_rect(index);
    if (document_.is_selected(source.id)) painter.fillRect(row, faded(theme().accent, 36));
    painter.fillRect(0, row.top() + 1, 3, kRow - 2, colour_of_source(index));
    painter.fillRect(0, row.bottom(), width(), 1, theme().border);
    const auto write = [&](const QString& text, const QColor& colour, int top) {
        painter.setPen(colour);
        painter.drawText(QRect(10, row.top() + top, kNames - 14, 20), Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(text, Qt::ElideMiddle, kNames - 14));
    };
    write(to_qt(source.id), theme().text, 5);
    write(source.clip.empty() ? "No clip" : to_qt(source.clip).section('/', -1), theme().faint_text, 23);
}

void Timeline::paint_clip(QPainter& painter, std::size_t index) const {
    const source::SoundSource& source = document_.sounds().sources[index];
    const std::shared_ptr<const Waveform> waveform = document_.preview().clip_of(source).waveform;
    if (!waveform) return;
    constexpr int kHalf = (kRow - kKeyLane) / 2 - 3;
    const int middle = clip_point(index, 0).y();
    const int first = std::max(kNames, qRound(x_of(source.clip_start)));
    const int once = qRound(x_of(source.clip_start + waveform->seconds()));
    const int last = std::min(width(), source.loop_clip ? width() : once);
    const QColor colour = colour_of_source(index);
    painter.fillRect(first, middle - kHalf - 1, std::max(0, last - first), 2 * kHalf + 3, faded(colour, 24));
    for (int x = first; x < last; ++x) {
        const int half = qRound(kHalf * waveform->peak(time_at(x) - source.clip_start,
                                                       time_at(x + 1) - source.clip_start, source.loop_clip));
        painter.fillRect(x, middle - half, 1, 2 * half + 1, faded(colour, x < once ? 200 : 95));
    }
}

void Timeline::paint_keys(QPainter& painter, std::size_t index) const {
    const source::SoundSource& source = document_.sounds().sources[index];
    const sound::Curve& curve = document_.curve(index);
    const QColor colour = colour_of_source(index);
    const double y = key_point(index, 0).y() + 0.5;
    const auto stroke = [&](double from, double to, const QPen& pen) {
        painter.setPen(pen);
        painter.drawLine(QPointF(x_of(from), y), QPointF(x_of(to), y));
    };
    if (source.repeat != sound::Repeat::once && curve.end() > curve.start())
        stroke(curve.end(), std::max(curve.end(), time_at(width())), QPen(faded(colour, 80), 1.5));
    for (std::size_t key = 0; key < source.keys.size(); ++key) {
        const double leaves = curve.arrivals[key] + source.keys[key].hold;
        if (source.keys[key].hold > 0)
            stroke(curve.arrivals[key], leaves, QPen(faded(colour, 150), 8, Qt::SolidLine, Qt::FlatCap));
        const bool jumps = source.keys[key].segment == source::SoundKey::Segment::jump;
        if (key + 1 < source.keys.size())
            stroke(leaves, curve.arrivals[key + 1], QPen(colour, 1.5, jumps ? Qt::DotLine : Qt::SolidLine));
    }
    double last_x = -kKeySize;
    for (std::size_t key = 0; key < source.keys.size(); ++key) {
        const double x = x_of(curve.arrivals[key]);
        const bool lit = document_.is_selected(source::key_id(source.id, key));
        if (!lit && x < last_x + 2) continue;
        last_x = x;
        // A key whose time is not its own is hollow.
        const bool timed = !source.constant_speed || key == 0 || key + 1 == source.keys.size();
        const QColor ink = lit ? theme().text : colour;
        painter.setPen(timed ? QPen(theme().panel, 1) : QPen(ink, 1.5));
        painter.setBrush(timed ? ink : theme().panel);
        const double size = kKeySize + (lit ? 1 : 0) + (timed ? 0.5 : -1);
        painter.drawPolygon(QPolygonF{{{x - size, y}, {x, y - size}, {x + size, y}, {x, y + size}}});
    }
}

void Timeline::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    const QRect lanes(kNames, 0, width() - kNames, height());
    const std::size_t sources = document_.sounds().sources.size();
    const int end = std::max(kNames, qRound(x_of(document_.length())));
    for (std::size_t source = 0; source < sources; ++source) {
        if (!row_rect(source).intersects(rect())) continue;
        paint_name(painter, source);
        painter.save();
        painter.setClipRect(lanes);
        paint_clip(painter, source);
        painter.fillRect(row_rect(source).adjusted(end, 0, 0, 0), faded(theme().window, 150));
        painter.setRenderHint(QPainter::Antialiasing);
        paint_keys(painter, source);
        painter.restore();
    }
    if (sources == 0) {
        painter.setPen(theme().faint_text);
        painter.drawText(lanes.adjusted(0, kRuler, 0, 0), Qt::AlignCenter,
                         "Each source gets a row here, with its clip and its keys.");
    }
    paint_ruler(painter);
    painter.fillRect(kNames - 1, 0, 1, height(), theme().border);

    const double x = std::round(x_of(player_.time())) + 0.5;
    painter.setClipRect(lanes);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().text, 1));
    painter.setBrush(theme().text);
    painter.drawLine(QPointF(x, kRuler), QPointF(x, height()));
    painter.drawPolygon(QPolygonF{{{x - 5, kRuler - 7}, {x + 5, kRuler - 7}, {x, kRuler - 1}}});
}

}  // namespace ovenbird::editor
