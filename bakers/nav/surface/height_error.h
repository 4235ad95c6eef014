// Measures how far a mesh strays from the ground.
#pragma once

#include "bakers/nav/surface/ground.h"
#include "bakers/nav/surface/triangulation.h"

namespace ovenbird::nav::surface {

/// Level floors are followed closely, uneven ground loosely, and steps become ramps.
class HeightError {
public:
    HeightError(const Triangulation& mesh, const Ground& ground);

    /// Where a vertex would help most, if the tolerance is exceeded.
    std::optional<Point> worst_on_edge(Id edge) const;
    std::optional<Vertex> worst_in_triangle(Id triangle) const;

private:
    bool crowded(Id triangle, Point point) const;

    const Triangulation& mesh_;
    const Ground& ground_;
    /// For each floor, the last one towards +x that links lead to without any change of height.
    std::vector<Id> level_until_;
    std::vector<float> tolerances_;  ///< For each floor. Empty when all are level with each other.
};

}  // namespace ovenbird::nav::surface
