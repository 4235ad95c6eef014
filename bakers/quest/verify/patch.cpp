// The patch check is a soft-lock check of one net that holds every release and the loading of saves.
//
// A place `phase` acts as a program counter. It says which release is being played, or how far a load has
// come. Loading is deterministic and always ends, so that net has a soft-lock exactly when some save is or
// can get stuck.
#include <array>
#include <map>
#include <set>

#include "bakers/quest/verify/model.h"
#include "bakers/quest/verify/renames.h"

namespace ovenbird::verify {
namespace {

using petri::ArcKind;
using Phase = Tokens;
using Assignment = petri::Migration::Assignment;

constexpr PlaceIndex kPhasePlace = 0;
constexpr PlaceIndex kSparePlace = 1;
constexpr Phase kChoosingRelease = 0;
constexpr TransitionIndex kAbsent = ~TransitionIndex{0};

Effect exactly(PlaceIndex place, std::int64_t tokens) {
    return {place, tokens, tokens, 0};
}
Effect take(PlaceIndex place, std::int64_t tokens) {
    return {place, tokens, kMaxTokens, -tokens};
}
Effect give(PlaceIndex place, std::int64_t tokens) {
    return {place, 0, kMaxTokens, tokens};
}

class History {
public:
    explicit History(std::vector<Release> releases)
        : releases_(std::move(releases)), patched_(releases_.size() - 1), next_phase_(playing(patched_) + 1) {
        net_.places = {{.id = "\x01phase"}, {.id = "\x01spare"}};
        for (const Release& release : releases_) {
            std::vector<PlaceIndex>& places = places_of_.emplace_back();
            for (const petri::Place& place : release.net.places)
                places.push_back(place_of(place.id, place.initial));
        }
        for (std::size_t from = 0; from < patched_; ++from) {
            add_new_game(from);
            for (std::size_t to = from + 1; to <= patched_; ++to) add_load(from, to);
        }
        add_play();
    }

    const petri::Net& net() const { return net_; }

    petri::Goal goal(petri::Goal goal) const {
        for (petri::Condition& condition : goal) {
            for (petri::Bound& bound : condition) bound.place = places_of_[patched_][bound.place];
            condition.push_back({kPhasePlace, playing(patched_), playing(patched_)});
        }
        return goal;
    }

    std::vector<PlaceIndex> in_patched_net(std::span<const PlaceIndex> places) const {
        std::vector<PlaceIndex> result;
        for (const PlaceIndex p : places) {
            if (const auto found = petri::find_place(releases_[patched_].net, net_.places[p].id)) {
                result.push_back(*found);
            }
        }
        return result;
    }

    /// Reads the save off a trace to a soft-lock.
    void explain(const Trace& trace, PatchReport& report) const {
        const std::vector<Rule> rules = petri::effects_of(net_);
        Marking marking = petri::initial_marking(net_);
        Marking before_load = marking;
        StuckSave save;
        Path played;
        std::size_t loads = 0;
        const auto step = [&](TransitionIndex t) {
            const Role& role = roles_[t];
            if (marking[kPhasePlace] == playing(patched_)) {
                report.then.push_back(role.in_release[patched_]);
                return;
            }
            if (role.loads_from) {
                before_load = marking;
                save.release = *role.loads_from;
                ++loads;
            }
            if (!role.in_release.empty()) played.push_back(t);
            petri::fire(rules[t], marking);
        };
        for (const TransitionIndex t : trace.steps) step(t);
        // A trace may end before the patch, when nothing that the player does from there on can help.
        for (std::uint64_t left = kMaxStepsOfLoad; marking[kPhasePlace] != playing(patched_); --left) {
            const std::vector<TransitionIndex>& choices = program_.at(marking[kPhasePlace]);
            const auto next = std::find_if(choices.rbegin(), choices.rend(), [&](TransitionIndex t) {
                return petri::is_enabled(rules[t], marking);
            });
            if (left == 0 || next == choices.rend()) return;
            step(*next);
        }
        for (const PlaceIndex p : places_of_[save.release]) {
            save.saved.push_back(touched_by_loading_.contains(p) ? before_load[p] : marking[p]);
        }
        for (const PlaceIndex p : places_of_[patched_]) save.loaded.push_back(marking[p]);
        if (loads == 1) {
            save.trace = Trace{.shortest = false};
            for (const TransitionIndex t : played)
                save.trace->steps.push_back(roles_[t].in_release[save.release]);
        }
        report.save = std::move(save);
    }

private:
    static constexpr std::uint64_t kMaxStepsOfLoad = 10'000'000;

    struct Role {
        std::vector<TransitionIndex> in_release;  ///< Empty for a part of the program.
        std::optional<std::size_t> loads_from;
    };

    static Phase playing(std::size_t release) { return static_cast<Phase>(release + 1); }

    PlaceIndex place_of(const std::string& id, Tokens initial = 0) {
        const auto [found, is_new] = place_by_id_.emplace(id, static_cast<PlaceIndex>(net_.places.size()));
        if (is_new) net_.places.push_back({.id = id, .initial = initial});
        return found->second;
    }

    void add_transition(std::string id, const Rule& rule, Role role) {
        const auto t = static_cast<TransitionIndex>(net_.transitions.size());
        net_.transitions.push_back({.id = std::move(id)});
        roles_.push_back(std::move(role));
        for (const Effect& effect : rule) {
            const auto add_arc = [&](ArcKind kind, std::int64_t weight) {
                for (; weight > 0; weight -= kMaxTokens) {
                    const auto part = static_cast<Tokens>(std::min<std::int64_t>(weight, kMaxTokens));
                    net_.arcs.push_back({kind, effect.place, t, part});
                }
            };
            add_arc(ArcKind::input, effect.at_least);
            add_arc(ArcKind::output, effect.at_least + effect.change);
            if (has_ceiling(effect)) add_arc(ArcKind::inhibitor, effect.at_most + 1);
        }
    }

    void add_jump(Phase from, Phase to, Rule rule = {}, std::optional<std::size_t> loads_from = {}) {
        for (const Effect& effect : rule) touched_by_loading_.insert(effect.place);
        rule.push_back({kPhasePlace, from, from, std::int64_t{to} - from});
        program_[from].push_back(static_cast<TransitionIndex>(net_.transitions.size()));
        add_transition("\x01", rule, {.loads_from = loads_from});
    }

    /// Each of these adds code that starts at phase `at`, and gives the phase where it ends.
    Phase add_step(Phase at, Rule rule) {
        const Phase next = next_phase_++;
        add_jump(at, next, std::move(rule));
        return next;
    }

    Phase add_drain(Phase at, PlaceIndex place, std::initializer_list<PlaceIndex> into) {
        Rule rule{take(place, 1)};
        for (const PlaceIndex target : into) rule.push_back(give(target, 1));
        add_jump(at, at, rule);
        return add_step(at, {exactly(place, 0)});
    }

    Phase add_assignment(Phase at, const Assignment& assignment) {
        const PlaceIndex place = place_of(assignment.place);
        if (assignment.from != assignment.place) {
            at = add_drain(at, place, {});
            if (!assignment.from.empty()) {
                const PlaceIndex from = place_of(assignment.from);
                at = add_drain(add_drain(at, from, {place, kSparePlace}), kSparePlace, {from});
            }
        }
        const std::int64_t amount = assignment.amount;
        if (amount >= 0) return amount == 0 ? at : add_step(at, {give(place, amount)});
        const Phase done = add_drain(add_step(at, {{place, 0, -amount - 1, 0}}), place, {});
        add_jump(at, done, {take(place, -amount)});
        return done;
    }

    Phase add_migration(Phase at, const petri::Migration& migration) {
        const Phase done = next_phase_++;
        for (const petri::Migration::Test& test : migration.when) {
            const PlaceIndex place = place_of(test.place);
            const std::int64_t least = test.at_least;
            const std::int64_t most = test.at_most;
            if (least > 0) add_jump(at, done, {{place, 0, least - 1, 0}});
            if (most < kMaxTokens) add_jump(at, done, {{place, most + 1, kMaxTokens, 0}});
            at = add_step(at, {{place, least, most, 0}});
        }
        for (const Assignment& assignment : migration.then) at = add_assignment(at, assignment);
        add_jump(at, done);
        return done;
    }

    Phase add_reset(Phase at, PlaceIndex place, Tokens tokens) {
        return add_assignment(at, {net_.places[place].id, "", static_cast<std::int32_t>(tokens)});
    }

    void add_new_game(std::size_t release) {
        Phase at = add_step(kChoosingRelease, {});
        for (const petri::Place& place : releases_[release].net.places) {
            const PlaceIndex p = place_of(place.id);
            if (place.initial != net_.places[p].initial) at = add_reset(at, p, place.initial);
        }
        add_jump(at, playing(release));
    }

    /// The places that may have changed by the time that a release is played.
    std::set<PlaceIndex> used_up_to(std::size_t release) {
        std::set<PlaceIndex> used;
        for (std::size_t r = 0; r <= release; ++r) {
            used.insert(places_of_[r].begin(), places_of_[r].end());
            for (const petri::Migration& migration : releases_[r].migrations) {
                for (const Assignment& assignment : migration.then) used.insert(place_of(assignment.place));
            }
        }
        return used;
    }

    void add_load(std::size_t from, std::size_t to) {
        std::vector<const petri::Migration*> due;
        std::map<PlaceIndex, Tokens> unsaved;
        for (const petri::Migration& migration : releases_[to].migrations) {
            if (std::ranges::count(releases_[from].migrations, migration.id, &petri::Migration::id) > 0)
                continue;
            due.push_back(&migration);
            for (const petri::Migration::Test& test : migration.when) unsaved[place_of(test.place)] = 0;
            for (const Assignment& assignment : migration.then) {
                if (!assignment.from.empty()) unsaved[place_of(assignment.from)] = 0;
            }
        }
        for (const petri::Place& place : releases_[to].net.places)
            unsaved[place_of(place.id)] = place.initial;
        for (const PlaceIndex saved : places_of_[from]) unsaved.erase(saved);

        Phase at = next_phase_++;
        add_jump(playing(from), at, {}, from);
        const std::set<PlaceIndex> used = used_up_to(from);
        for (const auto& [place, tokens] : unsaved) {
            if (used.contains(place) || net_.places[place].initial != tokens)
                at = add_reset(at, place, tokens);
        }
        for (const petri::Migration* migration : due) at = add_migration(at, *migration);
        add_jump(at, playing(to));
    }

    /// A transition that every release has, and that loading does not touch, needs no test of the phase. Most
    /// are such, so the net slices and saturates about as well as one release does.
    void add_play() {
        using Key = std::pair<std::string, std::vector<std::array<std::int64_t, 4>>>;
        std::map<Key, std::pair<Rule, Role>> distinct;
        for (std::size_t r = 0; r < releases_.size(); ++r) {
            std::vector<Rule> rules = petri::effects_of(releases_[r].net);
            for (TransitionIndex t = 0; t < rules.size(); ++t) {
                Key key{releases_[r].net.transitions[t].id, {}};
                for (Effect& effect : rules[t]) {
                    effect.place = places_of_[r][effect.place];
                    key.second.push_back({effect.place, effect.at_least, effect.at_most, effect.change});
                }
                std::ranges::sort(key.second);
                auto& [rule, role] = distinct[key];
                rule = std::move(rules[t]);
                role.in_release.resize(releases_.size(), kAbsent);
                role.in_release[r] = t;
            }
        }
        for (const auto& [key, entry] : distinct) {
            const auto& [rule, role] = entry;
            const auto is_touched = [&](const Effect& e) { return touched_by_loading_.contains(e.place); };
            if (std::ranges::count(role.in_release, kAbsent) == 0 && std::ranges::none_of(rule, is_touched)) {
                add_transition(key.first, rule, role);
                continue;
            }
            for (std::size_t r = 0; r < releases_.size(); ++r) {
                if (role.in_release[r] == kAbsent) continue;
                Rule guarded = rule;
                guarded.push_back(exactly(kPhasePlace, playing(r)));
                add_transition(key.first, guarded, role);
            }
        }
    }

    std::vector<Release> releases_;
    std::size_t patched_;
    Phase next_phase_;
    petri::Net net_;
    std::vector<Role> roles_;                         ///< By transition of `net_`.
    std::vector<std::vector<PlaceIndex>> places_of_;  ///< By release, then by its own place index.
    std::map<std::string, PlaceIndex> place_by_id_;
    std::map<Phase, std::vector<TransitionIndex>> program_;
    std::set<PlaceIndex> touched_by_loading_;
};

}  // namespace

PatchReport check_patch(std::span<const Release> shipped, const Release& patched, const petri::Goal& goal,
                        const Limits& limits, Progress& progress) {
    if (shipped.empty()) return {.stuck = Verdict::no};
    std::vector<Release> releases(shipped.begin(), shipped.end());
    releases.push_back(patched);
    fold_renames(releases);
    const History history(std::move(releases));
    const Report found = check(history.net(), history.goal(goal), {.soft_lock = true}, limits, progress);
    PatchReport report{.stuck = found.soft_lock, .blame = history.in_patched_net(found.blame)};
    if (found.trace) history.explain(*found.trace, report);
    return report;
}

}  // namespace ovenbird::verify
