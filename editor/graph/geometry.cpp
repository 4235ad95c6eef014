#include "editor/graph/geometry.h"

#include <QLineF>
#include <algorithm>

namespace ovenbird::editor::graph {
namespace {

double distance_to_segment(QPointF point, QPointF a, QPointF b) {
    const QPointF span = b - a;
    const double squared = QPointF::dotProduct(span, span);
    const double t = squared > 0 ? std::clamp(QPointF::dotProduct(point - a, span) / squared, 0.0, 1.0) : 0.0;
    return QLineF(point, a + span * t).length();
}

}  // namespace

Geometry::Geometry(Scene scene) : scene_(std::move(scene)) {
    node_index_.reserve(scene_.nodes.size());
    for (int index = 0; index < node_count(); ++index) node_index_.emplace(node(index).id, index);
    std::erase_if(scene_.edges, [&](const Edge& edge) {
        return find_node(edge.from) == kNone || find_node(edge.to) == kNone;
    });

    edge_index_.reserve(scene_.edges.size());
    for (int index = 0; index < edge_count(); ++index) {
        edge_index_.emplace(edge(index).id, index);
        ends_.push_back({find_node(edge(index).from), find_node(edge(index).to)});
    }
    link_parents();
    fit_groups();
    routes_ = route_edges(scene_.nodes, ends_, scene_.flow);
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
    if (!node(index).has_caption()) return box;
    return box | QRectF(box.center().x() - kCaptionWidth / 2, box.bottom(), kCaptionWidth, kCaptionHeight);
}

QPointF Geometry::port(int index) const {
    const QRectF& box = node(index).box;
    if (node(index).is_frame()) return {box.right(), box.top() + kFrameHeader / 2};
    // Beside a small node, so that the port does not cover the place to grab it by.
    const double gap = node(index).has_caption() ? 8 : 0;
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
    routes_ = route_edges(scene_.nodes, ends_, scene_.flow);
}

void Geometry::resize(int index, QSizeF size) {
    scene_.nodes[static_cast<std::size_t>(index)].box.setSize(size);
    routes_ = route_edges(scene_.nodes, ends_, scene_.flow);
}

}  // namespace ovenbird::editor::graph
