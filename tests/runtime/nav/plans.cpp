#include "tests/runtime/nav/plans.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace ovenbird::test {
namespace {

using Corner = Plan::Corner;
using EdgeOwners = std::map<std::pair<Corner, Corner>, std::size_t>;

std::int64_t turn(Corner a, Corner b, Corner c) {
    return std::int64_t{b.x - a.x} * (c.z - a.z) - std::int64_t{b.z - a.z} * (c.x - a.x);
}

nav::TileKey tile_of(const Plan::Polygon& polygon) {
    return {std::ranges::min(polygon.corners, {}, &Corner::x).x >> 15,
            std::ranges::min(polygon.corners, {}, &Corner::z).z >> 15};
}

void own_edges(const Plan& plan, std::size_t index, EdgeOwners& owners) {
    const std::vector<Corner>& corners = plan.polygons[index].corners;
    for (std::size_t at = 0; at < corners.size(); ++at)
        owners[{corners[at], corners[(at + 1) % corners.size()]}] = index;
}

EdgeOwners edge_owners(const Plan& plan) {
    EdgeOwners owners;
    for (std::size_t index = 0; index < plan.polygons.size(); ++index) own_edges(plan, index, owners);
    return owners;
}

/// Empty unless the union is convex and the two share just that edge.
std::vector<Corner> unite(std::vector<Corner> ours, std::vector<Corner> theirs, Corner from, Corner to) {
    std::ranges::rotate(ours, std::ranges::find(ours, to));
    std::ranges::rotate(theirs, std::ranges::find(theirs, from));
    ours.insert(ours.end(), theirs.begin() + 1, theirs.end() - 1);
    for (std::size_t at = 0; at < ours.size(); ++at) {
        if (turn(ours[at], ours[(at + 1) % ours.size()], ours[(at + 2) % ours.size()]) < 0 ||
            std::ranges::count(ours, ours[at]) > 1) {
            return {};
        }
    }
    return ours.size() <= nav::TileMesh::kMaxCorners ? ours : std::vector<Corner>();
}

void join_some(Plan& plan, Random& random) {
    EdgeOwners owners = edge_owners(plan);
    const auto count = static_cast<std::uint32_t>(plan.polygons.size());
    for (std::uint32_t attempt = random.below(6 * count); attempt > 0; --attempt) {
        const std::size_t index = random.below(count);
        Plan::Polygon& ours = plan.polygons[index];
        if (ours.corners.empty()) continue;
        const std::size_t edge = random.below(static_cast<std::uint32_t>(ours.corners.size()));
        const Corner from = ours.corners[edge];
        const Corner to = ours.corners[(edge + 1) % ours.corners.size()];
        const auto other = owners.find({to, from});
        if (other == owners.end()) continue;
        Plan::Polygon& theirs = plan.polygons[other->second];
        if (tile_of(theirs) != tile_of(ours) || theirs.area != ours.area || theirs.gate != ours.gate)
            continue;
        std::vector<Corner> united = unite(ours.corners, theirs.corners, from, to);
        if (united.empty()) continue;
        ours.corners = std::move(united);
        theirs.corners.clear();
        own_edges(plan, index, owners);
    }
    std::erase_if(plan.polygons, [](const Plan::Polygon& polygon) { return polygon.corners.empty(); });
}

template <class T>
T or_throw(Result<T> result) {
    if (!result) throw std::runtime_error(describe(result.status()));
    return *std::move(result);
}

nav::Assembly assemble(const nav::AssemblyInput& input, nav::AssemblyMode mode) {
    Progress progress;
    Diagnostics diagnostics;
    return nav::Assembler().assemble(input, mode, progress, diagnostics).value();
}

}  // namespace

Plan draw_plan(const std::vector<std::string>& rows, int tile_cells, float y) {
    const std::int32_t cell = nav::kTileUnits / tile_cells;
    Plan plan{.grid = {.unit = 1.0 / cell}};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < rows[row].size(); ++column) {
            const char letter = rows[row][column];
            const std::int32_t x = static_cast<std::int32_t>(column) * cell;
            const std::int32_t z = static_cast<std::int32_t>(row) * cell;
            Plan::Polygon polygon{{{x, z, y}, {x + cell, z, y}, {x + cell, z + cell, y}, {x, z + cell, y}}};
            if (letter >= '0' && letter <= '9') {
                polygon.area = static_cast<std::uint8_t>(letter - '0');
            } else if (letter >= 'A' && letter <= 'Z') {
                polygon.gate = static_cast<std::uint16_t>(letter - 'A');
            } else if (letter != '.') {
                continue;
            }
            plan.polygons.push_back(std::move(polygon));
        }
    }
    return plan;
}

void scramble(Plan& plan, Random& random, bool jitter) {
    const auto reach = static_cast<std::uint32_t>(0.2 / plan.grid.unit);
    std::map<Corner, Corner> moved;
    const auto move = [&](std::int32_t at) {
        if (!jitter || at % nav::kTileUnits == 0) return at;
        return at + static_cast<std::int32_t>(random.below(2 * reach)) - static_cast<std::int32_t>(reach);
    };
    for (std::size_t index = 0, count = plan.polygons.size(); index < count; ++index) {
        Plan::Polygon& polygon = plan.polygons[index];
        for (Corner& corner : polygon.corners) {
            corner =
                moved.try_emplace(corner, Corner{move(corner.x), move(corner.z), corner.y}).first->second;
        }
        if (random.below(3) != 0) continue;
        std::ranges::rotate(polygon.corners, polygon.corners.begin() + random.below(2));
        Plan::Polygon half = polygon;
        half.corners.erase(half.corners.begin() + 1);
        polygon.corners.pop_back();
        plan.polygons.push_back(std::move(half));
    }
    join_some(plan, random);
}

std::vector<std::string> random_rows(Random& random, std::string_view patches) {
    const std::uint32_t size = 6 + random.below(15);
    std::vector<std::string> rows(size, std::string(size, '.'));
    for (std::uint32_t count = random.below(size * size / 3); count > 0; --count) {
        const char letter = patches[random.below(static_cast<std::uint32_t>(patches.size()))];
        std::uint32_t x = random.below(size);
        std::uint32_t z = random.below(size);
        std::uint32_t& axis = random.below(2) == 0 ? x : z;
        for (std::uint32_t run = 1 + random.below(3); run > 0 && axis < size; --run, ++axis)
            rows[z][x] = letter;
    }
    return rows;
}

nav::Surface to_surface(const Plan& plan) {
    const EdgeOwners owners = edge_owners(plan);
    std::map<nav::TileKey, std::vector<std::size_t>> members;
    std::vector<std::uint16_t> local;
    for (const Plan::Polygon& polygon : plan.polygons) {
        std::vector<std::size_t>& list = members[tile_of(polygon)];
        list.push_back(local.size());
        local.push_back(static_cast<std::uint16_t>(list.size() - 1));
    }
    nav::Surface surface{.grid = plan.grid};
    for (const auto& [key, list] : members) {
        nav::TileMesh tile{.key = key};
        std::map<Corner, std::uint16_t> indices;
        const auto vertex = [&](Corner corner) {
            const auto [entry, is_new] =
                indices.try_emplace(corner, static_cast<std::uint16_t>(indices.size()));
            if (is_new) {
                tile.vertices.push_back({static_cast<std::uint16_t>(corner.x - tile.key.x * nav::kTileUnits),
                                         static_cast<std::uint16_t>(corner.z - tile.key.z * nav::kTileUnits),
                                         corner.y});
            }
            return entry->second;
        };
        for (const std::size_t index : list) {
            const auto& [corners, area, gate] = plan.polygons[index];
            nav::TileMesh::Polygon polygon{static_cast<std::uint32_t>(tile.corners.size()),
                                           static_cast<std::uint32_t>(tile.covers.size()),
                                           0,
                                           gate,
                                           static_cast<std::uint8_t>(corners.size()),
                                           area};
            for (std::size_t at = 0; at < corners.size(); ++at) {
                const Corner next = corners[(at + 1) % corners.size()];
                const auto other = owners.find({next, corners[at]});
                std::uint16_t neighbour = nav::TileMesh::kWall;
                if (other != owners.end()) {
                    neighbour = tile_of(plan.polygons[other->second]) == key ? local[other->second]
                                                                             : nav::TileMesh::kSeam;
                }
                tile.corners.push_back({vertex(corners[at]), neighbour});
                if (turn(corners[0], corners[at], next) <= 0) continue;
                tile.covers.push_back(static_cast<std::uint16_t>(tile.triangles.size()));
                tile.triangles.push_back({vertex(corners[0]), vertex(corners[at]), vertex(next)});
                ++polygon.cover_count;
            }
            tile.polygons.push_back(polygon);
        }
        surface.tiles.push_back(std::make_shared<nav::TileMesh>(std::move(tile)));
    }
    return surface;
}

nav::AssemblyInput to_input(const Plan& plan) {
    nav::AssemblyInput input{.profiles = {{.name = "walker", .surface = to_surface(plan)}},
                             .areas = {{"ground"}},
                             .min_island_area = 0};
    for (const Plan::Polygon& polygon : plan.polygons) {
        while (input.areas.size() <= polygon.area)
            input.areas.push_back({"area" + std::to_string(input.areas.size())});
        while (polygon.gate != nav::kNoGate && input.gates.size() <= polygon.gate) {
            input.gates.push_back({std::string(1, static_cast<char>('A' + input.gates.size()))});
        }
    }
    return input;
}

World::World(const nav::AssemblyInput& input, nav::AssemblyMode mode) : World(assemble(input, mode)) {}

World::World(nav::Assembly made)
    : assembly(std::move(made)),
      asset(or_throw(nav::Asset::open(assembly.bytes))),
      mesh(asset.mesh()),
      overlay(or_throw(nav::Overlay::create(asset))),
      query(or_throw(nav::Query::create(mesh))) {}

World::Path ask(nav::Query& query, const nav::Location& from, const nav::Location& to,
                const nav::PathOptions& options) {
    std::vector<nav::PathPoint> points(1024);
    const nav::PathResult result = query.find_path(from, to, points, options);
    points.resize(result.point_count);
    return {result, std::move(points)};
}

World::Path World::path(const nav::Location& from, const nav::Location& to, bool exact) {
    return ask(query, from, to, {.overlay = &overlay, .exact = exact});
}

World::Path World::path(Vec3 from, Vec3 to, nav::PathOptions options) {
    options.overlay = &overlay;
    return ask(query, mesh.nearest(from), mesh.nearest(to), options);
}

World::Path World::path(Vec3 from, Vec3 to, bool exact) {
    return path(mesh.nearest(from), mesh.nearest(to), exact);
}

}  // namespace ovenbird::test
