#include "bakers/nav/surface/links.h"

namespace ovenbird::nav::surface {
namespace {

class Linker {
public:
    Linker(Ground& ground, Probe& probe) : ground_(ground), probe_(probe), rules_(ground.patch().rules) {}

    std::vector<Break> run() {
        const Id sampled = ground_.size();
        for (Id floor = 0; floor < sampled; ++floor) {
            link(floor, 0);
            link(floor, 1);
        }
        for (Id floor = 0; floor < sampled; ++floor) {
            for (const int direction : {0, 1}) {
                if (ground_[floor].links[direction] == kNone && !ground_.removed(floor)) {
                    bridge_crack(floor, direction);
                }
            }
        }
        for (const Break& step : tall_steps_) {
            if (spirals(step.floor, step.direction, 1) || spirals(step.floor, step.direction, 3)) {
                ground_.unlink(step.floor, step.direction);
            }
        }
        std::vector<Break> breaks;
        for (Id floor = 0; floor < ground_.size(); ++floor) {
            const auto& links = ground_[floor].links;
            if ((links[0] | links[1] | links[2] | links[3]) >= 0 || ground_.removed(floor)) {
                continue;
            }
            for (int direction = 0; direction < 4; ++direction) {
                if (links[direction] == kNone &&
                    ground_.nodes().contains(moved(ground_[floor].node(), direction, 1))) {
                    breaks.push_back({floor, direction});
                }
            }
        }
        return breaks;
    }

private:
    void link(Id from, int direction) {
        const Floor& floor = ground_[from];
        const Id to = ground_.nearest_at(moved(floor.node(), direction, 1), floor.y);
        if (to == kNone || ground_[to].links[opposite(direction)] != kNone) {
            return;
        }
        const float rise = std::abs(ground_[to].y - floor.y);
        if ((floor.face != kNone && floor.face == ground_[to].face) || rise < kSameHeight ||
            (rise <= rules_.stride && can_step(from, direction, to))) {
            ground_.link(from, direction, to);
            if (4 * rise >= rules_.height) {
                tall_steps_.push_back({from, direction});
            }
        }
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
        const Walk there = probe_.walk(a.point(), a.face, direction, kCell);
        if (there.arrived) {
            return std::abs(there.y - b.y) <= 4 * kSameHeight;
        }
        const Walk back = probe_.walk(b.point(), b.face, opposite(direction), kCell);
        return std::abs(there.y - back.y) <= rules_.climb;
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
        for (const Layer& layer : probe_.layers_at(moved(a.point(), direction, kCell))) {
            const bool bevel = layer.obstruction == Obstruction::too_steep && layer.y <= y + rules_.climb;
            if (!bevel && layer.y > std::min(a.y, b.y) - kSameHeight && layer.y < y + rules_.height) {
                return;
            }
        }
        const Walk there = probe_.walk(a.point(), a.face, direction, kCell);
        const Walk back = probe_.walk(b.point(), b.face, opposite(direction), kCell);
        if (there.distance + back.distance < kCell || std::abs(there.y - back.y) > rules_.climb) {
            return;
        }
        if (replaces) {
            ground_.remove(beneath);
        }
        const Id bridge = ground_.add(middle, (there.y + back.y) / 2, kNone);
        ground_.link(from, direction, bridge);
        ground_.link(bridge, direction, to);
        tall_steps_.push_back({from, direction});
        tall_steps_.push_back({bridge, direction});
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
    std::vector<Break> tall_steps_;  ///< Storeys are a height apart, so every spiral has one of these.
};

}  // namespace

std::vector<Break> link_floors(Ground& ground, Probe& probe) {
    return Linker(ground, probe).run();
}

}  // namespace ovenbird::nav::surface
