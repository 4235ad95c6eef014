// Looks outward from the surface's walls. Where a line just above the agent's climb gets through the level's
// cross-section with a jamb close on each side, and the agent fits again beyond, there is a doorway.
#include "bakers/nav/level/doorways.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "bakers/nav/import/affine.h"
#include "bakers/nav/level/plan_view.h"

namespace ovenbird::nav {
namespace {

constexpr float kStep = kLeastDoorway / 2;
constexpr float kThickestWall = 2;
constexpr std::size_t kSamplesPerSection = 16;

using Segment = std::array<Vec3, 2>;  // Flat.

std::vector<Segment> cross_section(const TriangleIndex& triangles, Box box, float height) {
    box.min.y = box.max.y = height;
    std::vector<Segment> segments;
    triangles.visit(box, [&](const TriangleIndex::Triangle& triangle) {
        Segment ends;
        std::size_t count = 0;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3 a = triangle[corner];
            const Vec3 b = triangle[(corner + 1) % 3];
            if ((a.y > height) != (b.y > height))
                ends[count++] = flat(a + (b - a) * ((height - a.y) / (b.y - a.y)));
        }
        if (count == 2) segments.push_back(ends);
    });
    return segments;
}

Vec3 nearest_on(const Segment& segment, Vec3 point) {
    const Vec3 along = segment[1] - segment[0];
    const float square = dot(along, along);
    return segment[0] +
           along * (square > 0 ? std::clamp(dot(point - segment[0], along) / square, 0.0F, 1.0F) : 0);
}

/// The nearest point of the section on each side of a line. Nothing if the line is blocked, or a side is
/// open.
std::optional<Segment> jambs_beside(std::span<const Segment> section, const WallSample& sample, float depth,
                                    float widest) {
    const Vec3 origin = flat(sample.position);
    const Vec3 sideways = turned(sample.outward);
    std::array<const Segment*, 2> walls{};
    Segment jambs;
    std::array<float, 2> clearance{widest, widest};
    for (const Segment& segment : section) {
        const float first = dot(segment[0] - origin, sample.outward);
        const float last = dot(segment[1] - origin, sample.outward);
        if (std::max(first, last) < 0 || std::min(first, last) > depth) continue;
        const auto clipped = [&](std::size_t end, float ahead) {
            const float kept = std::clamp(ahead, 0.0F, depth);
            return kept == ahead ? segment[end]
                                 : segment[0] + (segment[1] - segment[0]) * ((kept - first) / (last - first));
        };
        const Segment part{clipped(0, first), clipped(1, last)};
        if (dot(part[0] - origin, sideways) * dot(part[1] - origin, sideways) <= 0) return std::nullopt;
        for (const Vec3 end : part) {
            const float offset = dot(end - origin, sideways);
            const std::size_t side = offset > 0 ? 1 : 0;
            if (std::abs(offset) >= clearance[side]) continue;
            clearance[side] = std::abs(offset);
            jambs[side] = end;
            walls[side] = &segment;
        }
    }
    if (walls[0] == nullptr || walls[1] == nullptr) return std::nullopt;
    // The line may run at a slant, so close in on the narrowest place.
    jambs[0] = nearest_on(*walls[0], jambs[1]);
    jambs[1] = nearest_on(*walls[1], jambs[0]);
    return jambs;
}

struct TileSearch {
    const Geometry& geometry;
    const TriangleIndex& triangles;
    const SurfaceSettings& agent;
    std::vector<Doorway> found;
    std::vector<Vec3> tried;

    float widest() const { return 2 * agent.radius + agent.cell_size; }
    float depth() const { return agent.radius + agent.cell_size + kStep; }

    void search_wall(Vec3 from, Vec3 to) {
        const std::vector<WallSample> samples = sample_wall(from, to, kStep);
        for (std::size_t start = 0; start < samples.size(); start += kSamplesPerSection) {
            const auto run =
                std::span(samples).subspan(start, std::min(kSamplesPerSection, samples.size() - start));
            const Vec3 reach = Vec3{1, 0, 1} * (depth() + widest());
            const Vec3 a = run.front().position;
            const Vec3 b = run.back().position;
            const std::vector<Segment> section =
                cross_section(triangles, merged({a - reach, a + reach}, {b - reach, b + reach}),
                              std::max(a.y, b.y) + std::min(agent.climb + agent.cell_height,
                                                            (agent.climb + agent.height) / 2));
            if (section.empty()) continue;
            for (const WallSample& sample : run) {
                if (const auto jambs = jambs_beside(section, sample, depth(), widest()))
                    consider(sample, *jambs);
            }
        }
    }

    void consider(const WallSample& sample, const Segment& jambs) {
        const float width = length(jambs[1] - jambs[0]);
        if (width < kLeastDoorway || width >= widest()) return;
        const Vec3 centre = (jambs[0] + jambs[1]) * 0.5F + kUp * sample.position.y;
        Vec3 through = turned(jambs[1] - jambs[0]) * (1 / width);
        if (dot(through, sample.outward) < 0) through = through * -1;
        const Vec3 approach = centre - through * kStep;
        if (std::ranges::any_of(tried, [&](Vec3 other) { return length(other - approach) < kStep; })) return;
        tried.push_back(approach);

        const Vec3 lift = kUp * ((agent.climb + agent.height) / 2);
        if (!triangles.hit(centre + lift, centre - kUp * (agent.climb + agent.cell_height))) return;
        for (float past = depth(); past < depth() + kThickestWall + 1; past += 1) {
            const Vec3 beyond = centre + through * past;
            if (triangles.hit(centre + lift, beyond + lift)) return;
            const Obstruction obstruction = explain_spot(geometry, agent, {}, beyond).obstruction;
            if (obstruction == Obstruction::none) found.push_back({centre, width, sample.position, beyond});
            if (obstruction != Obstruction::near_wall) return;
        }
    }
};

Vec3 world_position(const TileGrid& grid, TileKey key, TileMesh::Vertex vertex) {
    const auto along = [&](std::int32_t tile, std::uint16_t units) {
        return static_cast<float>(grid.origin + (double{kTileUnits} * tile + units) * grid.unit);
    };
    return {along(key.x, vertex.x), vertex.y, along(key.z, vertex.z)};
}

std::vector<Doorway> search_tile(TileSearch search, const TileGrid& grid, const TileMesh& tile) {
    if (search.widest() <= kLeastDoorway) return {};
    for (const TileMesh::Polygon& polygon : tile.polygons) {
        const auto corners = std::span(tile.corners).subspan(polygon.first_corner, polygon.corner_count);
        const auto position = [&](std::size_t index) {
            return world_position(grid, tile.key, tile.vertices[corners[index % corners.size()].vertex]);
        };
        for (std::size_t index = 0; index < corners.size(); ++index) {
            if (corners[index].neighbour == TileMesh::kWall)
                search.search_wall(position(index), position(index + 1));
        }
    }
    return std::move(search.found);
}

}  // namespace

std::vector<Doorway> DoorwayFinder::find(const std::shared_ptr<const Geometry>& geometry,
                                         const TriangleIndex& triangles, const BakedProfile& profile) {
    if (geometry_.lock() != geometry || settings_ != profile.settings) known_.clear();
    geometry_ = geometry;
    settings_ = profile.settings;

    const auto& tiles = profile.surface.tiles;
    std::vector<Known> now(tiles.size());
    std::vector<std::size_t> changed;
    auto earlier = known_.begin();
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        while (earlier != known_.end() && earlier->tile->key < tiles[index]->key) ++earlier;
        if (earlier != known_.end() && earlier->tile == tiles[index]) {
            now[index] = std::move(*earlier++);
        } else {
            changed.push_back(index);
        }
    }
    tbb::parallel_for(std::size_t{0}, changed.size(), [&](std::size_t item) {
        const auto& tile = tiles[changed[item]];
        now[changed[item]] = {tile,
                              search_tile({*geometry, triangles, settings_}, profile.surface.grid, *tile)};
    });
    known_ = std::move(now);

    std::vector<Doorway> all;
    for (const Known& known : known_) all.insert(all.end(), known.doorways.begin(), known.doorways.end());
    return all;
}

}  // namespace ovenbird::nav
