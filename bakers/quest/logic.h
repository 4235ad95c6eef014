// And, or and not on conditions that are kept as lists of alternatives (disjunctive normal form).
#pragma once

#include "formats/petri/net.h"

namespace ovenbird::quest {

inline constexpr std::size_t kMaxAlternatives = 256;

/// Results hold no alternative that is impossible or that another covers, and their bounds are in order of
/// place. Operands must be such results too.
class Logic {
public:
    static petri::Goal always() { return {{}}; }
    static petri::Goal between(petri::PlaceIndex place, petri::Tokens at_least,
                               petri::Tokens at_most = petri::kMaxTokens);

    petri::Goal all(const std::vector<petri::Goal>& parts);
    petri::Goal any(const std::vector<petri::Goal>& parts);
    petri::Goal negation(const petri::Goal& goal);

    /// Whether a result since the last call had more than kMaxAlternatives, and so is wrong.
    bool take_overflow();

private:
    void add(petri::Goal& goal, petri::Condition alternative);

    bool overflow_ = false;
};

}  // namespace ovenbird::quest
