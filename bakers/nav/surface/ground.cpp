#include "bakers/nav/surface/ground.h"

#include <limits>
#include <utility>

namespace ovenbird::nav::surface {

void Ground::rasterise() {
    Id count = 0;
    for (Id id = 0; id < std::ssize(patch_->faces); ++id) {
        const Face& face = patch_->faces[id];
        if (face.edge_on) {
            continue;
        }
        for_each_node_row(face.at, nodes_, [&](std::int32_t z, std::int32_t first, std::int32_t last) {
            if (count + nodes_.width() > std::ssize(hits_)) {
                hits_.resize(hits_.size() * 3 / 2 + nodes_.size());
            }
            Id* head = &firsts_[nodes_.index_of({first, z})];
            const bool level = face.low == face.high;
            for (std::int32_t x = first; x <= last; ++x, ++head) {
                hits_[count] = {{level ? face.low : face.hit_height({x * kCell, z * kCell}), id}, *head};
                *head = count++;
            }
        });
    }
}

void Ground::sample(const Patch& patch) {
    patch_ = &patch;
    nodes_ = patch.nodes();
    probe_.emplace(patch, nodes_);
    floors_.clear();
    floors_.reserve(nodes_.size());
    uneven_links_.clear();
    // Each node heads a list of hits at first, and then a list of floors.
    firsts_.assign(nodes_.size(), kNone);
    rasterise();
    const auto same_hits = [&](Id a, Id b) {
        while (a != kNone && b != kNone && hits_[a].hit.face == hits_[b].hit.face &&
               hits_[a].hit.y == hits_[b].hit.y) {
            a = hits_[a].next;
            b = hits_[b].next;
        }
        return a == b;
    };
    Id last_read = kNone;
    std::span<const Layer> layers;
    Id* head = firsts_.data();
    for (std::int32_t z = nodes_.min.z; z <= nodes_.max.z; ++z) {
        for (std::int32_t x = nodes_.min.x; x <= nodes_.max.x; ++x, ++head) {
            const Id first = std::exchange(*head, kNone);
            if (first == kNone) {
                continue;
            }
            Id top = first;
            int walkable = 0;
            float second = -std::numeric_limits<float>::infinity();
            for (Id hit = first; hit != kNone && walkable < 2; hit = hits_[hit].next) {
                walkable += int{patch.faces[hits_[hit].hit.face].walkable};
                if (hit != first) {
                    second = std::max(second, std::min(hits_[hit].hit.y, hits_[top].hit.y));
                    top = hits_[hit].hit.y > hits_[top].hit.y ? hit : top;
                }
            }
            // Most columns have one piece of ground, under the open sky.
            const Hit highest = hits_[top].hit;
            if (walkable == 1 && patch.faces[highest.face].walkable && second < highest.y - kSameHeight) {
                add({x, z}, highest.y, highest.face, *head);
                continue;
            }
            if (walkable == 0) {
                continue;
            }
            if (!same_hits(first, last_read)) {
                column_.clear();
                for (Id hit = last_read = first; hit != kNone; hit = hits_[hit].next) {
                    column_.add(hits_[hit].hit);
                }
                layers = column_.read(patch);
            }
            for (const Layer& layer : layers) {
                if (layer.obstruction == Obstruction::none) {
                    add({x, z}, layer.y, layer.face, *head);
                }
            }
        }
    }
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
            const bool same_storey =
                across != kNone && std::abs(floors_[across].y - floors_[floor].y) < patch_->rules.height / 2;
            return same_storey && width - x + depth - z > 2 ? across : floor;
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
    const std::array corners{nearest, start.links[along_x], by_z,
                             by_z == kNone ? kNone : floors_[by_z].links[along_x]};
    // Where the faces at the cell's corners are of one sheet, one of them is the ground.
    const bool plain = std::ranges::all_of(corners, [&](Id corner) {
        return corner == kNone || floors_[corner].face == start.face ||
               (start.face != kNone && floors_[corner].face != kNone &&
                area_of(floors_[corner].face) == area_of(start.face) &&
                patch_->faces[start.face].shares_corner(patch_->faces[floors_[corner].face]));
    });
    for (const Id corner : corners) {
        if (plain && corner != kNone && start.face != kNone &&
            holds(patch_->faces[floors_[corner].face].at, point)) {
            return {patch_->faces[floors_[corner].face].hit_height(point), nearest, area_of(start.face)};
        }
    }
    const bool close = squared_distance(point, start.point()) <= 2 * kCell * kCell;
    const float guess = close ? static_cast<float>(extended(nearest, point)) : start.y;
    const std::optional<Layer> found = probe_->stand(
        point, guess,
        patch_->rules.stride * (close ? 0.5F : static_cast<float>(distance(point, start.point()) / kCell)));
    return found ? Spot{found->y, nearest, area_of(found->face)} : Spot{guess, nearest, area_of(start.face)};
}

}  // namespace ovenbird::nav::surface
