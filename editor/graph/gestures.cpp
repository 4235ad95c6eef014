#include "editor/graph/gestures.h"

#include <QPainterPath>
#include <algorithm>
#include <unordered_set>

namespace ovenbird::editor::graph {
namespace {

constexpr double kClickSlack = 4;  // Pixels.

class Pan : public Gesture {
public:
    Pan(Canvas& canvas, Id under, Qt::MouseButton acts_as)
        : Gesture(canvas), under_(std::move(under)), acts_as_(acts_as) {}

    void finish() override {
        if (dragged_) return;
        if (acts_as_ == Qt::LeftButton && !under_.empty()) canvas_.wishes.press(under_);
        if (acts_as_ != Qt::RightButton) return;
        if (!under_.empty() && std::ranges::count(canvas_.selection(), under_) == 0) select({under_});
        canvas_.wishes.menu(under_, start_);
    }
    bool scrolls_at_edges() const override { return false; }

private:
    void follow() override {
        canvas_.setCursor(Qt::ClosedHandCursor);
        canvas_.look_at(canvas_.visible().center() + start_ - now_, canvas_.zoom());
    }

    Id under_;
    Qt::MouseButton acts_as_;
};

class Box : public Gesture {
public:
    Box(Canvas& canvas, bool adds) : Gesture(canvas), before_(canvas.selection()), adds_(adds) {}

    void finish() override { select(dragged_ || adds_ ? Ids(canvas_.selection()) : Ids()); }
    void cancel() override { canvas_.set_selection(before_); }
    void paint(QPainter& painter, const Colours& colours) const override {
        if (!dragged_) return;
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setPen(colours.selection);
        painter.setBrush(with_alpha(colours.selection, 30));
        painter.drawRect(QRectF(canvas_.to_widget(start_), canvas_.to_widget(now_)));
    }

private:
    void follow() override {
        Ids ids = adds_ ? before_ : Ids();
        const std::unordered_set<Id> kept(ids.begin(), ids.end());
        for (const int node :
             geometry().nodes_in(QRectF(start_, now_).normalized().adjusted(0, 0, 0.01, 0.01))) {
            if (!kept.contains(geometry().node(node).id)) ids.push_back(geometry().node(node).id);
        }
        if (ids != canvas_.selection()) canvas_.set_selection(std::move(ids));
    }

    Ids before_;
    bool adds_;
};

class Drag : public Gesture {
public:
    Drag(Canvas& canvas, Id grabbed) : Gesture(canvas), grabbed_(std::move(grabbed)) {
        if (canvas.mode() == Canvas::Mode::edit && geometry().find_node(grabbed_) != Geometry::kNone) {
            nodes_ = geometry().carried_by(selected_nodes(canvas));
        }
    }

    void finish() override {
        if (!dragged_) select({grabbed_});
        if (offset_.isNull()) return;
        Move move{.offset = offset_, .into = target_ >= 0 ? geometry().node(target_).id : Id()};
        for (const int node : nodes_) move.nodes.push_back(geometry().node(node).id);
        cancel();
        canvas_.wishes.move(move);
    }
    void cancel() override { geometry().translate(nodes_, -std::exchange(offset_, {})); }

private:
    void follow() override {
        if (nodes_.empty()) return;
        const QPointF offset = snapped_offset();
        if (offset != offset_) geometry().translate(nodes_, offset - std::exchange(offset_, offset));
        if (geometry().node(geometry().find_node(grabbed_)).shape != Shape::comment) {
            target_ = geometry().group_at(now_, nodes_);
        }
    }

    Id grabbed_;
    std::vector<int> nodes_;
    QPointF offset_;
};

class Connect : public Gesture {
public:
    Connect(Canvas& canvas, int from) : Gesture(canvas), from_(from) {}

    void finish() override {
        if (!dragged_ || refused_) return;
        const Id from = geometry().node(from_).id;
        const Id to = target_ >= 0 ? geometry().node(target_).id : Id();
        canvas_.wishes.connect(from, to, QPointF((now_ / Canvas::kSnap).toPoint()) * Canvas::kSnap);
    }
    void paint(QPainter& painter, const Colours& colours) const override {
        const QPointF start = canvas_.to_widget(geometry().port(from_));
        const QPointF end = dragged_ ? canvas_.to_widget(now_) : start;
        const QPointF span = end - start;
        const QPointF pull =
            geometry().scene().flow == Flow::right ? QPointF(span.x() / 2, 0) : QPointF(0, span.y() / 2);
        const QColor colour = refused_       ? colours.of(Tone::red)
                              : target_ >= 0 ? colours.of(Tone::green)
                                             : colours.selection;
        QPainterPath path(start);
        path.cubicTo(start + pull, end - pull, end);
        painter.strokePath(path, QPen(colour, 2));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        for (const QPointF point : {start, end}) painter.drawEllipse(point, 4.5, 4.5);
    }

private:
    void follow() override {
        const int node = geometry().node_at(now_);
        refused_ =
            node >= 0 && !canvas_.wishes.can_connect(geometry().node(from_).id, geometry().node(node).id);
        target_ = refused_ ? Geometry::kNone : node;
        // The header of a frame that takes no edge is as good as empty ground.
        refused_ = refused_ && !geometry().node(node).is_frame();
        canvas_.setCursor(refused_ ? Qt::ForbiddenCursor : Qt::CrossCursor);
    }

    int from_;
    bool refused_ = false;
};

class Resize : public Gesture {
public:
    Resize(Canvas& canvas, int comment)
        : Gesture(canvas), comment_(comment), before_(geometry().node(comment).box.size()) {}

    void finish() override {
        const QSizeF size = geometry().node(comment_).box.size();
        const Id id = geometry().node(comment_).id;
        cancel();
        if (size != before_) canvas_.wishes.resize(id, size);
    }
    void cancel() override { geometry().resize(comment_, before_); }

private:
    void follow() override {
        const QPointF offset = snapped_offset();
        geometry().resize(comment_, (before_ + QSizeF(offset.x(), offset.y())).expandedTo({96, 48}));
    }

    int comment_;
    QSizeF before_;
};

}  // namespace

void Gesture::press(QPointF at, Qt::MouseButton button) {
    start_ = now_ = canvas_.to_scene(at);
    button_ = button;
}

void Gesture::drag(QPointF to, Qt::KeyboardModifiers modifiers) {
    now_ = canvas_.to_scene(to);
    modifiers_ = modifiers;
    dragged_ = dragged_ || (now_ - start_).manhattanLength() * canvas_.zoom() > kClickSlack;
    if (dragged_) follow();
}

QPointF Gesture::snapped_offset() const {
    const double step = modifiers_.testFlag(Qt::AltModifier) ? 1 : Canvas::kSnap;
    return QPointF(((now_ - start_) / step).toPoint()) * step;
}

void Gesture::select(const Ids& ids) const {
    canvas_.set_selection(ids);
    canvas_.wishes.select(ids);
}

std::vector<int> selected_nodes(const Canvas& canvas) {
    std::vector<int> nodes;
    for (const Id& id : canvas.selection()) {
        if (const int node = canvas.shown().find_node(id); node >= 0) nodes.push_back(node);
    }
    return nodes;
}

std::unique_ptr<Gesture> pan_gesture(Canvas& canvas, Id under, Qt::MouseButton button) {
    return std::make_unique<Pan>(canvas, std::move(under), button);
}

std::unique_ptr<Gesture> box_gesture(Canvas& canvas, bool adds) {
    return std::make_unique<Box>(canvas, adds);
}

std::unique_ptr<Gesture> move_gesture(Canvas& canvas, Id grabbed) {
    return std::make_unique<Drag>(canvas, std::move(grabbed));
}

std::unique_ptr<Gesture> connect_gesture(Canvas& canvas, int from) {
    return std::make_unique<Connect>(canvas, from);
}

std::unique_ptr<Gesture> resize_gesture(Canvas& canvas, int comment) {
    return std::make_unique<Resize>(canvas, comment);
}

}  // namespace ovenbird::editor::graph
