#include "bakers/nav/surface/obstacles.h"

#include <utility>

namespace ovenbird::nav::surface {
namespace {

void add_outline(const Ground& ground, const Prism& prism, double radius, Obstruction kind,
                 Clearance& clearance) {
    std::vector<Id> feet;
    Point previous = prism.outline.back();
    for (const Point corner : prism.outline) {
        feet.clear();
        for_each_square({previous, corner, corner}, kCellShift, kCell, ground.nodes(), [&](Point node) {
            for (Id floor = ground.first_at(node); floor != kNone; floor = ground[floor].next) {
                if (prism.spans(ground[floor].y)) {
                    feet.push_back(floor);
                }
            }
        });
        if (!feet.empty()) {
            clearance.add({{previous, corner}, radius, kind}, feet);
        }
        previous = corner;
    }
}

}  // namespace

void add_exclusions(const Ground& ground, Clearance& clearance) {
    const Patch& patch = ground.patch();
    if (patch.bounds) {
        // The bounds only cut: the ground goes on beyond them.
        add_outline(ground, *patch.bounds, 0.7, Obstruction::out_of_bounds, clearance);
        for (Id floor = 0; floor < ground.size(); ++floor) {
            if (!patch.bounds->spans(ground[floor].y) || !patch.bounds->box.contains(ground[floor].point())) {
                clearance.block(floor);
            }
        }
    }
    for (const Prism& volume : patch.volumes) {
        if (volume.effect != Volume::Effect::blocked) {
            continue;
        }
        add_outline(ground, volume, patch.rules.radius, Obstruction::blocked_volume, clearance);
        const Range nodes = volume.box.coarse(kCellShift).within(ground.nodes());
        for (std::int32_t z = nodes.min.z; z <= nodes.max.z; ++z) {
            for (std::int32_t x = nodes.min.x; x <= nodes.max.x; ++x) {
                for (Id floor = ground.first_at({x, z}); floor != kNone; floor = ground[floor].next) {
                    if (volume.holds(ground[floor].point(), ground[floor].y)) {
                        clearance.block(floor);
                    }
                }
            }
        }
    }
}

void survey(const Patch& patch, Ground& ground, Clearance& clearance) {
    ground.sample(patch);

    const std::vector<Break> breaks = link_floors(ground);
    clearance.reset(ground);
    add_walls(ground, clearance);
    add_ledges(ground, breaks, clearance);
    add_exclusions(ground, clearance);
    clearance.close_narrow_gaps();
}

}  // namespace ovenbird::nav::surface
