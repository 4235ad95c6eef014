// Many questions of reachability about one net, which share their witnesses and their diagram.
#include <set>

#include "bakers/quest/verify/breadth_first.h"
#include "bakers/quest/verify/goal_proofs.h"
#include "bakers/quest/verify/race.h"
#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

using Rules = std::vector<Rule>;
using Verdicts = std::vector<std::vector<Verdict>>;

/// Answers queries one by one. A way to a goal also answers each later query for it that bans none of its
/// steps.
class QueryProver {
public:
    QueryProver(Model model, Budget& budget) : model_(std::move(model)), budget_(budget) {}

    Verdict decide(const Query& query) {
        if (!slice_ || query.goal != goal_) {
            slice_.reset();
            witnesses_.clear();
            goal_ = query.goal;
            model_.goal = goal_in(model_, goal_);
            slice_ = budget_.engine() == Engine::breadth_first ? model_ : slice_to_goal(model_, {}, budget_);
        }
        const std::set<TransitionIndex> without(query.without.begin(), query.without.end());
        const auto is_banned = [&](TransitionIndex t) { return without.contains(t); };
        for (const Trace& witness : witnesses_) {
            budget_.spend(1 + witness.steps.size() / 4);
            if (std::ranges::none_of(witness.steps, is_banned)) return Verdict::yes;
        }
        std::vector<bool> banned;
        for (const TransitionIndex t : slice_->transition_in_net) banned.push_back(is_banned(t));
        Reachability found = budget_.engine() == Engine::breadth_first
                                 ? list_without(banned)
                                 : prove_reachable(slice_to_goal(*slice_, banned, budget_), budget_);
        if (found.witness) witnesses_.push_back(std::move(*found.witness));
        return found.verdict;
    }

private:
    Reachability list_without(const std::vector<bool>& banned) const {
        Model model = *slice_;
        for (std::size_t t = 0; t < banned.size(); ++t) {
            if (banned[t]) model.transitions[t].clear();
        }
        Report report;
        answer_by_listing(model, {.walkthrough = true}, budget_, report);
        return {report.finishable};
    }

    Model model_;
    Budget& budget_;
    petri::Goal goal_;
    std::optional<Model> slice_;
    std::vector<Trace> witnesses_;
};

petri::Goal both(const petri::Goal& first, const petri::Goal& second) {
    petri::Goal result;
    for (const petri::Condition& a : first) {
        for (const petri::Condition& b : second) {
            result.push_back(a);
            result.back().insert(result.back().end(), b.begin(), b.end());
        }
    }
    return result;
}

class Coincidences {
public:
    Coincidences(const Model& whole, std::span<const petri::Goal> rows, std::span<const petri::Goal> columns,
                 Budget& budget, Verdicts& verdicts)
        : model_(slice_to_all(whole, rows, columns)),
          structure_(model_, budget),
          budget_(budget),
          verdicts_(verdicts) {
        for (const petri::Goal& row : rows) rows_.push_back(goal_in(model_, row));
        for (const petri::Goal& column : columns) columns_.push_back(goal_in(model_, column));
        // Their constants set the caps of a loose space.
        for (const auto* goals : {&rows_, &columns_}) {
            for (const Rules& goal : *goals) model_.goal.insert(model_.goal.end(), goal.begin(), goal.end());
        }
    }

    /// An exact space decides every pair. A loose one rules some out, and walks show others.
    void run() {
        Race exact(model_, structure_, Race::Entrants::exact, budget_);
        const auto try_exact = [&](std::uint64_t work) {
            Space* space = exact.run(work, [](Space&) { return true; });
            if (space != nullptr) fill_from(*space);
            return space != nullptr;
        };
        if (try_exact(budget_.left() / 32)) return;
        Race any(model_, structure_, Race::Entrants::all, budget_);
        if (Space* space = any.run(budget_.left() / 8, [](Space&) { return true; })) {
            budget_.attempt(budget_.left() / 2, [&] { fill_from(*space); });
        }
        budget_.attempt(budget_.left() / 2, [&] { fill_from_walks(); });
        if (open_pairs() * model_.size() * kWorkPerQuery > budget_.left()) try_exact(budget_.left() / 2);
    }

private:
    static constexpr std::uint64_t kWorkPerQuery = 8;

    static Model slice_to_all(const Model& whole, std::span<const petri::Goal> rows,
                              std::span<const petri::Goal> columns) {
        petri::Goal mentioned(1);
        for (const std::span<const petri::Goal> goals : {rows, columns}) {
            for (const petri::Goal& goal : goals) {
                for (const petri::Condition& condition : goal) {
                    for (const petri::Bound& bound : condition) mentioned.front().push_back({bound.place});
                }
            }
        }
        Model model = pruned(whole);
        model.goal = goal_in(model, mentioned);
        model = sliced(model);
        model.goal.clear();
        return model;
    }

    std::uint64_t open_pairs() const {
        std::uint64_t count = 0;
        for (const std::vector<Verdict>& row : verdicts_) count += std::ranges::count(row, Verdict::unknown);
        return count;
    }

    void fill_from(Space& space) {
        std::vector<std::vector<Space::Chain>> tests(columns_.size());
        for (std::size_t c = 0; c < columns_.size(); ++c) {
            for (const Rule& rule : columns_[c]) tests[c].push_back(space.chain_of(guard_of(rule)));
        }
        for (std::size_t r = 0; r < rows_.size(); ++r) {
            const Node set = space.enabling(space.markings(), rows_[r], Sense::may);
            const std::vector<std::vector<Node>> layers = space.forest().layers(set);
            // Every node lies on a path of the set, so a test need only start at its own top level.
            const auto passes = [&](Space::Chain test) {
                const std::uint32_t top = space.top_of(test);
                return test == Space::kEnd || std::ranges::any_of(layers[top], [&](Node node) {
                           return space.select(top, node, test, Sense::may) != kEmpty;
                       });
            };
            for (std::size_t c = 0; c < columns_.size(); ++c) {
                const bool meets = set != kEmpty && std::ranges::any_of(tests[c], passes);
                if (!meets || !space.is_loose()) verdicts_[r][c] = verdict_of(meets);
            }
        }
    }

    /// Goals are numbered rows first. A pair can only come to hold when one of its two does.
    void fill_from_walks() {
        std::vector<const Rules*> goals;
        std::vector<Path> goals_of_place(model_.place_count());
        for (const auto* list : {&rows_, &columns_}) {
            for (const Rules& goal : *list) {
                for (const Rule& rule : goal) {
                    for (const Effect& effect : rule)
                        goals_of_place[effect.place].push_back(static_cast<std::uint32_t>(goals.size()));
                }
                goals.push_back(&goal);
            }
        }
        std::vector<bool> holding(goals.size());
        const auto holds = [&](std::size_t g, const Marking& marking) {
            return std::ranges::any_of(*goals[g],
                                       [&](const Rule& rule) { return petri::is_enabled(rule, marking); });
        };
        const auto pair_up = [&](std::size_t g) {
            const bool is_row = g < rows_.size();
            budget_.spend(1 + goals.size() / 32);
            for (std::size_t other = is_row ? rows_.size() : 0;
                 other < (is_row ? goals.size() : rows_.size()); ++other) {
                if (holding[other])
                    verdicts_[std::min(g, other)][std::max(g, other) - rows_.size()] = Verdict::yes;
            }
        };
        // Each walk keeps one goal once it holds, and explores all else.
        Walker walker(model_, structure_.incidence, {}, budget_);
        const auto walk_keeping = [&](std::size_t kept) {
            for (std::size_t g = 0; g < goals.size(); ++g) holding[g] = holds(g, model_.initial);
            if (holding[kept]) pair_up(kept);
            walker.walk(Walker::Style::explorer, [&](std::uint32_t t, const Marking& marking) {
                if (holding[kept] && !holds(kept, marking)) return Walker::Next::take_back;
                Path risen;
                for (const Effect& effect : model_.transitions[t]) {
                    if (effect.change == 0) continue;
                    for (const std::uint32_t g : goals_of_place[effect.place]) {
                        const bool held = holding[g];
                        holding[g] = holds(g, marking);
                        if (holding[g] && !held) risen.push_back(g);
                    }
                }
                for (const std::uint32_t g : risen) pair_up(g);
                return Walker::Next::go_on;
            });
        };
        for (std::uint64_t before = 0; std::exchange(before, open_pairs()) != open_pairs();) {
            for (std::size_t g = goals.size(); g-- > 0;) {
                if (has_open_pair(g)) walk_keeping(g);
            }
        }
    }

    bool has_open_pair(std::size_t goal) const {
        if (goal < rows_.size()) return std::ranges::count(verdicts_[goal], Verdict::unknown) > 0;
        return std::ranges::any_of(
            verdicts_, [&](const auto& row) { return row[goal - rows_.size()] == Verdict::unknown; });
    }

    Model model_;
    Structure structure_;
    Budget& budget_;
    Verdicts& verdicts_;
    std::vector<Rules> rows_;
    std::vector<Rules> columns_;
};

}  // namespace

std::vector<Verdict> can_reach(const petri::Net& net, std::span<const Query> queries, const Limits& limits,
                               Progress& progress) {
    std::vector<Verdict> verdicts(queries.size(), Verdict::unknown);
    Budget budget(limits, progress);
    QueryProver prover(model_of(net), budget);
    budget.question("answering queries", [&] {
        take_turns(
            queries.size(), net.arcs.size(), budget,
            [&](std::size_t q) { return verdicts[q] == Verdict::unknown; },
            [&](std::size_t q) { verdicts[q] = prover.decide(queries[q]); });
    });
    return verdicts;
}

Verdicts can_coincide(const petri::Net& net, std::span<const petri::Goal> rows,
                      std::span<const petri::Goal> columns, const Limits& limits, Progress& progress) {
    Verdicts verdicts(rows.size(), std::vector(columns.size(), Verdict::unknown));
    const Model whole = model_of(net);
    Budget budget(limits, progress);
    budget.question("comparing quests", [&] {
        if (limits.engine != Engine::breadth_first) {
            budget.attempt(budget.left(),
                           [&] { Coincidences(whole, rows, columns, budget, verdicts).run(); });
        }
        QueryProver prover(whole, budget);
        const std::size_t width = columns.size();
        const auto verdict = [&](std::size_t pair) -> Verdict& {
            return verdicts[pair / width][pair % width];
        };
        take_turns(
            rows.size() * width, whole.size(), budget,
            [&](std::size_t pair) { return verdict(pair) == Verdict::unknown; },
            [&](std::size_t pair) {
                verdict(pair) = prover.decide({both(rows[pair / width], columns[pair % width])});
            });
    });
    return verdicts;
}

}  // namespace ovenbird::verify
