// A net and a goal as the engines see them, and the ways to make them smaller without changing an answer.
#pragma once

#include "bakers/quest/verify/budget.h"

namespace ovenbird::verify {

using petri::Effect;
using petri::kMaxTokens;
using petri::Marking;
using petri::Tokens;

/// Effects in order of place: a transition, or a condition when it changes nothing.
using Rule = std::vector<Effect>;
/// Firings, as indices into a model's transitions.
using Path = std::vector<std::uint32_t>;

struct Model {
    Marking initial;
    std::vector<Rule> transitions;
    std::vector<Rule> goal;  ///< Holds when any of these is enabled.
    /// The last so many transitions stand for parts of the net that were cut away. They may fire at any time,
    /// but no way to the goal may count on them.
    std::uint32_t intrusions = 0;
    std::vector<PlaceIndex> place_in_net;
    std::vector<TransitionIndex> transition_in_net;

    std::uint32_t place_count() const { return static_cast<std::uint32_t>(initial.size()); }
    std::uint32_t transition_count() const { return static_cast<std::uint32_t>(transitions.size()); }
    /// The work of one pass over it.
    std::uint64_t size() const;
    bool at_goal(const Marking& marking) const;
    Trace trace_in_net(const Path& path, bool shortest) const;
};

/// Which transitions touch each place.
struct Incidence {
    explicit Incidence(const Model& model);

    std::vector<std::vector<std::uint32_t>> producers;
    std::vector<std::vector<std::uint32_t>> consumers;
    std::vector<std::vector<std::uint32_t>> testers;  ///< Those whose being enabled depends on it.

    std::size_t changer_count(std::uint32_t place) const {
        return producers[place].size() + consumers[place].size();
    }
};

inline bool has_ceiling(const Effect& effect) {
    return effect.at_most < kMaxTokens;
}
inline bool is_test(const Effect& effect) {
    return effect.at_least > 0 || has_ceiling(effect);
}

/// Null when the rule does not touch the place.
const Effect* effect_on(const Rule& rule, std::uint32_t place);
/// The condition that enables a transition.
Rule guard_of(const Rule& transition);
/// Fires an enabled transition.
void fire(const Model& model, std::uint32_t transition, Marking& marking, Budget& budget);

/// Places and transitions are sorted by id, so no answer depends on the order of a file. It has no goal yet.
Model model_of(const petri::Net& net);
/// A goal over the net's places as one over the model's, which must have them all.
std::vector<Rule> goal_in(const Model& model, const petri::Goal& goal);

/// Drops the transitions marked in `banned`, and those that a pass over the range of each place shows dead.
/// Ends of the goal that can never hold are dropped too.
Model pruned(const Model& model, std::vector<bool> banned = {});

/// Keeps the places of the goal, every transition that changes a kept place, and every place
/// that such a transition tests. The kept places behave exactly as before, and a path of the slice is one of
/// the whole.
///
/// A transition marked in `unreliable` is kept only as an intrusion, and brings no places with it.
Model sliced(const Model& model, const std::vector<bool>& unreliable = {});

}  // namespace ovenbird::verify
