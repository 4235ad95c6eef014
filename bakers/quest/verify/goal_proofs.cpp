#include "bakers/quest/verify/goal_proofs.h"

#include "bakers/quest/verify/breadth_first.h"
#include "bakers/quest/verify/main_line.h"
#include "bakers/quest/verify/race.h"
#include "bakers/quest/verify/trace_search.h"
#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

constexpr int kQuickWalks = 8;

/// The symbolic engine leaves a share of the work for listing the slice, which suits some tangled nets
/// better.
std::uint64_t symbolic_share(const Model& slice, const Budget& budget) {
    return worth_listing(slice, budget) ? budget.left() - budget.left() / 4 : budget.left();
}

/// A verdict must not wait long for the proof that its trace is the shortest.
std::uint64_t trace_share(const Budget& budget) {
    return budget.left() / 8;
}

void list_if_allowed(const Model& slice, const Questions& questions, Budget& budget, Report& report) {
    if (!worth_listing(slice, budget)) return;
    const bool has_verdict = (questions.soft_lock ? report.soft_lock : report.finishable) != Verdict::unknown;
    budget.attempt(has_verdict ? trace_share(budget) : budget.left(),
                   [&] { answer_by_listing(slice, questions, budget, report); });
}

Target goal_markings(Space& space) {
    return {space.enabling(space.markings(), space.model().goal, Sense::may),
            space.enabling(space.markings(), space.model().goal, Sense::must)};
}

Target locked_markings(Space& space) {
    const Target goal = goal_markings(space);
    const auto cut_off = [&](Node target, Sense sense) {
        return space.forest().subtract(space.markings(), space.leading_to(target, {sense}).node);
    };
    const Node perhaps = cut_off(goal.surely, Sense::must);
    return {perhaps, perhaps == kEmpty ? kEmpty : cut_off(goal.perhaps, Sense::may)};
}

std::optional<Path> walk_to_goal(const Model& slice, const Incidence& incidence, Budget& budget) {
    if (slice.at_goal(slice.initial)) return Path{};
    Walker walker(slice, incidence, slice.goal, budget);
    const auto visit = [&](std::uint32_t, const Marking& marking) {
        budget.spend(slice.goal.size() / 4);
        return slice.at_goal(marking) ? Walker::Next::stop : Walker::Next::go_on;
    };
    for (int walk = 0; walk < kQuickWalks; ++walk) {
        if (walker.walk(Walker::Style::achiever, visit)) return walker.path();
    }
    return std::nullopt;
}

/// No firing leaves the locked markings, so it is enough to look at where each walk ends.
std::optional<Path> walk_into(Space& space, const Incidence& incidence, Node locked, Budget& budget) {
    Walker walker(space.model(), incidence, space.model().goal, budget);
    for (int walk = 0; walk < kQuickWalks && locked != kEmpty; ++walk) {
        walker.walk(Walker::Style::spoiler,
                    [](std::uint32_t, const Marking&) { return Walker::Next::go_on; });
        if (contains(space, locked, walker.marking())) return walker.path();
    }
    return std::nullopt;
}

/// Late in a play few quests are left, so a proof from there is cheap even when none about the whole is.
std::optional<Path> spoil(const Model& slice, const Incidence& incidence, Budget& budget) {
    Walker walker(slice, incidence, slice.goal, budget);
    const auto is_locked_after = [&](std::size_t steps) {
        Model rest = slice;
        for (std::size_t i = 0; i < steps; ++i) fire(slice, walker.path()[i], rest.initial, budget);
        bool locked = false;
        budget.attempt(budget.left() / 8, [&] {
            locked = prove_reachable(slice_to_goal(rest, {}, budget), budget).verdict == Verdict::no;
        });
        return locked;
    };
    for (int walk = 0; walk < kQuickWalks; ++walk) {
        walker.walk(Walker::Style::spoiler,
                    [](std::uint32_t, const Marking&) { return Walker::Next::go_on; });
        std::size_t locked = walker.path().size();
        if (!is_locked_after(locked)) continue;
        budget.attempt(budget.left(), [&] {
            for (std::size_t first = 0; first < locked;) {
                const std::size_t middle = (first + locked) / 2;
                if (is_locked_after(middle)) {
                    locked = middle;
                } else {
                    first = middle + 1;
                }
            }
        });
        return Path(walker.path().begin(), walker.path().begin() + static_cast<std::ptrdiff_t>(locked));
    }
    return std::nullopt;
}

}  // namespace

Model slice_to_goal(const Model& model, std::vector<bool> banned, Budget& budget) {
    budget.spend(2 * model.size());
    return sliced(pruned(model, std::move(banned)));
}

void prove_soft_lock(const Model& slice, Budget& budget, Report& report) {
    {
        const Structure structure(slice, budget);
        budget.attempt(budget.left() / 8, [&] {
            if (main_line_suffices(slice, structure, budget)) report.soft_lock = Verdict::no;
        });
        if (report.soft_lock == Verdict::no) return;
        Race race(slice, structure, Race::Entrants::all, budget);
        Target locked;
        std::optional<Path> known;
        const auto answer = [&](Space& space) {
            locked = locked_markings(space);
            if (space.is_loose()) known = walk_into(space, structure.incidence, locked.surely, budget);
            const Verdict verdict = known ? Verdict::yes : reaches(space, locked.perhaps, locked.surely);
            if (verdict != Verdict::unknown) report.soft_lock = verdict;
            return verdict != Verdict::unknown;
        };
        Space* winner = race.run(budget.left() / 32, answer);
        if (winner == nullptr) {
            budget.attempt(budget.left() / 8, [&] {
                const std::optional<Path> path = spoil(slice, structure.incidence, budget);
                if (!path) return;
                report.soft_lock = Verdict::yes;
                report.trace = slice.trace_in_net(*path, path->empty());
            });
            winner = race.run(report.trace ? 2 * trace_share(budget) : symbolic_share(slice, budget), answer);
        }
        if (report.soft_lock == Verdict::no) return;
        if (winner != nullptr) {
            race.keep_only_winner();
            auto trace = best_trace(*winner, structure.incidence, locked, known, trace_share(budget), budget);
            if (trace && (!report.trace || trace->steps.size() <= report.trace->steps.size()))
                report.trace = std::move(trace);
        }
        if (report.trace && report.trace->shortest) return;
    }
    list_if_allowed(slice, {.soft_lock = true}, budget, report);
}

void find_walkthrough(const Model& slice, Budget& budget, Report& report) {
    {
        const Structure structure(slice, budget);
        std::optional<Path> known = walk_to_goal(slice, structure.incidence, budget);
        if (known) {
            budget.attempt(budget.left() / 16, [&] {
                known = shortened(
                    slice, *known, [&](const Marking& marking) { return slice.at_goal(marking); }, budget);
            });
            report.finishable = Verdict::yes;
            report.walkthrough = slice.trace_in_net(*known, known->empty());
        }
        Race race(slice, structure, Race::Entrants::all, budget);
        Target goal;
        Space* winner =
            race.run(known ? trace_share(budget) : symbolic_share(slice, budget), [&](Space& space) {
                goal = goal_markings(space);
                // Even with a path in hand, the space that is quickest at this will be best at distances.
                const Verdict verdict = reaches(space, goal.perhaps, goal.surely);
                if (!known) report.finishable = verdict;
                return verdict != Verdict::unknown;
            });
        if (report.finishable == Verdict::no) return;
        if (winner != nullptr) {
            race.keep_only_winner();
            report.walkthrough =
                best_trace(*winner, structure.incidence, goal, known, trace_share(budget) / 2, budget);
        }
        if (report.walkthrough && report.walkthrough->shortest) return;
    }
    list_if_allowed(slice, {.walkthrough = true}, budget, report);
}

Reachability prove_reachable(const Model& slice, Budget& budget) {
    if (slice.goal.empty()) return {Verdict::no};
    if (const std::optional<Path> path = walk_to_goal(slice, Incidence(slice), budget)) {
        return {Verdict::yes, slice.trace_in_net(*path, false)};
    }
    Report report;
    {
        const Structure structure(slice, budget);
        Race(slice, structure, Race::Entrants::all, budget)
            .run(symbolic_share(slice, budget), [&](Space& space) {
                const Target goal = goal_markings(space);
                report.finishable = reaches(space, goal.perhaps, goal.surely);
                return report.finishable != Verdict::unknown;
            });
    }
    if (report.finishable == Verdict::unknown) list_if_allowed(slice, {.walkthrough = true}, budget, report);
    return {report.finishable, report.walkthrough};
}

}  // namespace ovenbird::verify
