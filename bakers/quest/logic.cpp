#include "bakers/quest/logic.h"

#include <algorithm>
#include <utility>

namespace ovenbird::quest {
namespace {

using petri::Bound;
using petri::Condition;
using petri::Goal;

/// One bound for each place, or nothing when they contradict each other.
std::optional<Condition> merged(Condition bounds) {
    std::ranges::sort(bounds, {}, &Bound::place);
    Condition result;
    for (const Bound& bound : bounds) {
        if (result.empty() || result.back().place != bound.place) result.push_back(bound);
        Bound& both = result.back();
        both.at_least = std::max(both.at_least, bound.at_least);
        both.at_most = std::min(both.at_most, bound.at_most);
        if (both.at_least > both.at_most) return std::nullopt;
    }
    return result;
}

bool implies(const Condition& strict, const Condition& loose) {
    auto own = strict.begin();
    return std::ranges::all_of(loose, [&](const Bound& bound) {
        while (own != strict.end() && own->place < bound.place) ++own;
        return own != strict.end() && own->place == bound.place && own->at_least >= bound.at_least &&
               own->at_most <= bound.at_most;
    });
}

}  // namespace

Goal Logic::between(petri::PlaceIndex place, petri::Tokens at_least, petri::Tokens at_most) {
    if (at_least > at_most) return {};
    if (at_least == 0 && at_most == petri::kMaxTokens) return always();
    return {{{place, at_least, at_most}}};
}

Goal Logic::all(const std::vector<Goal>& parts) {
    Condition common;
    for (const Goal& part : parts) {
        if (part.size() == 1) common.insert(common.end(), part.front().begin(), part.front().end());
    }
    Goal result;
    add(result, std::move(common));
    for (const Goal& part : parts) {
        if (part.size() == 1) continue;
        for (const Condition& earlier : std::exchange(result, {})) {
            for (Condition both : part) {
                both.insert(both.end(), earlier.begin(), earlier.end());
                add(result, std::move(both));
            }
            if (overflow_) return {};
        }
    }
    return result;
}

Goal Logic::any(const std::vector<Goal>& parts) {
    Goal result;
    for (const Goal& part : parts) {
        for (const Condition& alternative : part) add(result, alternative);
    }
    return result;
}

Goal Logic::negation(const Goal& goal) {
    std::vector<Goal> failures;
    for (const Condition& alternative : goal) {
        Goal& failure = failures.emplace_back();
        for (const Bound& bound : alternative) {
            if (bound.at_least > 0) add(failure, {{bound.place, 0, bound.at_least - 1}});
            if (bound.at_most < petri::kMaxTokens) add(failure, {{bound.place, bound.at_most + 1}});
        }
    }
    return all(failures);
}

bool Logic::take_overflow() {
    return std::exchange(overflow_, false);
}

void Logic::add(Goal& goal, Condition alternative) {
    if (overflow_) return;
    std::optional<Condition> added = merged(std::move(alternative));
    if (!added || std::ranges::any_of(goal, [&](const Condition& kept) { return implies(*added, kept); }))
        return;
    std::erase_if(goal, [&](const Condition& kept) { return implies(kept, *added); });
    goal.push_back(std::move(*added));
    overflow_ = goal.size() > kMaxAlternatives;
}

}  // namespace ovenbird::quest
