#include "bakers/race/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "bakers/race/curve.h"
#include "formats/common/text.h"

namespace ovenbird::track {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kSamePoint = 1e-4;
constexpr double kLongGap = 5;  // Times the spacing beside it.

double chord(const Layout& layout, std::size_t index) {
    return norm(layout.points[layout.chain().next(index)].at() - layout.points[index].at());
}

Layout without_repeats(std::span<const source::TrackPoint> points, double width) {
    Layout layout;
    for (std::size_t index = 0; index < points.size(); ++index) {
        LayoutPoint point{points[index], index};
        point.left = point.left.value_or(width / 2);
        point.right = point.right.value_or(width / 2);
        if (layout.points.empty() || norm(point.at() - layout.points.back().at()) > kSamePoint)
            layout.points.push_back(point);
    }
    return layout;
}

/// Takes off a last point that is the first again, give or take rounding. Says whether there was one.
bool drop_closing_point(Layout& layout) {
    const std::size_t last = layout.points.size() - 1;
    const double spacing = std::min(chord(layout, 0), chord(layout, last - 1));
    if (last < 3 ||
        norm(layout.points[last].at() - layout.points[0].at()) > std::max(kSamePoint, spacing / 10))
        return false;
    layout.points.pop_back();
    return true;
}

bool is_in_metres(const Layout& layout, bool has_widths, const PointReporter& reporter) {
    const LayoutPoint& first = layout.points[0];
    double extent = 0;
    for (const LayoutPoint& point : layout.points) extent = std::max(extent, norm(point.at() - first.at()));
    const bool on_globe = std::max(std::abs(first.x), std::abs(first.y)) <= 180;
    if (on_globe && extent < (has_widths ? std::min(1.0, first.width()) : 0.2)) {
        reporter.report(Severity::error, "race.not-metres", first,
                        fmt::format("this looks like latitude and longitude: read as metres, the whole track "
                                    "is {:.2g} m across; project it to metres first, as with UTM",
                                    extent));
        return false;
    }
    const double length = layout.length();
    if (length <= kMaxLength && (!has_widths || length >= first.width())) return true;
    reporter.report(
        Severity::error, "race.not-metres", first,
        fmt::format("the road from here is {:.4g} m long, and must be longer than it is wide and at "
                    "most {} km; is it in metres?",
                    length, kMaxLength / 1000));
    return false;
}

/// Decides whether the road is a circuit. False if it is declared one, and cannot be.
bool close_up(Layout& layout, std::optional<bool> declared, const PointReporter& reporter) {
    if (declared == false) return true;
    if (drop_closing_point(layout)) return layout.closed = true;
    const std::vector<LayoutPoint>& points = layout.points;
    const std::size_t last = points.size() - 1;
    const Point gap = points[0].at() - points[last].at();
    double longest = 0;
    for (std::size_t index = 0; index < last; ++index) longest = std::max(longest, chord(layout, index));
    const double turn = std::max(std::abs(angle_between(points[last].at() - points[last - 1].at(), gap)),
                                 std::abs(angle_between(gap, points[1].at() - points[0].at())));
    // A straight may be given by its ends alone, and those may be the file's last and first points.
    const bool in_line = last >= 3 && turn < (declared ? 30 : 15) * kDegree;
    const double beside = std::max(chord(layout, 0), chord(layout, last - 1));
    const bool close = declared
                           ? norm(gap) <= std::max(3 * longest, points[0].width()) && turn < 150 * kDegree
                           : norm(gap) <= 2.5 * beside && last >= 3 && turn < 100 * kDegree;
    layout.closed = last >= 2 && (in_line || close);
    if (layout.closed || !declared) return true;
    reporter.report(Severity::error, "race.not-closed", points[last],
                    fmt::format("the track is declared closed, but ends here with a gap of {:.4g} m to {}; "
                                "add the missing points, or set closed=false",
                                norm(gap), reporter.name(points[0])));
    return false;
}

bool runs_forward(const Layout& layout, const PointReporter& reporter) {
    const Chain chain = layout.chain();
    for (std::size_t index = 0; index < chain.size; ++index) {
        const Point at = layout.points[index].at();
        const double turn = angle_between(at - layout.points[chain.before(index)].at(),
                                          layout.points[chain.next(index)].at() - at);
        if (chain.is_end(index) || std::abs(turn) < 170 * kDegree) continue;
        reporter.report(Severity::error, "race.doubles-back", layout.points[index],
                        "the road doubles back on itself here; is a point out of order, or mistyped?");
        return false;
    }
    return true;
}

/// A spline would bulge across a long gap, where the author means a straight.
void fill_gaps(Layout& layout) {
    const Chain chain = layout.chain();
    const auto spacing_beside = [&](std::size_t index, std::ptrdiff_t way) {
        double sum = 0;
        for (std::ptrdiff_t step = 1; step <= 3; ++step)
            sum += chord(layout, std::min(chain.at(index, way * step), chain.spans() - 1));
        return sum / 3;
    };
    const double least_spacing = layout.length() / source::kMaxTrackPoints;
    std::vector<LayoutPoint> filled;
    for (std::size_t index = 0; index < chain.size; ++index) {
        const LayoutPoint& from = filled.emplace_back(layout.points[index]);
        const LayoutPoint& to = layout.points[chain.next(index)];
        const double gap = norm(to.at() - from.at());
        const double spacing =
            std::max(least_spacing, std::min(spacing_beside(index, -1), spacing_beside(index, 1)));
        if (gap <= kLongGap * spacing) continue;
        const int parts = static_cast<int>(std::min(std::ceil(gap / spacing), 100.0));
        for (int part = 1; part < parts; ++part) {
            const LayoutPoint& start = layout.points[index];
            const double share = static_cast<double>(part) / parts;
            LayoutPoint& point = filled.emplace_back(share < 0.5 ? start : to);
            for (const auto member : {&LayoutPoint::x, &LayoutPoint::y, &LayoutPoint::height,
                                      &LayoutPoint::bank, &LayoutPoint::grip})
                point.*member = std::lerp(start.*member, to.*member, share);
            point.left = std::lerp(*start.left, *to.left, share);
            point.right = std::lerp(*start.right, *to.right, share);
        }
    }
    layout.points = std::move(filled);
}

void reverse(Layout& layout) {
    // A circuit keeps its start line.
    std::reverse(layout.points.begin() + (layout.closed ? 1 : 0), layout.points.end());
    for (LayoutPoint& point : layout.points) {
        std::swap(point.left, point.right);
        point.bank = 0 - point.bank;
    }
}

/// `width` is 0 for an edge.
std::optional<Layout> lay_out(std::span<const source::TrackPoint> points, double width,
                              std::optional<bool> closed, const PointReporter& reporter) {
    Layout layout = without_repeats(points, width);
    if (layout.points.size() < 2) {
        reporter.report(Severity::error, "race.too-few-points", layout.points[0],
                        "a road needs at least two different points, and this is the only one");
        return std::nullopt;
    }
    if (!is_in_metres(layout, layout.points[0].width() > 0, reporter) ||
        !close_up(layout, closed, reporter) || !runs_forward(layout, reporter))
        return std::nullopt;
    fill_gaps(layout);
    return layout;
}

/// An edge at even, short steps. A closed one repeats its first point.
std::vector<LayoutPoint> sample_edge(const Layout& edge, double step) {
    const Trace trace = Trace::through(edge.places(), edge.closed, step);
    const auto count = static_cast<std::size_t>(std::ceil(trace.length() / step)) + 3;
    std::vector<LayoutPoint> points;
    for (std::size_t index = 0; index <= count; ++index) {
        const auto [at, place] =
            trace.at(trace.length() * static_cast<double>(index) / static_cast<double>(count));
        const std::size_t from = std::min(static_cast<std::size_t>(place), edge.chain().spans() - 1);
        LayoutPoint& point = points.emplace_back(edge.points[from]);
        point.x = at.x;
        point.y = at.y;
        point.height = std::lerp(point.height, edge.points[edge.chain().next(from)].height,
                                 place - static_cast<double>(from));
    }
    return points;
}

/// How far along `normal` the edge lies, near its point `near`.
double reach_edge(Point from, Point normal, const std::vector<LayoutPoint>& edge, std::size_t near,
                  bool closed) {
    const Chain chain{edge.size() - (closed ? 1 : 0), closed};
    for (std::ptrdiff_t tried = 0; tried < 80; ++tried) {
        const std::size_t index = chain.at(near, tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2);
        const Point a = edge[index].at() - from;
        const Point b = edge[chain.next(index)].at() - from;
        const double side_a = outer(normal, a);
        const double side_b = outer(normal, b);
        if (side_a * side_b <= 0 && side_a != side_b)
            return inner(between(a, b, side_a / (side_a - side_b)), normal);
    }
    return inner(edge[near].at() - from, normal);
}

/// Walks both edges together, always by the shorter rung, and lays a centre line through the rungs.
std::optional<Layout> between_edges(const Layout& left_edge, Layout right_edge,
                                    const PointReporter& reporter) {
    const bool closed = left_edge.closed;
    double width = kMaxLength;
    const LayoutPoint& first = left_edge.points[0];
    for (const LayoutPoint& point : right_edge.points) width = std::min(width, norm(point.at() - first.at()));
    const double step =
        std::max(std::min(width / 20, 0.5), std::max(left_edge.length(), right_edge.length()) / 400'000);
    const std::vector<LayoutPoint> left = sample_edge(left_edge, step);
    std::vector<LayoutPoint> right = sample_edge(right_edge, step);
    if (closed) {
        right.pop_back();
        std::ranges::rotate(right, std::ranges::min_element(right, {}, [&](const LayoutPoint& point) {
                                return norm(point.at() - first.at());
                            }));
        right.push_back(right.front());
    }
    std::vector<std::array<std::size_t, 2>> rungs{{0, 0}};
    for (auto [l, r] = rungs[0]; l + 1 < left.size() || r + 1 < right.size(); rungs.push_back({l, r})) {
        const bool left_first =
            r + 1 == right.size() || (l + 1 < left.size() && norm(left[l + 1].at() - right[r].at()) <
                                                                 norm(left[l].at() - right[r + 1].at()));
        ++(left_first ? l : r);
    }
    const Chain ladder{rungs.size() - (closed ? 1 : 0), closed};
    const auto middle = [&](std::size_t rung) {
        const auto radius = static_cast<std::ptrdiff_t>(
            std::min<std::size_t>(12, closed ? 12 : std::min(rung, ladder.size - 1 - rung)));
        Point sum;
        for (std::ptrdiff_t offset = -radius; offset <= radius; ++offset) {
            const auto [l, r] = rungs[ladder.at(rung, offset)];
            sum = sum + (left[l].at() + right[r].at()) * static_cast<double>(radius + 1 - std::abs(offset));
        }
        return sum * (0.5 / static_cast<double>((radius + 1) * (radius + 1)));
    };
    const std::size_t spans = std::max<std::size_t>(ladder.spans() / 6, 3);
    const Chain chain{closed ? spans : spans + 1, closed};
    const auto rung_of = [&](std::size_t index) { return index * ladder.spans() / spans; };
    Layout centre{.closed = closed};
    for (std::size_t index = 0; index < chain.size; ++index) {
        const auto [l, r] = rungs[rung_of(index)];
        const Point at = middle(rung_of(index));
        const Point normal =
            left_of(unit_of(middle(rung_of(chain.next(index))) - middle(rung_of(chain.before(index)))));
        LayoutPoint& point = centre.points.emplace_back(left[l]);
        point.x = at.x;
        point.y = at.y;
        point.left = reach_edge(at, normal, left, l, closed);
        point.right = reach_edge(at, normal * -1, right, r, closed);
        point.height = (left[l].height + right[r].height) / 2;
        point.grip = (left[l].grip + right[r].grip) / 2;
        point.bank = std::clamp(std::atan2(right[r].height - left[l].height, point.width()) / kDegree,
                                source::kTrackBankRange.low, source::kTrackBankRange.high);
        if (std::min(*point.left, *point.right) > 0 && point.width() <= source::kTrackWidthRange.high)
            continue;
        reporter.report(Severity::error, "race.edges-cross", point,
                        "the right edge does not run along the right of this one; are the two swapped, or "
                        "given in opposite directions?");
        return std::nullopt;
    }
    return centre;
}

}  // namespace

std::string PointReporter::name(const LayoutPoint& point) const {
    if (!has_suffix(file, ".json")) return fmt::format("row {}", point.origin.place.line);
    return fmt::format("{}point {}", list == "point" ? "" : fmt::format("{} ", list), point.index + 1);
}

void PointReporter::report(Severity severity, std::string code, const LayoutPoint& point,
                           std::string_view message) const {
    diagnostics.add({severity, std::move(code),
                     fmt::format("{}: {} (at {:.8g}, {:.8g})", name(point), message, point.x, point.y), file,
                     point.origin.place, source::track_point_id(list, point.index)});
}

std::vector<Point> Layout::places() const {
    std::vector<Point> all;
    for (const LayoutPoint& point : points) all.push_back(point.at());
    return all;
}

double Layout::length() const {
    double sum = 0;
    for (std::size_t index = 0; index < chain().spans(); ++index) sum += chord(*this, index);
    return sum;
}

std::optional<Layout> lay_out_road(const source::TrackFile& track, const PointReporter& reporter) {
    const source::TrackSettings& settings = track.settings;
    std::optional<Layout> layout;
    if (!track.left_edge.empty()) {
        const PointReporter on_left{reporter.file, reporter.diagnostics, "left"};
        const std::optional<Layout> left = lay_out(track.left_edge, 0, settings.closed, on_left);
        if (!left) return std::nullopt;
        std::optional<Layout> right =
            lay_out(track.right_edge, 0, left->closed, {reporter.file, reporter.diagnostics, "right"});
        if (right) layout = between_edges(*left, std::move(*right), on_left);
    } else if (track.points.empty()) {
        reporter.diagnostics.error("race.too-few-points",
                                   R"(the track has no road; give "points", "edges" or "csv")",
                                   reporter.file);
    } else {
        for (std::size_t index = 0; index < track.points.size() && !settings.width; ++index) {
            if (track.points[index].left && track.points[index].right) continue;
            reporter.report(Severity::error, "race.no-width", {track.points[index], index},
                            R"(give "left" and "right", or the setting "width" for all points)");
            return std::nullopt;
        }
        layout = lay_out(track.points, settings.width.value_or(0), settings.closed, reporter);
    }
    if (layout && settings.reverse) reverse(*layout);
    return layout;
}

std::optional<Layout> lay_out_pit_lane(const source::TrackFile& track, double usual_width,
                                       const PointReporter& reporter) {
    std::optional<Layout> layout = lay_out(track.pit_lane, usual_width, false, reporter);
    if (layout && track.settings.reverse) reverse(*layout);
    return layout;
}

}  // namespace ovenbird::track
