// What the arcs alone say about a model: which places move together, and which cannot grow for ever.
#pragma once

#include "bakers/quest/verify/model.h"

namespace ovenbird::verify {

/// Places that share one level of a decision diagram, such as the stages of one quest.
struct Variable {
    std::vector<std::uint32_t> places;  ///< Sorted.
    /// Has few values whatever the other places do. Otherwise it is a single place, a counter.
    bool finite = false;
    /// Changed together with many other variables, as gold is.
    bool shared = false;
};

struct Structure {
    Structure(const Model& model, Budget& budget);

    Incidence incidence;
    std::vector<Variable> variables;
    std::vector<std::uint32_t> variable_of;  ///< By place.
    std::vector<Tokens> ceiling;             ///< By place: never passed. kMaxTokens for a counter.
    std::vector<bool> bounded;               ///< By place. False when the arcs do not tell.
    std::vector<bool> may_recur;             ///< By transition: not shown to fire only finitely often.
};

/// The places that most likely made a proof too hard, as indices into the net and the worst first.
std::vector<PlaceIndex> places_to_blame(const Model& model);

}  // namespace ovenbird::verify
