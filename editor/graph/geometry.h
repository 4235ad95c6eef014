// Where everything in a scene lies: fitted frames, routed edges, and what is under a point.
#pragma once

#include "editor/graph/routing.h"

namespace ovenbird::editor::graph {

inline constexpr double kFrameHeader = 34;
inline constexpr double kFramePadding = 20;
inline constexpr double kCaptionHeight = 34;  ///< Of the title beneath a circle or a bar.
inline constexpr double kCaptionWidth = 116;

class Geometry {
public:
    static constexpr int kNone = -1;

    Geometry() = default;
    explicit Geometry(Scene scene);

    const Scene& scene() const { return scene_; }
    const Node& node(int index) const { return scene_.nodes[static_cast<std::size_t>(index)]; }
    const Edge& edge(int index) const { return scene_.edges[static_cast<std::size_t>(index)]; }
    const Route& route(int edge) const { return routes_[static_cast<std::size_t>(edge)]; }
    int node_count() const { return static_cast<int>(scene_.nodes.size()); }
    int edge_count() const { return static_cast<int>(scene_.edges.size()); }
    int find_node(const Id& id) const;
    int find_edge(const Id& id) const;
    /// The nodes that an edge leaves and enters.
    std::array<int, 2> ends(int edge) const { return ends_[static_cast<std::size_t>(edge)]; }
    int parent(int node) const { return parents_[static_cast<std::size_t>(node)]; }
    /// Back to front: comments from large to small, then groups from outer to inner.
    const std::vector<int>& frames() const { return frames_; }

    QRectF bounds() const;
    /// A node's box, with its caption.
    QRectF extent(int node) const;
    /// Where edges are dragged from.
    QPointF port(int node) const;

    /// Frames count by their headers only, so that a box can be drawn inside them.
    int node_at(QPointF point) const;
    int edge_at(QPointF point, double reach) const;
    /// The innermost group around a point, leaving out those that hold one of `moving`.
    int group_at(QPointF point, std::span<const int> moving = {}) const;
    /// The nodes that touch a box, and the frames wholly inside it.
    std::vector<int> nodes_in(const QRectF& box) const;
    /// The nodes themselves, the members of groups among them, and what lies inside comments among them.
    /// Locked nodes are left out.
    std::vector<int> carried_by(std::span<const int> nodes) const;

    void translate(std::span<const int> nodes, QPointF offset);
    void resize(int node, QSizeF size);

private:
    void link_parents();
    void fit_groups();

    Scene scene_;
    std::unordered_map<Id, int> node_index_;
    std::unordered_map<Id, int> edge_index_;
    std::vector<int> parents_;
    std::vector<int> frames_;
    std::vector<std::array<int, 2>> ends_;
    std::vector<Route> routes_;
};

}  // namespace ovenbird::editor::graph
