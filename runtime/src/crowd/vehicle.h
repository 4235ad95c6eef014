// What the crowd shares with the public functions of ovenbird/vehicle.h.
#pragma once

#include <ovenbird/vehicle.h>

#include "runtime/src/crowd/flat.h"

namespace ovenbird::crowd {

Flat direction_of(float facing);
float facing_of(Flat direction);

/// The shortest arc, line and arc from a place on the mesh that stays on it.
std::optional<TurnPath> fit_turns(nav::Mesh mesh, const nav::Location& from, float facing, const Pose& to,
                                  float radius, const nav::Overlay* overlay);

}  // namespace ovenbird::crowd
