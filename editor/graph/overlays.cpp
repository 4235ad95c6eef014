#include "editor/graph/overlays.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>

namespace ovenbird::editor::graph {
namespace {

QHBoxLayout& make_row(QWidget* owner) {
    auto* row = new QHBoxLayout(owner);
    row->setContentsMargins(4, 4, 4, 4);
    row->setSpacing(2);
    return *row;
}

QToolButton* add_button(QHBoxLayout& row, const QString& icon_name, const QString& tooltip,
                        std::function<void()> click) {
    auto* button = new QToolButton;
    if (!icon_name.isEmpty()) button->setIcon(icon(icon_name));
    button->setToolTip(tooltip);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    QObject::connect(button, &QToolButton::clicked, button, std::move(click));
    row.addWidget(button);
    return button;
}

bool mentions(const Node& node, const QString& word) {
    const auto has = [&](const QString& text) { return text.contains(word, Qt::CaseInsensitive); };
    return has(node.title) || has(node.detail) || has(node.tooltip) ||
           std::ranges::any_of(node.tags, [&](const Tag& tag) { return has(tag.text); });
}

}  // namespace

Overlay::Overlay(Canvas& canvas) : QWidget(&canvas), canvas_(canvas) {
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
}

void Overlay::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().border);
    painter.setBrush(theme().panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

Minimap::Minimap(Canvas& canvas) : Overlay(canvas) {
    setObjectName("minimap");
    setToolTip("Click or drag to go there.");
    setFixedSize(184, 120);
    hide();
}

void Minimap::redraw(std::span<const NodeLook> looks) {
    looks_ = looks;
    map_ = {};
}

void Minimap::draw_map() {
    const Geometry& geometry = canvas_.shown();
    const QRectF all = geometry.bounds().adjusted(-1, -1, 1, 1);
    const double scale = std::min((width() - 16) / all.width(), (height() - 16) / all.height());
    to_map_ = QTransform::fromTranslate(width() / 2.0, height() / 2.0)
                  .scale(scale, scale)
                  .translate(-all.center().x(), -all.center().y());
    map_ = QPixmap(size() * devicePixelRatioF());
    map_.setDevicePixelRatio(devicePixelRatioF());
    map_.fill(Qt::transparent);
    QPainter painter(&map_);
    const Colours colours;
    const auto spot = [&](int node, double least) {
        const QRectF box = to_map_.mapRect(geometry.node(node).box);
        return QRectF(box.topLeft(), box.size().expandedTo({least, least}));
    };
    for (const int frame : geometry.frames()) {
        painter.fillRect(spot(frame, 1), with_alpha(colours.of(geometry.node(frame).tone), 36));
    }
    for (int node = 0; node < geometry.node_count(); ++node) {
        if (!geometry.node(node).is_frame())
            painter.fillRect(spot(node, 1), colours.tint(geometry.node(node).tone, 0.6F));
    }
    for (int node = 0; node < geometry.node_count(); ++node) {
        const NodeLook& look = looks_[static_cast<std::size_t>(node)];
        if (geometry.node(node).is_frame()) continue;
        if (look.mark.alert == Alert::error) {
            painter.fillRect(spot(node, 3), colours.of(Tone::red));
        } else if (look.found || look.mark.light == Light::active) {
            painter.fillRect(spot(node, 3), colours.of(look.found ? Tone::violet : Tone::blue));
        } else if (look.mark.light == Light::ready) {
            painter.fillRect(spot(node, 2), colours.of(Tone::green));
        } else if (look.selected) {
            painter.fillRect(spot(node, 2), colours.selection);
        }
    }
}

void Minimap::paintEvent(QPaintEvent* event) {
    Overlay::paintEvent(event);
    if (map_.isNull()) draw_map();
    QPainter painter(this);
    painter.drawPixmap(0, 0, map_);
    painter.setPen(theme().accent);

    painter.drawRect(to_map_.mapRect(canvas_.visible()) & QRectF(rect()).adjusted(3, 3, -4, -4));
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    if (map_.isNull()) draw_map();
    canvas_.look_at(to_map_.inverted().map(event->position()), canvas_.zoom());
}

SearchBar::SearchBar(Canvas& canvas) : Overlay(canvas), words_(new QLineEdit), count_(new QLabel) {
    QHBoxLayout& row = make_row(this);
    words_->setObjectName("search");
    words_->setPlaceholderText("Find");
    words_->setFixedWidth(190);
    words_->installEventFilter(this);
    count_->setObjectName("search_count");
    count_->setAlignment(Qt::AlignCenter);
    count_->setMinimumWidth(fontMetrics().horizontalAdvance("000 of 000"));
    row.addWidget(words_);
    row.addWidget(count_);
    add_button(row, "find-previous", "Previous match (Shift+Enter)", [this] { go(-1); });
    add_button(row, "find-next", "Next match (Enter)", [this] { go(1); });
    add_button(row, "close", "Close (Esc)", [this] { dismiss(); });
    connect(words_, &QLineEdit::textEdited, this, [this] {
        search_again();
        if (!found_.empty()) canvas_.reveal(canvas_.shown().node(found_.front()).id);
    });
    hide();
}

void SearchBar::open() {
    show();
    words_->selectAll();
    words_->setFocus();
    search_again();
}

void SearchBar::dismiss() {
    canvas_.setFocus();
    hide();
    search_again();
}

void SearchBar::search_again() {
    const QStringList words = isHidden() ? QStringList() : words_->text().split(u' ', Qt::SkipEmptyParts);
    found_.clear();
    current_ = -1;
    for (int node = 0; node < canvas_.shown().node_count() && !words.empty(); ++node) {
        if (std::ranges::all_of(
                words, [&](const QString& word) { return mentions(canvas_.shown().node(node), word); })) {
            found_.push_back(node);
        }
    }
    count_->setText(words.empty()    ? QString()
                    : found_.empty() ? "None"
                                     : QString("%1 found").arg(found_.size()));
    on_found(words.empty() ? std::nullopt : std::optional(found_));
}

void SearchBar::go(int step) {
    const auto count = static_cast<int>(found_.size());
    if (count == 0) return;
    current_ = (std::max(current_, step < 0 ? 0 : -1) + step + count) % count;
    count_->setText(QString("%1 of %2").arg(current_ + 1).arg(count));
    const Id id = canvas_.shown().node(found_[static_cast<std::size_t>(current_)]).id;
    canvas_.reveal(id);
    canvas_.set_selection({id});
    canvas_.wishes.select({id});
}

bool SearchBar::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    const bool enter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (!enter && key.key() != Qt::Key_Escape && key.key() != Qt::Key_Up && key.key() != Qt::Key_Down)
        return false;
    event->accept();
    if (event->type() == QEvent::ShortcutOverride) return true;
    if (key.key() == Qt::Key_Escape) {
        dismiss();
    } else {
        go(key.key() == Qt::Key_Up || key.modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    }
    return true;
}

ZoomBar::ZoomBar(Canvas& canvas) : Overlay(canvas) {
    QHBoxLayout& row = make_row(this);
    add_button(row, "zoom-out", "Zoom out", [this] { canvas_.zoom_by(1 / 1.25); });
    percent_ = add_button(row, {}, "Actual size", [this] { canvas_.zoom_by(1 / canvas_.zoom()); });
    percent_->setFixedWidth(fontMetrics().horizontalAdvance("300%") + 20);
    add_button(row, "zoom-in", "Zoom in", [this] { canvas_.zoom_by(1.25); });
    add_button(row, "frame", "Show everything", [this] { canvas_.frame(); });
    show_zoom(1);
}

void ZoomBar::show_zoom(double zoom) {
    percent_->setText(QString("%1%").arg(qRound(zoom * 100)));
}

}  // namespace ovenbird::editor::graph
