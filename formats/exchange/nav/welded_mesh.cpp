#include "formats/exchange/nav/welded_mesh.h"

#include <map>

namespace ovenbird::nav {

WeldedMesh weld(Mesh mesh) {
    WeldedMesh welded;
    std::map<std::array<float, 3>, std::uint32_t> indices;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index) {
            const TriangleInfo triangle = mesh.triangle(tile, index);
            const PolygonInfo polygon = mesh.polygon(triangle.polygon);
            std::array<std::uint32_t, 3> corners{};
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Vec3 at = triangle.corners[corner];
                const auto [entry, is_new] =
                    indices.try_emplace({at.x, at.y, at.z}, static_cast<std::uint32_t>(indices.size()));
                if (is_new) welded.vertices.push_back(at);
                corners[corner] = entry->second;
            }
            // Far from the origin, a float may not tell two corners apart.
            if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
            welded.triangles.push_back({corners, polygon.area, polygon.gate});
        }
    }
    return welded;
}

}  // namespace ovenbird::nav
