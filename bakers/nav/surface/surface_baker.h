// Finds where an agent can stand in a scene, and meshes it. docs/architecture.md describes the stages.
#pragma once

#include <memory>
#include <span>

#include "bakers/common/progress.h"
#include "bakers/nav/surface/tile_mesh.h"
#include "formats/common/diagnostic.h"

namespace ovenbird {
class PartCache;
}

namespace ovenbird::nav {

/// A scene and its solids. Immutable, so profiles and rebakes share it.
class Geometry;
std::shared_ptr<const Geometry> prepare_geometry(Scene scene);

/// Why a spot has no surface.
enum class Obstruction : std::uint8_t {
    none,  ///< An agent fits here. If there is no mesh, its island was pruned or the outline was simplified.
    no_ground,
    out_of_bounds,
    too_steep,
    faces_down,
    obstacle,
    too_low,
    inside_solid,
    blocked_volume,
    near_wall,
    near_drop,
};

struct Explanation {
    Obstruction obstruction = Obstruction::none;
    float measure = 0;  ///< The slope in degrees, the headroom, or the distance to the wall or drop.
};

/// Judges the ground nearest in height to the point, within the agent's height of it. Costs a small part of a
/// tile.
Explanation explain_spot(const Geometry& geometry, const SurfaceSettings& settings,
                         std::span<const Volume> volumes, Vec3 point);

/// Bakes for one agent. It keeps each tile under a key of its content, so a later bake redoes only the tiles
/// that changed, and gives what a fresh baker would.
class SurfaceBaker {
public:
    SurfaceBaker();
    SurfaceBaker(SurfaceBaker&&) noexcept;
    SurfaceBaker& operator=(SurfaceBaker&&) noexcept;
    ~SurfaceBaker();

    /// Gives nothing when cancelled, or after an error (which names no file). With nothing walkable, the
    /// surface has no tiles. With the same geometry object and settings as last time, the scene is not read
    /// again. `cache` supplies and keeps tiles beyond the life of this baker.
    std::optional<Surface> bake(const std::shared_ptr<const Geometry>& geometry,
                                const SurfaceSettings& settings, std::span<const Volume> volumes,
                                Progress& progress, Diagnostics& diagnostics, PartCache* cache = nullptr);

    /// How many tiles the last bake had to work out from the geometry.
    std::size_t tiles_redone() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ovenbird::nav
