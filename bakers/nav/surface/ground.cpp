#include "bakers/nav/surface/ground.h"

#include <utility>

namespace ovenbird::nav::surface {

void Ground::sample(const Patch& patch) {
    patch_ = &patch;
    nodes_ = patch.nodes();
    floors_.clear();
    hits_.clear();
    // Each node heads a list of hits at first, and then a list of floors.
    firsts_.assign(nodes_.size(), kNone);
    for (Id id = 0; id < std::ssize(patch.faces); ++id) {
        const Face& face = patch.faces[id];
        if (face.edge_on) {
            continue;
        }
        for_each_node_row(face.at, nodes_, [&](std::int32_t z, std::int32_t first, std::int32_t last) {
            Id* head = &firsts_[nodes_.index_of({first, z})];
            for (std::int32_t x = first; x <= last; ++x, ++head) {
                const Id earlier = std::exchange(*head, static_cast<Id>(hits_.size()));
                hits_.push_back({{face.hit_height({x * kCell, z * kCell}), id}, earlier});
            }
        });
    }
    Id* head = firsts_.data();
    for (std::int32_t z = nodes_.min.z; z <= nodes_.max.z; ++z) {
        for (std::int32_t x = nodes_.min.x; x <= nodes_.max.x; ++x, ++head) {
            Id hit = std::exchange(*head, kNone);
            if (hit == kNone) {
                continue;
            }
            if (hits_[hit].next == kNone) {
                if (patch.faces[hits_[hit].hit.face].walkable) {
                    add({x, z}, hits_[hit].hit.y, hits_[hit].hit.face);
                }
                continue;
            }
            for (column_.clear(); hit != kNone; hit = hits_[hit].next) {
                column_.add(hits_[hit].hit);
            }
            for (const Layer& layer : column_.read(patch)) {
                if (layer.obstruction == Obstruction::none) {
                    add({x, z}, layer.y, layer.face);
                }
            }
        }
    }
}

Id Ground::add(Point node, float y, Id face) {
    const Id floor = size();
    floors_.push_back({y,
                       face,
                       std::exchange(firsts_[nodes_.index_of(node)], floor),
                       {kNone, kNone, kNone, kNone},
                       static_cast<std::int16_t>(node.x),
                       static_cast<std::int16_t>(node.z)});
    return floor;
}

void Ground::remove(Id floor) {
    for (int direction = 0; direction < 4; ++direction) {
        unlink(floor, direction);
    }
    Id* place = &firsts_[nodes_.index_of(floors_[floor].node())];
    while (*place != floor) {
        place = &floors_[*place].next;
    }
    *place = std::exchange(floors_[floor].next, floor);
}

void Ground::unlink(Id floor, int direction) {
    const Id other = std::exchange(floors_[floor].links[direction], kNone);
    if (other != kNone) {
        floors_[other].links[opposite(direction)] = kNone;
    }
}

Id Ground::nearest_at(Point node, float y) const {
    Id nearest = first_at(node);
    for (Id floor = nearest; floor != kNone; floor = floors_[floor].next) {
        if (std::abs(floors_[floor].y - y) < std::abs(floors_[nearest].y - y)) {
            nearest = floor;
        }
    }
    return nearest;
}

Id Ground::follow(Id floor, Point node) const {
    const Point start = floors_[floor].node();
    const int along_x = node.x > start.x ? 0 : 2;
    const int along_z = node.z > start.z ? 1 : 3;
    const std::int32_t width = std::abs(node.x - start.x);
    const std::int32_t depth = std::abs(node.z - start.z);
    for (std::int32_t x = 0, z = 0; x < width || z < depth;) {
        const Id by_x = x < width ? floors_[floor].links[along_x] : kNone;
        const Id by_z = z < depth ? floors_[floor].links[along_z] : kNone;
        if (by_x == kNone && by_z == kNone) {
            // A narrow corner of the ground may lie in the way.
            const Id across = nearest_at(node, floors_[floor].y);
            return across != kNone && width - x + depth - z > 2 ? across : floor;
        }
        const bool takes_x = by_z == kNone || (by_x != kNone && (2 * x + 1) * depth < (2 * z + 1) * width);
        floor = takes_x ? by_x : by_z;
        ++(takes_x ? x : z);
    }
    return floor;
}

Spot Ground::spot(Id floor, Point point) const {
    const Id nearest =
        follow(floor, {(point.x + kCell / 2) >> kCellShift, (point.z + kCell / 2) >> kCellShift});
    const Floor& start = floors_[nearest];
    const auto area_of = [&](Id face) { return face == kNone ? std::uint8_t{0} : patch_->faces[face].area; };
    if (point == start.point()) {
        return {start.y, nearest, area_of(start.face)};
    }
    const int along_x = point.x > start.point().x ? 0 : 2;
    const Id by_z = start.links[point.z > start.point().z ? 1 : 3];
    std::optional<Spot> highest;
    // The face under the point is most likely under a corner of its cell too.
    for (const Id corner :
         {nearest, start.links[along_x], by_z, by_z == kNone ? kNone : floors_[by_z].links[along_x]}) {
        const Id face = corner == kNone ? kNone : floors_[corner].face;
        if (face == kNone || (corner != nearest && face == start.face) ||
            !holds(patch_->faces[face].at, point)) {
            continue;
        }
        const float y = patch_->faces[face].hit_height(point);
        if (!highest || y > highest->y + kSameHeight ||
            (y > highest->y - kSameHeight && area_of(face) != 0)) {
            highest = {y, nearest, area_of(face)};
        }
    }
    if (highest) {
        return *highest;
    }
    const bool close = squared_distance(point, start.point()) <= 2 * kCell * kCell;
    return {close ? static_cast<float>(extended(nearest, point)) : start.y, nearest, area_of(start.face)};
}

}  // namespace ovenbird::nav::surface
