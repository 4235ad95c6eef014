#include "bakers/quest/verify/structure.h"

#include <map>
#include <numeric>
#include <set>

#include "bakers/quest/verify/marking_table.h"

namespace ovenbird::verify {
namespace {

using Places = std::vector<std::uint32_t>;

constexpr std::size_t kMaxPlacesInVariable = 48;
constexpr std::uint32_t kMaxValuesOfGroup = 48;
constexpr std::uint32_t kMaxValuesOfCounter = 1024;
constexpr std::size_t kPartnersOfShared = 6;

/// Gathers places into groups that have few markings even when all other places allow everything.
class Grouping {
public:
    Grouping(const Model& model, Structure& structure, Budget& budget)
        : model_(model), structure_(structure), incidence_(structure.incidence), budget_(budget) {
        for (std::uint32_t p = 0; p < model.place_count(); ++p) {
            groups_.push_back({.places = {p}});
            group_of_.push_back(p);
        }
    }

    void run() {
        pair_complements();
        Places order = group_of_;
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, {}, [&](std::uint32_t p) { return incidence_.changer_count(p); });
        for (const std::uint32_t p : order) {
            if (groups_[group_of_[p]].finite) continue;
            Places places = with_sources(p);
            const std::uint32_t limit = places.size() == 1 ? kMaxValuesOfCounter : kMaxValuesOfGroup;
            if (!places.empty()) merge_if_finite(std::move(places), limit);
        }
        for (Variable& group : groups_) {
            if (group.places.empty()) continue;
            for (const std::uint32_t p : group.places) {
                structure_.variable_of[p] = static_cast<std::uint32_t>(structure_.variables.size());
            }
            structure_.variables.push_back(std::move(group));
        }
    }

private:
    /// A counter and the room left in it always change by opposite amounts.
    void pair_complements() {
        std::vector<std::vector<std::pair<std::uint32_t, std::int64_t>>> changes(model_.place_count());
        for (std::uint32_t t = 0; t < model_.transition_count(); ++t) {
            for (const Effect& effect : model_.transitions[t]) {
                if (effect.change != 0) changes[effect.place].emplace_back(t, effect.change);
            }
        }
        std::map<std::vector<std::pair<std::uint32_t, std::int64_t>>, std::uint32_t> wanted;
        for (std::uint32_t p = 0; p < model_.place_count(); ++p) {
            if (changes[p].empty()) continue;
            if (const auto found = wanted.find(changes[p]); found != wanted.end()) {
                merge_if_finite({found->second, p}, kMaxValuesOfCounter);
                wanted.erase(found);
                continue;
            }
            for (auto& [transition, change] : changes[p]) change = -change;
            wanted.emplace(std::move(changes[p]), p);
        }
    }

    /// The place, and for each transition that feeds the set a place that holds it back. Empty on failure.
    Places with_sources(std::uint32_t place) const {
        Places places{place};
        const auto is_inside = [&](std::uint32_t p) { return std::ranges::count(places, p) > 0; };
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (groups_[group_of_[places[i]]].finite) continue;
            for (const std::uint32_t t : incidence_.producers[places[i]]) {
                budget_.spend(1 + model_.transitions[t].size());
                const auto rank = [&](const Effect& effect) {
                    const bool holds_back = effect.change < 0 || (effect.change > 0 && has_ceiling(effect));
                    return std::tuple(!holds_back, !is_inside(effect.place), effect.change > 0,
                                      incidence_.changer_count(effect.place));
                };
                const Effect& source = *std::ranges::min_element(model_.transitions[t], {}, rank);
                if (std::get<0>(rank(source))) return {};
                if (is_inside(source.place)) continue;
                const Places& more = groups_[group_of_[source.place]].places;
                places.insert(places.end(), more.begin(), more.end());
                if (places.size() > kMaxPlacesInVariable) return {};
            }
        }
        return places;
    }

    std::vector<Rule> local_rules(const Places& places) const {
        Places changers;
        for (const std::uint32_t p : places) {
            changers.insert(changers.end(), incidence_.producers[p].begin(), incidence_.producers[p].end());
            changers.insert(changers.end(), incidence_.consumers[p].begin(), incidence_.consumers[p].end());
        }
        budget_.spend(changers.size());
        std::ranges::sort(changers);
        changers.erase(std::unique(changers.begin(), changers.end()), changers.end());
        std::vector<Rule> rules;
        for (const std::uint32_t t : changers) {
            Rule& rule = rules.emplace_back();
            for (Effect effect : model_.transitions[t]) {
                const auto found = std::ranges::lower_bound(places, effect.place);
                if (found == places.end() || *found != effect.place) continue;
                effect.place = static_cast<std::uint32_t>(found - places.begin());
                rule.push_back(effect);
            }
        }
        return rules;
    }

    void merge_if_finite(Places places, std::uint32_t max_values) {
        std::ranges::sort(places);
        const std::vector<Rule> rules = local_rules(places);
        Marking marking;
        for (const std::uint32_t p : places) marking.push_back(model_.initial[p]);
        Marking peak = marking;
        Marking next;
        MarkingTable seen(places.size(), budget_);
        seen.insert(marking);
        for (std::uint32_t value = 0; value < seen.size(); ++value) {
            if (seen.size() > max_values) return;
            seen.copy(value, marking);
            for (std::size_t i = 0; i < peak.size(); ++i) peak[i] = std::max(peak[i], marking[i]);
            budget_.spend(rules.size() / 4);
            for (const Rule& rule : rules) {
                if (!petri::is_enabled(rule, marking)) continue;
                next = marking;
                if (!petri::fire(rule, next)) return;
                seen.insert(next);
            }
        }
        const std::uint32_t merged = places.front();
        for (std::size_t i = 0; i < places.size(); ++i) {
            groups_[group_of_[places[i]]].places.clear();
            group_of_[places[i]] = merged;
            structure_.ceiling[places[i]] = peak[i];
        }
        groups_[merged] = {.places = std::move(places), .finite = true};
    }

    const Model& model_;
    Structure& structure_;
    const Incidence& incidence_;
    Budget& budget_;
    std::vector<Variable> groups_;  ///< Under the index of its first place.
    Places group_of_;
};

void mark_shared(const Model& model, Structure& structure) {
    std::vector<std::set<std::uint32_t>> partners(structure.variables.size());
    for (const Rule& rule : model.transitions) {
        Places changed;
        for (const Effect& effect : rule) {
            if (effect.change != 0) changed.push_back(structure.variable_of[effect.place]);
        }
        // One partner for each transition, so that a single wide transition makes nothing shared.
        for (const std::uint32_t v : changed) {
            const auto other = std::ranges::find_if(changed, [&](std::uint32_t w) { return w != v; });
            if (other != changed.end()) partners[v].insert(*other);
        }
    }
    for (std::size_t v = 0; v < partners.size(); ++v) {
        structure.variables[v].shared = partners[v].size() >= kPartnersOfShared;
    }
}

/// A place that is fed finitely often is bounded and is drained finitely often. A bounded place that is
/// drained finitely often is fed finitely often.
void find_bounds(const Model& model, Structure& structure) {
    const Incidence& incidence = structure.incidence;
    std::vector<std::size_t> feeders(model.place_count());
    std::vector<std::size_t> drainers(model.place_count());
    std::vector<bool> settled(model.place_count());
    Places pending;
    for (std::uint32_t p = 0; p < model.place_count(); ++p) {
        structure.bounded[p] = structure.variables[structure.variable_of[p]].finite;
        feeders[p] = incidence.producers[p].size();
        drainers[p] = incidence.consumers[p].size();
        pending.push_back(p);
    }
    while (!pending.empty()) {
        const std::uint32_t p = pending.back();
        pending.pop_back();
        if (settled[p] || !(feeders[p] == 0 || (structure.bounded[p] && drainers[p] == 0))) continue;
        settled[p] = true;
        structure.bounded[p] = true;
        for (const auto* changers : {&incidence.producers[p], &incidence.consumers[p]}) {
            for (const std::uint32_t t : *changers) {
                if (!structure.may_recur[t]) continue;
                structure.may_recur[t] = false;
                for (const Effect& effect : model.transitions[t]) {
                    if (effect.change == 0) continue;
                    --(effect.change > 0 ? feeders : drainers)[effect.place];
                    pending.push_back(effect.place);
                }
            }
        }
    }
}

}  // namespace

Structure::Structure(const Model& model, Budget& budget)
    : incidence(model),
      variable_of(model.place_count()),
      ceiling(model.place_count(), kMaxTokens),
      bounded(model.place_count()),
      may_recur(model.transitions.size(), true) {
    budget.spend(model.size());
    Grouping(model, *this, budget).run();
    mark_shared(model, *this);
    find_bounds(model, *this);
}

std::vector<PlaceIndex> places_to_blame(const Model& model) {
    constexpr std::size_t kMaxBlamed = 5;
    // A place ties together the transitions that change it far more than those that only look at it.
    const Incidence incidence(model);
    const auto ties = [&](std::uint32_t p) {
        return 8 * incidence.changer_count(p) + incidence.testers[p].size();
    };
    Places places(model.place_count());
    std::iota(places.begin(), places.end(), 0U);
    std::ranges::stable_sort(places, std::greater{}, ties);
    std::vector<PlaceIndex> blamed;
    for (const std::uint32_t p : places) {
        if (blamed.size() == kMaxBlamed || 2 * ties(p) < ties(places.front())) break;
        blamed.push_back(model.place_in_net[p]);
    }
    return blamed;
}

}  // namespace ovenbird::verify
