#include "bakers/nav/surface/column.h"

#include <limits>

namespace ovenbird::nav::surface {
namespace {

/// Which of several faces at one height decides what is there. A named area is usually a decal on the ground.
int precedence(const Face& face) {
    return face.obstacle ? 4 : face.walkable ? (face.area != 0 ? 3 : 2) : face.up ? 1 : 0;
}

}  // namespace

void Column::pass_through(const Face& face) {
    const std::int32_t change = face.up == (face.shell_volume > 0) ? 1 : -1;
    const auto shell = std::ranges::find(shells_, face.shell_volume, &Shell::volume);
    if (shell == shells_.end()) {
        shells_.push_back({face.shell_volume, change});
    } else if ((shell->depth += change) == 0) {
        shells_.erase(shell);
    }
}

/// The smallest shell decides: a room in a mountain is open, and a pillar in that room is solid.
bool Column::inside_solid() const {
    float smallest = -std::numeric_limits<float>::infinity();
    for (const Shell& shell : shells_) {
        if (shell.depth > 0 && std::abs(shell.volume) < std::abs(smallest)) {
            smallest = shell.volume;
        }
    }
    return smallest > 0;
}

/// Rubble and bevels are stepped on, however steep, while they lie within a step of real ground.
bool Column::rests_on_ground(const Patch& patch, std::size_t first) const {
    for (std::size_t i = first + 1; i < hits_.size() && hits_[i].y >= hits_[first].y - patch.rules.climb;
         ++i) {
        const Face& face = patch.faces[hits_[i].face];
        if (face.walkable || face.obstacle) {
            return face.walkable;
        }
    }
    return false;
}

std::span<const Layer> Column::read(const Patch& patch) {
    layers_.clear();
    if (hits_.size() == 1 && patch.faces[hits_[0].face].walkable) {
        layers_.push_back(
            {hits_[0].y, hits_[0].face, std::numeric_limits<float>::infinity(), Obstruction::none});
        return layers_;
    }
    shells_.clear();
    float ceiling = std::numeric_limits<float>::infinity();
    for (std::size_t first = 0, end = 0; first < hits_.size(); first = end) {
        const bool enclosed = inside_solid();
        Hit chosen = hits_[first];
        for (; end < hits_.size() && hits_[end].y >= hits_[first].y - kSameHeight; ++end) {
            const Face& face = patch.faces[hits_[end].face];
            if (end > first && precedence(face) > precedence(patch.faces[chosen.face])) {
                chosen = hits_[end];
            }
            if (face.shell_volume != 0 && end + 1 < hits_.size()) {
                pass_through(face);
            }
        }
        const Face& face = patch.faces[chosen.face];
        Layer layer{chosen.y, chosen.face, ceiling - chosen.y, Obstruction::none};
        if (face.obstacle) {
            layer.obstruction = Obstruction::obstacle;
        } else if (enclosed) {
            layer.obstruction = Obstruction::inside_solid;
        } else if (!face.walkable && !rests_on_ground(patch, first)) {
            layer.obstruction = face.up ? Obstruction::too_steep : Obstruction::faces_down;
        } else if (layer.headroom < patch.rules.height) {
            layer.obstruction = Obstruction::too_low;
        }
        layers_.push_back(layer);
        ceiling = hits_[end - 1].y;
    }
    return layers_;
}

}  // namespace ovenbird::nav::surface
