#include "bakers/quest/verify/breadth_first.h"

#include <numeric>

namespace ovenbird::verify {
namespace {

Count exactly(std::uint64_t number) {
    return {Count::Kind::exact, std::to_string(number)};
}

/// Markings are numbered by their distance from the initial one, so the first with a property is a nearest.
class StateGraph {
public:
    StateGraph(const Model& model, bool keep_edges, Budget& budget)
        : fired(model.transitions.size()),
          budget_(budget),
          lease_(budget),
          markings_(model.place_count(), budget) {
        add(model.initial, {});
        Marking marking;
        Marking next;
        for (std::uint32_t from = 0; from < size(); ++from) {
            markings_.copy(from, marking);
            budget.spend(1 + (model.transitions.size() + model.goal.size()) / 4);
            const std::uint64_t edges_before = edge_count;
            for (std::uint32_t t = 0; t < model.transition_count(); ++t) {
                if (!petri::is_enabled(model.transitions[t], marking)) continue;
                next = marking;
                fire(model, t, next, budget);
                const std::uint32_t to = add(next, {from, t});
                fired[t] = true;
                ++edge_count;
                if (!keep_edges) continue;
                lease_.reserve(edges_, 1);
                edges_.push_back({from, last_edge_into_[to]});
                last_edge_into_[to] = static_cast<std::uint32_t>(edges_.size());
            }
            has_deadlock = has_deadlock || edge_count == edges_before;
        }
    }

    std::uint32_t size() const { return markings_.size(); }
    Path path(std::uint32_t index) const { return path_to(arrivals_, index); }

    /// The markings that enable any of the rules, nearest first.
    std::vector<std::uint32_t> enabling(std::span<const Rule> rules) const {
        std::vector<std::uint32_t> found;
        Marking marking;
        for (std::uint32_t i = 0; i < size(); ++i) {
            markings_.copy(i, marking);
            const auto holds = [&](const Rule& rule) { return petri::is_enabled(rule, marking); };
            if (std::ranges::any_of(rules, holds)) found.push_back(i);
        }
        return found;
    }

    /// The nearest marking that leads to none of `targets`.
    std::optional<std::uint32_t> first_cut_off_from(std::vector<std::uint32_t> targets) const {
        budget_.spend(size() + edges_.size());
        std::vector<bool> leads(size());
        for (const std::uint32_t target : targets) leads[target] = true;
        while (!targets.empty()) {
            const std::uint32_t to = targets.back();
            targets.pop_back();
            for (std::uint32_t e = last_edge_into_[to]; e != 0; e = edges_[e - 1].earlier) {
                const std::uint32_t from = edges_[e - 1].from;
                if (!leads[from]) targets.push_back(from);
                leads[from] = true;
            }
        }
        const auto first = std::find(leads.begin(), leads.end(), false);
        if (first == leads.end()) return std::nullopt;
        return static_cast<std::uint32_t>(first - leads.begin());
    }

    std::vector<bool> fired;
    std::uint64_t edge_count = 0;
    std::uint64_t max_tokens = 0;
    std::uint64_t max_total_tokens = 0;
    bool has_deadlock = false;

private:
    struct Edge {
        std::uint32_t from;
        std::uint32_t earlier;  ///< The previous edge into the same marking, counted from 1.
    };

    std::uint32_t add(const Marking& marking, Arrival arrival) {
        const auto [index, is_new] = markings_.insert(marking);
        if (!is_new) return index;
        lease_.reserve(arrivals_, 1);
        lease_.reserve(last_edge_into_, 1);
        arrivals_.push_back(arrival);
        last_edge_into_.push_back(0);
        for (const Tokens tokens : marking) max_tokens = std::max<std::uint64_t>(max_tokens, tokens);
        max_total_tokens =
            std::max(max_total_tokens, std::accumulate(marking.begin(), marking.end(), std::uint64_t{0}));
        return index;
    }

    Budget& budget_;
    Lease lease_;
    MarkingTable markings_;
    std::vector<Arrival> arrivals_;
    std::vector<std::uint32_t> last_edge_into_;
    std::vector<Edge> edges_;
};

}  // namespace

void answer_by_listing(const Model& model, const Questions& questions, Budget& budget, Report& report) {
    const StateGraph graph(model, questions.soft_lock || questions.live, budget);
    Report result = report;
    if (questions.states) result.states = exactly(graph.size());
    if (questions.edges) result.edges = exactly(graph.edge_count);
    if (questions.max_tokens) result.max_tokens = exactly(graph.max_tokens);
    if (questions.max_total_tokens) result.max_total_tokens = exactly(graph.max_total_tokens);
    if (questions.deadlock) result.deadlock = verdict_of(graph.has_deadlock);
    if (questions.live) {
        result.live = verdict_of(std::ranges::none_of(model.transitions, [&](const Rule& transition) {
            return graph.first_cut_off_from(graph.enabling({&transition, 1})).has_value();
        }));
    }
    if (questions.soft_lock) {
        const std::optional<std::uint32_t> locked = graph.first_cut_off_from(graph.enabling(model.goal));
        result.soft_lock = verdict_of(locked.has_value());
        if (locked) result.trace = model.trace_in_net(graph.path(*locked), true);
    }
    if (questions.walkthrough) {
        const std::vector<std::uint32_t> endings = graph.enabling(model.goal);
        result.finishable = verdict_of(!endings.empty());
        if (!endings.empty()) result.walkthrough = model.trace_in_net(graph.path(endings.front()), true);
    }
    if (questions.dead_transitions) {
        result.undecided_transitions.clear();
        result.dead_transitions.clear();
        for (std::uint32_t t = 0; t < model.transition_count(); ++t) {
            if (!graph.fired[t]) result.dead_transitions.push_back(model.transition_in_net[t]);
        }
    }
    if (questions.unbounded_places) result.undecided_places.clear();
    report = std::move(result);
}

}  // namespace ovenbird::verify
