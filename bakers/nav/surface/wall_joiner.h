// Joins pieces of wall that lie on one line, since a wall is often made of many triangles.
#pragma once

#include "bakers/nav/surface/clearance.h"

namespace ovenbird::nav::surface {

class WallJoiner {
public:
    explicit WallJoiner(const Ground& ground) : ground_(ground) {}

    void add(Obstacle wall, std::span<const Id> feet);
    void finish(Clearance& clearance);

private:
    struct Piece {
        Obstacle wall;
        std::size_t first_foot;
        std::size_t foot_count;
    };
    struct Place {
        std::uint64_t
            line;     ///< The same for pieces on one line and one height of ground, and seldom for others.
        float start;  ///< Along the line.
        Id piece;
    };

    const Ground& ground_;
    std::vector<Piece> pieces_;
    std::vector<Place> places_;
    std::vector<Id> feet_;
};

}  // namespace ovenbird::nav::surface
