// The markings of a model as a decision diagram, found by saturation (Ciardo, Lüttgen and Siminiceanu, 2001).
//
// An *exact* space holds the reachable markings. A *loose* one lets each counter and shared variable take any
// of its values, which unties the quests that share it. That gives more markings, but no firing leaves them,
// so a search backwards within them under the true rules still decides what can be reached from the initial
// one.
#pragma once

#include <deque>

#include "bakers/quest/verify/forest.h"
#include "bakers/quest/verify/level.h"
#include "bakers/quest/verify/order.h"

namespace ovenbird::verify {

/// How a search backwards treats transitions.
struct Steps {
    Sense sense = Sense::may;
    bool counted = false;  ///< Each costs 1, so the result holds distances.
};

/// Any call may stop at the budget. Called again, it goes on about where it was.
class Space {
public:
    /// Operations recurse once for each level, and must fit a thread's stack.
    static constexpr std::size_t kMaxLevels = 6000;

    /// `looseness` is 0 for an exact space, and otherwise scales the caps of the counters.
    Space(const Model& model, const Structure& structure, const Order& order, std::uint32_t looseness,
          Budget& budget);

    const Model& model() const { return model_; }
    Forest& forest() { return forest_; }
    const Level& level(std::size_t index) const { return levels_[index]; }
    std::size_t level_count() const { return levels_.size(); }
    bool is_loose() const { return loose_; }
    /// Whether the two senses can differ. Call markings() first.
    bool has_open_values() const;

    Node markings();
    /// The fewest firings to each marking. In a loose space, a lower bound that ignores the loose variables.
    Diagram distances();

    /// The markings of `set` that enable any of the rules.
    Node enabling(Node set, std::span<const Rule> rules, Sense sense);
    /// The markings that enable no transition in the given sense.
    Node disabling_all(Sense sense);
    /// The markings from which `target` can be reached.
    Diagram leading_to(Node target, Steps steps);

    /// The tuple of a reachable marking. The initial one is all zeros.
    std::vector<std::uint32_t> values_of(const Marking& marking);
    /// Updates a tuple after `transition` has led to `marking`.
    void update_values(std::vector<std::uint32_t>& values, std::uint32_t transition, const Marking& marking);
    bool holds_initial(Node set) const;

    /// A rule as a chain of actions down the levels. Equal tails are shared, and so are their cached results.
    using Chain = std::uint32_t;
    static constexpr Chain kEnd = 0;

    Chain chain_of(const Rule& rule, bool relaxed = false);
    /// The first level that a chain touches: level_count() for kEnd.
    std::uint32_t top_of(Chain chain) const { return links_[chain].level; }
    /// The part of a set at `level` that the chain's tests pass.
    Node select(std::uint32_t level, Node set, Chain chain, Sense sense);

private:
    struct Link {
        std::uint32_t level;
        std::uint32_t action;
        Chain next;
        Chain or_else = kEnd;  ///< Another link at the same level, for a chain that stands for several rules.

        auto operator<=>(const Link&) const = default;
    };

    /// The node being saturated at one level. Recursion only goes down, so each level needs just one.
    struct Draft {
        std::vector<Diagram> children;  ///< By value.
        std::vector<std::uint32_t> values;
        std::vector<std::uint32_t> pending;
        std::vector<std::uint8_t> is_pending;
    };

    /// A diagram that is saturated from the bottom up.
    struct Closure {
        Diagram diagram{kTerminal};
        std::size_t levels_done = 0;
    };

    using ChainsByTop = std::vector<std::vector<Chain>>;

    Chain intern(const Link& link);
    std::vector<Link> merge_heads(const std::vector<Chain>& chains);
    ChainsByTop chains_by_top(std::span<const Rule> rules, bool relaxed);
    Draft& start_draft(std::uint32_t level);
    void merge_into(Draft& draft, std::uint32_t value, Diagram child);
    template <class Expand>
    Diagram finish_draft(Draft& draft, Expand expand);

    Diagram saturate_forwards(Closure& closure, bool counted);
    Diagram close_forwards(std::uint32_t level);
    Diagram fire_forwards(std::uint32_t level, Diagram from, Chain chain);
    Diagram close_backwards(std::uint32_t level, Node within);
    Diagram saturate_backwards(std::uint32_t level, Node target, Node within);
    Diagram fire_backwards(std::uint32_t level, Diagram target, Node within, Chain chain);
    Node disabling(std::uint32_t level, Node set, Sense sense, const ChainsByTop& guards);

    const Model& model_;
    bool loose_;
    Budget& budget_;
    Lease lease_;
    Forest forest_;
    std::deque<Level> levels_;
    std::vector<bool> level_is_loose_;
    std::vector<std::uint32_t> level_of_place_;
    std::vector<Link> links_;
    std::map<Link, Chain> chain_numbers_;
    ChainsByTop backward_chains_;
    ChainsByTop forward_chains_;  ///< Without their links at the loose levels.
    std::vector<Draft> drafts_;

    Closure markings_;
    Closure distances_;
    Steps steps_;  ///< Of the saturation that is running.
    std::uint32_t steps_operation_ = 0;
    std::map<CacheKey, Diagram> searches_;
};

}  // namespace ovenbird::verify
