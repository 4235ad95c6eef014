// In the open, a cell's direction is down the slope of the arrival times. Where that would run into a wall,
// it aims at a point on the way into an earlier neighbour. Either way an agent only ever enters earlier
// cells, so with short strides it is not caught in a corner, and does not go in circles.
#include "bakers/nav/asset/flow_field.h"

#include <tbb/parallel_for.h>

#include <cstring>

#include "bakers/nav/asset/attach.h"
#include "bakers/nav/asset/flow_grid.h"

namespace ovenbird::nav {
namespace {

using stored::FlowWay;

struct Field {
    std::vector<stored::FlowPatch> patches;  ///< For each polygon, or none. `first_word` counts in `cells`.
    std::vector<stored::FlowCell> cells;
    bool too_large = false;
};

class FieldBaker {
public:
    FieldBaker(const MeshData& mesh, FlowGrid grid, double cell_size)
        : mesh_(mesh), grid_(std::move(grid)), cell_size_(cell_size), ways_(grid_.cells.size()) {}

    Field run(const OverlayData& rules, std::span<const std::uint32_t> goals,
              std::span<const stored::Anchor> nodes) {
        std::vector<std::uint32_t> exits(grid_.march.crossing_times.size(),
                                         kNone);  // The part that leads on.
        std::vector<std::uint32_t> goal_cells;
        for (const std::uint32_t node : goals) {
            const std::uint32_t part = part_of(nodes[node]);
            if (part == kNone || exits[grid_.cells[part]] != kNone) continue;
            goal_cells.push_back(grid_.cells[part]);
            exits[grid_.cells[part]] = part;
            ways_[part] = Way{FlowWay::goal, node, point_of(nodes[node])};
        }
        const std::vector<std::uint32_t> jump_ends = add_jumps(rules);
        Arrivals arrivals = march(grid_.march, goal_cells);
        times_ = std::move(arrivals.times);
        headings_.resize(exits.size());
        for (std::uint32_t cell = 0; cell < exits.size(); ++cell) {
            if (times_[cell] == kForbidden) continue;
            if (arrivals.jumps[cell] != kNoJump) {
                const std::uint32_t end = jump_ends[arrivals.jumps[cell]];
                exits[cell] = part_of(mesh_.link_ends[end]);
                ways_[exits[cell]] = Way{FlowWay::link, end, point_of(mesh_.link_ends[end])};
            }
            if (exits[cell] == kNone) headings_[cell] = safe_heading(cell);
            if (!headings_[cell])
                lead_through(cell, exits[cell] != kNone ? exits[cell] : aim_at_earliest(cell));
        }
        return write();
    }

private:
    struct Way {
        FlowWay kind = FlowWay::aim;
        std::uint32_t index = 0;
        Point point;
        bool is_safe_from_afar =
            true;  ///< Any line to the point leaves the cell for an earlier one, if at all.
    };

    Point point_of(const stored::Anchor& anchor) const {
        return Point{anchor.position[0], anchor.position[2]} * (1 / cell_size_);
    }

    std::uint32_t part_of(const stored::Anchor& anchor) const {
        if (anchor.tile == kNone) return kNone;
        return grid_.part_near(mesh_.face({anchor.tile, anchor.polygon}).id(), point_of(anchor));
    }

    /// Gives the link end at which each jump starts.
    std::vector<std::uint32_t> add_jumps(const OverlayData& rules) {
        std::vector<std::uint32_t> ends;
        for (std::uint32_t end = 0; end < mesh_.link_ends.size(); ++end) {
            const stored::Link& link = mesh_.links[end / 2];
            const std::uint32_t from = part_of(mesh_.link_ends[end]);
            const std::uint32_t to = part_of(mesh_.link_ends[end ^ 1]);
            if (from == kNone || to == kNone || rules.closed(link.gate) ||
                (end % 2 == 1 && link.two_way == 0))
                continue;
            const float span =
                length(to_vec(mesh_.link_ends[end].position) - to_vec(mesh_.link_ends[end ^ 1].position));
            grid_.march.jumps.push_back({grid_.cells[from], grid_.cells[to], double{span} * link.cost});
            ends.push_back(end);
        }
        return ends;
    }

    /// Whether a direction meets no wall in the cell, and leaves it for earlier cells only.
    bool is_safe(std::uint32_t cell, Point heading) const {
        constexpr double kSlack = 1e-6;
        const std::array toward{-heading.x, heading.x, -heading.z, heading.z};
        const auto is_clear = [&](const FlowGrid::Wall& wall) {
            return dot(heading, wall.inward) >= -kSlack;
        };
        const auto is_downhill = [&](const MarchGrid::Neighbour& next) {
            return toward[next.side] <= kSlack || times_[next.cell] < times_[cell];
        };
        return std::ranges::all_of(grid_.walls.of(cell), is_clear) &&
               std::ranges::all_of(grid_.march.neighbours_of(cell), is_downhill);
    }

    std::optional<Point> safe_heading(std::uint32_t cell) const {
        std::array<double, 4> falls{};
        for (const auto& [next, side] : grid_.march.neighbours_of(cell))
            falls[side] = std::max(falls[side], times_[cell] - times_[next]);
        Point slope{falls[kLessX] > falls[kMoreX] ? -falls[kLessX] : falls[kMoreX],
                    falls[kLessZ] > falls[kMoreZ] ? -falls[kLessZ] : falls[kMoreZ]};
        if (slope == Point()) return std::nullopt;
        slope = slope * (1 / length(slope));
        if (is_safe(cell, slope)) return slope;
        for (const FlowGrid::Wall& wall : grid_.walls.of(cell)) {
            const Point along = slope - wall.inward * dot(slope, wall.inward);
            if (length(along) > 0.5 && is_safe(cell, along)) return along * (1 / length(along));
        }
        return std::nullopt;
    }

    /// Gives the part that it has aimed.
    std::uint32_t aim_at_earliest(std::uint32_t cell) {
        const auto neighbours = grid_.march.neighbours_of(cell);
        const auto step_to = [&](const MarchGrid::Neighbour& next) -> const FlowGrid::Step& {
            return grid_.outer_steps[static_cast<std::size_t>(&next - grid_.march.neighbours.data())];
        };
        const auto earliest = std::ranges::max_element(neighbours, {}, [&](const auto& next) {
            constexpr float kRoomEnough = 0.2F;
            return (times_[cell] - times_[next.cell]) * std::min(step_to(next).room, kRoomEnough);
        });
        if (earliest == neighbours.end()) return kNone;
        const FlowGrid::Step& step = step_to(*earliest);
        const auto is_fine = [&](const auto& next) {
            return next.side != earliest->side || times_[next.cell] < times_[cell];
        };
        ways_[step.from] =
            Way{.point = step.aim, .is_safe_from_afar = std::ranges::all_of(neighbours, is_fine)};
        return step.from;
    }

    /// Aims the cell's other parts toward the one that has its way already.
    void lead_through(std::uint32_t cell, std::uint32_t exit) {
        if (exit == kNone) return;
        const auto steps = grid_.inner_steps.of(cell);
        const auto leads_on = [&](const FlowGrid::Step& step) { return !ways_[step.from] && ways_[step.to]; };
        for (auto step = steps.begin(); (step = std::ranges::find_if(steps, leads_on)) != steps.end();) {
            const Way& next = *ways_[step->to];
            const auto faces_it = [&](const FlowGrid::Wall& wall) {
                return dot(next.point - wall.middle, wall.inward) >= 0;
            };
            // All of the cell sees a point that every wall faces. Going straight there spares thin parts,
            // which an agent's stride would overshoot.
            const bool straight =
                std::ranges::all_of(grid_.walls.of(cell), faces_it) && next.is_safe_from_afar;
            ways_[step->from] = straight ? next : Way{.point = step->aim};
        }
    }

    stored::FlowCell stored_cell(std::uint32_t part, Point square) const {
        constexpr stored::FlowCell kNowhere{-1, 0};
        if (part == kNone) return kNowhere;
        const std::uint32_t cell = grid_.cells[part];
        const std::optional<Way> way =
            headings_[cell] ? Way{FlowWay::heading, 0, *headings_[cell]} : ways_[part];
        if (!way) return kNowhere;
        std::uint32_t value = way->index;
        if (way->kind == FlowWay::heading || way->kind == FlowWay::aim) {
            const Point offset = way->kind == FlowWay::aim ? way->point - square : way->point;
            const auto bits = [](double squares) {
                return static_cast<std::uint32_t>(std::lround(squares * stored::kFlowSteps)) & 0x7FFFU;
            };
            value = bits(offset.x) | bits(offset.z) << 15;
        }
        return {static_cast<float>(times_[cell]), value << 2 | static_cast<std::uint32_t>(way->kind)};
    }

    /// A square beside the polygon repeats a part's, for points that rounding puts there.
    Field write() const {
        Field field{grid_.patches};
        for (std::uint32_t polygon = 0; polygon < field.patches.size(); ++polygon) {
            stored::FlowPatch& patch = field.patches[polygon];
            patch.first_word = size32(field.cells);
            bool leads_anywhere = false;
            for (std::int32_t z = patch.z; z < patch.z + patch.depth; ++z) {
                for (std::int32_t x = patch.x; x < patch.x + patch.width; ++x) {
                    const Point square{1.0 * x, 1.0 * z};
                    leads_anywhere |=
                        field.cells.emplace_back(stored_cell(grid_.part_near(polygon, square), square))
                            .time >= 0;
                }
            }
            if (leads_anywhere) continue;
            field.cells.resize(patch.first_word);
            patch = {};
        }
        return field;
    }

    const MeshData& mesh_;
    FlowGrid grid_;
    double cell_size_;
    std::vector<double> times_;
    std::vector<std::optional<Point>> headings_;  ///< For each cell.
    std::vector<std::optional<Way>> ways_;        ///< For each part of a cell that has no heading.
};

Field bake_field(const AssemblyInput& input, const AssemblyInput::FlowField& wanted, const MeshData& mesh,
                 std::span<const stored::Anchor> nodes) {
    OverlayData rules;
    if (!rules.gate_closed.allocate(default_allocator(), input.gates.size())) throw std::bad_alloc();
    for (const std::uint32_t gate : wanted.closed) rules.gate_closed[gate] = true;
    std::ranges::transform(input.areas, rules.area_costs.begin(), &AssemblyInput::Area::cost);
    std::optional<FlowGrid> grid = lay_grid(mesh, rules, wanted.cell_size);
    if (!grid) return {.too_large = true};
    return FieldBaker(mesh, std::move(*grid), wanted.cell_size).run(rules, wanted.goals, nodes);
}

template <class T>
void append_words(std::vector<std::uint32_t>& words, std::span<const T> items) {
    const std::size_t first = words.size();
    words.resize(first + items.size_bytes() / 4);
    if (!items.empty()) std::memcpy(&words[first], items.data(), items.size_bytes());
}

void append_tile_fields(FlowFields& out, const TileView& tile, std::span<const Field> fields) {
    const std::size_t count = tile.header->polygon_count;
    const std::size_t table_words = fields.size() * count * sizeof(stored::FlowPatch) / 4;
    std::vector<stored::FlowPatch> patches;
    std::vector<std::uint32_t> cells;
    for (const Field& field : fields) {
        for (std::size_t index = 0; index < count; ++index) {
            stored::FlowPatch patch =
                field.patches.empty() ? stored::FlowPatch{} : field.patches[tile.first_polygon + index];
            const auto own =
                std::span(field.cells).subspan(patch.first_word, std::size_t{patch.width} * patch.depth);
            patch.first_word = static_cast<std::uint32_t>(table_words + cells.size());
            patches.push_back(patch);
            append_words(cells, own);
        }
    }
    const std::uint32_t first = size32(out.words);
    if (!cells.empty()) append_words<stored::FlowPatch>(out.words, patches);
    out.words.insert(out.words.end(), cells.begin(), cells.end());
    out.ranges.push_back({first, size32(out.words) - first});
}

}  // namespace

FlowFields bake_flow_fields(const AssemblyInput& input, std::uint32_t profile, const MeshData& mesh,
                            std::span<const stored::Anchor> nodes, ProfileReport& report) {
    std::vector<Field> fields(input.flow_fields.size());
    tbb::parallel_for(std::size_t{0}, fields.size(), [&](std::size_t index) {
        if (is_meant_for(input.flow_fields[index].profiles, profile))
            fields[index] = bake_field(input, input.flow_fields[index], mesh, nodes);
    });
    for (std::uint32_t index = 0; index < fields.size(); ++index) {
        if (fields[index].too_large) {
            report.oversized_fields.push_back(index);
        } else if (fields[index].cells.empty() && is_meant_for(input.flow_fields[index].profiles, profile)) {
            report.empty_fields.push_back(index);
        }
    }
    FlowFields out;
    for (const TileView& tile : mesh.tiles) append_tile_fields(out, tile, fields);
    return out;
}

}  // namespace ovenbird::nav
