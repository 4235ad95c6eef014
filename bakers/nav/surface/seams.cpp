#include "bakers/nav/surface/seams.h"

#include "bakers/nav/surface/refine.h"

namespace ovenbird::nav::surface {
namespace {

/// The end of a chain moves by up to this many units to meet the other tile's, as a new vertex so near would
/// make a sliver.
constexpr std::int32_t kSnap = 24;

/// What two chains have in common. The first is that of the tile with the lower key.
struct Overlap {
    std::array<std::size_t, 2> chains;
    std::vector<SeamPoint> points;
};

float height_along(const SeamChain& chain, std::int32_t along) {
    const auto after = std::ranges::lower_bound(chain, along, {}, &SeamPoint::along);
    if (after->along == along) {
        return after->y;
    }
    const SeamPoint& before = *(after - 1);
    return before.y + (after->y - before.y) * static_cast<float>(along - before.along) /
                          static_cast<float>(after->along - before.along);
}

std::vector<Overlap> find_overlaps(std::span<const SeamChain> firsts, std::span<const SeamChain> seconds,
                                   float height) {
    std::vector<Overlap> overlaps;
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        for (std::size_t j = 0; j < seconds.size(); ++j) {
            const std::int32_t low = std::max(firsts[i].front().along, seconds[j].front().along);
            const std::int32_t high = std::min(firsts[i].back().along, seconds[j].back().along);
            const auto clashes = [&](const Overlap& other) {
                // Two overlaps may share an end if they agree on its height.
                const auto ends_before = [&](const SeamPoint& end) {
                    return end.along < low || (end.along == low && end.y == height_along(firsts[i], low) &&
                                               end.y == height_along(seconds[j], low));
                };
                return (other.chains[0] == i || other.chains[1] == j) && other.points.front().along <= high &&
                       !ends_before(other.points.back());
            };
            if (low >= high ||
                std::abs(height_along(firsts[i], low) - height_along(seconds[j], low)) > height / 2 ||
                std::ranges::any_of(overlaps, clashes)) {
                continue;
            }
            std::vector<SeamPoint> points;
            std::ranges::merge(firsts[i], seconds[j], std::back_inserter(points), {}, &SeamPoint::along,
                               &SeamPoint::along);
            Overlap& overlap = overlaps.emplace_back(Overlap{{i, j}});
            for (const SeamPoint& point : points) {
                if (!overlap.points.empty() && overlap.points.back().along == point.along) {
                    overlap.points.back().coarse |= point.coarse;
                } else if (point.along >= low && point.along <= high) {
                    overlap.points.push_back(point);
                }
            }
        }
    }
    return overlaps;
}

class Stitcher {
public:
    explicit Stitcher(const Draft& draft) : tile_{draft.coarse, draft.fine} {}

    void adopt(int side, const SeamChain& chain, std::vector<SeamPoint> points) {
        side_ = side;
        // The outline runs anticlockwise, so downward on two of the sides.
        sense_ = side == 0 || side == 3 ? 1 : -1;
        if (sense_ < 0) {
            std::ranges::reverse(points);
        }
        const Id first = (sense_ > 0 ? chain.front() : chain.back()).vertex;
        const Id last = (sense_ > 0 ? chain.back() : chain.front()).vertex;
        snap(first, points.front().along);
        snap(last, points.back().along);
        Id in_fine = first;
        Id in_coarse = first;
        for (const SeamPoint& point : points) {
            const Point place = place_of(point.along);
            if (!advance(tile_.fine, in_fine, point.along)) {
                const Id added = tile_.fine.add_vertex({place});
                tile_.fine.split_edge(tile_.fine.first_edge(in_fine), added);
                in_fine = added;
            }
            tile_.fine.vertex(in_fine).y = point.y;
            if (point.coarse) {
                if (!advance(tile_.coarse, in_coarse, point.along)) {
                    while (tile_.coarse.vertex_count() <= in_fine) {
                        tile_.coarse.add_vertex(tile_.fine.vertex(tile_.coarse.vertex_count()));
                    }
                    tile_.coarse.split_edge(tile_.coarse.first_edge(in_coarse), in_fine);
                    in_coarse = in_fine;
                }
                if (&point != &points.back()) {
                    seam_starts_.push_back(in_coarse);
                }
            }
        }
    }

    StitchedTile finish() && {
        tile_.coarse.restore_delaunay();
        refine_shapes(tile_.fine);
        tile_.starts_seam.resize(tile_.coarse.vertex_count());
        for (const Id vertex : seam_starts_) {
            tile_.starts_seam[vertex] = true;
        }
        return std::move(tile_);
    }

private:
    std::int32_t along(Point point) const { return side_ % 2 == 0 ? point.z : point.x; }

    Point place_of(std::int32_t distance) const {
        const std::int32_t border = side_ < 2 ? kTileUnits : 0;
        return side_ % 2 == 0 ? Point{border, distance} : Point{distance, border};
    }

    void snap(Id vertex, std::int32_t to) {
        const std::int32_t from = along(tile_.fine.vertex(vertex).at);
        const Point place = place_of(to);
        if (from != to && from % kTileUnits != 0 && std::abs(to - from) <= kSnap &&
            tile_.fine.can_move(vertex, place) && tile_.coarse.can_move(vertex, place) && !adopted(vertex)) {
            tile_.fine.vertex(vertex).at = tile_.coarse.vertex(vertex).at = place;
        }
    }

    /// Whether an earlier overlap starts or ends at the vertex.
    bool adopted(Id vertex) const {
        return std::ranges::any_of(seam_starts_, [&](Id start) {
            return start == vertex || tile_.coarse.end(tile_.coarse.first_edge(start)) == vertex;
        });
    }

    /// Moves to the last vertex that is not past the distance. True if it is exactly there.
    bool advance(const Triangulation& mesh, Id& vertex, std::int32_t distance) const {
        while (along(mesh.vertex(vertex).at) != distance) {
            const Id next = mesh.end(mesh.first_edge(vertex));
            if (sense_ * (along(mesh.vertex(next).at) - distance) > 0) {
                return false;
            }
            vertex = next;
        }
        return true;
    }

    StitchedTile tile_;
    std::vector<Id> seam_starts_;
    int side_ = 0;
    int sense_ = 1;
};

}  // namespace

StitchedTile stitch(const Draft& draft, const std::array<const Draft*, 4>& neighbours, float height) {
    Stitcher stitcher(draft);
    for (int side = 0; side < 4; ++side) {
        if (neighbours[side] == nullptr) {
            continue;
        }
        const std::vector<SeamChain>& own = draft.seams[side];
        const std::vector<SeamChain>& other = neighbours[side]->seams[opposite(side)];
        for (Overlap& overlap :
             side < 2 ? find_overlaps(own, other, height) : find_overlaps(other, own, height)) {
            stitcher.adopt(side, own[overlap.chains[side / 2]], std::move(overlap.points));
        }
    }
    return std::move(stitcher).finish();
}

}  // namespace ovenbird::nav::surface
