// Guesses why a bake found little or nothing to walk on: the units, the up axis or the winding.
#pragma once

#include "bakers/nav/level/level_baker.h"

namespace ovenbird::nav {

std::string why_nothing_is_walkable(std::span<const PlacedMesh> meshes, const SurfaceSettings& settings);

/// A level on its side still has a few ledges. Empty unless `area` (m²) is a small part of the level's extent
/// and the faces point to a cause.
std::string why_little_is_walkable(std::span<const PlacedMesh> meshes, float area);

}  // namespace ovenbird::nav
