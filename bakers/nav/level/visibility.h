// Casts lines of sight between every two nodes.
#pragma once

#include "bakers/nav/level/triangle_index.h"

namespace ovenbird::nav {

inline constexpr std::size_t kMaxVisibilityNodes = 4096;

/// Keep one between previews of the same geometry: it casts only the lines of the nodes that have moved.
class VisibilityBaker {
public:
    /// The array kVisibility. Empty when cancelled.
    std::vector<std::uint8_t> bake(const TriangleIndex& triangles, std::span<const source::Node> nodes,
                                   const source::NodeVisibility& settings, const Progress& progress);

private:
    source::NodeVisibility settings_;
    std::vector<Vec3> positions_;
    std::vector<Visibility> table_;
};

}  // namespace ovenbird::nav
