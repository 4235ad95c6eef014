#include "bakers/quest/verify/model.h"

#include <numeric>

namespace ovenbird::verify {
namespace {

constexpr std::uint32_t kDropped = ~std::uint32_t{0};

template <class Node>
std::vector<std::uint32_t> indices_by_id(const std::vector<Node>& nodes) {
    std::vector<std::uint32_t> indices(nodes.size());
    std::iota(indices.begin(), indices.end(), 0U);
    std::ranges::stable_sort(indices, {}, [&](std::uint32_t i) { return std::string_view(nodes[i].id); });
    return indices;
}

std::vector<std::uint32_t> places_by_net_index(const Model& model) {
    std::vector<std::uint32_t> index(model.initial.empty() ? 0 : std::ranges::max(model.place_in_net) + 1);
    for (std::uint32_t p = 0; p < model.place_count(); ++p) index[model.place_in_net[p]] = p;
    return index;
}

Rule renumbered(const Rule& rule, const std::vector<std::uint32_t>& new_index) {
    Rule result;
    for (Effect effect : rule) {
        effect.place = new_index[effect.place];
        if (effect.place != kDropped) result.push_back(effect);
    }
    std::ranges::sort(result, {}, &Effect::place);
    return result;
}

}  // namespace

std::uint64_t Model::size() const {
    std::uint64_t total = initial.size() + transitions.size() + 1;
    for (const Rule& rule : transitions) total += rule.size();
    for (const Rule& rule : goal) total += rule.size();
    return total;
}

bool Model::at_goal(const Marking& marking) const {
    return std::ranges::any_of(goal, [&](const Rule& rule) { return petri::is_enabled(rule, marking); });
}

Trace Model::trace_in_net(const Path& path, bool shortest) const {
    Trace trace{.shortest = shortest};
    for (const std::uint32_t t : path) trace.steps.push_back(transition_in_net[t]);
    return trace;
}

Incidence::Incidence(const Model& model)
    : producers(model.place_count()), consumers(model.place_count()), testers(model.place_count()) {
    for (std::uint32_t t = 0; t < model.transition_count(); ++t) {
        for (const Effect& effect : model.transitions[t]) {
            if (effect.change > 0) producers[effect.place].push_back(t);
            if (effect.change < 0) consumers[effect.place].push_back(t);
            if (is_test(effect)) testers[effect.place].push_back(t);
        }
    }
}

const Effect* effect_on(const Rule& rule, std::uint32_t place) {
    const auto found = std::ranges::lower_bound(rule, place, {}, &Effect::place);
    return found != rule.end() && found->place == place ? &*found : nullptr;
}

Rule guard_of(const Rule& transition) {
    Rule guard;
    for (const Effect& effect : transition) {
        if (is_test(effect)) guard.push_back({effect.place, effect.at_least, effect.at_most, 0});
    }
    return guard;
}

void fire(const Model& model, std::uint32_t transition, Marking& marking, Budget& budget) {
    for (const Effect& effect : model.transitions[transition]) {
        const std::int64_t tokens = marking[effect.place] + effect.change;
        if (tokens > kMaxTokens) budget.overflow(model.place_in_net[effect.place]);
        marking[effect.place] = static_cast<Tokens>(tokens);
    }
}

Model model_of(const petri::Net& net) {
    Model model;
    model.place_in_net = indices_by_id(net.places);
    model.transition_in_net = indices_by_id(net.transitions);
    for (const PlaceIndex p : model.place_in_net) model.initial.push_back(net.places[p].initial);
    const std::vector<std::uint32_t> index = places_by_net_index(model);
    const std::vector<Rule> effects = petri::effects_of(net);
    for (const TransitionIndex t : model.transition_in_net) {
        model.transitions.push_back(renumbered(effects[t], index));
    }
    return model;
}

std::vector<Rule> goal_in(const Model& model, const petri::Goal& goal) {
    const std::vector<std::uint32_t> index = places_by_net_index(model);
    std::vector<Rule> rules;
    for (petri::Condition condition : goal) {
        for (petri::Bound& bound : condition) bound.place = index[bound.place];
        std::ranges::sort(condition, {}, &petri::Bound::place);
        Rule& rule = rules.emplace_back();
        for (const petri::Bound& bound : condition) {
            if (rule.empty() || rule.back().place != bound.place) rule.push_back({.place = bound.place});
            rule.back().at_least = std::max<std::int64_t>(rule.back().at_least, bound.at_least);
            rule.back().at_most = std::min<std::int64_t>(rule.back().at_most, bound.at_most);
        }
    }
    return rules;
}

Model pruned(const Model& model, std::vector<bool> banned) {
    banned.resize(model.transitions.size());
    const Incidence incidence(model);
    std::vector<bool> may_rise(model.place_count());
    std::vector<bool> may_fall(model.place_count());
    const auto may_hold = [&](const Rule& rule) {
        return std::ranges::all_of(rule, [&](const Effect& effect) {
            const Tokens initial = model.initial[effect.place];
            return (effect.at_least <= effect.at_most || !has_ceiling(effect)) &&
                   (initial >= effect.at_least || may_rise[effect.place]) &&
                   (initial <= effect.at_most || may_fall[effect.place]);
        });
    };
    std::vector<bool> may_fire(model.transitions.size());
    std::vector<std::uint32_t> pending(model.transitions.size());
    std::iota(pending.begin(), pending.end(), 0U);
    while (!pending.empty()) {
        const std::uint32_t t = pending.back();
        pending.pop_back();
        if (banned[t] || may_fire[t] || !may_hold(model.transitions[t])) continue;
        may_fire[t] = true;
        for (const Effect& effect : model.transitions[t]) {
            std::vector<bool>& may_move = effect.change > 0 ? may_rise : may_fall;
            if (effect.change == 0 || may_move[effect.place]) continue;
            may_move[effect.place] = true;
            const std::vector<std::uint32_t>& testers = incidence.testers[effect.place];
            pending.insert(pending.end(), testers.begin(), testers.end());
        }
    }

    // A test that has passed on a place that never changes says nothing more.
    const auto without_constants = [&](Rule rule) {
        std::erase_if(rule, [&](const Effect& e) { return !may_rise[e.place] && !may_fall[e.place]; });
        return rule;
    };
    Model result{.initial = model.initial, .place_in_net = model.place_in_net};
    for (std::uint32_t t = 0; t < model.transition_count(); ++t) {
        if (!may_fire[t]) continue;
        result.transitions.push_back(without_constants(model.transitions[t]));
        result.transition_in_net.push_back(model.transition_in_net[t]);
    }
    for (const Rule& rule : model.goal) {
        if (may_hold(rule)) result.goal.push_back(without_constants(rule));
    }
    return result;
}

Model sliced(const Model& model, const std::vector<bool>& unreliable) {
    const auto is_reliable = [&](std::uint32_t t) { return unreliable.empty() || !unreliable[t]; };
    const Incidence incidence(model);
    std::vector<bool> keeps_place(model.place_count());
    std::vector<bool> keeps_transition(model.transitions.size());
    std::vector<std::uint32_t> pending;
    const auto keep_tested = [&](const Rule& rule) {
        for (const Effect& effect : rule) {
            if (is_test(effect)) pending.push_back(effect.place);
        }
    };
    for (const Rule& rule : model.goal) keep_tested(rule);
    while (!pending.empty()) {
        const std::uint32_t p = pending.back();
        pending.pop_back();
        if (keeps_place[p]) continue;
        keeps_place[p] = true;
        for (const auto* changers : {&incidence.producers[p], &incidence.consumers[p]}) {
            for (const std::uint32_t t : *changers) {
                if (!keeps_transition[t] && is_reliable(t)) keep_tested(model.transitions[t]);
                keeps_transition[t] = true;
            }
        }
    }

    Model result;
    std::vector<std::uint32_t> new_index(model.place_count(), kDropped);
    for (std::uint32_t p = 0; p < model.place_count(); ++p) {
        if (!keeps_place[p]) continue;
        new_index[p] = result.place_count();
        result.initial.push_back(model.initial[p]);
        result.place_in_net.push_back(model.place_in_net[p]);
    }
    for (const bool reliable : {true, false}) {
        for (std::uint32_t t = 0; t < model.transition_count(); ++t) {
            if (!keeps_transition[t] || is_reliable(t) != reliable) continue;
            result.transitions.push_back(renumbered(model.transitions[t], new_index));
            result.transition_in_net.push_back(model.transition_in_net[t]);
            if (!reliable) ++result.intrusions;
        }
    }
    for (const Rule& rule : model.goal) result.goal.push_back(renumbered(rule, new_index));
    return result;
}

}  // namespace ovenbird::verify
