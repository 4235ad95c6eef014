#include "bakers/nav/surface/surface_baker.h"

#include <fmt/core.h>

#include <utility>

#include "bakers/nav/surface/hash.h"
#include "bakers/nav/surface/parallel.h"
#include "bakers/nav/surface/polygons.h"
#include "bakers/nav/surface/tiling.h"

namespace ovenbird::nav {

using namespace surface;

namespace {

/// What is kept of a tile between bakes, each part under the key of what it was made from.
struct Slot {
    std::uint64_t draft_key = 0;
    std::unique_ptr<const Draft> draft;  ///< Null where there is no ground.
    std::uint64_t mesh_key = 0;
    std::shared_ptr<const TileMesh> mesh;
};

struct Job {
    Id tile;
    std::uint64_t key;
};

std::uint64_t key_of(const Prism& prism) {
    std::uint64_t key =
        mix(word_of(prism.bottom, prism.top), word_of(static_cast<int>(prism.effect), int{prism.index}));
    for (const Point corner : prism.outline) {
        key = mix(key, word_of(corner.x, corner.z));
    }
    return key;
}

/// Lends each running job a workspace, so that their memory is used again.
class Workspaces {
public:
    Draft draft(const Patch& patch) {
        std::unique_ptr<Workspace> workspace = take();
        Draft result = draft_tile(patch, *workspace);
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(workspace));
        return result;
    }

private:
    std::unique_ptr<Workspace> take() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) {
            return std::make_unique<Workspace>();
        }
        std::unique_ptr<Workspace> workspace = std::move(idle_.back());
        idle_.pop_back();
        return workspace;
    }

    std::mutex mutex_;
    std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace

struct SurfaceBaker::State {
    void adopt(std::unique_ptr<Tiling> fresh) {
        std::vector<Slot> kept(fresh->tiles().size());
        for (Id index = 0; index < std::ssize(slots); ++index) {
            if (fresh->tiles().contains(tiling->tile_at(index))) {
                kept[fresh->tiles().index_of(tiling->tile_at(index))] = std::move(slots[index]);
            }
        }
        slots = std::move(kept);
        tiling = std::move(fresh);
    }

    void draft_tiles(std::span<const Volume> volumes, Progress& progress) {
        std::vector<std::uint64_t> keys(slots.size());
        for (Id tile = 0; tile < std::ssize(slots); ++tile) {
            keys[tile] = tiling->key(tile);
        }
        std::vector<Range> reaches;
        for (const Volume& volume : volumes) {
            const Prism prism = make_prism(tiling->rules(), volume, {});
            const Range& near = reaches.emplace_back(tiling->tiles_near(prism.box));
            const std::uint64_t key = key_of(prism);
            for (std::int32_t z = near.min.z; z <= near.max.z; ++z) {
                for (std::int32_t x = near.min.x; x <= near.max.x; ++x) {
                    const Id tile = tiling->tiles().index_of({x, z});
                    keys[tile] = mix(keys[tile], key);
                }
            }
        }
        std::vector<Job> jobs;
        for (Id tile = 0; tile < std::ssize(slots); ++tile) {
            if (tiling->triangle_count(tile) == 0) {
                slots[tile] = {};
            } else if (slots[tile].draft_key != keys[tile]) {
                jobs.push_back({tile, keys[tile]});
            }
        }
        // Starting with the busiest tiles lets the threads finish together.
        std::ranges::stable_sort(jobs, std::greater(),
                                 [&](Job job) { return tiling->triangle_count(job.tile); });
        std::atomic<std::size_t> done = 0;
        for_each_in_parallel(jobs.size(), [&](std::size_t index) {
            if (!progress.report("tiles", static_cast<double>(done) / static_cast<double>(jobs.size()))) {
                return;
            }
            const auto [tile, key] = jobs[index];
            Patch patch = tiling->patch(tile);
            for (std::size_t volume = 0; volume < volumes.size(); ++volume) {
                if (reaches[volume].contains(tiling->tile_at(tile))) {
                    patch.volumes.push_back(make_prism(tiling->rules(), volumes[volume], patch.origin));
                }
            }
            Draft draft = workspaces.draft(patch);
            slots[tile] = {
                key, draft.fine.triangle_count() > 0 ? std::make_unique<Draft>(std::move(draft)) : nullptr};
            ++done;
        });
        redone = done;
    }

    std::array<const Draft*, 4> neighbours(Id tile) const {
        std::array<const Draft*, 4> drafts{};
        const Point place = tiling->tile_at(tile);
        for (int side = 0; side < 4; ++side) {
            if (tiling->tiles().contains(moved(place, side, 1))) {
                drafts[side] = slots[tiling->tiles().index_of(moved(place, side, 1))].draft.get();
            }
        }
        return drafts;
    }

    void stitch_tiles(const Progress& progress) {
        std::vector<Job> jobs;
        for (Id tile = 0; tile < std::ssize(slots); ++tile) {
            if (slots[tile].draft == nullptr) {
                continue;
            }
            std::uint64_t key = slots[tile].draft_key;
            for (int side = 0; const Draft* neighbour : neighbours(tile)) {
                key = mix(key, neighbour == nullptr ? 0 : neighbour->seam_keys[opposite(side)]);
                ++side;
            }
            if (slots[tile].mesh_key != key) {
                jobs.push_back({tile, key});
            }
        }
        for_each_in_parallel(jobs.size(), [&](std::size_t index) {
            if (progress.cancelled()) {
                return;
            }
            const auto [tile, key] = jobs[index];
            Slot& slot = slots[tile];
            std::optional<TileMesh> mesh =
                make_tile_mesh({tiling->tile_at(tile).x, tiling->tile_at(tile).z},
                               stitch(*slot.draft, neighbours(tile), tiling->rules().height));
            slot.mesh = mesh ? std::make_shared<const TileMesh>(std::move(*mesh)) : nullptr;
            slot.mesh_key = key;
        });
    }

    std::optional<Surface> collect(Diagnostics& diagnostics) const {
        const TileGrid grid = tiling->rules().grid;
        const Range& tiles = tiling->tiles();
        Surface surface{grid};
        for (std::int32_t x = tiles.min.x; x <= tiles.max.x; ++x) {
            for (std::int32_t z = tiles.min.z; z <= tiles.max.z; ++z) {
                const Slot& slot = slots[tiles.index_of({x, z})];
                if (slot.mesh != nullptr) {
                    surface.tiles.push_back(slot.mesh);
                } else if (slot.draft != nullptr) {
                    const auto middle = [&](std::int32_t tile) {
                        return grid.origin + (tile + 0.5) * kTileUnits * grid.unit;
                    };
                    diagnostics.error(
                        "nav.tile-too-detailed",
                        fmt::format("the ground around x {:.0f}, z {:.0f} needs more than {} triangles in "
                                    "one tile. A smaller cell.size makes tiles smaller",
                                    middle(x), middle(z), TileMesh::kSeam - 1));
                    return std::nullopt;
                }
            }
        }
        return surface;
    }

    std::unique_ptr<Tiling> tiling;
    std::vector<Slot> slots;
    Workspaces workspaces;
    std::size_t redone = 0;
};

std::shared_ptr<const Geometry> prepare_geometry(Scene scene) {
    return std::make_shared<const Geometry>(std::move(scene));
}

SurfaceBaker::SurfaceBaker() : state_(std::make_unique<State>()) {}
SurfaceBaker::SurfaceBaker(SurfaceBaker&&) noexcept = default;
SurfaceBaker& SurfaceBaker::operator=(SurfaceBaker&&) noexcept = default;
SurfaceBaker::~SurfaceBaker() = default;

std::optional<Surface> SurfaceBaker::bake(const std::shared_ptr<const Geometry>& geometry,
                                          const SurfaceSettings& settings, std::span<const Volume> volumes,
                                          Progress& progress, Diagnostics& diagnostics) {
    if (state_->tiling == nullptr || !state_->tiling->is_for(*geometry, settings)) {
        std::unique_ptr<Tiling> tiling = Tiling::make(geometry, settings, diagnostics);
        if (tiling == nullptr) {
            return std::nullopt;
        }
        state_->adopt(std::move(tiling));
    }
    state_->draft_tiles(volumes, progress);
    state_->stitch_tiles(progress);
    return progress.cancelled() ? std::nullopt : state_->collect(diagnostics);
}

std::size_t SurfaceBaker::tiles_redone() const {
    return state_->redone;
}

}  // namespace ovenbird::nav
