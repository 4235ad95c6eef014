#include "bakers/quest/verify/measure.h"

#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

namespace ovenbird::verify {
namespace {

/// Counting paths takes only addition.
class Natural {
public:
    explicit Natural(std::uint64_t small = 0) : digits_{small} {}

    void add(const Natural& other) {
        digits_.resize(std::max(digits_.size(), other.digits_.size()));
        std::uint64_t carry = 0;
        for (std::size_t i = 0; i < digits_.size(); ++i) {
            digits_[i] += carry + (i < other.digits_.size() ? other.digits_[i] : 0);
            carry = digits_[i] >= kBase ? 1 : 0;
            digits_[i] -= carry * kBase;
        }
        if (carry != 0) digits_.push_back(carry);
    }

    std::size_t bytes() const { return digits_.size() * sizeof(std::uint64_t); }

    std::string decimal() const {
        return fmt::format("{}{:018}", digits_.back(), fmt::join(digits_.rbegin() + 1, digits_.rend(), ""));
    }

private:
    static constexpr std::uint64_t kBase = 1'000'000'000'000'000'000;

    std::vector<std::uint64_t> digits_;  ///< The least significant first.
};

std::vector<std::vector<Space::Chain>> guards_by_top(Space& space) {
    std::vector<std::vector<Space::Chain>> guards(space.level_count() + 1);
    for (const Rule& rule : space.model().transitions) {
        const Space::Chain guard = space.chain_of(guard_of(rule));
        guards[space.top_of(guard)].push_back(guard);
    }
    return guards;
}

class Counter {
public:
    Counter(Space& space, Budget& budget) : space_(space), budget_(budget), lease_(budget) {
        states_.emplace(kEmpty, 0);
        states_.emplace(kTerminal, 1);
    }

    const Natural& states(Node set) {
        if (const auto known = states_.find(set); known != states_.end()) return known->second;
        Natural total;
        for (const Edge& edge : space_.forest().edges(set)) add(total, states(edge.to.node));
        return keep(states_, set, std::move(total));
    }

    const Natural& edges() {
        guards_ = guards_by_top(space_);
        edges_.emplace(kTerminal, guards_.back().size());
        return edges(0, space_.markings());
    }

private:
    using Table = std::unordered_map<Node, Natural>;

    const Natural& edges(std::uint32_t level, Node set) {
        if (const auto known = edges_.find(set); known != edges_.end()) return known->second;
        Natural total;
        for (const Edge& edge : space_.forest().edges(set)) add(total, edges(level + 1, edge.to.node));
        for (const Space::Chain guard : guards_[level])
            add(total, states(space_.select(level, set, guard, Sense::may)));
        return keep(edges_, set, std::move(total));
    }

    void add(Natural& total, const Natural& more) {
        budget_.spend(1 + more.bytes() / 128);
        total.add(more);
    }

    const Natural& keep(Table& table, Node set, Natural count) {
        constexpr std::size_t kEntryBytes = 80;
        lease_.add(kEntryBytes + count.bytes());
        return table.emplace(set, std::move(count)).first->second;
    }

    Space& space_;
    Budget& budget_;
    Lease lease_;
    Table states_;
    Table edges_;
    std::vector<std::vector<Space::Chain>> guards_;
};

}  // namespace

std::string count_states(Space& space, Budget& budget) {
    return Counter(space, budget).states(space.markings()).decimal();
}

std::string count_edges(Space& space, Budget& budget) {
    return Counter(space, budget).edges().decimal();
}

Marking peak_tokens(Space& space) {
    Marking peak(space.model().place_count());
    const std::vector<std::vector<Node>> layers = space.forest().layers(space.markings());
    for (std::size_t l = 0; l < layers.size(); ++l) {
        const Level& level = space.level(l);
        for (const Node node : layers[l]) {
            for (const Edge& edge : space.forest().edges(node)) {
                const std::span<const Tokens> tokens = level.tokens(edge.value);
                for (std::size_t i = 0; i < tokens.size(); ++i) {
                    peak[level.places()[i]] = std::max(peak[level.places()[i]], tokens[i]);
                }
            }
        }
    }
    return peak;
}

std::uint64_t peak_total_tokens(Space& space) {
    std::unordered_map<Node, std::uint64_t> most{{kTerminal, 0}};
    const std::vector<std::vector<Node>> layers = space.forest().layers(space.markings());
    for (std::size_t l = layers.size(); l-- > 0;) {
        for (const Node node : layers[l]) {
            std::uint64_t best = 0;
            for (const Edge& edge : space.forest().edges(node)) {
                const std::span<const Tokens> tokens = space.level(l).tokens(edge.value);
                best = std::max(best, std::accumulate(tokens.begin(), tokens.end(), most[edge.to.node]));
            }
            most[node] = best;
        }
    }
    return most[space.markings()];
}

std::vector<bool> ever_enabled(Space& space) {
    const std::vector<std::vector<Node>> layers = space.forest().layers(space.markings());
    std::vector<bool> enabled;
    for (const Rule& rule : space.model().transitions) {
        const Space::Chain guard = space.chain_of(guard_of(rule));
        const std::uint32_t top = space.top_of(guard);
        enabled.push_back(guard == Space::kEnd || std::ranges::any_of(layers[top], [&](Node node) {
                              return space.select(top, node, guard, Sense::may) != kEmpty;
                          }));
    }
    return enabled;
}

bool is_live(Space& space) {
    const Node all = space.markings();
    const auto always_leads_to = [&](const Rule& rule) {
        return space.leading_to(space.enabling(all, {&rule, 1}, Sense::may), {}).node == all;
    };
    return std::ranges::all_of(space.model().transitions, always_leads_to);
}

}  // namespace ovenbird::verify
