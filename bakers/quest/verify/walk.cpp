#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

constexpr std::uint32_t kNone = ~std::uint32_t{0};
constexpr std::uint32_t kMaxChoicesWeighed = 128;
constexpr std::size_t kMaxShutOut = 8;
/// A harmful transition waits as if it had fired this often.
constexpr std::uint32_t kDelayOfHarm = 3;

}  // namespace

Walker::Walker(const Model& model, const Incidence& incidence, std::span<const Rule> goal, Budget& budget)
    : model_(model),
      incidence_(incidence),
      budget_(budget),
      steps_from_goal_(model.transitions.size(), kNone),
      times_fired_(model.transitions.size()) {
    budget.spend(model.size());
    rank_by_help(goal);
    find_harm(goal);
}

void Walker::find_harm(std::span<const Rule> goal) {
    std::vector<bool> in_goal(model_.place_count());
    for (const Rule& rule : goal) {
        for (const Effect& test : rule) in_goal[test.place] = in_goal[test.place] || test.at_least > 0;
    }
    for (const Rule& rule : model_.transitions) {
        undoes_goal_.push_back(
            std::ranges::any_of(rule, [&](const Effect& e) { return e.change < 0 && in_goal[e.place]; }));
    }
    shuts_out_.resize(model_.transitions.size());
    leads_nowhere_.assign(model_.transitions.size(), true);
    for (std::uint32_t p = 0; p < model_.place_count(); ++p) {
        Path inhibited;
        bool needed = false;
        for (const std::uint32_t t : incidence_.testers[p]) {
            const Effect& test = *effect_on(model_.transitions[t], p);
            needed = needed || test.at_least > 0;
            if (has_ceiling(test) && incidence_.consumers[p].empty() && inhibited.size() < kMaxShutOut)
                inhibited.push_back(t);
        }
        for (const std::uint32_t t : incidence_.producers[p]) {
            if (needed) leads_nowhere_[t] = false;
            shuts_out_[t].insert(shuts_out_[t].end(), inhibited.begin(), inhibited.end());
        }
    }
}

bool Walker::does_harm(std::uint32_t transition, Style style) const {
    if (style == Style::spoiler) return false;
    if (style == Style::achiever && undoes_goal_[transition]) return true;
    if (style == Style::explorer && leads_nowhere_[transition] && times_fired_[transition] > 0) return true;
    return std::ranges::any_of(shuts_out_[transition], [&](std::uint32_t other) {
        if (other == transition || fired_this_walk_[other] > 0) return false;
        return style == Style::explorer || steps_from_goal_[other] != kNone;
    });
}

void Walker::rank_by_help(std::span<const Rule> goal) {
    std::vector<bool> wanted_up(model_.place_count());
    std::vector<bool> wanted_down(model_.place_count());
    Path queue;
    const auto want = [&](const Rule& rule, std::uint32_t steps) {
        const auto enlist = [&](std::vector<bool>::reference wanted, const Path& helpers) {
            if (wanted) return;
            wanted = true;
            for (const std::uint32_t t : helpers) {
                if (steps_from_goal_[t] != kNone) continue;
                steps_from_goal_[t] = steps;
                queue.push_back(t);
            }
        };
        for (const Effect& effect : rule) {
            if (effect.at_least > 0) enlist(wanted_up[effect.place], incidence_.producers[effect.place]);
            if (has_ceiling(effect)) enlist(wanted_down[effect.place], incidence_.consumers[effect.place]);
        }
    };
    for (const Rule& rule : goal) want(rule, 0);
    for (std::size_t i = 0; i < queue.size(); ++i)
        want(model_.transitions[queue[i]], steps_from_goal_[queue[i]] + 1);
}

void Walker::set_choosable(std::uint32_t transition, bool choosable) {
    std::uint32_t& index = index_in_choices_[transition];
    if (choosable == (index != kNone)) return;
    if (choosable) {
        index = static_cast<std::uint32_t>(choices_.size());
        choices_.push_back(transition);
    } else {
        choices_[index] = choices_.back();
        index_in_choices_[choices_.back()] = index;
        choices_.pop_back();
        index = kNone;
    }
}

void Walker::refresh(std::uint32_t transition, Style style) {
    const bool wanted = style != Style::achiever || steps_from_goal_[transition] != kNone;
    set_choosable(transition, wanted && petri::is_enabled(model_.transitions[transition], marking_));
}

std::uint32_t Walker::choose(Style style) {
    // Every other walk is less single-minded, so that one bad habit cannot spoil them all.
    const bool strays = walks_ % 2 == 0 && random_.below(4) == 0;
    const auto rank = [&](std::uint32_t t) {
        const std::uint32_t bias = style == Style::explorer   ? times_fired_[t]
                                   : style == Style::achiever ? steps_from_goal_[t]
                                                              : kNone - steps_from_goal_[t];
        const std::uint32_t delay = walks_ % 4 != 0 && does_harm(t, style) ? kDelayOfHarm : 0;
        return std::tuple(fired_this_walk_[t] + delay, strays ? 0 : bias, random_.next());
    };
    const auto count = static_cast<std::uint32_t>(choices_.size());
    const std::uint32_t weighed = std::min(count, kMaxChoicesWeighed);
    budget_.spend(2 + weighed / 4);
    const std::uint32_t first = random_.below(count);
    std::uint32_t best = choices_[first];
    auto best_rank = rank(best);
    for (std::uint32_t i = 1; i < weighed; ++i) {
        const std::uint32_t t = choices_[(first + i) % count];
        if (const auto now = rank(t); now < best_rank) {
            best_rank = now;
            best = t;
        }
    }
    return best;
}

bool Walker::walk(Style style, const Visit& visit) {
    budget_.spend(1 + model_.size() / 4);
    ++walks_;
    marking_ = model_.initial;
    path_.clear();
    choices_.clear();
    index_in_choices_.assign(model_.transitions.size(), kNone);
    fired_this_walk_.assign(model_.transitions.size(), 0);
    for (std::uint32_t t = 0; t < model_.transition_count(); ++t) refresh(t, style);

    // Later walks wait longer, since a counter may need many rounds of one loop.
    const std::uint64_t patience =
        64 * std::uint64_t{style == Style::explorer ? std::min(walks_, 4U) : walks_};
    for (std::uint64_t stale = 0; !choices_.empty() && stale < patience; ++stale) {
        const std::uint32_t t = choose(style);
        const Rule& rule = model_.transitions[t];
        const auto overflows = [&](const Effect& e) { return marking_[e.place] + e.change > kMaxTokens; };
        if (std::ranges::any_of(rule, overflows)) return false;
        if (fired_this_walk_[t]++ == 0) stale = 0;
        fire(model_, t, marking_, budget_);
        const Next next = visit(t, marking_);
        if (next == Next::take_back) {
            for (const Effect& e : rule)
                marking_[e.place] = static_cast<Tokens>(marking_[e.place] - e.change);
            continue;
        }
        path_.push_back(t);
        ++times_fired_[t];
        if (next == Next::stop) return true;
        for (const Effect& effect : rule) {
            if (effect.change == 0) continue;
            budget_.spend(incidence_.testers[effect.place].size() / 2);
            for (const std::uint32_t other : incidence_.testers[effect.place]) refresh(other, style);
        }
    }
    return false;
}

Path shortened(const Model& model, Path path, const std::function<bool(const Marking&)>& is_target,
               Budget& budget) {
    Marking marking;
    Path rest;
    // Leaving a step out also leaves out those that it enabled.
    const auto try_without = [&](std::size_t skipped) {
        budget.spend(path.size() + model.place_count() / 8);
        marking = model.initial;
        rest.clear();
        for (std::size_t i = 0; i < path.size(); ++i) {
            if (i != skipped && petri::fire(model.transitions[path[i]], marking)) rest.push_back(path[i]);
        }
        if (is_target(marking)) path.swap(rest);
    };
    budget.attempt(budget.left(), [&] {
        for (std::size_t before = 0; std::exchange(before, path.size()) != path.size();) {
            for (std::size_t i = path.size(); i > 0; i = std::min(i - 1, path.size())) try_without(i - 1);
        }
    });
    return path;
}

}  // namespace ovenbird::verify
