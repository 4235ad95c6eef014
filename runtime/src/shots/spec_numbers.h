// The numbers of a TableSpec in the order that assets store them, and the range that each may take.
#pragma once

#include <ovenbird/shots_table.h>

namespace ovenbird::shots {

struct SpecNumber {
    double* value;
    double low;
    double high;
};

inline constexpr std::size_t kSpecNumberCount = 22;

constexpr std::array<SpecNumber, kSpecNumberCount> numbers_of(TableSpec& spec) {
    return {{{&spec.width, 0.3, 10},
             {&spec.length, 0.3, 10},
             {&spec.ball_radius, 0.005, 0.15},
             {&spec.ball_restitution, 0.5, 1},
             {&spec.ball_friction, 0, 0.5},
             {&spec.ball_friction_slow, 0, 0.5},
             {&spec.ball_friction_decay, 0, 10},
             {&spec.sliding_friction, 0.02, 1},
             {&spec.rolling_friction, 0.002, 0.2},
             {&spec.spin_deceleration, 1, 200},
             {&spec.cushion_restitution, 0.3, 1},
             {&spec.cushion_friction, 0, 0.6},
             {&spec.cushion_height, 0.5, 0.7},
             {&spec.miscue_offset, 0, 0.9},
             {&spec.corner.mouth, 0, 1},
             {&spec.corner.jaw_radius, 0, 0.3},
             {&spec.corner.taper, 0, 20},
             {&spec.corner.shelf, 0, 0.2},
             {&spec.side.mouth, 0, 1},
             {&spec.side.jaw_radius, 0, 0.3},
             {&spec.side.taper, 0, 20},
             {&spec.side.shelf, 0, 0.2}}};
}

}  // namespace ovenbird::shots
