// The coverability search of Karp and Miller (1969), kept sound beside inhibitor arcs: a loop counts only if
// none of its steps is inhibited by a place that it feeds, and an unbounded place blocks all that it
// inhibits.
#include "bakers/quest/verify/growth.h"

#include <numeric>
#include <set>

#include "bakers/quest/verify/marking_table.h"
#include "bakers/quest/verify/walk.h"

namespace ovenbird::verify {
namespace {

constexpr Tokens kEndless = kMaxTokens + 1;
constexpr std::uint64_t kWorkPerLoop = 20'000;
constexpr std::size_t kMaxTransitionsAroundLoop = 48;
constexpr int kWalks = 16;

class LoopFinder {
public:
    LoopFinder(const Model& model, const Structure& structure, Budget& budget, Growths& found)
        : model_(model), structure_(structure), budget_(budget), found_(found) {
        for (std::uint32_t p = 0; p < model.place_count(); ++p) suspects_ += is_suspect(p) ? 1 : 0;
    }

    bool is_suspect(std::uint32_t place) const {
        return !structure_.bounded[place] && !found_.contains(place);
    }
    bool done() const { return suspects_ == 0; }

    /// Searches from `start`, where `lead_in` ends, with the `allowed` transitions and just the places they
    /// touch.
    void search(const Path& lead_in, const Marking& start, const Path& allowed) {
        std::vector<std::uint32_t> places;
        for (const std::uint32_t t : allowed) {
            for (const Effect& effect : model_.transitions[t]) places.push_back(effect.place);
        }
        budget_.spend(places.size());
        std::ranges::sort(places);
        places.erase(std::unique(places.begin(), places.end()), places.end());
        std::vector<Rule> rules;
        for (const std::uint32_t t : allowed) {
            for (Effect& effect : rules.emplace_back(model_.transitions[t])) {
                effect.place = static_cast<std::uint32_t>(std::ranges::lower_bound(places, effect.place) -
                                                          places.begin());
            }
        }
        Marking marking;
        for (const std::uint32_t p : places) marking.push_back(start[p]);
        const auto has_suspect = [&] {
            return std::ranges::any_of(places, [&](std::uint32_t p) { return is_suspect(p); });
        };

        MarkingTable markings(places.size(), budget_);
        std::vector<Arrival> arrivals(1);
        markings.insert(marking);
        Marking next;
        for (std::uint32_t from = 0; from < markings.size() && has_suspect(); ++from) {
            markings.copy(from, marking);
            budget_.spend(1 + rules.size() / 4);
            for (std::uint32_t r = 0; r < rules.size(); ++r) {
                if (!step(rules[r], marking, next)) continue;
                const auto on_loop = [&](std::uint32_t local, std::uint32_t ancestor, const Path& backwards) {
                    Path before = lead_in;
                    for (const std::uint32_t i : path_to(arrivals, ancestor)) before.push_back(allowed[i]);
                    Path loop;
                    for (auto i = backwards.rbegin(); i != backwards.rend(); ++i) loop.push_back(allowed[*i]);
                    record(places[local], before, loop);
                };
                accelerate(rules, markings, arrivals, {from, r}, next, on_loop);
                if (markings.insert(next).second) arrivals.push_back({from, r});
            }
        }
    }

private:
    static bool step(const Rule& rule, const Marking& marking, Marking& next) {
        const auto allows = [&](const Effect& effect) {
            const Tokens tokens = marking[effect.place];
            if (tokens == kEndless) return !has_ceiling(effect);
            return tokens >= effect.at_least && tokens <= effect.at_most &&
                   tokens + effect.change <= kMaxTokens;
        };
        if (!std::ranges::all_of(rule, allows)) return false;
        next = marking;
        for (const Effect& effect : rule) {
            Tokens& tokens = next[effect.place];
            if (tokens != kEndless) tokens = static_cast<Tokens>(tokens + effect.change);
        }
        return true;
    }

    /// Makes endless the places by which `marking` exceeds an ancestor, when the steps between them can
    /// repeat.
    template <class OnLoop>
    void accelerate(const std::vector<Rule>& rules, const MarkingTable& markings,
                    const std::vector<Arrival>& arrivals, Arrival arrival, Marking& marking, OnLoop on_loop) {
        Path backwards;
        for (;; arrival = arrivals[arrival.from]) {
            budget_.spend(1 + marking.size() / 16);
            backwards.push_back(arrival.transition);
            const std::span<const Tokens> before = markings[arrival.from];
            const auto inhibited_by_growth = [&](std::uint32_t r) {
                return std::ranges::any_of(rules[r], [&](const Effect& effect) {
                    return has_ceiling(effect) && marking[effect.place] > before[effect.place];
                });
            };
            if (std::ranges::equal(before, marking, std::less_equal{}) &&
                std::ranges::none_of(backwards, inhibited_by_growth)) {
                for (std::uint32_t p = 0; p < marking.size(); ++p) {
                    if (marking[p] == before[p] || marking[p] == kEndless) continue;
                    marking[p] = kEndless;
                    on_loop(p, arrival.from, backwards);
                }
            }
            if (arrival.from == 0) return;
        }
    }

    /// The steps of `lead_in` that the loop depends on.
    Path causes_of(const Path& loop, const Path& lead_in) {
        budget_.spend(lead_in.size());
        std::set<std::uint32_t> tested;
        const auto note_tests = [&](std::uint32_t t) {
            for (const Effect& effect : guard_of(model_.transitions[t])) tested.insert(effect.place);
        };
        for (const std::uint32_t t : loop) note_tests(t);
        Path causes;
        for (auto t = lead_in.rbegin(); t != lead_in.rend(); ++t) {
            const auto matters = [&](const Effect& e) { return e.change != 0 && tested.contains(e.place); };
            if (std::ranges::none_of(model_.transitions[*t], matters)) continue;
            causes.push_back(*t);
            note_tests(*t);
        }
        std::ranges::reverse(causes);
        return causes;
    }

    void record(std::uint32_t place, const Path& lead_in, const Path& loop) {
        if (!is_suspect(place)) return;
        const Path causes = causes_of(loop, lead_in);
        Marking marking = model_.initial;
        const auto play = [&](const Path& path) {
            return std::ranges::all_of(
                path, [&](std::uint32_t t) { return petri::fire(model_.transitions[t], marking); });
        };
        bool repeats = play(causes);
        const Marking before = marking;
        repeats = repeats && play(loop) && std::ranges::equal(before, marking, std::less_equal{});
        found_[place] = {model_.place_in_net[place], model_.trace_in_net(causes, false).steps,
                         model_.trace_in_net(loop, false).steps, !repeats};
        --suspects_;
    }

    const Model& model_;
    const Structure& structure_;
    Budget& budget_;
    Growths& found_;
    std::size_t suspects_ = 0;
};

/// The transition, and those nearby that can give back what it takes or clear what blocks it.
Path transitions_around(const Model& model, const Structure& structure, std::uint32_t transition) {
    Path around{transition};
    const auto add = [&](const Path& helpers) {
        for (const std::uint32_t t : helpers) {
            if (around.size() == kMaxTransitionsAroundLoop) return;
            if (structure.may_recur[t] && std::ranges::count(around, t) == 0) around.push_back(t);
        }
    };
    for (std::size_t i = 0; i < around.size(); ++i) {
        for (const Effect& effect : model.transitions[around[i]]) {
            if (effect.at_least > 0) add(structure.incidence.producers[effect.place]);
            if (has_ceiling(effect)) add(structure.incidence.consumers[effect.place]);
        }
    }
    return around;
}

/// In a large net the whole search drowns in interleavings. So play it, and search only around each
/// transition that feeds a suspect, at the moment it has fired.
void search_along_walks(const Model& model, const Structure& structure, LoopFinder& finder, Budget& budget) {
    Walker walker(model, structure.incidence, {}, budget);
    for (int walk = 0; walk < kWalks && !finder.done(); ++walk) {
        std::vector<bool> tried(model.transitions.size());
        Path path;
        walker.walk(Walker::Style::explorer, [&](std::uint32_t t, const Marking& marking) {
            const auto feeds_suspect = [&](const Effect& e) {
                return e.change > 0 && finder.is_suspect(e.place);
            };
            path.push_back(t);
            if (!tried[t] && structure.may_recur[t] &&
                std::ranges::any_of(model.transitions[t], feeds_suspect)) {
                tried[t] = true;
                budget.attempt(kWorkPerLoop + 2 * path.size(), [&] {
                    finder.search(path, marking, transitions_around(model, structure, t));
                });
            }
            return finder.done() ? Walker::Next::stop : Walker::Next::go_on;
        });
    }
}

}  // namespace

void find_growth(const Model& model, const Structure& structure, Budget& budget, Growths& found) {
    LoopFinder finder(model, structure, budget, found);
    Path all(model.transitions.size());
    std::iota(all.begin(), all.end(), 0U);
    const auto search_whole = [&] { finder.search({}, model.initial, all); };
    if (finder.done() || budget.attempt(5 * kWorkPerLoop, search_whole)) return;
    search_along_walks(model, structure, finder, budget);
    if (!finder.done()) search_whole();
}

}  // namespace ovenbird::verify
