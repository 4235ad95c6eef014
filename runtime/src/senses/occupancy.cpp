// After Isla and Blumberg's occupancy maps: the chance diffuses between cells, and what is seen to be empty
// is struck out.
#include <ovenbird/debug_draw.h>

#include <algorithm>

#include "runtime/src/core/object.h"
#include "runtime/src/senses/search_grid.h"
#include "runtime/src/senses/senses.h"

namespace ovenbird::senses {

struct OccupancyData {
    Allocator allocator;
    const SearchGridData* grid = nullptr;
    Buffer<float> chances;
    Buffer<float> next;
    Vec3 drift;               ///< Where the target was heading. Its length is how much that still counts.
    float unspent = 0;        ///< Cells that the target may have gone since the last step.
    std::uint32_t steps = 0;  ///< Since it was placed.
};

namespace {

bool is_closed(const OccupancyData& map, const nav::Overlay* overlay, std::uint32_t gate) {
    if (gate >= map.grid->closed_gates.size()) return false;
    return overlay != nullptr ? !overlay->gate_open(gate) : map.grid->closed_gates[gate];
}

/// The share of a cell's chance that takes a way in one step. Without drift it is the same in both
/// directions, so the chance tends to an even spread.
float share_of(const OccupancyData& map, const nav::Overlay* overlay, const SearchCell& from,
               const SearchWay& way) {
    const SearchCell& to = map.grid->cells[way.cell];
    if ((to.gate != from.gate && is_closed(map, overlay, to.gate)) || is_closed(map, overlay, way.link_gate))
        return 0;
    if (way.link != kNone && overlay != nullptr && !overlay->link_enabled(way.link)) return 0;
    const Vec3 along = to.location.position - from.location.position;
    const float bias = 1 + dot(along, map.drift) / std::max(length(along), 1e-3F);
    return bias / static_cast<float>(std::max(from.way_count, to.way_count) + 1);
}

void step(OccupancyData& map, const nav::Overlay* overlay) {
    constexpr float kNegligible = 1e-20F;  // Far above the denormal numbers, which are slow.
    constexpr float kDriftKept = 0.9F;
    const SearchGridData& grid = *map.grid;
    std::ranges::fill(map.next, 0.0F);
    for (std::size_t index = 0; index < grid.cells.size(); ++index) {
        float chance = map.chances[index];
        if (chance < kNegligible) continue;
        const SearchCell& cell = grid.cells[index];
        const auto ways = std::span(grid.ways).subspan(cell.first_way, cell.way_count);
        float leaving = 0;
        for (const SearchWay& way : ways) leaving += share_of(map, overlay, cell, way);
        map.next[index] += chance * std::max(1 - leaving, 0.0F);
        chance /= std::max(leaving, 1.0F);
        for (const SearchWay& way : ways) map.next[way.cell] += chance * share_of(map, overlay, cell, way);
    }
    std::swap(map.chances, map.next);
    map.drift = ++map.steps < 64 ? map.drift * kDriftKept : Vec3();
}

bool is_ruled_out(Senses& senses, const Observer& observer, Vec3 cell) {
    if (!(length(cell - observer.location.position) <= observer.sight.range)) return false;
    const nav::Mesh mesh = senses.data().mesh;
    return senses.see(observer, cell) > 0 || (mesh.revision() > 0 && !mesh.ground_height(cell));
}

}  // namespace

Result<OccupancyMap> OccupancyMap::create(const SearchGrid& grid, const Allocator& allocator) {
    OccupancyMap map(create_object<OccupancyData>(allocator, allocator, &grid.data()));
    if (map.data_ == nullptr || !map.data_->chances.allocate(allocator, grid.cell_count()) ||
        !map.data_->next.allocate(allocator, grid.cell_count())) {
        return Status::out_of_memory;
    }
    return map;
}

OccupancyMap::OccupancyMap(OccupancyMap&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

OccupancyMap& OccupancyMap::operator=(OccupancyMap&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

OccupancyMap::~OccupancyMap() {
    if (data_ != nullptr) destroy_object(data_->allocator, data_);
}

Status OccupancyMap::place(Vec3 position, Vec3 velocity) {
    constexpr float kFullDrift = 0.95F;  // Below 1, so that turning back is never ruled out.
    const std::uint32_t cell = find_cell(*data_->grid, data_->grid->mesh.nearest(position));
    const float speed = plan_length(velocity);
    if (cell == kNone || !std::isfinite(speed)) return Status::invalid_argument;
    clear();
    data_->chances[cell] = 1;
    data_->drift = Vec3{velocity.x, 0, velocity.z} * (kFullDrift / std::max(speed, 1.0F));
    return Status::ok;
}

void OccupancyMap::spread(float seconds, float speed, const nav::Overlay* overlay) {
    constexpr float kMaxSteps = 1024;
    OccupancyData& map = *data_;
    if (!(seconds > 0) || !(speed > 0)) return;
    map.unspent = std::min(map.unspent + seconds * speed / map.grid->spacing, kMaxSteps);
    for (; map.unspent >= 1; --map.unspent) step(map, overlay);
}

void OccupancyMap::look(Senses& senses, const Observer& observer) {
    // A target that has just slipped out of view was last placed in view. It is then in the hidden cells
    // nearest to there.
    constexpr std::uint32_t kSlipSteps = 3;
    OccupancyData& map = *data_;
    double hidden = 0;
    for (;; step(map, senses.data().settings.overlay)) {
        for (std::size_t cell = 0; cell < map.chances.size(); ++cell) {
            const float chance = map.chances[cell];
            const bool seen =
                chance > 0 && is_ruled_out(senses, observer, map.grid->cells[cell].location.position);
            map.next[cell] = seen ? 0 : chance;
            hidden += map.next[cell];
        }
        if (hidden > 0 || map.steps >= kSlipSteps) break;
    }
    for (std::size_t cell = 0; cell < map.chances.size(); ++cell) {
        map.chances[cell] = hidden > 0 ? static_cast<float>(map.next[cell] / hidden) : 0;
    }
}

void OccupancyMap::clear() {
    std::ranges::fill(data_->chances, 0.0F);
    data_->unspent = 0;
    data_->steps = 0;
}

nav::Location OccupancyMap::where_to_search() const {
    const float* best = std::ranges::max_element(data_->chances);
    if (best == data_->chances.end() || *best <= 0) return {};
    return data_->grid->cells[static_cast<std::size_t>(best - data_->chances.begin())].location;
}

std::span<const float> OccupancyMap::chances() const {
    return {data_->chances.begin(), data_->chances.size()};
}

void OccupancyMap::draw(const DebugDraw& out) const {
    constexpr float kTallest = 2;
    constexpr std::uint32_t kAmber = 0xF0963CFF;
    const float most = chances().empty() ? 0 : std::ranges::max(chances());
    for (std::size_t cell = 0; cell < chances().size(); ++cell) {
        const Vec3 foot = data_->grid->cells[cell].location.position;
        if (chances()[cell] > most / 100)
            out.line(foot, foot + Vec3{0, kTallest * chances()[cell] / most, 0}, kAmber);
    }
}

}  // namespace ovenbird::senses
