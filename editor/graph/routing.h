// Finds a course for each edge.
#pragma once

#include <array>
#include <span>

#include "editor/graph/scene.h"

namespace ovenbird::editor::graph {

/// A cubic Bézier curve.
struct Route {
    std::array<QPointF, 4> points;
    QRectF bounds;

    QPointF at(double t) const;
};

/// `ends` holds the indices of the nodes that each edge leaves and enters. Edges between cards meet their
/// sides squarely, and those between circles and bars run straight. Both bow around a node in the way.
std::vector<Route> route_edges(std::span<const Node> nodes, std::span<const std::array<int, 2>> ends,
                               Flow flow);

}  // namespace ovenbird::editor::graph
