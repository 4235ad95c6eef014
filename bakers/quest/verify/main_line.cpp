#include "bakers/quest/verify/main_line.h"

#include <set>

#include "bakers/quest/verify/race.h"

namespace ovenbird::verify {
namespace {

/// The transitions that touch a shared counter only as side quests do: the goal needs them for nothing else,
/// and they are no income that can be earned again and again.
std::vector<bool> side_dealings(const Model& slice, const Structure& structure, Budget& budget) {
    const auto is_shared = [&](const Effect& e) {
        return structure.variables[structure.variable_of[e.place]].shared;
    };
    std::set<std::pair<std::uint32_t, std::uint32_t>> spends;
    for (const Rule& rule : slice.transitions) {
        for (const Effect& paid : rule) {
            if (!is_shared(paid) || paid.change >= 0) continue;
            for (const Effect& own : rule) {
                if (!is_shared(own) && own.change != 0)
                    spends.emplace(structure.variable_of[own.place], paid.place);
            }
        }
    }
    std::vector<bool> is_side(slice.transitions.size());
    for (std::uint32_t t = 0; t < slice.transition_count(); ++t) {
        const Rule& rule = slice.transitions[t];
        const auto is_income = [&](const Effect& earned) {
            const auto refunds = [&](const Effect& own) {
                return spends.contains({structure.variable_of[own.place], earned.place});
            };
            return is_shared(earned) && earned.change > 0 && structure.may_recur[t] &&
                   std::ranges::none_of(rule, refunds);
        };
        const auto deals = [&](const Effect& e) { return is_shared(e) && e.change != 0; };
        is_side[t] = std::ranges::any_of(rule, deals) && std::ranges::none_of(rule, is_income);
    }
    // One that changes another kept place is part of the main line after all.
    for (bool grew = true; grew;) {
        const Model core = sliced(slice, is_side);
        const std::set<PlaceIndex> kept(core.place_in_net.begin(), core.place_in_net.end());
        const auto changes_core = [&](const Effect& e) {
            return e.change != 0 && !is_shared(e) && kept.contains(slice.place_in_net[e.place]);
        };
        grew = false;
        for (std::uint32_t t = 0; t < slice.transition_count(); ++t) {
            if (!is_side[t] || std::ranges::none_of(slice.transitions[t], changes_core)) continue;
            is_side[t] = false;
            grew = true;
        }
        budget.spend(slice.size());
    }
    return is_side;
}

}  // namespace

bool main_line_suffices(const Model& slice, const Structure& structure, Budget& budget) {
    if (std::ranges::none_of(structure.variables, &Variable::shared)) return false;
    const Model core = sliced(slice, side_dealings(slice, structure, budget));
    if (core.intrusions == 0) return false;
    const Structure core_structure(core, budget);
    bool suffices = false;
    Race(core, core_structure, Race::Entrants::all, budget).run(budget.left(), [&](Space& space) {
        const Node goal = space.enabling(space.markings(), core.goal, Sense::must);
        suffices = space.leading_to(goal, {Sense::must}).node == space.markings();
        return true;
    });
    return suffices;
}

}  // namespace ovenbird::verify
