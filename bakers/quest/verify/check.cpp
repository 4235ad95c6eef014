#include "bakers/quest/verify/breadth_first.h"
#include "bakers/quest/verify/census.h"
#include "bakers/quest/verify/goal_proofs.h"
#include "bakers/quest/verify/structure.h"

namespace ovenbird::verify {
namespace {

/// A net is small when listing its markings takes no more than this.
constexpr std::uint64_t kSmallNetWork = 60'000;

bool census_is_open(const Questions& asked, const Report& report) {
    const auto open = [](bool wanted, const Count& count) {
        return wanted && count.kind == Count::Kind::unknown;
    };
    return open(asked.states, report.states) || open(asked.edges, report.edges) ||
           open(asked.max_tokens, report.max_tokens) ||
           open(asked.max_total_tokens, report.max_total_tokens) ||
           (asked.deadlock && report.deadlock == Verdict::unknown) ||
           (asked.live && report.live == Verdict::unknown) || !report.undecided_transitions.empty() ||
           !report.undecided_places.empty();
}

bool goal_is_open(const Questions& asked, const Report& report) {
    return (asked.soft_lock && report.soft_lock == Verdict::unknown) ||
           (asked.walkthrough && report.finishable == Verdict::unknown);
}

void answer_symbolically(const Model& model, const Questions& questions, Budget& budget, Report& report) {
    if (questions.soft_lock) {
        budget.question("looking for soft-locks",
                        [&] { prove_soft_lock(slice_to_goal(model, {}, budget), budget, report); });
    }
    if (questions.walkthrough) {
        budget.question("finding a walkthrough",
                        [&] { find_walkthrough(slice_to_goal(model, {}, budget), budget, report); });
    }
    if (census_is_open(questions, report)) take_census(model, questions, budget, report);
}

}  // namespace

Report check(const petri::Net& net, const petri::Goal& goal, const Questions& asked, const Limits& limits,
             Progress& progress) {
    Questions questions = asked;
    if (goal.empty()) questions.soft_lock = questions.walkthrough = false;
    Model model = model_of(net);
    model.goal = goal_in(model, goal);
    Report report;
    if (questions.dead_transitions) report.undecided_transitions = model.transition_in_net;
    if (questions.unbounded_places) report.undecided_places = model.place_in_net;

    Budget budget(limits, progress);
    bool listed = false;
    if (limits.engine != Engine::symbolic) {
        budget.question("listing states", [&] {
            const std::uint64_t work = limits.engine == Engine::automatic ? kSmallNetWork : limits.work;
            listed = budget.attempt(work, [&] { answer_by_listing(model, questions, budget, report); });
        });
    }
    if (!listed && limits.engine != Engine::breadth_first)
        answer_symbolically(model, questions, budget, report);

    if (goal_is_open(questions, report)) report.blame = places_to_blame(sliced(pruned(model)));
    if (goal_is_open(questions, report) || census_is_open(questions, report)) {
        if (report.blame.empty()) report.blame = places_to_blame(model);
        report.overflow = budget.overflowed();
        if (report.overflow) report.blame = {*report.overflow};
    }
    std::ranges::sort(report.dead_transitions);
    std::ranges::sort(report.undecided_transitions);
    std::ranges::sort(report.undecided_places);
    std::ranges::sort(report.unbounded_places, {}, &Growth::place);
    return report;
}

}  // namespace ovenbird::verify
