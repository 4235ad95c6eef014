#include "bakers/nav/surface/surface_baker.h"

#include <fmt/core.h>

#include <utility>

#include "bakers/common/kind.h"
#include "bakers/nav/surface/draft_bytes.h"
#include "bakers/nav/surface/hash.h"
#include "bakers/nav/surface/parallel.h"
#include "bakers/nav/surface/polygons.h"
#include "bakers/nav/surface/tiling.h"

namespace ovenbird::nav {

namespace surface {

/// The key that volumes are mixed into. 0 stands for work not done.
constexpr std::uint64_t kNoVolumes = 0x5851F42D4C957F2D;

/// What is kept of a tile while its triangles stay the same, each part under a key of what else it was made
/// from.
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

static std::uint64_t key_of(const Prism& prism) {
    std::uint64_t key =
        mix(word_of(prism.bottom, prism.top), word_of(static_cast<int>(prism.effect), int{prism.index}));
    for (const Point corner : prism.outline) {
        key = mix(key, word_of(corner.x, corner.z));
    }
    return key;
}

/// Lends each running job a drafter. While a designer drags an area, the same few tiles come back, so each
/// goes to the drafter that still knows its ground.
class Drafters {
public:
    static constexpr std::size_t kMostKept = 8;

    struct Loan {
        std::uint64_t ground_key = 0;
        std::unique_ptr<Drafter> drafter;
    };

    /// In a large bake nothing comes back, and the latest drafter is the one still in the cache.
    Loan take(std::uint64_t ground_key, bool small_bake) {
        const std::scoped_lock lock(mutex_);
        auto found = std::ranges::find(idle_, ground_key, &Loan::ground_key);
        if (found == idle_.end()) {
            if (idle_.size() < (small_bake ? kMostKept : 1)) {
                return {0, std::make_unique<Drafter>()};
            }
            found = small_bake ? idle_.begin() : idle_.end() - 1;
        }
        Loan loan = std::move(*found);
        idle_.erase(found);
        return loan;
    }

    void give_back(Loan loan) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(loan));
    }

    void forget_ground() {
        for (Loan& loan : idle_) {
            loan.ground_key = 0;
        }
    }

private:
    std::mutex mutex_;
    std::vector<Loan> idle_;  ///< The latest is last.
};

}  // namespace surface

using namespace surface;

struct SurfaceBaker::State {
    void adopt(std::unique_ptr<Tiling> fresh) {
        std::vector<Slot> kept(fresh->tiles().size());
        for_each_in_parallel(slots.size(), [&](std::size_t slot) {
            const auto old = static_cast<Id>(slot);
            const Point place = tiling->tile_at(old);
            if (fresh->tiles().contains(place) &&
                fresh->key(fresh->tiles().index_of(place)) == tiling->key(old)) {
                kept[fresh->tiles().index_of(place)] = std::move(slots[old]);
            }
        });
        slots = std::move(kept);
        tiling = std::move(fresh);
        drafters.forget_ground();
    }

    Draft draft_tile(Id tile, std::vector<Prism> volumes, bool small_bake) {
        std::uint64_t ground_key = mix(kNoVolumes, tile);
        for (const Prism& volume : volumes) {
            ground_key =
                volume.effect == Volume::Effect::blocked ? mix(ground_key, key_of(volume)) : ground_key;
        }
        Drafters::Loan loan = drafters.take(ground_key, small_bake);
        Draft draft = std::exchange(loan.ground_key, ground_key) == ground_key
                          ? loan.drafter->redraft(std::move(volumes))
                          : loan.drafter->draft(tiling->patch(tile, std::move(volumes)));
        drafters.give_back(std::move(loan));
        return draft;
    }

    void draft_tiles(std::span<const Volume> volumes, Progress& progress, PartCache* cache) {
        std::vector<std::uint64_t> keys(slots.size(), kNoVolumes);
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
        const bool is_rebake = std::exchange(has_baked, true);
        std::atomic<std::size_t> done = 0;
        std::atomic<std::size_t> found = 0;
        for_each_in_parallel(jobs.size(), [&](std::size_t index) {
            if (!progress.report("tiles", static_cast<double>(done) / static_cast<double>(jobs.size()))) {
                return;
            }
            const auto [tile, key] = jobs[index];
            std::vector<Prism> prisms;
            for (std::size_t volume = 0; volume < volumes.size(); ++volume) {
                if (reaches[volume].contains(tiling->tile_at(tile))) {
                    prisms.push_back(make_prism(tiling->rules(), volumes[volume], tiling->origin(tile)));
                }
            }
            const std::array<std::uint64_t, 3> inputs{
                cache != nullptr ? tiling->key(tile) : 0, key,
                word_of(tiling->tile_at(tile).x, tiling->tile_at(tile).z)};
            const std::optional<Bytes> kept =
                cache != nullptr ? cache->find(std::as_bytes(std::span(inputs))) : std::nullopt;
            Draft draft =
                kept ? draft_from_bytes(*kept)
                     : draft_tile(tile, std::move(prisms), is_rebake && jobs.size() <= Drafters::kMostKept);
            found += kept ? 1 : 0;
            // An open plane is made sooner than a file is read.
            if (cache != nullptr && !kept && draft.fine.triangle_count() != 2) {
                cache->store(std::as_bytes(std::span(inputs)), draft_to_bytes(draft));
            }
            slots[tile] = {
                key, draft.fine.triangle_count() > 0 ? std::make_unique<Draft>(std::move(draft)) : nullptr};
            ++done;
        });
        redone = done - found;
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
    Drafters drafters;
    bool has_baked = false;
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
                                          Progress& progress, Diagnostics& diagnostics, PartCache* cache) {
    if (state_->tiling == nullptr || !state_->tiling->is_for(*geometry, settings)) {
        std::unique_ptr<Tiling> tiling;
        for_each_in_parallel(2, [&](std::size_t job) {
            if (job == 0) {
                geometry->find_shells();
            } else {
                tiling = Tiling::make(geometry, settings, diagnostics);
            }
        });
        if (tiling == nullptr) {
            return std::nullopt;
        }
        state_->adopt(std::move(tiling));
    }
    state_->draft_tiles(volumes, progress, cache);
    state_->stitch_tiles(progress);
    return progress.cancelled() ? std::nullopt : state_->collect(diagnostics);
}

std::size_t SurfaceBaker::tiles_redone() const {
    return state_->redone;
}

}  // namespace ovenbird::nav
