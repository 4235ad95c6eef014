#include "bakers/race/road.h"

#include <algorithm>
#include <numbers>

#include "bakers/race/curve.h"

namespace ovenbird::track {
namespace {

constexpr double kFullWidth = 10;
constexpr double kModelWidth = 3;
constexpr double kModelLength = 1000;
constexpr double kModelRadius = 15;  // In widths: any track has a bend this tight.
constexpr double kMaxStations = 100'000;
constexpr double kLeastStations = 100;
constexpr double kLeastLoad = 0.3;  // On a crest, as a share of the car's weight.

bool is_model(const Layout& layout, double width) {
    if (width >= kModelWidth || layout.length() > kModelLength) return false;
    if (layout.length() < 50 * width) return true;
    const double stride = std::max(2 * width, layout.length() / 1000);
    const Trace trace = Trace::through(layout.places(), layout.closed, stride);
    for (int index = 1; (index + 1) * stride < trace.length(); ++index) {
        const Point at = trace.at(index * stride).at;
        const double turn =
            angle_between(at - trace.at((index - 1) * stride).at, trace.at((index + 1) * stride).at - at);
        if (std::abs(turn) * kModelRadius * width > stride) return true;
    }
    return false;
}

/// A cubic through one member of the points that never overshoots, so that a level stretch stays level.
double eased(const Layout& layout, double source::TrackPoint::* member, std::size_t index, double share) {
    const Chain chain = layout.chain();
    const auto run = [&](std::size_t from) {
        return norm(layout.points[chain.next(from)].at() - layout.points[from].at());
    };
    const auto slope = [&](std::size_t from) {
        from = std::min(from, chain.spans() - 1);
        return (layout.points[chain.next(from)].*member - layout.points[from].*member) / run(from);
    };
    const auto blend = [](double a, double b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; };
    const double own = slope(index);
    const double leaving = blend(slope(chain.before(index)), own) - own;
    const double arriving = blend(own, slope(chain.next(index))) - own;
    return layout.points[index].*member +
           run(index) * share * (own + (1 - share) * (leaving * (1 - share) - arriving * share));
}

/// `shift` is the share of a step by which all are moved on.
std::vector<Station> sample_stations(const Layout& layout, const Trace& trace, std::size_t spans,
                                     double shift) {
    const Chain chain{layout.closed ? spans : spans + 1, layout.closed};
    std::vector<Station> stations(chain.size);
    for (std::size_t index = 0; index < chain.size; ++index) {
        const auto [at, place] =
            trace.at((static_cast<double>(index) + shift) * trace.length() / static_cast<double>(spans));
        const std::size_t from = std::min(static_cast<std::size_t>(place), layout.chain().spans() - 1);
        const std::size_t to = layout.chain().next(from);
        const double share = place - static_cast<double>(from);
        const LayoutPoint& a = layout.points[from];
        const LayoutPoint& b = layout.points[to];
        stations[index] = {.at = at,
                           .left = std::lerp(*a.left, *b.left, share),
                           .right = std::lerp(*a.right, *b.right, share),
                           .height = eased(layout, &LayoutPoint::height, from, share),
                           .bank = eased(layout, &LayoutPoint::bank, from, share) * std::numbers::pi / 180,
                           .ground = {.grip = std::lerp(a.grip, b.grip, share)},
                           .source = share < 0.5 ? from : to};
    }
    for (std::size_t index = 0; index < chain.size; ++index)
        stations[index].normal =
            left_of(unit_of(stations[chain.next(index)].at - stations[chain.before(index)].at));
    return stations;
}

/// The first offset along +y at which a place on the y axis comes within `margin` of a segment.
double first_touch(Point a, Point b, double margin, double slack) {
    double first = kMaxLength;
    const double aside = std::max(std::abs(a.x) - slack, 0.0);
    if (aside <= margin) first = a.y - std::sqrt(margin * margin - aside * aside);
    if (a.x == b.x) return first;
    const Point shift = left_of(unit_of(b - a)) * (b.x > a.x ? -margin : margin);
    const double share = (a.x + shift.x) / (a.x - b.x);
    return share < 0 || share > 1 ? first : std::min(first, a.y + (b.y - a.y) * share + shift.y);
}

/// Draws an edge together where it crosses itself nearest to a fold.
bool trim_loop(std::vector<Point>& edge, Chain chain, std::size_t fold, std::ptrdiff_t reach) {
    for (std::ptrdiff_t span = 2; span <= 2 * reach; ++span) {
        for (std::ptrdiff_t back = 1; back < span; ++back) {
            const std::size_t first = chain.at(fold, -back);
            const std::size_t last = chain.at(fold, span - back);
            const Point in = edge[chain.next(first)] - edge[first];
            const Point out = edge[chain.next(last)] - edge[last];
            const double along_in = outer(edge[last] - edge[first], out) / outer(in, out);
            const double along_out = outer(edge[last] - edge[first], in) / outer(in, out);
            if (!(along_in > 0 && along_in < 1 && along_out > 0 && along_out < 1)) continue;
            const Point corner = edge[first] + in * along_in;
            for (std::size_t index = last; index != first; index = chain.before(index)) edge[index] = corner;
            return true;
        }
    }
    return false;
}

}  // namespace

Road::Road(Layout layout) : layout_(std::move(layout)) {
    std::vector<double> widths;
    for (const LayoutPoint& point : layout_.points) widths.push_back(point.width());
    std::ranges::sort(widths);
    usual_width_ = widths[widths.size() / 2];
    const double length = layout_.length();
    if (is_model(layout_, usual_width_)) {
        scale_ = std::max(usual_width_ / kFullWidth, 0.01);
        unit_ = usual_width_ < kModelWidth / 10 ? 0.01 : 0.1;
    }
    unit_ = std::clamp(unit_, length / kMaxStations, length / kLeastStations);

    const Trace trace = Trace::through(layout_.places(), layout_.closed, unit_);
    const auto spans = static_cast<std::size_t>(std::lround(trace.length() / unit_));
    step_ = trace.length() / static_cast<double>(spans);
    stations_ = sample_stations(layout_, trace, spans, 0);
    // The corners of a circuit's edges lie between the stations, so a reversed one has the same.
    for (const Station& station : sample_stations(layout_, trace, spans, layout_.closed ? 0.5 : 0)) {
        left_edge_.push_back(station.at + station.normal * station.left);
        right_edge_.push_back(station.at - station.normal * station.right);
    }
    shape_ground();

    const Chain row = chain();

    for (std::size_t index = 0; index < row.size; ++index) {
        double side = 0;
        for (std::ptrdiff_t offset = -40; offset <= 40; offset += 2) {
            const Station& near = stations_[row.at(index, offset)];
            side = std::max({side, near.left, near.right});
        }
        const double most = std::min(static_cast<double>(row.size) / 4, 1000.0);
        reach_.push_back(static_cast<std::ptrdiff_t>(std::min(8 + 2.5 * side / step_, most)));
    }
}

void Road::shape_ground() {
    const Chain row = chain();
    std::vector<double> heights;
    for (const Station& station : stations_) heights.push_back(station.height);
    // Surveyed heights are rounded, and a car would leap from each step.
    heights = blurred(heights, row.closed, 10);
    for (std::size_t index = 0; index < row.size; ++index) {
        Station& station = stations_[index];
        Ground& ground = station.ground;
        const std::size_t middle = row.closed ? index : std::clamp<std::size_t>(index, 2, row.size - 3);
        const double before = heights[row.at(middle, -2)];
        const double after = heights[row.at(middle, 2)];
        station.height = heights[index];
        ground.cos_bank = std::cos(station.bank);
        ground.sin_bank = std::sin(station.bank);
        ground.slope = (after - before) / (4 * step_);
        ground.dip = (after - 2 * heights[middle] + before) / (4 * step_ * step_);
        ground.top_speed = source_of(index).speed_limit.value_or(ground.top_speed);
        if (ground.dip < 0)
            ground.top_speed = std::min(ground.top_speed,
                                        std::sqrt(kGravity * (ground.cos_bank - kLeastLoad) / -ground.dip));
    }
}

std::size_t Road::follow(Point place, std::size_t start) const {
    const auto distance = [&](std::size_t index) {
        return inner(stations_[index].at - place, stations_[index].at - place);
    };
    while (distance(chain().next(start)) < distance(start)) start = chain().next(start);
    while (distance(chain().before(start)) < distance(start)) start = chain().before(start);
    return start;
}

std::size_t Road::find(Point place, Point direction) const {
    const auto nearest = std::ranges::min_element(stations_, {}, [&](const Station& station) {
        return norm(station.at - place) + usual_width_ * std::abs(inner(direction, station.normal));
    });
    return follow(place, static_cast<std::size_t>(nearest - stations_.begin()));
}

double Road::depth(Point place, std::size_t station) const {
    const Station& here = stations_[station];
    const double offset = inner(place - here.at, here.normal);
    const double beyond = std::abs(outer(place - here.at, here.normal)) - usual_width_ / 2;
    return beyond > 0 ? -norm(place - here.at) : std::min(here.left - offset, here.right + offset);
}

Room Road::room(Point place, Point normal, std::size_t station, double margin, double slack) const {
    const Chain row = chain();
    const Station& here = stations_[station];
    const auto distance_to = [&](const std::vector<Point>& edge, Point way) {
        double nearest = 1.5 * (here.left + here.right);
        const double band = margin + slack;
        std::size_t index = row.at(station, -reach_[station]);
        double side = outer(edge[index] - place, way);
        for (std::ptrdiff_t count = 0; count < 2 * reach_[station]; ++count) {
            const std::size_t next = row.next(index);
            const double next_side = outer(edge[next] - place, way);
            if (std::min(side, next_side) <= band && std::max(side, next_side) >= -band) {
                const Point a{side, inner(edge[index] - place, way)};
                const Point b{next_side, inner(edge[next] - place, way)};
                // Far on the wrong side lies the other leg of a hairpin.
                if (std::max(a.y, b.y) > -0.6 * (stations_[index].left + stations_[index].right))
                    nearest = std::min(nearest, first_touch(a, b, margin, slack));
            }
            index = next;
            side = next_side;
        }
        return nearest;
    };
    Room room{-distance_to(right_edge_, normal * -1), distance_to(left_edge_, normal)};
    if (!row.closed && std::min(station, row.size - 1 - station) < 2) {
        // Here a normal may pass beyond the end of an edge.
        const double offset = inner(place - here.at, here.normal);
        room = {std::max(room.low, margin - here.right - offset),
                std::min(room.high, here.left - margin - offset)};
    }
    return room;
}

std::vector<std::size_t> Road::folds() const {
    std::vector<std::size_t> found;
    std::optional<std::size_t> last;
    for (std::size_t index = 0; index < chain().spans(); ++index) {
        const std::size_t next = chain().next(index);
        const Point normal = stations_[next].normal;
        if (outer(left_edge_[next] - left_edge_[index], normal) >= 0 &&
            outer(right_edge_[next] - right_edge_[index], normal) >= 0)
            continue;
        if (!last || index - *last > static_cast<std::size_t>(reach_[index])) found.push_back(index);
        last = index;
    }
    return found;
}

bool Road::trim_folds() {
    bool trimmed = false;
    for (std::vector<Point>* edge : {&left_edge_, &right_edge_}) {
        for (std::size_t index = 0; index < chain().spans(); ++index) {
            const std::size_t next = chain().next(index);
            if (outer((*edge)[next] - (*edge)[index], stations_[next].normal) >= 0) continue;
            const std::ptrdiff_t reach =
                std::min(2 * reach_[index], static_cast<std::ptrdiff_t>(chain().size / 4));
            if (trim_loop(*edge, chain(), index, reach)) {
                trimmed = true;
            } else {
                index += static_cast<std::size_t>(reach_[index]) / 4;  // Its neighbours would fail as slowly.
            }
        }
    }
    return trimmed;
}

}  // namespace ovenbird::track
