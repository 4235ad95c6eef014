// Checks what a designer placed against the baked meshes. docs/levels.md lists the findings.
#pragma once

#include "bakers/nav/level/doorways.h"
#include "bakers/nav/level/resolve.h"

namespace ovenbird::nav {

struct Subject {
    const source::Level& level;
    const Resolved& resolved;
    const LevelBake& bake;  ///< It has an asset.
    const TriangleIndex& triangles;
    std::span<const std::vector<Doorway>> doorways;  ///< For each profile.
};

/// Stops early when cancelled.
void validate(const Subject& subject, const Progress& progress, const Reporter& reporter);

}  // namespace ovenbird::nav
