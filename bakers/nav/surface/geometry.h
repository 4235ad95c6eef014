// A scene together with its closed shells.
#pragma once

#include "bakers/nav/surface/scene.h"

namespace ovenbird::nav {

class Geometry {
public:
    explicit Geometry(Scene scene);

    const Scene& scene() const { return scene_; }
    /// The volume within the watertight part that has this triangle: positive for a solid, negative for a
    /// room, whose faces point inward, and 0 for a triangle of an open surface.
    float shell_volume(std::size_t triangle) const { return shell_volumes_[triangle]; }

private:
    Scene scene_;
    std::vector<float> shell_volumes_;
};

}  // namespace ovenbird::nav
