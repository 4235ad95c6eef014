#include "editor/graph/routing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

namespace ovenbird::editor::graph {
namespace {

using Course = std::array<QPointF, 4>;
using Ends = std::array<int, 2>;

constexpr double kLaneWidth = 18;
constexpr double kLongestDetour = 1100;  // A longer edge passes too much to go around it all.

enum class Side : std::uint8_t { left, right, top, bottom };

QPointF outward(Side side) {
    constexpr Course kNormals{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    return kNormals[static_cast<std::size_t>(side)];
}

bool is_upright(Side side) {
    return side == Side::left || side == Side::right;
}

double length(QPointF vector) {
    return std::sqrt(QPointF::dotProduct(vector, vector));
}

std::array<Side, 2> facing_sides(const QRectF& from, const QRectF& to, Flow flow) {
    constexpr double kRoom = 16;
    const double across = std::max(to.left() - from.right(), from.left() - to.right());
    const double down = std::max(to.top() - from.bottom(), from.top() - to.bottom());
    const bool sideways =
        flow == Flow::right ? across > kRoom || across > down : down <= kRoom && across > down;
    if (sideways) {
        return to.center().x() >= from.center().x() ? std::array{Side::right, Side::left}
                                                    : std::array{Side::left, Side::right};
    }
    return to.center().y() >= from.center().y() ? std::array{Side::bottom, Side::top}
                                                : std::array{Side::top, Side::bottom};
}

/// Where the ray from a node's centre towards a point leaves the node.
QPointF rim(const Node& node, QPointF towards) {
    const QPointF ray = towards - node.box.center();
    const double x = std::abs(ray.x()) / (node.box.width() / 2);
    const double y = std::abs(ray.y()) / (node.box.height() / 2);
    const double reach = node.shape == Shape::circle ? std::sqrt(x * x + y * y) : std::max(x, y);
    return reach > 1e-9 ? node.box.center() + ray / reach : node.box.center();
}

Course direct_course(const Node& from, const Node& to, double bow) {
    const QPointF span = to.box.center() - from.box.center();
    const QPointF sideways = QPointF(-span.y(), span.x()) / std::max(length(span), 1.0);
    const QPointF bulge = from.box.center() + span / 2 + sideways * bow;
    const QPointF start = rim(from, bulge);
    const QPointF end = rim(to, bulge);
    const QPointF pull = bow == 0 ? (start + end) / 2 : bulge;
    return {start, start + (pull - start) * (2.0 / 3), end + (pull - end) * (2.0 / 3), end};
}

Course loop_course(const QRectF& box, int lane) {
    const double height = 48.0 + 8 * std::abs(lane);
    const QPointF top(box.center().x(), box.top());
    return {top + QPointF(10, 0), top + QPointF(40, -height), top + QPointF(-40, -height),
            top - QPointF(10, 0)};
}

/// One end of an edge on a side of a node.
struct Berth {
    int node;
    Side side;
    double order;
    std::size_t edge;
    std::size_t end;
};

/// Which node covers each square of the plane, roughly: squares may share a slot, and the last node wins it.
class Obstacles {
public:
    explicit Obstacles(std::span<const Node> nodes)
        : nodes_(nodes), slots_(std::bit_ceil(32 * nodes.size() + 4096), -1) {
        constexpr double kLargest = 1000;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            const QRectF box = room_of(nodes[index]);
            if (nodes[index].is_frame() || box.width() > kLargest || box.height() > kLargest) continue;
            for (std::int64_t y = square(box.top()); y <= square(box.bottom()); ++y) {
                for (std::int64_t x = square(box.left()); x <= square(box.right()); ++x)
                    slots_[slot(x, y)] = static_cast<int>(index);
            }
        }
    }

    /// How many points along a course lie in nodes other than its ends.
    int hits(const Course& course, Ends ends) const {
        const int samples = 2 + static_cast<int>(length(course[3] - course[0]) / 24);
        int count = 0;
        for (int sample = 1; sample < samples; ++sample) {
            const QPointF point = Route{course}.at(static_cast<double>(sample) / samples);
            const int node = slots_[slot(square(point.x()), square(point.y()))];
            if (node < 0 || node == ends[0] || node == ends[1]) continue;
            const QRectF box = room_of(nodes_[static_cast<std::size_t>(node)]);
            count += point.x() > box.left() && point.x() < box.right() && point.y() > box.top() &&
                             point.y() < box.bottom()
                         ? 1
                         : 0;
        }
        return count;
    }

    /// The least bowed course that is clear, or else the plain one.
    template <class Bowed>
    Course around(Ends ends, const Bowed& bowed) const {
        const Course plain = bowed(0.0);
        if (length(plain[3] - plain[0]) > kLongestDetour || hits(plain, ends) == 0) return plain;
        for (const double bow : {-44.0, 44.0, -72.0, 72.0, -110.0, 110.0}) {
            if (const Course course = bowed(bow); hits(course, ends) == 0) return course;
        }
        return plain;
    }

private:
    static QRectF room_of(const Node& node) {
        return node.box.adjusted(-6, -4, 6, node.has_caption() ? 18 : 4);
    }
    static std::int64_t square(double coordinate) { return static_cast<std::int64_t>(coordinate) >> 6; }
    std::size_t slot(std::int64_t x, std::int64_t y) const {
        return static_cast<std::size_t>(x + y * 1543) & (slots_.size() - 1);
    }

    std::span<const Node> nodes_;
    std::vector<int> slots_;
};

/// For each edge, its sideways place among those that join the same two nodes.
std::vector<int> lanes_of(std::span<const Ends> ends) {
    std::vector<std::tuple<int, int, std::size_t>> pairs;
    for (std::size_t edge = 0; edge < ends.size(); ++edge) {
        pairs.emplace_back(std::min(ends[edge][0], ends[edge][1]), std::max(ends[edge][0], ends[edge][1]),
                           edge);
    }
    std::ranges::sort(pairs);
    std::vector<int> lanes(ends.size());
    for (std::size_t first = 0, last = 0; first < pairs.size(); first = last) {
        const auto [low, high, ignored] = pairs[first];
        while (last < pairs.size() && std::get<0>(pairs[last]) == low && std::get<1>(pairs[last]) == high)
            ++last;
        for (std::size_t index = first; index < last; ++index) {
            const std::size_t edge = std::get<2>(pairs[index]);
            const int lane =
                2 * static_cast<int>(index - first) - (low == high ? 0 : static_cast<int>(last - first) - 1);
            lanes[edge] = ends[edge][0] == low ? lane : -lane;
        }
    }
    return lanes;
}

/// Spreads the edges that share a side along it in the order of their far ends, so that they do not cross.
void moor(std::vector<Berth>& berths, std::span<const Node> nodes, std::span<Route> routes) {
    std::ranges::sort(berths, [](const Berth& a, const Berth& b) {
        return std::tie(a.node, a.side, a.order, a.edge) < std::tie(b.node, b.side, b.order, b.edge);
    });
    for (std::size_t first = 0, last = 0; first < berths.size(); first = last) {
        const Side side = berths[first].side;
        while (last < berths.size() && berths[last].node == berths[first].node && berths[last].side == side)
            ++last;
        const Node& owner = nodes[static_cast<std::size_t>(berths[first].node)];
        const bool rounded = owner.shape == Shape::circle || (owner.shape == Shape::pill && is_upright(side));
        const double room =
            (is_upright(side) ? owner.box.height() : owner.box.width()) * (rounded ? 0.4 : 0.8);
        const auto count = static_cast<double>(last - first);
        const QPointF along = is_upright(side) ? QPointF(0, std::min(14.0, room / count))
                                               : QPointF(std::min(76.0, room / count), 0);
        const QPointF middle = owner.box.center() + QPointF(outward(side).x() * owner.box.width() / 2,
                                                            outward(side).y() * owner.box.height() / 2);
        for (std::size_t index = first; index < last; ++index) {
            routes[berths[index].edge].points[3 * berths[index].end] =
                middle + along * (static_cast<double>(index - first) - (count - 1) / 2);
        }
    }
    for (const Berth& berth : berths) {
        Course& points = routes[berth.edge].points;
        const double ahead = std::abs(QPointF::dotProduct(points[3] - points[0], outward(berth.side)));
        points[1 + berth.end] =
            points[3 * berth.end] + outward(berth.side) * std::clamp(ahead / 2, 16.0, 160.0);
    }
}

}  // namespace

QPointF Route::at(double t) const {
    const double s = 1 - t;
    return points[0] * (s * s * s) + points[1] * (3 * s * s * t) + points[2] * (3 * s * t * t) +
           points[3] * (t * t * t);
}

std::vector<Route> route_edges(std::span<const Node> nodes, std::span<const Ends> ends, Flow flow) {
    const Obstacles obstacles(nodes);
    const std::vector<int> lanes = lanes_of(ends);
    std::vector<Route> routes(ends.size());
    std::vector<Berth> berths;
    berths.reserve(2 * ends.size());
    for (std::size_t edge = 0; edge < ends.size(); ++edge) {
        const Node& from = nodes[static_cast<std::size_t>(ends[edge][0])];
        const Node& to = nodes[static_cast<std::size_t>(ends[edge][1])];
        if (&from == &to) {
            routes[edge].points = loop_course(from.box, lanes[edge]);
        } else if (from.has_caption() && to.has_caption()) {
            // Upwards first, where there are no captions.
            const double up = from.box.x() < to.box.x() ? 1.4 : -1.4;
            routes[edge].points = obstacles.around(ends[edge], [&](double bow) {
                return direct_course(from, to, lanes[edge] * kLaneWidth + bow * up);
            });
        } else {
            const std::array<Side, 2> sides =
                facing_sides(from.box, to.box, from.links_downward && to.links_downward ? Flow::down : flow);
            for (std::size_t end = 0; end < 2; ++end) {
                const QPointF other = (end == 0 ? to : from).box.center();
                berths.push_back(
                    {ends[edge][end], sides[end], is_upright(sides[end]) ? other.y() : other.x(), edge, end});
            }
        }
    }
    moor(berths, nodes, routes);
    for (const Berth& berth : berths) {
        if (berth.end != 0) continue;
        const Course plain = routes[berth.edge].points;
        routes[berth.edge].points = obstacles.around(ends[berth.edge], [&](double bow) {
            const QPointF aside = is_upright(berth.side) ? QPointF(0, bow) : QPointF(2 * bow, 0);
            return Course{plain[0], plain[1] + aside, plain[2] + aside, plain[3]};
        });
    }
    for (Route& route : routes) {
        const auto& [a, b, c, d] = route.points;
        const auto [left, right] = std::minmax({a.x(), b.x(), c.x(), d.x()});
        const auto [top, bottom] = std::minmax({a.y(), b.y(), c.y(), d.y()});
        route.bounds = QRectF(QPointF(left - 8, top - 8), QPointF(right + 8, bottom + 8));
    }
    return routes;
}

}  // namespace ovenbird::editor::graph
