// The canvas's state, view and painting. canvas_input.cpp has the mouse and the keys.
#include "editor/graph/canvas.h"

#include <QLineEdit>
#include <algorithm>

#include "editor/graph/gestures.h"
#include "editor/graph/overlays.h"

namespace ovenbird::editor::graph {
namespace {

constexpr int kMargin = 12;
constexpr double kReadableZoom = 0.6;

}  // namespace

Canvas::Canvas(QWidget* parent)
    : QWidget(parent),
      minimap_(new Minimap(*this)),
      search_(new SearchBar(*this)),
      zoom_bar_(new ZoomBar(*this)),
      title_editor_(new QLineEdit(this)) {
    setObjectName("canvas");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(240, 160);
    painter_.reset(font());

    search_->on_found = [this](std::optional<std::vector<int>> nodes) {
        found_ = std::move(nodes);
        refresh_looks();
    };
    title_editor_->setObjectName("title_editor");
    title_editor_->hide();
    title_editor_->installEventFilter(this);
    edge_scroll_.setInterval(16);
    connect(&edge_scroll_, &QTimer::timeout, this, [this] { scroll_towards_pointer(); });
}

Canvas::~Canvas() {
    title_editor_->removeEventFilter(this);
}

void Canvas::set_scene(Scene scene) {
    if (gesture_) {
        next_scene_ = std::move(scene);
        return;
    }
    next_scene_.reset();
    geometry_ = Geometry(std::move(scene));
    hovered_node_ = hovered_edge_ = Geometry::kNone;
    if (geometry_.find_node(renaming_) == Geometry::kNone) end_rename(false);
    search_->search_again();
    if (framed_) frame(*framed_);
    place_overlays();
}

void Canvas::set_marks(Marks marks) {
    marks_ = std::move(marks);
    refresh_looks();
}

Mark Canvas::mark(const Id& id) const {
    const auto found = marks_.find(id);
    return found == marks_.end() ? Mark{} : found->second;
}

void Canvas::set_selection(Ids ids) {
    selection_ = std::move(ids);
    refresh_looks();
}

void Canvas::set_mode(Mode mode) {
    if (mode == mode_) return;
    cancel_gesture();
    mode_ = mode;
    update();
}

void Canvas::refresh_looks() {
    looks_.assign(static_cast<std::size_t>(geometry_.node_count()), {});
    selected_edges_.assign(static_cast<std::size_t>(geometry_.edge_count()), false);
    for (const auto& [id, mark] : marks_) {
        if (const int node = geometry_.find_node(id); node >= 0)
            looks_[static_cast<std::size_t>(node)].mark = mark;
    }
    for (const Id& id : selection_) {
        if (const int node = geometry_.find_node(id); node >= 0) {
            looks_[static_cast<std::size_t>(node)].selected = true;
        } else if (const int edge = geometry_.find_edge(id); edge >= 0) {
            selected_edges_[static_cast<std::size_t>(edge)] = true;
        }
    }
    if (found_) {
        for (const int node : *found_) looks_[static_cast<std::size_t>(node)].found = true;
    }
    minimap_->redraw(looks_);
    update();
}

void Canvas::set_view(QPointF origin, double zoom) {
    end_rename(true);
    origin_ = origin;
    zoom_ = zoom;
    framed_.reset();
    zoom_bar_->show_zoom(zoom_);
    place_overlays();
    update();
}

void Canvas::look_at(QPointF centre, double zoom) {
    zoom = std::clamp(zoom, kMinZoom, kMaxZoom);
    set_view(centre - QPointF(width(), height()) / (2 * zoom), zoom);
}

void Canvas::zoom_about(QPointF in_widget, double factor) {
    const double zoom = std::clamp(zoom_ * factor, kMinZoom, kMaxZoom);
    set_view(to_scene(in_widget) - in_widget / zoom, zoom);
}

void Canvas::zoom_by(double factor) {
    zoom_about(QRectF(rect()).center(), factor);
}

void Canvas::frame(const Ids& ids) {
    QRectF box;
    for (const Id& id : ids) {
        if (const int node = geometry_.find_node(id); node >= 0) {
            box |= geometry_.extent(node);
        } else if (const int edge = geometry_.find_edge(id); edge >= 0) {
            for (const int end : geometry_.ends(edge)) box |= geometry_.extent(end);
        }
    }
    if (box.isNull()) box = geometry_.bounds();
    Ids wanted = ids;
    look_at(box.center(),
            box.isNull() ? 1 : std::min({(width() - 48) / box.width(), (height() - 96) / box.height(), 1.0}));
    framed_ = std::move(wanted);
}

void Canvas::reveal(const Id& id) {
    const int node = geometry_.find_node(id);
    if (node == Geometry::kNone) return;
    const QRectF box = geometry_.extent(node);
    if (geometry_.node(node).is_frame()) {
        if (!visible().contains(box)) frame({id});
    } else if (zoom_ < kReadableZoom / 2 || !visible().contains(box)) {
        look_at(box.center(), std::max(zoom_, kReadableZoom));
    }
}

bool Canvas::is_in_sight(const Id& node) const {
    const int index = geometry_.find_node(node);
    return index != Geometry::kNone && visible().contains(geometry_.node(index).box);
}

QPointF Canvas::insertion_point() const {
    const QPointF point = pointer_ ? to_scene(*pointer_) : visible().center();
    return QPointF((point / kSnap).toPoint()) * kSnap;
}

void Canvas::begin_search() {
    search_->open();
    place_overlays();
}

void Canvas::begin_rename(const Id& id) {
    const int index = geometry_.find_node(id);
    if (index == Geometry::kNone || mode_ != Mode::edit || geometry_.node(index).locked) return;
    framed_.reset();
    end_rename(true);
    reveal(id);
    const Node& node = geometry_.node(index);
    QRectF box = node.box;
    if (node.is_frame()) box.setSize({std::min(box.width(), 280.0), kFrameHeader});
    QRect place(0, 0, std::max(140, qRound(box.width() * zoom_) - 12), title_editor_->sizeHint().height());
    place.moveCenter(to_widget(box.center()).toPoint());
    renaming_ = id;
    title_editor_->setGeometry(place);
    title_editor_->setText(node.title);
    title_editor_->selectAll();
    title_editor_->show();
    title_editor_->setFocus();
}

void Canvas::end_rename(bool keep) {
    const Id id = std::exchange(renaming_, {});
    if (id.empty()) return;
    if (title_editor_->hasFocus()) setFocus();
    title_editor_->hide();
    if (keep && title_editor_->isModified()) wishes.rename(id, title_editor_->text());
}

void Canvas::show_minimap(bool shown) {
    wants_minimap_ = shown;
    place_overlays();
}

void Canvas::place_overlays() {
    minimap_->move(width() - minimap_->width() - kMargin, height() - minimap_->height() - kMargin);
    // With everything in sight, a map would only cover some of it.
    minimap_->setVisible(wants_minimap_ && geometry_.node_count() > 0 && width() > 2 * minimap_->width() &&
                         !visible().contains(geometry_.bounds()));
    zoom_bar_->adjustSize();
    zoom_bar_->move(kMargin, height() - zoom_bar_->height() - kMargin);
    search_->adjustSize();
    search_->move(width() - search_->width() - kMargin, kMargin);
}

void Canvas::resizeEvent(QResizeEvent*) {
    if (framed_) frame(*framed_);
    place_overlays();
}

void Canvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Colours colours;
    painter.fillRect(rect(), colours.background);
    painter.scale(zoom_, zoom_);
    painter.translate(-origin_);
    painter_.paint(painter, {.geometry = geometry_,
                             .nodes = looks_,
                             .selected_edges = selected_edges_,
                             .colours = colours,
                             .visible = visible(),
                             .zoom = zoom_,
                             .hovered_node = hovered_node_,
                             .hovered_edge = hovered_edge_,
                             .target = gesture_ ? gesture_->target() : Geometry::kNone,
                             .searching = found_.has_value()});
    painter.resetTransform();
    painter.setRenderHint(QPainter::Antialiasing);
    if (gesture_) {
        gesture_->paint(painter, colours);
    } else {
        paint_port(painter, colours);
    }
    if (geometry_.node_count() == 0) {
        painter.setPen(colours.muted);
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         geometry_.scene().hint);
    }
}

void Canvas::paint_port(QPainter& painter, const Colours& colours) const {
    if (mode_ != Mode::edit || hovered_node_ == Geometry::kNone || !geometry_.node(hovered_node_).has_port)
        return;
    const QPointF centre = to_widget(geometry_.port(hovered_node_));
    painter.setPen(QPen(colours.background, 2));
    painter.setBrush(colours.selection);
    painter.drawEllipse(centre, 8, 8);
    painter.setPen(QPen(colours.background, 1.6));
    for (const QPointF arm : {QPointF(3.5, 0), QPointF(0, 3.5)}) painter.drawLine(centre - arm, centre + arm);
}

}  // namespace ovenbird::editor::graph
