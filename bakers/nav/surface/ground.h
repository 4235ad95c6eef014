// The ground, sampled at the grid's nodes. The samples only find the storeys and where their edges are
// likely: edges themselves are measured on the triangles.
#pragma once

#include "bakers/nav/surface/probe.h"

namespace ovenbird::nav::surface {

/// A place to stand at a node, for an agent of no width.
struct Floor {
    Point node() const { return {x, z}; }
    Point point() const { return {x * kCell, z * kCell}; }
    bool surrounded() const { return (links[0] | links[1] | links[2] | links[3]) >= 0; }

    float y;
    Id face;  ///< kNone over a crack.
    Id next;  ///< At the same node.
              /// The floor one step away in each direction. Links go both ways.
    std::array<Id, 4> links{kNone, kNone, kNone, kNone};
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
    /// Asking it changes only its scratch memory.
    Probe& probe() const { return *probe_; }
    const Range& nodes() const { return nodes_; }
    Id size() const { return static_cast<Id>(floors_.size()); }
    const Floor& operator[](Id floor) const { return floors_[floor]; }
    Id first_at(Point node) const { return nodes_.contains(node) ? firsts_[nodes_.index_of(node)] : kNone; }
    Id nearest_at(Point node, float y) const {
        Id nearest = first_at(node);
        for (Id floor = nearest; floor != kNone; floor = floors_[floor].next) {
            nearest = std::abs(floors_[floor].y - y) < std::abs(floors_[nearest].y - y) ? floor : nearest;
        }
        return nearest;
    }
    /// The pairs of floors that were linked at different heights.
    std::span<const std::array<Id, 2>> uneven_links() const { return uneven_links_; }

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

    Id add(Point node, float y, Id face) { return add(node, y, face, firsts_[nodes_.index_of(node)]); }
    void note_uneven(Id from, Id to) { uneven_links_.push_back({from, to}); }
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

    Id add(Point node, float y, Id face, Id& first) {
        const Id floor = size();
        Floor& added = floors_.emplace_back();
        added.y = y;
        added.face = face;
        added.next = first;
        added.x = static_cast<std::int16_t>(node.x);
        added.z = static_cast<std::int16_t>(node.z);
        return first = floor;
    }
    void rasterise();

    const Patch* patch_ = nullptr;
    Range nodes_;
    std::vector<Id> firsts_;
    std::vector<Floor> floors_;
    std::vector<ListedHit> hits_;
    std::vector<std::array<Id, 2>> uneven_links_;
    Column column_;
    mutable std::optional<Probe> probe_;
};

}  // namespace ovenbird::nav::surface
