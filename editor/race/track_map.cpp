#include "editor/race/track_map.h"

#include <QPainter>
#include <QtMath>

#include "bakers/race/exports.h"
#include "editor/plot/plot.h"
#include "editor/shell/theme.h"

namespace ovenbird::editor {
namespace {

using track::Point;

constexpr int kShades = 24;
constexpr double kLeastPointGap = 9;  // Pixels between points, below which they would hide the road.
constexpr std::size_t kMostHandles = 40;
constexpr std::size_t kMostStandings = 12;
// The road is dark in both themes, so what lies on it has colours of its own.
const QColor kAsphalt(0x40, 0x46, 0x53);
const QColor kPitAsphalt(0x5b, 0x61, 0x6d);
const QColor kPaint(0xe8, 0xea, 0xee);
const QColor kPitPaint(0x8f, 0xc4, 0xf0);
const QColor kPinColour(0xe0, 0x7a, 0xf0);

QColor speed_shade(double share) {
    const auto [red, green, blue] = track::speed_colour(share);
    return {red, green, blue};
}

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QColor car_colour(std::size_t index) {
    return index == 0 ? kPaint : QColor::fromHsv(static_cast<int>(index * 137 % 360), 170, 250);
}

std::vector<Point> places_of(const race::Line& line) {
    std::vector<Point> places;
    for (std::uint32_t index = 0; index < line.point_count(); ++index)
        places.push_back({line.map_point(index)[0], line.map_point(index)[1]});
    return places;
}

std::vector<Point> places_of(const TrackPoints& points) {
    std::vector<Point> places;
    for (const source::TrackPoint& point : points) places.push_back(place_of(point));
    return places;
}

void paint_backing(QPainter& painter, const QRectF& box) {
    painter.setPen(theme().border);
    painter.setBrush(faded(theme().panel, 235));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(theme().text);
}

}  // namespace

TrackMap::TrackMap(TrackDocument& document) : document_(document) {
    setAccessibleName("Track map");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

QPointF TrackMap::to_pixels(Point place) const {
    return {width() / 2.0 + (place.x - centre_.x) * zoom_, height() / 2.0 - (place.y - centre_.y) * zoom_};
}

Point TrackMap::to_map(QPointF pixel) const {
    return centre_ + Point{pixel.x() - width() / 2.0, height() / 2.0 - pixel.y()} * (1 / zoom_);
}

QPointF TrackMap::width_handle(const TrackSpot& spot, int side) const {
    const source::TrackFile& file = document_.file();
    // Never under the point itself, however far the view is zoomed out.
    const double reach = std::max(side_width(file, spot, side), 13 / zoom_);
    return to_pixels(place_of((*points_in(file, spot.list))[spot.index]) +
                     normal_of(file, spot, document_.closed()) * (side * reach));
}

void TrackMap::frame(const ElementIds& ids) {
    const source::TrackFile& file = document_.file();
    std::vector<Point> places;
    for (const auto& [list, picked] : picks_of(file, ids)) {
        for (const std::size_t index : picked) places.push_back(place_of((*points_in(file, list))[index]));
    }
    fitted_ = places.empty();
    const std::shared_ptr<const track::Road>& road = document_.preview().road;
    if (!fitted_) {
        const double around = road ? 5 * road->usual_width() : 50;
        places.insert(places.end(), {places[0] + Point{around, around}, places[0] - Point{around, around}});
    } else if (road) {
        places = road->left_edge();
        places.insert(places.end(), road->right_edge().begin(), road->right_edge().end());
        std::ranges::copy(places_of(file.pit_lane), std::back_inserter(places));
    } else {
        places = places_of(file.points.empty() ? file.left_edge : file.points);
    }
    if (places.size() > 1) fit(places);
    update();
}

void TrackMap::fit(const std::vector<Point>& places) {
    const auto [west, east] = std::ranges::minmax(places, {}, &Point::x);
    const auto [south, north] = std::ranges::minmax(places, {}, &Point::y);
    zoom_ = std::min(std::max(width() - 70, 50) / std::max(east.x - west.x, 1.0),
                     std::max(height() - 90, 50) / std::max(north.y - south.y, 1.0));
    centre_ = {(west.x + east.x) / 2, (south.y + north.y) / 2};
}

void TrackMap::resizeEvent(QResizeEvent*) {
    if (fitted_) frame({});
}

void TrackMap::show_overtaking(bool shown) {
    overtaking_ = shown;
    update();
}

void TrackMap::show_race(const race::RaceSimulation* race, std::array<double, 2> origin, bool follow) {
    race_ = race;
    race_origin_ = {origin[0], origin[1]};
    if (race != nullptr && follow) {
        const race::Racer& first = race->racers().front();
        if (fitted_) zoom_ = 26 / first.car.length;
        fitted_ = false;
        centre_ = race_origin_ + Point{first.body.state.position.x, -first.body.state.position.z};
    }
    fitted_ ? frame({}) : update();
}

/// Leaves out points that add nothing at this zoom, or out of sight.
QPolygonF TrackMap::polyline(std::span<const Point> places, bool closed) const {
    QPolygonF pixels;
    const QRectF seen = QRectF(rect()).adjusted(-100, -100, 100, 100);
    for (std::size_t index = 0; index < places.size(); ++index) {
        const QPointF pixel = to_pixels(places[index]);
        const double least = seen.contains(pixel) ? 3 : 60;
        if (index == 0 || index + 1 == places.size() || (pixel - pixels.back()).manhattanLength() > least)
            pixels << pixel;
    }
    if (closed && !pixels.empty()) pixels << QPointF(pixels.front());
    return pixels;
}

bool TrackMap::shows_points(const std::string& list) const {
    const TrackPoints& points = *points_in(document_.file(), list);
    if (points.size() < 60) return true;
    double length = 0;
    for (std::size_t index = 1; index < points.size(); ++index)
        length += norm(place_of(points[index]) - place_of(points[index - 1]));
    return length * zoom_ >= kLeastPointGap * static_cast<double>(points.size());
}

std::vector<TrackSpot> TrackMap::spots_with_handles() const {
    std::vector<TrackSpot> spots;
    if (tool_ != Tool::select || document_.selection().size() > kMostHandles) return spots;
    for (const ElementId& id : document_.selection()) {
        const std::optional<TrackSpot> spot = spot_named(document_.file(), id);
        if (spot && (spot->list == kRoadList || spot->list == kPitList)) spots.push_back(*spot);
    }
    return spots;
}

void TrackMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    paint_grid(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const TrackPreview& preview = document_.preview();
    if (preview.pit_lane) paint_road(painter, *preview.pit_lane, true);
    if (preview.road) {
        paint_road(painter, *preview.road, false);
        paint_start(painter, *preview.road);
        paint_lines(painter);
    }
    race_ != nullptr ? paint_race(painter) : paint_points(painter);
    paint_gesture(painter);
    paint_legend(painter);
}

void TrackMap::paint_grid(QPainter& painter) const {
    const Point low = to_map({0, static_cast<double>(height())});
    const std::vector<double> ticks = round_ticks({0, 800 / zoom_}, 8);
    if (ticks.size() < 2) return;
    const double step = ticks[1];
    const QPointF corner = to_pixels({std::floor(low.x / step) * step, std::floor(low.y / step) * step});
    painter.setPen(blend(theme().canvas, theme().grid, 0.6F));
    for (int line = 0; line * step * zoom_ < std::max(width(), height()) + step * zoom_; ++line) {
        const double along = line * step * zoom_;
        painter.drawLine(QLineF(corner.x() + along, 0, corner.x() + along, height()));
        painter.drawLine(QLineF(0, corner.y() - along, width(), corner.y() - along));
    }
    painter.setPen(theme().faint_text);
    painter.drawText(rect().adjusted(0, 8, -10, 0), Qt::AlignTop | Qt::AlignRight,
                     QString("grid %1 m").arg(step));
}

/// In pieces from the lowest up, so that a bridge lies over the road below.
void TrackMap::paint_road(QPainter& painter, const track::Road& road, bool pit_lane) const {
    const track::Chain chain = road.chain();
    const auto length = static_cast<std::size_t>(std::max(8.0, 30 / (zoom_ * road.step())));
    std::vector<std::size_t> pieces;
    for (std::size_t first = 0; first < chain.spans(); first += length) pieces.push_back(first);
    std::ranges::stable_sort(pieces, {}, [&](std::size_t first) { return road.stations()[first].height; });
    for (const std::size_t first : pieces) {
        std::array<std::vector<Point>, 2> sides;
        for (std::size_t index = first; index <= std::min(first + length, chain.spans()); ++index) {
            sides[0].push_back(road.left_edge()[index % chain.size]);
            sides[1].push_back(road.right_edge()[index % chain.size]);
        }
        std::ranges::reverse(sides[1]);
        const std::array edges{polyline(sides[0], false), polyline(sides[1], false)};
        const QPolygonF outline = edges[0] + edges[1];
        if (!outline.boundingRect().adjusted(-2, -2, 2, 2).intersects(rect())) continue;
        const double grip = road.stations()[std::min(first + length / 2, chain.size - 1)].ground.grip;
        const QColor surface = blend(pit_lane ? kPitAsphalt : kAsphalt, QColor(0x9a, 0x7c, 0x50),
                                     static_cast<float>(std::clamp(1.5 * (1 - grip), 0.0, 1.0)));
        painter.setPen(QPen(surface, 1));
        painter.setBrush(surface);
        painter.drawPolygon(outline, Qt::WindingFill);
        if (pit_lane) continue;
        painter.setPen(QPen(blend(kAsphalt, kPaint, theme().dark ? 0.55F : 0), 1));
        for (const QPolygonF& edge : edges) painter.drawPolyline(edge);
    }
}

void TrackMap::paint_start(QPainter& painter, const track::Road& road) const {
    const track::Station& start = road.stations().front();
    const auto across = [&](const track::Station& station) {
        painter.drawLine(to_pixels(station.at + station.normal * station.left),
                         to_pixels(station.at - station.normal * station.right));
    };
    painter.setPen(QPen(kPaint, 3, Qt::SolidLine, Qt::FlatCap));
    across(start);
    if (!road.chain().closed) across(road.stations().back());
    const Point forward = left_of(start.normal) * (-1 / zoom_);
    const Point side = start.normal * (1 / zoom_);
    const Point tip = start.at + start.normal * start.left + side * 12 + forward * 22;
    painter.setPen(QPen(theme().faint_text, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawLine(to_pixels(tip - forward * 22), to_pixels(tip));
    painter.drawPolyline(QPolygonF(
        {to_pixels(tip - forward * 6 + side * 4), to_pixels(tip), to_pixels(tip - forward * 6 - side * 4)}));
}

void TrackMap::paint_lines(QPainter& painter) const {
    const CarPreview& car = document_.shown();
    const bool closed = document_.closed();
    if (car.line.points.empty()) return;
    painter.save();
    painter.setOpacity(car.stale || race_ != nullptr ? 0.4 : 1);
    painter.setPen(QPen(faded(kPaint, 150), 1, Qt::DashLine));
    if (const std::optional<race::CarClass> baked = document_.baked_car(document_.shown_car());
        baked && overtaking_) {
        for (const race::Route route : {race::Route::left, race::Route::right})
            painter.drawPolyline(polyline(places_of(baked->line(route)), closed));
    } else if (document_.busy() && !car.stale) {
        painter.drawPolyline(polyline(car.first_guess.points, closed));
    }
    const auto [slowest, fastest] = std::ranges::minmax(car.line.speeds);
    const auto shade_at = [&](std::size_t index) {
        return static_cast<int>((car.line.speeds[index] - slowest) / std::max(fastest - slowest, 0.1) *
                                kShades);
    };
    const track::Chain chain{car.line.points.size(), closed};
    const double thickness = std::clamp(0.7 * document_.preview().road->unit() * zoom_, 2.2, 4.0);
    std::vector<Point> run{car.line.points[0]};
    for (std::size_t index = 0; index < chain.spans(); ++index) {
        run.push_back(car.line.points[chain.next(index)]);
        if (index + 1 < chain.spans() && shade_at(index + 1) == shade_at(index)) continue;
        painter.setPen(QPen(speed_shade(static_cast<double>(shade_at(index)) / kShades), thickness,
                            Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(polyline(run, false));
        run.erase(run.begin(), run.end() - 1);
    }
    painter.restore();
}

void TrackMap::paint_points(QPainter& painter) const {
    const source::TrackFile& file = document_.file();
    const TrackPicks picks = picks_of(file, document_.selection());
    const std::optional<TrackSpot> hovered =
        pointer_ && !drag_ && tool_ != Tool::pin ? spot_at(*pointer_) : std::nullopt;
    for (const TrackSpot& spot : spots_with_handles()) {
        painter.setPen(QPen(theme().accent, 1.2));
        painter.drawLine(width_handle(spot, 1), width_handle(spot, -1));
        painter.setBrush(theme().canvas);
        for (const int side : {1, -1})
            painter.drawRect(QRectF(width_handle(spot, side) - QPointF(3.5, 3.5), QSizeF(7, 7)));
    }
    for (const std::string& list : point_lists(file)) {
        const TrackPoints& points = *points_in(file, list);
        const bool pin = list.find('#') != std::string::npos;
        const bool unbuilt = !(list == kPitList ? document_.preview().pit_lane : document_.preview().road);
        if (pin || unbuilt) {
            painter.setPen(pin ? QPen(faded(kPinColour, 110), 9, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)
                               : QPen(theme().faint_text, 1));
            painter.drawPolyline(polyline(places_of(points), false));
        }
        const bool all = shows_points(list);
        for (std::size_t index = 0; index < points.size(); ++index) {
            const bool selected = picks.contains(list) && picks.at(list).contains(index);
            const bool under = hovered && hovered->list == list && hovered->index == index;
            const QPointF pixel = to_pixels(place_of(points[index]));
            if (!(all || selected || under) || !QRectF(rect()).contains(pixel)) continue;
            painter.setPen(QPen(kAsphalt.darker(160), 1));
            painter.setBrush(selected           ? theme().accent
                             : pin              ? kPinColour
                             : list == kPitList ? kPitPaint
                                                : kPaint);
            const double radius = selected || under ? 5 : 3.2;
            painter.drawEllipse(pixel, radius, radius);
        }
    }
}

void TrackMap::paint_gesture(QPainter& painter) const {
    if (!pointer_) return;
    if (drag_ && drag_->kind == Drag::Kind::box) {
        painter.setPen(theme().accent);
        painter.setBrush(faded(theme().accent, 30));
        painter.drawRect(QRectF(drag_->start, *pointer_).normalized());
    } else if (drag_ && drag_->kind == Drag::Kind::pin) {
        const auto [first, count] = pinned_stretch();
        painter.setPen(QPen(faded(kPinColour, 170), 9, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(polyline(places_of(pin_of(drag_->line, first, count).points), false));
    } else if (const auto index = tool_ == Tool::pin ? line_point_at(*pointer_) : std::nullopt) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(kPinColour);
        painter.drawEllipse(to_pixels(document_.shown().line.points[*index]), 5, 5);
    } else if (const TrackPoints& points = *points_in(document_.file(), drawn_list());
               (tool_ == Tool::pit_lane || (tool_ == Tool::road && !document_.closed())) && !points.empty()) {
        painter.setPen(QPen(theme().accent, 1.2, Qt::DashLine));
        painter.drawLine(to_pixels(place_of(points.back())), *pointer_);
    }
}

void TrackMap::paint_race(QPainter& painter) const {
    const std::vector<race::Racer>& racers = race_->racers();
    for (std::size_t index = racers.size(); index-- > 0;) {
        const race::Racer& racer = racers[index];
        const race::CarState& state = racer.body.state;
        const double scale = std::max(zoom_, 11.0 / racer.car.length);
        const QSizeF size(racer.car.length * scale, std::max(racer.car.width * scale, 5.0));
        const QRectF body(QPointF(-size.width() / 2, -size.height() / 2), size);
        painter.save();
        painter.translate(to_pixels(race_origin_ + Point{state.position.x, -state.position.z}));
        painter.rotate(-qRadiansToDegrees(state.heading));
        painter.setPen(QPen(Qt::black, 1));
        painter.setBrush(car_colour(index));
        painter.drawRoundedRect(body, size.height() / 4, size.height() / 4);
        painter.fillRect(QRectF(0, body.top() + 1, size.width() / 6, size.height() - 2),
                         faded(Qt::black, 150));
        if (racer.controls.brake > 0.1F)
            painter.fillRect(QRectF(body.left() - 2, body.top(), 3, size.height()), Qt::red);
        painter.restore();
    }
    const std::vector<std::uint32_t> order = race_->standings();
    const std::size_t rows = std::min(order.size(), kMostStandings);
    const double line = fontMetrics().height() + 1;
    const int named = race_classes_.size() > 1 ? fontMetrics().horizontalAdvance("prototype ") : 0;
    const double wide = fontMetrics().horizontalAdvance("00  skill 0.00   lap 00   000.00 s") + 34 + named;
    paint_backing(painter, {8, 8, wide, line * static_cast<double>(rows + 2) + 12});
    for (std::size_t row = 0; row < rows; ++row) {
        const race::Racer& racer = racers[order[row]];
        const QRectF box(34, 12 + line * static_cast<double>(row), wide - 34, line);
        painter.fillRect(QRectF(16, box.center().y() - 3, 12, 6), car_colour(order[row]));
        painter.drawText(box.adjusted(0, 0, 16 - box.width(), 0), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(row + 1));
        const QString& name = race_classes_[order[row] % race_classes_.size()];
        if (named > 0)
            painter.drawText(box.adjusted(24, 0, 0, 0), Qt::AlignVCenter,
                             fontMetrics().elidedText(name, Qt::ElideRight, named - 2));
        painter.drawText(
            box.adjusted(24 + named, 0, 0, 0), Qt::AlignVCenter,
            QString("skill %1   %2")
                .arg(racer.skill, 0, 'f', 2)
                .arg(racer.finish_time ? "done" : QString("lap %1").arg(racer.lap_times.size() + 1)));
        if (!racer.lap_times.empty())
            painter.drawText(box, Qt::AlignRight | Qt::AlignVCenter,
                             QString("%1 s").arg(racer.lap_times.back(), 0, 'f', 2));
    }
    const race::RaceCounts& counts = race_->counts();
    painter.setPen(theme().faint_text);
    painter.drawText(QRectF(16, 15 + line * static_cast<double>(rows), wide, 2 * line),
                     QString("overtakes %1, contacts %2\noff the road %3, spins %4")
                         .arg(counts.overtakes)
                         .arg(counts.contacts)
                         .arg(counts.off_track)
                         .arg(counts.spins));
}

QString TrackMap::hint() const {
    if (tool_ == Tool::pin)
        return "Drag along the racing line to pin that part, or click the road to pin one place.";
    if (tool_ == Tool::pit_lane) return "Click from the pit lane's entry to its exit, both on the road.";
    if (tool_ == Tool::road)
        return document_.closed() ? "Click to add a point to the circuit."
                                  : "Click to lay the road. Click its first point to close the circuit.";
    if (race_ != nullptr) return "Space: pause. The white car starts last.";
    if (!document_.file().csv.empty())
        return "The road is read from a CSV. To edit it, copy its points in the inspector.";
    if (document_.file().points.empty() && !document_.preview().road)
        return "Press D to draw a road, or drop a track CSV here.";
    return spots_with_handles().empty() ? "Drag a point. Double-click the road to add one. Space: race."
                                        : "Drag the point, or a square to set a width.";
}

void TrackMap::paint_legend(QPainter& painter) const {
    const double line = fontMetrics().height();
    const QString text = fontMetrics().elidedText(hint(), Qt::ElideRight, width() - 32);
    const QRectF box(8, height() - line - 14, fontMetrics().horizontalAdvance(text) + 16, line + 6);
    paint_backing(painter, box);
    painter.drawText(box, Qt::AlignCenter, text);
    const QRectF bar(width() - 170, box.center().y() - 3, 90, 6);
    if (document_.shown().line.speeds.empty() || bar.left() - 40 < box.right()) return;
    const auto [slowest, fastest] = std::ranges::minmax(document_.shown().line.speeds);
    paint_backing(painter, QRectF(bar.left() - 34, box.top(), bar.width() + 106, box.height()));
    QLinearGradient shades(bar.topLeft(), bar.topRight());
    for (int stop = 0; stop <= 4; ++stop) shades.setColorAt(stop / 4.0, speed_shade(stop / 4.0));
    painter.fillRect(bar, shades);
    painter.setPen(theme().faint_text);
    painter.drawText(QRectF(bar.left() - 46, box.top(), 40, box.height()), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(slowest, 'f', 0));
    painter.drawText(QRectF(bar.right() + 6, box.top(), 70, box.height()), Qt::AlignVCenter,
                     QString("%1 m/s").arg(fastest, 0, 'f', 0));
}

}  // namespace ovenbird::editor
