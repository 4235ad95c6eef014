// A navmesh that changes during play: obstacles are cut out of it, and tiles come and go.
#pragma once

#include <ovenbird/nav.h>

namespace ovenbird::nav {

struct LiveData;

/// An upright box, a cylinder, or with both sizes a box with rounded corners. Give its true size: the mesh
/// keeps the agent's radius from it.
struct PlacedObstacle {
    Vec3 position;         ///< The middle of its underside.
    float half_width = 0;  ///< Along X, before it is turned.
    float half_depth = 0;  ///< Along Z.
    float radius = 0;
    float height = 1;
    float facing = 0;  ///< Degrees about +Y.

    friend constexpr bool operator==(const PlacedObstacle&, const PlacedObstacle&) = default;
};

struct TileInfo {
    Box bounds;
    bool loaded = false;  ///< As of the last `load_tile` or `unload_tile`.
    // Where its bytes are in an .obtiles file. Both are 0 with an .obnav.
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
};

/// How many bytes at the start of an .obtiles file are for Asset::open, told from its first 32 or more.
Result<std::size_t> resident_size(std::span<const std::byte> start);

/// One profile's mesh, as it is now. Every query and object that takes a Mesh works on `mesh()`, and follows
/// its changes. Changes allocate, and take effect at `commit`. No thread may use the mesh during that.
class LiveMesh {
public:
    /// The asset must outlive it. With an .obnav every tile starts loaded, and with an .obtiles none.
    static Result<LiveMesh> create(const Asset& asset, std::uint32_t profile = 0,
                                   const Allocator& allocator = default_allocator());

    LiveMesh(LiveMesh&& other) noexcept;
    LiveMesh& operator=(LiveMesh&& other) noexcept;
    ~LiveMesh();

    /// The same handle for the object's whole life, even if it is moved.
    Mesh mesh() const;

    /// Places or moves one. The id is the game's own. It may stand on tiles that are not loaded.
    Status set_obstacle(std::uint64_t id, const PlacedObstacle& obstacle);
    Status remove_obstacle(std::uint64_t id);
    /// In the order of their ids.
    std::uint32_t obstacle_count() const;
    std::uint64_t obstacle_id(std::uint32_t index) const;
    PlacedObstacle obstacle(std::uint32_t index) const;

    /// Tiles are numbered up to Mesh::tile_count, loaded or not.
    TileInfo tile(std::uint32_t index) const;
    /// With an .obtiles, verifies and copies the tile's bytes. With an .obnav it needs none.
    Status load_tile(std::uint32_t index, std::span<const std::byte> bytes = {});
    Status unload_tile(std::uint32_t index);
    /// Unloads the tiles that are further than `keep` from all the points, seen from above. Lists those
    /// within `load` of one that are not loaded, and gives their number, which may be more than `wanted`
    /// holds.
    std::uint32_t focus(std::span<const Vec3> points, float load, float keep,
                        std::span<std::uint32_t> wanted);

    /// Applies every change since the last call; without any, it costs nothing. After out_of_memory the mesh
    /// is empty until a later call succeeds.
    Status commit();

    /// The obstacles. These are as Overlay's, and `restore` needs a `commit` too.
    std::size_t save(std::span<std::byte> out) const;
    RestoreReport restore(std::span<const std::byte> saved);

private:
    explicit LiveMesh(LiveData* data) : data_(data) {}

    LiveData* data_;
};

}  // namespace ovenbird::nav
