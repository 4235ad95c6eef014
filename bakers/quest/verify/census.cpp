// One exact diagram answers everything here. A net that has none, being unbounded or tied by a shared
// counter, still yields most answers to its structure, to walks and to a proof on a slice for each element
// left.
#include "bakers/quest/verify/census.h"

#include <set>

#include "bakers/quest/verify/breadth_first.h"
#include "bakers/quest/verify/goal_proofs.h"
#include "bakers/quest/verify/growth.h"
#include "bakers/quest/verify/measure.h"
#include "bakers/quest/verify/race.h"
#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

constexpr int kWalks = 24;
/// The share of a question's work that a first, hopeful try gets.
constexpr std::uint64_t kQuickShare = 64;

Count exactly(std::string decimal) {
    return {Count::Kind::exact, std::move(decimal)};
}

Tokens largest(const Marking& marking) {
    return marking.empty() ? 0 : std::ranges::max(marking);
}

class Census {
public:
    /// `model` is pruned, and `has_dead` says whether that dropped a transition.
    Census(const Model& model, bool has_dead, const Questions& asked, Budget& budget, Report& report)
        : model_(model),
          has_dead_(has_dead),
          asked_(asked),
          budget_(budget),
          report_(report),
          structure_(model, budget),
          race_(std::in_place, model, structure_, Race::Entrants::exact, budget),
          fires_(model.transitions.size(), Verdict::unknown),
          bounded_(structure_.bounded),
          peak_(model.initial) {}

    void run() {
        const auto stage = [&](std::string_view name, auto step) {
            if (!exact_) budget_.question(name, step);
        };
        stage("exploring", [&] {
            if (asks_sizes() || asked_.unbounded_places) look_for_growth(budget_.left() / kQuickShare / 16);
            if (!is_settled()) saturate(budget_.left() / kQuickShare);
            if (exact_) return;
            if (asks_sizes() || asked_.unbounded_places) look_for_growth(budget_.left() / kQuickShare);
            if (asked_.deadlock || asked_.dead_transitions || asked_.max_tokens || asked_.live) {
                budget_.attempt(budget_.left() / 16, [&] { walk(); });
            }
        });
        if (needs_all_markings() && growths_.empty()) stage("counting states", [&] { saturate_or_list(); });
        if (!exact_) race_.reset();
        if (asked_.dead_transitions || asked_.live)
            stage("finding dead transitions", [&] { decide_transitions(); });
        if (asked_.deadlock && report_.deadlock == Verdict::unknown)
            stage("finding deadlocks", [&] { decide_deadlock(); });
        if (asked_.unbounded_places || (asks_sizes() && growths_.empty()))
            stage("bounding places", [&] { decide_places(); });
        if (asked_.max_tokens && growths_.empty()) stage("bounding tokens", [&] { decide_max_tokens(); });
        conclude_from_growth();
        if (!is_settled() && !needs_all_markings()) stage("counting states", [&] { saturate_or_list(); });
        if (exact_ != nullptr) measure();
        write_lists();
    }

private:
    bool asks_sizes() const {
        return asked_.states || asked_.edges || asked_.max_tokens || asked_.max_total_tokens;
    }
    bool needs_all_markings() const {
        return asked_.states || asked_.edges || asked_.max_total_tokens || asked_.live;
    }
    bool is_decided(std::uint32_t place) const { return bounded_[place] || growths_.contains(place); }

    bool places_decided() const {
        for (std::uint32_t p = 0; p < model_.place_count(); ++p) {
            if (!is_decided(p)) return false;
        }
        return true;
    }

    /// Whether a diagram of all markings could add nothing, or cannot exist.
    bool is_settled() const {
        if (!growths_.empty()) return true;
        return !needs_all_markings() &&
               !(asked_.max_tokens && report_.max_tokens.kind == Count::Kind::unknown) &&
               !(asked_.deadlock && report_.deadlock == Verdict::unknown) &&
               !(asked_.dead_transitions && std::ranges::count(fires_, Verdict::unknown) > 0) &&
               !(asked_.unbounded_places && !places_decided());
    }

    void look_for_growth(std::uint64_t work) {
        budget_.attempt(work, [&] { find_growth(model_, structure_, budget_, growths_); });
    }

    void saturate(std::uint64_t work) {
        if (!race_) race_.emplace(model_, structure_, Race::Entrants::exact, budget_);
        exact_ = race_->run(work, [](Space&) { return true; });
        if (exact_ == nullptr) return;
        race_->keep_only_winner();
        bounded_.assign(bounded_.size(), true);
    }

    void saturate_or_list() {
        const bool may_list = worth_listing(model_, budget_);
        saturate(may_list ? budget_.left() - budget_.left() / 4 : budget_.left());
        if (exact_ != nullptr || !may_list) return;
        race_.reset();
        Questions questions = asked_;
        questions.soft_lock = questions.walkthrough = false;
        questions.dead_transitions = true;
        Report listed = report_;
        answer_by_listing(model_, questions, budget_, listed);
        const std::set<TransitionIndex> dead(listed.dead_transitions.begin(), listed.dead_transitions.end());
        for (std::uint32_t t = 0; t < fires_.size(); ++t)
            fires_[t] = verdict_of(!dead.contains(model_.transition_in_net[t]));
        bounded_.assign(bounded_.size(), true);
        listed.dead_transitions = report_.dead_transitions;
        report_ = std::move(listed);
    }

    void walk() {
        Walker walker(model_, structure_.incidence, {}, budget_);
        const auto visit = [&](std::uint32_t t, const Marking& marking) {
            fires_[t] = Verdict::yes;
            for (const Effect& effect : model_.transitions[t]) {
                peak_[effect.place] = std::max(peak_[effect.place], marking[effect.place]);
                if (effect.change == 0) continue;
                for (const std::uint32_t other : structure_.incidence.testers[effect.place]) {
                    if (fires_[other] == Verdict::unknown &&
                        petri::is_enabled(model_.transitions[other], marking))
                        fires_[other] = Verdict::yes;
                }
            }
            return Walker::Next::go_on;
        };
        const auto is_enabled = [&](const Rule& rule) { return petri::is_enabled(rule, walker.marking()); };
        for (int walk = 0; walk < kWalks; ++walk) {
            walker.walk(Walker::Style::explorer, visit);
            if (std::ranges::none_of(model_.transitions, is_enabled)) saw_deadlock_ = true;
            if (saw_deadlock_ && asked_.deadlock) report_.deadlock = Verdict::yes;
        }
    }

    Reachability reach(std::vector<Rule> goal) {
        Model model = model_;
        model.goal = std::move(goal);
        return prove_reachable(slice_to_goal(model, {}, budget_), budget_);
    }

    void decide_transitions() {
        std::map<TransitionIndex, std::uint32_t> index_of;
        for (std::uint32_t t = 0; t < fires_.size(); ++t) index_of[model_.transition_in_net[t]] = t;
        take_turns(
            model_.transition_count(), model_.size(), budget_,
            [&](std::uint32_t t) { return fires_[t] == Verdict::unknown; },
            [&](std::uint32_t t) {
                const Reachability found = reach({guard_of(model_.transitions[t])});
                fires_[t] = found.verdict;
                if (!found.witness) return;
                for (const TransitionIndex step : found.witness->steps) fires_[index_of[step]] = Verdict::yes;
            });
    }

    void decide_deadlock() {
        Race(model_, structure_, Race::Entrants::all, budget_).run(budget_.left(), [&](Space& space) {
            report_.deadlock =
                reaches(space, space.disabling_all(Sense::must), space.disabling_all(Sense::may));
            return report_.deadlock != Verdict::unknown;
        });
    }

    void decide_places() {
        const auto is_open = [&](std::uint32_t p) { return !is_decided(p); };
        budget_.attempt(budget_.left() / 2, [&] {
            take_turns(model_.place_count(), model_.size(), budget_, is_open, [&](std::uint32_t p) {
                // A place is bounded when it never gets far past the most seen so far.
                while (peak_[p] < kMaxTokens / 4) {
                    const Tokens beyond = 2 * peak_[p] + 2;
                    const Verdict verdict = reach({{{.place = p, .at_least = beyond}}}).verdict;
                    bounded_[p] = verdict == Verdict::no;
                    if (verdict != Verdict::yes) return;
                    peak_[p] = beyond;
                }
            });
        });
        look_for_growth(budget_.left() / 2);
    }

    /// Raises the most seen until no place can pass it.
    void decide_max_tokens() {
        if (report_.max_tokens.kind != Count::Kind::unknown) return;
        Tokens most = largest(peak_);
        for (std::uint32_t p = 0; p < model_.place_count(); ++p) {
            while (structure_.ceiling[p] > most) {
                const Verdict verdict = reach({{{.place = p, .at_least = std::int64_t{most} + 1}}}).verdict;
                if (verdict == Verdict::unknown) return;
                if (verdict == Verdict::no) break;
                ++most;
            }
        }
        if (most < kMaxTokens) report_.max_tokens = exactly(std::to_string(most));
    }

    void conclude_from_growth() {
        if (growths_.empty()) return;
        const Count unbounded{Count::Kind::unbounded};
        if (asked_.states) report_.states = unbounded;
        if (asked_.edges) report_.edges = unbounded;
        if (asked_.max_tokens) report_.max_tokens = unbounded;
        if (asked_.max_total_tokens) report_.max_total_tokens = unbounded;
    }

    void measure() {
        Space& space = *exact_;
        const auto answer = [&](bool asked, auto step) {
            if (asked) budget_.question("measuring", step);
        };
        answer(asked_.states, [&] { report_.states = exactly(count_states(space, budget_)); });
        answer(asked_.edges, [&] { report_.edges = exactly(count_edges(space, budget_)); });
        answer(asked_.max_tokens,
               [&] { report_.max_tokens = exactly(std::to_string(largest(peak_tokens(space)))); });
        answer(asked_.max_total_tokens,
               [&] { report_.max_total_tokens = exactly(std::to_string(peak_total_tokens(space))); });
        answer(asked_.deadlock || asked_.live, [&] {
            saw_deadlock_ = space.disabling_all(Sense::may) != kEmpty;
            if (asked_.deadlock) report_.deadlock = verdict_of(saw_deadlock_);
        });
        answer(asked_.dead_transitions || asked_.live, [&] {
            const std::vector<bool> enabled = ever_enabled(space);
            for (std::uint32_t t = 0; t < fires_.size(); ++t) fires_[t] = verdict_of(enabled[t]);
        });
        answer(asked_.live && !surely_not_live() && std::ranges::count(fires_, Verdict::unknown) == 0,
               [&] { report_.live = verdict_of(is_live(space)); });
    }

    bool surely_not_live() const {
        return has_dead_ || (saw_deadlock_ && !fires_.empty()) || std::ranges::count(fires_, Verdict::no) > 0;
    }

    void write_lists() {
        if (asked_.live && surely_not_live()) report_.live = Verdict::no;
        if (asked_.dead_transitions) {
            report_.undecided_transitions.clear();
            for (std::uint32_t t = 0; t < fires_.size(); ++t) {
                if (fires_[t] == Verdict::yes) continue;
                (fires_[t] == Verdict::no ? report_.dead_transitions : report_.undecided_transitions)
                    .push_back(model_.transition_in_net[t]);
            }
        }
        if (asked_.unbounded_places) {
            report_.undecided_places.clear();
            for (const auto& [place, growth] : growths_) report_.unbounded_places.push_back(growth);
            for (std::uint32_t p = 0; p < model_.place_count(); ++p) {
                if (!is_decided(p)) report_.undecided_places.push_back(model_.place_in_net[p]);
            }
        }
    }

    const Model& model_;
    bool has_dead_;
    const Questions& asked_;
    Budget& budget_;
    Report& report_;
    Structure structure_;
    std::optional<Race> race_;
    Space* exact_ = nullptr;
    std::vector<Verdict> fires_;
    std::vector<bool> bounded_;
    Growths growths_;
    Marking peak_;  ///< For each place, a count that it is known to reach or pass.
    bool saw_deadlock_ = false;
};

}  // namespace

void take_census(const Model& whole, const Questions& questions, Budget& budget, Report& report) {
    Model model = pruned(whole);
    model.goal.clear();
    if (questions.dead_transitions) {
        const std::set<TransitionIndex> kept(model.transition_in_net.begin(), model.transition_in_net.end());
        for (const TransitionIndex t : whole.transition_in_net) {
            if (!kept.contains(t)) report.dead_transitions.push_back(t);
        }
        report.undecided_transitions = model.transition_in_net;
    }
    std::optional<Census> census;
    budget.question("reading the net's structure", [&] {
        census.emplace(model, model.transitions.size() < whole.transitions.size(), questions, budget, report);
    });
    if (census) census->run();
}

}  // namespace ovenbird::verify
