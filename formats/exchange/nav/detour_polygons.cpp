#include "formats/exchange/nav/detour_polygons.h"

#include <map>

#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

constexpr std::size_t kMostDetail = 255;
constexpr int kMostSplits = 4;
/// In metres. Ground that strays less from a polygon's corners needs no detail.
constexpr float kFlatEnough = 0.01F;
/// In units. The height triangles follow an outline this closely.
constexpr double kOnOutline = 2;

struct Spot {
    Point at;
    float y;
};
using Outline = std::vector<std::uint32_t>;

class Cutter {
public:
    Cutter(const MeshData& mesh, const TileView& tile) : mesh_(mesh), tile_(tile) {}

    DetourTileMesh cut() && {
        for (std::uint32_t vertex = 0; vertex < tile_.header->outline_vertex_count; ++vertex) {
            spots_.push_back({tile_.point(vertex), tile_.vertices[vertex].y});
        }
        for (std::uint32_t index = 0; index < tile_.header->polygon_count; ++index) {
            face_ = Face(tile_, index);
            Outline outline;
            for (std::uint32_t edge = 0; edge < face_.count; ++edge)
                outline.push_back(face_.corners[edge].vertex);
            add(outline, 0);
        }
        connect();
        for (const Spot& spot : spots_) result_.vertices.push_back(mesh_.to_world(spot.at, spot.y));
        return std::move(result_);
    }

private:
    using Edge = std::pair<std::uint32_t, std::uint32_t>;

    double twice_size(const Outline& outline) const {
        double twice = 0;
        const Point first = spots_[outline[0]].at;
        for (std::size_t corner = 2; corner < outline.size(); ++corner) {
            twice += cross(spots_[outline[corner - 1]].at - first, spots_[outline[corner]].at - first);
        }
        return twice;
    }

    /// By the diagonal whose halves are roundest, among those that need the fewest polygons in the end.
    std::array<Outline, 2> halve(const Outline& outline) const {
        const auto needed = [](const Outline& half) { return (half.size() + 1) / (kDetourCorners - 2); };
        std::array<Outline, 2> best;
        std::tuple<bool, std::size_t, double> best_rank{true, SIZE_MAX, 0};
        for (auto from = outline.begin(); from != outline.end(); ++from) {
            for (auto to = from + 1; to != outline.end(); ++to) {
                std::array halves{Outline(from, to + 1), Outline(to, outline.end())};
                halves[1].insert(halves[1].end(), outline.begin(), from + 1);
                if (halves[0].size() < 3 || halves[1].size() < 3) continue;
                const double least = std::min(twice_size(halves[0]), twice_size(halves[1]));
                const Point diagonal = spots_[*to].at - spots_[*from].at;
                const std::tuple rank(least <= 0, needed(halves[0]) + needed(halves[1]),
                                      -least / (1 + dot(diagonal, diagonal)));
                if (rank >= best_rank) continue;
                best_rank = rank;
                best = std::move(halves);
            }
        }
        return best;
    }

    void add(const Outline& outline, int splits) {
        DetourPolygon polygon{.corners = {outline.rbegin(), outline.rend()}, .piece = face_.piece()};
        if (outline.size() > kDetourCorners || !add_detail(outline, polygon)) {
            if (outline.size() > 3) {
                for (const Outline& half : halve(outline)) add(half, splits);
                return;
            }
            if (splits < kMostSplits) {
                // A new corner inside the triangle leaves its neighbours' edges whole.
                const Point middle =
                    (spots_[outline[0]].at + spots_[outline[1]].at + spots_[outline[2]].at) * (1.0 / 3);
                const auto corner = static_cast<std::uint32_t>(spots_.size());
                spots_.push_back({middle, height_in(face_, middle)});
                for (std::size_t edge = 0; edge < 3; ++edge)
                    add({outline[edge], outline[(edge + 1) % 3], corner}, splits + 1);
                return;
            }
            add_fan(polygon);
        }
        for (std::size_t edge = 0; edge < outline.size(); ++edge) {
            parts_[{face_.index, {outline[edge], outline[(edge + 1) % outline.size()]}}] =
                result_.polygons.size();
        }
        sources_.push_back(face_);
        result_.polygons.push_back(std::move(polygon));
    }

    static void add_fan(DetourPolygon& polygon) {
        polygon.detail_vertices.clear();
        polygon.detail_triangles.clear();
        const auto count = static_cast<std::uint8_t>(polygon.corners.size());
        for (std::uint8_t corner = 2; corner < count; ++corner) {
            const auto on_outline =
                static_cast<std::uint8_t>((corner == 2 ? 1 : 0) | 4 | (corner + 1 == count ? 16 : 0));
            polygon.detail_triangles.push_back(
                {0, static_cast<std::uint8_t>(corner - 1), corner, on_outline});
        }
    }

    /// Each of the height triangles, cut to an outline.
    std::vector<std::vector<Spot>> clip_cover(const Outline& outline) const {
        std::vector<std::vector<Spot>> parts;
        for (std::uint32_t triangle = 0; triangle < face_.triangle_count(); ++triangle) {
            std::vector<Spot> part;
            for (const std::uint16_t vertex : face_.triangle(triangle)) {
                part.push_back({tile_.point(vertex), tile_.vertices[vertex].y});
            }
            for (std::size_t edge = 0; edge < outline.size(); ++edge) {
                const Point from = spots_[outline[edge]].at;
                const Point along = spots_[outline[(edge + 1) % outline.size()]].at - from;
                std::vector<Spot> kept;
                for (std::size_t index = 0; index < part.size(); ++index) {
                    const Spot a = part[index];
                    const Spot b = part[(index + 1) % part.size()];
                    const double side_a = cross(along, a.at - from);
                    const double side_b = cross(along, b.at - from);
                    if (side_a >= 0) kept.push_back(a);
                    if (side_a * side_b >= 0) continue;
                    const double share = side_a / (side_a - side_b);
                    kept.push_back(
                        {a.at + (b.at - a.at) * share, a.y + (b.y - a.y) * static_cast<float>(share)});
                }
                part = std::move(kept);
            }
            if (part.size() >= 3) parts.push_back(std::move(part));
        }
        return parts;
    }

    bool is_flat(const Outline& outline, const std::vector<std::vector<Spot>>& parts) const {
        const Spot origin = spots_[outline[0]];
        std::size_t widest = 2;
        const auto spread = [&](std::size_t corner) {
            return cross(spots_[outline[corner - 1]].at - origin.at, spots_[outline[corner]].at - origin.at);
        };
        for (std::size_t corner = 3; corner < outline.size(); ++corner) {
            if (spread(corner) > spread(widest)) widest = corner;
        }
        const Spot b = spots_[outline[widest - 1]];
        const Spot c = spots_[outline[widest]];
        const auto strays = [&](const Spot& spot) {
            const Point at = spot.at - origin.at;
            const double rise = cross(at, c.at - origin.at) * (b.y - origin.y) +
                                cross(b.at - origin.at, at) * (c.y - origin.y);
            return std::abs(origin.y + rise / spread(widest) - spot.y) > kFlatEnough;
        };
        return std::ranges::none_of(parts,
                                    [&](const auto& part) { return std::ranges::any_of(part, strays); });
    }

    bool runs_along(const Outline& outline, Point a, Point b) const {
        for (std::size_t edge = 0; edge < outline.size(); ++edge) {
            const Point from = spots_[outline[edge]].at;
            const Point along = spots_[outline[(edge + 1) % outline.size()]].at - from;
            if (std::max(cross(along, a - from), cross(along, b - from)) <= kOnOutline * length(along))
                return true;
        }
        return false;
    }

    /// False when there is more detail than one polygon can hold.
    bool add_detail(const Outline& outline, DetourPolygon& polygon) const {
        const auto parts = clip_cover(outline);
        std::map<std::pair<long long, long long>, std::size_t> known;
        const auto key = [](Point at) { return std::pair(std::llround(at.x), std::llround(at.z)); };
        for (std::size_t corner = 0; corner < outline.size(); ++corner)
            known[key(spots_[polygon.corners[corner]].at)] = corner;
        const auto index_of = [&](const Spot& spot) {
            const auto [entry, is_new] =
                known.try_emplace(key(spot.at), outline.size() + polygon.detail_vertices.size());
            if (is_new) polygon.detail_vertices.push_back(mesh_.to_world(spot.at, spot.y));
            return static_cast<std::uint8_t>(entry->second);
        };
        bool touches_outline = false;
        for (const std::vector<Spot>& part :
             std::span(parts).first(is_flat(outline, parts) ? 0 : parts.size())) {
            for (std::size_t corner = 2; corner < part.size(); ++corner) {
                const std::array spots{part[0], part[corner], part[corner - 1]};
                if (cross(spots[2].at - spots[0].at, spots[1].at - spots[0].at) < 1) continue;
                std::array<std::uint8_t, 4> triangle{index_of(spots[0]), index_of(spots[1]),
                                                     index_of(spots[2]), 0};
                for (std::size_t edge = 0; edge < 3; ++edge) {
                    if (runs_along(outline, spots[edge].at, spots[(edge + 1) % 3].at))
                        triangle[3] |= 1U << (2 * edge);
                }
                touches_outline = touches_outline || triangle[3] != 0;
                polygon.detail_triangles.push_back(triangle);
            }
            if (std::max(polygon.detail_triangles.size(), outline.size() + polygon.detail_vertices.size()) >
                kMostDetail) {
                return false;
            }
        }
        // Detour takes for granted that some edge is on the outline.
        if (!touches_outline) add_fan(polygon);
        return true;
    }

    DetourPolygon::Neighbour part_at(std::uint32_t polygon, Edge edge) const {
        const auto part = parts_.find({polygon, edge});
        return part == parts_.end() ? 0 : static_cast<DetourPolygon::Neighbour>(part->second + 1);
    }

    /// Of the edge that runs from `edge.first` to `edge.second` in our winding.
    DetourPolygon::Neighbour neighbour_across(const Face& face, Edge edge) const {
        for (std::uint32_t corner = 0; corner < face.count; ++corner) {
            if (Edge(face.corners[corner].vertex, face.corners[face.next(corner)].vertex) != edge) continue;
            const Side side = mesh_.across(tile_, face.corners[corner]);
            if (!side) return 0;
            if (side.tile != &tile_) {
                return 0x8000 | (side.tile->x > tile_.x   ? 0
                                 : side.tile->z > tile_.z ? 2
                                 : side.tile->x < tile_.x ? 4
                                                          : 6);
            }
            const Face other = side.face();
            return part_at(other.index,
                           {other.corners[side.edge].vertex, other.corners[other.next(side.edge)].vertex});
        }
        return part_at(face.index, {edge.second, edge.first});
    }

    void connect() {
        for (std::size_t index = 0; index < result_.polygons.size(); ++index) {
            DetourPolygon& polygon = result_.polygons[index];
            for (std::size_t edge = 0; edge < polygon.corners.size(); ++edge) {
                const std::uint32_t end = polygon.corners[(edge + 1) % polygon.corners.size()];
                polygon.neighbours.push_back(neighbour_across(sources_[index], {end, polygon.corners[edge]}));
            }
        }
    }

    const MeshData& mesh_;
    const TileView& tile_;
    Face face_;
    std::vector<Spot> spots_;
    std::vector<Face> sources_;  ///< The polygon that each of Detour's was cut from.
    std::map<std::pair<std::uint32_t, Edge>, std::size_t> parts_;  ///< Which part of a polygon has an edge.
    DetourTileMesh result_;
};

}  // namespace

DetourTileMesh cut_for_detour(const MeshData& mesh, const TileView& tile) {
    return Cutter(mesh, tile).cut();
}

}  // namespace ovenbird::nav
