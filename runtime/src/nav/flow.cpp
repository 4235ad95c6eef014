// Reads a baked flow field. Its numbers are checked here, since only the few that are read matter.
#include <cstring>

#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

template <class T>
bool read_at(std::span<const std::uint32_t> words, std::uint64_t first, T& value) {
    if (first + sizeof(T) / 4 > words.size()) return false;
    std::memcpy(&value, &words[static_cast<std::size_t>(first)], sizeof value);
    return true;
}

/// The nearest of a patch's cells along one axis.
std::uint32_t cell_along(float at, double cell_size, std::int32_t first, std::uint32_t count) {
    return static_cast<std::uint32_t>(std::clamp(at / cell_size + 0.5 - first, 0.0, count - 0.5));
}

}  // namespace

FlowSample Mesh::flow(std::uint32_t field, const Location& at) const {
    const MeshData& mesh = *data_;
    const AssetData& asset = *mesh.defaults->asset;
    const Location here = up_to_date(mesh, at);
    if (field >= asset.flow_fields.size() || !is_on(mesh, here)) return {};
    const Face face = mesh.face(here.polygon).whole();
    const std::uint64_t patch_index = std::uint64_t{field} * face.tile->header->polygon_count + face.index;
    stored::FlowPatch patch{};
    if (!read_at(face.tile->flow, patch_index * (sizeof patch / 4), patch) || patch.width == 0 ||
        patch.depth == 0)
        return {};
    const double cell_size = asset.flow_fields[field].cell_size;
    const std::uint32_t x = cell_along(here.position.x, cell_size, patch.x, patch.width);
    const std::uint32_t z = cell_along(here.position.z, cell_size, patch.z, patch.depth);
    stored::FlowCell cell{};
    if (!read_at(face.tile->flow, patch.first_word + (std::uint64_t{z} * patch.width + x) * (sizeof cell / 4),
                 cell) ||
        !(cell.time >= 0)) {
        return {};
    }

    FlowSample sample{.time = cell.time};
    const std::uint32_t index = cell.way >> 2;
    Point way{1.0 * (static_cast<std::int32_t>(cell.way << 15) >> 17),
              1.0 * (static_cast<std::int32_t>(cell.way) >> 17)};
    const auto toward = [&](const stored::Anchor& anchor) {
        const Vec3 rest = to_vec(anchor.position) - here.position;
        return Point{rest.x, rest.z};
    };
    switch (static_cast<stored::FlowWay>(cell.way & 3)) {
        case stored::FlowWay::heading:
            break;
        case stored::FlowWay::aim:
            way =
                (way * (1.0 / stored::kFlowSteps) + Point{1.0 * patch.x + x, 1.0 * patch.z + z}) * cell_size -
                Point{here.position.x, here.position.z};
            break;
        case stored::FlowWay::link:
            if (index >= mesh.link_ends.size()) return {};
            way = toward(mesh.link_ends[index]);
            sample.link = index / 2;
            sample.link_reversed = index % 2 != 0;
            break;
        case stored::FlowWay::goal:
            if (index >= mesh.node_anchors.size()) return {};
            way = toward(mesh.node_anchors[index]);
            sample.goal = index;
            break;
    }
    if (const double size = length(way); size > 1e-6 && std::isfinite(size))
        sample.direction = {static_cast<float>(way.x / size), 0, static_cast<float>(way.z / size)};
    return sample;
}

}  // namespace ovenbird::nav
