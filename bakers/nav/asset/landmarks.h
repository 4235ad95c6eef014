// Bakes the distances that guide path searches.
#pragma once

#include "bakers/common/progress.h"
#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

struct Landmarks {
    std::vector<stored::Distances> distances;  ///< For each outline vertex.
    std::vector<float> steps;                  ///< For each group.
};

/// The mesh has its links and groups. The result is unfinished when `progress` is cancelled.
Landmarks bake_landmarks(const MeshData& mesh, const Progress& progress);

}  // namespace ovenbird::nav
