#include "bakers/nav/surface/polygons.h"

#include <utility>

#include "bakers/nav/disjoint_sets.h"

namespace ovenbird::nav::surface {
namespace {

/// Takes inner edges out of a triangulation, longest first, while the parts stay convex.
class Merger {
public:
    explicit Merger(const Triangulation& mesh)
        : mesh_(mesh),
          next_(mesh.edge_count()),
          previous_(mesh.edge_count()),
          polygons_(mesh.triangle_count()),
          corner_counts_(mesh.triangle_count(), 3) {
        std::vector<std::pair<double, Id>> inner;
        for (Id edge = 0; edge < mesh.edge_count(); ++edge) {
            next_[edge] = Triangulation::next(edge);
            previous_[edge] = Triangulation::previous(edge);
            if (edge < mesh.twin(edge) && !mesh.fixed(edge)) {
                inner.emplace_back(-squared_distance(mesh.at(edge), mesh.at(next_[edge])), edge);
            }
        }
        std::ranges::sort(inner);
        for (const auto& [length, edge] : inner) {
            dissolve(edge);
        }
    }

    /// Around the polygon. kNone for an edge that was taken out.
    Id next(Id edge) const { return next_[edge]; }

    /// One of the polygon's triangles, the same for all its edges.
    Id owner(Id edge) { return static_cast<Id>(polygons_.find(edge / 3)); }

private:
    bool can_follow(Id arriving, Id leaving) {
        const std::int64_t bend =
            turn(mesh_.at(arriving), mesh_.at(leaving), mesh_.at(Triangulation::next(leaving)));
        const Id first = mesh_.twin(arriving);
        const Id second = mesh_.twin(leaving);
        return bend > 0 ||
               (bend == 0 && (first == kNone || second == kNone || owner(first) != owner(second)));
    }

    void dissolve(Id edge) {
        const Id other = mesh_.twin(edge);
        const std::size_t corners = corner_counts_[owner(edge)] + corner_counts_[owner(other)] - 2;
        if (corners > TileMesh::kMaxCorners || !can_follow(previous_[edge], next_[other]) ||
            !can_follow(previous_[other], next_[edge])) {
            return;
        }
        for (const auto& [a, b] : {std::pair(edge, other), std::pair(other, edge)}) {
            next_[previous_[a]] = next_[b];
            previous_[next_[b]] = previous_[a];
        }
        next_[edge] = next_[other] = kNone;
        polygons_.join(edge / 3, other / 3);
        corner_counts_[owner(edge)] = corners;
    }

    const Triangulation& mesh_;
    std::vector<Id> next_;
    std::vector<Id> previous_;
    SetJoiner polygons_;
    std::vector<std::size_t> corner_counts_;
};

/// Whether an edge of one convex polygon has all of the other outside it.
bool separates(std::span<const Point> edges, std::span<const Point> other) {
    Point a = edges.back();
    for (const Point b : edges) {
        if (std::ranges::none_of(other, [&](Point point) { return turn(a, b, point) > 0; })) {
            return true;
        }
        a = b;
    }
    return false;
}

bool overlap(std::span<const Point> polygon, const std::array<Point, 3>& triangle) {
    bool inside = true;
    Point a = polygon.back();
    for (const Point b : polygon) {
        const std::array sides{turn(a, b, triangle[0]), turn(a, b, triangle[1]), turn(a, b, triangle[2])};
        if (std::ranges::max(sides) <= 0) {
            return false;
        }
        inside &= (sides[0] | sides[1] | sides[2]) >= 0;
        a = b;
    }
    return inside || !separates(triangle, polygon);
}

/// Spreads from each polygon's corners, so as to stay on its storey.
std::vector<std::vector<std::uint16_t>> find_covers(const TileMesh& tile, const Triangulation& fine) {
    std::vector<std::vector<std::uint16_t>> covers(tile.polygons.size());
    std::vector<Id> seen_by(fine.triangle_count(), kNone);
    std::vector<Id> owners(fine.triangle_count(), kNone);
    std::vector<Point> outline;
    for (Id index = 0; index < std::ssize(tile.polygons); ++index) {
        const TileMesh::Polygon& polygon = tile.polygons[index];
        const auto corners = std::span(tile.corners).subspan(polygon.first_corner, polygon.corner_count);
        outline.clear();
        for (const TileMesh::Corner corner : corners) {
            outline.push_back(fine.vertex(corner.vertex).at);
        }
        std::vector<std::uint16_t>& cover = covers[index];
        const auto consider = [&](Id edge) {
            const Id triangle = edge / 3;
            if (edge != kNone && std::exchange(seen_by[triangle], index) != index &&
                fine.label(triangle) == Label{polygon.gate, polygon.area} &&
                overlap(outline, fine.points(triangle))) {
                cover.push_back(static_cast<std::uint16_t>(triangle));
                owners[triangle] = index;
            }
        };
        for (const TileMesh::Corner corner : corners) {
            fine.for_each_edge(corner.vertex, consider);
        }
        for (std::size_t i = 0; i < cover.size(); ++i) {
            for (Id side = 0; side < 3; ++side) {
                consider(fine.twin(3 * cover[i] + side));
            }
        }
        if (cover.empty()) {
            cover.push_back(static_cast<std::uint16_t>(fine.first_edge(corners[0].vertex) / 3));
            owners[cover[0]] = index;
        }
    }
    // Rounding can leave a hair of a triangle just outside the polygons.
    for (bool adopted = true; std::exchange(adopted, false);) {
        for (Id edge = 0; edge < fine.edge_count(); ++edge) {
            if (owners[edge / 3] == kNone && fine.twin(edge) != kNone &&
                owners[fine.twin(edge) / 3] != kNone) {
                owners[edge / 3] = owners[fine.twin(edge) / 3];
                covers[owners[edge / 3]].push_back(static_cast<std::uint16_t>(edge / 3));
                adopted = true;
            }
        }
    }
    return covers;
}

void add_polygons(TileMesh& mesh, const StitchedTile& tile) {
    const Triangulation& coarse = tile.coarse;
    Merger merger(coarse);
    std::vector<Id> numbers(coarse.triangle_count(), kNone);
    std::vector<Id> first_edges;
    for (Id edge = 0; edge < coarse.edge_count(); ++edge) {
        if (merger.next(edge) != kNone && numbers[merger.owner(edge)] == kNone) {
            numbers[merger.owner(edge)] = static_cast<Id>(first_edges.size());
            first_edges.push_back(edge);
        }
    }
    for (const Id first : first_edges) {
        TileMesh::Polygon polygon{.first_corner = static_cast<std::uint32_t>(mesh.corners.size()),
                                  .gate = coarse.label(first / 3).gate,
                                  .area = coarse.label(first / 3).area};
        Id edge = first;
        do {
            const Id neighbour = coarse.twin(edge) != kNone ? numbers[merger.owner(coarse.twin(edge))]
                                 : tile.starts_seam[coarse.start(edge)] ? TileMesh::kSeam
                                                                        : TileMesh::kWall;
            mesh.corners.push_back(
                {static_cast<std::uint16_t>(coarse.start(edge)), static_cast<std::uint16_t>(neighbour)});
            ++polygon.corner_count;
            edge = merger.next(edge);
        } while (edge != first);
        mesh.polygons.push_back(polygon);
    }
}

}  // namespace

std::optional<TileMesh> make_tile_mesh(TileKey key, const StitchedTile& tile) {
    const Triangulation& fine = tile.fine;
    if (std::max(fine.vertex_count(), fine.triangle_count()) >= TileMesh::kSeam) {
        return std::nullopt;
    }
    const auto narrow = [](std::int32_t value) { return static_cast<std::uint16_t>(value); };
    TileMesh mesh{key};
    for (Id id = 0; id < fine.vertex_count(); ++id) {
        mesh.vertices.push_back(
            {narrow(fine.vertex(id).at.x), narrow(fine.vertex(id).at.z), fine.vertex(id).y});
    }
    for (Id edge = 0; edge < fine.edge_count(); edge += 3) {
        mesh.triangles.push_back(
            {narrow(fine.start(edge)), narrow(fine.start(edge + 1)), narrow(fine.start(edge + 2))});
    }
    add_polygons(mesh, tile);
    std::vector<std::vector<std::uint16_t>> covers = find_covers(mesh, fine);
    for (std::size_t i = 0; i < covers.size(); ++i) {
        std::ranges::sort(covers[i]);
        mesh.polygons[i].first_cover = static_cast<std::uint32_t>(mesh.covers.size());
        mesh.polygons[i].cover_count = static_cast<std::uint16_t>(covers[i].size());
        mesh.covers.insert(mesh.covers.end(), covers[i].begin(), covers[i].end());
    }
    return mesh;
}

}  // namespace ovenbird::nav::surface
