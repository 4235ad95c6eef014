#include "bakers/nav/asset/flow_grid.h"

#include "bakers/nav/disjoint_sets.h"

namespace ovenbird::nav {
namespace {

using Outline = std::vector<Point>;

std::int64_t square_of(double at) {
    return static_cast<std::int64_t>(std::floor(at + 0.5));
}

/// Keeps what lies within half a square of `middle` along one axis.
void clip(const Outline& outline, double Point::* axis, double middle, Outline& spare, Outline& out) {
    const auto keep = [&](const Outline& from, double sign, Outline& to) {
        to.clear();
        for (std::size_t at = 0; at < from.size(); ++at) {
            const Point a = from[at];
            const Point b = from[at + 1 == from.size() ? 0 : at + 1];
            const double before = 0.5 - (a.*axis - middle) * sign;
            const double after = 0.5 - (b.*axis - middle) * sign;
            if (before >= 0) to.push_back(a);
            if (before * after < 0) to.push_back(a + (b - a) * (before / (before - after)));
        }
    };
    keep(outline, 1, spare);
    keep(spare, -1, out);
}

template <class T>
ByCell<T> sort_by_cell(const std::vector<T>& items, const Partition& cells) {
    ByCell<T> sorted{std::vector<std::uint32_t>(cells.count + 2), std::vector<T>(items.size())};
    for (const T& item : items) ++sorted.starts[cells.of[item.from] + 2];
    std::partial_sum(sorted.starts.begin(), sorted.starts.end(), sorted.starts.begin());
    for (const T& item : items) sorted.items[sorted.starts[cells.of[item.from] + 1]++] = item;
    sorted.starts.pop_back();
    return sorted;
}

class GridLayer {
public:
    GridLayer(const MeshData& mesh, const OverlayData& rules, double cell_size)
        : mesh_(mesh), rules_(rules), cell_size_(cell_size) {
        for (const TileView& tile : mesh.tiles) {
            for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
                if (is_open({tile, index})) faces_.emplace_back(tile, index);
            }
        }
    }

    std::optional<FlowGrid> run() && {
        if (!measure()) return std::nullopt;
        for (const Face& face : faces_) add_parts(face);
        for (const Face& face : faces_) {
            for (std::uint32_t edge = 0; edge < face.count; ++edge) follow_edge(face, edge);
        }
        make_cells();
        return std::move(grid_);
    }

private:
    struct Part {
        Point middle;
        float size;
        float cost;
    };
    struct OuterStep : FlowGrid::Step {
        CellSide side;
    };

    bool is_open(const Face& face) const { return rules_.cost(face.piece()) != kForbidden; }

    Point corner_of(const Face& face, std::uint32_t corner) const {
        const Point at = face.point(corner) * mesh_.profile.unit;
        return {(at.x + mesh_.profile.origin) / cell_size_, (at.z + mesh_.profile.origin) / cell_size_};
    }

    bool measure() {
        grid_.patches.resize(mesh_.polygon_count);
        double total = 0;
        for (const Face& face : faces_) {
            Point least = corner_of(face, 0);
            Point most = least;
            for (std::uint32_t corner = 1; corner < face.count; ++corner) {
                const Point at = corner_of(face, corner);
                least = {std::min(least.x, at.x), std::min(least.z, at.z)};
                most = {std::max(most.x, at.x), std::max(most.z, at.z)};
            }
            const std::int64_t width = square_of(most.x) - square_of(least.x) + 1;
            const std::int64_t depth = square_of(most.z) - square_of(least.z) + 1;
            grid_.patches[face.id()] = {static_cast<std::uint32_t>(total),
                                        static_cast<std::int32_t>(square_of(least.x)),
                                        static_cast<std::int32_t>(square_of(least.z)),
                                        static_cast<std::uint16_t>(width), static_cast<std::uint16_t>(depth)};
            total += static_cast<double>(width * depth);
            if (std::max(width, depth) > 0xFFFF || total > kMaxFlowSquares) return false;
        }
        grid_.squares.assign(static_cast<std::size_t>(total), kNone);
        return true;
    }

    float room_of(std::uint32_t a, std::uint32_t b) const { return std::min(parts_[a].size, parts_[b].size); }

    void add_outer_steps(std::uint32_t from, std::uint32_t to, CellSide side) {
        if (to == kNone) return;
        outer_.push_back({{from, to, parts_[to].middle, room_of(from, to)}, side});
        outer_.push_back(
            {{to, from, parts_[from].middle, room_of(from, to)}, static_cast<CellSide>(side ^ 1)});
    }

    void add_parts(const Face& face) {
        const stored::FlowPatch& patch = grid_.patches[face.id()];
        whole_.clear();
        for (std::uint32_t corner = 0; corner < face.count; ++corner)
            whole_.push_back(corner_of(face, corner));
        std::uint32_t square = patch.first_word;
        for (std::int32_t z = patch.z; z < patch.z + patch.depth; ++z) {
            clip(whole_, &Point::z, z, spare_, row_);
            for (std::int32_t x = patch.x; x < patch.x + patch.width; ++x, ++square) {
                clip(row_, &Point::x, x, spare_, piece_);
                double twice = 0;
                Point moment;
                for (std::size_t at = 2; at < piece_.size(); ++at) {
                    const Point b = piece_[at - 1] - piece_[0];
                    const Point c = piece_[at] - piece_[0];
                    twice += cross(b, c);
                    moment = moment + (b + c) * cross(b, c);
                }
                if (!(twice > 1e-14)) continue;
                const std::uint32_t part = grid_.squares[square] = size32(parts_);
                parts_.push_back({piece_[0] + moment * (1 / (3 * twice)), static_cast<float>(twice / 2),
                                  rules_.cost(face.piece())});
                add_outer_steps(part, grid_.part_at(face.id(), x - 1, z), kLessX);
                add_outer_steps(part, grid_.part_at(face.id(), x, z - 1), kLessZ);
            }
        }
    }

    /// Joins the parts on the two sides of each stretch of the edge, or notes a wall there.
    void follow_edge(const Face& face, std::uint32_t edge) {
        constexpr double kHair = 1e-6;
        // Any further, and a line at a shallow angle would leave the polygon by another edge.
        constexpr double kBeyond = 1.0 / stored::kFlowSteps;
        const Point a = corner_of(face, edge);
        const Point along = corner_of(face, face.next(edge)) - a;
        const Point inward = Point{-along.z, along.x} * (1 / length(along));
        shares_.assign({0, 1});
        for (const auto axis : {&Point::x, &Point::z}) {
            const auto [first, last] = std::minmax({square_of(a.*axis), square_of((a + along).*axis)});
            for (std::int64_t square = first; square < last; ++square)
                shares_.push_back((static_cast<double>(square) + 0.5 - a.*axis) / along.*axis);
        }
        std::ranges::sort(shares_);
        const Side across = mesh_.across(*face.tile, face.corners[edge]);
        for (std::size_t at = 1; at < shares_.size(); ++at) {
            const double width = (shares_[at] - shares_[at - 1]) * length(along);
            if (width < 100 * kHair) continue;
            const Point middle = a + along * ((shares_[at - 1] + shares_[at]) / 2);
            const auto square_at = [&](double depth) {
                return std::array{square_of(middle.x + inward.x * depth),
                                  square_of(middle.z + inward.z * depth)};
            };
            const auto [x, z] = square_at(kHair);
            const auto [far_x, far_z] = square_at(-kHair);
            const std::uint32_t near = grid_.part_at(face.id(), x, z);
            const std::uint32_t far = across ? grid_.part_at(across.face().id(), far_x, far_z) : kNone;
            if (near == kNone) continue;
            const FlowGrid::Step step{
                near, far, middle - inward * kBeyond,
                far == kNone ? 0 : std::min(static_cast<float>(width), room_of(near, far))};
            if (far == kNone) {
                walls_.push_back({near, inward, middle});
            } else if (far_x != x) {
                outer_.push_back({step, far_x < x ? kLessX : kMoreX});
            } else if (far_z != z) {
                outer_.push_back({step, far_z < z ? kLessZ : kMoreZ});
            } else {
                inner_.push_back(step);
            }
        }
    }

    void make_cells() {
        SetJoiner joiner(parts_.size());
        for (const FlowGrid::Step& step : inner_) joiner.join(step.from, step.to);
        Partition cells = std::move(joiner).finish();
        std::ranges::stable_sort(inner_, std::greater(), &FlowGrid::Step::room);
        grid_.inner_steps = sort_by_cell(inner_, cells);
        grid_.walls = sort_by_cell(walls_, cells);
        ByCell<OuterStep> outer = sort_by_cell(std::exchange(outer_, {}), cells);
        grid_.march.starts = std::move(outer.starts);
        grid_.outer_steps.assign(outer.items.begin(), outer.items.end());
        for (const OuterStep& step : outer.items)
            grid_.march.neighbours.push_back({cells.of[step.to], step.side});

        // A cell costs what its ground does on average.
        std::vector<std::array<double, 2>> sums(cells.count);
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            sums[cells.of[part]][0] += double{parts_[part].size} * parts_[part].cost;
            sums[cells.of[part]][1] += parts_[part].size;
        }
        for (const auto& [cost, size] : sums)
            grid_.march.crossing_times.push_back(static_cast<float>(cost / size * cell_size_));
        grid_.cells = std::move(cells.of);
    }

    const MeshData& mesh_;
    const OverlayData& rules_;
    double cell_size_;
    std::vector<Face> faces_;
    FlowGrid grid_;
    std::vector<Part> parts_;
    std::vector<FlowGrid::Step> inner_;
    std::vector<OuterStep> outer_;
    std::vector<FlowGrid::Wall> walls_;
    // Reused.
    Outline whole_, row_, piece_, spare_;
    std::vector<double> shares_;
};

}  // namespace

std::uint32_t FlowGrid::part_at(std::uint32_t polygon, std::int64_t x, std::int64_t z) const {
    const stored::FlowPatch& patch = patches[polygon];
    x -= patch.x;
    z -= patch.z;
    if (x < 0 || z < 0 || x >= patch.width || z >= patch.depth) return kNone;
    return squares[patch.first_word + static_cast<std::size_t>(z * patch.width + x)];
}

std::uint32_t FlowGrid::part_near(std::uint32_t polygon, Point point) const {
    constexpr std::array<std::array<int, 2>, 9> kAround{
        {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    for (const auto& [x, z] : kAround) {
        const std::uint32_t part = part_at(polygon, square_of(point.x) + x, square_of(point.z) + z);
        if (part != kNone) return part;
    }
    return kNone;
}

std::optional<FlowGrid> lay_grid(const MeshData& mesh, const OverlayData& rules, double cell_size) {
    return GridLayer(mesh, rules, cell_size).run();
}

}  // namespace ovenbird::nav
