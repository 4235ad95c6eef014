#include "bakers/nav/surface/draft.h"

#include "bakers/nav/surface/hash.h"
#include "bakers/nav/surface/obstacles.h"
#include "bakers/nav/surface/outline.h"
#include "bakers/nav/surface/refine.h"
#include "bakers/nav/surface/regions.h"

namespace ovenbird::nav::surface {
namespace {

constexpr std::size_t kMostFacesOfAPlane = 32;

bool passes_through(const Segment& edge, const Range& box) {
    const auto on_the_left = [&](Point corner) { return cross(edge.b - edge.a, Vec2(corner) - edge.a) > 0; };
    return !range_of(std::array{rounded(edge.a), rounded(edge.b)}).within(box).empty() &&
           std::ranges::count_if(box.corners(), on_the_left) % 4 != 0;
}

/// Whether one plane of ground covers the patch, with nothing on it. Most of a large outdoor level is so.
bool is_open_plane(const Patch& patch) {
    const Range box{moved(moved({}, 2, patch.rules.halo * kCell), 3, patch.rules.halo * kCell),
                    {patch.reach.max.x * kCell, patch.reach.max.z * kCell}};
    const auto first = std::ranges::find_if(patch.faces, &Face::walkable);
    if (patch.faces.size() > kMostFacesOfAPlane || first == patch.faces.end() || !patch.volumes.empty()) {
        return false;
    }
    for (const Point corner : box.corners()) {
        const auto y = static_cast<float>(first->height_at(corner));
        const auto spoils = [&](const Face& face) {
            return face.walkable
                       ? face.area != first->area || std::abs(face.height_at(corner) - y) > kSameHeight / 2
                       : face.high > y - 2 * kSameHeight;
        };
        if (std::ranges::any_of(patch.faces, spoils) || (patch.bounds && !patch.bounds->spans(y))) {
            return false;
        }
    }
    const auto has_edge = [&](Point a, Point b) {
        return std::ranges::any_of(patch.faces, [&](const Face& face) {
            const auto start = std::ranges::find(face.at, a) - face.at.begin();
            return face.walkable && start < 3 && face.at[(start + 1) % 3] == b;
        });
    };
    for (const Face& face : patch.faces) {
        for (int a = 2, b = 0; face.walkable && b < 3; a = b++) {
            if (passes_through({face.at[a], face.at[b]}, box) && !has_edge(face.at[b], face.at[a])) {
                return false;
            }
        }
    }
    return true;
}

std::optional<Triangulation> mesh_open_plane(const Patch& patch) {
    const Range tile{{0, 0}, {kTileUnits, kTileUnits}};
    const Range box = patch.bounds ? tile.within(patch.bounds->box.grown(-1)) : tile;
    if (box.width() <= kCell || box.depth() <= kCell || !is_open_plane(patch)) {
        return std::nullopt;
    }
    std::vector<Vertex> vertices;
    Label label;
    for (const Point corner : box.corners()) {
        Probe probe(patch, Range{corner, corner}.coarse(kCellShift));
        const std::span<const Layer> layers = probe.layers_at(corner);
        if (layers.empty() || layers[0].obstruction != Obstruction::none) {
            return std::nullopt;
        }
        vertices.push_back({corner, layers[0].y});
        label.area = patch.faces[layers[0].face].area;
    }
    Triangulation mesh(vertices, std::array<Triangulation::Corners, 2>{{{0, 1, 2}, {0, 2, 3}}});
    mesh.label(0) = mesh.label(1) = label;
    mesh.restore_delaunay();
    return mesh;
}

Triangulation mesh_outline(const Ground& ground, const Clearance& clearance) {
    const std::vector<ContourPoint> contours = trace_contours(ground, clearance);
    Triangulation mesh = fill_contours(contours);
    simplify_outline(mesh, contours, ground.patch().rules.detail);
    for (Id id = 0; id < mesh.vertex_count(); ++id) {
        Vertex& vertex = mesh.vertex(id);
        const Spot spot = ground.spot(vertex.floor, vertex.at);
        vertex = {vertex.at, spot.y, spot.floor};
    }
    return mesh;
}

}  // namespace

void gather_seams(Draft& draft) {
    const Triangulation& mesh = draft.fine;
    std::vector<std::optional<int>> arrives_along(mesh.vertex_count());
    const auto side_of = [&](Id edge) {
        return shared_border(mesh.at(edge), mesh.at(Triangulation::next(edge)));
    };
    for (Id edge = 0; edge < mesh.edge_count(); ++edge) {
        if (mesh.twin(edge) == kNone) {
            arrives_along[mesh.end(edge)] = side_of(edge);
        }
    }
    for (Id first = 0; first < mesh.edge_count(); ++first) {
        const std::optional<int> side = mesh.twin(first) == kNone ? side_of(first) : std::nullopt;
        if (!side || arrives_along[mesh.start(first)] == side) {
            continue;
        }
        SeamChain& chain = draft.seams[*side].emplace_back();
        for (Id edge = first;; edge = mesh.first_edge(mesh.end(edge))) {
            const Vertex& vertex = mesh.vertex(mesh.start(edge));
            chain.push_back({*side % 2 == 0 ? vertex.at.z : vertex.at.x, vertex.y,
                             mesh.start(edge) < draft.coarse.vertex_count(), mesh.start(edge)});
            if (side_of(edge) != side) {
                break;
            }
        }
        if (chain.front().along > chain.back().along) {
            std::ranges::reverse(chain);
        }
    }
    for (int side = 0; side < 4; ++side) {
        std::ranges::sort(draft.seams[side], {},
                          [](const SeamChain& chain) { return std::pair(chain[0].along, chain[0].y); });
        for (const SeamChain& chain : draft.seams[side]) {
            draft.seam_keys[side] = mix(draft.seam_keys[side], chain.size());
            for (const SeamPoint& point : chain) {
                draft.seam_keys[side] =
                    mix(draft.seam_keys[side], word_of(2 * point.along + (point.coarse ? 1 : 0), point.y));
            }
        }
    }
}

Draft Drafter::draft(Patch patch) {
    patch_.emplace(std::move(patch));
    outline_.reset();
    return finish();
}

Draft Drafter::redraft(std::vector<Prism> volumes) {
    patch_->volumes = std::move(volumes);
    return finish();
}

Draft Drafter::finish() {
    Draft draft;
    if (std::optional<Triangulation> plane = mesh_open_plane(*patch_)) {
        draft.fine = draft.coarse = std::move(*plane);
    } else {
        if (!outline_) {
            survey(*patch_, ground_, clearance_);
            outline_ = mesh_outline(ground_, clearance_);
        }
        draft.coarse = *outline_;
        mark_regions(draft.coarse, ground_);
        draft.fine = draft.coarse;
        refine_to_ground(draft.fine, ground_);
    }
    gather_seams(draft);
    return draft;
}

}  // namespace ovenbird::nav::surface
