#include "tests/bench/nav/peer.h"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <stdexcept>

namespace ovenbird::bench {
namespace {

template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* object, void (*release)(T*)) {
    return {object, release};
}

void require(bool done) {
    if (!done) throw std::runtime_error("Recast failed");
}

rcConfig configure(const Level& level) {
    const nav::SurfaceSettings& agent = level.settings;
    rcConfig config{};
    config.cs = agent.cell_size;
    config.ch = agent.cell_height;
    config.walkableSlopeAngle = agent.slope;
    config.walkableHeight = static_cast<int>(std::ceil(agent.height / config.ch));
    config.walkableClimb = static_cast<int>(std::floor(agent.climb / config.ch));
    config.walkableRadius = static_cast<int>(std::ceil(agent.radius / config.cs));
    config.maxEdgeLen = static_cast<int>(12 / config.cs);
    config.maxSimplificationError = 1.3F;
    config.minRegionArea = 64;
    config.mergeRegionArea = 400;
    config.maxVertsPerPoly = 6;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    rcCalcBounds(&level.scene.vertices[0].x, static_cast<int>(level.scene.vertices.size()), config.bmin,
                 config.bmax);
    if (agent.bounds) {
        rcVcopy(config.bmin, &agent.bounds->min.x);
        rcVcopy(config.bmax, &agent.bounds->max.x);
    }
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &config.width, &config.height);
    return config;
}

PeerBake to_detour(const rcPolyMesh& mesh, const rcPolyMeshDetail& detail,
                   const nav::SurfaceSettings& agent) {
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyAreas = mesh.areas;
    params.polyFlags = mesh.flags;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts;
    params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris;
    params.detailTriCount = detail.ntris;
    params.walkableHeight = agent.height;
    params.walkableRadius = agent.radius;
    params.walkableClimb = agent.climb;
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    params.cs = mesh.cs;
    params.ch = mesh.ch;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&params, &data, &size));
    PeerBake result{.tile = {data, data + size}, .polygons = mesh.npolys};
    dtFree(data);
    for (std::ptrdiff_t polygon = 0; polygon < mesh.npolys; ++polygon) {
        const unsigned short* corners = mesh.polys + polygon * mesh.nvp * 2;
        const auto at = [&](int corner) {
            const unsigned short* cell = mesh.verts + std::ptrdiff_t{corners[corner]} * 3;
            return Vec3{cell[0] * mesh.cs, 0, cell[2] * mesh.cs};
        };
        for (int corner = 2; corner < mesh.nvp && corners[corner] != RC_MESH_NULL_IDX; ++corner) {
            result.triangles.push_back({at(0), at(corner - 1), at(corner)});
        }
    }
    return result;
}

}  // namespace

PeerBake bake_with_recast(const Level& level) {
    const rcConfig config = configure(level);
    rcContext context(false);
    const float* vertices = &level.scene.vertices[0].x;
    const auto vertex_count = static_cast<int>(level.scene.vertices.size());
    const auto triangle_count = static_cast<int>(level.scene.triangles.size());
    std::vector<int> indices;
    indices.reserve(level.scene.triangles.size() * 3);
    for (const nav::Scene::Triangle& triangle : level.scene.triangles) {
        for (const std::uint32_t corner : triangle.corners) indices.push_back(static_cast<int>(corner));
    }
    std::vector<unsigned char> areas(level.scene.triangles.size());

    const auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(&context, *solid, config.width, config.height, config.bmin, config.bmax,
                                config.cs, config.ch));
    rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, vertices, vertex_count, indices.data(),
                            triangle_count, areas.data());
    require(rcRasterizeTriangles(&context, vertices, vertex_count, indices.data(), areas.data(),
                                 triangle_count, *solid, config.walkableClimb));
    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, *solid);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, *solid);

    const auto compact = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require(
        rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, *solid, *compact));
    require(rcErodeWalkableArea(&context, config.walkableRadius, *compact));
    require(rcBuildDistanceField(&context, *compact));
    require(rcBuildRegions(&context, *compact, 0, config.minRegionArea, config.mergeRegionArea));

    const auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *compact, config.maxSimplificationError, config.maxEdgeLen, *contours));
    const auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
    require(rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *mesh));
    const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require(rcBuildPolyMeshDetail(&context, *mesh, *compact, config.detailSampleDist,
                                  config.detailSampleMaxError, *detail));
    return to_detour(*mesh, *detail, level.settings);
}

}  // namespace ovenbird::bench
