// A scene together with its closed shells.
#pragma once

#include <mutex>

#include "bakers/nav/surface/scene.h"

namespace ovenbird::nav {

class Geometry {
public:
    explicit Geometry(Scene scene) : scene_(std::move(scene)) {}

    /// Call it before shell_volume. Only the first call works, so a bake can do other things beside it.
    void find_shells() const;

    const Scene& scene() const { return scene_; }
    /// The volume within the watertight part that has this triangle: positive for a solid, negative for a
    /// room, whose faces point inward, and 0 for a triangle of an open surface.
    float shell_volume(std::size_t triangle) const { return shell_volumes_[triangle]; }

private:
    Scene scene_;
    mutable std::once_flag shells_found_;
    mutable std::vector<float> shell_volumes_;
};

}  // namespace ovenbird::nav
