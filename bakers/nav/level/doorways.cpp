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

using Wall = std::array<float, 6>;

/// Flat.
std::vector<LineSegment> cross_section(const TriangleIndex& triangles, Box box, float height) {
    box.min.y = box.max.y = height;
    std::vector<LineSegment> segments;
    triangles.visit(box, [&](const TriangleIndex::Triangle& triangle) {
        if (const auto cut = slice(triangle, box.min, kUp))
            segments.push_back({flat((*cut)[0]), flat((*cut)[1])});
    });
    return segments;
}

Vec3 nearest_on(const LineSegment& segment, Vec3 point) {
    const Vec3 along = segment[1] - segment[0];
    const float square = dot(along, along);
    return segment[0] +
           along * (square > 0 ? std::clamp(dot(point - segment[0], along) / square, 0.0F, 1.0F) : 0);
}

/// The nearest point of the section on each side of a line. Nothing if the line is blocked, or a side is
/// open.
std::optional<LineSegment> jambs_beside(std::span<const LineSegment> section, const WallSample& sample,
                                        float depth, float widest) {
    const Vec3 origin = flat(sample.position);
    const Vec3 sideways = turned(sample.outward);

    LineSegment jambs;
    std::array<float, 2> clearance{widest, widest};
    for (const LineSegment& segment : section) {
        const float first = dot(segment[0] - origin, sample.outward);
        const float last = dot(segment[1] - origin, sample.outward);
        if (std::max(first, last) < 0 || std::min(first, last) > depth) continue;
        const auto clipped = [&](std::size_t end, float ahead) {
            const float kept = std::clamp(ahead, 0.0F, depth);
            return kept == ahead ? segment[end]
                                 : segment[0] + (segment[1] - segment[0]) * ((kept - first) / (last - first));
        };
        const LineSegment part{clipped(0, first), clipped(1, last)};
        if (dot(part[0] - origin, sideways) * dot(part[1] - origin, sideways) <= 0) return std::nullopt;
        for (const Vec3 end : part) {
            const float offset = dot(end - origin, sideways);
            const std::size_t side = offset > 0 ? 1 : 0;
            if (std::abs(offset) >= clearance[side]) continue;
            clearance[side] = std::abs(offset);
            jambs[side] = end;
        }
    }
    if (clearance[0] == widest || clearance[1] == widest) return std::nullopt;
    // The line may run at a slant, so close in on the narrowest place.
    for (const std::size_t side : {0U, 1U, 0U}) {
        const Vec3 start = jambs[side];
        const Vec3 other = jambs[1 - side];
        for (const LineSegment& segment : section) {
            const Vec3 point = nearest_on(segment, other);
            if (length(point - start) < kStep && length(point - other) < length(jambs[side] - other))
                jambs[side] = point;
        }
    }
    return jambs;
}

struct TileSearch {
    const Geometry& geometry;
    const TriangleIndex& triangles;
    const SurfaceSettings& agent;
    std::span<const Wall> plain_before;
    std::vector<Wall> plain;
    std::vector<Doorway> found;
    std::vector<Vec3> tried;

    float widest() const { return 2 * agent.radius + agent.cell_size; }
    float knee() const { return std::min(agent.climb + agent.cell_height, (agent.climb + agent.height) / 2); }
    float depth() const { return agent.radius + agent.cell_size + kStep; }

    void search_wall(Vec3 from, Vec3 to) {
        const Wall wall{from.x, from.y, from.z, to.x, to.y, to.z};
        if (std::ranges::binary_search(plain_before, wall) || !search_along(from, to)) plain.push_back(wall);
    }

    /// Whether there was any opening to consider.
    bool search_along(Vec3 from, Vec3 to) {
        bool any = false;
        const std::vector<WallSample> samples = sample_wall(from, to, kStep);
        for (std::size_t start = 0; start < samples.size(); start += kSamplesPerSection) {
            const auto run =
                std::span(samples).subspan(start, std::min(kSamplesPerSection, samples.size() - start));
            const Vec3 reach = Vec3{1, 0, 1} * (depth() + widest());
            const Vec3 a = run.front().position;
            const Vec3 b = run.back().position;
            const std::vector<LineSegment> section =
                cross_section(triangles, merged({a - reach, a + reach}, {b - reach, b + reach}),
                              std::max(a.y, b.y) + knee());
            if (section.empty()) continue;
            for (const WallSample& sample : run) {
                const std::optional<LineSegment> jambs = jambs_beside(section, sample, depth(), widest());
                if (jambs) consider(sample, *jambs);
                any = any || jambs;
            }
        }
        return any;
    }

    void consider(const WallSample& sample, const LineSegment& jambs) {
        const float width = length(jambs[1] - jambs[0]);
        if (width < kLeastDoorway || width >= widest()) return;
        const Vec3 centre = (jambs[0] + jambs[1]) * 0.5F + kUp * sample.position.y;
        Vec3 through = turned(jambs[1] - jambs[0]) * (1 / width);
        if (dot(through, sample.outward) < 0) through = through * -1;
        const Vec3 approach = centre - through * kStep;
        if (std::ranges::any_of(tried, [&](Vec3 other) { return length(other - approach) < kStep; })) return;
        tried.push_back(approach);

        // A little over the agent's width, it is shut only by the outline's simplification.
        if (width >= 2 * agent.radius &&
            explain_spot(geometry, agent, {}, centre).obstruction != Obstruction::none)
            return;
        const Vec3 lift = kUp * knee();
        if (!triangles.hit(centre + lift, centre - lift)) return;
        for (float past = depth(); past < depth() + kThickestWall + 1; past += 1) {
            const Vec3 beyond = centre + through * past;
            if (triangles.is_barred(approach + lift, beyond + kUp * agent.height)) return;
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

void search_tile(TileSearch& search, const TileGrid& grid, const TileMesh& tile) {
    if (search.widest() <= kLeastDoorway) return;
    // The triangles' outline follows the ground, which the polygons' does not.
    using Edge = std::array<std::uint16_t, 2>;
    std::vector<Edge> edges;
    for (const auto& [a, b, c] : tile.triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    std::ranges::sort(edges);
    const auto is_seam = [](std::uint16_t a, std::uint16_t b) { return a == b && a % kTileUnits == 0; };
    for (const auto [first, last] : edges) {
        const TileMesh::Vertex from = tile.vertices[first];
        const TileMesh::Vertex to = tile.vertices[last];
        if (is_seam(from.x, to.x) || is_seam(from.z, to.z) ||
            std::ranges::binary_search(edges, Edge{last, first}))
            continue;
        search.search_wall(world_position(grid, tile.key, from), world_position(grid, tile.key, to));
    }
    std::ranges::sort(search.plain);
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
        if (earlier != known_.end() && earlier->tile->key == tiles[index]->key)
            now[index] = std::move(*earlier++);
        if (now[index].tile != tiles[index]) changed.push_back(index);
    }
    tbb::parallel_for(std::size_t{0}, changed.size(), [&](std::size_t item) {
        const auto& tile = tiles[changed[item]];
        Known& known = now[changed[item]];
        TileSearch search{*geometry, triangles, settings_, known.plain_walls};
        search_tile(search, profile.surface.grid, *tile);
        known = {tile, std::move(search.found), std::move(search.plain)};
    });
    known_ = std::move(now);

    std::vector<Doorway> all;
    for (const Known& known : known_) all.insert(all.end(), known.doorways.begin(), known.doorways.end());
    return all;
}

}  // namespace ovenbird::nav
