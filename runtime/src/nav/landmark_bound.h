// The triangle inequality on baked distances: Goldberg and Harrelson, "Computing the Shortest Path: A* Search
// Meets Graph Theory" (SODA 2005).
#pragma once

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// Lower bounds on the length from any vertex to the goal.
class LandmarkBound {
public:
    LandmarkBound(const MeshData& mesh, const Face& part, Point goal) {
        if (mesh.landmark_steps.empty()) return;
        step_ = mesh.landmark_steps[mesh.regions[part.region()].group];
        const Face face = part.whole();
        most_.fill(kGreatest);
        for (std::uint32_t corner = 0; corner < face.count; ++corner) {
            // One step for rounding this length down, and one for the baked distances.
            const auto slack = static_cast<std::int16_t>(
                std::min(length(face.point(corner) - goal) / step_ + 2, 1.0 * kGreatest));
            const stored::Distances& distances = face.tile->landmarks[face.corners[corner].vertex];
            const auto limit = static_cast<std::int16_t>(kGreatest - slack);
            for (std::size_t index = 0; index < stored::kLandmarkCount; ++index) {
                least_[index] = std::max(least_[index], static_cast<std::int16_t>(distances[index] - slack));
                most_[index] = std::min(most_[index],
                                        static_cast<std::int16_t>(std::min(distances[index], limit) + slack));
            }
        }
    }

    float from(const TileView& tile, std::uint32_t vertex) const {
        if (tile.landmarks == nullptr) return 0;
        const stored::Distances& distances = tile.landmarks[vertex];
        std::int16_t steps = 0;
        for (std::size_t index = 0; index < stored::kLandmarkCount; ++index) {
            steps = std::max(steps, std::max(static_cast<std::int16_t>(distances[index] - most_[index]),
                                             static_cast<std::int16_t>(least_[index] - distances[index])));
        }
        return static_cast<float>(steps) * step_;
    }

private:
    static constexpr std::int16_t kGreatest = 32767;

    // The goal's own distance to each landmark lies between these.
    stored::Distances least_{};
    stored::Distances most_{};
    float step_ = 0;
};

}  // namespace ovenbird::nav
