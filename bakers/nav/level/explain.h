// Tells a designer why a spot has no navmesh.
#pragma once

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {

struct SpotReport {
    bool on_mesh = false;
    Obstruction obstruction = Obstruction::none;  ///< Also none where the ground is too small or was pruned.
    /// In lower case with no full stop: "too steep: the slope is 52°, and "walker" manages 45°".
    std::string sentence;
};

/// `profile` is an index into LevelBake::profiles. Quick enough for a click, on any thread.
SpotReport explain(const LevelBake& bake, std::size_t profile, Vec3 point);

}  // namespace ovenbird::nav
