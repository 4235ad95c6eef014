// The ground, sampled at the grid's nodes. The samples only find the storeys and where their edges are
// likely: edges themselves are measured on the triangles.
#pragma once

#include "bakers/nav/surface/column.h"

namespace ovenbird::nav::surface {

/// A place to stand at a node, for an agent of no width.
struct Floor {
    Point node() const { return {x, z}; }
    Point point() const { return {x * kCell, z * kCell}; }

    float y;
    Id face;                  ///< kNone over a crack.
    Id next;                  ///< At the same node.
    std::array<Id, 4> links;  ///< The floor one step away in each direction. Links go both ways.
    std::int16_t x;
    std::int16_t z;
};

/// The ground at a point between nodes.
struct Spot {
    float y;
    Id floor;  ///< A nearby one of the same storey.
    std::uint8_t area;
};

class Ground {
public:
    /// Starts again, with floors that are not linked yet. The memory is kept.
    void sample(const Patch& patch);

    const Patch& patch() const { return *patch_; }
    const Range& nodes() const { return nodes_; }
    Id size() const { return static_cast<Id>(floors_.size()); }
    const Floor& operator[](Id floor) const { return floors_[floor]; }
    Id first_at(Point node) const { return nodes_.contains(node) ? firsts_[nodes_.index_of(node)] : kNone; }
    Id nearest_at(Point node, float y) const;

    /// In metres per unit. Rubble and cracks count as level.
    Vec2 slope(Id floor) const {
        const Id face = floors_[floor].face;
        return face != kNone && patch_->faces[face].walkable ? patch_->faces[face].slope : Vec2{};
    }
    /// The height that the floor would have if it went on to the point.
    double extended(Id floor, Vec2 point) const {
        return floors_[floor].y + dot(slope(floor), point - floors_[floor].point());
    }
    /// Walks in a straight line to a node, so as to stay on one storey. Stops short if the ground does.
    Id follow(Id floor, Point node) const;
    /// The point must be in plain sight of the floor.
    Spot spot(Id floor, Point point) const;

    Id add(Point node, float y, Id face);
    void remove(Id floor);
    bool removed(Id floor) const { return floors_[floor].next == floor; }
    void link(Id from, int direction, Id to) {
        floors_[from].links[direction] = to;
        floors_[to].links[opposite(direction)] = from;
    }
    void unlink(Id floor, int direction);

private:
    struct ListedHit {
        Hit hit;
        Id next;
    };

    const Patch* patch_ = nullptr;
    Range nodes_;
    std::vector<Id> firsts_;
    std::vector<Floor> floors_;
    std::vector<ListedHit> hits_;
    Column column_;
};

}  // namespace ovenbird::nav::surface
