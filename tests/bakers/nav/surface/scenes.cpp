#include "tests/bakers/nav/surface/scenes.h"

#include <fmt/format.h>

#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include "tests/support/support.h"

namespace ovenbird::nav::test {
namespace {

struct Corner {
    std::int64_t x;
    std::int64_t z;
    float y;

    friend auto operator<=>(const Corner&, const Corner&) = default;
};

using Edge = std::pair<Corner, Corner>;

Corner global(const TileMesh& tile, std::uint16_t vertex) {
    const auto [x, z, y] = tile.vertices[vertex];
    return {std::int64_t{tile.key.x} * kTileUnits + x, std::int64_t{tile.key.z} * kTileUnits + z, y};
}

std::vector<Corner> outline(const TileMesh& tile, const TileMesh::Polygon& polygon) {
    std::vector<Corner> corners;
    for (std::size_t i = 0; i < polygon.corner_count; ++i) {
        corners.push_back(global(tile, tile.corners[polygon.first_corner + i].vertex));
    }
    return corners;
}

std::array<Corner, 3> outline(const TileMesh& tile, const std::array<std::uint16_t, 3>& triangle) {
    return {global(tile, triangle[0]), global(tile, triangle[1]), global(tile, triangle[2])};
}

double side(Corner a, Corner b, double x, double z) {
    return double(b.x - a.x) * (z - double(a.z)) - double(b.z - a.z) * (x - double(a.x));
}

double side(Corner a, Corner b, Corner c) {
    return side(a, b, double(c.x), double(c.z));
}

double area_of(std::span<const Corner> corners) {
    double sum = 0;
    for (std::size_t i = 2; i < corners.size(); ++i) {
        sum += side(corners[0], corners[i - 1], corners[i]) / 2;
    }
    return sum;
}

double length_of(const Edge& edge) {
    return std::hypot(double(edge.first.x - edge.second.x), double(edge.first.z - edge.second.z));
}

void check_polygons(const TileMesh& tile, std::map<Edge, bool>& shared, std::vector<std::string>& faults) {
    std::set<std::uint16_t> covered;
    for (const TileMesh::Polygon& polygon : tile.polygons) {
        const std::vector<Corner> corners = outline(tile, polygon);
        std::set<std::uint16_t> neighbours;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Edge edge{corners[i], corners[(i + 1) % corners.size()]};
            const std::uint16_t neighbour = tile.corners[polygon.first_corner + i].neighbour;
            if (side(edge.first, edge.second, corners[(i + 2) % corners.size()]) < 0 ||
                area_of(corners) <= 0 || !shared.emplace(edge, neighbour != TileMesh::kWall).second ||
                (neighbour < TileMesh::kSeam && !neighbours.insert(neighbour).second)) {
                faults.push_back(fmt::format("bad polygon edge at {}, {}", edge.first.x, edge.first.z));
            }
        }
        if (polygon.cover_count == 0) {
            faults.emplace_back("a polygon has no cover");
        }
        covered.insert(&tile.covers[polygon.first_cover],
                       &tile.covers[polygon.first_cover] + polygon.cover_count);
    }
    if (covered.size() != tile.triangles.size()) {
        faults.emplace_back("a triangle is in no cover");
    }
}

}  // namespace

void SceneBuilder::place(double degrees, Vec3 offset) {
    angle_ = degrees * std::numbers::pi / 180;
    offset_ = offset;
}

Vec3 SceneBuilder::placed(Vec3 point) const {
    return Vec3{float(point.x * std::cos(angle_) - point.z * std::sin(angle_)), point.y,
                float(point.x * std::sin(angle_) + point.z * std::cos(angle_))} +
           offset_;
}

void SceneBuilder::triangle(Vec3 a, Vec3 b, Vec3 c) {
    const auto first = static_cast<std::uint32_t>(scene.vertices.size());
    scene.vertices.insert(scene.vertices.end(), {placed(a), placed(b), placed(c)});
    scene.triangles.push_back({{first, first + 1, first + 2}, marking.area, marking.obstacle});
}

void SceneBuilder::quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    triangle(a, b, c);
    triangle(a, c, d);
}

void SceneBuilder::floor(float x0, float z0, float x1, float z1, float y) {
    ramp(x0, z0, x1, z1, y, y);
}

void SceneBuilder::ramp(float x0, float z0, float x1, float z1, float y0, float y1) {
    quad({x0, y0, z0}, {x0, y0, z1}, {x1, y1, z1}, {x1, y1, z0});
}

void SceneBuilder::wall(float x0, float z0, float x1, float z1, float y0, float y1) {
    quad({x0, y0, z0}, {x0, y1, z0}, {x1, y1, z1}, {x1, y0, z1});
}

void SceneBuilder::box(Vec3 min, Vec3 max) {
    floor(min.x, min.z, max.x, max.z, max.y);
    floor(max.x, min.z, min.x, max.z, min.y);
    wall(min.x, min.z, max.x, min.z, min.y, max.y);
    wall(max.x, min.z, max.x, max.z, min.y, max.y);
    wall(max.x, max.z, min.x, max.z, min.y, max.y);
    wall(min.x, max.z, min.x, min.z, min.y, max.y);
}

void SceneBuilder::room(Vec3 min, Vec3 max) {
    box({max.x, min.y, min.z}, {min.x, max.y, max.z});
}

BakedSurface::BakedSurface(Surface surface) : surface_(std::move(surface)) {
    std::map<Edge, std::size_t> owners;
    for (const auto& tile : surface_.tiles) {
        first_polygons_.push_back(parents_.size());
        for (const TileMesh::Polygon& polygon : tile->polygons) {
            const std::size_t own = parents_.size();
            parents_.push_back(own);
            const std::vector<Corner> corners = outline(*tile, polygon);
            for (std::size_t i = 0; i < corners.size(); ++i) {
                const Corner next = corners[(i + 1) % corners.size()];
                if (tile->corners[polygon.first_corner + i].neighbour != TileMesh::kWall) {
                    owners[{corners[i], next}] = own;
                    if (const auto other = owners.find({next, corners[i]}); other != owners.end()) {
                        parents_[island_of(own)] = island_of(other->second);
                    }
                }
            }
        }
    }
}

BakedSurface::BakedSurface(const Scene& scene, const SurfaceSettings& settings,
                           std::span<const Volume> volumes)
    : BakedSurface([&] {
          Progress progress;
          Diagnostics diagnostics;
          const auto surface =
              SurfaceBaker().bake(prepare_geometry(scene), settings, volumes, progress, diagnostics);
          EXPECT_TRUE(surface) << ovenbird::test::printed(diagnostics);
          return surface.value_or(Surface{});
      }()) {
    EXPECT_THAT(faults(), testing::IsEmpty());
}

std::size_t BakedSurface::island_of(std::size_t polygon) const {
    while (parents_[polygon] != polygon) {
        polygon = parents_[polygon];
    }
    return polygon;
}

std::vector<std::string> BakedSurface::faults() const {
    std::vector<std::string> faults;
    std::map<Edge, bool> shared;
    std::set<Edge> triangle_edges;
    for (const auto& tile : surface_.tiles) {
        check_polygons(*tile, shared, faults);
        for (const auto& triangle : tile->triangles) {
            const auto [a, b, c] = outline(*tile, triangle);
            if (side(a, b, c) <= 0 || !triangle_edges.insert({a, b}).second ||
                !triangle_edges.insert({b, c}).second || !triangle_edges.insert({c, a}).second) {
                faults.push_back(fmt::format("bad triangle at {}, {}", a.x, a.z));
            }
        }
    }
    double walls = 0;
    for (const auto& [edge, is_shared] : shared) {
        const auto reverse = shared.find({edge.second, edge.first});
        if (is_shared && (reverse == shared.end() || !reverse->second)) {
            faults.push_back(fmt::format("one-sided edge at {}, {}", edge.first.x, edge.first.z));
        }
        walls += is_shared ? 0 : length_of(edge);
    }
    // A crack would make the triangles' outline longer than the polygons'.
    double rim = 0;
    for (const Edge& edge : triangle_edges) {
        rim += triangle_edges.contains({edge.second, edge.first}) ? 0 : length_of(edge);
    }
    if (std::abs(rim - walls) > 8 + walls * 1e-5) {
        faults.push_back(fmt::format("the outlines are {:.0f} and {:.0f} units long", rim, walls));
    }
    return faults;
}

double BakedSurface::area() const {
    double sum = 0;
    for (const auto& tile : surface_.tiles) {
        for (const auto& triangle : tile->triangles) {
            sum += area_of(outline(*tile, triangle));
        }
    }
    return sum * surface_.grid.unit * surface_.grid.unit;
}

double BakedSurface::area(std::uint8_t index, std::uint16_t gate) const {
    double sum = 0;
    for (const auto& tile : surface_.tiles) {
        for (const TileMesh::Polygon& polygon : tile->polygons) {
            sum += polygon.area == index && polygon.gate == gate ? area_of(outline(*tile, polygon)) : 0;
        }
    }
    return sum * surface_.grid.unit * surface_.grid.unit;
}

std::size_t BakedSurface::islands() const {
    std::size_t count = 0;
    for (std::size_t polygon = 0; polygon < parents_.size(); ++polygon) {
        count += parents_[polygon] == polygon ? 1 : 0;
    }
    return count;
}

double BakedSurface::slivers() const {
    double slivers = 0;
    double all = 0;
    for (const auto& tile : surface_.tiles) {
        for (const auto& triangle : tile->triangles) {
            const auto [a, b, c] = outline(*tile, triangle);
            std::array lengths{length_of({a, b}), length_of({b, c}), length_of({c, a})};
            std::ranges::sort(lengths);
            slivers += side(a, b, c) / (lengths[1] * lengths[2]) < std::sin(std::numbers::pi / 18) ? 1 : 0;
            ++all;
        }
    }
    return slivers / all;
}

std::vector<BakedSurface::Sample> BakedSurface::samples(double world_x, double world_z) const {
    // Off the integers, so that no sample falls on an edge.
    const double x = (world_x - surface_.grid.origin) / surface_.grid.unit + 0.0137;
    const double z = (world_z - surface_.grid.origin) / surface_.grid.unit + 0.0291;
    std::vector<Sample> found;
    for (std::size_t index = 0; index < surface_.tiles.size(); ++index) {
        const TileMesh& tile = *surface_.tiles[index];
        if (tile.key != TileKey{int(std::floor(x / kTileUnits)), int(std::floor(z / kTileUnits))}) {
            continue;
        }
        std::set<std::uint16_t> seen;
        for (std::size_t number = 0; number < tile.polygons.size(); ++number) {
            const TileMesh::Polygon& polygon = tile.polygons[number];
            for (const std::uint16_t triangle :
                 std::span(tile.covers).subspan(polygon.first_cover, polygon.cover_count)) {
                const auto [a, b, c] = outline(tile, tile.triangles[triangle]);
                const std::array weights{side(b, c, x, z), side(c, a, x, z), side(a, b, x, z)};
                if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 && seen.insert(triangle).second) {
                    found.push_back({(weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / side(a, b, c),
                                     polygon.area, polygon.gate, island_of(first_polygons_[index] + number)});
                }
            }
        }
    }
    return found;
}

std::optional<BakedSurface::Sample> BakedSurface::sample(Vec3 point) const {
    for (const Sample& found : samples(point.x, point.z)) {
        if (std::abs(found.y - point.y) <= 1) {
            return found;
        }
    }
    return std::nullopt;
}

bool BakedSurface::joins(Vec3 a, Vec3 b) const {
    const std::optional<Sample> first = sample(a);
    const std::optional<Sample> second = sample(b);
    EXPECT_TRUE(first && second) << "an end is off the mesh";
    return first && second && first->island == second->island;
}

}  // namespace ovenbird::nav::test
