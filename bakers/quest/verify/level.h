// One level of a decision diagram: the values of a variable, and what transitions do to them.
#pragma once

#include <map>

#include "bakers/quest/verify/marking_table.h"

namespace ovenbird::verify {

/// A counter that passes its cap takes an *open* value, "k or more". A test of one may pass without being
/// sure to. So proofs come in two senses, which bound the truth from both sides and agree when no value is
/// open.
enum class Sense : std::uint8_t { may, must };

class Level {
public:
    struct Move {
        static constexpr std::uint32_t kBlocked = ~std::uint32_t{0};

        std::uint32_t to = kBlocked;
        bool sure = false;

        bool allowed(Sense sense) const { return to != kBlocked && (sure || sense == Sense::may); }
    };

    /// The initial marking is value 0. Only a single place can have a cap below kMaxTokens.
    Level(std::vector<std::uint32_t> places, const Marking& initial, Tokens cap, Budget& budget);

    const std::vector<std::uint32_t>& places() const { return places_; }
    std::uint32_t value_count() const { return values_.size(); }
    std::span<const Tokens> tokens(std::uint32_t value) const { return values_[value].first(places_.size()); }
    bool is_open(std::uint32_t value) const { return values_[value].back() != 0; }
    bool has_open_values() const { return !open_values_.empty(); }
    /// A value that covers the marking. There is one for each reachable marking.
    std::uint32_t value_of(const Marking& marking);

    /// Numbers the part of a rule that falls on this level. Equal parts get the same number.
    std::uint32_t action_of(const Rule& part);

    /// Values are discovered as moves lead to them.
    Move move(std::uint32_t action, std::uint32_t value) {
        const std::vector<Move>& moves = actions_[action].moves;
        return value < moves.size() && (moves[value].to != Move::kBlocked || moves[value].sure)
                   ? moves[value]
                   : find_move(action, value);
    }
    /// Discovers every value that any sequence of actions leads to.
    void discover_all();

    /// The values known at the first call that the action takes to `value`.
    std::span<const std::uint32_t> sources(std::uint32_t action, std::uint32_t value);

private:
    struct Action {
        Rule rule;  ///< Places are positions in `places_`.
        /// By value. Blocked and unsure stands for not yet worked out.
        std::vector<Move> moves;
        std::vector<std::uint32_t> sources;
        std::vector<std::uint32_t> first_source;  ///< By value, into `sources`.
    };

    Move find_move(std::uint32_t action, std::uint32_t value);
    Move apply(const Rule& rule, std::uint32_t value);
    std::uint32_t intern_row();

    std::vector<std::uint32_t> places_;
    Tokens cap_;
    Budget& budget_;
    Lease lease_;
    MarkingTable values_;  ///< The tokens, then 1 for an open value.
    std::map<Tokens, std::uint32_t> open_values_;
    std::vector<Action> actions_;
    std::map<std::vector<std::int64_t>, std::uint32_t> action_numbers_;
    Marking row_;
};

}  // namespace ovenbird::verify
