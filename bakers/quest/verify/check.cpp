#include <numeric>

#include "bakers/quest/verify/breadth_first.h"

namespace ovenbird::verify {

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
    budget.question("proving", [&] { answer_by_listing(model, questions, budget, report); });
    std::ranges::sort(report.dead_transitions);
    return report;
}

std::vector<Verdict> can_reach(const petri::Net& net, std::span<const Query> queries, const Limits& limits,
                               Progress& progress) {
    std::vector<Verdict> verdicts(queries.size(), Verdict::unknown);
    Model model = model_of(net);
    Budget budget(limits, progress);
    budget.question("proving", [&] {
        for (std::size_t q = 0; q < queries.size(); ++q) {
            model.goal = goal_in(model, queries[q].goal);
            std::vector<bool> banned;
            for (const TransitionIndex t : model.transition_in_net) {
                banned.push_back(std::ranges::count(queries[q].without, t) > 0);
            }
            Report report;
            answer_by_listing(sliced(pruned(model, banned)), {.walkthrough = true}, budget, report);
            verdicts[q] = report.finishable;
        }
    });
    return verdicts;
}

std::vector<std::vector<Verdict>> can_coincide(const petri::Net& net, std::span<const petri::Goal> rows,
                                               std::span<const petri::Goal> columns, const Limits& limits,
                                               Progress& progress) {
    std::vector<std::vector<Verdict>> verdicts;
    for (const petri::Goal& row : rows) {
        std::vector<Query> queries;
        for (const petri::Goal& column : columns) {
            Query& query = queries.emplace_back();
            for (const petri::Condition& first : row) {
                for (petri::Condition both : column) {
                    both.insert(both.end(), first.begin(), first.end());
                    query.goal.push_back(both);
                }
            }
        }
        verdicts.push_back(can_reach(net, queries, limits, progress));
    }
    return verdicts;
}

}  // namespace ovenbird::verify
