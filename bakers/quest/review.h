// Puts the designer's questions to the verifier, and gives the answers in the designer's words.
#pragma once

#include "bakers/quest/campaign.h"
#include "bakers/quest/verify/verify.h"

namespace ovenbird::quest {

/// A problem, with the firings that show it.
struct Finding {
    Diagnostic diagnostic;
    std::vector<petri::TransitionIndex> trace;  ///< From a new game. May be empty.
    std::vector<petri::TransitionIndex> loop;   ///< After the trace, for a place that grows for ever.
};

/// All numbers are indices of Campaign::elements.
struct QuestOrder {
    struct Pair {
        std::uint32_t first;
        std::uint32_t second;

        auto operator<=>(const Pair&) const = default;
    };

    std::vector<std::uint32_t> mandatory;  ///< No good ending comes without completing these.
    std::vector<std::uint32_t> optional;
    std::vector<std::uint32_t> undecided;
    /// The second cannot start until the first is over. Pairs that follow from others are left out.
    std::vector<Pair> before;
    std::vector<Pair> beside;    ///< Quests of one level that can be under way at once.
    bool pairs_complete = true;  ///< False when the limits left some pairs undecided.
};

struct Review {
    /// The verdict and its trace, states, unbounded places, dead transitions, and a walkthrough to a good
    /// ending.
    verify::Report report;
    std::vector<std::uint32_t> dead_steps;  ///< Steps and plain transitions that can never be done.
    QuestOrder order;
    std::vector<Finding> findings;  ///< An error among them fails a bake.
};

/// Everything that a bake proves. What is not yet answered when `progress` cancels stays unknown.
/// `on_verdict` gets the soft-lock verdict as soon as it is known, since the rest takes longer.
Review review(const Campaign& campaign, const verify::Limits& limits, Progress& progress,
              const std::function<void(const Review&)>& on_verdict = {});

QuestOrder order_of_quests(const Campaign& campaign, const verify::Limits& limits, Progress& progress);

/// The keys mandatory, optional, before and beside, by id. Empty for a campaign with no quests.
json::Object report_of(const Campaign& campaign, const QuestOrder& order);

/// What a bake records in the asset, for `info`.
json::Object report_of(const Campaign& campaign, const Review& review);

}  // namespace ovenbird::quest
