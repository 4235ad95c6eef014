#include "bakers/nav/surface/links.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

class Linker {
public:
    explicit Linker(Ground& ground)
        : ground_(ground),
          probe_(ground.probe()),
          rules_(ground.patch().rules),
          sure_step_(std::max(kSameHeight, rules_.climb - rules_.most_slope_rise)) {}

    std::vector<Break> run() {
        std::vector<Break> unlinked;
        const Id sampled = ground_.size();
        std::array<Id, 2> guesses{};
        for (Id from = 0; from < sampled; ++from) {
            for (int direction = 0; direction < 2; ++direction) {
                // Floors are in the order of their nodes, so the next floor mostly links to the next floor.
                const Id guess = ++guesses[direction];
                const Floor& floor = ground_[from];
                if (guess < sampled && ground_[guess].face == floor.face &&
                    ground_[guess].node() == moved(floor.node(), direction, 1) &&
                    ground_[guess].links[opposite(direction)] == kNone) {
                    if (ground_[guess].y == floor.y) {
                        ground_.link(from, direction, guess);
                    } else {
                        join(from, direction, guess);
                    }
                } else if (link(from, direction)) {
                    guesses[direction] = floor.links[direction];
                } else {
                    unlinked.push_back({from, direction});
                }
            }
        }
        for (const auto& [floor, direction] : unlinked) {
            if (ground_[floor].links[direction] == kNone && !ground_.removed(floor)) {
                bridge_crack(floor, direction);
            }
        }
        for (const auto& [floor, direction] : tall_steps_) {
            if (spirals(floor, direction, 1) || spirals(floor, direction, 3)) {
                ground_.unlink(floor, direction);
            }
        }
        remove_narrow_islands();
        return find_breaks();
    }

private:
    /// Most edges in a detailed level belong to sills and beams, which are not worth measuring. With a margin
    /// of a cell, ground with room to speak of has a floor that is linked along both axes.
    void remove_narrow_islands() {
        if (std::min(rules_.radius, rules_.drop_margin) < kCell) {
            return;
        }
        const auto turns = [&](Id floor) {
            const auto& links = ground_[floor].links;
            return (links[0] & links[2]) >= 0 && (links[1] & links[3]) >= 0;
        };
        std::vector<std::uint8_t> seen(ground_.size());
        std::vector<Id> island;
        for (Id first = 0; first < ground_.size(); ++first) {
            if (turns(first) || seen[first] != 0 || ground_.removed(first)) {
                continue;
            }
            bool roomy = false;
            island.assign(1, first);
            seen[first] = 1;
            for (std::size_t i = 0; i < island.size(); ++i) {
                for (const Id next : ground_[island[i]].links) {
                    if (next != kNone && turns(next)) {
                        roomy = true;
                    } else if (next != kNone && std::exchange(seen[next], 1) == 0) {
                        island.push_back(next);
                    }
                }
            }
            for (const Id floor : roomy ? std::span<Id>() : island) {
                ground_.remove(floor);
            }
        }
    }

    std::vector<Break> find_breaks() const {
        std::vector<Break> breaks;
        for (Id floor = 0; floor < ground_.size(); ++floor) {
            if (ground_[floor].surrounded() || ground_.removed(floor)) {
                continue;
            }
            for (int direction = 0; direction < 4; ++direction) {
                if (ground_[floor].links[direction] == kNone &&
                    ground_.nodes().contains(moved(ground_[floor].node(), direction, 1))) {
                    breaks.push_back({floor, direction});
                }
            }
        }
        return breaks;
    }

    bool link(Id from, int direction) {
        const Floor& floor = ground_[from];
        const Id to = ground_.nearest_at(moved(floor.node(), direction, 1), floor.y);
        if (to == kNone || ground_[to].links[opposite(direction)] != kNone) {
            return false;
        }
        const float rise = std::abs(ground_[to].y - floor.y);
        if ((floor.face == kNone || floor.face != ground_[to].face) &&
            (rise > rules_.stride || (rise > sure_step_ && !can_step(from, direction, to)) ||
             hides_gap(from, direction, to))) {
            return false;
        }
        join(from, direction, to);
        return true;
    }

    void join(Id from, int direction, Id to) {
        ground_.link(from, direction, to);
        const float rise = std::abs(ground_[to].y - ground_[from].y);
        if (rise > 0) {
            ground_.note_uneven(from, to);
        }
        if (4 * rise >= rules_.height) {
            tall_steps_.push_back({from, direction});
        }
    }

    /// A gap that is too wide to bridge but misses both nodes must hold the point halfway.
    bool hides_gap(Id from, int direction, Id to) {
        const Floor& a = ground_[from];
        const Floor& b = ground_[to];
        const Point middle = moved(a.point(), direction, kCell / 2);
        const std::vector<Face>& faces = ground_.patch().faces;
        if (rules_.detail == kCell || a.face == kNone || b.face == kNone || holds(faces[a.face].at, middle) ||
            holds(faces[b.face].at, middle)) {
            return false;
        }
        const float low = std::min(a.y, b.y) - rules_.climb;
        const float high = std::max(a.y, b.y) + rules_.climb;
        for (const Layer& layer : probe_.layers_at(middle, low, high)) {
            if (layer.y >= low && layer.y <= high &&
                (layer.obstruction == Obstruction::none || faces[layer.face].walkable)) {
                return false;
            }
        }
        return kCell - probe_.walk(a.point(), a.face, direction, kCell / 2).distance -
                   probe_.walk(b.point(), b.face, opposite(direction), kCell / 2).distance >
               rules_.detail;
    }

    /// A step is measured across its edge: on a slope, or on stairs, the nodes differ by more.
    bool can_step(Id from, int direction, Id to) {
        const Floor& a = ground_[from];
        const Floor& b = ground_[to];
        const double near = ground_.extended(to, a.point()) - a.y;
        const double far = b.y - ground_.extended(from, b.point());
        if (near * far <= 0 || std::max(std::abs(near), std::abs(far)) <= rules_.climb) {
            return true;
        }
        if (a.face == kNone || b.face == kNone) {
            return std::abs(a.y - b.y) <= rules_.climb;
        }
        if (std::min(std::abs(near), std::abs(far)) > rules_.climb && is_one_step(from, direction, to)) {
            return false;
        }
        const Walk there = probe_.walk(a.point(), a.face, direction, kCell);
        if (there.arrived) {
            return std::abs(there.y - b.y) <= 4 * kSameHeight;
        }
        const Walk back = probe_.walk(b.point(), b.face, opposite(direction), kCell);
        return std::abs(there.y - back.y) <= rules_.climb;
    }

    /// Whether no tread of a quarter of a cell or more lies between two floors. Quicker than a walk.
    bool is_one_step(Id from, int direction, Id to) {
        const float middle = (ground_[from].y + ground_[to].y) / 2;
        std::int32_t distance = kCell / 2;
        for (int i = 0; i < 2; ++i) {
            const Point point = moved(ground_[from].point(), direction, distance);
            const std::optional<Layer> found = probe_.stand(point, middle, rules_.stride);
            const auto is_on = [&](Id floor) {
                return found && std::abs(ground_.extended(floor, point) - found->y) <= 2 * kSameHeight;
            };
            if (!is_on(from) && !is_on(to)) {
                return false;
            }
            distance += is_on(from) ? kCell / 4 : -kCell / 4;
        }
        return true;
    }

    /// A node may fall between two planks, or on the bevel of a stair.
    void bridge_crack(Id from, int direction) {
        const Floor a = ground_[from];
        const Point middle = moved(a.node(), direction, 1);
        const Id to = ground_.nearest_at(moved(middle, direction, 1), a.y);
        if (to == kNone || ground_[to].links[opposite(direction)] != kNone || ground_[to].face == kNone ||
            std::abs(ground_[to].y - a.y) > rules_.stride) {
            return;
        }
        const Floor b = ground_[to];
        const float y = (a.y + b.y) / 2;
        const Id beneath = ground_.nearest_at(middle, y);
        const bool replaces =
            beneath != kNone && std::abs(ground_[beneath].y - y) < rules_.height + kSameHeight;
        if (replaces && (ground_[beneath].y > y - rules_.climb || ground_[beneath].face == kNone)) {
            return;
        }
        for (const Layer& layer :
             probe_.layers_at(moved(a.point(), direction, kCell), std::min(a.y, b.y), y + rules_.height)) {
            const bool bevel = layer.obstruction == Obstruction::too_steep && layer.y <= y + rules_.climb;
            if (!bevel && layer.y > std::min(a.y, b.y) - kSameHeight && layer.y < y + rules_.height) {
                return;
            }
        }
        const Walk there = probe_.walk(a.point(), a.face, direction, kCell);
        const Walk back = probe_.walk(b.point(), b.face, opposite(direction), kCell);
        if (2 * kCell - there.distance - back.distance > rules_.detail ||
            std::abs(there.y - back.y) > rules_.climb) {
            return;
        }
        if (replaces) {
            ground_.remove(beneath);
        }
        const Id bridge = ground_.add(middle, (there.y + back.y) / 2, kNone);
        join(from, direction, bridge);
        join(bridge, direction, to);
        link(bridge, left_of(direction));
        link(bridge, opposite(left_of(direction)));
    }

    /// Whether the links around a cell beside this one wind from one storey to another.
    bool spirals(Id floor, int direction, int turning) const {
        int count = 0;
        Id ahead = floor;
        for (int heading = direction; count < 4 && ground_[ahead].links[heading] != kNone; ++count) {
            ahead = ground_[ahead].links[heading];
            heading = (heading + turning) & 3;
        }
        if (count == 0 || count == 4) {
            return ahead != floor;
        }
        Id behind = floor;
        for (int heading = (direction + turning) & 3; count < 4 && ground_[behind].links[heading] != kNone;
             ++count) {
            behind = ground_[behind].links[heading];
            heading = (heading - turning) & 3;
        }
        return count == 4;
    }

    Ground& ground_;
    Probe& probe_;
    const Rules& rules_;
    float sure_step_;  ///< No slope can hide too high a step between floors this close in height.
    std::vector<Break> tall_steps_;  ///< Storeys are a height apart, so every spiral has one of these.
};

}  // namespace

std::vector<Break> link_floors(Ground& ground) {
    return Linker(ground).run();
}

}  // namespace ovenbird::nav::surface
