#include "editor/graph/geometry.h"

#include <QLineF>
#include <algorithm>
#include <cmath>
#include <tuple>

namespace ovenbird::editor::graph {
namespace {

enum class Side : std::uint8_t { left, right, top, bottom };

QPointF outward(Side side) {
    constexpr std::array<QPointF, 4> kNormals{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    return kNormals[static_cast<std::size_t>(side)];
}

bool is_upright(Side side) {
    return side == Side::left || side == Side::right;
}

double length(QPointF vector) {
    return std::sqrt(QPointF::dotProduct(vector, vector));
}

bool has_caption(const Node& node) {
    return node.shape == Shape::circle || node.shape == Shape::bar;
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

std::array<QPointF, 4> direct_course(const Node& from, const Node& to, int lane) {
    const QPointF span = to.box.center() - from.box.center();
    const QPointF sideways = QPointF(-span.y(), span.x()) / std::max(length(span), 1.0);
    const QPointF bulge = from.box.center() + span / 2 + sideways * (lane * 18.0);
    const QPointF start = rim(from, bulge);
    const QPointF end = rim(to, bulge);
    const QPointF pull = lane == 0 ? (start + end) / 2 : bulge;
    return {start, start + (pull - start) * (2.0 / 3), end + (pull - end) * (2.0 / 3), end};
}

std::array<QPointF, 4> loop_course(const QRectF& box, int lane) {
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

double distance_to_segment(QPointF point, QPointF a, QPointF b) {
    const QPointF span = b - a;
    const double squared = QPointF::dotProduct(span, span);
    const double t = squared > 0 ? std::clamp(QPointF::dotProduct(point - a, span) / squared, 0.0, 1.0) : 0.0;
    return length(point - a - span * t);
}

}  // namespace

QPointF Route::at(double t) const {
    const double s = 1 - t;
    return points[0] * (s * s * s) + points[1] * (3 * s * s * t) + points[2] * (3 * s * t * t) +
           points[3] * (t * t * t);
}

Geometry::Geometry(Scene scene) : scene_(std::move(scene)) {
    node_index_.reserve(scene_.nodes.size());
    for (int index = 0; index < node_count(); ++index) node_index_.emplace(node(index).id, index);
    std::erase_if(scene_.edges, [&](const Edge& edge) {
        return find_node(edge.from) == kNone || find_node(edge.to) == kNone;
    });

    std::unordered_map<std::int64_t, int> parallel;
    const auto pair_key = [](std::array<int, 2> ends) {
        return std::int64_t{std::min(ends[0], ends[1])} << 32 | std::max(ends[0], ends[1]);
    };
    edge_index_.reserve(scene_.edges.size());
    for (int index = 0; index < edge_count(); ++index) {
        edge_index_.emplace(edge(index).id, index);
        ends_.push_back({find_node(edge(index).from), find_node(edge(index).to)});
        lanes_.push_back(parallel[pair_key(ends_.back())]++);
    }
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        const int centred = 2 * lanes_[index] - (parallel[pair_key(ends_[index])] - 1);
        const auto [from, to] = ends_[index];
        lanes_[index] = from == to ? 2 * lanes_[index] : from < to ? centred : -centred;
    }
    link_parents();
    fit_groups();
    route_edges();
}

void Geometry::link_parents() {
    parents_.assign(scene_.nodes.size(), kNone);
    for (int index = 0; index < node_count(); ++index) {
        const int group = node(index).parent.empty() ? kNone : find_node(node(index).parent);
        if (group == kNone || node(group).shape != Shape::group) continue;
        int ancestor = group;
        while (ancestor != kNone && ancestor != index) ancestor = parent(ancestor);
        if (ancestor == kNone) parents_[static_cast<std::size_t>(index)] = group;
    }
    std::vector<std::pair<double, int>> ranked;
    for (int index = 0; index < node_count(); ++index) {
        if (!node(index).is_frame()) continue;
        double rank = 1;
        for (int above = parent(index); above != kNone; above = parent(above)) ++rank;
        if (node(index).shape == Shape::comment) rank = -node(index).box.width() * node(index).box.height();
        ranked.emplace_back(rank, index);
    }
    std::ranges::sort(ranked);
    for (const auto& [rank, index] : ranked) frames_.push_back(index);
}

void Geometry::fit_groups() {
    std::vector<QRectF> contents(scene_.nodes.size());
    const auto add_to_parent = [&](int index) {
        if (parent(index) != kNone) contents[static_cast<std::size_t>(parent(index))] |= extent(index);
    };
    for (int index = 0; index < node_count(); ++index) {
        if (node(index).shape != Shape::group) add_to_parent(index);
    }
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        const auto index = static_cast<std::size_t>(*frame);
        if (scene_.nodes[index].shape != Shape::group) continue;
        if (!contents[index].isNull()) {
            scene_.nodes[index].box = contents[index].adjusted(
                -kFramePadding, -kFrameHeader - kFramePadding / 2, kFramePadding, kFramePadding);
        }
        add_to_parent(*frame);
    }
}

void Geometry::route_edges() {
    routes_.resize(scene_.edges.size());
    std::vector<Berth> berths;
    berths.reserve(2 * routes_.size());
    for (std::size_t index = 0; index < routes_.size(); ++index) {
        const Node& from = node(ends_[index][0]);
        const Node& to = node(ends_[index][1]);
        if (&from == &to) {
            routes_[index].points = loop_course(from.box, lanes_[index]);
        } else if (has_caption(from) && has_caption(to)) {
            routes_[index].points = direct_course(from, to, lanes_[index]);
        } else {
            const std::array<Side, 2> sides = facing_sides(from.box, to.box, scene_.flow);
            for (std::size_t end = 0; end < 2; ++end) {
                const QPointF other = (end == 0 ? to : from).box.center();
                berths.push_back({ends_[index][end], sides[end],
                                  is_upright(sides[end]) ? other.y() : other.x(), index, end});
            }
        }
    }
    // Edges that share a side are spread along it in the order of their far ends, so that they do not cross.
    std::ranges::sort(berths, [](const Berth& a, const Berth& b) {
        return std::tie(a.node, a.side, a.order, a.edge) < std::tie(b.node, b.side, b.order, b.edge);
    });
    for (std::size_t first = 0, last = 0; first < berths.size(); first = last) {
        const Side side = berths[first].side;
        while (last < berths.size() && berths[last].node == berths[first].node && berths[last].side == side)
            ++last;
        const Node& owner = node(berths[first].node);
        const bool rounded = owner.shape == Shape::circle || (owner.shape == Shape::pill && is_upright(side));
        const double room =
            (is_upright(side) ? owner.box.height() : owner.box.width()) * (rounded ? 0.3 : 0.8);
        const auto count = static_cast<double>(last - first);
        const QPointF along =
            (is_upright(side) ? QPointF(0, 1) : QPointF(1, 0)) * std::min(14.0, room / count);
        const QPointF middle = owner.box.center() + QPointF(outward(side).x() * owner.box.width() / 2,
                                                            outward(side).y() * owner.box.height() / 2);
        for (std::size_t index = first; index < last; ++index) {
            routes_[berths[index].edge].points[3 * berths[index].end] =
                middle + along * (static_cast<double>(index - first) - (count - 1) / 2);
        }
    }
    for (const Berth& berth : berths) {
        std::array<QPointF, 4>& points = routes_[berth.edge].points;
        const double ahead = std::abs(QPointF::dotProduct(points[3] - points[0], outward(berth.side)));
        points[1 + berth.end] =
            points[3 * berth.end] + outward(berth.side) * std::clamp(ahead / 2, 24.0, 160.0);
    }
    for (Route& route : routes_) {
        const auto& [a, b, c, d] = route.points;
        const auto [left, right] = std::minmax({a.x(), b.x(), c.x(), d.x()});
        const auto [top, bottom] = std::minmax({a.y(), b.y(), c.y(), d.y()});
        route.bounds = QRectF(QPointF(left - 8, top - 8), QPointF(right + 8, bottom + 8));
    }
}

int Geometry::find_node(const Id& id) const {
    const auto found = node_index_.find(id);
    return found == node_index_.end() ? kNone : found->second;
}

int Geometry::find_edge(const Id& id) const {
    const auto found = edge_index_.find(id);
    return found == edge_index_.end() ? kNone : found->second;
}

QRectF Geometry::bounds() const {
    QRectF all;
    for (int index = 0; index < node_count(); ++index) all |= extent(index);
    return all;
}

QRectF Geometry::extent(int index) const {
    const QRectF& box = node(index).box;
    if (!has_caption(node(index))) return box;
    return box | QRectF(box.center().x() - kCaptionWidth / 2, box.bottom(), kCaptionWidth, kCaptionHeight);
}

QPointF Geometry::port(int index) const {
    const QRectF& box = node(index).box;
    if (node(index).is_frame()) return {box.right(), box.top() + kFrameHeader / 2};
    // Beside a small node, so that the port does not cover the place to grab it by.
    const double gap = has_caption(node(index)) ? 8 : 0;
    return scene_.flow == Flow::right ? QPointF(box.right() + gap, box.center().y())
                                      : QPointF(box.center().x(), box.bottom() + gap);
}

int Geometry::node_at(QPointF point) const {
    for (int index = node_count() - 1; index >= 0; --index) {
        if (!node(index).is_frame() && node(index).box.adjusted(-2, -2, 2, 2).contains(point)) return index;
    }
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        const QRectF& box = node(*frame).box;
        if (box.contains(point) && point.y() < box.top() + kFrameHeader) return *frame;
    }
    return kNone;
}

int Geometry::edge_at(QPointF point, double reach) const {
    constexpr int kSegments = 24;
    int nearest = kNone;
    for (int index = 0; index < edge_count(); ++index) {
        const Route& course = route(index);
        if (!course.bounds.adjusted(-reach, -reach, reach, reach).contains(point)) continue;
        QPointF previous = course.points[0];
        for (int segment = 1; segment <= kSegments; ++segment) {
            const QPointF next = course.at(static_cast<double>(segment) / kSegments);
            if (const double distance = distance_to_segment(point, previous, next); distance < reach) {
                reach = distance;
                nearest = index;
            }
            previous = next;
        }
    }
    return nearest;
}

int Geometry::group_at(QPointF point, std::span<const int> moving) const {
    std::vector<bool> left_out(scene_.nodes.size());
    for (const int index : moving) {
        for (int above = index; above != kNone; above = parent(above))
            left_out[static_cast<std::size_t>(above)] = true;
    }
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        if (node(*frame).shape == Shape::group && !node(*frame).locked &&
            !left_out[static_cast<std::size_t>(*frame)] && node(*frame).box.contains(point)) {
            return *frame;
        }
    }
    return kNone;
}

std::vector<int> Geometry::nodes_in(const QRectF& box) const {
    std::vector<int> found;
    for (int index = 0; index < node_count(); ++index) {
        const Node& candidate = node(index);
        if (candidate.is_frame() ? box.contains(candidate.box) : box.intersects(candidate.box))
            found.push_back(index);
    }
    return found;
}

std::vector<int> Geometry::carried_by(std::span<const int> nodes) const {
    std::vector<bool> held(scene_.nodes.size());
    for (const int index : nodes) {
        held[static_cast<std::size_t>(index)] = true;
        if (node(index).shape != Shape::comment) continue;
        for (int other = 0; other < node_count(); ++other) {
            if (node(index).box.contains(node(other).box)) held[static_cast<std::size_t>(other)] = true;
        }
    }
    std::vector<int> carried;
    for (int index = 0; index < node_count(); ++index) {
        int holder = index;
        while (holder != kNone && !held[static_cast<std::size_t>(holder)]) holder = parent(holder);
        if (holder != kNone && !node(index).locked) carried.push_back(index);
    }
    return carried;
}

void Geometry::translate(std::span<const int> nodes, QPointF offset) {
    for (const int index : nodes) scene_.nodes[static_cast<std::size_t>(index)].box.translate(offset);
    fit_groups();
    route_edges();
}

void Geometry::resize(int index, QSizeF size) {
    scene_.nodes[static_cast<std::size_t>(index)].box.setSize(size);
    route_edges();
}

}  // namespace ovenbird::editor::graph
