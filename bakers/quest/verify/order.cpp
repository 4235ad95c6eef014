// Two heuristics: a sweep that keeps the frontier small, after Sloan (1986), and FORCE (Aloul, Markov and
// Sakallah, 2003). The first suits chains of regions; the second suits nets of counters.
#include "bakers/quest/verify/order.h"

#include <cmath>
#include <numeric>
#include <set>

namespace ovenbird::verify {
namespace {

using Vertices = std::vector<std::uint32_t>;

constexpr std::size_t kMaxClique = 24;
constexpr std::size_t kStartsPerComponent = 4;
constexpr int kForceRounds = 24;

void sort_unique(auto& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// The variables other than the shared ones, joined where a transition touches both.
class Graph {
public:
    Graph(const Model& model, const Structure& structure, Budget& budget)
        : budget_(budget),
          neighbours_(structure.variables.size()),
          edges_of_(structure.variables.size()),
          position_(structure.variables.size()),
          sweep_(structure.variables.size()) {
        std::vector<Vertices> edges;
        for (const Rule& rule : model.transitions) {
            Vertices edge;
            for (const Effect& effect : rule) {
                const std::uint32_t v = structure.variable_of[effect.place];
                if (!structure.variables[v].shared) edge.push_back(v);
            }
            sort_unique(edge);
            if (edge.size() > 1 && edge.size() <= kMaxClique) edges.push_back(std::move(edge));
        }
        sort_unique(edges);
        edges_ = std::move(edges);
        for (std::uint32_t e = 0; e < edges_.size(); ++e) {
            for (const std::uint32_t v : edges_[e]) {
                edges_of_[v].push_back(e);
                for (const std::uint32_t w : edges_[e]) {
                    if (w != v) neighbours_[v].push_back(w);
                }
            }
        }
        for (Vertices& list : neighbours_) sort_unique(list);
    }

    /// The component of `start`, nearest first.
    Vertices spread_from(std::uint32_t start) {
        Vertices found{start};
        sweep_[start].seen_in = ++search_;
        for (std::size_t i = 0; i < found.size(); ++i) {
            budget_.spend(1 + neighbours_[found[i]].size() / 4);
            for (const std::uint32_t w : neighbours_[found[i]]) {
                if (std::exchange(sweep_[w].seen_in, search_) != search_) found.push_back(w);
            }
        }
        return found;
    }

    /// Always places next the vertex that adds least to the frontier, and among equals the one met last.
    Order sweep(const Vertices& component, std::uint32_t start) {
        for (const std::uint32_t v : component) {
            const auto degree = static_cast<int>(neighbours_[v].size());
            sweep_[v] = {.unplaced = degree, .unmet = degree};
        }
        std::set<std::tuple<int, int, std::uint32_t>> queue;
        const auto key = [&](std::uint32_t v) {
            const SweepState& state = sweep_[v];
            return std::tuple(2 * (state.unplaced > 0 ? 1 : 0) - 2 * state.closes + state.unmet,
                              -state.met_at, v);
        };
        const auto update = [&](std::uint32_t v, auto change) {
            budget_.spend(2);
            const bool queued = queue.erase(key(v)) > 0;
            change(sweep_[v]);
            if (queued) queue.insert(key(v));
        };
        Order order;
        const auto meet = [&](std::uint32_t v) {
            if (sweep_[v].met_at != 0) return;
            sweep_[v].met_at = static_cast<int>(order.size()) + 1;
            queue.insert(key(v));
            for (const std::uint32_t w : neighbours_[v]) update(w, [](SweepState& state) { --state.unmet; });
        };
        const auto credit_last_neighbour = [&](std::uint32_t v) {
            if (!sweep_[v].placed || sweep_[v].unplaced != 1) return;
            for (const std::uint32_t w : neighbours_[v]) {
                if (!sweep_[w].placed) update(w, [](SweepState& state) { ++state.closes; });
            }
        };
        meet(start);
        while (!queue.empty()) {
            const std::uint32_t v = std::get<2>(queue.extract(queue.begin()).value());
            sweep_[v].placed = true;
            order.push_back(v);
            credit_last_neighbour(v);
            for (const std::uint32_t w : neighbours_[v]) {
                update(w, [](SweepState& state) { --state.unplaced; });
                meet(w);
                credit_last_neighbour(w);
            }
        }
        return order;
    }

    /// Moves each vertex to the centre of its transitions, again and again.
    Order force(Order order) {
        Order best = order;
        double best_span = span(order);
        std::vector<std::pair<double, std::uint32_t>> pulled;
        for (int round = 0; round < kForceRounds; ++round) {
            pulled.clear();
            for (const std::uint32_t v : order) {
                double sum = 0;
                for (const std::uint32_t e : edges_of_[v]) {
                    double centre = 0;
                    for (const std::uint32_t w : edges_[e]) centre += position_[w];
                    sum += centre / static_cast<double>(edges_[e].size());
                }
                pulled.emplace_back(sum / static_cast<double>(edges_of_[v].size()), v);
            }
            std::ranges::stable_sort(pulled, {}, &std::pair<double, std::uint32_t>::first);
            if (std::ranges::equal(order, pulled, {}, {}, &std::pair<double, std::uint32_t>::second)) break;
            for (std::size_t i = 0; i < order.size(); ++i) order[i] = pulled[i].second;
            if (const double now = span(order); now < best_span) {
                best_span = now;
                best = order;
            }
        }
        return best;
    }

    /// The levels that all transitions cross, summed.
    double span(const Order& order) {
        place(order);
        double total = 0;
        for (const std::uint32_t v : order) {
            budget_.spend(1 + edges_of_[v].size());
            for (const std::uint32_t e : edges_of_[v]) {
                if (edges_[e].front() != v) continue;
                const auto [top, bottom] =
                    std::ranges::minmax(edges_[e], {}, [&](std::uint32_t w) { return position_[w]; });
                total += position_[bottom] - position_[top];
            }
        }
        return total;
    }

    /// An estimate of the nodes: each variable that a cut must remember doubles them.
    double width(const Order& order) {
        place(order);
        std::vector<int> above(order.size() + 1);
        std::vector<int> below(order.size() + 1);
        for (const std::uint32_t v : order) {
            budget_.spend(1 + neighbours_[v].size() / 4);
            const auto [first, last] =
                std::ranges::minmax(neighbours_[v], {}, [&](std::uint32_t w) { return position_[w]; });
            ++above[position_[v]];
            --above[std::max(position_[v], position_[last])];
            ++below[std::min(position_[v], position_[first])];
            --below[position_[v]];
        }
        std::partial_sum(above.begin(), above.end(), above.begin());
        std::partial_sum(below.begin(), below.end(), below.begin());
        double total = 0;
        for (std::size_t cut = 0; cut < order.size(); ++cut)
            total += std::ldexp(1.0, std::min({above[cut], below[cut], 900}));
        return total;
    }

private:
    struct SweepState {
        int unplaced = 0;  ///< Neighbours.
        int unmet = 0;     ///< Neighbours that are neither placed nor queued.
        int closes = 0;    ///< Placed neighbours that wait for this vertex alone.
        int met_at = 0;
        bool placed = false;
        std::uint32_t seen_in = 0;
    };

    void place(const Order& order) {
        for (std::uint32_t i = 0; i < order.size(); ++i) position_[order[i]] = i;
    }

    Budget& budget_;
    std::vector<Vertices> edges_;
    std::vector<Vertices> neighbours_;
    std::vector<Vertices> edges_of_;
    Vertices position_;
    std::vector<SweepState> sweep_;
    std::uint32_t search_ = 0;
};

/// The narrowest and the shortest order found for one component.
std::pair<Order, Order> order_component(Graph& graph, const Vertices& component) {
    if (component.size() <= 2) return {component, component};
    const Vertices from_one_end = graph.spread_from(component.back());
    Vertices starts{component.back()};
    for (std::size_t i = 1; i < kStartsPerComponent; ++i) {
        starts.push_back(from_one_end[(from_one_end.size() - 1) / i]);
    }
    sort_unique(starts);
    std::vector<Order> orders;
    for (const std::uint32_t start : starts) {
        orders.push_back(graph.sweep(component, start));
        orders.push_back(graph.force(orders.back()));
    }
    return {std::ranges::min(orders, {}, [&](const Order& order) { return graph.width(order); }),
            std::ranges::min(orders, {}, [&](const Order& order) { return graph.span(order); })};
}

}  // namespace

std::vector<Order> promising_orders(const Model& model, const Structure& structure, Budget& budget) {
    Graph graph(model, structure, budget);
    Order narrow;
    Order short_spans;
    Order shared;
    std::vector<bool> done(structure.variables.size());
    for (std::uint32_t v = 0; v < done.size(); ++v) {
        if (structure.variables[v].shared) shared.push_back(v);
        if (structure.variables[v].shared || done[v]) continue;
        const Vertices component = graph.spread_from(v);
        for (const std::uint32_t w : component) done[w] = true;
        const auto [first, second] = order_component(graph, component);
        narrow.insert(narrow.end(), first.begin(), first.end());
        short_spans.insert(short_spans.end(), second.begin(), second.end());
    }
    // At the bottom, a shared variable leaves each transition's top level where its other places are, and
    // saturation keeps its locality.
    std::vector<Order> orders;
    for (Order order : {narrow, Order(narrow.rbegin(), narrow.rend()), short_spans,
                        Order(short_spans.rbegin(), short_spans.rend())}) {
        order.insert(order.end(), shared.begin(), shared.end());
        if (std::ranges::count(orders, order) == 0) orders.push_back(std::move(order));
    }
    return orders;
}

}  // namespace ovenbird::verify
