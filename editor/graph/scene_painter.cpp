#include "editor/graph/scene_painter.h"

#include <QFontMetrics>
#include <QPainterPath>
#include <algorithm>
#include <cmath>

namespace ovenbird::editor::graph {
namespace {

// The further out, the fewer and the larger the words.
constexpr double kDetailZoom = 0.75;  // Below it, a card leaves out its line of detail.
constexpr double kTagZoom = 0.48;     // Below it, a card shows only its title.
constexpr double kTextZoom = 0.26;    // Below it, nodes are plain blocks and edges plain lines.
constexpr double kCorner = 8;
constexpr std::size_t kMaxCachedLines = 20'000;

Tone tone_of(Light light) {
    return light == Light::ready ? Tone::green : light == Light::active ? Tone::blue : Tone::grey;
}

Tone tone_of(Alert alert) {
    return alert == Alert::error ? Tone::red : Tone::amber;
}

}  // namespace

/// One painting of a picture.
class ScenePainter::Pass {
public:
    Pass(ScenePainter& owner, QPainter& painter, const Picture& picture)
        : owner_(owner),
          painter_(painter),
          picture_(picture),
          geometry_(picture.geometry),
          colours_(picture.colours),
          visible_(picture.visible.adjusted(-60, -kCaptionHeight, 60, 16)),
          title_style_(picture.zoom >= kDetailZoom ? Style::title
                       : picture.zoom >= kTagZoom  ? Style::medium_title
                                                   : Style::large_title),
          tag_style_(picture.zoom >= kDetailZoom ? Style::tag : Style::medium_tag) {}

    void run() {
        const bool blocks = picture_.zoom < kTextZoom;
        grid();
        for (const int index : geometry_.frames()) {
            if (is_visible(index)) frame(index);
        }
        painter_.setRenderHint(QPainter::Antialiasing);
        std::vector<int> edges;
        for (int index = 0; index < geometry_.edge_count(); ++index) {
            if (geometry_.route(index).bounds.intersects(visible_)) edges.push_back(index);
        }
        // Thick smooth lines cost tens of times more than hairlines, and long ones cross the whole window.
        crowded_ = edges.size() > 120;
        painter_.setRenderHint(QPainter::Antialiasing, edges.size() < 1500);
        for (const int index : edges) edge(index);
        painter_.setRenderHint(QPainter::Antialiasing, !blocks);
        if (picture_.zoom >= kTagZoom) {
            for (const int index : edges) edge_label(index);
        }
        for (int index = 0; index < geometry_.node_count(); ++index) {
            if (geometry_.node(index).is_frame() || !is_visible(index)) continue;
            blocks ? block(index) : node(index);
        }
        painter_.setRenderHint(QPainter::Antialiasing);
        for (const int index : geometry_.frames()) {
            if (is_visible(index)) blocks ? far_frame_title(index) : badges(index);
        }
    }

private:
    bool is_visible(int index) const { return geometry_.node(index).box.intersects(visible_); }
    const NodeLook& look(int index) const { return picture_.nodes[static_cast<std::size_t>(index)]; }

    bool is_dimmed(int index) const {
        return picture_.searching ? !look(index).found : look(index).mark.light == Light::dimmed;
    }

    QColor faded(const QColor& colour, int index) const {
        return is_dimmed(index) ? blend(colour, colours_.background, 0.45) : colour;
    }

    static QPen hairline(const QColor& colour) { return {colour, 0}; }

    /// The colour of the ring around a node that stands out, if it does.
    std::optional<QColor> ring(int index) const {
        const NodeLook& state = look(index);
        if (index == picture_.target) return colours_.of(Tone::green);
        if (state.selected) return colours_.selection;
        if (state.found) return colours_.of(Tone::violet);
        if (state.mark.alert == Alert::error) return colours_.of(Tone::red);
        if (state.mark.light == Light::ready || state.mark.light == Light::active) {
            return colours_.of(tone_of(state.mark.light));
        }
        return std::nullopt;
    }

    /// Returns the width that the text took. `align` is 0 for left, 0.5 for centred and 1 for right.
    double text(const QString& words, Style style, const QColor& colour, QPointF at, double width,
                double align = 0) {
        if (words.isEmpty() || width < 12) return 0;
        const QStaticText& laid_out = owner_.line(words, style, static_cast<int>(width));
        painter_.setFont(owner_.font(style));
        painter_.setPen(colour);
        painter_.drawStaticText(at - QPointF(laid_out.size().width() * align, laid_out.size().height() / 2),
                                laid_out);
        return laid_out.size().width();
    }

    /// On up to two lines, broken at the space nearest the middle. They hang from the point, or straddle it.
    void wrapped(const QString& words, Style style, const QColor& colour, QPointF at, double width,
                 double leading, bool hang, double align = 0.5) {
        qsizetype cut = -1;
        if (owner_.line(words, style, static_cast<int>(width)).text() != words) {
            const qsizetype middle = words.size() / 2;
            const qsizetype before = words.lastIndexOf(u' ', middle);
            const qsizetype after = words.indexOf(u' ', middle);
            cut = before < 0 || (after >= 0 && after - middle < middle - before) ? after : before;
        }
        if (cut < 0) {
            text(words, style, colour, at, width, align);
            return;
        }
        if (!hang) at.ry() -= leading / 2;
        text(words.left(cut), style, colour, at, width, align);
        text(words.mid(cut + 1), style, colour, at + QPointF(0, leading), width, align);
    }

    void grid() {
        double step = 24;
        while (step * picture_.zoom < 18) step *= 2;
        std::vector<QPointF> dots;
        const QRectF& area = picture_.visible;
        const QPointF first(std::floor(area.left() / step) * step, std::floor(area.top() / step) * step);
        for (int row = 0; row <= area.height() / step + 1; ++row) {
            for (int column = 0; column <= area.width() / step + 1; ++column) {
                dots.push_back(first + QPointF(column, row) * step);
            }
        }
        painter_.setPen(hairline(blend(colours_.grid, colours_.muted, 0.2)));
        painter_.drawPoints(dots.data(), static_cast<int>(dots.size()));
    }

    void frame(int index) {
        const Node& item = geometry_.node(index);
        const bool comment = item.shape == Shape::comment;
        const bool near = picture_.zoom >= kTextZoom;
        const QColor tone = colours_.of(item.tone);
        const QRectF header(item.box.topLeft(), QSizeF(item.box.width(), kFrameHeader));
        const std::optional<QColor> outline = ring(index);
        // Smoothing the edge of so large a fill is slow, and the outline hides its steps.
        painter_.setRenderHint(QPainter::Antialiasing, false);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(with_alpha(tone, comment ? 26 : 16));
        near ? painter_.drawRoundedRect(item.box, 10, 10) : painter_.drawRect(item.box);
        painter_.setRenderHint(QPainter::Antialiasing, near);
        painter_.setBrush(Qt::NoBrush);
        QPen pen = hairline(with_alpha(tone, index == picture_.hovered_node ? 220 : 110));
        if (outline) pen = QPen(*outline, 2 / picture_.zoom);
        painter_.setPen(pen);
        near ? painter_.drawRoundedRect(item.box, 10, 10) : painter_.drawRect(item.box);
        if (!near) return;

        const QColor ink = blend(tone, colours_.text, 0.3);
        if (comment) return comment_text(item, ink);
        QPointF at(header.left() + 14, header.center().y() + 1);
        at.rx() += 10 + text(item.title, title_style_, ink, at, header.width() - 28);
        at.rx() = tags(index, at, header.right() - 14);
        text(item.detail, picture_.zoom >= kDetailZoom ? Style::detail : tag_style_, colours_.muted, at,
             header.right() - 14 - at.x());
    }

    void comment_text(const Node& item, const QColor& ink) {
        QRectF room = item.box.adjusted(14, 6, -14, -4);
        QString body = item.detail;
        // A first line too long for a heading runs on as text.
        if (owner_.line(item.title, title_style_, static_cast<int>(room.width())).text() == item.title) {
            text(item.title, title_style_, ink, room.topLeft() + QPointF(0, 12), room.width());
            room.setTop(item.box.top() + kFrameHeader - 2);
        } else {
            body = (item.title + u'\n' + body).trimmed();
        }
        painter_.setFont(owner_.font(picture_.zoom >= kDetailZoom ? Style::caption : Style::medium_tag));
        painter_.setPen(blend(colours_.muted, colours_.text, 0.4));
        painter_.drawText(room, Qt::TextWordWrap | (room.height() < 40 ? Qt::AlignVCenter : Qt::AlignTop),
                          body);
        painter_.setPen(QPen(with_alpha(colours_.of(item.tone), 170), 1.2));
        const QPointF corner = item.box.bottomRight() - QPointF(5, 5);
        for (const double size : {5.0, 10.0})
            painter_.drawLine(corner - QPointF(size, 0), corner - QPointF(0, size));
    }

    /// From far away, frames are named in letters of a fixed size, like countries on a map.
    void far_frame_title(int index) {
        const Node& item = geometry_.node(index);
        const QTransform transform = painter_.transform();
        const QRectF box = transform.mapRect(item.box);
        if (box.width() < 64 || box.height() < 20) return;
        painter_.resetTransform();
        text(item.title, Style::detail, blend(colours_.of(item.tone), colours_.text, 0.5),
             box.topLeft() + QPointF(2, -7), std::floor(box.width() / 16) * 16);
        painter_.setTransform(transform);
    }

    double tag_height() const { return tag_style_ == Style::tag ? 16 : 20; }

    /// Returns where the row ends.
    double tags(int index, QPointF at, double right) {
        for (const Tag& tag : geometry_.node(index).tags) {
            const double room = right - at.x() - 10;
            if (room < 44) break;
            const double width =
                owner_.line(tag.text, tag_style_, static_cast<int>(room)).size().width() + 10;
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(faded(colours_.tint(tag.tone, colours_.dark ? 0.2 : 0.13), index));
            painter_.drawRoundedRect(QRectF(at.x(), at.y() - tag_height() / 2, width, tag_height()), 4, 4);
            text(tag.text, tag_style_, faded(blend(colours_.of(tag.tone), colours_.text, 0.25), index),
                 at + QPointF(5, 0), room);
            at.rx() += width + 4;
        }
        return at.x();
    }

    bool stands_out(int index) const {
        const auto [from, to] = geometry_.ends(index);
        return picture_.selected_edges[static_cast<std::size_t>(index)] || index == picture_.hovered_edge ||
               (!crowded_ && (look(from).selected || look(to).selected)) || from == picture_.hovered_node ||
               to == picture_.hovered_node;
    }

    bool is_background(int index) const {
        const QRectF& bounds = geometry_.route(index).bounds;
        return geometry_.edge(index).minor && bounds.width() + bounds.height() > 480 && !stands_out(index);
    }

    QColor edge_colour(int index) const {
        if (picture_.selected_edges[static_cast<std::size_t>(index)]) return colours_.selection;
        const QColor colour = colours_.of(geometry_.edge(index).tone);
        if (stands_out(index)) return blend(colour, colours_.text, 0.35);
        const auto [from, to] = geometry_.ends(index);
        const bool faint =
            is_background(index) || (is_dimmed(from) && is_dimmed(to)) || picture_.zoom < kTextZoom;
        return blend(colour, colours_.background, faint ? 0.55 : 0.1);
    }

    void edge(int index) {
        const Edge& item = geometry_.edge(index);
        const auto& [start, first, second, end] = geometry_.route(index).points;
        const QColor colour = edge_colour(index);
        if (picture_.zoom < kTextZoom) {
            painter_.setPen(hairline(colour));
            painter_.drawLine(start, end);
            return;
        }
        const QPointF approach = end - second;
        const QPointF ahead = approach / std::max(std::hypot(approach.x(), approach.y()), 1e-6);
        const QPointF stop = item.head == Head::none ? end : end - ahead * 8;
        const bool selected = picture_.selected_edges[static_cast<std::size_t>(index)];
        QPen pen(colour, selected ? 2.6 : crowded_ ? 0 : stands_out(index) ? 2.0 : 1.5);
        if (item.dashed) pen.setDashPattern({4, 3});
        pen.setCapStyle(Qt::FlatCap);
        QPainterPath path(start);
        path.cubicTo(first, second + (stop - end), stop);
        painter_.strokePath(path, pen);

        if (!visible_.contains(end)) return;
        const QPointF aside(-ahead.y(), ahead.x());
        painter_.setPen(item.head == Head::ring ? QPen(colour, 1.6) : QPen(Qt::NoPen));
        painter_.setBrush(item.head == Head::ring ? colours_.background : colour);
        if (item.head == Head::arrow) {
            const std::array corners{end, end - ahead * 10 + aside * 4.5, end - ahead * 10 - aside * 4.5};
            painter_.drawConvexPolygon(corners.data(), 3);
        } else if (item.head != Head::none) {
            painter_.drawEllipse(end - ahead * 5, 4.2, 4.2);
        }
    }

    void edge_label(int index) {
        const QString& label = geometry_.edge(index).label;
        if (label.isEmpty() || !visible_.contains(geometry_.route(index).at(0.5)) || is_background(index))
            return;
        QRectF box(0, 0, owner_.line(label, tag_style_, 140).size().width() + 10, tag_height());
        // It slides along its edge to keep clear of the labels before it.
        const bool has_room = std::ranges::any_of(std::array{0.5, 0.2, 0.8}, [&](double along) {
            box.moveCenter(geometry_.route(index).at(along));
            return std::ranges::none_of(labels_, [&](const QRectF& other) { return other.intersects(box); });
        });
        if (!has_room) return;
        labels_.push_back(box);
        const QColor colour = edge_colour(index);
        painter_.setPen(hairline(with_alpha(colour, 150)));
        painter_.setBrush(colours_.background);
        painter_.drawRoundedRect(box, 8, 8);
        text(label, tag_style_, blend(colour, colours_.text, 0.3), box.center(), 140, 0.5);
    }

    void block(int index) {
        const Node& item = geometry_.node(index);
        const Mark& mark = look(index).mark;
        const QColor plain = mark.alert == Alert::none
                                 ? faded(colours_.tint(item.tone, item.locked ? 0.25F : 0.55F), index)
                                 : colours_.of(tone_of(mark.alert));
        painter_.fillRect(item.box, ring(index).value_or(plain));
    }

    void outline(const Node& item, double grown) {
        const QRectF box = item.box.adjusted(-grown, -grown, grown, grown);
        const double corner = item.shape == Shape::card  ? kCorner + grown
                              : item.shape == Shape::bar ? 3 + grown
                                                         : box.height() / 2;
        item.shape == Shape::circle ? painter_.drawEllipse(box)
                                    : painter_.drawRoundedRect(box, corner, corner);
    }

    void node(int index) {
        const Node& item = geometry_.node(index);
        const Light light = look(index).mark.light;
        const std::optional<QColor> glow = ring(index);
        painter_.setPen(Qt::NoPen);
        if (glow) {
            painter_.setBrush(with_alpha(*glow, 60));
            outline(item, 6);
            painter_.setBrush(*glow);
            outline(item, 2);
        }
        QColor fill = item.shape == Shape::pill  ? colours_.tint(item.tone, 0.16)
                      : item.shape == Shape::bar ? colours_.tint(item.tone, 0.8)
                                                 : colours_.surface;
        if (light == Light::ready || light == Light::active) {
            fill = colours_.tint(tone_of(light), item.shape == Shape::bar ? 0.9 : 0.16);
        }
        QColor border = item.shape == Shape::card ? colours_.outline : colours_.tint(item.tone, 0.8);
        if (index == picture_.hovered_node) border = colours_.text;
        painter_.setBrush(faded(fill, index));
        if (!glow) {
            painter_.setPen(item.shape == Shape::circle && !crowded_ ? QPen(faded(border, index), 1.8)
                                                                     : hairline(faded(border, index)));
        }
        outline(item, 0);
        contents(index);
        badges(index);
    }

    void contents(int index) {
        const Node& item = geometry_.node(index);
        const QRectF& box = item.box;
        const QColor ink = faded(colours_.text, index);
        const bool detailed = picture_.zoom >= kDetailZoom;
        if (item.has_caption()) {
            if (item.shape == Shape::circle) tokens(box.center(), look(index).mark.tokens);
            if (picture_.zoom < 0.36) return;
            wrapped(item.title, detailed ? Style::caption : Style::medium_title, ink,
                    {box.center().x(), box.bottom() + 12}, kCaptionWidth, detailed ? 14 : 17, true);
            return;
        }
        if (item.shape == Shape::pill) {
            if (!detailed || item.detail.isEmpty()) {
                const bool fits =
                    owner_.line(item.title, title_style_, static_cast<int>(box.width() - 16)).text() ==
                    item.title;
                return wrapped(item.title, fits || detailed ? title_style_ : Style::medium_title, ink,
                               box.center(), box.width() - 16, 16, false);
            }
            text(item.title, Style::title, ink, box.center() - QPointF(0, 7), box.width() - 20, 0.5);
            text(item.detail, Style::tag, faded(blend(colours_.of(item.tone), colours_.text, 0.25), index),
                 box.center() + QPointF(0, 9), box.width() - 28, 0.5);
            return;
        }
        painter_.fillRect(QRectF(box.left() + 6, box.top() + 10, 3, box.height() - 20),
                          faded(colours_.of(item.locked ? Tone::grey : item.tone), index));
        const bool has_detail = detailed && !item.detail.isEmpty();
        const bool has_tags = picture_.zoom >= kTagZoom && !item.tags.empty();
        if (!has_detail && !has_tags) {
            return wrapped(item.title, title_style_, ink, {box.left() + 16, box.center().y()},
                           box.width() - 22, detailed ? 18 : 24, false, 0);
        }
        const double leading = has_detail && has_tags ? 17.5 : detailed ? 20 : 25;
        QPointF at(box.left() + 16, box.center().y() - (has_detail && has_tags ? leading : leading / 2));
        text(item.title, title_style_, ink, at, box.width() - 22);
        if (has_detail) {
            at.ry() += leading - 1;
            text(item.detail, Style::detail, faded(colours_.muted, index), at, box.width() - 22);
        }
        tags(index, at + QPointF(0, leading), box.right() - 6);
    }

    void tokens(QPointF centre, std::uint64_t count) {
        if (count > 4) {
            text(QString::number(count), Style::title, colours_.text, centre, 60, 0.5);
            return;
        }
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colours_.text);
        for (std::uint64_t token = 0; token < count; ++token) {
            const double angle =
                6.283185307 * (static_cast<double>(token) + 0.5) / static_cast<double>(count);
            const double radius = count == 1 ? 0 : 7.5;
            const double size = count == 1 ? 5.5 : 4;
            painter_.drawEllipse(centre + QPointF(std::sin(angle), std::cos(angle)) * radius, size, size);
        }
    }

    /// It keeps its size on the screen as the view zooms out.
    void badge(const QString& words, Tone tone, QPointF centre) {
        const QTransform transform = painter_.transform();
        const double scale = std::clamp(1 / picture_.zoom, 1.0, 2.0);
        painter_.translate(centre);
        painter_.scale(scale, scale);
        const double width = std::max(16.0, owner_.line(words, Style::tag, 120).size().width() + 10);
        const QRectF box(8 - width, -11, width, 16);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colours_.of(tone));
        painter_.drawRoundedRect(box, 8, 8);
        text(words, Style::tag, colours_.dark ? colours_.background : colours_.surface, box.center(), 120,
             0.5);
        painter_.setTransform(transform);
    }

    void badges(int index) {
        const Mark& mark = look(index).mark;
        const Node& item = geometry_.node(index);
        const double inset = item.box.width() > 60 ? 14 : -4;
        if (mark.breakpoint) {
            const double radius = 6.5 * std::clamp(1 / picture_.zoom, 1.0, 2.0);
            const double height = item.is_frame() ? kFrameHeader : item.box.height();
            painter_.setPen(QPen(colours_.background, 1.5));
            painter_.setBrush(colours_.of(Tone::red));
            painter_.drawEllipse(item.box.topLeft() + QPointF(0, height / 2), radius, radius);
        }
        if (mark.alert != Alert::none && mark.badge.isEmpty()) {
            badge(QStringLiteral("!"), tone_of(mark.alert), item.box.topLeft() + QPointF(inset / 4, -2));
        }
        if (!mark.badge.isEmpty()) {
            badge(mark.badge, mark.alert == Alert::error ? Tone::red : tone_of(mark.light),
                  item.box.topRight() - QPointF(inset, 3));
        }
    }

    ScenePainter& owner_;
    QPainter& painter_;
    const Picture& picture_;
    const Geometry& geometry_;
    const Colours& colours_;
    QRectF visible_;
    Style title_style_;
    Style tag_style_;
    bool crowded_ = false;
    std::vector<QRectF> labels_;
};

void ScenePainter::reset(const QFont& base) {
    constexpr std::array kPixels{13, 16, 22, 11, 10, 13, 12};
    for (std::size_t style = 0; style < fonts_.size(); ++style) {
        fonts_[style] = base;
        fonts_[style].setPixelSize(kPixels[style]);
        // Hinted letters do not scale with the boxes around them.
        fonts_[style].setHintingPreference(QFont::PreferNoHinting);
    }
    fonts_[static_cast<std::size_t>(Style::title)].setWeight(QFont::DemiBold);
    lines_.clear();
}

void ScenePainter::paint(QPainter& painter, const Picture& picture) {
    if (lines_.size() > kMaxCachedLines) lines_.clear();
    painter.save();
    Pass(*this, painter, picture).run();
    painter.restore();
}

const QStaticText& ScenePainter::line(const QString& text, Style style, int width) {
    const auto [entry, is_new] = lines_[text].try_emplace(width * 8 + static_cast<int>(style));
    if (is_new) {
        entry->second.setTextFormat(Qt::PlainText);
        entry->second.setText(
            QFontMetricsF(font(style)).elidedText(text.simplified(), Qt::ElideRight, width));
        entry->second.prepare({}, font(style));
    }
    return entry->second;
}

}  // namespace ovenbird::editor::graph
