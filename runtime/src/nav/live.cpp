#include "runtime/src/nav/live.h"

#include "runtime/src/nav/beliefs.h"
#include "runtime/src/nav/saved_state.h"
#include "runtime/src/nav/verify.h"

namespace ovenbird::nav {
namespace {

template <class T>
void release(const Allocator& allocator, std::span<T>& memory) {
    if (!memory.empty()) allocator.release(allocator.user, memory.data(), memory.size_bytes(), alignof(T));
    memory = {};
}

bool is_valid(const PlacedObstacle& shape) {
    return is_position(shape.position) && is_size(shape.half_width) && is_size(shape.half_depth) &&
           is_size(shape.radius) && is_size(shape.height) && std::isfinite(shape.facing) &&
           shape.half_width + shape.half_depth + shape.radius > 0;
}

/// From its middle, in metres, with the agent's radius and some to spare.
float reach_of(const MeshData& mesh, const PlacedObstacle& shape) {
    return (shape.half_width + shape.half_depth + shape.radius + mesh.profile.radius) * 1.1F +
           static_cast<float>(100 * mesh.profile.unit);
}

/// Seen from above, in metres.
double distance_to(const MeshData& mesh, const TileView& tile, Vec3 point) {
    constexpr double kHalf = stored::kTileUnits / 2.0;
    const Point away = mesh.to_point(point) - tile.offset - Point{kHalf, kHalf};
    return length(Point{std::max(std::abs(away.x) - kHalf, 0.0), std::max(std::abs(away.z) - kHalf, 0.0)}) *
           mesh.profile.unit;
}

void disturb(LiveData& live, const PlacedObstacle& shape) {
    const Footprint footprint(live.mesh, shape);
    for (LiveTile& tile : live.tiles) {
        if (tile.loaded && footprint.reaches(tile.baked)) live.dirty = tile.dirty = true;
    }
}

HeldObstacle* place_of(LiveData& live, std::uint64_t id) {
    return std::ranges::lower_bound(live.obstacles, id, {}, &HeldObstacle::id);
}

void tell_neighbours(LiveData& live, const LiveTile& tile) {
    for (const SeamCut& cut : tile.carved.cuts) {
        if (cut.across.tile != kNone) live.tiles[cut.across.tile].unmatched = true;
    }
}

/// Puts the corners that the neighbours have cut into their seams into this tile's.
bool match_neighbours(LiveData& live, std::uint32_t index) {
    const TileView& baked = live.tiles[index].baked;
    for (std::uint32_t slot = 0; slot < baked.header->slot_count; ++slot) {
        const std::uint32_t beyond = baked.seams[slot].tile;
        if (beyond == kNone || beyond == index) continue;
        const LiveTile& other = live.tiles[beyond];
        for (const SeamCut& cut : other.carved.cuts) {
            const bool ours = cut.across.tile == index &&
                              cut.across.slot.polygon == baked.slots[slot].polygon &&
                              cut.across.slot.edge == baked.slots[slot].edge;
            if (ours && !live.carver.match(slot, other.baked.offset + Point{1.0 * cut.x, 1.0 * cut.z}))
                return false;
        }
    }
    return true;
}

bool rebuild(LiveData& live, std::uint32_t index) {
    LiveTile& tile = live.tiles[index];
    release(live.allocator, tile.carved.memory);
    tile.carved = {};
    if (!tile.loaded) {
        if (!tile.file.empty()) tile.baked = TileView::absent(tile.baked.x, tile.baked.z);
        release(live.allocator, tile.file);
        return true;
    }
    live.carver.begin(live.allocator, tile.baked);
    for (const HeldObstacle& held : live.obstacles) {
        if (distance_to(live.mesh, tile.baked, held.shape.position) <= reach_of(live.mesh, held.shape) &&
            !live.carver.carve(Footprint(live.mesh, held.shape))) {
            return false;
        }
    }
    if (!match_neighbours(live, index) || !live.carver.pack(tile.carved)) return false;
    tile.renumbered |= !tile.carved.memory.empty();
    return true;
}

bool rebuild_changed(LiveData& live) {
    for (std::uint32_t index = 0; index < live.tiles.size(); ++index) {
        LiveTile& tile = live.tiles[index];
        if (!tile.dirty) continue;
        tell_neighbours(live, tile);
        if (!rebuild(live, index)) return false;
        tile.dirty = tile.unmatched = false;
        tell_neighbours(live, tile);
    }
    // These cut their own seams just as before, so the change goes no further.
    for (std::uint32_t index = 0; index < live.tiles.size(); ++index) {
        LiveTile& tile = live.tiles[index];
        if (!std::exchange(tile.unmatched, false) || rebuild(live, index)) continue;
        tile.dirty = true;
        return false;
    }
    return true;
}

/// Leaves nothing in the mesh that points to memory which may be gone.
void empty_mesh(LiveData& live) {
    MeshData& mesh = live.mesh;
    for (TileView& view : live.views) view = TileView::absent(view.x, view.z);
    std::ranges::fill(live.link_ends, stored::Anchor{.tile = kNone});
    std::ranges::fill(live.node_anchors, stored::Anchor{.tile = kNone});
    mesh.vertex_count = mesh.polygon_count = mesh.corner_count = mesh.profile.island_count = 0;
    mesh.regions = {};
    mesh.exits = {};
    mesh.frontiers = {};
}

}  // namespace

Result<std::size_t> resident_size(std::span<const std::byte> start) {
    const Result<baked::Header> header = read_header(start);
    if (!header) return header.status();
    if (header->kind != stored::kResidentKind) return Status::wrong_kind;
    if (header->size < sizeof(baked::Header) || header->size >= kNone) return Status::malformed;
    return static_cast<std::size_t>(header->size);
}

LiveData::~LiveData() {
    for (LiveTile& tile : tiles) {
        release(allocator, tile.file);
        release(allocator, tile.carved.memory);
    }
}

Result<LiveMesh> LiveMesh::create(const Asset& asset, std::uint32_t profile, const Allocator& allocator) {
    if (profile >= asset.profile_count()) return Status::invalid_argument;
    const MeshData& baked = asset.mesh(profile).data();
    LiveMesh made(create_data<LiveData>(allocator));
    LiveData* live = made.data_;
    if (live == nullptr || !live->tiles.allocate(allocator, baked.tiles.size()) ||
        !live->views.allocate(allocator, baked.tiles.size()) ||
        !live->link_ends.allocate(allocator, baked.link_ends.size()) ||
        !live->node_anchors.allocate(allocator, baked.node_anchors.size())) {
        return Status::out_of_memory;
    }
    for (std::size_t index = 0; index < baked.tiles.size(); ++index)
        live->tiles[index] = {.baked = baked.tiles[index], .loaded = !baked.tiles[index].missing};
    live->mesh = baked;
    live->mesh.baked = &baked;
    live->mesh.tiles = live->views;
    live->mesh.link_ends = live->link_ends;
    live->mesh.node_anchors = live->node_anchors;
    if (const Status status = made.commit(); status != Status::ok) return status;
    return made;
}

LiveMesh::LiveMesh(LiveMesh&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

LiveMesh& LiveMesh::operator=(LiveMesh&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
}

LiveMesh::~LiveMesh() {
    destroy_data(data_);
}

Mesh LiveMesh::mesh() const {
    return Mesh(data_->mesh);
}

Status LiveMesh::set_obstacle(std::uint64_t id, const PlacedObstacle& obstacle) {
    List<HeldObstacle>& list = data_->obstacles;
    if (!is_valid(obstacle)) return Status::invalid_argument;
    if (!list.reserve(data_->allocator, 1)) return Status::out_of_memory;
    HeldObstacle* held = place_of(*data_, id);
    if (held != list.end() && held->id == id) {
        if (held->shape == obstacle) return Status::ok;
        disturb(*data_, held->shape);
    } else {
        list.add({});
        std::copy_backward(held, list.end() - 1, list.end());
    }
    *held = {id, obstacle};
    disturb(*data_, obstacle);
    return Status::ok;
}

Status LiveMesh::remove_obstacle(std::uint64_t id) {
    List<HeldObstacle>& list = data_->obstacles;
    HeldObstacle* held = place_of(*data_, id);
    if (held == list.end() || held->id != id) return Status::invalid_argument;
    disturb(*data_, held->shape);
    std::copy(held + 1, list.end(), held);
    list.truncate(list.size() - 1);
    return Status::ok;
}

std::uint32_t LiveMesh::obstacle_count() const {
    return size32(data_->obstacles);
}

std::uint64_t LiveMesh::obstacle_id(std::uint32_t index) const {
    return index < obstacle_count() ? data_->obstacles[index].id : 0;
}

PlacedObstacle LiveMesh::obstacle(std::uint32_t index) const {
    return index < obstacle_count() ? data_->obstacles[index].shape : PlacedObstacle();
}

TileInfo LiveMesh::tile(std::uint32_t index) const {
    const MeshData& mesh = data_->mesh;
    if (index >= data_->tiles.size()) return {};
    const LiveTile& tile = data_->tiles[index];
    const stored::TileFile file =
        mesh.tile_files.empty()
            ? stored::TileFile{.min_y = tile.baked.header->min_y, .max_y = tile.baked.header->max_y}
            : mesh.tile_files[index];
    const Point offset = tile.baked.offset;
    return {{mesh.to_world(offset, file.min_y),
             mesh.to_world(offset + Point{stored::kTileUnits, stored::kTileUnits}, file.max_y)},
            tile.loaded,
            file.offset + mesh.defaults->asset->resident_size,
            static_cast<std::uint32_t>(file.size)};
}

Status LiveMesh::load_tile(std::uint32_t index, std::span<const std::byte> bytes) {
    if (index >= data_->tiles.size()) return Status::invalid_argument;
    LiveTile& tile = data_->tiles[index];
    if (tile.loaded) return Status::ok;
    if (tile.baked.missing) {
        const stored::TileFile& expected = data_->mesh.tile_files[index];
        if (bytes.size() < expected.size) return Status::truncated;
        const Result<baked::Header> header = read_header(bytes);
        if (!header) return header.status();
        if (header->checksum != expected.checksum) return Status::bad_checksum;
        if (bytes.size() != expected.size || bytes.size() % baked::kAlignment != 0) return Status::malformed;
        const Allocator& allocator = data_->allocator;
        void* copy = allocator.allocate(allocator.user, bytes.size(), alignof(std::uint64_t));
        if (copy == nullptr) return Status::out_of_memory;
        std::memcpy(copy, bytes.data(), bytes.size());
        tile.file = {static_cast<std::uint64_t*>(copy), bytes.size() / sizeof(std::uint64_t)};
        if (const Status status = read_tile_file(std::as_bytes(tile.file), *data_->mesh.baked, tile.baked);
            status != Status::ok) {
            release(allocator, tile.file);
            return status;
        }
    }
    data_->dirty = tile.dirty = tile.loaded = true;
    return Status::ok;
}

Status LiveMesh::unload_tile(std::uint32_t index) {
    if (index >= data_->tiles.size()) return Status::invalid_argument;
    if (std::exchange(data_->tiles[index].loaded, false)) data_->dirty = data_->tiles[index].dirty = true;
    return Status::ok;
}

std::uint32_t LiveMesh::focus(std::span<const Vec3> points, float load, float keep,
                              std::span<std::uint32_t> wanted) {
    std::uint32_t count = 0;
    for (std::uint32_t index = 0; index < data_->tiles.size(); ++index) {
        const LiveTile& tile = data_->tiles[index];
        double nearest = kForbidden;
        for (const Vec3 point : points)
            nearest = std::min(nearest, distance_to(data_->mesh, tile.baked, point));
        if (nearest > std::max(keep, load)) unload_tile(index);
        if (tile.loaded || !(nearest <= load)) continue;
        if (count < wanted.size()) wanted[count] = index;
        ++count;
    }
    return count;
}

Status LiveMesh::commit() {
    LiveData& live = *data_;
    if (!live.dirty) return Status::ok;
    ++live.mesh.revision;
    live.mesh.widest_obstacle = 0;
    for (const HeldObstacle& held : live.obstacles)
        live.mesh.widest_obstacle = std::max(live.mesh.widest_obstacle, reach_of(live.mesh, held.shape));
    live.dirty = !rebuild_changed(live) || !join_tiles(live);
    if (live.dirty) empty_mesh(live);
    return live.dirty ? Status::out_of_memory : Status::ok;
}

std::size_t LiveMesh::save(std::span<std::byte> out) const {
    return write_state(stored::kSavedObstacles, out, [&](StateWriter& writer) {
        for (const HeldObstacle& held : data_->obstacles) writer.entry(Entry::obstacle, {}, held);
    });
}

RestoreReport LiveMesh::restore(std::span<const std::byte> saved) {
    StateReader reader(saved, stored::kSavedObstacles);
    std::size_t count = 1;
    while (reader.next()) {
        if (!reader.is(Entry::obstacle)) continue;
        reader.require(is_valid(reader.value<HeldObstacle>().shape));
        ++count;
    }
    if (!reader.rewind()) return reader.report;
    if (!data_->obstacles.reserve(data_->allocator, count)) return {Status::out_of_memory};
    for (const HeldObstacle& held : data_->obstacles) disturb(*data_, held.shape);
    data_->obstacles.truncate(0);
    while (reader.next()) {
        if (!reader.is(Entry::obstacle)) continue;
        const auto held = reader.value<HeldObstacle>();
        set_obstacle(held.id, held.shape);
    }
    return reader.report;
}

}  // namespace ovenbird::nav
