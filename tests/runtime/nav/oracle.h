// Shortest paths by Dijkstra's algorithm on a visibility graph. It shares no code with the runtime's search.
#pragma once

#include <ovenbird/nav_query.h>

#include <vector>

namespace ovenbird::test {

class VisibilityOracle {
public:
    /// Honours the overlay's gates, links and forbidden areas, at a cost of 1 throughout.
    VisibilityOracle(const nav::Asset& asset, nav::Mesh mesh, const nav::Overlay& overlay);

    /// In metres. Infinite when there is no path.
    double shortest(const nav::Location& from, const nav::Location& to);

private:
    struct Spot {
        double x;  ///< In tile units, in which corners are whole numbers.
        double z;
        std::size_t polygon;
    };
    struct Polygon {
        std::vector<Spot> corners;  ///< Each with the polygon across its edge, or SIZE_MAX.
        std::size_t visit = 0;
    };
    struct Way {
        std::size_t to;
        double length;
    };

    Spot spot_of(const nav::Location& location) const;
    bool sees(const Spot& from, const Spot& to);

    nav::Mesh mesh_;
    std::vector<std::size_t> tile_starts_;
    std::vector<Polygon> polygons_;
    std::vector<Spot> spots_;
    std::vector<std::vector<Way>> ways_;
    std::size_t visit_ = 0;
};

/// Points drawn uniformly by area from the whole mesh.
std::vector<nav::Location> scatter(nav::Mesh mesh, std::size_t count, Random& random);

}  // namespace ovenbird::test
