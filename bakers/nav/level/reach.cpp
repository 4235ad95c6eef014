#include "bakers/nav/level/reach.h"

#include <new>

#include "bakers/nav/level/resolve.h"

namespace ovenbird::nav {
namespace {

/// With an open asset, only memory can run out.
template <class T>
T created(Result<T> result) {
    if (!result) throw std::bad_alloc();
    return std::move(*result);
}

}  // namespace

Reach::Reach(const LevelBake& bake, std::size_t profile)
    : bake_(bake),
      mesh_(bake.opened->mesh(static_cast<std::uint32_t>(profile))),
      overlay_(created(Overlay::create(*bake.opened))) {
    for (std::uint32_t gate = 0; gate < bake.gates.size(); ++gate) set_gate_open(gate, true);
}

Query& Reach::query() {
    if (!query_) query_ = created(Query::create(mesh_));
    return *query_;
}

std::optional<float> Reach::distance(const Location& from, const Location& to) {
    PathResult path =
        query().find_path(from, to, {}, {.overlay = &overlay_, .exact = true, .allow_partial = false});
    if (path.status == PathStatus::out_of_scratch)
        path = query().find_path(from, to, {}, {.overlay = &overlay_, .allow_partial = false});
    if (path.status != PathStatus::complete) return std::nullopt;
    return path.length;
}

std::vector<bool> Reach::islands_reached() const {
    std::vector<std::uint32_t> open;
    for (std::uint32_t node = 0; node < bake_.nodes.size(); ++node) {
        const source::Node& spawn = bake_.nodes[node];
        if (spawn.type != source::kSpawnType || !is_for(spawn.profiles, mesh_.name())) continue;
        if (const Location at = mesh_.node_location(node)) open.push_back(mesh_.polygon(at.polygon).region);
    }
    if (open.empty()) return {};
    std::vector<bool> islands(mesh_.island_count());
    std::vector<bool> seen(mesh_.region_count());
    while (!open.empty()) {
        const std::uint32_t index = open.back();
        open.pop_back();
        if (seen[index]) continue;
        seen[index] = true;
        const RegionInfo region = mesh_.region(index);
        islands[region.island] = true;
        for (const RegionExit& exit : region.exits) open.push_back(exit.region);
    }
    return islands;
}

Location grounded(Mesh mesh, PolygonRef polygon, Vec3 point) {
    return mesh.raycast({point, polygon}, point).end;
}

Location centre_of(Mesh mesh, PolygonRef polygon) {
    const std::uint32_t count = mesh.polygon(polygon).corner_count;
    Vec3 sum;
    for (std::uint32_t corner = 0; corner < count; ++corner)
        sum = sum + mesh.corner(polygon, corner).position;
    return grounded(mesh, polygon, sum * (1 / static_cast<float>(count)));
}

std::vector<float> island_sizes(Mesh mesh) {
    std::vector<float> sizes(mesh.island_count());
    for (std::uint32_t index = 0; index < mesh.region_count(); ++index) {
        const RegionInfo region = mesh.region(index);
        sizes[region.island] += region.size;
    }
    return sizes;
}

}  // namespace ovenbird::nav
