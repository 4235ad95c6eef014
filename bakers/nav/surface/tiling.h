// Sorts a scene's triangles into tiles, and gives each tile a key of its content.
#pragma once

#include <memory>

#include "bakers/nav/surface/patch.h"
#include "formats/common/diagnostic.h"

namespace ovenbird::nav::surface {

inline constexpr std::size_t kMostTiles = std::size_t{512} * 512;
/// The most that the agent's radius or drop margin may be, in cells.
inline constexpr std::int32_t kMostMarginCells = 64;

/// Reports an error if the grid cannot serve these settings.
bool check_margins(const SurfaceSettings& settings, Diagnostics& diagnostics);

class Tiling {
public:
    /// Nothing, after an error, when the level is past a limit of the grid.
    static std::unique_ptr<Tiling> make(std::shared_ptr<const Geometry> geometry,
                                        const SurfaceSettings& settings, Diagnostics& diagnostics);

    bool is_for(const Geometry& geometry, const SurfaceSettings& settings) const {
        return geometry_.get() == &geometry && settings_ == settings;
    }
    const Rules& rules() const { return rules_; }
    /// Tiles are numbered by Range::index_of.
    const Range& tiles() const { return tiles_; }
    Point tile_at(Id index) const {
        return {tiles_.min.x + index % tiles_.width(), tiles_.min.z + index / tiles_.width()};
    }
    /// The tiles that something within a box can affect.
    Range tiles_near(const Range& box) const { return box.grown(margin()).coarse(kTileShift).within(tiles_); }
    std::size_t triangle_count(Id tile) const { return starts_[tile + 1] - starts_[tile]; }
    /// Covers the settings and the triangles, but not the volumes. Only a rebake needs it, so it is worked
    /// out on demand. Threads may ask for different tiles at once.
    std::uint64_t key(Id tile);
    Point origin(Id tile) const { return {tile_at(tile).x * kTileUnits, tile_at(tile).z * kTileUnits}; }
    Patch patch(Id tile, std::vector<Prism> volumes) const;

private:
    static constexpr int kTileShift = 15;
    static_assert(1 << kTileShift == kTileUnits);

    Tiling(std::shared_ptr<const Geometry> geometry, const SurfaceSettings& settings);

    std::int32_t margin() const { return rules_.halo * kCell + kCell / 8; }
    std::array<Point, 3> corners(std::size_t triangle) const;
    bool measure(Diagnostics& diagnostics);
    bool sort_triangles(Diagnostics& diagnostics);

    std::shared_ptr<const Geometry> geometry_;
    SurfaceSettings settings_;
    Rules rules_;
    std::vector<Point> points_;
    Range tiles_;
    std::vector<std::size_t> starts_;
    std::vector<std::uint32_t> triangles_;
    std::vector<std::optional<std::uint64_t>> keys_;
};

}  // namespace ovenbird::nav::surface
