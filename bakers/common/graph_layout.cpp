// After Sugiyama, Tagawa and Toda (1981): break cycles, assign columns, order each column by barycentres.
// Heights come from isotonic regression towards each node's neighbours. A group is laid out on its own, and
// then takes part as one large node.
#include "bakers/common/graph_layout.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ovenbird::layout {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr int kSweeps = 8;
/// Longer edges get no lane of their own, which keeps the work linear.
constexpr std::uint32_t kLongestLane = 8;

struct Drawing {
    std::vector<Centre> centres;
    float width = 0;
    float height = 0;
};

struct Graph {
    std::vector<Node> nodes;
    std::vector<Edge> edges;
};

/// The graph cut into parts. Edges between parts are left out.
struct Parts {
    std::vector<Graph> graphs;
    Indices index_in_part;
};

Parts split(const Graph& graph, const Indices& part_of, std::size_t part_count) {
    Parts parts{std::vector<Graph>(part_count)};
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        std::vector<Node>& nodes = parts.graphs[part_of[node]].nodes;
        parts.index_in_part.push_back(static_cast<std::uint32_t>(nodes.size()));
        nodes.push_back(graph.nodes[node]);
    }
    for (const auto [from, to] : graph.edges) {
        if (from == to || part_of[from] != part_of[to]) continue;
        parts.graphs[part_of[from]].edges.push_back({parts.index_in_part[from], parts.index_in_part[to]});
    }
    return parts;
}

/// Reversed depth-first finishing order: only an edge that closes a cycle points backwards in it.
Indices flow_order(const Graph& graph) {
    std::vector<Indices> next(graph.nodes.size());
    std::vector<bool> has_input(graph.nodes.size());
    for (const auto [from, to] : graph.edges) {
        next[from].push_back(to);
        has_input[to] = true;
    }
    Indices roots(graph.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    std::ranges::stable_partition(roots, [&](std::uint32_t node) { return !has_input[node]; });

    Indices order;
    std::vector<bool> seen(graph.nodes.size());
    for (const std::uint32_t root : roots) {
        if (seen[root]) continue;
        seen[root] = true;
        for (Indices stack{root}; !stack.empty();) {
            Indices& left = next[stack.back()];
            if (left.empty()) {
                order.push_back(stack.back());
                stack.pop_back();
                continue;
            }
            const std::uint32_t node = left.back();
            left.pop_back();
            if (!seen[node]) stack.push_back(node);
            seen[node] = true;
        }
    }
    std::ranges::reverse(order);
    return order;
}

/// Lays out one connected graph.
class Columns {
public:
    Columns(const Graph& graph, const Spacing& spacing) : spacing_(spacing), real_count_(graph.nodes.size()) {
        for (const Node& node : graph.nodes) slots_.push_back({node.width, node.height});
        assign_columns(graph);
        add_lanes();
        for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
            if (slots_[slot].column >= columns_.size()) columns_.resize(slots_[slot].column + 1);
            columns_[slots_[slot].column].push_back(slot);
        }
        for (const Indices& column : columns_) settle(column);
        for (int sweep = 0; sweep < kSweeps; ++sweep) {
            for (Indices& column : columns_) relax(column, true, sweep == kSweeps - 1);
            for (auto column = columns_.rbegin(); column != columns_.rend(); ++column) {
                relax(*column, sweep >= kSweeps - 2, true);
            }
        }
    }

    Drawing drawing() const {
        float top = HUGE_VALF;
        for (std::size_t node = 0; node < real_count_; ++node) {
            top = std::min(top, slots_[node].y - slots_[node].height / 2);
        }
        Drawing result{std::vector<Centre>(real_count_), -spacing_.column};
        for (const Indices& column : columns_) {
            float width = 0;
            for (const std::uint32_t slot : column) width = std::max(width, slots_[slot].width);
            result.width += spacing_.column + width;
            for (const std::uint32_t node : column) {
                if (node >= real_count_) continue;
                result.centres[node] = {result.width - width / 2, slots_[node].y - top};
                result.height = std::max(result.height, slots_[node].y - top + slots_[node].height / 2);
            }
        }
        return result;
    }

private:
    /// A node, or the lane that an edge takes through a column.
    struct Slot {
        float width = 0;
        float height = 0;
        std::uint32_t column = 0;
        float y = 0;
        Indices left;
        Indices right;
    };

    void assign_columns(const Graph& graph) {
        const Indices order = flow_order(graph);
        Indices rank(order.size());
        for (std::uint32_t at = 0; at < order.size(); ++at) rank[order[at]] = at;
        for (const auto [from, to] : graph.edges) {
            edges_.push_back(rank[from] < rank[to] ? std::pair(from, to) : std::pair(to, from));
        }
        std::ranges::sort(edges_, {},
                          [&](const auto& edge) { return std::pair(rank[edge.first], edge.second); });
        edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());

        std::vector<int> surplus(order.size());
        for (const auto& [from, to] : edges_) {
            slots_[to].column = std::max(slots_[to].column, slots_[from].column + 1);
            ++surplus[from];
            --surplus[to];
        }
        // A node with more edges out than in shortens them all by moving right as far as it can.
        for (auto edge = edges_.rbegin(); edge != edges_.rend();) {
            const std::uint32_t from = edge->first;
            std::uint32_t latest = UINT32_MAX;
            for (; edge != edges_.rend() && edge->first == from; ++edge) {
                latest = std::min(latest, slots_[edge->second].column - 1);
            }
            if (surplus[from] > 0) slots_[from].column = latest;
        }
    }

    void add_lanes() {
        const auto join = [&](std::uint32_t from, std::uint32_t to) {
            slots_[from].right.push_back(to);
            slots_[to].left.push_back(from);
        };
        for (auto [from, to] : edges_) {
            const bool has_lane = slots_[to].column - slots_[from].column <= kLongestLane;
            while (has_lane && slots_[from].column + 1 < slots_[to].column) {
                const auto lane = static_cast<std::uint32_t>(slots_.size());
                slots_.push_back({.column = slots_[from].column + 1});
                join(from, lane);
                from = lane;
            }
            join(from, to);
        }
    }

    /// Moves each slot to the mean height of its neighbours on the chosen sides, and then makes room.
    void relax(Indices& column, bool use_left, bool use_right) {
        for (const std::uint32_t index : column) {
            Slot& slot = slots_[index];
            double sum = 0;
            std::size_t count = 0;
            const auto add = [&](const Indices& side) {
                for (const std::uint32_t other : side) sum += slots_[other].y;
                count += side.size();
            };
            if (use_left || slot.right.empty()) add(slot.left);
            if (use_right || slot.left.empty()) add(slot.right);
            if (count > 0) slot.y = static_cast<float>(sum / static_cast<double>(count));
        }
        std::ranges::stable_sort(column, {}, [&](std::uint32_t slot) { return slots_[slot].y; });
        settle(column);
    }

    /// The heights nearest to the present ones that keep the order and the spacing.
    void settle(const Indices& column) {
        struct Block {
            double sum;
            std::size_t count;

            double mean() const { return sum / static_cast<double>(count); }
        };
        std::vector<Block> blocks;
        std::vector<double> offsets;
        double bottom = 0;
        for (const std::uint32_t slot : column) {
            offsets.push_back(bottom + slots_[slot].height / 2);
            bottom += slots_[slot].height + spacing_.row;
            Block block{slots_[slot].y - offsets.back(), 1};
            for (; !blocks.empty() && blocks.back().mean() > block.mean(); blocks.pop_back()) {
                block = {block.sum + blocks.back().sum, block.count + blocks.back().count};
            }
            blocks.push_back(block);
        }
        std::size_t at = 0;
        for (const Block& block : blocks) {
            for (const std::size_t end = at + block.count; at < end; ++at) {
                slots_[column[at]].y = static_cast<float>(std::round(block.mean()) + offsets[at]);
            }
        }
    }

    Spacing spacing_;
    std::size_t real_count_;
    std::vector<Slot> slots_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>>
        edges_;  ///< All forwards, by the rank of their start.
    std::vector<Indices> columns_;
};

/// Numbers the connected components in the order of their first nodes.
Indices components_of(const Graph& graph, std::uint32_t& count) {
    Indices root(graph.nodes.size());
    std::iota(root.begin(), root.end(), 0);
    const auto find = [&](std::uint32_t node) {
        while (root[node] != node) node = root[node] = root[root[node]];
        return node;
    };
    for (const Edge& edge : graph.edges) {
        const std::uint32_t from = find(edge.from);
        const std::uint32_t to = find(edge.to);
        root[std::max(from, to)] = std::min(from, to);
    }
    Indices component(root.size());
    for (std::uint32_t node = 0; node < root.size(); ++node) {
        component[node] = find(node) == node ? count++ : component[find(node)];
    }
    return component;
}

/// Lays out each component, and sets them on shelves in a shape that suits a screen.
Drawing draw_ungrouped(const Graph& graph, const Spacing& spacing) {
    std::uint32_t count = 0;
    const Indices component = components_of(graph, count);
    const Parts parts = split(graph, component, count);
    std::vector<Drawing> drawings;
    float area = 0;
    float shelf_width = 0;
    for (const Graph& part : parts.graphs) {
        const Drawing& drawing = drawings.emplace_back(Columns(part, spacing).drawing());
        area += (drawing.width + spacing.column) * (drawing.height + spacing.row);
        shelf_width = std::max(shelf_width, drawing.width);
    }
    shelf_width = std::max(shelf_width, std::sqrt(area * 1.6F));

    Drawing whole;
    std::vector<Centre> corners;
    Centre next;
    for (const Drawing& drawing : drawings) {
        if (next.x + drawing.width > shelf_width) next = {0, whole.height + spacing.row};
        corners.push_back(next);
        whole.width = std::max(whole.width, next.x + drawing.width);
        whole.height = std::max(whole.height, next.y + drawing.height);
        next.x += drawing.width + spacing.column;
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        const Centre inside = drawings[component[node]].centres[parts.index_in_part[node]];
        whole.centres.push_back(
            {corners[component[node]].x + inside.x, corners[component[node]].y + inside.y});
    }
    return whole;
}

}  // namespace

std::vector<Centre> arrange(std::span<const Node> nodes, std::span<const Edge> edges,
                            const Spacing& spacing) {
    const Graph graph{{nodes.begin(), nodes.end()}, {edges.begin(), edges.end()}};
    std::map<std::uint32_t, std::uint32_t> block_of_group;
    Indices block_of;
    std::uint32_t count = 0;
    for (const Node& node : nodes) {
        block_of.push_back(
            node.group == kNoGroup ? count : block_of_group.try_emplace(node.group, count).first->second);
        if (block_of.back() == count) ++count;
    }

    const Parts blocks = split(graph, block_of, count);
    std::vector<Drawing> insides;
    Graph outer;
    for (const Graph& block : blocks.graphs) {
        Drawing& inside = insides.emplace_back(draw_ungrouped(block, spacing));
        const bool framed = block.nodes.front().group != kNoGroup;
        const float margin = framed ? spacing.frame : 0;
        const float title = framed ? spacing.frame_title : 0;
        outer.nodes.push_back({inside.width + 2 * margin, inside.height + 2 * margin + title});
        for (Centre& centre : inside.centres) {
            centre = {centre.x - inside.width / 2, centre.y - inside.height / 2 + title / 2};
        }
    }
    for (const auto [from, to] : edges) outer.edges.push_back({block_of[from], block_of[to]});

    const Drawing whole = draw_ungrouped(outer, spacing);
    std::vector<Centre> centres;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const Centre block = whole.centres[block_of[node]];
        const Centre inside = insides[block_of[node]].centres[blocks.index_in_part[node]];
        centres.push_back({block.x + inside.x, block.y + inside.y});
    }
    return centres;
}

}  // namespace ovenbird::layout
