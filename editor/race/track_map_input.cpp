// What the mouse and the keys do on a track's map.
#include <QMouseEvent>

#include "editor/race/track_map.h"

namespace ovenbird::editor {
namespace {

using source::TrackFile;
using track::Point;

constexpr double kPickRadius = 9;
constexpr double kLeastDrag = 3;

double apart(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

/// Where a new point belongs: in the span that it lengthens least.
std::size_t index_for(const TrackPoints& points, Point place, bool closed) {
    const track::Chain chain{points.size(), closed};
    const auto detour = [&](std::size_t index) {
        const Point from = place_of(points[index]);
        const Point to = place_of(points[chain.next(index)]);
        return norm(place - from) + norm(place - to) - norm(to - from);
    };
    std::size_t best = 0;
    for (std::size_t index = 1; index < chain.spans(); ++index)
        best = detour(index) < detour(best) ? index : best;
    return best + 1;
}

}  // namespace

void TrackMap::set_tool(Tool tool) {
    tool_ = tool;
    setCursor(tool == Tool::select ? Qt::ArrowCursor : Qt::CrossCursor);
    update();
}

std::optional<TrackSpot> TrackMap::spot_at(QPointF pixel) const {
    std::optional<TrackSpot> found;
    double nearest = kPickRadius;
    for (const std::string& list : point_lists(document_.file())) {
        const TrackPoints& points = *points_in(document_.file(), list);
        for (std::size_t index = 0; index < points.size(); ++index) {
            const double distance = apart(to_pixels(place_of(points[index])), pixel);
            if (distance > nearest) continue;
            nearest = distance;
            found = {list, index};
        }
    }
    return found;
}

std::optional<std::size_t> TrackMap::line_point_at(QPointF pixel) const {
    const std::vector<Point>& points = document_.shown().line.points;
    if (points.empty() || !document_.preview().road) return std::nullopt;
    const Point place = to_map(pixel);
    const auto nearest =
        std::ranges::min_element(points, {}, [&](Point point) { return norm(point - place); });
    if (norm(*nearest - place) > document_.preview().road->usual_width() + kPickRadius / zoom_)
        return std::nullopt;
    return static_cast<std::size_t>(nearest - points.begin());
}

void TrackMap::wheelEvent(QWheelEvent* event) {
    if (drag_) return;
    const Point held = to_map(event->position());
    zoom_ = std::clamp(zoom_ * std::pow(1.0015, event->angleDelta().y()), 1e-3, 1e3);
    centre_ = centre_ + held - to_map(event->position());
    fitted_ = false;
    update();
}

void TrackMap::mousePressEvent(QMouseEvent* event) {
    if (drag_) return;
    const QPointF pixel = pointer_.emplace(event->position());
    fitted_ = false;
    if (event->button() != Qt::LeftButton || (race_ != nullptr && tool_ == Tool::select)) {
        drag_ = Drag{Drag::Kind::pan, pixel};
    } else if (tool_ == Tool::select) {
        press_to_select(pixel, (event->modifiers() & (Qt::ShiftModifier | Qt::ControlModifier)) != 0);
    } else if (tool_ != Tool::pin) {
        draw_point(pixel);
    } else if (const std::optional<std::size_t> index = line_point_at(pixel)) {
        drag_ =
            Drag{.kind = Drag::Kind::pin, .start = pixel, .line = document_.shown().line, .first = *index};
    }
    update();
}

void TrackMap::press_to_select(QPointF pixel, bool toggling) {
    Drag drag{.kind = Drag::Kind::box, .start = pixel};
    const std::optional<TrackSpot> spot = spot_at(pixel);
    for (const TrackSpot& handled : spots_with_handles()) {
        const Point middle = place_of((*points_in(document_.file(), handled.list))[handled.index]);
        for (const int side : {1, -1}) {
            if (apart(width_handle(handled, side), pixel) >
                std::min(kPickRadius, apart(to_pixels(middle), pixel)))
                continue;
            drag = {.kind = Drag::Kind::widen,
                    .start = pixel,
                    .normal = normal_of(document_.file(), handled, document_.closed()),
                    .side = side};
        }
    }
    if (drag.kind == Drag::Kind::box && spot) {
        if (toggling) return document_.toggle_selected(spot->id());
        if (!document_.is_selected(spot->id())) document_.select({spot->id()});
        drag.kind = Drag::Kind::move;
    }
    drag.before = std::make_shared<TrackFile>(document_.file());
    drag.picks = picks_of(document_.file(), document_.selection());
    drag_ = std::move(drag);
}

void TrackMap::add_point(const TrackSpot& spot, Point place) {
    document_.as_one_step("Add Point", [&] {
        const bool added = document_.change("Add Point", [&](TrackFile& track) {
            // While it is being drawn, a road must not close by itself.
            if (spot.list == kRoadList) track.settings.closed = document_.closed() && track.points.size() > 2;
            insert_point(track, spot, place);
        });
        if (added) document_.select({spot.id()});
    });
}

void TrackMap::draw_point(QPointF pixel) {
    const TrackPoints& points = *points_in(document_.file(), drawn_list());
    const bool road = tool_ == Tool::road;
    if (road && points.size() > 2 && apart(to_pixels(place_of(points[0])), pixel) <= kPickRadius) {
        document_.change("Close Circuit", [](TrackFile& track) { track.settings.closed = true; });
        on_escape();
    } else if (points.empty() || apart(to_pixels(place_of(points.back())), pixel) > kLeastDrag) {
        const bool within = road && document_.closed() && points.size() > 2;
        add_point({drawn_list(), within ? index_for(points, to_map(pixel), true) : points.size()},
                  to_map(pixel));
    }
}

void TrackMap::mouseDoubleClickEvent(QMouseEvent* event) {
    const Point place = to_map(event->position());
    if (tool_ != Tool::select || event->button() != Qt::LeftButton || race_ != nullptr ||
        spot_at(event->position()))
        return mousePressEvent(event);
    for (const std::string* list : {&kRoadList, &kPitList}) {
        const auto& road = list == &kRoadList ? document_.preview().road : document_.preview().pit_lane;
        const TrackPoints& points = *points_in(document_.file(), *list);
        if (!road || points.size() < 2) continue;
        const std::size_t station = road->find(place);
        if (road->depth(place, station) < -2 / zoom_) continue;
        // On the centre line, so that the road keeps its shape.
        const Point centre = road->stations()[station].at;
        return add_point({*list, index_for(points, centre, road->chain().closed)}, centre);
    }
}

void TrackMap::mouseMoveEvent(QMouseEvent* event) {
    const QPointF pixel = event->position();
    if (drag_ && drag_->kind == Drag::Kind::pan) {
        centre_ = centre_ + to_map(std::exchange(drag_->start, pixel)) - to_map(pixel);
    } else if (drag_ && (drag_->moved || apart(drag_->start, pixel) > kLeastDrag)) {
        follow_drag(pixel, !event->modifiers().testFlag(Qt::AltModifier));
    }
    pointer_ = pixel;
    update();
}

void TrackMap::follow_drag(QPointF pixel, bool soft) {
    Drag& drag = *drag_;
    const bool begun = std::exchange(drag.moved, true);
    if (drag.kind == Drag::Kind::box) return;
    if (drag.kind == Drag::Kind::pin) {
        // Step by step, so that the stretch goes the way the pointer went, also at a crossing.
        const track::Chain chain{drag.line.points.size(), document_.closed()};
        const auto distance = [&](std::ptrdiff_t reach) {
            return norm(drag.line.points[chain.at(drag.first, reach)] - to_map(pixel));
        };
        const auto most = static_cast<std::ptrdiff_t>(chain.size) - 2;
        while (drag.reach < most && distance(drag.reach + 1) < distance(drag.reach)) ++drag.reach;
        while (drag.reach > -most && distance(drag.reach - 1) < distance(drag.reach)) --drag.reach;
        return;
    }
    const QString name = drag.kind == Drag::Kind::move ? "Move Points" : "Change Width";
    if (!begun) document_.begin_step(name);
    // An undo or a reload has ended the step.
    if (!document_.in_step()) return drag_.reset();
    const Point by = to_map(pixel) - to_map(drag.start);
    const auto edit = [&](TrackFile& track) {
        track = *drag.before;
        if (drag.kind == Drag::Kind::move)
            return move_points(track, drag.picks, by, soft, document_.closed());
        widen_points(track, drag.picks, drag.side, drag.side * inner(by, drag.normal), soft,
                     document_.closed());
    };
    document_.change(name, edit, true);
}

std::pair<std::size_t, std::size_t> TrackMap::pinned_stretch() const {
    const track::Chain chain{drag_->line.points.size(), document_.closed()};
    return {chain.at(drag_->first, std::min<std::ptrdiff_t>(drag_->reach, 0)),
            static_cast<std::size_t>(std::abs(drag_->reach)) + 1};
}

void TrackMap::select_box(const QRectF& box, bool adding) {
    ElementIds ids = adding ? document_.selection() : ElementIds();
    for (const std::string& list : point_lists(document_.file())) {
        const TrackPoints& points = *points_in(document_.file(), list);
        for (std::size_t index = 0; index < points.size(); ++index) {
            if (box.contains(to_pixels(place_of(points[index]))))
                ids.push_back(source::track_point_id(list, index));
        }
    }
    document_.select(std::move(ids));
}

void TrackMap::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_ || event->buttons() != Qt::NoButton) return;
    if (drag_->kind == Drag::Kind::box) {
        select_box(QRectF(drag_->start, event->position()).normalized(),
                   (event->modifiers() & (Qt::ShiftModifier | Qt::ControlModifier)) != 0);
    } else if (drag_->kind == Drag::Kind::pin) {
        const auto [first, count] = pinned_stretch();
        source::TrackPin pin =
            drag_->moved ? pin_of(drag_->line, first, count) : pin_of({{to_map(drag_->start)}}, 0, 1);
        pin.id = "pin";
        document_.add("Pin Line", {.pins = {pin}});
    } else if (drag_->moved) {
        document_.end_step();
    }
    drag_.reset();
    update();
}

void TrackMap::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Escape) return QWidget::keyPressEvent(event);
    drag_ ? document_.cancel_step() : on_escape();
    drag_.reset();
    update();
}

void TrackMap::leaveEvent(QEvent*) {
    if (!drag_) pointer_.reset();
    update();
}

}  // namespace ovenbird::editor
