#include "bakers/nav/asset/attach.h"

#include <tbb/parallel_for.h>

#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/trace.h"

namespace ovenbird::nav {
namespace {

using NodePair = std::array<std::uint32_t, 2>;

constexpr stored::Anchor kNowhere{.tile = kNone};

stored::Anchor land(const MeshData& mesh, Vec3 point, Snap snap) {
    const Location found = find_nearest(mesh, point, snap);
    return {{found.position.x, found.position.y, found.position.z}, found.polygon.tile, found.polygon.index};
}

/// A point on each island that is not kept.
void report_pruned(const DraftMesh& mesh, std::vector<bool> skip, const std::vector<double>& sizes,
                   float min_size, ProfileReport& report) {
    for (const TileView& tile : mesh.tiles) {
        for (std::uint32_t piece = 0; piece < tile.header->piece_count; ++piece) {
            const std::uint32_t island = mesh.regions[tile.regions[piece]].island;
            if (skip[island]) continue;
            skip[island] = true;
            Face largest;
            for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
                if (tile.polygons[index].piece != piece) continue;
                if (largest.tile == nullptr || size_of({tile, index}) > size_of(largest))
                    largest = {tile, index};
            }
            report.pruned.push_back({location_in(mesh.data, largest, middle_of(largest)).position,
                                     static_cast<float>(sizes[island]), sizes[island] < min_size});
        }
    }
}

/// Nodes in square cells as wide as the joining distance, so that each looks at nine cells only.
class NodeGrid {
public:
    NodeGrid(std::span<const stored::Anchor> anchors, float within) : anchors_(anchors), within_(within) {
        for (std::uint32_t node = 0; node < anchors.size(); ++node) {
            if (anchors[node].tile != kNone) entries_.emplace_back(cell_of(node), node);
        }
        std::ranges::sort(entries_);
    }

    std::vector<std::uint32_t> nearest(std::uint32_t node) const {
        std::vector<std::pair<float, std::uint32_t>> near;
        const auto [x, z] = cell_of(node);
        for (const double column : {x - 1, x, x + 1}) {
            auto entry = std::ranges::lower_bound(entries_, Cell(column, z - 1), {}, &Entry::first);
            for (; entry != entries_.end() && entry->first <= Cell(column, z + 1); ++entry) {
                const float distance =
                    length(to_vec(anchors_[entry->second].position) - to_vec(anchors_[node].position));
                if (entry->second != node && distance <= within_) near.emplace_back(distance, entry->second);
            }
        }
        const std::size_t count = std::min(near.size(), kMaxAutoJoins);
        std::ranges::nth_element(near, near.begin() + static_cast<std::ptrdiff_t>(count));
        std::vector<std::uint32_t> nodes(count);
        for (std::size_t index = 0; index < count; ++index) nodes[index] = near[index].second;
        return nodes;
    }

private:
    using Cell = std::pair<double, double>;
    using Entry = std::pair<Cell, std::uint32_t>;

    Cell cell_of(std::uint32_t node) const {
        const double width = std::max(within_, 0.01F);
        return {std::floor(anchors_[node].position[0] / width),
                std::floor(anchors_[node].position[2] / width)};
    }

    std::span<const stored::Anchor> anchors_;
    float within_;
    std::vector<Entry> entries_;
};

bool has_clear_walk(const MeshData& mesh, const stored::Anchor& from, const stored::Anchor& to) {
    const RayHit hit = cast_ray(mesh, *mesh.defaults, to_location(from), to_vec(to.position));
    // The ray may arrive on another floor.
    return !hit.blocked && std::abs(hit.end.position.y - to.position[1]) <= mesh.profile.height / 2;
}

std::vector<NodePair> find_automatic_joins(const MeshData& mesh, std::span<const stored::Anchor> anchors,
                                           float within) {
    if (within <= 0) return {};
    const NodeGrid grid(anchors, within);
    const auto count = static_cast<std::uint32_t>(anchors.size());
    std::vector<std::vector<std::uint32_t>> near(count);
    tbb::parallel_for(0U, count, [&](std::uint32_t node) {
        if (anchors[node].tile != kNone) near[node] = grid.nearest(node);
    });
    std::vector<NodePair> pairs;
    for (std::uint32_t node = 0; node < count; ++node) {
        for (const std::uint32_t other : near[node]) {
            if (node < other || std::ranges::find(near[other], node) == near[other].end()) {
                pairs.push_back({std::min(node, other), std::max(node, other)});
            }
        }
    }
    tbb::parallel_for(std::size_t{0}, pairs.size(), [&](std::size_t index) {
        if (!has_clear_walk(mesh, anchors[pairs[index][0]], anchors[pairs[index][1]]))
            pairs[index][0] = kNone;
    });
    std::erase_if(pairs, [](const NodePair& pair) { return pair[0] == kNone; });
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace

bool is_meant_for(const std::vector<std::uint32_t>& profiles, std::uint32_t profile) {
    return profiles.empty() || std::ranges::find(profiles, profile) != profiles.end();
}

std::vector<bool> choose_islands(const AssemblyInput& input, std::uint32_t profile, const DraftMesh& mesh,
                                 ProfileReport& report) {
    const std::uint32_t count = mesh.data.profile.island_count;
    std::vector<double> sizes(count);
    for (const stored::Region& region : mesh.regions) sizes[region.island] += region.size;

    std::vector<std::uint32_t> to_visit;
    for (std::uint32_t seed = 0; seed < input.seeds.size(); ++seed) {
        const stored::Anchor anchor = land(mesh.data, input.seeds[seed], input.profiles[profile].snap);
        if (anchor.tile == kNone) {
            report.loose_seeds.push_back(seed);
        } else {
            to_visit.push_back(mesh.island_at(anchor));
        }
    }
    ProfileReport before_pruning;
    const std::vector<stored::Anchor> ends = attach_links(input, profile, mesh.data, before_pruning);
    std::vector<std::vector<std::uint32_t>> leads_to(count);
    std::vector<bool> linked(count);
    for (std::size_t link = 0; link < input.links.size(); ++link) {
        if (ends[2 * link].tile == kNone) continue;
        const std::uint32_t from = mesh.island_at(ends[2 * link]);
        const std::uint32_t to = mesh.island_at(ends[2 * link + 1]);
        linked[from] = linked[to] = true;
        leads_to[from].push_back(to);
        if (input.links[link].two_way) leads_to[to].push_back(from);
    }

    std::vector<bool> keep(count);
    if (to_visit.empty()) {
        for (std::uint32_t island = 0; island < count; ++island) {
            keep[island] = linked[island] || sizes[island] >= input.min_island_area;
        }
        if (std::ranges::find(keep, true) == keep.end()) keep.flip();
    }
    while (!to_visit.empty()) {
        const std::uint32_t island = to_visit.back();
        to_visit.pop_back();
        if (keep[island]) continue;
        keep[island] = true;
        to_visit.insert(to_visit.end(), leads_to[island].begin(), leads_to[island].end());
    }
    report_pruned(mesh, keep, sizes, input.min_island_area, report);
    return keep;
}

std::vector<stored::Anchor> attach_links(const AssemblyInput& input, std::uint32_t profile,
                                         const MeshData& mesh, ProfileReport& report) {
    std::vector<stored::Anchor> ends(2 * input.links.size(), kNowhere);
    for (std::uint32_t index = 0; index < input.links.size(); ++index) {
        const AssemblyInput::Link& link = input.links[index];
        if (!is_meant_for(link.profiles, profile)) continue;
        const stored::Anchor from = land(mesh, link.from, input.profiles[profile].snap);
        const stored::Anchor to = land(mesh, link.to, input.profiles[profile].snap);
        if (from.tile == kNone || to.tile == kNone) {
            report.loose_links.push_back({index, from.tile == kNone, to.tile == kNone});
        } else {
            ends[std::size_t{index} * 2] = from;
            ends[std::size_t{index} * 2 + 1] = to;
        }
    }
    return ends;
}

AttachedNodes attach_nodes(const AssemblyInput& input, std::uint32_t profile, const MeshData& mesh,
                           ProfileReport& report) {
    const auto count = static_cast<std::uint32_t>(input.nodes.size());
    AttachedNodes nodes{.anchors = std::vector(count, kNowhere),
                        .join_ranges = std::vector<stored::Range>(count)};
    for (std::uint32_t node = 0; node < count; ++node) {
        if (!is_meant_for(input.nodes[node].profiles, profile)) continue;
        nodes.anchors[node] = land(mesh, input.nodes[node].position, input.profiles[profile].snap);
        if (nodes.anchors[node].tile == kNone) report.loose_nodes.push_back(node);
    }

    report.automatic_joins = find_automatic_joins(mesh, nodes.anchors, input.join_within);
    std::vector<NodePair> ways;
    for (const auto& [a, b] : report.automatic_joins) ways.insert(ways.end(), {{a, b}, {b, a}});
    for (const AssemblyInput::Join& join : input.joins) {
        if (join.from == join.to || nodes.anchors[join.from].tile == kNone ||
            nodes.anchors[join.to].tile == kNone) {
            continue;
        }
        ways.push_back({join.from, join.to});
        if (join.two_way) ways.push_back({join.to, join.from});
    }
    std::ranges::sort(ways);
    ways.erase(std::ranges::unique(ways).begin(), ways.end());
    for (const auto& [from, to] : ways) {
        stored::Range& range = nodes.join_ranges[from];
        if (range.count++ == 0) range.first = static_cast<std::uint32_t>(nodes.joins.size());
        nodes.joins.push_back(to);
    }
    return nodes;
}

}  // namespace ovenbird::nav
