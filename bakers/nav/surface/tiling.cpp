#include "bakers/nav/surface/tiling.h"

#include <fmt/core.h>

#include <numeric>

#include "bakers/nav/surface/hash.h"

namespace ovenbird::nav::surface {
namespace {

/// Counted over all tiles, a triangle once for each that it touches.
constexpr std::size_t kMostTileTriangles = 200'000'000;

std::uint64_t key_of(const SurfaceSettings& settings) {
    const Box bounds = settings.bounds.value_or(Box{{1, 1, 1}, {}});
    std::uint64_t key = 0;
    for (const float value : {settings.radius, settings.height, settings.climb, settings.slope,
                              settings.drop_margin, settings.cell_size, settings.cell_height, bounds.min.x,
                              bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z}) {
        key = mix(key, word_of(1, value));
    }
    return key;
}

std::uint64_t key_of(const Geometry& geometry, std::size_t index) {
    const Scene::Triangle& triangle = geometry.scene().triangles[index];
    const Vec3 a = geometry.scene().vertices[triangle.corners[0]];
    const Vec3 b = geometry.scene().vertices[triangle.corners[1]];
    const Vec3 c = geometry.scene().vertices[triangle.corners[2]];
    const std::uint64_t first = mix(mix(1, word_of(a.x, a.y)), word_of(a.z, b.x));
    const std::uint64_t second = mix(mix(2, word_of(b.y, b.z)), word_of(c.x, c.y));
    return mix(first + second + triangle.area + (triangle.obstacle ? 256 : 0),
               word_of(c.z, geometry.shell_volume(index)));
}

}  // namespace

bool check_margins(const SurfaceSettings& settings, Diagnostics& diagnostics) {
    const float margin = std::max(settings.radius, settings.drop_margin);
    if (settings.cell_size > 0 && margin <= kMostMarginCells * settings.cell_size) {
        return true;
    }
    diagnostics.error(
        "nav.grid-too-fine",
        fmt::format("cell.size {:g} is too fine for an agent that keeps {:g} m clear: the limit is {} "
                    "cells. Edges are exact at any size, so try {:g}",
                    settings.cell_size, margin, kMostMarginCells, margin / 2));
    return false;
}

Tiling::Tiling(std::shared_ptr<const Geometry> geometry, const SurfaceSettings& settings)
    : geometry_(std::move(geometry)), settings_(settings), rules_(settings) {
    points_.reserve(geometry_->scene().vertices.size());
    for (const Vec3 vertex : geometry_->scene().vertices) {
        points_.push_back(rules_.snapped(vertex.x, vertex.z));
    }
}

std::unique_ptr<Tiling> Tiling::make(std::shared_ptr<const Geometry> geometry,
                                     const SurfaceSettings& settings, Diagnostics& diagnostics) {
    if (!check_margins(settings, diagnostics)) {
        return nullptr;
    }
    std::unique_ptr<Tiling> tiling(new Tiling(std::move(geometry), settings));
    return tiling->measure(diagnostics) && tiling->sort_triangles(diagnostics) ? std::move(tiling) : nullptr;
}

std::array<Point, 3> Tiling::corners(std::size_t triangle) const {
    const auto [a, b, c] = geometry_->scene().triangles[triangle].corners;
    return {points_[a], points_[b], points_[c]};
}

bool Tiling::measure(Diagnostics& diagnostics) {
    const Range everywhere = Range{}.grown(kMaxCoordinate);
    const Range bounds = settings_.bounds ? make_prism(rules_, *settings_.bounds, {}).box : everywhere;
    Range extent{everywhere.max, everywhere.min};
    if (!settings_.bounds && !points_.empty()) {
        extent = range_of(points_);
    }
    // With bounds, what lies far outside them does not count against the limits.
    for (std::size_t triangle = 0; settings_.bounds && triangle < geometry_->scene().triangles.size();
         ++triangle) {
        const Range box = range_of(corners(triangle));
        if (!box.grown(margin()).within(bounds).empty()) {
            extent.include(box.min);
            extent.include(box.max);
        }
    }
    const bool too_far = !extent.empty() && !(everywhere.grown(-1).contains(extent.min) &&
                                              everywhere.grown(-1).contains(extent.max));
    extent = extent.within(bounds);
    tiles_ = extent.empty() ? Range{{0, 0}, {-1, -1}} : extent.coarse(kTileShift);
    if (too_far) {
        diagnostics.error(
            "nav.grid-too-large",
            fmt::format("the level reaches more than {:.0f} m from the origin, the limit at cell.size "
                        "{:g}. Check its units, or raise cell.size",
                        kMaxCoordinate * rules_.grid.unit, settings_.cell_size));
    } else if (tiles_.size() > kMostTiles) {
        diagnostics.error(
            "nav.grid-too-large",
            fmt::format("the level is {:.0f} by {:.0f} m, which takes {} tiles at cell.size {:g}; the limit "
                        "is {}. Check its units, set bounds, or raise cell.size",
                        extent.width() * rules_.grid.unit, extent.depth() * rules_.grid.unit, tiles_.size(),
                        settings_.cell_size, kMostTiles));
    }
    return !too_far && tiles_.size() <= kMostTiles;
}

bool Tiling::sort_triangles(Diagnostics& diagnostics) {
    std::vector<std::array<std::uint32_t, 2>> entries;
    entries.reserve(geometry_->scene().triangles.size() * 3 / 2);
    starts_.assign(tiles_.size() + 1, 0);
    keys_.resize(tiles_.size());
    for (std::uint32_t triangle = 0; triangle < geometry_->scene().triangles.size(); ++triangle) {
        for_each_square(corners(triangle), kTileShift, margin(), tiles_, [&](Point tile) {
            const auto index = static_cast<std::uint32_t>(tiles_.index_of(tile));
            entries.push_back({index, triangle});
            ++starts_[index];
        });
        if (entries.size() > kMostTileTriangles) {
            diagnostics.error(
                "nav.grid-too-large",
                fmt::format("the tiles hold more than {} triangles in all. Check the level's units, "
                            "set bounds, or raise cell.size",
                            kMostTileTriangles));
            return false;
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    triangles_.resize(entries.size());
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        triangles_[--starts_[(*entry)[0]]] = (*entry)[1];
    }
    return true;
}

std::uint64_t Tiling::key(Id tile) {
    if (!keys_[tile]) {
        std::uint64_t key = key_of(settings_);
        for (const std::uint32_t triangle :
             std::span(triangles_).subspan(starts_[tile], triangle_count(tile))) {
            key = mix(key, key_of(*geometry_, triangle));
        }
        keys_[tile] = key;
    }
    return *keys_[tile];
}

Patch Tiling::patch(Id tile, std::vector<Prism> volumes) const {
    Patch patch(rules_, origin(tile), kTileCells);
    patch.volumes = std::move(volumes);
    patch.faces.reserve(triangle_count(tile));
    for (const std::uint32_t triangle : std::span(triangles_).subspan(starts_[tile], triangle_count(tile))) {
        patch.add_face(*geometry_, triangle, corners(triangle));
    }
    if (settings_.bounds) {
        patch.bounds = make_prism(rules_, *settings_.bounds, patch.origin);
    }
    return patch;
}

}  // namespace ovenbird::nav::surface
